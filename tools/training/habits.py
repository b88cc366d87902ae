"""What people and word processors do to clean text: capitals, quotes, dashes, signs, repeats."""

import random
import re
import unicodedata
from collections.abc import Callable

Habit = Callable[[str, random.Random], str]
QUOTES = ["“{}”", "“{}”", "‘{}’", "„{}“", "«{}»", "«\xa0{}\xa0»", "»{}«", "”{}”", "“{}…”", "‚{}‘"]
EDGES = "{}… {}… {}™ {}® {}© ©_{} {}† {}‡ {}¡ {}° {}² {}¹ •_{} ·_{} {}_· ¿{}? ¡{}! {}’s {}_» –_{} {}’ §_{}"
MEASURES = (
    "€{} {}€ {}_€ {}\xa0€ £{} £{}m (£) ¥{} {}¢ {}° {}°C {}_°F {}_µg {}_µm {}_m² {}_cm³ ±{} {}½ ¼ ¾ "
    "{}×{} {}_×_{} {}×£{} {}–{} {}_–_{} nº_{} {}º {}ª №_{} {}‰ ≥{} ≤_{} Ø{} {}_Å {}_kΩ Δ{} √{} ≈{} "
    "{}_Å² {}_Å³ {}_V·Å {}_Å·s Ø±{} Ø½ Ø¾ {}×½ {}×¼ {}×€{}"
)
RULES = "┌─┬┐ ├─┼┤ └─┴┘ ╔═╦╗ ╠═╬╣ ╚═╩╝ ╒═╤╕ ╞═╪╡ ╘═╧╛ ╓─╥╖ ╟─╫╢ ╙─╨╜ █▄▄█ ▓░▒▓ ┏━┳┓"
ALPHABETS = (
    "àáâãäåæçèéêëìíîïðñòóôõöøùúûüýþÿ àáâãäèéêëìíîïòóôõöùúûüñç àâçéèêëîïôûùüÿœ áéíóúüñ äöüß æøåäö "
    "áàâãçéêíóôõú àèéìòù ąćęłńóśźż áčďéěíňóřšťúůýž çğıöşü áéíóöőúüű"
)
KANA = re.compile("[ぁ-ゖァ-ヶー]{3,}")
HALF_WIDTH = {unicodedata.normalize("NFKC", chr(code)): chr(code) for code in range(0xFF61, 0xFFA0)}


def capitals(line: str, rng: random.Random) -> str:
    return line.upper() if rng.random() < 0.8 else line.title()


def around_words(line: str, rng: random.Random, pattern: str) -> str:
    words = line.split(" ")
    start = rng.choice([0, rng.randrange(len(words))])
    end = rng.choice([len(words), rng.randint(start + 1, len(words))])
    return " ".join([*words[:start], pattern.format(" ".join(words[start:end])), *words[end:]])


def quotation(line: str, rng: random.Random) -> str:
    return around_words(line, rng, rng.choice(QUOTES))


def edge_sign(line: str, rng: random.Random) -> str:
    return around_words(line, rng, rng.choice(EDGES.split(" ")).replace("_", " "))


def measure(line: str, rng: random.Random) -> str:
    numbers = (rng.randrange(10 ** rng.randint(1, 4)) for _ in range(2))
    amount = rng.choice(MEASURES.split(" ")).replace("_", " ").format(*numbers)
    return around_words(line, rng, rng.choice(["{} " + amount, amount + " {}"]))


def apostrophes(line: str, rng: random.Random) -> str:
    if "'" not in line and line.isascii():
        line = re.sub(r"(?<=[a-z]) (is|not|will|are|have)\b", lambda m: "'" + m[1][-2:], line)
        line = line.replace("'is", "'s").replace("'ot", "n't")
    return line.replace("'", rng.choice("’’’’´"))


def possessive(line: str, _: random.Random) -> str:
    return line + "’s"


def joined_words(line: str, rng: random.Random) -> str:
    joint = rng.choice(["\xa0"] * 6 + ["–", "—", "—", " – ", " — ", "…", " · ", " • ", "\xa0 "])
    spaces = [found.start() for found in re.finditer(" ", line)]
    at = rng.choice(spaces) if spaces else len(line)
    return line[:at] + joint + line[at + 1 :]


def padding(line: str, rng: random.Random) -> str:
    run = rng.choice("\xa0\xa0\xa0\u3000·…") * rng.choice([1, 1, 2, 3, 6, 20])
    return around_words(line, rng, rng.choice(["{}" + run, run + "{}"]))


def french_spaces(line: str, rng: random.Random) -> str:
    return re.sub(r" ?([?!:;])", "\xa0\\1", line.rstrip(".") + rng.choice("?!:"))


def half_width_kana(line: str, _: random.Random) -> str:
    katakana = "".join(chr(ord(char) + 0x60) if "ぁ" <= char <= "ゖ" else char for char in line)
    narrow = "".join(HALF_WIDTH.get(char, char) for char in unicodedata.normalize("NFD", katakana))
    return narrow if re.search("[ぁ-ヶ]", line) else line


def repeats(line: str, rng: random.Random) -> str:
    last = line[-1]
    return rng.choice([line + last * rng.randint(1, 6), last * rng.choice([2, 2, 3, 6])])


def tone_numbers(line: str, rng: random.Random) -> str:
    """As dictionaries of tone languages write them, and footnotes now and then."""
    tones = rng.choice([["¹", "²", "³"], ["¹", "²", "³", "⁴", "⁵", "¹²", "³⁵", "²¹", "⁵³"]])
    syllable = r"(?i)[aeiouà-æè-ïò-öù-ü]+(?:n(?![aeiou]))?"
    share = rng.choice([0.3, 1.0])
    return re.sub(syllable, lambda m: m[0] + rng.choice(tones) * (rng.random() < share), line[:30])


def emoji(line: str, rng: random.Random) -> str:
    picture = chr(rng.choice([rng.randint(0x1F600, 0x1F64F), rng.randint(0x1F300, 0x1F5FF)]))
    return line + rng.choice(["", " "]) + rng.choice([picture, picture, "❤\ufe0f", "✓", "★", "♪"])


def varied_face(face: str, other: str, rng: random.Random) -> str:
    """People make new faces from the parts of old ones."""
    if rng.random() < 0.5:
        return face[: rng.randint(1, len(face))] + other[rng.randrange(len(other)) :]
    return face.replace(rng.choice(face), rng.choice(other))


def rule(rng: random.Random) -> str:
    """A line of a table that is drawn in text."""
    left, fill, joint, right = list(rng.choice(RULES.split()))
    return left + joint.join(fill * rng.randint(1, 14) for _ in range(rng.randint(1, 4))) + right


def drawing(rng: random.Random) -> str:
    """A line of a picture that is made of boxes and blocks."""
    own = rng.sample(RULES.replace(" ", "") + "║│▌▐▀", rng.randint(2, 8))
    return "".join(rng.choices([*own, " "], k=rng.randint(3, 24)))


def letter_list(rng: random.Random) -> str:
    """As in a pattern, or a table for taking accents off."""
    letters = rng.choice(ALPHABETS.split())
    chosen = [letter for letter in letters if rng.random() < 0.85] or [letters[0]]
    small = "".join(sorted(chosen) if rng.random() < 0.3 else chosen)
    listed = rng.choice([small, small, small.upper(), small + small.upper()])
    return rng.choice(["{}", 'letters = "{}"', "[a-z{}]", "/[^A-Za-z{}]+/"]).format(listed)


def formula(rng: random.Random) -> str:
    def term() -> str:
        name = rng.choice(rng.choice(["abfnxy123", "αβγδεθλμπσφωΩƒµ∞½"]))
        return rng.choice(["", "", *"√√∑∏∫∂∆∇¬±"]) + name + rng.choice(["", "", "", *"²³ⁿ₁′°"])

    space = rng.choice(["", " ", " "])
    rest = (rng.choice("+−×÷·=≠≈≡≤≥±∈⊂∩∪→") + space + term() for _ in range(rng.randint(0, 5)))
    return space.join([term(), *rest])


def decomposed(line: str, _: random.Random) -> str:
    return unicodedata.normalize("NFD", line)


NO_WORDS = [rule, drawing, letter_list, formula, formula]
TYPOGRAPHY: list[Habit] = [*[quotation, apostrophes, joined_words] * 2, edge_sign, measure, padding]
ALL: list[Habit] = [
    *TYPOGRAPHY,
    *[capitals, half_width_kana] * 4,
    *[french_spaces, repeats, tone_numbers, emoji, decomposed],
]


def typed(line: str, rng: random.Random, habits: list[Habit] = ALL) -> str:
    """With one habit, and often in capitals too."""
    line = line.upper() if rng.random() < 0.15 else line
    return rng.choice(habits)(line, rng)
