"""Strings with lone surrogates, which Rust cannot hold. The text between them is judged."""

import re
from itertools import islice
from typing import Any

from . import _native
from ._results import Explanation

# Splitting by it leaves the text at the even places.
RUNS = re.compile("([\ud800-\udfff]+)")


def repair(text: str) -> str:
    pieces = RUNS.split(text)
    pieces[::2] = map(_native.repair, pieces[::2])
    return "".join(pieces)


def repair_in_list(values: list[Any]) -> None:
    split = {at: RUNS.split(value) for at, value in enumerate(values) if isinstance(value, str)}
    texts = [text for pieces in split.values() for text in pieces[::2]]
    _native.repair_in_list(texts)
    repaired = iter(texts)
    for at, pieces in split.items():
        pieces[::2] = islice(repaired, len(pieces) // 2 + 1)
        if (text := "".join(pieces)) != values[at]:
            values[at] = text


def explain(text: str) -> Explanation:
    pieces = RUNS.split(text)
    told = [Explanation(*_native.explain(piece)) for piece in pieces[::2]]
    pieces[::2] = (each.text for each in told)
    main = max(told, key=lambda each: (bool(each.steps), each.lossy, bool(each.suggestions)))
    at = 2 * told.index(main)
    before, after = "".join(pieces[:at]), "".join(pieces[at + 1 :])
    suggestions = [before + other + after for other in main.suggestions]
    lossy = any(each.lossy for each in told)
    return Explanation("".join(pieces), lossy, main.steps, suggestions, str(main))
