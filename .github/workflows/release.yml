# Builds wheels and plain binaries. A tag such as v0.2.0 also puts them in a draft release.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { runner: ubuntu-24.04, target: x86_64-unknown-linux-gnu, flags: --zig --compatibility manylinux2014 }
          - { runner: ubuntu-24.04-arm, target: aarch64-unknown-linux-gnu, flags: --zig --compatibility manylinux2014 }
          - { runner: macos-15-intel, target: x86_64-apple-darwin, flags: "" }
          - { runner: macos-15, target: aarch64-apple-darwin, flags: "" }
    runs-on: ${{ matrix.runner }}
    env:
      TARGET: ${{ matrix.target }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - name: Build the wheel
        run: |
          rustup toolchain install stable --profile minimal --target "$TARGET"
          pip install --constraint .ci/requirements.txt maturin ziglang
          RUSTUP_TOOLCHAIN=stable maturin build --release --locked --target "$TARGET" --out dist ${{ matrix.flags }}
      - name: Install it, play a match, and pack its binary
        run: |
          python -m venv "$RUNNER_TEMP/installed"
          "$RUNNER_TEMP/installed/bin/pip" install --no-index --find-links dist botbout
          "$RUNNER_TEMP/installed/bin/botbout" play battleship starter:hunter starter:random
          tar -czf "dist/botbout-$TARGET.tar.gz" LICENSE README.md -C "$RUNNER_TEMP/installed/bin" botbout
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}
          path: dist/*
          if-no-files-found: error

  draft:
    if: github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          path: dist
          merge-multiple: true
      - name: Draft the release
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        working-directory: dist
        run: |
          ls "botbout-${GITHUB_REF_NAME#v}"-*.whl
          sha256sum botbout-* >SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes ./*
