//! Characters that hide or deceive. What a script or its typography needs is no problem.

use std::ops::Range;

use icu_properties::props::Script;

use crate::issues::{Detail, Problem};
use crate::text::unicode::clean::{self, Step, Writing};
use crate::text::unicode::{self, Look};

/// In no particular order.
pub(in crate::issues) fn find(
    text: &str,
    writing: Writing,
    mut report: impl FnMut(Problem, Range<usize>),
) {
    let concerned = clean::concerned(text);
    let steps = [
        (Step::Invisible, Problem::Invisible),
        (Step::SoftHyphens, Problem::SoftHyphen),
        (Step::BidiMarks, Problem::Bidi),
        (Step::Spaces, Problem::OddSpace),
        (Step::DrawnForms, Problem::DrawnForms),
        (Step::Lookalikes, Problem::Lookalike),
        (Step::Nfc, Problem::NotNfc),
    ];
    for (step, problem) in steps.into_iter().filter(|(step, _)| concerned.has(*step)) {
        let has_right_to_left = step == Step::BidiMarks && text.contains(is_right_to_left);
        for (range, _) in clean::fixes(step, text, writing.within(text)) {
            match (problem, &text[range.clone()]) {
                (_, "\u{FEFF}") => report(Problem::InnerBom, range),
                (Problem::Lookalike, "ي" | "ك") => report(Problem::ArabicInPersian, range),
                (Problem::Lookalike, "i\u{307}") => report(Problem::SecondDot, range),
                (Problem::OddSpace, "\u{A0}" | "\u{202F}") if is_french_spacing(text, &range) => {}
                (Problem::Bidi, mark)
                    if has_right_to_left && !matches!(mark, "\u{202D}" | "\u{202E}") => {}
                _ => report(problem, range),
            }
        }
    }
    let may_hide = |c: char| matches!(c, '\u{1}'..='\u{8}' | '\u{B}' | '\u{E}'..='\u{1F}' | '\u{7F}'..='\u{9F}' | '\u{200C}' | '\u{200D}' | '\u{2028}' | '\u{2029}' | '\u{2061}'..='\u{2064}' | '\u{3164}' | '\u{FFF9}'..='\u{FFFB}' | '\u{E0000}'..='\u{E007F}');
    let mut in_flag = (false, 0);
    for (index, hidden) in text.match_indices(may_hide) {
        let (before, after) =
            (text[..index].chars().next_back(), text[index + hidden.len()..].chars().next());
        // Tags spell the region of a flag such as Scotland's.
        in_flag = (before == Some('\u{1F3F4}') || in_flag == (true, index), index + hidden.len());
        let is_joiner = matches!(hidden, "\u{200C}" | "\u{200D}");
        if !(in_flag.0 || is_joiner && [before, after].into_iter().flatten().any(takes_joiners)) {
            report(Problem::Control, index..index + hidden.len());
        }
    }
}

fn is_right_to_left(c: char) -> bool {
    matches!(
        unicode::script(c),
        Script::Arabic | Script::Hebrew | Script::Syriac | Script::Thaana | Script::Nko
    ) && c.is_alphabetic()
}

fn takes_joiners(c: char) -> bool {
    c >= '\u{590}'
        && !matches!(
            unicode::script(c),
            Script::Latin | Script::Han | Script::Hiragana | Script::Katakana | Script::Hangul
        )
        && unicode::look(c) != Look::OddSpace
}

fn is_french_spacing(text: &str, space: &Range<usize>) -> bool {
    text[..space.start].ends_with(['«', '‹'])
        || text[space.end..].starts_with([';', ':', '!', '?', '»', '›'])
}

pub(in crate::issues) fn detail(text: &str, range: Range<usize>) -> Detail {
    let is_digit = |c: char| c.is_ascii_digit();
    Detail::Characters {
        is_in_number: text[..range.start].ends_with(is_digit)
            || text[range.end..].starts_with(is_digit),
        found: text[range].chars().take(8).collect(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn problems(text: &str) -> Vec<Problem> {
        let mut problems = Vec::new();
        find(text, Writing::default(), |problem, _| problems.push(problem));
        problems
    }

    #[test]
    fn ordinary_text_in_any_script_has_none() {
        for text in [
            "کتاب\u{200c}ها \u{200f}(PDF)",
            "ශ්\u{200d}රී ලංකා, अवार्\u{200d}ड",
            "🧑\u{200d}🍳 ❤\u{fe0f}\u{200d}🔥 🏴\u{e0067}\u{e0062}\u{e0073}\u{e0063}\u{e0074}\u{e007f}",
            "«\u{a0}Ça va\u{202f}?\u{a0}»",
            "สวัสดี\u{200b}ครับ 山田\u{3000}太郎 5 μg",
        ] {
            assert_eq!(problems(text), [], "{text}");
        }
    }

    #[test]
    fn each_kind_is_told_apart() {
        use Problem::*;
        for (text, problem) in [
            ("a\u{200b}b", Invisible),
            ("a\u{feff}b", InnerBom),
            ("a\u{200d}b", Control),
            ("a\u{e0041}", Control),
            ("9\u{a0}€", OddSpace),
            ("Tee\u{ad}kanne", SoftHyphen),
            ("שלום \u{202e}gpj.exe", Bidi),
            ("\u{202a}+1 555", Bidi),
            ("p\u{430}ssword", Lookalike),
            ("e\u{301}", NotNfc),
            ("ป\u{f701}ด", DrawnForms),
            ("گچ كم", ArabicInPersian),
            ("i\u{307}pek", SecondDot),
        ] {
            assert_eq!(problems(text), [problem], "{text}");
        }
    }
}
