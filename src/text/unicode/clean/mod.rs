//! Cleaning characters. Each step leaves alone what a script needs.

pub mod drawn;
mod writing;

use std::borrow::Cow;
use std::ops::Range;
use std::sync::OnceLock;

use icu_properties::props::Script;
use unicode_normalization::char::{canonical_combining_class, compose};
use unicode_normalization::{
    IsNormalized, UnicodeNormalization, is_nfc, is_nfc_quick, is_nfkc_quick,
};
use unicode_segmentation::UnicodeSegmentation;

pub use super::steps::{Counts, Step, Steps};
use super::{Look, look, lookalike, script};
pub use writing::Writing;

const ZERO_WIDTH_SPACE: char = '\u{200B}';
const INVISIBLE: [char; 4] = ['\0', '\u{FEFF}', '\u{2060}', ZERO_WIDTH_SPACE];
/// Beside the steps' own bits, in a character's [`concerns`].
const JOINS_SOME: u32 = 1 << 16;
const COMBINING: u32 = 1 << 17;
const LATIN: u32 = 1 << 18;
const CYRILLIC: u32 = 1 << 19;
const GREEK: u32 = 1 << 20;
const CONSONANT: u32 = 1 << 21;
const DRAWN_FIRST: u32 = CONSONANT << 1;

/// A range of a text, and what a step puts in its place.
pub type Fix = (Range<usize>, Cow<'static, str>);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cleaning {
    pub steps: Steps,
    /// These are counted even if they are off.
    pub counted: Steps,
    pub writing: Writing,
}

impl Cleaning {
    pub fn of(steps: Steps) -> Self {
        Self { steps, counted: steps, writing: Writing::default() }
    }
}

/// `text` after `steps`, with nothing counted.
pub fn cleaned(text: &str, steps: Steps) -> Cow<'_, str> {
    clean(text, &[], Cleaning::of(steps), &mut Counts::default())
}

/// Cleans a value, except for the `spared` ranges, which are in order.
pub fn clean<'a>(
    text: &'a str,
    spared: &[Range<usize>],
    cleaning: Cleaning,
    counts: &mut Counts,
) -> Cow<'a, str> {
    let Cleaning { steps, counted, writing } = cleaning;
    let concerned = concerned(text);
    let is_due = |step: &Step| concerned.has(*step) && counted.has(*step);
    // Dropping or moving one character can leave its neighbours to any other step.
    let drops =
        [Step::Invisible, Step::SoftHyphens, Step::BidiMarks, Step::DrawnForms].iter().any(is_due);
    if concerned.is_empty() || !Step::ALL.iter().any(is_due) {
        return text.into();
    }
    let writing = writing.within(text);
    let (mut cleaned, mut start) = (String::with_capacity(text.len()), 0);
    for range in spared.iter().cloned().chain(std::iter::once(text.len()..text.len())) {
        let mut part = Cow::from(&text[start..range.start]);
        for step in Step::ALL.into_iter().filter(|step| is_due(step) || drops && counted.has(*step))
        {
            let fixes = fixes(step, &part, writing);
            counts[step] += fixes.len() as u64;
            if steps.has(step) && !fixes.is_empty() {
                part = replace(&part, fixes).into();
            }
        }
        cleaned += &part;
        start = range.end;
        cleaned += &text[range];
    }
    if cleaned == text { text.into() } else { cleaned.into() }
}

/// The steps that may have work in `text`, found in one quick pass.
pub fn concerned(text: &str) -> Steps {
    static PAGES: [OnceLock<[u32; 256]>; 256] = [const { OnceLock::new() }; 256];
    let (mut all, mut pairs, mut last, mut before) = (0, 0, 0, ' ');
    for c in text.chars() {
        let page = |page: &'static OnceLock<_>| {
            page.get_or_init(|| {
                std::array::from_fn(|low| {
                    char::from_u32(c as u32 & !0xFF | low as u32).map_or(0, concerns)
                })
            })
        };
        let own = PAGES
            .get(c as usize >> 8)
            .map_or_else(|| concerns(c), |cell| page(cell)[c as usize & 0xFF]);
        // Common Indic vowel signs compose, but only with one other sign each.
        let joins = own & JOINS_SOME != 0 && compose(before, c).is_some();
        let is_adrift = own & !(last << 1) & DRAWN_FIRST != 0;
        let found = Steps::default().with(Step::Nfc, joins).with(Step::DrawnForms, is_adrift);
        (all, pairs, last, before) = (all | own | u32::from(found.0), pairs | last & own, own, c);
    }
    let has_two_alphabets = (all & (LATIN | CYRILLIC | GREEK)).count_ones() > 1;
    let found = Steps::default()
        .with(Step::Nfc, pairs & COMBINING != 0)
        .with(Step::Lookalikes, has_two_alphabets);
    Steps(all as u16 | found.0)
}

fn concerns(c: char) -> u32 {
    let quick = is_nfc_quick([c].into_iter());
    let joins_some = quick == IsNormalized::Maybe && canonical_combining_class(c) == 0;
    let steps = [
        (INVISIBLE.contains(&c), Step::Invisible),
        (c == '\u{AD}', Step::SoftHyphens),
        (is_bidi_control(c), Step::BidiMarks),
        (is_odd_space(c), Step::Spaces),
        (drawn::is_thai_glyph(c) || drawn::is_arabic_form(c), Step::DrawnForms),
        (matches!(c, 'ي' | 'ك' | '\u{307}'), Step::Lookalikes),
        (quick != IsNormalized::Yes && !joins_some, Step::Nfc),
        (is_nfkc_quick([c].into_iter()) == IsNormalized::No, Step::Nfkc),
    ];
    let others = [
        (joins_some, JOINS_SOME),
        (canonical_combining_class(c) != 0, COMBINING),
        (script(c) == Script::Latin, LATIN),
        (script(c) == Script::Cyrillic, CYRILLIC),
        (script(c) == Script::Greek, GREEK),
        (drawn::is_consonant(c), CONSONANT),
        (drawn::is_drawn_first(c), DRAWN_FIRST),
    ];
    let bits = steps.map(|(holds, step)| (holds, step.bit().into())).into_iter().chain(others);
    bits.filter(|(holds, _)| *holds).map(|(_, bit)| bit).sum()
}

fn is_bidi_control(c: char) -> bool {
    matches!(c, '\u{61C}' | '\u{200E}' | '\u{200F}' | '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}')
}

fn is_odd_space(c: char) -> bool {
    !c.is_ascii() && c.is_whitespace() && look(c) == Look::OddSpace
}

/// What `step` would change in `text`, in order.
pub fn fixes(step: Step, text: &str, writing: Writing) -> Vec<Fix> {
    let to = |new: &'static str| {
        move |(index, old): (usize, &str)| (index..index + old.len(), new.into())
    };
    match step {
        Step::Invisible => text
            .match_indices(INVISIBLE)
            .filter(|&(index, _)| !is_word_break(text, index))
            .map(to(""))
            .collect(),
        Step::SoftHyphens => text.match_indices('\u{AD}').map(to("")).collect(),
        Step::BidiMarks => text.match_indices(is_bidi_control).map(to("")).collect(),
        Step::Spaces => {
            let plain = text.match_indices(is_odd_space).filter(|&(index, space)| match space {
                "\u{3000}" => !writing.has_wide_spaces,
                "\u{202F}" => !text[index + space.len()..].starts_with(is_mongolian),
                _ => space != "\u{1680}",
            });
            plain.map(to(" ")).collect()
        }
        Step::DrawnForms => drawn::fixes(text),
        Step::Lookalikes => {
            let twin = |(index, c, twin): (usize, char, char)| {
                (index..index + c.len_utf8(), twin.to_string().into())
            };
            let mut fixes = Vec::from_iter(lookalike::intruders(text).into_iter().map(twin));
            fixes.extend(writing.misfits(text));
            fixes.sort_by_key(|(range, _)| range.start);
            fixes
        }
        Step::Nfc if is_nfc(text) => Vec::new(),
        Step::Nfkc if is_nfkc_quick(text.chars()) == IsNormalized::Yes => Vec::new(),
        Step::Nfc | Step::Nfkc => text
            .grapheme_indices(true)
            .filter_map(|(index, old)| Some((index..index + old.len(), normalise(step, old)?)))
            .collect(),
        Step::Trim | Step::LineEnds | Step::EmptyRows | Step::TitleRows | Step::RepeatedHeaders => {
            Vec::new()
        }
    }
}

fn replace(text: &str, fixes: Vec<Fix>) -> String {
    let (mut changed, mut copied) = (String::with_capacity(text.len()), 0);
    for (range, new) in fixes {
        changed.extend([&text[copied..range.start], &new]);
        copied = range.end;
    }
    changed + &text[copied..]
}

fn normalise(step: Step, cluster: &str) -> Option<Cow<'static, str>> {
    // Normalising these swaps the ideograph for another, which changes people's names.
    let is_name_form = |c| matches!(c, '\u{F900}'..='\u{FAFF}' | '\u{2F800}'..='\u{2FA1F}');
    if step == Step::Nfc && !concerned(cluster).has(step)
        || cluster.is_ascii()
        || cluster.contains(is_name_form)
    {
        return None;
    }
    let composed: String = cluster.nfc().collect();
    if step == Step::Nfc {
        return (composed != cluster).then_some(composed.into());
    }
    let simplified: String = cluster.nfkc().collect();
    (simplified != composed).then_some(simplified.into())
}

/// These scripts have no spaces between words, and mark the breaks with U+200B.
fn is_word_break(text: &str, index: usize) -> bool {
    let is_unspaced =
        |c| matches!(script(c), Script::Thai | Script::Lao | Script::Khmer | Script::Myanmar);
    text[..index].ends_with(is_unspaced)
        && text[index..].starts_with(ZERO_WIDTH_SPACE)
        && text[index..].trim_start_matches(ZERO_WIDTH_SPACE).starts_with(is_unspaced)
}

fn is_mongolian(c: char) -> bool {
    script(c) == Script::Mongolian
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn check(dirty: &str, expected: &str) {
        assert_eq!(cleaned(dirty, Steps::usual()), expected);
    }

    #[test]
    fn the_usual_steps_clean() {
        check("pa\u{302}te\u{200b}\u{301}", "pâté");
        check("5\u{202f}kg\u{2003}net\u{3000}x", "5 kg net x");
        check("\u{9c7}\u{9be} \u{1100}\u{1161}\u{11a8}", "\u{9cb} 각");
        check("a\0b\u{feff}", "ab");
        check("ไทย\u{200b}", "ไทย");
    }

    #[test]
    fn text_as_it_is_drawn_becomes_text_as_it_is_typed() {
        let steps = [Step::DrawnForms, Step::Lookalikes, Step::Nfc].into_iter().collect();
        for (drawn, typed) in [
            ("น\u{f70b}ำ ป\u{f702}", "น้ำ ปี"),
            ("\u{feb7}\u{fe8e}\u{fef1} \u{fe91}\u{fe8e}\u{fead}\u{fea9}", "شاي بارد"),
            ("12 \u{fe94}\u{fe92}\u{fe98}\u{fedc}\u{fee3}", "12 مكتبة"),
            ("\u{bc7}தநீர் \u{bc6}க\u{bbe}டு மா\u{bc8}ல", "தேநீர் கொடு மாலை"),
            ("\u{93f}स्थ\u{93f}त \u{93f}कताब", "स्थिति किताब"),
            ("چاي گرم، يك فنجان", "چای گرم، یک فنجان"),
            ("i\u{307}znik çinisi", "iznik çinisi"),
        ] {
            assert_eq!(cleaned(drawn, steps), typed);
            assert_eq!(cleaned(typed, steps), typed);
        }
        for sound in [
            "\u{f700} \u{fe91} \u{93f}",
            "الشاي في الكوب",
            "زه چای غواړم، يو ګيلاس پکې",
            "i\u{307}\u{300}",
        ] {
            assert_eq!(cleaned(sound, steps), sound);
        }
    }

    #[test]
    fn what_a_script_needs_stays() {
        for text in [
            "ພາສາ\u{200b}ລາວ",
            "ភាសា\u{200b}ខ្មែរ",
            "نامه\u{200c}ها 🧑\u{200d}🌾",
            "山\u{fa11}\u{3000}\u{f9dc}",
            "ᠮᠣᠩᠭᠣᠯ\u{202f}ᠤᠨ",
            "x² ﬂ ℃",
        ] {
            check(text, text);
        }
    }

    #[test]
    fn a_step_that_is_off_still_counts() {
        let mut counts = Counts::default();
        let steps = [Step::Nfkc].into_iter().collect();
        assert_eq!(
            clean(
                "e\u{301} x²\u{200b}\0",
                &[],
                Cleaning { counted: Step::ALL.into_iter().collect(), ..Cleaning::of(steps) },
                &mut counts
            ),
            "é x2\u{200b}\0"
        );
        assert_eq!(
            [Step::Invisible, Step::Spaces, Step::Nfc, Step::Nfkc].map(|step| counts[step]),
            [2, 0, 1, 1]
        );
    }

    #[test]
    fn spared_ranges_are_untouched() {
        let spared = std::slice::from_ref(&(0..4));
        let cleaned =
            clean("Ã\u{a0} 1\u{a0}g", spared, Cleaning::of(Steps::usual()), &mut Counts::default());
        assert_eq!(cleaned, "Ã\u{a0} 1 g");
    }
}
