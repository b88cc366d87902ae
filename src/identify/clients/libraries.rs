//! Python's clients, each of which reads the header in its own way.

use std::sync::LazyLock;

use regex::bytes::Regex;

use super::python::Codec;
use super::{Behaviour, Certainty, Client, ClientRule, Errors, Exchange, Model, Raised};
use crate::identify::evidence::{self, split_values};

pub(super) const PYTHON_OPEN: &str = "python-open";

pub(super) static CLIENTS: [Model; 6] = [
    (Client { key: "requests", title: "Requests", version: "2.34" }, requests),
    (Client { key: "httpx", title: "HTTPX", version: "0.29" }, httpx),
    (Client { key: "aiohttp", title: "aiohttp", version: "3.14" }, aiohttp),
    (Client { key: "urllib", title: "urllib", version: "Python 3.11" }, urllib),
    (Client { key: "beautifulsoup", title: "Beautiful Soup", version: "4.15" }, beautiful_soup),
    (Client { key: PYTHON_OPEN, title: "Python's open()", version: "3.11 on Windows" }, open),
];

/// The value of each `charset` parameter, still in its quotes.
pub(super) fn charset_parameters(content_type: &str) -> impl Iterator<Item = &str> {
    let parameters =
        content_type.split(';').skip(1).filter_map(|parameter| parameter.split_once('='));
    parameters
        .filter(|(name, _)| name.trim().eq_ignore_ascii_case("charset"))
        .map(|(_, value)| value.trim())
}

pub(super) fn first_header<'a>(exchange: &'a Exchange) -> &'a str {
    split_values(&exchange.content_type).first().copied().unwrap_or_default()
}

pub(super) fn reading(
    exchange: &Exchange,
    codec: &Codec,
    errors: Errors,
    rule: ClientRule,
) -> Behaviour {
    let decoded = codec.decode(&exchange.body);
    let certainty = if decoded.is_some() { Certainty::Known } else { Certainty::Unmodelled };
    let result = match decoded {
        Some(decoded) => match decoded.first_fault.filter(|_| errors == Errors::Strict) {
            Some(position) => Err(Raised::Undecodable {
                codec: codec.name.clone(),
                byte: exchange.body[position],
                position,
            }),
            None => Ok(decoded.text),
        },
        None => Ok(exchange.intended.clone()),
    };
    Behaviour { encoding: Some(codec.name.clone()), rule, certainty, result }
}

fn guessing(exchange: &Exchange, rule: ClientRule) -> Behaviour {
    let codec = Codec::nearest(&exchange.body, exchange.guess());
    Behaviour {
        certainty: exchange.certainty_of_guess(),
        ..reading(exchange, codec, Errors::Replace, rule)
    }
}

fn obeying_header(exchange: &Exchange, label: Option<&str>, errors: Errors) -> Behaviour {
    let (codec, rule) = match label.and_then(Codec::lookup) {
        Some(codec) => (codec, ClientRule::ObeysHeader(codec.name.clone())),
        None => {
            (Codec::named("utf-8"), ClientRule::FallsBackToUtf8(label.map(str::to_owned), errors))
        }
    };
    reading(exchange, codec, errors, rule)
}

fn requests(exchange: &Exchange) -> Behaviour {
    let media_type = exchange.content_type.split(';').next().unwrap_or_default();
    match charset_parameters(&exchange.content_type).last() {
        Some(label) => {
            obeying_header(exchange, Some(label.trim_matches(['"', '\'', ' '])), Errors::Replace)
        }
        None if media_type.contains("text") => {
            let rule = ClientRule::TextIsLatin1;
            Behaviour {
                encoding: Some("ISO-8859-1".into()),
                ..reading(exchange, Codec::named("latin-1"), Errors::Replace, rule)
            }
        }
        None if media_type.contains("application/json") => {
            reading(exchange, Codec::named("utf-8"), Errors::Replace, ClientRule::JsonIsUtf8)
        }
        None => guessing(exchange, ClientRule::GuessesUnlessText),
    }
}

fn httpx(exchange: &Exchange) -> Behaviour {
    let mut behaviour = obeying_header(
        exchange,
        charset_parameters(&exchange.content_type).next(),
        Errors::Replace,
    );
    // It decodes in pieces, and Python's piecewise decoders insist on a BOM.
    if let (Some(name @ ("utf-16" | "utf-32")), None) =
        (behaviour.encoding.as_deref(), evidence::signature(&exchange.body))
    {
        behaviour.result = Err(Raised::NoBom { codec: name.into() });
    }
    behaviour
}

fn aiohttp(exchange: &Exchange) -> Behaviour {
    obeying_header(exchange, charset_parameters(first_header(exchange)).next(), Errors::Strict)
}

/// `response.read().decode(response.headers.get_content_charset())`.
fn urllib(exchange: &Exchange) -> Behaviour {
    let failure = |rule, error| Behaviour {
        encoding: None,
        rule,
        certainty: Certainty::Known,
        result: Err(error),
    };
    match charset_parameters(first_header(exchange)).next() {
        Some(label) if Codec::lookup(label).is_some() => {
            obeying_header(exchange, Some(label), Errors::Strict)
        }
        Some(label) => failure(
            ClientRule::NoSuchCodec,
            Raised::UnknownLabel(label.trim_matches('"').to_lowercase()),
        ),
        None => failure(ClientRule::NoCharset, Raised::NoLabel),
    }
}

/// Given the bytes. It takes the first of its candidates that decodes them without a fault.
fn beautiful_soup(exchange: &Exchange) -> Behaviour {
    let marked = evidence::signature(&exchange.body).map(|(charset, _)| {
        (Codec::nearest(&exchange.body, charset), ClientRule::Obeys(evidence::EvidenceKind::Bom))
    });
    let rule = ClientRule::TakesAnyDeclaration;
    let declared = soup_declaration(&exchange.body).map(|codec| (codec, rule));
    let mut tried = marked
        .into_iter()
        .chain(declared)
        .map(|(codec, rule)| reading(exchange, codec, Errors::Strict, rule));
    let guess = || guessing(exchange, ClientRule::GuessesWithoutHeader);
    tried.find(|behaviour| behaviour.result.is_ok()).unwrap_or_else(guess)
}

fn soup_declaration(body: &[u8]) -> Option<&'static Codec> {
    static PATTERNS: LazyLock<[Regex; 2]> = LazyLock::new(|| {
        let in_xml = r#"(?i-u)\A\s*<\?.*encoding=["']([^"']*)["'].*\?>"#;
        let in_meta = r#"(?i-u)<\s*meta[^>]+charset\s*=\s*["']?([^ /;"'>]*)[ /;"'>]"#;
        [in_xml, in_meta].map(|pattern| Regex::new(pattern).expect("the pattern is valid"))
    });
    let reaches = [1024, (body.len() / 20).max(2048)];
    let found = PATTERNS
        .iter()
        .zip(reaches)
        .find_map(|(pattern, reach)| pattern.captures(&body[..reach.min(body.len())]))?;
    let label = String::from_utf8_lossy(&found[1]).to_lowercase();
    Codec::lookup(if label == "x-sjis" { "shift_jis" } else { &label })
        .or_else(|| Codec::lookup(&label.replace('-', "")))
}

fn open(exchange: &Exchange) -> Behaviour {
    let rule = ClientRule::UsesLocale;
    reading(exchange, Codec::named(exchange.region.code_page), Errors::Strict, rule)
}
