#!/usr/bin/env python3
"""Score repair in files, where each value has the others as evidence.

usage: score_files.py BINARY CACHE_FOLDER fit|score [MISSES_FILE]
"""

import subprocess
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import wide_text
from garbling import AS_LEGACY, AS_WESTERN, LANGUAGES_OF, USUAL, Garbler, read

FILES_A_CLASS = 300
# Each line as the file has it, and as it was written.
File = list[tuple[str, str]]


def swapped(garbler: Garbler, every: int) -> File:
    written_as, read_as = garbler.choose(f"{AS_WESTERN} {AS_LEGACY}").split(">")
    document = garbler.document(USUAL, LANGUAGES_OF[written_as])
    file: File = []
    for text in dict.fromkeys(garbler.excerpt(document) for _ in range(80)):
        try:
            garbled = read(text.encode(written_as), read_as)
        except UnicodeError:
            continue
        if not text.isascii():
            file.append((text if len(file) % every else garbled, text))
    return file


def exported(binary: str, file: File) -> list[str]:
    command = [binary, "export", "--no-clean", "--to=text", "--encoding=utf-8"]
    command += ["--keep-declaration", "-"]
    data = "".join(f"{line}\n" for line, _ in file).encode()
    output = subprocess.run(command, input=data, capture_output=True, check=True).stdout
    return output.decode().split("\n")


def main(binary: str, cache: Path, part: str, misses_file: Path | None) -> None:
    documents = wide_text.documents(cache, part)
    garbler = Garbler(documents)
    classes = {
        "clean": [[(line, line) for line in document.lines] for document in documents],
        "a swap throughout": [swapped(garbler, 1) for _ in range(FILES_A_CLASS)],
        "a swap on one line in five": [swapped(garbler, 5) for _ in range(FILES_A_CLASS)],
    }
    misses = []
    for name, files in classes.items():
        counts: Counter[str] = Counter()
        with ThreadPoolExecutor(2) as pool:
            for file, results in zip(files, pool.map(exported, [binary] * len(files), files)):
                for (line, text), result in zip(file, results):
                    state = "clean" if line == text else "garbled"
                    fate = "right" if result == text else "left" if result == line else "wrong"
                    counts[f"{state} lines {fate}"] += not line.isascii()
                    if result != text:
                        misses.append(f"{name}: {fate} {line!r} {text!r} {result!r}\n")
        print(f"{name}: " + ", ".join(f"{n} {what}" for what, n in sorted(counts.items())))
    if misses_file:
        misses_file.write_text("".join(misses), "utf-8")


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]), sys.argv[3], Path(sys.argv[4]) if sys.argv[4:] else None)
