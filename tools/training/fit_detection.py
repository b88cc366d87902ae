#!/usr/bin/env python3
"""Rebuild assets/detection/weights.tsv, the weights by which the explanations of bytes are ranked.

usage: fit_detection.py CANDIDATES_PROGRAM CACHE_FOLDER
"""

import sys
from pathlib import Path

import choosing
import legacy_files
from score_detection import text

WEIGHTS = Path(__file__).resolve().parents[2] / "assets" / "detection" / "weights.tsv"
# In the order of `Scored::kind` in src/identify/detect/scored.rs.
KINDS = ["Plain", "Resaved", "Font"]
KIND_OF_FILE = {"mojibake": 1, "font": 2}
# These kinds are made more often than they turn up, so that there are enough to learn from.
FREQUENCIES = {"mojibake": 0.3, "font": 0.1, "western_names": 0.5, "signs": 0.5}
AGAINST = "lead lead_each lead_if_strange cuts junk context unsuited no_word"
AGAINST += " rarity disuse language_rarity"


def main(program: str, cache: Path) -> None:
    files = list(legacy_files.files(cache, "fit", 500))
    replies = choosing.described([program, "detection"], [list(data) for _, _, data in files])
    names, choices = next(replies), []
    for (made_as, encoding, data), reply in zip(files, replies, strict=True):
        meant, kinds = text(data, encoding), (0, KIND_OF_FILE.get(made_as, 0))
        rows = [
            (kind, own, kind in kinds and text(data, name) == meant) for name, kind, own in reply
        ]
        if any(row[2] for row in rows):
            choices.append(choosing.Choice(rows, FREQUENCIES.get(made_as, 1.0)))
    signs = [-(name in AGAINST.split()) for name in names]
    weights = choosing.fit(choices, len(KINDS), signs, may_choose_none=False)
    WEIGHTS.write_text(choosing.table(names, KINDS, weights))


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]))
