#!/usr/bin/env python3
"""Score repair on the part of wide_text.py that has no part in fitting.

usage: score_repair.py BINARY CACHE_FOLDER [MISSES_FILE]
With `ftfy` for BINARY, it scores ftfy.
"""

import json
import subprocess
import sys
from collections import Counter
from pathlib import Path
from typing import Any

import wide_text
from disguising import Disguiser
from garbling import cases

GARBLED, TYPED = 1_000, 50_000


def repaired(binary: str, texts: list[str]) -> list[dict[str, Any]]:
    if binary == "ftfy":
        import ftfy

        return [{"text": ftfy.fix_encoding(t), "suggestions": [], "lossy": False} for t in texts]
    request = "".join(json.dumps(text) + "\n" for text in texts).encode()
    reply = subprocess.check_output([binary, "repair", "--jsonl"], input=request)
    return [json.loads(line) for line in reply.splitlines()]


def main(binary: str, cache: Path, misses_file: Path | None) -> None:
    documents = wide_text.documents(cache, "score")
    garbler = Disguiser(documents)
    makers = garbler.classes() | garbler.disguises()
    classes = {name: list(cases(make, GARBLED)) for name, make in makers.items()}
    lines = {line for document in documents for line in document.lines if not line.isascii()}
    classes["clean lines as they are"] = [[line] for line in sorted(lines)]
    classes["clean lines cut, in capitals, with signs"] = list(cases(garbler.clean, TYPED))
    misses = []
    for name, of_class in classes.items():
        outcomes: Counter[str] = Counter()
        answers = repaired(binary, [stages[0] for stages in of_class])
        for stages, answer in zip(of_class, answers, strict=True):
            result = answer["text"]
            outcomes["exact"] += result == stages[-1]
            outcomes["wrong"] += result not in stages
            outcomes["exact or offered"] += stages[-1] in [result, *answer["suggestions"]]
            outcomes["called lossy"] += answer["lossy"]
            if result != stages[-1]:
                misses.append(f"{name}: {stages[0]!r} {stages[-1]!r} {result!r}\n")
        counts = ", ".join(f"{count} {outcome}" for outcome, count in outcomes.items())
        print(f"{name}: of {len(of_class)}, {counts}")
    if misses_file:
        misses_file.write_text("".join(misses), "utf-8")


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]), Path(sys.argv[3]) if len(sys.argv) > 3 else None)
