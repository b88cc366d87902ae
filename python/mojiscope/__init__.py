"""Find the encoding of bytes, undo mojibake, and write clean UTF-8.

>>> import mojiscope
>>> mojiscope.repair("cafÃ©")
'café'

Each function gives what the `mojiscope` command gives.
"""

from __future__ import annotations

from . import _native
from ._results import Detection, Explanation

# Importing `typing`, or the modules that need it, takes longer than all the rest.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import TextIO, TypeVar

    from typing_extensions import Buffer, Unpack

    from ._files import ExportOptions, Path

    _Value = TypeVar("_Value")

__all__ = [
    "Detection",
    "Explanation",
    "decode",
    "detect",
    "explain",
    "export",
    "open",
    "repair",
    "repair_all",
]
__version__: str = _native.VERSION


def repair(text: str) -> str:
    """Undo mojibake. Unless the repair is sure, the text comes back as it is.

    U+FFFD marks each character that was lost. For a column, `repair_all` repairs more.

    >>> repair("ÐŸÑ€Ð¸Ð²ÐµÑ‚"), repair("MAÇÃ")
    ('Привет', 'MAÇÃ')
    """
    try:
        return _native.repair(text)
    except UnicodeEncodeError:
        from . import _surrogates

        return _surrogates.repair(text)
    except TypeError:
        raise _not_a_string("repair", text) from None


def repair_all(values: Iterable[_Value]) -> list[_Value]:
    """Repair one column, whose values are evidence about each other.

    What is not a `str`, such as None or NaN, passes through.

    >>> repair_all(["Ìîñêâà", "Íîâîñèáèðñê", "Åêàòåðèíáóðã", None, "Óôà"])
    ['Москва', 'Новосибирск', 'Екатеринбург', None, 'Уфа']
    """
    if isinstance(values, str | bytes | bytearray):
        kind = type(values).__name__
        raise TypeError(f"repair_all() takes a column of values, not one {kind}. Use repair()")
    # Going through one of these gives its headings or its columns, and nothing would be repaired.
    if isinstance(values, dict) or len(getattr(values, "shape", ())) > 1:
        raise TypeError(f"repair_all() takes one column, not a whole {type(values).__name__}")
    column = list(values)
    try:
        _native.repair_in_list(column)
    except UnicodeEncodeError:
        from . import _surrogates

        _surrogates.repair_in_list(column)
    return column


def explain(text: str) -> Explanation:
    """Tell what happened to a text, and what else it may be.

    >>> print(explain("cafÃ©"))
    It was written as UTF-8, read as windows-1252 and saved again.
    """
    try:
        return Explanation(*_native.explain(text))
    except UnicodeEncodeError:
        from . import _surrogates

        return _surrogates.explain(text)
    except TypeError:
        raise _not_a_string("explain", text) from None


def detect(data: Buffer, content_type: str | bytes | None = None) -> Detection | None:
    """Find the encoding of `data`, given the Content-Type header if there was one.

    It is the declared encoding unless the bytes contradict it, else the best guess.
    None means that the data is not text.

    >>> detect("Свежий хлеб каждое утро".encode("koi8-r")).codec
    'koi8-r'
    """
    content = _as_bytes(data)
    found = _native.detect(content, _as_header(content_type))
    if found is None:
        return None
    encoding, codecs, confidence, declared, conflict, mixed = found
    return Detection(encoding, _fitting(codecs, content), confidence, declared, conflict, mixed)


def decode(
    data: Buffer,
    content_type: str | bytes | None = None,
    *,
    encoding: str | None = None,
    allow_loss: bool = False,
) -> str:
    """Read `data` in its right encoding, or in the named one, and repair it.

    A BOM is dropped, and nothing is cleaned. Raises ValueError if the data is not text, or has
    bytes that cannot be decoded. With `allow_loss`, such bytes become U+FFFD.

    >>> decode("<p>Crème brûlée".encode(), "text/html; charset=ISO-8859-1")
    '<p>Crème brûlée'
    """
    return _native.decode(_as_bytes(data), _as_header(content_type), encoding, allow_loss)


def open(
    path: Path,
    *,
    content_type: str | bytes | None = None,
    encoding: str | None = None,
    allow_loss: bool = False,
) -> TextIO:
    """Open a file of any size for reading what `decode` would give.

    Line ends stay as they are, as with `newline=""`. The file cannot seek. Bytes that cannot be
    decoded raise ValueError when the reading comes near them.
    """
    from . import _files

    return _files.open_text(path, _as_header(content_type), encoding, allow_loss)


def export(
    source: Path | Iterable[Path], destination: Path | None = None, **options: Unpack[ExportOptions]
) -> list[str]:
    """Write a repaired and cleaned copy, as `mojiscope export` does, and give its notes.

    Each flag is a keyword: `delimiter=";"`, `no_bom=True` or `bom=False`, `clean=["nfc"]`.
    Several sources need `combine=True`, or an `out_dir` in place of the destination.
    Warnings also go to the logger "mojiscope".

    Raises OSError for a file that cannot be read or written, and ValueError for what the command
    refuses. Then the destination is as it was.
    """
    from . import _files

    return _files.export(source, destination, options)


def _not_a_string(function: str, given: object) -> TypeError:
    advice = ". For bytes, use decode()" if isinstance(given, bytes | bytearray) else ""
    return TypeError(f"{function}() takes a str, not {type(given).__name__}{advice}")


def _as_bytes(data: Buffer) -> bytes:
    if isinstance(data, str):
        raise TypeError("a bytes-like object is required, not 'str'. For a str, use repair()")
    return data if isinstance(data, bytes) else memoryview(data).tobytes()


def _as_header(value: str | bytes | None) -> str | None:
    """Scrapy has its headers as bytes."""
    if isinstance(value, str) and not value.isascii():
        value = value.encode("latin-1", "replace")
    return value.decode("latin-1") if isinstance(value, bytes) else value


def _fitting(codecs: list[str], data: bytes) -> str | None:
    """The first that has all the characters of `data`, or else the usual one."""
    for codec in codecs if len(codecs) > 1 else ():
        try:
            data.decode(codec)
        except UnicodeDecodeError:
            continue
        return codec
    return codecs[0] if codecs else None
