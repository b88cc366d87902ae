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

/// Runs of words, each with the fact that follows it.
#[derive(Debug)]
pub struct Sentence(Vec<(String, Option<Fact>)>);

impl Sentence {
    /// `{name}` is a fact, and `{{` is a brace.
    pub(super) fn parse(mut text: &str) -> Result<Self, String> {
        let mut parts = Vec::new();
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
        Ok(Self(parts))
    }

    pub fn filled(&self, value: impl Fn(Fact) -> String) -> Caption {
        let part = |(words, fact): &(String, Option<Fact>)| {
            (words.clone(), fact.map(&value).unwrap_or_default())
        };
        Caption(self.0.iter().map(part).collect())
    }
}
