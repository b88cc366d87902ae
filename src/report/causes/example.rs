//! The places that show a cause: a word as it comes out, and as it was meant.

use super::{CauseKind, Causes, RootCause, SEARCHED_BYTES, symptom_at};
use crate::base::span::Span;
use crate::format::Place;
use crate::identify::evidence::signature;
use crate::issues::{Detail, Issues, Problem, Symptom};
use crate::read::charset::Reader;
use crate::report::phrase;
use crate::report::secrets::without_values;

/// In characters: how much of its word is shown on each side of a fault.
const CONTEXT: usize = 12;
const MOST_SHOWN_CHARACTERS: usize = 6;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CauseExample {
    pub at: Symptom,
    pub before: String,
    /// `None` if it cannot be known.
    pub after: Option<String>,
    /// Those of its first characters beyond ASCII, in hex.
    pub bytes: String,
}

pub(super) fn first_beyond_ascii(reader: &Reader) -> Option<Span> {
    const STEP: u64 = 16 << 10;
    let starts = (0..reader.source().len().min(SEARCHED_BYTES)).step_by(STEP as usize);
    let is_telling = |c: char| !c.is_ascii() && c != '\u{FEFF}';
    let windows = starts.map(|start| Span::at(start, STEP));
    let windows =
        windows.filter(|&window| !reader.text(Span::at(window.start, STEP + 4)).text.is_ascii());
    let mut units = windows.flat_map(|window| reader.units(window));
    let mark = signature(&reader.source().peek(Span::at(0, 4))).map_or(0, |(_, len)| len);
    units
        .find(|unit| unit.span.start >= mark && unit.content.chars().any(is_telling))
        .map(|unit| unit.span)
}

/// The characters beyond ASCII that follow each other from `start`.
fn run_from(reader: &Reader, start: u64) -> Span {
    let units = reader.units(Span::at(start, 4 * MOST_SHOWN_CHARACTERS as u64)).into_iter();
    let run = units
        .enumerate()
        .take_while(|(index, unit)| *index == 0 || unit.content.chars().any(|c| !c.is_ascii()));
    let spans = run.take(MOST_SHOWN_CHARACTERS).map(|(_, unit)| unit.span);
    spans.reduce(Span::joined).unwrap_or(Span::at(start, 0))
}

/// Whether what follows the `earlier` text is in a tag, a URL or a value that is named as a secret.
fn may_be_secret(earlier: &str, place: &Place) -> bool {
    let word = earlier.rsplit(|c: char| c.is_whitespace() || c == '>').next().unwrap_or_default();
    let key = place.key().to_lowercase();
    earlier.rfind('<') > earlier.rfind('>')
        || word.contains('=')
        || word.contains("//")
        || ["/@", "pass", "token", "secret"].iter().any(|part| key.contains(part))
}

fn only_beyond_ascii(text: &str) -> String {
    let runs: Vec<_> = text.split(|c: char| c.is_ascii()).filter(|run| !run.is_empty()).collect();
    format!("…{}…", runs.join("…"))
}

impl CauseExample {
    /// `texts` are what its span reads as, and what it should.
    fn new(reader: &Reader, at: Symptom, (before, after): (&str, Option<&str>)) -> Self {
        let reach = 400;
        let earlier = reader
            .text(Span::new(reader.boundary(at.span.start.saturating_sub(reach)), at.span.start));
        let later = reader.text(Span::new(at.span.end, reader.boundary(at.span.end + reach)));
        let lead = earlier.text.chars().rev().take_while(char::is_ascii_alphabetic).take(CONTEXT);
        let lead = &earlier.text[earlier.text.len() - lead.count()..];
        let rest = later.text.chars().take_while(char::is_ascii_alphabetic).take(CONTEXT);
        let rest = &later.text[..rest.count()];
        let is_guarded = may_be_secret(&earlier.text, &at.place);
        let whole = |text: &str| match text.ends_with('…') {
            _ if is_guarded => only_beyond_ascii(text),
            true => without_values(&format!("{lead}{text}")),
            false => without_values(&format!("{lead}{text}{rest}")),
        };
        let run = reader.source().peek(run_from(reader, at.span.start));
        // An escape is all ASCII.
        let escape = || reader.source().peek(Span::at(at.span.start, at.span.len().min(8)));
        let bytes = phrase::hex(&if run.is_ascii() && !is_guarded { escape() } else { run });
        Self { before: whole(before), after: after.map(whole), bytes, at }
    }

    fn of_symptom(reader: &Reader, at: &Symptom) -> Self {
        let found = reader.text(at.span.within(Span::at(at.span.start, 40))).text;
        let texts = match &at.detail {
            Detail::Garbled { found, meant, .. } => (found.as_str(), Some(meant.as_str())),
            _ => (found.as_str(), None),
        };
        Self::new(reader, at.clone(), texts)
    }
}

impl Causes {
    /// No more than `most`, and only one where all of the text suffers alike.
    pub fn examples(
        &self,
        cause: &RootCause,
        (reader, issues): (&Reader, &Issues),
        most: usize,
    ) -> Vec<CauseExample> {
        let problem = match cause.kind {
            CauseKind::Mojibake | CauseKind::Malformed | CauseKind::Lost => cause.kind.problem(),
            _ if self.is_misread_by_browser => Problem::Mojibake,
            _ => return Vec::from_iter(self.misread(cause, reader)),
        };
        let symptoms = issues.listed().flat_map(|issue| &issue.symptoms);
        let mut symptoms: Vec<_> = symptoms.filter(|own| own.problem == problem).collect();
        symptoms.sort_by_key(|own| own.span.start);
        let most = if cause.kind.is_of_a_label() { 1 } else { most };
        symptoms.into_iter().take(most).map(|at| CauseExample::of_symptom(reader, at)).collect()
    }

    /// The first word that a victim of the `cause` gets wrong.
    fn misread(&self, cause: &RootCause, reader: &Reader) -> Option<CauseExample> {
        if let Some((at, wrong)) = cause.at.clone().zip(cause.comes_out_as.as_ref()) {
            let right = reader.text(at.span).text;
            return Some(CauseExample::new(reader, at, (wrong, Some(&right))));
        }
        let start = match &cause.at {
            Some(at) if cause.kind == CauseKind::Mixed => at.span.start,
            _ => first_beyond_ascii(reader)?.start,
        };
        let span = run_from(reader, start);
        let right = Some(reader.text(span).text).filter(|right| !right.contains('\u{FFFD}'))?;
        // A recording has our bytes, and not those that were sent.
        let bytes =
            match self.charset.filter(|&sent| sent != reader.charset() && reader.mix().is_none()) {
                Some(sent) => sent.encode(&right)?,
                None => reader.source().peek(span),
            };
        let wrong = Some(cause.taken_for?.decode(&bytes).text).filter(|wrong| *wrong != right)?;
        let at = symptom_at(reader, span, cause.kind.problem(), Detail::None);
        Some(CauseExample {
            bytes: phrase::hex(&bytes),
            ..CauseExample::new(reader, at, (&wrong, Some(&right)))
        })
    }
}
