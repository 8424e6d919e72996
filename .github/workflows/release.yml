name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  test:
    uses: ./.github/workflows/test.yml

  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { platform: linux-x64, target: x86_64-unknown-linux-musl, runner: ubuntu-24.04 }
          - { platform: linux-arm64, target: aarch64-unknown-linux-musl, runner: ubuntu-24.04-arm }
          - { platform: win32-x64, target: x86_64-pc-windows-msvc, runner: windows-latest, extension: .exe }
          - { platform: win32-arm64, target: aarch64-pc-windows-msvc, runner: windows-11-arm, extension: .exe }
          - { platform: darwin-x64, target: x86_64-apple-darwin, runner: macos-15-intel }
          - { platform: darwin-arm64, target: aarch64-apple-darwin, runner: macos-latest }
    runs-on: ${{ matrix.runner }}
    env:
      TARGET: ${{ matrix.target }}
      PROGRAM: target/${{ matrix.target }}/release/cards-lsp${{ matrix.extension }}
      CC_x86_64_unknown_linux_musl: musl-gcc
      CC_aarch64_unknown_linux_musl: musl-gcc
      # GCC's helpers for atomics need glibc.
      CFLAGS_aarch64_unknown_linux_musl: -mno-outline-atomics
    steps:
      - uses: actions/checkout@v6
      - uses: dtolnay/rust-toolchain@stable
        with:
          targets: ${{ matrix.target }}
      - name: Install musl
        if: runner.os == 'Linux'
        run: sudo apt-get update && sudo apt-get install -y musl-tools
      - name: Link the C runtime in, so that users need install nothing
        if: runner.os == 'Windows'
        run: echo "RUSTFLAGS=-C target-feature=+crt-static" >> "$GITHUB_ENV"
      - run: cargo build --release --locked --target "$TARGET"
      - name: Try the program, whose version must be the tag's
        run: |
          test "$("$PROGRAM" --version)" = "cards-lsp ${GITHUB_REF_NAME#v}"
          "$PROGRAM" report examples/cards.json
      - name: See that it is static
        if: runner.os == 'Linux'
        run: file "$PROGRAM" | grep -E 'statically linked|static-pie linked'
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.platform }}
          path: ${{ env.PROGRAM }}
          if-no-files-found: error

  publish:
    needs: [test, build]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-node@v6
        with:
          node-version: 24
      - uses: dtolnay/rust-toolchain@stable
      - uses: actions/download-artifact@v8
        with:
          path: target/programs
      - run: tools/release target/programs target/dist "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY"
      - run: tools/action/test target/dist
      - name: Draft the release
        env:
          GH_TOKEN: ${{ github.token }}
        run: gh release create "$GITHUB_REF_NAME" --draft --generate-notes target/dist/*
