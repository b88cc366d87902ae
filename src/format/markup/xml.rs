//! XML: text, CDATA and attributes are values.

use quick_xml::Reader;
use quick_xml::errors::{Error, SyntaxError};
use quick_xml::events::{BytesStart, Event};

use super::elements::Elements;
use super::entities::{XML_ATTRIBUTE, XML_TEXT};
use crate::format::literal::{Closer, End, Literal};
use crate::format::quoting::Quoting;
use crate::format::structured::{Handled, Syntax};
use crate::format::{Clues, Ending, Key, Kin, Segmenter, Segments, SyntaxFault, serialised};
use crate::identify::evidence::Media;
use crate::read::charset::Charset;

const CDATA_START: &str = "<![CDATA[";
const CDATA: Quoting = Quoting::raw(">");

pub fn recognise(clues: &Clues) -> Option<Box<dyn Segmenter>> {
    let charset = clues.opened.reader.charset();
    (clues.media() == Media::Xml).then(|| {
        Xml { elements: Elements::default(), excess: 0, cdata: None, charset, faulty_line: 0 }
            .into_segmenter()
    })
}

#[derive(Clone)]
struct Xml {
    elements: Elements,
    /// How many more are open beyond the deepest that is followed.
    excess: u64,
    cdata: Option<Literal>,
    charset: Charset,
    /// One fault is enough for a line.
    faulty_line: u64,
}

impl Xml {
    fn report(&mut self, text: &str, at: usize, fault: SyntaxFault, out: &mut Segments) {
        let line = out.line_at(text, at.min(text.len().saturating_sub(1)));
        if std::mem::replace(&mut self.faulty_line, line) != line {
            out.report(text, at, fault, Some(line));
        }
    }

    fn start(&mut self, text: &str, at: usize, tag: &BytesStart, out: &mut Segments) {
        if !self.elements.open(tag.name().as_ref()) {
            if self.excess == 0 {
                self.report(text, at, SyntaxFault::TooDeep, out);
            }
            self.excess += 1;
        }
        for attribute in tag.attributes().with_checks(false) {
            let Ok(attribute) = attribute else {
                return self.report(text, at, SyntaxFault::Unexpected, out);
            };
            // The reader lends a part of the text itself.
            let start = attribute.value.as_ptr().addr().wrapping_sub(text.as_ptr().addr());
            if start < text.len() {
                let label = self.elements.attribute(
                    attribute.key.as_ref(),
                    &XML_ATTRIBUTE,
                    out.line_at(text, start),
                );
                serialised::push_if_any(
                    text,
                    start..start + attribute.value.len(),
                    Ending::Last,
                    self.charset,
                    &label,
                    out,
                );
                if matches!(attribute.key.as_ref(), "id" | "xml:id") {
                    out.push_key(Key::within(Kin::default()), start..start + attribute.value.len());
                }
            }
        }
    }

    fn end(&mut self, text: &str, at: usize, name: &str, out: &mut Segments) {
        if self.excess > 0 {
            self.excess -= 1;
        } else if self.elements.close(&[name], &[]) != 1 {
            self.report(text, at, SyntaxFault::Unexpected, out);
        }
    }

    /// Gives the length of the markup at `at`, unless it does not end in `text`.
    fn markup(&mut self, text: &str, at: usize, out: &mut Segments) -> Option<usize> {
        let rest = &text[at..];
        if rest.starts_with(CDATA_START) {
            let line = out.line_at(text, at);
            let literal =
                Literal::new(Some(self.elements.text(&CDATA, line)), Closer::new("]]>"), line);
            self.cdata = Some(literal.or_serialised(self.charset));
            return Some(CDATA_START.len());
        }
        let mut reader = Reader::from_str(rest);
        reader.config_mut().allow_unmatched_ends = true;
        let is_markup = rest[1..].starts_with(|c: char| c.is_alphabetic() || "_:/!?".contains(c));
        match is_markup.then(|| reader.read_event()) {
            Some(Ok(Event::Start(tag))) => self.start(text, at, &tag, out),
            Some(Ok(Event::Empty(tag))) => {
                self.start(text, at, &tag, out);
                self.end(text, at, tag.name().as_ref(), out);
            }
            Some(Ok(Event::End(tag))) => self.end(text, at, tag.name().as_ref(), out),
            Some(Ok(_)) => out.push_fixed(text, at..at + reader.buffer_position() as usize),
            Some(Err(Error::Syntax(fault))) if fault != SyntaxError::InvalidBangMarkup => {
                return None;
            }
            Some(Err(_)) | None => {
                self.report(text, at, SyntaxFault::Unexpected, out);
                return Some(1);
            }
        }
        Some(reader.buffer_position() as usize)
    }
}

impl Syntax for Xml {
    fn split(&mut self, text: &str, mut at: usize, ending: Ending, out: &mut Segments) -> Handled {
        loop {
            match Literal::resume(&mut self.cdata, text, at, ending, out) {
                End::Pending(taken) => return Handled::Index(taken),
                End::Unclosed(end) => return Handled::Index(end),
                End::Closed(end) => at = end,
            }
            let markup = memchr::memchr(b'<', &text.as_bytes()[at..]).map(|len| at + len);
            let (range, own_ending) =
                markup.map_or((at..text.len(), ending), |end| (at..end, Ending::Last));
            at = if own_ending == Ending::Last && text[range.clone()].trim_ascii().is_empty() {
                range.end
            } else {
                let label = self.elements.text(&XML_TEXT, out.line_at(text, at));
                serialised::push_if_any(text, range, own_ending, self.charset, &label, out)
            };
            if ending != Ending::Last && (markup.is_none() || text.len() - at <= CDATA_START.len())
            {
                return Handled::Index(at);
            }
            match markup.map(|at| self.markup(text, at, out)) {
                Some(Some(len)) => at += len,
                Some(None) if ending != Ending::Last => return Handled::Index(at),
                Some(None) => {
                    self.report(text, at, SyntaxFault::CutShort, out);
                    return Handled::DeadEnd(at);
                }
                None => break,
            }
        }
        if self.elements.depth() > 0 {
            self.report(text, at, SyntaxFault::CutShort, out);
        }
        Handled::Index(at)
    }
}
