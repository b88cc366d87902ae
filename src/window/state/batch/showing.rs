//! What the window shows of a list: the overview, one of its files, or the bytes of their names.

use super::{Batch, ListedFile, Sorting};
use crate::base::span::Span;
use crate::identify::evidence::Media;
use crate::read::charset::Charset;
use crate::read::container::{Container, MemberKind};
use crate::read::source::{Origin, Source};
use crate::window::state::supply::OnArrival;
use crate::window::state::{Inspector, Session, Supply};

/// What a list opens on.
#[derive(Clone, Copy)]
pub(super) enum FirstShown {
    /// Unless it has only one file.
    Overview,
    FirstText,
    File(usize),
}

impl FirstShown {
    /// A workbook or a message is one document to its user, and a mailbox is many.
    pub(super) fn of(container: &Container) -> Self {
        match container.kind {
            MemberKind::Part if container.source.peek(Span::at(0, 5)) == b"From " => Self::Overview,
            MemberKind::Part | MemberKind::Sheet => Self::FirstText,
            MemberKind::File | MemberKind::Response => Self::Overview,
        }
    }
}

impl Batch {
    /// Whether there is more to say of it than of its only file.
    pub fn has_overview(&self) -> bool {
        self.files.len() > 1 || self.fault.is_some() && !self.files.is_empty()
    }

    fn first_text(&self) -> usize {
        let is_text = |file: &ListedFile| {
            Media::of_file(file.found.item.name.as_ref()).is_some() && !file.found.is_hidden()
        };
        self.files.iter().position(is_text).unwrap_or(0)
    }
}

impl Inspector {
    /// The list, while its overview is what the window shows.
    pub fn overview(&self) -> Option<&Batch> {
        let is_uncovered = self.session.is_none() && !self.shows_playground;
        self.batch.as_ref().filter(|batch| batch.shows_overview && is_uncovered)
    }

    pub(in crate::window::state) fn show_overview(&mut self) {
        self.switch_to(None);
        self.batch.iter_mut().for_each(|batch| batch.shows_overview = true);
    }

    /// Shows what a new list opens on, once enough of it has arrived.
    pub(super) fn show_first(&mut self) {
        let Some(batch) = self.batch.as_mut().filter(|batch| !batch.files.is_empty()) else {
            return;
        };
        let has_shown_file = || batch.files.iter().any(|file| !file.found.is_hidden());
        let place = match batch.first_shown {
            Some(FirstShown::Overview) if batch.has_overview() => None,
            Some(FirstShown::File(place)) if place < batch.files.len() => Some(place),
            Some(FirstShown::FirstText) if has_shown_file() => Some(batch.first_text()),
            Some(_) if batch.is_whole() => Some(0),
            _ => return,
        };
        batch.first_shown = None;
        match place {
            Some(place) => self.open_listed(place),
            None => {
                batch.order.sort_by(Sorting::Verdict);
                self.show_overview();
            }
        }
    }

    pub(super) fn open_listed(&mut self, place: usize) {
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
            None => self.start_opening(request, OnArrival::IsListed),
        }
    }

    /// As a text like any other, whose encoding is that of the names.
    pub(super) fn show_names(&mut self) {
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
        let mut session = Session::new(Supply::held(
            batch.names.get_or_insert(names).clone(),
            Default::default(),
        ));
        session.choose(Some(members.name_charset).filter(|&charset| charset != session.charset()));
        self.switch_to(Some(session));
    }

    pub(in crate::window::state) fn shows_names(&self) -> bool {
        self.batch
            .as_ref()
            .zip(self.session.as_ref())
            .is_some_and(|(batch, session)| batch.names.as_ref() == Some(session.source()))
    }

    pub(in crate::window::state) fn read_names_as(&mut self, name_charset: Charset) {
        let shows_names = self.shows_names();
        let Some((old, mut members)) =
            self.batch.as_ref().and_then(|old| Some((old, old.members.clone()?)))
        else {
            return;
        };
        members.name_charset = name_charset;
        let mut batch = Batch {
            names: old.names.clone(),
            shared: old.shared.clone(),
            first_shown: (!shows_names && !old.shows_overview)
                .then_some(FirstShown::File(old.current)),
            shows_overview: old.shows_overview,
            current: old.current,
            ..Batch::of_members(members)
        };
        batch.order.sort_by(old.order.sorting);
        self.list(Some(batch));
        if let Some(session) =
            self.session.as_mut().filter(|session| shows_names && session.charset() != name_charset)
        {
            session.choose(Some(name_charset));
        }
    }
}
