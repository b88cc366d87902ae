//! The syntax of each format: a text split into values, and changed values written back.

mod byte_literals;
mod code;
mod flaw;
mod folded;
mod json;
mod keys;
mod lines;
mod literal;
mod markup;
mod needs;
pub mod page;
mod path;
mod python;
mod quoting;
mod rewritten;
mod seam;
mod segments;
mod serialised;
mod sql;
mod structured;
pub mod table;
mod toml;
mod value;
mod yaml;

use dyn_clone::DynClone;
pub use flaw::{Flaw, FlawKind, PageFault, RowFix, SyntaxFault};
pub use folded::escaped_for_java;
pub use keys::{Equality, Key, KeyPart, quoted_keys};
pub use lines::{Unsplit, by_lines};
pub use markup::selector::selector_at;
pub use needs::Need;
pub use path::{DEEPEST, Path};
pub use quoting::Leeway;
pub use rewritten::{Replacement, RewrittenText, replaced};
pub use seam::LONGEST_WHOLE;
pub use segments::{MendedRow, RowSpan, Segments};
pub use sql::{CHOICES, OUTSIDE_ROWS};
pub use structured::LONGEST_HELD;
use table::Dialect;
pub use value::{Kin, Label, Place, Role, Value, keeps_reserved};

use crate::base::span::Span;
use crate::identify::evidence::Media;
use crate::identify::request::Opened;

type Recogniser = fn(&Clues) -> Option<Box<dyn Segmenter>>;

/// Each is asked in turn. A text that none of them recognises is taken line by line.
const FORMATS: &[Recogniser] = &[
    table::recognise,
    python::recognise,
    toml::recognise,
    yaml::recognise,
    folded::recognise,
    code::recognise,
    sql::recognise,
    markup::html::recognise,
    markup::xml::recognise,
    json::recognise,
];

/// What follows the text that a segmenter is given.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    More,
    /// There is more, but nobody will look at it.
    Cut,
    Last,
}

/// Splits a text into values, a stretch at a time. All that lies between values passes through.
pub trait Segmenter: DynClone + Send + Sync {
    /// Goes on from where the last call stopped, and gives how much of `text` it has dealt with.
    /// The rest comes again with more after it, so it must be bounded. The values must not depend on
    /// where the stretches end, which is never inside a CRLF.
    fn segment(&mut self, text: &str, ending: Ending, out: &mut Segments) -> usize;

    /// Comes before the first of several stretches, for a syntax that only all of a text shows. Having
    /// seen it, the segmenter can give its values a stretch at a time, and need not hold them all.
    /// `read` gives the text up to its `ending`, unless that has more than so many bytes.
    fn look_ahead(&mut self, _ending: Ending, _read: &dyn Fn(usize) -> Option<String>) {}

    /// Appends what has to stand in place of `value.written` for the value to be `new`.
    fn write(&self, value: &Value, new: &RewrittenText, out: &mut String) {
        new.write(value, out);
    }

    /// The characters that cannot be added to `value` or taken from it without changing the syntax.
    fn reserved(&self, value: &Value) -> &str {
        value.reserved()
    }

    /// Whether a program may read the text, so that cleaning could change its meaning.
    fn is_code(&self) -> bool;

    fn is_dump(&self) -> bool {
        false
    }

    /// Whether a fresh one finds roughly the right values from the start of any line.
    fn starts_at_any_line(&self) -> bool {
        false
    }

    /// How the table is split, if the values are cells.
    fn dialect(&self) -> Option<&Dialect> {
        None
    }
}

/// What a format is recognised by.
pub struct Clues<'a> {
    opened: &'a Opened,
    /// The separator that the user has named.
    separator: Option<u8>,
    /// The first few lines.
    pub start: String,
}

impl<'a> Clues<'a> {
    pub fn new(opened: &'a Opened, separator: Option<u8>) -> Self {
        const START_BYTES: u64 = 4 << 10;
        Self { opened, separator, start: opened.reader.text(Span::at(0, START_BYTES)).text }
    }

    fn media(&self) -> Media {
        self.opened.document.ladder.media
    }

    /// `extensions` has spaces between them. A header that names a format outranks the name.
    fn has_extension(&self, extensions: &str) -> bool {
        let name = self.opened.reader.source().origin().file_name();
        let own = name.and_then(|name| name.extension()).unwrap_or_default();
        let is_overruled = self.opened.document.ladder.essence.is_some() && self.media().is_code();
        !is_overruled && extensions.split_whitespace().any(|known| own.eq_ignore_ascii_case(known))
    }

    /// The segmenter that leaves the text in its own format.
    pub fn segmenter(&self) -> Box<dyn Segmenter> {
        let recognised = FORMATS.iter().find_map(|recognise| recognise(self));
        recognised.unwrap_or_else(|| Box::new(code::lines_of_any_text(self)))
    }
}
