//! What the usual plan would change in each sheet, taken as a table.

use std::collections::BTreeMap;

use crate::base::job::Progress;
use crate::format::Place;
use crate::identify::request::{Contents, Opened, Request};
use crate::issues::members::Members;
use crate::issues::{Choices, Destination, Format, Issue, Plan, Stop, Tally};
use crate::read::container::package::Position;
use crate::read::error::{Damage, ReadError};
use crate::text::unicode::clean::{Step, Steps};
use crate::write::container::Prepare;

pub(super) type Changed = BTreeMap<Position, Issue>;

pub(super) struct SheetChanges {
    pub plan: Plan,
    pub tally: Tally,
    pub changed: Changed,
}

impl SheetChanges {
    pub fn all(
        members: &Members,
        prepare: &Prepare,
        progress: &Progress,
    ) -> Result<Vec<Self>, Stop> {
        let mut requests = Vec::new();
        members.each(progress, |member| {
            requests.push(member.request);
            true
        })?;
        let run = |request: &Request| {
            let (opened, mut choices) = prepare(open(members, request, progress)?);
            choices.cleaning.extend(
                [Step::EmptyRows, Step::TitleRows, Step::RepeatedHeaders].map(|step| (step, false)),
            );
            let choices = Choices {
                format: Some(Format::Csv),
                input_separator: Some(b','),
                encoding: None,
                bom: Some(false),
                skips_guard: true,
                ..choices
            };
            Self::run(Plan::new(opened, choices, Destination::Undecided), progress)
        };
        requests.iter().map(run).collect()
    }

    fn run(plan: Plan, progress: &Progress) -> Result<Self, Stop> {
        let mut changed = Changed::new();
        let mut keep = |entry: &Issue| {
            if let Place::Cell { row, column, .. } = entry.change.place {
                changed.insert((row as u32, column as u32), entry.clone());
            }
            Ok(())
        };
        let tally = plan.run_recording(&mut |_| Ok(()), Some(&mut keep), progress)?;
        Ok(Self { plan, tally, changed })
    }

    pub fn name(&self) -> &str {
        self.plan.reader().source().origin().sheet().unwrap_or_default()
    }

    /// What would change with no cleaning.
    pub fn only_repaired(&self, progress: &Progress) -> Result<Changed, Stop> {
        let choices = self.plan.choices.clone().cleaning_only(Steps::default());
        Ok(Self::run(self.plan.with(choices, Destination::Undecided), progress)?.changed)
    }
}

/// A formula without a result is no loss here, since the copy has the formula.
fn open(members: &Members, request: &Request, progress: &Progress) -> Result<Opened, ReadError> {
    let Contents::Text(mut input) = request.contents(progress)? else {
        return request.open(progress);
    };
    if let Some(Damage::Uncalculated { .. }) = input.body.damage() {
        input.body = members.container.source.derive_as(
            input.body.origin(),
            input.body.access(),
            input.body.cursor(0),
            None,
        )?;
    }
    request.open_input(input, progress)
}
