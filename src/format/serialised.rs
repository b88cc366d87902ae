//! PHP-serialised data inside a value: its strings are the values, and their lengths follow them.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use super::quoting::{FIXED, Leeway, PLAIN, Quoting};
use super::segments::Length;
use super::value::{Mapping, Value};
use super::{Ending, Key, Kin, Label, Segments, SyntaxFault};
use crate::read::charset::Charset;

/// Cleaning would drop the NULs in the name of a protected property.
const STRING: Quoting = Quoting { leeway: Leeway::Repair, ..PLAIN };
/// How many times over a value can have been serialised.
const MOST_LAYERS: usize = 8;

/// What the lengths count.
#[derive(Clone, Copy)]
enum Measure {
    Utf8Bytes,
    /// As in a single-byte encoding, or in UTF-8 that was garbled after it was serialised.
    Characters,
    BytesIn(Charset),
    /// As in Shift_JIS, GBK and the like, where the dump has been converted since.
    DoubleBytes,
    /// They fit in no way, so the strings end where the syntax goes on.
    Nothing,
}

/// The digits of a length, and what it measures.
struct LengthPrefix {
    digits: Range<usize>,
    content: Range<usize>,
    /// Whether that is a string, and not a class's name or its own format.
    is_text: bool,
    /// If it is a key: where its array or object opens.
    key_of: Option<usize>,
}

pub(super) fn starts(written: &str) -> bool {
    let Some((kind, rest)) = written.split_at_checked(2) else { return false };
    let after = rest.trim_start_matches(|c: char| c.is_ascii_digit());
    matches!(kind, "a:" | "s:" | "O:" | "C:")
        && after.len() < rest.len()
        && [":{", ":\"", ":\\\"", ":&quot;"].iter().any(|next| after.starts_with(next))
}

/// `range` of `text` is in the quoting of `label`, and was read as `charset`.
pub(super) fn push(
    text: &str,
    range: Range<usize>,
    charset: Charset,
    label: &Label,
    out: &mut Segments,
) {
    let (plain, escapes) = label.quoting.undo(text, range.clone(), range.end);
    let mapping = Mapping { start: range.start, escapes: &escapes };
    let has_unknown_escapes =
        escapes.iter().any(|escape| plain[escape.meaning.clone()] == text[escape.written.clone()]);
    let mut layers =
        Layers { text, plain: &plain, mapping, has_unknown_escapes, charset, label, out };
    layers.push(0..plain.len(), MOST_LAYERS);
}

/// Like [`Segments::push_pieces`], for a value that may be serialised, and is then held until it ends.
pub(super) fn push_if_any(
    text: &str,
    range: Range<usize>,
    ending: Ending,
    charset: Charset,
    label: &Label,
    out: &mut Segments,
) -> usize {
    match ending {
        _ if !starts(&text[range.clone()]) => out.push_pieces(text, range, ending, label),
        Ending::More | Ending::Cut => range.start,
        Ending::Last => {
            push(text, range.clone(), charset, label, out);
            range.end
        }
    }
}

struct Layers<'a> {
    text: &'a str,
    plain: &'a str,
    mapping: Mapping<'a>,
    has_unknown_escapes: bool,
    charset: Charset,
    label: &'a Label,
    out: &'a mut Segments,
}

impl Layers<'_> {
    /// `range` is in the plain text.
    fn push(&mut self, range: Range<usize>, layers_left: usize) {
        let (data, written) = (&self.plain[range.clone()], self.mapping.range(range.clone()));
        if !starts(data) {
            return self.out.push_whole(self.text, written, self.label);
        }
        let measures = [
            Measure::Utf8Bytes,
            Measure::Characters,
            Measure::BytesIn(self.charset),
            Measure::DoubleBytes,
            Measure::Nothing,
        ];
        // A length is called wrong only where it matters, and where every character has been counted.
        let is_countable = !data.is_ascii() && !self.has_unknown_escapes;
        let Some(parts) = measures
            .into_iter()
            .filter(|measure| {
                layers_left > 0 && (is_countable || !matches!(measure, Measure::Nothing))
            })
            .find_map(|measure| parse(data, measure))
        else {
            return self.leave(written);
        };
        let moved = |part: &Range<usize>| range.start + part.start..range.start + part.end;
        let scope = is_countable.then(|| Kin::default().within(data));
        for LengthPrefix { digits, content, is_text, key_of } in parts {
            match is_text {
                true => self.push(moved(&content), layers_left - 1),
                false => self.push_custom(moved(&content)),
            }
            let [digits, measured] =
                [&digits, &content].map(|part| self.mapping.range(moved(part)));
            if let Some((scope, array)) = scope.zip(key_of) {
                self.out.push_key(Key::within(scope.within(array)), measured.clone());
            }
            let (bytes, kin) = (content.len(), self.label.kin);
            self.out.lengths.push(Length { digits, measured, bytes, kin });
        }
    }

    /// A class's own format may have lengths of any kind.
    fn push_custom(&mut self, range: Range<usize>) {
        let label = Label { quoting: &FIXED, ..self.label.clone() };
        self.out.push_whole(self.text, self.mapping.range(range), &label);
    }

    fn leave(&mut self, written: Range<usize>) {
        // What is all ASCII is the same after the export, whatever is wrong with it.
        if !self.text[written.clone()].is_ascii() {
            self.out.report(self.text, written.start, SyntaxFault::WrongLengths, None);
        }
        self.out.push_whole(self.text, written, &Label { quoting: &FIXED, ..self.label.clone() });
    }
}

/// Each length in `data`, if all of it is one serialised value by that `measure`.
fn parse(data: &str, measure: Measure) -> Option<Vec<LengthPrefix>> {
    // How many more items each open array or object has, and where it opens.
    let (mut parts, mut open, mut at) = (Vec::new(), vec![(1_u64, 0)], 0);
    while open != [(0, 0)] {
        let (left, opening) = open.last_mut()?;
        if *left == 0 {
            at += data[at..].starts_with('}').then_some(1)?;
            open.pop();
            continue;
        }
        *left -= 1;
        let key_of = (*left % 2 == 1).then_some(*opening);
        let kind = data.get(at..at + 2)?;
        at += 2;
        if matches!(kind, "O:" | "C:") {
            let (digits, _) = number(data, at, ":\"")?;
            let name = digits.end + 2..digits.end + 2 + data[digits.end + 2..].find("\":")?;
            at = name.end + 2;
            parts.extend((!data[name.clone()].is_ascii()).then_some(LengthPrefix {
                digits,
                content: name,
                is_text: false,
                key_of: None,
            }));
        }
        let mut sized = |at: &mut usize, opener: &str, closer: &str, is_text: bool| {
            let (digits, len) = number(data, *at, opener)?;
            let start = digits.end + opener.len();
            let end = start + measure.len_of(&data[start..], len, closer)?;
            *at = end + closer.len();
            parts.push(LengthPrefix { digits, content: start..end, is_text, key_of });
            Some(())
        };
        match kind {
            "N;" => {}
            "b:" | "i:" | "d:" | "r:" | "R:" => at += data[at..].find(';')? + 1,
            "s:" | "E:" => sized(&mut at, ":\"", "\";", true)?,
            "C:" => sized(&mut at, ":{", "}", false)?,
            "a:" | "O:" => {
                let (digits, pairs) = number(data, at, ":{")?;
                open.push(((pairs as u64).checked_mul(2)?, at));
                at = digits.end + 2;
            }
            _ => return None,
        }
    }
    data[at..].trim_ascii().is_empty().then_some(parts)
}

fn number(data: &str, at: usize, followed_by: &str) -> Option<(Range<usize>, usize)> {
    let end = at + data[at..].bytes().take_while(u8::is_ascii_digit).count();
    data[end..].starts_with(followed_by).then_some((at..end, data[at..end].parse().ok()?))
}

impl Measure {
    /// How many bytes of `rest` are the content, if that `count` leads to the `closer`.
    fn len_of(self, rest: &str, count: usize, closer: &str) -> Option<usize> {
        static END: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r#"";(\}*\s*$|\}*(N;|[bidrR]:[-0-9]|[saOCE]:[0-9]+:))|s:[0-9]+:""#)
                .expect("the pattern is valid")
        });
        let by = |width: &dyn Fn(char) -> usize| {
            let mut passed = 0;
            let mut starts = rest.char_indices().map(|(index, c)| {
                passed += width(c);
                (index, passed - width(c))
            });
            starts
                .find(|&(_, before)| before >= count)
                .filter(|&(_, before)| before == count)
                .map(|(index, _)| index)
        };
        let len = match self {
            Self::Utf8Bytes => count,
            Self::Characters => by(&|_| 1)?,
            Self::BytesIn(charset) => by(&|c| {
                if c.is_ascii() {
                    1
                } else {
                    charset.encode(c.encode_utf8(&mut [0; 4])).map_or(1, |bytes| bytes.len())
                }
            })?,
            Self::DoubleBytes => {
                by(&|c| if c.is_ascii() || ('｡'..='ﾟ').contains(&c) { 1 } else { 2 })?
            }
            // A string inside a string is found first, and then nothing can be told.
            Self::Nothing => END.find(rest)?.start(),
        };
        rest.get(len..)?.starts_with(closer).then_some(len)
    }
}

impl Value<'_> {
    /// The strings and lengths in it, if it is PHP-serialised. Their ranges are in its own text.
    pub fn serialised(&self, charset: Charset) -> Option<Segments> {
        // What is left of a damaged one has been looked at already.
        let is_whole = self.label.quoting.leeway > Leeway::None && starts(self.text);
        is_whole.then(|| {
            let (label, mut found) =
                (Label { quoting: &STRING, ..self.label.clone() }, Segments::default());
            push(self.text, 0..self.text.len(), charset, &label, &mut found);
            found
        })
    }
}
