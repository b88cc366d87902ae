//! What the list says of each file, worked out a few files at a time.

use std::error::Error;

use super::Batch;
use super::sharing::{Shared, prepared};
use crate::base::job::{self, Job, Progress};
use crate::identify::request::{Contents, Opened, Request};
use crate::issues::{Corrector, Destination, Issues, Plan, Purpose, Stop};
use crate::read::charset::Charset;
use crate::report::verdict::{Tone, Verdict};
use crate::window::state::{Notice, Session, Settings};

/// One job takes this many files, or as many as have this many bytes.
const FILES_AT_ONCE: usize = 100;
const BYTES_AT_ONCE: u64 = 4 << 20;

#[derive(Clone, PartialEq)]
pub struct Judged {
    pub tone: Tone,
    /// `None` if it is not read as a text.
    pub encoding: Option<Charset>,
    /// What is wrong with it, in a few words that files with the same fault share.
    pub cause: String,
    pub verdict: String,
    pub questions: u64,
    pub is_skipped: bool,
    /// Whether it is the body of an error or of a redirect.
    pub is_error_page: bool,
}

impl Judged {
    fn of(opened: &Opened, issues: &Issues, verdict: &Verdict, questions: u64) -> Self {
        let (document, is_skipped) = (&opened.document, opened.not_text().is_some());
        let error_page = document.input.error_page();
        let cause = match (&issues.garbling.first_sure, document.ladder.declared()) {
            _ if is_skipped => "not text".into(),
            _ if let Some(hop) = error_page => format!("status {}", hop.status),
            (_, Some((by, declared))) if document.conflict => {
                format!("wrong {}: says {declared}", by.kind.noun())
            }
            (Some((_, chain)), _) => format!("garbled: {}", chain.brief()),
            _ if issues.first_malformed.is_some() => "bytes that cannot be read".into(),
            _ if issues.lost > 0 => "lost letters".into(),
            (_, None)
                if document.is_page() && issues.has_non_ascii && !document.input.is_decoded() =>
            {
                "no encoding declared".into()
            }
            _ if verdict.tone == Tone::Fine => "fine".into(),
            _ if verdict.tone == Tone::Damaged => "damaged".into(),
            _ if opened.reader.charset() != Charset::UTF_8 => "to convert".into(),
            _ => "to tidy".into(),
        };
        let encoding =
            (!is_skipped && !document.input.is_decoded()).then(|| opened.reader.charset());
        Self {
            tone: verdict.tone,
            encoding,
            cause,
            verdict: format!("{} {}", verdict.headline, verdict.advice),
            questions,
            is_skipped,
            is_error_page: error_page.is_some(),
        }
    }

    fn unread(tone: Tone, cause: String, verdict: String) -> Self {
        Self {
            tone,
            encoding: None,
            cause,
            verdict,
            questions: 0,
            is_skipped: false,
            is_error_page: false,
        }
    }
}

fn judge(
    request: &Request,
    shared: Option<&Shared>,
    progress: &Progress,
) -> Result<Judged, Box<dyn Error>> {
    let opened = match request.contents(progress)? {
        Contents::Text(input) => request.open_input(input, progress)?,
        Contents::Members(container) => {
            let cause = format!("holds {}s", container.kind.noun());
            return Ok(Judged::unread(
                Tone::Neutral,
                cause.clone(),
                format!("It {cause}, which are exported with the rest."),
            ));
        }
    };
    let (opened, choices) = prepared(opened, shared);
    let plan = Plan::new(opened.clone(), choices, Destination::Undecided);
    let limit = if opened.not_text().is_some() { 0 } else { u64::MAX };
    let survey =
        Corrector::new(&plan, Purpose::Survey).survey(Issues::known(&plan, 1), limit, progress);
    if let Some(stop) = survey.obstacle.filter(|stop| !matches!(stop, Stop::Refused(_))) {
        return Err(stop.into());
    }
    let (found, asked) = (survey.issues, survey.tally.questions);
    let questions = asked.list.len() as u64 + asked.unlisted;
    Ok(Judged::of(
        &opened,
        &found,
        &Verdict::of(&opened.document, &opened.reader, &found),
        questions,
    ))
}

impl Batch {
    pub(super) fn adopt_verdict(&mut self, place: usize, session: &Session) {
        if session.check.issues.is_complete
            && session.review.is_whole
            && session.supply.holds.is_none()
        {
            let judged = Some(Judged::of(
                &session.decoding.opened,
                &session.check.issues,
                &session.check.verdict,
                session.review.left(),
            ));
            self.order.is_stale |= self.files[place].judged != judged;
            (self.files[place].judged, self.files[place].is_awaited) = (judged, false);
        }
    }

    /// How far it has come, unless it is done.
    pub(super) fn poll_judging(&mut self, settings: &Settings) -> Option<f32> {
        for (place, judged) in Job::finish(&mut self.judge).and_then(Result::ok).unwrap_or_default()
        {
            self.files[place].judged = Some(judged);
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
                let failed = |cause: String| {
                    Judged::unread(
                        Tone::Damaged,
                        "cannot be read".into(),
                        Notice::failure(cause).text,
                    )
                };
                let one = |request| match job::catch_quietly(|| {
                    job::sparing_a_core(|| judge(request, shared.as_deref(), progress))
                }) {
                    Ok(judged) => judged.unwrap_or_else(|error| failed(error.to_string())),
                    Err(crash) => failed(crash.to_string()),
                };
                requests.iter().map(|(place, request)| (*place, one(request))).collect()
            }));
        }
        Some(
            self.files.iter().filter(|file| file.judged.is_some()).count() as f32
                / self.files.len() as f32,
        )
    }
}
