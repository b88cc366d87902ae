//! Undoing a chain that is known already.

use crate::repair::{Chain, Layer};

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

impl Chain {
    /// Replays the repair. `None` if `garbled` cannot have come about this way, or has lost a byte.
    pub fn undo(&self, garbled: &str) -> Option<String> {
        self.0.iter().try_fold(garbled.to_owned(), |text, layer| layer.undo(&text))
    }
}
