//! What the rest of a column or a file says about one of its values.
//!
//! Each value's candidates get a share of it by their odds. From those shares come how much of the
//! column each established misreading explains and which letters the column really has, and from
//! those come new odds. A few rounds settle it.

use std::collections::BTreeMap;
use std::sync::Arc;

use foldhash::HashMap;
use icu_properties::props::GeneralCategory;

use crate::repair::column::established::established;
use crate::repair::column::judged::JudgedValue;
use crate::repair::column::spellings::Spellings;
use crate::repair::score::measures::Candidate;
use crate::repair::score::search::{self, Query};
use crate::repair::score::weights::Kind;
use crate::repair::{Fidelity, Misreading, mixups};
use crate::text::language::fold;
use crate::text::unicode::general_category;

const ROUNDS: usize = 6;
/// How many swaps are tried on every value for leading one value to a right spelling.
const MOST_SPELLED: usize = 4;
/// The odds for a value alone suppose that about one in this many has a given misreading.
const ALONE_ONE_IN: f32 = 128.0;
/// A column that has shown no clean value is taken to have this much of one.
const UNSEEN_CLEAN: f32 = 0.1;
/// How much clean values count against misread UTF-8 and controls. Against a swap they count in full.
const CLEAN_AGAINST_STRUCTURE: f32 = 0.3;
/// For each bit by which the column has the letters that come more than those that go, up to a most.
const LETTER_WEIGHT: f32 = 1.25;
const MOST_FROM_LETTERS: f32 = 8.0;
/// In bits: for a result that the column has more often than the value itself, if the value has a
/// character that no more than a few values have. Else the two may just be similar words.
const RIGHT_SPELLING: f32 = 12.0;
const FEW_VALUES: f32 = 2.0;
/// How many distinct characters a swap has to change to be sure, if no other value bears it out: in
/// a text alone, and as an exception among many.
const LEAST_CHANGED_ALONE: usize = 2;
const LEAST_CHANGED_AS_AN_EXCEPTION: usize = 3;
/// In bits: the odds that it takes, if all the evidence is one ideograph after a word.
const ENOUGH_FOR_ONE_IDEOGRAPH: f32 = 7.0;
/// In bits a character beyond usual writing. A swap whose result costs more has yielded no words.
const MOST_EXCESS_OF_WORDS: f32 = 4.0;
/// With this many characters unexplained, two that are explained are too few.
const MOST_STRAYS: usize = 40;
/// With this many clean values a column speaks for itself, and with this many a fault is an exception.
const TELLING_CLEAN: f32 = 2.5;
const MANY_CLEAN: f32 = 40.0;

/// A misreading is settled if it explains this many values, and this share of all that are explained.
const LEAST_SETTLING: f32 = 8.0;
const SETTLING_SHARE: f32 = 0.9;
/// The kin lack a letter that they have less often than this share of their commonest.
const LACKED_SHARE: f32 = 0.02;
/// They also lack one that repairs leave less than this share of.
const STAYING_SHARE: f32 = 0.25;

#[derive(Clone, Default)]
pub struct Precedents {
    settled: Option<Misreading>,
    /// The characters that are not lacked, in order.
    usual: Vec<char>,
    /// The established misreadings, and how many distinct values each explains.
    explained: BTreeMap<Misreading, f32>,
    /// How many distinct values beyond ASCII are as they were written.
    clean: f32,
    /// How many of the values have each character, once they are repaired.
    letters: LetterCounts,
    /// How much of that comes from repairs that take away only quotes and dashes.
    from_punctuation: LetterCounts,
    /// How many of the values lose each character to a repair.
    taken_away: LetterCounts,
    /// The swaps between legacy encodings that are tried on every value.
    swaps: Vec<Misreading>,
    /// `None` for a text that is judged alone.
    spellings: Option<Arc<Spellings>>,
    /// The candidates of the values that were searched as evidence.
    searched: BTreeMap<String, Vec<Candidate>>,
}

impl Precedents {
    pub const NONE: &Self = &Self {
        settled: None,
        usual: Vec::new(),
        explained: BTreeMap::new(),
        clean: 0.0,
        letters: LetterCounts(Vec::new()),
        from_punctuation: LetterCounts(Vec::new()),
        taken_away: LetterCounts(Vec::new()),
        swaps: Vec::new(),
        spellings: None,
        searched: BTreeMap::new(),
    };

    /// Each of the `values` stands for `scale` distinct ones.
    pub(super) fn among(values: Vec<JudgedValue>, scale: f32, spellings: Arc<Spellings>) -> Self {
        let (established, mut precedents) = (established(&values), Self::default());
        let doubtful: Vec<_> = values.iter().filter(|each| !each.candidates.is_empty()).collect();
        let candidates = || doubtful.iter().flat_map(|value| &value.candidates);
        // A word says no more for being in many values.
        let mut repeats: HashMap<(Option<Misreading>, &str), f32> = HashMap::default();
        for candidate in candidates() {
            *repeats.entry((candidate.family(), &candidate.words)).or_default() += 1.0;
        }
        let before = Self {
            spellings: Some(spellings),
            letters: LetterCounts::of(values.iter().flat_map(|value| &value.letters)),
            clean: scale * (values.len() - doubtful.len()) as f32,
            ..Self::default()
        };
        for _ in 0..ROUNDS {
            let mut next = before.clone();
            for value in &doubtful {
                let odds = |candidate| precedents.odds(candidate);
                let chances = Candidate::chances(value.candidates.iter().map(odds));
                next.clean += scale * (1.0 - chances.iter().sum::<f32>()).max(0.0);
                for (candidate, share) in value.candidates.iter().zip(chances) {
                    if let Some(misreading) =
                        candidate.family().filter(|own| established.contains(own))
                    {
                        *next.explained.entry(misreading).or_default() +=
                            share * scale / repeats[&(Some(misreading), &*candidate.words)];
                        next.letters.add(&candidate.removed, -share);
                        next.letters.add(&candidate.added, share);
                        next.taken_away.add(&candidate.removed, share);
                        if removes_only_punctuation(candidate) {
                            next.from_punctuation.add(&candidate.added, share);
                        }
                    }
                }
            }
            precedents = next;
        }
        // A rival that gives the same results, or worse ones, has lost its share by now.
        precedents.explained.retain(|_, explained| *explained >= 1.0);
        let spelled =
            candidates().filter(|each| each.is_in_writing() && precedents.has_spelling(each));
        let mut swaps: Vec<_> = spelled.filter_map(Candidate::family).take(MOST_SPELLED).collect();
        swaps.extend(precedents.explained.keys());
        swaps.retain(|&swap| mixups::rarity_of_swap(swap).is_some());
        swaps.sort_unstable();
        swaps.dedup();
        precedents.swaps = swaps;
        let least = LEAST_SETTLING.max(SETTLING_SHARE * precedents.explained.values().sum::<f32>());
        precedents.settled =
            precedents.explained.iter().find(|each| *each.1 >= least).map(|each| *each.0);
        let most = precedents.letters.most();
        let stays = |&&(c, count): &&(char, f32)| {
            count >= (LACKED_SHARE * most).max(STAYING_SHARE * before.letters.get(c))
        };
        precedents.usual = precedents.letters.0.iter().filter(stays).map(|each| each.0).collect();
        let searched = values.into_iter().filter(|value| value.had_usual_search);
        precedents.searched = searched.map(|value| (value.text, value.candidates)).collect();
        precedents
    }

    /// On the user's word.
    pub fn assume(&mut self, misreading: Misreading) {
        let misreading = misreading.family();
        self.settled.take_if(|settled| *settled != misreading);
        let explained = self.explained.entry(misreading).or_default();
        *explained = explained.max(self.clean + 1.0);
        if mixups::rarity_of_swap(misreading).is_some() && !self.swaps.contains(&misreading) {
            self.swaps.push(misreading);
        }
    }

    /// Whether it has seen enough to speak for itself.
    pub fn is_telling(&self) -> bool {
        !self.is_empty() || self.clean >= TELLING_CLEAN
    }

    pub fn is_empty(&self) -> bool {
        self.explained.is_empty() && self.swaps.is_empty()
    }

    pub(in crate::repair) fn has_only_classic(&self) -> bool {
        self.swaps.is_empty()
            && self.explained.keys().all(|misreading| *misreading == Misreading::CLASSIC)
    }

    /// The one misreading that accounts for nearly all that is garbled, if there is much.
    pub(in crate::repair) fn settled(&self) -> Option<Misreading> {
        self.settled
    }

    /// Whether the values, once repaired, hardly ever have `c`, even as a small letter.
    pub(in crate::repair) fn lack(&self, c: char) -> bool {
        self.usual.binary_search(&c).is_err() && self.usual.binary_search(&fold(c)).is_err()
    }

    pub(in crate::repair) fn swaps(&self) -> &[Misreading] {
        &self.swaps
    }

    /// Those of one of the values, with their odds among its kin, best first.
    pub(in crate::repair) fn candidates(&self, text: &str, query: Query) -> Vec<Candidate> {
        let known = self.searched.get(text).filter(|_| query == Query::USUAL);
        let mut candidates = known.cloned().unwrap_or_else(|| search::candidates(text, query));
        for candidate in &mut candidates {
            candidate.odds = self.odds(candidate);
        }
        candidates.sort_by(|one, other| other.odds.total_cmp(&one.odds));
        candidates
    }

    fn odds(&self, candidate: &Candidate) -> f32 {
        let has_structure = candidate.has_structure();
        // The others say nothing about a layer beneath one that has come off.
        if has_structure && candidate.measures.under_a_layer > 0.0 {
            return candidate.odds;
        }
        // They speak for undoing all of a misreading.
        let explained = self.explained_by(candidate).filter(|_| candidate.attempt.spared == 0);
        let mut shift = match explained {
            Some(explained) => {
                // The value itself may have been counted as clean.
                let clean = (self.clean - 1.0).max(0.0) + UNSEEN_CLEAN;
                ((1.0 + ALONE_ONE_IN * explained) / clean).log2() + self.for_letters(candidate)
            }
            None => -(1.0 + self.clean).log2(),
        };
        if has_structure && shift < 0.0 {
            shift *= CLEAN_AGAINST_STRUCTURE;
        }
        candidate.odds + shift + if self.has_spelling(candidate) { RIGHT_SPELLING } else { 0.0 }
    }

    fn explained_by(&self, candidate: &Candidate) -> Option<&f32> {
        self.explained.get(&candidate.family()?)
    }

    fn has_spelling(&self, candidate: &Candidate) -> bool {
        let is_rare = |c: char| self.letters.get(c) <= FEW_VALUES;
        let is_foreign = |&c: &char| is_rare(c) && is_rare(fold(c));
        (self.spellings.as_ref())
            .is_some_and(|spellings| spellings.prefer(&candidate.new_words, &candidate.words))
            && candidate.removed.iter().any(is_foreign)
    }

    /// Whether there is enough evidence to be sure of `candidate`.
    pub(in crate::repair) fn have_enough_for(&self, candidate: &Candidate) -> bool {
        let least = match self.spellings {
            Some(_) => LEAST_CHANGED_AS_AN_EXCEPTION,
            None => LEAST_CHANGED_ALONE,
        };
        let is_an_exception = self.clean >= MANY_CLEAN;
        let is_enough_alone = match candidate.has_structure() {
            true if candidate.rests_on_one_ending => {
                candidate.kind == Kind::Utf8AsDoubleByte
                    && candidate.odds > ENOUGH_FOR_ONE_IDEOGRAPH
            }
            // A capital before a space spells a character in any list of letters.
            true if candidate.family() == Some(Misreading::CLASSIC) => {
                !is_an_exception
                    || candidate
                        .attempt
                        .edits
                        .iter()
                        .any(|edit| edit.fidelity != Fidelity::Restored)
                    || candidate.added != ['\u{A0}']
            }
            // Codes and packed data spell a character or two in some code page by chance.
            true => {
                (candidate.measures.result_junk == 0.0 || candidate.measures.result_goes_on > 0.0)
                    && (!is_an_exception
                        || candidate.added.len() > 1
                        || candidate.kind == Kind::Controls
                        || candidate.measures.result_goes_on > 0.0
                        || candidate.measures.result_words > 0.0)
                    && (candidate.attempt.strays < MOST_STRAYS || candidate.added.len() > 2)
            }
            false if candidate.removed.iter().any(|c| c.is_control()) => true,
            // Half of each sign from U+2000 on is a space, so any run of them gives single letters.
            false if candidate.attempt.is_wide() => {
                let mut words = candidate.result.split(|c: char| !c.is_alphanumeric());
                words.any(|word| word.len() > 1)
            }
            false => {
                candidate.removed.len() >= least
                    && candidate.measures.result_excess_each < MOST_EXCESS_OF_WORDS
            }
        };
        // Beside clean text beyond ASCII, one ending is likelier as it was written, whatever the kin have.
        let is_beside_clean = candidate.rests_on_one_ending && candidate.attempt.strays > 0;
        let is_borne_out = || {
            self.explained_by(candidate).is_some()
                && !is_beside_clean
                && (candidate.has_structure() || self.have_letters_for(candidate))
        };
        is_borne_out()
            || candidate.is_in_writing() && (is_enough_alone || self.has_spelling(candidate))
    }

    /// Whether the column's letters allow a swap: it must not have those that go more than those
    /// that come. Clean values of any language have quotes and dashes, so among clean values these
    /// only give way to a letter that the column has on other evidence.
    fn have_letters_for(&self, candidate: &Candidate) -> bool {
        let is_attested = |c: char| self.letters.get(c) - self.from_punctuation.get(c) > 0.5;
        let may_be_clean = self.clean >= TELLING_CLEAN && removes_only_punctuation(candidate);
        let has_attested = candidate.added.iter().any(|&c| is_attested(c) || is_attested(fold(c)));
        self.for_letters(candidate) >= 0.0 && (has_attested || !may_be_clean)
    }

    /// In bits: how much more the column has the characters that come than those that go.
    fn for_letters(&self, candidate: &Candidate) -> f32 {
        let known = |c: &char| (1.0 + self.letters.get(*c).max(0.0)).log2();
        // The capital of a plain letter, as Turkish has one, is as known as any letter is.
        let most = || (1.0 + self.letters.most()).log2();
        let coming =
            candidate.added.iter().map(|c| if fold(*c).is_ascii() { most() } else { known(c) });
        let coming = coming.sum::<f32>();
        // The rarest of those that go is the one that tells.
        let going = candidate.removed.iter().map(known).reduce(f32::min).unwrap_or(0.0);
        // A capital is rare, so its small letter speaks for it: where that is garbled, it is too.
        let as_its_small =
            |&c: &char| (1.0 + self.taken_away.get(fold(c))).log2() - known(&fold(c));
        let capitals = candidate.removed.iter().filter(|c| c.is_uppercase());
        let by_small = capitals.map(as_its_small).fold(0.0, f32::max);
        let lead = coming / candidate.added.len().max(1) as f32 - going + by_small;
        (LETTER_WEIGHT * lead).clamp(-MOST_FROM_LETTERS, MOST_FROM_LETTERS)
    }
}

fn removes_only_punctuation(candidate: &Candidate) -> bool {
    use GeneralCategory::{DashPunctuation, FinalPunctuation, InitialPunctuation};
    candidate.removed.iter().all(|&c| {
        matches!(general_category(c), InitialPunctuation | FinalPunctuation | DashPunctuation)
    })
}

/// A count for each of some characters, in their order.
#[derive(Clone, Default)]
struct LetterCounts(Vec<(char, f32)>);

impl LetterCounts {
    fn of<'a>(letters: impl Iterator<Item = &'a char>) -> Self {
        let mut counts: HashMap<char, f32> = HashMap::default();
        letters.for_each(|&c| *counts.entry(c).or_default() += 1.0);
        let mut counts = Vec::from_iter(counts);
        counts.sort_unstable_by_key(|each| each.0);
        Self(counts)
    }

    fn get(&self, c: char) -> f32 {
        self.0.binary_search_by_key(&c, |each| each.0).map_or(0.0, |place| self.0[place].1)
    }

    fn most(&self) -> f32 {
        self.0.iter().map(|each| each.1).fold(0.0, f32::max)
    }

    fn add(&mut self, letters: &[char], change: f32) {
        for &c in letters {
            match self.0.binary_search_by_key(&c, |each| each.0) {
                Ok(place) => self.0[place].1 += change,
                Err(place) => self.0.insert(place, (c, change)),
            }
        }
    }
}
