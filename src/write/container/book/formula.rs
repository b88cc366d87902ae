//! What a formula reads and quotes, and what it does with text. Nothing is calculated.

use std::ops::Range;

use super::area::Reference;

/// Those that give the same result whatever a text's letters are, or pass the text on whole.
const INDIFFERENT: &str = "ABS AND AVERAGE AVERAGEA CEILING CHOOSE COLUMN COLUMNS COUNT COUNTA DATE DAY \
    FALSE FLOOR IF IFERROR IFNA IFS INDEX INT ISBLANK ISERROR ISNA ISNUMBER ISTEXT LARGE MAX MEDIAN MIN MOD \
    MONTH NA NOT NOW OFFSET OR PRODUCT ROUND ROUNDDOWN ROUNDUP ROW ROWS SMALL SUBTOTAL SUM SUMPRODUCT T \
    TODAY TRANSPOSE TRUE YEAR";
/// Those that ask whether two texts are the same.
const COMPARING: &str = "AVERAGEIF AVERAGEIFS COUNTIF COUNTIFS EXACT HLOOKUP LOOKUP MATCH \
    MAXIFS MINIFS SUMIF SUMIFS SWITCH UNIQUE VLOOKUP XLOOKUP XMATCH";
/// Those that compare the start of a text, or in ways of their own.
const GROUPING: &str = "DAVERAGE DCOUNT DCOUNTA DGET DMAX DMIN DSUM GETPIVOTDATA GROUPBY PIVOTBY";
const JOINING: &str = "CONCAT CONCATENATE TEXTJOIN";
const CUTTING: &str = "LEFT LEFTB MID MIDB REPLACE REPLACEB RIGHT RIGHTB";
const SEARCHING: &str = "FIND FINDB SEARCH SEARCHB SUBSTITUTE";
const DELIMITERS: &str = " \t\r\n,;(){}+-*/^&=<>%\"'[]!@";

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Traits {
    pub compares: bool,
    pub joins: bool,
    /// Its result can depend on a text's letters, and not only on which texts are the same.
    pub reads_letters: bool,
    /// It counts characters, so what it quotes has to keep its length.
    pub cuts: bool,
    pub searches: bool,
    /// It reads cells near those that it names.
    pub strays: bool,
    /// It takes a text for the name of a sheet or a range.
    pub is_indirect: bool,
    /// It reads another workbook, which is not repaired with this one.
    pub is_external: bool,
}

impl Traits {
    pub fn absorb(&mut self, other: Self) {
        self.compares |= other.compares;
        self.joins |= other.joins;
        self.reads_letters |= other.reads_letters;
        self.cuts |= other.cuts;
        self.searches |= other.searches;
        self.strays |= other.strays;
        self.is_indirect |= other.is_indirect;
        self.is_external |= other.is_external;
    }

    fn add_function(&mut self, name: &str) {
        let is_in = |list: &str| list.split_whitespace().any(|known| known == name);
        self.compares |= is_in(COMPARING) || is_in(GROUPING);
        self.joins |= is_in(JOINING);
        self.cuts |= is_in(CUTTING);
        self.searches |= is_in(SEARCHING);
        self.strays |= name == "OFFSET";
        self.is_indirect |= name == "INDIRECT";
        self.reads_letters |= ![INDIFFERENT, COMPARING, JOINING].into_iter().any(is_in);
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum FormulaTarget {
    /// The sheet is as it is written, so it can be a run such as `Jan:Mar`.
    Cells { sheet: Option<String>, reference: Reference },
    /// A defined name, or a table's.
    Name(String),
    /// With no name it is the table that the formula is in.
    Table { name: String, columns: Vec<String> },
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum ArgumentRole {
    #[default]
    Unknown,
    /// A value is picked from it by its position.
    Values,
    /// It is searched, by halving if it `is_sorted`.
    Keys { edge: Edge, is_sorted: bool },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Edge {
    All,
    Left,
    Top,
}

#[derive(Debug, Default)]
pub(super) struct Formula {
    pub targets: Vec<(FormulaTarget, ArgumentRole)>,
    /// What stands between double quotes.
    pub literals: Vec<Range<usize>>,
    /// The names of tables' columns, as they are written.
    pub headings: Vec<Range<usize>>,
    pub traits: Traits,
}

/// A function whose closing bracket is still to come.
struct Call {
    name: String,
    /// Where each argument starts in the text, and among the targets.
    starts: Vec<(usize, usize)>,
}

impl Formula {
    pub fn parse(text: &str) -> Self {
        let (mut formula, mut calls, mut sheet, mut at) = (Self::default(), Vec::new(), None, 0);
        while let Some(c) = text[at..].chars().next() {
            let word = text[at..].split(|c| DELIMITERS.contains(c)).next().unwrap_or_default();
            let end = at + word.len();
            at = match (c, text[end..].chars().next()) {
                ('"', _) => formula.add_literal(text, at + 1),
                ('\'', _) => {
                    let end = closing_quote(text, at + 1, b'\'');
                    sheet = Some(text[at + 1..end].replace("''", "'"));
                    end + 1
                }
                (_, Some('[')) => formula.add_brackets(text, word, end, &mut sheet),
                (_, Some(open @ ('(' | '{'))) => {
                    // As in `A1:INDEX(…)`, and after a prefix such as `_xlfn.`.
                    formula.traits.strays |= word.contains(':');
                    let name = word.rsplit([':', '.']).next().unwrap_or(word).to_ascii_uppercase();
                    if let Some((start, _)) = word.split_once(':') {
                        formula.add_word(start, sheet.take());
                    }
                    if open == '(' && !name.is_empty() {
                        formula.traits.add_function(&name);
                    }
                    calls.push(Call { name, starts: vec![(end + 1, formula.targets.len())] });
                    end + 1
                }
                (_, Some('!')) if !word.is_empty() => {
                    sheet = Some(sheet.unwrap_or_default() + word).filter(|_| c != '#');
                    end + 1
                }
                _ if !word.is_empty() => {
                    formula.add_word(word, sheet.take());
                    end
                }
                (',' | ')' | '}', _) => {
                    if let Some(call) = calls.last_mut() {
                        call.starts.push((at + 1, formula.targets.len()));
                    }
                    if let Some(call) = calls.pop_if(|_| c != ',') {
                        formula.close(text, &call);
                    }
                    at + 1
                }
                _ => formula.add_sign(text, at),
            }
            .min(text.len());
        }
        // As in `LEFT(A1,LEN("x"))="x"`, where the length follows the text.
        formula.traits.cuts &= !text.contains("LEN(\"");
        formula
    }

    /// Gives where the text goes on, as the next two do.
    fn add_literal(&mut self, text: &str, start: usize) -> usize {
        let end = closing_quote(text, start, b'"');
        let literal = &text[start..end];
        let is_ordering = literal.starts_with(['<', '>']) && !literal.starts_with("<>");
        self.traits.reads_letters |=
            literal.contains(['*', '?']) || is_ordering && literal.contains(char::is_alphabetic);
        self.literals.push(start..end);
        end + 1
    }

    fn add_sign(&mut self, text: &str, at: usize) -> usize {
        let rest = &text[at..];
        let len = if ["<>", "<=", ">="].iter().any(|sign| rest.starts_with(sign)) { 2 } else { 1 };
        let is_before_number =
            rest[len..].trim_start().starts_with(|c: char| c.is_ascii_digit() || c == '-');
        match &rest[..len] {
            "&" => self.traits.joins = true,
            _ if is_before_number => {}
            "=" | "<>" => self.traits.compares = true,
            "<" | ">" | "<=" | ">=" => self.traits.reads_letters = true,
            _ => {}
        }
        at + len
    }

    fn add_brackets(
        &mut self,
        text: &str,
        name: &str,
        open: usize,
        sheet: &mut Option<String>,
    ) -> usize {
        let (mut depth, mut start, mut columns) = (0, None, Vec::new());
        let mut chars = text[open..].char_indices().map(|(index, c)| (open + index, c));
        let end = loop {
            match chars.next() {
                Some((_, '\'')) => drop(chars.next()),
                Some((index, '[')) => (depth, start) = (depth + 1, Some(index + 1)),
                Some((index, ']')) => {
                    columns.extend(start.take().map(|start| start..index));
                    depth -= 1;
                    if depth == 0 {
                        break index + 1;
                    }
                }
                Some(_) => {}
                None => break text.len(),
            }
        };
        let inside = text[open..end].trim_matches(['[', ']']);
        if name.is_empty() && inside.parse::<u32>().is_ok() {
            *sheet = Some(text[open..end].into());
        } else if sheet.take().is_some_and(|sheet| sheet.contains('[')) {
            self.traits.is_external = true;
        } else {
            columns.retain(|column| !column.is_empty() && !text[column.clone()].starts_with('#'));
            columns.iter_mut().for_each(|column| {
                column.start += usize::from(text[column.clone()].starts_with('@'))
            });
            let names = columns.iter().map(|column| heading(&text[column.clone()])).collect();
            self.targets.push((
                FormulaTarget::Table { name: name.into(), columns: names },
                ArgumentRole::Unknown,
            ));
            self.headings.extend(columns);
        }
        end
    }

    fn add_word(&mut self, word: &str, sheet: Option<String>) {
        if sheet.as_ref().is_some_and(|sheet| sheet.contains('[')) {
            self.traits.is_external = true;
        } else if let Some(reference) = Reference::parse(word.trim_end_matches('#')) {
            self.targets.push((FormulaTarget::Cells { sheet, reference }, ArgumentRole::Unknown));
        } else if word.contains(':') {
            self.traits.strays = true;
            word.split(':').for_each(|end| self.add_word(end, sheet.clone()));
        } else if word.starts_with(|c: char| !c.is_ascii_digit() && c != '#') {
            self.targets.push((FormulaTarget::Name(word.into()), ArgumentRole::Unknown));
        }
    }

    /// Gives the targets in the arguments of a lookup their roles.
    fn close(&mut self, text: &str, Call { name, starts }: &Call) {
        let argument =
            |index: usize| Some(text[starts.get(index)?.0..starts.get(index + 1)?.0 - 1].trim());
        let is_one_of = |index, values: &[&str]| {
            argument(index).map(|own| values.iter().any(|value| own.eq_ignore_ascii_case(value)))
        };
        let is_approximate = |index| is_one_of(index, &["", "0", "FALSE", "FALSE()"]) != Some(true);
        let has_modes = |index| {
            is_one_of(index, &["1", "-1"]) == Some(true)
                || is_one_of(index + 1, &["2", "-2"]) == Some(true)
        };
        let (edge, is_sorted, values) = match name.as_str() {
            "VLOOKUP" => (Some(Edge::Left), is_approximate(3), None),
            "HLOOKUP" => (Some(Edge::Top), is_approximate(3), None),
            "MATCH" => (Some(Edge::All), is_approximate(2), None),
            "LOOKUP" => (Some(Edge::All), true, Some(2)),
            "XLOOKUP" => (Some(Edge::All), has_modes(4), Some(2)),
            "XMATCH" => (Some(Edge::All), has_modes(2), None),
            "INDEX" => (None, false, Some(0)),
            _ => return,
        };
        let is_sorted =
            is_sorted && argument(0).is_some_and(|sought| sought.parse::<f64>().is_err());
        self.traits.reads_letters |= is_sorted;
        let roles = edge.map(|edge| (1, ArgumentRole::Keys { edge, is_sorted })).into_iter();
        for (index, role) in roles.chain(values.map(|index| (index, ArgumentRole::Values))) {
            let Some(&[(_, first), (_, end)]) = starts.get(index..index + 2) else { continue };
            // What another function makes of a range has a shape of its own.
            let is_plain =
                end == first + 1 && argument(index).is_some_and(|own| !own.ends_with(')'));
            for (_, own) in
                self.targets[first..end].iter_mut().filter(|(_, own)| *own == ArgumentRole::Unknown)
            {
                *own = match role {
                    _ if is_plain => role,
                    ArgumentRole::Keys { is_sorted, .. } => {
                        ArgumentRole::Keys { edge: Edge::All, is_sorted }
                    }
                    _ => ArgumentRole::Unknown,
                };
            }
        }
    }
}

/// Where a text that starts at `start` ends. A doubled `quote` is part of it.
fn closing_quote(text: &str, mut start: usize, quote: u8) -> usize {
    while let Some(found) = memchr::memchr(quote, &text.as_bytes()[start..]) {
        if text.as_bytes().get(start + found + 1) != Some(&quote) {
            return start + found;
        }
        start += found + 2;
    }
    text.len()
}

/// A column's name, which is `written` with `'` before each sign that has a meaning in brackets.
pub(super) fn heading(written: &str) -> String {
    let mut chars = written.chars();
    std::iter::from_fn(|| chars.next().and_then(|c| if c == '\'' { chars.next() } else { Some(c) }))
        .collect()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn roles(text: &str) -> Vec<ArgumentRole> {
        Formula::parse(text).targets.into_iter().map(|(_, role)| role).collect()
    }

    #[test]
    fn quotes_in_a_sheet_s_name_or_a_heading_start_no_literal() {
        let text = r#"IF('a "b"'!A1="x""y",T[[#This Row],[c"']d]],[1]S!B2)"#;
        let formula = Formula::parse(text);
        let parts = |ranges: &[Range<usize>]| {
            ranges.iter().map(|range| &text[range.clone()]).collect::<Vec<_>>()
        };
        assert_eq!(
            [parts(&formula.literals), parts(&formula.headings)],
            [[r#"x""y"#], [r#"c"']d"#]]
        );
        assert!(formula.traits.is_external && formula.targets.len() == 2);
    }

    #[test]
    fn a_lookup_tells_its_keys_from_its_values() {
        let keys = |edge, is_sorted| ArgumentRole::Keys { edge, is_sorted };
        assert_eq!(roles("VLOOKUP(A1,B:C,2)"), [ArgumentRole::Unknown, keys(Edge::Left, true)]);
        assert_eq!(
            roles(r#"INDEX(C:C,MATCH("a,b",Towns,0))"#),
            [ArgumentRole::Values, keys(Edge::All, false)]
        );
        assert_eq!(
            roles("_xlfn.XLOOKUP({1,2},B:B,C:C,,0,1)"),
            [keys(Edge::All, false), ArgumentRole::Values]
        );
    }

    #[test]
    fn any_text_has_its_parts_within_it() {
        let pieces = prop::collection::vec(r#"[\[\]'"(),!:#@{}<>=é$A1 ]|MATCH\(|T\["#, 0..14);
        let run = crate::seeded(3000).run(&pieces, |pieces| {
            let text = pieces.concat();
            let Formula { literals, headings, .. } = Formula::parse(&text);
            prop_assert!(
                literals.into_iter().chain(headings).all(|range| text.get(range).is_some())
            );
            Ok(())
        });
        run.unwrap();
    }
}
