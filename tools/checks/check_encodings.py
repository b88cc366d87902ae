#!/usr/bin/env python3
"""Write every character in every output encoding, and have Python's codecs and iconv read it back.

usage: check_encodings.py BINARY
Needs glibc, with its iconv modules.
"""

import re
import subprocess
import sys
import tempfile
import unicodedata
from pathlib import Path

import strict_readers
from strict_readers import Reader

ENCODINGS = {
    **strict_readers.SINGLE_BYTE,
    **strict_readers.MULTI_BYTE,
    "gb18030": ("gb18030", "GB18030"),
    "utf-16": ("utf-16", "UTF-16"),
    "utf-32": ("utf-32", "UTF-32"),
}
PRIVATE = range(0xE000, 0xF900)
# Only Windows reads their user-defined codes, so those are checked by their bytes.
OF_WINDOWS = ["gbk", "cp950"]
# ASCII stays ASCII, though a reader may show these as ¥, ‾ and ٪.
TWO_FACED = {"shift_jis": "\\~", "IBM864": "%"}
# These refuse a few signs that both readers have, since Mojiscope reads those bytes otherwise.
PARTLY_REFUSED = ["KOI8-U", "IBM864", "gb18030"]
SKIPPED = {*b"\0\n\r?", *range(0xD800, 0xE000), 0xFEFF, 0xFFFD}
CHARACTERS = [chr(code) for code in [*range(0x10000), *range(0x20000, 0x20400), 0x1F375]]
# Each encoding's user-defined codes and disputed signs, and a sentence to go with them.
CHINESE, JAPANESE = "今天天氣很好，我們一起去公園散步。", "今日は天気が良いので、公園を散歩します。"
KEPT = {
    "big5": (CHINESE, b"\xfa\x40\x8e\x69\x81\x40\xc6\xa1\xa1\x45"),
    "cp950": (CHINESE, b"\xfa\x40\x8e\x69\x81\x40\xc6\xa1"),
    "gbk": (CHINESE, b"\xaa\xa1\xf8\xa1\xa1\x40"),
    "shift_jis": (JAPANESE, b"\xf0\x40\xf9\xfc\x81\x60\x81\x7c"),
    "cp932": (JAPANESE, b"\xf0\x40\xf9\xfc\x81\x60\xfb\xfc"),
    "euc-jp": (JAPANESE, b"\xa1\xc1\xa1\xdd"),
}


def export(binary: str, source: Path, data: bytes, *flags: str) -> bytes:
    source.write_bytes(data)
    command = [binary, "export", "--no-repair", "--no-clean", *flags, str(source)]
    done = subprocess.run(command, capture_output=True, check=False)
    if done.returncode:
        sys.exit(f"{' '.join(flags)}: {done.stderr.decode()}")
    return done.stdout


def require(name: str, faults: list[str]) -> None:
    if faults:
        sys.exit(f"{name}: {len(faults)} faults, such as {faults[:8]}")
    print(f"ok   {name}")


def written_by_python(character: str, codec: str | None, readers: list[Reader]) -> bool:
    data = character.encode(codec, "ignore") if codec else b""
    return all(read(data) == character for read in readers)


def check_all_characters(binary: str, source: Path, name: str) -> None:
    codec, iconv_name = ENCODINGS[name]
    readers = strict_readers.readers(codec, iconv_name)
    skipped = SKIPPED | set(PRIVATE if name in OF_WINDOWS else [])
    characters = [character for character in CHARACTERS if ord(character) not in skipped]
    flags = ["--encoding=utf-8", "--to=text", f"--output-encoding={name}", "--allow-loss"]
    written = export(binary, source, "\n".join(characters).encode(), *flags)
    faults, lacking = [], []
    for read in readers:
        if (text := read(written)) is None:
            sys.exit(f"{name}: one of its readers rejects the output")
        pairs = list(zip(characters, text.split("\n"), strict=True))
        lacking = [before for before, after in pairs if after == "?"]
        faults += [
            f"{before!a} is read as {after!a}"
            for before, after in pairs
            if after not in (before, "?")
            and not (name == "windows-1258" and unicodedata.normalize("NFC", after) == before)
            and before not in TWO_FACED.get(name, "")
        ]
    # Or it could pass by writing nothing but question marks.
    if name not in PARTLY_REFUSED:
        needless = [c for c in lacking if c >= " " and written_by_python(c, codec, readers)]
        faults += [f"{character!a} is refused" for character in needless]
    require(name, faults + ["all is refused"] * (len(characters) - len(lacking) < 100))


def check_declaration(binary: str, source: Path, name: str, text: str) -> None:
    page = f'<!doctype html><meta charset="utf-8"><title>{text}</title>'
    written = export(binary, source, page.encode(), f"--output-encoding={name}")
    label = re.findall(rb'charset="(.*?)"', written)[0].decode()
    readings = [read(written) or "" for read in strict_readers.readers(label, label)]
    require(f"{name} is declared as {label}", [label for page in readings if text not in page])


def main(binary: str, folder: Path) -> None:
    source = folder / "a.txt"
    for name in ENCODINGS:
        check_all_characters(binary, source, name)
    for name, (sentence, codes) in KEPT.items():
        data = sentence.encode(name) + codes + b"\n"
        written = export(binary, source, data, f"--encoding={name}", f"--output-encoding={name}")
        require(f"{name} keeps its own codes", [written.hex()] * (written != data))
        if name in [*OF_WINDOWS, "cp932"]:
            unicode = export(binary, source, data, f"--encoding={name}")
            written = export(binary, source, unicode, f"--output-encoding={name}")
            require(f"{name} gets them back from UTF-8", [written.hex()] * (written != data))
    declared = {"iso-8859-9": "ağaç", "tis-620": "ชา", "gb2312": "茶", "cp932": "①", "sjis": "〜"}
    for name, text in (declared | {"euc-kr": "차", "big5-hkscs": "嘅"}).items():
        check_declaration(binary, folder / "a.html", name, text)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(sys.argv[1], Path(scratch))
