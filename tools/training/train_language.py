#!/usr/bin/env python3
"""Rebuild assets/language from the text in corpus.py. docs/detection.md gives the format.

usage: train_language.py CACHE_FOLDER [TUNING_FOLDER]
One line in ten is kept aside. With TUNING_FOLDER, cuts of those are written there, labelled.
"""

import math
import random
import re
import struct
import sys
import unicodedata
import zlib
from collections import Counter
from functools import cache
from pathlib import Path

import corpus
import habits
import packages

ASSETS = Path(__file__).resolve().parents[2] / "assets" / "language"
BUCKETS, SLOTS = 93_600, 8
STEPS_PER_BIT = 8
POOLED = 255
DISCOUNT, NOVELTY = 0.95, 1.5
# Beside our own counts, which weigh 1.
LINGUA_WEIGHT = 3.0
# The share of a language's letters and signs that is drawn from all languages together.
FOREIGN_SHARE = 2**-8
MOST_BIGRAMS, MOST_TRIGRAMS = 9_000, 6_000
# Names break a language's habits, so this share always goes to the next shorter context.
BIGRAM_DOUBT, TRIGRAM_DOUBT = 0.05, 0.25
# Spellings that legacy encodings force are one letter to the model, as in `language::fold`.
FOLDED = str.maketrans("șțیςİ", "şţيσi")
# Between letters it is part of the word.
APOSTROPHE = "\u02bc"
MIXES = {
    "Western European languages": "en de fr es pt it nl sv da no fi is ca",
    "Central European languages": "de pl cs sk hu sl hr ro",
}
# Each national standard put its commonest characters in these rows.
COMMON_ROWS = {
    "zh": ("chinese", "gb2312", 0xB0, 0xD7, 0xF7),
    "zh-tw": ("chinese", "big5", 0xA4, 0xC6, 0xF9),
    "ja": ("japanese", "euc_jp", 0xB0, 0xCF, 0xF4),
    "ko": ("korean", "euc_kr", 0xB0, 0xC8, 0xFD),
}
TUNING_CODECS = {
    "cp1252 cp850 mac_roman": "de fr es pt it sv da no fi is ca",
    "cp1250 iso8859-2 cp852": "pl cs sk hu sl hr",
    "cp1257 iso8859-4 cp775": "et lv lt",
    "cp1251 koi8-u cp866 iso8859-5 mac_cyrillic": "ru uk bg",
    "cp1253 iso8859-7 cp737": "el",
    "cp1254 cp857": "tr",
    "cp1255 cp862": "he",
    "cp1256 iso8859-6 cp720": "ar",
    "cp874": "th",
    "cp932 euc_jp utf-16-le": "ja",
    "gbk utf-16-be": "zh",
    "cp950": "zh-tw",
    "cp949 utf-16-le": "ko",
}
Weights = dict[str, float]


@cache
def is_letter(char: str) -> bool:
    return unicodedata.category(char)[0] in "LM" and char not in "ªºµ"


def is_kept_aside(line: str) -> bool:
    return zlib.crc32(line.encode()) % 10 == 0


def count(lines: list[str]) -> tuple[Weights, Weights]:
    """The words, damped so that an interface's pet words do not rule, and the other characters."""
    text = "\n".join(lines).translate(FOLDED).lower().translate(FOLDED)
    text = re.sub(r"(?<=[^\W\d])['’](?=[^\W\d])", APOSTROPHE, text)
    chars = Counter(text)
    signs = {char: float(n) for char, n in chars.items() if not is_letter(char) and char != "\n"}
    words = Counter(text.translate({ord(char): " " for char in signs}).split())
    is_latin = sum(n for char, n in chars.items() if "a" <= char <= "z") > len(text) / 3
    # Product names in Latin letters are common in an interface, and less so elsewhere.
    share = 1 if is_latin else 0.3
    return {word: n**0.7 * (share if word.isascii() else 1) for word, n in words.items()}, signs


def as_in_windows_1258(line: str) -> str:
    """That encoding spells most Vietnamese tones as combining marks."""

    def spell(char: str) -> str:
        parts = unicodedata.normalize("NFD", char)
        tones = [part for part in parts if part in "\u0300\u0301\u0303\u0309\u0323"]
        rest = unicodedata.normalize("NFC", "".join(part for part in parts if part not in tones))
        return char if char.encode("cp1258", "ignore") else rest + "".join(tones)

    return "".join(map(spell, line))


def in_half_width_kana(japanese: list[str], cache_folder: Path) -> list[str]:
    """Names and loanwords as banks and payrolls write them, among a little ordinary Japanese."""
    [(_, data)] = packages.members("enamdict", r"edict/enamdict$", cache_folder)
    names = re.findall(r"\[(\S+)\] /\([sfmgp]", data.decode("euc_jp", "replace"))[::6]
    words = names + re.findall("[ァ-ヶー]{2,}", "\n".join(japanese))
    narrow = [habits.half_width_kana(word, random.Random()) for word in words]
    # The banks' own format has no small kana.
    narrow[::2] = (word.translate(str.maketrans("ｧｨｩｪｫｬｭｮｯ", "ｱｲｳｴｵﾔﾕﾖﾂ")) for word in narrow[::2])
    return narrow + japanese[::8]


def trigrams(words: Weights) -> Weights:
    grams: Weights = {}
    for word, weight in words.items():
        padded = f"  {word} "
        for start in range(len(word) + 1):
            gram = padded[start : start + 3]
            grams[gram] = grams.get(gram, 0) + weight
    return grams


def with_lingua(grams: Weights, lingua: Weights) -> Weights:
    # Lingua has no apostrophes, so ours must not be drowned.
    blended = {gram: n * (1 + LINGUA_WEIGHT * (APOSTROPHE in gram)) for gram, n in grams.items()}
    own = sum(grams.values())
    # Damped as the words are.
    for gram, share in normalised({gram: share**0.8 for gram, share in lingua.items()}).items():
        folded = gram.translate(FOLDED)
        blended[folded] = blended.get(folded, 0) + share * own * LINGUA_WEIGHT
    return blended


def shortened(grams: Weights, power: float) -> Weights:
    shorter: Weights = {}
    for gram, weight in grams.items():
        shorter[gram[1:]] = shorter.get(gram[1:], 0) + weight**power
    return shorter


def normalised(weights: Weights) -> Weights:
    total = sum(weights.values())
    return {key: weight / total for key, weight in weights.items()}


def with_common_rows(code: str, letters: Weights, cache_folder: Path) -> Weights:
    """A small corpus misses most ideographs, so each gets a share by Lingua and by its level."""
    lingua, codec, first, last_common, last = COMMON_ROWS[code]
    shares = corpus.lingua_shares(lingua, 1, cache_folder)
    shares = normalised(
        {char: share**0.8 for char, share in shares.items() if char.encode(codec, "ignore")}
    )
    extra, total = dict(letters), sum(letters.values())
    for char, share in shares.items():
        extra[char] = extra.get(char, 0) + share * total
    for lead in range(first, last + 1):
        for trail in range(0x40, 0xFF):
            char = bytes([lead, trail]).decode(codec, "replace")
            if len(char) == 1 and is_letter(char):
                extra[char] = extra.get(char, 0) + (1.0 if lead <= last_common else 0.1)
    for char in map(chr, range(0xFF66, 0xFFA0) if code == "ja" else []):
        extra[char] = extra.get(char, 0) + 8.0
    return extra


class Model:
    """Interpolated absolute discounting, stored in back-off form."""

    def __init__(
        self, code: str, words: Weights, signs: Weights, lingua: Weights, cache_folder: Path
    ) -> None:
        self.code, self.signs = code, normalised(signs)
        self.trigrams = with_lingua(trigrams(words), lingua) if lingua else trigrams(words)
        # Lower orders count contexts more than occurrences, as Kneser and Ney's do.
        self.bigrams = shortened(self.trigrams, 0.6)
        letters = shortened(self.bigrams, 0.8)
        self.letters = normalised(
            with_common_rows(code, letters, cache_folder) if code in COMMON_ROWS else letters
        )
        self.probability: Weights = {}
        self.backoff: Weights = {}

    def estimate(self, pooled: Weights) -> None:
        for char, share in {**self.signs, **self.letters}.items():
            self.probability[char] = share + FOREIGN_SHARE * pooled[char]
        # Between words is one symbol to the n-grams. Which sign it is, is a second choice.
        self.probability[" "] = self.letters[" "]
        self.add_order(self.bigrams, MOST_BIGRAMS, BIGRAM_DOUBT)
        self.add_order(
            self.trigrams, MOST_TRIGRAMS // (3 if self.code in COMMON_ROWS else 1), TRIGRAM_DOUBT
        )

    def add_order(self, grams: Weights, most: int, doubt: float) -> None:
        totals: Weights = {}
        for gram, weight in grams.items():
            totals[gram[:-1]] = totals.get(gram[:-1], 0) + weight
        usable = [gram for gram in grams if gram[:-1] in self.probability or gram[:-1] == "  "]
        # An accent is worth more to us than one more English-looking trigram.
        usable.sort(key=lambda gram: (-grams[gram] * (1 if gram.isascii() else 4), gram))
        kept = [gram for gram in usable[:most] if grams[gram] > 1.05 and not gram.startswith("  ")]
        # Each letter seen in a context is also a sign that an unseen one may come.
        for gram in kept:
            totals[gram[:-1]] += NOVELTY
        spare = {context: total + 1.0 for context, total in totals.items()}
        for gram in kept:
            spare[gram[:-1]] -= grams[gram] - DISCOUNT
        for gram in kept:
            context, total = gram[:-1], totals[gram[:-1]] + 1.0
            self.backoff[context] = spare[context] / total * (1 - doubt) + doubt
            own = (grams[gram] - DISCOUNT) / total * (1 - doubt)
            self.probability[gram] = own + self.backoff[context] * self.lookup(gram[1:])

    def lookup(self, gram: str) -> float:
        if gram in self.probability:
            return self.probability[gram]
        return self.backoff.get(gram[:-1], 1.0) * self.lookup(gram[1:])


def alphabet(words: Weights) -> str:
    """The letters beyond ASCII that an encoding needs in order to serve a language."""
    letters: Weights = {}
    for word, weight in words.items():
        for char in word:
            letters[char] = letters.get(char, 0) + weight
    needed = [
        char
        for char, share in normalised(letters).items()
        if share > 0.004 and char > "~" and char != APOSTROPHE
    ]
    return "".join(sorted(needed, key=lambda char: -letters[char])[:24])


def steps(probability: float) -> int:
    return max(0, min(255, round(-math.log2(probability) * STEPS_PER_BIT)))


def place(language: int, gram: str) -> tuple[int, int]:
    """The bucket and the fingerprint, as in `language::table`."""
    key = language + 1
    for char in gram:
        key = ((key ^ ord(char) << 8) * 0x9E3779B97F4A7C15) % 2**64
        key ^= key >> 29
    return (key >> 32) * BUCKETS >> 32, key & 0xFFFF or 1


def write_table(models: list[Model], pooled: Weights) -> None:
    entries = [(0, 0, POOLED, char, steps(share), 0) for char, share in pooled.items()]
    for number, model in enumerate(models):
        for gram, share in model.probability.items():
            weight = model.trigrams.get(gram, 0)
            backoff = steps(model.backoff.get(gram, 1.0))
            entries.append((len(gram), -round(weight), number, gram, steps(share), backoff))
    buckets = [bytearray() for _ in range(BUCKETS)]
    # A full bucket drops the rest, so the short and the frequent go in first.
    for _, _, language, gram, cost, backoff in sorted(entries):
        bucket, fingerprint = place(language, gram)
        # The lookup relies on a bucket having each fingerprint once.
        is_taken = any(
            slot[0] == fingerprint for slot in struct.iter_unpack("<HH", buckets[bucket])
        )
        buckets[bucket] += bytes(4) if is_taken else struct.pack("<HBB", fingerprint, cost, backoff)
    size = SLOTS * 4
    (ASSETS / "model.bin").write_bytes(
        b"".join(bucket[:size].ljust(size, b"\0") for bucket in buckets)
    )
    print(len(entries), "entries,", sum(max(0, len(b) - size) // 4 for b in buckets), "dropped")


def write_tuning(folder: Path, aside: dict[str, list[str]]) -> None:
    rng = random.Random(1)
    for codecs, codes in TUNING_CODECS.items():
        for code, codec in ((code, codec) for code in codes.split() for codec in codecs.split()):
            (folder / codec).mkdir(parents=True, exist_ok=True)
            for number, line in enumerate(rng.sample(aside[code], 120)):
                words = line.split()
                start = rng.randrange(len(words))
                cut = " ".join(words[start : start + rng.randint(1, 4)])[: rng.randint(4, 30)]
                data = cut.encode(codec, "ignore")
                if data.decode(codec) == cut and not cut.isascii():
                    (folder / codec / f"{code}-{number}").write_bytes(data)


def main(cache_folder: Path, tuning_folder: Path | None) -> None:
    cache_folder.mkdir(exist_ok=True)
    languages = corpus.languages()
    counted, aside = {}, {}
    lingua: dict[str, Weights] = {}
    for language in languages:
        lines = corpus.without_mojibake(language, corpus.lines(language, cache_folder))
        aside[language.code] = [line for line in lines if is_kept_aside(line)]
        lines = [line for line in lines if not is_kept_aside(line)]
        if language.code == "vi":
            lines += map(as_in_windows_1258, lines[:])
        counted[language.code] = count(lines)
        if language.code == "ja":
            counted["ja-kana"] = count(in_half_width_kana(lines, cache_folder))
        # Lingua has no marks in its n-grams, so only plain alphabets gain from them.
        if language.code not in COMMON_ROWS and not any(
            unicodedata.category(char)[0] == "M" and n > 999
            for char, n in Counter("".join(lines)).items()
        ):
            lingua[language.code] = corpus.lingua_trigrams(language, cache_folder)
    rows = [(language.code, language.name, language.rarity) for language in languages]
    words_of_hebrew, signs_of_hebrew = counted["he"]
    counted["he-visual"] = {word[::-1]: n for word, n in words_of_hebrew.items()}, signs_of_hebrew
    rows.append(("he-visual", "Hebrew in visual order", 3))
    borrowed = {word: n / 300 for word, n in counted["it"][0].items()}
    counted["mt"] = borrowed | dict.fromkeys(corpus.MALTESE_WORDS.split(), 4.0), counted["it"][1]
    rows += [("mt", "Maltese", 4), ("ja-kana", "Japanese", 2)]
    for name, codes in MIXES.items():
        words: Counter[str] = Counter()
        signs: Counter[str] = Counter()
        triples: Counter[str] = Counter()
        for code in codes.split():
            words.update(counted[code][0])
            signs.update(counted[code][1])
            triples.update(lingua[code])
        counted[name], lingua[name] = (dict(words), dict(signs)), dict(triples)
        rows.append((name, name, 2))
    models = [
        Model(code, *counted[code], lingua.get(code, {}), cache_folder) for code, _, _ in rows
    ]
    pooled: Weights = {}
    for model in models:
        for char, share in {**model.signs, **model.letters}.items():
            pooled[char] = pooled.get(char, 0) + share / len(models)
    for model in models:
        model.estimate(pooled)
    write_table(models, pooled)
    # Vietnamese is learnt in two spellings, which have these letters in common.
    alphabets = {code: "đơư" if code == "vi" else alphabet(counted[code][0]) for code, _, _ in rows}
    listing = [
        f"{'mul' if code in MIXES else code}\t{name}\t{rarity}\t{alphabets[code]}\n"
        for code, name, rarity in rows
    ]
    (ASSETS / "languages.tsv").write_text("".join(listing), "utf-8")
    if tuning_folder:
        write_tuning(tuning_folder, aside)


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]) if len(sys.argv) > 2 else None)
