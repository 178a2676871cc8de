#!/usr/bin/env bash
# Runs a command under Vulkan's validation layers, with their checks of synchronisation.
# Fails if they report an error, or do not say that those checks are on.
set -euo pipefail
folder=$(mktemp -d)
trap 'rm -r "$folder"' EXIT
cat >"$folder/vk_layer_settings.txt" <<END
khronos_validation.enables = VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT
khronos_validation.debug_action = VK_DBG_LAYER_ACTION_LOG_MSG
khronos_validation.report_flags = error,info
END

VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation VK_LAYER_SETTINGS_PATH=$folder "$@" | tee "$folder/log"

if ! grep -q 'Current Enables:.*SYNCHRONIZATION_VALIDATION' "$folder/log"; then
    echo "The validation layers were not loaded (on Debian: apt install vulkan-validationlayers)." >&2
    exit 1
fi
if grep -q 'Validation Error' "$folder/log"; then
    echo "The validation layers reported errors; see above." >&2
    exit 1
fi
