//! The files or members that were opened together: one is shown, and each is judged in the background.

mod judging;
mod order;
mod sharing;
mod writing;

use std::path::PathBuf;
use std::sync::{Arc, mpsc};

pub use judging::Judged;
pub use order::{Order, Sorting};
pub use writing::{ExportAll, Summary};

use super::opening::Arrival;
use super::{Inspector, Notice, Session};
use crate::base::job::{Job, Progress};
use crate::identify::evidence::Media;
use crate::identify::request::{Request, Target};
use crate::issues::Preset;
use crate::issues::members::Members;
use crate::read::charset::Charset;
use crate::read::container::{Fault, MOST_MEMBERS};
use crate::read::error::ReadError;
use crate::read::search::Direction;
use crate::read::source::{Origin, Source};
use crate::write::{Item, items_of};
use sharing::Shared;

#[derive(Clone, Debug)]
pub enum BatchCommand {
    /// By its place in the list.
    Open(usize),
    Close,
    /// Lists the members of the input that is shown.
    Enter,
    Sort(Sorting),
    Narrow(Option<String>),
    ReadNamesAs(Charset),
    ShowNames,
    /// Uses the decisions about the file that is shown for all that are like it.
    Share,
    PrepareExport,
    /// Into a folder, with the form that tables get unless the user has chosen one for them.
    Export(PathBuf, Preset),
    CancelExport,
    /// Writes the archive with UTF-8 names, or the workbook or the mail repaired.
    SaveContainer(PathBuf),
}

/// What the list says of a file before it is judged.
pub struct Found {
    pub name: String,
    pub subject: Option<String>,
    item: Item,
    /// `None` for a URL or a pipe, which is read only when it is opened.
    size: Option<u64>,
}

pub struct Listed {
    pub found: Found,
    pub judged: Option<Judged>,
    is_awaited: bool,
    /// Put by while another file is shown, if the user has made choices in it.
    kept: Option<Box<Session>>,
}

pub struct Batch {
    pub title: String,
    pub files: Vec<Listed>,
    /// The one that was last asked for.
    pub current: usize,
    pub members: Option<Members>,
    /// Why the list is not whole.
    pub fault: Option<Notice>,
    /// What the list leaves out, since it is no text of its own.
    pub omission: Option<String>,
    pub order: Order,
    pub exporting: Option<ExportAll>,
    /// Where its exports are suggested to go, without an extension.
    base: PathBuf,
    has_opened_one: bool,
    names: Option<Source>,
    shared: Option<Arc<Shared>>,
    arrivals: mpsc::Receiver<Found>,
    lister: Option<Job<Result<Option<String>, ReadError>>>,
    judge: Option<Job<Vec<(usize, Judged)>>>,
    sharing: Option<Job<Result<Shared, Notice>>>,
    saving: Option<Job<Notice>>,
}

impl Found {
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
        Self { name: item.name.clone(), subject: None, item, size }
    }
}

impl Batch {
    fn new(
        origin: Option<Origin>,
        list: impl FnOnce(&mpsc::Sender<Found>, &Progress) -> Result<Option<String>, ReadError>
        + Send
        + 'static,
    ) -> Self {
        let (sender, arrivals) = mpsc::channel();
        let file =
            origin.as_ref().and_then(Origin::file).and_then(|file| std::path::absolute(file).ok());
        let base = file.map(|file| {
            if file.is_dir() { file.components().collect() } else { file.with_extension("") }
        });
        Self {
            title: origin.map_or("Files".into(), |origin| origin.short_name()),
            files: Vec::new(),
            current: 0,
            members: None,
            fault: None,
            omission: None,
            order: Order::default(),
            exporting: None,
            base: base.unwrap_or_else(|| {
                super::exporting::documents_folder().unwrap_or_default().join("texts")
            }),
            has_opened_one: false,
            names: None,
            shared: None,
            arrivals,
            lister: Some(Job::spawn(move |progress| list(&sender, progress))),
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
        Self::new(origin, move |sender, progress| {
            let mut fault = Ok(None);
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
                    Ok(item) => drop(sender.send(Found::of_item(item))),
                    Err(error) => fault = Err(error),
                }
            }
            fault
        })
    }

    pub(super) fn of_members(members: Members) -> Self {
        let listed = members.clone();
        let list = move |sender: &mpsc::Sender<Found>, progress: &Progress| {
            let records = listed.each(progress, |member| {
                let (subject, size) = (member.subject.clone(), Some(member.size));
                let Target::Member(origin, _) = &member.request.target else { return true };
                sender
                    .send(Found {
                        name: origin.short_name(),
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
            ..Self::new(Some(members.container.source.origin().clone()), list)
        }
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

    /// Those that have been put by.
    pub(super) fn sessions(&self) -> impl Iterator<Item = &Session> {
        self.files.iter().filter_map(|file| file.kept.as_deref())
    }

    pub fn neighbour(&self, direction: Direction) -> Option<usize> {
        let (places, step) =
            (&self.order.places, if direction == Direction::Forward { 1 } else { -1 });
        let Some(position) = places.iter().position(|&place| place == self.current) else {
            return places.first().copied();
        };
        places.get(position.checked_add_signed(step)?).copied()
    }

    /// The place of a file to show, the first time that there is one.
    fn take_arrivals(&mut self) -> Option<usize> {
        let ended = Job::finish(&mut self.lister);
        let known = self.files.len();
        self.files.extend(self.arrivals.try_iter().map(|found| Listed {
            is_awaited: found.size.is_some(),
            found,
            judged: None,
            kept: None,
        }));
        self.order.is_stale |= self.files.len() > known;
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
        let may_show_more =
            !self.is_whole() && self.files.iter().all(|file| file.found.is_hidden());
        if self.files.len() <= self.current
            || may_show_more
            || std::mem::replace(&mut self.has_opened_one, true)
        {
            return None;
        }
        let is_text = |file: &Listed| {
            Media::of_file(file.found.item.name.as_ref()).is_some()
                && !file.found.is_hidden()
                && !file.found.name.starts_with("__MACOSX")
        };
        Some(if self.current > 0 {
            self.current
        } else {
            self.files.iter().position(is_text).unwrap_or(0)
        })
    }
}

impl Inspector {
    pub(super) fn open_several(&mut self, requests: Vec<Request>) {
        match &requests[..] {
            [] => {}
            [only] if !matches!(&only.target, Target::File(path) if path.is_dir()) => {
                self.start_opening(only.clone(), Arrival::TakesOver)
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
            return self.start_opening(session.supply.request.clone(), Arrival::TakesOver);
        }
        let Some(batch) = &mut self.batch else { return };
        match command {
            BatchCommand::Open(place) => self.open_listed(place),
            BatchCommand::Close => self.list(None),
            BatchCommand::Enter => {}
            BatchCommand::Sort(sorting) => batch.order.sort_by(sorting),
            BatchCommand::Narrow(cause) => batch.order.narrow(cause),
            BatchCommand::ReadNamesAs(charset) => self.read_names_as(charset),
            BatchCommand::ShowNames => self.show_names(),
            BatchCommand::Share => self.session.iter().for_each(|session| batch.share(session)),
            BatchCommand::PrepareExport => batch.prepare_export(),
            BatchCommand::Export(folder, tables) => {
                batch.export(folder, tables, self.session.as_ref(), &self.settings)
            }
            BatchCommand::CancelExport => batch.cancel_export(),
            BatchCommand::SaveContainer(path) => batch.save_container(path, self.session.as_ref()),
        }
    }

    fn open_listed(&mut self, place: usize) {
        let Some(batch) = self.batch.as_mut().filter(|batch| place < batch.files.len()) else {
            return;
        };
        batch.current = place;
        let is_shown = self.session.as_ref().and_then(|shown| batch.place_of(shown)) == Some(place);
        let (kept, request) =
            (batch.files[place].kept.take(), batch.files[place].found.item.request.clone());
        match kept {
            _ if is_shown => (self.opening, self.shows_playground) = (None, false),
            Some(kept) => self.switch_to(Some(*kept)),
            None => self.start_opening(request, Arrival::IsListed),
        }
    }

    /// As a text like any other, whose encoding is that of the names.
    fn show_names(&mut self) {
        let Some((batch, members)) = self
            .batch
            .as_mut()
            .and_then(|batch| batch.members.clone().map(|members| (batch, members)))
        else {
            return;
        };
        let names = Source::from_bytes(
            Origin::Bundled(format!("Names in {}", batch.title)),
            &*members.unlabelled_names,
        );
        let mut session = Session::new(super::Supply::held(
            batch.names.get_or_insert(names).clone(),
            Default::default(),
        ));
        session.choose(Some(members.name_charset).filter(|&charset| charset != session.charset()));
        self.switch_to(Some(session));
    }

    pub(super) fn shows_names(&self) -> bool {
        self.batch
            .as_ref()
            .zip(self.session.as_ref())
            .is_some_and(|(batch, session)| batch.names.as_ref() == Some(session.source()))
    }

    pub(super) fn read_names_as(&mut self, name_charset: Charset) {
        let shows_names = self.shows_names();
        let Some((old, mut members)) =
            self.batch.as_ref().and_then(|old| Some((old, old.members.clone()?)))
        else {
            return;
        };
        members.name_charset = name_charset;
        let batch = Batch {
            names: old.names.clone(),
            shared: old.shared.clone(),
            has_opened_one: shows_names,
            current: old.current,
            ..Batch::of_members(members)
        };
        self.list(Some(batch));
        if let Some(session) =
            self.session.as_mut().filter(|session| shows_names && session.charset() != name_charset)
        {
            session.choose(Some(name_charset));
        }
    }

    pub(super) fn poll_batch(&mut self) -> Option<(&'static str, f32)> {
        if let Some(first) = self.batch.as_mut()?.take_arrivals() {
            self.open_listed(first);
        }
        let batch = self.batch.as_mut()?;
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
    }
}
