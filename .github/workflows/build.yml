# Tests agar on the three systems, and builds its packages and wheels.
name: Build

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

env:
  RUSTUP_TOOLCHAIN: "1.95"

defaults:
  run:
    shell: bash

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        system: [ubuntu-24.04, windows-2025, macos-15]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --component clippy,rustfmt
      - if: runner.os == 'Linux'
        run: tests/run.sh
      - if: runner.os != 'Linux'
        run: tests/portable.sh

  package:
    strategy:
      fail-fast: false
      matrix:
        include:
          # A program runs with its builder's C library or a later one, so this system is an old one.
          - { system: ubuntu-22.04, package: linux }
          - { system: ubuntu-24.04, package: windows }
          - { system: macos-15, package: macos }
    runs-on: ${{ matrix.system }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN"
      - if: matrix.package == 'windows'
        run: |
          rustup target add x86_64-pc-windows-gnu
          sudo apt-get update
          sudo apt-get install -y gcc-mingw-w64-x86-64-win32
      - run: packaging/release.sh ${{ matrix.package }}
      - uses: actions/upload-artifact@v4
        with:
          name: agar-${{ matrix.package }}
          path: target/dist/*
          if-no-files-found: error

  wheel:
    strategy:
      fail-fast: false
      matrix:
        system: [ubuntu-24.04, ubuntu-24.04-arm, windows-2025, macos-15]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - uses: PyO3/maturin-action@v1
        with:
          rust-toolchain: ${{ env.RUSTUP_TOOLCHAIN }}
          manylinux: "2_28"
          args: --release --locked --strip --out wheels
      - run: |
          python -m pip install wheels/*.whl
          python -c "import agar; assert agar.Pattern.named('acorn').step(5206).population == 633"
      - uses: actions/upload-artifact@v4
        with:
          name: wheel-${{ matrix.system }}
          path: wheels/*.whl
          if-no-files-found: error
