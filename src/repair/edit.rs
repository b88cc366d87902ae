//! A chain over a span, and how such edits are applied and stacked.

use std::ops::Range;

use super::{Chain, Layer};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fidelity {
    Exact,
    /// A no-break space had become a plain one, and its byte is put back.
    Restored,
    /// The text leaves room for other originals, and this is the likeliest.
    Guessed,
    /// A byte is gone, and U+FFFD stands for its character.
    Lost,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Edit {
    pub range: Range<usize>,
    pub text: String,
    pub fidelity: Fidelity,
    pub chain: Chain,
}

impl Edit {
    /// One whose layer is not named yet.
    pub(super) fn new(range: Range<usize>, text: String, fidelity: Fidelity) -> Self {
        Self { range, text, fidelity, chain: Chain::default() }
    }

    /// One that leaves `range` of `text` as it is.
    pub fn keeping(text: &str, range: Range<usize>) -> Self {
        Self::new(range.clone(), text[range].into(), Fidelity::Exact)
    }

    /// Whether it gives several characters, or one that Western text often has.
    pub(super) fn is_usual(&self) -> bool {
        self.recovered() > 1 || self.text.starts_with(|c| matches!(c, ..'\u{180}' | '–'..='™'))
    }

    /// How many characters it gets back.
    pub fn recovered(&self) -> u64 {
        match self.text.bytes().filter(|&byte| byte >= 0xC0).count() as u64 {
            0 => self.text.len() as u64,
            beyond_ascii => beyond_ascii - super::gaps(&self.text),
        }
    }
}

pub(super) fn label(edits: &mut [Edit], layer: Layer) {
    edits.iter_mut().for_each(|edit| edit.chain = Chain(vec![layer]));
}

/// The part of `text` in `range`, with `edits`, which lie inside it and in order.
pub fn apply<'a>(
    text: &str,
    range: Range<usize>,
    edits: impl IntoIterator<Item = &'a Edit>,
) -> String {
    let (mut changed, mut copied) = (String::with_capacity(range.len()), range.start);
    for edit in edits {
        changed += &text[copied..edit.range.start];
        changed += &edit.text;
        copied = edit.range.end;
    }
    changed + &text[copied..range.end]
}

/// Where each edit's text lies once all are applied.
pub fn places_after(edits: &[Edit]) -> impl Iterator<Item = Range<usize>> {
    edits.iter().scan((0, 0), |(added, removed), edit| {
        let start = edit.range.start + *added - *removed;
        (*added, *removed) = (*added + edit.text.len(), *removed + edit.range.len());
        Some(start..start + edit.text.len())
    })
}

/// One list that does what `outer` and then `inner` do. `middle` is the text between the two.
pub(super) fn stack(outer: &[Edit], middle: &str, inner: &[Edit]) -> Vec<Edit> {
    let places: Vec<_> = places_after(outer).collect();
    let (mut stacked, mut next_outer, mut next_inner) = (Vec::new(), 0, 0);
    // The end of the last outer edit, before and after it is applied.
    let mut anchor = (0, 0);
    loop {
        let starts = [
            places.get(next_outer).map(|place| place.start),
            inner.get(next_inner).map(|edit| edit.range.start),
        ];
        let Some(start) = starts.into_iter().flatten().min() else { return stacked };
        let (first_outer, first_inner, mut end) = (next_outer, next_inner, start);
        let original_start = anchor.0 + start - anchor.1;
        loop {
            let is_joined = |range: &Range<usize>| range.start < end || range.start == start;
            if let Some(place) = places.get(next_outer).filter(|place| is_joined(place)) {
                (end, anchor) = (end.max(place.end), (outer[next_outer].range.end, place.end));
                next_outer += 1;
            } else if let Some(edit) = inner.get(next_inner).filter(|edit| is_joined(&edit.range)) {
                end = end.max(edit.range.end);
                next_inner += 1;
            } else {
                break;
            }
        }
        let parts = [&outer[first_outer..next_outer], &inner[first_inner..next_inner]];
        let longest = |edits: &[Edit]| {
            edits.iter().map(|edit| &edit.chain.0).max_by_key(|layers| layers.len()).cloned()
        };
        stacked.push(Edit {
            range: original_start..anchor.0 + end - anchor.1,
            text: apply(middle, start..end, parts[1]),
            fidelity: parts
                .into_iter()
                .flatten()
                .map(|edit| edit.fidelity)
                .max()
                .unwrap_or(Fidelity::Exact),
            chain: Chain(parts.into_iter().filter_map(longest).flatten().collect()),
        });
    }
}
