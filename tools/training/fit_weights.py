#!/usr/bin/env python3
"""Rebuild assets/repair/weights.tsv, the weights of the rule for "sure".

usage: fit_weights.py CANDIDATES_PROGRAM CACHE_FOLDER
Each text is a choice between its candidates and leaving it alone. The weights are those under which
the right choices are likeliest. They also steer which candidates are found, so after a change to
the measures, build and fit twice.
"""

import sys
from collections.abc import Iterator
from itertools import zip_longest
from pathlib import Path
from typing import Any

import choosing
import wide_text
from disguising import Disguiser
from garbling import Stages, cases

WEIGHTS = Path(__file__).resolve().parents[2] / "assets" / "repair" / "weights.tsv"
# In the order of `Kind` in src/repair/score/weights.rs.
KINDS = [
    "Utf8AsWestern",
    "Utf8AsSingleByte",
    "Utf8AsDoubleByte",
    "Utf8BeyondChance",
    "Utf8WithDrops",
    "Controls",
    "SwapToLatin",
    "SwapToAlphabet",
    "SwapToDoubleByte",
    "Utf16",
    "Recased",
    "Flattened",
    "Renumbered",
    "NoEscapeBytes",
    "VisualOrder",
    "SpacingAccents",
    "Font",
]
CLEAN, PLAIN, LISTED, NEAR_MISSES, GARBLED, DISGUISED = 240_000, 30_000, 6_000, 2_500, 3_000, 2_000
# How much a case counts, where its kind is commoner or rarer in the world than among the cases.
PLAIN_FREQUENCY, DISGUISED_FREQUENCY, RECASED_FREQUENCY = 4.0, 0.15, 0.4
# So many times as often as the other classes.
COMMON = {
    "UTF-8 read as Western": 5,
    "UTF-8 read as another single-byte encoding": 3,
    "two or three layers": 4,
    "a swap under a layer": 2,
    "clean and garbled in one line": 3,
    "a no-break space since flattened": 3,
    "bytes dropped": 2,
    "legacy read as Western": 2,
    "legacy read as another legacy": 2,
}
# Measures that can only speak for an attempt, or against it. That holds for text unlike any here.
FOR = "input_excess_each input_excess result_words character_gain total_gain"
FOR += " own_evidence trail_bytes trail_bytes_in_a_run under_a_layer under_the_same"
AGAINST = "rarity input_words result_excess_each result_excess result_non_words result_junk"
AGAINST += " result_unsuited result_mixes_scripts input_in_order behind_the_best"
AGAINST += " input_stands_alone input_in_brackets"


def choices(stages: Stages, reply: Any, frequency: float) -> Iterator[choosing.Choice]:
    for candidates, right in zip_longest(reply, stages[1:]):
        rows = [(KINDS.index(kind), own, text == right) for text, kind, own in candidates or []]
        # Where the right misreading is not found, leaving the text is not right either. A word
        # that was altered since must not be taken for any other, though.
        is_found = right is None or any(row[2] for row in rows)
        if rows and (is_found or frequency == RECASED_FREQUENCY and len(stages[0]) < 20):
            yield choosing.Choice(rows, frequency)


def main(program: str, cache: Path) -> None:
    maker = Disguiser(wide_text.documents(cache, "fit"))
    groups = [
        (cases(maker.clean, CLEAN), 1.0),
        (cases(maker.plain, PLAIN, in_ascii=True), PLAIN_FREQUENCY),
        (cases(maker.listed, LISTED), 1.0),
        (cases(maker.formula, LISTED), 1.0),
        (cases(maker.near_miss_if_recased, 2 * LISTED), 1.0),
        (cases(maker.near_miss, NEAR_MISSES), 1.0),
    ]
    for name, make in maker.classes().items():
        groups.append((cases(make, GARBLED * COMMON.get(name, 1)), 1.0))
    for make in maker.disguises().values():
        frequency = RECASED_FREQUENCY if make == maker.recased else DISGUISED_FREQUENCY
        groups.append((cases(make, DISGUISED), frequency))
    made = [(stages, frequency) for group, frequency in groups for stages in group]
    replies = choosing.described([program, "repair"], [stages for stages, _ in made])
    names = next(replies)
    pairs = zip(made, replies, strict=True)
    found = [each for (stages, often), reply in pairs for each in choices(stages, reply, often)]
    signs = [(name in FOR.split()) - (name in AGAINST.split()) for name in names]
    weights = choosing.fit(found, len(KINDS), signs, may_choose_none=True)
    WEIGHTS.write_text(choosing.table(names, KINDS, weights))


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]))
