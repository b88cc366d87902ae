//! Ranking the legacy encodings by how much each makes the bytes look like writing.
//!
//! Every figure is in bits. Single characters first pick the promising pairs of encoding and
//! language, and only those are scored in full.

use std::cell::OnceCell;
use std::hash::BuildHasher;

use foldhash::fast::FixedState;

use super::excerpt::{Excerpt, Family};
use super::{Hints, Sample, resaved};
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
const FEWEST_PAIRS: usize = 8;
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

/// A distinct reading of the excerpt.
pub(super) struct Scored {
    /// These all give the same text. The likeliest is first.
    pub charsets: Vec<Charset>,
    pub language: Language,
    pub cost: f32,
    pub text: String,
}

impl Scored {
    /// None where only signs were judged, or the encoding cannot write the language.
    pub fn believable_language(&self) -> Option<Language> {
        let has_letters =
            self.text.contains(|c: char| c.is_alphabetic() && !c.is_ascii() && c != 'µ');
        let charset = self.charsets[0];
        (charset.is_unicode()
            || charset.is_ebcdic()
            || has_letters && self.language.is_written_in(charset))
        .then_some(self.language)
    }
}

struct Group {
    charsets: Vec<Charset>,
    fingerprint: u64,
    rough: RoughCosts,
    decoded: Option<DecodedExcerpt>,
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
    let excerpt = Excerpt::of(sample, family);
    let mut groups = group(&excerpt, family);
    let len: usize = excerpt.words.iter().map(Vec::len).sum();
    // With so few characters, their order matters as much as which they are.
    for group in groups.iter_mut().filter(|_| len <= 48) {
        group.decoded.get_or_insert_with(|| DecodedExcerpt::of(&excerpt, group.charsets[0]));
    }
    let mut pairs = promising_pairs(&groups, &excerpt, hints);
    pairs.truncate(if len > LONG_EXCERPT && family == Family::Ascii {
        FEWEST_PAIRS
    } else {
        (BUDGET / len.max(1)).clamp(12, MOST_PAIRS)
    });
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
    let mut costs: Vec<Vec<(f32, Language, Charset)>> = vec![Vec::new(); groups.len()];
    for (index, language) in pairs {
        if costs[index].iter().any(|scored| scored.1 == language) {
            continue;
        }
        let group = &mut groups[index];
        let (prior, charset) = prior(group, language, hints);
        let decoded = group.decoded.get_or_insert_with(|| DecodedExcerpt::of(&excerpt, charset));
        let prior = prior + for_what_is_lacking(&excerpt, &decoded.text, charset, language);
        costs[index].push((
            prior + language.cost(decoded.prepared()) + decoded.oddness() + context.cost(language),
            language,
            charset,
        ));
    }
    let worst = costs.iter().flatten().map(|scored| scored.0).fold(0.0, f32::max);
    let mut ranked: Vec<_> = groups
        .into_iter()
        .zip(costs)
        .map(|(group, costs)| conclude(group, &costs, worst))
        .collect();
    for scored in &mut ranked {
        let repaired = scored
            .charsets
            .iter()
            .find_map(|&charset| Some((charset, resaved::repaired(&excerpt, charset)?)));
        let Some((charset, text)) = repaired else { continue };
        let (language, cost) = language::identify(&text);
        let prior = resaved::RARITY + charset.rarity().unwrap_or_default() - hints.favour(charset);
        let cost = cost + prior + context.cost(language);
        if cost < scored.cost {
            scored.charsets.sort_by_key(|&other| other != charset);
            (scored.cost, scored.language) = (cost, language);
            scored.text = charset.decode(&excerpt.words.join(&b' ')).text;
        }
    }
    ranked.sort_by(|one, other| one.cost.total_cmp(&other.cost));
    ranked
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
fn for_what_is_lacking(excerpt: &Excerpt, text: &str, charset: Charset, language: Language) -> f32 {
    let is_accent = |c: char| !c.is_ascii() && language::is_letter(c);
    let mut words = text.split(|c| !language::is_letter(c)).filter(|word| !word.is_ascii());
    if !excerpt.is_among_plain_words {
        0.0
    } else if text.contains(is_accent) {
        let has_only_letters = words.all(|word| word.chars().all(|c| word.starts_with(c)));
        if has_only_letters && charset.is_single_byte() { NO_WORD } else { 0.0 }
    } else if TYPOGRAPHIC.contains(&charset) && language == Language::ENGLISH {
        let signed = text.split_ascii_whitespace().filter(|word| !word.is_ascii()).count();
        -ONLY_SIGNS - EACH_SIGNED_WORD * signed as f32
    } else {
        0.0
    }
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
                (
                    group.rough.cost(language)
                        + oddness()
                        + context(language)
                        + prior(group, language, hints).0,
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

/// How unlikely the language is, with the likeliest of the group's encodings for it.
fn prior(group: &Group, language: Language, hints: &Hints) -> (f32, Charset) {
    let cost = |&charset: &Charset| {
        let pairing = if language.is_written_in(charset) {
            -hints.favour_language(language)
        } else {
            UNSUITED_LANGUAGE
        };
        (charset.rarity().unwrap_or_default() + pairing - hints.favour(charset), charset)
    };
    let (cost, charset) = group
        .charsets
        .iter()
        .map(cost)
        .min_by(|one, other| one.0.total_cmp(&other.0))
        .unwrap_or((0.0, Charset::WINDOWS_1252));
    (cost + language.rarity(), charset)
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

fn conclude(group: Group, costs: &[(f32, Language, Charset)], worst: f32) -> Scored {
    let Group { mut charsets, rough, decoded, .. } = group;
    let text = decoded.map(|decoded| decoded.text).unwrap_or_default();
    let Some(&(lowest, language, charset)) =
        costs.iter().min_by(|one, other| one.0.total_cmp(&other.0))
    else {
        let language = rough.cheapest(1)[0];
        return Scored { charsets, language, cost: worst + UNSCORED + rough.cost(language), text };
    };
    charsets.sort_by_key(|&other| other != charset);
    // The text is as likely as all of its languages together.
    let cost = lowest - costs.iter().map(|scored| (lowest - scored.0).exp2()).sum::<f32>().log2();
    Scored { charsets, language, cost, text }
}
