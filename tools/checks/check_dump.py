#!/usr/bin/env python3
"""Export real dumps, load them into MariaDB or SQLite, and compare what those and PHP then read.

usage: check_dump.py BINARY
Needs mariadb-server, sqlite3, php-cli and php-mysql. The server is a private one, on a socket of
its own.
"""

import getpass
import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from running import expect, garbled, run

WESTERN = ["Crème brûlée à l'été", 'Größe "XL" \\ für Mädchen', "Año nuevo; ¿qué tal?\nBien"]
OTHERS = ["Свежий хлеб каждое утро", "予定表を確認してください", "Καλημέρα σας 🍵"]
EVERY_BYTE = bytes(range(256)).hex() + "955c815c27c383c2a9"
# Stores each text, and settings that hold it in two layers of serialisation, as WordPress does.
STORE = """
[, $socket, $table_charset, $wire_charset, $php_charset] = $argv;
$db = new mysqli(null, 'root', '', 'site', 0, $socket);
$db->query("CREATE TABLE options (id int, name text, value text) CHARSET=$table_charset");
$db->set_charset($wire_charset);
foreach (json_decode(stream_get_contents(STDIN)) as $id => $text) {
    $text = iconv('UTF-8', $php_charset, $text);
    $value = serialize(['title' => $text, 'inner' => serialize([$text, 7])]);
    $db->execute_query('INSERT INTO options VALUES (?, ?, ?)', [$id, $text, $value]);
}
"""
READ = """
[, $socket, $wire_charset, $php_charset] = $argv;
$db = new mysqli(null, 'root', '', 'site', 0, $socket);
$db->set_charset($wire_charset);
$rows = [];
foreach ($db->query('SELECT name, value FROM options ORDER BY id') as $row) {
    $value = @unserialize($row['value']);
    $inner = $value ? @unserialize($value['inner']) : false;
    $texts = [$row['name'], $value['title'] ?? '', $inner[0] ?? ''];
    $rows[] = array_map(fn($text) => iconv($php_charset, 'UTF-8', $text), $texts);
}
echo json_encode($rows);
"""


@contextmanager
def server(folder: Path) -> Iterator[str]:
    """Gives its socket."""
    socket = folder / "socket"
    own = ["--no-defaults", f"--datadir={folder / 'data'}", f"--user={getpass.getuser()}"]
    run("mariadb-install-db", *own, "--auth-root-authentication-method=normal")
    command = ["/usr/sbin/mariadbd", *own, "--skip-networking", f"--socket={socket}"]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as process:
        try:
            while not socket.exists():
                if process.poll() is not None:
                    sys.exit("MariaDB did not start")
                time.sleep(0.1)
            yield str(socket)
        finally:
            process.terminate()


def rows(texts: list[str]) -> str:
    return ",".join(f"({id}, _utf8mb4 X'{text.encode().hex()}')" for id, text in enumerate(texts))


@dataclass
class Site:
    binary: str
    socket: str

    def client(self, program: str, *flags: str, stdin: bytes = b"") -> bytes:
        own = ["--no-defaults", f"--socket={self.socket}", "--user=root"]
        return run(program, *own, *flags, stdin=stdin)

    def sql(self, statements: str | bytes, charset: str = "utf8mb4") -> str:
        data = statements.encode() if isinstance(statements, str) else statements
        flags = [f"--default-character-set={charset}", "--binary-mode", "-N", "site"]
        return self.client("mariadb", *flags, stdin=data).decode()

    def reset(self, statements: str = "") -> None:
        self.client("mariadb", stdin=b"DROP DATABASE IF EXISTS site; CREATE DATABASE site;")
        self.sql(statements)

    def dump(self, charset: str, *flags: str) -> bytes:
        return self.client("mariadb-dump", f"--default-character-set={charset}", *flags, "site")

    def exported(self, dump: bytes) -> bytes:
        return run(self.binary, "export", "-", stdin=dump)

    def reload(self, charset: str, *flags: str) -> None:
        dump = self.exported(self.dump(charset, *flags))
        self.reset()
        self.sql(dump)

    def column(self, table: str = "x", name: str = "t") -> list[str]:
        found = self.sql(f"SELECT HEX(CONVERT({name} USING utf8mb4)) FROM {table} ORDER BY id")
        return [bytes.fromhex(text).decode() for text in found.splitlines()]


def serialised_values(site: Site) -> None:
    # The charset of the table, of the connection and of PHP's strings, then that of the dump.
    for name, texts, (table, wire, php), dumped in [
        ("UTF-8 stored as Latin-1", WESTERN + OTHERS, ("latin1", "latin1", "UTF-8"), "utf8mb4"),
        ("the same, dumped as Latin-1", WESTERN + OTHERS, ("latin1", "latin1", "UTF-8"), "latin1"),
        ("a true Latin-1 site", WESTERN, ("latin1", "latin1", "CP1252"), "latin1"),
        ("a true Shift_JIS site", OTHERS[1:2] * 3, ("cp932", "cp932", "CP932"), "utf8mb4"),
    ]:
        site.reset()
        run("php", "-r", STORE, site.socket, table, wire, php, stdin=json.dumps(texts).encode())
        site.reload(dumped)
        # A site whose text was garbled is to connect in UTF-8. One that was right goes on as it is.
        reading = ["utf8mb4", php] if php == "UTF-8" else [wire, php]
        got = json.loads(run("php", "-r", READ, site.socket, *reading))
        expect(name, got, [[text] * 3 for text in texts])


def ansi_dumps(site: Site) -> None:
    stored = [garbled(text) for text in OTHERS]
    for flags in [["--compatible=ansi"], ["--compatible=postgresql"]]:
        site.reset(
            "CREATE TABLE x (id int, t text, b blob) CHARSET utf8mb4;"
            f"INSERT INTO x (id, t) VALUES {rows(stored)}; UPDATE x SET b = X'{EVERY_BYTE}'"
        )
        site.reload("utf8mb4", *flags)
        got = [site.column(), site.sql("SELECT DISTINCT HEX(b) FROM x").strip().lower()]
        expect(flags[0], got, [OTHERS, EVERY_BYTE])


def binary_values(site: Site) -> None:
    table = "CREATE TABLE x (id int, t text, b blob, g point, f bit(8), u binary(2))"
    fill = f"UPDATE x SET b = X'{EVERY_BYTE}', g = POINT(1.5, -2), f = 254, u = X'c3a9'"
    read = "SELECT HEX(b), ST_ASTEXT(g), f + 0, HEX(u) FROM x"
    for charset, texts in [("latin1", WESTERN), ("cp932", OTHERS[1:2] * 3), ("utf8mb4", OTHERS)]:
        for flags in [[], ["--complete-insert"], ["--no-create-info"]]:
            create = f"{table} CHARSET {charset};"
            site.reset(f"{create} INSERT INTO x (id, t) VALUES {rows(texts)}; {fill}")
            if "--no-create-info" in flags:
                site.sql("UPDATE x SET f = 1, u = NULL")
            before, dump = site.sql(read), site.exported(site.dump(charset, *flags))
            site.reset(create)
            site.sql(dump)
            name = f"binary values in {charset} {' '.join(flags)}"
            expect(name, (site.sql(read), site.column()), (before, texts))


def sound_dumps(site: Site) -> None:
    site.reset(
        "CREATE TABLE `städte` (id int, `größe` varchar(40) DEFAULT 'ä' UNIQUE, e enum('Köln', 'Ulm'),"
        " b blob) CHARSET latin1;"
        f"INSERT INTO `städte` VALUES (1, 'Müller', 'Köln', X'{EVERY_BYTE}'), (2, 'Muller', 'Ulm', '');"
        "CREATE VIEW v AS SELECT id, `größe` AS t FROM `städte` WHERE e = 'Köln';"
    )
    site.sql("CREATE VIEW w AS SELECT 1 AS id, 'thé' AS t".encode("cp1252"), "latin1")
    dump, described = site.dump("utf8mb4"), "SHOW CREATE TABLE `städte`; SHOW CREATE VIEW v"
    expect("a sound dump stays byte for byte", site.exported(dump), dump)
    before = site.sql(described)
    site.reload("latin1")
    got = (site.sql(described), site.column("v"), site.column("w"))
    expect("tables and views stay what they are", got, (before, ["Müller"], ["thé"]))


def columns(site: Site) -> None:
    """Each case has the table, what it holds, and what it has to hold after the export."""
    bread, tea = OTHERS[0], OTHERS[2]
    french = [garbled(text) for text in WESTERN]
    full = "é" * 255
    for name, table, stored, expected in [
        ("a full TINYTEXT", "t tinytext) CHARSET latin1", [full, garbled(bread)], [full, bread]),
        ("an emoji in utf8mb3", "t text) COLLATE utf8mb3_unicode_ci", [garbled(tea)], [tea]),
        ("a collation of its own", "t text COLLATE latin1_bin)", [garbled(bread)], [bread]),
        (
            "a full-text index",
            "t text, u text, FULLTEXT (t, u)) CHARSET latin1",
            [garbled(bread)],
            [bread],
        ),
        (
            "keys that differ in Swedish",
            "t varchar(80) UNIQUE) CHARSET latin1",
            ["Muller", "Müller", garbled(bread)],
            ["Muller", "Müller", bread],
        ),
        (
            "keys that differ only in their old collation",
            "t varchar(80) UNIQUE) COLLATE latin1_general_ci",
            ["cote", "côté", garbled(bread)],
            ["cote", "côté", garbled(bread)],
        ),
        (
            "a repair that gives another key",
            "t varchar(80) UNIQUE) CHARSET utf8mb4",
            ["creme brulee a l'ete", *french],
            ["creme brulee a l'ete", french[0], *WESTERN[1:]],
        ),
        (
            "a key of two columns",
            "t varchar(80), UNIQUE (id, t)) CHARSET utf8mb4",
            [WESTERN[0], *french],
            [WESTERN[0], *WESTERN],
        ),
        (
            "a key that cannot grow",
            "t varchar(255), KEY (t)) ENGINE MyISAM CHARSET latin1",
            [*french, garbled(bread)],
            [*WESTERN, garbled(bread)],
        ),
        (
            "a row that cannot grow",
            "t varchar(30000)) CHARSET latin1",
            [*french, garbled(bread)],
            [*WESTERN, garbled(bread)],
        ),
        ("an enum", "t enum('KÃ¶ln', 'Köln')) CHARSET latin1", ["KÃ¶ln"], ["KÃ¶ln"]),
    ]:
        for charset in ["utf8mb4", "latin1"] if "latin1" in table else ["utf8mb4"]:
            site.reset(
                f"CREATE TABLE x (id int, {table}; INSERT INTO x (id, t) VALUES {rows(stored)}"
            )
            site.reload(charset)
            expect(f"{name}, dumped as {charset}", site.column(), expected)


def foreign_keys(site: Site) -> None:
    towns = ["Köln", garbled("Köln"), garbled("Zürich"), garbled("Genève")]
    site.reset(
        "CREATE TABLE x (id int, t varchar(40) PRIMARY KEY) CHARSET utf8mb4;"
        "CREATE TABLE a (id int, t varchar(40), FOREIGN KEY (t) REFERENCES x (t)) CHARSET utf8mb4;"
        f"INSERT INTO x VALUES {rows(towns)}; INSERT INTO a VALUES {rows(towns)};"
    )
    site.reload("utf8mb4")
    joined = site.sql("SELECT COUNT(*) FROM a JOIN x ON a.t = x.t AND a.id = x.id").strip()
    expect("a foreign key", (joined, site.column("a")[2:]), ("4", ["Zürich", "Genève"]))


def views(site: Site) -> None:
    """They are made over a Latin-1 connection, as the site's rows are, or else for the garbled text."""
    towns = ["Zürich", "Genève", "Великий Новгород", "Malmö Süd", "Århus C", "Århus N"]
    stored = [*map(garbled, towns), "Århus C"]
    tests = ["= 'Zürich'", "LIKE '%Новг%'", "IN ('Bern', 'Genève')", "REGEXP '^Malmö'"]
    read = "".join(f"SELECT GROUP_CONCAT(id ORDER BY id) FROM v{n};" for n in range(len(tests)))
    read += "SELECT COUNT(*) FROM w; SELECT COUNT(*) FROM x JOIN a ON a.t = x.t AND a.id = x.id"
    create = "".join(
        f"CREATE VIEW v{n} AS SELECT * FROM x WHERE t {t};" for n, t in enumerate(tests)
    )
    # It finds a value that has to stay, so all that it finds stays.
    create += f"CREATE VIEW w AS SELECT id FROM x WHERE t LIKE 'Århus%' AND id < {len(towns)}"
    for made_in in ["latin1", "utf8mb4"]:
        for charset in ["utf8mb4", "latin1"]:
            site.reset(
                "CREATE TABLE x (id int, t varchar(60) UNIQUE) CHARSET latin1;"
                "CREATE TABLE a (id int, t varchar(60)) CHARSET latin1;"
                f"INSERT INTO x VALUES {rows(stored)}; INSERT INTO a SELECT * FROM x"
            )
            site.sql(create if made_in == "latin1" else garbled(create), made_in)
            before = site.sql(read)
            site.reload(charset)
            name = f"views made in {made_in} and dumped as {charset}"
            expect(name, site.sql(read), before)
            if made_in == "latin1" or charset == "utf8mb4":
                expect(f"{name} let rows be repaired", site.column(), [*towns[:4], *stored[4:]])
                site.sql(site.dump("utf8mb4"))
                expect(f"{name} survive another dump", site.sql(read), before)


def triggers(site: Site) -> None:
    bread = OTHERS[0]
    copy = "INSERT INTO a VALUES (NEW.id, OLD.t)"
    for name, target, body, expected in [
        ("a trigger", "t text)", copy, bread),
        ("a list of columns", "t text)", "INSERT a (t, id) SELECT t, id FROM x", bread),
        ("a procedure", "t text)", "CALL keep(same(OLD.t))", bread),
        (
            "a variable",
            "t text)",
            (
                "BEGIN DECLARE v varchar(99) DEFAULT ''; SET v = OLD.t;"
                " INSERT INTO a (id) VALUES (1); UPDATE a SET t = v WHERE id = 1; END"
            ),
            bread,
        ),
        (
            "a target that cannot grow",
            "t varchar(255), KEY (t)) ENGINE MyISAM",
            copy,
            garbled(bread),
        ),
    ]:
        site.reset(
            "ALTER DATABASE site CHARSET latin1; CREATE TABLE x (id int, t text);"
            f"CREATE TABLE a (id int, {target}; INSERT INTO x VALUES {rows([garbled(bread)])};"
        )
        site.sql(f"DELIMITER //\nCREATE TRIGGER copy AFTER UPDATE ON x FOR EACH ROW {body}//")
        site.sql(
            "CREATE PROCEDURE keep(IN p varchar(99)) INSERT INTO a SELECT id, p FROM x WHERE t = p;"
            "CREATE FUNCTION same(p text) RETURNS varchar(99) DETERMINISTIC RETURN p;"
            if "CALL" in body
            else ""
        )
        site.reload("utf8mb4", "--routines")
        site.sql("UPDATE x SET id = 1")
        expect(f"what {name} copies", site.column() + site.column("a"), [expected] * 2)


def sqlite(site: Site) -> None:
    def reloaded(statements: str, query: str) -> list[str]:
        dump = site.exported(run("sqlite3", stdin=f"{statements};\n.dump\n".encode()))
        found = run("sqlite3", "-bail", stdin=dump + query.encode())
        return [bytes.fromhex(text).decode() for text in found.decode().split()]

    texts = ["Zürich\nGenève", "Zürich\r\nGenève", "C:\\neu\\résumé\r\nété"]
    stored = [f's:{len(garbled(text).encode())}:"{garbled(text)}";' for text in texts]
    values = ",".join(f"(CAST(X'{text.encode().hex()}' AS text))" for text in stored)
    got = reloaded(f"CREATE TABLE x (t); INSERT INTO x VALUES {values}", "SELECT hex(t) FROM x;")
    read = "echo json_encode(array_map('unserialize', json_decode(stream_get_contents(STDIN))));"
    got = json.loads(run("php", "-r", read, stdin=json.dumps(got).encode()))
    expect("serialised lines in SQLite", got, texts)
    for column in [
        "[my t] text COLLATE NOCASE",
        "[my t] COLLATE NOCASE",
        '"my t" clob COLLATE nocase',
    ]:
        stored = ["genève", garbled("Genève"), garbled("Zürich")]
        fill = f"INSERT INTO [a b] VALUES {','.join(f'({text!r})' for text in stored)}"
        query = "SELECT hex([my t]) FROM [a b] ORDER BY rowid;"
        got = reloaded(f"CREATE TABLE [a b] ({column} UNIQUE); {fill}", query)
        expect(f"a key in SQLite on {column}", got, [*stored[:2], "Zürich"])


GROUPS = (
    serialised_values,
    ansi_dumps,
    binary_values,
    sound_dumps,
    columns,
    foreign_keys,
    views,
    triggers,
    sqlite,
)

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch, server(Path(scratch)) as listening:
        for group in GROUPS:
            group(Site(sys.argv[1], listening))
