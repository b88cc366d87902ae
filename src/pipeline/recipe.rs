//! The choices that turn a source into an export.

use crate::document::Document;
use crate::evidence::Media;
use crate::repair::Reach;
use crate::span::Span;
use crate::unicode::clean::{self, Steps};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Text,
    Csv,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Recipe {
    pub format: Format,
    pub bom: bool,
    pub repair: bool,
    pub cleaning: Steps,
    /// Whether the document is Chinese, Japanese or Korean, so that its wide spaces belong.
    pub is_cjk: bool,
    /// Put `'` before cells that look like formulas.
    pub guard: bool,
    /// The kind of document whose declaration is to say UTF-8, if any.
    pub declaration: Option<Media>,
    /// Consent to U+FFFD for what cannot be decoded or is already lost.
    pub allow_loss: bool,
    /// Detected, if `None`.
    pub input_separator: Option<u8>,
    /// If `None`: a semicolon where the input has one, else a comma.
    pub separator: Option<u8>,
}

impl Recipe {
    /// The defaults for `document`, in `format` or else the one that suits it.
    pub fn usual(document: &Document, format: Option<Format>) -> Self {
        let format = format.unwrap_or(if document.is_table() { Format::Csv } else { Format::Text });
        let media = document.ladder.media;
        let start =
            document.reading(None).decode(&document.source().peek(Span::at(0, 4 << 10))).text;
        let is_code = media.is_code() && format == Format::Text;
        Self {
            format,
            bom: format == Format::Csv,
            repair: true,
            cleaning: if is_code { Steps::default() } else { Steps::usual() },
            is_cjk: clean::has_cjk(&start),
            guard: true,
            declaration: media.own_declaration().map(|_| media),
            allow_loss: false,
            input_separator: None,
            separator: None,
        }
    }

    pub(super) fn reach(&self) -> Reach {
        match (self.repair, self.allow_loss) {
            (false, _) => Reach::Nothing,
            (true, false) => Reach::Sure,
            (true, true) => Reach::MarkingLoss,
        }
    }
}
