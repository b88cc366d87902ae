//! Words for tables, and for what a spreadsheet does to them.

use std::fmt;

use crate::format::table::hazard::{
    MONTHS, MOST_CHARACTERS, MOST_COLUMNS, MOST_ROWS, date, short_date,
};
use crate::format::table::{
    Ambiguity, ColumnType, DateOrder, DecimalMark, Dialect, Hazard, Limit, MendingWay, Quotes,
    RowFix, column_name,
};
use crate::report::phrase;
use crate::text::unicode::shortened;

pub fn separator_name(separator: u8) -> String {
    match separator {
        b',' => "commas".into(),
        b';' => "semicolons".into(),
        b'\t' => "tabs".into(),
        b'|' => "pipes".into(),
        other => format!("“{}”", char::from(other)),
    }
}

impl Dialect {
    pub fn title_note(&self) -> Option<String> {
        let amount = phrase::count(self.titles.len() as u64, "title row");
        self.titles.first().map(|first| format!("{amount} above the header (“{first}”)"))
    }

    /// How quotes are read, where that is not the usual way.
    pub fn quotes_note(&self) -> Option<&'static str> {
        match self.quotes {
            Quotes::Doubled => None,
            Quotes::Backslashed => Some("quotes in cells read as escaped with a backslash"),
            Quotes::Text => Some("quotes read as plain text"),
        }
    }

    /// The habits that leave something in the cells. With `is_trimmed`, the spaces are gone.
    pub fn habits(&self, is_trimmed: bool) -> impl Iterator<Item = &'static str> {
        let spaced =
            "a space follows each separator, and stays in the cell unless the cells are trimmed";
        let trailing = "each row ends in a separator, which makes an empty last column";
        [
            (self.has_spaced_cells() && !is_trimmed).then_some(spaced),
            self.has_trailing_separator.then_some(trailing),
        ]
        .into_iter()
        .flatten()
    }

    pub fn doubt(&self) -> Option<String> {
        let (other, line) = self.rival?;
        let chosen =
            if self.columns == 1 { "one column".into() } else { separator_name(self.separator) };
        Some(format!(
            "the separator is unclear: it is read as {chosen}, but line {line} and the rest split as evenly at {}",
            separator_name(other)
        ))
    }
}

impl RowFix {
    /// What was wrong with the row.
    pub fn fault(self) -> &'static str {
        match self {
            Self::QuoteIsText => "a quote in this row is never closed, and is only text",
            Self::Unwrapped => "this whole row is in quotes, as one cell",
            Self::Answered => "this row is mended as you decided",
        }
    }

    /// To follow "row" or "rows".
    pub fn fate(self) -> &'static str {
        match self {
            Self::QuoteIsText => "mended by taking a quote that is never closed as text",
            Self::Unwrapped => "taken out of the quotes that made one cell of it",
            Self::Answered => "mended as you decided",
        }
    }
}

impl MendingWay {
    pub fn title(self, headings: &[String]) -> String {
        match self {
            Self::QuoteIsText => "Keep the quote as text".into(),
            Self::CloseQuote => "Close the quote".into(),
            Self::Unwrap => "Split the cell".into(),
            Self::JoinLines => "Join the lines".into(),
            Self::JoinCells(column) => {
                let heading =
                    headings.get(column).map(|own| own.trim()).filter(|own| !own.is_empty());
                format!(
                    "Join in {}",
                    heading.map_or(column_name(column), |own| format!("“{}”", shortened(own)))
                )
            }
            Self::DropEmptyCells => "Drop the empty cells".into(),
            Self::Pad => "Pad with empty cells".into(),
        }
    }
}

impl ColumnType {
    pub fn title(self) -> &'static str {
        match self {
            Self::Text => "Text",
            Self::Number(DecimalMark::Point) => "Numbers (1,234.5)",
            Self::Number(DecimalMark::Comma) => "Numbers (1.234,5)",
            Self::Date(DateOrder::DayFirst) => "Dates (day first)",
            Self::Date(DateOrder::MonthFirst) => "Dates (month first)",
        }
    }
}

impl Ambiguity {
    /// What the cells are, and what is not known of them.
    pub fn cause(self) -> &'static str {
        match self {
            Self::Numbers => "the mark in its numbers could be for decimals or for thousands",
            Self::Dates => "its dates could have the day first or the month first",
        }
    }
}

impl fmt::Display for Limit {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&match self {
            Self::Rows => phrase::count(MOST_ROWS, "row"),
            Self::Columns => phrase::count(MOST_COLUMNS as u64, "column"),
            Self::Characters => phrase::count(MOST_CHARACTERS as u64, "character") + " in a cell",
        })
    }
}

impl Hazard {
    pub fn title(self) -> &'static str {
        match self {
            Self::Formula => "Formulas",
            Self::HiddenFormula => "Formulas after another separator",
            Self::LeadingZeros => "Leading zeros",
            Self::PlusSign => "Plus signs",
            Self::LostDigits => "Numbers of 16 digits or more",
            Self::Scientific => "Codes shown as powers of ten",
            Self::Date => "Codes taken for dates",
            Self::Time => "Text taken for a time",
            Self::LongCell => "Overlong cells",
        }
    }

    pub fn effect(self) -> &'static str {
        match self {
            Self::Formula => "a spreadsheet would run the text as a formula",
            Self::HiddenFormula => {
                "a formula follows another separator, and goes live if the file is opened with that one"
            }
            Self::LeadingZeros => "Excel would drop the leading zeros",
            Self::PlusSign => "Excel would drop the plus sign",
            Self::LostDigits => "Excel would turn every digit after the 15th into 0",
            Self::Scientific => "Excel would show a power of ten",
            Self::Date => "Excel would make a date of the text",
            Self::Time => "Excel would make a time of the text, and keep it as a fraction of a day",
            Self::LongCell => "Excel would not hold more than 32,767 characters",
        }
    }

    /// What Excel shows for `cell`, with English (US) settings.
    pub fn shown(self, cell: &str) -> String {
        let cell = cell.trim_ascii();
        let number = cell.replace(',', ".").parse::<f64>().ok();
        match (self, number) {
            (Self::Formula, _) => "(the formula's result)".into(),
            (Self::Date, _) if let Some([month, day, year]) = short_date(cell) => {
                format!("{month}/{day}/{year}")
            }
            (Self::Date, _) => date(cell).map_or(cell.into(), |(month, rest)| {
                let name = phrase::capitalised(&MONTHS[month - 1][..3]);
                if (1..=31).contains(&rest) {
                    format!("{rest}-{name}")
                } else {
                    format!("{name}-{:02}", rest % 100)
                }
            }),
            (Self::Scientific, Some(number)) if cell.contains(['e', 'E']) => {
                power_of_ten(number, 2)
            }
            (Self::HiddenFormula | Self::LongCell, _) | (_, None) => {
                cell.trim_start_matches('+').into()
            }
            (_, Some(number)) if number.abs() >= 1e11 => power_of_ten(number, 5),
            (_, Some(number)) => number.to_string(),
        }
    }
}

fn power_of_ten(number: f64, decimals: usize) -> String {
    let text = format!("{number:.decimals$e}");
    let (digits, power) = text.split_once('e').unwrap_or((&text, "0"));
    format!("{digits}E{:+03}", power.parse::<i32>().unwrap_or(0))
}
