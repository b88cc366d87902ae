"""The text that the language model learns from: pinned, openly licensed, fetched on demand."""

import json
import math
import os
import re
import struct
import subprocess
import tarfile
import tempfile
import unicodedata
import zipfile
from dataclasses import dataclass
from pathlib import Path

import ducer

FIREFOX_VERSION = "140.12.0esr-1~deb12u1"
LINGUA_VERSION = "1.3.0"
# Lists of countries and languages are common test material, so they are left out.
NAME_LISTS = re.compile(r"(region|language|script)Names|autofill|accessibility")

# Code, name, how uncommon it is in bits, then its Firefox locale and whether Lingua has it.
TABLE = """
en English 0 en-gb L; de German 0 de L; fr French 0 fr L; es Spanish 0 es-es L
pt Portuguese 0 pt-br L; it Italian 0 it L; nl Dutch 1 nl L; sv Swedish 1 sv-se L
da Danish 1 da L; no Norwegian 1 nb-no bokmal; fi Finnish 1 fi L; is Icelandic 2 is L
ca Catalan 2 ca L; gl Galician 4 gl -; eu Basque 4 eu L; ga Irish 3 ga-ie L; cy Welsh 4 cy L
br Breton 5 br -; gd Scottish_Gaelic 5 gd -; af Afrikaans 4 af L; id Indonesian 3 id L
sq Albanian 3 sq L; pl Polish 0 pl L; cs Czech 0 cs L; sk Slovak 1 sk L; hu Hungarian 1 hu L
sl Slovenian 1 sl slovene; hr Croatian 1 hr L; ro Romanian 1 ro L; tr Turkish 0 tr L
az Azerbaijani 4 az L; et Estonian 1 et L; lv Latvian 1 lv L; lt Lithuanian 1 lt L
eo Esperanto 4 eo L; vi Vietnamese 1 vi L; tl Tagalog 5 tl L
ru Russian 0 ru L; uk Ukrainian 1 uk L; be Belarusian 3 be L; bg Bulgarian 1 bg L
sr Serbian 2 sr L; mk Macedonian 3 mk L; kk Kazakh 3 kk L; tg Tajik 4 tg -; mn Mongolian 5 - L
el Greek 0 el L; he Hebrew 0 he L; ar Arabic 0 ar L; fa Persian 2 fa L; ur Urdu 3 ur L
hy Armenian 3 hy-am L; ka Georgian 3 ka L; th Thai 0 th L; km Khmer 3 km -; my Burmese 3 my -
hi Hindi 0 hi-in L; mr Marathi 2 mr L; ne Nepali 3 ne-np -; bn Bengali 1 bn L
pa Punjabi 2 pa-in L; gu Gujarati 2 gu-in L; ta Tamil 1 ta L; te Telugu 1 te L
kn Kannada 2 kn -; si Sinhala 3 si -
ja Japanese 0 ja L; ko Korean 0 ko L; zh Simplified_Chinese 0 zh-cn chinese
zh-tw Traditional_Chinese 0 zh-tw -
"""


# Neither source has Maltese. These everyday words are model-written, and Italian fills the gaps.
MALTESE_WORDS = """
il l tal ta u li fil mill lill kien kienet huwa hija din dan dawn kull wara qabel minn fuq jew
għal għall għaliex għax għandu għandha għandhom għalkemm għoli għada għajn għalqa għamel għaxra
tiegħu tagħha tagħhom tagħna miegħu magħruf magħmul jagħmel jagħti qiegħed qegħdin bogħod xogħol
ħafna ħajja ħobż ħin ħames ħanut ħabib ħdejn ħareġ ħidma ħlief ħażin ħsieb ħwejjeġ wieħed waħda
ieħor oħra oħrajn aħna aħjar aħħar baħar sbieħ sabiħ saħħa daħal fetaħ maħbub taħt nħobb bħal bħala
ġie ġiet ġdid ġodda ġnien ġimgħa ġurnata ġewwa ġenerali ġustizzja raġel raġuni liġi jiġi jiġu ġol
jerġa tiġieġa reġjun oġġett proġett żewġ ċentru ċar ċans ċertu ċittadin ċena ċavetta kċina wiċċ
uffiċċju uffiċjali speċjali soċjali proċess prinċipali faċli diffiċli paċi eċċellenti qiċċ iċ
żmien żgħir żgħar żgur żejt żiemel żona żvilupp iżda iżjed iżomm pajjiż pajjiżi gżira gżejjer użu
jużaw poeżija preżenti riżultat miżura mużika iż ingliż franċiż każ bżonn attività komunità università
"""
# Some of the sources' own text was once read in the wrong encoding, and has these letters for it.
MISREAD_LETTERS = {
    "hu": "õû",
    "tr": "ýðþÿ",
    "lt": "þðëûøàèæá",
    "lv": "þðìîâçûòïí",
    "et": "ðþ",
    "ro": "ºþãªďż",
    "cs": "ąľăĺˇøìùèò",
    "sk": "ąèøò",
    "sl": "ąèæðľ",
    "hr": "ąèæðľäĺť",
    "pl": "ĺ³¹êæùñ",
}


@dataclass(frozen=True)
class Language:
    code: str
    name: str
    rarity: int
    firefox: str | None
    lingua: str | None


def languages() -> list[Language]:
    rows = [row.split() for row in re.split("[;\n]", TABLE) if row.strip()]
    return [
        Language(
            code,
            name.replace("_", " "),
            int(rarity),
            None if firefox == "-" else firefox,
            {"-": None, "L": name.lower()}.get(lingua, lingua),
        )
        for code, name, rarity, firefox, lingua in rows
    ]


def firefox_lines(locale: str) -> list[str]:
    with tempfile.TemporaryDirectory() as folder:
        package = f"firefox-esr-l10n-{locale}={FIREFOX_VERSION}"
        subprocess.run(
            ["apt-get", "download", package], cwd=folder, check=True, capture_output=True
        )
        [deb] = Path(folder).glob("*.deb")
        subprocess.run(["dpkg-deb", "--extract", deb, folder], check=True)
        with zipfile.ZipFile(next(Path(folder).rglob("*.xpi"))) as pack:
            names = [name for name in sorted(pack.namelist()) if not NAME_LISTS.search(name)]
            files = [pack.read(name) for name in names if name.endswith((".ftl", ".properties"))]
    values = re.findall(r"(?m)^[ \w.-]+= *(.+)$", b"\n".join(files).decode(errors="ignore"))
    placeholder = re.compile(r"\{[^}]*\}?|<[^>]*>|%\S*|\\\w+|\S*[/_#$]\S*")
    return [" ".join(placeholder.sub(" ", value).split()) for value in values]


def lingua_files(name: str, part: str) -> list[bytes]:
    crate = f"lingua-{name}-language-model"
    home = Path(os.environ.get("CARGO_HOME", Path.home() / ".cargo"))
    pattern = f"registry/cache/*/{crate}-{LINGUA_VERSION}.crate"
    if not any(home.glob(pattern)):
        command = ["cargo", "info", "--quiet", f"{crate}@{LINGUA_VERSION}"]
        subprocess.run(command, cwd=tempfile.gettempdir(), check=True, capture_output=True)
    with tarfile.open(next(home.glob(pattern))) as archive:
        files = [archive.extractfile(member) for member in archive if part in member.name]
        return [file.read() for file in files if file]


def lingua_lines(name: str) -> list[str]:
    return b"\n".join(lingua_files(name, "/testdata/")).decode().splitlines()


def lingua_shares(name: str, length: int, cache: Path) -> dict[str, float]:
    """Lingua's shares of letters, or of triples inside words, which it counted on far more text."""
    file = cache / f"{name}-{length}.json"
    if not file.exists():
        [model] = lingua_files(name, "/ngrams.fst")
        grams = ((key.decode(), value) for key, value in ducer.Map(model).items())
        # Each value is the bits of a float: the logarithm of the last letter's chance.
        logs = {
            gram: struct.unpack("<d", bits.to_bytes(8, "little"))[0]
            for gram, bits in grams
            if len(gram) <= length
        }
        wanted = (gram for gram in logs if len(gram) == length)
        shares = {
            gram: math.exp(sum(logs[gram[: end + 1]] for end in range(length))) for gram in wanted
        }
        file.write_text(json.dumps(shares))
    found: dict[str, float] = json.loads(file.read_text())
    return found


def lingua_trigrams(language: Language, cache: Path) -> dict[str, float]:
    """With spaces for the edges of words, which are what the longer n-grams leave unexplained."""
    if not language.lingua:
        return {}
    letters, pairs, triples = (lingua_shares(language.lingua, n, cache) for n in (1, 2, 3))
    grams = triples | {f"  {letter}": share for letter, share in letters.items()}
    for pair, share in pairs.items():
        grams[f" {pair}"] = grams[f"{pair} "] = share
        grams[f"  {pair[1]}"] -= share
    for triple, share in triples.items():
        grams[f" {triple[1:]}"] -= share
        grams[f"{triple[:2]} "] -= share
    return {
        gram: grams[gram] for gram in without_mojibake(language, list(grams)) if grams[gram] > 1e-9
    }


def lines(language: Language, cache: Path) -> list[str]:
    """Every distinct line for `language`, without those that Firefox left in English."""
    file = cache / f"{language.code}.txt"
    if not file.exists():
        english = set() if language.code == "en" else set(lines(languages()[0], cache))
        found = firefox_lines(language.firefox) if language.firefox else []
        found += lingua_lines(language.lingua) if language.lingua else []
        distinct = dict.fromkeys(unicodedata.normalize("NFC", line) for line in found)
        kept = [line for line in distinct if len(line) > 1 and line not in english]
        file.write_text("\n".join(kept), "utf-8")
    return file.read_text("utf-8").split("\n")


def without_mojibake(language: Language, text: list[str]) -> list[str]:
    suspect = re.compile(
        f"[\x80-\x9f\ufffd{MISREAD_LETTERS.get(language.code, '')}]|[ãâ][\xa0-\xbf]"
    )
    return [line for line in text if not suspect.search(line.lower())]
