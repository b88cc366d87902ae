//! A pattern that garbled values match and clean ones do not.
//!
//! That a value's bytes are valid UTF-8 proves little: so are those of `NESTLÉ®`, `Ні` and `d’école`.
//! The pattern asks for more, a run of characters that writing does not have. It takes the bytes to be
//! valid, so whatever follows the first character of a sequence belongs to that sequence.

use std::ops::RangeInclusive;

use crate::read::charset::Charset;
use crate::repair::Misreading;

/// Signs that do not come straight after a letter in writing. Controls and box drawing are such too.
const STRAY: &str = "€‚ƒ„ˆ‰˜¡¢£¤¥¦§¨¬¯±µ¶¸¼½¾¿ˇ˘˛˝˙";
/// Signs that stand between two words, or inside one.
const JOINING: &str = "\u{A0}’‘´–—…•·";
/// What follows `√` in a formula, and `├` in a drawing.
const OPERANDS: &str = "π∞∫∑∏Ωµ┤│░▓";
/// The letters that the bytes C2 and C3 are read as in the Latin code pages.
const LATIN_LEADS: &str = "ÂÃĂ";

/// How a language's patterns write a character beyond ASCII.
pub(super) type PatternSpelling = fn(char) -> String;

struct Classes {
    read_as: Charset,
    spell: PatternSpelling,
}

impl Classes {
    /// What those of the `bytes` are read as that are wanted. `None` if there are none.
    fn of(&self, bytes: RangeInclusive<u8>, is_wanted: impl Fn(char) -> bool) -> Option<String> {
        let read = bytes.filter_map(|byte| self.read_as.char_for(byte));
        match &read.filter(|&c| is_wanted(c)).collect::<Vec<_>>()[..] {
            [] => None,
            [only] => Some((self.spell)(*only)),
            several => Some(format!("[{}]", ranges(several, self.spell))),
        }
    }

    fn all(&self, bytes: RangeInclusive<u8>) -> Option<String> {
        self.of(bytes, |_| true)
    }

    fn exactly(&self, bytes: &[u8]) -> Option<String> {
        bytes.iter().map(|&byte| self.all(byte..=byte)).collect()
    }

    /// Among the later bytes of a sequence.
    fn trail(&self, is_wanted: impl Fn(char) -> bool) -> Option<String> {
        self.of(0x80..=0xBF, is_wanted)
    }
}

/// The inside of a class that has these characters.
pub(super) fn ranges(characters: &[char], spell: PatternSpelling) -> String {
    let mut sorted = characters.to_vec();
    sorted.sort_unstable();
    sorted.dedup();
    let range = |run: &[char]| match run {
        [first, _, .., last] => format!("{}-{}", spell(*first), spell(*last)),
        short => short.iter().copied().map(spell).collect(),
    };
    sorted.chunk_by(|&one, &next| u32::from(next) == u32::from(one) + 1).map(range).collect()
}

fn is_drawing(c: char) -> bool {
    matches!(c, '\u{2500}'..='\u{25FF}')
}

fn is_stray(c: char) -> bool {
    c.is_control() || STRAY.contains(c)
}

fn is_sign(c: char) -> bool {
    !c.is_alphabetic() || "ªºµƒˆˇ".contains(c)
}

/// The alternatives of the pattern, or `None` if clean text can look just like this misreading.
pub(super) fn telltales(misreading: Misreading, spell: PatternSpelling) -> Option<Vec<String>> {
    let Misreading { written_as, read_as } = misreading;
    let classes = Classes { read_as, spell };
    if (written_as, read_as) == (Charset::WINDOWS_1252, Charset::LATIN_1) {
        // The one that is left out ends a line in some systems.
        return Some(vec![classes.of(0x80..=0x9F, |c| c != '\u{85}')?]);
    }
    let is_utf8 = [Charset::UTF_8, Charset::CESU_8].contains(&written_as);
    // Thai has its letters on both sides of C0, so that plain words are valid UTF-8.
    let is_listed = crate::text::mixups::UTF8_READERS.iter().any(|(known, _)| *known == read_as);
    let is_told = (is_listed || read_as == Charset::LATIN_1)
        && read_as.is_single_byte()
        && read_as.name() != "windows-874";
    (is_utf8 && is_told).then(|| of_utf8(&classes))
}

/// The start of a surrogate in UTF-8, as it is read.
pub(super) fn surrogate(read_as: Charset, spell: PatternSpelling) -> Option<String> {
    let classes = Classes { read_as, spell };
    Some(classes.exactly(&[0xED])? + &classes.all(0xA0..=0xBF)?)
}

fn of_utf8(classes: &Classes) -> Vec<String> {
    let text = |pattern: &str| Some(pattern.to_owned());
    let latin = || classes.of(0xC2..=0xC3, |c| LATIN_LEADS.contains(c));
    let letter = |letter: char| classes.of(0xC2..=0xC3, |c| c == letter);
    let stray = || classes.trail(is_stray);
    let any = || text("[^ ]");
    let in_script = |leads, times: &str| {
        vec![text("(?:"), classes.of(leads, |_| true), any(), text(")"), text(times)]
    };
    let letters = if classes.read_as.char_for(0xC3) == Some('Ã') { "{2}" } else { "{3}" };
    let has_letters_as_trails = classes.read_as.name() == "IBM866";
    let rules = [
        // cafÃ©, cafГ©: a capital after a small letter.
        vec![text("[a-z]"), classes.of(0xC2..=0xC3, char::is_uppercase)],
        // PoznaÅ„, but not mÅ².
        vec![
            text("[a-z]"),
            classes.of(0xC4..=0xC5, char::is_uppercase),
            classes.trail(|c| !"²³".contains(c)),
        ],
        // caf√©, caf├⌐
        vec![
            text("[A-Za-z]"),
            classes.of(0xC3..=0xC3, |c| c == '√' || is_drawing(c)),
            classes.trail(|c| !OPERANDS.contains(c)),
        ],
        // KÃ¶ln, CAFÃ‰
        vec![latin(), stray()],
        // MÃœLLER
        vec![letter('Ã'), classes.trail(|c| !is_sign(c))],
        // Ã–sterreich, but not IRMÃ®.
        vec![text("(?:^|[^A-Za-z])"), letter('Ã'), classes.trail(is_sign)],
        // Â© 2020, but not the Welsh Â’R.
        vec![text("(?:^|[^A-Za-z])"), letter('Â'), classes.of(0xA0..=0xBF, is_sign)],
        // RÃ©union, but not FÃ’s.
        vec![
            text("(?:^|[^A-Z])[A-Z]"),
            latin(),
            classes.trail(|c| is_sign(c) && !JOINING.contains(c)),
            text("[a-z]"),
        ],
        // Ä°zmir, Å¾ena
        vec![
            classes.of(0xC4..=0xC5, |c| "ÄÅĹ".contains(c)),
            classes.trail(|c| is_stray(c) || c == '°'),
            text("[a-z]"),
        ],
        // à¤¬
        vec![classes.of(0xE0..=0xEF, |c| c.is_lowercase()), stray()],
        // â€™, â‚¬, â„¢ and emoji.
        vec![classes.exactly(&[0xE2, 0x80])],
        vec![classes.exactly(&[0xE2, 0x82, 0xAC])],
        vec![classes.exactly(&[0xE2, 0x84, 0xA2])],
        vec![classes.exactly(&[0xF0, 0x9F]).filter(|_| !has_letters_as_trails)],
        // Several letters of one script: Greek, Cyrillic, Hebrew or Arabic. Two can be a word, as СІРІ is.
        in_script(0xCE..=0xCF, letters),
        in_script(0xD0..=0xD1, letters),
        in_script(0xD7..=0xD9, "{3}"),
        // Two characters of an Asian script. In IBM866, самсон has that form.
        vec![
            text("(?:").filter(|_| !has_letters_as_trails),
            classes.all(0xE0..=0xEF),
            text("[^ ]{2}){2}"),
        ],
    ];
    rules.into_iter().filter_map(|parts| parts.into_iter().collect()).collect()
}
