//! The clients that follow the web's standards: browsers, `fetch` and Scrapy.

use super::python::Codec;
use super::{Behaviour, Certainty, Client, ClientRule, Exchange, Model, Raised, libraries};
use crate::identify::detect;
use crate::identify::evidence::{self, Circumstances, EvidenceKind, EvidenceStatus, Ladder, Media};
use crate::read::charset::Charset;

const CHROMIUM: &str = "Chromium 156";

pub(super) static CLIENTS: [Model; 4] = [
    (Client { key: "browser", title: "A browser, over HTTP", version: CHROMIUM }, over_http),
    (Client { key: "browser-file", title: "A browser, from disk", version: CHROMIUM }, from_disk),
    (Client { key: "fetch", title: "fetch().text()", version: "Node 20.20" }, fetch),
    (Client { key: "scrapy", title: "Scrapy", version: "2.19" }, scrapy),
];

/// The Encoding Standard's "decode": the encoding's own BOM is dropped.
fn decode(body: &[u8], charset: Charset) -> String {
    match charset {
        Charset::REPLACEMENT if !body.is_empty() => "\u{FFFD}".into(),
        _ => {
            let text = charset.decode(body).text;
            text.strip_prefix('\u{FEFF}').map(str::to_owned).unwrap_or(text)
        }
    }
}

fn reading(exchange: &Exchange, charset: Charset, rule: ClientRule) -> Behaviour {
    let certainty = match rule {
        ClientRule::SeesUtf8OnDisk
        | ClientRule::GuessesByRegion
        | ClientRule::GuessesUndeclared => Certainty::Guessed,
        ClientRule::FallsBackByRegion => exchange.certainty_of_guess(),
        _ => Certainty::Known,
    };
    Behaviour {
        encoding: Some(charset.name().into()),
        rule,
        certainty,
        result: Ok(decode(&exchange.body, charset)),
    }
}

fn climb(exchange: &Exchange, content_type: &str) -> Ladder {
    let given = &exchange.document.ladder;
    let mut circumstances =
        Circumstances { content_type: Some(content_type.into()), ..given.circumstances.clone() };
    // What is switched off in the body is already gone from it.
    circumstances
        .switched_off
        .retain(|kind| matches!(kind, EvidenceKind::Script | EvidenceKind::Page));
    Ladder::climb(
        &exchange.body[..exchange.body.len().min(evidence::HEAD_BYTES as usize)],
        &circumstances,
        None,
    )
}

fn over_http(exchange: &Exchange) -> Behaviour {
    browse(exchange, &climb(exchange, &exchange.content_type), Route::Http)
}

fn from_disk(exchange: &Exchange) -> Behaviour {
    let is_saved_response = !exchange.document.input.hops.is_empty();
    let name = exchange.document.source().origin().file_name().filter(|_| !is_saved_response);
    browse(
        exchange,
        &climb(exchange, name.and_then(Media::of_file).unwrap_or(exchange.media()).usual_type()),
        Route::Disk,
    )
}

#[derive(PartialEq, Eq)]
enum Route {
    Http,
    Disk,
}

fn browse(exchange: &Exchange, ladder: &Ladder, route: Route) -> Behaviour {
    let (body, region) = (&exchange.body, exchange.region);
    let is_utf8 = body.utf8_chunks().all(|chunk| chunk.invalid().is_empty());
    let (charset, rule) = match (ladder.obeyed(), ladder.media.default_charset()) {
        (Some((by, charset)), _) if by.status == EvidenceStatus::Late => {
            (charset, ClientRule::ObeysLate(by.kind))
        }
        (Some((by, charset)), _) => (charset, ClientRule::Obeys(by.kind)),
        (_, Some(charset)) => (charset, ClientRule::FormatIsUtf8(ladder.media)),
        _ if is_utf8 && route == Route::Disk => (Charset::UTF_8, ClientRule::SeesUtf8OnDisk),
        _ if is_utf8 => (region.fallback(), ClientRule::FallsBackByRegion),
        _ => (detect::as_a_browser(body, region.domain), ClientRule::GuessesByRegion),
    };
    let mut behaviour = reading(exchange, charset, rule);
    if ladder.media == Media::Xml && charset.decode(body).malformed > 0 {
        behaviour.result = Err(Raised::XmlErrorPage);
    }
    behaviour
}

fn fetch(exchange: &Exchange) -> Behaviour {
    reading(exchange, Charset::UTF_8, ClientRule::AlwaysUtf8)
}

fn scrapy(exchange: &Exchange) -> Behaviour {
    let as_page = climb(exchange, "text/html");
    let marked = as_page.declared().filter(|(by, _)| by.kind == EvidenceKind::Bom);
    let last_header = evidence::split_values(&exchange.content_type).pop().unwrap_or_default();
    // It takes Python's names as well as the web's, but not in single quotes.
    let label =
        libraries::charset_parameters(last_header).next().map(|label| label.trim_matches('"'));
    let by_header = label.filter(|label| !label.starts_with('\'')).and_then(|label| {
        let by_python = || {
            Charset::for_name(&Codec::lookup(label)?.name)
                .ok()
                .and_then(|own| Charset::for_web_label(own.name().as_bytes()))
        };
        Charset::for_web_label(label.as_bytes()).or_else(by_python)
    });
    let (charset, rule) = match (marked, by_header, as_page.obeyed()) {
        (None, Some(charset), _) => (charset, ClientRule::ObeysHeaderAsBrowsers),
        (.., Some((by, charset))) => (charset, ClientRule::Obeys(by.kind)),
        _ if str::from_utf8(&exchange.body).is_ok() => (Charset::UTF_8, ClientRule::SeesUtf8),
        _ => (exchange.guess(), ClientRule::GuessesUndeclared),
    };
    reading(exchange, charset, rule)
}
