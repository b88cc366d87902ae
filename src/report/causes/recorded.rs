//! The causes of a body that a browser has decoded and then recorded, as in a HAR.

use super::content::{first, second_encoding, stored};
use super::{CauseKind, Causes, Labels, Party, RootCause};
use crate::base::job::INSTANT_BYTES;
use crate::base::span::Span;
use crate::identify::document::Document;
use crate::identify::evidence::{EvidenceStatus, Media};
use crate::issues::{Detail, Issues, Problem};
use crate::read::charset::{Charset, Reader};
use crate::repair::{Layer, Misreading};

/// Of its first characters beyond ASCII.
fn is_mostly_replaced(reader: &Reader) -> bool {
    let start = reader.text(Span::at(0, INSTANT_BYTES)).text;
    start.matches('\u{FFFD}').count() * 2 > start.matches(|c: char| !c.is_ascii()).count()
}

/// A browser records a body as it has read it. If undoing that very reading repairs the text, the
/// bytes that were sent were sound.
pub(super) fn causes(document: &Document, reader: &Reader, issues: &Issues) -> Causes {
    let ladder = document.ladder_as_sent();
    let used = ladder.obeyed().map(|(_, charset)| charset);
    let is_guessed =
        used.is_none() && matches!(ladder.media, Media::Html | Media::Plain | Media::Table);
    let is_the_browser_s = |own: &Misreading| match used {
        Some(used) => own.family().read_as == used,
        None => own.written_as == Charset::UTF_8 && is_guessed,
    };
    let layers = issues.garbling.first_sure.as_ref().map_or(&[][..], |(_, chain)| &chain.0);
    let misreading = match layers.first() {
        Some(Layer::Misread(latest)) => Some(latest.family()).filter(is_the_browser_s),
        _ => None,
    };
    let mut list: Vec<_> = stored(document, issues).collect();
    list.retain(|cause| {
        cause.kind != CauseKind::Mojibake || misreading.is_none() || layers.len() > 1
    });
    let is_utf8_by_rule = matches!(ladder.media, Media::Json | Media::Xml);
    let could_fail =
        used.or(is_utf8_by_rule.then_some(Charset::UTF_8)).filter(|used| !used.is_single_byte());
    let mut is_unreadable = false;
    let is_replaced = |cause: &&mut RootCause| {
        cause.kind == CauseKind::Lost
            && cause.at.as_ref().is_some_and(|at| at.detail == Detail::None)
    };
    if let Some((cause, used)) = list.iter_mut().find(is_replaced).zip(could_fail) {
        is_unreadable = is_mostly_replaced(reader);
        cause.party = Party::Server;
        cause.title = "lost letters, perhaps in the browser".into();
        cause.effect = format!(
            "Either the server sent bytes that are not {used}, and the browser put � for them, or the text was stored with �. A recording cannot tell."
        );
        cause.fix = "open the URL itself, to see the bytes that are sent".into();
    }
    let is_all_misread = misreading.is_some() && issues.garbling.sound_values == 0;
    let charset = match misreading {
        Some(whole) if is_all_misread => Some(whole.written_as),
        Some(Misreading { written_as, read_as }) => {
            list.push(second_encoding([read_as, written_as], first(issues, Problem::Mojibake)));
            Some(read_as)
        }
        // Little has come through, so the label that the browser obeyed is in doubt.
        None if is_unreadable => {
            let mut named =
                ladder.evidence.iter().filter(|item| item.status == EvidenceStatus::Overruled);
            named.find_map(|item| item.charset)
        }
        None => used,
    };
    if charset.is_none() && is_guessed && issues.has_non_ascii {
        let words = [
            "no encoding declared",
            "it declares no encoding that counts",
            "The browser has guessed right, but other programs may not.",
            "name its encoding in the header. Open the URL itself to see which that is",
        ];
        list.push(RootCause::new(CauseKind::Undeclared, Party::Server, words.map(Into::into)));
    }
    let labels = charset.map(|charset| Labels {
        document,
        reader,
        ladder,
        charset,
        is_contradicted: is_all_misread || is_unreadable,
        has_non_ascii: issues.has_non_ascii,
    });
    list.extend(labels.iter().flat_map(Labels::causes));
    Causes { list, charset, is_misread_by_browser: misreading.is_some() }
}
