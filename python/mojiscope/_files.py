"""Paths, keywords and streams, between Python's ways and the command line's."""

import io
import logging
import os
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from typing import TYPE_CHECKING, Literal, TextIO, TypedDict

from . import _native

if TYPE_CHECKING:
    from _typeshed import WriteableBuffer

Path = str | bytes | os.PathLike[str] | os.PathLike[bytes]


class ExportOptions(TypedDict, total=False):
    """The flags of `mojiscope export`, which `mojiscope export --help` describes."""

    allow_error_page: bool
    allow_loss: bool
    bom: bool | None
    changes: Path | None
    clean: bool | str | Iterable[str] | None
    combine: bool
    content_type: str | None
    dates: Literal["day-first", "month-first"] | None
    decimal: Literal["comma", "point"] | None
    delimiter: str | None
    drop_titles: bool
    dry_run: bool
    encoding: str | None
    font: str | None
    guard: bool
    header: str | Iterable[str] | None
    input_decimal: Literal["comma", "point"] | None
    input_delimiter: str | None
    keep_declaration: bool
    language: str | None
    match: str | Iterable[str] | None
    max_size: int | str | None
    member: int | str | None
    name_encoding: str | None
    no_bom: bool
    no_clean: bool
    no_guard: bool
    no_repair: bool
    out_dir: Path | None
    output_encoding: str | None
    page_charset: str | None
    raw: bool
    recipe: Path | None
    reference: Path | None
    repair: bool
    script_charset: str | None
    table: int | None
    to: Literal["text", "csv", "xlsx"] | None
    unescape: bool


def file_name(path: Path) -> str:
    """To the command line, `-` would be a standard stream."""
    name = os.fsdecode(path)
    if "\0" in name:
        raise ValueError("embedded null byte")
    return os.path.join(os.curdir, name) if name == "-" else name


@cache
def known_flags() -> dict[str, bool]:
    """Whether each takes a value. The output is an argument of its own."""
    return {flag: takes for flag, takes in _native.export_flags() if flag != "output"}


def flags_for(keyword: str, value: object) -> Iterator[str]:
    known, flag = known_flags(), keyword.replace("_", "-")
    takes_value, has_opposite = known.get(flag, False), f"no-{flag}" in known
    if flag not in known and not has_opposite:
        raise TypeError(f"export() got an unexpected keyword argument {keyword!r}")
    if value is None:
        return
    if isinstance(value, bool) and (has_opposite or not takes_value):
        if value and flag in known and not takes_value:
            yield f"--{flag}"
        elif not value and has_opposite:
            yield f"--no-{flag}"
        return
    if not takes_value:
        raise TypeError(f"{keyword} must be True or False, not {type(value).__name__}")
    is_several = isinstance(value, Iterable) and not isinstance(value, str | bytes | Mapping)
    items = list(value) if isinstance(value, Iterable) and is_several else [value]
    if not items and has_opposite:
        yield f"--no-{flag}"
    for item in items:
        if isinstance(item, bool) or not isinstance(item, str | int | bytes | os.PathLike):
            raise TypeError(f"{keyword} cannot be of type {type(item).__name__}")
        yield f"--{flag}={item if isinstance(item, str | int) else file_name(item)}"


def export(
    source: Path | Iterable[Path], destination: Path | None, options: Mapping[str, object]
) -> list[str]:
    arguments = [flag for keyword, value in options.items() for flag in flags_for(keyword, value)]
    if destination is not None:
        arguments.append(f"--output={file_name(destination)}")
    elif options.get("out_dir") is None and not options.get("dry_run"):
        raise TypeError("export() needs a destination, or an out_dir")
    if isinstance(source, io.IOBase):
        raise TypeError("export() takes the path of its source, not an open file")
    sources = [source] if isinstance(source, str | bytes | os.PathLike) else list(source)
    if not sources:
        raise ValueError("export() got an empty list of sources")
    notes = _native.export([*arguments, "--", *map(file_name, sources)])
    for note in notes:
        level = logging.WARNING if "warning: " in note.lower() else logging.DEBUG
        logging.getLogger("mojiscope").log(level, "%s", note.removeprefix("warning: "))
    return notes


class RepairedBytes(io.RawIOBase):
    """The UTF-8 of a file's repaired text."""

    def __init__(self, name: str, pieces: _native.Pieces) -> None:
        self.name = name
        self._pieces: _native.Pieces | None = pieces
        self._piece = memoryview(b"")
        self._error: Exception | None = None

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: "WriteableBuffer", /) -> int:
        if self._pieces is None:
            raise ValueError("I/O operation on closed file")
        # Or a second try would pass for the end of the file.
        if self._error:
            raise self._error
        try:
            self._piece = self._piece or memoryview(self._pieces.take())
        except Exception as error:
            self._error = error
            raise
        room = memoryview(buffer).cast("B")
        size = min(len(room), len(self._piece))
        room[:size], self._piece = self._piece[:size], self._piece[size:]
        return size

    def close(self) -> None:
        self._pieces = None
        super().close()


def open_text(
    path: Path, content_type: str | None, encoding: str | None, allow_loss: bool
) -> TextIO:
    name = file_name(path)
    raw = RepairedBytes(name, _native.open(name, content_type, encoding, allow_loss))
    return io.TextIOWrapper(io.BufferedReader(raw, 1 << 16), encoding="utf-8", newline="")
