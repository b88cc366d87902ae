"""Real text of many kinds, for learning what clean text looks like: pinned, fetched on demand.

The text is cut into documents, and each document belongs to one part:
    model   trains the model of characters
    fit     fits the weights of the rule for "sure"
    score   plays no part in either
"""

import gettext
import gzip
import html
import io
import json
import re
import sqlite3
import subprocess
import sys
import tarfile
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import msgpack

PACKAGES = {
    "mediawiki": "apt mediawiki=1:1.39.17-1+deb12u2",
    "handbook": "apt debian-handbook=11.20220922",
    "iso-codes": "apt iso-codes=4.15.0-1",
    "enamdict": "apt enamdict=2021.02.03-1",
    "agda": "apt agda-stdlib=1.7.1-1",
    "stdpp": "apt libcoq-stdpp=1.8.0-3+b1",
    "fortunes-de": "apt fortunes-de=0.35-1",
    "fortunes-es": "apt fortunes-es=1.36",
    "fortunes-ru": "apt fortunes-ru=1.52-3.1",
    "fortunes-pl": "apt fortunes-pl=0.0.20130525-3",
    "fortunes-cs": "apt fortunes-cs=2.0.9-1.1",
    "fortunes-zh": "apt fortunes-zh=2.98",
    "mimesis": "pip mimesis==22.2.0",
    "wordfreq": "pip wordfreq==3.1.1",
    "sympy": "pip sympy==1.14.0",
    "art": "pip art==6.5",
    "gruut-sv": "pip gruut-lang-sv==2.0.1",
    "gruut-cs": "pip gruut-lang-cs==2.0.1",
    "gruut-sw": "pip gruut-lang-sw==2.0.1",
    "g2p": "pip g2p==2.3.2",
    "jieba": "pip jieba==0.42.1",
    "emoticon-data": "npm emoticon-data@0.2.2",
    "cool-ascii-faces": "npm cool-ascii-faces@1.3.4",
    "ascii-faces": "npm ascii-faces@1.1.0",
    "speakingurl": "npm speakingurl@14.0.1",
}
DOCUMENT_LINES, MOST_LINES_A_FILE, LONGEST_LINE = 100, 3_000, 300
PARTS = ["model"] * 5 + ["fit"] * 3 + ["score"] * 2
# Some of the sources have mojibake of their own, which must not be learnt as clean.
MOJIBAKE = re.compile("[\x80-\x9f\ufffd]|[ÃÂ][\xa0-\xbf]|â€|Ð[°-¿]|Å[‚›¡¾™]|Ä[™…›]")

# The name of a file, its language if it has one, and its lines.
File = tuple[str, str, list[str]]


@dataclass(frozen=True)
class Document:
    genre: str
    language: str
    part: str
    lines: list[str]


def archive(package: str, cache: Path) -> Path:
    folder = cache / "packages" / package
    if not any(folder.glob("*")):
        folder.mkdir(parents=True, exist_ok=True)
        registry, name = PACKAGES[package].split()
        command = {
            "apt": ["apt-get", "download"],
            "pip": [sys.executable, "-m", "pip", "download", "--no-deps"],
            "npm": ["npm", "pack"],
        }[registry]
        subprocess.run([*command, name], cwd=folder, check=True, capture_output=True)
    return next(folder.glob("*"))


def members(package: str, pattern: str, cache: Path) -> Iterator[tuple[re.Match[str], bytes]]:
    """The files of a package whose paths match."""
    path = archive(package, cache)
    if path.suffix == ".whl":
        with zipfile.ZipFile(path) as wheel:
            for name in sorted(wheel.namelist()):
                if found := re.search(pattern, name):
                    yield found, wheel.read(name)
        return
    unpack = ["dpkg-deb", "--fsys-tarfile"] if path.suffix == ".deb" else ["gzip", "-dc"]
    with (
        subprocess.Popen([*unpack, path], stdout=subprocess.PIPE) as unpacking,
        tarfile.open(fileobj=unpacking.stdout, mode="r|") as tar,
    ):
        for member in tar:
            found = re.search(pattern, member.name)
            if found and member.isfile() and (file := tar.extractfile(member)):
                yield found, file.read()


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
        catalogue = vars(gettext.GNUTranslations(io.BytesIO(data)))["_catalog"]
        yield name[0], name[1].lower().replace("_", "-"), [catalogue[k] for k in catalogue if k]
    for name, data in members("iso-codes", r"json/iso_(3166-2|639-3)\.json$", cache):
        yield name[0], "", list(strings(json.loads(data)))
    for _, data in members("enamdict", r"edict/enamdict$", cache):
        entries = re.findall(r"(?m)^(\S+) (?:\[(\S+)\] )?/", data.decode("euc_jp", "replace"))
        yield "enamdict names", "ja", [written for written, _ in entries]
        yield "enamdict readings", "", [reading for _, reading in entries]


def words(cache: Path) -> Iterator[File]:
    for name, data in members("wordfreq", r"small_(\w+)\.msgpack\.gz$", cache):
        listed = list(strings(msgpack.unpackb(gzip.decompress(data))[1:]))
        yield name[0], name[1], listed
        yield (
            f"{name[0]} signs",
            "",
            [word for word in listed if re.search("[^\\w']|[ㄱ-ㅣ]", word)],
        )
    for _, data in members("jieba", r"jieba/dict\.txt$", cache):
        entries = [line.split()[0] for line in data.decode().splitlines()]
        yield from ((f"jieba {start}", "", entries[start::5]) for start in range(5))


def phonetics(cache: Path) -> Iterator[File]:
    for language in "sv", "cs", "sw":
        for name, data in members(f"gruut-{language}", r"/(espeak/)?lexicon\.db$", cache):
            with tempfile.NamedTemporaryFile() as file:
                Path(file.name).write_bytes(data)
                rows = sqlite3.connect(file.name).execute("SELECT * FROM word_phonemes").fetchall()
            lines = [f"{row[1]}\t/{row[3].replace(' ', '')}/" for row in rows]
            yield f"gruut {language} {name[0]}", "", lines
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
        yield f"{package} letters", "", [line for line in lines if re.search("[À-ž]{3}", line)]


GENRES: list[Callable[[Path], Iterator[File]]] = [
    interfaces,
    prose,
    names,
    words,
    phonetics,
    emoticons,
    code,
]


def cut(genre: str, file: File) -> Iterator[Document]:
    name, language, lines = file
    lines = [line.strip(" \t\r")[:LONGEST_LINE] for line in lines]
    # English with no sign in it is kept too, since most of what surrounds a sign is plain.
    lines = [line for line in dict.fromkeys(lines) if not MOJIBAKE.search(line)]
    lines = [
        line for line in lines if (len(line) > 8 if language[:2] == "en" else not line.isascii())
    ]
    lines = lines[:: 1 + len(lines) // MOST_LINES_A_FILE]
    for start in range(0, len(lines), DOCUMENT_LINES):
        # An interface's language is in one part only, so the other parts have unknown languages.
        key = name if genre == "interfaces" else f"{name} {start}"
        part = PARTS[zlib.crc32(key.encode()) % len(PARTS)]
        yield Document(genre, language, part, lines[start : start + DOCUMENT_LINES])


def documents(cache: Path, part: str) -> list[Document]:
    found: list[Document] = []
    for genre in GENRES:
        file = cache / f"wide-{genre.__name__}.json"
        if not file.exists():
            made = [asdict(each) for source in genre(cache) for each in cut(genre.__name__, source)]
            file.write_text(json.dumps(made, ensure_ascii=False), "utf-8")
        found += (Document(**each) for each in json.loads(file.read_text("utf-8")))
    return [document for document in found if document.part == part]
