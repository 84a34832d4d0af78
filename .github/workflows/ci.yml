name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

env:
  RUSTUP_TOOLCHAIN: 1.95.0

defaults:
  run:
    shell: bash

jobs:
  linux:
    name: ${{ matrix.name }}
    strategy:
      fail-fast: false
      matrix:
        include:
          - { name: lint, command: .ci/run lint }
          - { name: desktop, command: scripts/test --no-fail-fast }
          - { name: chromium, command: scripts/web test-in chromium }
          - { name: firefox, command: scripts/web test-in firefox }
          - { name: webkit, command: scripts/web test-in webkit }
          - { name: wine, command: scripts/wine }
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v7
      - uses: ./.github/actions/prepare
        with:
          job: ${{ matrix.name }}
      # It fetches the fixed versions of ShellCheck and actionlint.
      - uses: mamba-org/setup-micromamba@v3
        if: matrix.name == 'lint'
      - run: ${{ matrix.command }}

  without-gpu:
    strategy:
      fail-fast: false
      matrix:
        os: [windows-2025, macos-26]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v7
      - uses: ./.github/actions/prepare
        with:
          job: ${{ matrix.os }}
      - run: scripts/test --without-gpu

  archives:
    if: github.ref_type == 'tag'
    strategy:
      matrix:
        include:
          # An older system in a container, since a program runs only with a C library as new as its builder's.
          - { os: ubuntu-24.04, container: "ubuntu:22.04", system: linux, program: phong-lab }
          - { os: windows-2025, system: windows, program: phong-lab.exe, flags: -C target-feature=+crt-static }
          - { os: macos-26, system: macos, program: phong-lab }
    runs-on: ${{ matrix.os }}
    container: ${{ matrix.container }}
    timeout-minutes: 90
    steps:
      - if: matrix.container
        run: |
          apt-get update && apt-get install --yes --no-install-recommends ca-certificates curl gcc libc6-dev libsqlite3-0
          curl --proto =https --silent --fail https://sh.rustup.rs | sh -s -- -y --default-toolchain none
          echo "$HOME/.cargo/bin" >>"$GITHUB_PATH"
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - run: cargo build --locked --release
        env:
          RUSTFLAGS: ${{ matrix.flags }}
      - run: target/release/${{ matrix.program }} check globe-room
      - run: python scripts/package.py ${{ matrix.system }} target/release/${{ matrix.program }} archives
      - uses: actions/upload-artifact@v7
        with:
          name: archive-${{ matrix.system }}
          path: archives

  release:
    needs: [linux, without-gpu, archives]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          pattern: archive-*
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" ./* --repo "$GITHUB_REPOSITORY" --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}

  site:
    if: github.ref_type == 'tag'
    needs: linux
    runs-on: ubuntu-24.04
    permissions:
      contents: read
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.publish.outputs.page_url }}
    steps:
      - uses: actions/checkout@v7
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - run: scripts/web build
      - uses: actions/upload-pages-artifact@v5
        with:
          path: target/web
      - id: publish
        uses: actions/deploy-pages@v5
