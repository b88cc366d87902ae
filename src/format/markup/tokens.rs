//! The tags and the text of a page, as the HTML Standard's tokenizer finds them.

use std::ops::Range;

use html5gum::emitters::callback::{CallbackEmitter, CallbackEvent};
use html5gum::{Span, Tokenizer};

#[derive(Default)]
pub struct StartTag {
    /// In lower case, as are the names of the attributes.
    pub name: String,
    /// Those that have a value, each without its quotes.
    pub attributes: Vec<(String, Range<usize>)>,
    pub is_self_closing: bool,
    pub has_hidden_attribute: bool,
}

pub enum MarkupToken {
    Text,
    Start(StartTag),
    End(String),
    /// A comment, a doctype or the like.
    Other,
}

impl StartTag {
    pub fn attribute<'a>(&self, text: &'a str, name: &str) -> Option<&'a str> {
        self.attributes.iter().find(|(own, _)| own == name).map(|(_, value)| &text[value.clone()])
    }

    /// Whether the tag itself says so. No style sheet is read.
    pub fn is_hidden(&self, text: &str) -> bool {
        let hides =
            |style: &str| style.to_ascii_lowercase().replace(' ', "").contains("display:none");
        self.has_hidden_attribute || self.attribute(text, "style").is_some_and(hides)
    }

    /// Whether all that follows is one text, up to its end tag.
    pub fn has_raw_content(&self) -> bool {
        html5gum::naive_next_state(self.name.as_bytes()).is_some() && !self.is_empty_in_svg()
    }

    /// In SVG these can close themselves, which the tokenizer does not know.
    pub fn is_empty_in_svg(&self) -> bool {
        self.is_self_closing && matches!(self.name.as_str(), "title" | "style")
    }
}

/// Those of `text` from `start` on. A tag that the text ends in is left out.
pub fn tokens(text: &str, start: usize) -> impl Iterator<Item = (MarkupToken, Range<usize>)> {
    let mut rest = tokenize(text, start);
    std::iter::from_fn(move || {
        let (token, range) = rest.next()?;
        if matches!(&token, MarkupToken::Start(tag) if tag.is_empty_in_svg()) {
            rest = tokenize(text, range.end);
        }
        Some((token, range))
    })
}

fn tokenize(text: &str, start: usize) -> impl Iterator<Item = (MarkupToken, Range<usize>)> {
    let (mut tag, mut tag_start, mut attribute) = (None::<StartTag>, start, String::new());
    let name_of = |name: &[u8]| String::from_utf8_lossy(name).into_owned();
    let mut emitter = CallbackEmitter::new(move |event: CallbackEvent<'_>, span: Span<usize>| {
        let end = text.floor_char_boundary(start + span.end);
        let range = text.floor_char_boundary(start + span.start).min(end)..end;
        match event {
            CallbackEvent::OpenStartTag { name } => {
                tag = Some(StartTag { name: name_of(name), ..StartTag::default() });
                tag_start = range.start;
            }
            CallbackEvent::AttributeName { name } => {
                attribute = name_of(name);
                tag.as_mut()?.has_hidden_attribute |= attribute == "hidden";
            }
            CallbackEvent::AttributeValue { .. } => {
                tag.as_mut()?.attributes.push((std::mem::take(&mut attribute), range))
            }
            CallbackEvent::CloseStartTag { self_closing } => {
                return Some((
                    MarkupToken::Start(StartTag { is_self_closing: self_closing, ..tag.take()? }),
                    tag_start..end,
                ));
            }
            CallbackEvent::EndTag { name } => {
                return Some((MarkupToken::End(name_of(name)), range));
            }
            CallbackEvent::String { .. } => return Some((MarkupToken::Text, range)),
            CallbackEvent::Comment { .. }
            | CallbackEvent::Doctype { .. }
            | CallbackEvent::ProcessingInstruction { .. } => {
                return Some((MarkupToken::Other, range));
            }
            CallbackEvent::Error(_) => {}
        }
        None
    });
    emitter.naively_switch_states(true);
    let mut passed = start;
    Tokenizer::new_with_emitter(&text[start..], emitter).flatten().map(move |(token, range)| {
        // No two may overlap, whatever the tokenizer makes of broken markup.
        let range = range.start.max(passed)..range.end.max(passed);
        passed = range.end;
        (token, range)
    })
}
