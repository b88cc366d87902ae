//! Telling the odd characters that code has on purpose from those that have slipped in.

use crate::base::span::Span;
use crate::issues::{Detail, Plan, Problem, Symptom};

/// In bytes: how far the line of a symptom is looked at, to either side.
const REACH: u64 = 160;
const QUOTES: [char; 3] = ['\'', '"', '`'];

impl Plan {
    /// The rest of its line, before it and after it.
    fn beside(&self, span: Span) -> [String; 2] {
        let [before, after] =
            [Span::new(span.start.saturating_sub(REACH), span.start), Span::at(span.end, REACH)]
                .map(|side| self.reader().text(side).text);
        [before.rsplit('\n').next(), after.split('\n').next()]
            .map(|side| side.unwrap_or_default().into())
    }

    /// Whether code names the very character, as in `'\u{FFFD}'` written raw.
    pub fn is_quoted_alone(&self, symptom: &Symptom) -> bool {
        let is_character = matches!(
            (&symptom.detail, symptom.problem),
            (Detail::Characters { .. }, _) | (Detail::None, Problem::Lost)
        );
        if !is_character
            || !self.segmenter.is_code()
            || symptom.problem == Problem::Lost && !self.is_program
        {
            return false;
        }
        let [before, after] = self.beside(symptom.span);
        QUOTES.iter().any(|&quote| before.ends_with(quote) && after.starts_with(quote))
    }

    /// Whether it is in code, and most likely meant. A program's strings and comments are its author's
    /// text. But an override of direction can disguise code, and a word does not hide a character.
    pub fn is_on_purpose(&self, symptom: &Symptom) -> bool {
        let Detail::Characters { found, .. } = &symptom.detail else {
            return self.is_quoted_alone(symptom);
        };
        if !self.is_program || self.is_quoted_alone(symptom) {
            return self.is_quoted_alone(symptom);
        }
        let [before, after] = self.beside(symptom.span);
        let is_text = QUOTES.iter().any(|&quote| before.contains(quote) && after.contains(quote))
            || ["//", "#", "/*", "* ", "-- "].iter().any(|start| before.contains(start));
        let is_letter = |c: char| c.is_ascii_alphanumeric();
        match symptom.problem {
            Problem::NotNfc => true,
            // Tags, and a run of such characters, can spell a hidden text.
            _ if found.contains(|c| c >= '\u{E0000}')
                || found.chars().nth(2).is_some() && symptom.problem != Problem::OddSpace =>
            {
                false
            }
            Problem::Bidi => {
                !found.contains(|c| matches!(c, '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}'))
                    && is_text
            }
            Problem::Invisible | Problem::InnerBom => {
                is_text && !(before.ends_with(is_letter) && after.starts_with(is_letter))
            }
            _ => is_text,
        }
    }
}
