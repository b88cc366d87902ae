#!/usr/bin/env python3
"""The package beside ftfy, plsfix and chardet, in one process and by CPU time.

usage: peers.py [FILE...]
Needs the wheel, and `pip install ftfy plsfix chardet`. No string is given twice. They are made of
the words of each FILE, which is clean UTF-8 in one language, or else of a few sentences.
"""

import importlib
import random
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path
from typing import Any

import mojiscope

SENTENCES = [
    "Fresh bread comes every morning, but milk and cheese only on Fridays. It’s the baker’s rule.",
    "La crème brûlée est déjà prête à côté du café, et le boulanger ferme très tôt en été.",
    "Frische Brötchen gibt es täglich, aber Käse und süße Früchte führen wir nur für Gäste.",
    "Świeży chleb przywożą każdego ranka, a mleko i żółty ser są tylko w piątki po południu.",
    "Свежий хлеб привозят каждое утро, а молоко и сыр бывают только по пятницам после обеда.",
    "焼きたての パンは 毎朝 届きますが、 牛乳と チーズは 金曜日の 午後に だけ 店に 並びます。",
]
CODECS = ["cp1252", "cp1250", "cp1251", "koi8-r", "cp1253", "cp932", "gbk", "cp949", "utf-8"]
STRINGS = 30_000
FILES = 300
ROUNDS = 3
AS_WESTERN = {byte: bytes([byte]).decode("cp1252", "ignore") or chr(byte) for byte in range(256)}


def strings(languages: list[list[str]], rng: random.Random) -> Iterator[str]:
    seen = set()
    while True:
        text = " ".join(rng.choices(rng.choice(languages), k=8))
        if text not in seen:
            seen.add(text)
            yield text


def garbling(texts: Iterator[str], one_in: int) -> list[str]:
    return [
        text if number % one_in else text.encode().decode("latin-1").translate(AS_WESTERN)
        for number, text in enumerate(islice(texts, STRINGS))
    ]


def file(languages: list[list[str]], rng: random.Random) -> bytes:
    text = "\n".join(islice(strings([rng.choice(languages)], rng), rng.randrange(2, 200)))
    fitting = [codec for codec in CODECS if text.encode(codec, "replace").decode(codec) == text]
    return text.encode(rng.choice(fitting))


def seconds(function: Callable[[Any], object], inputs: list[Any]) -> float:
    # A string keeps the UTF-8 that the first extension asks for, so each function gets a copy.
    inputs = [each.encode().decode() if isinstance(each, str) else each for each in inputs]
    start = time.process_time()
    for given in inputs:
        function(given)
    return time.process_time() - start


def compare(
    name: str, make: Callable[[], list[Any]], functions: dict[str, Callable[[Any], object]]
) -> None:
    """The first of the `functions` is ours. Each round has new inputs, and the best counts."""
    best = dict.fromkeys(functions, float("inf"))
    for inputs in (make() for _ in range(ROUNDS)):
        for key, function in functions.items():
            best[key] = min(best[key], seconds(function, inputs) / len(inputs))
    (_, ours), *peers = best.items()
    ratios = ", ".join(f"{theirs / ours:.1f} times {peer}" for peer, theirs in peers)
    print(f"{name}: {ours * 1e6:.1f} µs each, {ratios}")


def import_milliseconds() -> float:
    code = "import time; t = time.perf_counter(); import mojiscope; print(time.perf_counter() - t)"
    return 1000 * min(
        float(subprocess.check_output([sys.executable, "-c", code])) for _ in range(5)
    )


def main() -> None:
    ftfy, plsfix, chardet = map(importlib.import_module, ["ftfy", "plsfix", "chardet"])
    sources = [Path(name).read_text("utf-8") for name in sys.argv[1:]] or SENTENCES
    languages, rng = [source.split() for source in sources], random.Random(0)
    texts = strings(languages, rng)
    repairs = {
        "mojiscope": mojiscope.repair,
        "ftfy.fix_text": ftfy.fix_text,
        "ftfy.fix_encoding": ftfy.fix_encoding,
        "plsfix.fix_text": plsfix.fix_text,
    }
    compare("repair, one in twenty garbled", lambda: garbling(texts, 20), repairs)
    compare("repair, half garbled", lambda: garbling(texts, 2), repairs)
    detectors = {"mojiscope": mojiscope.detect, "chardet": chardet.detect}
    compare("detect", lambda: [file(languages, rng) for _ in range(FILES)], detectors)
    print(f"import: {import_milliseconds():.1f} ms")


if __name__ == "__main__":
    main()
