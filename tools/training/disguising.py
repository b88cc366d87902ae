"""Makes cases of the faults that are no misreading, or more than one, and of plain text like them."""

import base64
import re
import tomllib
import unicodedata
from collections.abc import Callable
from functools import cache
from pathlib import Path

from garbling import UNUSUAL, USUAL, WESTERN_LANGUAGES, Garbler, Stages, read

FONTS = Path(__file__).resolve().parents[2] / "assets" / "legacy-fonts"
COMBINING = "\u0301\u0300\u0302\u0303\u0306\u0308\u030a\u030b\u030c\u0327\u0328"
SPACING = str.maketrans(COMBINING, "´`ˆ˜˘¨˚˝ˇ¸˛")
QUOTES = str.maketrans("‘’‚“”„–—", "'''\"\"\"--")
# A sign that is drawn, and so typed, before the consonants that it follows.
DRAWN_FIRST = re.compile("((?:.[\u094d\u09cd])*.)([\u093f\u09bf\u09c7\u09c8\u1031\u103c]+)")


def character(code_point: re.Match[str]) -> str:
    return chr(int(code_point[1], 16))


@cache
def keys(font: str) -> tuple[str, dict[str, str]]:
    """The language of a font, and what is typed for each thing that it draws."""
    definition = tomllib.loads((FONTS / f"{font}.toml").read_text("utf-8"))
    items, typed = definition["table"].split(), dict[str, str]()
    for key, drawn in zip(items[::2], items[1::2], strict=True):
        typed.setdefault(drawn.strip("◌→"), re.sub(r"U\+(\w+)", character, key))
    # A consonant that has only a half form gets its stem from the sign for a long a.
    stems = {half[:-1]: key + typed["ा"] for half, key in typed.items() if half.endswith("्")}
    return definition["language"], stems | typed


def in_font(text: str, typed: dict[str, str]) -> str:
    """Roughly. A case that the font does not give back is left out of the fitting."""
    text = DRAWN_FIRST.sub(r"\2\1", text)
    if "\u0301" in typed:
        text = "".join(c if c in typed else unicodedata.normalize("NFD", c) for c in text)
    longest_first = sorted(filter(None, typed), key=len, reverse=True)
    return re.sub("|".join(map(re.escape, longest_first)), lambda found: typed[found[0]], text)


def without_accents(text: str) -> str:
    return "".join(c for c in unicodedata.normalize("NFD", text) if not unicodedata.combining(c))


class Disguiser(Garbler):
    def plain(self) -> Stages:
        """Clean text in ASCII: words of any language, or codes."""
        data = self.rng.randbytes(self.rng.randint(3, 24))
        codes = [
            data.hex(),
            *(code(data).decode() for code in (base64.b64encode, base64.b32encode)),
        ]
        words = without_accents(self.excerpt(self.document(UNUSUAL)))
        words = self.rng.choice([words, words, words.upper(), words.replace(" ", "_")])
        text = self.rng.choice([words] * 6 + [self.excerpt(self.document(USUAL, "en")), *codes])
        return [text if text.isascii() else ""]

    def altered(self, alter: Callable[[str], str], codecs: str) -> Stages:
        # In other scripts, so many originals fit that no candidate is the right one.
        languages = f"{WESTERN_LANGUAGES} en en pl cs tr hu ru el" * (self.rng.random() < 0.85)
        text, codec = self.text(languages), self.choose(codecs)
        garbled = read(text.encode(), codec)
        altered, pieces = alter(garbled), [read(char.encode(), codec) for char in text]
        meant = "".join(
            alter("".join(pieces[: at + 1]))[-1:] if char.isascii() and char != " " else char
            for at, char in enumerate(text)
        )
        is_intact = all(piece in altered for piece in pieces if not piece.isascii())
        return [text, text] if is_intact else [altered, meant]

    def recased(self) -> Stages:
        ways: list[Callable[[str], str]] = [str.lower, str.lower, str.upper, str.title]
        ways.append(lambda text: unicodedata.normalize("NFKC", text))
        return self.altered(self.rng.choice(ways), "cp1252 " * 6 + "cp1251 cp1250")

    def made_plain(self) -> Stages:
        if self.rng.random() < 0.2:
            return self.altered(lambda text: re.sub("[─-▟]", "+", text), "cp850 cp437")
        ways = [without_accents, lambda text: text.translate(QUOTES), str.rstrip]
        return self.altered(self.rng.choice(ways), "cp1252")

    def low_bytes(self) -> Stages:
        text = self.text("ru ru uk bg el he ar hi th ka hy")
        return [read(text.encode("utf-16-le")[::2], "cp1252"), text]

    def glyph_numbers(self) -> Stages:
        text, offset = self.excerpt(self.document(USUAL, "en")), self.rng.choice([29, 29, 31])
        space = self.rng.choice([" ", chr(32 - offset)])
        return ["".join(space if c == " " else chr(abs(ord(c) - offset)) for c in text), text]

    def no_escape_bytes(self) -> Stages:
        text = self.text("ja")
        return [text.encode("iso2022_jp").replace(b"\x1b", b"").decode(), text]

    def visual_order(self) -> Stages:
        text = self.text("he")
        return [text[::-1], text]

    def spacing_accents(self) -> Stages:
        text, order = self.text(f"{WESTERN_LANGUAGES} cs pl hu"), self.choose(r"\2\1 \2\1 \1\2")
        apart = re.sub(f"(\\w)([{COMBINING}])", order, unicodedata.normalize("NFD", text))
        return [unicodedata.normalize("NFC", apart.translate(SPACING)), text]

    def font(self, name: str = "") -> Stages:
        language, typed = keys(name or self.rng.choice(sorted(FONTS.glob("*.toml"))).stem)
        words = self.excerpt(self.document(USUAL, language)).split()
        text = " ".join(w for w in words if not w.isascii() and not re.search("[!-@]|र्|র্", w))
        return [in_font(text, typed), text]

    def disguises(self) -> dict[str, Callable[[], Stages]]:
        return {
            "recased or normalised since": self.recased,
            "made plain or trimmed since": self.made_plain,
            "low bytes": self.low_bytes,
            "glyph numbers": self.glyph_numbers,
            "no escape bytes": self.no_escape_bytes,
            "visual order": self.visual_order,
            "spacing accents": self.spacing_accents,
            "a legacy font": self.font,
        }
