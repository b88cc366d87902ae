//! What a text's language makes right or wrong, where other languages have it the other way.

use icu_properties::props::Script;

use super::Fix;
use crate::text::unicode::script;

const ARABIC_FOR_PERSIAN: [(&str, &str); 2] = [("ي", "ی"), ("ك", "ک")];
const ONLY_PERSIAN: &str = "پچژگکیۀ";

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Writing {
    /// Chinese, Japanese and Korean have U+3000.
    pub has_wide_spaces: bool,
    is_persian: bool,
}

impl Writing {
    pub fn of(text: &str) -> Self {
        Self { has_wide_spaces: text.chars().any(is_cjk), is_persian: is_persian(text) }
    }

    /// For a part of a document, which may be in such a language where the rest is not.
    pub fn within(self, part: &str) -> Self {
        Self {
            has_wide_spaces: self.has_wide_spaces
                || part.contains('\u{3000}') && part.chars().any(is_cjk),
            is_persian: part.contains(['ي', 'ك'])
                && (self.is_persian && !part.contains(is_never_persian) || is_persian(part)),
        }
    }

    /// Arabic's yeh and kaf in Persian, and the dot that lower-casing Turkish `İ` leaves on an `i`.
    pub(super) fn misfits(self, text: &str) -> Vec<Fix> {
        let pairs =
            ARABIC_FOR_PERSIAN.into_iter().filter(|_| self.is_persian).chain([("i\u{307}", "i")]);
        let fixes = pairs.flat_map(|(old, new)| {
            text.match_indices(old).map(move |(index, _)| (index..index + old.len(), new.into()))
        });
        // Lithuanian keeps the dot under an accent.
        fixes
            .filter(|(range, _): &Fix| {
                !text[range.end..].starts_with(['\u{300}', '\u{301}', '\u{303}'])
            })
            .collect()
    }
}

/// Arabic has the article and the tied t. Pashto, Uyghur and others that use its yeh have letters of their own.
fn is_persian(text: &str) -> bool {
    let words =
        || text.split(|c| !('\u{620}'..'\u{6EF}').contains(&c)).filter(|word| !word.is_empty());
    let own = text.matches(|c: char| !c.is_ascii() && ONLY_PERSIAN.contains(c)).count();
    own > 1 && {
        let foreign =
            words().filter(|word| word.starts_with("ال") || word.contains(is_never_persian));
        own * 12 > words().count() && foreign.count() * 10 <= words().count()
    }
}

fn is_never_persian(c: char) -> bool {
    c == 'ة' || ('\u{672}'..'\u{6D6}').contains(&c) && !ONLY_PERSIAN.contains(c)
}

fn is_cjk(c: char) -> bool {
    use Script as S;
    matches!(script(c), S::Han | S::Hiragana | S::Katakana | S::Hangul | S::Bopomofo)
        || matches!(c, '\u{3001}'..='\u{30FF}' | '\u{FF01}'..='\u{FFEE}')
}
