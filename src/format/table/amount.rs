//! Money and percentages: a number, and the signs around it.

use super::{DecimalMark, Number};

/// Those that are written in letters.
const CURRENCIES: &str = "EUR USD GBP CHF JPY CNY INR CAD AUD NZD SEK NOK DKK PLN CZK HUF RON RUB UAH \
    TRY BRL MXN ZAR KRW zł Kč kr kr. Ft Fr. lei руб. руб грн Rs Rs. R$ US$ C$ A$ HK$ 円 元 원";

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Amount<'a> {
    /// Its value is the amount's: negative in brackets, and a hundredth of a percentage.
    pub number: Number,
    /// The currency or the percent sign, with any space towards the number.
    pub before: &'a str,
    pub after: &'a str,
    pub is_bracketed: bool,
}

impl<'a> Amount<'a> {
    /// A bare number is one too.
    pub fn read(cell: &'a str, mark: DecimalMark) -> Option<Self> {
        if let Some(number) = Number::read(cell, mark) {
            return Some(Self { number, before: "", after: "", is_bracketed: false });
        }
        let cell = cell.trim();
        // As SAP writes a negative amount. Without decimals it may mean "and more".
        if let Some(number) = cell.strip_suffix('-').and_then(|rest| Number::read(rest, mark)) {
            let is_negative = number.decimals > 0 && cell.starts_with(|c: char| c.is_ascii_digit());
            let number = Number { value: -number.value, ..number };
            return is_negative.then_some(Self {
                number,
                before: "",
                after: "",
                is_bracketed: false,
            });
        }
        let bracketed = cell.strip_prefix('(').and_then(|rest| rest.strip_suffix(')'));
        let unsigned = bracketed.or(cell.strip_prefix(['-', '−']));
        let (text, is_digit) = (unsigned.unwrap_or(cell), |c: char| c.is_ascii_digit());
        let (start, end) = (text.find(is_digit)?, text.rfind(is_digit)? + 1);
        let inner_sign = text[..start].strip_suffix(['-', '−']).filter(|_| unsigned.is_none());
        let (before, after) = (inner_sign.unwrap_or(&text[..start]), &text[end..]);
        let unit =
            Some([before, after].concat()).filter(|_| before.is_empty() || after.is_empty())?;
        let unit = unit.trim();
        let is_sign =
            |c| matches!(c, '$' | '£' | '¥' | '฿' | '＄' | '￥' | '\u{20A0}'..='\u{20C0}');
        let is_known = unit == "%"
            || unit.is_empty() && bracketed.is_some()
            || unit.strip_prefix(is_sign) == Some("")
            || CURRENCIES.split(' ').any(|known| known == unit);
        let mut number = is_known.then(|| Number::read(&text[start..end], mark))??;
        // `EUR100` may be a code, and where these signs come first a comma is never the decimal mark.
        let is_code = before.ends_with(|c: char| c.is_ascii_uppercase());
        let is_misread = ["$", "£", "¥", "₹", "US$"].contains(&before)
            && mark == DecimalMark::Comma
            && number.decimals == 3
            && !number.is_grouped;
        if unit == "%" {
            number.value = format!("{}e-2", number.value).parse().ok()?;
        }
        if unsigned.or(inner_sign).is_some() {
            number.value = -number.value;
        }
        let is_bracketed = bracketed.is_some();
        (!is_code && !is_misread).then_some(Self { number, before, after, is_bracketed })
    }

    /// With a decimal point, and with a decimal comma.
    pub fn read_both_ways(cell: &'a str) -> [Option<Self>; 2] {
        [DecimalMark::Point, DecimalMark::Comma].map(|mark| Self::read(cell, mark))
    }

    /// Whether it could be the number of a footnote or a dialling code.
    pub(super) fn is_only_bracketed(&self) -> bool {
        let Self { number, before, after, is_bracketed } = *self;
        is_bracketed
            && before.is_empty()
            && after.is_empty()
            && number.decimals == 0
            && !number.is_grouped
    }

    /// What makes a workbook show it as it is written.
    pub fn pattern(&self) -> String {
        let literal = |text: &str| match text.split_once('%') {
            _ if text.is_empty() => String::new(),
            Some((left, right)) => {
                format!("{}%{}", "\\ ".repeat(left.len().min(1)), "\\ ".repeat(right.len().min(1)))
            }
            None => format!("\"{text}\""),
        };
        let Number { decimals, is_grouped, .. } = self.number;
        let (whole, point) =
            (if is_grouped { "#,##0" } else { "0" }, if decimals > 0 { "." } else { "" });
        let pattern =
            [&literal(self.before), whole, point, &"0".repeat(decimals), &literal(self.after)]
                .concat();
        if self.is_bracketed { format!("{pattern};\\({pattern}\\)") } else { pattern }
    }
}

#[cfg(test)]
mod tests {
    use super::DecimalMark::*;
    use super::*;

    #[test]
    fn an_amount_keeps_its_value_and_its_look() {
        for (cell, mark, value, pattern) in [
            ("1.234,50 €", Comma, 1234.5, "#,##0.00\" €\""),
            ("$1,200", Point, 1200.0, "\"$\"#,##0"),
            ("-£3.5", Point, -3.5, "\"£\"0.0"),
            ("CHF -7", Point, -7.0, "\"CHF \"0"),
            ("12,3 %", Comma, 0.123, "0.0\\ %"),
            ("1.003,50-", Comma, -1003.5, "#,##0.00"),
            ("(45.00)", Point, -45.0, "0.00;\\(0.00\\)"),
        ] {
            let amount = Amount::read(cell, mark).unwrap();
            assert_eq!((amount.number.value, &*amount.pattern()), (value, pattern));
        }
    }

    #[test]
    fn what_only_looks_like_one_is_none() {
        for cell in [
            "$1,200", "5 kg", "60-", "-1,5-", "EUR100", "(030)", "$5%", "(-5)", "--5 €", "5-7 %",
            "€", "A1",
        ] {
            assert_eq!(Amount::read(cell, Comma), None, "{cell}");
        }
    }
}
