//! Ranking the legacy encodings by how much each makes the bytes look like writing.
//!
//! Every figure is in bits. Single characters first pick the promising pairs of encoding and
//! language, and only those are scored in full.

use std::cell::OnceCell;
use std::hash::BuildHasher;

use foldhash::fast::FixedState;

use super::excerpt::{Excerpt, Family};
use super::scored::{self, Costs, Rendering, Scored};
use super::{Hints, Sample, font, resaved};
use crate::read::charset::Charset;
use crate::text::language::{self, Language, Prepared, RoughCosts};

/// For a language whose letters the encoding lacks.
const UNSUITED_LANGUAGE: f32 = 7.0;
/// A character cut off by the end of a word that we cut, or of the input.
const CUT_CHARACTER: f32 = 22.0;
/// Double-byte text seldom has a word with just one byte beyond ASCII.
const LONE_HIGH_BYTE: f32 = 5.0;
/// How many characters are scored in full, over all pairs.
const BUDGET: usize = 4_000;
const MOST_PAIRS: usize = 300;
/// Past this many bytes, single characters pick so well that few pairs are enough.
const LONG_EXCERPT: usize = 160;
const FEWEST_PAIRS: usize = 5;
/// So many more are scored if the best of those is not plainly right, and one for each encoding this common.
const FURTHER_PAIRS: usize = 16;
const COMMON: f32 = 3.0;
/// The most that plain words can count against a language that they are not in.
const MOST_AGAINST: f32 = 5.0;

/// For letters beyond ASCII that only ever stand alone. A language that has them has words too.
const NO_WORD: f32 = 10.0;
/// English has few words beyond ASCII. Given that a word is one of them, a sign is no surprise.
const ONLY_SIGNS: f32 = 5.0;
const EACH_SIGNED_WORD: f32 = 3.0;
/// A pair is promising within this factor of the best rough cost, and this much more.
const REACH_FACTOR: f32 = 1.25;
const REACH: f32 = 22.0;
/// How much plain words count, and the most that one counts against a language.
const PLAIN_WORD_WEIGHT: f32 = 0.7;
const MOST_AGAINST_A_WORD: f32 = 2.0;
/// What each further language of one reading is put back by. It grows with the best cost.
const EACH_FURTHER_LANGUAGE: f32 = 0.5;
const BEST_PER_FURTHER_BIT: f32 = 100.0;
/// Puts a reading that was not scored in full behind all that were.
const UNSCORED: f32 = 30.0;
/// The encodings in which English gets its curly quotes, dashes and no-break spaces.
const TYPOGRAPHIC: [Charset; 2] = [Charset::WINDOWS_1252, Charset::called("macintosh")];

struct Group {
    charsets: Vec<Charset>,
    fingerprint: u64,
    rough: RoughCosts,
    decoded: Option<DecodedExcerpt>,
}

impl Group {
    /// Whether its text has only the letters of `language`, and no sign between two of them.
    fn is_plainly(&self, language: Language) -> bool {
        let text = self.decoded.as_ref().map_or("", |decoded| &decoded.text);
        let is_foreign = |c: char| match language::is_letter(c) {
            true => !language.has_letter(c) && c < '\u{3040}',
            false => !c.is_ascii() && !matches!(c, '’' | '«' | '»' | '\u{3000}'..'\u{FFF0}'),
        };
        !language.is_mix()
            && self.charsets.iter().any(|&charset| language.is_written_in(charset))
            && text.matches(is_foreign).count() * 100 <= text.chars().count()
    }

    /// Of those that its encoding is for, by single characters.
    fn likeliest_language(&self) -> Language {
        let suited = Language::all().filter(|language| language.is_written_in(self.charsets[0]));
        let cost = |language: &Language| self.rough.cost(*language) + language.rarity();
        suited.min_by(|one, other| cost(one).total_cmp(&cost(other))).unwrap_or(Language::ENGLISH)
    }
}

/// The excerpt in one encoding.
struct DecodedExcerpt {
    text: String,
    /// The cost of how its bytes fall.
    cuts: f32,
    /// Most readings are too poor to need it.
    prepared: OnceCell<Prepared>,
}

/// Best first. Readings too poor to score in full come last, in their rough order.
pub(super) fn rank(sample: &Sample, family: Family, hints: &Hints) -> Vec<Scored> {
    let (explanations, len) = explanations(sample, family, hints);
    scored::weighed(explanations, len)
}

/// Every reading, and the other explanations of some. With the length of the excerpt.
pub(super) fn explanations(sample: &Sample, family: Family, hints: &Hints) -> (Vec<Scored>, usize) {
    let excerpt = Excerpt::of(sample, family);
    let mut groups = group(&excerpt, family);
    let len: usize = excerpt.words.iter().map(Vec::len).sum();
    // With so few characters, their order matters as much as which they are.
    for group in groups.iter_mut().filter(|_| len <= 48) {
        group.decoded.get_or_insert_with(|| DecodedExcerpt::of(&excerpt, group.charsets[0]));
    }
    let mut pairs = promising_pairs(&groups, &excerpt, hints);
    let first = match len > LONG_EXCERPT && family == Family::Ascii {
        true => FEWEST_PAIRS,
        false => (BUDGET / len.max(1)).clamp(12, MOST_PAIRS),
    };
    let mut further = pairs.split_off(first.min(pairs.len()));
    further.truncate(FURTHER_PAIRS);
    for (index, group) in groups.iter().enumerate() {
        if hints.declared.is_some_and(|declared| group.charsets.contains(&declared)) {
            pairs.extend(group.rough.cheapest(4).into_iter().map(|language| (index, language)));
        }
        // Signs look bad out of their places, which is all that the first pick sees.
        if group.charsets.iter().any(|charset| TYPOGRAPHIC.contains(charset)) {
            pairs.push((index, Language::ENGLISH));
        }
    }
    let mut context = LanguageLeanings::new(&excerpt);
    let mut costs: Vec<Vec<(Costs, Language, Charset)>> = vec![Vec::new(); groups.len()];
    let mut score = |groups: &mut [Group], (index, language): (usize, Language)| {
        if costs[index].iter().any(|scored| scored.1 == language) {
            return None;
        }
        let group = &mut groups[index];
        let (prior, charset) = prior(group, language, hints);
        let decoded = group.decoded.get_or_insert_with(|| DecodedExcerpt::of(&excerpt, charset));
        let own = Costs {
            letters: language.cost(decoded.prepared()),
            oddness: decoded.prepared().oddness,
            cuts: decoded.cuts,
            context: context.cost(language),
            ..with_what_is_lacking(prior, &excerpt, &decoded.text, charset, language)
        };
        costs[index].push((own, language, charset));
        Some((total(&(own, language, charset)), index, language))
    };
    let scored = pairs.into_iter().filter_map(|pair| score(&mut groups, pair));
    let winner = scored.min_by(|one, other| one.0.total_cmp(&other.0));
    if let Some((_, _, language)) = winner.filter(|&(_, index, own)| !groups[index].is_plainly(own))
    {
        // Single characters have picked badly: signs and foreign names mislead them.
        let is_suited =
            |index: &usize| groups[*index].charsets.iter().any(|&own| language.is_written_in(own));
        let common =
            (0..groups.len()).filter(|&index| groups[index].charsets[0].rarity() <= Some(COMMON));
        further.extend((0..groups.len()).filter(is_suited).take(6).map(|index| (index, language)));
        further.extend(common.map(|index| (index, groups[index].likeliest_language())));
        further.into_iter().for_each(|pair| _ = score(&mut groups, pair));
    }
    let worst = costs.iter().flatten().map(total).fold(0.0, f32::max);
    let each = groups.into_iter().zip(costs).map(|(group, costs)| conclude(group, &costs, worst));
    let mut found: Vec<_> = each.collect();
    if family == Family::Ascii {
        scored::shortlist(&mut found);
        let mut further = resaved::explanations(&excerpt, &found[0]);
        further.extend(font::explanation(sample, &found[0], hints));
        for mut scored in further {
            let charset = scored.charsets[0];
            let alike = found.iter().find(|plain| plain.charsets.contains(&charset));
            scored.charsets.extend(
                alike.iter().flat_map(|plain| &plain.charsets).filter(|&&other| other != charset),
            );
            scored.text = DecodedExcerpt::of(&excerpt, charset).text;
            scored.costs.context = context.cost(scored.language);
            scored.costs.favour += hints.favour(charset);
            found.push(scored);
        }
    }
    (found, len)
}

fn total(&(costs, language, charset): &(Costs, Language, Charset)) -> f32 {
    costs.total() + language.rarity() + charset.rarity().unwrap_or_default()
}

fn group(excerpt: &Excerpt, family: Family) -> Vec<Group> {
    let mut counts = [0; 256];
    excerpt.words.iter().flatten().for_each(|&byte| counts[usize::from(byte)] += 1);
    let present = (0..=255).zip(counts).filter(|&(_, count)| count > 0);
    let (plain, present): (Vec<(u8, u16)>, Vec<_>) =
        present.partition(|&(byte, _)| family == Family::Ascii && byte < 0x80);
    let plain = plain.into_iter().map(|(byte, count)| (char::from(byte), count));
    let common = RoughCosts::default().with_counted(plain.filter(|&(c, _)| c != ' '));
    let mut groups: Vec<Group> = Vec::new();
    for charset in Charset::all().filter(|charset| {
        charset.rarity().is_some() && charset.is_ebcdic() == (family == Family::Ebcdic)
    }) {
        let table = charset.table();
        let chars = || {
            present
                .iter()
                .map(|&(byte, count)| (table[usize::from(byte)].unwrap_or('\u{FFFD}'), count))
        };
        let decoded = (!charset.is_single_byte()).then(|| DecodedExcerpt::of(excerpt, charset));
        let mixed = |sum: u64, c: char| sum.wrapping_mul(0x0001_0000_01B3) ^ u64::from(c);
        let fingerprint = match &decoded {
            Some(decoded) => FixedState::default().hash_one(&decoded.text),
            None => chars().map(|(c, _)| c).fold(0, mixed),
        };

        if let Some(same) = groups.iter_mut().find(|group| group.fingerprint == fingerprint) {
            same.charsets.push(charset);
            continue;
        }
        let rough = match &decoded {
            Some(decoded) => RoughCosts::of(&decoded.text),
            None => common.clone().with_counted(chars()),
        };
        groups.push(Group { charsets: vec![charset], fingerprint, rough, decoded });
    }
    groups
}

impl DecodedExcerpt {
    fn of(excerpt: &Excerpt, charset: Charset) -> Self {
        let (mut text, mut cuts, mut bytes) = (String::new(), 0.0, Vec::new());
        let is_wide = !charset.is_single_byte();
        for (index, word) in excerpt.words.iter().enumerate() {
            if is_wide && word.iter().filter(|byte| !byte.is_ascii()).count() == 1 {
                cuts += LONE_HIGH_BYTE;
            }
            bytes.extend_from_slice(word);
            let is_last = index + 1 == excerpt.words.len();
            if word.ends_with(b" ") && !charset.is_ebcdic() && !is_last {
                continue;
            }
            text += &charset.decode(&bytes).text;
            bytes.clear();
            if is_wide && text.ends_with('\u{FFFD}') {
                text.pop();
                cuts += CUT_CHARACTER;
            }
            // The input's end is usually a word's end too.
            if !text.ends_with(' ') && (!is_last || word.len() < 32) {
                text.push(' ');
            }
        }
        Self { text, cuts, prepared: OnceCell::new() }
    }

    fn prepared(&self) -> &Prepared {
        self.prepared.get_or_init(|| Prepared::new(&self.text))
    }

    /// What it costs in any language.
    fn oddness(&self) -> f32 {
        self.prepared().oddness + self.cuts
    }
}

/// The excerpt has all the words beyond ASCII. Among plain words, what it lacks is evidence too.
fn with_what_is_lacking(
    mut costs: Costs,
    excerpt: &Excerpt,
    text: &str,
    charset: Charset,
    language: Language,
) -> Costs {
    let is_accent = |c: char| !c.is_ascii() && language::is_letter(c);
    let mut words = text.split(|c| !language::is_letter(c)).filter(|word| !word.is_ascii());
    if !excerpt.is_among_plain_words {
        return costs;
    }
    if text.contains(is_accent) {
        let has_only_letters = words.all(|word| word.chars().all(|c| word.starts_with(c)));
        costs.no_word = if has_only_letters && charset.is_single_byte() { NO_WORD } else { 0.0 };
    } else if TYPOGRAPHIC.contains(&charset) && language == Language::ENGLISH {
        let signed = text.split_ascii_whitespace().filter(|word| !word.is_ascii()).count();
        costs.only_signs = ONLY_SIGNS + EACH_SIGNED_WORD * signed as f32;
    }
    costs
}

/// Groups by index, with languages, the most promising first.
fn promising_pairs(groups: &[Group], excerpt: &Excerpt, hints: &Hints) -> Vec<(usize, Language)> {
    let best = groups.iter().map(|group| group.rough.lowest()).fold(f32::MAX, f32::min);
    let limit = best * REACH_FACTOR + REACH;
    let plain = RoughCosts::of(&excerpt.plain_words.concat());
    let context = |language| {
        ((plain.cost(language) - plain.cost(Language::ENGLISH)) * PLAIN_WORD_WEIGHT)
            .min(MOST_AGAINST)
    };
    let favours: Vec<_> =
        Language::all().map(|language| (language, hints.favour_language(language))).collect();
    let mut pairs = Vec::new();
    for (index, group) in groups.iter().enumerate() {
        let oddness = || group.decoded.as_ref().map_or(0.0, DecodedExcerpt::oddness);
        let near = favours
            .iter()
            .filter(|&&(language, favour)| group.rough.cost(language) - favour < limit)
            .map(|near| near.0);
        let mut own: Vec<_> = near
            .map(|language| {
                let (costs, charset) = prior(group, language, hints);
                let prior = total(&(costs, language, charset));
                (
                    group.rough.cost(language) + oddness() + context(language) + prior,
                    index,
                    language,
                )
            })
            .collect();
        own.sort_by(|one, other| one.0.total_cmp(&other.0));
        // One reading's many languages must not crowd out another reading.
        pairs.extend((0..).zip(own).map(|(place, (cost, index, language))| {
            (
                cost + place as f32 * (EACH_FURTHER_LANGUAGE + best / BEST_PER_FURTHER_BIT),
                index,
                language,
            )
        }));
    }
    pairs.sort_by(|one, other| one.0.total_cmp(&other.0));
    pairs.into_iter().map(|(_, index, language)| (index, language)).collect()
}

/// The likeliest of the group's encodings for the language, and what speaks for and against the two.
fn prior(group: &Group, language: Language, hints: &Hints) -> (Costs, Charset) {
    let own = |&charset: &Charset| {
        let mut costs = Costs { favour: hints.favour(charset), ..Costs::default() };
        match language.is_written_in(charset) {
            true => costs.favour += hints.favour_language(language),
            false => costs.unsuited = UNSUITED_LANGUAGE,
        }
        (costs.total() + charset.rarity().unwrap_or_default(), costs, charset)
    };
    let likeliest = group.charsets.iter().map(own).min_by(|one, other| one.0.total_cmp(&other.0));
    likeliest
        .map_or((Costs::default(), Charset::WINDOWS_1252), |(_, costs, charset)| (costs, charset))
}

/// What the plain words say about each language, against English.
struct LanguageLeanings {
    words: Vec<(Prepared, f32)>,
    known: Vec<(Language, f32)>,
}

impl LanguageLeanings {
    fn new(excerpt: &Excerpt) -> Self {
        let prepared = excerpt.plain_words.iter().map(|word| Prepared::new(word));
        Self {
            words: prepared
                .map(|word| {
                    let english = Language::ENGLISH.cost(&word);
                    (word, english)
                })
                .collect(),
            known: Vec::new(),
        }
    }

    fn cost(&mut self, language: Language) -> f32 {
        if let Some(&(_, cost)) = self.known.iter().find(|known| known.0 == language) {
            return cost;
        }
        // Any text may have English words in it, so one costs another language only a little.
        let each = self
            .words
            .iter()
            .map(|(word, english)| (language.cost(word) - english).min(MOST_AGAINST_A_WORD));
        let cost = (each.sum::<f32>() * PLAIN_WORD_WEIGHT).min(MOST_AGAINST);
        self.known.push((language, cost));
        cost
    }
}

/// One that was not scored in full has no text.
fn conclude(group: Group, scored: &[(Costs, Language, Charset)], worst: f32) -> Scored {
    let Group { mut charsets, rough, decoded, .. } = group;
    let (rendering, odds) = (Rendering::Plain, 0.0);
    let Some(best) = scored.iter().min_by(|one, other| total(one).total_cmp(&total(other))) else {
        let language = rough.cheapest(1)[0];
        let costs = Costs { letters: worst + UNSCORED + rough.cost(language), ..Costs::default() };
        return Scored { charsets, rendering, language, text: String::new(), costs, odds };
    };
    let (mut costs, language, charset) = *best;
    charsets.sort_by_key(|&other| other != charset);
    // The text is as likely as all of its languages together.
    costs.letters -=
        scored.iter().map(|each| (total(best) - total(each)).exp2()).sum::<f32>().log2();
    let text = decoded.map(|decoded| decoded.text).unwrap_or_default();
    Scored { charsets, rendering, language, text, costs, odds }
}
