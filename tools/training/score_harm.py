#!/usr/bin/env python3
"""List the lines that an export changes in the files of real packages, which are nearly all sound.

usage: score_harm.py BINARY CACHE_FOLDER seen|studied|fresh
Some packages have mojibake of their own, so read the list before you call a change harm.
"""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from itertools import zip_longest
from pathlib import Path

import packages


def changes(binary: str, path: Path) -> list[str]:
    command = [binary, "export", "--no-clean", "--to=text", "--keep-declaration", str(path)]
    done = subprocess.run(command, capture_output=True, check=False)
    if done.returncode:
        return [f"{path}: refused: {done.stderr.decode().strip()}"]
    old, new = (data.decode("utf-8-sig").split("\n") for data in (path.read_bytes(), done.stdout))
    return [f"{path}: {a!r:.120} -> {b!r:.120}" for a, b in zip_longest(old, new) if a != b]


def main(binary: str, cache: Path, use: str) -> None:
    paths = [path for name in packages.used_as(use) for path in packages.texts(name, cache)]
    with ThreadPoolExecutor(2) as pool:
        changed = [line for own in pool.map(changes, [binary] * len(paths), paths) for line in own]
    lines = sum(packages.beyond_ascii(path.read_bytes().decode()) for path in paths)
    print(*changed, sep="\n")
    print(f"{len(changed)} changed of {lines} lines beyond ASCII, in {len(paths)} files")


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]), sys.argv[3])
