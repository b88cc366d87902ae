//! What the list says of each file, worked out a few files at a time.

use super::Batch;
use super::sharing::{Shared, prepared};
use crate::base::job::{self, Job, Progress};
use crate::format::table::Hazard;
use crate::identify::request::{Contents, Opened, Request};
use crate::issues::members::Members;
use crate::issues::{Corrector, Destination, Issues, Plan, Problem, Purpose, Stop};
use crate::read::container::MemberKind;
use crate::read::error::ReadError;
use crate::report::summary::{FileStanding, Grade};
use crate::report::verdict::Verdict;
use crate::window::state::{Notice, Session, Settings};

/// One job takes this many files, or as many as have this many bytes.
const FILES_AT_ONCE: usize = 100;
const BYTES_AT_ONCE: u64 = 4 << 20;

/// Which form a table needs for Excel to show it as it is. The greatest decides for a list.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum ExcelNeed {
    #[default]
    Csv,
    Workbook,
    /// No workbook holds it.
    TooLarge,
}

pub(super) type Judgement = (FileStanding, ExcelNeed);

fn judge(request: &Request, shared: Option<&Shared>, progress: &Progress) -> Judgement {
    let judged = job::catch_quietly(|| -> Result<_, Box<dyn std::error::Error>> {
        match request.contents(progress)? {
            Contents::Text(input) => {
                judge_text(request.open_input(input, progress)?, shared, progress)
            }
            Contents::Members(container) => {
                Ok(judge_members(&Members::of(container, request, progress), shared, progress)?)
            }
        }
    });
    let judged = judged.unwrap_or_else(|crash| Err(crash.into()));
    judged.unwrap_or_else(|error| {
        (FileStanding::unreadable(Notice::failure(error).text), ExcelNeed::Csv)
    })
}

fn judge_text(
    opened: Opened,
    shared: Option<&Shared>,
    progress: &Progress,
) -> Result<Judgement, Box<dyn std::error::Error>> {
    let (opened, choices) = prepared(opened, shared);
    let plan = Plan::new(opened.clone(), choices, Destination::Undecided);
    let limit = if opened.not_text().is_some() { 0 } else { u64::MAX };
    let survey =
        Corrector::new(&plan, Purpose::Survey).survey(Issues::known(&plan, 1), limit, progress);
    if let Some(stop) = survey.obstacle.filter(|stop| !matches!(stop, Stop::Refused(_))) {
        return Err(stop.into());
    }
    let (found, tally) = (survey.issues, survey.tally);
    let questions = found.questions.list.len() as u64 + found.questions.unlisted;
    let limits = [Problem::Limit, Problem::Hazard(Hazard::LongCell)];
    let need = match () {
        () if limits.into_iter().any(|limit| found.showing(limit) > 0) => ExcelNeed::TooLarge,
        () if tally.table.needs_workbook() => ExcelNeed::Workbook,
        () => ExcelNeed::Csv,
    };
    let verdict = Verdict::of(&opened.document, &opened.reader, &found);
    Ok((FileStanding::of(&opened, &found, &verdict, questions, |_| true), need))
}

/// A container in the list stands as its worst member does.
fn judge_members(
    members: &Members,
    shared: Option<&Shared>,
    progress: &Progress,
) -> Result<Judgement, ReadError> {
    let (mut worst, mut questions, mut need) = (None::<FileStanding>, 0, ExcelNeed::Csv);
    members.each(progress, |member| {
        let (judged, own_need) = judge(&member.request, shared, progress);
        questions += judged.questions;
        // A workbook and mail are exported whole.
        if members.container.kind == MemberKind::File {
            need = need.max(own_need);
        }
        if worst.as_ref().is_none_or(|worst| judged.worst().grade < worst.worst().grade) {
            let verdict = format!("In {}: {}", member.name, judged.verdict);
            worst = Some(FileStanding::without_text(
                judged.worst().grade,
                &judged.worst().title,
                verdict,
            ));
        }
        progress.report(0, 1).is_ok()
    })?;
    let nothing = || FileStanding::without_text(Grade::NoText, "empty", "It holds nothing.".into());
    Ok((FileStanding { questions, ..worst.unwrap_or_else(nothing) }, need))
}

impl Batch {
    pub(super) fn adopt_verdict(&mut self, place: usize, session: &Session) {
        if session.check.issues.is_complete
            && session.review.is_whole
            && session.supply.holds.is_none()
        {
            let judged = Some(FileStanding::of(
                &session.decoding.opened,
                &session.check.issues,
                &session.check.verdict,
                session.review.unanswered(),
                |_| true,
            ));
            self.order.is_stale |= self.files[place].judged != judged;
            self.files[place].judged = judged;
        }
    }

    /// How many tables Excel would alter as CSV. None count if another is too large for a workbook.
    pub fn tables_needing_workbooks(&self) -> u64 {
        let written = self.files.iter().filter(|file| !file.found.is_hidden());
        let needs = written.map(|file| file.excel_need);
        match needs.clone().max() {
            Some(ExcelNeed::Workbook) => {
                needs.filter(|&need| need != ExcelNeed::Csv).count() as u64
            }
            _ => 0,
        }
    }

    /// How far it has come, unless it is done.
    pub(super) fn poll_judging(&mut self, settings: &Settings) -> Option<f32> {
        let done = Job::finish(&mut self.judge).and_then(Result::ok).unwrap_or_default();
        for (place, (judged, need)) in done {
            let file = &mut self.files[place];
            // What the user has made of it stands.
            if file.kept.is_none() || file.judged.is_none() {
                file.judged = Some(judged);
            }
            file.excel_need = need;
            self.order.is_stale = true;
        }
        if self.judge.is_none() {
            let mut waiting: Vec<_> =
                (0..self.files.len()).filter(|&place| self.files[place].is_awaited).collect();
            // Large ones last, so that they hold up no other.
            waiting.sort_by_key(|&place| {
                self.files[place].found.size.filter(|&size| size > BYTES_AT_ONCE)
            });
            let mut bytes = 0;
            let is_room = |&place: &usize| {
                let is_first = bytes == 0;
                bytes += self.files[place].found.size.unwrap_or(0).max(1);
                is_first || bytes <= BYTES_AT_ONCE
            };
            let places: Vec<_> =
                waiting.into_iter().take(FILES_AT_ONCE).take_while(is_room).collect();
            places.first()?;
            let mut take = |place: usize| {
                self.files[place].is_awaited = false;
                (place, settings.limiting(&self.files[place].found.item.request))
            };
            let (requests, shared): (Vec<_>, _) =
                (places.into_iter().map(&mut take).collect(), self.shared.clone());
            self.judge = Some(Job::spawn(move |progress| {
                let one =
                    |request| job::sparing_a_core(|| judge(request, shared.as_deref(), progress));
                requests.iter().map(|(place, request)| (*place, one(request))).collect()
            }));
        }
        Some(
            self.files.iter().filter(|file| file.judged.is_some()).count() as f32
                / self.files.len() as f32,
        )
    }
}
