//! Filling in lost letters from another file.

use std::path::PathBuf;

use super::{Inspector, Notice};
use crate::base::job::Job;
use crate::identify::request::{Request, Target};
use crate::issues::{Fillings, OtherCopy, Stop};
use crate::read::source::Source;
use crate::report::phrase::count;
use crate::report::verdict::Tone;

/// It gives the text that was compared, the other file's name, and what that has.
pub(super) type FillingJob = Job<Result<(Source, String, Fillings), Stop>>;

impl Inspector {
    pub(super) fn fill_from(&mut self, path: PathBuf) {
        let Some(plan) = self.session.as_ref().map(|session| session.output.plan.clone()) else {
            return;
        };
        let request = self.settings.limiting(&Request::new(Target::File(path)));
        self.filling = Some(Job::spawn(move |progress| {
            let copy = OtherCopy::open(&request, progress)?;
            Ok((
                plan.reader().source().clone(),
                copy.origin.short_name(),
                copy.fillings(&plan, progress)?,
            ))
        }));
    }

    pub(super) fn poll_filling(&mut self) -> Option<(&'static str, f32)> {
        match Job::finish(&mut self.filling) {
            None => {}
            Some(Err(crash)) => self.notice = Some(Notice::failure(crash)),
            Some(Ok(Err(stop))) => {
                self.notice = Some(Notice::failure(format!("nothing was filled in: {stop}")))
            }
            Some(Ok(Ok((source, name, fillings)))) => {
                let session = self
                    .session
                    .as_mut()
                    .filter(|own| *own.output.plan.reader().source() == source)?;
                let (noun, placed) = (
                    session.output.plan.value_noun(),
                    session.output.choices.decisions.answers.placed(),
                );
                let offered = fillings.values().filter(|filling| !filling.is_sure).count() as u64;
                session.answer(|decisions| decisions.fill(&source, fillings));
                let filled = session.output.choices.decisions.answers.placed() - placed;
                let mut text = match filled {
                    0 => format!("Nothing in {name} settles a lost letter."),
                    _ => format!("Filled in {} from {name}.", count(filled, noun)),
                };
                if offered > 0 {
                    text += &format!(
                        " It has a possible match for {}, which you are asked about.",
                        count(offered, noun)
                    );
                }
                self.notice = Some(Notice {
                    tone: if filled > 0 { Tone::Fine } else { Tone::Neutral },
                    text,
                });
            }
        }
        self.filling.as_ref().map(|job| ("Comparing", job.fraction()))
    }
}
