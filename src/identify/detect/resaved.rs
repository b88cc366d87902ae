//! Mojibake that was saved in a legacy encoding. Such a reading is as good as what it repairs to.

use unicode_normalization::UnicodeNormalization;

use super::excerpt::{Excerpt, Family};
use super::sample::Sample;
use super::scored::{Costs, Rendering, Scored};
use crate::read::charset::Charset;
use crate::text::language::{self, Prepared, RoughCosts};
use crate::text::meta_keys;
use crate::text::misreading::without_classic;

/// In bits: against a file holding mojibake at all.
const RARITY: f32 = 6.0;
/// In bits: by how much such a reading has to beat UTF-8, where the bytes fit that too.
const LEAD_OVER_UTF8: f32 = 8.0;
const CLOSE_BEHIND: f32 = 0.3;
/// In bits: how much worse than the cheapest reading a repair may look by its single characters.
const SLACK: f32 = 8.0;
/// The encodings other than windows-1252 that have the characters of classic mojibake. In
/// windows-1252 itself it is plain UTF-8 again.
const HOLDERS: [Charset; 2] = [Charset::called("macintosh"), Charset::called("IBM850")];

/// These show the letters of windows-1252 as others that it has too.
const WESTERN_READERS: [Charset; 2] = [Charset::called("IBM850"), Charset::called("macintosh")];

/// The readings that are mojibake, with the costs of what they repair to.
pub(super) fn explanations(excerpt: &Excerpt, cheapest: &Scored) -> Vec<Scored> {
    let western = Charset::WINDOWS_1252;
    let classic =
        HOLDERS.into_iter().filter_map(|holder| Some((holder, repaired(excerpt, holder)?)));
    let mut results: Vec<_> = classic.collect();
    // Western words have plain letters beside their accents.
    let is_mixed = |word: &&Vec<u8>| word.iter().any(u8::is_ascii_alphabetic);
    if !cheapest.charsets.contains(&western)
        && excerpt.words.iter().filter(is_mixed).count() * 2 > excerpt.words.len()
    {
        let most = RoughCosts::of(&cheapest.text).lowest() + SLACK;
        let undo = |read_as: Charset| {
            let meant = |&byte: &u8| {
                let shown = western.char_for(byte).unwrap_or(byte.into());
                // Saving turns what windows-1252 lacks into signs that it has.
                let own = read_as.origins().of(shown).and_then(|mut bytes| bytes.next());
                own.and_then(|own| western.char_for(own)).unwrap_or(shown)
            };
            let bytes =
                excerpt.words.iter().flat_map(|word| word.trim_ascii_end().iter().chain(b" "));
            let text: String = bytes
                .map(|byte| if byte.is_ascii() { (*byte).into() } else { meant(byte) })
                .collect();
            (RoughCosts::of(&text).lowest() < most).then_some((western, text))
        };
        results.extend(WESTERN_READERS.into_iter().filter_map(undo));
    }
    let explain = |(charset, text): (Charset, String)| {
        let prepared = Prepared::new(&text);
        let ((language, cost), oddness) =
            (language::identify_prepared(&text, &prepared), prepared.oddness);
        let costs =
            Costs { letters: cost - oddness - language.rarity(), oddness, ..Costs::default() };
        let is_suited = charset != western || language.is_written_in(western);
        let plain = Scored::plain(charset, language, text, 0.0);
        is_suited.then_some(Scored { rendering: Rendering::Resaved, costs, ..plain })
    };
    results.into_iter().filter_map(explain).collect()
}

/// Whether all that goes beyond ASCII is UTF-8 of which some bytes are written as `cat -v` shows them.
/// Those that are left raw have to be read as they are numbered.
pub(super) fn is_partly_escaped(sample: &Sample) -> bool {
    sample.whole_lines().any(meta_keys::is_utf8)
        && sample.whole_lines().all(|lines| str::from_utf8(&meta_keys::bytes(lines)).is_ok())
}

/// The excerpt as `charset` with its classic mojibake repaired, if it has any that way.
fn repaired(excerpt: &Excerpt, charset: Charset) -> Option<String> {
    let words = HOLDERS.contains(&charset).then_some(&excerpt.words)?;
    words.iter().find(|word| starts_a_sequence(word, charset))?;
    let (mut text, mut has_mojibake) = (String::new(), false);
    for word in words.iter().map(|word| charset.decode(word).text) {
        let repaired = without_classic(&word);
        has_mojibake |= repaired.is_some();
        text.extend([repaired.as_ref().unwrap_or(&word).trim_end_matches(' '), " "]);
    }
    has_mojibake.then_some(text)
}

/// The cheap test: whether the first characters beyond ASCII are those of a lead byte and a trail.
fn starts_a_sequence(word: &[u8], charset: Charset) -> bool {
    let (table, origins) = (charset.table(), Charset::WINDOWS_1252.origins());
    let mut bytes = (word.iter().skip_while(|byte| byte.is_ascii()))
        .map(|&byte| origins.of(table[usize::from(byte)]?)?.next());
    matches!((bytes.next(), bytes.next()), (Some(Some(0xC2..=0xF4)), Some(Some(0x80..=0xBF))))
}

/// UTF-8 and its rival, if the bytes are such mojibake though they pass for UTF-8: `Ã©` in Mac Roman
/// is an accent. UTF-8 comes first, as in a close call.
pub(super) fn rivalry_with_utf8(sample: &Sample) -> Option<[Scored; 2]> {
    let excerpt = Excerpt::of(sample, Family::Ascii);
    let scored = |charset: Charset, language, odds| {
        Scored::plain(charset, language, charset.decode(&excerpt.words.join(&b' ')).text, odds)
    };
    HOLDERS.into_iter().find_map(|charset| {
        excerpt.words.iter().find(|word| starts_a_sequence(word, charset))?;
        let mut unexplained = excerpt.words.iter().filter(|word| !is_in(word, charset));
        if unexplained.nth(excerpt.words.len() / 4).is_some() {
            return None;
        }
        let (language, cost) = language::identify(&repaired(&excerpt, charset)?);
        let utf8 = scored(Charset::UTF_8, language, 0.0);
        // macOS takes accents apart, and such text is as good as it is with them put together.
        let as_utf8 = language::identify(&utf8.text.nfc().collect::<String>()).1;
        (cost + RARITY + LEAD_OVER_UTF8 < as_utf8)
            .then(|| [utf8, scored(charset, language, -CLOSE_BEHIND)])
    })
}

/// Whether `field` has such mojibake in `charset`.
pub(super) fn is_in(field: &[u8], charset: Charset) -> bool {
    let is_mojibake = |word| without_classic(word).is_some();
    HOLDERS.contains(&charset) && charset.decode(field).text.split(' ').any(is_mojibake)
}
