//! The garbled text that a program quotes on purpose, as one does that mends or tests for it.

use std::collections::HashSet;

use crate::format::Place;
use crate::issues::decide::holds::Holder;
use crate::issues::{Block, Site, Stop};

/// They enclose strings and patterns, or part the choices in one.
const DELIMITERS: [char; 5] = ['"', '\'', '`', '/', '|'];

/// A text beyond ASCII between two delimiters.
struct Quotation {
    /// Where its value starts in the source.
    value: u64,
    line: u64,
    old: String,
    /// `None` if it does not change.
    new: Option<String>,
    /// Whether its line could be a part of a search, or of a table of them.
    may_be_sought: bool,
}

impl Quotation {
    fn all_in(site: &Site, holder: &Holder) -> Vec<Self> {
        let (Place::Line(line) | Place::Path { line, .. }) = site.value.label.place else {
            return Vec::new();
        };
        let new = holder.ahead.change(site).map(|[_, new]| new);
        let old = site.value.text;
        let pairs = old.split(DELIMITERS).zip(new.as_deref().unwrap_or(old).split(DELIMITERS));
        let searches =
            ["eplace", "sub(", "match", "find", "nclude", "ontain", "ndexOf", "assert", "=="];
        // A Python string is a value of its own, so its line is looked at in the block.
        let (before, after) = site.block.text.split_at(site.value.written.start);
        let own_line = [before.rsplit('\n').next(), after.split('\n').next()]
            .map(Option::unwrap_or_default)
            .concat();
        let is_listed =
            own_line.trim_start_matches([' ', '\t', '(', '[', '{']).starts_with(DELIMITERS);
        let may_be_sought = is_listed
            || searches.iter().any(|own| own_line.contains(own))
            || own_line.split(DELIMITERS).filter(|own| !own.is_ascii()).count() > 1;
        let quotation = |(old, new): (&str, &str)| Self {
            value: site.span().start,
            line,
            old: old.into(),
            may_be_sought,
            new: (new != old).then(|| new.into()),
        };
        pairs.filter(|(old, _)| !old.is_ascii()).map(quotation).collect()
    }

    fn is_one_character(&self) -> bool {
        self.new.as_ref().is_some_and(|new| {
            new.chars().count() == 1 && new != "\u{FEFF}" || new == "\u{FEFF}" && self.line > 1
        })
    }

    fn is_mended_by(&self, other: &Self) -> bool {
        self.line.abs_diff(other.line) <= 1 && self.new.as_ref() == Some(&other.old)
    }
}

impl Holder<'_> {
    /// Where the values start that quote one garbled character alone, or a garbled text beside its repair.
    pub(in crate::issues) fn find_deliberate(&self) -> Result<HashSet<u64>, Stop> {
        // JSON and the like can hold a table from garbled text to its repair.
        let plan = &self.corrector.plan;
        let is_data = !plan.is_program && plan.dump().is_none();
        let work = |block: &Block| -> Vec<_> {
            let code = block
                .sites()
                .filter(|site| self.is_in_program(site) || is_data && !site.value.text.is_ascii());
            code.flat_map(|site| Quotation::all_in(&site, self)).collect()
        };
        // One character in a dump of tables is a default or a choice, and is garbled as the rows are.
        let is_script = !is_data && plan.dump().is_none_or(|dump| dump.schema.columns.is_empty());
        let (mut found, mut last) = (HashSet::new(), None::<Quotation>);
        let (mut shown, mut has_garbled_text, mut has_sound_text) = (Vec::new(), false, false);
        self.ahead.walk(work, |quotations| {
            for next in quotations {
                match is_script && next.is_one_character() {
                    true if next.may_be_sought => _ = found.insert(next.value),
                    true => shown.push(next.value),
                    false if next.new.is_some() => has_garbled_text = true,
                    false => has_sound_text = true,
                }
                if let Some(last) = &last {
                    found.extend(last.is_mended_by(&next).then_some(last.value));
                    found.extend(next.is_mended_by(last).then_some(next.value));
                }
                last = Some(next);
            }
        })?;
        // In a file that was misread whole, a sign that is only shown is garbled as the rest is.
        found.extend(shown.into_iter().filter(|_| has_sound_text || !has_garbled_text));
        Ok(found)
    }
}
