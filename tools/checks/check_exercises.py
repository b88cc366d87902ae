#!/usr/bin/env python3
"""Solve sheets of exercises with Python's codecs, and compare with their keys.

usage: check_exercises.py MOJISCOPE_BINARY [NUMBER_OF_SEEDS]
Each exercise must have exactly one answer that can be undone, and the sheet's own tables must
lead to the same one.
"""

import html
import re
import sys
import tempfile
from pathlib import Path

from running import expect, run

WORDS = [
    *[
        "café",
        "à côté",
        "Straße",
        "Ærø",
        "5 €",
        "“quoted”",
        "<b>é&amp;",
        "Łódź",
        "žluťoučký",
        "Győr",
    ],
    *["Rīga", "İstanbul", "Việt Nam", "Привет, мир", "Їжак", "Қазақ", "Αθήνα", "שלום", "مرحبا"],
    *[
        "می\u200cروم",
        "नमस्ते",
        "বাংলা",
        "தமிழ்",
        "สวัสดี",
        "ありがとう",
        "表示する",
        "北京",
        "臺灣",
        "서울",
    ],
    *["ሰላም", "Երևան", "თბილისი", "🍵", "👩\u200d🏫", "cre\u0300me", "1\u00a0250"],
]
# What browsers mean by these names.
CODECS = {"Shift_JIS": "cp932", "EUC-KR": "cp949", "Big5": "cp950", "windows-874": "cp874"}

Chain = list[tuple[str, str]]
Tables = dict[str, dict[str, bytes]]


def text_of(markup: str) -> str:
    return html.unescape(re.sub("<[^>]*>", "", markup))


def found(pattern: str, markup: str) -> list[str]:
    return [text_of(inner) for inner in re.findall(pattern, markup)]


def chain_of(choice: str) -> Chain:
    layers = (layer.split(" → ") for layer in choice.split(", then "))
    return [(written, read) for written, read in layers]


def undone(text: str, chain: Chain) -> str | None:
    try:
        for written, read in reversed(chain):
            text = text.encode(CODECS.get(read, read)).decode(CODECS.get(written, written))
    except UnicodeError:
        return None
    return text


def tables_of(sheet: str) -> Tables:
    cell = '<bdi>(.*?)</bdi><span class="hex">(.*?)</span>'
    return {
        name: {text_of(shown)[-1]: bytes.fromhex(code) for shown, code in re.findall(cell, cells)}
        for name, cells in re.findall("<h3>(.*?)</h3>\n(.*)", sheet)
    }


def undone_with_pencil(text: str, chain: Chain, tables: Tables) -> str | None:
    plain = {chr(byte): bytes([byte]) for byte in range(128)}
    for written, read in reversed(chain):
        codes = plain | tables[read]
        if not set(text) <= set(codes):
            return None
        data, text = b"".join(codes[shown] for shown in text), ""
        while data:
            letters = (plain | tables[written]).items()
            letter = next((pair for pair in letters if data.startswith(pair[1])), None)
            if letter is None:
                return None
            data, text = data[len(letter[1]) :], text + letter[0]
    return text


def solve(sheet: str, key: str) -> list[str]:
    """The words of the sheet. Exits where the key differs."""
    tables, words = tables_of(sheet), []
    for asked, told in zip(sheet.split("<section")[1:], key.split("<section")[1:], strict=True):
        [garbled] = found('class="garbled">(.*)</p>', asked)
        [letter] = found('class="letter">(.)', told)
        [word] = found('class="word">(.*)</bdi>', told)
        chains = [chain_of(choice) for choice in found("<li>(.*?)</li>", asked)]
        wanted = [word if own == letter else None for own in "ABCD"]
        by_codecs = [undone(garbled, chain) for chain in chains]
        by_pencil = [undone_with_pencil(garbled, chain, tables) for chain in chains]
        if not wanted == by_codecs == by_pencil or garbled == word:
            sys.exit(f"{garbled!r} by {chains}: {by_codecs} and {by_pencil}, not {wanted}")
        words.append(word)
    return words


def main(binary: str, seeds: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        sheet, key = Path(folder, "sheet.html"), Path(folder, "key.html")
        for level in "123":
            solved = []
            for seed in range(seeds):
                flags = ["--level", level, "--seed", str(seed)]
                listed = "\n".join(WORDS).encode()
                run(binary, "exercises", "-", "--sheet", sheet, "--key", key, *flags, stdin=listed)
                solved += solve(sheet.read_text("utf-8"), key.read_text("utf-8"))
            name = f"{len(solved)} exercises at level {level} have one right answer"
            expect(name, sorted(solved), sorted(WORDS * seeds))


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]) if len(sys.argv) > 2 else 20)
