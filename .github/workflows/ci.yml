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
  check:
    runs-on: ubuntu-latest
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install 1.95.0 --profile minimal --component clippy,rustfmt
      - uses: actions/cache@v4
        with:
          path: |
            ~/.cargo/registry
            ~/.cache/phong-lab
          key: linux-${{ hashFiles('Cargo.lock') }}
      - run: .ci/run

  without-gpu:
    strategy:
      fail-fast: false
      matrix:
        os: [windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install 1.95.0 --profile minimal
      - run: scripts/test --without-gpu

  archives:
    if: github.ref_type == 'tag'
    strategy:
      matrix:
        include:
          # The oldest system, since a program runs only with a C library as new as its builder's.
          - { os: ubuntu-22.04, system: linux, program: phong-lab }
          - { os: windows-latest, system: windows, program: phong-lab.exe, flags: -C target-feature=+crt-static }
          - { os: macos-latest, system: macos, program: phong-lab }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - run: rustup toolchain install 1.95.0 --profile minimal
      - run: cargo build --locked --release
        env:
          RUSTFLAGS: ${{ matrix.flags }}
      - run: target/release/${{ matrix.program }} check globe-room
      - run: python scripts/package.py ${{ matrix.system }} target/release/${{ matrix.program }} archives
      - uses: actions/upload-artifact@v4
        with:
          name: archive-${{ matrix.system }}
          path: archives

  release:
    needs: [check, without-gpu, archives]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          pattern: archive-*
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" ./* --repo "$GITHUB_REPOSITORY" --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}

  site:
    if: github.ref_type == 'tag'
    needs: check
    runs-on: ubuntu-latest
    permissions:
      contents: read
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.publish.outputs.page_url }}
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install 1.95.0 --profile minimal
      - run: scripts/web build
      - uses: actions/upload-pages-artifact@v3
        with:
          path: target/web
      - id: publish
        uses: actions/deploy-pages@v4
