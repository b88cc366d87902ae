//! What is open, chosen and selected. [`Command`]s change it, and the window only shows it.

mod copy;
mod exporting;
mod finding;
mod samples;
mod selection;
mod session;
mod settings;
pub mod typed;

use std::path::{Path, PathBuf};

pub use copy::CopyAs;
pub use exporting::Exporting;
pub use finding::Place;
pub use samples::{SAMPLES, Sample};
pub use selection::{Selection, cluster_at};
pub use session::{Pasted, Session};
pub use settings::{Settings, Theme};

use crate::charset::{Charset, NamedCharset, Reader};
use crate::findings::search::{Direction, Target};
use crate::job::Job;
use crate::phrase;
use crate::pipeline::Recipe;
use crate::source::{Origin, ReadError, Source};
use crate::span::Span;
use crate::verdict::Tone;
use finding::Finding;

#[derive(Clone, Debug)]
pub struct Request {
    pub path: PathBuf,
    pub content_type: Option<String>,
    pub encoding: Option<NamedCharset>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum View {
    #[default]
    Bytes,
    Text,
    Table,
    Repair,
}

#[derive(Clone, Debug)]
pub enum Command {
    Open(Request),
    OpenSample(&'static Sample),
    Reload,
    Close,
    /// Swaps back to what was open before, so that a stray paste loses nothing.
    ReopenPrevious,
    Paste(String),
    EditPasted(String),
    ReadPastedAsBytes(bool),
    SetContentType(String),
    ReadAs(Charset),
    Pin(Option<Charset>),
    Show(View),
    Select {
        span: Span,
        extend: bool,
    },
    /// Selects, and scrolls there.
    Reveal(Span),
    GoTo(Place),
    Find(Target, Direction),
    Copy(CopyAs),
    CopyResult,
    SetRecipe(Recipe),
    PrepareExport,
    Export(PathBuf),
    CancelExport,
    SetTheme(Theme),
    ClearRecent,
    Notify(Option<Notice>),
    Remark(String),
}

impl Command {
    pub fn open(path: impl Into<PathBuf>) -> Self {
        Self::Open(Request { path: path.into(), content_type: None, encoding: None })
    }
}

/// A message that stays until it is dismissed or something else is opened.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Notice {
    pub tone: Tone,
    pub text: String,
}

impl Notice {
    pub fn failure(cause: impl ToString) -> Self {
        let text = phrase::capitalised(cause.to_string().trim_end_matches('.')) + ".";
        Self { tone: Tone::Damaged, text }
    }
}

#[derive(Default)]
pub struct Inspector {
    pub settings: Settings,
    pub session: Option<Session>,
    /// Goes up whenever another input takes the window over.
    pub openings: u64,
    pub view: View,
    pub exporting: Option<Exporting>,
    pub notice: Option<Notice>,
    /// A passing word on the last command.
    pub remark: Option<String>,
    /// Work in the background, and how far it has come.
    pub activity: Option<(&'static str, f32)>,
    /// Text that is waiting to go to the clipboard.
    pub copied: Option<String>,
    previous: Option<Session>,
    /// The request is `None` for a reload.
    opening: (Option<Request>, Option<Job<Result<Source, ReadError>>>),
    finding: Option<Finding>,
}

impl Inspector {
    pub fn new(settings_file: Option<PathBuf>) -> Self {
        let (settings, note) = settings_file.map(Settings::load).unwrap_or_default();
        let notice = note.map(|text| Notice { tone: Tone::Neutral, text });
        Self { settings, notice, ..Self::default() }
    }

    pub fn has_previous(&self) -> bool {
        self.previous.is_some()
    }

    pub fn open_file(&self) -> Option<&Path> {
        match self.session.as_ref()?.source().origin() {
            Origin::File(path) => Some(path),
            _ => None,
        }
    }

    pub fn apply(&mut self, command: Command) {
        self.remark = None;
        match command {
            Command::Open(request) => self.start_opening(request.path.clone(), Some(request)),
            Command::Reload => {
                if let Some(path) = self.open_file() {
                    self.start_opening(path.to_owned(), None);
                }
            }
            Command::OpenSample(sample) => {
                let source = Source::from_bytes(Origin::Sample(sample.file_name), sample.bytes);
                self.switch_to(Some(Session::new(&source, sample.content_type.into())));
            }
            Command::Paste(text) => {
                let pasted = Pasted::new(text, false);
                let mut session = Session::new(&pasted.source(), String::new());
                session.pasted = Some(pasted);
                self.switch_to(Some(session));
            }
            Command::Close => self.switch_to(None),
            Command::ReopenPrevious => {
                let previous = self.previous.take();
                self.switch_to(previous);
            }
            Command::Show(view) => self.view = view,
            Command::GoTo(place) => self.finding = Some(Finding::Place(place)),
            Command::PrepareExport => {
                self.exporting = self.session.as_ref().map(|_| Exporting::default())
            }
            Command::CancelExport => self.exporting = None,
            Command::SetTheme(theme) => self.change_settings(|settings| settings.theme = theme),
            Command::ClearRecent => self.change_settings(|settings| settings.recent.clear()),
            Command::Notify(notice) => self.notice = notice,
            Command::Remark(remark) => self.remark = Some(remark),
            other => self.apply_to_session(other),
        }
    }

    fn apply_to_session(&mut self, command: Command) {
        let Some(session) = &mut self.session else { return };
        // Whatever is still being looked for, the user has moved on.
        self.finding = None;
        match command {
            Command::EditPasted(text) => {
                let as_bytes = session.pasted.as_ref().is_some_and(|pasted| pasted.as_bytes);
                replace_pasted(session, Pasted::new(text, as_bytes));
            }
            Command::ReadPastedAsBytes(as_bytes) => {
                if let Some(pasted) = session.pasted.take() {
                    session.selection = None;
                    replace_pasted(session, Pasted { as_bytes, ..pasted });
                    session.choose(None);
                }
            }
            Command::SetContentType(value) => session.set_content_type(value),
            Command::ReadAs(charset) => {
                session.choose(Some(charset).filter(|&c| Some(c) != session.document.best))
            }
            Command::Pin(charset) => {
                session.pinned =
                    charset.map(|charset| Reader::new(session.source().clone(), charset));
            }
            Command::Select { span, extend } => session.select(span, extend),
            Command::Reveal(span) => self.reveal(span),
            Command::Find(target, direction) => {
                self.finding = Some(Finding::search(session, target, direction))
            }

            Command::Copy(form) => match copy::selection(session, form) {
                Ok((text, remark)) => (self.copied, self.remark) = (Some(text), Some(remark)),
                Err(reason) => self.remark = Some(reason),
            },
            Command::CopyResult => match copy::result(session) {
                Ok((result, text)) => {
                    (self.copied, self.notice) =
                        (Some(result), Some(Notice { tone: Tone::Fine, text }))
                }
                Err(reason) => self.notice = Some(Notice::failure(reason)),
            },
            Command::SetRecipe(recipe) => session.set_recipe(recipe),
            Command::Export(path) => {
                if let Some(exporting) = &mut self.exporting {
                    exporting.start(session, path);
                }
            }
            _ => {}
        }
    }

    fn reveal(&mut self, span: Span) {
        if let Some(session) = &mut self.session {
            session.reveal(span);
        }
        if self.view == View::Repair {
            self.view = View::Bytes;
        }
    }

    fn start_opening(&mut self, path: PathBuf, request: Option<Request>) {
        // A pipe or a network drive can keep us waiting.
        self.opening = (request, Some(Job::spawn(move |_| Source::open(&path))));
    }

    fn finish_opening(&mut self, source: &Source) {
        match (self.opening.0.take(), &mut self.session) {
            (Some(request), _) => {
                let mut session = Session::new(source, request.content_type.unwrap_or_default());
                session.choose(request.encoding.map(|named| named.resolve(session.document.best)));
                self.switch_to(Some(session));
                self.change_settings(|settings| settings.remember(&request.path));
            }
            (None, Some(session)) => {
                session.replace_source(source);
                (self.notice, self.remark) = (None, Some("Reloaded.".into()));
            }
            (None, None) => {}
        }
    }

    fn switch_to(&mut self, session: Option<Session>) {
        let is_table = session.as_ref().is_some_and(|session| session.document.is_table());
        self.view = match self.view {
            _ if is_table => View::Table,
            View::Table => View::Bytes,
            view => view,
        };
        self.previous = std::mem::replace(&mut self.session, session).or(self.previous.take());
        self.openings += 1;
        (self.opening, self.finding, self.exporting, self.notice) = Default::default();
    }

    fn change_settings(&mut self, change: impl FnOnce(&mut Settings)) {
        change(&mut self.settings);
        if let Err(error) = self.settings.save() {
            self.remark = Some(format!("Settings are not saved: {}.", phrase::cause(&error)));
        }
    }

    /// Takes in the results of background work, and starts what the view needs.
    pub fn poll(&mut self) {
        match Job::finish(&mut self.opening.1) {
            Some(Ok(Ok(source))) => self.finish_opening(&source),
            Some(Ok(Err(error))) => self.notice = Some(Notice::failure(error)),
            Some(Err(crash)) => self.notice = Some(Notice::failure(crash)),
            None => {}
        }
        let opening = self.opening.1.as_ref().map(|_| ("Opening", 0.0));
        let (writing, searching) = (self.poll_export(), self.poll_finding());
        let checking = self.poll_session();
        self.activity = opening.or(writing).or(searching).or(checking);
    }

    fn poll_session(&mut self) -> Option<(&'static str, f32)> {
        let session = self.session.as_mut()?;
        let polled = session.poll();
        if self.view == View::Table {
            session.need_table();
        }
        if self.view == View::Repair || self.exporting.is_some() {
            session.need_survey();
        }
        match polled.and_then(|_| session.poll()) {
            Ok(progress) => progress.map(|fraction| ("Checking", fraction)),
            Err(crash) => {
                self.notice = Some(Notice::failure(crash));
                None
            }
        }
    }
}

fn replace_pasted(session: &mut Session, pasted: Pasted) {
    // Half a typed byte spells nothing, and the views should not flicker to text for it.
    if !pasted.as_bytes || pasted.spelled.is_some() {
        session.replace_source(&pasted.source());
    }
    session.pasted = Some(pasted);
}
