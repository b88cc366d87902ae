//! What is open, chosen and selected. [`Command`]s change it, and the window only shows it.

mod answering;
mod apply;
mod batch;
pub mod cells;
mod chart;
mod check;
mod clients;
mod command;
mod copy;
mod decoding;
mod editing;
mod examples;
mod expectation;
mod explaining;
mod exporting;
mod facts;
mod filling;
mod fixing;
mod looking;
mod opening;
mod output;
mod page;
mod pasted;
mod preview;
mod printing;
mod recipes;
mod recording;
mod review;
mod rungs;
mod seeking;
mod selection;
mod session;
mod settings;
mod sides;
mod staging;
mod supply;
mod supposing;
mod tabs;
mod tour;
pub mod typed;
mod view;
mod watch;

pub use batch::{Batch, BatchCommand, CauseGroup, ExportAll, ListedFile};
pub use batch::{CombineCommand, CombineSheet, Sorting, Summary};
pub use command::{Command, LessonCommand};
pub use copy::CopyAs;
pub use editing::Editor;
pub use examples::{EXAMPLES, Example};
pub use exporting::{Exporting, changes_path};
pub use fixing::{FixCommand, FixSheet, FixStage, Fixing};
pub use page::{PageItem, Readable};
pub use pasted::Pasted;
pub use preview::Preview;
pub use recording::{Recording, RecordingCommand};
pub use review::ReviewCommand;
pub use seeking::Address;
pub use selection::{Reach, Selection, cluster_at};
pub use session::Session;
pub use settings::{Settings, Theme, WindowState, ZOOMS};
pub use sides::Side;
pub use tour::{Answered, CHOICES, LessonOffer, Tour};
pub use view::{Chart, TableMode, View};

use crate::base::span::Span;
use crate::identify::evidence::Circumstances;
use crate::issues::Preset;
use crate::read::error::FileChange;
use crate::read::source::{Origin, Source};
use crate::report::phrase;
use crate::report::verdict::Tone;
use crate::window::playground::Playground;
use crate::write::fix::Originals;
use opening::PendingInput;
use seeking::Seeking;
use supply::Supply;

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
    /// The files that were opened together.
    pub batch: Option<Batch>,
    pub tour: Option<Tour>,
    pub playground: Playground,
    /// Whether the playground covers the input.
    pub shows_playground: bool,
    pub is_presenting: bool,
    pub recording: Recording,
    pub exporting: Option<Exporting>,
    pub fixing: Option<Fixing>,
    /// Where the originals of fixed files are kept.
    pub originals: Originals,
    pub notice: Option<Notice>,
    /// The recipe that was last used for a table like the open one.
    pub offered_recipe: Option<std::path::PathBuf>,
    /// If the open file is a lesson.
    pub offered_lesson: Option<LessonOffer>,
    /// A passing word on the last command.
    pub remark: Option<String>,
    /// Work in the background, and how far it has come.
    pub activity: Option<(&'static str, f32)>,
    /// Text that is waiting to go to the clipboard.
    pub copied: Option<String>,
    pub waker: Option<watch::Waker>,
    /// Held back until the first input is open, since opening clears the notice.
    settings_note: Option<Notice>,
    /// The side panels that the user has opened since this input came, and those that they have folded.
    unfolded: [bool; 2],
    refolded: [bool; 2],
    watch: Option<watch::Watch>,
    previous: Option<Session>,
    /// A lesson file with a mistake, which its author is about to mend.
    failed_lesson: Option<std::path::PathBuf>,
    opening: Option<PendingInput>,
    seeking: Option<Seeking>,
    saving: Option<recipes::Saving>,
    filling: Option<filling::FillingJob>,
    /// The folder of the originals that an undo would give back.
    last_fix: Option<std::path::PathBuf>,
}

impl Inspector {
    pub fn new(settings_file: Option<std::path::PathBuf>) -> Self {
        let (settings, note) = settings_file.map(Settings::load).unwrap_or_default();
        let settings_note = note.map(|text| Notice { tone: Tone::Neutral, text });
        Self { settings, settings_note, ..Self::default() }
    }

    /// The open input, unless the playground covers it.
    pub fn shown(&self) -> Option<&Session> {
        self.session.as_ref().filter(|_| !self.shows_playground)
    }

    pub fn has_previous(&self) -> bool {
        self.previous.is_some()
    }

    /// What another program has done to the open file, if anything.
    pub fn change_on_disk(&self) -> Option<FileChange> {
        self.watch.as_ref()?.change()
    }

    fn show(&mut self, view: View) {
        if self.session.is_none() && view == View::Chart {
            // The chart needs some bytes to light.
            self.apply(Command::OpenExample(examples::ONE_BYTE_EACH));
        }
        (self.view, self.shows_playground) = (view, false);
        if let Some(session) = &mut self.session {
            session.display.hides_characters = false;
            if view == View::Issues {
                session.start_review();
            }
        }
    }

    fn open_sample(&mut self, name: &str, bytes: Vec<u8>, header: Option<&str>) {
        let source = Source::from_bytes(Origin::Bundled(name.into()), bytes);
        let given = header.map(Circumstances::with_header).unwrap_or_default();
        self.switch_to(Some(Session::new(Supply::held(source, given))));
    }

    fn reveal(&mut self, span: Span) {
        if let Some(session) = &mut self.session {
            session.reveal(span);
        }
        let is_table = self.session.as_ref().is_some_and(|session| session.document().is_table());
        let readable = self.session.as_ref().and_then(|session| session.page.readable.as_ref());
        self.view = match self.view {
            // A reader does not see it, so it is shown in the source.
            View::Page
                if readable.is_some_and(|readable| readable.item_at(span.start).is_none()) =>
            {
                View::Text
            }
            View::Issues if is_table => View::Table,
            View::Issues if readable.is_some_and(|own| own.item_at(span.start).is_some()) => {
                View::Page
            }
            View::Issues => View::Text,
            View::Page | View::Text | View::Table | View::Chart => self.view,
            _ => View::Bytes,
        };
    }

    fn switch_to(&mut self, session: Option<Session>) {
        self.close_export(None);
        let is_table = session.as_ref().is_some_and(|session| session.document().is_table());
        self.view = match self.view {
            _ if is_table => View::Table,
            _ if session.as_ref().is_some_and(|session| {
                session.document().is_page() && session.supply.pasted.is_none()
            }) =>
            {
                View::Page
            }
            _ if session.as_ref().is_some_and(|session| {
                session.is_data()
                    && session.supply.pasted.is_none()
                    && session.check.issues.repairs > 0
            }) =>
            {
                View::Issues
            }
            View::Text => View::Text,
            view if session.as_ref().is_some_and(|session| view.has_tab(session))
                && !matches!(view, View::Table | View::Issues) =>
            {
                view
            }
            _ => View::Bytes,
        };
        // A lesson's samples must not push out what the user had open.
        let left = std::mem::replace(&mut self.session, session)
            .filter(|left| !left.supply.is_from_lesson);
        // Nor must the files of a list.
        let left = match &mut self.batch {
            Some(batch) => left.and_then(|left| batch.put_by(left)),
            None => left,
        };
        let warning = left.as_ref().filter(|left| left.output.is_unsaved()).map(|left| {
let name = left.source().origin().short_name();
Notice { tone: Tone::Fixable, text: format!("Your edits to {name} are not exported or saved. File › Back to the previous input returns to them, until you open another.") }
});
        self.previous = left.or(self.previous.take());
        (self.shows_playground, self.failed_lesson) = (false, None);
        self.openings += 1;
        self.offer_recipe();
        self.offer_lesson();
        (self.unfolded, self.refolded) = Default::default();
        (self.opening, self.seeking, self.notice) = (None, None, warning);
    }

    fn change_settings(&mut self, change: impl Fn(&mut Settings)) {
        if let Err(error) = self.settings.change(change) {
            self.remark = Some(format!("Settings are not saved: {}.", phrase::cause(&error)));
        }
    }

    /// Takes in the results of background work, and starts what the view needs.
    pub fn poll(&mut self) {
        let fixing = self.poll_fixing().or(self.poll_filling());
        let opening = self.poll_opening();
        if opening.is_none() && self.notice.is_none() {
            self.notice = self.settings_note.take();
        }
        let (writing, searching) = (self.poll_export(), self.poll_seeking());
        let (checking, listing) = (self.poll_session(), self.poll_batch());
        let (saving, finding) = (
            self.poll_recipes(),
            self.session
                .as_ref()
                .and_then(|session| Some(("Finding the value", session.editing.progress()?))),
        );
        self.poll_tour();
        let file = self
            .session
            .as_ref()
            .map(|session| &session.supply.input.raw)
            .filter(|raw| matches!(raw.origin(), Origin::File(_)));
        self.watch.take_if(|watch| !file.is_some_and(|file| watch.is_of(file)));
        self.watch =
            self.watch.take().or_else(|| Some(watch::Watch::start(file?, self.waker.clone())));
        self.activity = opening
            .or(fixing)
            .or(writing)
            .or(saving)
            .or(finding)
            .or(searching)
            .or(checking)
            .or(listing);
    }

    fn poll_session(&mut self) -> Option<(&'static str, f32)> {
        let is_for_excel =
            self.remembered_export().is_none_or(|last| last.preset != Preset::CsvForPrograms);
        let session = self.session.as_mut()?;
        if !self.view.applies_to(session) {
            self.view = View::Bytes;
        }
        let is_page = session.document().is_page();
        if is_page {
            session.page.need(&session.decoding.opened.reader);
        }
        let shown_table = session.page.table.filter(|_| is_page && self.view == View::Table);
        session.focus_on(self.exporting.as_ref().map_or(shown_table, |exporting| exporting.table));
        let shows_rows =
            self.view == View::Table && (!is_page || session.output.plan.choices.table.is_some());
        match session.poll_editing() {
            Ok(remark) => self.remark = remark.or(self.remark.take()),
            Err(crash) => self.notice = Some(Notice::failure(crash)),
        }
        match self.view {
            View::Table if shows_rows => session.check.need_table(&session.output.plan),
            View::Clients => session.need_clients(),
            View::Chart => session.need_chart(),
            View::Page | View::Table | View::Bytes | View::Text | View::Issues | View::Response => {
            }
        }
        let polled = session.poll();
        session.output.foresee_workbook(is_for_excel);
        session.follow_explanations();
        if self.view == View::Issues {
            session.follow_review();
        }
        match polled {
            // What the poll has thrown away is asked for again in the next frame.
            Ok(None) if shows_rows && session.check.table.is_none() => Some(("Checking", 0.0)),
            Ok(None)
                if self.view == View::Table
                    && is_page
                    && self.exporting.is_none()
                    && session.page.table != shown_table =>
            {
                Some(("Checking", 0.0))
            }
            Ok(progress) => progress.map(|fraction| ("Checking", fraction)),
            Err(crash) => {
                self.notice = Some(Notice::failure(crash));
                // The other workers may still be going.
                Some(("Checking", 0.0))
            }
        }
    }
}
