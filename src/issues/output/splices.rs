//! A block's new text as the smallest edits to its bytes, for a file that is changed in place.

use crate::base::span::{Span, start_in};
use crate::format::{Replacement, RewrittenText, replaced};
use crate::issues::{Block, IgnoredLines};
use crate::read::dump::MASK;

/// Some bytes of the source, and the text that takes their place.
pub type Splice = (Span, String);

/// These can stand for bytes that are no text, which have to stay as they are.
const STAND_INS: [char; 2] = [char::REPLACEMENT_CHARACTER, MASK as char];

/// The parts between the `marks`, if both texts have the same ones. Otherwise the whole of each.
fn paired<'a, 'b>(
    old: &'a str,
    new: &'b str,
    marks: &'b [char],
) -> impl Iterator<Item = (&'a str, &'b str)> {
    let marks = if old.matches(marks).eq(new.matches(marks)) { marks } else { &[] };
    old.split(marks).zip(new.split(marks)).filter(|(old, new)| old != new)
}

/// Gives where `text` differs from the block's own, and takes back its changes to ignored lines.
pub(super) fn narrow(
    text: &mut String,
    block: &Block,
    ignored: &IgnoredLines,
    is_dump: bool,
) -> Vec<Splice> {
    let (mut kept, mut splices) = (Vec::<Replacement>::new(), Vec::new());
    // A file keeps the mark that it has or lacks, so a garbled one just goes.
    if block.span.start <= 4 && text.starts_with('\u{FEFF}') && !block.text.starts_with('\u{FEFF}')
    {
        text.remove(0);
    }
    let lines = paired(&block.text, text, &['\n', '\r']);
    for (old, new) in lines.flat_map(|(old, new)| paired(old, new, &STAND_INS)) {
        let start = start_in(&block.text, old);
        for [before, after] in RewrittenText::between(old, new.into()).changes {
            let (range, new) = (start + before.start..start + before.end, &new[after]);
            let next_fault =
                block.faults.get(block.faults.partition_point(|own| own.0 < range.start));
            let has_fault = next_fault.is_some_and(|fault| fault.0 < range.end);
            let loses_bytes =
                has_fault && new.contains(STAND_INS[0]) || is_dump && new.contains(STAND_INS[1]);
            let span = block.span_of(range.clone());
            if !loses_bytes && !ignored.touch(span) {
                kept.push((range, new.into()));
                splices.push((span, new.into()));
            }
        }
    }
    *text = replaced(&block.text, &kept);
    splices
}
