//! Mojibake that was saved in a legacy encoding. Such a reading is as good as what it repairs to.

use unicode_normalization::UnicodeNormalization;

use super::Sample;
use super::excerpt::{Excerpt, Family};
use super::legacy::Scored;
use crate::read::charset::Charset;
use crate::text::language;
use crate::text::misreading::without_classic;

/// In bits: against a file holding mojibake at all.
pub(super) const RARITY: f32 = 6.0;
/// In bits: by how much such a reading has to beat UTF-8, where the bytes fit that too.
const LEAD_OVER_UTF8: f32 = 8.0;
const CLOSE_BEHIND: f32 = 0.5;
/// The encodings other than windows-1252 that have the characters of classic mojibake. In
/// windows-1252 itself it is plain UTF-8 again.
const HOLDERS: [Charset; 2] = [Charset::called("macintosh"), Charset::called("IBM850")];

/// The excerpt as `charset` with its mojibake repaired, if it has any that way.
pub(super) fn repaired(excerpt: &Excerpt, charset: Charset) -> Option<String> {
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
    let scored = |charset: Charset, language, cost| {
        let text = charset.decode(&excerpt.words.join(&b' ')).text;
        Scored { charsets: vec![charset], language, cost, text }
    };
    HOLDERS.into_iter().find_map(|charset| {
        let (language, cost) = language::identify(&repaired(&excerpt, charset)?);
        let utf8 = scored(Charset::UTF_8, language, 0.0);
        // macOS takes accents apart, and such text is as good as it is with them put together.
        let as_utf8 = language::identify(&utf8.text.nfc().collect::<String>()).1;
        let explained = excerpt.words.iter().filter(|word| is_in(word, charset)).count();
        (cost + RARITY + LEAD_OVER_UTF8 < as_utf8 && explained * 4 >= excerpt.words.len() * 3)
            .then(|| [utf8, scored(charset, language, CLOSE_BEHIND)])
    })
}

/// Whether `field` has such mojibake in `charset`.
pub(super) fn is_in(field: &[u8], charset: Charset) -> bool {
    let is_mojibake = |word| without_classic(word).is_some();
    HOLDERS.contains(&charset) && charset.decode(field).text.split(' ').any(is_mojibake)
}
