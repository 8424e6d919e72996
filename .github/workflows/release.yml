name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { platform: linux-x64, runner: ubuntu-22.04 }
          - { platform: linux-arm64, runner: ubuntu-22.04-arm }
          - { platform: win32-x64, runner: windows-latest, extension: .exe }
          - { platform: win32-arm64, runner: windows-11-arm, extension: .exe }
          - { platform: darwin-x64, runner: macos-15-intel }
          - { platform: darwin-arm64, runner: macos-latest }
    runs-on: ${{ matrix.runner }}
    defaults:
      run:
        shell: bash
    env:
      PLATFORM: ${{ matrix.platform }}
      PROGRAM: cards-lsp${{ matrix.extension }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - uses: dtolnay/rust-toolchain@stable
      - name: Link the C runtime in, so that users need install nothing
        if: runner.os == 'Windows'
        run: echo "RUSTFLAGS=-C target-feature=+crt-static" >> "$GITHUB_ENV"
      - name: Build and try the program
        run: |
          cargo build --release --locked
          "target/release/$PROGRAM" report examples/cards.json
      - name: Pack it alone and in the extension
        run: |
          node editors/vscode/package.mjs "$PLATFORM" "target/release/$PROGRAM"
          if [[ $PLATFORM == win32-* ]]; then
            7z a "cards-lsp-$PLATFORM.zip" "./target/release/$PROGRAM" LICENSE
          else
            tar -czf "cards-lsp-$PLATFORM.tar.gz" LICENSE -C target/release "$PROGRAM"
          fi
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.platform }}
          path: cards-lsp-${{ matrix.platform }}.*
          if-no-files-found: error

  publish:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - name: Draft the release
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          sha256sum cards-lsp-* > SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --draft --generate-notes cards-lsp-* SHA256SUMS
