//! The `Content-Type` header, parsed as the MIME Sniffing Standard says.

use data_url::mime::Mime;

use super::{Evidence, Kind, Media, Status};

#[derive(Default)]
pub(super) struct Header {
    pub media: Option<Media>,
    pub evidence: Option<Evidence>,
}

pub(super) fn parse(value: &str) -> Header {
    // People paste the whole line.
    let value = match value.split_once(':') {
        Some((name, rest)) if name.trim().eq_ignore_ascii_case("content-type") => rest,
        _ => value,
    };
    let Ok(mime) = value.parse::<Mime>() else {
        let evidence = (!value.trim().is_empty()).then(|| unparsable(value));
        return Header { media: None, evidence };
    };
    let label = mime.get_parameter("charset");
    Header {
        media: Media::of_type(&mime.type_, &mime.subtype),
        evidence: label.map(|label| Evidence::labelled(Kind::Header, label.as_bytes(), None)),
    }
}

fn unparsable(value: &str) -> Evidence {
    Evidence {
        charset: None,
        status: Status::Ignored,
        note: "It must start with a media type, as in text/html; charset=utf-8.".into(),
        ..Evidence::labelled(Kind::Header, value.as_bytes(), None)
    }
}
