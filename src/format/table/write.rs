//! Writing rows that a spreadsheet takes as data.

use super::parser::leading_bom;
use super::{Marks, Quotes};

pub struct RowWriter {
    separator: u8,
    /// A cell with one of these is quoted.
    special: Marks,
}

impl RowWriter {
    #[inline]
    pub fn new(separator: u8) -> Self {
        Self { separator, special: Marks::of_separator(separator) | Marks::QUOTE_OR_LINE_END }
    }

    /// A narrow table could be taken to be split at another separator, so those are quoted too.
    #[inline]
    pub fn for_columns(self, columns: usize) -> Self {
        if self.separator == b',' && columns <= 2 {
            Self { special: self.special | Marks::SEPARATORS, ..self }
        } else {
            self
        }
    }

    /// For a cell with these `marks`, in a row that has `columns`.
    #[inline]
    pub fn needs_quotes(&self, cell: &str, marks: Marks, column: usize, columns: usize) -> bool {
        // A row of one empty cell would otherwise read back as a blank line, and a leading BOM not at all.
        marks.has_any(self.special)
            || !self.special.has_any(Marks::SEPARATORS) && cell.as_bytes().contains(&self.separator)
            || column == 0 && (columns == 1 && cell.is_empty() || leading_bom(cell).is_some())
    }

    /// Appends a cell of a row that has `columns`, with quotes only where they are needed.
    pub fn write_cell(&self, cell: &str, column: usize, columns: usize, out: &mut String) {
        if column > 0 {
            out.push(char::from(self.separator));
        }
        if self.needs_quotes(cell, Marks::of(cell), column, columns) {
            Quotes::Doubled.write(cell, out);
        } else {
            out.push_str(cell);
        }
    }

    #[cfg(test)]
    pub fn write(&self, cells: &[impl AsRef<str>], out: &mut String) {
        cells
            .iter()
            .enumerate()
            .for_each(|(column, cell)| self.write_cell(cell.as_ref(), column, cells.len(), out));
        out.push_str("\r\n");
    }
}

/// Excel takes a file that begins with `ID` for a SYLK file, and `sep=` for an order.
pub fn quote_leading_id(csv: &mut String, separator: u8) {
    if csv.starts_with("ID") || csv.get(..4).is_some_and(|start| start.eq_ignore_ascii_case("sep="))
    {
        csv.insert(csv.find([char::from(separator), '\r']).unwrap_or(csv.len()), '"');
        csv.insert(0, '"');
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::format::table::looks_like_formula;

    #[test]
    fn formulas_are_told_from_numbers() {
        for cell in [
            "=A1",
            "+cmd",
            "-1+1",
            "@x",
            "  =1",
            "＝1",
            "\tx",
            "\nx",
            "+49 30 123456",
            "-e5",
            "\0=1",
        ] {
            assert!(looks_like_formula(cell), "{cell:?}");
        }
        for cell in
            ["-7", "+2.5E-3", "-1.250,75", "-1,25,000", "-.5", "-3 %", "+", "a=b", "'=1", ""]
        {
            assert!(!looks_like_formula(cell), "{cell:?}");
        }
    }

    #[test]
    fn quotes_go_only_where_needed() {
        let mut out = String::new();
        RowWriter::new(b';').write(&["a,b", "c;d", "5\"", "x\ny", " "], &mut out);
        assert_eq!(out, "a,b;\"c;d\";\"5\"\"\";\"x\ny\"; \r\n");
    }
}
