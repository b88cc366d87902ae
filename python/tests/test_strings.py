"""`repair`, `repair_all` and `explain`."""

import csv
import io
import json
import math
import pickle
from pathlib import Path
from typing import Any

import pandas  # type: ignore[import-untyped]
import polars
import pytest
from support import FRENCH, JAPANESE, RUSSIAN, answers, command, garbled, saved

import mojiscope

CLEAN = [FRENCH, RUSSIAN, JAPANESE, "", "plain", "MAÇÃ", "NESTLÉ®", "caf%C3%A9", "a\u200bb\xa0c"]
MISREADINGS = [
    ("utf-8", "cp1252"),
    ("utf-8", "cp1251"),
    ("utf-8", "cp437"),
    ("utf-8", "mac-roman"),
    ("cp1251", "cp1252"),
    ("koi8-r", "cp1251"),
    ("cp1252", "cp850"),
    ("cp932", "cp1252"),
    ("utf-16-le", "latin-1"),
]


def damaged() -> list[str]:
    texts = [garbled(garbled(FRENCH)), garbled(FRENCH).lower(), f"{FRENCH}\n{garbled(RUSSIAN)}\r\n"]
    for sentence in (FRENCH, RUSSIAN, JAPANESE):
        for written, read in MISREADINGS:
            if sentence.encode(written, "replace").decode(written) == sentence:
                texts += [garbled(text, written, read) for text in [sentence, *sentence.split()]]
    return [*texts, "cafï¿½ crï¿½me", "M?ller", "â€œquotedâ€"]


def test_repair_and_explain_give_what_the_command_gives() -> None:
    texts = [*CLEAN, *damaged()]
    lines = "".join(json.dumps(text) + "\n" for text in texts).encode()
    for text, answer in zip(texts, answers("repair", "--jsonl", stdin=lines), strict=True):
        told = vars(mojiscope.explain(text))
        assert mojiscope.repair(text) == answer["text"]
        assert all(told[key] == answer[key] for key in ("text", "lossy", "steps", "suggestions"))


@pytest.mark.parametrize("text", CLEAN)
def test_clean_text_is_the_same_object(text: str) -> None:
    assert mojiscope.repair(text) is text
    assert mojiscope.repair_all([text])[0] is text


@pytest.mark.parametrize("times", [1, 10, 2000])
def test_any_length_is_repaired(times: int) -> None:
    assert mojiscope.repair(garbled(f"{FRENCH}\n") * times) == f"{FRENCH}\n" * times


@pytest.mark.parametrize("times", [1, 40])
def test_a_column_is_repaired_as_its_export_is(tmp_path: Path, times: int) -> None:
    words = [word for word in RUSSIAN.replace(",", "").split() if len(word) > 1] * times
    column = [garbled(word, "cp1251") for word in words]
    table = "id,word\n" + "".join(f"{number},{word}\n" for number, word in enumerate(column))
    exported = command("export", "--no-clean", saved(tmp_path / "in.csv", table.encode())).stdout
    rows = list(csv.reader(io.StringIO(exported.decode())))[1:]
    assert mojiscope.repair_all(column) == [word for _, word in rows] == words
    assert list(map(mojiscope.repair, column)) != words


def test_what_is_no_string_passes_through() -> None:
    others = [None, math.nan, 7, b"caf\xc3\xa9", ["cafÃ©"]]
    given = [*others, "cafÃ©"]
    *kept, repaired = mojiscope.repair_all(iter(given))
    assert all(one is other for one, other in zip(kept, others, strict=True))
    assert repaired == "café"
    assert mojiscope.repair_all(given) is not given and given[-1] == "cafÃ©"
    assert mojiscope.repair_all([]) == []


def test_lone_surrogates_stay_where_they_are() -> None:
    given, meant = (f"\udc80{text}\ud83d\ude00 b\ud800" for text in (garbled(FRENCH), FRENCH))
    assert mojiscope.repair(given) == meant
    assert mojiscope.repair_all([given, None, "cafÃ©", "\ud800"]) == [meant, None, "café", "\ud800"]
    told = mojiscope.explain(given)
    assert (told.text, len(told.steps)) == (meant, 1)


def test_an_explanation_reads_well_and_pickles() -> None:
    told = mojiscope.explain("cafÃ©")
    assert repr(told).startswith("Explanation(text='café', lossy=False, steps=[{")
    copy = pickle.loads(pickle.dumps(told))
    assert copy == told != mojiscope.explain("café")
    assert "written as UTF-8" in str(copy)
    assert str(mojiscope.explain("tea")) == "Nothing was found to repair."
    assert "lost" in str(mojiscope.explain("cafï¿½ crï¿½me"))
    assert "may be “thé vert”" in str(mojiscope.explain("th%C3%A9 vert"))


@pytest.mark.parametrize("wrong", [b"bytes", None, 7])
def test_another_type_is_a_type_error(wrong: Any) -> None:
    for function in (mojiscope.repair, mojiscope.explain, mojiscope.repair_all):
        with pytest.raises(TypeError):
            function(wrong)


def test_one_string_is_no_column() -> None:
    with pytest.raises(TypeError, match="Use repair"):
        mojiscope.repair_all("cafÃ©")


@pytest.mark.parametrize("table", [dict, pandas.DataFrame, polars.DataFrame])
def test_a_table_is_no_column(table: Any) -> None:
    with pytest.raises(TypeError, match="one column"):
        mojiscope.repair_all(table({"city": ["KÃ¶ln"]}))
