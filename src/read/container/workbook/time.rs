//! Dates, times and durations, as `2025-03-17 14:05:09.25` and `-36:00:00`.

use std::sync::LazyLock;

use regex::Regex;

/// In microseconds.
const SECOND: i64 = 1_000_000;
const DAY: i64 = 86_400 * SECOND;
/// In days, as far as a date of four digits goes and a little more.
const LARGEST_SERIAL: f64 = 3e6;
/// The serial number of 1900-03-01, from which on Excel and LibreOffice agree.
const FIRST_AGREED: i64 = 61;

/// How a workbook counts its days.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Epoch {
    /// 1 is 1900-01-01, and that year has a 29 February.
    Excel,
    /// 0 is 1899-12-30.
    Calc,
    /// 0 is 1904-01-01.
    Mac,
}

impl Epoch {
    pub fn of(is_1904: bool, is_from_calc: bool) -> Self {
        match (is_1904, is_from_calc) {
            (true, _) => Self::Mac,
            (_, true) => Self::Calc,
            _ => Self::Excel,
        }
    }

    fn date(self, day: i64) -> Option<String> {
        let since_1899 = match self {
            Self::Mac => day + 1462,
            Self::Excel if day == FIRST_AGREED - 1 => return Some("1900-02-29".into()),
            // Excel has no earlier days, so those were written by a program that counts as Calc does.
            Self::Excel if (1..FIRST_AGREED).contains(&day) => day + 1,
            Self::Excel | Self::Calc => day,
        };
        // Years that start in March, in cycles of 400, put each leap day last.
        let since_year_0 = since_1899 + 693_899;
        let (cycle, in_cycle) =
            (since_year_0.div_euclid(146_097), since_year_0.rem_euclid(146_097));
        let year = (in_cycle - in_cycle / 1460 + in_cycle / 36_524 - in_cycle / 146_096) / 365;
        let in_year = in_cycle - (365 * year + year / 4 - year / 100);
        let month = (5 * in_year + 2) / 153;
        let (year, day) = (400 * cycle + year + month / 10, in_year - (153 * month + 2) / 5 + 1);
        (1..=9999)
            .contains(&year)
            .then(|| format!("{year:04}-{:02}-{day:02}", (month + 2) % 12 + 1))
    }
}

/// What a number format shows of a time.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Clock {
    pub has_day: bool,
    /// Whether its hours go on past 24.
    pub is_elapsed: bool,
    /// Whether it shows less than a millisecond. Otherwise that is the noise of a float.
    pub is_fine: bool,
}

/// `None` for a number that is too large for a date.
pub(super) fn of_serial(serial: f64, clock: Clock, epoch: Epoch) -> Option<String> {
    let unit = if clock.is_fine { 1 } else { 1000 };
    let days = (serial.abs() < LARGEST_SERIAL).then(|| serial.floor())?;
    let time = days as i64 * DAY + ((serial - days) * (DAY / unit) as f64).round() as i64 * unit;
    // A format without days may hide a date, or else the whole days of a sum of hours.
    if clock.is_elapsed || !clock.has_day && time < 366 * DAY {
        return Some(duration(time));
    }
    let date = epoch.date(time.div_euclid(DAY))?;
    Some(match time.rem_euclid(DAY) {
        0 => date,
        time => format!("{date} {}", duration(time)),
    })
}

fn duration(micros: i64) -> String {
    let (sign, seconds) = (if micros < 0 { "-" } else { "" }, (micros / SECOND).abs());
    let fraction = format!(".{:06}", (micros % SECOND).abs());
    format!(
        "{sign}{:02}:{:02}:{:02}{}",
        seconds / 3600,
        seconds / 60 % 60,
        seconds % 60,
        fraction.trim_end_matches('0').trim_end_matches('.')
    )
}

pub(super) fn of_iso_date(text: &str) -> String {
    text.strip_suffix("T00:00:00").unwrap_or(text).replacen('T', " ", 1).trim_start().into()
}

/// For one such as `PT36H`. `None` if it has months or years, which have no length in hours.
pub(super) fn of_iso_duration(text: &str) -> Option<String> {
    static SHAPE: LazyLock<Regex> = LazyLock::new(|| {
        let [days, hours, minutes, seconds] =
            ['D', 'H', 'M', 'S'].map(|unit| format!("(?:([0-9.]+){unit})?"));
        Regex::new(&format!("^-?P(?:0+Y)?(?:0+M)?{days}(?:T{hours}{minutes}{seconds})?$"))
            .expect("the pattern is valid")
    });
    let mut micros = 0.0;
    for (part, unit) in
        SHAPE.captures(text)?.iter().skip(1).zip([DAY, 3600 * SECOND, 60 * SECOND, SECOND])
    {
        micros += part.map_or(Ok(0.0), |part| part.as_str().parse::<f64>()).ok()? * unit as f64;
    }
    let sign = if text.starts_with('-') { -1 } else { 1 };
    (micros < LARGEST_SERIAL * DAY as f64).then(|| duration(sign * micros.round() as i64))
}

#[cfg(test)]
mod tests {
    use super::*;

    const DATE: Clock = Clock { has_day: true, is_elapsed: false, is_fine: false };

    #[test]
    fn each_epoch_counts_its_own_days() {
        for (serial, epoch, text) in [
            (45351.75, Epoch::Excel, "2024-02-29 18:00:00"),
            (45351.999999999, Epoch::Excel, "2024-03-01"),
            (59.0, Epoch::Excel, "1900-02-28"),
            (59.0, Epoch::Calc, "1900-02-27"),
            (-18260.75, Epoch::Excel, "1849-12-31 06:00:00"),
            (0.5, Epoch::Mac, "1904-01-01 12:00:00"),
            (2958465.0, Epoch::Excel, "9999-12-31"),
        ] {
            assert_eq!(of_serial(serial, DATE, epoch).as_deref(), Some(text));
        }
        assert_eq!(
            [2958466.0, -1e300, f64::NAN].map(|serial| of_serial(serial, DATE, Epoch::Excel)),
            [None, None, None]
        );
    }

    #[test]
    fn a_duration_keeps_its_sign_and_its_fraction() {
        let of = |days| of_serial(days, Clock::default(), Epoch::Mac).unwrap();
        assert_eq!(
            [-1.0 / 48.0, 1.5, 1.25 / 86400.0].map(of),
            ["-00:30:00", "36:00:00", "00:00:01.25"]
        );
        assert_eq!(of_iso_duration("-P1DT12H00M00.5S").as_deref(), Some("-36:00:00.5"));
        assert_eq!(of_iso_duration("P2M"), None);
    }
}
