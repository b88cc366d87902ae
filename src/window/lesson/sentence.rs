//! What a step says, with blanks that the inspector fills in.

use super::Caption;
use crate::identify::clients;
use crate::read::charset::Charset;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fact {
    Text,
    Hex,
    Bits,
    Bytes,
    Characters,
    Code,
    Name,
    ReadAs(Charset),
    Repaired,
    CleanedCode,
    InExcel,
    Encoding,
    Declared,
    Decider,
    Meta,
    Lost,
    ClientEncoding(&'static str),
    ClientFate(&'static str),
}

const PLAIN: [(&str, Fact); 15] = [
    ("text", Fact::Text),
    ("hex", Fact::Hex),
    ("bits", Fact::Bits),
    ("bytes", Fact::Bytes),
    ("characters", Fact::Characters),
    ("code", Fact::Code),
    ("name", Fact::Name),
    ("repaired", Fact::Repaired),
    ("cleaned-code", Fact::CleanedCode),
    ("in-excel", Fact::InExcel),
    ("encoding", Fact::Encoding),
    ("declared", Fact::Declared),
    ("decider", Fact::Decider),
    ("meta", Fact::Meta),
    ("lost", Fact::Lost),
];

impl Fact {
    fn named(name: &str) -> Result<Self, String> {
        match name.split_once(':') {
            Some(("as", encoding)) => charset(encoding).map(Self::ReadAs),
            Some(("client", key)) => client(key).map(Self::ClientEncoding),
            Some(("fate", key)) => client(key).map(Self::ClientFate),
            _ => PLAIN.iter().find(|(known, _)| *known == name).map(|found| found.1).ok_or_else(|| {
                let known = PLAIN.map(|(known, _)| known).join(", ");
                format!("there is no fact {{{name}}}. There are {known}, as:ENCODING, client:NAME and fate:NAME")
            }),
        }
    }
}

pub(super) fn charset(name: &str) -> Result<Charset, String> {
    Charset::for_name(name).map_err(|error| format!("“{name}”: {error}"))
}

pub(super) fn client(key: &str) -> Result<&'static str, String> {
    clients::keys().find(|known| *known == key).ok_or_else(|| {
        format!(
            "there is no client “{key}”. There are {}",
            clients::keys().collect::<Vec<_>>().join(", ")
        )
    })
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Sentence {
    text: String,
    /// Runs of words, each with the fact that follows it.
    parts: Vec<(String, Option<Fact>)>,
}

impl Sentence {
    /// `{name}` is a fact, and `{{` is a brace.
    pub(super) fn parse(whole: &str) -> Result<Self, String> {
        let (mut text, mut parts) = (whole, Vec::new());
        while let Some((words, rest)) = text.split_once('{') {
            if let Some(rest) = rest.strip_prefix('{') {
                parts.push((format!("{words}{{"), None));
                text = rest;
                continue;
            }
            let (name, rest) =
                rest.split_once('}').ok_or("a { is never closed. For a brace, write {{")?;
            parts.push((words.into(), Some(Fact::named(name)?)));
            text = rest;
        }
        parts.push((text.into(), None));
        Ok(Self { text: whole.into(), parts })
    }

    /// In the window, a brace that starts no fact is only a brace.
    pub fn typed(text: String) -> Self {
        let typed = Self { text, parts: Vec::new() };
        Self { parts: Self::parse(&typed.written()).unwrap_or_default().parts, ..typed }
    }

    pub fn has_facts(&self) -> bool {
        self.parts.iter().any(|(_, fact)| fact.is_some())
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// As a file has it.
    pub(super) fn written(&self) -> String {
        let (mut text, mut written) = (self.text.as_str(), String::new());
        while let Some((words, rest)) = text.split_once('{') {
            let is_fact = rest.split_once('}').is_some_and(|(name, _)| Fact::named(name).is_ok());
            written += words;
            written += if is_fact { "{" } else { "{{" };
            text = rest.strip_prefix('{').unwrap_or(rest);
        }
        written + text
    }

    pub fn filled(&self, value: impl Fn(Fact) -> String) -> Caption {
        let part = |(words, fact): &(String, Option<Fact>)| {
            (words.clone(), fact.map(&value).unwrap_or_default())
        };
        Caption(self.parts.iter().map(part).collect())
    }
}
