#!/usr/bin/env python3
"""Export real dumps, load them into PostgreSQL, and compare what it then holds.

usage: check_postgres.py BINARY
Needs Debian's postgresql. The server is a private one, on a socket of its own.
"""

import json
import os
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from running import expect, garbled, run

PROGRAMS = max(Path("/usr/lib/postgresql").glob("*/bin"))
WESTERN = ["Crème brûlée à l'été", 'Größe "XL" \\ für\tMädchen', "Año nuevo; ¿qué tal?\nBien"]
BREAD = "Свежий хлеб каждое утро"


@contextmanager
def server(folder: Path) -> Iterator[None]:
    # It refuses to run as root.
    as_owner = ["runuser", "--user=postgres", "--"] if os.geteuid() == 0 else []
    if as_owner:
        shutil.chown(folder, "postgres")
    os.chdir(folder)
    os.environ.update(PGHOST=str(folder), PGUSER="postgres", PGCLIENTENCODING="UTF8")
    run(*as_owner, PROGRAMS / "initdb", "-U", "postgres", "-E", "UTF8", "--locale=C", "-N", "data")
    control = [*as_owner, str(PROGRAMS / "pg_ctl"), "--pgdata=data", "--log=log"]
    run(*control, f"--options=-k {folder} -h '' -F", "start")
    try:
        yield
    finally:
        run(*control, "stop")


def sql(statements: str | bytes, database: str = "site") -> bytes:
    data = statements.encode() if isinstance(statements, str) else statements
    return run(PROGRAMS / "psql", "-XqAt", "--set=ON_ERROR_STOP=1", database, stdin=data)


def dump_of(encoding: str, table: str, texts: list[str], *flags: str) -> bytes:
    sql("DROP DATABASE IF EXISTS site", "postgres")
    sql(f"CREATE DATABASE site TEMPLATE template0 ENCODING {encoding}", "postgres")
    rows = ",".join(f"({id}, $t${text}$t$, '\\xc383c2a9')" for id, text in enumerate(texts))
    sql(f"{table}; INSERT INTO x (id, t, b) VALUES {rows}")
    return run(PROGRAMS / "pg_dump", "--create", f"--encoding={encoding}", *flags, "site")


def main(binary: str) -> None:
    plain = "CREATE TABLE x (id int, t varchar(60), b bytea)"
    unique, lower = (
        f"{plain}; ALTER TABLE x ADD UNIQUE (t)",
        f"{plain}; CREATE UNIQUE INDEX ON x (lower(t))",
    )
    towns = "CREATE TYPE town AS ENUM ('KÃ¶ln', 'Köln'); CREATE TABLE x (id int, t town, b bytea)"
    french, as_latin1 = [garbled(text) for text in WESTERN], BREAD.encode().decode("latin-1")
    shouted = WESTERN[0].replace("Cr", "CR")
    for name, encoding, table, stored, expected in [
        ("a true Latin-1 database", "LATIN1", plain, WESTERN, WESTERN),
        ("a euro sign in Latin-9", "LATIN9", plain, ["12 €"], ["12 €"]),
        ("UTF-8 stored as Latin-1", "LATIN1", plain, [as_latin1], [BREAD]),
        (
            "a unique column",
            "UTF8",
            unique,
            [WESTERN[0], *french],
            [WESTERN[0], french[0], *WESTERN[1:]],
        ),
        (
            "a unique expression",
            "UTF8",
            lower,
            [shouted, *french],
            [shouted, french[0], *WESTERN[1:]],
        ),
        ("an enum", "UTF8", towns, ["KÃ¶ln", "Köln"], ["KÃ¶ln", "Köln"]),
    ]:
        for flags in [[], ["--column-inserts"], ["--encoding=UTF8"]]:
            dump = dump_of(encoding, table, stored, *flags)
            sql("DROP DATABASE site", "postgres")
            sql(run(binary, "export", "-", stdin=dump), "postgres")
            got = json.loads(sql("SELECT json_agg(ARRAY[t::text, b::text] ORDER BY id) FROM x"))
            expect(f"{name} {' '.join(flags)}", got, [[text, "\\xc383c2a9"] for text in expected])
    dump = dump_of("LATIN1", plain, WESTERN, "--encoding=UTF8")
    expect("a sound dump stays byte for byte", run(binary, "export", "-", stdin=dump), dump)


if __name__ == "__main__":
    exporter = str(Path(sys.argv[1]).resolve())
    with tempfile.TemporaryDirectory() as scratch, server(Path(scratch)):
        main(exporter)
