//! What Unicode says about a character, and the cleaning steps.

pub mod clean;
#[cfg(feature = "gui")]
pub mod compare;
pub mod lines;
pub mod lookalike;
mod steps;

use std::borrow::Cow;
use std::collections::HashMap;
use std::sync::LazyLock;

use icu_properties::props::{DefaultIgnorableCodePoint, GeneralCategory, Script};
use icu_properties::{CodePointMapData, CodePointSetData, PropertyNamesLong};
use unicode_normalization::UnicodeNormalization;

/// How a character has to be drawn so that it can be seen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Look {
    Glyph,
    /// Needs something to sit on.
    Mark,
    Space,
    /// A tab, line feed or carriage return.
    Layout,
    OddSpace,
    Invisible,
    Control,
}

pub fn look(c: char) -> Look {
    use GeneralCategory::*;
    match c {
        ' ' => Look::Space,
        '!'..='~' => Look::Glyph,
        '\t' | '\n' | '\r' => Look::Layout,
        _ if CodePointSetData::new::<DefaultIgnorableCodePoint>().contains(c) => Look::Invisible,
        // Formats that are not ignorable: these three are hidden, the others are signs.
        '\u{FFF9}'..='\u{FFFB}' => Look::Invisible,
        _ => match general_category(c) {
            Control | LineSeparator | ParagraphSeparator => Look::Control,
            SpaceSeparator => Look::OddSpace,
            NonspacingMark | SpacingMark | EnclosingMark => Look::Mark,
            _ => Look::Glyph,
        },
    }
}

pub fn general_category(c: char) -> GeneralCategory {
    CodePointMapData::<GeneralCategory>::new().get(c)
}

pub fn is_spacing_mark(c: char) -> bool {
    general_category(c) == GeneralCategory::SpacingMark
}

pub fn script(c: char) -> Script {
    CodePointMapData::<Script>::new().get(c)
}

/// Whether Unicode gives `c` a meaning. It gives none to private-use characters.
pub fn is_assigned(c: char) -> bool {
    !matches!(general_category(c), GeneralCategory::Unassigned | GeneralCategory::PrivateUse)
}

/// Unicode's abbreviation for `c` and, for a control, its name.
fn aliases(c: char) -> Option<(&'static str, &'static str)> {
    // Made by tools/assets/make_assets.py.
    static ALIASES: LazyLock<HashMap<u32, (&str, &str)>> = LazyLock::new(|| {
        let parse = |line: &'static str| {
            let (code, names) = line.split_once(';')?;
            Some((u32::from_str_radix(code, 16).ok()?, names.split_once(';')?))
        };
        include_str!("../../../assets/unicode/aliases.txt").lines().filter_map(parse).collect()
    });
    ALIASES.get(&c.into()).copied()
}

pub fn code_point(c: char) -> String {
    format!("U+{:04X}", u32::from(c))
}

pub fn code_points(text: &str) -> String {
    text.chars().map(code_point).collect::<Vec<_>>().join(" ")
}

pub fn name(c: char) -> String {
    // The table is slow to build, and `detect`, `repair` and `clean` name no character.
    #[cfg(feature = "export")]
    if let Some(name) = unicode_names2::name(c) {
        return name.to_string();
    }
    aliases(c).map_or_else(|| category_name(c), |(_, control)| control.to_owned())
}

/// A few letters that stand in for a character with no glyph of its own, such as `NBSP`.
pub fn abbreviation(c: char) -> Cow<'static, str> {
    match (c, aliases(c)) {
        ('\t', _) => "TAB".into(),
        ('\u{FEFF}', _) => "BOM".into(),
        (_, Some((short, _))) => short.into(),
        (_, None) => code_point(c).into(),
    }
}

/// In capitals, as the names of characters are.
pub fn category_name(c: char) -> String {
    let name = PropertyNamesLong::<GeneralCategory>::new().get(general_category(c));
    name.unwrap_or_default().replace('_', " ").to_uppercase()
}

pub fn script_name(c: char) -> String {
    PropertyNamesLong::<Script>::new().get(script(c)).unwrap_or("Unknown").replace('_', " ")
}

#[cfg(feature = "gui")]
pub fn block(c: char) -> &'static str {
    unicode_blocks::find_unicode_block(c).map_or("None", |block| block.name())
}

/// What `c` decomposes to, and whether only NFKD, not NFD, goes that far.
pub fn decomposition(c: char) -> Option<(String, bool)> {
    let changed = |parts: String| parts.chars().ne([c]).then_some(parts);
    let canonical = changed(c.nfd().collect()).map(|parts| (parts, false));
    canonical.or_else(|| changed(c.nfkd().collect()).map(|parts| (parts, true)))
}

/// Whether `c` could move a terminal's cursor, drive the terminal or reorder its line.
pub fn steers_terminals(c: char) -> bool {
    look(c) == Look::Control
        || matches!(c, '\r' | '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}')
}

/// `text` on one line, with each character that [`steers_terminals`] written as `<U+001B>`.
pub fn inert(text: &str) -> String {
    spell_out(text, |c| steers_terminals(c) || c == '\n')
}

pub fn spell_out(text: &str, is_spelled: impl Fn(char) -> bool) -> String {
    let mut shown = String::with_capacity(text.len());
    for c in text.chars() {
        if is_spelled(c) {
            shown += &format!("<{}>", code_point(c));
        } else {
            shown.push(c);
        }
    }
    shown
}

/// The start of the first character that `is_reached`, or the end. All after it must be so too.
pub fn first_boundary(text: &str, is_reached: impl Fn(usize) -> bool) -> usize {
    let (mut low, mut high) = (0, text.len());
    while low < high {
        let middle = text.floor_char_boundary(low.midpoint(high));
        if is_reached(middle) {
            high = middle;
        } else {
            low = text.ceil_char_boundary(middle + 1);
        }
    }
    low
}

pub fn capitalised(text: &str) -> String {
    let mut chars = text.chars();
    let first = chars.next().into_iter().flat_map(char::to_uppercase);
    first.chain(chars).collect()
}

pub fn shortened(text: &str) -> String {
    const MOST: usize = 40;
    text.char_indices().nth(MOST).map_or(text.into(), |(end, _)| format!("{}…", &text[..end]))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_character_has_a_name() {
        assert_eq!(name('₹'), "INDIAN RUPEE SIGN");
        assert_eq!(name('\n'), "LINE FEED");
        assert_eq!(name('\u{8d}'), "REVERSE LINE FEED");
        assert_eq!(name('\u{e000}'), "PRIVATE USE");
        assert!((0..0x3000).filter_map(char::from_u32).all(|c| !name(c).is_empty()));
    }

    #[test]
    fn what_draws_nothing_is_told_apart() {
        let looks = ['\u{ad}', '\u{a0}', '\u{81}', '\u{93f}', '\u{fe0f}', 'é'].map(look);
        use Look::*;
        assert_eq!(looks, [Invisible, OddSpace, Control, Mark, Invisible, Glyph]);
        assert_eq!(abbreviation('\u{200d}'), "ZWJ");
    }

    #[test]
    fn properties_come_in_words() {
        assert_eq!(category_name('₹'), "CURRENCY SYMBOL");
        assert_eq!(script_name('ब'), "Devanagari");
        #[cfg(feature = "gui")]
        assert_eq!(block('₹'), "Currency Symbols");
        assert_eq!(decomposition('è'), Some(("e\u{300}".into(), false)));
        assert_eq!(decomposition('ﬁ'), Some(("fi".into(), true)));
    }
}
