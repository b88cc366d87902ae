//! The words of a text that an attempt changes, and which of them are better left alone.

use std::ops::Range;

use crate::repair::Attempt;
use crate::repair::edit::{self, Edit, Fidelity};
use crate::text::language::{self, Language, WordJudge, character_cost, is_letter};

/// In bytes: how far from an edit its word is followed.
const REACH: usize = 40;
/// In bits: what a word gains for spelling UTF-8 at all, for each character that comes back.
const FOR_A_SEQUENCE: f32 = 4.0;
/// In bits: against one that could be a last letter and its signs.
const AGAINST_AN_ENDING: f32 = 10.0;
const AGAINST_AN_ENDING_AS_AN_IDEOGRAPH: f32 = 30.0;
/// In bits: against changing a word that has a clean character beyond ASCII too.
const BESIDE_CLEAN: f32 = 14.0;
/// In bits: for going from garbled words to clean ones, or back, across a space or anything else.
const TURN_AT_SPACE: f32 = 7.0;
const TURN_ELSEWHERE: f32 = 1.5;
/// In bits: for a word that is in another language than the rest of a result.
const OTHER_LANGUAGE: f32 = 5.0;

/// No multi-byte character has one of these as its second byte.
pub(in crate::repair) fn ends_word(c: char) -> bool {
    c < '@' && !c.is_ascii_digit() && c != '\'' && (c >= ' ' || c.is_ascii_whitespace())
}

/// Editors put these into any text, so they say nothing about it.
pub(in crate::repair) fn is_any_space(c: char) -> bool {
    matches!(c, '\u{A0}' | '\u{200B}' | '\u{FEFF}')
}

/// The words that go beyond ASCII.
pub(in crate::repair) fn telling_words(text: &str) -> Vec<Range<usize>> {
    let mut start = 0;
    let with_range = |word: &str| {
        let range = start..start + word.len();
        start = range.end + 1;
        (!word.is_ascii()).then_some(range)
    };
    text.split(ends_word).filter_map(with_range).collect()
}

/// A word, and which of an attempt's edits lie in it.
pub(in crate::repair) struct ChangedWord {
    pub range: Range<usize>,
    pub edits: Range<usize>,
}

pub(in crate::repair) fn changed_words(text: &str, edits: &[Edit]) -> Vec<ChangedWord> {
    let is_edge = |c: char| ends_word(c) || is_any_space(c) || c >= '\u{2600}' && !is_letter(c);
    let mut words: Vec<ChangedWord> = Vec::new();
    for (index, Edit { range, .. }) in edits.iter().enumerate() {
        let from = text.ceil_char_boundary(range.start.saturating_sub(REACH));
        let to = text.floor_char_boundary(range.end + REACH);
        let start = from + text[from..range.start].trim_end_matches(|c| !is_edge(c)).len();
        let end = text[range.end..to].find(is_edge).map_or(to, |index| range.end + index);
        match words.last_mut() {
            Some(last) if start < last.range.end => {
                last.range.end = end;
                last.edits.end = index + 1;
            }
            _ => words.push(ChangedWord { range: start..end, edits: index..index + 1 }),
        }
    }
    words
}

/// Whether `edit` takes a letter and signs that may follow a word, as in `CAFÉ”`. A capital after a
/// small letter is no such ending.
pub(in crate::repair) fn ends_in_signs(text: &str, edit: &Edit) -> bool {
    const AFTER_A_WORD: &str = "”“‘»«›…†‡™®°¹²³·•¡";
    const BETWEEN_WORDS: &str = "’–—\u{A0} ";
    let mut chars = text[edit.range.clone()].chars();
    let (before, after) = (&text[..edit.range.start], &text[edit.range.end..]);
    let may_follow =
        |c| BETWEEN_WORDS.contains(c) || AFTER_A_WORD.contains(c) && !after.starts_with(is_letter);
    chars.next().is_some_and(|last| !(last.is_uppercase() && before.ends_with(char::is_lowercase)))
        && !chars.as_str().is_empty()
        && chars.all(may_follow)
}

/// Whether two letters or more come before `edit`, or its own first letter is small. A capital that
/// stands alone, as in `Â»`, ends no word.
fn follows_a_word(text: &str, edit: &Edit) -> bool {
    let before = text[..edit.range.start].chars().rev().take_while(|&c| is_letter(c));
    before.take(2).count() == 2 || text[edit.range.start..].starts_with(char::is_lowercase)
}

pub(in crate::repair) fn is_word_ending(text: &str, edit: &Edit) -> bool {
    edit.fidelity == Fidelity::Exact && follows_a_word(text, edit) && ends_in_signs(text, edit)
}

/// Whether all that speaks for `attempt` is one such ending, or one ideograph after a word, which
/// clean text can have as well.
pub(in crate::repair) fn rests_on_one_ending(text: &str, attempt: &Attempt) -> bool {
    let is_ending = |edit: &Edit| match attempt.was_read_bytewise() {
        true if attempt.strays + attempt.spared > 0 => {
            edit.fidelity == Fidelity::Exact && ends_in_signs(text, edit)
        }
        true => is_word_ending(text, edit) && edit.text.starts_with(is_letter),
        false => follows_a_word(text, edit) && !text[edit.range.end..].starts_with(is_letter),
    };
    let is_the_same = |edit: &Edit| edit.text == attempt.edits[0].text && edit.recovered() == 1;
    attempt.edits.iter().all(|edit| is_the_same(edit) && is_ending(edit))
}

/// Whether what `edit` changes is part of some writing. A character that stands alone, as in a table
/// of letters, fits every misreading and so speaks for none.
pub(in crate::repair) fn is_in_writing(text: &str, edit: &Edit) -> bool {
    let gives_signs = !edit.text.contains(|c: char| !c.is_ascii() && is_letter(c));
    let is_company = |c: char| c.is_ascii_alphabetic() || !c.is_ascii();
    let quoted = text[edit.range.clone()].strip_prefix(['‘', '“', '„', '«']);
    if quoted
        .and_then(|rest| rest.strip_suffix(['’', '”', '“', '»']))
        .is_some_and(|one| one.chars().count() == 1)
    {
        return false;
    }
    let mut changed = text[edit.range.clone()].char_indices().filter(|(_, c)| !c.is_ascii());
    let joins_words =
        edit.fidelity == Fidelity::Restored && text[edit.range.end..].starts_with(is_letter);
    joins_words
        || changed.any(|(index, c)| {
            let (before, after) = text.split_at(edit.range.start + index);
            let after = &after[c.len_utf8()..];
            let ends_a_sentence =
                before.strip_suffix(['.', '!', '?']).is_some_and(|word| word.ends_with(is_letter));
            before.ends_with(is_company)
                || after.starts_with(is_company)
                || gives_signs
                    && (ends_a_sentence
                        || before.trim_end_matches(' ').ends_with(char::is_alphanumeric)
                        || after.trim_start_matches(' ').starts_with(char::is_alphanumeric))
        })
}

/// Whether `edit` puts one character of an Asian or African script into a Latin word. Two accents in
/// a row spell one by chance, as in `mäššäillä`, and so does an accent with the numbers of its tones.
pub(in crate::repair) fn splits_a_latin_word(text: &str, edit: &Edit) -> bool {
    let is_latin = |c: char| c < 'ɐ' && c.is_alphabetic();
    let has_tones = || text[edit.range.clone()].chars().skip(1).all(|c| "¹²³".contains(c));
    let mut chars = edit.text.chars().filter(|c| !c.is_ascii());
    let (Some(only), None) = (chars.next(), chars.next()) else { return false };
    let (before, after) = edit.text.split_once(only).unwrap_or_default();
    let before = if before.is_empty() { &text[..edit.range.start] } else { before };
    let after = if after.is_empty() { &text[edit.range.end..] } else { after };
    is_far_from_latin(only)
        && before.ends_with(is_latin)
        && (after.starts_with(is_latin) || has_tones())
}

pub(in crate::repair) fn is_far_from_latin(c: char) -> bool {
    matches!(c, '\u{800}'..'\u{1E00}' | '\u{3040}'..'\u{FB00}')
}

/// In bits: as real words if they are any, and else as characters.
pub(in crate::repair) fn cost(words: &str, judge: &mut WordJudge) -> f32 {
    character_cost(words) - judge.fit(words).saving.max(0.0)
}

/// In bits: what writing of this length and script usually costs.
pub(in crate::repair) fn usual_cost(text: &str) -> f32 {
    const IDEOGRAPH: f32 = 9.0;
    const KANA: f32 = 6.0;
    const OTHER: f32 = 3.6;
    const START_AND_END: f32 = 8.0;
    let usual = |c: char| match c {
        '\u{3400}'..='\u{D7FF}' => IDEOGRAPH,
        '\u{3040}'..'\u{3400}' => KANA,
        _ => OTHER,
    };
    START_AND_END + text.trim_ascii().chars().map(usual).sum::<f32>()
}

/// In bits: how much more `words` cost than writing usually does.
pub(in crate::repair) fn excess_cost(words: &str) -> f32 {
    cost(words, &mut WordJudge::new("")) - usual_cost(words)
}

/// `attempt` without the words that read better as they are, if it has both kinds. `language` is
/// that of its result.
pub(in crate::repair) fn sparing_clean_words(
    text: &str,
    attempt: &Attempt,
    language: Language,
) -> Option<Attempt> {
    let words = changed_words(text, &attempt.edits);
    if words.len() < 2 {
        return None;
    }
    let mut judge = WordJudge::new("");
    let gain = |word| gain_of_word(text, attempt, word, Some(language), &mut judge);
    let gains: Vec<f32> = words.iter().map(gain).collect();
    let turn = |pair: &[ChangedWord]| match &text[pair[0].range.end..pair[1].range.start] {
        " " => TURN_AT_SPACE,
        _ => TURN_ELSEWHERE,
    };
    let is_garbled = best_labels(&gains, &words.windows(2).map(turn).collect::<Vec<_>>());
    let kept = words.iter().zip(&is_garbled).filter(|(_, is_garbled)| **is_garbled);
    let edits: Vec<_> =
        kept.flat_map(|(word, _)| &attempt.edits[word.edits.clone()]).cloned().collect();
    let spared = is_garbled.iter().filter(|is_garbled| !**is_garbled).count();
    (spared > 0 && !edits.is_empty()).then_some(Attempt { edits, spared, ..*attempt })
}

/// In bits: how much better one `word` reads with its edits. It is no less for knowing the `language`.
pub(in crate::repair) fn gain_of_word(
    text: &str,
    attempt: &Attempt,
    word: &ChangedWord,
    language: Option<Language>,
    judge: &mut WordJudge,
) -> f32 {
    let edits = &attempt.edits[word.edits.clone()];
    let after = edit::apply(text, word.range.clone(), edits);
    let in_language = language.map_or(f32::MIN, |language| language::saving_in(language, &after));
    let saving = in_language.max(judge.fit(&after).saving - OTHER_LANGUAGE);
    let of_edit = |edit: &Edit| match is_word_ending(text, edit) {
        true if edit.text.starts_with(|c| c > '\u{2FFF}') => -AGAINST_AN_ENDING_AS_AN_IDEOGRAPH,
        true => -AGAINST_AN_ENDING,
        false => FOR_A_SEQUENCE * edit.recovered() as f32,
    };
    let beyond_ascii = |text: &str| text.chars().filter(|c| !c.is_ascii()).count();
    let changed: usize = edits.iter().map(|edit| beyond_ascii(&edit.text)).sum();
    let keeps_clean = if beyond_ascii(&after) > changed { BESIDE_CLEAN } else { 0.0 };
    cost(&text[word.range.clone()], judge) - (character_cost(&after) - saving) - keeps_clean
        + if attempt.has_structure() { edits.iter().map(of_edit).sum() } else { 0.0 }
}

/// The words to change so that their `gains`, less the `turns` between them, come to the most.
pub(in crate::repair) fn best_labels(gains: &[f32], turns: &[f32]) -> Vec<bool> {
    // For each word: how much better it is to change it, given the words up to it.
    let mut leads = vec![gains[0]];
    for (gain, turn) in gains[1..].iter().zip(turns) {
        leads.push(gain + leads[leads.len() - 1].clamp(-turn, *turn));
    }
    let mut labels = vec![leads[leads.len() - 1] > 0.0; gains.len()];
    for (index, turn) in turns.iter().enumerate().rev() {
        labels[index] = leads[index] + if labels[index + 1] { *turn } else { -turn } > 0.0;
    }
    labels
}

/// The space that was the end of `à` may have merged with the one after it: `voilÃ le`.
pub(in crate::repair) fn restore_merged_spaces(text: &str, attempt: &mut Attempt) {
    /// In bits: against adding a space after a word, and for adding one after a lone `à`.
    const DOUBT_AFTER_WORD: f32 = 2.0;
    const DOUBT_ALONE: f32 = -3.0;
    let is_flat = |edit: &Edit| edit.fidelity == Fidelity::Restored && edit.text == "à";
    if attempt.edits.iter().any(|edit| is_flat(edit) && text[edit.range.end..].starts_with(' ')) {
        return;
    }
    let mut judge = WordJudge::new(text);
    for index in 0..attempt.edits.len() {
        let range = attempt.edits[index].range.clone();
        let (before, after) = (&text[..range.start], &text[range.end..]);
        if !is_flat(&attempt.edits[index]) || !after.starts_with(char::is_alphanumeric) {
            continue;
        }
        let near = index.saturating_sub(3)..attempt.edits.len().min(index + 4);
        let words = changed_words(text, &attempt.edits[near.clone()]);
        let around = words[0].range.start..words[words.len() - 1].range.end;
        let mut cost_of = |edits: &[Edit]| {
            let result = edit::apply(text, around.clone(), &edits[near.clone()]);
            character_cost(&result) - judge.fit(&result).saving
        };
        let joined = cost_of(&attempt.edits);
        attempt.edits[index].text.push(' ');
        let is_alone = before.is_empty() || before.ends_with(' ');
        let doubt = if is_alone { DOUBT_ALONE } else { DOUBT_AFTER_WORD };
        let is_elided = after.chars().nth(1).is_some_and(|c| c == '\'' || c == '’');
        if !is_elided && cost_of(&attempt.edits) + doubt > joined {
            attempt.edits[index].text.pop();
        }
    }
}
