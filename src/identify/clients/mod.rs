//! What each browser and HTTP client makes of a body.

mod browsers;
mod libraries;
mod python;
mod region;
mod rule;
mod runtimes;

pub use python::{Codec, differences};
pub use region::WindowsRegion;
pub use rule::{ClientRule, Errors, Raised};

use crate::base::span::Span;
use crate::identify::document::Document;
use crate::identify::evidence::{EvidenceKind, Media};
use crate::read::charset::{Charset, Reader};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Client {
    /// The name on the command line.
    pub key: &'static str,
    pub title: &'static str,
    /// The version whose behaviour is modelled.
    pub version: &'static str,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Fate {
    Right,
    /// Right, except that it starts with U+FEFF.
    Bom,
    /// Wrong, but the bytes can be worked out from it.
    Garbled,
    Lost,
    Raises,
}

/// What one client does.
#[derive(Clone, Debug)]
pub struct Behaviour {
    /// Under the client's own name for it.
    pub encoding: Option<String>,
    pub rule: ClientRule,
    pub certainty: Certainty,
    pub result: Result<String, Raised>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Certainty {
    Known,
    /// It rests on the client's own detector, for which ours stands in.
    Guessed,
    /// We have no decoder for the client's codec.
    Unmodelled,
}

/// A body as the clients meet it, with whatever is switched off taken out.
pub struct Exchange<'a> {
    pub document: &'a Document,
    pub body: Vec<u8>,
    /// Empty if there is no such header.
    pub content_type: String,
    region: WindowsRegion,
    /// The right reading, and the text that it gives.
    pub charset: Charset,
    pub intended: String,
}

/// The keys of all the clients.
pub fn keys() -> impl Iterator<Item = &'static str> {
    models().map(|(client, ..)| client.key)
}

fn models() -> impl Iterator<Item = &'static Model> {
    browsers::CLIENTS.iter().chain(&libraries::CLIENTS).chain(&runtimes::CLIENTS)
}

/// Whether Python, given `label`, reads the start of the body as we read it in `charset`.
pub fn python_reads_alike(document: &Document, label: &str, charset: Charset) -> bool {
    let start = start_of(document, charset);
    let theirs = Codec::lookup(label).unwrap_or(Codec::named("utf-8")).decode(&start);
    theirs.is_none_or(|theirs| {
        theirs.text.trim_start_matches('\u{FEFF}')
            == charset.decode(&start).text.trim_start_matches('\u{FEFF}')
    })
}

/// Python's name for the codec that reads the start of the body best.
pub fn python_name(document: &Document, charset: Charset) -> &'static str {
    &Codec::nearest(&start_of(document, charset), charset).name
}

/// Python's name for the codec that holds the most of `charset`, with no regard for a BOM.
pub fn python_codec(charset: Charset) -> String {
    match charset.name() {
        "Shift_JIS" => "cp932".into(),
        "EUC-KR" => "cp949".into(),
        "Big5" => "cp950".into(),
        "GBK" => "gb18030".into(),
        name if name.starts_with("UTF-") => name.to_lowercase(),
        _ => Codec::nearest(&[], charset).name.clone(),
    }
}

fn start_of(document: &Document, charset: Charset) -> Vec<u8> {
    let reader = Reader::new(document.source().clone(), charset);
    reader.source().peek(Span::new(0, reader.boundary(crate::base::job::INSTANT_BYTES)))
}

type Model = (Client, fn(&Exchange) -> Behaviour);

impl<'a> Exchange<'a> {
    /// Takes the first `len` bytes, and the reading of `reader` to be the right one.
    pub fn new(document: &'a Document, reader: &Reader, region: WindowsRegion, len: u64) -> Self {
        let ladder = &document.ladder;
        let mut body = reader.source().peek(Span::at(0, len));
        let off = ladder.evidence.iter().filter(|item| !ladder.is_on(item.kind));
        let mut removed: Vec<Span> = off.filter_map(|item| item.span).collect();
        removed.sort_by_key(|span| std::cmp::Reverse(span.start));
        for span in removed {
            let span = span.within(Span::at(0, body.len() as u64));
            body.drain(span.start as usize..span.end as usize);
        }
        let content_type = match &ladder.circumstances.content_type {
            Some(_) if !ladder.is_on(EvidenceKind::Header) => {
                ladder.essence.clone().unwrap_or_default()
            }
            Some(given) => crate::identify::evidence::without_name(given).trim().to_owned(),
            None => ladder.media.usual_type().into(),
        };
        let charset = reader.charset();
        let intended = match reader.mix() {
            Some(_) => reader.text(Span::at(0, len)).text,
            None => charset.decode(&body).text,
        };
        let intended = intended.strip_prefix('\u{FEFF}').map(str::to_owned).unwrap_or(intended);
        Self { document, body, content_type, region, charset, intended }
    }

    fn media(&self) -> Media {
        self.document.ladder.media
    }

    /// Where a client has a detector of its own, ours stands in for it.
    fn guess(&self) -> Charset {
        self.document.guess.as_ref().map_or(Charset::WINDOWS_1252, |guess| guess.charset)
    }

    pub fn behaviours(&self) -> impl Iterator<Item = (Client, Behaviour)> {
        let is_on_disk =
            self.document.input.hops.is_empty() && !self.document.source().is_pasted_text();
        let clients =
            models().filter(move |(client, _)| client.key != libraries::PYTHON_OPEN || is_on_disk);
        clients.map(|(client, behave)| (*client, behave(self)))
    }

    pub fn fate(&self, behaviour: &Behaviour) -> Fate {
        let stand_in =
            if matches!(behaviour.rule, ClientRule::KnowsFewCharsets) { '?' } else { '\u{FFFD}' };
        let gaps = |text: &str| text.matches(['\u{FFFD}', stand_in]).count();
        match &behaviour.result {
            Err(_) => Fate::Raises,
            Ok(text) if *text == self.intended => Fate::Right,
            Ok(text) if text.strip_prefix('\u{FEFF}') == Some(&self.intended) => Fate::Bom,
            Ok(_) if matches!(behaviour.rule, ClientRule::KeepsBytes) => Fate::Garbled,
            Ok(text) if gaps(text) > gaps(&self.intended) => Fate::Lost,
            Ok(_) => Fate::Garbled,
        }
    }

    /// On ASCII, every guess gives the same text.
    fn certainty_of_guess(&self) -> Certainty {
        if self.body.is_ascii() { Certainty::Known } else { Certainty::Guessed }
    }

    /// A line of `text` from where it goes wrong, or from its first character beyond ASCII.
    pub fn excerpt(&self, text: &str) -> String {
        let departure =
            text.char_indices().zip(self.intended.chars()).find(|((_, got), meant)| got != meant);
        let at = departure
            .map(|((index, _), _)| index)
            .or(text.find(|c: char| !c.is_ascii()))
            .unwrap_or(0);
        let word = text[..at].chars().rev().take(12).take_while(|c| c.is_alphanumeric());
        let rest = &text[at - word.map(char::len_utf8).sum::<usize>()..];
        rest.trim_start().lines().next().unwrap_or_default().chars().take(120).collect()
    }
}
