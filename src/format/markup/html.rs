//! HTML: text, attributes and JSON data are values. Scripts and styles are not.

use std::ops::Range;

use super::elements::Elements;
use super::entities::{HTML_ATTRIBUTE, HTML_TEXT, HTML_UNQUOTED};
use super::tokens::{MarkupToken, StartTag, tokens};
use crate::format::json::Json;
use crate::format::quoting::CODE;
use crate::format::structured::{Handled, Syntax};
use crate::format::{Clues, Ending, Key, Kin, Segmenter, Segments, SyntaxFault};
use crate::identify::evidence::Media;

pub(super) const VOID: [&str; 14] = [
    "area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "param", "source",
    "track", "wbr",
];
const SECTIONS: &[&str] = &["thead", "tbody", "tfoot"];

/// The open elements that a start tag ends, since their end tags may be left out, and those that it cannot reach past.
pub(super) fn implied_ends(name: &str) -> (&'static [&'static str], &'static [&'static str]) {
    match name {
        "td" | "th" => (&["td", "th"], &["table"]),
        "tr" => (&["tr"], &["table"]),
        "thead" | "tbody" | "tfoot" => (SECTIONS, &["table"]),
        "li" => (&["li"], &["ul", "ol", "table"]),
        "dt" | "dd" => (&["dt", "dd"], &["dl", "table"]),
        "option" => (&["option"], &["select"]),
        "body" => (&["head"], &[]),
        "p" | "div" | "table" | "ul" | "ol" | "h1" | "h2" | "h3" | "h4" | "h5" | "h6" => {
            (&["p"], &["table"])
        }
        _ => (&[], &[]),
    }
}

pub fn recognise(clues: &Clues) -> Option<Box<dyn Segmenter>> {
    (clues.media() == Media::Html).then(|| Html::default().into_segmenter())
}

#[derive(Clone, Default)]
struct Html {
    elements: Elements,
    faces: super::faces::Faces,
    is_in_noscript: bool,
}

impl Html {
    fn text(&self, text: &str, range: Range<usize>, ending: Ending, out: &mut Segments) -> usize {
        if ending == Ending::Last && text[range.clone()].trim_ascii().is_empty() {
            return range.end;
        }
        let label = self.elements.text(&HTML_TEXT, out.line_at(text, range.start));
        out.push_pieces(text, range, ending, &label)
    }

    /// Gives whether its element is now the innermost.
    fn start(&mut self, text: &str, tag: &StartTag, out: &mut Segments) -> bool {
        let (ended, barriers) = implied_ends(&tag.name);
        if !ended.is_empty() {
            self.elements.close(ended, barriers);
        }
        let is_open = self.elements.open(&tag.name);
        if let Some(font) = self.faces.of(text, tag).filter(|_| is_open) {
            self.elements.set_font(font);
        }
        for (name, value) in &tag.attributes {
            if name.starts_with("on") || name == "style" {
                out.push_fixed(text, value.clone());
                continue;
            }
            let quoting = if text[..value.start].ends_with(['"', '\'']) {
                &HTML_ATTRIBUTE
            } else {
                &HTML_UNQUOTED
            };
            let label = self.elements.attribute(name, quoting, out.line_at(text, value.start));
            out.push_whole(text, value.clone(), &label);
            if name == "id" {
                out.push_key(Key::within(Kin::default()), value.clone());
            }
        }
        is_open
    }

    /// The content of an element in which tags are text.
    fn raw_content(&mut self, text: &str, tag: &StartTag, range: Range<usize>, out: &mut Segments) {
        let is_json = || {
            tag.attribute(text, "type")
                .is_some_and(|kind| kind.trim().to_ascii_lowercase().ends_with("json"))
        };
        let text = &text[..range.end];
        match tag.name.as_str() {
            "script" if is_json() => {
                Json::at(self.elements.path()).split(text, range.start, Ending::Last, out);
            }
            "script" => {}
            "style" => self.faces.learn(&text[range]),
            "title" | "textarea" => drop(self.text(text, range, Ending::Last, out)),
            "noscript" if !self.is_in_noscript => {
                self.is_in_noscript = true;
                self.split(text, range.start, Ending::Last, out);
                self.is_in_noscript = false;
            }
            _ => {
                let label = self.elements.text(&CODE, out.line_at(text, range.start));
                out.push_whole(text, range, &label);
            }
        }
    }

    /// `range` is the last text, after which there is at most the start of a tag.
    fn finish(&self, text: &str, range: Range<usize>, ending: Ending, out: &mut Segments) -> usize {
        let taken = self.text(text, range, ending, out);
        if ending != Ending::Last {
            return taken;
        }
        if !text[taken..].trim_start_matches("</>").is_empty() {
            out.report(text, taken, SyntaxFault::CutShort, None);
        }
        text.len()
    }
}

impl Syntax for Html {
    fn split(&mut self, text: &str, mut at: usize, ending: Ending, out: &mut Segments) -> Handled {
        let mut tokens = tokens(text, at).peekable();
        while let Some((token, mut range)) = tokens.next() {
            let content = match &token {
                MarkupToken::Start(tag) if tag.has_raw_content() => {
                    tokens.next_if(|(next, _)| matches!(next, MarkupToken::Text))
                }
                _ => None,
            };
            // Only what comes after a token shows that it is whole.
            let is_last = tokens.peek().is_none();
            match token {
                MarkupToken::Text if is_last => {
                    return Handled::Index(self.finish(text, range, ending, out));
                }
                _ if is_last && ending != Ending::Last => return Handled::Index(at),
                MarkupToken::Text => drop(self.text(text, range.clone(), Ending::Last, out)),
                MarkupToken::Start(tag) => {
                    let is_open = self.start(text, &tag, out);
                    if let Some((_, content)) = content {
                        range.end = content.end;
                        self.raw_content(text, &tag, content, out);
                    }
                    if is_open && (tag.is_self_closing || VOID.contains(&tag.name.as_str())) {
                        self.elements.close(&[&tag.name], &[]);
                    }
                    if is_last && tag.has_raw_content() && tag.name != "plaintext" {
                        out.report(text, text.len(), SyntaxFault::CutShort, None);
                        range.end = text.len();
                    }
                }
                MarkupToken::End(name) => drop(self.elements.close(&[&name], &["table"])),
                MarkupToken::Other => out.push_fixed(text, range.clone()),
            }
            at = range.end;
        }
        Handled::Index(self.finish(text, at..at, ending, out))
    }
}
