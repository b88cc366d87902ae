#!/usr/bin/env python3
"""Run the code that `mojiscope repair --code` prints, on garbled values and on clean ones.

usage: check_snippets.py BINARY [FILE...]
Needs mariadb-server and postgresql. The servers are private ones, on sockets of their own.
Each FILE has more clean values, one to a line, in UTF-8.
"""

import getpass
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

Column = list[str | None]
Runner = Callable[[str, Column], Column]

# Nearly all of these are valid UTF-8 in the bytes of one of the encodings below.
CLEAN_WORDS = """
NESTLÉ® CAFÉ™ IRMÃ® AMANHÃ… JOSÉ’s FÃ’s Fuß“ groß… café…” ÉTÉ 12Å² mÅ² 5Å±1 3×½ Ø½ Â’R
VÝŠKA MÔŽE Úžas PÄŤ PĂŞI KÖŞK GÜŠ SALOMÉ†1901 CAFÉ•BAR NESTLÉ®Milk PERÚ—Lima
Ні Её Її ЦІЛІ СІРІ МІСІСІПІ дії Я… ТіВі её рад сад там самсон kΩ·m ΤΈΛΆ تک لا، รถ 学校 联通
d’école l’état qu’à –Å–Ø r√π 2√π ─┐ ├┤ █░█░█░ end─┐ Ã Â é
"""
CLEAN = [
    *CLEAN_WORDS.split(),
    *["café\xa0»", "café\xa0€", "à\xa0£5", "LÃ\xa0de ovelha", "CAFÉ\xa0: 2", "220 В…"],
    *["naïve café, 5 € – Привет", "50%debt", "https://example.org/caf%C3%A9", "C:\\xampp", ""],
    *["plain", "what?", 'it\'s "quoted"', "tea 🍵", "a\tb\nc", "one\x85two"],
]
WESTERN = ["Crème brûlée", "Köln", "Müller", "Réunion", "it’s 5 €", "José"]
RUSSIAN = ["Свежий хлеб", "Москва"]
ASIAN = ["焼きたてのパン", "हिन्दी में ₹240, Ángel"]
MORE = ["MÜLLER", "École", "Österreich", "© 2020", "25°C", "İzmir", "Poznań", "Да", "tea 🍵"]
READERS = "cp1250 cp1251 cp1253 cp1254 cp1255 cp1256 cp1257 cp1258 iso8859-2 iso8859-5 iso8859-7"
READERS += " iso8859-15 koi8-r koi8-u mac-roman mac-cyrillic cp437 cp850 cp852 cp866"
SAMPLE = "Le café de Köln a fermé, déjà en été, à côté du musée"
# Each codec that a text was written in and read as, a text to ask with, and those that must come back.
REPAIRED = [
    ("utf-8>cp1252", SAMPLE, [*WESTERN, *RUSSIAN, *ASIAN, *MORE, "Καλημέρα", "שלום", "مرحبا"]),
    ("utf-8>latin-1", "हिन्दी में “₹240”", [*WESTERN, *RUSSIAN, *ASIAN, *MORE]),
    ("utf-8>cp1252 utf-8>cp1252", SAMPLE, [*WESTERN, *RUSSIAN, *ASIAN, *MORE]),
    ("utf-8>cp1252 utf-8>cp1252 utf-8>cp1252", SAMPLE, WESTERN),
    ("utf-8>cp1251 utf-8>cp1252", "Свежий хлеб каждое утро", RUSSIAN),
    ("utf-8>cp1251", "Свежий хлеб каждое утро", [*RUSSIAN, "café", "it’s"]),
    ("utf-8>koi8-r", "Свежий хлеб каждое утро", RUSSIAN),
    ("utf-8>cp866", "Свежий хлеб каждое утро", RUSSIAN),
    ("utf-8>mac-roman", SAMPLE, WESTERN),
    ("utf-8>cp850", SAMPLE, WESTERN),
    ("utf-8>cp437", "Grüße aus Köln, café", WESTERN),
    ("cp1252>latin-1", "it’s “fine” – 5 €", ["don’t", "5 €"]),
]
# No pattern tells these from clean text.
REFUSED = [
    ("utf-8>gbk", "新鲜面包"),
    ("utf-8>cp874", "ขนมปังสดใหม่ทุกเช้า"),
    ("cp1251>cp1252", "Свежий хлеб каждое утро"),
    ("cp1251>koi8-r", "Свежий хлеб каждое утро"),
    ("cp1251>cp1252 utf-8>cp1252", "Свежий хлеб каждое утро"),
    ("cp1253>cp1252", "Φρέσκο ψωμί κάθε πρωί"),
    ("cp932>cp1252", "焼きたてのパン、あります"),
    *[("", text) for text in ("th%C3%A9 vert", "th&eacute; vert", "th\\u00e9", "b'th\\xc3\\xa9'")],
]
SURROGATES = "tea í\xa0¼í½µ"


def garble(text: str, chain: str) -> str:
    for written_as, read_as in (layer.split(">") for layer in chain.split()):
        data = text.encode(written_as)
        bytewise = (bytes([byte]).decode(read_as, "ignore") or chr(byte) for byte in data)
        text = data.decode(read_as) if read_as == "gbk" else "".join(bytewise)
    return text


def in_python(code: str, column: Column) -> Column:
    calling = "import json, sys; print(json.dumps([repair(text) for text in json.load(sys.stdin)]))"
    command = [sys.executable, "-W", "error", "-c", f"{code}\n{calling}"]
    repaired: Column = json.loads(
        subprocess.check_output(command, input=json.dumps(column).encode())
    )
    return repaired


def in_database(client: list[str], kind: str, literal: str, shown: str) -> Runner:
    def run(code: str, column: Column) -> Column:
        values = (
            "NULL" if text is None else literal.format(text.encode().hex()) for text in column
        )
        rows = ", ".join(f"({number}, {value})" for number, value in enumerate(values))
        script = (
            f"CREATE TEMPORARY TABLE my_table (n int, my_column {kind});\n"
            f"INSERT INTO my_table VALUES {rows};\n{code}\n"
            f"SELECT COALESCE({shown}, 'null') FROM my_table ORDER BY n;"
        )
        reply = subprocess.check_output(client, input=script, text=True).splitlines()
        return [None if row == "null" else bytes.fromhex(row).decode() for row in reply]

    return run


def in_mariadb(client: list[str], charset: str = "utf8mb4") -> Runner:
    shown = "HEX(CONVERT(my_column USING utf8mb4))"
    return in_database(client, f"TEXT CHARACTER SET {charset}", "_utf8mb4 x'{}'", shown)


def in_postgresql(client: list[str]) -> Runner:
    shown = "encode(convert_to(my_column, 'UTF8'), 'hex')"
    return in_database(client, "text", "convert_from('\\x{}', 'UTF8')", shown)


@contextmanager
def serving(command: list[str], probe: list[str], user: str | None = None) -> Iterator[None]:
    with subprocess.Popen(command, stderr=subprocess.DEVNULL, user=user, cwd="/") as server:
        try:
            while subprocess.run(probe, input=b"", capture_output=True, check=False).returncode:
                if server.poll() is not None:
                    sys.exit(f"{command[0]} did not start")
                time.sleep(0.1)
            yield
        finally:
            server.terminate()


@contextmanager
def mariadb() -> Iterator[list[str]]:
    with tempfile.TemporaryDirectory() as folder:
        flags = ["--no-defaults", f"--datadir={folder}/data", f"--user={getpass.getuser()}"]
        socket = f"--socket={folder}/socket"
        subprocess.run(["mariadb-install-db", *flags], check=True, capture_output=True)
        daemon = shutil.which("mariadbd") or "/usr/sbin/mariadbd"
        client = [
            "mariadb",
            "--no-defaults",
            socket,
            "--default-character-set=utf8mb4",
            "-N",
            "test",
        ]
        with serving([daemon, *flags, socket, "--skip-networking", "--skip-grant-tables"], client):
            yield client


@contextmanager
def postgresql() -> Iterator[list[str]]:
    programs = Path(shutil.which("initdb") or max(Path("/usr/lib/postgresql").glob("*/bin/initdb")))
    # It does not run as root.
    user = "postgres" if os.geteuid() == 0 else None
    with tempfile.TemporaryDirectory() as folder:
        if user:
            shutil.chown(folder, user)
        data = ["-D", f"{folder}/data"]
        setup = [str(programs), *data, "--no-sync", "-U", "owner", "-E", "UTF8", "--locale=C"]
        subprocess.run(setup, check=True, capture_output=True, user=user, cwd="/")
        server = [str(programs.with_name("postgres")), *data, "-k", folder, "-h", ""]
        client = ["psql", "-XqAt", "-v", "ON_ERROR_STOP=1", "-h", folder, "-U", "owner", "postgres"]
        with serving(server, client, user):
            yield client


def ask(binary: str, language: str, text: str) -> subprocess.CompletedProcess[str]:
    command = [binary, "repair", "--code", language, text]
    return subprocess.run(command, capture_output=True, text=True, check=False)


def expect(run: Runner, code: str, pairs: list[tuple[str | None, str | None]]) -> None:
    results = run(code, [given for given, _ in pairs])
    wrong = [(*pair, got) for pair, got in zip(pairs, results, strict=True) if got != pair[1]]
    if wrong:
        sys.exit(f"{code}\n{len(wrong)} wrong (given, wanted, got): {wrong[:20]}")


def other_readers() -> Iterator[tuple[str, str, list[str]]]:
    """A text for each further encoding, so that the code for each meets the clean values."""
    for reader in READERS.split():
        for text in (SAMPLE, "Свежий хлеб каждое утро", "Grüße aus Köln, größer – schöner"):
            with suppress(UnicodeError):
                text.encode().decode(reader)
                yield f"utf-8>{reader}", text, []


def check(binary: str, language: str, run: Runner, clean: list[str]) -> None:
    kept: list[tuple[str | None, str | None]] = [(text, text) for text in [*clean, None]]
    seen = set()
    for chain, sample, texts in [*REPAIRED, *other_readers()]:
        asked = ask(binary, language, garble(sample, chain))
        is_lacking = language == "mysql" and "MySQL cannot undo this" in asked.stderr
        if is_lacking or not texts and (asked.returncode or asked.stdout in seen):
            continue
        if asked.returncode:
            sys.exit(f"there is no {language} for {chain}: {asked.stderr}")
        seen.add(asked.stdout)
        # A warning says that the code leaves the very text that it was asked about.
        whole = [] if asked.stderr and not texts else [sample]
        pairs = [(garble(text, chain), text) for text in [*whole, *texts]]
        if chain.startswith("utf-8>cp1252"):
            # Fewer layers than the code expects, over a text that could pass for one more.
            pairs += [(garble(text, "utf-8>cp1252"), text) for text in ("NESTLÉ®", "CAFÉ™")]
            pairs += [(SURROGATES, SURROGATES)]
        expect(run, asked.stdout, [*pairs, *kept])
    for chain, text in REFUSED:
        asked = ask(binary, language, garble(text, chain))
        if asked.returncode != 1 or asked.stdout or "mojiscope repair --jsonl" not in asked.stderr:
            sys.exit(f"{language} for {text!r} ({chain}) is not refused: {asked}")
    print(f"ok   {language}: {len(seen)} snippets repair, and leave {len(clean)} clean values")


def main(binary: str, files: list[str]) -> None:
    more = (line for file in files for line in Path(file).read_text("utf-8").split("\n"))
    clean = [*CLEAN, *more]
    check(binary, "python", in_python, clean)
    # python/tests runs these lines, since they need the wheel.
    offered = ask(binary, "python", garble(SAMPLE, "utf-8>cp1252")).stdout
    if "mojiscope.repair_all(" not in offered.partition("import re\n")[0]:
        sys.exit(f"the package is not offered first:\n{offered}")
    code = ask(binary, "python", SURROGATES).stdout
    expect(in_python, code, [(SURROGATES, "tea 🍵"), *((text, text) for text in clean)])
    with mariadb() as client:
        check(binary, "mysql", in_mariadb(client), clean)
        # These columns have no room for the result.
        emoji = garble("tea 🍵", "utf-8>cp1252")
        code = ask(binary, "mysql", emoji).stdout
        for charset in ("utf8mb3", "latin1"):
            expect(in_mariadb(client, charset), code, [(emoji, emoji)])
    with postgresql() as client:
        check(binary, "postgresql", in_postgresql(client), clean)


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[2:])
