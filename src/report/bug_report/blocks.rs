//! A report's parts, and writing them as Markdown or as HTML. Whatever is in them stays text.

use crate::report::html::{self, escape};
use crate::text::unicode::{self, Look, inert};

#[derive(Clone, Debug)]
pub enum Inline {
    Words(String),
    Strong(String),
    /// Code, or text from the page.
    Quoted(String),
}

pub type Inlines = Vec<Inline>;

pub enum ReportBlock {
    /// With its level, from 1.
    Heading(usize, Inlines),
    Paragraph(Inlines),
    /// Each with what it is called.
    Facts(Vec<(&'static str, Inlines)>),
    Table(Vec<&'static str>, Vec<Vec<Inlines>>),
    List(Vec<Inlines>),
}

const STYLE: &str = "\
:root { color-scheme: light dark; --rule: #8884; --tint: #8882; }
body { font: 16px/1.5 system-ui, sans-serif; max-width: 58em; margin: 2em auto; padding: 0 1em; overflow-wrap: break-word; }
h1 { font-size: 1.5em; } h2 { font-size: 1.25em; margin-top: 1.8em; border-bottom: 1px solid var(--rule); } h3 { font-size: 1.1em; margin-top: 1.5em; }
code { font: 0.92em ui-monospace, monospace; background: var(--tint); padding: 0.1em 0.3em; border-radius: 3px; unicode-bidi: isolate; white-space: pre-wrap; }
.wide { overflow-x: auto; }
table { border-collapse: collapse; width: 100%; margin: 1em 0; }
th, td { text-align: left; vertical-align: top; padding: 0.3em 0.8em 0.3em 0; border-bottom: 1px solid var(--rule); }
dl { display: grid; grid-template-columns: max-content minmax(0, 1fr); gap: 0.3em 1.2em; }
dt { font-weight: bold; } dd { margin: 0; }
@media print { body { font-size: 10pt; margin: 0; } tr, dl { break-inside: avoid; } h2, h3 { break-after: avoid; } }";

/// Garbled text is full of characters that a page would not show.
fn visible(text: &str) -> String {
    let is_unseen = |c| matches!(c, '\u{A0}' | '\u{AD}' | '\u{FEFF}' | '\u{200B}');
    unicode::spell_out(&inert(text), |c| is_unseen(c) || unicode::look(c) == Look::Layout)
}

fn as_html(phrase: &Inlines) -> String {
    let part = |inline: &Inline| match inline {
        Inline::Words(text) => escape(text),
        Inline::Strong(text) => format!("<strong>{}</strong>", escape(text)),
        Inline::Quoted(text) => format!("<code>{}</code>", escape(&visible(text))),
    };
    phrase.iter().map(part).collect()
}

pub fn html(title: &str, blocks: &[ReportBlock]) -> String {
    let each = |tag: &str, parts: &mut dyn Iterator<Item = String>| -> String {
        parts.map(|part| format!("<{tag}>{part}</{tag}>")).collect()
    };
    let block = |block: &ReportBlock| match block {
        ReportBlock::Heading(level, text) => format!("<h{level}>{}</h{level}>", as_html(text)),
        ReportBlock::Paragraph(text) => format!("<p>{}</p>", as_html(text)),
        ReportBlock::Facts(facts) => {
            let fact = |(name, text): &(&str, Inlines)| {
                format!("<dt>{}</dt><dd>{}</dd>\n", escape(name), as_html(text))
            };
            format!("<dl>\n{}</dl>", facts.iter().map(fact).collect::<String>())
        }
        ReportBlock::Table(headings, rows) => {
            let head = each("th", &mut headings.iter().map(|heading| escape(heading)));
            let rows = rows.iter().map(|row| each("td", &mut row.iter().map(as_html)));
            let rows = each("tr", &mut [head].into_iter().chain(rows));
            format!("<div class=\"wide\"><table>{rows}</table></div>")
        }
        ReportBlock::List(items) => {
            format!("<ul>{}</ul>", each("li", &mut items.iter().map(as_html)))
        }
    };
    html::page(title, STYLE, &blocks.iter().map(block).collect::<Vec<_>>().join("\n"))
}

/// A code span that no backtick in `text` can end.
fn code(text: &str) -> String {
    let longest_run = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let (fence, padding) = ("`".repeat(longest_run + 1), if longest_run > 0 { " " } else { "" });
    if text.is_empty() {
        String::new()
    } else {
        format!("{fence}{padding}{}{padding}{fence}", visible(text))
    }
}

/// A sentence that may quote the page, with nothing in it that Markdown would act on.
fn prose(text: &str) -> String {
    let escape = |c: char| "\\`*_[]<>&~@#$".contains(c).then_some('\\').into_iter().chain([c]);
    let escaped: String = inert(text).chars().flat_map(escape).collect();
    // Or GitHub would make a link of it.
    escaped.replace("://", "\\://").replace("www.", "www\\.")
}

fn as_markdown(phrase: &Inlines) -> String {
    let part = |inline: &Inline| match inline {
        Inline::Words(text) => prose(text),
        Inline::Strong(text) => format!("**{}**", prose(text)),
        Inline::Quoted(text) => code(text),
    };
    phrase.iter().map(part).collect()
}

pub fn markdown(blocks: &[ReportBlock]) -> String {
    let lines = |lines: &mut dyn Iterator<Item = String>| lines.collect::<Vec<_>>().join("\n");
    // A bar ends a cell even inside a code span.
    let row = |cells: &mut dyn Iterator<Item = String>| {
        cells.fold("|".to_owned(), |row, cell| format!("{row} {} |", cell.replace('|', "\\|")))
    };
    let block = |block: &ReportBlock| match block {
        // It is pasted under a title of its own.
        ReportBlock::Heading(level, text) => {
            format!("{} {}", "#".repeat(level + 1), as_markdown(text))
        }
        ReportBlock::Paragraph(text) => as_markdown(text),
        ReportBlock::Facts(facts) => lines(
            &mut facts
                .iter()
                .map(|(name, text)| format!("- **{}:** {}", prose(name), as_markdown(text))),
        ),
        ReportBlock::Table(headings, rows) => {
            let head = row(&mut headings.iter().map(|&heading| heading.into()));
            let rule = row(&mut headings.iter().map(|_| "---".into()));
            let rows = rows.iter().map(|cells| row(&mut cells.iter().map(as_markdown)));
            lines(&mut [head, rule].into_iter().chain(rows))
        }
        ReportBlock::List(items) => {
            lines(&mut items.iter().map(|item| format!("- {}", as_markdown(item))))
        }
    };
    blocks.iter().map(block).collect::<Vec<_>>().join("\n\n") + "\n"
}
