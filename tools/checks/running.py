"""What the checks with real readers share."""

import subprocess
import sys
from pathlib import Path


def run(*command: str | Path, stdin: bytes = b"") -> bytes:
    done = subprocess.run(command, input=stdin, capture_output=True, timeout=120, check=False)
    if done.returncode:
        sys.exit(f"{command[0]} failed: {(done.stderr + done.stdout).decode(errors='replace')}")
    return done.stdout


def garbled(text: str) -> str:
    """UTF-8 read as windows-1252, in which a byte with no character is the control of its number."""
    return "".join(bytes([byte]).decode("cp1252", "ignore") or chr(byte) for byte in text.encode())


def expect(name: str, got: object, expected: object) -> None:
    if got != expected:
        sys.exit(f"{name}: got\n{got!r}\nand not\n{expected!r}")
    print(f"ok   {name}")
