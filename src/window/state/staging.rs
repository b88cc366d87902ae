//! From a lesson's step to what the window shows, and back.

use std::sync::Arc;

use super::{Command, Inspector, Session, TableMode, View};
use crate::base::span::Span;
use crate::read::charset::{Charset, Reader};
use crate::report::phrase;
use crate::window::alignment::Alignment;
use crate::window::lesson::{LONGEST_SAMPLE, LessonStep, Scene, Specimen};
use crate::window::playground::Playground;

impl Inspector {
    pub(super) fn stage(&mut self, step: &LessonStep) {
        let sample = &step.sample;
        self.open_sample(&sample.name, sample.bytes(step.padding()), sample.header.as_deref());
        step.read_as.into_iter().for_each(|charset| self.apply(Command::ReadAs(charset)));
        self.apply(Command::Pin(step.pin));
        let (view, table_mode) = staging(step.scene);
        (self.view, self.shows_playground) = (view, step.scene == Scene::Playground);
        if self.shows_playground {
            self.playground = Playground::new(sample.text.clone(), sample.garble.clone());
        }
        if let Some(session) = &mut self.session {
            (session.supply.is_from_lesson, session.display.table_mode) = (true, table_mode);
            session.display.hides_characters = step.scene == Scene::BytesAlone;
            session.display.shows_stored = step.scene != Scene::OriginalBytes;
            step.selection(step.padding()).into_iter().for_each(|span| session.reveal(span));
        }
    }

    /// A step that says nothing yet. It shares the sample of one of the `others` if it can, and
    /// keeps the slider of the step that it is to replace.
    pub(super) fn on_show(
        &self,
        others: &[LessonStep],
        replaced: Option<&LessonStep>,
    ) -> Result<LessonStep, String> {
        let Some(session) = self.shown() else {
            let Playground { text, layers, .. } = self.playground.clone();
            let name = "playground.txt".into();
            let sample =
                Specimen { name, text, header: None, garble: layers, encoding: Charset::UTF_8 };
            return Ok(LessonStep::new(among(others, sample), Scene::Playground));
        };
        let scene = scene(session, self.view).ok_or("a lesson cannot show the Response view")?;
        let span = held_span(session)?;
        let fresh = specimen(session, span)?;
        // A lesson's own sample knows how it was garbled and padded.
        let is_shown = |sample: &Specimen, padding| {
            (&sample.name, &sample.header) == (&fresh.name, &fresh.header)
                && sample.bytes(padding) == *session.source().peek(span)
        };
        let kept = replaced.filter(|step| is_shown(&step.sample, step.padding()));
        let known = kept.or_else(|| others.iter().find(|step| is_shown(&step.sample, 0)));
        let sample = known.map_or_else(|| among(others, fresh), |step| Arc::clone(&step.sample));
        let mut step = LessonStep::new(sample, scene);
        step.slider = kept.and_then(|step| step.slider.clone());
        [step.read_as, step.pin] = match scene {
            Scene::Chart => session.chart_encodings().map(Some),
            _ => [Some(session.charset()), session.pinned_charset()],
        };
        if span == session.source().whole() {
            step.select = step.sample.part_at(session.selected(), step.padding());
        }
        Ok(step)
    }

    /// The right reading of `span` under its bytes, and a wrong one above them.
    pub fn stored_rows(&self, session: &Session, span: Span) -> Alignment {
        let current = session.reader();
        let meant = self.tour_on_path().map(|tour| tour.step().sample.encoding);
        let right = meant
            .or(session.document().best)
            .map(|charset| Reader::new(session.source().clone(), charset));
        let right = right.filter(|right| {
            session.decoding.pinned.is_none()
                && !session.display.is_quizzed
                && right.text(span).text != current.text(span).text
        });
        let wrong = session.decoding.pinned.as_ref().or(right.as_ref().and(Some(current)));
        let mut alignment = Alignment::of_bytes(right.as_ref().unwrap_or(current), wrong, span);
        if session.display.hides_characters {
            alignment.rows.last_mut().into_iter().for_each(|row| row.label = "");
        }
        alignment
    }
}

/// All of a short text, or the selection of a long one.
fn held_span(session: &Session) -> Result<Span, String> {
    let is_short = |span: &Span| {
        (1..=4 * LONGEST_SAMPLE as u64).contains(&span.len())
            && session.reader().text(*span).text.chars().count() <= LONGEST_SAMPLE
    };
    [session.source().whole(), session.selected()].into_iter().find(is_short).ok_or(format!(
        "a step holds from 1 to {} characters, so select the part that it is about",
        phrase::number(LONGEST_SAMPLE as u64)
    ))
}

fn specimen(session: &Session, span: Span) -> Result<Specimen, String> {
    let (document, source) = (session.document(), session.source());
    let (bytes, name) = (source.peek(span), source.origin().file_name());
    let name = name.map_or("text.txt".into(), |name| name.to_string_lossy());
    let specimen = |encoding: Charset| Specimen {
        name: name.to_string(),
        text: encoding.decode(&bytes).text,
        header: document.ladder.circumstances.content_type.clone(),
        garble: Vec::new(),
        encoding,
    };
    // Latin-1 spells any bytes at all.
    let encodings = [document.reading(None), session.charset(), Charset::LATIN_1];
    let sample = encodings.into_iter().map(specimen).find(|sample| sample.bytes(0) == bytes);
    Ok(sample.ok_or("a lesson file cannot spell these bytes")?)
}

/// The equal of `sample` in `steps`, or else itself under a name that none of them has.
fn among(steps: &[LessonStep], mut sample: Specimen) -> Arc<Specimen> {
    let name = sample.name.clone();
    for number in 2.. {
        match steps.iter().find(|step| step.sample.name == sample.name) {
            Some(step) if *step.sample == sample => return Arc::clone(&step.sample),
            Some(_) => sample.name = format!("{number}-{name}"),
            None => break,
        }
    }
    Arc::new(sample)
}

fn scene(session: &Session, view: View) -> Option<Scene> {
    Some(match (view, session.display.table_mode) {
        (View::Bytes, _) if session.shows_original() => Scene::OriginalBytes,
        (View::Bytes, _) if session.display.hides_characters => Scene::BytesAlone,
        (View::Bytes, _) => Scene::Bytes,
        (View::Page, _) => Scene::Page,
        (View::Text, _) => Scene::Text,
        (View::Table, TableMode::Source) => Scene::Table,
        (View::Table, TableMode::Exported) => Scene::TableExported,
        (View::Table, TableMode::Excel) => Scene::TableInExcel,
        (View::Table, TableMode::ExcelWithoutBom) => Scene::TableInExcelWithoutBom,
        (View::Issues, _) => Scene::Issues,
        (View::Clients, _) => Scene::Clients,
        (View::Chart, _) => Scene::Chart,
        (View::Response, _) => return None,
    })
}

fn staging(scene: Scene) -> (View, TableMode) {
    match scene {
        Scene::Bytes | Scene::BytesAlone | Scene::OriginalBytes | Scene::Playground => {
            (View::Bytes, TableMode::Source)
        }
        Scene::Page => (View::Page, TableMode::Source),
        Scene::Text => (View::Text, TableMode::Source),
        Scene::Table => (View::Table, TableMode::Source),
        Scene::TableExported => (View::Table, TableMode::Exported),
        Scene::TableInExcel => (View::Table, TableMode::Excel),
        Scene::TableInExcelWithoutBom => (View::Table, TableMode::ExcelWithoutBom),
        Scene::Issues => (View::Issues, TableMode::Source),
        Scene::Clients => (View::Clients, TableMode::Source),
        Scene::Chart => (View::Chart, TableMode::Source),
    }
}
