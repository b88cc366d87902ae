//! Garbling a word without loss, and finding wrong answers that cannot be right.

use icu_properties::props::Script;
use unicode_security::skeleton;

use super::{Dice, Difficulty, Exercise};
use crate::read::charset::Charset;
use crate::text::misreading::Misreading;
use crate::text::unicode::{self, Look};

/// What they show has no marks and runs from left to right, so it can be copied from paper.
const READERS: &str =
    "windows-1252 windows-1251 windows-1250 macintosh IBM437 IBM850 IBM866 KOI8-R";
/// Each group serves the same languages.
const LEGACY_WRITERS: [&str; 12] = [
    "windows-1252 macintosh IBM850",
    "windows-1250 ISO-8859-2 IBM852",
    "windows-1251 KOI8-R IBM866",
    "windows-1253",
    "windows-1254",
    "windows-1257",
    "windows-1255",
    "windows-1256",
    "windows-874",
    "GBK Big5",
    "Shift_JIS",
    "EUC-KR",
];

fn charsets(names: &str) -> impl Iterator<Item = Charset> {
    names.split(' ').map(Charset::called)
}

pub(super) fn exercise(word: &str, level: Difficulty, dice: &mut Dice) -> Option<Exercise> {
    let mut chains = chains(word, level);
    dice.shuffle(&mut chains);
    // Often the mistake that people really meet, and at level 2 mostly one that level 1 lacks.
    let (wants_classic, wants_legacy) =
        (dice.roll().is_multiple_of(3), !dice.roll().is_multiple_of(5));
    let mut wanted: Vec<_> = chains.iter().collect();
    wanted.sort_by_key(|chain| {
        let is_classic = chain.iter().all(|layer| layer.read_as == Charset::WINDOWS_1252);
        (wants_legacy == (chain[0].written_as == Charset::UTF_8), wants_classic && !is_classic)
    });
    wanted.into_iter().find_map(|right| {
        let garbled = garble(word, right)?;
        let mut choices = with_wrong_answers(right, &garbled, &chains)?;
        dice.shuffle(&mut choices);
        let right = choices.iter().position(|choice| choice == right)?;
        Some(Exercise { level, word: word.into(), garbled, choices, right })
    })
}

fn chains(word: &str, level: Difficulty) -> Vec<Vec<Misreading>> {
    let from = |written_as| {
        let readers = charsets(READERS).filter(move |&read_as| read_as != written_as);
        readers.map(move |read_as| Misreading { written_as, read_as })
    };
    match level {
        Difficulty::FromUtf8 => from(Charset::UTF_8).map(|layer| vec![layer]).collect(),
        Difficulty::FromAny => {
            let writers = legacy_writers(word).chain([Charset::UTF_8]);
            writers.flat_map(from).map(|layer| vec![layer]).collect()
        }
        Difficulty::Twice => from(Charset::UTF_8)
            .flat_map(|first| from(Charset::UTF_8).map(move |second| vec![first, second]))
            .collect(),
    }
}

/// Those of the word's language. If it has none, the Western ones serve as wrong answers.
fn legacy_writers(word: &str) -> impl Iterator<Item = Charset> {
    let has_kana =
        word.contains(|c| matches!(unicode::script(c), Script::Hiragana | Script::Katakana));
    // The East Asian encodings have Latin letters and each other's scripts too.
    let is_asian = word.contains(|c| matches!(unicode::script(c), Script::Han | Script::Hangul));
    let suits = |writer: Charset| match writer.is_single_byte() {
        false if has_kana => writer == Charset::called("Shift_JIS"),
        false => is_asian,
        true => true,
    };
    let holds = |writer| suits(writer) && writer.lacking(word).next().is_none();
    charsets(
        LEGACY_WRITERS
            .into_iter()
            .find(|group| charsets(group).any(holds))
            .unwrap_or(LEGACY_WRITERS[0]),
    )
}

/// What `word` becomes, if nothing is lost, and if each stage can be printed and looks different.
fn garble(word: &str, chain: &[Misreading]) -> Option<String> {
    let is_printable = |c: char| {
        matches!(c, '\u{A0}' | '\u{AD}')
            || matches!(unicode::look(c), Look::Glyph | Look::Space) && unicode::is_assigned(c)
    };
    chain.iter().try_fold(word.to_owned(), |text, layer| {
        let garbled = layer.garble(&text)?;
        let is_sound = layer.written_as.lacking(&text).next().is_none()
            && garbled.chars().all(is_printable)
            && layer.undo(&garbled)? == text
            && skeleton(&garbled).ne(skeleton(&text));
        is_sound.then_some(garbled)
    })
}

/// `right` and three others. Where they can, the four are two last readers by two beginnings,
/// so that the right one does not stand out as the one that the others resemble.
fn with_wrong_answers(
    right: &[Misreading],
    garbled: &str,
    chains: &[Vec<Misreading>],
) -> Option<Vec<Vec<Misreading>>> {
    let reader = |chain: &[Misreading]| chain[chain.len() - 1].read_as;
    let beginning =
        |chain: &[Misreading]| (chain[0].written_as, chain.get(1).map(|_| chain[0].read_as));
    let mut wrong: Vec<_> = chains.iter().filter(|chain| !could_give(chain, garbled)).collect();
    let mut choices = vec![right.to_vec()];
    for (same_reader, same_beginning) in [(Some(0), None), (None, Some(0)), (Some(2), Some(1))] {
        let unlikeness = |&place: &usize| {
            (
                same_reader
                    .is_some_and(|other: usize| reader(&choices[other]) != reader(wrong[place])),
                same_beginning.is_some_and(|other: usize| {
                    beginning(&choices[other]) != beginning(wrong[place])
                }),
            )
        };
        let best = (0..wrong.len()).min_by_key(unlikeness)?;
        choices.push(wrong.remove(best).clone());
    }
    Some(choices)
}

/// Whether `chain` might turn any text at all into `garbled`, or into what looks like it on paper.
/// It cannot if a reader lacks one of the characters, or if bytes that it calls UTF-8 are not.
fn could_give(chain: &[Misreading], garbled: &str) -> bool {
    let mut text = garbled.to_owned();
    for layer in chain.iter().rev() {
        let byte = |c| layer.read_as.byte_for(c).or_else(|| byte_of_twin(c, layer.read_as));
        let Some(bytes) = text.chars().map(byte).collect() else { return false };
        if layer.written_as != Charset::UTF_8 {
            return true;
        }
        let Ok(earlier) = String::from_utf8(bytes) else { return false };
        text = earlier;
    }
    true
}

/// Nobody can tell Ð from Đ in print.
fn byte_of_twin(c: char, reader: Charset) -> Option<u8> {
    let shape = |c: char| skeleton(c.encode_utf8(&mut [0; 4])).collect::<String>();
    let wanted = shape(c);
    (0x80..=0xFF).find(|&byte| reader.char_for(byte).is_some_and(|own| shape(own) == wanted))
}
