#!/usr/bin/env python3
"""Rebuild assets/charset from Python's codecs: UTF-16LE code units, with U+FFFD for a gap."""

from pathlib import Path

ASSETS = Path(__file__).resolve().parent.parent / "assets" / "charset"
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


if __name__ == "__main__":
    for name in SINGLE_BYTE:
        write(name, [bytes([byte]) for byte in range(256)])
    write("johab", [bytes([lead, trail]) for lead in JOHAB_LEADS for trail in JOHAB_TRAILS])
