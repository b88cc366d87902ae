#!/usr/bin/env python3
"""Measure what each runtime calls our encodings, and which labels Java knows.

A name counts only if the real runtime reads a sample with it as Mojiscope does.
usage: make_client_names.py MOJISCOPE_BINARY
"""

import codecs
import json
import re
import sys
from pathlib import Path

# The runtimes are driven as in the checks.
sys.path.append(str(Path(__file__).resolve().parents[1] / "checks"))
from client_cases import Server, run
from client_runtimes import RUNTIMES

ROOT = Path(__file__).resolve().parents[2]
# For the encodings of more than a byte: Python's codec, and a text with what only the web's has.
SAMPLES = {
    "Shift_JIS": ("cp932", "②番の抹茶は10～20円"),
    "GBK": ("gbk", "绿茶很好喝，朱镕基"),
    "gb18030": ("gb18030", "绿茶很好喝，朱镕基 ₹"),
    "EUC-KR": ("cp949", "녹차와 똠양꿍"),
    "Big5": ("cp950", "綠茶很好喝，碁銹"),
    "EUC-JP": ("euc_jp", "抹茶ラテをください"),
    "ISO-2022-JP": ("iso2022_jp", "抹茶ラテをください"),
    "ISO-2022-KR": ("iso2022_kr", "녹차 한 잔"),
    "Johab": ("johab", "녹차 한 잔"),
    "HZ-GB-2312": ("hz", "绿茶很好喝"),
    "US-ASCII": ("ascii", "tea"),
    "ISO-8859-1": ("latin-1", "thé \x93"),
    **{name: (name, "चाय ₹30 🍵") for name in ("UTF-8", "UTF-7")},
    **{name: (name, "चाय ₹30 🍵") for name in ("UTF-16LE", "UTF-16BE", "UTF-32LE", "UTF-32BE")},
}
OTHER_NAMES = {
    "Shift_JIS": "windows-31j CP932",
    "EUC-KR": "x-windows-949 CP949 ks_c_5601-1987",
    "Big5": "x-windows-950 CP950",
    "windows-874": "x-windows-874 CP874",
    "macintosh": "x-MacRoman macRoman",
    "x-mac-cyrillic": "x-MacUkraine macUkraine MAC-CYRILLIC MAC-UK",
    "x-mac-ce": "x-MacCentralEurope macCentEuro MAC-CENTRALEUROPE",
    "x-mac-greek": "x-MacGreek macGreek",
    "x-mac-turkish": "x-MacTurkish macTurkish",
    "x-mac-icelandic": "x-MacIceland macIceland",
    "ISO-8859-8-I": "ISO-8859-8",
    "Johab": "x-Johab",
    "KOI8-U": "KOI8-RU",
    "KZ-1048": "RK1048",
    "PTCP154": "PT154",
}
# The expression that decodes with a name, and the snippet that tries it.
WAYS = {
    "fetch": (
        ['new TextDecoder("@").decode(bytes)', 'iconv.decode(bytes, "@")'],
        "const bytes = Buffer.from(await response.arrayBuffer()), text = @;",
    ),
    "go": (
        ['htmlindex.Get("@")', 'ianaindex.IANA.Encoding("@")'],
        "encoding, _ := @; text, _ := encoding.NewDecoder().String(string(body))",
    ),
    "java": (
        ["@"],
        'String text = client.send(request, BodyHandlers.ofString(Charset.forName("@"))).body();',
    ),
    "php": (
        ["mb_convert_encoding($body, 'UTF-8', '@')", "iconv('@', 'UTF-8', $body)"],
        "$text = @;",
    ),
    "ruby": (["@"], 'text = response.body.force_encoding("@").encode("UTF-8")'),
    "dotnet": (
        ["@"],
        (
            "Encoding.RegisterProvider(CodePagesEncodingProvider.Instance); var text = "
            'Encoding.GetEncoding("@").GetString(await response.Content.ReadAsByteArrayAsync());'
        ),
    ),
}


def sample(binary: str, encoding: str) -> tuple[bytes, str]:
    if encoding in SAMPLES:
        codec, text = SAMPLES[encoding]
        return text.encode(codec), text
    printed = run(
        binary, "chars", "--json", "--raw", "--encoding", encoding, "-", input=bytes(range(64, 256))
    )
    units = [json.loads(line) for line in printed.splitlines()]
    kept = [
        unit for unit in units if unit["text"] and (unit["text"].isalpha() or unit["text"] in "“”€")
    ]
    return bytes(64 + unit["start"] for unit in kept), "".join(unit["text"] for unit in kept)


def candidates(encoding: str) -> list[str]:
    numbered = re.fullmatch(r"(?:IBM0*|cp|windows-)(\d+)", encoding)
    others = (
        [f"{prefix}{numbered[1]}" for prefix in ("CP", "IBM", "x-IBM", "DOS-")] if numbered else []
    )
    return [encoding, *OTHER_NAMES.get(encoding, "").split(), *others]


def java_labels(url: str) -> str:
    """A row for each of Java's charsets: Python's name for it if it has one, then its labels."""
    listing = """String text = ""; for (Charset each : Charset.availableCharsets().values())
        text += each.name() + " " + String.join(" ", new java.util.TreeSet<>(each.aliases())) + "\\n";"""
    rows = []
    for line in (RUNTIMES["java"].texts([(url, listing)])[0] or "").splitlines():
        labels, known = line.lower().split(), []
        for label in [labels[0], labels[0].removeprefix("x-"), *labels[1:]]:
            try:
                known.append(codecs.lookup(label).name)
            except LookupError:
                continue
        rows.append(f"{known[0] if known else '-'}\t{' '.join(labels)}\n")
    return "".join(rows)


def main(binary: str) -> None:
    catalogue = (ROOT / "src/read/charset/catalogue.rs").read_text()
    encodings = re.findall(r'^    entry\("([^"]+)"', catalogue, re.MULTILINE)
    server = Server()
    skipped = {"CESU-8", "x-user-defined", "replacement"}
    samples = {name: sample(binary, name) for name in encodings if name not in skipped}
    urls = {name: server.url(("text/plain", body)) for name, (body, _) in samples.items()}
    found: dict[tuple[str, str], str] = {}
    for client, (ways, snippet) in WAYS.items():
        tried = [
            (encoding, way.replace("@", name))
            for encoding in samples
            for way in ways
            for name in candidates(encoding)
        ]
        jobs = [(urls[encoding], snippet.replace("@", way)) for encoding, way in tried]
        for (encoding, way), text in zip(tried, RUNTIMES[client].texts(jobs), strict=True):
            if text == samples[encoding][1]:
                found.setdefault((encoding, client), way)
    rows = [["encoding", *WAYS]]
    rows += [[name, *(found.get((name, client), "-") for client in WAYS)] for name in samples]
    (ROOT / "assets/clients/names.tsv").write_text("".join("\t".join(row) + "\n" for row in rows))
    (ROOT / "assets/clients/java-labels.tsv").write_text(java_labels(urls["UTF-8"]))


if __name__ == "__main__":
    main(sys.argv[1])
