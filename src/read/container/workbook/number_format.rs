//! What a number format adds to a value: that it is a time, or the zeros and signs of a code.
//!
//! Decimals, thousands marks, currencies and units only dress an amount, and are left out.

use super::time::Clock;

#[derive(Clone, Copy, PartialEq)]
enum FormatToken {
    /// `0`, `#` or `?`.
    Digit {
        pads: bool,
    },
    Literal(char),
}

/// The part of a format for some of the numbers.
#[derive(Default)]
struct FormatSection {
    /// As `<=` and 9999999.
    condition: Option<(String, f64)>,
    /// Those before any decimal mark.
    tokens: Vec<FormatToken>,
    decimals: usize,
    has_point: bool,
    /// Whether it groups, scales or otherwise treats the number as an amount.
    is_amount: bool,
    /// Those of a date or a time, in lower case.
    letters: String,
    is_elapsed: bool,
}

pub(super) struct NumberFormat(Vec<FormatSection>);

impl NumberFormat {
    /// A built-in format has an `id`, and may have no `code`.
    pub fn new(id: u32, code: &str) -> Self {
        let code = match id {
            _ if !["", "General"].contains(&code) => code,
            18..=21 | 32 | 33 | 45 | 47 => "h:mm:ss",
            14..=17 | 22 | 27..=31 | 36 | 50 | 51 | 54 | 57 | 58 => "yyyy-mm-dd",
            46 => "[h]:mm:ss",
            _ => "",
        };
        let (mut sections, mut section) = (Vec::new(), FormatSection::default());
        let mut chars = code.chars();
        while let Some(c) = chars.next() {
            match c {
                ';' => sections.push(std::mem::take(&mut section)),
                '"' => {
                    chars.by_ref().take_while(|&c| c != '"').for_each(|c| section.add_literal(c))
                }
                '\\' => chars.next().into_iter().for_each(|c| section.add_literal(c)),
                // Room as wide as the next character, or filled with it.
                '_' | '*' => drop(chars.next()),
                '[' => section
                    .add_bracket(&chars.by_ref().take_while(|&c| c != ']').collect::<String>()),
                _ => section.add(c),
            }
        }
        sections.push(section);
        Self(sections)
    }

    pub fn is_plain(&self) -> bool {
        self.clock().is_none() && !self.0.iter().any(FormatSection::is_code)
    }

    pub fn clock(&self) -> Option<Clock> {
        let FormatSection { letters, is_elapsed, decimals, tokens, .. } = self.0.first()?;
        let has_time = letters.contains(['h', 's']) || *is_elapsed;
        let has_day = letters.contains(['d', 'y']) || letters.contains('m') && !has_time;
        // A unit may stand after a number without quotes.
        let is_number = tokens.iter().any(|token| matches!(token, FormatToken::Digit { .. }));
        ((has_time || has_day) && !is_number).then_some(Clock {
            has_day,
            is_elapsed: *is_elapsed,
            is_fine: *decimals > 3,
        })
    }

    /// How it shows the number with this `plain` form, if that is as a code. No digit is rounded off.
    pub fn code(&self, plain: &str) -> Option<String> {
        let value = plain.parse::<f64>().ok().filter(|value| *value >= 0.0 && value.is_finite())?;
        let section = match &self.0[..] {
            [
                FormatSection { condition: None, .. },
                FormatSection { condition: None, .. },
                zero,
                ..,
            ] if value == 0.0 => zero,
            sections => sections.iter().find(|section| section.takes(value))?,
        };
        section.is_code().then(|| section.shown(plain))
    }
}

impl FormatSection {
    fn add(&mut self, c: char) {
        match c {
            '0' | '#' | '?' if self.has_point => self.decimals += usize::from(c == '0'),
            '0' | '#' | '?' => {
                self.is_amount |= c == '?';
                self.tokens.push(FormatToken::Digit { pads: c == '0' });
            }
            '.' => self.has_point = true,
            ',' | '%' | '@' | '/' | 'E' | 'e' => self.is_amount = true,
            _ if "dmyhs".contains(c.to_ascii_lowercase()) => {
                self.letters.push(c.to_ascii_lowercase())
            }
            _ => self.add_literal(c),
        }
    }

    fn add_literal(&mut self, c: char) {
        // What follows decimals is a unit.
        self.is_amount |= self.has_point && !c.is_whitespace();
        self.tokens.extend((!self.has_point).then_some(FormatToken::Literal(c)));
    }

    fn add_bracket(&mut self, inside: &str) {
        let number = inside.trim_start_matches(['<', '>', '=']);
        if let Some(limit) = number.trim().parse().ok().filter(|_| number.len() < inside.len()) {
            self.condition = Some((inside[..inside.len() - number.len()].into(), limit));
        }
        self.is_elapsed |= !inside.is_empty() && inside.chars().all(|c| "hmsHMS".contains(c));
        // A currency, where `[$-409]` only names a language.
        self.is_amount |= inside.starts_with('$') && !inside.starts_with("$-");
    }

    fn takes(&self, value: f64) -> bool {
        self.condition.as_ref().is_none_or(|(signs, limit)| {
            signs.contains(if value < *limit {
                '<'
            } else if value > *limit {
                '>'
            } else {
                '='
            })
        })
    }

    /// Whether it shows leading zeros, or signs between its digits that do not mark thousands.
    fn is_code(&self) -> bool {
        let is_digit = |token: &FormatToken| matches!(token, FormatToken::Digit { .. });
        let (Some(first), Some(last)) =
            (self.tokens.iter().position(is_digit), self.tokens.iter().rposition(is_digit))
        else {
            return false;
        };
        let inside = &self.tokens[first..=last];
        let groups = inside.split(|token| !is_digit(token)).map(<[FormatToken]>::len);
        let signs = inside.iter().filter_map(|token| match token {
            FormatToken::Literal(c) => Some(*c),
            FormatToken::Digit { .. } => None,
        });
        let pads = inside[..inside.len() - 1].contains(&FormatToken::Digit { pads: true });
        let lengths: Vec<_> = groups.filter(|len| *len > 0).collect();
        !self.is_amount && self.letters.is_empty() && (pads || !are_thousands(&lengths, signs))
    }

    fn shown(&self, plain: &str) -> String {
        let (whole, decimals) = plain.split_once('.').unwrap_or((plain, ""));
        let mut digits = whole.trim_start_matches('0').chars().rev();
        let first = self.tokens.iter().position(|token| matches!(token, FormatToken::Digit { .. }));
        let mut backwards = Vec::new();
        for (index, token) in self.tokens.iter().enumerate().rev() {
            match *token {
                FormatToken::Literal(c) => backwards.push(c),
                FormatToken::Digit { pads } => {
                    backwards.extend(digits.next().or(pads.then_some('0')))
                }
            }
            if Some(index) == first {
                backwards.extend(digits.by_ref());
            }
        }
        let whole: String = backwards.into_iter().rev().collect();
        match decimals.len().max(self.decimals) {
            0 => whole.trim().into(),
            width => format!("{}.{decimals:0<width$}", whole.trim()),
        }
    }
}

/// Whether groups of digits with these `lengths` are an amount's, given the `signs` among them.
pub(super) fn are_thousands(lengths: &[usize], mut signs: impl Iterator<Item = char>) -> bool {
    let [first, middle @ .., last] = lengths else { return true };
    // India groups by twos above the thousands.
    *first <= 3
        && *last == 3
        && middle.iter().all(|len| matches!(len, 2 | 3))
        && signs.all(|c| c.is_ascii_digit() || c.is_whitespace() || ".,'’".contains(c))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_code_is_shown_with_its_zeros_and_signs() {
        let phone = r"[<=9999999]###\-####;\(###\)\ ###\-####";
        for (format, plain, shown) in [
            ("00000", "4109", "04109"),
            ("00000", "1234567", "1234567"),
            ("00000", "12.5", "00012.5"),
            ("000.00", "7.5", "007.50"),
            ("000-0000", "600042", "060-0042"),
            (r#""K-"0000;@"#, "12", "K-0012"),
            ("0#\" \"##\" \"##", "12345", "01 23 45"),
            (r"000\.000\.000\-00", "1234567890", "012.345.678-90"),
            (phone, "5550123", "555-0123"),
            (phone, "2125550123", "(212) 555-0123"),
        ] {
            assert_eq!(NumberFormat::new(164, format).code(plain).as_deref(), Some(shown));
        }
    }

    #[test]
    fn an_amount_is_no_code() {
        for format in [
            "General",
            "0",
            "0.00",
            "#,##0",
            r"#\ ##0",
            "00%",
            r#"0" kg""#,
            "00.0E+00",
            "# ?/?",
            "@",
        ] {
            assert!(NumberFormat::new(164, format).is_plain(), "{format}");
        }
    }
}
