//! One line of `mojiscope check --json`.

use serde::Serialize;

#[derive(Serialize)]
pub(super) struct CheckLine<'a> {
    pub path: &'a str,
    /// The name of the member that it is in.
    pub member: Option<&'a str>,
    pub kind: &'static str,
    pub start: u64,
    pub end: u64,
    pub line: u64,
    pub column: u64,
    pub cell: Option<String>,
    pub place: String,
    pub note: &'a str,
    /// The cleaning step that mends it.
    pub fix: Option<&'static str>,
}
