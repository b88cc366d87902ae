//! How much a text is made of real words: what knowing its language saves, in bits.

use super::shape::Shape;
use super::{APOSTROPHE, LANES, Language, RoughCosts, characters};

/// The most that one word counts against a language. Any text may have a foreign word.
const FOREIGN_WORD: f32 = 7.0;
/// The plain words of a line count this much for or against a language, and no more than this.
const CONTEXT_SHARE: f32 = 0.6;
const MOST_FROM_CONTEXT: f32 = 6.0;
/// For a language in another alphabet, in a line that has plain words.
const BESIDE_PLAIN_WORDS: f32 = 3.0;
const CONTEXT_BYTES: usize = 64;
/// A short text says less about its language, so more are tried.
const LANGUAGES_TRIED: usize = 3;
const LANGUAGES_TRIED_IF_SHORT: usize = 6;
/// A language is tried if its rough cost is within this factor of the best, and this many bits more.
const REACH_FACTOR: f32 = 1.3;
const REACH: f32 = 12.0;

#[derive(Clone, Copy)]
pub struct WordFit {
    pub language: Language,
    /// Against the model of characters. Below zero, the letters make no words of any language.
    pub saving: f32,
}

/// The runs of letters in a text, each ending with a space.
struct Words {
    words: Vec<(Vec<Shape>, f32)>,
    rough: RoughCosts,
    letters: usize,
    /// What the model of characters saves on repeats. A language has to save more than that.
    by_repeats: f32,
}

impl Words {
    fn of(text: &str) -> Self {
        let mut found = Self {
            words: Vec::new(),
            rough: RoughCosts::default().with(text.chars().filter(|&c| Shape::of(c).is_letter())),
            letters: 0,
            by_repeats: characters::saved_by_repeats(text),
        };
        let mut word: Vec<Shape> = Vec::new();
        let mut chars = text.chars().filter(|&c| c != '\u{FFFD}').chain([' ']).peekable();
        while let Some(c) = chars.next() {
            let shape = Shape::of(c);
            if shape.is_letter() {
                found.letters += 1;
                word.push(shape);
            } else if !word.is_empty() {
                // The model of characters has no such letter, so an elision is two words to both.
                let is_elided = matches!(c, '\'' | '’') && chars.peek().is_some_and(|&c| c != ' ');
                word.push(Shape::of(' '));
                let as_characters = characters::word_cost(&word).min(most_for_a_word(&word));
                if is_elided {
                    word.pop();
                    word.push(Shape::of(APOSTROPHE));
                }
                found.words.push((std::mem::take(&mut word), as_characters));
            }
        }
        found
    }

    fn saving(&self, language: Language) -> f32 {
        let of_word = |(word, as_characters): &(Vec<Shape>, f32)| {
            (as_characters - language.word_cost(word)).max(-FOREIGN_WORD)
        };
        let saving: f32 = self.words.iter().map(of_word).sum();
        (saving - self.by_repeats).max(saving.min(0.0))
    }
}

/// A language also finds a run of accents cheaper than the model of characters does, but that makes
/// it no word. So a word saves only from this cost down.
fn most_for_a_word(word: &[Shape]) -> f32 {
    const FOR_ANY: f32 = 10.0;
    const LETTER: f32 = 5.5;
    const IDEOGRAPH: f32 = 16.0;
    let each = |shape: &Shape| if shape.folded >= '\u{3040}' { IDEOGRAPH } else { LETTER };
    FOR_ANY + word.iter().map(each).sum::<f32>()
}

/// Judges words as parts of one line, whose plain words speak for some languages.
pub struct WordJudge<'a> {
    line: &'a str,
    context: Option<PlainWords>,
    against: [Option<f32>; LANES],
}

impl<'a> WordJudge<'a> {
    pub fn new(line: &'a str) -> Self {
        Self { line, context: None, against: [None; LANES] }
    }

    /// In the language that suits `text` best.
    pub fn fit(&mut self, text: &str) -> WordFit {
        let words = Words::of(text);
        let mut best = WordFit { language: Language::ENGLISH, saving: 0.0 };
        if words.letters == 0 {
            return best;
        }
        best.saving = f32::MIN;
        let tried = if words.letters < 24 { LANGUAGES_TRIED_IF_SHORT } else { LANGUAGES_TRIED };
        // In another script, no language comes near.
        let limit = words.rough.lowest() * REACH_FACTOR + REACH;
        let mut languages = words.rough.cheapest(tried);
        let of_line = self.context().language;
        languages.extend((!languages.contains(&of_line)).then_some(of_line));
        for language in languages {
            if words.rough.cost(language) < limit {
                let saving = words.saving(language) - language.rarity() - self.against(language);
                if saving > best.saving {
                    best = WordFit { language, saving };
                }
            }
        }
        best
    }

    fn context(&mut self) -> &PlainWords {
        self.context.get_or_insert_with(|| context(self.line))
    }

    fn against(&mut self, language: Language) -> f32 {
        let PlainWords { plain, saving: most, .. } =
            self.context.get_or_insert_with(|| context(self.line));
        if plain.letters == 0 {
            return 0.0;
        }
        if language.alphabet().starts_with(|c| c > '\u{300}') {
            return BESIDE_PLAIN_WORDS;
        }
        *self.against[language.index()].get_or_insert_with(|| {
            ((*most - plain.saving(language)) * CONTEXT_SHARE).clamp(0.0, MOST_FROM_CONTEXT)
        })
    }
}

/// What knowing that `text` is in `language` saves.
pub fn saving_in(language: Language, text: &str) -> f32 {
    Words::of(text).saving(language)
}

/// The plain words of a line, the language that suits them, and their saving in it.
struct PlainWords {
    plain: Words,
    language: Language,
    saving: f32,
}

fn context(line: &str) -> PlainWords {
    let is_plain = |word: &&str| word.len() > 1 && word.bytes().all(|b| b.is_ascii_alphabetic());
    let mut plain = String::new();
    for word in line.split(|c: char| c < '@' && !c.is_ascii_digit()).filter(is_plain) {
        if plain.len() + word.len() > CONTEXT_BYTES {
            break;
        }
        plain.extend([word, " "]);
    }
    let words = Words::of(&plain);
    let likely =
        words.rough.cheapest(LANGUAGES_TRIED_IF_SHORT).into_iter().chain([Language::ENGLISH]);
    let savings = likely.map(|language| (language, words.saving(language)));
    let (language, saving) =
        savings.max_by(|one, other| one.1.total_cmp(&other.1)).unwrap_or((Language::ENGLISH, 0.0));
    PlainWords { plain: words, language, saving }
}
