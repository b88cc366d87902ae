//! The clients of other languages than Python. `tools/checks/check_clients.py` records what they
//! do.

use std::sync::LazyLock;

use regex::bytes::Regex;

use super::libraries::{charset_parameters, first_header, reading};
use super::{Behaviour, Certainty, Client, ClientRule, Codec, Errors, Exchange, Model, Raised};
use crate::identify::evidence::{self, EvidenceKind};

pub(super) static CLIENTS: [Model; 7] = [
    (Client { key: "axios", title: "axios", version: "1.23, in Node 20.20" }, axios),
    (Client { key: "go", title: "Go's net/http", version: "Go 1.19" }, go),
    (Client { key: "java", title: "Java's HttpClient", version: "Java 17" }, java),
    (Client { key: "jsoup", title: "jsoup", version: "1.15" }, jsoup),
    (Client { key: "php", title: "PHP", version: "8.2" }, php),
    (Client { key: "ruby", title: "Ruby's Net::HTTP", version: "Ruby 3.1" }, ruby),
    (Client { key: "dotnet", title: ".NET's HttpClient", version: ".NET 10" }, dotnet),
];

/// How much of a page jsoup searches for a declaration.
const JSOUP_REACH: usize = 5119;
/// The codecs that .NET has until more are registered, each with its labels.
const DOTNET_LABELS: [(&str, &str); 7] = [
    ("utf-8", "utf-8 unicode-1-1-utf-8 unicode-2-0-utf-8 x-unicode-1-1-utf-8 x-unicode-2-0-utf-8"),
    ("utf-16-le", "utf-16 utf-16le ucs-2 unicode iso-10646-ucs-2"),
    ("utf-16-be", "utf-16be unicodefffe"),
    ("utf-32-le", "utf-32 utf-32le"),
    ("utf-32-be", "utf-32be"),
    (
        "ascii",
        "us-ascii ascii us ansi_x3.4-1968 ansi_x3.4-1986 cp367 ibm367 csascii iso-ir-6 iso646-us iso_646.irv:1991",
    ),
    (
        "latin-1",
        "iso-8859-1 iso8859-1 iso_8859-1 iso_8859-1:1987 latin1 l1 cp819 ibm819 csisolatin1 iso-ir-100",
    ),
];

fn header_label<'a>(exchange: &'a Exchange) -> Option<&'a str> {
    charset_parameters(first_header(exchange)).next().map(|label| label.trim_matches('"'))
}

fn as_utf8(exchange: &Exchange, rule: ClientRule) -> Behaviour {
    reading(exchange, Codec::named("utf-8"), Errors::Replace, rule)
}

fn without_bom(mut behaviour: Behaviour) -> Behaviour {
    if let Ok(text) = &mut behaviour.result
        && text.starts_with('\u{FEFF}')
    {
        text.remove(0);
    }
    behaviour
}

fn by_bom(exchange: &Exchange) -> Option<Behaviour> {
    let (charset, _) = evidence::signature(&exchange.body)
        .filter(|(charset, _)| charset.is_unicode() && !charset.has_escapes())?;
    Some(without_bom(reading(
        exchange,
        Codec::named(charset.name()),
        Errors::Replace,
        ClientRule::Obeys(EvidenceKind::Bom),
    )))
}

fn axios(exchange: &Exchange) -> Behaviour {
    without_bom(as_utf8(exchange, ClientRule::AlwaysUtf8))
}

fn go(exchange: &Exchange) -> Behaviour {
    let piece = |chunk: std::str::Utf8Chunk| {
        chunk.valid().to_owned() + &"\u{FFFD}".repeat(chunk.invalid().len())
    };
    Behaviour { result: Ok(exchange.body.utf8_chunks().map(piece).collect()), ..php(exchange) }
}

fn php(exchange: &Exchange) -> Behaviour {
    as_utf8(exchange, ClientRule::KeepsBytes)
}

fn ruby(exchange: &Exchange) -> Behaviour {
    let result = match exchange.body.iter().find(|byte| !byte.is_ascii()) {
        Some(&byte) => Err(Raised::BinaryString(byte)),
        None => Ok(String::from_utf8_lossy(&exchange.body).into()),
    };
    Behaviour {
        encoding: Some("ASCII-8BIT".into()),
        rule: ClientRule::MarksAsBinary,
        certainty: Certainty::Known,
        result,
    }
}

/// `None` if Java does not know `label`. Python's codec of the same name stands in for Java's.
fn by_java_label(exchange: &Exchange, label: &str, rule: ClientRule) -> Option<Behaviour> {
    const LABELS: &str = include_str!("../../../assets/clients/java-labels.tsv");
    let rows = LABELS.lines().filter_map(|row| row.split_once('\t'));
    let (codec, labels) = rows
        .into_iter()
        .find(|(_, labels)| labels.split(' ').any(|own| own.eq_ignore_ascii_case(label)))?;
    let is_big_endian =
        matches!(codec, "utf-16" | "utf-32") && evidence::signature(&exchange.body).is_none();
    let behaviour =
        match Codec::lookup(&if is_big_endian { format!("{codec}-be") } else { codec.into() }) {
            Some(codec) => reading(exchange, codec, Errors::Replace, rule),
            None => Behaviour {
                encoding: None,
                rule,
                certainty: Certainty::Unmodelled,
                result: Ok(exchange.intended.clone()),
            },
        };
    Some(Behaviour { encoding: labels.split(' ').next().map(str::to_owned), ..behaviour })
}

fn java(exchange: &Exchange) -> Behaviour {
    header_label(exchange)
        .and_then(|label| by_java_label(exchange, label, ClientRule::HeaderOrUtf8))
        .unwrap_or_else(|| as_utf8(exchange, ClientRule::HeaderOrUtf8))
}

fn jsoup(exchange: &Exchange) -> Behaviour {
    static DECLARATION: LazyLock<Regex> = LazyLock::new(|| {
        let pattern = r#"(?is-u)<!--.*?-->|(?:<meta\s[^>]*?charset|\A<\?xml[^>]*?encoding)\s*=\s*["']?([\w.:-]+)"#;
        Regex::new(pattern).expect("the pattern is valid")
    });
    let by_label = |label: &str| by_java_label(exchange, label, ClientRule::BomHeaderMetaOrUtf8);
    let by_meta = || {
        let start = &exchange.body[..exchange.body.len().min(JSOUP_REACH)];
        let label = DECLARATION.captures_iter(start).find_map(|found| found.get(1))?;
        by_label(&String::from_utf8_lossy(label.as_bytes()))
    };
    by_bom(exchange)
        .or_else(|| by_label(header_label(exchange)?))
        .or_else(by_meta)
        .unwrap_or_else(|| as_utf8(exchange, ClientRule::BomHeaderMetaOrUtf8))
}

fn dotnet(exchange: &Exchange) -> Behaviour {
    let rule = ClientRule::KnowsFewCharsets;
    let Some(label) = header_label(exchange) else {
        return by_bom(exchange).unwrap_or_else(|| as_utf8(exchange, rule));
    };
    let known = DOTNET_LABELS
        .iter()
        .find(|(_, labels)| labels.split(' ').any(|own| own.eq_ignore_ascii_case(label)));
    let Some(&(codec, _)) = known else {
        return Behaviour {
            encoding: None,
            rule,
            certainty: Certainty::Known,
            result: Err(Raised::InvalidCharset),
        };
    };
    let mut behaviour = without_bom(reading(exchange, Codec::named(codec), Errors::Replace, rule));
    if codec == "ascii" {
        behaviour.result = behaviour.result.map(|text| text.replace('\u{FFFD}', "?"));
    }
    behaviour
}
