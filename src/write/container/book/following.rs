//! Making what quotes a text follow that text's change.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use aho_corasick::AhoCorasick;
use regex::RegexBuilder;

use super::contents::{BookContents, Quote, QuoteKind};
use super::formula;
use super::reading::FormulaInputs;
use crate::issues::Cause;
use crate::repair::{self, Chain, Options};

/// Each is tried on every text that changes.
const MOST_WILDCARD_PATTERNS: usize = 100;

/// What a text becomes, and why.
#[derive(Clone)]
pub(super) struct Renaming {
    pub text: String,
    pub causes: Vec<Cause>,
}

/// Each text in a cell that is looked at, and what it becomes if it changes.
pub(super) type Texts<'a> = BTreeMap<&'a str, Option<Renaming>>;

/// The pieces of the literals that change. A piece changes everywhere, or nowhere.
#[derive(Default)]
pub(super) struct Followed(pub BTreeMap<String, Renaming>);

/// What is true of any of the places where a piece stands.
#[derive(Clone, Copy, Default)]
struct PieceUses {
    /// Its formula would not work with another text.
    is_fixed: bool,
    /// It may be garbled on purpose, to find or to mend garbled text.
    is_sought: bool,
}

/// Where each literal stands in the quote, and its text.
pub(super) fn literals(quote: &Quote) -> Vec<(Range<usize>, String)> {
    match (&quote.kind, quote.formula()) {
        (_, Some(formula)) => (formula.literals.iter())
            .map(|range| (range.clone(), quote.text[range.clone()].replace("\"\"", "\"")))
            .collect(),
        (QuoteKind::Pattern, _) => vec![(0..quote.text.len(), quote.text.clone())],
        _ => Vec::new(),
    }
}

/// The parts of a `literal` that can be a cell's text or some of it: those between an operator,
/// wildcards and the commas of a list.
pub(super) fn pieces(quote: &Quote, literal: &str, texts: &Texts) -> Vec<Range<usize>> {
    let is_list = matches!(quote.kind, QuoteKind::List(_));
    let core = literal.trim_start_matches(['=', '<', '>']);
    let parts = match [literal, core].into_iter().find(|whole| texts.contains_key(whole)) {
        _ if is_list => literal.split(',').map(|item| item.trim_matches(' ')).collect(),
        Some(whole) => vec![whole],
        None => core.split(['*', '?']).collect(),
    };
    let range = |part: &str| {
        let start = part.as_ptr().addr() - literal.as_ptr().addr();
        start..start + part.len()
    };
    parts.into_iter().filter(|part| !part.is_empty()).map(range).collect()
}

impl Followed {
    /// Also gives the texts whose change some quote cannot follow. A piece that is in no cell is
    /// repaired only if it surely went through one of the `chains`.
    pub fn work_out<'a>(
        contents: &BookContents,
        readings: &[FormulaInputs],
        texts: &Texts<'a>,
        chains: &BTreeSet<&Chain>,
    ) -> (Self, BTreeSet<&'a str>) {
        let pieces = uses_of_pieces(contents, readings, texts);
        let holders = holders(&pieces, texts);
        let (mut followed, mut stuck) = (Self::default(), BTreeSet::new());
        for ((piece, uses), holders) in pieces.iter().zip(holders) {
            let outcomes: Vec<_> =
                holders.iter().map(|old| piece_after(piece, old, texts[old].as_ref())).collect();
            let agreed = outcomes.first().and_then(|first| {
                first.as_ref().filter(|_| outcomes.iter().all(|other| other == first))
            });
            match agreed {
                Some(same) if same == piece => {}
                Some(text) if !uses.is_fixed => {
                    let causes =
                        holders.iter().find_map(|old| Some(texts[old].as_ref()?.causes.clone()));
                    followed.0.insert(
                        piece.clone(),
                        Renaming { text: text.clone(), causes: causes.unwrap_or_default() },
                    );
                }
                _ if holders.is_empty() && !uses.is_fixed && !uses.is_sought => {
                    followed
                        .0
                        .extend(repaired_alone(piece, chains).map(|new| (piece.clone(), new)));
                }
                _ => {
                    let moved = holders
                        .iter()
                        .zip(&outcomes)
                        .filter(|(_, outcome)| outcome.as_ref() != Some(piece));
                    stuck.extend(moved.map(|(old, _)| *old));
                }
            }
        }
        stuck.extend(followed.missed_by_wildcards(contents, texts));
        (followed, stuck)
    }

    /// A `?` stands for one character, and a repair makes one of several.
    fn missed_by_wildcards<'a>(&self, contents: &BookContents, texts: &Texts<'a>) -> Vec<&'a str> {
        let mut patterns = BTreeMap::new();
        for quote in &contents.quotes {
            let is_matched = quote
                .formula()
                .is_none_or(|formula| formula.traits.compares || formula.traits.searches);
            let is_anchored = quote.formula().is_none_or(|formula| !formula.traits.searches);
            for (_, literal) in literals(quote)
                .into_iter()
                .filter(|(_, literal)| is_matched && literal.contains('?'))
            {
                let new = self.literal(quote, &literal, texts, &mut Vec::new());
                patterns.insert((literal, is_anchored), new);
            }
        }
        let mut missed = Vec::new();
        for ((old, is_anchored), new) in patterns.into_iter().take(MOST_WILDCARD_PATTERNS) {
            let [Ok(before), Ok(after)] = [old, new].map(|pattern| {
                let core = regex::escape(pattern.trim_start_matches(['=', '<', '>']));
                let core = core.replace(r"\*", ".*").replace(r"\?", ".");
                RegexBuilder::new(&if is_anchored { format!("^{core}$") } else { core })
                    .case_insensitive(true)
                    .build()
            }) else {
                continue;
            };
            let is_missed =
                |old: &str, new: &Renaming| before.is_match(old) && !after.is_match(&new.text);
            missed.extend(
                texts
                    .iter()
                    .filter(|(old, new)| new.as_ref().is_some_and(|new| is_missed(old, new)))
                    .map(|(old, _)| *old),
            );
        }
        missed
    }

    fn literal(
        &self,
        quote: &Quote,
        literal: &str,
        texts: &Texts,
        causes: &mut Vec<Cause>,
    ) -> String {
        let renamed = pieces(quote, literal, texts).into_iter().filter_map(|range| {
            let new = self.0.get(&literal[range.clone()])?;
            causes.extend(new.causes.iter().cloned());
            Some((range, new.text.clone()))
        });
        super::parts::replaced(literal, renamed.collect())
    }

    /// What `quote` becomes, if it changes.
    pub fn quote(&self, quote: &Quote, contents: &BookContents, texts: &Texts) -> Option<Renaming> {
        let whole = |text: &str| texts.get(text)?.clone();
        if matches!(quote.kind, QuoteKind::Value) {
            return whole(&quote.text);
        }
        let (mut causes, mut replacements) = (Vec::new(), Vec::new());
        for (range, literal) in literals(quote) {
            let new = self.literal(quote, &literal, texts, &mut causes);
            replacements.push((
                range,
                if quote.formula().is_some() { new.replace('"', "\"\"") } else { new },
            ));
        }
        for range in quote.formula().iter().flat_map(|formula| &formula.headings) {
            let written = formula::heading(&quote.text[range.clone()]);
            let mut headings = contents.tables.iter().flat_map(|table| &table.headings);
            let known = headings
                .clone()
                .find(|own| **own == written)
                .or_else(|| headings.find(|own| own.eq_ignore_ascii_case(&written)));
            if let Some(new) = known.and_then(|heading| whole(heading)) {
                let escape = |c| "[]#'@".contains(c).then_some('\'').into_iter().chain([c]);
                replacements.push((range.clone(), new.text.chars().flat_map(escape).collect()));
                causes.extend(new.causes);
            }
        }
        causes.sort();
        causes.dedup();
        (!causes.is_empty())
            .then(|| Renaming { text: super::parts::replaced(&quote.text, replacements), causes })
    }
}

fn uses_of_pieces(
    contents: &BookContents,
    readings: &[FormulaInputs],
    texts: &Texts,
) -> BTreeMap<String, PieceUses> {
    let mut traits: Vec<_> = contents
        .quotes
        .iter()
        .map(|quote| quote.formula().map(|formula| formula.traits).unwrap_or_default())
        .collect();
    for reading in readings {
        reading.quotes.iter().for_each(|&quote| traits[quote].absorb(reading.traits));
    }
    let mut all = BTreeMap::<String, PieceUses>::new();
    for (quote, traits) in contents.quotes.iter().zip(traits) {
        for (_, literal) in literals(quote) {
            for range in pieces(quote, &literal, texts) {
                let uses = all.entry(literal[range].into()).or_default();
                uses.is_fixed |= traits.cuts || traits.is_external || traits.is_indirect;
                uses.is_sought |= traits.reads_letters || quote.formula().is_none();
            }
        }
    }
    all
}

/// For each of the `pieces`, the texts that have it. One in ASCII counts only as a whole text.
fn holders<'a>(pieces: &BTreeMap<String, PieceUses>, texts: &Texts<'a>) -> Vec<Vec<&'a str>> {
    let whole = |piece: &String| {
        texts.get_key_value(piece.as_str()).filter(|_| piece.is_ascii()).map(|(text, _)| *text)
    };
    let mut holders: Vec<Vec<_>> =
        pieces.keys().map(|piece| whole(piece).into_iter().collect()).collect();
    let (numbers, sought): (Vec<_>, Vec<_>) =
        pieces.keys().enumerate().filter(|(_, piece)| !piece.is_ascii()).unzip();
    // A spreadsheet compares texts in any letter case.
    let finder = AhoCorasick::new(sought.iter().map(|piece| piece.to_lowercase()))
        .expect("a workbook is too small to overflow it");
    for &text in texts.keys().filter(|text| !text.is_ascii()) {
        for found in finder.find_overlapping_iter(&text.to_lowercase()) {
            let holders = &mut holders[numbers[found.pattern().as_usize()]];
            if holders.last() != Some(&text) {
                holders.push(text);
            }
        }
    }
    holders
}

/// What a `piece` of the `old` text has to be, to be a piece of the `new` one.
fn piece_after(piece: &str, old: &str, new: Option<&Renaming>) -> Option<String> {
    let Some(new) = new else { return Some(piece.into()) };
    if piece == old {
        return Some(new.text.clone());
    }
    let count =
        |text: &str, piece: &str| text.to_lowercase().matches(&piece.to_lowercase()).count();
    let undone = new.causes.iter().filter_map(|cause| match cause {
        Cause::Repair(chain) => chain.undo(piece),
        _ => None,
    });
    let whole = (piece.to_lowercase() == old.to_lowercase()).then(|| new.text.clone());
    [piece.to_owned()]
        .into_iter()
        .chain(undone)
        .chain(whole)
        .find(|after| count(&new.text, after) >= count(old, piece))
}

fn repaired_alone(piece: &str, chains: &BTreeSet<&Chain>) -> Option<Renaming> {
    // An address has to stay what the server or the disk calls it.
    if piece.is_ascii() || chains.is_empty() || piece.contains("://") {
        return None;
    }
    let sure = repair::diagnose(piece, Options::ALONE).sure.filter(|sure| sure.gaps(piece) == 0)?;
    let text = sure.result(piece);
    let chain = chains.iter().find(|chain| chain.undo(piece).as_ref() == Some(&text))?;
    Some(Renaming { text, causes: vec![Cause::Repair((*chain).clone())] })
}
