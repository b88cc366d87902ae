//! What the bytes are, judged by the bytes alone. `docs/detection.md` gives the method.

mod appended;
mod binary;
mod browser;
mod excerpt;
#[cfg(feature = "internals")]
mod fitting;
mod font;
mod guess;
mod hints;
mod joined;
mod legacy;
mod mixed;
mod readings;
mod resaved;
mod sample;
mod scored;
#[cfg(test)]
mod tests;
mod wide;

pub use binary::NotText;
pub use browser::as_a_browser;
#[cfg(feature = "internals")]
pub use fitting::{READING_MEASURE_NAMES, describe_readings};
pub use guess::{Basis, EncodingCandidate, Guess, Reason};
pub use hints::{Backing, Hints};
pub use mixed::{find as find_mix, with_mix};
pub use readings::{Reading, Readings, Sighting};
pub use sample::{Fit, Sample};

use crate::identify::evidence;
use crate::read::charset::Charset;
use crate::text::language::{self, Language};
use binary::MOST_LIKE_NOISE;
use excerpt::Family;
use scored::{MODEL_BIT, Scored};

/// The start on which encodings that do not even share ASCII are compared.
const OPENING_BYTES: usize = 64;
/// In bits: how rare these are among texts that no pattern gives away.
const UNMARKED_UTF16: f32 = 4.0;
const EBCDIC: f32 = 9.0;
/// In bits: room for a very short opening to cost more than that.
const NOISE_SLACK: f32 = 8.0;
/// In bits: for a reading whose structure the bytes keep.
const KEPT_STRUCTURE: f32 = 8.0;

pub fn guess(sample: &Sample, hints: &Hints) -> Result<Guess, NotText> {
    let head = sample.head();
    let marked = evidence::signature(head).map(|(charset, _)| charset);
    if marked.is_none()
        && let Some(format) = binary::known_format(head)
    {
        return Err(format);
    }
    if let Some(charset) =
        marked.filter(|charset| charset.code_unit() > 1).or_else(|| wide::by_pattern(sample))
    {
        return Ok(Guess::by_structure(sample, charset, Basis::WidePattern));
    }
    let is_noisy = binary::is_mostly_controls(head);
    let structured = by_structure(sample);
    // A word or two of Chinese in UTF-16 can pass for 7-bit text, but for its control bytes.
    let is_odd = |byte: &u8| *byte < 0x20 && !b"\t\n\r\x1b".contains(byte);
    // In one of Hindi, every other byte is a tab.
    let is_tabbed = head.len() >= 6
        && memchr::memchr_iter(b'\t', head).count() * 2 == head.len()
        && head.iter().any(u8::is_ascii_punctuation);
    let has_control = head.len() <= OPENING_BYTES && (head.iter().any(is_odd) || is_tabbed);
    match structured {
        Some(guess)
            if !is_noisy
                && (!has_control && !may_be_ebcdic(head) || guess.basis == Basis::Escapes) =>
        {
            return Ok(guess);
        }
        _ => {}
    }
    let mut ranked = match &structured {
        Some(guess) => vec![Scored::plain(guess.charset, Language::ENGLISH, String::new(), 0.0)],
        None => legacy::rank(sample, Family::Ascii, hints),
    };
    let narrow = ranked[0].charsets[0];
    ranked.extend(strangers(sample, &ranked[0], hints));
    ranked.sort_by(|one, other| other.odds.total_cmp(&one.odds));
    match structured {
        _ if ranked[0].charsets[0] == narrow && is_noisy => Err(NotText::Unknown),
        Some(guess) if ranked[0].charsets[0] == narrow => Ok(guess),
        _ if ranked[0].charsets[0] == narrow && binary::is_no_writing(head, narrow) => {
            Err(NotText::Unknown)
        }
        _ => Ok(Guess::by_language(sample, &ranked, hints)),
    }
}

/// The encoding that the text names for itself, before the others.
pub fn by_own_word(sample: &Sample, mut hints: Hints) -> Guess {
    hints.obeys_own_word = true;
    Guess::by_language(sample, &legacy::rank(sample, Family::Ascii, &hints), &hints)
}

/// For bytes that are known to be in a legacy encoding that has ASCII.
pub fn best_legacy(sample: &Sample, hints: &Hints) -> Charset {
    legacy::rank(sample, Family::Ascii, hints)[0].charsets[0]
}

/// The encodings whose rules other text does not keep by chance.
fn by_structure(sample: &Sample) -> Option<Guess> {
    let contains =
        |needle: &[u8]| sample.pieces().any(|piece| memchr::memmem::find(piece, needle).is_some());
    if sample.pieces().all(<[u8]>::is_ascii) {
        let escapes: [(&[u8], _); 4] = [
            (b"\x1b$", Charset::ISO_2022_JP),
            (b"\x1b$)C", Charset::ISO_2022_KR),
            (b"~}", Charset::HZ),
            (b"+", Charset::UTF_7),
        ];
        let mut escaped = escapes.into_iter().filter(|(escape, _)| contains(escape));
        let found = escaped.find(|&(_, charset)| is_borne_out(sample, charset));
        return Some(found.map_or_else(
            || Guess::by_structure(sample, Charset::UTF_8, Basis::Ascii),
            |(_, charset)| Guess::by_structure(sample, charset, Basis::Escapes),
        ));
    }
    let utf8 = sample.utf8_fit();
    if utf8.malformed > 0 && resaved::is_partly_escaped(sample) {
        let western = Scored::plain(Charset::WINDOWS_1252, Language::ENGLISH, String::new(), 0.0);
        return Some(Guess::by_language(sample, &[western], &Hints::default()));
    }
    if utf8.malformed > 0
        && str::from_utf8(sample.head())
            .is_err_and(|fault| sample.head()[fault.valid_up_to()] == 0xED)
        && sample.is_complete()
        && sample.fit(Charset::CESU_8).malformed == 0
    {
        return Some(Guess::by_structure(sample, Charset::CESU_8, Basis::Utf8Structure));
    }
    // Legacy text forms a valid sequence now and then by chance, but hardly ever most of the time.
    let is_utf8 = utf8.non_ascii > utf8.malformed * 4
        || utf8.non_ascii > utf8.malformed && sample.reads_as_writing(Charset::UTF_8);
    let is_cut =
        utf8.non_ascii > 0 && sample.is_cut_utf8() && sample.reads_as_writing(Charset::UTF_8);
    let is_marked = sample.head().starts_with("\u{FEFF}".as_bytes()) && utf8.malformed == 0;
    if (is_utf8 || is_cut)
        && !is_marked
        && let Some(rivals) = resaved::rivalry_with_utf8(sample)
    {
        // One or two valid characters are too little to overrule UTF-8 with.
        return (utf8.malformed == 0 && utf8.non_ascii <= 2)
            .then(|| Guess::by_language(sample, &rivals, &Hints::default()));
    }
    (is_utf8 || is_cut || is_marked)
        .then(|| Guess::by_structure(sample, Charset::UTF_8, Basis::Utf8Structure))
}

/// Source code has `~{` and `+` too, so those must also lead to real writing.
fn is_borne_out(sample: &Sample, charset: Charset) -> bool {
    // In a mail header, only the encoded word is UTF-7.
    let has_encoded_word = |bytes: &[u8]| memchr::memmem::find(bytes, b"-7?").is_some();
    let may_be_utf7 = |bytes| has_only_exact_base64(bytes) && !has_encoded_word(bytes);
    if charset == Charset::UTF_7 && !sample.pieces().all(may_be_utf7) {
        return false;
    }
    let fit = sample.fit(charset);
    match charset {
        Charset::UTF_7 if sample.head().starts_with(b"+/v") => fit.malformed == 0,
        Charset::UTF_7 => {
            fit.malformed == 0 && fit.non_ascii > 1 && sample.reads_as_writing(charset)
        }
        Charset::HZ if fit.malformed == 0 && fit.non_ascii > 4 => true,
        Charset::HZ => fit.non_ascii > fit.malformed * 4 + 1 && sample.reads_as_writing(charset),
        _ => fit.non_ascii > fit.malformed * 4,
    }
}

/// An encoder pads each run after a `+` with fewer than six bits, all zero. `rss+xml` does not.
fn has_only_exact_base64(mut bytes: &[u8]) -> bool {
    while let Some(plus) = memchr::memchr(b'+', bytes) {
        bytes = &bytes[plus + 1..];
        let len = bytes
            .iter()
            .take_while(|byte| byte.is_ascii_alphanumeric() || b"+/".contains(byte))
            .count();
        let is_exact = match len % 8 {
            0 => {
                len == 0
                    || !bytes[..len]
                        .iter()
                        .all(|byte| byte.is_ascii_digit() || byte.is_ascii_lowercase())
            }
            3 => b"AEIMQUYcgkosw048".contains(&bytes[len - 1]),
            6 => b"AQgw".contains(&bytes[len - 1]),
            _ => false,
        };
        if !is_exact {
            return false;
        }
        bytes = &bytes[len..];
    }
    true
}

/// Its space is ASCII's `@`, and ASCII's space is one of its controls.
fn may_be_ebcdic(head: &[u8]) -> bool {
    let start = &head[..head.len().min(512)];
    let spaces = memchr::memchr_iter(0x40, start).count();
    let is_spaced = if str::from_utf8(start).is_ok() {
        spaces > 1 && spaces * 12 > start.len()
    } else {
        spaces > 0 || start.len() <= 32
    };
    is_spaced && !start.contains(&b' ') && !start.contains(&0) && !start.contains(&b'\n')
}

/// UTF-16 and EBCDIC, on the scale of the best ASCII-based reading.
fn strangers(sample: &Sample, narrow: &Scored, hints: &Hints) -> Vec<Scored> {
    let head = sample.head();
    let opening = &head[..head.len().min(OPENING_BYTES)];
    let judge = |charset: Charset| {
        let text = charset.decode(opening).text + " ";
        let (language, cost) = language::identify(&text);
        (cost, Scored::plain(charset, language, text, 0.0))
    };
    let spaces = opening.iter().filter(|&&byte| byte == b' ').count();
    let has_ascii_spacing = spaces * 16 > opening.len() && opening.len() > 24;
    let ebcdic = may_be_ebcdic(head).then(|| legacy::rank(sample, Family::Ebcdic, hints));
    let is_even = sample.source().len().is_multiple_of(2) && !has_ascii_spacing;
    let wide = [Charset::UTF_16LE, Charset::UTF_16BE]
        .into_iter()
        .filter(|_| is_even)
        .map(|charset| (judge(charset), UNMARKED_UTF16, None));
    let ebcdic = ebcdic.map(|ranked| (judge(ranked[0].charsets[0]), EBCDIC, Some(ranked)));
    let mut narrow_cost = None;
    let mut found = Vec::new();
    for ((cost, judged), rarity, kin) in wide
        .chain(ebcdic)
        .filter(|((cost, _), ..)| *cost < opening.len() as f32 * MOST_LIKE_NOISE + NOISE_SLACK)
    {
        let narrow_cost = *narrow_cost.get_or_insert_with(|| {
            judge(narrow.charsets[0]).0 + narrow.charsets[0].rarity().unwrap_or(-KEPT_STRUCTURE)
        });
        let odds = narrow.odds - (cost + rarity - narrow_cost) * MODEL_BIT;
        match kin {
            None => found.push(Scored { odds, ..judged }),
            Some(kin) => {
                let shift = odds - kin[0].odds;
                found.extend(kin.into_iter().map(|own| Scored { odds: own.odds + shift, ..own }));
            }
        }
    }
    found
}
