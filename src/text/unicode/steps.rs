//! The cleaning steps by name. `clean` and the export carry them out.

use std::ops::{Index, IndexMut};

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Step {
    Invisible,
    SoftHyphens,
    #[serde(rename = "bidi")]
    BidiMarks,
    Spaces,
    #[serde(rename = "pdf")]
    DrawnForms,
    Lookalikes,
    Nfc,
    Nfkc,
    Trim,
    LineEnds,
    EmptyRows,
    TitleRows,
    RepeatedHeaders,
}

impl Step {
    /// In the order in which they run: dropping a character can bring a mark to its letter.
    pub const ALL: [Self; 13] = [
        Self::Invisible,
        Self::SoftHyphens,
        Self::BidiMarks,
        Self::Spaces,
        Self::DrawnForms,
        Self::Lookalikes,
        Self::Nfc,
        Self::Nfkc,
        Self::Trim,
        Self::LineEnds,
        Self::EmptyRows,
        Self::TitleRows,
        Self::RepeatedHeaders,
    ];

    pub(super) const fn bit(self) -> u16 {
        1 << self as u16
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Steps(pub(super) u16);

impl Steps {
    pub fn usual() -> Self {
        [Step::Invisible, Step::Spaces, Step::Nfc, Step::EmptyRows].into_iter().collect()
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub fn bits(self) -> u16 {
        self.0
    }

    pub fn from_bits(bits: u16) -> Self {
        Self(bits)
    }

    pub fn overlap(self, other: Self) -> bool {
        self.0 & other.0 != 0 || self.has(Step::Nfc) && other.has(Step::Nfc)
    }

    /// NFKC includes NFC.
    pub fn has(self, step: Step) -> bool {
        self.0 & step.bit() != 0 || step == Step::Nfc && self.has(Step::Nfkc)
    }

    pub fn with(self, step: Step, is_on: bool) -> Self {
        Self(if is_on { self.0 | step.bit() } else { self.0 & !step.bit() })
    }
}

impl FromIterator<Step> for Steps {
    fn from_iter<I: IntoIterator<Item = Step>>(chosen: I) -> Self {
        chosen.into_iter().fold(Self::default(), |steps, step| steps.with(step, true))
    }
}

/// How many things each step changes, or would change if it were on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Counts([u64; Step::ALL.len()]);

impl Index<Step> for Counts {
    type Output = u64;

    fn index(&self, step: Step) -> &u64 {
        &self.0[step as usize]
    }
}

impl IndexMut<Step> for Counts {
    fn index_mut(&mut self, step: Step) -> &mut u64 {
        &mut self.0[step as usize]
    }
}
