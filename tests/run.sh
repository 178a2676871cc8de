#!/usr/bin/env bash
# Checks formatting and lints, and runs every test. Needs Rust, but no GPU and no display:
# on Debian it installs Python, a software driver, a virtual X server and Golly if they are missing.
# Python's tools go into target/venv.
set -euo pipefail
cd "$(dirname "$0")/.."

packages=(
    gcc libc6-dev bsdutils python3-venv
    mesa-vulkan-drivers libvulkan1 vulkan-validationlayers
    xvfb xdotool xclip libxkbcommon-x11-0 libxcursor1 libxi6 libx11-xcb1
    libegl1 libgles2 libgl1-mesa-dri
    golly ffmpeg desktop-file-utils shared-mime-info libglib2.0-bin groff-base
)
if command -v dpkg-query >/dev/null; then
    missing=()
    for package in "${packages[@]}"; do
        status=$(dpkg-query -W -f '${Status}' "$package" 2>/dev/null || true)
        [[ $status == *"ok installed"* ]] || missing+=("$package")
    done
    if ((${#missing[@]})); then
        as_root=(env DEBIAN_FRONTEND=noninteractive)
        ((EUID == 0)) || as_root=(sudo "${as_root[@]}")
        "${as_root[@]}" apt-get update -qq
        "${as_root[@]}" apt-get install -y -qq --no-install-recommends "${missing[@]}"
    fi
else
    echo "Not Debian: the tests need the equivalents of ${packages[*]}" >&2
fi
cargo fmt --version >/dev/null 2>&1 || rustup component add rustfmt
cargo clippy --version >/dev/null 2>&1 || rustup component add clippy

python=target/venv/bin/python
[[ -x $python ]] || python3 -m venv target/venv
$python -m pip install --quiet --disable-pip-version-check -r python/requirements-dev.txt
export VIRTUAL_ENV=$PWD/target/venv AGAR_PYTHON=$PWD/$python

cargo fmt --all --check
$python -m ruff format --check --quiet
$python -m ruff check --quiet
$python -m mypy
cargo clippy --locked --workspace --all-targets -- -D warnings
cargo clippy --locked --no-default-features -- -D warnings
$python -m maturin develop --locked --quiet
cargo test --locked --no-run
status=0
bash tests/validated.sh cargo test --locked --lib || status=1
cargo test --locked --no-fail-fast --test '*' || status=1
cargo test --locked --doc || status=1
$python -m mypy.stubtest --concise agar._native || status=1
$python -m pytest --quiet || status=1
exit $status
