//! What speaks for an encoding or a language, beside the characters. Every figure is in bits.

use std::sync::LazyLock;

use regex::bytes::Regex;

use super::Sample;
use crate::read::charset::Charset;
use crate::read::font::Font;
use crate::text::language::Language;

const NEAR_MISS: f32 = 9.0;
pub(super) const OBEYED: f32 = 1_000.0;
const OLD_MAC_LINE_ENDS: f32 = 5.0;
const LANG_ATTRIBUTE: f32 = 5.0;
const NAMED_LANGUAGE: f32 = 16.0;

#[derive(Clone, Debug, Default)]
pub struct Hints {
    /// The encodings that declarations which do not count point to.
    pub near_misses: Vec<Charset>,
    /// Scored whatever its chances, and given no advantage.
    pub declared: Option<Charset>,
    /// The language that the user named.
    pub language: Option<Language>,
    lang_attribute: Option<Language>,
    /// The font that the user named.
    pub font: Option<Font>,
    /// A part of a text is too little to tell a font by.
    pub(super) seeks_fonts: bool,
    /// What a program's `coding` line or a dump's `SET NAMES` says.
    pub own_word: Option<Charset>,
    /// Whether it is to win, since the bytes allow it.
    pub(super) obeys_own_word: bool,
    has_bare_cr: bool,
}

impl Hints {
    /// Those that the sample itself gives.
    pub fn within(sample: &Sample) -> Self {
        static LANG: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r#"(?i-u)<html[^>]*\blang=["']?([a-z_-]+)"#).expect("the pattern is valid")
        });
        let head = &sample.head()[..sample.head().len().min(2048)];
        Self {
            lang_attribute: LANG
                .captures(head)
                .and_then(|found| Language::named(str::from_utf8(&found[1]).ok()?)),
            seeks_fonts: true,
            has_bare_cr: head.contains(&b'\r') && !head.contains(&b'\n'),
            ..Self::default()
        }
    }

    pub(super) fn favour(&self, charset: Charset) -> f32 {
        let is_mac = self.has_bare_cr && charset.name().contains("mac");
        f32::from(self.near_misses.contains(&charset) || self.own_word == Some(charset)) * NEAR_MISS
            + f32::from(self.obeys_own_word && self.own_word == Some(charset)) * OBEYED
            + f32::from(is_mac) * OLD_MAC_LINE_ENDS
    }

    pub(super) fn favour_language(&self, language: Language) -> f32 {
        // Templates say `lang="en"` whatever is in them.
        let is_stated = self.lang_attribute == Some(language) && language != Language::ENGLISH;
        f32::from(self.language == Some(language)) * NAMED_LANGUAGE
            + f32::from(is_stated) * LANG_ATTRIBUTE
    }

    /// The hint that backs this reading.
    pub(super) fn backing(&self, charset: Charset, language: Language) -> Option<Backing> {
        if self.near_misses.contains(&charset) {
            Some(Backing::NearMiss)
        } else if self.own_word == Some(charset) {
            Some(Backing::OwnWord)
        } else if self.favour(charset) > 0.0 {
            Some(Backing::OldMacLineEnds)
        } else if self.language == Some(language) {
            Some(Backing::NamedLanguage)
        } else {
            (self.favour_language(language) > 0.0).then_some(Backing::LangAttribute)
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub enum Backing {
    NearMiss,
    OwnWord,
    OldMacLineEnds,
    NamedLanguage,
    LangAttribute,
}
