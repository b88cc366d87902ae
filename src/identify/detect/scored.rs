//! The explanations of an excerpt, and the fitted scale on which they are compared.

use crate::read::charset::Charset;
use crate::read::font::Font;
use crate::text::language::{Language, character_cost, is_letter};
use crate::text::odds::{count, damped, measures};

/// How many explanations are weighed. The others follow in the order of their costs.
const MOST_WEIGHED: usize = 12;
/// In bits: an encoding that is rarer than this is one that almost nobody uses.
const IN_USE: f32 = 4.5;
/// In bits for each byte: what usual writing costs.
const USUAL_WRITING: f32 = 4.5;
/// In bytes. A longer excerpt is told by its words.
const SHORT_EXCERPT: usize = 160;
/// What one bit of the language model's is worth on the fitted scale, where it has not been measured.
pub(super) const MODEL_BIT: f32 = 0.6;

/// How the text that was meant comes from a reading.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Rendering {
    Plain,
    /// It is mojibake, and as good as what it repairs to.
    Resaved,
    Font(Font),
}

/// In the language model's bits.
#[derive(Clone, Copy, Default)]
pub(super) struct Costs {
    pub letters: f32,
    /// That of its case, its changes of script and its signs.
    pub oddness: f32,
    /// That of how its bytes fall into characters.
    pub cuts: f32,
    /// What the plain words say against its language.
    pub context: f32,
    pub unsuited: f32,
    pub no_word: f32,
    pub only_signs: f32,
    /// For the hints that back it.
    pub favour: f32,
}

/// An explanation of the excerpt.
#[derive(Clone)]
pub(super) struct Scored {
    /// These all give the same text. The likeliest is first.
    pub charsets: Vec<Charset>,
    pub rendering: Rendering,
    pub language: Language,
    pub text: String,
    pub costs: Costs,
    /// In bits on the fitted scale. Only differences mean anything.
    pub odds: f32,
}

impl Scored {
    pub fn plain(charset: Charset, language: Language, text: String, odds: f32) -> Self {
        let (charsets, costs) = (vec![charset], Costs::default());
        Self { charsets, rendering: Rendering::Plain, language, text, costs, odds }
    }

    /// All of its costs, unweighted, with the rarity of its encoding and its language.
    pub fn cost(&self) -> f32 {
        self.costs.total() + self.charsets[0].rarity().unwrap_or_default() + self.language.rarity()
    }

    /// None where only signs were judged, or the encoding cannot write the language.
    pub fn believable_language(&self) -> Option<Language> {
        let has_letters =
            self.text.contains(|c: char| c.is_alphabetic() && !c.is_ascii() && c != 'µ');
        let charset = self.charsets[0];
        let is_suited = charset.is_unicode()
            || charset.is_ebcdic()
            || has_letters && self.language.is_written_in(charset);
        (is_suited && !matches!(self.rendering, Rendering::Font(_))).then_some(self.language)
    }

    /// In bits: its odds, had its encoding been as common as any.
    pub fn evidence(&self) -> f32 {
        let rarity = self.charsets[0].rarity().unwrap_or_default();
        let prior =
            ReadingMeasures { rarity, disuse: (rarity - IN_USE).max(0.0), ..Default::default() };
        self.odds - prior.odds(self.kind())
    }

    pub fn kind(&self) -> usize {
        match self.rendering {
            Rendering::Plain => 0,
            Rendering::Resaved => 1,
            Rendering::Font(_) => 2,
        }
    }

    /// Beside the `cheapest` explanation of an excerpt of `len` bytes.
    pub fn measures(&self, cheapest: &Self, len: usize) -> ReadingMeasures {
        let (own, other, charset) = (self.costs, cheapest.costs, self.charsets[0]);
        let lead = own.letters + own.oddness - other.letters - other.oddness;
        let repeats = repeats(&cheapest.text, &self.text);
        let strangeness = (other.letters + other.oddness) / len.max(1) as f32 - USUAL_WRITING;
        let strangeness = (strangeness / USUAL_WRITING).clamp(0.0, 1.0);
        let rarity = charset.rarity().unwrap_or_default();
        let distinct = |is_counted: &dyn Fn(char) -> bool| {
            let mut chars: Vec<char> =
                self.text.chars().filter(|&c| !c.is_ascii() && is_counted(c)).collect();
            chars.sort_unstable();
            chars.dedup();
            chars.len()
        };
        let is_plain = self.rendering == Rendering::Plain && cheapest.rendering == Rendering::Plain;
        // Signs are priced by that model already.
        let signs =
            |scored: &Self| scored.text.matches(|c: char| !c.is_ascii() && !is_letter(c)).count();
        let as_characters = match is_plain && len < SHORT_EXCERPT && signs(self) == signs(cheapest)
        {
            true => character_cost(&self.text) - character_cost(&cheapest.text),
            false => 0.0,
        };
        let is_wide = |c: char| ('\u{3000}'..'｡').contains(&c);
        ReadingMeasures {
            base: 1.0,
            lead: damped(lead),
            lead_each: damped(lead / repeats) * (1.0 - strangeness),
            lead_if_strange: damped(lead / repeats) * strangeness,
            lead_as_characters: damped(as_characters / repeats),
            foreign_letters: count(distinct(&|c| {
                is_plain && c < '\u{3000}' && is_letter(c) && !self.language.has_letter(c)
            })),
            oddness: damped((own.oddness - other.oddness) / repeats),
            cuts: damped(own.cuts),
            junk: count(distinct(&|c| c.is_control() || c == '\u{FFFD}')),
            context: own.context - other.context,
            unsuited: own.unsuited,
            no_word: own.no_word,
            only_signs: damped(own.only_signs),
            rarity,
            disuse: (rarity - IN_USE).max(0.0),
            language_rarity: self.language.rarity(),
            language_is_mix: self.language.is_mix().into(),
            is_western: self.charsets.contains(&Charset::WINDOWS_1252).into(),
            is_double_byte: (!charset.is_single_byte() && self.text.contains(is_wide)).into(),
        }
    }
}

impl Costs {
    pub fn total(&self) -> f32 {
        let Self { letters, oddness, cuts, context, unsuited, no_word, only_signs, favour } = self;
        letters + oddness + cuts + context + unsuited + no_word - only_signs - favour
    }
}

measures! {
    /// What is known about an explanation.
    pub(super) struct ReadingMeasures {
        /// Always 1.
        base,
        /// How much more its text costs than that of the cheapest: in all, and for each time that a
        /// difference comes. The last counts instead as far as even the cheapest is strange writing.
        lead,
        lead_each,
        lead_if_strange,
        /// The same by the model of characters, which knows names and no language.
        lead_as_characters,
        /// How many of its letters its language lacks.
        foreign_letters,
        /// The parts of [`Costs`].
        oddness,
        cuts,
        context,
        unsuited,
        no_word,
        only_signs,
        /// How many controls and malformed characters it has.
        junk,
        /// How rare its encoding is, and how far beyond those that are in use.
        rarity,
        disuse,
        language_rarity,
        language_is_mix,
        is_western,
        is_double_byte,
    }
    table = include_str!("../../../assets/detection/weights.tsv"), kinds = 3
}

/// Puts the cheapest first, and says how many of them are weighed.
pub(super) fn shortlist(explanations: &mut [Scored]) -> usize {
    explanations.sort_by(|one, other| one.cost().total_cmp(&other.cost()));
    explanations
        .iter()
        .take(MOST_WEIGHED)
        .take_while(|scored| !scored.text.is_empty())
        .count()
        .max(1)
}

/// One for each reading, with the odds of all its explanations together, best first.
pub(super) fn weighed(mut explanations: Vec<Scored>, len: usize) -> Vec<Scored> {
    let (listed, cheapest) = (shortlist(&mut explanations), explanations[0].clone());
    let (mut ranked, mut last) = (Vec::<Scored>::new(), (f32::MAX, 0.0));
    for (place, mut scored) in explanations.into_iter().enumerate() {
        if place < listed {
            scored.odds = scored.measures(&cheapest, len).odds(scored.kind())
                + scored.costs.favour * MODEL_BIT;
            last = (last.0.min(scored.odds), scored.cost());
        } else {
            scored.odds = last.0 - (scored.cost() - last.1) * MODEL_BIT;
        }
        match ranked.iter_mut().find(|known| known.charsets.contains(&scored.charsets[0])) {
            Some(known) => {
                let odds = known.odds.max(scored.odds)
                    + (-(known.odds - scored.odds).abs()).exp2().ln_1p() / 2_f32.ln();
                if scored.odds > known.odds {
                    *known = scored;
                }
                known.odds = odds;
            }
            None => ranked.push(scored),
        }
    }
    ranked.sort_by(|one, other| other.odds.total_cmp(&one.odds));
    ranked
}

/// In bits: how much likelier the best of `ranked` is than the reading that `other` gives.
pub(super) fn lead_over(ranked: &[Scored], other: Charset) -> f32 {
    const HOPELESS: f32 = 1e6;
    let own = ranked.iter().find(|scored| scored.charsets.contains(&other));
    own.map_or(HOPELESS, |own| ranked[0].odds - own.odds)
}

/// How often, on average, each difference between two readings comes. One byte that comes again and
/// again is one observation, since the model errs about it in the same way each time.
fn repeats(ours: &str, theirs: &str) -> f32 {
    if theirs.is_empty() || ours.chars().count() != theirs.chars().count() {
        return 1.0;
    }
    let pairs = ours.chars().zip(theirs.chars());
    let mut differing: Vec<char> =
        pairs.filter(|pair| pair.0 != pair.1).map(|pair| pair.0).collect();
    let all = differing.len();
    differing.sort_unstable();
    differing.dedup();
    all.max(1) as f32 / differing.len().max(1) as f32
}
