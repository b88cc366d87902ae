//! One explanation, undone wherever in a text it can be.

use crate::read::charset::Charset;
use crate::repair::edit::{self, Edit, Fidelity};
use crate::repair::{Alteration, Layer, Misreading};

#[derive(Clone)]
pub(in crate::repair) struct Attempt {
    pub layer: Layer,
    /// What was done to the text after that.
    pub altered_by: Option<Alteration>,
    /// In bits: how much rarer it is than the commonest of its kind.
    pub rarity: f32,
    /// In bits: what speaks for it that only its own kind knows of.
    pub evidence: f32,
    pub edits: Vec<Edit>,
    /// The places beyond ASCII that it cannot explain.
    pub strays: usize,
    /// The words that it could change, and leaves because they read better as they are.
    pub spared: usize,
    /// Whether it supposes that bytes were dropped without a mark.
    pub has_drops: bool,
    /// Whether other originals fit as well, however likely the explanation is.
    pub is_a_guess: bool,
}

impl Attempt {
    pub fn new(misreading: Misreading, rarity: f32) -> Self {
        Self {
            rarity,
            is_a_guess: false,
            ..Self::guess(Layer::Misread(misreading), Vec::new(), 0.0)
        }
    }

    pub fn guess(layer: Layer, edits: Vec<Edit>, evidence: f32) -> Self {
        Self {
            layer,
            altered_by: None,
            rarity: 0.0,
            evidence,
            edits,
            strays: 0,
            spared: 0,
            has_drops: false,
            is_a_guess: true,
        }
    }

    pub fn misreading(&self) -> Option<Misreading> {
        match self.layer {
            Layer::Misread(misreading) => Some(misreading),
            _ => None,
        }
    }

    /// Whether it was read in an encoding that has one byte for each character.
    pub fn was_read_bytewise(&self) -> bool {
        self.misreading().is_none_or(|misreading| misreading.read_as.is_single_byte())
    }

    pub fn result(&self, text: &str) -> String {
        edit::apply(text, 0..text.len(), &self.edits)
    }

    /// Its edits, each with the chain that it undoes.
    pub fn labelled(&self, text: &str) -> Vec<Edit> {
        let garbled = self.edits.iter().map(|edit| &text[edit.range.clone()]);
        let named = self.misreading().map(|misreading| misreading.named_for(garbled));
        let mut edits = self.edits.clone();
        edit::label(&mut edits, named.map_or(self.layer, Layer::Misread));
        if let Some(altered_by) = self.altered_by {
            edits.iter_mut().for_each(|edit| edit.chain.0.insert(0, Layer::Altered { altered_by }));
        }
        edits
    }

    pub fn having(&self, fidelity: Fidelity) -> impl Iterator<Item = &Edit> {
        self.edits.iter().filter(move |edit| edit.fidelity == fidelity)
    }

    /// How much of the text it explains without doubt.
    pub fn bytes(&self) -> usize {
        self.having(Fidelity::Exact).map(|edit| edit.range.len()).sum()
    }

    pub fn is_whole(&self) -> bool {
        self.strays == 0 && self.spared == 0 && self.bytes() > 0
    }

    /// Whether the bytes had to be valid UTF-8, which few are by chance.
    pub fn has_structure(&self) -> bool {
        let written_as = self.misreading().map(|misreading| misreading.written_as);
        matches!(written_as, Some(Charset::UTF_8 | Charset::CESU_8)) && !self.is_wide()
    }

    pub fn is_wide(&self) -> bool {
        self.misreading()
            .is_some_and(|both| both.read_as.code_unit() > 1 || both.written_as.code_unit() > 1)
    }
}
