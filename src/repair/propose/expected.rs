//! The chain that leads to a word that the user expects, found by garbling that word every way.

use crate::read::charset::Charset;
use crate::repair::edit::{Edit, Fidelity};
use crate::repair::mixups::{LEGACY_READERS, UTF8_READERS};
use crate::repair::propose::words::telling_words;
use crate::repair::{Chain, Diagnosis, Layer, Misreading, Repair};
use crate::text::unicode::capitalised;

/// In bits: any two encodings up to this rarity are tried as a pair.
const RAREST: f32 = 4.0;

#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct ExpectedWord {
    pub chain: Chain,
    /// The word as the text has it. Empty if the user has named the chain instead.
    pub garbled: String,
}

impl ExpectedWord {
    /// The shortest and likeliest chain by which `text` has `word`, in any of its usual cases.
    pub fn find(word: &str, text: &str) -> Option<Self> {
        let over_utf8 =
            UTF8_READERS.map(|(read_as, _)| Misreading { written_as: Charset::UTF_8, read_as });
        let over_utf8 = || {
            over_utf8
                .into_iter()
                .chain([Misreading { written_as: Charset::UTF_8, read_as: Charset::LATIN_1 }])
        };
        let usual = LEGACY_READERS.iter().flat_map(|reader| {
            reader
                .written_as
                .iter()
                .map(|&(written_as, _)| Misreading { written_as, read_as: reader.read_as })
        });
        let common = || {
            Charset::all().filter(|charset| {
                charset.rarity().is_some_and(|rarity| rarity <= RAREST) && !charset.is_ebcdic()
            })
        };
        let any = common()
            .flat_map(|read_as| common().map(move |written_as| Misreading { written_as, read_as }));
        let lower = word.to_lowercase();
        let mut forms = vec![word.to_owned(), capitalised(&lower), lower, word.to_uppercase()];
        forms.retain(|form| !form.is_ascii());
        let mut reached: Vec<_> =
            forms.into_iter().map(|garbled| Self { chain: Chain::default(), garbled }).collect();
        let mut misreadings: Vec<_> = over_utf8().chain(usual).chain(any).collect();
        for outer_readers in [usize::MAX, 1, 0] {
            let mut seen = std::collections::HashSet::new();
            let further = misreadings.iter().flat_map(|&misreading| {
                reached.iter().filter_map(move |expected| expected.further(misreading))
            });
            reached = further.filter(|expected| seen.insert(expected.garbled.clone())).collect();
            if let Some(found) = reached.iter().find(|expected| text.contains(&expected.garbled)) {
                return Some(found.clone());
            }
            reached.truncate(200);
            misreadings = over_utf8().take(outer_readers).collect();
        }
        None
    }

    fn further(&self, misreading: Misreading) -> Option<Self> {
        let garbled =
            misreading.garble(&self.garbled).filter(|garbled| *garbled != self.garbled)?;
        Some(Self {
            chain: Chain([&[Layer::Misread(misreading)], &self.chain.0[..]].concat()),
            garbled,
        })
    }

    /// For a pair of encodings that the user has picked, which then holds for every word.
    pub fn by_hand(pair: Misreading) -> Self {
        Self { chain: Chain(vec![Layer::Misread(pair)]), garbled: String::new() }
    }

    pub fn pair(&self) -> Option<Misreading> {
        self.chain.misreadings().next().filter(|_| self.garbled.is_empty())
    }

    /// The chain, undone on every word that allows it.
    pub fn repair(&self, text: &str) -> Option<Repair> {
        let undone = telling_words(text).into_iter().filter_map(|range| {
            let garbled = &text[range.clone()];
            let text = self.chain.undo(garbled).filter(|undone| undone != garbled)?;
            Some(Edit { range, text, fidelity: Fidelity::Exact, chain: self.chain.clone() })
        });
        Repair::of(undone.collect())
    }

    /// Where `text` has the word and the sure repair would not bring it out, the user knows better.
    pub fn overrule(&self, text: &str, diagnosis: &mut Diagnosis) {
        let word = text.contains(&self.garbled).then(|| self.chain.undo(&self.garbled)).flatten();
        let is_brought_out = |word: &String| {
            !word.is_empty()
                && diagnosis.sure.as_ref().is_some_and(|sure| sure.result(text).contains(word))
        };
        if word.is_some_and(|word| !is_brought_out(&word)) {
            diagnosis.offers.retain(|offer| offer.chain != self.chain);
            diagnosis.sure = self.repair(text);
        }
    }
}
