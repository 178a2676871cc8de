#!/usr/bin/env bash
# The tests that need nothing of Linux: the engines' conformance, files, resuming and `doctor`.
# They need a graphics adapter, which may be software. The arguments are cargo's, such as --target.
set -euo pipefail
cd "$(dirname "$0")/.."

status=0
cargo test --locked "$@" --lib -- engine::tests:: format:: export:: cli::quoting app::keys || status=1
cargo test --locked "$@" --test any_system || status=1
exit $status
