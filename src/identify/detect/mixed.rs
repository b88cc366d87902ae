//! Finding out whether a source has more than one encoding.

use super::excerpt::{Family, telling_words};
use super::{Basis, Guess, Hints, NotText, Sample, appended, joined, legacy, resaved};
use crate::base::span::Span;
use crate::read::charset::{Charset, Mix};
use crate::read::source::{Origin, Source};
use crate::text::language::{self, RoughCosts};
use crate::text::meta_keys;

const JUDGED_FIELDS: usize = 60;
/// In bits: the most that a byte beyond ASCII adds to real text.
const MOST_A_BYTE: f32 = 17.0;
/// In bits: the rarest encoding that a few stray bytes are taken to be in.
const RAREST_FOR_FEW_BYTES: f32 = 1.5;
/// In bits a character: the cost of a common one, of good writing, and of writing at its worst.
const COMMON_CHARACTER: f32 = 9.0;
const GOOD_WRITING: f32 = 8.0;
const WORST_WRITING: f32 = 12.0;
/// In bits: the lead that a field needs to be clearly in one encoding, if it fits both.
const CLEAR_UTF8_LEAD: f32 = 12.0;
const CLEAR_LEGACY_LEAD: f32 = 6.0;
/// How [`MOST_A_BYTE`] changes for a double-byte character, and for each character after the second.
const DOUBLE_BYTE_FACTOR: f32 = 1.5;
const LATER_CHARACTER_FACTOR: f32 = 0.7;

/// `best` is the reading for all of the source, if it is text at all.
pub fn find(sample: &Sample, best: Option<Charset>) -> Option<Mix> {
    let wide = appended::wide_part(sample.source());
    let is_narrow =
        |best: &Charset| *best == Charset::UTF_8 || best.rarity().is_some() && !best.is_ebcdic();
    let legacy = best
        .filter(|best| wide.is_none() && is_narrow(best))
        .and_then(|best| legacy_beside_utf8(sample, best));
    (legacy.is_some() || wide.is_some()).then_some(Mix { legacy, is_legacy, wide, joined: None })
}

/// The encodings that share the source, if several explain it better than the `whole` guess does, and
/// the guess that goes with them. Legacy parts are looked for only if it `is_unlabelled`.
pub fn with_mix(
    sample: &Sample,
    whole: Result<Guess, NotText>,
    is_marked_wide: bool,
    is_unlabelled: bool,
) -> (Result<Guess, NotText>, Option<Mix>) {
    const START: u64 = 64 << 10;
    let guessed = whole.as_ref().ok().map(|guess| guess.charset);
    let seeks_parts = |best: &Charset| {
        is_unlabelled && !sample.is_glance() && best.rarity().is_some() && !best.is_ebcdic()
    };
    let found = find(sample, guessed.filter(|_| !is_marked_wide))
        .filter(|mix| !is_marked_wide || mix.wide.is_some_and(|wide| wide.span.start == 0));
    let fit = sample.utf8_fit();
    let beside_utf8 = |legacy| joined::parts(sample.source(), legacy, None, true);
    // No one encoding makes writing of the legacy fields, if they are in several.
    let several = (fit.malformed > 0
        && fit.non_ascii > 0
        && found.as_ref().is_none_or(|mix| mix.wide.is_none()))
    .then(|| found.as_ref().map_or(guessed, |mix| mix.legacy))
    .flatten()
    .filter(|_| found.is_some() || has_lines_of_utf8(sample))
    .map(|legacy| if legacy == Charset::UTF_8 { Charset::WINDOWS_1252 } else { legacy })
    .filter(seeks_parts)
    .and_then(beside_utf8)
    .and_then(|parts| {
        let legacy = Some(parts[0].charset);
        match parts.len() {
            1 => found.clone().map(|mix| Mix { legacy, ..mix }),
            _ => Some(Mix { legacy, is_legacy: is_not_utf8, wide: None, joined: Some(parts) }),
        }
    });
    if let Some(mix) = several.or(found) {
        // Taken as one, UTF-8 and another encoding can look like a third.
        let holds = guessed.is_some() && guessed == mix.legacy && mix.joined.is_none();
        return (if holds { whole } else { Ok(Guess::of_known_utf8(sample)) }, Some(mix));
    }
    let best = whole
        .as_ref()
        .ok()
        .filter(|guess| guess.basis == Basis::Language && seeks_parts(&guess.charset));
    let parts = best
        .and_then(|best| joined::parts(sample.source(), best.charset, best.best().language, false));
    let Some(parts) = parts.filter(|parts| parts.len() > 1) else { return (whole, None) };
    let start = sample.source().peek(Span::at(0, START).within(parts[0].span));
    let start = Sample::quick(&Source::from_bytes(Origin::PastedBytes, start));
    let hints = Hints::default();
    let first = Guess::by_language(&start, &legacy::rank(&start, Family::Ascii, &hints), &hints);
    (Ok(first), Some(Mix { legacy: None, is_legacy, wide: None, joined: Some(parts) }))
}

fn has_lines_of_utf8(sample: &Sample) -> bool {
    let lines = sample.whole_lines().flat_map(|lines| lines.split(|&byte| byte == b'\n'));
    let is_utf8 =
        |line: &&[u8]| !line.is_ascii() && str::from_utf8(line).is_ok_and(language::is_familiar);
    lines.take(4 << 10).filter(is_utf8).nth(2).is_some()
}

/// Double-byte text is UTF-8 by chance now and then.
fn is_not_utf8(field: &[u8], legacy: Charset) -> bool {
    str::from_utf8(field).is_err() || !legacy.is_single_byte() && is_legacy(field, legacy)
}

fn legacy_beside_utf8(sample: &Sample, best: Charset) -> Option<Charset> {
    let fit = sample.utf8_fit();
    if fit.malformed == 0 || fit.non_ascii == 0 {
        return None;
    }
    let fields = |legacy| {
        sample
            .whole_lines()
            .flat_map(move |lines| Mix::fields(lines, legacy))
            .filter(|field| !field.is_ascii())
    };
    let splitting = if best == Charset::UTF_8 { Charset::WINDOWS_1252 } else { best };
    let (valid, invalid): (Vec<_>, Vec<_>) = fields(splitting)
        .filter(|field| !is_damaged_utf8(field))
        .partition(|field| str::from_utf8(field).is_ok());
    if resaved::is_partly_escaped(sample) {
        return (!valid.is_empty()).then_some(Charset::WINDOWS_1252);
    }
    let high_bytes =
        |fields: &[&[u8]]| fields.iter().copied().flatten().filter(|byte| !byte.is_ascii()).count();
    // Legacy text is valid UTF-8 by chance only in short fields, and in few of them.
    let is_chance = best != Charset::UTF_8
        && !valid.iter().any(|field| field.iter().any(u8::is_ascii_lowercase))
        && high_bytes(&valid) * 20 < high_bytes(&invalid)
        && valid.iter().all(|field| high_bytes(&[field]) < 12);
    let is_resaved = !valid.is_empty() && valid.iter().all(|field| resaved::is_in(field, best));
    if invalid.is_empty() || is_chance || is_resaved || valid.is_empty() && best != Charset::UTF_8 {
        return None;
    }
    let known = String::from_utf8_lossy(&valid[..valid.len().min(JUDGED_FIELDS)].join(&b' '))
        .chars()
        .take(200)
        .collect::<String>();
    let mut hints = Hints::default();
    hints.language = (known.len() > 12).then(|| language::identify(&known).0);
    let others = Sample::quick(&Source::from_bytes(Origin::PastedBytes, invalid.join(&b'\n')));
    // Some rare encoding makes a letter of any stray byte.
    let rarest = if high_bytes(&invalid) < 6 { RAREST_FOR_FEW_BYTES } else { f32::MAX };
    let ranked = legacy::rank(&others, Family::Ascii, &hints);
    let legacy = ranked
        .iter()
        .map(|scored| scored.charsets[0])
        .find(|charset| charset.rarity().is_some_and(|rarity| rarity <= rarest))?;
    let judged = &invalid[..invalid.len().min(JUDGED_FIELDS)];
    let real = judged.iter().filter(|field| is_legacy(field, legacy)).count();
    let has_utf8 = best == Charset::UTF_8 && fit.non_ascii > fit.malformed
        || valid.iter().take(JUDGED_FIELDS).any(|field| is_clearly_utf8(field, legacy));
    let is_common = |c: char| {
        c.is_ascii()
            || "€£°“”‘’–—…©®µ«»\u{A0}".contains(c)
            || RoughCosts::of(&c.to_string()).lowest() < COMMON_CHARACTER
                && (c < 'ɐ' || hints.language.is_none_or(|language| language.has_letter(c)))
    };
    let is_telling =
        high_bytes(&invalid) > 2 || legacy.decode(&invalid.concat()).text.chars().all(is_common);
    (real * 3 > judged.len() * 2 && has_utf8 && is_telling).then_some(legacy)
}

fn is_damaged_utf8(field: &[u8]) -> bool {
    let (mut whole, mut faults) = (0, 0);
    for chunk in field.utf8_chunks() {
        whole += chunk.valid().bytes().filter(|&byte| byte >= 0xC0).count();
        faults += usize::from(!chunk.invalid().is_empty());
    }
    let is_writing = || {
        let text = String::from_utf8_lossy(field).replace('\u{FFFD}', "");
        RoughCosts::of(&text).lowest() < WORST_WRITING * text.chars().count() as f32
    };
    faults > 0 && whole >= faults && (whole > 3 * faults + 3 || is_writing())
}

/// In bits: how much better valid UTF-8 reads as that than as `legacy`.
fn lead_of_utf8(text: &str, legacy: Charset) -> f32 {
    let other = legacy.decode(text.as_bytes());
    if other.malformed > 0 || text.chars().filter(|c| !c.is_ascii()).count() > 5 {
        return f32::MAX;
    }
    language::identify(&telling_words(&other.text)).1 - language::identify(&telling_words(text)).1
}

fn is_clearly_utf8(field: &[u8], legacy: Charset) -> bool {
    str::from_utf8(field).is_ok_and(|text| lead_of_utf8(text, legacy) > CLEAR_UTF8_LEAD)
}

fn is_legacy(field: &[u8], legacy: Charset) -> bool {
    if let Ok(text) = str::from_utf8(field) {
        let is_usual = |c| matches!(c, '\0'..='\x7F' | '\u{A0}'..='ÿ' | '–'..='€' | '\u{FEFF}');
        return !(legacy.is_single_byte() && text.chars().all(is_usual))
            && lead_of_utf8(text, legacy) < -CLEAR_LEGACY_LEAD;
    }
    if meta_keys::is_utf8(field) {
        return true;
    }
    let decoded = legacy.decode(field);
    if decoded.malformed > 0 || is_damaged_utf8(field) {
        return false;
    }
    let words = telling_words(&decoded.text);
    let plain: String = words.chars().filter(char::is_ascii).collect();
    let others = (words.chars().count() - plain.len()) as f32;
    let most = if legacy.is_single_byte() { MOST_A_BYTE } else { DOUBLE_BYTE_FACTOR * MOST_A_BYTE };
    let rough = RoughCosts::of(&words).lowest();
    others > 3.0 && rough < GOOD_WRITING * others
        || !words.contains(language::is_letter) && rough < most * others
        || language::identify(&words).1 - language::identify(&plain).1
            < most * others.min(2.0) + LATER_CHARACTER_FACTOR * most * (others - 2.0).max(0.0)
}
