//! The part of one item's export that depends on no other, so that it can be done ahead of its turn.

use super::item::Reached;
use super::{Item, Skip};
use crate::base::job::{self, Cancelled, Progress};
use crate::identify::request::{Contents, Opened, Target};
use crate::issues::recipe::{Mismatch, Replay};
use crate::issues::{Destination, Plan};
use crate::read::container::{Container, MemberKind};
use crate::read::error::{ReadCause, ReadError};
use crate::read::source::Origin;

/// Gives the reading and the choices for one text. It may be called on any thread, and out of order.
pub type Choose<'a> = dyn Fn(Opened) -> Replay + Sync + 'a;

pub(super) enum Ready {
    Text(Box<Plan>, Vec<Mismatch>),
    Skipped(Origin, Skip),
    Members(Container),
}

/// Gives `take` each of `items` in order, while those after it are made ready on other cores.
pub(super) fn each_ready(
    items: &[Item],
    (choose, takes_error_pages): (&Choose, bool),
    progress: &Progress,
    mut take: impl FnMut(&Item, Result<Ready, ReadError>) -> Result<(), Cancelled>,
) -> Result<(), Cancelled> {
    items.chunk_by(|one, next| one.can_be_ready_early() && next.can_be_ready_early()).try_for_each(
        |run| {
            let make_ready = |item| {
                progress.report(0, 1)?;
                let work = || Ready::of(item, choose, takes_error_pages, progress);
                Ok((item, if run.len() > 1 { job::on_one_core(work) } else { work() }))
            };
            job::in_order(run.iter(), make_ready, |made: Result<_, Cancelled>| {
                let (item, ready) = made?;
                progress.report(0, 1)?;
                take(item, ready)
            })
        },
    )
}

impl Ready {
    fn of(
        item: &Item,
        choose: &Choose,
        takes_error_pages: bool,
        progress: &Progress,
    ) -> Result<Self, ReadError> {
        if let (Target::Member(origin, _), true) = (&item.request.target, item.is_hidden) {
            return Ok(Self::Skipped(origin.clone(), Skip::Hidden));
        }
        let opened = match item.request.contents(progress)? {
            Contents::Text(input) => match input.error_page().filter(|_| !takes_error_pages) {
                // Every crawl has some. A file or a URL was meant to be the text itself.
                Some(hop) if matches!(item.reached, Reached::InContainer(MemberKind::Response)) => {
                    let skip = Skip::ErrorPage(hop.status_line.clone());
                    return Ok(Self::Skipped(input.body.origin().clone(), skip));
                }
                Some(hop) => {
                    return Err(input.body.error(ReadCause::ErrorPage(hop.status_line.clone())));
                }
                None => item.request.open_input(input, progress)?,
            },
            Contents::Members(container) => return Ok(Self::Members(container)),
        };
        if let Some(data) = opened.document.not_text() {
            return Ok(Self::Skipped(opened.reader.source().origin().clone(), Skip::NotText(data)));
        }
        let Replay { opened, choices, mismatches } = choose(opened);
        let plan = Plan::new(opened, choices, Destination::Undecided);
        if !plan.choices.skips_repair && progress.report(0, 1).is_ok() {
            plan.gather_evidence();
        }
        Ok(Self::Text(Box::new(plan), mismatches))
    }
}
