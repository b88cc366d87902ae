//! Letters of one script that pass for those of another, inside a word.

use std::collections::HashMap;
use std::sync::LazyLock;

use icu_properties::props::Script;

use super::script;
use crate::base::span::start_in;

const ALPHABETS: [(Script, [std::ops::RangeInclusive<char>; 2]); 3] = [
    (Script::Latin, ['A'..='Z', 'a'..='z']),
    (Script::Cyrillic, ['А'..='я', 'Ѐ'..='ј']),
    (Script::Greek, ['Α'..='Ω', 'ο'..='ο']),
];

/// For a letter and an alphabet, its double there. Small Greek letters are symbols, and stay out.
static TWINS: LazyLock<HashMap<(char, usize), char>> = LazyLock::new(|| {
    let shape = |c: char| {
        (unicode_security::skeleton(&c.to_string()).collect::<String>(), c.is_uppercase())
    };
    let letters = ALPHABETS
        .iter()
        .enumerate()
        .flat_map(|(place, (_, ranges))| ranges.iter().cloned().flatten().map(move |c| (place, c)));
    let letters: Vec<_> = letters.map(|(place, c)| (place, c, shape(c))).collect();
    let mut twins = HashMap::new();
    for (own, c, shape) in &letters {
        for (place, twin, _) in
            letters.iter().filter(|(place, _, other)| place != own && other == shape)
        {
            twins.entry((*c, *place)).or_insert(*twin);
        }
    }
    twins
});

/// Each intruder with its index, and the letter that it passes for.
pub fn intruders(text: &str) -> Vec<(usize, char, char)> {
    let mut found = Vec::new();
    for word in
        text.split(|c: char| !c.is_alphabetic()).filter(|word| word.len() > 3 && !word.is_ascii())
    {
        let alphabet = |c: char| ALPHABETS.iter().position(|(own, _)| *own == script(c));
        let mut counts = [0; ALPHABETS.len()];
        word.chars().filter_map(alphabet).for_each(|place| counts[place] += 1);
        if counts.iter().filter(|&&count| count > 0).count() < 2 {
            continue;
        }
        let start = start_in(text, word);
        let all_as = |place: usize| {
            let others =
                word.char_indices().filter(|&(_, c)| alphabet(c).is_some_and(|own| own != place));
            others
                .map(|(index, c)| Some((start + index, c, *TWINS.get(&(c, place))?)))
                .collect::<Option<Vec<_>>>()
        };
        let fewest = (0..ALPHABETS.len())
            .filter(|&place| counts[place] > 0)
            .filter_map(all_as)
            .min_by_key(Vec::len);
        found.extend(
            fewest
                .filter(|intruders| intruders.len() * 2 <= word.chars().count())
                .into_iter()
                .flatten(),
        );
    }
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_intruder_is_found_in_either_direction() {
        assert_eq!(intruders("my p\u{430}ypal"), [(4, '\u{430}', 'a')]);
        assert_eq!(intruders("Mосква"), [(0, 'M', 'М')]);
    }

    #[test]
    fn words_that_mix_scripts_openly_are_left_alone() {
        assert_eq!(intruders("5 μm, Δt, αHelix, iPhoneы, IT-отдел, Tシャツ, kΩm"), []);
    }
}
