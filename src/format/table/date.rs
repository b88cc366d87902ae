//! Dates as people write them, each with the pattern that shows it the same way in a workbook.

use std::sync::LazyLock;

use regex::Regex;
use rust_xlsxwriter::ExcelDateTime;
use serde::{Deserialize, Serialize};

use super::hazard::month_named;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum DateOrder {
    DayFirst,
    MonthFirst,
}

pub struct Date {
    /// In days, as a workbook counts them.
    pub serial: f64,
    pub pattern: String,
    /// The year, the month and the day, and any time as it is written.
    parts: (u16, u8, u8, Option<String>),
}

impl Date {
    /// It needs a year of four digits. `order` decides only where the month is a number and the year is last.
    pub fn read(cell: &str, order: DateOrder) -> Option<Self> {
        static SHAPE: LazyLock<Regex> = LazyLock::new(|| {
            let part = "([0-9]{1,4}|[A-Za-z]{3,9})";
            Regex::new(&format!(r"^{part}([-/. ]|\. ){part}([-/. ]|[.,] )([0-9]{{1,4}})(?:[ T]([0-9]{{1,2}}):([0-9]{{2}})(?::([0-9]{{2}}))?)?$")).expect("the pattern is valid")
        });
        let found = SHAPE.captures(cell.trim())?;
        let parts = [&found[1], &found[3], &found[5]];
        let is_named = parts.map(|part| month_named(part).is_some());
        let [year, month, day] = match order {
            _ if is_named[0] => [2, 0, 1],
            _ if parts[0].len() == 4 => [0, 1, 2],
            DateOrder::MonthFirst if !is_named[1] => [2, 0, 1],
            DateOrder::DayFirst | DateOrder::MonthFirst => [2, 1, 0],
        };
        let is_regular = is_named[month] || found[2] == found[4] && &found[2] != " ";
        let month_number =
            month_named(parts[month]).map(|month| month as u8).or(parts[month].parse().ok())?;
        let year_number = parts[year].parse().ok().filter(|&year| year > 1900 && is_regular)?;
        let day_number = parts[day].parse().ok()?;
        let mut date = ExcelDateTime::from_ymd(year_number, month_number, day_number).ok()?;
        let mut codes = [""; 3];
        codes[year] = "yyyy";
        codes[month] = ["m", "mm", "mmm", "mmmm"][parts[month].len().min(4) - 1];
        codes[day] = ["d", "dd"].get(parts[day].len() - 1)?;
        let mut pattern =
            format!("{}\"{}\"{}\"{}\"{}", codes[0], &found[2], codes[1], &found[4], codes[2]);
        if let Some(hour) = found.get(6) {
            let second = found.get(8).map_or(Ok(0_u8), |second| second.as_str().parse()).ok()?;
            date = date
                .and_hms(
                    hour.as_str().parse().ok().filter(|&hour| hour < 24)?,
                    found[7].parse().ok().filter(|&minute| minute < 60)?,
                    second,
                )
                .ok()?;
            pattern += if found.get(8).is_some() { " hh:mm:ss" } else { " hh:mm" };
        }
        let time = found.get(6).map(|hour| cell.trim()[hour.start()..].into());
        Some(Self {
            serial: date.to_excel(),
            pattern,
            parts: (year_number, month_number, day_number, time),
        })
    }

    /// The year, month and day of a `cell` such as `2024-01-31` or `31.01.2024`, as most are. It is
    /// many times as quick as [`Self::read`]. `None` for any other shape, and `Some(None)` if it is no date.
    pub(super) fn of_usual_shape(cell: &str, order: DateOrder) -> Option<Option<(u16, u8, u8)>> {
        let (year, first, second, is_day_first) = match *cell.as_bytes() {
            [a, b, c, d, b'-', e, f, b'-', g, h] => ([a, b, c, d], [e, f], [g, h], false),
            [e, f, sign @ (b'.' | b'/' | b'-'), g, h, again, a, b, c, d] if sign == again => {
                ([a, b, c, d], [e, f], [g, h], order == DateOrder::DayFirst)
            }
            _ => return None,
        };
        let number = |digits: &[u8]| {
            digits.iter().try_fold(0, |sum: u16, digit| {
                digit.is_ascii_digit().then(|| sum * 10 + u16::from(digit - b'0'))
            })
        };
        let (year, first, second) = (number(&year)?, number(&first)? as u8, number(&second)? as u8);
        let (month, day) = if is_day_first { (second, first) } else { (first, second) };
        let is_leap = year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
        let days = match month {
            2 => 28 + u8::from(is_leap),
            4 | 6 | 9 | 11 => 30,
            _ => 31,
        };
        Some(
            (year > 1900 && (1..=12).contains(&month) && (1..=days).contains(&day))
                .then_some((year, month, day)),
        )
    }

    /// Whether `cell` is such as `31.03.25`. Its century is unknown, so it stays text.
    pub(super) fn has_short_year(cell: &str, order: DateOrder) -> bool {
        let Some(sign) = cell.chars().find(|c| "./-".contains(*c)) else { return false };
        let mut parts = cell.trim().split(sign);
        let numbers = [1, 1, 2].map(|shortest| {
            let part = parts.next().filter(|part| (shortest..=2).contains(&part.len()))?;
            part.parse::<u8>().ok()
        });
        let [Some(first), Some(second), Some(_)] = numbers else { return false };
        let (day, month) =
            if order == DateOrder::DayFirst { (first, second) } else { (second, first) };
        parts.next().is_none() && (1..=31).contains(&day) && (1..=12).contains(&month)
    }

    /// `cell` as year-month-day, with any time after it.
    pub fn in_iso_form(cell: &str, order: DateOrder) -> Option<String> {
        let (year, month, day, time) = match Self::of_usual_shape(cell, order) {
            Some(found) => found.map(|(year, month, day)| (year, month, day, None))?,
            None => Self::read(cell, order)?.parts,
        };
        Some(format!(
            "{year}-{month:02}-{day:02}{}",
            time.map(|time| format!(" {time}")).unwrap_or_default()
        ))
    }
}

#[cfg(test)]
mod tests {
    use super::DateOrder::*;
    use super::*;

    fn days(cell: &str) -> [Option<f64>; 2] {
        [DayFirst, MonthFirst].map(|order| Date::read(cell, order).map(|date| date.serial))
    }

    #[test]
    fn each_spelling_gives_the_same_day() {
        for cell in ["2024-02-29", "2024/2/29", "29 Feb 2024", "29-FEB-2024", "February 29, 2024"] {
            assert_eq!(days(cell), [Some(45351.0); 2], "{cell}");
        }
        assert_eq!(days("29. 2. 2024 18:00"), [Some(45351.75), None]);
        assert_eq!(days("02/01/2024"), [Some(45293.0), Some(45323.0)]);
    }

    #[test]
    fn what_is_no_day_is_no_date() {
        for cell in [
            "29.02.2023",
            "1-2-24",
            "1.2-2024",
            "1 2 2024",
            "1850-01-01",
            "2024-01-01 25:00",
            "2024-01-01T10:00Z",
        ] {
            assert_eq!(days(cell), [None, None], "{cell}");
        }
    }
}
