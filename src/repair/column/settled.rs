//! Undoing directly what a value's kin have settled. The search is kept for where that fails.

use crate::read::charset::Charset;
use crate::repair::propose::attempt::Attempt;
use crate::repair::propose::legacy;
use crate::repair::propose::sequences;
use crate::repair::propose::words::{is_word_ending, telling_words};
use crate::repair::{Edit, Fidelity, Misreading, Precedents, triage};
use crate::text::language::is_letter;

/// So many trail bytes in one run do not come by chance.
const BEYOND_CHANCE: usize = 4;
/// How many distinct characters that the kin lack a swap has to take away.
const LEAST_FOREIGN: usize = 2;
/// One word in so many may be unusual.
const ODD_ONE_IN: usize = 4;

pub(in crate::repair) struct Settled {
    pub attempt: Attempt,
    /// Whether it leaves ordinary writing.
    pub is_last: bool,
}

/// The layer that the kin have settled, if it explains all of `text` beyond doubt.
pub(in crate::repair) fn layer(text: &str, precedents: &Precedents) -> Option<Settled> {
    let misreading = precedents.settled()?;
    let is_spelled = misreading.written_as == Charset::UTF_8 && misreading.read_as.is_single_byte();
    let (attempt, needs_no_model) = match is_spelled {
        true => spelled(text, misreading)?,
        false => swapped(text, misreading, precedents)?,
    };
    let is_ordinary =
        if needs_no_model { triage::needs_no_search } else { triage::reads_as_writing };
    let is_only_fault = is_spelled && precedents.has_only_classic();
    let is_printable = !text.bytes().any(|byte| byte < b' ');
    // Codes and addresses have letters among digits, which no model takes for words.
    let is_code = |result: &str| {
        result.contains(|c: char| c.is_ascii_digit())
            && result.split(|c: char| c.is_ascii_digit()).all(is_ordinary)
    };
    let is_last = is_only_fault && is_printable && gives_usual_accents(&attempt, precedents) || {
        let result = attempt.result(text);
        is_only_fault && is_code(&result) || is_ordinary(&result)
    };
    (is_last || needs_no_model).then_some(Settled { attempt, is_last })
}

/// Whether each edit gives one small Latin letter that the kin have. No layer can lie beneath those.
fn gives_usual_accents(attempt: &Attempt, precedents: &Precedents) -> bool {
    // Before a gap or a flattened space, these two can be the start of a garbled sign.
    let is_usual = |c: char| {
        matches!(c, 'à'..'ƀ') && !matches!(c, 'â' | 'ã') && c.is_lowercase() && !precedents.lack(c)
    };
    attempt.edits.iter().all(|edit| edit.text.len() == 2 && edit.text.starts_with(is_usual))
}

/// With whether its structure alone is proof enough.
fn spelled(text: &str, misreading: Misreading) -> Option<(Attempt, bool)> {
    let attempt = sequences::attempt(text, misreading.read_as, 0.0)?;
    let has_run = attempt.edits.iter().any(|edit| trail_bytes(edit) >= BEYOND_CHANCE);
    // A last letter and its closing sign spell a character by chance.
    let is_clear = |edit: &Edit| {
        edit.fidelity == Fidelity::Exact
            && ((edit.is_usual() || has_run) && !is_word_ending(text, edit)
                || trail_bytes(edit) >= BEYOND_CHANCE)
    };
    let is_whole = attempt.strays == 0 && attempt.edits.iter().all(is_clear);
    (is_whole && (has_run || misreading == Misreading::CLASSIC)).then_some((attempt, has_run))
}

fn trail_bytes(edit: &Edit) -> usize {
    edit.text.len() - edit.text.chars().count()
}

/// With whether its ordinary words vouch for the others, which a clean Latin word cannot be among.
fn swapped(text: &str, swap: Misreading, precedents: &Precedents) -> Option<(Attempt, bool)> {
    let is_narrow = swap.read_as.code_unit() == 1 && swap.written_as.code_unit() == 1;
    let attempt = is_narrow.then(|| legacy::attempt(text, &telling_words(text), swap, 0.0))?;
    let mut foreign = Vec::new();
    for edit in &attempt.edits {
        // A word with only the kin's own letters may be clean.
        let mut lacked = text[edit.range.clone()]
            .chars()
            .filter(|&c| !c.is_ascii() && precedents.lack(c))
            .peekable();
        lacked.peek()?;
        while foreign.len() < LEAST_FOREIGN
            && let Some(c) = lacked.next()
        {
            foreign.extend((!foreign.contains(&c)).then_some(c));
        }
    }
    let odd = attempt.edits.iter().filter(|edit| !triage::needs_no_search(&edit.text));
    let weight = |edit: &Edit| {
        if edit.text.contains(|c: char| c.is_ascii_alphabetic()) { attempt.edits.len() } else { 1 }
    };
    let is_vouched_for = odd.map(weight).sum::<usize>() * ODD_ONE_IN <= attempt.edits.len();
    // Signs that stand alone are as likely to be clean.
    let has_word = attempt
        .edits
        .iter()
        .any(|edit| edit.text.chars().filter(|&c| is_letter(c)).nth(2).is_some());
    (attempt.strays == 0
        && has_word
        && foreign.len() == LEAST_FOREIGN
        && !triage::needs_no_search(text))
    .then_some((attempt, is_vouched_for))
}
