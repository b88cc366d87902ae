//! The ways in which letters become `?` or U+FFFD, and whether one of them explains a text.

use std::ops::Range;

use crate::base::span::start_in;
use crate::read::charset::Charset;

const GAP: char = char::REPLACEMENT_CHARACTER;
/// U+FFFD, after it has been misread in its turn.
const GARBLED_GAP: &str = "\u{EF}\u{BF}\u{BD}";

/// The encodings that a text is supposed to have passed through.
const LEGACY: [Charset; 23] = [
    Charset::WINDOWS_1252,
    Charset::LATIN_1,
    Charset::called("windows-1250"),
    Charset::called("windows-1251"),
    Charset::called("windows-1253"),
    Charset::called("windows-1254"),
    Charset::called("windows-1255"),
    Charset::called("windows-1256"),
    Charset::called("windows-1257"),
    Charset::called("windows-1258"),
    Charset::called("windows-874"),
    Charset::called("ISO-8859-2"),
    Charset::called("ISO-8859-15"),
    Charset::called("KOI8-R"),
    Charset::called("macintosh"),
    Charset::called("IBM437"),
    Charset::called("IBM850"),
    Charset::called("IBM866"),
    Charset::called("Shift_JIS"),
    Charset::called("EUC-JP"),
    Charset::called("GBK"),
    Charset::BIG5,
    Charset::called("EUC-KR"),
];

/// A set of the kinds of loss.
pub(super) type Losses = u8;
/// Saved in an encoding that lacks the character.
const EACH_CHARACTER: Losses = 1;
/// UTF-8 read as ASCII, or as windows-1252, which has no letter for five of its bytes.
const UTF8_BYTES: Losses = 2;
/// A legacy encoding read as UTF-8 or as ASCII.
const LEGACY_BYTES: Losses = 4;

pub(super) fn is_gap(c: char) -> bool {
    c == '?' || c == GAP
}

pub(super) fn has_gaps(text: &str) -> bool {
    text.contains(is_gap) || text.contains(GARBLED_GAP)
}

/// With one mark for every gap, since a later program can turn U+FFFD into `?`.
pub(super) fn evened(text: &str) -> String {
    text.replace(GARBLED_GAP, "?").replace(GAP, "?")
}

/// Gives `visit` what each loss leaves of `text`, with U+FFFD for the gaps. The same can come twice.
pub(super) fn each_remainder(text: &str, mut visit: impl FnMut(Losses, &str)) {
    if text.is_ascii() {
        return;
    }
    let mut left = String::new();
    let mut lose = |kind, gaps: &dyn Fn(char) -> usize| {
        left.clear();
        for c in text.chars() {
            match if c.is_ascii() { 0 } else { gaps(c) } {
                0 => left.push(c),
                count => left.extend(std::iter::repeat_n(GAP, count)),
            }
        }
        visit(kind, &left);
    };
    lose(EACH_CHARACTER, &|_| 1);
    if text.contains(|c| c > '\u{FFFF}') {
        lose(EACH_CHARACTER, &char::len_utf16);
    }
    lose(UTF8_BYTES, &char::len_utf8);
    let mut encodings = Vec::new();
    for charset in LEGACY {
        let origins = charset.origins();
        let held = || text.chars().filter(|c| !c.is_ascii()).map(|c| origins.of(c).is_some());
        if held().all(|is_held| is_held) {
            encodings.extend(charset.bytes_behind(text).filter(|own| !encodings.contains(own)));
        } else if held().any(|is_held| is_held) {
            lose(EACH_CHARACTER, &|c| origins.of(c).is_none().into());
        }
    }
    for bytes in encodings {
        visit(LEGACY_BYTES, &String::from_utf8_lossy(&bytes));
        left.clear();
        left.extend(bytes.iter().map(|&byte| if byte.is_ascii() { byte.into() } else { GAP }));
        visit(LEGACY_BYTES, &left);
    }
    let misread =
        |byte| Charset::WINDOWS_1252.char_for(byte).filter(|c| c.is_ascii() || *c > '\u{9F}');
    if text.bytes().any(|byte| misread(byte).is_none()) {
        let left: String = text.bytes().map(|byte| misread(byte).unwrap_or(GAP)).collect();
        visit(UTF8_BYTES, &left);
    }
}

/// The losses that make exactly `damaged` of `sound`.
pub(super) fn explaining(damaged: &str, sound: &str) -> Losses {
    let (damaged, mut found) = (damaged.replace(GARBLED_GAP, "\u{FFFD}"), 0);
    let is_alike = |left: &str| {
        let mut left = left.chars();
        damaged.chars().all(|own| left.next().is_some_and(|c| c == own || c == GAP && own == '?'))
            && left.next().is_none()
    };
    // A copy that has lost letters itself has nothing to give.
    if !sound.contains(GAP) {
        each_remainder(sound, |kind, left| found |= if is_alike(left) { kind } else { 0 });
    }
    found
}

fn is_in_word(c: char) -> bool {
    !c.is_ascii() || c.is_ascii_alphanumeric() || c == '?'
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c| !is_in_word(c)).filter(|word| !word.is_empty())
}

fn is_marked(word: &str) -> bool {
    !word.is_ascii() || word.contains('?')
}

/// The words that no loss can have touched.
pub(super) fn plain_words(text: &str) -> impl Iterator<Item = &str> {
    words(text).filter(|word| !is_marked(word))
}

/// Each run of words that have a gap or go beyond ASCII, with the spaces between them.
pub(super) fn phrases(text: &str) -> Vec<Range<usize>> {
    let mut found: Vec<Range<usize>> = Vec::new();
    for word in words(text).filter(|word| is_marked(word)) {
        let start = start_in(text, word);
        match found.last_mut().filter(|last| &text[last.end..start] == " ") {
            Some(last) => last.end = start + word.len(),
            None => found.push(start..start + word.len()),
        }
    }
    found
}

/// Whether enough is left of its damaged words to know them by. `M?ller` is, and `??????` is not.
pub(super) fn is_legible(damaged: &str) -> bool {
    let damaged = evened(damaged);
    let letters = words(&damaged).filter(|word| word.contains('?')).flat_map(str::chars);
    let (gaps, left): (Vec<_>, Vec<_>) = letters.partition(|&c| c == '?');
    // Half of a Japanese character can be a letter, but two seldom come together.
    left.len() >= gaps.len()
        && words(&damaged).any(|word| word.split('?').any(|run| run.chars().count() > 1))
}

/// Whether it is too long to match another text by chance.
pub(super) fn is_distinctive(damaged: &str) -> bool {
    let fewest_words = if is_legible(damaged) { 3 } else { 6 };
    words(damaged).count() >= fewest_words
}

/// `damaged` with its letters back from `sound`, though the text around them may have been edited.
/// It is all of them or none.
pub(super) fn filled(damaged: &str, sound: &str) -> Option<(String, Losses)> {
    let whole = explaining(damaged, sound);
    if whole != 0 {
        return Some((sound.into(), whole));
    }
    let mut parts = phrases(sound);
    parts.retain(|part| !sound[part.clone()].is_ascii());
    let stretch = parts.first()?.start..parts.last()?.end;
    let damaged = damaged.replace(GARBLED_GAP, "\u{FFFD}");
    let has_line_ends = sound[stretch.clone()].contains('\n');
    let at_once = (!has_line_ends).then(|| with_parts(&damaged, sound, &[stretch])).flatten();
    at_once.or_else(|| with_parts(&damaged, sound, &parts))
}

fn with_parts(damaged: &str, sound: &str, parts: &[Range<usize>]) -> Option<(String, Losses)> {
    let texts: Vec<_> = parts.iter().map(|part| &sound[part.clone()]).collect();
    let allowed = suspicious_gaps(sound);
    let mut found: Option<(String, Losses)> = None;
    let mut is_ambiguous = sound.contains(GAP);
    each_remainder(&texts.join("\n"), |kind, left| {
        for left in [left, &left.replace(GAP, "?")].into_iter().filter(|left| has_gaps(left)) {
            let Some(places) = places_of(left, damaged) else { continue };
            let (mut new, mut copied) = (String::new(), 0);
            for (place, text) in places.into_iter().zip(&texts) {
                new.extend([&damaged[copied..place.start], text]);
                copied = place.end;
            }
            new += &damaged[copied..];
            if !new.contains(GAP) && suspicious_gaps(&new) <= allowed {
                let (first, losses) = found.get_or_insert((new.clone(), 0));
                (*losses, is_ambiguous) = (*losses | kind, is_ambiguous || *first != new);
            }
        }
    });
    found.filter(|_| !is_ambiguous)
}

/// Where each of the `lines` is in `text`, as whole words and in order, if there is only one way.
fn places_of(lines: &str, text: &str) -> Option<Vec<Range<usize>>> {
    let is_apart = |place: &Range<usize>| {
        !text[..place.start].ends_with(is_in_word) && !text[place.end..].starts_with(is_in_word)
    };
    let (mut places, mut start, mut end) = (Vec::new(), 0, text.len());
    for line in lines.split('\n') {
        let starts = text[start..].match_indices(line).map(|(index, _)| start + index);
        places.push(starts.map(|at| at..at + line.len()).find(is_apart)?);
        start = places.last()?.end;
    }
    for (line, place) in lines.rsplit('\n').zip(places.iter().rev()) {
        let starts = text[..end].rmatch_indices(line).map(|(index, _)| index);
        end = starts.map(|at| at..at + line.len()).find(is_apart).filter(|own| own == place)?.start;
    }
    Some(places)
}

/// Whether a person may have typed the question marks, in place of signs such as `…`.
pub(super) fn may_be_typed(damaged: &str, sound: &str) -> bool {
    let letters = |text: &str| text.chars().filter(|c| c.is_alphabetic()).count();
    !damaged.contains(GAP)
        && !damaged.contains(GARBLED_GAP)
        && letters(sound) == letters(damaged)
        && suspicious_gaps(damaged) == suspicious_gaps(sound)
}

/// The question marks that end no question.
fn suspicious_gaps(text: &str) -> usize {
    text.match_indices('?').filter(|(index, _)| text[index + 1..].starts_with(is_in_word)).count()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_loss_has_to_give_exactly_what_is_there() {
        for (damaged, sound) in [
            ("M?ller", "Müller"),
            ("M\u{FFFD}\u{FFFD}ller", "Müller"),
            ("M\u{EF}\u{BF}\u{BD}ller", "Müller"),
            ("?ód?", "Łódź"),
            ("\u{FFFD}\\\u{FFFD}t\u{FFFD}g", "ソフト"),
            ("ok ??", "ok 👍"),
            ("\u{C3}?ngel", "Ángel"),
        ] {
            assert_ne!(explaining(damaged, sound), 0, "{sound}");
        }
        for (damaged, sound) in [
            ("M?ller", "Muller"),
            ("M???ller", "Müller"),
            ("Paid?", "Paid"),
            ("é\u{FFFD}", "é?"),
            ("M?ller ?", "Müller \u{FFFD}"),
        ] {
            assert_eq!(explaining(damaged, sound), 0, "{sound}");
        }
    }

    #[test]
    fn an_edited_line_is_filled_whole_or_not_at_all() {
        let fill = |damaged| filled(damaged, "say('Grüße', 'до свидания')").map(|own| own.0);
        let new = "ok? shout('Grüße', 2, 'до свидания')";
        assert_eq!(fill("ok? shout('Gr??e', 2, '?? ????????')").unwrap(), new);
        assert_eq!(fill("say('Gr??e', '?? ???????? ???')"), None);
        assert_eq!(fill("say('Gr??e', 'Gr??e', '?? ????????')"), None);
    }
}
