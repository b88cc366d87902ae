"""Fits the weights under which the right candidate of each choice is likeliest."""

import json
import subprocess
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize

# How hard each weight is drawn to zero, and to the same weight of the other kinds.
TO_ZERO, TO_THE_OTHERS = 0.02, 0.5
Floats = NDArray[np.float64]


@dataclass
class Choice:
    """Among candidates, each with its kind, its measures and whether it is right."""

    candidates: list[tuple[int, list[float], bool]]
    # How often it comes up in the world, beside the others.
    frequency: float


def described(command: list[str], requests: list[Any]) -> Iterator[Any]:
    """The names of the measures, and then the program's answer to each request."""

    def ask(start: int) -> list[bytes]:
        lines = "".join(json.dumps(request) + "\n" for request in requests[start : start + 5_000])
        return subprocess.check_output(command, input=lines.encode()).splitlines()

    with ThreadPoolExecutor(2) as pool:
        for number, lines in enumerate(pool.map(ask, range(0, len(requests), 5_000))):
            yield from map(json.loads, lines[number > 0 :])


def fit(choices: list[Choice], kinds: int, signs: list[int], *, may_choose_none: bool) -> Floats:
    """A row for each kind, in bits. A measure with a sign can only speak for, or only against."""
    rows = [row for choice in choices for row in choice.candidates]
    owners = np.repeat(np.arange(len(choices)), [len(choice.candidates) for choice in choices])
    frequencies = np.array([choice.frequency for choice in choices])
    of_kind, is_right = np.array([row[0] for row in rows]), np.array([row[2] for row in rows])
    values = np.array([row[1] for row in rows], np.float32)
    scale = np.sqrt((values**2).mean(axis=0, dtype=np.float64)).clip(1)
    places = [np.flatnonzero(of_kind == kind) for kind in range(kinds)]
    measures = [values[own] / scale for own in places]
    has_none_right = np.bincount(owners, is_right) == 0

    def loss(flat: Floats) -> tuple[float, Floats]:
        weights, odds = flat.reshape(kinds, -1), np.empty(len(owners))
        for own, values, own_weights in zip(places, measures, weights, strict=True):
            odds[own] = values @ own_weights
        odds = np.exp(odds.clip(-300, 300))
        total = may_choose_none + np.bincount(owners, odds)
        right = has_none_right + np.bincount(owners, odds * is_right)
        slope = (odds / total[owners] - odds * is_right / right[owners]) * frequencies[owners]
        slopes = np.array([slope[own] @ rows for own, rows in zip(places, measures, strict=True)])
        apart = weights - weights.mean(axis=0)
        penalty = TO_ZERO * (weights**2).sum() + TO_THE_OTHERS * (apart**2).sum()
        slopes += 2 * (TO_ZERO * weights + TO_THE_OTHERS * apart)
        return float((np.log(total) - np.log(right)) @ frequencies + penalty), slopes.ravel()

    bounds = [(0 if sign > 0 else None, 0 if sign < 0 else None) for sign in signs * kinds]
    start, options = np.zeros(len(bounds)), {"maxiter": 800, "maxcor": 40}
    best = minimize(loss, start, jac=True, method="L-BFGS-B", bounds=bounds, options=options)
    print(f"{len(choices)} choices with {len(rows)} candidates, loss {best.fun:.0f}")
    return np.array(best.x.reshape(kinds, -1) / scale / np.log(2))


def table(names: list[str], kinds: list[str], weights: Floats) -> str:
    """With a row for each measure, and a column for each kind."""
    rows = ([name, *(f"{w:.3f}" for w in own)] for name, own in zip(names, weights.T, strict=True))
    return "".join("\t".join(row) + "\n" for row in [["measure", *kinds], *rows])
