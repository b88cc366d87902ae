//! The `Content-Type` header, by the Fetch and MIME Sniffing standards.

use std::sync::LazyLock;

use data_url::mime::Mime;
use regex::Regex;

use super::{Evidence, EvidenceKind, Media, Remark};

#[derive(Default)]
pub(super) struct Header {
    pub media: Option<Media>,
    /// The type without its parameters, such as `text/html`.
    pub essence: Option<String>,
    pub evidence: Vec<Evidence>,
}

/// The values of a header that was sent more than once, and joined with commas.
pub fn split_values(joined: &str) -> Vec<&str> {
    let (mut in_quotes, mut is_escaped) = (false, false);
    let ends_value = |c| {
        let was_escaped = std::mem::replace(&mut is_escaped, false);
        match c {
            '\\' if in_quotes && !was_escaped => is_escaped = true,
            '"' if !was_escaped => in_quotes = !in_quotes,
            _ => {}
        }
        c == ',' && !in_quotes
    };
    joined.split(ends_value).map(|value| value.trim_matches([' ', '\t'])).collect()
}

/// People paste the whole line.
pub fn without_name(line: &str) -> &str {
    match line.split_once(':') {
        Some((name, value)) if name.trim().eq_ignore_ascii_case("content-type") => {
            value.trim_start()
        }
        _ => line,
    }
}

pub(super) fn parse(joined: &str) -> Header {
    let joined = without_name(joined);
    let (mut header, mut inherited, mut label) = (Header::default(), None, None);
    // Fetch's "extract a MIME type": the last type wins, and keeps the charset of its first mention.
    for mime in split_values(joined).into_iter().filter_map(|value| value.parse::<Mime>().ok()) {
        let essence = format!("{}/{}", mime.type_, mime.subtype);
        if essence == "*/*" {
            continue;
        }
        let own = mime.get_parameter("charset").map(str::to_owned);
        if header.essence.as_ref() != Some(&essence) {
            inherited.clone_from(&own);
        }
        label = own.or(inherited.clone());
        (header.media, header.essence) =
            (Media::of_type(&mime.type_, &mime.subtype), Some(essence));
    }
    header.evidence.extend(
        label.map(|label| Evidence::labelled(EvidenceKind::Header, label.as_bytes(), None)),
    );
    add_near_misses(&mut header, joined);
    header
}

fn add_near_misses(header: &mut Header, joined: &str) {
    static ATTEMPT: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"(?i)(charset|charest|char-set|encoding)(\s*[=:])\s*["']?([\w.:-]+)"#)
            .expect("the pattern is valid")
    });
    for attempt in ATTEMPT.captures_iter(joined).take(super::MOST_LISTED) {
        let (_, [name, sign, label]) = attempt.extract();
        if header
            .evidence
            .iter()
            .any(|listed| listed.label.trim_matches('\'').eq_ignore_ascii_case(label))
        {
            continue;
        }
        let reason = if header.essence.is_none() {
            Remark::NoMediaType
        } else if !name.eq_ignore_ascii_case("charset") || sign != "=" {
            Remark::MisspeltParameter
        } else if split_values(joined).len() > 1 {
            Remark::SeveralTypes
        } else {
            Remark::SecondParameter
        };
        header.evidence.push(
            Evidence::labelled(EvidenceKind::Header, label.as_bytes(), None).near_miss(reason),
        );
    }
}
