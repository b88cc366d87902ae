//! What stands beside a value: the other cells of its row, the rest of its JSON record, or the text around it.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::Regex;
use serde_json::Value as Json;

use crate::base::span::Span;
use crate::format::Place;
use crate::issues::Site;
use crate::issues::decisions::column_keys::ColumnKeys;

/// In bytes of text, on either side of a value. A record that goes further is not looked at.
const REACH: usize = 4 << 10;
/// In bytes.
const LONGEST_SHOWN: usize = 400;
const LONGEST_SHOWN_CELL: usize = 60;
/// Stands for the value itself while its record is parsed.
const OWN: &str = "\0own";

/// A cell or a member of a record: its name and its text.
pub(in crate::issues) type Field<'a> = (String, Cow<'a, str>);

/// What a person can tell whose value it is by.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Neighbours {
    /// Its other fields, each after its name.
    Fields(String),
    /// The text before it and after it.
    Around(String, String),
}

impl Neighbours {
    pub(in crate::issues) fn of(site: &Site, columns: &ColumnKeys, is_page: bool) -> Self {
        let mut shown = String::new();
        for (name, text) in fields(site, columns).filter(|(_, text)| !text.trim().is_empty()) {
            if shown.len() > LONGEST_SHOWN {
                break;
            }
            shown += if shown.is_empty() { "" } else { "  ·  " };
            shown += &format!("{}: {}", start_of(&name), start_of(&text));
        }
        if !shown.is_empty() {
            return Self::Fields(shown);
        }
        let [before, after] = text_around(site);
        if is_page {
            return Self::Around(end_of(&as_read(&before)), start_of(&as_read(&after)));
        }
        let [mut before, mut after] = [&*before, &*after];
        if before.ends_with(['\r', '\n']) {
            before = before.trim_end().rsplit(['\r', '\n']).next().unwrap_or_default();
            after = after.trim_start().split(['\r', '\n']).next().unwrap_or_default();
        }
        let before =
            &before[before.ceil_char_boundary(before.len().saturating_sub(LONGEST_SHOWN))..];
        let after = &after[..after.floor_char_boundary(LONGEST_SHOWN)];
        Self::Around(end_of(&on_one_line(before)), start_of(&on_one_line(after)))
    }

    pub(in crate::issues) fn bytes(&self) -> usize {
        match self {
            Self::Fields(fields) => fields.len(),
            Self::Around(before, after) => before.len() + after.len(),
        }
    }
}

/// What a reader sees of a piece of a page, which can start or end inside a tag.
fn as_read(markup: &str) -> String {
    static UNSEEN: LazyLock<Regex> = LazyLock::new(|| {
        let code = r"<(script|style)\b.*?(</(script|style)>|$)|<!--.*?(-->|$)";
        Regex::new(&format!("(?is){code}|<[a-z/!?][^>]*(>|$)|^[^<]*>"))
            .expect("the pattern is valid")
    });
    on_one_line(&htmlize::unescape(UNSEEN.replace_all(markup, " ")))
}

fn on_one_line(text: &str) -> String {
    text.split_ascii_whitespace().collect::<Vec<_>>().join(" ")
}

fn start_of(text: &str) -> String {
    let end = text.floor_char_boundary(LONGEST_SHOWN_CELL);
    [&text[..end], if end < text.len() { "…" } else { "" }].concat()
}

fn end_of(text: &str) -> String {
    let start = text.ceil_char_boundary(text.len().saturating_sub(LONGEST_SHOWN_CELL));
    [if start > 0 { "…" } else { "" }, &text[start..]].concat()
}

/// The others in its row or record. A line has none.
pub(in crate::issues) fn fields<'a>(
    site: &Site<'a>,
    columns: &ColumnKeys,
) -> impl Iterator<Item = Field<'a>> {
    let cells = site.other_cells().map(|(column, text)| (columns.get(column), text.into()));
    let mut members = Vec::new();
    if matches!(site.value.label.place, Place::Path { .. }) {
        let [before, after] = text_around(site);
        record(&before, &after).into_iter().for_each(|all| flatten("", all, &mut members));
    }
    cells.chain(members)
}

/// It is the same wherever the block ends.
fn text_around<'a>(site: &Site<'a>) -> [Cow<'a, str>; 2] {
    let (text, written) = (site.block.text.as_str(), &site.value.written);
    let last = |text: &str| text.ceil_char_boundary(text.len().saturating_sub(REACH));
    let (before, after) = (&text[..written.start], &text[written.end..]);
    if before.len() >= REACH && after.len() >= REACH {
        return [before[last(before)..].into(), after[..after.floor_char_boundary(REACH)].into()];
    }
    // UTF-32 takes this many bytes for each of ASCII.
    let (span, reach) = (site.span(), 4 * REACH as u64);
    let all = crate::issues::text_span(&site.block.reader);
    let [before, after] =
        [Span::new(span.start.saturating_sub(reach), span.start), Span::at(span.end, reach)]
            .map(|side| site.block.reader.text(side.within(all)).text);
    [
        before[last(&before)..].to_owned().into(),
        after[..after.floor_char_boundary(REACH)].to_owned().into(),
    ]
}

/// The JSON object that the string between these texts is in, with all the objects that hold it by a key.
fn record(before: &str, after: &str) -> Option<Json> {
    let (before, after) = (before.strip_suffix('"')?, after.strip_prefix('"')?);
    let is_member = |text: &str| text.trim_end().ends_with(':');
    let (mut depth, mut is_in_string) = (0, false);
    let mut is_start = |&(index, byte): &(usize, u8)| {
        let escapes = || before.bytes().take(index).rev().take_while(|&byte| byte == b'\\').count();
        match byte {
            b'"' if escapes() % 2 == 0 => is_in_string = !is_in_string,
            _ if is_in_string => {}
            b'}' | b']' => depth += 1,
            b'{' | b'[' if depth > 0 => depth -= 1,
            b'{' | b'[' => return !is_member(&before[..index]),
            _ => {}
        }
        false
    };
    let (start, _) = before.bytes().enumerate().rev().find(&mut is_start)?;
    let text = format!("{}{}{after}", &before[start..], Json::from(OWN));
    let record: Json = serde_json::Deserializer::from_str(&text).into_iter().next()?.ok()?;
    // What shares a list with it may be other people.
    record.is_object().then_some(record)
}

fn flatten(name: &str, value: Json, out: &mut Vec<Field>) {
    let within = |key: &str| if name.is_empty() { key.into() } else { format!("{name}/{key}") };
    match value {
        Json::Object(members) => members
            .into_iter()
            .for_each(|(key, member)| flatten(&within(&key.trim().to_lowercase()), member, out)),
        Json::Array(items) => (items.into_iter().enumerate())
            .for_each(|(index, item)| flatten(&within(&index.to_string()), item, out)),
        Json::String(text) if text == OWN => {}
        Json::String(text) => out.push((name.into(), text.into())),
        other => out.push((name.into(), other.to_string().into())),
    }
}
