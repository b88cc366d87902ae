#!/usr/bin/env python3
"""Write legacy tables like those that people have, as a folder for score_detection.py.

usage: make_tables.py CACHE_FOLDER fit|score FOLDER
Most cells are English. A few have signs, names, or mojibake that was saved once more.
"""

import csv
import io
import sys
from collections.abc import Callable
from pathlib import Path

import habits
import wide_text
from garbling import LANGUAGES_OF, USUAL, WESTERN_LANGUAGES, Garbler, read

TABLES_A_KIND = 600
# An encoding, and the cells beyond ASCII.
Kind = Callable[[Garbler, int], tuple[str, list[str]]]


def english(garbler: Garbler) -> str:
    return garbler.excerpt(garbler.document(USUAL, "en"))


def signs(garbler: Garbler, amount: int) -> tuple[str, list[str]]:
    own = garbler.rng.sample(habits.TYPOGRAPHY, garbler.rng.randint(1, 2))
    cells = [garbler.rng.choice(own)(english(garbler), garbler.rng) for _ in range(amount)]
    return garbler.choose("cp1252 cp1252 mac_roman"), cells


def western_names(garbler: Garbler, amount: int) -> tuple[str, list[str]]:
    languages = garbler.rng.choice([WESTERN_LANGUAGES, garbler.choose("de fr es pt it sv")])
    cells = [garbler.excerpt(garbler.document({"names": 1}, languages)) for _ in range(amount)]
    return garbler.choose("cp1252 cp1252 cp1252 cp1252 mac_roman mac_roman cp850"), cells


def mojibake(garbler: Garbler, amount: int) -> tuple[str, list[str]]:
    _, cells = garbler.rng.choice([signs, western_names, western_names])(garbler, amount)
    return "mac_roman", [read(cell.encode(), "cp1252") for cell in cells]


def other_names(garbler: Garbler, amount: int) -> tuple[str, list[str]]:
    encoding = garbler.rng.choice([*LANGUAGES_OF])
    document = garbler.document({"names": 2, "interfaces": 1}, LANGUAGES_OF[encoding])
    return encoding, [garbler.excerpt(document) for _ in range(amount)]


def table(garbler: Garbler, kind: Kind) -> tuple[str, bytes]:
    while True:
        encoding, cells = kind(garbler, garbler.rng.choice([1, 1, 2, 3, 5, 10, 30]))
        cells = [cell for cell in cells if cell.encode(encoding, "ignore").decode(encoding) == cell]
        if not "".join(cells).isascii():
            break
    cells += filter(str.isascii, (english(garbler) for _ in range(20)))
    garbler.rng.shuffle(cells)
    text = io.StringIO()
    csv.writer(text).writerows([("id", "text"), *enumerate(cells)])
    return encoding, text.getvalue().encode(encoding)


def main(cache: Path, part: str, folder: Path) -> None:
    garbler = Garbler(wide_text.documents(cache, part))
    for kind in signs, western_names, mojibake, other_names:
        for number in range(TABLES_A_KIND):
            encoding, data = table(garbler, kind)
            (folder / encoding).mkdir(parents=True, exist_ok=True)
            (folder / encoding / f"{kind.__name__}-{number}.csv").write_bytes(data)


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2], Path(sys.argv[3]))
