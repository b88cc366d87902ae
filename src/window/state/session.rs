//! One open input. Its parts know nothing of each other, and this keeps them in step.

use super::check::Checkup;
use super::clients::{self, Clients};
use super::decoding::{Decoding, encodings};
use super::editing::Editing;
use super::expectation::Expectation;
use super::looking::Looked;
use super::output::Output;
use super::page::PageContent;
use super::review::Review;
use super::selection::{Cursor, Selection};
use super::supply::Supply;
use super::view::Display;
use super::{Pasted, Reach};
use crate::base::job::Crashed;
use crate::base::span::Span;
use crate::identify::document::Document;
use crate::identify::evidence::Circumstances;
use crate::issues::{Choices, Decisions, Destination, Issues, Plan, Ruling, Status};
use crate::read::charset::{Charset, Reader};
use crate::read::input::Input;
use crate::read::search::Direction;
use crate::read::source::Source;
use crate::report::bug_report::BugReport;
use crate::report::clients::Predictions;
use crate::report::verdict::Standing;
use crate::report::verdict::Verdict;

pub struct Session {
    pub supply: Supply,
    pub decoding: Decoding,
    pub expectation: Expectation,
    pub explaining: super::explaining::Explaining,
    pub check: Checkup,
    pub clients: Clients,
    pub page: PageContent,
    pub output: Output,
    pub review: Review,
    pub editing: Editing,
    pub cursor: Cursor,
    pub display: Display,
}

impl Session {
    pub(super) fn new(supply: Supply) -> Self {
        let mut decoding =
            Decoding::start(supply.shown_input(), &supply.request.circumstances, None);
        decoding.choose(supply.request.chosen(&decoding.opened.document));
        let output = Output::new(decoding.opened.clone());
        let (expectation, clients, page, review, editing, cursor, display) = Default::default();
        let mut session = Self {
            check: Checkup::start(&output.plan, 0),
            supply,
            decoding,
            explaining: Default::default(),
            expectation,
            clients,
            page,
            output,
            review,
            editing,
            cursor,
            display,
        };
        session.survey();
        session
    }

    pub fn document(&self) -> &Document {
        &self.decoding.opened.document
    }

    /// The source in the current encoding.
    pub fn reader(&self) -> &Reader {
        &self.decoding.opened.reader
    }

    pub fn source(&self) -> &Source {
        self.reader().source()
    }

    pub fn charset(&self) -> Charset {
        self.reader().charset()
    }

    pub fn pinned_charset(&self) -> Option<Charset> {
        self.decoding.pinned.as_ref().map(Reader::charset)
    }

    pub fn selected(&self) -> Span {
        self.cursor.selection.as_ref().map(Selection::span).unwrap_or_default()
    }

    pub fn has_choices(&self) -> bool {
        self.decoding.opened.chosen.is_some()
            || self.output.has_history()
            || self.supply.request.circumstances != Circumstances::default()
    }

    /// Swaps in new bytes and keeps the user's choices.
    pub(super) fn replace_input(&mut self, input: Input) {
        self.supply.shows_raw &= input.is_wrapped();
        self.supply.input = input;
        self.restart();
    }

    pub(super) fn replace_held(&mut self, source: Source) {
        let Supply { request, input, .. } =
            Supply::held(source, self.supply.request.circumstances.clone());
        self.supply.request = request;
        self.output.forget_decisions();
        self.replace_input(input);
    }

    pub(super) fn replace_pasted(&mut self, pasted: Pasted) {
        // Half a typed byte spells nothing, and the views should not flicker to text for it.
        if !pasted.as_bytes || pasted.spelled.is_some() {
            self.replace_held(pasted.source());
        }
        self.supply.pasted = Some(pasted);
    }

    /// After a change to the supply.
    pub(super) fn restart(&mut self) {
        let (pinned, chosen) = (self.pinned_charset(), self.decoding.opened.chosen);
        self.decoding =
            Decoding::start(self.supply.shown_input(), &self.supply.request.circumstances, chosen);
        self.decoding.pin(pinned);
        self.reread();
    }

    pub(super) fn suppose(&mut self, mut given: Circumstances) {
        // An empty field means "unknown", unless a response shows that there could have been a header.
        let received = self.document().input.content_type();
        given.content_type.take_if(|typed| {
            received.as_ref().map_or(typed.is_empty(), |received| received == typed)
        });
        self.decoding.adopt(Looked::at(self.document().supposing(&given)));
        self.supply.request.circumstances = given;
        self.reread();
    }

    /// `None` follows the best reading.
    pub(super) fn choose(&mut self, chosen: Option<Charset>) {
        self.decoding.choose(chosen);
        self.reread();
    }

    /// After a change to the decoding.
    fn reread(&mut self) {
        self.output.reread(self.decoding.opened.clone());
        self.expectation.look_in(&self.decoding.readings);
        self.cursor.reread(&self.decoding.opened.reader);
        self.clients = Clients::in_region(self.clients.region);
        (self.display.chart, self.explaining) = Default::default();
        self.page.outdate();
        self.rescan();
    }

    fn rescan(&mut self) {
        self.check = Checkup::start(&self.whole_plan(), self.check.rescans + 1);
        (self.review, self.editing) = Default::default();
        self.survey();
    }

    fn survey(&mut self) {
        self.start_surveys();
        self.take_issues();
    }

    /// Those that are due.
    fn start_surveys(&mut self) {
        self.output.preview.need(&self.output.plan);
        if self.is_page_survey_due() {
            let whole = self.whole_plan();
            self.check.page_survey.need(&whole);
        }
    }

    fn is_page_survey_due(&self) -> bool {
        self.output.plan.is_table_of_page()
            && !self.check.issues.is_complete
            && self.check.page_survey.is_due()
    }

    fn take_issues(&mut self) {
        let mut issues = self.output.preview.take_issues();
        if self.output.plan.is_table_of_page() {
            issues = self.check.page_survey.take_issues();
        }
        if let Some(issues) = issues {
            self.check.adopt(issues);
            self.judge();
        }
    }

    /// The verdict is of all of a page, even while only a table of it is exported.
    fn whole_plan(&self) -> Plan {
        let plan = &self.output.plan;
        let whole = || Choices { table: None, format: None, ..plan.choices.clone() };
        if self.output.plan.is_table_of_page() {
            plan.with(whole(), Destination::Undecided)
        } else {
            plan.clone()
        }
    }

    /// The issues that an export would meet: those of the page's table, if only that is exported.
    pub fn issues(&self) -> &Issues {
        let survey =
            self.output.preview.survey.as_ref().filter(|_| self.output.plan.is_table_of_page());
        survey.map_or(&self.check.issues, |survey| &survey.issues)
    }

    pub fn standing(&self) -> Standing {
        let [will_change, left] =
            [Status::WillChange, Status::Left].map(|own| self.issues().count(own));
        let obstacles = self.issues().obstacles().count() as u64;
        Standing { obstacles, will_change, left, ..self.review.standing() }
    }

    /// Brings the verdict in line with the issues and the answers.
    fn judge(&mut self) {
        // Pasted text has its answer in the verdict, and a lesson its own words.
        let has_numbers = self.supply.pasted.is_none()
            && !self.supply.is_from_lesson
            && self.decoding.opened.not_text().is_none()
            && self.review.is_whole;
        // While a table of the page is shown, the numbers stay those of the page.
        if !self.output.plan.is_table_of_page()
            && (self.review.is_whole || !self.check.issues.is_complete)
        {
            self.check.standing = has_numbers.then(|| self.standing());
        }
        self.check.judge(&self.decoding.opened);
    }

    /// Gives whether a repair brings the word out.
    pub(super) fn expect(&mut self, word: String) -> bool {
        self.expectation.word = word;
        self.expectation.look_in(&self.decoding.readings);
        let expected = self.expectation.chain(&self.decoding.readings, self.charset());
        let ruling = if expected.is_some() { Ruling::Accepted } else { Ruling::Rejected };
        self.decide(ruling, |decisions| decisions.expected = expected);
        ruling == Ruling::Accepted
    }

    /// Accepting a repair switches repair on.
    pub(super) fn decide(&mut self, ruling: Ruling, change: impl FnOnce(&mut Decisions)) {
        let mut choices = self.output.choices.clone();
        choices.skips_repair &= ruling == Ruling::Rejected;
        change(&mut choices.decisions);
        self.set_choices(choices);
    }

    pub(super) fn set_choices(&mut self, choices: Choices) {
        self.change_output(|output| output.choose(choices));
    }

    /// Narrows the plan to one of a page's tables, or widens it again.
    pub(super) fn focus_on(&mut self, table: Option<usize>) {
        if self.output.focus_on(table) {
            (self.review, self.check.page_survey) = Default::default();
            self.check.table = None;
            self.check.rescans += 1;
        }
    }

    pub(super) fn retrace(&mut self, direction: Direction) {
        self.change_output(|output| output.retrace(direction));
    }

    fn change_output(&mut self, change: impl FnOnce(&mut Output)) {
        let before = self.output.choices.for_reading();
        change(&mut self.output);
        if before != self.output.choices.for_reading() {
            self.rescan();
        }
        self.review
            .drop_answered(self.output.plan.reader().source(), &self.output.choices.decisions);
        self.judge();
    }

    pub(super) fn select(&mut self, span: Span, reach: Reach) {
        self.cursor.select(&self.decoding.opened.reader, span, reach);
    }

    pub(super) fn reveal(&mut self, span: Span) {
        self.select(span, Reach::Only);
        self.cursor.reveals += 1;
        // Only the stored bytes have what is not garbled.
        self.display.shows_stored |=
            self.shows_original() && self.explaining.case_at(span).is_none();
    }

    pub(super) fn need_clients(&mut self) {
        self.clients.need(&self.decoding.opened, &self.check.verdict.causes);
    }

    pub(super) fn predict_now(&self) -> Predictions {
        clients::predict(&self.decoding.opened, &self.check.verdict.causes, self.clients.region)
    }

    pub(super) fn report(&self, destination: &Destination) -> String {
        let (opened, issues) = (&self.decoding.opened, &self.check.issues);
        // Without the numbers of the Issues tab, which its reader does not have.
        let verdict = &Verdict::of(&opened.document, &opened.reader, issues);
        BugReport { opened, issues, verdict, predictions: &self.predict_now() }
            .text_for(destination)
    }

    /// Takes in what the workers have found. Gives the progress of one that is still going.
    pub(super) fn poll(&mut self) -> Result<Option<f32>, Crashed> {
        self.start_surveys();
        let (previewing, predicting) = (self.output.preview.poll()?, self.clients.poll()?);
        if let Some(survey) = self.output.preview.take_news() {
            self.review.adopt(survey);
            self.judge();
            // After the first look, all of the source is due.
            self.output.preview.need(&self.output.plan);
        }
        self.output.weigh_workbook();
        let previewing = previewing.or(self.check.page_survey.poll()?);
        self.take_issues();
        let previewing = previewing.or(self.is_page_survey_due().then_some(0.0));
        let previewing = previewing.or((!self.output.preview.is_whole()).then_some(0.0));
        let rows = self.check.table.as_mut().map_or(Ok(None), |table| table.poll())?;
        let checking = self.page.poll()?.or(rows);
        let Decoding { looking, opened, .. } = &mut self.decoding;
        if let Some(look) = looking.poll(&opened.document, &self.supply.request)? {
            self.look_again(look);
            return Ok(Some(0.0));
        }
        if let Some(selection) =
            self.cursor.selection.as_mut().filter(|selection| selection.line.is_none())
        {
            let (reader, start) = (&self.decoding.opened.reader, selection.span().start);
            selection.line = self.check.issues.lines.line_at(reader, start);
        }
        Ok(checking.or(previewing).or(self.decoding.looking.progress()).or(predicting))
    }

    /// A closer look that agrees with the first leaves the survey to go on.
    fn look_again(&mut self, look: Looked) {
        let outcome = |session: &Self| {
            let document = session.document();
            (
                encodings(session.reader()),
                document.best,
                document.conflict,
                document.input.dump.is_some(),
            )
        };
        let before = outcome(self);
        self.decoding.adopt(look);
        if before != outcome(self) {
            return self.reread();
        }
        self.output.plan.opened = self.decoding.opened.clone();
        self.expectation.look_in(&self.decoding.readings);
        self.clients = Clients::in_region(self.clients.region);
        self.judge();
    }
}
