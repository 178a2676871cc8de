#!/usr/bin/env bash
# Builds agar for another system, and runs its tests here under an emulator. Times mean nothing there.
#
#   tests/emulated.sh windows    tests/portable.sh and the window, under Wine
#   tests/emulated.sh arm        the `cpu` and `hash` engines' suites, under qemu
#
# Besides what tests/run.sh installs, it needs:
#   rustup target add x86_64-pc-windows-gnu aarch64-unknown-linux-gnu
#   apt install wine wine64 gcc-mingw-w64-x86-64-win32 qemu-user gcc-aarch64-linux-gnu libc6-dev-arm64-cross
set -euo pipefail
cd "$(dirname "$0")/.."

scratch=$(mktemp -d)
trap 'jobs -p | xargs -r kill; rm -rf "$scratch"' EXIT

# Repeats a command until it succeeds, for up to two minutes.
wait_until() {
    local deadline=$((SECONDS + 120))
    until "$@"; do
        ((SECONDS < deadline)) || { echo "waited in vain for: $*" >&2 && exit 1; }
        sleep 0.2
    done
}

# Gives Wine a screen and a Windows folder of its own.
start_wine() {
    Xvfb -displayfd 3 -nolisten tcp -noreset -screen 0 1280x800x24 3>"$scratch/display" 2>/dev/null &
    wait_until test -s "$scratch/display"
    DISPLAY=:$(<"$scratch/display")
    export DISPLAY WINEPREFIX=$PWD/target/wine WINEDEBUG=-all WINEDLLOVERRIDES="mscoree,mshtml="
    unset WAYLAND_DISPLAY
    wineboot --init
    # Rust's standard library takes its random numbers from a function that Wine 8 lacks.
    local library=$WINEPREFIX/drive_c/windows/system32/bcryptprimitives.dll
    [[ -e $library ]] || x86_64-w64-mingw32-gcc -shared -o "$library" -x c - -lbcrypt <<'C'
#include <windows.h>
#include <bcrypt.h>
__declspec(dllexport) BOOL WINAPI ProcessPrng(BYTE *buffer, SIZE_T length) {
    return BCryptGenRandom(NULL, buffer, length, BCRYPT_USE_SYSTEM_PREFERRED_RNG) == 0;
}
C
}

# Opens a soup in the window of the program $1, and checks what it saves after some keys.
try_window() {
    local agar=(wine "$1") window
    cd "$scratch"
    "${agar[@]}" run --soup 0.5 --seed 1 --size 60x40 --at 0,3 --format agar
    "${agar[@]}" run --soup 0 --seed 1 --size 60x40 --at 0 --format agar --out empty
    cp output0.agar board.agar
    "${agar[@]}" board.agar --engine gpu &
    window=$(timeout 120 xdotool search --sync --onlyvisible --name 'agar$')
    xdotool windowfocus --sync "$window"
    press_and_compare() {
        rm board.agar
        xdotool key --delay 100 "${@:2}" ctrl+s
        wait_until test -e board.agar
        "${agar[@]}" convert board.agar saved.txt 2>warnings
        "${agar[@]}" convert "$1" expected.txt 2>warnings
        cmp saved.txt expected.txt
    }
    press_and_compare output3.agar space space space
    # With all selected, Clear outside changes nothing. Cut would leave nothing.
    press_and_compare output3.agar ctrl+a shift+Delete
    press_and_compare empty/output0.agar Delete
    xdotool key ctrl+q
    wait $!
    echo "the window gives the command line's cells"
}

case ${1:-} in
windows)
    target=x86_64-pc-windows-gnu
    export CARGO_TARGET_X86_64_PC_WINDOWS_GNU_RUNNER=wine
    start_wine
    tests/portable.sh --target $target
    try_window "$PWD/target/$target/debug/agar.exe"
    ;;
arm)
    export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER=aarch64-linux-gnu-gcc
    export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_RUNNER="qemu-aarch64 -L /usr/aarch64-linux-gnu"
    echo "skipped: the gpu engine, as qemu has no driver; the cpu engine runs its cases"
    AGAR_TEST_NO_GPU=1 cargo test --locked --target aarch64-unknown-linux-gnu --no-default-features \
        --lib -- engine::cpu:: engine::hash:: engine::tests::
    ;;
*)
    echo "usage: $0 windows|arm" >&2
    exit 2
    ;;
esac
