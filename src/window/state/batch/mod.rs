//! The files or members that were opened together. Each is judged in the background, and the window
//! shows one of them or an overview of all.

mod combining;
mod judging;
mod names;
mod order;
mod overview;
mod sharing;
mod showing;
mod writing;

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, mpsc};

pub use combining::{CombineCommand, CombineSheet};
pub use order::{Order, Sorting};
pub use overview::CauseGroup;
pub use writing::{ExportAll, Summary};

use super::supply::OnArrival;
use super::{Inspector, Notice, Session};
use crate::base::job::{Job, Progress};
use crate::identify::request::{Request, Target};
use crate::issues::Preset;
use crate::issues::members::Members;
use crate::read::charset::Charset;
use crate::read::container::{Fault, MOST_MEMBERS, folder};
use crate::read::error::ReadError;
use crate::read::search::Direction;
use crate::read::source::{Origin, Source};
use crate::report::phrase;

use crate::report::summary::{FileStanding, ListedCause, TextAddress};
use crate::write::{Item, items_of};
use judging::{ExcelNeed, Judgement};
use names::Distinction;
use sharing::Shared;
use showing::FirstShown;

#[derive(Clone, Debug)]
pub enum BatchCommand {
    /// By its place in the list.
    Open(usize),
    ShowOverview,
    Close,
    /// Lists the members of the input that is shown.
    Enter,
    Sort(Sorting),
    Narrow(Option<ListedCause>),
    ReadNamesAs(Charset),
    ShowNames,
    /// Makes a recipe of the file that is shown, for all that are like it.
    Share,
    PrepareExport,
    /// Into a folder, with the form that tables get unless the user has chosen one for them.
    /// With `true`, a list of the changes goes beside it.
    Export(PathBuf, Preset, bool),
    Combine(CombineCommand),
    CancelExport,
    /// Writes a CSV with a row for each file.
    SaveSummary(PathBuf),
    /// Writes the archive with UTF-8 names, or the workbook or the mail repaired.
    SaveContainer(PathBuf, bool),
}

/// What the list says of a file before it is judged.
pub struct FoundFile {
    pub name: String,
    pub subject: Option<String>,
    address: TextAddress,
    item: Item,
    /// `None` for a URL or a pipe, which is read only when it is opened.
    size: Option<u64>,
}

pub struct ListedFile {
    pub found: FoundFile,
    pub judged: Option<FileStanding>,
    excel_need: ExcelNeed,
    distinction: Distinction,
    is_awaited: bool,
    /// Put by while another file is shown, if the user has made choices in it.
    kept: Option<Box<Session>>,
}

pub struct Batch {
    /// No two lists have the same.
    pub serial: u64,
    pub title: String,
    pub files: Vec<ListedFile>,
    /// The one that was last asked for.
    pub current: usize,
    pub members: Option<Members>,
    /// The files and folders that were opened. A container has none.
    pub places: Vec<PathBuf>,
    /// Why the list is not whole.
    pub fault: Option<Notice>,
    /// What the list leaves out, since it is no text of its own.
    pub omission: Option<String>,
    pub order: Order,
    pub exporting: Option<ExportAll>,
    pub combining: CombineSheet,
    /// Where its exports are suggested to go, without an extension.
    base: PathBuf,
    /// `None` once it has been shown.
    first_shown: Option<FirstShown>,
    /// Whether the overview shows while no input does.
    shows_overview: bool,
    names: Option<Source>,
    shared: Option<Arc<Shared>>,
    arrivals: mpsc::Receiver<FoundFile>,
    lister: Option<Job<Result<Option<String>, ReadError>>>,
    comparing_names: Option<Job<Vec<Distinction>>>,
    judge: Option<Job<Vec<(usize, Judgement)>>>,
    sharing: Option<Job<Result<Shared, Notice>>>,
    saving: Option<Job<Notice>>,
}

impl FoundFile {
    /// Its name, and the subject of its message.
    pub fn title(&self) -> String {
        let name = &self.name;
        self.subject.as_ref().map_or(name.clone(), |subject| format!("{name} · {subject}"))
    }

    /// Whether it is a sheet that its spreadsheet does not show.
    pub fn is_hidden(&self) -> bool {
        self.item.is_hidden
    }

    fn of_item(item: Item) -> Self {
        let size = match &item.request.target {
            Target::File(path) => std::fs::metadata(path)
                .map_or(Some(0), |found| found.is_file().then_some(found.len())),
            Target::Url(_) => None,
            Target::Held(_) | Target::Member(..) => Some(0),
        };
        let address = match &item.request.target {
            Target::Url(url) => TextAddress::of(&Origin::Url(url.clone())),
            _ => TextAddress { name: item.name.clone(), host: None },
        };
        Self { name: item.name.clone(), subject: None, address, item, size }
    }
}

/// Names what the list and its export leave out of the `folders`.
fn omission(folders: &[PathBuf]) -> Option<String> {
    const MOST_NAMED: usize = 5;
    let names = folders.iter().flat_map(|place| {
        folder::left_out(place)
            .map(move |(path, _)| path.strip_prefix(place).unwrap_or(&path).display().to_string())
    });
    let names: Vec<_> = names.collect();
    let named = names.get(..MOST_NAMED.min(names.len())).filter(|own| !own.is_empty())?;
    let more = phrase::and_more((names.len() - named.len() + 1) as u64);
    Some(format!("hidden files and links are left out: {}{more}", named.join(", ")))
}

impl Batch {
    fn new(
        origin: Option<Origin>,
        list: impl FnOnce(&mpsc::Sender<FoundFile>, &Progress) -> Result<Option<String>, ReadError>
        + Send
        + 'static,
    ) -> Self {
        static LISTS: AtomicU64 = AtomicU64::new(1);
        let (sender, arrivals) = mpsc::channel();
        let file =
            origin.as_ref().and_then(Origin::file).and_then(|file| std::path::absolute(file).ok());
        let base = file.map(|file| {
            if file.is_dir() { file.components().collect() } else { file.with_extension("") }
        });
        Self {
            serial: LISTS.fetch_add(1, Ordering::Relaxed),
            title: origin.map_or("Files".into(), |origin| origin.short_name()),
            files: Vec::new(),
            current: 0,
            members: None,
            places: Vec::new(),
            fault: None,
            omission: None,
            order: Order::default(),
            exporting: None,
            combining: CombineSheet::default(),
            base: base.unwrap_or_else(|| {
                super::exporting::documents_folder().unwrap_or_default().join("texts")
            }),
            first_shown: Some(FirstShown::Overview),
            shows_overview: false,
            names: None,
            shared: None,
            arrivals,
            lister: Some(Job::spawn(move |progress| list(&sender, progress))),
            comparing_names: None,
            judge: None,
            sharing: None,
            saving: None,
        }
    }

    fn of_files(requests: Vec<Request>) -> Self {
        let origin = match requests.first().map(|request| &request.target) {
            Some(Target::File(path)) if requests.len() == 1 => Some(Origin::File(path.clone())),
            Some(Target::File(path)) => std::path::absolute(path)
                .ok()
                .map(|path| Origin::File(path.with_file_name("files"))),
            _ => None,
        };
        let whole = origin.clone().unwrap_or(Origin::Bundled("the list".into()));
        let place = |request: &Request| match &request.target {
            Target::File(path) if path.exists() => Some(path.clone()),
            _ => None,
        };
        let places: Vec<_> = requests.iter().filter_map(place).collect();
        let folders: Vec<_> = places.iter().filter(|place| place.is_dir()).cloned().collect();
        let batch = Self::new(origin, move |sender, progress| {
            let mut fault = Ok(omission(&folders));
            for (count, item) in requests
                .iter()
                .flat_map(items_of)
                .take_while(|_| progress.report(0, 1).is_ok())
                .enumerate()
            {
                match item {
                    _ if count == MOST_MEMBERS => {
                        return Err(ReadError::new(&whole, Fault::TooMany));
                    }
                    Ok(item) => drop(sender.send(FoundFile::of_item(item))),
                    Err(error) => fault = Err(error),
                }
            }
            fault
        });
        Self { places, ..batch }
    }

    pub(super) fn of_members(members: Members) -> Self {
        let listed = members.clone();
        let list = move |sender: &mpsc::Sender<FoundFile>, progress: &Progress| {
            let records = listed.each(progress, |member| {
                let (subject, size) = (member.subject.clone(), Some(member.size));
                let Target::Member(origin, _) = &member.request.target else { return true };
                sender
                    .send(FoundFile {
                        name: origin.short_name(),
                        address: TextAddress::of(origin),
                        subject,
                        size,
                        item: Item::of_member(member, listed.container.kind),
                    })
                    .is_ok()
            })?;
            Ok(records.note(&Origin::Bundled("the crawl".into())))
        };
        Self {
            members: Some(members.clone()),
            first_shown: Some(FirstShown::of(&members.container)),
            ..Self::new(Some(members.container.source.origin().clone()), list)
        }
    }

    pub(super) fn opening_on(mut self, place: Option<usize>) -> Self {
        self.first_shown = place.map(FirstShown::File).or(self.first_shown);
        self
    }

    pub fn is_whole(&self) -> bool {
        self.lister.is_none()
    }

    /// What one of its entries is called.
    pub fn noun(&self) -> &'static str {
        self.members.as_ref().map_or("file", |members| members.container.kind.noun())
    }

    pub fn place_of(&self, session: &Session) -> Option<usize> {
        let is_it = |&place: &usize| {
            self.files
                .get(place)
                .is_some_and(|file| file.found.item.request.target == session.supply.request.target)
        };
        [self.current].into_iter().chain(0..self.files.len()).find(is_it)
    }

    /// Takes a session that the user has left, unless it is none of the list's.
    pub(super) fn put_by(&mut self, left: Session) -> Option<Session> {
        if self.names.as_ref() == Some(left.source()) {
            return None;
        }
        let Some(place) = self.place_of(&left) else { return Some(left) };
        self.files[place].kept = left.has_choices().then(|| left.into());
        None
    }

    /// For the files that have been changed where they lie.
    pub(super) fn judge_again(&mut self, has_changed: impl Fn(&Path) -> bool) {
        for file in &mut self.files {
            if matches!(&file.found.item.request.target, Target::File(path) if has_changed(path)) {
                (file.kept, file.judged, file.is_awaited, self.order.is_stale) =
                    (None, None, true, true);
            }
        }
    }

    /// Those that have been put by.
    pub(super) fn sessions(&self) -> impl Iterator<Item = &Session> {
        self.files.iter().filter_map(|file| file.kept.as_deref())
    }

    pub fn neighbour(&self, direction: Direction) -> Option<usize> {
        let (places, step) =
            (&self.order.places, if direction == Direction::Forward { 1 } else { -1 });
        let position = places.iter().position(|&place| place == self.current);
        let Some(position) = position.filter(|_| !self.shows_overview) else {
            return places.first().copied();
        };
        places.get(position.checked_add_signed(step)?).copied()
    }

    fn take_arrivals(&mut self) {
        let ended = Job::finish(&mut self.lister);
        let known = self.files.len();
        self.files.extend(self.arrivals.try_iter().map(|found| ListedFile {
            is_awaited: found.size.is_some(),
            found,
            judged: None,
            excel_need: ExcelNeed::default(),
            distinction: Distinction::default(),
            kept: None,
        }));
        self.order.is_stale |= self.files.len() > known;
        if ended.is_some() {
            let all: Vec<_> = self.files.iter().map(|file| file.found.name.clone()).collect();
            self.comparing_names = Some(Job::spawn(move |_| names::distinctions(&all)));
        }
        let compared = Job::finish(&mut self.comparing_names).and_then(Result::ok);
        for (file, distinction) in self.files.iter_mut().zip(compared.unwrap_or_default()) {
            file.distinction = distinction;
        }
        if let Some(Ok(Ok(omission))) = &ended {
            self.omission.clone_from(omission);
        }
        self.fault = ended
            .and_then(|ended| {
                ended.map_or_else(
                    |crash| Some(Notice::failure(crash)),
                    |listed| listed.err().map(Notice::failure),
                )
            })
            .or(self.fault.take());
    }
}

impl Inspector {
    pub(super) fn open_several(&mut self, requests: Vec<Request>) {
        match &requests[..] {
            [] => {}
            [only] if !matches!(&only.target, Target::File(path) if path.is_dir()) => {
                self.start_opening(only.clone(), OnArrival::TakesOver)
            }
            _ => self.list(Some(Batch::of_files(requests))),
        }
    }

    /// What was edited in the last list stays within reach, as far as one input can.
    pub(super) fn list(&mut self, batch: Option<Batch>) {
        let left =
            std::mem::replace(&mut self.batch, batch).into_iter().flat_map(|left| left.files);
        let unsaved = left.filter_map(|file| file.kept).find(|session| session.output.is_unsaved());
        self.previous = unsaved.map(|session| *session).or(self.previous.take());
    }

    pub(super) fn follow_list(&mut self, command: BatchCommand) {
        if let (BatchCommand::Enter, Some(session)) = (&command, &self.session) {
            return self.start_opening(session.supply.request.clone(), OnArrival::TakesOver);
        }
        let Some(batch) = &mut self.batch else { return };
        match command {
            BatchCommand::Open(place) => self.open_listed(place),
            BatchCommand::ShowOverview => self.show_overview(),
            BatchCommand::Close => self.list(None),
            BatchCommand::Enter => {}
            BatchCommand::Sort(sorting) => batch.order.sort_by(sorting),
            BatchCommand::Narrow(cause) => batch.order.narrow(cause),
            BatchCommand::ReadNamesAs(charset) => self.read_names_as(charset),
            BatchCommand::ShowNames => self.show_names(),
            BatchCommand::Share => self.session.iter().for_each(|session| batch.share(session)),
            BatchCommand::PrepareExport => batch.prepare_export(),
            BatchCommand::Combine(command) => {
                batch.combine(command, self.session.as_ref(), &self.settings)
            }
            BatchCommand::Export(folder, tables, lists_changes) => {
                batch.export(folder, tables, lists_changes, self.session.as_ref(), &self.settings)
            }
            BatchCommand::SaveSummary(path) => self.notice = Some(batch.save_summary(&path)),
            BatchCommand::CancelExport => batch.cancel_export(),
            BatchCommand::SaveContainer(path, lists_changes) => {
                batch.save_container(path, lists_changes, self.session.as_ref())
            }
        }
    }

    pub(super) fn poll_batch(&mut self) -> Option<(&'static str, f32)> {
        self.batch.as_mut()?.take_arrivals();
        self.show_first();
        let batch = self.batch.as_mut()?;
        batch.shows_overview &= self.session.is_none();
        if batch.is_whole() && batch.files.is_empty() {
            self.notice = Some(batch.fault.take().unwrap_or_else(|| {
                Notice::failure(format!("{} has no {}s in it", batch.title, batch.noun()))
            }));
            self.batch = None;
            return None;
        }
        if let Some(session) = self.session.as_ref().filter(|_| self.opening.is_none())
            && let Some(place) = batch.place_of(session)
        {
            batch.current = place;
            batch.adopt_verdict(place, session);
        }
        if batch.poll_combining(self.session.as_ref(), &self.settings) {
            batch.mark_saved(self.session.as_mut());
        }
        self.notice = batch
            .poll_sharing()
            .or_else(|| batch.poll_writing(self.session.as_mut()))
            .or(self.notice.take());
        let judging = batch.poll_judging(&self.settings);
        batch.order.refresh(&batch.files);
        let writing = batch
            .exporting
            .as_ref()
            .and_then(ExportAll::progress)
            .or(batch.saving.as_ref().map(Job::fraction))
            .or(batch.combining.progress())
            .map(|fraction| ("Exporting", fraction));
        let listing = batch
            .lister
            .as_ref()
            .map(|job| ("Listing", job.fraction()))
            .or(self.opening.as_ref().map(|_| ("Opening", 0.0)));
        writing
            .or(batch.sharing.as_ref().map(|job| ("Saving", job.fraction())))
            .or(listing)
            .or(judging.map(|fraction| ("Checking", fraction)))
            .or(batch.comparing_names.as_ref().map(|_| ("Checking", 0.0)))
    }
}
