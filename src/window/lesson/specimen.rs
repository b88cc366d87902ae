//! A lesson's sample: a text, and how it becomes bytes.

use crate::base::span::Span;
use crate::read::charset::Charset;
use crate::repair::Misreading;
use crate::window::playground::{Playground, WrittenBytes};

pub(super) const PADDING: &str = "{padding}";

#[derive(Debug)]
pub struct Specimen {
    /// Its extension tells the kind of text, as a file's does.
    pub name: String,
    pub text: String,
    pub header: Option<String>,
    /// What happens to the text before it is saved.
    pub garble: Vec<Misreading>,
    pub encoding: Charset,
}

impl Specimen {
    pub fn bytes(&self, padding: u16) -> Vec<u8> {
        self.saved(&self.text, padding)
    }

    /// The bytes that the first `part` of the text has become.
    pub fn span_of(&self, part: &str, padding: u16) -> Option<Span> {
        let start = self.text.find(part).filter(|_| !part.is_empty())?;
        let [start, end] = [start, start + part.len()]
            .map(|end| self.saved(&self.text[..end], padding).len() as u64);
        Some(Span::new(start, end.max(start + 1)))
    }

    pub(super) fn garbled(&self, text: String) -> String {
        Playground::new(text, self.garble.clone()).result()
    }

    fn saved(&self, text: &str, padding: u16) -> Vec<u8> {
        let padded = text.replacen(PADDING, &".".repeat(padding.into()), 1);
        WrittenBytes::of(&self.garbled(padded), self.encoding).bytes
    }
}
