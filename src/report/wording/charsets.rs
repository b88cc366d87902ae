//! Words for encodings and characters.

use std::fmt;

use crate::read::charset::{Charset, Content, Mix, NameError};
use crate::report::phrase;
use crate::text::unicode;
use crate::text::unicode::lines::LineEnds;

impl fmt::Display for NameError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
Self::Unknown => "Mojiscope knows no encoding by that name. Try one such as utf-8, windows-1252 or shift_jis",
Self::Forbidden => "Mojiscope cannot read that encoding, and neither can browsers",
})
    }
}

impl Mix {
    /// As in `UTF-8 and windows-1252`.
    pub fn names(&self) -> String {
        let mut names: Vec<_> = self.charsets().map(Charset::name).collect();
        let last = names.pop().unwrap_or_default();
        format!("{} and {last}", names.join(", "))
    }
}

impl LineEnds {
    /// The kinds seen so far, such as `LF and CRLF`.
    pub fn kinds(&self) -> String {
        let counted = ["LF", "CRLF", "CR"].into_iter().zip(self.counts());
        let seen: Vec<_> = counted.filter(|kind| kind.1 > 0).map(|kind| kind.0).collect();
        seen.join(" and ")
    }
}

/// The names of a unit's characters, or ours for bytes that are none.
pub fn unit_name(content: Content) -> String {
    match content {
        Content::Malformed => "malformed bytes".into(),
        Content::Escape => "escape sequence".into(),
        _ => content.chars().map(unicode::name).collect::<Vec<_>>().join(" + "),
    }
}

pub fn category(c: char) -> String {
    phrase::capitalised(&unicode::category_name(c).to_lowercase())
}
