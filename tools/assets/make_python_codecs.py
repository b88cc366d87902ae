#!/usr/bin/env python3
"""Rebuild assets/clients/python-codecs.json: how Python's codecs differ from our decoders.

usage: make_python_codecs.py MOJISCOPE_BINARY, with Python 3.11
"""

import codecs
import encodings.aliases
import json
import pkgutil
import subprocess
import sys
from pathlib import Path
from typing import Any

OUTPUT = Path(__file__).resolve().parents[2] / "assets" / "clients" / "python-codecs.json"
# The nearest of our encodings. Each encoding's usual codec comes first.
DOUBLE_BYTE = {
    "cp932": "Shift_JIS",
    "shift_jis": "Shift_JIS",
    "euc_jp": "EUC-JP",
    "euc_jis_2004": "EUC-JP",
    "gb18030": "gb18030",
    "gbk": "gb18030",
    "gb2312": "gb18030",
    "cp950": "Big5",
    "big5hkscs": "Big5",
    "big5": "Big5",
    "cp949": "EUC-KR",
    "euc_kr": "EUC-KR",
}
SAME_AS_OURS = {
    "utf_8": "UTF-8",
    "utf_8_sig": "UTF-8",
    "utf_16_le": "UTF-16LE",
    "utf_16_be": "UTF-16BE",
    "utf_16": "UTF-16LE",
    "utf_32_le": "UTF-32LE",
    "utf_32_be": "UTF-32BE",
    "utf_32": "UTF-32LE",
    "iso2022_jp": "ISO-2022-JP",
    "iso2022_jp_ext": "ISO-2022-JP",
    "iso2022_kr": "ISO-2022-KR",
    "hz": "HZ-GB-2312",
    "utf_7": "UTF-7",
    "johab": "Johab",
}
UNMODELLED = ["iso2022_jp_2", "shift_jis_2004"]


def strictly(data: bytes, codec: str) -> str | None:
    try:
        return data.decode(codec)
    except UnicodeDecodeError:
        return None


def our_units(binary: str, encoding: str, sequences: list[bytes]) -> dict[bytes, str]:
    """Those of `sequences` that are one valid unit to us, with their text."""
    data = b"\n".join(sequences)
    command = [binary, "chars", "--json", "--raw", "--encoding", encoding, "-"]
    listed = subprocess.run(command, input=data, capture_output=True, check=True).stdout
    units = map(json.loads, listed.splitlines())
    return {data[unit["start"] : unit["end"]]: unit["text"] for unit in units if unit["text"]}


def double_byte(binary: str, codec: str) -> dict[str, Any]:
    singles = [bytes([byte]) for byte in range(0x80, 0x100)]
    pairs = [lead + bytes([trail]) for lead in singles for trail in range(0x40, 0xFF)]
    ours = our_units(binary, DOUBLE_BYTE[codec], singles + pairs)
    rejected: list[list[int]] = []
    changed: dict[int, str] = {}
    in_run = False
    for sequence in sorted(ours, key=lambda unit: (len(unit), unit)):
        text, number = strictly(sequence, codec), int.from_bytes(sequence)
        if text is None and in_run:
            rejected[-1][1] = number
        elif text is None:
            rejected.append([number, number])
        elif text != ours[sequence]:
            changed[number] = text
        in_run = text is None
    has_long_units = codec in ("gb18030", "euc_jp", "euc_jis_2004")
    if not has_long_units:
        rejected.append([0x10000, 0xFFFFFFFF])
    return {"like": DOUBLE_BYTE[codec], "rejected": rejected, "changed": changed}


def single_byte_codecs() -> list[str]:
    names = [module.name for module in pkgutil.iter_modules(encodings.__path__)]
    modules = {name: Path(encodings.__path__[0], f"{name}.py").read_text("utf-8") for name in names}
    tabled = [name for name in names if "decoding_table" in modules[name]]
    # `iso8859_1` is a second module for `latin_1`, and an alias hides it.
    return ["latin_1", "ascii", *(name for name in tabled if name != "iso8859_1")]


def describe(binary: str) -> list[dict[str, Any]]:
    models: dict[str, dict[str, Any]] = {
        name: {"like": like} for name, like in SAME_AS_OURS.items()
    }
    models |= {name: double_byte(binary, name) for name in DOUBLE_BYTE}
    for name in single_byte_codecs():
        table = "".join(strictly(bytes([byte]), name) or "\ufffd" for byte in range(256))
        models[name] = {"table": table}
    models |= {name: {} for name in UNMODELLED}
    aliases = encodings.aliases.aliases
    return [
        {
            "name": codecs.lookup(module).name,
            "aliases": [module, *sorted(alias for alias in aliases if aliases[alias] == module)],
            **model,
        }
        for module, model in models.items()
    ]


if __name__ == "__main__":
    lines = (json.dumps(codec, separators=(",", ":")) for codec in describe(sys.argv[1]))
    OUTPUT.write_text("[\n" + ",\n".join(lines) + "\n]\n", "ascii")
