//! How much a text looks like real writing, in bits: the fewer, the more.

mod characters;
mod costs;
mod familiar;
mod rough;
mod shape;
mod signs;
mod table;
mod words;

use std::ops::Range;
use std::sync::LazyLock;

pub use characters::character_cost;
pub use familiar::is_familiar;
pub use rough::RoughCosts;
use shape::Shape;
pub use shape::{fold, is_letter};
use table::{GramKey, PackedCost};
pub use words::{WordFit, WordJudge, saving_in};

use crate::read::charset::Charset;
use crate::text::memo::AnswerTable;

/// The most languages that there is room for.
pub const LANES: usize = 80;
/// What a letter from another language costs on top of its pooled cost.
const FOREIGN_LETTER: f32 = 7.0;
/// How far under its floor a letter that no language has may cost, before that is added.
const FLOOR_DISCOUNT: f32 = 4.0;
/// What a word costs on top for being a Western name in a text of another language.
const FOREIGN_WORD: f32 = 7.0;
/// The training text is typeset, and most text makes do with ASCII's signs.
const FANCY_SIGN: f32 = 2.5;
/// Between letters, the model knows an apostrophe as this letter.
const APOSTROPHE: char = '\u{2BC}';
/// Given that a word ends, a space is the likeliest thing to end it.
const SPACE: f32 = 0.5;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Language(u8);

struct Facts {
    code: &'static str,
    name: &'static str,
    rarity: f32,
    alphabet: &'static str,
}

static FACTS: LazyLock<Vec<Facts>> = LazyLock::new(|| {
    let parse = |line: &'static str| {
        let mut fields = line.split('\t');
        Some(Facts {
            code: fields.next()?,
            name: fields.next()?,
            rarity: fields.next()?.parse().ok()?,
            alphabet: fields.next()?,
        })
    };
    include_str!("../../../assets/language/languages.tsv").lines().filter_map(parse).collect()
});

impl Language {
    pub const ENGLISH: Self = Self(0);

    pub fn all() -> impl ExactSizeIterator<Item = Self> {
        (0..FACTS.len() as u8).map(Self)
    }

    /// By English name, or by a tag such as `pt-BR`.
    pub fn named(name: &str) -> Option<Self> {
        let name = name.trim().to_lowercase().replace('_', "-");
        let code = match name.split('-').next()? {
            "zh" if ["hant", "tw", "hk"].iter().any(|region| name.contains(region)) => "zh-tw",
            "chinese" => "zh",
            "nb" | "nn" => "no",
            code => code,
        };
        Self::all().find(|language| {
            language.facts().code == code || language.name().eq_ignore_ascii_case(&name)
        })
    }

    fn facts(self) -> &'static Facts {
        &FACTS[self.index()]
    }

    pub fn index(self) -> usize {
        self.0.into()
    }

    pub fn name(self) -> &'static str {
        self.facts().name
    }

    /// Whether it stands for several languages at once, as in a list of names. Those come last.
    pub fn is_mix(self) -> bool {
        static FIRST: LazyLock<usize> =
            LazyLock::new(|| FACTS.iter().take_while(|facts| facts.code != "mul").count());
        self.index() >= *FIRST
    }

    /// In bits: how much less often it turns up than the commonest languages.
    pub fn rarity(self) -> f32 {
        self.facts().rarity
    }

    /// The letters beyond ASCII that it cannot do without, as [`fold`] gives them.
    pub fn alphabet(self) -> &'static str {
        self.facts().alphabet
    }

    /// Whether its ordinary writing has `letter`. Any language's has ASCII.
    #[inline]
    pub fn has_letter(self, letter: char) -> bool {
        /// In bits: the most that such a letter costs, and such an ideograph or syllable.
        const MOST: [f32; 2] = [12.0, 17.0];
        letter.is_ascii()
            || RoughCosts::of_char(letter)(self) < MOST[usize::from(letter >= '\u{3040}')]
    }

    /// Whether the legacy encoding `charset` has its letters.
    pub fn is_written_in(self, charset: Charset) -> bool {
        static SUITED: LazyLock<Vec<u128>> = LazyLock::new(|| {
            let suited = |charset: Charset| {
                let mut letters: Vec<char> =
                    (0..=255).filter_map(|byte| charset.char_for(byte)).map(fold).collect();
                letters.sort_unstable();
                let is_held = |language: &Language| match charset.is_single_byte() {
                    true => language.alphabet().chars().all(|c| letters.binary_search(&c).is_ok()),
                    false => charset.languages().contains(language.name()),
                };
                Language::all().filter(is_held).fold(0, |set, language| set | 1 << language.index())
            };
            Charset::all().map(suited).collect()
        });
        SUITED[charset.index()] >> self.index() & 1 == 1
    }

    /// The cost of the letters and signs of `text`. [`Prepared::oddness`] comes on top.
    pub fn cost(self, text: &Prepared) -> f32 {
        let word = |(letters, as_foreign): &(Range<usize>, f32)| {
            self.word_cost(&text.letters[letters.clone()]).min(*as_foreign)
        };
        let sign = |&shape: &Shape| if shape.folded == ' ' { SPACE } else { self.alone(shape) };
        text.words.iter().map(word).chain(text.signs.iter().map(sign)).sum()
    }

    /// `word` ends with a space, unless it is cut.
    fn word_cost(self, word: &[Shape]) -> f32 {
        /// A longer word seldom comes again, and its cost might not fit.
        const LONGEST_REMEMBERED: usize = 24;
        // These are many and cheap, so they must not push the other answers out.
        static COSTS: AnswerTable = AnswerTable::new();
        if word.len() > LONGEST_REMEMBERED {
            return self.work_out_word_cost(word);
        }
        let key = word.iter().fold(GramKey::of(self.0), |key, shape| key.then(shape.folded));
        let in_steps = || (self.work_out_word_cost(word) * table::STEPS_PER_BIT) as u16;
        f32::from(COSTS.answer(key.fingerprint(), in_steps)) / table::STEPS_PER_BIT
    }

    /// It is a whole number of the model's steps.
    fn work_out_word_cost(self, word: &[Shape]) -> f32 {
        table::fetch(self.0, word.iter().map(|shape| shape.folded));
        let start = GramKey::of(self.0);
        // The keys of the last letter and of the last two, and the entry of those two.
        let (mut last, mut last_two) = ([start.then(' '); 2], PackedCost::default());
        let (mut steps, mut for_unseen) = (0, 0.0);
        for &shape in word {
            let keys = [start.then(shape.folded), last[0].then(shape.folded)];
            // A trigram needs its start to be known.
            let three = if last_two.exists() {
                last[1].then(shape.folded).find()
            } else {
                PackedCost::default()
            };
            let two = keys[1].find();
            steps += match (three.exists(), two.exists()) {
                (true, _) => three.cost(),
                (false, true) => last_two.backoff() + two.cost(),
                (false, false) => {
                    let one = keys[0].find();
                    for_unseen += if one.exists() { 0.0 } else { unseen(shape) };
                    last_two.backoff() + last[0].find().backoff() + one.cost()
                }
            };
            (last, last_two) = (keys, two);
        }
        steps as f32 / table::STEPS_PER_BIT + for_unseen
    }

    /// The cost of a character with no context.
    fn alone(self, shape: Shape) -> f32 {
        if shape.class == shape::Class::Junk {
            return shape.floor();
        }
        let own =
            GramKey::of(self.0).then(shape.folded).find().bits().unwrap_or_else(|| unseen(shape));
        // Interfaces and news have few prices and measures, so the text underrates such signs.
        if shape.is_letter() {
            own
        } else {
            own.min(shape.floor()) + if shape.folded.is_ascii() { 0.0 } else { FANCY_SIGN }
        }
    }
}

fn unseen(shape: Shape) -> f32 {
    let pooled = GramKey::of(table::POOLED).then(shape.folded).find().bits().unwrap_or(f32::MAX);
    FOREIGN_LETTER + pooled.min(shape.floor() - FLOOR_DISCOUNT)
}

/// A text made ready to be scored in several languages.
#[derive(Default)]
pub struct Prepared {
    letters: Vec<Shape>,
    /// Each word's place in `letters`, and its cost as a name from some other language.
    words: Vec<(Range<usize>, f32)>,
    signs: Vec<Shape>,
    /// The cost of its case, script changes and misplaced signs, which is the same in all.
    pub oddness: f32,
}

impl Prepared {
    pub fn new(text: &str) -> Self {
        let (mut prepared, space) = (Self::default(), Shape::of(' '));
        prepared.letters.reserve(text.len() + 1);
        prepared.signs.reserve(text.len() / 2);
        prepared.words.reserve(text.len() / 4);
        let mut recent = [space; 2];
        let (mut chars, mut before, mut signs) =
            (text.chars().peekable(), [' '; 2], signs::Signs::default());
        while let Some(c) = chars.next() {
            let is_elision = matches!(c, '\'' | '’')
                && recent[1].is_letter()
                && chars.peek().is_some_and(|&next| Shape::of(next).is_letter());
            let shape = Shape::of(if is_elision { APOSTROPHE } else { c });
            if shape.is_typographic() {
                prepared.oddness += signs.cost(before, c, chars.clone());
                prepared.end_word(recent[1].is_letter().then_some(space));
                (recent, before) = ([recent[1], space], [before[1], c]);
                continue;
            }
            prepared.oddness += shape::oddness(recent, shape, before[1]);
            if shape.is_letter() {
                prepared.letters.push(shape);
            } else {
                prepared.signs.push(shape);
                prepared.end_word(recent[1].is_letter().then_some(space));
            }
            (recent, before) = ([recent[1], shape], [before[1], c]);
        }
        prepared.end_word(None);
        prepared
    }

    fn end_word(&mut self, space: Option<Shape>) {
        static WESTERN: LazyLock<Option<Language>> =
            LazyLock::new(|| Language::all().find(|language| language.is_mix()));
        self.letters.extend(space);
        let word = self.words.last().map_or(0, |(earlier, _)| earlier.end)..self.letters.len();
        let letters = &self.letters[word.clone()];
        if let Some(first) = letters.first() {
            let as_foreign = WESTERN
                .filter(|_| first.is_latin())
                .map_or(f32::MAX, |mix| mix.word_cost(letters) + FOREIGN_WORD);
            self.words.push((word, as_foreign));
        }
    }
}

/// The language that `text` is likeliest in, and its cost there.
pub fn identify(text: &str) -> (Language, f32) {
    identify_prepared(text, &Prepared::new(text))
}

/// The same, for a caller that has `prepared` the text.
pub fn identify_prepared(text: &str, prepared: &Prepared) -> (Language, f32) {
    let scored = RoughCosts::of(text)
        .cheapest(5)
        .into_iter()
        .map(|language| (language, language.cost(prepared) + language.rarity() + prepared.oddness));
    scored.min_by(|one, other| one.1.total_cmp(&other.1)).unwrap_or((Language::ENGLISH, 0.0))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn languages_are_told_apart() {
        assert!((60..=LANES).contains(&Language::all().count()));
        for (text, name) in [
            ("Dziękuję, poproszę herbatę z cytryną", "Polish"),
            ("Будь ласка, дайте їй чаю з лимоном", "Ukrainian"),
            ("मुझे अदरक वाली चाय पसंद है", "Hindi"),
            ("எனக்கு தேநீர் வேண்டும்", "Tamil"),
            ("お茶をもう一杯ください", "Japanese"),
        ] {
            assert_eq!(identify(text).0.name(), name);
        }
        assert_eq!(Language::named("zh-Hant-HK"), Language::named("traditional chinese"));
    }

    #[test]
    fn a_word_costs_the_same_when_it_is_remembered() {
        for word in ["Käse ", "чайник ", "ŋɔ̃ʘ", "𝓉ea ", &"𐐀".repeat(24)] {
            let word = Vec::from_iter(word.chars().map(Shape::of));
            for language in Language::all().chain(Language::all()) {
                assert_eq!(language.word_cost(&word), language.work_out_word_cost(&word));
            }
        }
    }

    #[test]
    fn odd_case_signs_and_scripts_inside_a_word_cost_more() {
        for (real, odd) in
            [("Käse", "KÄse"), ("„Käse", "Kä„se"), ("чайник", "чaйник"), ("cafe°", "ca°fe")]
        {
            assert!(identify(real).1 + 5.0 < identify(odd).1, "{real}");
        }
    }
}
