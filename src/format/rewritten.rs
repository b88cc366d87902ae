//! A value's new text, and writing it back so that all that did not change stays byte for byte.

use std::ops::Range;

use super::Value;

pub struct RewrittenText {
    pub text: String,
    /// Each part of the old text that changed, and its part of the new. In order.
    pub changes: Vec<[Range<usize>; 2]>,
    /// Whether text beyond ASCII is written raw, even where it was escaped.
    is_raw: bool,
}

impl RewrittenText {
    pub fn new(text: String, changes: Vec<[Range<usize>; 2]>) -> Self {
        Self { text, changes, is_raw: false }
    }

    /// With one change, from the first difference to the last.
    pub fn between(old: &str, new: String) -> Self {
        let same = |pairs: &mut dyn Iterator<Item = (char, char)>| {
            pairs.take_while(|(old, new)| old == new).map(|(c, _)| c.len_utf8()).sum::<usize>()
        };
        let head = same(&mut old.chars().zip(new.chars()));
        let tail = same(&mut old[head..].chars().rev().zip(new[head..].chars().rev()));
        let change = [head..old.len() - tail, head..new.len() - tail];
        Self::new(new, if change.iter().all(Range::is_empty) { Vec::new() } else { vec![change] })
    }

    /// Also writes out the escapes beyond ASCII that `value` has elsewhere, and gives their number.
    pub fn unescape(&mut self, value: &Value) -> u64 {
        self.is_raw = true;
        self.write_anew(value.escaped_characters())
    }

    /// Has those `characters` of the old text written as if they had changed, and gives their number.
    pub fn write_anew(&mut self, characters: impl Iterator<Item = Range<usize>>) -> u64 {
        let changed = self.changes.len();
        for old in characters {
            let known = &self.changes[..changed];
            let passed = known.partition_point(|[before, _]| before.start <= old.start);
            let start = match known[..passed].last() {
                Some([before, _]) if old.start < before.end => continue,
                Some([before, after]) => after.end + old.start - before.end,
                None => old.start,
            };
            self.changes.push([old.clone(), start..start + old.len()]);
        }
        self.changes.sort_by_key(|[before, _]| before.start);
        (self.changes.len() - changed) as u64
    }

    /// The line breaks of one change, each at the same space of the new text as it was of the old.
    fn folds<'a>(
        &self,
        value: &Value<'a>,
        before: &Range<usize>,
        after: &Range<usize>,
    ) -> Vec<(usize, &'a str)> {
        let folds: Vec<_> = value.folds(before.clone()).collect();
        if folds.is_empty() {
            return folds;
        }
        let spaces =
            |text: &str| -> Vec<_> { memchr::memchr_iter(b' ', text.as_bytes()).collect() };
        let (old, new) = (spaces(&value.text[before.clone()]), spaces(&self.text[after.clone()]));
        let moved = |(index, written): (usize, &'a str)| {
            Some((new[old.binary_search(&(index - before.start)).ok()?], written))
        };
        folds.into_iter().filter(|_| old.len() == new.len()).filter_map(moved).collect()
    }

    /// What was escaped stays escaped, and what was raw stays raw.
    pub(super) fn write(&self, value: &Value, out: &mut String) {
        let (source, mut copied) = (value.source, value.written.start);
        let whole = &source[value.written.clone()];
        let usual = (!value.text.is_ascii() && whole.is_ascii()).then_some(whole);
        for [before, after] in &self.changes {
            let written = value.written_range(before.clone());
            let own = Some(&source[written.clone()]).filter(|own| own.is_ascii());
            let example = if value.text[before.clone()].is_ascii() { usual } else { own };
            let spellings = value.ascii_escapes(before.clone());
            *out += &source[copied..written.start];
            let mut folds = self.folds(value, before, after).into_iter().peekable();
            for (index, c) in self.text[after.clone()].char_indices() {
                let fold = folds.next_if(|(own, _)| *own == index).map(|(_, written)| written);
                match fold.or(spellings.get(&c).copied()) {
                    Some(spelling) => *out += spelling,
                    None => (value.label.quoting.write)(c, example.filter(|_| !self.is_raw), out),
                }
            }
            copied = written.end;
        }
        *out += &source[copied..value.written.end];
    }
}

/// A part of a block's text, and what is written in its place.
pub type Replacement = (Range<usize>, String);

/// `replacements` are in order, and apart.
pub fn replaced(text: &str, replacements: &[Replacement]) -> String {
    let (mut out, mut copied) = (String::with_capacity(text.len()), 0);
    for (range, new) in replacements {
        out.extend([&text[copied..range.start], new]);
        copied = range.end;
    }
    out + &text[copied..]
}
