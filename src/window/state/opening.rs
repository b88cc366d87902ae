//! Getting an input, which for a pipe, a URL or a packed file can take a while.

use super::supply::{OnArrival, Supply};
use super::{Batch, Inspector, Notice, Session};
use crate::base::job::Job;
use crate::identify::request::{Contents, Request, Target};
use crate::issues::members::Members;
use crate::read::error::ReadError;
use crate::read::input::Input;
use crate::window::state::Tone;

enum Arrived {
    Text(Input),
    /// With the place of the one to open on, if that is known.
    Members(Members, Option<usize>),
}

pub(super) struct PendingInput {
    request: Request,
    arrival: OnArrival,
    job: Option<Job<Result<Arrived, ReadError>>>,
}

impl Inspector {
    /// The request that would get the open input again.
    pub fn reload_request(&self) -> Option<&Request> {
        self.session.as_ref()?.supply.repeatable()
    }

    /// Whether an input is on its way.
    pub fn is_opening(&self) -> bool {
        self.opening.is_some()
    }

    pub(super) fn start_opening(&mut self, request: Request, arrival: OnArrival) {
        let wanted = self.settings.limiting(&request);
        let job = Some(Job::spawn(move |progress| {
            Ok(match arrival {
                OnArrival::TakesOver => match wanted.contents(progress)? {
                    Contents::Text(input) => Arrived::Text(input),
                    Contents::Members(container) => {
                        let members = Members::of(container, &wanted, progress);
                        let table = members.shapefile_table(progress).map(|table| table.index - 1);
                        Arrived::Members(members, table)
                    }
                },
                OnArrival::IsListed | OnArrival::Reloads => Arrived::Text(wanted.input(progress)?),
            })
        }));
        (self.opening, self.notice) = (Some(PendingInput { request, arrival, job }), None);
    }

    pub(super) fn poll_opening(&mut self) -> Option<(&'static str, f32)> {
        let opening = self.opening.as_mut()?;
        let Some(result) = Job::finish(&mut opening.job) else {
            let is_url = matches!(opening.request.target, Target::Url(_));
            return Some((if is_url { "Fetching" } else { "Opening" }, 0.0));
        };
        let PendingInput { request, arrival, .. } = self.opening.take()?;
        let is_reload = arrival == OnArrival::Reloads;
        match (result, self.session.as_mut().filter(|_| is_reload)) {
            (Ok(Ok(Arrived::Members(members, first))), _) => {
                self.remember(&request);
                self.list(Some(Batch::of_members(members).opening_on(first)));
            }
            (Ok(Ok(Arrived::Text(input))), Some(session)) => {
                if session.output.choices.decisions.answers.placed() > 0
                    && session.supply.input.raw.change_on_disk().is_some()
                {
                    let text = "The file has changed. Your edits, and the single repairs that you accepted or rejected, hold only where their text has not moved, so look at them again.";
                    self.notice = Some(Notice { tone: Tone::Fixable, text: text.into() });
                }
                session.replace_input(input);
                self.offer_lesson();
                self.remark = Some("Reloaded.".into());
            }
            (Ok(Ok(Arrived::Text(input))), None) => {
                if arrival == OnArrival::TakesOver {
                    self.remember(&request);
                    self.list(None);
                }
                let mut session = Session::new(Supply::new(request, input));
                self.batch.iter().for_each(|batch| batch.apply_shared(&mut session));
                self.switch_to(Some(session));
            }
            (Ok(Err(error)), _) => {
                // Or the list would name one file above the bytes of another.
                if arrival == OnArrival::IsListed {
                    self.show_overview();
                }
                self.notice = Some(Notice::failure(error))
            }
            (Err(crash), _) => self.notice = Some(Notice::failure(crash)),
        }
        None
    }

    fn remember(&mut self, request: &Request) {
        if let Target::File(path) = &request.target {
            self.change_settings(|settings| settings.remember(path));
        }
    }
}
