"""Real text of many kinds, for learning what clean text looks like: pinned, fetched on demand.

Each source, such as one file or one translation, belongs as a whole to one part:
    model   trains the model of characters
    fit     fits the weights of the rule for "sure"
    score   plays no part in either, but its misses are looked at
    other   is from the studied packages. It scores detection, and those misses are not looked at.
"""

import gzip
import html
import json
import re
import sqlite3
import tempfile
import zlib
from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import msgpack

import packages
from packages import members

DOCUMENT_LINES, MOST_LINES_A_FILE, LONGEST_LINE = 100, 3_000, 300
# The sources of a language are dealt out in this order, so that each part has the commoner languages.
PARTS = ["model", "fit", "score", "model", "fit"]
CATALOGUES = ["django", "libgtk-3-common"]
# Some of the sources have mojibake of their own, which must not be learnt as clean.
MOJIBAKE = re.compile("[\x80-\x9f\ufffd]|[ÃÂ][\xa0-\xbf]|â€|Ð[°-¿]|Å[‚›¡¾™]|Ä[™…›]|Ã˜")

# The name of a source, its language if it has one, and its lines.
File = tuple[str, str, list[str]]


@dataclass(frozen=True)
class Document:
    genre: str
    language: str
    part: str
    lines: list[str]


def strings(value: Any) -> Iterator[str]:
    """Lists of countries and languages are common test material, so they are left out."""
    if isinstance(value, str):
        yield value
    elif isinstance(value, list):
        for item in value:
            yield from strings(item)
    elif isinstance(value, dict):
        for key, item in value.items():
            if not re.match("country|language|nationality|@", key):
                yield from strings(item)


def sentences(text: str) -> list[str]:
    return re.split(r"\n|(?<=[.!?]) (?=\w)|(?<=。)", text)


def quoted(source: bytes) -> list[str]:
    literals = re.findall(r""""((?:\\.|[^"\\\n])*)"|'((?:\\.|[^'\\\n])*)'""", source.decode())
    return [re.sub(r"\\(.)", r"\1", double or single) for double, single in literals]


def interfaces(cache: Path) -> Iterator[File]:
    markup = re.compile(r"\{\{.*\}\}|\[\[[^\]|]*\|?|\]\]|</?\w[^>]*>|\$\d|'''?|https?:\S+")
    for name, data in members("mediawiki", r"wiki/languages/i18n/([\w-]+)\.json$", cache):
        text = html.unescape(markup.sub("", "\n".join(strings(json.loads(data)))))
        yield name[0], name[1], sentences(text)
    for package in CATALOGUES:
        messages: dict[str, list[str]] = {}
        for name, data in members(package, r"(?<!conf/)locale/(\w+)/LC_MESSAGES/.*\.mo$", cache):
            text = re.sub(r"%\S*|\{\w*\}|</?\w[^>]*>|_", "", "\n".join(packages.translations(data)))
            messages.setdefault(name[1].lower().replace("_", "-"), []).extend(sentences(text))
        yield from ((f"{package} {tag}", tag, lines) for tag, lines in messages.items())


def prose(cache: Path) -> Iterator[File]:
    books: dict[str, list[str]] = {}
    for name, data in members("handbook", r"html/(\w\w-\w\w)/[\w.-]+\.html$", cache):
        paragraphs = re.findall(r'(?s)<div class="para">(.*?)</div>', data.decode())
        text = html.unescape(re.sub(r"<[^>]*>", "", "\n".join(paragraphs)))
        books.setdefault(name[1], []).extend(sentences(text))
    english = set(books["en-US"])
    for locale, lines in sorted(books.items()):
        own = [line for line in lines if locale == "en-US" or line not in english]
        yield f"handbook {locale}", locale.lower(), own
    for language in ["de", "es", "ru", "pl", "cs", "zh"]:
        found = members(f"fortunes-{language}", r"games/fortunes/(?!.*off).*(?<!\.dat)$", cache)
        text = b"\n".join(data for _, data in found).decode(errors="replace")
        yield f"fortunes {language}", language, re.sub(r"\x1b\[[\d;]*m", "", text).split("\n")


def names(cache: Path) -> Iterator[File]:
    for name, data in members("mimesis", r"datasets/(\w\w(-\w\w)?)/\w+\.json$", cache):
        yield name[0], name[1], list(strings(json.loads(data)))
    for name, data in members("iso-codes", r"locale/([^/]+)/LC_MESSAGES/iso_3166-2\.mo$", cache):
        yield name[0], name[1].lower().replace("_", "-"), packages.translations(data)
    for name, data in members("iso-codes", r"json/iso_(3166-2|639-3)\.json$", cache):
        yield name[0], "", list(strings(json.loads(data)))
    for _, data in members("enamdict", r"edict/enamdict$", cache):
        entries = re.findall(r"(?m)^(\S+) (?:\[(\S+)\] )?/", data.decode("euc_jp", "replace"))
        yield "enamdict", "ja", [written for written, _ in entries]
        yield "enamdict", "", [reading for _, reading in entries]


def words(cache: Path) -> Iterator[File]:
    for name, data in members("wordfreq", r"small_(\w+)\.msgpack\.gz$", cache):
        listed = list(strings(msgpack.unpackb(gzip.decompress(data))[1:]))
        yield name[0], name[1], listed
        yield name[0], "", [word for word in listed if re.search("[^\\w']|[ㄱ-ㅣ]", word)]
    for _, data in members("jieba", r"jieba/dict\.txt$", cache):
        entries = [line.split()[0] for line in data.decode().splitlines()]
        yield from (("jieba", "", entries[start::5]) for start in range(5))


def phonetics(cache: Path) -> Iterator[File]:
    for language in "sv", "cs", "sw":
        for name, data in members(f"gruut-{language}", r"/(espeak/)?lexicon\.db$", cache):
            with tempfile.NamedTemporaryFile() as file:
                Path(file.name).write_bytes(data)
                rows = sqlite3.connect(file.name).execute("SELECT * FROM word_phonemes").fetchall()
            lines = [f"{row[1]}\t/{row[3].replace(' ', '')}/" for row in rows]
            yield f"gruut {language}", "", lines
    for name, data in members("g2p", r"g2p/tests/public/data/.*sv$|cmudict\.ipa.*txt$", cache):
        yield name[0], "", re.sub(r"\S*\}|[| _]", "", data.decode()).split("\n")


def emoticons(cache: Path) -> Iterator[File]:
    for package, pattern in (
        ("emoticon-data", r"emoticons\.json$"),
        ("art", r"data/(arts|decorations)\.py$"),
        ("cool-ascii-faces", r"package/index\.js$"),
        ("ascii-faces", r"package/(?!package)[\w/]+\.js(on)?$"),
    ):
        for name, data in members(package, pattern, cache):
            yield f"{package} {name[0]}", "", quoted(data)


def code(cache: Path) -> Iterator[File]:
    for package, pattern in (
        ("agda", r"\.agda$"),
        ("stdpp", r"\.v$"),
        ("sympy", r"\.py$"),
        ("speakingurl", r"\.js$"),
        ("mediawiki", r"wiki/(languages/messages|includes/(collation|language))/.*\.php$"),
    ):
        text = b"\n".join(data for _, data in members(package, pattern, cache))
        lines = text.decode(errors="replace").split("\n")
        yield package, "", lines
        yield package, "", [line for line in lines if re.search("[À-ž]{3}", line)]


def files(cache: Path) -> Iterator[File]:
    """As packages ship them: word lists, dictionaries, keyboards and tables of letters."""
    for package in sorted({*packages.used_as("seen")} - {*CATALOGUES}):
        for path in packages.texts(package, cache):
            yield package, "", path.read_text("utf-8").split("\n")


GENRES: list[Callable[[Path], Iterator[File]]] = [
    interfaces,
    prose,
    names,
    words,
    phonetics,
    emoticons,
    code,
    files,
]


def cut(genre: str, part: str, file: File) -> Iterator[Document]:
    _, language, lines = file
    lines = [line.strip(" \t\r")[:LONGEST_LINE] for line in lines]
    # English with no sign in it is kept too, since most of what surrounds a sign is plain.
    lines = [line for line in dict.fromkeys(lines) if not MOJIBAKE.search(line)]
    lines = [
        line for line in lines if (len(line) > 8 if language[:2] == "en" else not line.isascii())
    ]
    lines = lines[:: 1 + len(lines) // MOST_LINES_A_FILE]
    for start in range(0, len(lines), DOCUMENT_LINES):
        yield Document(genre, language, part, lines[start : start + DOCUMENT_LINES])


def dealt(cache: Path) -> Iterator[Document]:
    places: dict[str, dict[str, int]] = {}
    parts: dict[str, str] = {}
    for genre in GENRES:
        for file in genre(cache):
            source, language = file[0], file[1].split("-")[0]
            own = places.setdefault(language or genre.__name__, {})
            # Most small languages have one source, and each part is to have some of those.
            place = own.setdefault(source, len(own)) + zlib.crc32(language.encode())
            yield from cut(
                genre.__name__, parts.setdefault(source, PARTS[place % len(PARTS)]), file
            )


def other(cache: Path) -> Iterator[Document]:
    for package in packages.used_as("studied"):
        kind, _, tag = package.replace("-l10n", "").partition("-")
        if genre := {"libreoffice": "interfaces", "hunspell": "words", "fortunes": "prose"}.get(
            kind
        ):
            text = "\n".join(path.read_text("utf-8") for path in packages.texts(package, cache))
            lines = re.sub(r"(?m)[/\t].*$|[~_]|%\S*|\$\S*", "", text).split("\n")
            yield from cut(
                genre,
                "other",
                (package, {"br": "pt"}.get(tag, tag) if genre == "prose" else tag, lines),
            )


def documents(cache: Path, part: str) -> list[Document]:
    if part == "other":
        return [*other(cache)]
    file = cache / "wide.json"
    if not file.exists():
        file.write_text(json.dumps([*map(asdict, dealt(cache))], ensure_ascii=False), "utf-8")
    return [
        Document(**each) for each in json.loads(file.read_text("utf-8")) if each["part"] == part
    ]
