//! What each client ends up with, and how to put it right.

mod fixes;
mod owner;
mod rules;
mod runtimes;
#[cfg(test)]
mod tests;

use fixes::Fixes;
pub use owner::{OwnerFix, server_settings};

use crate::base::span::Span;
use crate::identify::clients::{Behaviour, Certainty, Client, Exchange, Fate, WindowsRegion};
use crate::identify::evidence::Media;
use crate::identify::request::Opened;
use crate::read::charset::Reader;
use crate::report::causes::{CauseKind, Causes};
use crate::report::phrase;

#[derive(Clone, Debug)]
pub struct Prediction {
    pub client: Client,
    pub encoding: Option<String>,
    pub rule: String,
    /// Whether it rests on the client's own detector, for which ours stands in, or on its taking a broken header.
    pub is_guess: bool,
    pub result: Result<String, String>,
    pub fate: Fate,
    /// A line of the text from where it goes wrong, or from its first non-ASCII character.
    pub excerpt: String,
    pub fix: String,
}

impl Prediction {
    /// A guess may go the other way next time, so it is worth fixing even when it is right.
    pub fn needs_fix(&self) -> bool {
        self.fate != Fate::Right || self.is_guess
    }

    /// A line for a Python client that has Mojiscope's package. It holds for any page.
    pub fn package_fix(&self) -> Option<String> {
        let decoded =
            |body| format!("mojiscope.decode({body}, response.headers.get(\"Content-Type\"))");
        let code = match self.client.key {
            "requests" | "httpx" => format!("text = {}", decoded("response.content")),
            "aiohttp" => format!("text = {}", decoded("await response.read()")),
            "urllib" => format!("text = {}", decoded("response.read()")),
            "scrapy" => format!(
                "response = response.replace(body={}, encoding=\"utf-8\")",
                decoded("response.body")
            ),
            "beautifulsoup" => {
                "soup = BeautifulSoup(mojiscope.decode(body), \"html.parser\")".into()
            }
            "python-open" => "file = mojiscope.open(path)".into(),
            _ => return None,
        };
        Some(code + "  # with the mojiscope package")
    }

    pub fn outcome(&self) -> String {
        format!("{}{}", if self.is_guess { "probably " } else { "" }, self.fate.words())
    }

    pub fn explanation(&self) -> String {
        let encoding =
            self.encoding.as_ref().map(|name| format!("Reads it as {name}. ")).unwrap_or_default();
        let caveat = if self.is_guess { " The real result may differ." } else { "" };
        format!("{encoding}{}{caveat}", self.rule)
    }
}

#[derive(Clone, Debug)]
pub struct Predictions {
    pub rows: Vec<Prediction>,
    pub owner_fixes: Vec<OwnerFix>,
    /// What had to be assumed or left out.
    pub notes: Vec<String>,
}

impl Predictions {
    /// The clients by what they end up with. That of `first` leads, and it leads its group.
    pub fn groups(&self, first: Option<&str>) -> Vec<Vec<&Prediction>> {
        let mut rows: Vec<_> = self.rows.iter().collect();
        rows.sort_by_key(|row| Some(row.client.key) != first);
        let mut groups: Vec<Vec<&Prediction>> = Vec::new();
        for row in rows {
            let ends_alike = |other: &Prediction| {
                other.fate == row.fate && (row.fate == Fate::Raises || other.result == row.result)
            };
            match groups.iter_mut().find(|group| ends_alike(group[0])) {
                Some(group) => group.push(row),
                None => groups.push(vec![row]),
            }
        }
        groups
    }
}

/// What is wrong with the body itself, so that no way of decoding it gives the right text.
#[derive(Clone, Copy, PartialEq, Eq)]
enum BodyFault {
    Mixed,
    Mojibake,
    Losses,
}

impl BodyFault {
    fn of(causes: &Causes) -> Option<Self> {
        causes.list.iter().find_map(|cause| match cause.kind {
            CauseKind::Mixed => Some(Self::Mixed),
            CauseKind::Mojibake => Some(Self::Mojibake),
            CauseKind::Malformed | CauseKind::Lost => Some(Self::Losses),
            _ => None,
        })
    }

    fn note(self) -> &'static str {
        match self {
            Self::Mixed => {
                "The body is in more than one encoding, so no setting of any client cures it. An export writes each part as UTF-8."
            }
            Self::Mojibake => {
                "The body itself has garbled text, so no setting of any client cures it. An export repairs it; at the source, repair the stored data."
            }
            Self::Losses => {
                "Some characters of the body are damaged or already lost, so no setting of any client gets them back. Go back to the original data."
            }
        }
    }
}

/// Judges the first `limit` bytes, taking the reading of `opened` to be the right one. `causes` are
/// those of all of it.
pub fn predict(opened: &Opened, causes: &Causes, region: WindowsRegion, limit: u64) -> Predictions {
    let Opened { document, reader, .. } = opened;
    if document.is_mangled_paste() || document.input.is_decoded() {
        let note = "What the clients would do cannot be told without the bytes that were sent. Open the URL or a saved response.";
        return Predictions { rows: Vec::new(), owner_fixes: Vec::new(), notes: vec![note.into()] };
    }
    let len = reader.boundary(limit);
    let exchange = Exchange::new(document, reader, region, len);
    let fault = BodyFault::of(causes);
    let fixes = Fixes::new(&exchange, fault);
    let at_fault = causes.list.iter().find(|cause| !cause.kind.is_of_a_label());
    let at_fault = at_fault.and_then(|cause| Some(line_from(reader, cause.at.as_ref()?.span)));
    let rows = exchange.behaviours().map(|(client, behaviour)| {
        row(&exchange, (client, behaviour), &fixes, at_fault.as_deref())
    });
    Predictions {
        rows: rows.collect(),
        owner_fixes: fixes.for_owner(&document.ladder, causes),
        notes: fault
            .map(|fault| fault.note().into())
            .into_iter()
            .chain(notes(&exchange, len))
            .collect(),
    }
}

/// From the start of the word that has `span`.
fn line_from(reader: &Reader, span: Span) -> String {
    let before = reader.text(Span::new(span.start.saturating_sub(12), span.start)).text;
    let word = &before[before.trim_end_matches(char::is_alphanumeric).len()..];
    let rest = reader.text(Span::at(span.start, 240)).text;
    word.chars().chain(rest.lines().next().unwrap_or_default().chars()).take(120).collect()
}

/// `at_fault` is the line of the body itself that is garbled, if one is.
fn row(
    exchange: &Exchange,
    (client, behaviour): (Client, Behaviour),
    fixes: &Fixes,
    at_fault: Option<&str>,
) -> Prediction {
    let (fate, blame) = match (exchange.fate(&behaviour), fixes.fault) {
        (Fate::Right | Fate::Bom, Some(fault)) => (
            if fault == BodyFault::Losses { Fate::Lost } else { Fate::Garbled },
            " The fault is in the text that it is given.",
        ),
        (fate, _) => (fate, ""),
    };
    let Behaviour { encoding, rule, certainty, result } = behaviour;
    let may_refuse = has_broken_header(exchange)
        && !["browser", "browser-file", "beautifulsoup", "python-open"].contains(&client.key);
    let rule = match &encoding {
        Some(name) if certainty == Certainty::Unmodelled => format!(
            "{rule} Mojiscope cannot decode {name}, so the text shown is only its own reading."
        ),
        _ if may_refuse => format!(
            "{rule}{blame} But it may refuse the broken header line, or miss the headers after it."
        ),
        _ if certainty == Certainty::Guessed => {
            format!("{rule}{blame} This rests on its own guess.")
        }
        _ => format!("{rule}{blame}"),
    };
    let result = result.map_err(|raised| raised.to_string());
    Prediction {
        client,
        encoding,
        rule,
        is_guess: certainty != Certainty::Known || may_refuse,
        excerpt: match (&result, at_fault.filter(|_| !blame.is_empty())) {
            (Err(raised), _) => raised.clone(),
            (_, Some(line)) => line.into(),
            (Ok(text), None) => exchange.excerpt(text),
        },
        result,
        fate,
        fix: fixes.for_client(client),
    }
}

fn has_broken_header(exchange: &Exchange) -> bool {
    exchange.document.input.hops.iter().any(|hop| !hop.oddities.is_empty())
}

fn notes(exchange: &Exchange, len: u64) -> Vec<String> {
    let document = exchange.document;
    let assumed = document.ladder.circumstances.content_type.is_none().then(|| {
        format!(
            "No header was given, so the clients are assumed to get Content-Type: {}.",
            exchange.content_type
        )
    });
    let cut = (len < document.source().len())
        .then(|| format!("Only the first {} are judged.", phrase::size(len)));
    let is_included = matches!(document.ladder.media, Media::Script | Media::Css)
        && document.declared().is_none();
    let included = is_included.then(|| "These browsers open the file by itself. Inside a page it takes the page's encoding, so name that to see what happens there.".into());
    let packed = document.input.unannounced.map(|packing| {
format!("This is for the unpacked body. Unless a Content-Encoding header announces the {packing}, your code must unpack it first.")
});
    let broken = has_broken_header(exchange).then(|| "A header line is broken. Browsers forgive that, but many libraries fail before they get to the text, and only the server can cure it.".into());
    [broken, assumed, cut, packed, included].into_iter().flatten().collect()
}
