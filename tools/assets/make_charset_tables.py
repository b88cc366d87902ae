#!/usr/bin/env python3
"""Rebuild assets/charset from Python's codecs and glibc's iconv.

A .bin file is for reading: UTF-16LE code units, with U+FFFD for a gap. written.tsv has a line for
each encoding that is written: its name, then runs of [first code, characters] as JSON. U+FFFD
there stands for a code that both readers take, but for different characters.
"""

import json
import sys
import unicodedata
from collections.abc import Iterator
from pathlib import Path

# These encodings are judged by the same readers as in the checks.
sys.path.append(str(Path(__file__).resolve().parents[1] / "checks"))
import strict_readers
from strict_readers import Reader

ASSETS = Path(__file__).resolve().parents[2] / "assets" / "charset"
SINGLE_BYTE = [
    *("cp037", "cp273", "cp424", "cp500", "cp875", "cp1026", "cp1140"),
    *("cp856", "cp1125", "koi8_t", "kz1048", "ptcp154", "hp_roman8"),
    *("mac_greek", "mac_iceland", "mac_latin2", "mac_turkish"),
]
JOHAB_LEADS, JOHAB_TRAILS = range(0x84, 0xFA), range(0x31, 0xFF)


def write(codec: str, sequences: list[bytes]) -> None:
    decoded = (sequence.decode(codec, "replace") for sequence in sequences)
    table = "".join(text if len(text) == 1 else "\ufffd" for text in decoded)
    (ASSETS / f"{codec}.bin").write_bytes(table.encode("utf-16-le"))


def multi_byte_codes(name: str) -> Iterator[tuple[int, bytes]]:
    """Each code that may be a character, and the bytes that a reader needs for it."""
    if name == "iso-2022-jp":
        yield from ((code, bytes([code])) for code in range(0x80) if code not in b"\x0e\x0f\x1b")
        yield from ((code, b"\x1b$B" + code.to_bytes(2)) for code in range(0x2121, 0x7E7F))
        # Marked by a high bit, as those of JIS X 0201.
        yield from ((0x80 | code, b"\x1b(J" + bytes([code])) for code in b"\\~")
        return
    yield from ((code, bytes([code])) for code in range(0x100))
    yield from ((code, code.to_bytes(2)) for code in range(0x8140, 0xFEFF))
    if name == "euc-jp":
        yield from ((code, code.to_bytes(3)) for code in range(0x8FA1A1, 0x8FFEFF))


def agreed(readers: list[Reader], codes: Iterator[tuple[int, bytes]]) -> dict[int, str]:
    table = {}
    for code, data in codes:
        readings = {read(data) or "" for read in readers}
        if all(len(reading) == 1 for reading in readings):
            table[code] = readings.pop() if len(readings) == 1 else "\ufffd"
    return table


def vietnamese(table: dict[int, str]) -> dict[int, str]:
    """A letter and its tone mark, for the letters that windows-1258 has no one byte for."""
    tones = {code: mark for code, mark in table.items() if unicodedata.combining(mark)}
    pairs = {
        first << 8 | second: unicodedata.normalize("NFC", letter + mark)
        for first, letter in table.items()
        for second, mark in tones.items()
        if letter.isalpha()
    }
    read = strict_readers.iconv("CP1258")
    return {
        code: letter
        for code, letter in pairs.items()
        if len(letter) == 1 and letter not in table.values() and read(code.to_bytes(2)) == letter
    }


def without_twins(table: dict[int, str], codec: str | None) -> dict[int, str]:
    """Of two codes for one character, the one that Windows writes keeps it."""
    codes: dict[str, list[int]] = {}
    for code, character in table.items():
        codes.setdefault(character, []).append(code)
    for character, twins in codes.items():
        if len(twins) > 1 and character != "\ufffd" and codec:
            # Windows prefers IBM's rows to NEC's copy of them, where Python does not.
            usual = [code for code in twins if not 0xED40 <= code <= 0xEEFC]
            kept = usual[0] if codec == "cp932" else int.from_bytes(character.encode(codec))
            table |= {code: "\ufffd" for code in twins if code != kept and kept in twins}
    return table


def written_line(name: str, codec: str | None, iconv_name: str | None) -> str:
    readers = strict_readers.readers(codec, iconv_name)
    if name in strict_readers.MULTI_BYTE:
        table = agreed(readers, multi_byte_codes(name))
    else:
        table = agreed(readers, ((code, bytes([code])) for code in range(0x100)))
    if name == "windows-1258":
        table |= vietnamese(table)
    if name == "shift_jis":
        # iconv reads these as ¥ and ‾, but writes them so too, and no path could do without them.
        table |= {0x5C: "\\", 0x7E: "~"}
    if name == "IBM864":
        # It is the Arabic percent sign to both, and the only one that the encoding has.
        table[0x25] = "%"
    runs: list[tuple[int, str]] = []
    for code, character in sorted(without_twins(table, codec).items()):
        first, run = runs.pop() if code - 1 in table else (code, "")
        runs.append((first, run + character))
    return f"{name}\t{json.dumps(runs, ensure_ascii=False, separators=(',', ':'))}\n"


if __name__ == "__main__":
    for name in SINGLE_BYTE:
        write(name, [bytes([byte]) for byte in range(256)])
    write("johab", [bytes([lead, trail]) for lead in JOHAB_LEADS for trail in JOHAB_TRAILS])
    encodings = strict_readers.SINGLE_BYTE | strict_readers.MULTI_BYTE
    lines = (written_line(name, *names) for name, names in encodings.items())
    (ASSETS / "written.tsv").write_text("".join(lines), encoding="utf-8")
