//! The causes that lie in the text itself, which no declaration cures.

use super::{CauseKind, Party, RootCause, SEARCHED_BYTES, symptom_at};
use crate::base::span::Span;
use crate::identify::document::Document;
use crate::issues::{Detail, Issues, Problem, Symptom};
use crate::read::charset::{Charset, Reader};
use crate::read::search::Direction;
use crate::repair::Misreading;
use crate::report::phrase::{count, number};

pub(super) fn first(issues: &Issues, problem: Problem) -> Option<Symptom> {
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

pub(super) fn second_encoding([main, other]: [Charset; 2], at: Option<Symptom>) -> RootCause {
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
