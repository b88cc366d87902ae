#!/usr/bin/env python3
"""Have LibreOffice Calc judge the cells that are read from workbooks, and repaired workbooks.

usage: check_workbooks.py BINARY
Needs libreoffice-calc.
"""

import csv
import html
import io
import re
import subprocess
import sys
import tempfile
import zipfile
from dataclasses import dataclass, field
from pathlib import Path

from workbook_xml import Book, Cell, Number

AS_SHOWN = "csv:Text - txt - csv (StarCalc):44,34,76"
PHONE = r"[<=9999999]###\-####;\(###\)\ ###\-####"
STAMP = r"yyyy\-mm\-dd\ hh:mm:ss"
# These have to be read as Calc shows them.
SHOWN: list[Cell] = [
    *(Number("4109", code) for code in ("00000", r"000\-0000", r"00000\-0000", '"K-"00000')),
    *(Number(digits, PHONE) for digits in ("5550123", "2125550123")),
    *(Number(days, "[hh]:mm:ss") for days in ("1.5", "-0.0625", "-1.25")),
    *(Number(days, r"yyyy\-mm\-dd") for days in ("45351", "-18260", "61", "30", "0")),
    Number("-400.25", STAMP),
    Number("45351.50000289352", f"{STAMP}.00"),
    Number("0.50000289352", "hh:mm:ss.00"),
    *("=1/0", "=NA()", '="a"+1', '=""', "=ISTEXT(A1)&1"),
]
# These hold more than Calc shows.
HELD: list[tuple[Cell, str]] = [
    (Number("1234.5678", "#,##0.00"), "1234.5678"),
    (Number("0.125", "0%"), "0.125"),
    (Number("45351.75", r"yyyy\-mm\-dd"), "{} 18:00:00"),
    (Number("1.5", "hh:mm"), "36:00:00"),
]


def garble(text: str) -> str:
    return text.encode().decode("cp1252")


def convert(paths: list[Path], to: str, folder: Path) -> list[Path]:
    profile = f"-env:UserInstallation={(folder.parent / 'profile').as_uri()}"
    command = ["soffice", profile, "--headless", "--convert-to", to, "--outdir", str(folder)]
    subprocess.run([*command, *paths], check=True, capture_output=True, timeout=600)
    return [folder / f"{path.stem}.{to.split(':')[0]}" for path in paths]


def shown(paths: list[Path], folder: Path) -> list[list[list[str]]]:
    return [rows_of(path.read_text("utf-8")) for path in convert(paths, AS_SHOWN, folder)]


def rows_of(text: str) -> list[list[str]]:
    return list(csv.reader(io.StringIO(text)))


def export(binary: str, *arguments: str | Path) -> subprocess.CompletedProcess[str]:
    command = [binary, "export", *arguments]
    return subprocess.run(command, check=False, capture_output=True, encoding="utf-8")


def require(name: str, got: object, expected: object) -> None:
    if got != expected:
        sys.exit(f"{name}:\n{got}\nand not\n{expected}")
    print(f"ok   {name}")


def check_reading(binary: str, folder: Path) -> None:
    rows: list[list[Cell]] = [["x", cell] for cell in SHOWN + [cell for cell, _ in HELD]]
    books = [
        Book(rows, is_1904=year == 1904).save(folder / f"{year}.xlsx") for year in (1900, 1904)
    ]
    refusal = export(binary, "--to=csv", books[0])
    require("a formula with no result", (refusal.returncode, "B18" in refusal.stderr), (1, True))
    for kind in ("xlsx", "xls", "ods"):
        saved = convert(books, kind, folder / kind)
        for path, in_calc in zip(saved, shown(saved, folder / "shown"), strict=True):
            expected = [row[1] for row in in_calc]
            expected[len(SHOWN) :] = [
                held.format(seen)
                for (_, held), seen in zip(HELD, expected[len(SHOWN) :], strict=True)
            ]
            done = export(binary, "--to=csv", "--no-bom", "--no-guard", path)
            require(f"the cells of {path.name}", [row[1] for row in rows_of(done.stdout)], expected)


@dataclass
class Case:
    book: Book
    # The cells that have to stay, and be named.
    staying: list[str] = field(default_factory=list)
    # What formulas have to give, where that is not what they gave with its text repaired.
    results: dict[str, str] = field(default_factory=dict)


WORDS = ["Köln", "München", "Zürich", "Düsseldorf", "Größe", "Würzburg", "grün"]
KOELN, MUNICH, ZURICH, DUESSELDORF, SIZE, WUERZBURG, GREEN = map(garble, WORDS)


def towns(*formulas: str, first: str = KOELN, last: str = KOELN) -> list[list[Cell]]:
    """Towns in A, amounts in B and formulas in C, from row 2 on."""
    names = [first, MUNICH, ZURICH, DUESSELDORF, last]
    rows: list[list[Cell]] = [[name, Number(str(2**n))] for n, name in enumerate(names)]
    rows += [["", ""] for _ in formulas[len(rows) :]]
    for row, formula in zip(rows, formulas, strict=False):
        row.append(formula)
    return [["Ort", SIZE], *rows]


RULES = f"""<autoFilter ref="A1:B6"><filterColumn colId="0"><filters><filter val="{KOELN}"/>
<filter val="{MUNICH}"/><filter val="{ZURICH}"/><filter val="{DUESSELDORF}"/></filters>
</filterColumn></autoFilter><conditionalFormatting sqref="A2:A6">
<cfRule type="cellIs" operator="equal" priority="1"><formula>"{MUNICH}"</formula></cfRule>
<cfRule type="beginsWith" operator="beginsWith" text="{ZURICH[:4]}" priority="2">
<formula>LEFT(A2,LEN("{ZURICH[:4]}"))="{ZURICH[:4]}"</formula></cfRule></conditionalFormatting>
<dataValidations><dataValidation type="list" sqref="A2:A9">
<formula1>"{KOELN},{MUNICH},{WUERZBURG}"</formula1></dataValidation></dataValidations>"""
CASES = {
    "quotes": Case(
        Book(
            towns(
                f'=COUNTIF(A:A,"{KOELN}")',
                f'=SUMIF(A2:A6,"<>{KOELN}",B2:B6)',
                f'=SUMIF(A2:A6,"*{garble("ü")}*",B2:B6)',
                f'=VLOOKUP("{ZURICH.replace("Z", "z")}",A:B,2,FALSE)',
                f'{{=SUM((A2:A6="{MUNICH}")*B2:B6)',
                f'=IF(A2="{KOELN}","{GREEN}","rot")',
                "=INDEX(A:A,MATCH(4,B:B,0))",
                '=A3&" / "&C8',
                "=SUMIF(Towns,Home,B2:B6)",
            ),
            names={"Towns": "S!$A$2:$A$6", "Home": f'"{DUESSELDORF}"'},
        )
    ),
    "stale": Case(
        Book(towns("=C3*10", "=LEN(A3)", "=UPPER(A4)", "{=SUM(LEN(A2:A3))", "=SUM(B2:B6)")),
        results={"C2": "70", "C3": "7", "C4": "ZÜRICH", "C5": "11"},
    ),
    "table": Case(Book(towns(f'=SUMIF(T[Ort],"{KOELN}",T[{SIZE}])'), table="A1:B6")),
    "rules": Case(Book(towns(), RULES, {"_xlnm._FilterDatabase": "S!$A$1:$B$6"})),
    "twins": Case(Book(towns('=VLOOKUP("Köln",A:B,2,FALSE)', last="Köln")), ["A2"]),
    "spaces": Case(Book(towns('=MATCH("a b",A:A,0)', first="a\xa0b", last="a b")), ["A2"]),
    "counted": Case(Book(towns(f'=IF(LEFT(A3,3)="{MUNICH[:3]}",1,0)')), ["A3"]),
    "cut out": Case(Book(towns("=LEFT(A3,3)", f'=COUNTIF(C2,"{MUNICH[:3]}")')), ["C2", "A3"]),
    "cut key": Case(
        Book([[f"{KOELN} 7", KOELN, "=MATCH(LEFT(A1,5),B1:B2,0)"], [MUNICH, "Bonn"]]), ["A1", "B1"]
    ),
    "wildcards": Case(Book(towns('=COUNTIF(A:A,"Z??rich")')), ["A4"]),
    "halves": Case(Book(towns(f'=COUNTIF(A:A,"{ZURICH[:2]}*")')), ["A4"]),
    "sorted": Case(
        Book([[KOELN, MUNICH, '=VLOOKUP("L",A1:B2,2)'], [ZURICH, DUESSELDORF]]), ["A1", "A2"]
    ),
}


def without_results(path: Path, copy: Path) -> Path:
    """Calc has to calculate a formula that has no stored result."""
    with zipfile.ZipFile(path) as source, zipfile.ZipFile(copy, "w") as target:
        for name in source.namelist():
            target.writestr(name, re.sub(rb"</f><v>[^<]*</v>", b"</f>", source.read(name)))
    return copy


def expected_cell(case: Case, name: str, before: str) -> str:
    for word in [] if name in case.staying else WORDS:
        before = before.replace(garble(word), word)
    return case.results.get(name, before)


def check_repairing(binary: str, folder: Path) -> None:
    written = [case.book.save(folder / f"{name}.xlsx") for name, case in CASES.items()]
    # Calc trusts the results in a file that it has saved itself.
    saved = convert(written, "xlsx", folder / "saved")
    repaired = [path.with_stem(f"{path.stem}-repaired") for path in saved]
    runs = [export(binary, path, "-o", copy) for path, copy in zip(saved, repaired, strict=True)]
    bare = [without_results(path, path.with_stem(f"{path.stem}-bare")) for path in repaired]
    views = shown([*saved, *repaired, *bare], folder / "shown")
    for index, (name, case) in enumerate(CASES.items()):
        before, as_opened, recalculated = views[index :: len(CASES)]
        expected = [
            [expected_cell(case, f"{chr(65 + n)}{number}", cell) for n, cell in enumerate(row)]
            for number, row in enumerate(before, 1)
        ]
        require(f"{name}: as it opens", as_opened, expected)
        require(f"{name}: recalculated", recalculated, expected)
        named = re.findall(
            r"S!(\w+)", "".join(re.findall(r"left un\w+ \(.*?\)", runs[index].stderr))
        )
        require(f"{name}: what stays is named", named, case.staying)
    (flat,) = convert([repaired[list(CASES).index("rules")]], "fods", folder / "flat")
    rules = html.unescape(flat.read_text("utf-8"))
    wanted = ['"Köln";"München";"Würzburg"', 'value="="München"', 'begins-with("Zür")', '="Zürich"']
    require("rules and filters follow", [text for text in wanted if text not in rules], [])
    require("nothing garbled is left in them", re.findall(".{20}Ã.{20}", rules), [])


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        check_reading(sys.argv[1], Path(scratch))
        check_repairing(sys.argv[1], Path(scratch))
