//! What holds for writing in any language: case, scripts, and where signs stand.

use std::sync::OnceLock;

use icu_properties::props::{GeneralCategory as Category, Script};

use super::costs::{odd, unseen};
use crate::text::unicode;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Class {
    Lower,
    Upper,
    Caseless,
    Mark,
    Digit,
    /// ASCII's spaces and punctuation.
    Plain,
    /// May stand inside a word: apostrophes, dashes, odd spaces, and CJK punctuation.
    Joiner,
    Punctuation,
    Symbol,
    Drawing,
    Junk,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Shape {
    pub class: Class,
    /// Han, kana and Hangul count as one.
    script: Script,
    /// The character as the model knows it.
    pub folded: char,
    floor: u8,
}

use Class::*;

impl Shape {
    #[inline]
    pub fn of(c: char) -> Self {
        static PAGES: [OnceLock<Box<[Shape]>>; 256] = [const { OnceLock::new() }; 256];
        let Some(page) = PAGES.get(c as usize >> 8) else { return Self::work_out(c) };
        let fill = || {
            (0..256)
                .map(|low| {
                    Self::work_out(char::from_u32(c as u32 & !0xFF | low).unwrap_or('\u{FFFD}'))
                })
                .collect()
        };
        page.get_or_init(fill)[c as usize & 0xFF]
    }

    fn work_out(c: char) -> Self {
        let class = match (c, unicode::general_category(c)) {
            ('\t' | '\n' | '\r' | ' ', _) => Plain,
            ('\u{FFFD}', _)
            | (_, Category::Control | Category::Unassigned | Category::PrivateUse) => Junk,
            ('ª' | 'º' | 'µ', _) => Symbol,
            ('\u{FF01}'..='\u{FF5E}', _) => Joiner,
            (_, Category::LowercaseLetter) => Lower,
            (_, Category::UppercaseLetter | Category::TitlecaseLetter) => Upper,
            (_, Category::OtherLetter | Category::ModifierLetter) => Caseless,
            (_, Category::NonspacingMark | Category::SpacingMark | Category::EnclosingMark) => Mark,
            ('0'..='9', _) => Digit,
            ('!'..='~', _) => Plain,
            (
                '’'
                | '´'
                | '·'
                | '–'
                | '—'
                | '…'
                | '\u{5BE}'
                | '׳'
                | '״'
                | '\u{3000}'..='\u{30FF}'
                | '\u{FF00}'..='\u{FF65}',
                _,
            ) => Joiner,
            ('\u{A0}' | '\u{200C}' | '\u{200D}', _) | (_, Category::SpaceSeparator) => Joiner,
            ('\u{2500}'..='\u{25A0}', _) => Drawing,
            ('«' | '»' | '¡' | '¿' | '‘'..='„' | '‹' | '›' | '،' | '؛' | '؟' | '।', _) => {
                Punctuation
            }
            _ => Symbol,
        };
        let script = match unicode::script(c) {
            Script::Hiragana | Script::Katakana | Script::Hangul | Script::Bopomofo => Script::Han,
            Script::Inherited => Script::Common,
            script => script,
        };
        let shape = Self { class, script, folded: fold(c), floor: 0 };
        Self { floor: shape.work_out_floor() as u8, ..shape }
    }

    pub fn shares_script(self, other: Self) -> bool {
        self.script == other.script || [self.script, other.script].contains(&Script::Common)
    }

    /// Whether it is of a living script in which the model has no language.
    pub fn is_unmodelled(self) -> bool {
        use Script as S;
        matches!(
            self.script,
            S::Ethiopic
                | S::Malayalam
                | S::Oriya
                | S::Lao
                | S::Tibetan
                | S::Thaana
                | S::Syriac
                | S::Cherokee
                | S::CanadianAboriginal
                | S::Mongolian
                | S::Tifinagh
                | S::Nko
        )
    }

    /// Whether it is a sign beyond ASCII that any script may have.
    pub fn is_typographic(self) -> bool {
        matches!(self.class, Joiner | Punctuation | Symbol)
            && matches!(self.folded, '\u{A0}'..'\u{370}' | '\u{2010}'..'\u{2500}')
    }

    pub fn is_latin(self) -> bool {
        self.script == Script::Latin
    }

    #[inline]
    pub fn is_letter(self) -> bool {
        matches!(self.class, Lower | Upper | Caseless | Mark)
    }

    /// In bits, for a character that no language's text had.
    #[inline]
    pub fn floor(self) -> f32 {
        self.floor.into()
    }

    /// It is a whole number.
    fn work_out_floor(self) -> f32 {
        match self.class {
            Plain | Digit => unseen::ASCII_SIGN,
            Punctuation if "¡¿‹›‚".contains(self.folded) => unseen::RARE_SIGN,
            Joiner | Punctuation => unseen::PUNCTUATION,
            Symbol if "€£°©®™•×±§¥½¼²³ºªµ№\u{AD}".contains(self.folded) => {
                unseen::EVERYDAY_SYMBOL
            }
            // Nobody means the sign for any currency. It stands where another encoding has €.
            Symbol if self.folded == '¤' => unseen::CURRENCY_SIGN,
            Symbol | Drawing => unseen::RARE_SIGN,
            _ if self.folded > '\u{FFFF}' => unseen::BEYOND_THE_BMP,
            Junk => unseen::JUNK,
            _ => unseen::LETTER,
        }
    }
}

/// Quicker than `char::is_alphabetic`, and true of marks too.
#[inline]
pub fn is_letter(c: char) -> bool {
    Shape::of(c).is_letter()
}

/// Lower case, and one spelling of the letters for which legacy encodings force another.
pub fn fold(c: char) -> char {
    match c.to_lowercase().next().unwrap_or(c) {
        'ș' => 'ş',
        'ț' => 'ţ',
        'ی' => 'ي',
        'ς' => 'σ',
        lower => lower,
    }
}

/// In bits: how odd `this` is after the two characters before it, in any language. `last` is the
/// second of those as it is written.
#[inline]
pub(super) fn oddness([earlier, before]: [Shape; 2], this: Shape, last: char) -> f32 {
    let is_final_sigma = last == 'ς';
    let case = match (earlier.class, before.class, this.class) {
        (_, Lower, Upper) => odd::CAPITAL_AFTER_SMALL,
        (Upper, Upper, Lower) => odd::SMALL_AFTER_CAPITALS,
        (Upper, Upper, Upper) | (_, Lower, Lower) => odd::SAME_CASE,
        (_, Upper, Upper) => odd::SECOND_CAPITAL,
        (_, Upper, Lower) => odd::SMALL_AFTER_CAPITAL,
        (_, _, Upper) => odd::CAPITAL_START,
        (_, _, Lower) => odd::SMALL_START,
        _ => 0.0,
    };
    let scripts = [before.script, this.script];
    let is_script_change = before.is_letter()
        && this.is_letter()
        && before.script != this.script
        && !scripts.contains(&Script::Common);
    let placement = match (before.class, this.class) {
        _ if is_script_change && scripts.contains(&Script::Han) => odd::SCRIPT_CHANGE_BESIDE_HAN,
        _ if is_script_change || is_final_sigma && this.is_letter() => odd::SCRIPT_CHANGE,
        (_, Mark) if !before.is_letter() => odd::MARK_ON_NO_LETTER,
        (Drawing, Drawing) => odd::RUN_OF_DRAWING,
        (Drawing, _) if this.is_letter() => odd::DRAWING_BESIDE_LETTER,
        (_, Drawing) if before.is_letter() => odd::DRAWING_BESIDE_LETTER,
        (Symbol | Punctuation, _)
            if this.is_letter() && earlier.is_letter() && this.script != Script::Han =>
        {
            odd::SIGN_INSIDE_WORD
        }
        (Joiner, Lower) if earlier.is_letter() => odd::JOINER_INSIDE_WORD,
        (Lower, Joiner | Punctuation)
            if this.script == Script::Common && this.folded > '\u{3000}' =>
        {
            odd::WIDE_SIGN_AFTER_SMALL
        }
        (Joiner, Lower) if !earlier.is_letter() => odd::JOINER_BEFORE_WORD,
        (Symbol, _) if this.is_letter() && this.script != Script::Han => odd::SYMBOL_BEFORE_LETTER,
        (_, Symbol) if before.is_letter() && before.script != Script::Han => {
            odd::SYMBOL_AFTER_LETTER
        }
        (Symbol, Digit) if earlier.class == Digit => odd::SYMBOL_INSIDE_NUMBER,
        (Digit, Symbol) | (Symbol, Digit) => odd::SYMBOL_BESIDE_NUMBER,
        (Joiner, Digit) if earlier.class == Digit => odd::JOINER_INSIDE_NUMBER,
        (Plain, Plain) if before.folded == ' ' && "!])}".contains(this.folded) => {
            odd::CLOSING_SIGN_AFTER_SPACE
        }
        (_, Plain) if before.is_letter() && "|~^[{\\".contains(this.folded) => {
            odd::CODE_SIGN_AFTER_LETTER
        }
        (Digit, Lower | Upper) | (Lower | Upper, Digit) => odd::DIGIT_BESIDE_CASED,
        (Digit, Caseless) | (Caseless, Digit) if !scripts.contains(&Script::Han) => {
            odd::DIGIT_BESIDE_CASELESS
        }
        _ => 0.0,
    };
    case + placement
}
