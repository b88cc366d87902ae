//! What happened to a text, one layer at a time.

use serde::{Deserialize, Serialize};

use crate::read::font::Font;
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

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Alteration {
    Lowercased,
    Uppercased,
    Titlecased,
    Nfkc,
    PlainQuotes,
    NoAccents,
    PlainBoxes,
    Trimmed,
    NoControls,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Mangling {
    LowBytes,
    NoEscapeBytes,
    VisualOrder,
    SpacingAccents,
    GlyphNumbers,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Escape {
    Percent,
    Entity,
    Backslash,
    /// Python's `\udcc3\udca9`, for bytes that it could not decode.
    SurrogateBytes,
    EncodedWord,
    QuotedPrintable,
    /// `<D0><BF>`, as `less` and Git show bytes.
    AngleBytes,
    /// `<U+0430>`, as R writes characters.
    AngleCodePoint,
    /// `u00e9`.
    LostBackslash,
    ImapUtf7,
    /// `+AOk-`.
    Utf7,
    /// `M-CM-)`, as `cat -v` and syslog show bytes.
    MetaKeys,
    /// `&amp;` and `&#39;`, in a value that is no markup.
    MarkupEntity,
}

/// The layers in the order in which they come off: the latest first.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Chain(pub Vec<Layer>);

impl Chain {
    pub fn has_escapes(&self) -> bool {
        self.0.iter().any(|layer| matches!(layer, Layer::Escaped { .. }))
    }

    /// Whether it has escapes that nobody writes on purpose, even in a document or a log.
    pub fn has_stray_escapes(&self) -> bool {
        let strays = [Escape::MetaKeys, Escape::Utf7, Escape::EncodedWord];
        strays.into_iter().any(|escaped_as| self.0.contains(&Layer::Escaped { escaped_as }))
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
