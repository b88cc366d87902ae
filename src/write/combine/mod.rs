//! Making one table of several.
//!
//! Each table goes through its own plan into a temporary file. Only then are all the columns and their
//! types known, and the rows are moved into place.

mod arrangement;
mod gathering;
mod placing;

use std::io::{self, BufReader, Seek, Write};

pub use arrangement::{Arrangement, JoinedColumn, Unsettled};
pub use gathering::{Gathered, GatheredTable, Omission};

use super::changes::ChangeLog;
use super::delivery::{DeliveryError, HELD_BYTES, deliver};
use super::item::Item;
use super::ready::Choose;
use super::workbook;
use crate::base::job::Progress;
use crate::format::table::{ColumnType, Limit};
use crate::issues::recipe::Mismatch;
use crate::issues::{Choices, Destination, Format, Plan, Refusal, Stop, Tally};
use crate::read::charset::Charset;
use crate::read::source::Origin;

pub struct Combination<'a> {
    /// Those for the result. Its conventions are for what a table's own cells leave open.
    pub choices: &'a Choices,
    pub destination: &'a Destination,
    /// Gives each table its reading, its repairs and its cleaning.
    pub choose: &'a Choose<'a>,
    /// That of the names in archives, if the user has said.
    pub name_charset: Option<Charset>,
    pub takes_error_pages: bool,
    /// Is told of each table once it has been read.
    pub report: &'a dyn Fn(&Plan, &Tally, &[Mismatch]),
    pub progress: &'a Progress,
}

/// Why there is no combination.
#[derive(Debug, thiserror::Error)]
pub enum Uncombined {
    /// With the table that it is about, if it is about one.
    Stopped(Option<Origin>, DeliveryError),
    NoTable,
    /// The first row of the table with this name is no header.
    NoHeader(String),
    /// The table with this name has two headings that the user has matched.
    BothMatched(String, [String; 2]),
}

impl Uncombined {
    /// What it is about, if that is one input.
    #[cfg(feature = "gui")]
    pub fn origin(&self) -> Option<&Origin> {
        let Self::Stopped(origin, error) = self else { return None };
        origin.as_ref().or(match &*error.stop {
            Stop::Read(error) => error.origin.as_deref(),
            _ => None,
        })
    }
}

impl From<DeliveryError> for Uncombined {
    fn from(error: DeliveryError) -> Self {
        Self::Stopped(None, error)
    }
}

impl Combination<'_> {
    pub fn format(&self) -> Format {
        let format = self.choices.format.or(self.destination.format());
        format.filter(|&format| format == Format::Xlsx).unwrap_or(Format::Csv)
    }

    /// Reads all of the tables, and writes nothing.
    #[cfg(feature = "gui")]
    pub fn survey(&self, items: &[Item]) -> Result<Gathered, Uncombined> {
        self.gather(items, &mut ChangeLog::default(), &mut io::sink())
    }

    /// To the destination's file, or to `stream` if it has none.
    pub fn write(
        &self,
        items: &[Item],
        changes: &mut ChangeLog,
        stream: &mut dyn Write,
    ) -> Result<(Gathered, Arrangement), Uncombined> {
        if self.choices.format.is_none() && self.destination.is_other_workbook() {
            return Err(DeliveryError::at(self.destination)(Refusal::OtherWorkbook).into());
        }
        let mut rows = tempfile::spooled_tempfile(HELD_BYTES);
        let gathered = self.gather(items, changes, &mut rows)?;
        let arrangement = Arrangement::of(&gathered, self.choices)?;
        let write = |out: &mut dyn Write| -> Result<(), Stop> {
            rows.rewind()?;
            if self.format() == Format::Csv {
                return self.place(&gathered, &arrangement, &mut rows, changes, out);
            }
            let (all, columns) = (gathered.rows() + 1, arrangement.columns.iter());
            Limit::exceeded_by(all, columns.len() + 1)
                .map_or(Ok(()), |limit| Err(Refusal::BeyondWorkbook(limit)))?;
            let mut csv = tempfile::spooled_tempfile(HELD_BYTES);
            self.place(&gathered, &arrangement, &mut rows, changes, &mut csv)?;
            csv.rewind()?;
            let types: Vec<ColumnType> = columns.map(|column| column.kind).collect();
            workbook::write_cells(BufReader::new(csv), &types, all, out, self.progress)
        };
        deliver(self.destination, gathered.access, stream, write)
            .map_err(DeliveryError::at(self.destination))?;
        Ok((gathered, arrangement))
    }
}
