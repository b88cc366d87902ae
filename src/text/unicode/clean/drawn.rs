//! Text that is stored as it is drawn, which is how it comes out of many PDFs: the glyphs of a font in
//! place of letters, and signs in the order in which they appear on the page.

use unicode_normalization::UnicodeNormalization;

use super::Fix;
use crate::base::span::start_in;

/// What Thai fonts have from U+F700 on: the same marks, moved aside or down, and two letters without their tails.
const THAI: &str = "\u{E10}\u{E34}\u{E35}\u{E36}\u{E37}\u{E48}\u{E49}\u{E4A}\u{E4B}\u{E4C}\u{E48}\u{E49}\u{E4A}\u{E4B}\u{E4C}\u{E0D}\u{E31}\u{E4D}\u{E47}\u{E48}\u{E49}\u{E4A}\u{E4B}\u{E4C}\u{E38}\u{E39}\u{E3A}";

pub fn is_thai_glyph(c: char) -> bool {
    matches!(c, '\u{F700}'..='\u{F71A}')
}

/// The ligatures of whole words, such as ﷲ, are typed on purpose.
pub fn is_arabic_form(c: char) -> bool {
    matches!(c, '\u{FB50}'..='\u{FBB1}' | '\u{FBD3}'..='\u{FC5D}' | '\u{FC64}'..='\u{FD3D}' | '\u{FE80}'..='\u{FEFC}')
}

/// Whether it is an Indic vowel sign that is drawn before the consonant that it follows.
pub fn is_drawn_first(c: char) -> bool {
    matches!(c, '\u{93F}' | '\u{9BF}' | '\u{9C7}' | '\u{9C8}' | '\u{A3F}' | '\u{ABF}' | '\u{B47}' | '\u{BC6}'..='\u{BC8}' | '\u{D46}'..='\u{D48}')
}

/// The Indic scripts have one layout, each in its own 128 code points. A nukta counts with its consonant.
pub(super) fn is_consonant(c: char) -> bool {
    matches!(c, '\u{900}'..'\u{D80}')
        && matches!(c as u32 % 128, 0x15..=0x3A | 0x3C | 0x58..=0x5F | 0x70..=0x74 | 0x79..)
}

/// In order.
pub(super) fn fixes(text: &str) -> Vec<Fix> {
    let mut fixes = [thai(text), arabic(text), vowel_signs(text)].concat();
    fixes.sort_by_key(|(range, _)| range.start);
    fixes
}

fn thai(text: &str) -> Vec<Fix> {
    let is_thai = |c: char| matches!(c, '\u{E01}'..='\u{E4E}');
    let fix = |(index, glyph): (usize, &str)| {
        let (before, after) = (&text[..index], &text[index + glyph.len()..]);
        // A letter carries three marks at most.
        let is_among_thai = before.chars().rev().take(4).any(is_thai) || after.starts_with(is_thai);
        let meant =
            THAI.chars().nth(glyph.chars().next()? as usize - 0xF700).filter(|_| is_among_thai)?;
        Some((index..index + glyph.len(), meant.to_string().into()))
    };
    text.match_indices(is_thai_glyph).filter_map(fix).collect()
}

/// Each run of such words becomes letters, and is turned round if it is in the order of the page.
fn arabic(text: &str) -> Vec<Fix> {
    let is_letter =
        |c: char| is_arabic_form(c) || matches!(c, '\u{621}'..='\u{652}' | '\u{671}'..='\u{6D3}');
    let runs = text.split(|c| !is_letter(c) && c != ' ').flat_map(between_typed_words);
    // A form that stands alone is being shown, as in a table of them.
    let has_word = |run: &&str| {
        run.split(' ').any(|word| word.contains(is_arabic_form) && word.chars().nth(1).is_some())
    };
    let runs: Vec<_> = runs.filter(has_word).collect();
    let words = || runs.iter().flat_map(|run| run.split(' '));
    let joined_at = |edge: fn(&str) -> Option<char>| {
        words().filter_map(edge).filter(|&c| joins_backwards(c)).count()
    };
    let is_reversed =
        joined_at(|word| word.chars().next()) > joined_at(|word| word.chars().next_back());
    let fix = |run: &&str| {
        let start = start_in(text, run);
        let letters: String =
            if is_reversed { run.chars().rev().nfkc().collect() } else { run.nfkc().collect() };
        (start..start + run.len(), letters.into())
    };
    runs.iter().map(fix).collect()
}

/// A word whose letters join, yet are no forms, was typed. It is in order already.
fn between_typed_words(run: &str) -> Vec<&str> {
    let joins_on = |c: &char| matches!(c, '\u{626}' | '\u{628}' | '\u{62A}'..='\u{62E}' | '\u{633}'..='\u{647}' | '\u{64A}' | '\u{67E}' | '\u{686}' | '\u{6A9}' | '\u{6AF}' | '\u{6CC}');
    let (mut parts, mut start, mut end) = (Vec::new(), 0, 0);
    for word in run.split_inclusive(' ') {
        let is_typed = !word.contains(is_arabic_form)
            && word.trim_end().chars().rev().skip(1).any(|c| joins_on(&c));
        if is_typed {
            parts.push(run[start..end].trim_matches(' '));
            start = end + word.len();
        }
        end += word.len();
    }
    parts.push(run[start..].trim_matches(' '));
    parts
}

/// The forms of a letter lie side by side: alone, final, initial and medial. No word starts with the second or fourth.
fn joins_backwards(form: char) -> bool {
    let letters = |c: char| [c].into_iter().nfkc();
    let earlier = (1..4).map_while(|back| {
        char::from_u32(form as u32 - back).filter(|&other| letters(other).eq(letters(form)))
    });
    is_arabic_form(form) && earlier.count() % 2 == 1
}

/// A sign between two consonants could belong to either. It moves if its word has one that is adrift,
/// or if the text has several such words and no sign that is surely in its place.
fn vowel_signs(text: &str) -> Vec<Fix> {
    struct Sign {
        fix: Fix,
        is_adrift: bool,
        has_cluster: bool,
    }
    let signs_of = |word: &str| -> Vec<Sign> {
        let start = start_in(text, word);
        let sign = |(index, sign): (usize, &str)| {
            let cluster = cluster(&word[index + sign.len()..]);
            let before = word[..index].trim_end_matches(['\u{200C}', '\u{200D}']);
            let range = start + index..start + index + sign.len() + cluster.len();
            Sign {
                fix: (range, [cluster, sign].concat().into()),
                // A sign that was typed twice has not come adrift.
                is_adrift: !before.ends_with(is_consonant) && !before.ends_with(sign),
                has_cluster: !cluster.is_empty(),
            }
        };
        word.match_indices(is_drawn_first).map(sign).collect()
    };
    let words: Vec<_> = text.split_whitespace().map(signs_of).collect();
    let is_sound = |word: &[Sign]| word.iter().any(|sign| !sign.is_adrift && !sign.has_cluster);
    let is_drawn = |word: &[Sign]| {
        word.iter().any(|sign| sign.is_adrift && sign.has_cluster) && !is_sound(word)
    };
    let is_all_drawn = words.iter().filter(|word| is_drawn(word)).count() > 1
        && !words.iter().any(|word| is_sound(word));
    let moved = words.into_iter().filter(|word| is_all_drawn || is_drawn(word)).flatten();
    moved.filter(|sign| sign.has_cluster).map(|sign| sign.fix).collect()
}

/// The consonants at the start of `text` that are drawn as one. Tamil draws each by itself.
fn cluster(text: &str) -> &str {
    let is_virama =
        |c: char| matches!(c, '\u{900}'..'\u{D80}') && c as u32 % 128 == 0x4D && c != '\u{BCD}';
    let (mut end, mut may_go_on) = (0, true);
    for (index, c) in text.char_indices() {
        let is_nukta = c as u32 % 128 == 0x3C && end > 0;
        match c {
            _ if is_consonant(c) && (may_go_on || is_nukta) => {
                (end, may_go_on) = (index + c.len_utf8(), false)
            }
            _ if is_virama(c) && end == index && end > 0 => may_go_on = true,
            _ => break,
        }
    }
    &text[..end]
}
