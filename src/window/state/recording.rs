//! Making a lesson out of what the window shows.

use std::path::PathBuf;

use super::{Inspector, Notice, Session, TableMode, View};
use crate::base::span::Span;
use crate::read::charset::Charset;
use crate::report::verdict::Tone;
use crate::window::lesson::{LONGEST_SAMPLE, LessonDraft, Recorded, Scene, Specimen};

#[derive(Clone, Debug)]
pub enum RecordingCommand {
    /// With its caption.
    AddStep(String),
    RemoveStep(usize),
    Rename(String),
    Save(PathBuf),
}

#[derive(Default)]
pub struct Recording {
    pub draft: LessonDraft,
    saved: LessonDraft,
}

impl Recording {
    pub fn has_steps(&self) -> bool {
        self.draft.captions().len() > 0
    }

    pub fn is_unsaved(&self) -> bool {
        self.has_steps() && self.draft != self.saved
    }
}

impl Inspector {
    pub(super) fn record(&mut self, command: RecordingCommand) {
        match command {
            RecordingCommand::AddStep(caption) => {
                let added = self
                    .on_show()
                    .and_then(|recorded| self.recording.draft.add(recorded, &caption));
                let steps = self.recording.draft.captions().len();
                self.notice = Some(match added {
                    Ok(()) => Notice {
                        tone: Tone::Fine,
                        text: format!(
                            "Added as step {steps}. Learn › Save the lesson writes it to a file."
                        ),
                    },
                    Err(cause) => Notice::failure(format!("this cannot be a step: {cause}")),
                });
            }
            RecordingCommand::RemoveStep(place) => self.recording.draft.remove(place),
            RecordingCommand::Rename(title) => self.recording.draft.title = title,
            RecordingCommand::Save(path) => match self.recording.draft.to_text() {
                Ok(text) if self.save_file("lesson", &path, text.as_bytes()) => {
                    self.recording.saved = self.recording.draft.clone()
                }
                Ok(_) => {}
                Err(cause) => self.notice = Some(Notice::failure(cause)),
            },
        }
    }

    fn on_show(&self) -> Result<Recorded, String> {
        if let Some(session) = self.shown() {
            return of_session(session, self.view);
        }
        let (text, garble) = (self.playground.text.clone(), self.playground.layers.clone());
        let sample = Specimen {
            name: "playground.txt".into(),
            text,
            header: None,
            garble,
            encoding: Charset::UTF_8,
        };
        Ok(Recorded { sample, scene: Scene::Playground, read_as: None, pin: None, select: None })
    }
}

fn of_session(session: &Session, view: View) -> Result<Recorded, String> {
    let (document, source) = (session.document(), session.source());
    // Of a long text, a step can hold the selection.
    let is_short = |span: Span| {
        span.len() <= 4 * LONGEST_SAMPLE as u64
            && session.reader().text(span).text.chars().count() <= LONGEST_SAMPLE
    };
    let span = [source.whole(), session.selected()]
        .into_iter()
        .find(|&span| !span.is_empty() && is_short(span));
    let span = span.ok_or(format!(
        "a step holds from 1 to {LONGEST_SAMPLE} characters, so select the part that it is about"
    ))?;
    let (bytes, name) =
        (source.peek(span), source.origin().file_name().and_then(|path| path.file_name()));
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
    let sample = sample.ok_or("a lesson file cannot spell these bytes")?;
    let selected = session.selected().within(span);
    let part = sample.encoding.decode(&source.peek(selected)).text;
    let is_first =
        sample.span_of(&part, 0) == Some(Span::at(selected.start - span.start, selected.len()));
    let scene = scene(session, view).ok_or(format!("a lesson cannot show the {view:?} view"))?;
    let [read_as, pin] = match scene {
        Scene::Chart => session.chart_encodings().map(Some),
        _ => [Some(session.charset()), session.pinned_charset()],
    };
    Ok(Recorded {
        sample,
        scene,
        read_as,
        pin,
        select: (is_first && selected != span).then_some(part),
    })
}

fn scene(session: &Session, view: View) -> Option<Scene> {
    Some(match (view, session.display.table_mode) {
        (View::Bytes, _) if session.shows_original() => Scene::OriginalBytes,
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
