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
    /// Whether the export dialog has been open, so that its choices are the user's.
    pub(super) has_been_prepared: bool,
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
            has_been_prepared: false,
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

    /// For when the export dialog opens.
    pub(super) fn enter_dialog(&mut self) {
        self.for_excel = ForExcel::Undecided;
        self.aim_at(self.plan.destination.clone());
        self.weigh_workbook();
    }

    /// Whether the dialog may yet propose a workbook in place of the CSV that it shows.
    pub fn is_weighing_workbook(&self) -> bool {
        self.for_excel == ForExcel::Undecided
            && self.choices.format.is_none()
            && self.choices.encoding.is_none()
            && self.plan.destination == Destination::Undecided
            && self.plan.preset() == Preset::CsvForExcel
    }

    pub(super) fn weigh_workbook(&mut self) {
        if self.is_weighing_workbook() && self.preview.is_whole() {
            let survey = self.preview.survey.as_ref();
            let is_needed = survey.is_some_and(|survey| survey.tally.table.needs_workbook());
            self.for_excel = if is_needed { ForExcel::Workbook } else { ForExcel::Csv };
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
        if self.plan.opened.document.is_page() {
            self.choices.format = None;
        } else if written.is_none() && self.plan.opened.document.is_table() {
            self.choices.format.take_if(|format| *format == Format::Text);
        } else if let Some(plan) = written.filter(|plan| plan.format != unnamed.format) {
            self.choices.format = Some(plan.format);
        }
        self.for_excel = ForExcel::Csv;
        self.aim_at(Destination::Undecided);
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
