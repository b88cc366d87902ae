//! What the handouts and the exercises share: a style for paper, and text with nothing hidden.

use super::html::{self, escape};
use crate::text::unicode::{self, Look};

/// It needs no colour and no background, which printers leave out.
const STYLE: &str = "
@page { margin: 15mm; }
html { color: #000; background: #fff; font: 11pt/1.4 system-ui, 'Noto Sans', sans-serif; }
body { max-width: 180mm; margin: 0 auto; overflow-wrap: anywhere; }
@media screen { body { padding: 10mm 5mm; } }
h1 { font-size: 19pt; margin: 0 0 2mm; }
h2 { font-size: 13pt; margin: 6mm 0 1mm; break-after: avoid; }
p { margin: 1.5mm 0; }
table { border-collapse: collapse; }
tr { break-inside: avoid; }
small, .note { color: #444; font-size: 8.5pt; font-weight: normal; }
.hex { font-family: ui-monospace, Consolas, 'Noto Sans Mono', monospace; }
.sign { display: inline-block; white-space: pre; line-height: 1; }
.sign::before { content: attr(data-name); font: 5.5pt sans-serif; border: .5pt dashed; padding: .3mm; vertical-align: middle; }
.sign i { font-size: 0; }
.blank { display: flex; gap: 2mm; margin-top: 5mm; }
.blank::after { content: ''; flex: 1; border-bottom: .5pt solid; }
.grid th, .grid td { border: .5pt solid #777; padding: .6mm 2mm; text-align: start; vertical-align: top; overflow-wrap: break-word; }";

pub fn page(title: &str, style: &str, body: &str) -> String {
    html::page(title, &format!("{STYLE}{style}"), body)
}

/// Markup for `text`, with a label on each character that would leave no ink. A joiner within
/// a script that needs it gets none, since a label would break the word.
pub fn visible(text: &str) -> String {
    let (mut markup, mut before) = (String::new(), ' ');
    for c in text.replace("\r\n", "\n").chars() {
        let joins = matches!(c, '\u{200C}' | '\u{200D}' | '\u{FE0E}' | '\u{FE0F}');
        let is_spelling = joins && !before.is_ascii();
        markup += &if c == '\n' || is_spelling { c.into() } else { character(c) };
        before = c;
    }
    markup
}

/// Markup for characters that stand alone in a cell, where a space and a mark need help too.
pub fn apart(text: &str) -> String {
    match text.chars().next().map(unicode::look) {
        Some(Look::Space) if text.len() == 1 => "␣".into(),
        Some(Look::Mark) => format!("◌{}", visible(text)),
        Some(Look::Layout) => text.chars().map(character).collect(),
        _ => visible(text),
    }
}

fn character(c: char) -> String {
    let own = escape(c.encode_utf8(&mut [0; 4]));
    if matches!(unicode::look(c), Look::Glyph | Look::Mark | Look::Space) && unicode::is_assigned(c)
    {
        return own;
    }
    // The character stays inside, so that a copy of the text is exact.
    let kept = if unicode::steers_terminals(c) || c.is_control() { "" } else { &own };
    format!(r#"<span class="sign" data-name="{}"><i>{kept}</i></span>"#, unicode::abbreviation(c))
}

/// A table whose first row is its headings. The cells are markup.
pub fn grid(rows: impl IntoIterator<Item = Vec<String>>) -> String {
    let row = |(place, cells): (usize, Vec<String>)| {
        let tag = if place == 0 { "th" } else { "td" };
        let cells: String =
            cells.iter().map(|cell| format!("<{tag}><bdi>{cell}</bdi></{tag}>")).collect();
        format!("<tr>{cells}</tr>\n")
    };
    let rows: String = rows.into_iter().enumerate().map(row).collect();
    format!("<table class=\"grid\">\n{rows}</table>\n")
}
