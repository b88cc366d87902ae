//! A text that is judged alone. Two rules, which need only a look at each word, settle most such texts.
//!
//! - A text in which no word gives cause stays as it is.
//! - The classic comes off a text in which every word bears it out.
//!
//! They overrule the search, so a caller that wants no offers can leave it out and get the same result.

use super::layers::{is_one_part, parts};
use super::propose::{legacy, sequences, words};
use super::score::measures::Candidate;
use super::score::search::{self, FurtherKinds, Query};
use super::triage::{self, OddWord};
use super::{
    Alteration, Attempt, Diagnosis, Edit, Effort, FontEvidence, MOST_OFFERS, Misreading, Options,
    Repair, diagnose,
};
use crate::base::job;
use crate::text::language::{WordJudge, is_letter};
use crate::text::{memo, unicode};

/// In bits: what an ordinary word may cost beyond usual writing, and not be searched.
const MOST_EXCESS: f32 = 2.0;
/// In bits: the odds for a repair of one word, from the faintest that count to those that speak for its line.
const FAINT: f32 = -12.0;
const DOUBTFUL_FOR_A_SIGN: f32 = -10.0;
const DOUBTFUL: f32 = -7.0;
const POSSIBLE: f32 = -4.0;
const LIKELY: f32 = 0.0;
const CLEAR: f32 = 8.0;
/// In bits: by how much the classic has to beat other readings of a word, which its line may favour.
const LEAD: f32 = 4.0;
/// The questions whose answers are remembered.
const CAUSE: u64 = 1;
const CAUSE_IF_USUAL: u64 = 2;
const CLASSIC_FACTS: u64 = 3;

/// The text of [`diagnose_alone`]'s sure repair, if it has one.
pub fn sure_result(text: &str) -> Option<String> {
    plain_classic(text).or_else(|| {
        let options = Options { offers_escapes: false, ..Options::ALONE };
        let sure = gives_cause(text).then(|| diagnose(text, options).sure)??;
        Some(sure.result(text))
    })
}

/// Where the search is sure of something that the rules are not, that is the first offer but for escapes.
pub(super) fn diagnose_alone(text: &str) -> Diagnosis {
    let mut found = diagnose(text, Options::ALONE);
    let sure = match (plain_classic(text), &found.sure) {
        (Some(result), sure) if sure.as_ref().is_none_or(|sure| sure.result(text) != result) => {
            found.offers.retain(|offer| offer.result(text) != result);
            search::whole_classic(text).and_then(|classic| Repair::of(classic.labelled(text)))
        }
        (None, Some(_)) if !gives_cause(text) => None,
        _ => return found,
    };
    let first = found.offers.iter().take_while(|offer| offer.chain.has_escapes()).count();
    found.offers.splice(first..first, std::mem::replace(&mut found.sure, sure));
    found.offers.truncate(MOST_OFFERS);
    found
}

fn all_parts(text: &str, mut test: impl FnMut(&str) -> bool) -> bool {
    match is_one_part(text) {
        true => test(text),
        false => parts(text).all(|(_, part)| !job::is_cancelled() && test(part)),
    }
}

/// Whether the first rule leaves `text` to the search.
pub fn gives_cause(text: &str) -> bool {
    !all_parts(text, |part| !may_be_garbled(part))
}

/// How much cause a word gives to search its line.
mod cause {
    pub const NONE: u16 = 0;
    /// It bears out another word.
    pub const FAINT: u16 = 1;
    /// It needs such another. One swapped letter, for one, is never sure.
    pub const SOME: u16 = 2;
    pub const ENOUGH: u16 = 3;
    /// Its line is not even tried first.
    pub const CLEAR: u16 = 4;
    /// Beside any of those.
    pub const HAS_CONTROL: u16 = 1 << 8;
}

fn may_be_garbled(part: &str) -> bool {
    let (first, _, has_controls) = causes(part, CAUSE, |word| cause_in(word, MOST_EXCESS));
    let is_doubtful = || {
        // Once one word gives any cause, those that read as usual writing are asked too.
        let (most, count, _) = causes(part, CAUSE_IF_USUAL, |word| cause_in(word, f32::MIN));
        most >= cause::ENOUGH || most == cause::SOME && count > 1
    };
    first == cause::CLEAR
        || has_controls && legacy::has_wide_rhythm(part)
        || (first == cause::ENOUGH || first != cause::NONE && is_doubtful())
            && best_candidate(part).is_some_and(|best| best.odds > LIKELY)
}

/// The most that a word gives, how many give any, and whether one has a control.
#[inline]
fn causes(part: &str, question: u64, of_word: impl Fn(&str) -> u16) -> (u16, usize, bool) {
    let (mut most, mut count, mut has_controls) = (cause::NONE, 0, false);
    for word in triage::odd_words(part) {
        let facts = word.remembered(question, &of_word);
        let own = facts & !cause::HAS_CONTROL;
        (most, count) = (most.max(own), count + usize::from(own != cause::NONE));
        has_controls |= facts != own;
        if most == cause::CLEAR {
            break;
        }
    }
    (most, count, has_controls)
}

#[cold]
fn cause_in(spaced: &str, most_excess: f32) -> u16 {
    let each = spaced.split_ascii_whitespace().map(|word| cause_in_word(word, most_excess));
    each.max().unwrap_or(cause::NONE)
        | (u16::from(spaced.contains(|c| c < ' ')) * cause::HAS_CONTROL)
}

fn cause_in_word(word: &str, most_excess: f32) -> u16 {
    // These show only in the whole line.
    if word.contains(['\0', '\u{FFFD}']) || has_loose_accents(word) {
        return cause::CLEAR;
    }
    let is_ordinary = triage::needs_no_search(word);
    let is_usual = triage::is_plain(word) || is_ordinary && words::excess_cost(word) <= most_excess;
    let of_best = |best: Candidate| match best.odds {
        ..=FAINT => cause::NONE,
        // An apostrophe swaps for a vowel, and many a French word then reads as another language.
        _ if is_ordinary && best.removed == ['’'] => cause::FAINT,
        CLEAR.. => cause::CLEAR,
        LIKELY.. => cause::ENOUGH,
        DOUBTFUL.. if !is_ordinary => cause::ENOUGH,
        POSSIBLE.. if best.removed.len() > 1 || best.has_structure() => cause::ENOUGH,
        DOUBTFUL.. => cause::SOME,
        DOUBTFUL_FOR_A_SIGN.. if !best.removed.iter().copied().all(is_letter) => cause::SOME,
        _ => cause::FAINT,
    };
    // Both rounds of asking come here, and the second need not search again.
    let search = || best_candidate(word).map_or(cause::NONE, of_best);
    let own = if is_usual { cause::NONE } else { memo::remembered(("cause", word), search) };
    // The space after a capital could be its last byte.
    if word.ends_with(|c| matches!(c, 'Â'..='Þ')) { own.max(cause::ENOUGH) } else { own }
}

fn has_loose_accents(text: &str) -> bool {
    memchr::memchr2(0xCC, 0xCD, text.as_bytes()).is_some()
}

/// Of those that could be sure. What is a guess for one altered word may be none in its line.
fn best_candidate(text: &str) -> Option<Candidate> {
    let mut found = search::candidates(text, Query { effort: Effort::Thorough, ..Query::USUAL });
    let kinds = FurtherKinds { altered: true, mangled: false, font: FontEvidence::Absent };
    search::add_further(text, kinds, &mut found);
    found.into_iter().find(|Candidate { attempt, odds, .. }| {
        !attempt.is_a_guess
            || *odds > LIKELY && attempt.altered_by.is_some_and(Alteration::can_be_sure)
    })
}

/// What is known of a word that may be classic mojibake.
mod classic {
    /// It is not exactly that.
    pub const FAILS: u16 = 1;
    /// It has a part in [`super::search::obvious_classic`], or it rules that out.
    pub const IS_TELLING: u16 = 1 << 1;
    pub const IS_UNUSUAL: u16 = 1 << 2;
    /// It speaks for its line, or the search might leave it or read it in another way.
    pub const IS_CLEAR: u16 = 1 << 3;
    pub const IS_DOUBTFUL: u16 = 1 << 4;
}

/// The result of the classic, if every word bears it out and it leaves nothing to do.
fn plain_classic(text: &str) -> Option<String> {
    // Clean text seldom starts its first stretch beyond ASCII with a letter that leads, and goes on.
    let stretch = &text.as_bytes()[text.bytes().position(|byte| !byte.is_ascii())?..];
    if !matches!(stretch, [0xC3, _, 0x80..=0xFF, ..]) {
        return None;
    }
    let mut result = Vec::new();
    let is_plain = all_parts(text, |part| {
        let facts = |word: OddWord| word.remembered(CLASSIC_FACTS, classic_facts);
        let all = triage::odd_words(part).map(facts).fold(0, |all, own| all | own);
        let has = |wanted: u16, unwanted: u16| all & (wanted | unwanted | classic::FAILS) == wanted;
        let is_obvious = has(classic::IS_TELLING, classic::IS_UNUSUAL);
        let is_clear = has(classic::IS_CLEAR, classic::IS_DOUBTFUL);
        let undone = match is_obvious || is_clear {
            true => sequences::whole_classic_result(part),
            false => triage::is_plain(part).then(|| part.into()),
        };
        let is_done = undone.as_ref().is_some_and(|undone| is_obvious || !may_be_garbled(undone));
        result.extend(undone);
        is_done
    });
    is_plain.then(|| if result.len() == 1 { result.remove(0) } else { result.concat() })
}

#[cold]
fn classic_facts(word: &str) -> u16 {
    let has_control = word.contains(|c: char| c < ' ' && !c.is_ascii_whitespace());
    if word.is_ascii() || has_control {
        return u16::from(has_control) * classic::FAILS;
    }
    let Some((result, attempt)) =
        sequences::whole_classic_result(word).zip(search::whole_classic(word))
    else {
        return classic::FAILS;
    };
    let is_usual = attempt.edits.iter().all(Edit::is_usual) && triage::reads_as_writing(&result);
    let is_telling = search::is_beyond_chance(word, &attempt);
    let mut facts = u16::from(is_telling) * classic::IS_TELLING;
    facts |= u16::from(!is_usual) * classic::IS_UNUSUAL;
    facts
        | match odds_of_classic(word, &attempt, &result, is_usual && is_telling) {
            None => classic::IS_DOUBTFUL,
            Some(CLEAR..) => classic::IS_CLEAR,
            Some(_) => 0,
        }
}

/// `None` if the search might not undo all of it, however sure it is of the words around it.
fn odds_of_classic(word: &str, attempt: &Attempt, result: &str, is_obvious: bool) -> Option<f32> {
    let mut judge = WordJudge::new("");
    let gains = |changed: &words::ChangedWord| {
        words::gain_of_word(word, attempt, changed, None, &mut judge) > 0.0
    };
    let is_junk = |c: char| !c.is_ascii() && c.is_control() || !unicode::is_assigned(c);
    let may_be_chance =
        |edit| words::is_word_ending(word, edit) || words::splits_a_latin_word(word, edit);
    if result.contains(is_junk)
        || attempt.edits.iter().any(may_be_chance)
        || !words::changed_words(word, &attempt.edits).iter().all(gains)
    {
        return None;
    }
    if is_obvious {
        return Some(CLEAR);
    }
    let found = search::candidates(word, Query::USUAL);
    let mut spellings = found.iter().filter(|each| each.has_structure());
    let best = spellings.next().filter(|best| best.family() == Some(Misreading::CLASSIC))?;
    let has_lead = spellings.all(|rival| rival.result == result || best.odds - rival.odds > LEAD);
    (best.result == result && has_lead).then_some(best.odds)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::sample::{Index, select};

    use super::*;
    use crate::read::charset::Charset;
    use crate::text::mixups::{LEGACY_READERS, UTF8_READERS};

    const SENTENCES: [&str; 10] = [
        "La crème brûlée est déjà prête à côté de l’église, près d’un café",
        "Frische Brötchen gibt es täglich, aber KÄSE und süße Früchte nur für Gäste",
        "Świeży chleb przywożą każdego ranka, a żółty ser w piątki",
        "Čerstvý chléb přivážejí každé ráno a sýr až v úterý",
        "Taze ekmek her sabah fırından çıkar ve şehrin kıyısına taşınır",
        "Свежий хлеб и сыр привозят в город каждое утро, а молоко у нас своё",
        "Φρέσκο ψωμί έρχεται κάθε πρωί ή το απόγευμα",
        "לחם טרי מגיע לחנות כל בוקר",
        "焼きたての パンは 毎朝 届きます。 牛乳と チーズ・バター",
        "“MINHA IRMÃ” NESCAFÉ® 20 °C – it’s €5 … 🍵",
    ];

    fn garbled_or_not() -> impl Strategy<Value = String> {
        let swaps = LEGACY_READERS.iter().flat_map(|reader| {
            let swap = |&(written_as, _)| Misreading { written_as, read_as: reader.read_as };
            reader.written_as.iter().map(swap)
        });
        let of_utf8 =
            UTF8_READERS.map(|(read_as, _)| Misreading { written_as: Charset::UTF_8, read_as });
        let misreading = prop_oneof![
            Just(Misreading::CLASSIC),
            select(of_utf8.to_vec()),
            select(Vec::from_iter(swaps))
        ];
        let picks = prop::collection::vec(any::<Index>(), 1..9);
        let layers = prop::collection::vec(misreading, 0..3);
        let between = select(vec![" ", " ", " ", "\t", ",", "\n"]);
        (select(SENTENCES.to_vec()), picks, between, layers, 0..8).prop_map(
            |(sentence, picks, between, layers, afterwards)| {
                let words = Vec::from_iter(sentence.split(' '));
                let clean =
                    Vec::from_iter(picks.iter().map(|pick| *pick.get(&words))).join(between);
                let text =
                    layers.iter().fold(clean, |text, each| each.garble(&text).unwrap_or(text));
                match afterwards {
                    0 => text.replace('\u{A0}', " "),
                    1 => text.to_lowercase(),
                    2 => format!("{text} {}", words[1]),
                    _ => text,
                }
            },
        )
    }

    #[test]
    fn leaving_out_the_search_changes_no_result() {
        let check = |text: String| {
            let result = |found: Diagnosis| found.sure.map(|sure| sure.result(&text));
            prop_assert_eq!(sure_result(&text), result(diagnose_alone(&text)));
            // On text as ordinary as this, the rules have nothing to overrule.
            prop_assert_eq!(sure_result(&text), result(diagnose(&text, Options::ALONE)));
            Ok(())
        };
        crate::seeded(1500).run(&garbled_or_not(), check).unwrap();
    }

    #[test]
    fn the_rules_settle_ordinary_text_and_its_classic_mojibake() {
        for clean in [SENTENCES[1], SENTENCES[5], SENTENCES[6]] {
            let garbled = Misreading::CLASSIC.garble(clean).unwrap();
            assert!(!gives_cause(clean) && gives_cause(&garbled), "{clean}");
            assert_eq!(plain_classic(&garbled).as_deref(), Some(clean));
        }
    }
}
