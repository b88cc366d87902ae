//! Counting and describing what a recipe changes, so that no change is silent.

use super::Recipe;
use crate::evidence::Rewrite;
use crate::phrase::{count, number};
use crate::table::{Dialect, separator_name};
use crate::unicode::clean::{Counts, Step};

const MOST_EXAMPLES: usize = 200;

/// A line or a cell, or the part of it where the first change is.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Change {
    pub line: u64,
    pub before: String,
    pub after: String,
    /// Whether it has a character that cannot be got back.
    pub has_loss: bool,
}

/// A step's count is what it finds, whether or not the recipe has it on.
#[derive(Clone, Debug, Default)]
pub struct Tally {
    pub malformed: u64,
    pub first_malformed: Option<u64>,
    /// Why the end of the source is missing, if it is.
    pub damage: Option<String>,
    pub garbled: u64,
    /// Lost characters whose other bytes are still there.
    pub remains: u64,
    pub cleaning: Counts,
    pub formulas: u64,
    /// The lines or cells that changed.
    pub changed: u64,
    pub examples: Vec<Change>,
    pub(super) replacement_characters: u64,
    /// Whether the line or cell that was mended last has a lost character.
    pub(super) has_fresh_loss: bool,
    pub(super) first_lost_line: Option<u64>,
    pub(super) had_bom: bool,
    pub(super) row_boms: u64,
    pub(super) stray_quotes: u64,
    pub(super) doubtful: u64,
    pub(super) rewrite: Rewrite,
    pub(super) rows: u64,
    /// The dialect that was read and the separator that was written.
    pub(super) table: Option<(Dialect, u8)>,
}

impl Tally {
    pub(super) fn note_change(&mut self, line: u64, before: &str, after: &str) {
        let has_loss = std::mem::take(&mut self.has_fresh_loss);
        self.changed += u64::from(before != after);
        if has_loss {
            self.first_lost_line.get_or_insert(line);
        }
        // Losses are rarer and matter more, so there is room for them beyond the changes.
        let room = if has_loss { 2 * MOST_EXAMPLES } else { MOST_EXAMPLES };
        if (has_loss || before != after) && self.examples.len() < room {
            let (before, after) = Change::excerpts(before, after);
            self.examples.push(Change { line, before, after, has_loss });
        }
    }

    /// Characters that were lost before the text got here.
    pub fn lost(&self) -> u64 {
        self.replacement_characters.saturating_sub(self.malformed)
    }

    /// Each kind of change that `recipe` makes, in words.
    pub fn changes(&self, recipe: &Recipe) -> Vec<String> {
        let mut changes = Vec::new();
        let mut note = |amount: u64, is_on: bool, noun: &str, fate: &str| {
            changes
                .extend((amount > 0 && is_on).then(|| format!("{} {fate}", count(amount, noun))));
        };
        note(self.malformed, true, "undecodable sequence", "written as �");
        note(self.garbled, recipe.repair, "garbled character", "repaired");
        note(self.remains, recipe.repair && recipe.allow_loss, "lost character", "marked with �");
        note(self.formulas, recipe.guard, "formula-like cell", "given a leading '");
        note(self.row_boms, true, "stray byte order mark", "dropped");
        note(self.rewrite.relabelled, true, "declaration", "rewritten to utf-8");
        note(self.rewrite.added_meta.into(), true, "meta tag", "added to declare utf-8");
        let steps = Step::ALL
            .into_iter()
            .filter(|&step| recipe.cleaning.has(step) && self.cleaning[step] > 0);
        changes.extend(steps.map(|step| step.change(self.cleaning[step])));
        if self.had_bom != recipe.bom {
            changes
                .push(format!("byte order mark {}", if recipe.bom { "added" } else { "dropped" }));
        }
        if let Some((dialect, separator)) = self.table {
            changes.extend(dialect.has_sep_line.then(|| "sep= line dropped".into()));
            let (read, written) = (separator_name(dialect.separator), separator_name(separator));
            let instead =
                if read == written { String::new() } else { format!(" instead of {read}") };
            changes.push(format!(
                "{} written with {written}{instead} and CRLF line ends",
                count(self.rows, "row")
            ));
        }
        changes
    }

    /// The changes and warnings, to follow a word such as "Exported".
    pub fn account(&self, recipe: &Recipe) -> String {
        let notes = [self.changes(recipe), self.warnings(recipe)].concat();
        if notes.is_empty() { String::new() } else { format!(": {}", notes.join("; ")) }
    }

    /// What stays wrong in the output.
    pub fn warnings(&self, recipe: &Recipe) -> Vec<String> {
        let first_line = self.first_lost_line.filter(|_| self.lost() > 0);
        let lost = first_line
            .map(|line| format!("{} (see line {})", lost_warning(self.lost()), number(line)));
        let unrepaired = (self.garbled > 0 && !recipe.repair)
            .then(|| format!("{} left unrepaired", count(self.garbled, "garbled character")));
        // Clean text has a doubtful place now and then; beside sure ones it is worth a look.
        let doubtful = (self.doubtful > 0 && self.garbled > 0 && recipe.repair).then(|| {
            format!(
                "{} may be garbled too, but not surely enough to repair",
                count(self.doubtful, "more character")
            )
        });
        let quotes = (self.stray_quotes > 0).then(|| {
            format!(
                "the quotes in {} do not pair up, and are kept as text",
                count(self.stray_quotes, "cell")
            )
        });
        let late = (self.rewrite.is_late && !recipe.bom).then(|| {
            "the doctype comes so late that browsers may miss the meta tag after it".to_owned()
        });
        [self.damage.clone(), lost, unrepaired, doubtful, quotes, late]
            .into_iter()
            .flatten()
            .collect()
    }
}

pub fn lost_warning(lost: u64) -> String {
    let subject = if lost == 1 {
        "1 character is".into()
    } else {
        format!("{} characters are", number(lost))
    };
    format!("{subject} lost: a byte had already become ? or �, and only the original has it")
}

impl Change {
    /// Both texts from shortly before their first difference.
    pub fn excerpts(before: &str, after: &str) -> (String, String) {
        const LEAD_IN: usize = 24;
        const LENGTH: usize = 240;
        let same = before.chars().zip(after.chars()).take_while(|(old, new)| old == new).count();
        let first_gap = || before.chars().position(|c| c == '?' || c == '\u{FFFD}').unwrap_or(0);
        let skipped = if before == after { first_gap() } else { same }.saturating_sub(LEAD_IN);
        let excerpt = |text: &str| {
            let mut rest = text.trim_end_matches(['\r', '\n']).chars().skip(skipped);
            let shown: String = rest.by_ref().take(LENGTH).collect();
            let dots = |is_cut| if is_cut { "…" } else { "" };
            format!("{}{shown}{}", dots(skipped > 0), dots(rest.next().is_some()))
        };
        (excerpt(before), excerpt(after))
    }
}
