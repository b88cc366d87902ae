//! What a quote means in a table.

use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Quotes {
    /// They enclose a cell, and one inside it is written twice.
    Doubled,
    /// They enclose a cell, and one inside it follows a backslash.
    Backslashed,
    /// They are text like any other.
    Text,
}

impl Quotes {
    /// Each escape in `inside`, the part of `text` between a cell's quotes, and what it means.
    pub(super) fn escapes(
        self,
        text: &str,
        mut inside: Range<usize>,
    ) -> impl Iterator<Item = (Range<usize>, &'static str)> {
        // Where a backslash stands alone, as in a path, two of them are two.
        let has_lone = self == Self::Backslashed
            && text[inside.clone()].replace("\\\\", "").replace("\\\"", "").contains('\\');
        let marker = if self == Self::Backslashed { b'\\' } else { b'"' };
        std::iter::from_fn(move || {
            let start =
                inside.start + memchr::memchr2(b'"', marker, &text.as_bytes()[inside.clone()])?;
            let (len, meaning) = match text.as_bytes()[start..inside.end] {
                [_, b'"', ..] => (2, "\""),
                [b'\\', b'\\', ..] => (2, if has_lone { "\\\\" } else { "\\" }),
                [b'\\', ..] => (1, "\\"),
                _ => (1, ""),
            };
            inside.start = start + len;
            Some((start..inside.start, meaning))
        })
    }

    /// Whether `cell`, which starts with a quote, is closed by its last and by no other.
    pub(super) fn enclose(self, cell: &[u8]) -> bool {
        let mut rest = cell[1..].trim_ascii_end();
        loop {
            rest = match rest {
                [b'"'] => return true,
                [b'\\', _, later @ ..] if self == Self::Backslashed => later,
                [b'"', b'"', later @ ..] => later,
                [b'"', ..] | [] => return false,
                [_, later @ ..] => later,
            };
        }
    }

    pub fn write(self, cell: &str, out: &mut String) {
        match self {
            Self::Doubled => {
                for part in cell.split('"').enumerate() {
                    out.extend([if part.0 == 0 { "\"" } else { "\"\"" }, part.1]);
                }
                out.push('"');
            }
            Self::Backslashed => {
                out.extend(["\"", &cell.replace('\\', "\\\\").replace('"', "\\\""), "\""])
            }
            Self::Text => *out += cell,
        }
    }
}
