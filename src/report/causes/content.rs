//! The causes that lie in the text itself, which no declaration cures.

use super::{CauseKind, Causes, Labels, Party, RootCause, SEARCHED_BYTES, symptom_at};
use crate::base::job::INSTANT_BYTES;
use crate::base::span::Span;
use crate::identify::document::Document;
use crate::identify::evidence::{EvidenceStatus, Media};
use crate::issues::{Detail, Issues, Problem, Symptom};
use crate::read::charset::{Charset, Reader};
use crate::read::search::Direction;
use crate::repair::{Layer, Misreading};
use crate::report::phrase::{count, number};

fn first(issues: &Issues, problem: Problem) -> Option<Symptom> {
    issues.neighbour(None, Direction::Forward, Some(problem)).cloned()
}

pub(super) fn mixed(reader: &Reader, main: Charset) -> Option<RootCause> {
    const STEP: u64 = 64 << 10;
    let mix = reader.mix()?;
    let starts = (0..reader.source().len().min(SEARCHED_BYTES)).step_by(STEP as usize);
    let regions = starts.flat_map(|start| reader.regions(Span::at(start, STEP)));
    let mut units = regions.filter(|region| region.charset != main).filter_map(|region| {
        let is_wide = region.charset.code_unit() > 1;
        let has_more = is_wide || !reader.source().peek(region.span).is_ascii();
        let mut units = has_more.then(|| reader.units(region.span))?.into_iter();
        units.find(|unit| is_wide || unit.content.chars().any(|c| !c.is_ascii()))
    });
    let at = units
        .next()
        .map(|unit| symptom_at(reader, unit.span, Problem::MixedEncodings, Detail::None));
    let other = at.as_ref().map(|at| reader.charset_at(at.span.start));
    let other = other.or_else(|| mix.charsets().find(|&own| own != main))?;
    Some(second_encoding([main, other], at))
}

fn second_encoding([main, other]: [Charset; 2], at: Option<Symptom>) -> RootCause {
    let place = at.as_ref().map(|at| format!(", first on line {}", number(at.line)));
    let words = [
        "more than one encoding".into(),
        format!("it mixes {main} with text in {other}{}", place.unwrap_or_default()),
        "No single encoding reads all of it right.".into(),
        format!("convert the text that is in {other} to {main}, where it is stored or included"),
    ];
    RootCause {
        at,
        taken_for: Some(main),
        workaround: Some("convert it after fetching it, with mojiscope export".into()),
        ..RootCause::new(CauseKind::Mixed, Party::StoredData, words)
    }
}

pub(super) fn stored(document: &Document, issues: &Issues) -> impl Iterator<Item = RootCause> {
    mojibake(document, issues).into_iter().chain(malformed(issues)).chain(lost(issues))
}

fn mojibake(document: &Document, issues: &Issues) -> Option<RootCause> {
    let (_, chain) = issues.garbling.first_sure.as_ref()?;
    // The page cannot show whether its text is from a database or from its template.
    let fix = match issues.garbling.sound_values == 0 && document.is_page() {
        true => {
            "repair the text where it is kept, in the data or in the template, and remove any step that converts it twice"
        }
        false => "repair the stored values, and the program that stored them",
    };
    let words = [
        format!("garbled: {}", chain.brief()),
        format!("it has {} ({})", count(issues.garbled.max(1), "garbled value"), chain.brief()),
        "The text was garbled before it was sent or saved, so no header, tag or setting cures it."
            .into(),
        fix.into(),
    ];
    let mut cause = RootCause::new(CauseKind::Mojibake, Party::StoredData, words);
    let is_classic = chain.misreadings().any(|own| own.family() == Misreading::CLASSIC);
    if is_classic && !document.input.hops.is_empty() {
        cause.effect += " A database connection that is set to latin1 often does this.";
    }
    let workaround = Some("repair the text after fetching it, with mojiscope export".into());
    Some(RootCause { at: first(issues, Problem::Mojibake), workaround, ..cause })
}

fn malformed(issues: &Issues) -> Option<RootCause> {
    let amount = Some(issues.showing(Problem::Malformed)).filter(|&amount| amount > 0)?;
    let words = [
        "bytes that cannot be read".into(),
        format!("it has {} that cannot be decoded", count(amount, "byte sequence")),
        "A strict program stops there, and a lenient one shows �.".into(),
        "go back to the original text. If code shortens it, cut between characters and not between bytes".into(),
    ];
    let at = first(issues, Problem::Malformed);
    Some(RootCause { at, ..RootCause::new(CauseKind::Malformed, Party::StoredData, words) })
}

fn lost(issues: &Issues) -> Option<RootCause> {
    let words = [
        "lost letters".into(),
        format!("it has lost {}", count(issues.lost, "character")),
        "An earlier program dropped bytes or left ? or �, and no repair gets them back.".into(),
        "restore those values from the original".into(),
    ];
    (issues.lost > 0).then(|| RootCause {
        at: first(issues, Problem::Lost),
        ..RootCause::new(CauseKind::Lost, Party::StoredData, words)
    })
}

/// Of its first characters beyond ASCII.
fn is_mostly_replaced(reader: &Reader) -> bool {
    let start = reader.text(Span::at(0, INSTANT_BYTES)).text;
    start.matches('\u{FFFD}').count() * 2 > start.matches(|c: char| !c.is_ascii()).count()
}

/// A browser records a body as it has read it. If undoing that very reading repairs the text, the
/// bytes that were sent were sound.
pub(super) fn as_recorded(document: &Document, reader: &Reader, issues: &Issues) -> Causes {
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
