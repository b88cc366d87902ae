//! Members that are rows of cells. They are opened as a CSV, so that all that works on tables works on them.

use std::borrow::Cow;
use std::io::{self, BufWriter, Seek, Write};
use std::sync::Arc;

use tempfile::SpooledTempFile;

use super::member::{Opener, Opening};
use crate::read::error::{Damage, ReadCause};
use crate::read::input::{CellFonts, Input, Unwrapping};
use crate::read::source::Source;

/// A larger table waits in a temporary file.
const HELD_BYTES: usize = 4 << 20;

pub enum RecordCell<'a> {
    /// In UTF-8, or in the container's own encoding if that keeps ASCII as it is.
    Text(Cow<'a, [u8]>),
    /// A number, a date or nothing. It must hold no comma, quote or line end.
    Plain(&'a str),
}

/// The rows of one member, and what its container knows about them.
pub struct Records {
    table: BufWriter<SpooledTempFile>,
    /// Whether the container has decoded the text. If not, its encoding is detected as a file's is.
    pub is_decoded: bool,
    pub fonts: CellFonts,
    /// How many cells are the stored results of formulas.
    pub formulas: u64,
    pub damage: Option<Damage>,
}

impl Records {
    pub(super) fn new() -> Self {
        let table = BufWriter::new(tempfile::spooled_tempfile(HELD_BYTES));
        Self { table, is_decoded: false, fonts: CellFonts::new(), formulas: 0, damage: None }
    }

    pub(super) fn into_input(
        self,
        container: &Source,
        opening: &Opening,
    ) -> Result<Input, ReadCause> {
        let Self { mut table, is_decoded, fonts, formulas, damage } = self;
        table.rewind()?;
        Ok(Input {
            steps: Vec::from_iter(is_decoded.then_some(Unwrapping::SheetAsTable)),
            cell_fonts: Arc::new(fonts),
            formulas,
            ..opening.keep(container, table.get_mut(), damage)?
        })
    }

    pub fn push<'a>(&mut self, row: impl IntoIterator<Item = RecordCell<'a>>) -> io::Result<()> {
        for (column, cell) in row.into_iter().enumerate() {
            if column > 0 {
                self.table.write_all(b",")?;
            }
            match cell {
                RecordCell::Plain(plain) => self.table.write_all(plain.as_bytes())?,
                RecordCell::Text(text) => {
                    // Quoting each piece doubles the quotes between them.
                    for piece in text.split(|&byte| byte == b'"') {
                        [b"\"", piece, b"\""]
                            .iter()
                            .try_for_each(|bytes| self.table.write_all(bytes))?;
                    }
                }
            }
        }
        self.table.write_all(b"\r\n")
    }
}

impl Opener {
    /// For a member of `container` whose rows `read` gives.
    pub fn of_records(
        container: &Source,
        read: impl Fn(&mut Records) -> Result<(), ReadCause> + Send + Sync + 'static,
    ) -> Self {
        let container = container.clone();
        Self::new(move |opening| {
            let mut records = Records::new();
            read(&mut records)?;
            records.into_input(&container, opening)
        })
    }
}
