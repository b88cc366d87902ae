//! Why a text comes out wrong, and who can put that right. The verdict, the Clients view, `check`,
//! the summary and the report all tell of these.
//!
//! The header, the declarations in the text and the text itself are each judged alone, against the
//! encoding that the bytes are in. So mending one cause never uncovers another.

mod content;
mod example;
mod labels;
mod recorded;
mod served;
#[cfg(test)]
mod tests;

pub use example::CauseExample;
use labels::Labels;

use crate::base::span::Span;
use crate::format::Place;
use crate::identify::detect::Basis;
use crate::identify::document::Document;
use crate::issues::{BlockStart, Detail, Issues, Problem, Symptom};
use crate::read::charset::{Charset, Reader};

/// A place is sought only so far into a text, since that means reading all before it.
pub const SEARCHED_BYTES: u64 = 4 << 20;

/// The most pressing first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum CauseKind {
    Mixed,
    /// The declaration that decides.
    WrongLabel,
    Mojibake,
    Malformed,
    Lost,
    /// JSON that is not plain UTF-8, whatever is declared.
    Nonstandard,
    LateMeta,
    UnusableLabel,
    Undeclared,
    /// One that a stronger declaration outranks.
    OverruledLabel,
    SilentHeader,
    /// The label is right for browsers, and means less to Python.
    NarrowCodec,
}

impl CauseKind {
    pub fn problem(self) -> Problem {
        match self {
            Self::Mixed => Problem::MixedEncodings,
            Self::Mojibake => Problem::Mojibake,
            Self::Malformed => Problem::Malformed,
            Self::Lost => Problem::Lost,
            _ => Problem::Declaration,
        }
    }

    /// Whether the text is whole, and only what is said about it is at fault.
    pub fn is_of_a_label(self) -> bool {
        self.problem() == Problem::Declaration
    }
}

/// Who has to fix a cause.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Party {
    Server,
    Template,
    /// What stands for the template where the text is no page.
    File,
    StoredData,
    Client,
}

impl Party {
    pub fn noun(self) -> &'static str {
        match self {
            Self::Server => "the server",
            Self::Template => "the template",
            Self::File => "the file",
            Self::StoredData => "the stored data",
            Self::Client => "the client",
        }
    }

    fn for_text_of(document: &Document) -> Self {
        if document.is_page() { Self::Template } else { Self::File }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RootCause {
    pub kind: CauseKind,
    pub party: Party,
    /// In words that all texts with this fault share.
    pub title: String,
    /// A clause that can follow "This page is UTF-8, but".
    pub finding: String,
    /// Whole sentences.
    pub effect: String,
    /// A clause that can follow "Fix:".
    pub fix: String,
    /// What a reader of the text can do until then, as a clause too.
    pub workaround: Option<String>,
    /// The line to write, if one line does it.
    pub code: Option<String>,
    /// `None` for a header, and for what is missing.
    pub at: Option<Symptom>,
    /// For a declaration: the encoding that the bytes are in.
    pub actual: Option<Charset>,
    /// What the character `at` comes out as, where no encoding of ours gives that.
    pub comes_out_as: Option<String>,
    /// The encoding in which a victim reads the bytes.
    pub taken_for: Option<Charset>,
}

impl RootCause {
    fn new(kind: CauseKind, party: Party, [title, finding, effect, fix]: [String; 4]) -> Self {
        Self {
            kind,
            party,
            title,
            finding,
            effect,
            fix,
            workaround: None,
            code: None,
            at: None,
            actual: None,
            comes_out_as: None,
            taken_for: None,
        }
    }

    /// The finding as a clause that stands alone.
    pub fn statement(&self) -> String {
        let finding = &self.finding;
        self.actual.map_or(finding.clone(), |actual| format!("it is {actual}, but {finding}"))
    }

    /// As one finding of `check`.
    pub fn symptom(&self) -> Symptom {
        let note = format!("{}. {} Fix: {}", self.statement(), self.effect, self.fix);
        let place =
            self.at.clone().unwrap_or(Symptom::of_whole(Problem::Declaration, Detail::None));
        Symptom { problem: self.kind.problem(), detail: Detail::Cause(note), ..place }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Causes {
    /// The most pressing first.
    pub list: Vec<RootCause>,
    /// The encoding that was sent. A body that a browser has decoded may not show it.
    pub charset: Option<Charset>,
    /// Whether the browser that recorded the body has garbled it.
    pub is_misread_by_browser: bool,
}

impl Causes {
    /// `issues` are those of `document` as `reader` reads it.
    pub fn of(document: &Document, reader: &Reader, issues: &Issues) -> Self {
        // Valid UTF-8 is no chance, so what goes wrong in another reading is no fault of the text.
        let is_chosen = document.best != Some(reader.charset());
        let is_proven =
            document.guess.as_ref().is_ok_and(|guess| guess.basis == Basis::Utf8Structure);
        let mut causes = match document.is_recorded_by_browser() {
            _ if is_chosen && is_proven && !reader.is_utf8() => Self::default(),
            _ if document.best.is_none() || document.is_mangled_paste() => Self::default(),
            true => recorded::causes(document, reader, issues),
            false => {
                let charset = intended(document, reader, reader.charset());
                let labels = Labels::of(
                    document,
                    reader,
                    charset,
                    issues.has_non_ascii || !issues.is_complete && is_beyond_ascii(document),
                );
                let mixed = content::mixed(reader, charset);
                let list = mixed.into_iter().chain(content::stored(document, issues));
                Self {
                    list: list.chain(labels.causes()).collect(),
                    charset: (!document.input.is_decoded()).then_some(charset),
                    is_misread_by_browser: false,
                }
            }
        };
        causes.list.sort_by_key(|cause| cause.kind);
        for cause in causes.list.iter_mut().filter(|_| is_chosen) {
            cause.effect +=
                &format!(" This rests on the choice to read it as {}.", reader.charset());
        }
        causes
    }

    /// Those that need no survey: the declarations of the best reading, and a second encoding.
    pub fn known(document: &Document, reader: &Reader) -> Vec<RootCause> {
        let ladder = &document.ladder;
        let has_labels =
            document.is_page() || ladder.essence.is_some() || !ladder.evidence.is_empty();
        let charset = intended(document, reader, document.reading(None));
        let labels = (has_labels && document.best.is_some()).then(|| {
            Labels::of(document, reader, charset, example::first_beyond_ascii(reader).is_some())
        });
        let labels = labels.iter().flat_map(Labels::causes);
        content::mixed(reader, charset).into_iter().chain(labels).collect()
    }

    pub fn of_kind(&self, kind: CauseKind) -> Option<&RootCause> {
        self.list.iter().find(|cause| cause.kind == kind)
    }
}

/// Whether its sample has shown that already.
pub fn is_beyond_ascii(document: &Document) -> bool {
    document.guess.as_ref().is_ok_and(|guess| guess.basis != Basis::Ascii)
}

/// Of two encodings, the one to keep: UTF-8 if anything declares it, and else the `main` one.
fn intended(document: &Document, reader: &Reader, main: Charset) -> Charset {
    let has_utf8 = reader.mix().is_some_and(|mix| mix.charsets().any(|own| own == Charset::UTF_8));
    let is_named = document.ladder.evidence.iter().any(|item| item.charset == Some(Charset::UTF_8));
    if has_utf8 && is_named { Charset::UTF_8 } else { main }
}

/// With its line and column.
pub fn symptom_at(reader: &Reader, span: Span, problem: Problem, detail: Detail) -> Symptom {
    let position = BlockStart::default().after(&reader.text(Span::new(0, span.start)).text);
    let (line, column) = (position.lines.line(), position.column + 1);
    Symptom { problem, span, line, column, place: Place::Line(line), detail }
}
