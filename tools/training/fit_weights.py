#!/usr/bin/env python3
"""Rebuild assets/repair/weights.tsv, the weights of the rule for "sure".

usage: fit_weights.py CANDIDATES_PROGRAM CACHE_FOLDER
Each text is a choice between its candidates and leaving it alone. The weights are those under which
the right choices are likeliest. They also steer which candidates are found, so after a change to
the measures, build and fit twice.
"""

import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import zip_longest
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize

import wide_text
from garbling import Garbler, Stages, cases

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
]
CLEAN, NEAR_MISSES, RECASED, GARBLED = 200_000, 2_500, 2_000, 3_000
# So many times as often as the other classes.
COMMON = {
    "UTF-8 read as Western": 5,
    "UTF-8 read as another single-byte encoding": 3,
    "two or three layers": 4,
    "a swap under a layer": 2,
    "clean and garbled in one line": 3,
    "a no-break space since flattened": 2,
    "legacy read as Western": 2,
    "legacy read as another legacy": 2,
}
# Measures that can only speak for an attempt, or against it. That holds for text unlike any here.
FOR = "input_excess_each input_excess result_words character_gain total_gain"
FOR += " trail_bytes trail_bytes_in_a_run under_a_layer under_the_same"
AGAINST = "rarity input_words result_excess_each result_excess result_non_words result_junk"
AGAINST += " result_unsuited result_mixes_scripts input_in_order behind_the_best"
# How hard each weight is drawn to zero, and to the same weight of the other kinds.
TO_ZERO, TO_THE_OTHERS = 0.02, 0.5

Floats = NDArray[np.float64]


@dataclass
class Choices:
    """A row for each candidate, with those of one text together."""

    names: list[str]
    measures: Floats
    kinds: NDArray[np.int64]
    texts: NDArray[np.int64]
    is_right: NDArray[np.bool_]


def described(program: str, batch: list[Stages]) -> list[bytes]:
    request = "".join(json.dumps(stages) + "\n" for stages in batch).encode()
    return subprocess.check_output([program], input=request).splitlines()


def measured(program: str, all_stages: list[Stages]) -> Choices:
    batches = [all_stages[start : start + 5_000] for start in range(0, len(all_stages), 5_000)]
    rows, kinds, texts, is_right, text = [], [], [], [], 0
    with ThreadPoolExecutor(2) as pool:
        replies = pool.map(lambda batch: described(program, batch), batches)
        for batch, (names, *lines) in zip(batches, replies, strict=True):
            for stages, line in zip(batch, lines, strict=True):
                for candidates, right in zip_longest(json.loads(line), stages[1:]):
                    results = [result for result, _, _ in candidates or []]
                    # Where the right one is not found, leaving the text is not right either.
                    if not results or right is not None and right not in results:
                        continue
                    rows.append(np.array([measures for _, _, measures in candidates]))
                    kinds += [KINDS.index(kind) for _, kind, _ in candidates]
                    is_right += [result == right for result in results]
                    texts += [text] * len(results)
                    text += 1
    return Choices(json.loads(names), np.vstack(rows), *map(np.array, (kinds, texts, is_right)))


def fit(choices: Choices) -> Floats:
    """A row for each kind, in bits."""
    texts, is_right = choices.texts, choices.is_right
    scale = np.sqrt((choices.measures**2).mean(axis=0)).clip(1)
    rows = [np.flatnonzero(choices.kinds == kind) for kind in range(len(KINDS))]
    measures = [choices.measures[own] / scale for own in rows]
    is_clean = np.bincount(texts, is_right) == 0

    def loss(flat: Floats) -> tuple[float, Floats]:
        weights, odds = flat.reshape(len(KINDS), -1), np.empty(len(texts))
        for own, values, own_weights in zip(rows, measures, weights, strict=True):
            odds[own] = values @ own_weights
        odds = np.exp(odds.clip(-300, 300))
        total = 1 + np.bincount(texts, odds)
        right = is_clean + np.bincount(texts, odds * is_right)
        slope = odds / total[texts] - odds * is_right / right[texts]
        slopes = np.array([slope[own] @ values for own, values in zip(rows, measures, strict=True)])
        apart = weights - weights.mean(axis=0)
        penalty = TO_ZERO * (weights**2).sum() + TO_THE_OTHERS * (apart**2).sum()
        slopes += 2 * (TO_ZERO * weights + TO_THE_OTHERS * apart)
        return float((np.log(total) - np.log(right)).sum() + penalty), slopes.ravel()

    start = np.zeros(len(KINDS) * len(scale))
    bounds = [
        (0 if name in FOR.split() else None, 0 if name in AGAINST.split() else None)
        for name in choices.names * len(KINDS)
    ]
    options = {"maxiter": 600, "maxcor": 40}
    best = minimize(loss, start, jac=True, method="L-BFGS-B", bounds=bounds, options=options)
    print(f"{len(is_clean)} texts with {len(texts)} candidates, loss {best.fun:.0f}")
    return np.array(best.x.reshape(len(KINDS), -1) / scale / np.log(2))


def main(program: str, cache: Path) -> None:
    garbler = Garbler(wide_text.documents(cache, "fit"))
    all_stages = [*cases(garbler.clean, CLEAN), *cases(garbler.recased, RECASED)]
    all_stages += cases(garbler.near_miss, NEAR_MISSES)
    for name, make in garbler.classes().items():
        all_stages += cases(make, GARBLED * COMMON.get(name, 1))
    choices = measured(program, all_stages)
    table = [["measure", *KINDS]]
    for name, weights in zip(choices.names, fit(choices).T, strict=True):
        table.append([name, *(f"{weight:.3f}" for weight in weights)])
    WEIGHTS.write_text("".join("\t".join(row) + "\n" for row in table))


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]))
