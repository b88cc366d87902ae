//! A lesson's sample: a text, and how it becomes bytes.

use std::num::NonZeroUsize;

use serde::{Deserialize, Serialize};

use crate::base::span::Span;
use crate::read::charset::Charset;
use crate::repair::Misreading;
use crate::text::unicode::first_boundary;
use crate::window::playground::{Playground, WrittenBytes};

pub(super) const PADDING: &str = "{padding}";

/// A part of a sample's text.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(
    untagged,
    deny_unknown_fields,
    expecting = "expected a text, or { text = \"…\", occurrence = 2 }"
)]
pub enum SamplePart {
    First(String),
    Counted { text: String, occurrence: NonZeroUsize },
}

impl SamplePart {
    pub fn text(&self) -> &str {
        let (Self::First(text) | Self::Counted { text, .. }) = self;
        text
    }

    /// From 1.
    pub fn occurrence(&self) -> usize {
        match self {
            Self::First(_) => 1,
            Self::Counted { occurrence, .. } => occurrence.get(),
        }
    }
}

#[derive(Debug, PartialEq)]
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

    /// The bytes that `part` has become.
    pub fn span_of(&self, part: &SamplePart, padding: u16) -> Option<Span> {
        let text = Some(part.text()).filter(|text| !text.is_empty())?;
        let start = self.starts_of(text).nth(part.occurrence() - 1)?;
        let [start, end] = [start, start + text.len()].map(|index| self.offset_of(index, padding));
        Some(Span::new(start, end.max(start + 1)))
    }

    /// The whole characters that have become the bytes in `span`.
    pub fn part_at(&self, span: Span, padding: u16) -> Option<SamplePart> {
        let reaching =
            |offset| first_boundary(&self.text, |index| self.offset_of(index, padding) >= offset);
        let start = self.text.floor_char_boundary(reaching(span.start + 1).checked_sub(1)?);
        let text = self
            .text
            .get(start..reaching(span.end))
            .filter(|text| !span.is_empty() && !text.is_empty())?;
        let earlier = self.starts_of(text).take_while(|&index| index < start).count();
        Some(match earlier {
            0 => SamplePart::First(text.into()),
            _ => SamplePart::Counted {
                text: text.into(),
                occurrence: NonZeroUsize::MIN.saturating_add(earlier),
            },
        })
    }

    /// They may overlap.
    fn starts_of(&self, part: &str) -> impl Iterator<Item = usize> {
        let starts = self.text.char_indices().map(|(index, _)| index);
        starts.filter(move |&index| self.text[index..].starts_with(part))
    }

    fn offset_of(&self, index: usize, padding: u16) -> u64 {
        self.saved(&self.text[..index], padding).len() as u64
    }

    pub(super) fn garbled(&self, text: String) -> String {
        Playground::new(text, self.garble.clone()).result()
    }

    fn saved(&self, text: &str, padding: u16) -> Vec<u8> {
        let padded = text.replacen(PADDING, &".".repeat(padding.into()), 1);
        WrittenBytes::of(&self.garbled(padded), self.encoding).bytes
    }
}
