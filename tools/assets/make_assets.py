#!/usr/bin/env python3
"""Rebuild assets/fonts and assets/unicode from Debian 12's packages.

Needs `apt-get`, `dpkg-deb` and the `brotli` module.
"""

import subprocess
import tempfile
from pathlib import Path

import brotli

ASSETS = Path(__file__).resolve().parents[2] / "assets"
PACKAGES = [
    "fonts-noto-core=20201225-1",
    "fonts-noto-mono=20201225-1",
    "fonts-unifont=1:15.0.01-2",
    "unicode-data=15.0.0-1",
]
NOTO_SANS_VARIANTS = [
    *("", "Mono", "Math", "Symbols", "Symbols2"),
    *("Devanagari", "Bengali", "Gurmukhi", "Gujarati", "Oriya"),
    *("Tamil", "Telugu", "Kannada", "Malayalam", "Sinhala"),
    *("Arabic", "Hebrew", "Thai", "Lao", "Khmer", "Myanmar", "Armenian", "Georgian"),
]
FONTS = [
    *(f"NotoSans{variant}-Regular.ttf" for variant in NOTO_SANS_VARIANTS),
    "NotoSans-Bold.ttf",
    "unifont.otf",
    "unifont_upper.otf",
]


def unpack_packages(folder: Path) -> None:
    subprocess.run(["apt-get", "download", *PACKAGES], cwd=folder, check=True)
    for package in folder.glob("*.deb"):
        subprocess.run(["dpkg-deb", "--extract", package, folder], check=True)


def write_fonts(folder: Path) -> None:
    for name in FONTS:
        font = next(folder.rglob(name))
        packed = brotli.compress(font.read_bytes(), mode=brotli.MODE_FONT, lgwin=24)
        (ASSETS / "fonts" / f"{font.stem}.br").write_bytes(packed)


def write_aliases(folder: Path) -> None:
    """Keep each code point's first control name and first abbreviation."""
    names: dict[str, str] = {}
    abbreviations: dict[str, str] = {}
    for line in next(folder.rglob("NameAliases.txt")).read_text("utf-8").splitlines():
        if not line or line.startswith("#"):
            continue
        code, alias, kind = line.split(";")
        if kind in ("control", "figment"):
            names.setdefault(code, alias)
        elif kind == "abbreviation":
            abbreviations.setdefault(code, alias)
    rows = [f"{code};{short};{names.get(code, '')}\n" for code, short in abbreviations.items()]
    (ASSETS / "unicode" / "aliases.txt").write_text("".join(rows), "utf-8")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        unpack_packages(Path(scratch))
        write_aliases(Path(scratch))
        write_fonts(Path(scratch))
