//! The selection in the forms that it can be copied in.

use super::Session;
use crate::base::job::Progress;
use crate::base::span::Span;
use crate::issues::{Choices, Destination, Format, Ruling};
use crate::read::charset::{Content, Reader};
use crate::repair::Chain;
use crate::report::phrase;
use crate::text::unicode;

/// Clipboards are not made for more.
const MOST_COPIED: u64 = 4 << 20;

/// The text for the clipboard and what to tell the user, or why there is none.
pub(super) fn selection(session: &Session, form: CopyAs) -> Result<(String, String), String> {
    if session.selected().is_empty() {
        return Err("Select something to copy first.".into());
    }
    check_size(session.selected())?;
    Ok(form.render(session.reader(), session.selected()))
}

/// Like [`selection`], for all of the text as it would be exported with `choices`.
pub(super) fn result(session: &Session, choices: Choices) -> Result<(String, String), String> {
    check_size(session.source().whole())?;
    let (plan, mut text) =
        (session.output.plan.with(choices, Destination::Clipboard), String::new());
    let mut append = |part: &str| {
        text += part;
        Ok(())
    };
    let tally = plan
        .run(&mut append, &Progress::default())
        .map_err(|stop| format!("Not copied: {stop}."))?;
    Ok((text, format!("Copied the result{}.", tally.account(&plan))))
}

/// What the verdict shows: the repair alone, with each gap marked.
pub(super) fn answer(session: &Session, chain: &Chain) -> Result<(String, String), String> {
    let mut choices = Choices {
        format: Some(Format::Text),
        skips_repair: false,
        keeps_declaration: true,
        allows_loss: true,
        ..session.output.choices.clone()
    };
    choices.decisions.rule(chain, Ruling::Accepted);
    result(session, choices.cleaning_only(Default::default()))
}

fn check_size(span: Span) -> Result<(), String> {
    if span.len() > MOST_COPIED {
        return Err(format!(
            "Not copied: the limit is {}. Export it instead.",
            phrase::size(MOST_COPIED)
        ));
    }
    Ok(())
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CopyAs {
    Text,
    Hex,
    CodePoints,
    Python,
    JavaScript,
    Rust,
}

impl CopyAs {
    pub const ALL: [Self; 6] =
        [Self::Text, Self::Hex, Self::CodePoints, Self::Python, Self::JavaScript, Self::Rust];

    pub fn title(self) -> &'static str {
        match self {
            Self::Text => "text",
            Self::Hex => "hex",
            Self::CodePoints => "code points",
            Self::Python => "a Python literal",
            Self::JavaScript => "a JavaScript literal",
            Self::Rust => "a Rust literal",
        }
    }

    /// The text for the clipboard, and what to tell the user about it.
    fn render(self, reader: &Reader, span: Span) -> (String, String) {
        let (bytes, passage) = (reader.source().peek(span), reader.passage(span));
        let malformed =
            passage.units().iter().filter(|unit| unit.content == Content::Malformed).count();
        let (text, remark) = match (self, malformed) {
            (Self::Hex, _) => (phrase::hex(&bytes), ""),
            (Self::Text, 0) => (passage.text, ""),
            (Self::Text, _) => (passage.text, ", with U+FFFD for the malformed ones"),
            (Self::CodePoints, 0) => (unicode::code_points(&passage.text), ""),
            (Self::CodePoints, _) => {
                (unicode::code_points(&passage.text), ", with U+FFFD for the malformed ones")
            }
            (_, 0) => (self.string_literal(&passage.text), ""),
            (_, _) => (self.byte_literal(&bytes), " of bytes, since some are malformed"),
        };
        (text, format!("Copied {} as {}{remark}.", phrase::count(span.len(), "byte"), self.title()))
    }

    /// In ASCII alone, so that it survives any editor and hides nothing.
    fn string_literal(self, text: &str) -> String {
        let escape = |c: char| match (c, u32::from(c), self) {
            ('"' | '\\' | '\n' | '\r' | '\t', ..) => c.escape_default().to_string(),
            (' '..='~', ..) => c.to_string(),
            (_, code @ ..=0xFFFF, Self::Python | Self::JavaScript) => format!("\\u{code:04x}"),
            (_, code, Self::Python) => format!("\\U{code:08x}"),
            (_, code, _) => format!("\\u{{{code:x}}}"),
        };
        format!("\"{}\"", text.chars().map(escape).collect::<String>())
    }

    fn byte_literal(self, bytes: &[u8]) -> String {
        if self == Self::JavaScript {
            let items: Vec<_> = bytes.iter().map(|byte| format!("0x{byte:02x}")).collect();
            format!("new Uint8Array([{}])", items.join(", "))
        } else {
            format!("b\"{}\"", bytes.escape_ascii())
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::read::charset::Charset;

    fn all_forms(bytes: &[u8]) -> [String; 6] {
        let reader = Reader::new(crate::read::source::of(bytes), Charset::UTF_8);
        CopyAs::ALL.map(|form| form.render(&reader, reader.source().whole()).0)
    }

    #[test]
    fn each_form_spells_the_selection() {
        let expected = [
            "\"₹🍚\n",
            "22 E2 82 B9 F0 9F 8D 9A 0A",
            "U+0022 U+20B9 U+1F35A U+000A",
            r#""\"\u20b9\U0001f35a\n""#,
            r#""\"\u20b9\u{1f35a}\n""#,
            r#""\"\u{20b9}\u{1f35a}\n""#,
        ];
        assert_eq!(all_forms("\"₹🍚\n".as_bytes()), expected);
    }

    #[test]
    fn malformed_bytes_make_a_literal_of_bytes() {
        assert_eq!(
            all_forms(b"a\xff")[3..],
            [r#"b"a\xff""#, "new Uint8Array([0x61, 0xff])", r#"b"a\xff""#]
        );
    }
}
