//! What Excel does to a cell when it opens a CSV. `docs/spreadsheets.md` gives the sources.

use std::sync::LazyLock;

use regex::bytes::Regex;

use super::number::{KEPT_DIGITS, SHOWN_DIGITS};
use super::{DecimalMark, Marks, looks_like_formula, number};

pub const MOST_ROWS: u64 = 1_048_576;
pub const MOST_COLUMNS: usize = 16_384;
pub const MOST_CHARACTERS: usize = 32_767;
pub const MONTHS: [&str; 12] = [
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
];

/// Excel has no number beyond 1E+308, and leaves such a cell as text.
static POWER_OF_TEN: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"^[0-9]+([.,][0-9]+)?[eE][-+]?([0-2]?[0-9]{1,2}|30[0-7])$")
        .expect("the pattern is valid")
});
static TIME: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?i-u)^[0-9]{1,4}(:[0-9]{1,2}){1,2}( [ap]m?)?$").expect("the pattern is valid")
});

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Limit {
    Rows,
    Columns,
    Characters,
}

impl Limit {
    pub fn exceeded_by(rows: u64, columns: usize) -> Option<Self> {
        (rows > MOST_ROWS)
            .then_some(Self::Rows)
            .or((columns > MOST_COLUMNS).then_some(Self::Columns))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Hazard {
    Formula,
    HiddenFormula,
    LeadingZeros,
    PlusSign,
    LostDigits,
    Scientific,
    Date,
    Time,
    LongCell,
}

/// For a cell in a file with this `separator`.
pub fn hazard(cell: &str, separator: u8) -> Option<Hazard> {
    marked_hazard(cell, Marks::of(cell), separator)
}

/// The same, where the cell's `marks` are known. They tell most cells to be harmless.
#[inline]
pub fn marked_hazard(cell: &str, marks: Marks, separator: u8) -> Option<Hazard> {
    let is_harmless = match cell.as_bytes() {
        [] => true,
        _ if cell.len() > MOST_CHARACTERS || marks.may_hide_formula(separator) => false,
        [b'1'..=b'9', ..] => cell.len() <= SHOWN_DIGITS && marks.is_only_digits_and_points(),
        [first, ..] if first.is_ascii_alphabetic() => !starts_like_a_month(cell.as_bytes()),
        [first, ..] => !first.is_ascii() && !looks_like_formula(cell),
    };
    if is_harmless { None } else { find_hazard(cell, separator) }
}

#[inline]
fn starts_like_a_month(cell: &[u8]) -> bool {
    let [first, second, third, ..] = *cell else { return false };
    let start = [first | 0x20, second | 0x20, third | 0x20];
    MONTHS.iter().any(|month| month.as_bytes().first_chunk() == Some(&start))
}

fn find_hazard(cell: &str, separator: u8) -> Option<Hazard> {
    let signed = cell.trim_ascii().as_bytes();
    let bytes = match signed {
        [b'-', rest @ ..]
            if rest.first().is_some_and(u8::is_ascii_digit) && !looks_like_formula(cell) =>
        {
            rest
        }
        _ => signed,
    };
    let digits = bytes.iter().take_while(|byte| byte.is_ascii_digit()).count();
    let is_number = |bytes: &[u8]| !bytes.is_empty() && bytes.iter().all(u8::is_ascii_digit);
    if cell.len() > MOST_CHARACTERS && cell.encode_utf16().count() > MOST_CHARACTERS {
        return Some(Hazard::LongCell);
    }
    match bytes.split_at(digits) {
        ([], []) => None,
        ([b'0', _, ..], []) if digits <= KEPT_DIGITS => Some(Hazard::LeadingZeros),
        (_, []) if digits > KEPT_DIGITS => Some(Hazard::LostDigits),
        (_, []) => (digits > SHOWN_DIGITS).then_some(Hazard::Scientific),
        ([b'0', _, ..], [b'.', rest @ ..]) if is_number(rest) => Some(Hazard::LeadingZeros),
        ([_, ..], [b'.' | b',', rest @ ..]) if is_number(rest) => {
            (bytes.len() > KEPT_DIGITS && has_too_many_digits(cell)).then_some(Hazard::LostDigits)
        }
        ([_, ..], [b'.' | b',', ..]) if bytes.len() > KEPT_DIGITS && has_too_many_digits(cell) => {
            Some(Hazard::LostDigits)
        }
        ([_, ..], [b'.' | b',' | b'e' | b'E', ..]) if POWER_OF_TEN.is_match(bytes) => {
            Some(Hazard::Scientific)
        }
        ([_, ..], [b':', ..]) if TIME.is_match(signed) => Some(Hazard::Time),
        _ if looks_like_formula(cell) => Some(Hazard::Formula),
        ([], [b'+', b'0'..=b'9', ..]) => Some(Hazard::PlusSign),
        _ if bytes.len() <= 14
            && (digits > 0 || starts_like_a_month(bytes))
            && (date(cell.trim_ascii()).is_some() || short_date(cell.trim_ascii()).is_some()) =>
        {
            Some(Hazard::Date)
        }
        _ => hidden_formulas(cell, separator).next().map(|_| Hazard::HiddenFormula),
    }
}

/// Zeros at either end lose nothing.
fn has_too_many_digits(cell: &str) -> bool {
    let unsigned = cell.trim_ascii().trim_start_matches('-');
    let digits = unsigned.trim_matches(['0', '.', ',']).bytes().filter(u8::is_ascii_digit);
    digits.count() > KEPT_DIGITS
        && [DecimalMark::Point, DecimalMark::Comma]
            .iter()
            .any(|&mark| number::split(unsigned, mark).is_some())
}

/// `cell` with a `'` before each call of a function or a program that another separator would uncover.
pub fn with_hidden_calls_guarded(cell: &str, separator: u8) -> Option<String> {
    let last_call = memchr::memrchr2(b'(', b'|', cell.as_bytes())?;
    let (mut guarded, mut copied) = (String::new(), 0);
    for start in hidden_formulas(cell, separator).take_while(|&start| start < last_call) {
        let name = cell[start..].trim_start_matches('"');
        let end = name[..name.floor_char_boundary(256)].find(['(', '|', '\r', '\n', ',', ';']);
        // In `+49 (0)30`, a bracket calls nothing.
        let is_call = end.is_some_and(|end| {
            name[end..].starts_with(['(', '|'])
                && name[..end].trim_end().ends_with(char::is_alphabetic)
        });
        if is_call
            || name.starts_with('=') && end.is_some_and(|end| name[end..].starts_with(['(', '|']))
        {
            guarded.extend([&cell[copied..start], "'"]);
            copied = start;
        }
    }
    (copied > 0).then(|| guarded + &cell[copied..])
}

/// Where each starts. Quotes do not help: with another separator, they are not at the start of a cell.
fn hidden_formulas(cell: &str, separator: u8) -> impl Iterator<Item = usize> {
    let searched = if Marks::of(cell).may_hide_formula(separator) { cell } else { "" };
    let starts = searched.bytes().enumerate().filter(move |&(_, byte)| {
        matches!(byte, b',' | b';' | b'\t' | b'|' | b'\n' | b'\r') && byte != separator
    });
    let is_live = move |&(index, byte): &(usize, u8)| {
        let part = cell[index + 1..].trim_start_matches('"');
        // After a space it is prose, and a dash that starts a line is a bullet.
        let is_prose = part.starts_with([' ', '\t', '\r', '\n'])
            || byte < b' ' && byte != b'\t' && part.starts_with("- ");
        !is_prose
            && looks_like_formula(
                part[..part.floor_char_boundary(64)]
                    .split([',', ';', '\t', '|', '\r', '\n'])
                    .next()
                    .unwrap_or_default(),
            )
    };
    starts.filter(is_live).map(|(index, _)| index + 1)
}

/// From 1, for an English name or its usual short form.
pub(super) fn month_named(name: &str) -> Option<usize> {
    let is_it = |month: &&str| {
        month.get(..name.len()).is_some_and(|start| start.eq_ignore_ascii_case(name))
            && (name.len() == 3 || name.len() == month.len() || name.eq_ignore_ascii_case("sept"))
    };
    Some(MONTHS.iter().position(is_it)? + 1)
}

/// One of up to two digits, or a year.
fn date_part(text: &str) -> Option<u32> {
    let number = text.parse().ok().filter(|_| text.starts_with(|c: char| c.is_ascii_digit()))?;
    (text.len() <= 2 || text.len() == 4 && number >= 1900).then_some(number)
}

/// The month from 1 and the day or year, for `SEPT2`, `2-Mar`, `1-2`, `1/2024` and the like.
pub fn date(cell: &str) -> Option<(usize, u32)> {
    let (first, second) = match cell.split_once(['-', '/']) {
        Some(parts) => parts,
        None => cell.split_at(cell.find(|c: char| c.is_ascii_digit())?),
    };
    match (date_part(first), date_part(second)) {
        (Some(month @ 1..=12), Some(rest @ 1..)) => Some((month as usize, rest)),
        (Some(rest @ (13..=31 | 1900..)), Some(month @ 1..=12)) => Some((month as usize, rest)),
        (None, Some(rest @ 1..)) => Some((month_named(first)?, rest)),
        (Some(day @ 1..=31), None) => Some((month_named(second)?, day)),
        _ => None,
    }
}

/// The month, day and year for `1-2-3`. With a year of four digits, it is meant as a date.
pub fn short_date(cell: &str) -> Option<[u32; 3]> {
    let (first, rest) = cell.split_once(['-', '/'])?;
    let (second, third) = rest.split_once(['-', '/'])?;
    let (month, day, year) = match [date_part(first)?, date_part(second)?, date_part(third)?] {
        [month @ 1..=12, day @ 1..=31, year @ ..100]
        | [day @ 13..=31, month @ 1..=12, year @ ..100] => (month, day, year),
        _ => return None,
    };
    Some([month, day, year + if year < 30 { 2000 } else { 1900 }])
}

#[cfg(test)]
mod tests {
    use super::Hazard::*;
    use super::*;

    #[test]
    fn each_hazard_is_found_with_what_excel_shows() {
        for (cell, expected, shown) in [
            ("00501", LeadingZeros, "501"),
            ("+4930123", PlusSign, "4930123"),
            ("5500005555555559", LostDigits, "5.50001E+15"),
            ("4006381333931", Scientific, "4.00638E+12"),
            ("12E3", Scientific, "1.20E+04"),
            ("MARCH1", Date, "1-Mar"),
            ("3/4", Date, "4-Mar"),
            ("10-50", Date, "Oct-50"),
            ("7.25e2", Scientific, "7.25E+02"),
            ("3E120", Scientific, "3.00E+120"),
            ("9:05", Time, "9:05"),
            ("4-5-6", Date, "4/5/2006"),
            ("11/2031", Date, "Nov-31"),
            ("2031-11", Date, "Nov-31"),
            ("98765432109876.54", LostDigits, "9.87654E+13"),
            ("a;=cmd", HiddenFormula, "a;=cmd"),
            ("a\n=cmd", HiddenFormula, "a\n=cmd"),
            ("-007", LeadingZeros, "-7"),
        ] {
            assert_eq!(
                (hazard(cell, b','), expected.shown(cell).as_str()),
                (Some(expected), shown)
            );
        }
    }

    #[test]
    fn the_marks_clear_no_cell_that_has_a_hazard() {
        let cells = "(0|1|25|2031|99999|\\.|,|;|-|/|:|e|Mar|SEPT|x|=| |\t|\n|é|＝|\u{a0}){0,6}";
        let run = crate::seeded(5_000).run(&cells, |cell| {
            proptest::prop_assert_eq!(hazard(&cell, b','), find_hazard(&cell, b','));
            Ok(())
        });
        run.unwrap();
    }

    #[test]
    fn ordinary_cells_have_none() {
        for cell in [
            "0",
            "0.5",
            "-3",
            "2024-05-01",
            "MARK1",
            "40-50",
            "a; -b",
            "buy:\n- tea",
            "x;-5",
            "E5",
            "茶",
            "",
            "1,5",
            "1E400",
            "1.2.3",
            "40-50-60",
            "12:3a",
            "0.50000000000000000",
        ] {
            assert_eq!(hazard(cell, b','), None, "{cell}");
        }
    }
}
