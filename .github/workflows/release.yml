# A tag such as v0.1.0 builds the program and the Python wheel for each platform, and drafts a release.
name: Release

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
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          # Debian 12, so that the program needs no newer C library than that has.
          - { os: ubuntu-24.04, container: "rust:1.95-bookworm" }
          - { os: windows-2025 }
          - { os: macos-26 }
    runs-on: ${{ matrix.os }}
    container: ${{ matrix.container }}
    steps:
      - uses: actions/checkout@v7
      - run: rustup toolchain install 1.95 --profile minimal && rustup default 1.95
      - run: cargo build --release --locked

      - if: github.ref_type == 'tag'
        name: Compare the tag with the version
        run: test "v$(target/release/mojiscope --version | cut -d' ' -f2)" = "$GITHUB_REF_NAME"

      - name: Do the main job
        run: |
          target/release/mojiscope export assets/samples/orders.csv -o "$RUNNER_TEMP/clean.csv"
          grep -q 'José' "$RUNNER_TEMP/clean.csv"

      - name: Gather the files
        run: |
          mkdir mojiscope dist
          cp -R README.md LICENSE docs screenshots mojiscope
          python3 tools/packaging/notices.py >mojiscope/NOTICES.txt

      - if: runner.os == 'Linux'
        run: |
          git config --global --add safe.directory "$PWD"
          tools/packaging/deb.sh target/release/mojiscope
          cp target/debian/*.deb dist
          cp target/release/mojiscope mojiscope
          tar -czf "dist/mojiscope-linux-$RUNNER_ARCH.tar.gz" mojiscope

      - if: runner.os == 'Windows'
        run: |
          cp target/release/mojiscope.exe mojiscope
          7z a "dist/mojiscope-windows-$RUNNER_ARCH.zip" mojiscope

      - if: runner.os == 'macOS'
        run: |
          contents=mojiscope/Mojiscope.app/Contents
          mkdir -p "$contents/MacOS" "$contents/Resources"
          cp target/release/mojiscope "$contents/MacOS"
          cp tools/packaging/Info.plist "$contents"
          version=$(target/release/mojiscope --version | cut -d' ' -f2)
          plutil -insert CFBundleShortVersionString -string "$version" "$contents/Info.plist"
          sips -s format icns assets/icon/mojiscope.png --out "$contents/Resources/mojiscope.icns"
          codesign --force --sign - mojiscope/Mojiscope.app
          ditto -c -k --keepParent mojiscope "dist/mojiscope-macos-$RUNNER_ARCH.zip"

      - uses: actions/upload-artifact@v7
        with:
          name: program-${{ matrix.os }}
          path: dist
          if-no-files-found: error

  wheel:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, ubuntu-24.04-arm, windows-2025, macos-26, macos-26-intel]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: "3.13"
      - run: rustup toolchain install 1.95 --profile minimal && rustup default 1.95
      - run: python tools/packaging/notices.py >python/mojiscope/NOTICES.txt
      - uses: PyO3/maturin-action@v1
        with:
          args: --profile wheel --out dist
          manylinux: "2_28"
          rust-toolchain: "1.95"

      - if: github.ref_type == 'tag'
        name: Compare the tag with the version
        run: ls dist/mojiscope-"${GITHUB_REF_NAME#v}"-*.whl

      - name: Do the main job
        run: |
          python -m pip install --no-index dist/*.whl
          python -c 'import mojiscope; assert mojiscope.repair("caf\xc3\xa9") == "caf\xe9"'
          mojiscope export assets/samples/orders.csv -o "$RUNNER_TEMP/clean.csv"
          grep -q 'José' "$RUNNER_TEMP/clean.csv"

      - uses: actions/upload-artifact@v7
        with:
          name: wheel-${{ matrix.os }}
          path: dist
          if-no-files-found: error

  draft:
    if: github.ref_type == 'tag'
    needs: [build, wheel]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          path: dist
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" dist/* --repo "$GITHUB_REPOSITORY" --draft --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
