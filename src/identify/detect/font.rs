//! Text in a legacy font is saved as windows-1252, and reads like no language there.

use super::{Basis, EncodingCandidate, Guess, Reason, Sample};
use crate::read::charset::Charset;
use crate::read::font::Font;
use crate::text::{fonts, language};

const JUDGED_BYTES: usize = 2 << 10;
const JUDGED_WORDS: usize = 12;
/// No font is tried if there are this many, and all are usual writing in the best encoding.
const ENOUGH_USUAL_WORDS: usize = 6;
/// In bits: how much better the font has to make the words than the best encoding does.
const LEAD: f32 = 12.0;
const CONFIDENCE: f64 = 0.95;

/// In place of `guess`, if the bytes are in the `named` font, or clearly in some font.
pub fn in_font(sample: &Sample, guess: &Guess, named: Option<Font>) -> Option<Guess> {
    let head = Some(sample.head())
        .filter(|_| guess.basis == Basis::Language && guess.charset.code_unit() == 1)?;
    let words = head[..head.len().min(JUDGED_BYTES)]
        .split(|byte| byte.is_ascii_whitespace() || b",;\"<>".contains(byte));
    // Most words in a font have some ASCII letters, and those of other alphabets have none.
    let is_mixed = |word: &&[u8]| !word.is_ascii() && word.iter().any(u8::is_ascii_alphabetic);
    let words: Vec<_> = words.filter(is_mixed).take(JUDGED_WORDS).collect();
    let line = |charset: Charset| charset.decode(&words.join(&b' ')).text;
    let cost = |text: &str| {
        fonts::words(text).map(|word| fonts::cost_as_it_stands(&text[word])).sum::<f32>()
    };
    let found = || {
        let guessed = line(guess.charset);
        if words.len() >= ENOUGH_USUAL_WORDS && language::is_familiar(&guessed) {
            return None;
        }
        let western = line(Charset::WINDOWS_1252);
        let (font, evidence) = fonts::likeliest(&western).filter(|found| found.1 > LEAD)?;
        (cost(&western) - evidence + LEAD < cost(&guessed)).then_some(font)
    };
    let reason = Reason::InFont(named.or_else(found)?);
    let best = EncodingCandidate {
        charset: Charset::WINDOWS_1252,
        confidence: CONFIDENCE,
        language: None,
        reason,
    };
    let others =
        guess.candidates.iter().filter(|other| !sample.reads_alike(other.charset, best.charset));
    let others = others.map(|other| EncodingCandidate {
        confidence: (other.confidence * (1.0 - CONFIDENCE) * 1e4).round() / 1e4,
        ..other.clone()
    });
    let candidates = [best.clone()].into_iter().chain(others).collect();
    Some(Guess {
        charset: best.charset,
        basis: Basis::Language,
        candidates,
        differences: Vec::new(),
        belies_declared: false,
    })
}
