//! How the open input is read, and how else it could be.

use std::sync::Arc;

use super::looking::{Looked, Looking};
use crate::identify::detect::{EncodingCandidate, Readings};
use crate::identify::evidence::Circumstances;
use crate::identify::request::Opened;
use crate::read::charset::{Charset, Mix, Reader};
use crate::read::input::Input;

pub struct Decoding {
    pub(super) opened: Opened,
    pub readings: Readings,
    pub candidates: Vec<EncodingCandidate>,
    /// A second reading, shown under the first.
    pub pinned: Option<Reader>,
    pub(super) looking: Looking,
}

impl Decoding {
    pub(super) fn start(input: Input, given: &Circumstances, chosen: Option<Charset>) -> Self {
        let (looking, Looked { document, readings, candidates }) = Looking::start(input, given);
        Self {
            opened: Opened::new(Arc::new(document), chosen),
            readings,
            candidates,
            pinned: None,
            looking,
        }
    }

    pub(super) fn adopt(&mut self, Looked { document, readings, candidates }: Looked) {
        self.opened = Opened::new(Arc::new(document), self.opened.chosen);
        self.readings = readings;
        self.candidates = candidates;
    }

    /// `None` follows the best reading.
    pub(super) fn choose(&mut self, chosen: Option<Charset>) {
        self.opened = Opened::new(Arc::clone(&self.opened.document), chosen);
    }

    pub(super) fn pin(&mut self, charset: Option<Charset>) {
        self.pinned =
            charset.map(|charset| Reader::new(self.opened.reader.source().clone(), charset));
    }
}

/// The encodings that `reader` uses. The same bytes give the same text for as long as these stay.
pub(super) fn encodings(reader: &Reader) -> (Charset, Option<String>) {
    (reader.charset(), reader.mix().map(Mix::names))
}
