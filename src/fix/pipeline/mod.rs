//! A [`Plan`], and how it is run over a source as a stream.

mod answers;
mod block;
mod choices;
mod columns;
mod corrector;
mod decisions;
mod destination;
mod diagnoser;
mod evidence;
mod holds;
mod index;
mod keys;
mod lookup;
mod neighbours;
mod opening;
mod page_rows;
mod picking;
mod plan;
mod questions;
mod record;
mod review;
mod rewrite;
mod row_keys;
mod rows;
mod run;
mod serialised;
mod site;
mod tally;
#[cfg(test)]
mod tests;
mod vocabulary;
mod walk;

use std::io;

pub use answers::{Among, Answer, Answers, Context};
pub use block::{Block, Position};
pub use choices::{Choices, Format, Preset};
pub use corrector::{Corrector, Purpose};
pub use decisions::{Decisions, Offers, Rule, Ruling, Settlement};
pub use destination::Destination;
pub use diagnoser::{Diagnoser, Escapes};
pub use holds::{Held, Hold};
pub use lookup::Located;
pub use neighbours::Neighbours;
pub use plan::Plan;
pub use questions::{Doubt, Question, Questions, Suggestion};
pub use record::{Cause, Entry, MOST_LISTED, Record};
pub use review::{ChainGroup, Change, Excerpt, Proposal};
pub use rewrite::replaced;
pub use row_keys::RowKey;
pub use rows::{Rows, rows_of};
pub use run::{Recorder, Survey};
pub use site::Site;
pub use tally::{Occurrences, Tally};
pub use vocabulary::{Options, Support};
pub use walk::{Walk, text_span};

use crate::base::job::Cancelled;
use crate::format::table::Limit;
use crate::format::{FlawKind, Place};
use crate::identify::detect::NotText;
use crate::read::charset::Charset;
use crate::read::error::{Damage, ReadError};

#[derive(Clone, Debug, thiserror::Error)]
pub enum Refusal {
    OntoSource,
    /// The destination is named as a kind of workbook that is not written.
    OtherWorkbook,
    NotText(NotText),
    /// A table is asked for by its number.
    NotAPage,
    Undecodable {
        offset: u64,
        charset: Charset,
    },
    /// The encoding that is to be written lacks a character.
    Unfit {
        character: char,
        place: Place,
        charset: Charset,
    },
    /// The text names its own encoding or counts its own bytes, in ways that are known for UTF-8 alone.
    OnlyUtf8,
    /// The list of changes would take the place of the export.
    OntoExport,
    Incomplete(Damage),
    /// A dump has bytes there that are no text.
    BinaryData {
        line: u64,
    },
    /// The rows cannot be made out.
    Table(FlawKind),
    BeyondWorkbook(Limit),
}

#[derive(Debug, thiserror::Error)]
pub enum Stop {
    Refused(#[from] Refusal),
    Read(#[from] ReadError),
    Write(#[from] io::Error),
    Cancelled(#[from] Cancelled),
}
