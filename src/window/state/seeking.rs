//! Going to a place or a match, which in a large file may take a while.

use super::{Inspector, Notice, Session};
use crate::base::job::Job;
use crate::base::span::Span;
use crate::read::search::{self, Direction, Sought};
use crate::report::phrase;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Address {
    Offset(u64),
    Line(u64),
}

pub(super) enum Seeking {
    Address(Address),
    Search { job: Option<Job<Option<Span>>>, if_none: &'static str },
}

impl Seeking {
    /// The match after the selection, or before it.
    pub fn search(session: &Session, target: Sought, direction: Direction) -> Self {
        let selected = session.selected();
        let from =
            selected.start + u64::from(direction == Direction::Forward && !selected.is_empty());
        Self::starting(session, target, from, direction)
    }

    pub fn first(session: &Session, target: Sought) -> Self {
        Self::starting(session, target, 0, Direction::Forward)
    }

    fn starting(session: &Session, target: Sought, from: u64, direction: Direction) -> Self {
        let if_none = match target {
            Sought::Text(_) | Sought::Bytes(_) => "No match.",
            Sought::NonAscii => "Every character is ASCII.",
            Sought::Malformed => "No bytes are malformed in this reading.",
        };
        let reader = session.reader().clone();
        let work = move |progress: &_| search::find(&reader, &target, from, direction, progress);
        Self::Search { job: Some(Job::sized(session.source().len(), work)), if_none }
    }
}

impl Inspector {
    #[cfg(test)]
    pub fn search_with(&mut self, work: fn() -> Option<Span>) {
        self.seeking =
            Some(Seeking::Search { job: Some(Job::spawn(move |_| work())), if_none: "" });
    }

    pub fn is_searching(&self) -> bool {
        self.seeking.is_some()
    }

    pub(super) fn poll_seeking(&mut self) -> Option<(&'static str, f32)> {
        let session = self.session.as_ref()?;
        let (len, issues) = (session.source().len(), &session.check.issues);
        let found = match self.seeking.as_mut()? {
            Seeking::Search { job, if_none } => match Job::finish(job) {
                None => return job.as_ref().map(|job| ("Searching", job.fraction())),
                Some(Ok(found)) => found.ok_or((*if_none).to_owned()),
                Some(Err(crash)) => {
                    (self.seeking, self.notice) = (None, Some(Notice::failure(crash)));
                    return None;
                }
            },
            Seeking::Address(Address::Offset(offset)) => {
                let unit = session.reader().unit_at(*offset).map(|unit| unit.span);
                unit.ok_or(format!(
                    "That is past the end: there are {}.",
                    phrase::count(len, "byte")
                ))
            }
            Seeking::Address(Address::Line(line)) => {
                if *line >= issues.lines.ends.line()
                    && !issues.is_complete
                    && !session.output.preview.is_whole()
                {
                    return Some(("Counting lines", issues.seen as f32 / len as f32));
                }
                issues
                    .lines
                    .line_start(session.reader(), *line)
                    .ok_or(format!("There is no line {}.", phrase::number(*line)))
            }
        };
        self.seeking = None;
        match found {
            Ok(span) => self.reveal(span),
            Err(remark) => self.remark = Some(remark),
        }
        None
    }
}
