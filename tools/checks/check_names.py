#!/usr/bin/env python3
"""Check that `--encoding` takes all of IANA's and Python's names for each encoding that it has.

usage: check_names.py MOJISCOPE_BINARY
Needs Debian's golang-golang-x-text-dev, for its copy of IANA's register.
"""

import encodings.aliases
import json
import re
import subprocess
import sys
from pathlib import Path

REGISTER = Path("/usr/share/gocode/src/golang.org/x/text/encoding/ianaindex/tables.go")


def synonyms() -> list[set[str]]:
    groups: dict[str, set[str]] = {}
    register = REGISTER.read_text().split("var ianaAliases")[1]
    for name, number in re.findall(r'"([^"]+)": +(enc\d+)', register):
        groups.setdefault(number, set()).add(name.lower())
    for name, codec in encodings.aliases.aliases.items():
        groups.setdefault(codec, {codec}).add(name)
    # It stands for the code page of the machine, which is no encoding.
    del groups["mbcs"]
    return list(groups.values())


def meaning(binary: str, name: str) -> str | None:
    words = [binary, "detect", "--json", "--encoding", name, "-"]
    done = subprocess.run(words, input=b"text", capture_output=True, check=False)
    return None if done.returncode else str(json.loads(done.stdout)["encoding"])


def main(binary: str) -> bool:
    known, faults = 0, 0
    for group in synonyms():
        meanings = {name: meaning(binary, name) for name in sorted(group)}
        known += sum(map(bool, meanings.values()))
        if len(set(meanings.values())) > 1:
            faults += 1
            print("FAIL", meanings)
    print(f"{known} names are taken, and {faults} encodings lack some of theirs")
    return faults == 0 and known > 0


if __name__ == "__main__":
    sys.exit(not main(sys.argv[1]))
