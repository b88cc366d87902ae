#!/usr/bin/env python3
"""Open an exported CSV and workbook in LibreOffice Calc, and compare every cell.

usage: check_spreadsheet.py BINARY
Needs libreoffice-calc.
"""

import csv
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path
from xml.etree import ElementTree

TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
TEXT = "{urn:oasis:names:tc:opendocument:xmlns:text:1.0}"
# Commas, double quotes and UTF-8, which Calc has to be told.
CSV_FILTER = "--infilter=CSV:44,34,76"
WORDS = ["ID", "मसाला चाय", "Grüße, „Welt“", 'say "hi"', "two\nlines", "a  b", "🍵", "-5", "12.5"]
FORMULAS = ["=1+1", "+A1", "-2+3", "@SUM(A1)", '=HYPERLINK("x";"y")', " =2*2", "＝1+1"]
# No CSV keeps these.
CODES = ["01067", "+4930123", "4111111111111111", "SEPT2", "1-2", "1E5", "4.50", "_x0041_", "TRUE"]
OFFICE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}"
GERMAN = """Ware;Stück;Preis;Tag;PLZ
Öl;3.400;7,90;02.11.2024;50667
Mehl;85;2.310,05;23.11.2024;04109
"""
GERMAN_VALUES = [
    ["Öl", 3400, 7.9, "2024-11-02", "50667"],
    ["Mehl", 85, 2310.05, "2024-11-23", "04109"],
]
ACCOUNTS = "Konto;Monat;Betrag\n8100.30;11.2024;7,90\n8100.35;10.2020;12,00\n"
ACCOUNTS_VALUES = [["8100.30", "11.2024", 7.9], ["8100.35", "10.2020", 12]]
BRANCHES = {
    "bonn.csv": "März\n\nWare;Preis;Steuer\nÖl;1.234,50 €;19 %\nMehl;1.250 €;7 %\n".encode(
        "cp1252"
    ),
    "york.csv": b'steuer,PREIS,ware\n5.5%,"$1,200",tea\n0%,($45.25),refund\n',
    "oslo.tsv": "Ware\tPreis\nlaks\t2 000,75\n".encode("utf-16"),
}
Cell = tuple[str, bool]


def text_of(element: ElementTree.Element) -> str:
    own = " " * int(element.get(f"{TEXT}c", "1")) if element.tag == f"{TEXT}s" else ""
    inner = "".join(text_of(child) + (child.tail or "") for child in element)
    return own + (element.text or "") + inner


def convert(path: Path, extension: str) -> Path:
    profile = f"-env:UserInstallation={(path.parent / 'profile').as_uri()}"
    command = ["soffice", profile, "--headless", *[CSV_FILTER] * (path.suffix == ".csv")]
    converting = [*command, "--convert-to", extension, path.name]
    subprocess.run(converting, cwd=path.parent, check=True, capture_output=True, timeout=300)
    return path.with_suffix(f".{extension}")


def rows_in_calc(path: Path) -> list[ElementTree.Element]:
    return list(ElementTree.parse(convert(path, "fods")).iter(f"{TABLE}table-row"))


def value_of(cell: ElementTree.Element) -> str | float:
    """A number, a date in ISO form, or the text."""
    if number := cell.get(f"{OFFICE}value"):
        return float(number)
    return cell.get(f"{OFFICE}date-value") or "".join(map(text_of, cell.findall(f"{TEXT}p")))


def opened(path: Path) -> list[Cell]:
    """What Calc shows in each cell of the first column, and whether that is a formula."""
    firsts = (row[0] for row in rows_in_calc(path))
    cells = [
        ("\n".join(map(text_of, cell.findall(f"{TEXT}p"))), f"{TABLE}formula" in cell.attrib)
        for cell in firsts
    ]
    return [cell for cell in cells if cell[0]]


def exported(binary: str, cells: list[str], out: Path, *flags: str) -> list[Cell]:
    source = out.with_name("source.csv")
    with source.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([cell, "x"] for cell in cells)
    subprocess.run([binary, "export", *flags, source, "-o", out], check=True, capture_output=True)
    return opened(out)


def require(name: str, got: object, expected: object) -> None:
    if got != expected:
        sys.exit(f"{name}: Calc shows\n{got}\nand not\n{expected}")
    print(f"ok   {name}")


def main(binary: str, folder: Path) -> None:
    guarded = WORDS + [f"'{formula}" for formula in FORMULAS]
    shown = exported(binary, WORDS + FORMULAS, folder / "safe.csv")
    require("the CSV", shown, [(cell, False) for cell in guarded])
    everything = WORDS + FORMULAS + CODES
    shown = exported(binary, everything, folder / "book.xlsx")
    require("the workbook", shown, [(cell, False) for cell in everything])
    # Or the two above could pass because Calc runs nothing.
    shown = exported(binary, FORMULAS[:1], folder / "live.csv", "--no-guard")
    require("a formula without the guard is live", shown, [("2", True)])
    tables = {"German": (GERMAN, GERMAN_VALUES), "accounts": (ACCOUNTS, ACCOUNTS_VALUES)}
    for name, (table, expected) in tables.items():
        source, book = folder / f"{name}.csv", folder / f"{name}.xlsx"
        source.write_bytes(table.encode("cp1252"))
        subprocess.run([binary, "export", source, "-o", book], check=True, capture_output=True)
        rows = [row[: len(expected[0])] for row in rows_in_calc(book)[1:3]]
        values = [[value_of(cell) for cell in row] for row in rows]
        require(f"the {name} table keeps its values", values, expected)
    combined_total(binary, folder)


def combined_total(binary: str, folder: Path) -> None:
    """Calc works the sums out itself, from formulas that are added to the workbook."""
    book, summed = folder / "month.xlsx", folder / "summed.xlsx"
    for name, table in BRANCHES.items():
        (folder / name).write_bytes(table)
    command = [binary, "export", "--combine", *(str(folder / name) for name in BRANCHES)]
    subprocess.run([*command, "-o", book], check=True, capture_output=True)
    sums = "".join(f'<c r="{own}7"><f>SUM({own}2:{own}6)</f></c>' for own in "BC")
    ending = f'<row r="7">{sums}</row></sheetData>'.encode()
    with zipfile.ZipFile(book) as old, zipfile.ZipFile(summed, "w") as new:
        for name in old.namelist():
            new.writestr(name, old.read(name).replace(b"</sheetData>", ending))
    totals = [value_of(cell) for cell in rows_in_calc(summed)[6][1:3]]
    require("the totals of a combined workbook", totals, [5640, 0.315])


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(sys.argv[1], Path(scratch))
