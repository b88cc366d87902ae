#!/usr/bin/env python3
"""Write files in legacy encodings like those that people have, as a folder for score_detection.py.

usage: legacy_files.py CACHE_FOLDER fit|score|other FOLDER
They are tables, labels and paragraphs. Most cells of a table are English, and a few have signs,
names, a legacy font, or mojibake that was saved once more.
"""

import csv
import io
import sys
from collections.abc import Callable, Iterator
from pathlib import Path

import habits
import wide_text
from disguising import Disguiser
from garbling import USUAL, WESTERN_LANGUAGES, read

CENTRAL, CYRILLIC = "pl pl cs cs sk hu hu sl hr ro", "ru ru ru uk bg sr mk be"
# Languages, and how often each of their encodings turns up. These shares are judged, not counted.
ENCODINGS = {
    WESTERN_LANGUAGES: "cp1252 70, mac_roman 20, cp850 20, cp437 3, iso8859-15 2, cp865 .1",
    CENTRAL: "cp1250 40, iso8859-2 20, cp852 11, mac_latin2 .6, iso8859-16 .3",
    CYRILLIC: "cp1251 24, koi8-r 3, koi8-u 1.5, cp866 3, iso8859-5 1.5, mac_cyrillic 1, cp855 .3",
    "et lv lt": "cp1257 12, iso8859-4 4, cp775 4, iso8859-13 1",
    "tr": "cp1254 7, cp857 1.5, iso8859-3 .1, mac_turkish .05",
    "el": "cp1253 4, iso8859-7 2, cp737 1, cp869 .05, mac_greek .05",
    "he": "cp1255 4, cp862 1",
    "ar ar fa": "cp1256 4, iso8859-6 1, cp720 1",
    "th": "cp874 4",
    "ja": "cp932 8, euc_jp 3",
    "zh": "gbk 9, cp950 7",
    "ko": "cp949 7, johab .05",
    "kk": "kz1048 .03, ptcp154 .03",
    "de fr": "hp_roman8 .01",
}
SHARES = [
    (languages, item.split()[0], float(item.split()[1]))
    for languages, items in ENCODINGS.items()
    for item in items.split(", ")
]
# An encoding, and the texts beyond ASCII.
Kind = Callable[[Disguiser, int], tuple[str, list[str]]]


def english(maker: Disguiser) -> str:
    return maker.excerpt(maker.document(USUAL, "en"))


def signs(maker: Disguiser, amount: int) -> tuple[str, list[str]]:
    own = maker.rng.sample(habits.TYPOGRAPHY, maker.rng.randint(1, 2))
    cells = [maker.rng.choice(own)(english(maker), maker.rng) for _ in range(amount)]
    return maker.choose("cp1252 cp1252 mac_roman"), cells


def western_names(maker: Disguiser, amount: int) -> tuple[str, list[str]]:
    languages = maker.rng.choice([WESTERN_LANGUAGES, maker.choose("de fr es pt it sv")])
    cells = [maker.excerpt(maker.document({"names": 1}, languages)) for _ in range(amount)]
    return maker.choose("cp1252 cp1252 cp1252 cp1252 mac_roman mac_roman cp850"), cells


def mojibake(maker: Disguiser, amount: int) -> tuple[str, list[str]]:
    _, cells = maker.rng.choice([signs, western_names, western_names])(maker, amount)
    if maker.rng.random() < 0.6:
        return "mac_roman", [read(cell.encode(), "cp1252") for cell in cells]
    reader = maker.choose("cp850 cp850 mac_roman")
    return "cp1252", [read(cell.encode("cp1252", "replace"), reader) for cell in cells]


def any_language(maker: Disguiser, amount: int) -> tuple[str, list[str]]:
    [(languages, encoding, _)] = maker.rng.choices(SHARES, [row[2] for row in SHARES])
    document = maker.document({"names": 3, "interfaces": 2, "prose": 1}, languages)
    cells = [maker.excerpt(document) for _ in range(amount)]
    if maker.rng.random() < 0.1:
        cells = [
            habits.typed(cell, maker.rng, [*habits.TYPOGRAPHY, habits.apostrophes])
            for cell in cells
            if cell
        ]
    return encoding, cells


def half_width_kana(maker: Disguiser, amount: int) -> tuple[str, list[str]]:
    words = (word for _ in range(3 * amount) for word in habits.KANA.findall(maker.text("ja")))
    return "cp932", [habits.half_width_kana(word, maker.rng) for word in words][:amount]


def font(maker: Disguiser, amount: int) -> tuple[str, list[str]]:
    name = maker.choose("krutidev preeti bijoy vni tcvn3")
    return "cp1252", [maker.font(name)[0] for _ in range(amount)]


# How many of each kind there are in a hundred files.
KINDS: dict[Kind, int] = {
    any_language: 72,
    western_names: 12,
    signs: 11,
    mojibake: 3,
    half_width_kana: 1,
    font: 1,
}


def file(maker: Disguiser, kind: Kind) -> tuple[str, bytes]:
    while True:
        form = maker.choose(
            "table table label label paragraph" if kind == any_language else "table"
        )
        amount = 1 if form == "label" else maker.rng.choice([1, 1, 2, 3, 5, 10, 30])
        encoding, cells = kind(maker, amount)
        cells = [cell[:30] if form == "label" else cell for cell in cells]
        cells = [cell for cell in cells if cell.encode(encoding, "ignore").decode(encoding) == cell]
        if not "".join(cells).isascii():
            break
    if form != "table":
        return encoding, " ".join(cells).encode(encoding)
    cells += filter(str.isascii, (english(maker) for _ in range(20)))
    maker.rng.shuffle(cells)
    text = io.StringIO()
    csv.writer(text).writerows([("id", "text"), *enumerate(cells)])
    return encoding, text.getvalue().encode(encoding)


def files(cache: Path, part: str, hundreds: int) -> Iterator[tuple[str, str, bytes]]:
    """Each with its kind and its encoding."""
    maker = Disguiser(wide_text.documents(cache, part))
    for kind, share in KINDS.items():
        yield from ((kind.__name__, *file(maker, kind)) for _ in range(share * hundreds))


def main(cache: Path, part: str, folder: Path) -> None:
    for number, (kind, encoding, data) in enumerate(files(cache, part, 100)):
        (folder / encoding).mkdir(parents=True, exist_ok=True)
        (folder / encoding / f"{kind}-{number}.txt").write_bytes(data)


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2], Path(sys.argv[3]))
