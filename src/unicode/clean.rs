//! The cleaning steps. Each leaves alone what a script needs.

use std::borrow::Cow;
use std::ops::{Index, Range};

use icu_properties::props::Script;
use unicode_normalization::{IsNormalized, UnicodeNormalization, is_nfc_quick, is_nfkc_quick};
use unicode_segmentation::UnicodeSegmentation;

use super::{Look, look, script};
use crate::phrase;

const ZERO_WIDTH_SPACE: char = '\u{200B}';

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    Invisible,
    Spaces,
    Nfc,
    Nfkc,
}

impl Step {
    /// In the order in which they run: dropping a character can bring a mark to its letter.
    pub const ALL: [Self; 4] = [Self::Invisible, Self::Spaces, Self::Nfc, Self::Nfkc];

    /// The name on the command line.
    pub fn key(self) -> &'static str {
        match self {
            Self::Invisible => "invisible",
            Self::Spaces => "spaces",
            Self::Nfc => "nfc",
            Self::Nfkc => "nfkc",
        }
    }

    pub fn title(self) -> &'static str {
        match self {
            Self::Invisible => "Drop invisible characters",
            Self::Spaces => "Make odd spaces plain",
            Self::Nfc => "Compose accents (NFC)",
            Self::Nfkc => "Simplify special forms (NFKC)",
        }
    }

    pub fn explanation(self) -> &'static str {
        match self {
            Self::Invisible => {
                "Zero-width spaces, stray BOMs and NULs. Joiners, and the word breaks of Thai, Lao, Khmer and Myanmar, stay."
            }
            Self::Spaces => {
                "No-break, thin and other spaces. The wide space in Chinese, Japanese and Korean text stays."
            }
            Self::Nfc => {
                "Spells each letter one way, so that words that look the same compare equal."
            }
            Self::Nfkc => "Turns ﬁ into fi and m² into m2. This can change the meaning.",
        }
    }

    /// What the step does to `count` characters.
    pub fn change(self, count: u64) -> String {
        let (noun, fate) = match self {
            Self::Invisible => ("invisible character", "dropped"),
            Self::Spaces => ("odd space", "made plain"),
            Self::Nfc => ("character", "normalised to NFC"),
            Self::Nfkc => ("special form", "simplified by NFKC"),
        };
        format!("{} {fate}", phrase::count(count, noun))
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Steps([bool; Step::ALL.len()]);

impl Steps {
    pub fn usual() -> Self {
        [Step::Invisible, Step::Spaces, Step::Nfc].into_iter().collect()
    }

    /// NFKC includes NFC.
    pub fn has(self, step: Step) -> bool {
        self.0[step as usize] || step == Step::Nfc && self.has(Step::Nfkc)
    }

    pub fn switch(&mut self, step: Step) -> &mut bool {
        &mut self.0[step as usize]
    }
}

impl FromIterator<Step> for Steps {
    fn from_iter<I: IntoIterator<Item = Step>>(chosen: I) -> Self {
        let mut steps = Self::default();
        chosen.into_iter().for_each(|step| *steps.switch(step) = true);
        steps
    }
}

/// How many characters each step changes, or would change if it were on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Counts([u64; Step::ALL.len()]);

impl Index<Step> for Counts {
    type Output = u64;

    fn index(&self, step: Step) -> &u64 {
        &self.0[step as usize]
    }
}

/// Cleans a line or a cell, except for the `spared` ranges, which are in order.
pub fn clean<'a>(
    text: &'a str,
    spared: &[Range<usize>],
    steps: Steps,
    in_cjk: bool,
    counts: &mut Counts,
) -> Cow<'a, str> {
    if text.is_ascii() && !text.contains('\0') {
        return text.into();
    }
    let is_cjk = in_cjk || text.contains('\u{3000}') && has_cjk(text);
    let mut cleaned = String::with_capacity(text.len());
    let mut start = 0;
    for range in spared.iter().cloned().chain(std::iter::once(text.len()..text.len())) {
        let mut part = Cow::from(&text[start..range.start]);
        for step in Step::ALL {
            if let Some((changed, count)) = apply(step, &part, is_cjk) {
                counts.0[step as usize] += count;
                if steps.has(step) {
                    part = changed.into();
                }
            }
        }
        cleaned += &part;
        start = range.end;
        cleaned += &text[range];
    }
    if cleaned == text { text.into() } else { cleaned.into() }
}

/// The changed text and the number of changes, if there are any.
fn apply(step: Step, text: &str, is_cjk: bool) -> Option<(String, u64)> {
    match step {
        Step::Invisible => {
            let suspects = text.match_indices(['\0', '\u{FEFF}', ZERO_WIDTH_SPACE]);
            let dropped = suspects.filter(|&(index, _)| !is_word_break(text, index));
            replace(text, dropped.map(|(index, old)| (index, old, "".into())))
        }
        Step::Spaces => {
            let is_odd = |c: char| !c.is_ascii() && c.is_whitespace() && look(c) == Look::OddSpace;
            let plain = text.match_indices(is_odd).filter(|&(index, space)| match space {
                "\u{3000}" => !is_cjk,
                "\u{202F}" => !text[index + space.len()..].starts_with(is_mongolian),
                _ => space != "\u{1680}",
            });
            replace(text, plain.map(|(index, old)| (index, old, " ".into())))
        }
        Step::Nfc if is_nfc_quick(text.chars()) == IsNormalized::Yes => None,
        Step::Nfkc if is_nfkc_quick(text.chars()) == IsNormalized::Yes => None,
        Step::Nfc | Step::Nfkc => {
            let clusters = text.grapheme_indices(true);
            replace(
                text,
                clusters.filter_map(|(index, old)| Some((index, old, normalise(step, old)?))),
            )
        }
    }
}

fn replace<'a>(
    text: &str,
    edits: impl Iterator<Item = (usize, &'a str, Cow<'a, str>)>,
) -> Option<(String, u64)> {
    let (mut changed, mut count, mut copied) = (String::new(), 0, 0);
    for (index, old, new) in edits {
        changed += &text[copied..index];
        changed += &new;
        copied = index + old.len();
        count += 1;
    }
    (count > 0).then(|| (changed + &text[copied..], count))
}

fn normalise(step: Step, cluster: &str) -> Option<Cow<'static, str>> {
    // Normalising these swaps the ideograph for another, which changes people's names.
    let is_name_form = |c| matches!(c, '\u{F900}'..='\u{FAFF}' | '\u{2F800}'..='\u{2FA1F}');
    if cluster.is_ascii() || cluster.contains(is_name_form) {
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

pub fn has_cjk(text: &str) -> bool {
    text.chars().any(is_cjk)
}

fn is_cjk(c: char) -> bool {
    use Script as S;
    matches!(script(c), S::Han | S::Hiragana | S::Katakana | S::Hangul | S::Bopomofo)
        || matches!(c, '\u{3001}'..='\u{30FF}' | '\u{FF01}'..='\u{FFEE}')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn check(dirty: &str, expected: &str) {
        assert_eq!(clean(dirty, &[], Steps::usual(), false, &mut Counts::default()), expected);
    }

    #[test]
    fn the_usual_steps_clean() {
        check("pa\u{302}te\u{200b}\u{301}", "pâté");
        check("5\u{202f}kg\u{2003}net\u{3000}x", "5 kg net x");
        check("a\0b\u{feff}", "ab");
        check("ไทย\u{200b}", "ไทย");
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
            clean("e\u{301} x²\u{200b}\0", &[], steps, false, &mut counts),
            "é x2\u{200b}\0"
        );
        assert_eq!(Step::ALL.map(|step| counts[step]), [2, 0, 1, 1]);
    }

    #[test]
    fn spared_ranges_are_untouched() {
        let spared = std::slice::from_ref(&(0..4));
        let cleaned =
            clean("Ã\u{a0} 1\u{a0}g", spared, Steps::usual(), false, &mut Counts::default());
        assert_eq!(cleaned, "Ã\u{a0} 1 g");
    }
}
