//! Filling in the facts that a lesson speaks of, from the open input.

use super::Session;
use crate::base::span::Span;
use crate::format::table;
use crate::identify::evidence::EvidenceKind;
use crate::read::charset::Reader;
use crate::repair::Outcome;
use crate::report::phrase::{self, count};
use crate::text::unicode;
use crate::text::unicode::clean::{self, Steps};
use crate::window::lesson::Fact;

/// In characters.
const LONGEST: usize = 100;

/// `fact`, of the bytes in `about` where it is not of the whole input.
pub(super) fn value(fact: Fact, session: &Session, about: Span) -> String {
    let (text, bytes) = (session.reader().text(about).text, session.source().peek(about));
    let ladder = &session.document().ladder;
    let client = |key| session.predict_now().rows.into_iter().find(|row| row.client.key == key);
    let value = match fact {
        Fact::Text => Some(text),
        Fact::Hex => Some(phrase::hex(&bytes)),
        Fact::Bits => {
            Some(bytes.iter().map(|byte| format!("{byte:08b}")).collect::<Vec<_>>().join(" "))
        }
        Fact::Bytes => Some(count(about.len(), "byte")),
        Fact::Characters => Some(count(text.chars().count() as u64, "character")),
        Fact::Code => Some(unicode::code_points(&text)),
        Fact::Name => Some(text.chars().map(unicode::name).collect::<Vec<_>>().join(" + ")),
        Fact::ReadAs(charset) => {
            Some(Reader::new(session.source().clone(), charset).text(about).text)
        }
        Fact::Repaired => Some(Outcome::of(&text).text),
        Fact::CleanedCode => {
            Some(unicode::code_points(&cleaned(session, about))).filter(|code| !code.is_empty())
        }
        Fact::InExcel => {
            Some(table::hazard(&text, b',').map_or(text.clone(), |hazard| hazard.shown(&text)))
        }
        Fact::Encoding => Some(session.charset().to_string()),
        Fact::Declared => ladder.declared().map(|(_, charset)| charset.to_string()),
        Fact::Decider => ladder.declared().map(|(by, _)| by.kind.noun().into()),
        Fact::Meta => {
            let meta = ladder.evidence.iter().find(|item| item.kind == EvidenceKind::Meta);
            meta.map(|meta| meta.status.word().into())
        }
        Fact::Lost => Some(count(session.check.issues.lost, "character")),
        Fact::ClientEncoding(key) => client(key).and_then(|row| row.encoding),
        Fact::ClientFate(key) => client(key).map(|row| row.outcome()),
    };
    let value = value.unwrap_or_else(|| "nothing".into());
    let value = value.trim_end_matches(['\r', '\n']).replace('\n', " ");
    match value.char_indices().nth(LONGEST) {
        Some((end, _)) => format!("{}…", &value[..end]),
        None => value,
    }
}

/// What cleaning all of the text leaves of `part`: a joiner's fate depends on its neighbours.
fn cleaned(session: &Session, part: Span) -> String {
    let (len, steps) = (session.source().len(), Steps::usual());
    let clean = |span| {
        let text = session.reader().text(span).text;
        clean::cleaned(&text, steps).into_owned()
    };
    let (whole, before, after) = (
        clean(Span::new(0, len)),
        clean(Span::new(0, part.start)),
        clean(Span::new(part.end, len)),
    );
    let middle = whole.strip_prefix(&before).and_then(|rest| rest.strip_suffix(&after));
    middle.map_or_else(|| clean(part), str::to_owned)
}
