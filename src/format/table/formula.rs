//! Which cells a spreadsheet could run.

use std::sync::LazyLock;

use regex::Regex;

/// Whether a spreadsheet could run the cell, so that it needs a leading `'`.
#[inline]
pub fn looks_like_formula(cell: &str) -> bool {
    // No sign and no space starts with one of these.
    let is_letter =
        |first: &u8| first.is_ascii_alphanumeric() || matches!(first, 0xC3..=0xE0 | 0xE4..=0xEE);
    !cell.as_bytes().first().is_none_or(is_letter) && starts_with_sign(cell)
}

fn starts_with_sign(cell: &str) -> bool {
    static NUMBER_OR_LONE_SIGN: LazyLock<Regex> = LazyLock::new(|| {
        let digits = r"[0-9]+([., '\u{A0}\u{202F}][0-9]{2,3})*([.,][0-9]*)?|[.,][0-9]+";
        Regex::new(&format!(r"^ *[+-](\p{{Sc}}?({digits})([eE][+-]?[0-9]+)? ?[%\p{{Sc}}]?)? *$"))
            .expect("the pattern is valid")
    });
    cell.starts_with(['\t', '\r', '\n'])
        || cell
            .trim_start_matches(|c: char| c.is_whitespace() || c == '\0' || c == '\u{FEFF}')
            .starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠'])
            && !NUMBER_OR_LONE_SIGN.is_match(cell)
}
