"""Texts of our own, and the command that the wheel brings."""

import json
import subprocess
import sysconfig
from pathlib import Path
from typing import Any

COMMAND = Path(sysconfig.get_path("scripts")) / "mojiscope"
FRENCH = "La crème brûlée est déjà prête, à côté du café"
RUSSIAN = "Свежий хлеб привозят каждое утро, а молоко и сыр только по пятницам"
JAPANESE = "焼きたてのパンは毎朝届きますが、牛乳とチーズは金曜日だけです"
PICTURE = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(range(256))


def garbled(text: str, written: str = "utf-8", read: str = "cp1252") -> str:
    """As a browser misreads: a byte that `read` lacks becomes the control of the same number."""
    return "".join(
        bytes([byte]).decode(read, "ignore") or chr(byte) for byte in text.encode(written)
    )


def command(*words: object, stdin: bytes = b"") -> subprocess.CompletedProcess[bytes]:
    return subprocess.run(
        [COMMAND, *map(str, words)], input=stdin, capture_output=True, check=False
    )


def answers(*words: object, stdin: bytes = b"") -> list[Any]:
    return [json.loads(line) for line in command(*words, stdin=stdin).stdout.splitlines()]


def saved(path: Path, content: bytes) -> Path:
    path.write_bytes(content)
    return path
