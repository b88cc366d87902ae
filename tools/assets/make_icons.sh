#!/usr/bin/env bash
# Remakes the PNG and ICO icons from the SVG. Needs librsvg2-bin and imagemagick.
set -euo pipefail
cd "$(dirname "$0")/../../assets/icon"
rsvg-convert --width 256 mojiscope.svg | convert - -strip PNG32:mojiscope.png
convert mojiscope.png -define icon:auto-resize=256,48,32,16 mojiscope.ico
