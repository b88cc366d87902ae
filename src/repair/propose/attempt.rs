//! One misreading, undone wherever in a text it can be.

use crate::read::charset::Charset;
use crate::repair::Misreading;
use crate::repair::edit::{self, Edit, Fidelity};

#[derive(Clone)]
pub(in crate::repair) struct Attempt {
    pub misreading: Misreading,
    /// In bits: how much rarer the misreading is than the classic.
    pub rarity: f32,
    pub edits: Vec<Edit>,
    /// The places beyond ASCII that it cannot explain.
    pub strays: usize,
    /// The words that it could change, and leaves because they read better as they are.
    pub spared: usize,
    /// Whether it supposes that bytes were dropped without a mark.
    pub has_drops: bool,
}

impl Attempt {
    pub fn new(misreading: Misreading, rarity: f32) -> Self {
        Self { misreading, rarity, edits: Vec::new(), strays: 0, spared: 0, has_drops: false }
    }

    pub fn result(&self, text: &str) -> String {
        edit::apply(text, 0..text.len(), &self.edits)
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
        matches!(self.misreading.written_as, Charset::UTF_8 | Charset::CESU_8) && !self.is_wide()
    }

    pub fn is_wide(&self) -> bool {
        self.misreading.read_as.code_unit() > 1 || self.misreading.written_as.code_unit() > 1
    }
}
