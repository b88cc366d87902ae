//! What the list says of each file, worked out a few files at a time.

use super::sharing::{Shared, prepared};
use super::{Batch, Grade, MainCause};
use crate::base::job::{self, Job, Progress};
use crate::format::table::Hazard;
use crate::identify::request::{Contents, Opened, Request};
use crate::issues::members::Members;
use crate::issues::{Corrector, Destination, Issues, Plan, Problem, Purpose, Stop};
use crate::read::charset::Charset;
use crate::read::container::MemberKind;
use crate::read::error::ReadError;
use crate::report::verdict::{Tone, Verdict};
use crate::window::state::{Notice, Session, Settings};

/// One job takes this many files, or as many as have this many bytes.
const FILES_AT_ONCE: usize = 100;
const BYTES_AT_ONCE: u64 = 4 << 20;

#[derive(Clone, PartialEq)]
pub struct FileStanding {
    pub cause: MainCause,
    /// `None` if it is not read as a text.
    pub encoding: Option<Charset>,
    pub verdict: String,
    pub questions: u64,
    pub is_skipped: bool,
    /// Whether it is the body of an error or of a redirect.
    pub is_error_page: bool,
}

/// Which form a table needs for Excel to show it as it is. The greatest decides for a list.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum ExcelNeed {
    #[default]
    Csv,
    Workbook,
    /// No workbook holds it.
    TooLarge,
}

impl FileStanding {
    fn of(opened: &Opened, issues: &Issues, verdict: &Verdict, questions: u64) -> Self {
        use Grade::*;
        let (document, is_skipped) = (&opened.document, opened.not_text().is_some());
        let (error_page, charset) = (document.input.error_page(), opened.reader.charset());
        let (declared, is_decoded) = (document.ladder.declared(), document.input.is_decoded());
        let has = |problem| issues.showing(problem) > 0;
        let is_legacy = charset != Charset::UTF_8 && issues.has_non_ascii;
        let (grade, title): (_, String) = match verdict.tone {
            _ if document.source().damage().is_some() => (Damaged, "not whole".into()),
            _ if is_skipped => (NoText, "not text".into()),
            _ if let Some(hop) = error_page => (Noted, format!("status {}", hop.status)),
            _ if document.source().is_empty() => (NoText, "empty".into()),
            _ if has(Problem::Malformed) => (Damaged, "bytes that cannot be read".into()),
            _ if issues.lost > 0 => (Damaged, "lost letters".into()),
            _ if has(Problem::OpenQuote) => (Damaged, "a quote that is never closed".into()),
            Tone::Damaged => (Damaged, "other damage".into()),
            _ if let Some((_, chain)) = &issues.garbling.first_sure => {
                (Garbled, format!("garbled: {}", chain.brief()))
            }
            _ if has(Problem::MixedEncodings) => (Garbled, "more than one encoding".into()),
            Tone::Fine if questions == 0 => (Sound, "sound".into()),
            _ if questions + issues.garbling.offered > 0 => (Suspect, "possibly garbled".into()),
            _ if let Some((by, _)) = declared.filter(|_| document.conflict) => (
                Misread,
                format!("wrong {}: says {}", by.kind.noun(), by.label.trim().to_lowercase()),
            ),
            Tone::Neutral if opened.chosen.is_some() => (Noted, "read as you chose".into()),
            Tone::Neutral => (Noted, "encoding in doubt".into()),
            _ if declared.is_none() && is_legacy => (Misread, format!("not UTF-8: {charset}")),
            _ if declared.is_none()
                && document.is_page()
                && issues.has_non_ascii
                && !is_decoded =>
            {
                (Misread, "no encoding declared".into())
            }
            _ => match issues.problems.keys().next() {
                None | Some(Problem::Declaration) => (Misread, "other encoding fault".into()),
                Some(Problem::NoBom) => {
                    (Untidy, "sound UTF-8, but Excel needs a byte order mark to read it".into())
                }
                Some(problem) => {
                    let (first, rest) = problem.title().split_at(1);
                    (Untidy, first.to_lowercase() + rest)
                }
            },
        };
        Self {
            cause: MainCause { grade, title },
            encoding: (!is_skipped && !is_decoded).then_some(charset),
            verdict: format!("{} {}", verdict.headline, verdict.advice),
            questions,
            is_skipped,
            is_error_page: error_page.is_some(),
        }
    }

    fn without_text(grade: Grade, title: &str, verdict: String) -> Self {
        Self {
            cause: MainCause { grade, title: title.into() },
            encoding: None,
            verdict,
            questions: 0,
            is_skipped: false,
            is_error_page: false,
        }
    }

    fn unreadable(cause: impl ToString) -> Self {
        Self::without_text(Grade::Damaged, "cannot be read", Notice::failure(cause).text)
    }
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
    judged.unwrap_or_else(|error| (FileStanding::unreadable(error), ExcelNeed::Csv))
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
    Ok((FileStanding::of(&opened, &found, &verdict, questions), need))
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
        if worst.as_ref().is_none_or(|worst| judged.cause.grade < worst.cause.grade) {
            let verdict = format!("In {}: {}", member.name, judged.verdict);
            worst =
                Some(FileStanding::without_text(judged.cause.grade, &judged.cause.title, verdict));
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
