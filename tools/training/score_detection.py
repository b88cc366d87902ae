#!/usr/bin/env python3
"""Score detection on a labelled folder: one subfolder for each encoding, named as Python names it.

usage: score_detection.py MOJISCOPE_BINARY FOLDER
An answer is right if it gives the same text. If chardet is installed, it is scored and timed too.
"""

import importlib.util
import json
import re
import subprocess
import sys
import time
from pathlib import Path
from typing import Any

BATCH = 2000
BANDS = [(0.0, 0.6), (0.6, 0.85), (0.85, 0.95), (0.95, 0.99), (0.99, 1.01)]
CHARDET = """import chardet, json, sys
for path in sys.argv[1:]: print(json.dumps(chardet.detect(open(path, "rb").read())))"""
# Where Python's name is another, or its codec of that name is narrower than the web's.
PYTHON_NAMES = {
    "x-mac-ce": "mac_latin2",
    "x-mac-icelandic": "mac_iceland",
    "shift_jis": "cp932",
    "euc-kr": "cp949",
    "gbk": "gb18030",
    "big5": "cp950",
}


def text(data: bytes, encoding: str | None) -> str | None:
    name = (encoding or "binary").lower()
    name = re.sub(r"^(ibm|windows-)0*(\d{3,})", r"cp\2", PYTHON_NAMES.get(name, name))
    try:
        return data.decode(name.removeprefix("x-"), "replace").removeprefix("\ufeff")
    except LookupError:
        return None


def answers(command: list[str], files: list[Path]) -> tuple[list[Any], float]:
    started, lines = time.perf_counter(), []
    for start in range(0, len(files), BATCH):
        batch = map(str, files[start : start + BATCH])
        lines += subprocess.run(
            [*command, *batch], capture_output=True, check=True
        ).stdout.splitlines()
    return [json.loads(line) for line in lines], time.perf_counter() - started


def is_right(file: Path, encoding: str | None) -> bool:
    data = file.read_bytes()
    return text(data, encoding) == text(data, file.parent.name)


def percent(verdicts: list[bool]) -> str:
    return f"{100 * sum(verdicts) / max(len(verdicts), 1):.1f}% of {len(verdicts)}"


def main(binary: str, folder: Path) -> None:
    files = sorted(file for file in folder.glob("*/*") if file.is_file())
    rows, seconds = answers([binary, "detect", "--json", "--guess-only"], files)
    verdicts = [is_right(file, row["encoding"]) for file, row in zip(files, rows)]
    print(f"mojiscope: {percent(verdicts)} right, in {seconds:.2f} s")
    stated = [
        (row["candidates"][0]["confidence"], right)
        for row, right in zip(rows, verdicts)
        if row["candidates"]
    ]
    for low, high in BANDS:
        band = [right for confidence, right in stated if low <= confidence < high]
        print(f"  said {low:.0%} to {min(high, 1):.0%}: {percent(band)} right")
    sure = [right for confidence, right in stated if confidence >= 0.95]
    print(f"  said 95% or more: {sum(sure)} right of {len(sure)}")
    if importlib.util.find_spec("chardet"):
        rows, peer_seconds = answers([sys.executable, "-c", CHARDET], files)
        verdicts = [is_right(file, row["encoding"]) for file, row in zip(files, rows)]
        print(
            f"chardet: {percent(verdicts)} right, taking {peer_seconds / seconds:.1f} times as long"
        )


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]))
