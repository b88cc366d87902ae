"""Writing small .xlsx files part by part, for the checks that LibreOffice judges."""

import zipfile
from dataclasses import dataclass, field
from pathlib import Path
from xml.sax.saxutils import escape, quoteattr

MAIN = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
OFFICE = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
PACKAGE = "http://schemas.openxmlformats.org/package/2006"
KIND = "application/vnd.openxmlformats-officedocument.spreadsheetml"


@dataclass
class Number:
    digits: str
    format: str = "General"


# A text that starts with = is a formula, and one that starts with {= an array formula.
Cell = str | Number


@dataclass
class Book:
    """One sheet, called S."""

    rows: list[list[Cell]]
    after_cells: str = ""
    names: dict[str, str] = field(default_factory=dict)
    # The area of a table called T, which starts at A1 and is two columns wide.
    table: str = ""
    is_1904: bool = False

    def cell(self, name: str, cell: Cell, formats: list[str]) -> str:
        if isinstance(cell, Number):
            return f'<c r="{name}" s="{formats.index(cell.format)}"><v>{cell.digits}</v></c>'
        if cell.startswith("{="):
            return f'<c r="{name}"><f t="array" ref="{name}">{escape(cell[2:])}</f></c>'
        if cell.startswith("="):
            return f'<c r="{name}"><f>{escape(cell[1:])}</f></c>'
        text = f'<c r="{name}" t="inlineStr"><is><t>{escape(cell)}</t></is></c>'
        return text if cell else ""

    def save(self, path: Path) -> Path:
        numbers = [cell for row in self.rows for cell in row if isinstance(cell, Number)]
        formats = list(dict.fromkeys(["General", *(number.format for number in numbers)]))
        rows = "".join(
            f'<row r="{number}">'
            + "".join(self.cell(f"{chr(65 + n)}{number}", c, formats) for n, c in enumerate(row))
            + "</row>"
            for number, row in enumerate(self.rows, 1)
        )
        codes = "".join(
            f'<numFmt numFmtId="{164 + n}" formatCode={quoteattr(code)}/>'
            for n, code in enumerate(formats)
        )
        styles = "".join(f'<xf numFmtId="{164 + n}" fontId="0"/>' for n in range(len(formats)))
        names = "".join(
            f'<definedName name="{name}" localSheetId="0">{escape(formula)}</definedName>'
            for name, formula in self.names.items()
        )
        tables = '<tableParts><tablePart r:id="table"/></tableParts>' * bool(self.table)
        # Each part's kind, its root element and what is inside that.
        parts = {
            "xl/workbook.xml": (
                "sheet.main",
                "workbook",
                (
                    f'<workbookPr date1904="{int(self.is_1904)}"/>'
                    '<sheets><sheet name="S" sheetId="1" r:id="worksheet"/></sheets>'
                    f"<definedNames>{names}</definedNames>"
                ),
            ),
            "xl/sheet.xml": (
                "worksheet",
                "worksheet",
                f"<sheetData>{rows}</sheetData>{self.after_cells}{tables}",
            ),
            "xl/styles.xml": (
                "styles",
                "styleSheet",
                (
                    f"<numFmts>{codes}</numFmts><fonts><font/></fonts>"
                    f"<cellStyleXfs><xf/></cellStyleXfs><cellXfs>{styles}</cellXfs>"
                ),
            ),
        }
        if self.table:
            columns = "".join(
                f'<tableColumn id="{n}" name="{name}"/>'
                for n, name in enumerate(self.rows[0][:2], 1)
            )
            root = f'table id="1" name="T" displayName="T" ref="{self.table}"'
            parts["xl/table.xml"] = ("table", root, f"<tableColumns>{columns}</tableColumns>")
        types = "".join(
            f'<Override PartName="/{name}" ContentType="{KIND}.{kind}+xml"/>'
            for name, (kind, _, _) in parts.items()
        )
        types += '<Default Extension="rels" '
        types += 'ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
        with zipfile.ZipFile(path, "w") as archive:
            listed = f'<Types xmlns="{PACKAGE}/content-types">{types}</Types>'
            archive.writestr("[Content_Types].xml", listed)
            archive.writestr("_rels/.rels", links(officeDocument="xl/workbook.xml"))
            of_book = links(worksheet="sheet.xml", styles="styles.xml")
            archive.writestr("xl/_rels/workbook.xml.rels", of_book)
            if self.table:
                archive.writestr("xl/_rels/sheet.xml.rels", links(table="table.xml"))
            for name, (_, root, inside) in parts.items():
                start = f'<{root} xmlns="{MAIN}" xmlns:r="{OFFICE}">'
                archive.writestr(name, f"{start}{inside}</{root.split()[0]}>")
        return path


def links(**targets: str) -> str:
    each = "".join(
        f'<Relationship Id="{kind}" Type="{OFFICE}/{kind}" Target="{target}"/>'
        for kind, target in targets.items()
    )
    return f'<Relationships xmlns="{PACKAGE}/relationships">{each}</Relationships>'
