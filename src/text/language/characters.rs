//! What any clean text costs in bits, in a known language or not: faces, formulas and all.
//!
//! Characters fall into classes that stand in the same places. The model knows which classes follow
//! which, and how common each character is in its class.

use super::shape::Shape;

/// Made by `tools/training/train_characters.py`: each character's class, its cost in that class,
/// and the cost of each class after two others.
static MODEL: &[u8; 2 * CHARACTERS + CLASSES.pow(3)] =
    include_bytes!("../../../assets/language/characters.bin");
const CHARACTERS: usize = 0x20000;
const CLASSES: usize = 85;
const STEPS_PER_BIT: f32 = 8.0;
/// The class of a line end, which also stands before and after a text.
const EDGE: usize = 0;
/// The last two classes are the letters and marks of all scripts that have no class of their own.
const OTHER_SCRIPTS: usize = CLASSES - 2;
/// For one of those, once the text has shown which script it is in, and on top for leaving it.
const IN_SAME_SCRIPT: f32 = 5.5;
const SCRIPT_CHANGE: f32 = 4.0;
/// A character beyond ASCII can be drawn from those before it, for this and its share among them.
const RECURRENCE: f32 = 3.0;
/// And one that has just come twice is cheap, whatever it is.
const THIRD_IN_A_ROW: f32 = 1.5;

fn place(c: char) -> usize {
    (c as usize).min(CHARACTERS - 1)
}

fn class(c: char) -> usize {
    MODEL[place(c)].into()
}

/// Costs the characters of one text in turn.
struct CharacterCosts {
    classes: [usize; 2],
    /// The page of the last character from one of the other scripts.
    script: Option<u32>,
}

impl CharacterCosts {
    fn cost(&mut self, c: char) -> f32 {
        let ([earlier, before], this) = (self.classes, class(c));
        self.classes = [before, this];
        let of_class = MODEL[2 * CHARACTERS + (earlier * CLASSES + before) * CLASSES + this];
        let mut within = f32::from(MODEL[CHARACTERS + place(c)]) / STEPS_PER_BIT;
        if this >= OTHER_SCRIPTS {
            let page = u32::from(c) >> 7;
            within = match self.script.replace(page) {
                Some(last) if last.abs_diff(page) <= 1 => within.min(IN_SAME_SCRIPT),
                Some(_) => within + SCRIPT_CHANGE,
                None => within,
            };
        }
        f32::from(of_class) / STEPS_PER_BIT + within
    }
}

/// The cost of `text` as a line of its own. U+FFFD says nothing about it, and is passed over.
pub fn character_cost(text: &str) -> f32 {
    costs(text).0
}

/// How much less the letters of `text` cost for coming again.
pub(super) fn saved_by_repeats(text: &str) -> f32 {
    costs(text).1
}

fn costs(text: &str) -> (f32, f32) {
    let mut walk = CharacterCosts { classes: [EDGE; 2], script: None };
    // How often each character has come. One that shares a slot with another starts again.
    let (mut seen, mut beyond_ascii) = ([('\0', 0_u32); 128], 0_u32);
    let (mut total, mut saved, mut recent) = (0.0, 0.0, ['\n'; 2]);
    for c in text.trim_ascii().chars().filter(|&c| c != '\u{FFFD}').chain(['\n']) {
        let first_time = walk.cost(c);
        let mut cost = first_time;
        if !c.is_ascii() {
            let slot = &mut seen[(c as usize ^ c as usize >> 7) % 128];
            let times = if slot.0 == c { slot.1 } else { 0 };
            if times > 0 {
                cost = cost.min(RECURRENCE + ((beyond_ascii + 1) as f32 / times as f32).log2());
            }
            *slot = (c, times + 1);
            beyond_ascii += 1;
        }
        if recent == [c; 2] {
            cost = cost.min(THIRD_IN_A_ROW);
        }
        if cost < first_time && Shape::of(c).is_letter() {
            saved += first_time - cost;
        }
        total += cost;
        recent = [recent[1], c];
    }
    (total, saved)
}

/// The cost of a sign in its place, in a text whose words are paid for by a language.
pub(super) fn sign_cost(before: [char; 2], sign: char, next: char) -> f32 {
    let [earlier, before] = before.map(class);
    let of_class = |classes: [usize; 2], this: char| {
        let at = (classes[0] * CLASSES + classes[1]) * CLASSES + class(this);
        f32::from(MODEL[2 * CHARACTERS + at]) / STEPS_PER_BIT
    };
    let own = CharacterCosts { classes: [earlier, before], script: None }.cost(sign);
    let for_next = of_class([before, class(sign)], next);
    let as_after_space = of_class([before, class(' ')], next);
    own + match Shape::of(next).is_letter() || next.is_ascii_digit() {
        true => for_next - as_after_space,
        false if next == ' ' => for_next,
        false => 0.0,
    }
}

/// The cost of a word's folded letters and its end, after another word in its script.
pub(super) fn word_cost(word: &[Shape]) -> f32 {
    let first = word[0].folded;
    let mut walk =
        CharacterCosts { classes: [class(first), class(' ')], script: Some(u32::from(first) >> 7) };
    word.iter().map(|shape| walk.cost(shape.folded)).sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn signs_are_cheap_in_their_usual_places() {
        for (usual, odd) in [("can’t", "can‹t"), ("“tea”", "”tea„"), ("a ≤ b", "a ╬ b")]
        {
            assert!(character_cost(usual) + 5.0 < character_cost(odd), "{usual}");
        }
    }

    #[test]
    fn a_character_said_again_adds_little() {
        assert!(character_cost("ㅎㅎㅎㅎㅎㅎ") < character_cost("ㅎㄷㅁㅇㅂㅈ") - 15.0);
    }

    #[test]
    fn any_script_is_plausible_if_a_text_keeps_to_it() {
        assert!(character_cost("ꕙꔤꕮꕞ") + 30.0 < character_cost("ꕙᏣߊⴰ"));
    }
}
