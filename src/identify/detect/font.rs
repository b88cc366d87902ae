//! Text in a legacy font is saved as windows-1252, and reads like no language there.

use super::hints::{Hints, OBEYED};
use super::sample::Sample;
use super::scored::{Costs, Rendering, Scored};
use crate::read::charset::Charset;
use crate::text::fonts;
use crate::text::language::{self, Language};

const JUDGED_BYTES: usize = 2 << 10;
/// In bits: how much better than windows-1252 a font has to read, to be weighed.
const LEAST_EVIDENCE: f32 = 8.0;
const JUDGED_WORDS: usize = 12;
/// No font is tried if there are this many, and all are usual writing in the best encoding.
const ENOUGH_USUAL_WORDS: usize = 6;

/// The font that is named, or that the bytes speak for. Its cost is set beside that of the `cheapest` reading.
pub(super) fn explanation(sample: &Sample, cheapest: &Scored, hints: &Hints) -> Option<Scored> {
    let head = Some(sample.head()).filter(|_| hints.seeks_fonts)?;
    let words = head[..head.len().min(JUDGED_BYTES)]
        .split(|byte| byte.is_ascii_whitespace() || b",;\"<>".contains(byte));
    // Most words in a font have some ASCII letters, and those of other alphabets have none.
    let is_mixed = |word: &&&[u8]| word.iter().any(u8::is_ascii_alphabetic);
    let words: Vec<_> = words.filter(|word| !word.is_ascii()).take(JUDGED_WORDS).collect();
    let line = |charset: Charset| charset.decode(&words.join(&b' ')).text;
    let cost = |text: &str| {
        fonts::words(text).map(|word| fonts::cost_as_it_stands(&text[word])).sum::<f32>()
    };
    let found = || {
        let guessed = line(cheapest.charsets[0]);
        if words.iter().filter(is_mixed).count() * 2 < words.len()
            || words.len() >= ENOUGH_USUAL_WORDS && language::is_familiar(&guessed)
        {
            return None;
        }
        let western = line(Charset::WINDOWS_1252);
        let (font, evidence) =
            fonts::likeliest(&western).filter(|found| found.1 > LEAST_EVIDENCE)?;
        Some((
            font,
            cost(&western) - evidence - cost(&guessed).min(language::identify(&guessed).1),
            0.0,
        ))
    };
    let (font, lead, favour) = hints.font.map(|named| (named, 0.0, OBEYED)).or_else(found)?;
    let Costs { letters, oddness, .. } = cheapest.costs;
    Some(Scored {
        rendering: Rendering::Font(font),
        costs: Costs { letters: letters + lead, oddness, favour, ..Costs::default() },
        ..Scored::plain(
            Charset::WINDOWS_1252,
            Language::named(font.language())?,
            String::new(),
            0.0,
        )
    })
}
