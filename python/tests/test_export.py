"""`export`."""

from pathlib import Path
from typing import Any

import pytest
from support import FRENCH, PICTURE, command, garbled, saved

import mojiscope
from mojiscope import _files

TABLE = f'id,item\n1,"{garbled(FRENCH)}"\n2,=1+1\n3,a\u200bb\xa0c\n'.encode()


@pytest.fixture
def source(tmp_path: Path) -> Path:
    return saved(tmp_path / "in.csv", TABLE)


@pytest.mark.parametrize(
    ("options", "flags"),
    [
        ({}, []),
        ({"delimiter": ";", "no_bom": True}, ["--delimiter=;", "--no-bom"]),
        (
            {"bom": False, "guard": False, "repair": False},
            ["--no-bom", "--no-guard", "--no-repair"],
        ),
        ({"clean": True, "repair": True, "no_guard": False, "encoding": None}, []),
        ({"clean": ["spaces", "nfc"]}, ["--clean=spaces,nfc"]),
        ({"clean": []}, ["--no-clean"]),
        ({"to": "text", "output_encoding": "utf-16"}, ["--to=text", "--output-encoding=utf-16"]),
    ],
)
def test_keywords_are_the_flags(
    source: Path, options: Any, flags: list[str], capfd: pytest.CaptureFixture[str]
) -> None:
    copy = source.with_name("out.csv")
    done = command("export", source, "-o", copy, *flags)
    wanted = copy.read_bytes()
    copy.unlink()
    notes = mojiscope.export(source, copy, **options)
    assert copy.read_bytes() == wanted
    assert [f"mojiscope: {note}" for note in notes] == done.stderr.decode().splitlines()
    assert capfd.readouterr() == ("", "")


def test_every_flag_is_typed() -> None:
    flags = {flag.replace("-", "_") for flag in _files.known_flags()}
    assert set(_files.ExportOptions.__annotations__) == flags | {"guard", "repair"}


def test_several_sources(source: Path, tmp_path: Path, capfd: pytest.CaptureFixture[str]) -> None:
    other = saved(tmp_path / "-other.csv", b"id,item\n4,tea\n")
    mojiscope.export([source, other], tmp_path / "all.csv", combine=True)
    assert (tmp_path / "all.csv").read_bytes() == command(
        "export", "--combine", source, other
    ).stdout
    notes = mojiscope.export([source, other], out_dir=tmp_path / "out")
    assert (tmp_path / "out/in.csv").read_bytes() == command("export", source).stdout
    assert notes[-1].startswith("2 written")
    assert capfd.readouterr() == ("", "")


def test_a_warning_is_logged(tmp_path: Path, caplog: pytest.LogCaptureFixture) -> None:
    source = saved(tmp_path / "in.csv", "id,name\n1,M\ufffdller\n".encode())
    mojiscope.export(source, tmp_path / "out.csv")
    assert [record.levelname for record in caplog.records] == ["WARNING"]


@pytest.mark.parametrize(
    ("error", "options"),
    [
        (TypeError, {"separator": ";"}),
        (TypeError, {"allow_loss": "no"}),
        (TypeError, {"delimiter": True}),
        (ValueError, {"delimiter": "two"}),
        (ValueError, {"encoding": "no such"}),
        (ValueError, {"encoding": "ascii"}),
        (FileNotFoundError, {"recipe": "gone.toml"}),
        (FileNotFoundError, {"reference": "gone.csv"}),
    ],
)
def test_a_wrong_option_writes_nothing(source: Path, error: type[Exception], options: Any) -> None:
    with pytest.raises(error):
        mojiscope.export(source, source.with_name("out.csv"), **options)
    assert list(source.parent.iterdir()) == [source]


def test_errors_are_python_s_own(source: Path, tmp_path: Path) -> None:
    with pytest.raises(FileNotFoundError, match=r"gone\.csv"):
        mojiscope.export(tmp_path / "gone.csv", tmp_path / "out.csv")
    with pytest.raises(FileNotFoundError, match=r"out\.csv"):
        mojiscope.export(source, tmp_path / "gone/out.csv")
    with pytest.raises(IsADirectoryError):
        mojiscope.export(source, tmp_path)
    with pytest.raises(ValueError, match="not text"):
        mojiscope.export(saved(tmp_path / "picture", PICTURE), tmp_path / "out.csv")
    with pytest.raises(ValueError):
        mojiscope.export(source, source)
    with pytest.raises(TypeError, match="destination"):
        mojiscope.export(source)
    assert source.read_bytes() == TABLE


def test_a_pattern_that_matches_no_source_says_so(tmp_path: Path) -> None:
    with pytest.raises(ValueError, match="empty list of sources"):
        mojiscope.export(tmp_path.glob("*.csv"), out_dir=tmp_path / "out")
