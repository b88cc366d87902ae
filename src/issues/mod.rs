//! A [`Plan`], and how it is run over a source as a stream.

mod decide;
mod decisions;
mod list;
pub mod members;
mod output;
mod plan;
pub mod recipe;
mod reference;
mod scan;
mod table;
#[cfg(test)]
mod tests;
mod walk;

use std::io;

pub use decide::corrector::{Corrector, Purpose};
pub use decisions::answers::{Among, Answer, AnswerContext, Answers, Located};
pub use decisions::fillings::{Filling, Fillings, FoundText};
pub use decisions::ignored::IgnoredLines;
pub use decisions::neighbours::Neighbours;
pub use decisions::row_keys::RowKey;
pub use decisions::rulings::{Decisions, Offers, Rule, Ruling};
pub use list::case::{Case, MOST_CASES};
pub use list::counts::Occurrences;
pub use list::hold::{Held, Hold};
pub use list::issue::{Cause, ChangeExcerpt, Issue, RowContext, Status, Topic, ValueChange};
pub use list::issues::{Issues, MOST_FLAGGED_ROWS, MOST_LISTED, STRIP, TopicIssues};
pub use list::lines::LineIndex;
pub use list::questions::{Doubt, Question, Questions, Suggestion};
pub use list::record::{ChainUse, Record};
pub use list::symptom::{Detail, Problem, Symptom};
pub use list::tally::{Caveat, Tally};
pub use list::vocabulary::{Candidates, Support};
pub use output::run::Recorder;
pub use output::splices::Splice;
pub use output::survey::Survey;
pub use plan::choices::{Choices, Format, Preset};
pub use plan::combining::Combining;
pub use plan::destination::Destination;
pub use plan::resolved::Plan;
pub use reference::OtherCopy;
pub use scan::diagnoser::{Diagnoser, Escapes};
pub use table::rows::Rows;
pub use table::rows_of;
pub use walk::block::{Block, BlockStart};
pub use walk::blocks::{Walk, text_span};
pub use walk::site::Site;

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
    /// A program takes its strings there as bytes.
    ByteStrings {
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
