//! A cell's value as the text of a table, with all that it holds.

use calamine::Data;

use super::number_format::NumberFormat;
use super::time::{self, Clock, Epoch};

/// That a float is sure to keep.
const EXACT_DIGITS: usize = 15;

/// As a field of a CSV. `None` for an empty cell.
pub(super) fn written(data: &Data, format: Option<&NumberFormat>, epoch: Epoch) -> Option<String> {
    let of_float = |value: f64, clock: Option<Clock>| {
        let time = clock.and_then(|clock| time::of_serial(value, clock, epoch));
        time.unwrap_or_else(|| number((value + 0.0).to_string(), format))
    };
    let clock = format.and_then(NumberFormat::clock);
    Some(match data {
        Data::Empty => return None,
        Data::String(text) if text.is_empty() => return None,
        Data::Float(value) => of_float(*value, clock),
        Data::Int(value) => of_float(*value as f64, clock),
        Data::Bool(is_true) => is_true.to_string().to_uppercase(),
        Data::DateTime(time) => {
            let has_day = !time.is_duration() && !(0.0..1.0).contains(&time.as_f64());
            let usual = Clock { has_day, is_elapsed: time.is_duration(), is_fine: false };
            of_float(time.as_f64(), clock.or(Some(usual)))
        }
        Data::DateTimeIso(text) => quoted(&time::of_iso_date(text)),
        Data::DurationIso(text) => time::of_iso_duration(text).unwrap_or_else(|| quoted(text)),
        other => quoted(&other.to_string()),
    })
}

/// A number in `plain` form stays so, unless its format shows it as a code.
pub(super) fn number(plain: String, format: Option<&NumberFormat>) -> String {
    format.and_then(|format| format.code(&plain)).map_or(plain, |code| quoted(&code))
}

pub(super) fn quoted(text: &str) -> String {
    format!("\"{}\"", text.replace('"', "\"\""))
}

pub(super) fn is_long_integer(text: &str) -> bool {
    let digits = text.strip_prefix('-').unwrap_or(text);
    digits.len() > EXACT_DIGITS && digits.bytes().all(|byte| byte.is_ascii_digit())
}
