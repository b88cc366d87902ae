//! Numbers as people write them, with either decimal mark and with thousands marks.

use serde::{Deserialize, Serialize};

/// That a workbook can show.
const MOST_DECIMALS: usize = 30;
/// Beside the sign that is not the decimal mark.
const THOUSANDS_MARKS: &str = " \u{A0}\u{202F}'’";

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum DecimalMark {
    Point,
    Comma,
}

impl DecimalMark {
    /// Its own sign, and the one that marks thousands beside it.
    pub fn signs(self) -> [char; 2] {
        match self {
            Self::Point => ['.', ','],
            Self::Comma => [',', '.'],
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Number {
    pub value: f64,
    pub digits: usize,
    pub decimals: usize,
    pub is_grouped: bool,
}

impl Number {
    /// `1e-05` and `0.30000000000000004` are just what a workbook stores, though it shows fewer digits.
    fn as_programs_print(cell: &str) -> Option<Self> {
        let has_power = cell.contains("e-") || cell.contains("e+");
        let value: f64 = (has_power || cell.len() > KEPT_DIGITS && cell.contains('.'))
            .then(|| cell.parse().ok())??;
        let plain = value.to_string();
        let decimals = plain.split_once('.').map_or(0, |(_, decimals)| decimals.len());
        let is_exact = (has_power || plain == cell)
            && value.abs() < 10_f64.powi(SHOWN_DIGITS as i32)
            && decimals <= MOST_DECIMALS;
        is_exact.then_some(Self { value, digits: KEPT_DIGITS, decimals, is_grouped: false })
    }

    /// `None` also for what a spreadsheet would not show as it is written, such as `007`.
    pub fn read(cell: &str, mark: DecimalMark) -> Option<Self> {
        let cell = cell.trim();
        let unsigned = cell.strip_prefix(['-', '−']).unwrap_or(cell);
        if let Some(number) = Self::as_programs_print(cell).filter(|_| mark == DecimalMark::Point) {
            return Some(number);
        }
        let (whole, decimals) = split(unsigned, mark)?;
        let digits: String = whole.chars().filter(char::is_ascii_digit).collect();
        let (is_grouped, is_negative) = (digits.len() < whole.len(), unsigned.len() < cell.len());
        let value: f64 = format!("{digits}.{decimals}").parse().ok()?;
        let is_kept = (digits == "0" || !digits.starts_with('0'))
            && !(is_negative && value == 0.0 && decimals.is_empty())
            && (is_grouped || !decimals.is_empty() || digits.len() <= SHOWN_DIGITS)
            && digits.len() + decimals.len() <= KEPT_DIGITS;
        is_kept.then_some(Self {
            value: if is_negative { -value } else { value },
            digits: digits.len() + decimals.len(),
            decimals: decimals.len(),
            is_grouped,
        })
    }
}

/// What comes before the decimal mark and after it, if `text` has the shape of a number.
pub(super) fn split(text: &str, mark: DecimalMark) -> Option<(&str, &str)> {
    let is_digits = |part: &str| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit());
    let [own, other] = mark.signs();
    let (whole, decimals) = match text.split_once(own) {
        Some((whole, decimals)) => is_digits(decimals).then_some((whole, decimals))?,
        None => (text, ""),
    };
    let Some(sign) = whole.chars().find(|c| !c.is_ascii_digit()) else {
        return is_digits(whole).then_some((whole, decimals));
    };
    let groups: Vec<_> =
        (sign == other || THOUSANDS_MARKS.contains(sign)).then(|| whole.split(sign).collect())?;
    let [first, middle @ .., last] = &groups[..] else { return None };
    // India groups by twos above the thousands.
    let is_regular = [3, 2]
        .iter()
        .any(|&len| first.len() <= len && middle.iter().all(|group| group.len() == len));
    (is_regular
        && last.len() == 3
        && !first.starts_with('0')
        && groups.iter().all(|group| is_digits(group)))
    .then_some((whole, decimals))
}

pub(super) const KEPT_DIGITS: usize = 15;

pub(super) const SHOWN_DIGITS: usize = 11;

#[cfg(test)]
mod tests {
    use super::DecimalMark::*;
    use super::*;

    fn values(cell: &str) -> [Option<f64>; 2] {
        [Point, Comma].map(|mark| Number::read(cell, mark).map(|number| number.value))
    }

    #[test]
    fn each_mark_gives_its_value() {
        assert_eq!(values("4.750"), [Some(4.75), Some(4750.0)]);
        assert_eq!(values(" −7.654,3"), [None, Some(-7654.3)]);
        assert_eq!(values("12,34,567.5"), [Some(1234567.5), None]);
        assert_eq!(values("9\u{202F}870,25"), [None, Some(9870.25)]);
        assert_eq!(
            [values("1e-05")[0], values("0.30000000000000004")[0]],
            [Some(1e-5), Some(0.1 + 0.2)]
        );
        assert_eq!(values("0.125"), [Some(0.125), None]);
    }

    #[test]
    fn what_would_not_look_the_same_is_no_number() {
        for cell in [
            "",
            "-",
            "007",
            "+1",
            "1.",
            ".5",
            "-0",
            "1e3",
            "1.2.3",
            "123456789012",
            "0.12345678901234567891",
        ] {
            assert_eq!(values(cell), [None, None], "{cell}");
        }
    }
}
