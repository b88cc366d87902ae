//! The type of a column, judged by all of its cells together.

use serde::{Deserialize, Serialize};

use super::dotted::Dotted;
use super::{Amount, Date, DateOrder, DecimalMark};

/// From this many digits on, grouped numbers that are all as long are phone numbers or addresses.
const SHORTEST_CODE: usize = 9;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum ColumnType {
    Text,
    Number(DecimalMark),
    Date(DateOrder),
}

/// The two ways to read numbers, and the two to read dates.
const READINGS: [[ColumnType; 2]; 2] = [
    [ColumnType::Number(DecimalMark::Point), ColumnType::Number(DecimalMark::Comma)],
    [ColumnType::Date(DateOrder::DayFirst), ColumnType::Date(DateOrder::MonthFirst)],
];

/// What the user has said of all of a table's columns.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Conventions {
    #[serde(rename = "decimal")]
    pub decimal_mark: Option<DecimalMark>,
    #[serde(rename = "dates")]
    pub date_order: Option<DateOrder>,
}

/// What a column has that can be read in two ways.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ambiguity {
    Numbers,
    Dates,
}

/// What is known of a column's cells.
#[derive(Clone, Debug, Default)]
pub struct Census {
    /// Those with a digit. The others may be placeholders, such as `n/a`.
    figures: u64,
    words: u64,
    /// How many fit each of the readings.
    fitting: [[u64; 2]; 2],
    /// Whether the two readings give a cell different values.
    differs: [bool; 2],
    has_dots: bool,
    /// Whether a number has decimals however it is read.
    has_decimals: bool,
    /// How many are phone numbers or network addresses by their shape.
    addresses: u64,
    /// How many look like a code, and the fewest and the most digits among them.
    codes: u64,
    code_digits: Option<[usize; 2]>,
    dotted: Dotted,
    /// How many are such as `(2)`, which is an amount only among others.
    only_bracketed: u64,
    /// A bit for each way in which its dates are spelled.
    date_signs: u8,
    has_stored: bool,
    /// How many would fit each order of dates if their year had four digits.
    short_dates: [u64; 2],
    /// How many amounts have more than digits, a leading minus and a decimal mark.
    dressed: u64,
    /// The first two currencies or the like that its amounts have.
    units: Vec<String>,
}

/// How most of the numbers or the dates in a column of text are written, as far as its cells show.
#[derive(Clone, Copy, Debug, Default)]
pub struct FigureSpelling {
    reading: Option<ColumnType>,
    date_signs: Option<u8>,
}

impl FigureSpelling {
    /// Learns from `other` what it does not know yet, if the two agree.
    pub fn take_on(&mut self, other: Self) -> bool {
        let agrees = self.reading.zip(other.reading).is_none_or(|(own, other)| own == other)
            && self.date_signs.zip(other.date_signs).is_none_or(|(own, other)| own == other);
        if agrees {
            self.reading = self.reading.or(other.reading);
            self.date_signs = self.date_signs.or(other.date_signs);
        }
        agrees
    }
}

impl Census {
    pub fn add(&mut self, cell: &str) {
        /// After so many that have no type, no later cell can give the column one.
        const TELLING: u64 = 32;
        if self.figures >= TELLING && self.fitting == [[0; 2]; 2] && self.short_dates == [0; 2] {
            self.figures += 1;
        } else if !cell.bytes().any(|byte| byte.is_ascii_digit()) || cell == "#DIV/0!" {
            self.words += u64::from(!cell.trim().is_empty());
        } else if self.add_usual(cell).is_none() {
            self.add_figure(cell);
        }
    }

    /// For a cell that a sheet stores as a number or a date, so that a point in it is the decimal mark.
    pub fn add_stored(&mut self, cell: &str) {
        self.has_stored = true;
        let fitting_comma = self.fitting[0][1];
        self.add(cell);
        if cell.contains('.') {
            (self.fitting[0][1], self.has_decimals) = (fitting_comma, self.fitting[0][0] > 0);
            self.dotted.months = 0;
        }
    }

    pub fn has_stored(&self) -> bool {
        self.has_stored
    }

    /// Does what [`Self::add_figure`] does, for a short bare number or a date of the usual shape.
    fn add_usual(&mut self, cell: &str) -> Option<()> {
        if let Some(day_first) = Date::of_usual_shape(cell, DateOrder::DayFirst) {
            let month_first = Date::of_usual_shape(cell, DateOrder::MonthFirst)?;
            day_first.or(month_first)?;
            self.fitting[1][0] += u64::from(day_first.is_some());
            self.fitting[1][1] += u64::from(month_first.is_some());
            self.differs[1] |= day_first != month_first;
            self.date_signs |= date_sign(cell);
            self.has_dots |= cell.as_bytes()[2] == b'.';
            self.figures += 1;
            return Some(());
        }
        let unsigned = cell.strip_prefix('-').unwrap_or(cell).as_bytes();
        let (whole, rest) =
            unsigned.split_at(unsigned.iter().take_while(|own| own.is_ascii_digit()).count());
        let is_zero = whole == b"0" && (!rest.is_empty() || unsigned.len() == cell.len());
        (unsigned.len() <= 11 && (is_zero || matches!(whole, [b'1'..=b'9', ..]))).then_some(())?;
        match rest {
            [] => self.fitting[0].iter_mut().for_each(|cells| *cells += 1),
            [mark @ (b'.' | b','), decimals @ ..]
                if !matches!(decimals.len(), 0 | 3) && decimals.iter().all(u8::is_ascii_digit) =>
            {
                self.fitting[0][usize::from(*mark == b',')] += 1;
                (self.differs[0], self.has_decimals) = (true, true);
                self.has_dots |= *mark == b'.';
            }
            _ => return None,
        }
        self.figures += 1;
        if whole.len() <= 4 {
            self.dotted.absorb(Dotted::of(cell));
        }
        Some(())
    }

    fn add_figure(&mut self, cell: &str) {
        let amounts = Amount::read_both_ways(cell);
        let numbers = amounts.map(|amount| Some(amount?.number));
        let amount = amounts[0].or(amounts[1]);
        let is_bare = amount.is_none_or(|own| own.before.is_empty() && own.after.is_empty());
        let number = numbers[0].or(numbers[1]);
        let dates = [DateOrder::DayFirst, DateOrder::MonthFirst]
            .map(|order| number.is_none().then(|| Date::read(cell, order)).flatten());
        let values =
            [numbers.map(|number| Some(number?.value)), dates.map(|date| Some(date?.serial))];
        let short_dates = [DateOrder::DayFirst, DateOrder::MonthFirst]
            .map(|order| u64::from(number.is_none() && Date::has_short_year(cell, order)));
        let has_date = values[1] != [None; 2] || short_dates != [0; 2];
        let code = number.filter(|number| {
            is_bare && number.is_grouped && number.decimals == 0 && number.digits >= SHORTEST_CODE
        });
        self.absorb(&Self {
            has_stored: false,
            figures: 1,
            words: 0,
            fitting: values.map(|pair| pair.map(|value| value.is_some().into())),
            differs: values.map(|[one, other]| one != other),
            has_dots: cell.contains('.'),
            has_decimals: number.is_some()
                && numbers.iter().flatten().all(|number| number.decimals > 0),
            addresses: (cell.trim().parse::<std::net::Ipv4Addr>().is_ok()
                || is_bare
                    && cell.trim().contains(' ')
                    && number.is_some_and(|number| {
                        number.decimals == 0 && number.digits + 1 >= SHORTEST_CODE
                    }))
            .into(),
            codes: code.is_some().into(),
            code_digits: code.map(|code| [code.digits; 2]),
            dotted: Dotted::of(cell),
            only_bracketed: amount.is_some_and(|own| own.is_only_bracketed()).into(),
            date_signs: if has_date { date_sign(cell.trim()) } else { 0 },
            short_dates,
            dressed: amount
                .is_some_and(|own| {
                    !is_bare
                        || own.is_bracketed
                        || cell.trim_end().ends_with('-')
                        || cell.trim().contains(char::is_whitespace)
                        || cell.contains(['\'', '’'])
                })
                .into(),
            units: Vec::from_iter(
                amount
                    .filter(|_| !is_bare)
                    .map(|own| [own.before, own.after].concat().trim().into()),
            ),
        });
    }

    pub fn words(&self) -> u64 {
        self.words
    }

    /// How many of its amounts a program that reads a CSV may take for text, for their signs or spaces.
    pub fn dressed(&self) -> u64 {
        self.dressed
    }

    /// Two of its currencies, if it has more than one.
    pub fn rival_units(&self) -> Option<&[String; 2]> {
        self.units.first_chunk()
    }

    pub fn is_empty(&self) -> bool {
        self.figures + self.words == 0
    }

    /// Whether its numbers have a decimal or a thousands mark.
    pub fn has_marks(&self) -> bool {
        self.differs[0] || self.has_decimals
    }

    /// Whether it matters to its dates if the day or the month is first.
    pub fn has_order(&self) -> bool {
        self.differs[1]
    }

    /// Equal for two columns whose dates have the same signs, and the year at the same end.
    pub fn date_signs(&self) -> u8 {
        self.date_signs
    }

    /// Nothing is known of it unless most of its cells with digits are of that `kind`.
    pub fn spelling(&self, kind: Ambiguity) -> FigureSpelling {
        let (readings, [one, other], signs) = match kind {
            Ambiguity::Numbers => (READINGS[0], self.fitting[0], None),
            Ambiguity::Dates => {
                let cells = [0, 1].map(|way| self.fitting[1][way] + self.short_dates[way]);
                (READINGS[1], cells, Some(self.date_signs))
            }
        };
        let is_usual = one.max(other) * 2 >= self.figures.max(1);
        FigureSpelling {
            reading: (is_usual && one != other).then(|| readings[usize::from(other > one)]),
            date_signs: signs.filter(|_| is_usual),
        }
    }

    /// For a part of a larger column: a few `n/a` do not make it text if they do not make the `whole`.
    pub fn excuse_words(&mut self, whole: &Self) {
        if whole.figures >= whole.words {
            self.words = 0;
        }
    }

    /// It counts as a cell only if it is a code, since then the table has no header.
    pub fn add_heading(&mut self, cell: &str) {
        let mut words = cell.split(|c: char| !c.is_alphabetic());
        self.dotted.is_headed_version |= words.any(|word| word.eq_ignore_ascii_case("version"));
        if cell.len() > 1 && cell.starts_with('0') && cell.bytes().all(|byte| byte.is_ascii_digit())
        {
            self.add(cell);
        }
    }

    pub fn absorb(&mut self, later: &Self) {
        self.figures += later.figures;
        self.words += later.words;
        self.codes += later.codes;
        self.dressed += later.dressed;
        for unit in &later.units {
            if self.units.len() < 2 && !self.units.contains(unit) {
                self.units.push(unit.clone());
            }
        }
        self.only_bracketed += later.only_bracketed;
        self.date_signs |= later.date_signs;
        self.has_dots |= later.has_dots;
        self.has_stored |= later.has_stored;
        self.has_decimals |= later.has_decimals;
        self.addresses += later.addresses;
        self.dotted.absorb(later.dotted);
        for kind in 0..2 {
            self.short_dates[kind] += later.short_dates[kind];
            self.differs[kind] |= later.differs[kind];
            (0..2).for_each(|way| self.fitting[kind][way] += later.fitting[kind][way]);
        }
        let both = self.code_digits.into_iter().chain(later.code_digits);
        self.code_digits = both.reduce(|one, other| [one[0].min(other[0]), one[1].max(other[1])]);
    }

    /// Text, and each type that some of its cells can have.
    pub fn possible_types(&self) -> impl Iterator<Item = ColumnType> {
        let readings = READINGS.into_iter().flatten().zip(self.fitting.into_iter().flatten());
        [ColumnType::Text]
            .into_iter()
            .chain(readings.filter(|(_, cells)| *cells > 0).map(|(kind, _)| kind))
    }

    /// Whether its own cells leave their values open.
    pub fn ambiguity(&self) -> Option<Ambiguity> {
        let kind = (0..2).find(|&kind| self.differs[kind] && self.fits(kind).len() == 2)?;
        Some([Ambiguity::Numbers, Ambiguity::Dates][kind])
    }

    /// The readings of one `kind` that all of its cells fit.
    fn fits(&self, kind: usize) -> Vec<ColumnType> {
        let is_codes = self.codes > 1
            && self.codes == self.figures
            && self.code_digits.is_some_and(|[fewest, most]| fewest == most);
        let is_text = is_codes
            || self.has_dots && self.dotted.explains(self.figures)
            || self.addresses == self.figures
            || self.only_bracketed == self.figures
            || self.figures < self.words.max(1);
        let ways = (0..2).filter(|&way| !is_text && self.fitting[kind][way] == self.figures);
        ways.map(|way| READINGS[kind][way]).collect()
    }
}

/// A bit for the first sign in a date, and whether the year comes before it.
fn date_sign(date: &str) -> u8 {
    let digits = date.bytes().take_while(u8::is_ascii_digit).count();
    let sign = b"-./".iter().position(|sign| date.as_bytes().get(digits) == Some(sign));
    1 << (sign.unwrap_or(3) + if digits == 4 { 4 } else { 0 })
}

/// A column that can be read in two ways follows the `named` convention, or else the other columns.
pub fn column_types(
    columns: &[Census],
    named: Conventions,
    separator: u8,
) -> Vec<Result<ColumnType, Ambiguity>> {
    let shown = |kind, is_telling: &dyn Fn(&Census) -> bool| {
        let telling =
            columns.iter().filter(|column| is_telling(column)).map(|column| column.fits(kind));
        let mut readings = telling.filter(|fits| fits.len() == 1).flatten();
        let first = readings.next()?;
        readings.all(|other| other == first).then_some(first)
    };
    // A comma between commas may part a list, and elsewhere `1.5` and `2.10` may be versions.
    let is_at_home = |shown: &ColumnType| (separator == b',') == (*shown == READINGS[0][0]);
    let named =
        [named.decimal_mark.map(ColumnType::Number), named.date_order.map(ColumnType::Date)];
    let mark = named[0].or(shown(0, &|column| column.has_decimals).filter(is_at_home));
    // A table has one decimal mark. Where its columns disagree, the other mark is a sign in a code.
    let own_mark = READINGS[0].into_iter().find(is_at_home).filter(|&home| {
        columns.iter().any(|column| column.has_decimals && column.fits(0) == [home])
    });
    let settled = [named[0].or(own_mark), named[1]];
    let judge = |column: &Census| {
        let Some((kind, fits)) =
            (0..2).map(|kind| (kind, column.fits(kind))).find(|(_, fits)| !fits.is_empty())
        else {
            return Ok(ColumnType::Text);
        };
        // Where the decimal mark is a comma, no one puts the month first between dots.
        let by_custom = (column.has_dots && mark == Some(READINGS[0][1])).then_some(READINGS[1][0]);
        let usual = if kind == 0 {
            mark
        } else {
            named[1].or_else(|| shown(1, &|other| other.has_dots == column.has_dots)).or(by_custom)
        };
        match (&fits[..], column.ambiguity()) {
            (&[only], _) if settled[kind].is_some_and(|settled| settled != only) => {
                Ok(ColumnType::Text)
            }
            (_, Some(ambiguity)) => usual.ok_or(ambiguity),
            (_, None) => {
                Ok(usual.or(settled[kind]).filter(|usual| fits.contains(usual)).unwrap_or(fits[0]))
            }
        }
    };
    columns.iter().map(judge).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    const TEXT: Result<ColumnType, Ambiguity> = Ok(ColumnType::Text);

    fn types(columns: &[&str]) -> Vec<Result<ColumnType, Ambiguity>> {
        let count = |cells: &&str| {
            let mut census = Census::default();
            cells.split('|').for_each(|cell| census.add(cell));
            census
        };
        column_types(&columns.iter().map(count).collect::<Vec<_>>(), Conventions::default(), b'\t')
    }

    #[test]
    fn one_column_settles_how_another_is_read() {
        let ([point, comma], [day, month]) = (READINGS[0].map(Ok), READINGS[1].map(Ok));
        assert_eq!(
            types(&["3.500|70", "1.4.2024"]),
            [Err(Ambiguity::Numbers), Err(Ambiguity::Dates)]
        );
        assert_eq!(types(&["3.500|70", "0,5|n/a|", "1.4.2024"]), [comma, comma, day]);
        assert_eq!(
            types(&["3,500", "0.5", "1/4/2024", "1/30/2024", "1.4.2024"]),
            [Err(Ambiguity::Numbers), point, month, month, Err(Ambiguity::Dates)]
        );
        assert_eq!(types(&["3.500", "1.234.567"])[0], Err(Ambiguity::Numbers));
        assert_eq!(types(&["3,500", "0.5", "0,5"])[0], Err(Ambiguity::Numbers));
    }

    #[test]
    fn a_dot_between_two_numbers_is_no_decimal_mark() {
        let [point, comma] = READINGS[0].map(Ok);
        assert_eq!(types(&["8100.30|8100.35", "7,25|19", "3|4"]), [TEXT, comma, comma]);
        assert_eq!(types(&["9.2031|10.2031", "1999.01|1999.10", "2.8|2.9|2.10|3"]), [TEXT; 3]);
        assert_eq!(types(&["2.80|2.90", "2.5|3.10", "2.5|2.10|2.05", "1.2031|0.9876"]), [point; 4]);
    }

    #[test]
    fn the_quick_way_counts_a_cell_as_the_full_way_does() {
        let cells = "-?[0-9]{1,5}([.,][0-9]{0,5})?|[0-3][0-9][./-][0-3][0-9][./-](19|20)[0-9]{2}|(19|20)[0-9]{2}-[01][0-9]-[0-3][0-9]";
        let run = crate::seeded(3_000).run(&cells, |cell| {
            let [mut quick, mut full] = [(); 2].map(|()| Census::default());
            quick.add(&cell);
            full.add_figure(&cell);
            let fits = |census: &Census| {
                (
                    census.fits(0),
                    census.fits(1),
                    census.ambiguity(),
                    census.date_signs,
                    census.differs,
                    census.has_decimals,
                    census.has_dots,
                    census.dotted.months,
                    census.dotted.versions,
                )
            };
            proptest::prop_assert_eq!(fits(&quick), fits(&full));
            Ok(())
        });
        run.unwrap();
    }

    #[test]
    fn one_code_makes_all_of_a_column_text() {
        assert_eq!(
            types(&[
                "75001|06000",
                "12|12b",
                "Emma|Ulysses|1984",
                "601 234 567|22 345 678",
                "192.168.100.200"
            ]),
            [TEXT; 5]
        );
    }
}
