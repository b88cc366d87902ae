//! What is known about the text in its current reading.

use super::Preview;
use crate::base::job::{Progress, REPAIRED_AT_ONCE};
use crate::identify::request::Opened;
use crate::issues::{Corrector, Issues, MOST_LISTED, Plan, Purpose, Rows, rows_of};
use crate::report::verdict::{Standing, Verdict};

/// How much of a larger source is judged before the first frame.
const GLANCE: u64 = 1 << 10;

pub struct Checkup {
    /// After a decision they stay until all the new ones are known, so that nothing flickers.
    pub issues: Issues,
    pub verdict: Verdict,
    /// The numbers in the verdict, if it has them.
    pub standing: Option<Standing>,
    /// Made only once something shows it.
    pub table: Option<Box<dyn Rows>>,
    /// Goes up whenever the text or its cells may have changed.
    pub rescans: u64,
    /// That of all of a page, for while the plan is for one of its tables.
    pub(super) page_survey: Preview,
}

impl Checkup {
    pub(super) fn start(plan: &Plan, rescans: u64) -> Self {
        let mut issues = Issues::known(plan, MOST_LISTED);
        if plan.reader().source().len() > REPAIRED_AT_ONCE {
            let corrector = Corrector::at_a_glance(plan, Purpose::Survey);
            issues = corrector.survey(issues, GLANCE, &Progress::default()).issues;
        }
        let verdict = Verdict::of(&plan.opened.document, plan.reader(), &issues);
        Self {
            issues,
            verdict,
            standing: None,
            table: None,
            rescans,
            page_survey: Preview::default(),
        }
    }

    pub(super) fn adopt(&mut self, mut issues: Issues) {
        if !issues.is_complete && (self.issues.is_complete || issues.seen <= self.issues.seen) {
            return;
        }
        // The explanation that the user is looking at belongs to these very cases.
        if issues.cases == self.issues.cases {
            issues.cases = self.issues.cases.clone();
        }
        let old = std::mem::replace(&mut self.issues, issues);
        // Freeing long lists takes longer than a frame.
        if old.listed().nth(5_000).is_some() {
            std::thread::spawn(move || drop(old));
        }
    }

    pub(super) fn judge(&mut self, opened: &Opened) {
        self.verdict = match self.standing {
            Some(standing) => Verdict::with_standing(opened, &self.issues, &standing),
            None => Verdict::of(&opened.document, &opened.reader, &self.issues),
        };
    }

    pub(super) fn need_table(&mut self, plan: &Plan) {
        self.table.get_or_insert_with(|| rows_of(plan));
    }
}
