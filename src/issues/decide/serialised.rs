//! A cell or a line that is PHP-serialised: each string in it is corrected, and its length follows.

use std::collections::{BTreeMap, BTreeSet};

use crate::format::{RewrittenText, Segments, Value, replaced};
use crate::issues::list::hold::Hold;
use crate::issues::{Corrector, Site, Tally};

impl Corrector {
    /// `strings` are those of the value at `site`.
    pub(in crate::issues) fn mend_serialised(
        &self,
        site: &Site,
        strings: &Segments,
        is_seen: bool,
        tally: &mut Tally,
    ) -> Option<RewrittenText> {
        let text = site.value.text;
        let mend_all = |tally: &mut Tally| -> Vec<_> {
            let mend = |index| {
                let Value { label, written, .. } = strings.value(text, index);
                let value = site.value.part(written.clone()).labelled(label);
                Some((written, self.mend(&Site { value, ..*site }, is_seen, tally)?.text))
            };
            (0..strings.len()).filter_map(mend).collect()
        };
        if !strings.keys.is_empty() && merges_keys(text, strings, &mend_all(&mut Tally::default()))
        {
            self.hold(Hold::Key, site, tally);
            return None;
        }
        let mut replacements = mend_all(tally);
        let mut growth = BTreeMap::new();
        for Value { text: old, written, .. } in
            (0..strings.len()).map(|index| strings.value(text, index))
        {
            let new = replacements.binary_search_by_key(&written.start, |(own, _)| own.start);
            let new = new.map_or(old, |index| &replacements[index].1);
            growth.insert(written.start, self.written_len(new) as isize - old.len() as isize);
        }
        // Where all is ASCII, a length is as right or as wrong as it was.
        let lengths = strings.new_lengths(text, growth, |_| !text.is_ascii());
        tally.syntax.lengths += lengths.len() as u64;
        replacements.extend(lengths);
        replacements.sort_by_key(|(range, _)| range.start);
        (!replacements.is_empty())
            .then(|| RewrittenText::between(text, replaced(text, &replacements)))
    }

    /// In the bytes that PHP gets. It has to convert UTF-16 first.
    fn written_len(&self, text: &str) -> usize {
        let encoding = Some(self.plan.encoding).filter(|own| !own.is_unicode());
        encoding
            .and_then(|own| own.encode(&own.with_question_marks(text)))
            .map_or(text.len(), |bytes| bytes.len())
    }
}

fn merges_keys(
    text: &str,
    strings: &Segments,
    changes: &[(std::ops::Range<usize>, String)],
) -> bool {
    let changed: BTreeMap<_, _> =
        changes.iter().map(|(old, new)| (old.start, new.as_str())).collect();
    let keys = strings
        .keys
        .iter()
        .map(|part| (part.key.scope, part.written.start, &text[part.written.clone()]));
    let before: BTreeSet<_> = keys.clone().map(|(scope, _, old)| (scope, old)).collect();
    let after: BTreeSet<_> =
        keys.map(|(scope, start, old)| (scope, *changed.get(&start).unwrap_or(&old))).collect();
    after.len() < before.len()
}
