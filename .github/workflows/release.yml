# Replays the golden traces on each desktop system, and builds the files of a release. It publishes nothing.
name: Release

on:
  push:
    tags: ['v*']
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

env:
  # The lists of the firmware's code that runs from RAM are for this compiler.
  RUSTUP_TOOLCHAIN: '1.95.0'

jobs:
  desktop:
    strategy:
      fail-fast: false
      matrix:
        system: [ubuntu-22.04, macos-latest, windows-latest]
    runs-on: ${{ matrix.system }}
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - name: The golden traces and the frozen sets
        run: cargo test --locked --package sinew-tests --test golden --test lasting
      - run: bash .ci/release command c
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.system }}
          path: target/dist

  release:
    needs: desktop
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          path: target/dist
          merge-multiple: true
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - run: >-
          rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
          --target thumbv6m-none-eabi,thumbv8m.main-none-eabihf,wasm32-unknown-unknown
      - run: cargo install --locked --version '^0.5' mdbook
      - run: bash .ci/release firmware npm unity manual
      - uses: actions/upload-artifact@v4
        with:
          name: release
          path: target/dist
