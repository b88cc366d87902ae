# A tag such as v0.1.0 builds the program for each platform and drafts a release of it.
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
        os: [ubuntu-22.04, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v4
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

      - uses: actions/upload-artifact@v4
        with:
          name: ${{ runner.os }}
          path: dist

  draft:
    if: github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          path: dist
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" dist/* --repo "$GITHUB_REPOSITORY" --draft --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
