#!/usr/bin/env python3
"""Rebuild assets/language/characters.bin from wide_text.py. docs/detection.md gives the format.

usage: train_characters.py CACHE_FOLDER
"""

import random
import sys
import unicodedata
from collections import Counter
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

import habits
import wide_text

MODEL = Path(__file__).resolve().parents[2] / "assets" / "language" / "characters.bin"
CHARACTERS, STEPS_PER_BIT = 0x20000, 8
# The share of the counts that each genre gets.
SHARES = {
    "interfaces": 0.27,
    "prose": 0.18,
    "names": 0.20,
    "words": 0.10,
    "files": 0.09,
    "phonetics": 0.04,
    "emoticons": 0.06,
    "code": 0.06,
}
TYPED_SHARE = 0.15
# A class's characters share this much evenly, so that none is out of the question.
EVEN_SHARE = 0.04
# Each context leaves this many counts to the next shorter one, and never less than this share.
NOVELTY, LEAST_DOUBT = 30.0, 0.02

# Characters that stand in the same places. The first class is also the edge of a text.
LISTED = [
    *["\n\r\t", " ", "0123456789", "aeiouy", "AEIOUY", "'", '"', "-", ".", ",;:", "!?", "([{"],
    *[")]}", "/", "_", "+=<>*%", "@\\^`|~#$&", "\xa0", "\xad", "’", "‘‚", "“", "”", "„«‹", "»›"],
    *["–", "—―", "…", "´", "¨¯¸˜ˆˇ˘˙˚˛˝ƒ¤¦", "¡¿", "°ºª", "¹²³⁴⁵⁶⁷⁸⁹⁰", "¼½¾", "€£¥¢₹", "©®™"],
    *["·•", "§¶†‡‰№", "×÷±¬", "µ", "ÃÂ", "ãâ", "─━═", "\u200b\u200c\u200d\u200e\u200f\ufe0f\ufeff"],
]
# Then by block and kind: Lower, Upper, Other letter, Mark, or Sign.
BLOCKS = [
    (0x80, "ASCII", "LU"),
    (0x100, "Latin-1", "LU"),
    (0x250, "Latin", "LU"),
    (0x2B0, "IPA", "L"),
    (0x300, "modifier", "OS"),
    (0x370, "accent", "M"),
    (0x400, "Greek", "LU"),
    (0x410, "more Cyrillic", "LU"),
    (0x450, "Cyrillic", "LU"),
    (0x530, "more Cyrillic", "LU"),
    (0x590, "", ""),
    (0x600, "Hebrew", "OM"),
    (0x700, "Arabic", "OM"),
    (0xE00, "", ""),
    (0xE80, "Thai", "OM"),
    (0x1E00, "", ""),
    (0x1F00, "Latin", "LU"),
    (0x2000, "Greek", "LU"),
    (0x2070, "", ""),
    (0x2150, "letterlike", "*"),
    (0x2190, "", ""),
    (0x2300, "mathematics", "*"),
    (0x2500, "", ""),
    (0x2580, "boxes", "*"),
    (0x25A0, "blocks", "*"),
    (0x2600, "shapes", "*"),
    (0x27C0, "emoji", "*"),
    (0x3000, "", ""),
    (0x3040, "wide sign", "*"),
    (0x30A0, "hiragana", "*"),
    (0x3100, "katakana", "*"),
    (0x3190, "jamo", "*"),
    (0x4E00, "", ""),
    (0xA000, "ideograph", "*"),
    (0xAC00, "", ""),
    (0xD7A4, "Hangul", "*"),
    (0xFF00, "", ""),
    (0xFF61, "wide sign", "*"),
    (0xFFA0, "narrow kana", "*"),
    (0xFFF0, "wide sign", "*"),
    (0x1F000, "", ""),
    (CHARACTERS, "emoji", "*"),
]
# These come last, in this order, as `language::characters` expects.
OTHER_SCRIPTS = ["other letter", "other mark"]
Counts = NDArray[np.float64]


def class_name(char: str) -> str:
    if listed := next((group for group in LISTED if char in group), None):
        return listed
    category = unicodedata.category(char)
    if category in ("Cc", "Cn", "Co", "Cs") and not "\U0001f000" <= char < "\U0001fb00":
        return "control" if category == "Cc" else "unassigned"
    kind = {"Ll": "L", "Lu": "U"}.get(category) or {"L": "O", "M": "M"}.get(category[0], "S")
    _, block, kinds = next(row for row in BLOCKS if ord(char) < row[0])
    if kinds == "*" or (block == "modifier" and kind in kinds):
        return block
    if kind in kinds:
        is_vowel = block == "Latin-1" and unicodedata.normalize("NFD", char.lower())[0] in "aeiouøæ"
        return f"{block} {kind}{' vowel' * is_vowel}"
    return {"S": "other sign", "M": "other mark"}.get(kind, "other letter")


def classify() -> NDArray[np.int64]:
    names = [class_name(chr(code)) for code in range(CHARACTERS)]
    unlisted = sorted(set(names) - set(LISTED) - set(OTHER_SCRIPTS))
    numbers = {name: number for number, name in enumerate(LISTED + unlisted + OTHER_SCRIPTS)}
    return np.array([numbers[name] for name in names])


def count(cache: Path, classes: NDArray[np.int64]) -> tuple[Counts, Counts]:
    """Of characters, and of triples of classes."""
    rng, size = random.Random(0), int(classes.max()) + 1
    documents = wide_text.documents(cache, "model")
    characters, triples = np.zeros(CHARACTERS), np.zeros(size**3)
    lengths: Counter[str] = Counter()
    for document in documents:
        lengths[document.genre] += sum(map(len, document.lines))
    for genre, share in SHARES.items():
        lines = [
            habits.typed(line, rng) if line.isascii() or rng.random() < TYPED_SHARE else line
            for document in documents
            if document.genre == genre
            for line in document.lines
        ]
        codes = np.frombuffer("\n\n".join(["", *lines, ""]).encode("utf-32-le"), np.uint32)
        codes = codes.clip(max=CHARACTERS - 1)
        seen = classes[codes]
        keys = (seen[:-2] * size + seen[1:-1]) * size + seen[2:]
        # The second line feed between two lines only clears the context.
        keys = keys[(seen[1:-1] != 0) | (seen[2:] != 0)]
        weight = share * lengths.total() / lengths[genre]
        characters += np.bincount(codes, minlength=CHARACTERS) * weight
        triples += np.bincount(keys, minlength=size**3) * weight
    return characters, triples.reshape(size, size, size)


def smoothed(counts: Counts, shorter: Counts) -> Counts:
    totals = counts.sum(axis=-1, keepdims=True)
    doubt = np.maximum(NOVELTY / (totals + NOVELTY), LEAST_DOUBT)
    chances: Counts = (1 - doubt) * counts / np.maximum(totals, 1e-9) + doubt * shorter
    return chances


def steps(chances: Counts) -> bytes:
    return bytes((-np.log2(chances) * STEPS_PER_BIT).round().clip(0, 255).astype(np.uint8))


def main(cache: Path) -> None:
    classes = classify()
    characters, triples = count(cache, classes)
    damped = characters**0.8
    totals, sizes = np.bincount(classes, damped)[classes], np.bincount(classes)[classes]
    even = np.where(totals > 0, EVEN_SHARE, 1.0)
    within = (1 - even) * damped / np.maximum(totals, 1e-9) + even / sizes
    # Lower orders count contexts more than occurrences, as Kneser and Ney's do.
    pairs = (triples**0.8).sum(axis=0)
    singles = (pairs**0.8).sum(axis=0) + 0.1
    chances = smoothed(triples, smoothed(pairs, singles / singles.sum()))
    table = bytes(classes.astype(np.uint8)) + steps(within) + steps(chances.flatten())
    MODEL.write_bytes(table)
    print(len(singles), "classes,", len(table), "bytes")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
