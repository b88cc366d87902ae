//! What happened to a text, one layer at a time.

use serde::{Deserialize, Serialize};

use super::{Alteration, Mangling};
use crate::read::font::Font;
use crate::repair::propose::escapes::Escape;
use crate::text::misreading::Misreading;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Layer {
    Misread(Misreading),
    Escaped {
        escaped_as: Escape,
    },
    /// Typed in a legacy font.
    Font {
        font: Font,
    },
    /// What was done to the misreading that comes next in the chain.
    Altered {
        altered_by: Alteration,
    },
    Mangled {
        mangled_by: Mangling,
    },
}

impl Layer {
    pub fn undo(self, garbled: &str) -> Option<String> {
        match self {
            Self::Misread(misreading) => misreading.undo(garbled),
            Self::Escaped { escaped_as } => Some(escaped_as.undo(garbled)),
            Self::Font { font } => Some(font.convert(garbled)),
            Self::Mangled { mangled_by } => mangled_by.undo(garbled),
            // It takes the words around a character to tell which byte it was.
            Self::Altered { .. } => None,
        }
    }
}

/// The layers in the order in which they come off: the latest first.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Chain(pub Vec<Layer>);

impl Chain {
    /// Replays the repair. `None` if `garbled` cannot have come about this way, or has lost a byte.
    pub fn undo(&self, garbled: &str) -> Option<String> {
        self.0.iter().try_fold(garbled.to_owned(), |text, layer| layer.undo(&text))
    }

    pub fn has_escapes(&self) -> bool {
        self.0.iter().any(|layer| matches!(layer, Layer::Escaped { .. }))
    }

    pub fn has_font(&self) -> bool {
        self.0.iter().any(|layer| matches!(layer, Layer::Font { .. }))
    }

    pub fn misreadings(&self) -> impl Iterator<Item = Misreading> {
        self.0.iter().filter_map(|layer| match layer {
            Layer::Misread(misreading) => Some(*misreading),
            _ => None,
        })
    }
}
