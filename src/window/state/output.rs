//! The user's choices about the result, their history, and the plan that they make.

use std::cell::LazyCell;

use super::Preview;
use super::decoding::encodings;
use crate::identify::request::Opened;
use crate::issues::recipe::{Mismatch, fingerprint, has_fingerprint};
use crate::issues::{Choices, Decisions, Destination, Format, Plan, Preset, Rule};
use crate::read::search::Direction;

/// What the export dialog makes of a table for Excel, while the user has named no format.
#[derive(Clone, Copy, PartialEq, Eq)]
enum ForExcel {
    Csv,
    /// Not all of the cells have been seen yet.
    Undecided,
    Workbook,
}

pub struct Output {
    pub choices: Choices,
    pub plan: Plan,
    pub preview: Preview,
    /// The choices to go back to, and those to come forward to again.
    earlier: Vec<Choices>,
    undone: Vec<Choices>,
    /// The page's table that is being looked at or exported. It is no choice to undo.
    table: Option<usize>,
    for_excel: ForExcel,
    /// Whether the export dialog is going to propose a workbook, for the views to say so.
    pub expects_workbook: bool,
    /// While that dialog is open: the choices before it, and how many were `earlier`.
    before_dialog: Option<(Choices, usize)>,
    /// Whether an export or a recipe has settled the format, so that no remembered one applies.
    pub(super) has_own_format: bool,
    /// The decisions that were last exported or saved.
    pub(super) saved: Decisions,
    /// What a recipe has had to say, until it is known which of its steps found nothing to do.
    pub(super) replayed: Option<Vec<Mismatch>>,
}

impl Output {
    pub(super) fn new(opened: Opened) -> Self {
        Self {
            choices: Choices::default(),
            plan: Plan::usual(opened),
            preview: Preview::default(),
            earlier: Vec::new(),
            undone: Vec::new(),
            table: None,
            for_excel: ForExcel::Csv,
            expects_workbook: false,
            before_dialog: None,
            has_own_format: false,
            saved: Decisions::default(),
            replayed: None,
        }
    }

    /// The choices stay, except for consent to losses and answers about lost letters that were those of another text.
    pub(super) fn reread(&mut self, opened: Opened) {
        let (old, new) = (self.plan.reader(), &opened.reader);
        if old.source() != new.source() || encodings(old) != encodings(new) {
            let all = self.earlier.iter_mut().chain(&mut self.undone).chain([&mut self.choices]);
            let is_same = LazyCell::new(|| {
                let (old, new) = (old.source(), new.source());
                old == new
                    || old.len() == new.len()
                        && fingerprint(old).is_ok_and(|known| has_fingerprint(new, &known))
            });
            for choices in all {
                choices.allows_loss = false;
                if choices.decisions.answers.has_some_for_this_file() && !*is_same {
                    choices.decisions.answers.drop_those_for_this_file();
                }
            }
        }
        let destination = self.plan.destination.clone();
        self.plan = Plan::new(opened, self.effective(&destination), destination);
        self.preview.discard();
    }

    /// For a text that has nothing to do with the last.
    pub(super) fn forget_decisions(&mut self) {
        self.choices.decisions = Default::default();
        self.earlier.clear();
        self.undone.clear();
    }

    pub fn is_unsaved(&self) -> bool {
        // An expected word is a search, and no work to lose.
        let edits = |decisions: &Decisions| {
            let mut edits = decisions.clone();
            edits.expected = None;
            edits
        };
        let now = edits(&self.choices.decisions);
        // Nor is the choice of an explanation for a paste.
        let is_trifle = self.plan.reader().source().is_pasted_text()
            && now.answers.placed() == 0
            && now.rules().all(|rule| matches!(rule, Rule::Chain(_)));
        now != edits(&self.saved) && now != Decisions::default() && !is_trifle
    }

    pub(super) fn has_history(&self) -> bool {
        !self.earlier.is_empty() || !self.undone.is_empty()
    }

    pub(super) fn choose(&mut self, choices: Choices) {
        if choices != self.choices {
            self.earlier.push(std::mem::replace(&mut self.choices, choices));
            self.undone.clear();
            self.aim_at(self.plan.destination.clone());
        }
    }

    pub fn can_retrace(&self, direction: Direction) -> bool {
        !if direction == Direction::Forward { &self.undone } else { &self.earlier }.is_empty()
    }

    /// Undoes a choice, or redoes one.
    pub(super) fn retrace(&mut self, direction: Direction) {
        let (from, to) = match direction {
            Direction::Backward => (&mut self.earlier, &mut self.undone),
            Direction::Forward => (&mut self.undone, &mut self.earlier),
        };
        if let Some(choices) = from.pop() {
            to.push(std::mem::replace(&mut self.choices, choices));
            self.aim_at(self.plan.destination.clone());
        }
    }

    /// For when the export dialog opens, with the choices that it starts from.
    pub(super) fn enter_dialog(&mut self, choices: Choices) {
        self.before_dialog.get_or_insert((self.choices.clone(), self.earlier.len()));
        self.choose(choices);
        self.for_excel = ForExcel::Undecided;
        self.aim_at(self.plan.destination.clone());
        self.weigh_workbook();
    }

    /// Whether the dialog may yet propose a workbook in place of the CSV that it shows.
    pub fn is_weighing_workbook(&self) -> bool {
        self.for_excel == ForExcel::Undecided && self.is_format_open()
    }

    /// `is_for_excel` is whether the dialog would start with a format for Excel.
    pub(super) fn foresee_workbook(&mut self, is_for_excel: bool) {
        self.expects_workbook = is_for_excel && self.is_format_open() && self.needs_workbook();
    }

    fn needs_workbook(&self) -> bool {
        self.preview.survey.as_ref().is_some_and(|survey| survey.tally.table.needs_workbook())
    }

    fn is_format_open(&self) -> bool {
        self.choices.format.is_none()
            && self.choices.encoding.is_none()
            && self.plan.destination == Destination::Undecided
            && self.plan.preset() == Preset::CsvForExcel
    }

    pub(super) fn weigh_workbook(&mut self) {
        if self.is_weighing_workbook() && self.preview.is_whole() {
            self.for_excel = if self.needs_workbook() { ForExcel::Workbook } else { ForExcel::Csv };
            self.aim_at(Destination::Undecided);
        }
    }

    /// Whether a workbook is what the dialog has proposed, and not what the user has chosen.
    pub fn proposes_workbook(&self) -> bool {
        self.for_excel == ForExcel::Workbook && self.choices.format.is_none()
    }

    fn effective(&self, destination: &Destination) -> Choices {
        let format = self.choices.format.or(self.proposes_workbook().then_some(Format::Xlsx));
        let choices = Choices { format, ..self.choices.clone() }.yielding_to(destination);
        let format =
            choices.format.filter(|&format| format != Format::Text || self.table.is_none());
        Choices { table: self.table, format, ..choices }
    }

    /// Gives whether that is a change.
    pub(super) fn focus_on(&mut self, table: Option<usize>) -> bool {
        let is_new = std::mem::replace(&mut self.table, table) != table;
        if is_new {
            self.preview.discard();
            self.aim_at(self.plan.destination.clone());
        }
        is_new
    }

    /// After the export dialog, the views show the format that the user has `written` in, if any. A page is a page again.
    pub(super) fn leave_dialog(&mut self, written: Option<&Plan>) {
        let unnamed =
            self.plan.with(self.effective(&Destination::Undecided), Destination::Undecided);
        if let Some((before, len)) = self.before_dialog.take().filter(|_| written.is_none()) {
            self.forget_tried_formats(&before, len);
        } else if self.plan.opened.document.is_page() {
            self.choices.format = None;
        } else if let Some(plan) = written.filter(|plan| plan.format != unnamed.format) {
            self.choices.format = Some(plan.format);
        }
        self.has_own_format |= written.is_some();
        self.for_excel = ForExcel::Csv;
        self.aim_at(Destination::Undecided);
    }

    /// Goes back to the format of `before`, also in the history after its first `len` steps. The
    /// switches stay as they are, since the Issues tab has them too.
    fn forget_tried_formats(&mut self, before: &Choices, len: usize) {
        let mut tried = self.earlier.split_off(len.min(self.earlier.len()));
        tried.push(self.choices.clone());
        for choices in &mut tried {
            // Consent was to what another encoding lacks.
            if choices.encoding != before.encoding {
                (choices.encoding, choices.allows_loss) = (before.encoding, false);
            }
            if (choices.format, choices.bom) != (before.format, before.bom) {
                choices.skips_guard = before.skips_guard;
            }
            (choices.format, choices.bom) = (before.format, before.bom);
            choices.separator = before.separator;
        }
        tried.dedup();
        self.choices = tried.pop().unwrap_or_default();
        self.earlier.extend(tried);
    }

    pub(super) fn aim_at(&mut self, destination: Destination) {
        let new = self.plan.with(self.effective(&destination), destination);
        let old = std::mem::replace(&mut self.plan, new);
        let written = |plan: &Plan| {
            (
                plan.format,
                plan.separator,
                Choices { format: None, separator: None, ..plan.choices.clone() },
            )
        };
        if written(&old) != written(&self.plan) {
            self.preview.outdate();
        }
    }
}
