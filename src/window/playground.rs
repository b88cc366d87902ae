//! Garbling a text on purpose, a layer at a time.

use crate::base::span::Span;
use crate::read::charset::{Charset, Content, Unit};
use crate::repair::Misreading;

/// In characters. Each layer can make a text several times longer.
pub const LONGEST_TEXT: usize = 120;
pub const MOST_LAYERS: usize = 3;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Playground {
    pub text: String,
    /// In the order in which they happen.
    pub layers: Vec<Misreading>,
    /// Whether the layers are shown taken off again.
    pub is_brought_back: bool,
}

impl Default for Playground {
    fn default() -> Self {
        Self::new("café ₹240".into(), vec![Misreading::CLASSIC])
    }
}

/// A text written as bytes, with `?` for each character that the encoding cannot hold.
#[derive(Default)]
pub struct WrittenBytes {
    pub bytes: Vec<u8>,
    /// Each character with its bytes, and whether they are its own.
    pub units: Vec<(Unit, bool)>,
}

impl WrittenBytes {
    pub fn of(text: &str, charset: Charset) -> Self {
        let mut written = Self::default();
        for c in text.chars() {
            let own = charset.encode(c.encode_utf8(&mut [0; 4]));
            let is_held = own.is_some();
            let bytes = own.or_else(|| charset.encode("?")).unwrap_or_default();
            let span = Span::at(written.bytes.len() as u64, bytes.len() as u64);
            written.units.push((Unit { span, content: Content::Char(c) }, is_held));
            written.bytes.extend(bytes);
        }
        written
    }

    pub fn unheld(&self) -> String {
        let unheld = self.units.iter().filter(|(_, is_held)| !is_held);
        unheld.flat_map(|(unit, _)| unit.content.chars()).collect()
    }
}

pub struct Stage {
    pub written: WrittenBytes,
    pub result: String,
    /// How many byte sequences the reader had no character for.
    pub malformed: u64,
}

/// Whether text can be written in it one character at a time.
pub fn can_write(charset: Charset) -> bool {
    !charset.has_escapes() && charset.encode("?").is_some()
}

impl Playground {
    pub fn new(text: String, layers: Vec<Misreading>) -> Self {
        Self { text, layers, is_brought_back: false }
    }

    pub fn stages(&self) -> Vec<Stage> {
        let mut stages: Vec<Stage> = Vec::new();
        for layer in &self.layers {
            let text = stages.last().map_or(&self.text, |stage| &stage.result);
            let written = WrittenBytes::of(text, layer.written_as);
            let read = layer.read_as.decode(&written.bytes);
            stages.push(Stage { written, result: read.text, malformed: read.malformed });
        }
        stages
    }

    pub fn result(&self) -> String {
        self.stages().pop().map_or_else(|| self.text.clone(), |stage| stage.result)
    }

    /// What comes of taking each layer off again, if the bytes allow it.
    pub fn undone(&self, result: &str) -> Option<String> {
        self.layers.iter().rev().try_fold(result.to_owned(), |text, layer| {
            let Misreading { written_as, read_as } = *layer;
            let bytes = read_as.encode(&text).or_else(|| read_as.bytes_behind(&text))?;
            Some(written_as.decode(&bytes).text)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::read::charset::named;

    fn play(text: &str, layers: &[(&str, &str)]) -> Playground {
        let layer =
            |&(written, read)| Misreading { written_as: named(written), read_as: named(read) };
        Playground::new(text.into(), layers.iter().map(layer).collect())
    }

    #[test]
    fn layers_pile_up_and_come_off() {
        let twice = play("né", &[("utf-8", "cp1252"); 2]);
        assert_eq!(twice.result(), "nÃƒÂ©");
        assert_eq!(twice.undone("nÃƒÂ©").unwrap(), "né");
    }

    #[test]
    fn what_an_encoding_cannot_hold_is_marked_and_does_not_come_back() {
        let lossy = play("1₹é", &[("cp1252", "cp1252")]);
        let stage = lossy.stages().remove(0);
        assert_eq!((&stage.written.bytes[..], &*stage.written.unheld()), (&b"1?\xE9"[..], "₹"));
        assert_eq!(lossy.undone(&stage.result).unwrap(), "1?é");
    }
}
