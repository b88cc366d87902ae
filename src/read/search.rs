//! Finding the next or previous text, bytes or fault, anywhere in a source.

use regex::{Regex, RegexBuilder};

use crate::base::job::Progress;
use crate::base::span::Span;
use crate::read::charset::{Content, Reader};

const BLOCK_BYTES: u64 = 64 << 10;

#[derive(Clone, Debug)]
pub enum Sought {
    Text(Regex),
    Bytes(Vec<u8>),
    NonAscii,
    Malformed,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    Forward,
    Backward,
}

impl Sought {
    /// `text` in any case; `None` if it is too long to search for.
    pub fn text(text: &str) -> Option<Self> {
        RegexBuilder::new(&regex::escape(text)).case_insensitive(true).build().ok().map(Self::Text)
    }

    /// The matches that start in `block`, in order.
    fn matches(&self, reader: &Reader, block: Span) -> Vec<Span> {
        let units_where = |is_wanted: fn(Content) -> bool| {
            let units = reader.units(block).into_iter();
            units.filter(|unit| is_wanted(unit.content)).map(|unit| unit.span).collect()
        };
        // A match may run past the block. Decoding in bulk first rules out most blocks quickly.
        let reaching = |len: usize| Span::new(block.start, block.end + len as u64);
        let mut found: Vec<Span> = match self {
            Self::Bytes(needle) => {
                let bytes = reader.source().peek(reaching(needle.len()));
                let starts = memchr::memmem::find_iter(&bytes, needle);
                starts
                    .map(|index| Span::at(block.start + index as u64, needle.len() as u64))
                    .collect()
            }
            Self::Text(pattern) => {
                let window = reaching(pattern.as_str().len() * 5);
                if !pattern.is_match(&reader.text(window).text) {
                    return Vec::new();
                }
                let passage = reader.passage(window);
                pattern.find_iter(&passage.text).map(|hit| passage.span_of(hit.range())).collect()
            }
            Self::NonAscii if reader.text(reaching(4)).text.is_ascii() => Vec::new(),
            Self::NonAscii => units_where(|content| content.chars().any(|c| !c.is_ascii())),
            Self::Malformed if reader.text(reaching(4)).malformed == 0 => Vec::new(),
            Self::Malformed => units_where(|content| content == Content::Malformed),
        };
        found.retain(|span| block.contains(span.start));
        found
    }
}

/// The first match that starts at or after `from`, or the last before it, going round the ends.
pub fn find(
    reader: &Reader,
    target: &Sought,
    from: u64,
    direction: Direction,
    progress: &Progress,
) -> Option<Span> {
    let len = reader.source().len();
    let (after, before) = (Span::new(from.min(len), len), Span::new(0, from.min(len)));
    let mut done = 0;
    for mut rest in if direction == Direction::Forward { [after, before] } else { [before, after] }
    {
        while !rest.is_empty() {
            progress.report(done, len).ok()?;
            let size = rest.len().min(BLOCK_BYTES);
            done += size;
            let found = if direction == Direction::Forward {
                rest.start += size;
                target.matches(reader, Span::at(rest.start - size, size)).first().copied()
            } else {
                rest.end -= size;
                target.matches(reader, Span::at(rest.end, size)).pop()
            };
            if found.is_some() {
                return found;
            }
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::Direction::*;
    use super::*;
    use crate::read::charset::{encode, named};

    fn check(
        bytes: &[u8],
        name: &str,
        target: &Sought,
        from: u64,
        direction: Direction,
    ) -> Option<Span> {
        let reader = Reader::new(crate::read::source::of(bytes), named(name));
        find(&reader, target, from, direction, &Progress::default())
    }

    #[test]
    fn text_is_found_in_any_case_across_blocks_and_round_the_end() {
        let text = format!("{}Чайник{}", ".".repeat(32_766), ".".repeat(40_000));
        let bytes = encode(&text, named("UTF-16BE"));
        let target = Sought::text("чАЙНИК").unwrap();
        for (from, direction) in
            [(0, Forward), (70_000, Forward), (0, Backward), (70_000, Backward)]
        {
            assert_eq!(
                check(&bytes, "UTF-16BE", &target, from, direction),
                Some(Span::at(65_532, 12))
            );
        }
    }

    #[test]
    fn a_trail_byte_is_a_byte_but_not_a_character() {
        let bytes = encode("ソ", named("sjis"));
        assert_eq!(check(&bytes, "sjis", &Sought::text("\\").unwrap(), 0, Forward), None);
        assert_eq!(
            check(&bytes, "sjis", &Sought::Bytes(vec![b'\\']), 0, Forward),
            Some(Span::at(1, 1))
        );
    }

    #[test]
    fn faults_and_non_ascii_are_found_in_turn() {
        let bytes = b"a\xc3\xa9b\xe2\x82c";
        assert_eq!(check(bytes, "utf8", &Sought::NonAscii, 0, Forward), Some(Span::at(1, 2)));
        assert_eq!(check(bytes, "utf8", &Sought::NonAscii, 2, Forward), Some(Span::at(4, 2)));
        assert_eq!(check(bytes, "utf8", &Sought::Malformed, 0, Forward), Some(Span::at(4, 2)));
        assert_eq!(check(bytes, "latin1", &Sought::Malformed, 0, Forward), None);
    }
}
