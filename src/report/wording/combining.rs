//! Words for a combination of tables.

use std::fmt;

use crate::format::table::{Ambiguity, ColumnType, DecimalMark};
use crate::issues::Format;
use crate::report::phrase::{self, count, number};
use crate::write::Respelling;
use crate::write::combine::{Arrangement, Gathered, JoinedColumn, Omission, Uncombined, Unsettled};

impl fmt::Display for Uncombined {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&match self {
            Self::Stopped(Some(origin), error) => format!("{}: {error}", origin.full_name()),
            Self::Stopped(None, error) => error.to_string(),
            Self::NoTable => "there is no table to combine".into(),
            Self::NoHeader(name) => format!(
                "the first row of {name} does not look like a header, and columns are matched by their headings. Give it a header, or leave it out"
            ),
            Self::BothMatched(name, [one, other]) => format!(
                "“{one}” and “{other}” cannot be one column, since {name} has both. Do not match them, or leave it out"
            ),
        })
    }
}

impl Gathered {
    /// As in "20 + 12 = 32 rows from 2 tables".
    pub fn sum(&self) -> String {
        const MOST_TERMS: usize = 12;
        let terms: Vec<_> = self.tables.iter().map(|table| number(table.rows)).collect();
        let terms = if (2..=MOST_TERMS).contains(&terms.len()) {
            terms.join(" + ") + " = "
        } else {
            String::new()
        };
        format!(
            "{terms}{} from {}",
            count(self.rows(), "row"),
            count(self.tables.len() as u64, "table")
        )
    }

    pub fn omissions(&self) -> impl Iterator<Item = String> {
        self.omitted.iter().map(|(origin, why)| {
            let why = match why {
                Omission::NoTable => "it is no table",
                Omission::Hidden => "it is hidden, or a link",
                Omission::Unwanted => "the recipe says so",
                Omission::Empty => "it is empty",
                Omission::NamedTwice => "it has been taken once already",
            };
            format!("left out {}, since {why}", origin.full_name())
        })
    }

    /// The first of these tables, and how many more there are.
    fn names(&self, mut tables: impl Iterator<Item = usize>) -> Option<String> {
        let first = &self.tables[tables.next()?].name;
        Some(format!("{first}{}", phrase::and_more(1 + tables.count() as u64)))
    }
}

impl Respelling {
    pub fn reason(&self) -> &'static str {
        match self.kind {
            ColumnType::Number(DecimalMark::Comma) => "given the decimal comma of its column",
            ColumnType::Number(DecimalMark::Point) => "given the decimal point of its column",
            _ => "written as year-month-day",
        }
    }
}

impl JoinedColumn {
    pub fn title(&self) -> String {
        if self.heading.is_empty() {
            "a column with no heading".into()
        } else {
            format!("the column “{}”", self.heading)
        }
    }

    fn doubts_about_its_sum(
        &self,
        gathered: &Gathered,
        format: Format,
    ) -> impl Iterator<Item = String> {
        let (census, title) = (self.census(&gathered.tables), self.title());
        let units = census.rival_units().map(|[one, other]| {
            format!("{title} has amounts in both {one} and {other}, which a sum would add up")
        });
        let dressed = (format == Format::Csv && census.dressed() > 0).then(|| {
            format!(
                "{title} has {} with a currency sign, brackets, spaces or a minus at the end. A sum in a spreadsheet may leave those out. A workbook stores them as numbers",
                count(census.dressed(), "amount")
            )
        });
        let is_number = matches!(self.kind, ColumnType::Number(_));
        units.into_iter().chain(dressed).filter(move |_| is_number)
    }

    /// Which of the tables lack it, if any do.
    pub fn absence(&self, gathered: &Gathered) -> Option<String> {
        let lacking = (0..gathered.tables.len()).filter(|table| !self.parts.contains_key(table));
        Some(format!("empty for {}", gathered.names(lacking)?))
    }
}

impl Arrangement {
    /// What is done to the columns.
    pub fn changes(&self, gathered: &Gathered) -> Vec<String> {
        let of_column = |column: &JoinedColumn| {
            let respelled =
                column.parts.iter().filter(|(_, part)| part.1.is_some()).map(|(&table, _)| table);
            let respelled = gathered.names(respelled).map(|names| match column.kind {
                ColumnType::Number(DecimalMark::Comma) => {
                    format!("given a decimal comma for {names}")
                }
                ColumnType::Number(DecimalMark::Point) => {
                    format!("given a decimal point for {names}")
                }
                _ => "written as year-month-day, since the tables spell their dates differently"
                    .into(),
            });
            let title = column.title();
            column
                .absence(gathered)
                .into_iter()
                .chain(respelled)
                .map(move |said| format!("{title} is {said}"))
        };
        self.columns.iter().flat_map(of_column).collect()
    }

    /// What could make a total wrong, each with what the user could settle.
    pub fn warnings(
        &self,
        gathered: &Gathered,
        format: Format,
    ) -> Vec<(Option<Ambiguity>, String)> {
        let mut warnings = Vec::new();
        for column in &self.columns {
            let ambiguities = [Ambiguity::Numbers, Ambiguity::Dates].map(Unsettled::Ambiguous);
            for cause in ambiguities
                .into_iter()
                .chain([Unsettled::OtherType])
                .chain([Ambiguity::Numbers, Ambiguity::Dates].map(Unsettled::OtherSpelling))
            {
                let tables = column.unsettled.iter().filter(|own| own.1 == cause).map(|own| own.0);
                let Some(names) = gathered.names(tables) else { continue };
                let (open, why) = match cause {
                    Unsettled::Ambiguous(why) => (Some(why), why.cause()),
                    Unsettled::OtherType => (
                        None,
                        "some of its cells are not the numbers or dates that the other tables have there",
                    ),
                    Unsettled::OtherSpelling(Ambiguity::Numbers) => (
                        None,
                        "its numbers have another decimal mark, and some of its cells are no numbers",
                    ),
                    Unsettled::OtherSpelling(Ambiguity::Dates) => (
                        None,
                        "its dates are spelled in another way, and some are no dates or have a year of two digits",
                    ),
                };
                warnings.push((
                    open,
                    format!(
                        "{} stays text, as each table writes it, since in {names} {why}",
                        column.title()
                    ),
                ));
            }
            let words = column.words(gathered);
            let cells = count(words.clone().map(|(_, words)| words).sum(), "cell");
            warnings.extend(gathered.names(words.map(|(table, _)| table)).map(|names| {
                (
                    None,
                    format!("a sum of {} leaves out {cells} with text, in {names}", column.title()),
                )
            }));
            warnings
                .extend(column.doubts_about_its_sum(gathered, format).map(|doubt| (None, doubt)));
            let unheaded =
                gathered.names(column.parts.keys().copied()).filter(|_| column.heading.is_empty());
            warnings.extend(unheaded.map(|names| {
                (None, format!("cells of {names} that have no heading get a column of their own"))
            }));
        }
        warnings.extend(gathered.tables.iter().filter_map(|table| {
            let (name, total) = (&table.name, table.total.as_ref()?);
            Some((None, format!("{name} has a row “{total}” at or near its end, which is kept. If that is a total, a sum counts it twice")))
        }));
        warnings.extend(self.unknown_headings.iter().map(|heading| {
            (None, format!("no table has a column “{heading}”, so its match does nothing"))
        }));
        let empty = gathered.omitted.iter().filter(|(_, why)| *why == Omission::Empty);
        let empty = empty.filter(|(origin, _)| origin.sheet().is_none());
        warnings.extend(empty.map(|(origin, _)| {
            (None, format!("{} is empty, so it gives no rows", origin.full_name()))
        }));
        let strangers = gathered.names(self.strangers.iter().copied());
        warnings.extend(
            strangers.map(|names| {
                (None, format!("{names} has no heading in common with another table. If its first row is no header, that row is missing from the rows"))
            }),
        );
        let earlier = self.columns.iter().find(|column| {
            column.heading == "source" && column.parts.len() < gathered.tables.len()
        });
        let earlier = earlier.and_then(|column| gathered.names(column.parts.keys().copied()));
        warnings.extend(earlier.map(|names| (None, format!("{names} has a column “source”. If it is an earlier combination, its rows count twice"))));
        warnings
    }
}
