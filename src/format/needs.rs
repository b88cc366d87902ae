//! What the programs that read some kinds of file need, in order to read one right once it is converted.

use super::Clues;

/// Without a byte order mark, these are read in the system's code page.
const MARKED: &str = "ps1 psm1 psd1 ahk au3 iss isl nsi nsh aspx ascx master cshtml vbhtml";
/// These are read as ISO-8859-1, unless they have a mark or name their encoding.
const MARKED_UNLESS_NAMED: &str = "jsp jspf tag";
/// Their readers do not take UTF-8.
const NEVER_UTF8: &str = "bat cmd reg inf vbs wsf rc bas frm rtf ofx qfx";

/// Their source is UTF-8 by definition, though Python's can name another encoding.
const ALWAYS_UTF8: [(&str, &str); 8] = [
    ("py pyw pyi", "Python"),
    ("rs", "Rust"),
    ("go", "Go"),
    ("toml", "TOML"),
    ("swift", "Swift"),
    ("dart", "Dart"),
    ("zig", "Zig"),
    ("ex exs", "Elixir"),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Need {
    Mark,
    /// It has to stay in the encoding that it is in.
    OwnEncoding,
    /// It would have to, but is in two. Converting it changes strings, from this line on.
    Consent {
        line: u64,
    },
    /// All beyond ASCII is written as `\u00e9`, which Java reads right from any stream.
    Escapes,
}

impl Clues<'_> {
    pub fn language_needing_utf8(&self) -> Option<&'static str> {
        let first_line =
            self.start.trim_start_matches('\u{FEFF}').lines().next().unwrap_or_default();
        let of_script =
            (first_line.starts_with("#!") && first_line.contains("python")).then_some("Python");
        ALWAYS_UTF8
            .iter()
            .find(|(extensions, _)| self.has_extension(extensions))
            .map(|own| own.1)
            .or(of_script)
    }

    /// `None` also for a file that is in UTF-8 already.
    pub fn need(&self) -> Option<Need> {
        let names_encoding = || self.opened.document.own_charset.is_some();
        let is_for_sql_server =
            || ["[dbo].", "SET ANSI_NULLS"].iter().any(|sign| self.start.contains(sign));
        let is_mixed = self.opened.reader.mix().is_some();
        Some(match () {
            () if self.opened.reader.is_utf8() => return None,
            () if self.has_extension(NEVER_UTF8) && !is_mixed => Need::OwnEncoding,
            () if let Some(line) = self.first_byte_literal() => {
                if is_mixed {
                    Need::Consent { line }
                } else {
                    Need::OwnEncoding
                }
            }
            () if self.has_extension("properties") => Need::Escapes,
            () if self.has_extension(MARKED)
                || self.has_extension(MARKED_UNLESS_NAMED) && !names_encoding()
                || self.has_extension("sql") && is_for_sql_server() =>
            {
                Need::Mark
            }
            () => return None,
        })
    }
}
