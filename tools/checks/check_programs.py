#!/usr/bin/env python3
"""Export programs, catalogues and settings, and have their real readers say what is in them.

usage: check_programs.py BINARY
Needs php-cli, ruby, perl, gcc, gettext, a Java development kit and PyYAML.
"""

import gettext
import io
import json
import sys
import tempfile
import tomllib
from pathlib import Path
from xml.etree import ElementTree

import yaml

from running import expect, garbled, run

DISH, BREAD = "Crème brûlée à 12 €", "Свежий хлеб каждое утро"
LOAD_PROPERTIES = """
class Load {
    public static void main(String[] paths) throws Exception {
        var settings = new java.util.Properties();
        settings.load(new java.io.FileInputStream(paths[0]));
        System.out.write(settings.getProperty("dish").getBytes("UTF-8"));
        System.out.flush();
    }
}
"""
READ_CELL = """
$file = fopen($argv[1], 'r');
fgetcsv($file);
echo json_encode((array) unserialize(fgetcsv($file, escape: '')[1]));
"""


def export(name: str, content: str | bytes, *flags: str) -> Path:
    source, copy = folder / name, folder / "out" / name
    source.write_bytes(content.encode() if isinstance(content, str) else content)
    run(binary, "export", *flags, source, "--out-dir", copy.parent)
    return copy


def programs() -> None:
    script = f"# coding: iso-8859-15\nprint({DISH!r}.encode().hex())\n".encode("iso-8859-15")
    expect(
        "Python", bytes.fromhex(run(sys.executable, export("a.py", script)).decode()).decode(), DISH
    )
    script = f"# -*- coding: iso-8859-15-unix -*-\nprint {DISH!r}.encode('UTF-8')\n".encode(
        "iso-8859-15"
    )
    expect("Ruby", run("ruby", export("a.rb", script)).decode(), DISH)
    (folder / "Load.java").write_text(LOAD_PROPERTIES)
    settings = export("a.properties", f"dish = {DISH[:-5]}\\\n   \\é\n".encode("latin-1"))
    expect(
        "Java's properties", run("java", folder / "Load.java", settings).decode(), f"{DISH[:-5]}é"
    )


def byte_literals() -> None:
    def output(path: Path) -> bytes:
        if path.suffix != ".c":
            return run({".php": "php", ".pl": "perl"}[path.suffix], path)
        run("gcc", "-w", path, "-o", folder / "program")
        return run(folder / "program")

    for name, comment, code in [
        ("a.php", "<?php // @\n", 'echo strtr("crème brûlée", "èûé", "eue");'),
        ("a.pl", "# @\n", '$_ = "creme"; tr/eu/èû/; print length;'),
        ("a.c", "/* @ */\n", 'int main() { __builtin_printf("%zu", sizeof "brûlée"); }'),
    ]:
        comment = comment.replace("@", "L'été, on prépare la crème à côté")
        copy = export(name, (comment + code).encode("latin-1"))
        expect(f"the strings of {name}", output(copy), output(folder / name))
        expect(
            f"a comment in {name}",
            export(name, comment.encode("latin-1")).read_bytes(),
            comment.encode(),
        )
    mender = f"import sys\nprint(ascii(sys.argv[1].replace({garbled('é')!r}, 'é')))\n"
    got = run(sys.executable, export("a.py", mender), garbled("thé"))
    expect("a program that mends text", got.decode().strip(), ascii("thé"))


def catalogues() -> None:
    def translations(charset: str, entries: dict[str, str]) -> gettext.GNUTranslations:
        text = f'msgid ""\nmsgstr ""\n"Content-Type: text/plain; charset={charset}\\n"\n'
        for key, value in entries.items():
            text += f'\nmsgid "{key}"\nmsgstr ""\n"{value[:1]}"\n"{value[1:]}"\n'
        compiled = run("msgfmt", "-o-", export("a.po", text.encode(charset)))
        return gettext.GNUTranslations(io.BytesIO(compiled))

    expect("a converted catalogue", translations("KOI8-R", {"a": BREAD}).gettext("a"), BREAD)
    both = translations("UTF-8", {DISH: "one", garbled(DISH): "two", "a": garbled(BREAD)})
    got = [both.gettext(key) for key in (DISH, garbled(DISH), "a")]
    expect("a repaired catalogue", got, ["one", "two", BREAD])


def settings() -> None:
    twins = {DISH: 1, garbled(DISH): 2}
    data = {"twins": twins, "alone": {garbled(DISH): 3}}
    expected = {"twins": twins, "alone": {DISH: 3}}
    expect("JSON keys", json.loads(export("a.json", json.dumps(data)).read_bytes()), expected)
    expect("YAML keys", yaml.safe_load(export("a.yaml", yaml.dump(data)).read_bytes()), expected)
    tables = (
        f"[{name}]\n" + "".join(f"{json.dumps(key)} = {value}\n" for key, value in table.items())
        for name, table in data.items()
    )
    expect(
        "TOML keys", tomllib.loads(export("a.toml", "".join(tables)).read_text("utf-8")), expected
    )
    prose = f"{BREAD} {DISH} où ça " * 4
    for style in ['"', None]:
        for width in (20, 33, 47):
            text = yaml.dump({"a": garbled(prose)}, default_style=style, width=width)
            got = yaml.safe_load(export("a.yaml", text).read_bytes())
            expect(f"a YAML scalar in {style or 'no style'}, folded at {width}", got, {"a": prose})
    feed = export("a.xml", f"<a>{DISH}</a>", "--output-encoding=windows-1252")
    expect("XML in another encoding", ElementTree.parse(feed).getroot().text, DISH)


def serialised_cells() -> None:
    def table(text: str, codec: str) -> bytes:
        cell = f'O:8:"stdClass":2:{{s:1:"a";s:{len(text.encode(codec))}:"{text}";s:1:"b";s:3:"\0*\0";}}'
        return ('id,meta\n1,"' + cell.replace('"', '""') + '"\n').encode(codec)

    for name, content in [
        ("repaired", table(garbled(DISH), "utf-8")),
        ("converted", table(DISH, "cp1252")),
    ]:
        got = json.loads(run("php", "-r", READ_CELL, export("a.csv", content)))
        expect(f"a {name} cell that is serialised", got, {"a": DISH, "b": "\0*\0"})


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        binary, folder = sys.argv[1], Path(scratch)
        for group in (programs, byte_literals, catalogues, settings, serialised_cells):
            group()
