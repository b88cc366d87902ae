#!/usr/bin/env python3
"""Prints the licences of all that a built program holds: its own, its data's and its crates'."""

import json
import subprocess
import sys
from collections import defaultdict
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
OWN = ["LICENSE", "assets/CREDITS.txt", "assets/fonts/OFL.txt", "assets/unicode/LICENSE.txt"]
NOTICE_NAMES = ("licen", "copying", "copyright", "notice", "unlicense")


def cargo(*arguments: str) -> str:
    return subprocess.check_output(["cargo", *arguments, "--locked"], cwd=ROOT, encoding="utf-8")


def crate_notices() -> dict[str, list[str]]:
    """Each notice, with the crates that carry it."""
    tree = cargo("tree", "--edges", "normal,no-proc-macro", "--prefix", "none")
    linked = {" ".join(line.split()[:2]) for line in tree.splitlines()[1:]}
    notices = defaultdict(list)
    for crate in json.loads(cargo("metadata", "--format-version", "1"))["packages"]:
        name = f"{crate['name']} v{crate['version']}"
        if name not in linked:
            continue
        files = sorted(Path(crate["manifest_path"]).parent.iterdir())
        texts = [
            file.read_text("utf-8", "replace").strip()
            for file in files
            if file.is_file() and file.name.lower().startswith(NOTICE_NAMES)
        ]
        for text in texts or [f"Licensed under {crate['license']}: see {crate['repository']}"]:
            notices[text].append(name)
    return notices


def main() -> None:
    parts = [(ROOT / name).read_text("utf-8").strip() for name in OWN]
    parts += [f"{', '.join(crates)}:\n\n{text}" for text, crates in crate_notices().items()]
    sys.stdout.buffer.write(f"\n\n{'=' * 78}\n\n".join(parts).encode() + b"\n")


if __name__ == "__main__":
    main()
