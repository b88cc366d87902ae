//! Classic mojibake from which bytes were dropped, or turned into `_`. Programs do that to the
//! controls that Latin-1 has for 80 to 9F, and to the bytes that windows-1252 lacks.

use crate::repair::edit::{self, Edit, Fidelity};
use crate::repair::propose::words::{changed_words, excess_cost};
use crate::repair::propose::{attempt::Attempt, sequences};
use crate::repair::{Alteration, Misreading};
use crate::text::{language, memo};

/// In bits beyond usual writing: the most that a word with plain accents costs.
const MOST_EXCESS: f32 = 12.0;
/// In bits: by how much the character that is put back has to beat the next best.
const LEAD: f32 = 2.0;
const MOST_REFILLED: usize = 12;

/// Each lost character is U+FFFD.
pub(in crate::repair) fn attempt(text: &str) -> Option<Attempt> {
    let mut attempt = sequences::attempt_with_drops(text)?;
    // Any accent alone would pass for the first byte of a lost character.
    let is_telling = |edit: &Edit| {
        // A capital inside a word tells. After one small letter it may be Irish: `hÉireann`.
        let mut before = text[..edit.range.start].chars().rev();
        !is_bare(text, edit)
            || text[edit.range.start..].starts_with(char::is_uppercase)
                && before.next().is_some_and(char::is_lowercase)
                && before.next().is_some_and(char::is_alphabetic)
    };
    attempt.having(Fidelity::Lost).next()?;
    let words = text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_ascii());
    attempt.evidence = words.take(MOST_REFILLED).map(gain_by_refilling).sum();
    if attempt.evidence == 0.0 && !attempt.edits.iter().any(is_telling) {
        return None;
    }
    // A small letter leads three bytes. Apart from the â of signs, that means another script.
    let is_small = |edit: &Edit| text[edit.range.start..].starts_with(|c| c >= 'à' && c != 'â');
    let has_other_script = attempt.edits.iter().any(|edit| is_small(edit) && !is_bare(text, edit));
    let mut kept = Vec::new();
    for word in changed_words(text, &attempt.edits) {
        let (edits, word) = (&attempt.edits[word.edits], &text[word.range]);
        let is_plain = edits.iter().all(|edit| is_bare(text, edit))
            && excess_cost(word) < MOST_EXCESS
            && gain_by_refilling(word) == 0.0;
        let is_garbled = |edit: &&Edit| !is_plain && (has_other_script || !is_small(edit));
        kept.extend(edits.iter().filter(is_garbled).cloned());
    }
    attempt.strays += attempt.edits.len() - kept.len();
    let has_lost = kept.iter().any(|edit| edit.fidelity == Fidelity::Lost);
    has_lost.then_some(Attempt { edits: kept, has_drops: true, ..attempt })
}

/// Whether only the first byte of a character is left.
fn is_bare(text: &str, edit: &Edit) -> bool {
    // A no-break space follows many a clean accent.
    text[edit.range.clone()].trim_end_matches('\u{A0}').chars().nth(1).is_none()
}

/// In bits: how much better `word` reads if its first odd letter is what is left of another character,
/// as in `donât` and `Årodkowa`. It is 0 if it reads no better, or is one letter.
pub(in crate::repair) fn gain_by_refilling(word: &str) -> f32 {
    /// In bits: for having the pick of so many letters.
    const FOR_CHOOSING: f32 = 4.0;
    let Some((index, lead)) =
        word.match_indices(['â', 'Ã', 'Ä', 'Å']).next().filter(|_| (3..64).contains(&word.len()))
    else {
        return 0.0;
    };
    // Friulian and Romanian end many words so.
    if lead == "â" && index + lead.len() == word.len() {
        return 0.0;
    }
    let work_out = || {
        let with = |c: char| cost(&format!("{}{c}{}", &word[..index], &word[index + lead.len()..]));
        let lowest = fitting(lead)?.into_iter().map(with).reduce(f32::min)?;
        Some(cost(word) - lowest - if lead == "â" { 0.0 } else { FOR_CHOOSING })
    };
    memo::remembered_bits(("refilled", word), work_out).unwrap_or_default().max(0.0)
}

fn cost(word: &str) -> f32 {
    language::identify(&format!("{word} ")).1
}

/// `attempt` with a character for each that is lost, if one reads clearly best every time.
pub(in crate::repair) fn refilled(text: &str, attempt: &Attempt) -> Option<Attempt> {
    let mut edits = attempt.edits.clone();
    let is_few = attempt.having(Fidelity::Lost).count() <= MOST_REFILLED;
    for word in changed_words(text, &attempt.edits) {
        for place in
            word.edits.clone().filter(|&place| attempt.edits[place].fidelity == Fidelity::Lost)
        {
            let fitting = fitting(&text[edits[place].range.clone()]).filter(|_| is_few)?;
            let with = |c: char| {
                edits[place].text = c.into();
                (cost(&edit::apply(text, word.range.clone(), &edits[word.edits.clone()])), c)
            };
            let mut costs: Vec<_> = fitting.into_iter().map(with).collect();
            costs.sort_by(|one, other| one.0.total_cmp(&other.0));
            edits[place].text = (costs[1].0 - costs[0].0 >= LEAD).then(|| costs[0].1.into())?;
            edits[place].fidelity = Fidelity::Guessed;
        }
    }
    let altered_by = Some(Alteration::NoControls);
    Some(Attempt { edits, altered_by, is_a_guess: true, ..Attempt::new(Misreading::CLASSIC, 0.0) })
}

/// The Latin letters and the punctuation that leave only `remains`.
fn fitting(remains: &str) -> Option<Vec<char>> {
    match remains.trim_end_matches('_') {
        "â" => Some("‘’“”„–—".chars().collect()),
        "Ã" => Some(('À'..='ß').collect()),
        "Ä" => Some(('Ā'..='ğ').collect()),
        "Å" => Some(('ŀ'..='ş').collect()),
        _ => None,
    }
}
