#!/usr/bin/env bash
# Builds target/debian/mojiscope_VERSION_ARCH.deb. usage: tools/packaging/deb.sh [BINARY]
# Needs dpkg-dev and python3.
set -euo pipefail
umask 022
binary=${1:+$(realpath "$1")}
cd "$(dirname "$0")/../.."
target=${CARGO_TARGET_DIR:-target}
if [ -z "$binary" ]; then
  cargo build --release --locked
  binary=$target/release/mojiscope
fi
version=$("$binary" --version | cut -d' ' -f2)
architecture=$(dpkg --print-architecture)
maintainer="${DEBFULLNAME:-The Mojiscope authors} <${DEBEMAIL:-$(git log -1 --format=%ae)}>"

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
root=$work/debian/mojiscope
share=$root/usr/share
put() { install -D -m 644 "$1" "$share/$2"; }

install -D -s "$binary" "$root/usr/bin/mojiscope"
put tools/packaging/mojiscope.desktop applications/mojiscope.desktop
put assets/icon/mojiscope.svg icons/hicolor/scalable/apps/mojiscope.svg
put assets/icon/mojiscope.png icons/hicolor/256x256/apps/mojiscope.png
for place in bash:bash-completion/completions/mojiscope zsh:zsh/vendor-completions/_mojiscope \
  fish:fish/vendor_completions.d/mojiscope.fish; do
  "$binary" completions "${place%%:*}" >"$work/completions"
  put "$work/completions" "${place#*:}"
done
"$binary" manual "$share/man/man1"
for page in README.md docs/*.md screenshots/* assets/lessons/*; do put "$page" "doc/mojiscope/$page"; done
python3 tools/packaging/notices.py >"$share/doc/mojiscope/NOTICES.txt"
cat - assets/CREDITS.txt >"$share/doc/mojiscope/copyright" <<END
Copyright 2026 The Mojiscope authors. Licensed under the MIT licence or the
Apache License 2.0 (/usr/share/common-licenses/Apache-2.0), at your option.
NOTICES.txt.gz has the full texts, and those of the Rust crates linked in.

END
cat >"$share/doc/mojiscope/changelog" <<END
mojiscope ($version) unstable; urgency=medium

  * Version $version.

 -- $maintainer  $(git log -1 --format=%cD)
END
gzip -9n "$share"/man/man1/* "$share"/doc/mojiscope/{changelog,NOTICES.txt}

touch "$work/debian/control"
linked=$(cd "$work" && dpkg-shlibdeps -O "$root/usr/bin/mojiscope")
# The window loads these as it starts, so the linker's list lacks them.
loaded="libegl1, libgl1, libwayland-client0, libwayland-egl1, libx11-6, libx11-xcb1, libxcb1, libxcursor1, libxi6, libxkbcommon0, libxkbcommon-x11-0"
mkdir "$root/DEBIAN"
cat >"$root/DEBIAN/control" <<END
Package: mojiscope
Version: $version
Architecture: $architecture
Maintainer: $maintainer
Installed-Size: $(du -sk "$root/usr" | cut -f1)
Depends: ${linked#*=}, $loaded
Recommends: ca-certificates, libdbus-1-3, libfontconfig1, xdg-desktop-portal | zenity
Suggests: fonts-noto-cjk, fonts-noto-color-emoji
Section: text
Priority: optional
Description: inspector for text encodings and mojibake
 Mojiscope lines up the bytes of a garbled page, file or string with their
 characters, says what went wrong and repairs it. It exports clean UTF-8, or a
 CSV that a spreadsheet opens correctly.
END
(cd "$root" && find usr -type f -exec md5sum {} + | sort -k2 >DEBIAN/md5sums)

mkdir -p "$target/debian"
dpkg-deb --root-owner-group -Zxz --build "$root" "$target/debian/mojiscope_${version}_$architecture.deb"
