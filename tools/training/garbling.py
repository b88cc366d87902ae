"""Makes cases from the clean text of wide_text.py: garbled in each known way, or left clean."""

import random
import re
from collections.abc import Callable, Iterator

import habits
from wide_text import Document

# A text, and then what it is with each of its layers taken off. Clean text has one stage.
Stages = list[str]

WESTERN = "cp1252 cp1252 latin-1"
SINGLE_BYTE = (
    "cp1250 cp1251 cp1253 cp1254 cp1255 cp1256 cp1257 cp874 koi8-r mac_roman cp437 cp850 cp866 "
    "cp1251 mac_roman cp437 iso8859-2 iso8859-15"
)
DOUBLE_BYTE = "gbk gbk cp932 cp932 cp949 cp950"
WESTERN_LANGUAGES = "de fr es pt it sv da fi nb nl ca is en"
LANGUAGES_OF = {
    "cp1251": "ru ru uk bg sr mk be",
    "koi8-r": "ru bg",
    "cp866": "ru bg",
    "cp1250": "pl pl cs cs sk hu sl hr ro",
    "iso8859-2": "pl cs sk sl hr",
    "cp1253": "el",
    "cp1254": "tr",
    "cp1255": "he",
    "cp1256": "ar fa",
    "cp1257": "lt lv",
    "cp874": "th",
    "cp949": "ko",
    "cp932": "ja",
    "euc_jp": "ja",
    "gbk": "zh",
    "cp950": "zh",
    "cp1252": WESTERN_LANGUAGES,
    "cp850": WESTERN_LANGUAGES,
    "mac_roman": WESTERN_LANGUAGES,
}
AS_WESTERN = " ".join(
    f"{codec}>cp1252" for codec in [*LANGUAGES_OF, "cp1251", "cp1250"] if codec != "cp1252"
)
AS_LEGACY = (
    "cp1251>koi8-r koi8-r>cp1251 cp866>cp1251 cp1251>cp866 cp932>gbk cp949>gbk cp950>gbk "
    "gbk>cp950 cp932>cp437 gbk>cp437 euc_jp>cp932 cp1252>cp437 cp1252>cp850 cp1252>cp850 cp1252>mac_roman "
    "cp1252>cp1251 iso8859-2>cp1250 cp1250>iso8859-2"
)
WIDE = "utf-16-le>cp1252 utf-16-be>cp1252 utf-8>utf-16-le cp1252>utf-16-le utf-16-le>utf-16-be"
TRAIL = f"[{bytes(range(0x80, 0xC0)).decode('cp1252', 'ignore')}]"
SEQUENCE = re.compile(f"[Â-ß]{TRAIL}|[à-ï]{TRAIL}{TRAIL}|[Â-Å] ")
# What most people's text is like, and what is likeliest to be mistaken for mojibake.
USUAL: dict[str, float] = {
    "interfaces": 3,
    "prose": 3,
    "names": 3,
    "words": 1,
    "emoticons": 0.1,
    "code": 0.2,
}
UNUSUAL: dict[str, float] = {
    "interfaces": 5,
    "prose": 2,
    "names": 5,
    "words": 3,
    "phonetics": 1,
    "emoticons": 2,
    "code": 1,
    "files": 4,
}


def read(data: bytes, codec: str) -> str:
    """As a browser does, which passes unassigned single bytes through."""
    if codec in DOUBLE_BYTE.split() or codec.startswith("utf"):
        return data.decode(codec)
    return "".join(bytes([byte]).decode(codec, "ignore") or chr(byte) for byte in data)


class Garbler:
    def __init__(self, documents: list[Document], seed: int = 0) -> None:
        self.rng = random.Random(seed)
        self.genres: dict[str, list[Document]] = {}
        self.languages: dict[str, dict[str, list[Document]]] = {}
        for document in documents:
            self.genres.setdefault(document.genre, []).append(document)
            genres = self.languages.setdefault(document.language.split("-")[0], {})
            genres.setdefault(document.genre, []).append(document)

    def choose(self, choices: str) -> str:
        return self.rng.choice(choices.split())

    def document(self, shares: dict[str, float], languages: str = "") -> Document:
        known = [code for code in languages.split() if code in self.languages]
        genres = self.languages[self.rng.choice(known)] if known else self.genres
        # A genre that is not asked for stands in where a language has no other.
        weights = [shares.get(genre, 1e-9) for genre in genres]
        return self.rng.choice(self.rng.choices([*genres.values()], weights)[0])

    def excerpt(self, document: Document) -> str:
        """From one word to a sentence."""
        words = self.rng.choice(document.lines).split(" ")
        length = self.rng.choice([1, 2, 3, 5, 9, 20, 20])
        start = self.rng.randrange(max(1, len(words) - length + 1))
        return " ".join(words[start : start + length])[:160].strip()

    def text(self, languages: str = "") -> str:
        """Usual text beyond ASCII."""
        while True:
            is_english = not languages and self.rng.random() < 0.12
            text = self.excerpt(self.document(USUAL, "en" if is_english else languages))
            if text and self.rng.random() < (0.8 if is_english else 0.06):
                text = habits.typed(text, self.rng, [*habits.TYPOGRAPHY, habits.emoji])
            if not text.isascii() and len(text.encode()) > 4:
                return text

    def clean(self) -> Stages:
        document = self.document(UNUSUAL)
        is_whole = document.genre == "emoticons" or self.rng.random() < 0.5
        text = self.rng.choice(document.lines) if is_whole else self.excerpt(document)
        if document.genre == "emoticons":
            text = habits.varied_face(text, self.rng.choice(document.lines), self.rng)
            if self.rng.random() < 0.3:
                word = self.text("ja")[: self.rng.randint(1, 6)]
                text += habits.half_width_kana(word, self.rng) if self.rng.random() < 0.7 else word
        elif document.genre == "code" and self.rng.random() < 0.3:
            text = self.rng.choice(habits.NO_WORDS)(self.rng)
            text += self.rng.choice(["", " " + self.text()])
        elif re.match("[\u3040-\ud7a3]", text) and self.rng.random() < 0.2:
            brand = self.excerpt(self.document(USUAL, "en")).split(" ")[0]
            text = brand + text[self.rng.randrange(len(text)) :][: self.rng.randint(1, 3)]
        elif text and self.rng.random() < 0.1:
            text = text[: self.rng.randint(1, 3)]
            habit = self.rng.choice([habits.repeats, habits.typed, None, None])
            text = habit(text, self.rng) if habit else text
        elif text and (text.isascii() or self.rng.random() < 0.3):
            text = habits.typed(text, self.rng)
        return [text]

    def near_miss(self) -> Stages:
        """Clean text in which a letter and the signs after it happen to spell UTF-8."""
        text = self.excerpt(self.document(UNUSUAL, f"{WESTERN_LANGUAGES} cs et tr hu"))
        if self.rng.random() < 0.01:
            text = habits.measure(habits.measure(text, self.rng), self.rng)
            return [text if SEQUENCE.search(text) else ""]
        accents = [found.end() for found in re.finditer("[À-ô](?!\\w)", text)]
        if not accents:
            return [""]
        end = self.rng.choice(accents)
        head = text[:end].upper() if self.rng.random() < 0.7 else text[:end]
        for _ in range(self.rng.randint(1, 2)):
            head = self.rng.choice([*habits.TYPOGRAPHY, habits.french_spaces])(head, self.rng)
        return [head + text[end:] if SEQUENCE.search(head) else ""]

    def near_miss_if_recased(self) -> Stages:
        """The same for a small letter, which would spell UTF-8 as a capital."""
        text = self.excerpt(self.document(USUAL, f"{WESTERN_LANGUAGES} cs et tr hu ru uk"))
        ends = [found.end() for found in re.finditer("[à-ÿа-я](?!\\w)", text)]
        end = self.rng.choice(ends or [0])
        head = self.rng.choice([*habits.TYPOGRAPHY, habits.possessive, habits.french_spaces])(
            text[:end], self.rng
        )
        return [head + text[end:] if end else ""]

    def formula(self) -> Stages:
        """Mac Roman shows the bytes of accents as the signs of mathematics."""
        parts = [habits.formula(self.rng) for _ in range(self.rng.randint(1, 3))]
        parts += [self.rng.choice(parts)] * self.rng.randint(0, 2) + [
            self.text()
        ] * self.rng.randint(0, 1)
        return [self.choose("_=_ ,_ _ _→_").replace("_", " ").join(parts)]

    def listed(self) -> Stages:
        """Characters that stand alone, as in a table of letters or a key's alternatives."""
        chars = sorted({char for char in self.clean()[0] if not char.isascii()})[:12]
        around = self.choose("{} '{}' \"{}\" ({}) {}=x {}:1")
        return [self.rng.choice([" ", ", ", ";", "|"]).join(map(around.format, chars))]

    def misread(self, *layers: str) -> Stages:
        stages = [self.text()]
        for codecs in layers:
            stages.insert(0, read(stages[0].encode(), self.choose(codecs)))
        return stages

    def layered(self) -> Stages:
        others = f"{WESTERN} {WESTERN} cp1251 mac_roman cp437"
        twice = [self.choose(others)] * 2
        layers = [[WESTERN] * 2, [WESTERN] * 3, [others] * 2, twice, [DOUBLE_BYTE, WESTERN]]
        return self.misread(*self.rng.choice(layers))

    def swapped(self, pairs: str) -> Stages:
        written_as, read_as = self.choose(pairs).split(">")
        text = self.text(LANGUAGES_OF.get(written_as, ""))
        return [read(text.encode(written_as), read_as), text]

    def swapped_and_misread(self) -> Stages:
        stages = self.swapped(AS_WESTERN)
        return [read(stages[0].encode(), self.choose(WESTERN)), *stages]

    def wide(self) -> Stages:
        written_as, read_as = self.choose(WIDE).split(">")
        text = self.excerpt(self.document(USUAL, self.choose("en en en de fr ru ja zh")))
        return [read(text.encode(written_as), read_as), text]

    def mixed(self) -> Stages:
        is_swap = self.rng.random() < 0.1
        readers = self.rng.choice([WESTERN, WESTERN, "cp1251 cp1250 mac_roman cp437"])
        stages = self.swapped(AS_WESTERN) if is_swap else self.misread(readers)
        if not is_swap and self.rng.random() < 0.15:
            quotes = self.rng.choice(habits.QUOTES)
            return [quotes.format(stage) for stage in stages]
        joints = [": ", " - ", ", ", " ", " | ", "\t"] * 2 + ["—", "_"] * (not is_swap)
        clean, joint = self.text(), self.rng.choice(joints)
        order = self.rng.choice([1, -1])
        return [joint.join([clean, stage][::order]) for stage in stages]

    def flattened(self) -> Stages:
        garbled, text = self.misread(WESTERN)
        flat = garbled.replace("\xa0", " ")
        flat = flat.replace("  ", " ") if "à " in text and self.rng.random() < 0.5 else flat
        return [flat, text] if flat != garbled else [text, text]

    def with_bytes_lost(self, lost: str, mark: str) -> Stages:
        """Its last stage has U+FFFD for each character that lost a byte."""
        text = self.text(self.rng.choice(["", "", "pl cs tr hr lt"]))
        codec = "latin-1" if "-" in lost else "cp1252"
        pieces = [read(char.encode(), codec) for char in text]
        kept = [re.sub(f"[{lost}]", mark, piece) for piece in pieces]
        left = "".join(
            c if a == b else "\ufffd" for c, a, b in zip(text, pieces, kept, strict=True)
        )
        return ["".join(kept), left] if kept != pieces else [text, text]

    def with_gaps(self) -> Stages:
        return self.with_bytes_lost("\x81\x8d\x8f\x90\x9d", self.choose("? \ufffd"))

    def with_drops(self) -> Stages:
        ways = [("\x81\x8d\x8f\x90\x9d", ""), ("\x80-\x9f", ""), ("\x80-\x9f", "_")]
        return self.with_bytes_lost(*self.rng.choice(ways))

    def controls(self) -> Stages:
        text = habits.typed(self.text(WESTERN_LANGUAGES), self.rng, habits.TYPOGRAPHY)
        stages = [text.encode("cp1252").decode("latin-1"), text]
        if self.rng.random() < 0.2:
            other = self.text(WESTERN_LANGUAGES)
            garbled = f"{read(other.encode(), 'latin-1')} {stages[0]}"
            return [garbled, *(f"{other} {stage}" for stage in stages)]
        return stages

    def classes(self) -> dict[str, Callable[[], Stages]]:
        return {
            "UTF-8 read as Western": lambda: self.misread(WESTERN),
            "UTF-8 read as another single-byte encoding": lambda: self.misread(SINGLE_BYTE),
            "UTF-8 read as CJK": lambda: self.misread(DOUBLE_BYTE),
            "legacy read as Western": lambda: self.swapped(AS_WESTERN),
            "legacy read as another legacy": lambda: self.swapped(AS_LEGACY),
            "two or three layers": self.layered,
            "a swap under a layer": self.swapped_and_misread,
            "clean and garbled in one line": self.mixed,
            "a no-break space since flattened": self.flattened,
            "bytes turned into ? or U+FFFD": self.with_gaps,
            "bytes dropped": self.with_drops,
            "signs read as controls": self.controls,
            "UTF-16 mixed up": self.wide,
        }


def cases(make: Callable[[], Stages], amount: int, *, in_ascii: bool = False) -> Iterator[Stages]:
    """Distinct ones, in which each layer changes something."""
    seen = {""}
    while len(seen) <= amount:
        try:
            stages = make()
        except UnicodeError:
            continue
        is_plain = len(stages) == 1 and stages[0].isascii() and not in_ascii
        if stages[0] not in seen and len(set(stages)) == len(stages) and not is_plain:
            seen.add(stages[0])
            yield stages
