//! Everything that the window can ask of the inspector.

use std::path::PathBuf;
use std::sync::Arc;

use super::{
    Address, BatchCommand, CopyAs, Example, FixCommand, Notice, Reach, RecordingCommand,
    ReviewCommand, Side, TableMode, Theme, View, WindowState,
};
use crate::base::span::Span;
use crate::identify::clients::WindowsRegion;
use crate::identify::evidence::Circumstances;
use crate::identify::request::{self, Request};
use crate::issues::{Choices, Preset, Problem, Ruling};
use crate::read::charset::Charset;
use crate::read::search::{Direction, Sought};
use crate::repair::Chain;
use crate::report::exercises::Exercises;
use crate::report::explanations::Supposition;
use crate::window::playground::Playground;

#[derive(Clone, Debug)]
pub enum Command {
    /// Opens the first, and lists them if there are more. A folder or a container counts as its members.
    Open(Vec<Request>),
    Batch(BatchCommand),
    OpenExample(&'static Example),
    Reload,
    Close,
    /// Swaps back to what was open before, so that a stray paste loses nothing.
    ReopenPrevious,
    Paste(String),
    EditPasted(String),
    ReadPastedAsBytes(bool),
    CancelOpening,
    CancelSearch,
    /// Edits the header, switches a rung off, and the like.
    Suppose(Circumstances),
    SetRegion(WindowsRegion),
    /// By its key: the one that the user works in.
    SetClient(&'static str),
    ShowRaw(bool),
    SetSizeLimit(u64),
    ReadAs(Charset),
    /// Whether each region is read in its own encoding, where there are several.
    ReadMixed(bool),
    /// Narrows the readings to those that contain this word.
    Expect(String),
    Pin(Option<Charset>),
    /// Takes this to be what happened to the garbled text.
    ExplainAs(Supposition),
    Show(View),
    /// In the Bytes view: the input's own bytes, or else the original ones.
    ShowStored(bool),
    Fold(Side, bool),
    ShowTable(TableMode),
    /// Shows one of a page's tables, from 0, or the list of them.
    OpenPageTable(Option<usize>),
    /// Goes to the next garbled value of a page.
    ShowGarbled,
    /// Chooses the upper (0) or the lower (1) encoding of the chart.
    Chart(usize, Charset),
    ShowPlayground(bool),
    Play(Playground),
    Lesson(LessonCommand),
    Record(RecordingCommand),
    Present(bool),
    Select {
        span: Span,
        reach: Reach,
    },
    /// Selects, and scrolls there.
    Reveal(Span),
    GoTo(Address),
    Find(Sought, Direction),
    Copy(CopyAs),
    CopyResult,
    /// Copies pasted text with this chain undone.
    CopyAnswer(Chain),
    CopyReport,
    /// As a web page, or as Markdown if the name says so.
    SaveReport(PathBuf),
    CopyFix(String),
    SetChoices(Choices),
    /// For every repair with this chain.
    RuleOn(Chain, Ruling),
    Review(ReviewCommand),
    SaveRecipe(PathBuf),
    ReplayRecipe(PathBuf),
    /// Undoes or redoes a choice.
    Retrace(Direction),
    GoToIssue(Direction, Option<Problem>),
    /// With no preset, a table gets the one that was last used.
    PrepareExport(Option<Preset>),
    PrepareTableExport(usize),
    /// The name in the export dialog has been typed or picked.
    NameExport(PathBuf),
    /// Whether the export is to come with the list of its changes.
    ListChanges(bool),
    Export(PathBuf),
    CancelExport,
    Fix(FixCommand),
    /// Takes lost letters from this other copy.
    FillFrom(PathBuf),
    SavePicture(PathBuf, Arc<[u8]>),
    SaveHandout(PathBuf, Arc<str>),
    /// Where the sheet goes. Its key goes beside it.
    SaveExercises(PathBuf, Arc<Exercises>),
    SetTheme(Theme),
    SetZoom(f32),
    RememberWindow(WindowState),
    ClearRecent,
    Notify(Option<Notice>),
    Remark(String),
}

impl Command {
    pub fn open(place: impl Into<PathBuf>) -> Self {
        Self::open_all([place])
    }

    pub fn open_all(places: impl IntoIterator<Item = impl Into<PathBuf>>) -> Self {
        Self::Open(places.into_iter().map(request::Target::typed).map(Request::new).collect())
    }
}

#[derive(Clone, Debug)]
pub enum LessonCommand {
    /// A bundled lesson, counted from 0.
    Start(usize),
    Load(PathBuf),
    GoToStep(usize),
    Slide(u16),
    Answer(String),
    ShowAnswer,
    Leave,
}
