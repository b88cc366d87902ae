//! What is known about the text in its current reading.

use crate::base::job::Crashed;
use crate::identify::request::Opened;
use crate::issues::{Destination, Plan, Rows, rows_of};
use crate::report::findings::{Findings, Scan, Scope};
use crate::report::verdict::{Standing, Verdict};

pub struct Check {
    pub findings: Findings,
    pub verdict: Verdict,
    /// Made only once something shows it.
    pub table: Option<Box<dyn Rows>>,
    /// Goes up whenever the text or its cells may have changed.
    pub rescans: u64,
    pub(super) scan: Scan,
    /// That of the review, once it is known.
    pub standing: Option<Standing>,
}

impl Check {
    /// The text is judged as the format that it is in, whatever `plan` writes it as.
    pub(super) fn start(plan: &Plan, rescans: u64) -> Self {
        let scan =
            Scan::start(Scope::new(plan.with(plan.choices.for_reading(), Destination::Undecided)));
        let findings = scan.findings();
        let verdict = Verdict::of(&plan.opened.document, plan.reader(), &findings);
        Self { findings, verdict, table: None, rescans, scan, standing: None }
    }

    pub(super) fn judge(&mut self, opened: &Opened) {
        self.findings = self.scan.findings();
        self.verdict = match &self.standing {
            Some(standing) => Verdict::in_review(opened, &self.findings, standing),
            None => Verdict::of(&opened.document, &opened.reader, &self.findings),
        };
    }

    pub(super) fn need_table(&mut self, plan: &Plan) {
        self.table.get_or_insert_with(|| rows_of(plan));
    }

    pub(super) fn poll(&mut self, opened: &Opened) -> Result<Option<f32>, Crashed> {
        let scanning = self.scan.poll()?;
        let found = self.scan.findings();
        if (found.seen, found.is_complete) != (self.findings.seen, self.findings.is_complete) {
            self.judge(opened);
        }
        Ok(scanning.or(self.table.as_mut().map_or(Ok(None), |table| table.poll())?))
    }
}
