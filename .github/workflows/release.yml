# Builds the program for Linux, macOS and Windows, and the extension for VS Code. A tag such as v0.2.0
# publishes them; a run by hand only builds.
name: release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  program:
    strategy:
      fail-fast: false
      matrix:
        include:
          # The oldest image, since a program needs the C library that it was built with, or a later one.
          - { os: ubuntu-22.04, target: x86_64-unknown-linux-gnu, name: linux-x86_64 }
          - { os: macos-latest, target: aarch64-apple-darwin, name: macos-arm64 }
          - { os: macos-15-intel, target: x86_64-apple-darwin, name: macos-x86_64 }
          - { os: windows-latest, target: x86_64-pc-windows-msvc, name: windows-x86_64 }
    runs-on: ${{ matrix.os }}
    env:
      TARGET: ${{ matrix.target }}
      NAME: pythia-${{ matrix.name }}
      # Then a student needs no Visual C++ runtime.
      CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS: -C target-feature=+crt-static
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install stable --profile minimal --target "$TARGET"
      - run: cargo +stable build --locked --release --target "$TARGET"
      - name: Refute a sample
        run: |
          status=0
          "target/$TARGET/release/pythia" check acl2-samples/isort.lisp > answer.txt || status=$?
          test "$status" = 1
          grep "ISORT-KEEPS-LENGTH is false" answer.txt
      - name: Pack
        run: |
          mkdir pack dist
          cp -R LICENSE README.md acl2-samples docs pack
          if [ "$RUNNER_OS" = Windows ]; then
            cp "target/$TARGET/release/pythia.exe" pack
            (cd pack && 7z a "../dist/$NAME.zip" .)
          else
            cp "target/$TARGET/release/pythia" pack
            tar -czf "dist/$NAME.tar.gz" -C pack .
          fi
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.name }}
          path: dist

  extension:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - run: npm ci && npm run package
        working-directory: editors/vscode
      - uses: actions/upload-artifact@v4
        with:
          name: extension
          path: editors/vscode/pythia.vsix

  publish:
    if: github.ref_type == 'tag'
    needs: [program, extension]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          path: dist
          merge-multiple: true
      - name: Publish
        working-directory: dist
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          sha256sum -- pythia* > SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --generate-notes -- *
