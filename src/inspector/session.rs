//! One open input: how it is read, what is selected, and what an export would do.

use std::path::PathBuf;

use super::selection::Selection;
use super::{Request, typed};
use crate::charset::{Charset, Reader};
use crate::clients::{self, Predictions, Region};
use crate::detect::{Candidate, Readings, Sample, Sighting};
use crate::document::Document;
use crate::evidence::Circumstances;
use crate::findings::search::Target;
use crate::findings::{Findings, Scan};
use crate::input::Input;
use crate::job::{Crashed, INSTANT_BYTES, Job, Progress};
use crate::pipeline::{self, Recipe, Survey};
use crate::report;
use crate::source::spelled::{self, Spelled};
use crate::source::{Origin, Source};
use crate::span::Span;
use crate::table::RowIndex;
use crate::verdict::Verdict;

/// How much of the body the Clients view and the report judge.
const PREDICTED_BYTES: u64 = 1 << 20;

/// Pasted text, and what else it could stand for.
pub struct Pasted {
    pub text: String,
    pub spelled: Option<Spelled>,
    pub place: Option<PathBuf>,
    /// Whether the user asked for the spelled bytes instead of the text.
    pub as_bytes: bool,
}

impl Pasted {
    pub(super) fn new(text: String, as_bytes: bool) -> Self {
        Self {
            spelled: spelled::recognise(&text),
            place: typed::pasted_place(&text),
            text,
            as_bytes,
        }
    }

    pub(super) fn input(&self) -> Input {
        /// This runs on each keystroke. What unpacks to more is shown packed.
        const SIZE_LIMIT: u64 = 16 << 20;
        let source = match &self.spelled {
            Some(spelled) if self.as_bytes => {
                Source::from_bytes(Origin::PastedBytes, &*spelled.bytes)
            }
            _ => Source::from_bytes(Origin::PastedText, self.text.as_str()),
        };
        Input::unwrap(source.clone(), SIZE_LIMIT, &Progress::default())
            .unwrap_or_else(|_| Input::plain(source))
    }
}

pub struct Session {
    /// As it was opened. The document's own differs while the raw bytes are shown.
    pub input: Input,
    pub shows_raw: bool,
    pub document: Document,
    pub region: Region,
    pub pasted: Option<Pasted>,
    pub readings: Readings,
    pub candidates: Vec<Candidate>,
    /// The word that the user expects, and where each of the readings has it.
    pub expected: String,
    pub sightings: Vec<Option<Sighting>>,
    /// The source in the current encoding.
    pub reader: Reader,
    /// A second reading, shown under the first.
    pub pinned: Option<Reader>,
    pub findings: Findings,
    pub verdict: Verdict,
    pub selection: Option<Selection>,
    /// Goes up whenever the views should scroll to the selection.
    pub reveals: u64,
    pub recipe: Recipe,
    /// These are made only once something shows them.
    pub predictions: Option<Predictions>,
    pub survey: Option<Survey>,
    pub table: Option<RowIndex>,
    pub(super) request: Option<Request>,
    /// What the user said, which outranks what a response says.
    given: Circumstances,
    predicting: Option<Job<Predictions>>,
    chosen: Option<Charset>,
    pub(super) scan: Scan,
    surveying: Option<Job<Survey>>,
    sampling: Option<Job<Sample>>,
}

impl Session {
    pub(super) fn new(input: Input, given: Circumstances) -> Self {
        let document = Document::new(Sample::quick(&input.body), input.clone(), &given);
        let reader = Reader::new(input.body.clone(), document.reading(None));
        let scan = Scan::start(&reader);
        let findings = scan.findings();
        Self {
            input,
            shows_raw: false,
            region: Region::default(),
            predictions: None,
            request: None,
            given,
            predicting: None,
            pasted: None,
            readings: document.readings(),
            candidates: document.candidates(),
            pinned: None,
            expected: String::new(),
            sightings: Vec::new(),
            verdict: Verdict::of(&document, reader.charset(), &findings),
            findings,
            selection: None,
            reveals: 0,
            recipe: Recipe::usual(&document, None),
            survey: None,
            table: None,
            chosen: None,
            scan,
            surveying: None,
            sampling: sample_further(&document),
            reader,
            document,
        }
    }

    pub fn source(&self) -> &Source {
        self.reader.source()
    }

    pub fn charset(&self) -> Charset {
        self.reader.charset()
    }

    pub fn selected(&self) -> Span {
        self.selection.as_ref().map(Selection::span).unwrap_or_default()
    }

    /// Swaps in new bytes and keeps the user's choices, for a reload or an edit.
    pub(super) fn replace_input(&mut self, input: Input) {
        self.input = input;
        self.show_raw(self.shows_raw && self.input.is_wrapped());
    }

    pub(super) fn show_raw(&mut self, shows_raw: bool) {
        self.shows_raw = shows_raw;
        let input =
            if shows_raw { Input::plain(self.input.raw.clone()) } else { self.input.clone() };
        let source = &input.body.clone();
        let document = Document::new(Sample::quick(source), input, &self.given);
        self.sampling = sample_further(&document);
        self.pinned =
            self.pinned.take().map(|pinned| Reader::new(source.clone(), pinned.charset()));
        self.selection.take_if(|selection| selection.span().end > source.len());
        self.replace_document(document);
        self.reread();
    }

    pub(super) fn suppose(&mut self, mut given: Circumstances) {
        // An empty field means "unknown", unless a response shows that there could have been a header.
        let received = self.document.input.content_type();
        given.content_type.take_if(|typed| {
            received.as_ref().map_or(typed.is_empty(), |received| received == typed)
        });
        self.replace_document(self.document.supposing(&given));
        self.given = given;
        self.choose(self.chosen);
    }

    pub(super) fn expect(&mut self, word: String) {
        self.expected = word;
        self.sightings = match self.expected_target() {
            Some(Target::Text(word)) => {
                self.readings.ranked.iter().map(|reading| reading.sighting(&word)).collect()
            }
            _ => Vec::new(),
        };
    }

    /// The best reading that has the expected word, if the current one lacks it.
    pub(super) fn reading_with_expected_word(&self) -> Option<Charset> {
        let sighted = || {
            self.readings
                .ranked
                .iter()
                .zip(&self.sightings)
                .filter(|(_, sighting)| sighting.is_some())
                .map(|(reading, _)| reading)
        };
        let is_current = sighted().any(|reading| reading.charsets.contains(&self.charset()));
        sighted().next().filter(|_| !is_current).map(|reading| reading.charset())
    }

    pub(super) fn expected_target(&self) -> Option<Target> {
        Some(self.expected.trim()).filter(|word| !word.is_empty()).and_then(Target::text)
    }

    pub(super) fn set_region(&mut self, region: Region) {
        self.region = region;
        self.forget_predictions();
    }

    fn forget_predictions(&mut self) {
        (self.predictions, self.predicting) = (None, None);
    }

    fn prediction_work(&self) -> impl FnOnce(&Progress) -> Predictions + use<> {
        let (document, reader, region) = (self.document.clone(), self.reader.clone(), self.region);
        move |_| clients::predict(&document, &reader, region, PREDICTED_BYTES)
    }

    pub(super) fn need_predictions(&mut self) {
        if self.predictions.is_none() && self.predicting.is_none() {
            self.predicting = Some(Job::sized(self.source().len(), self.prediction_work()));
        }
    }

    pub(super) fn report(&self) -> String {
        report::markdown(
            &self.document,
            &self.verdict,
            &self.prediction_work()(&Progress::default()),
        )
    }

    fn replace_document(&mut self, document: Document) {
        let usual = Recipe::usual(&document, None);
        let is_untouched = self.recipe == Recipe::usual(&self.document, None);
        let kept =
            Recipe { declaration: usual.declaration, is_cjk: usual.is_cjk, ..self.recipe.clone() };
        self.set_recipe(if is_untouched { usual } else { kept });
        self.forget_predictions();
        (self.readings, self.candidates) = (document.readings(), document.candidates());
        self.expect(self.expected.clone());
        self.document = document;
    }

    /// `None` follows the best reading.
    pub(super) fn choose(&mut self, chosen: Option<Charset>) {
        self.chosen = chosen;
        if self.document.reading(chosen) == self.charset() {
            self.judge();
        } else {
            self.reread();
        }
    }

    fn reread(&mut self) {
        self.reader =
            Reader::new(self.document.source().clone(), self.document.reading(self.chosen));
        self.scan = Scan::start(&self.reader);
        self.table = None;
        self.forget_predictions();
        // Consent was given for other losses.
        self.set_recipe(Recipe { allow_loss: false, ..self.recipe.clone() });
        self.selection = self.selection.take().map(|old| old.extended(&self.reader, old.head));
        self.judge();
    }

    fn judge(&mut self) {
        self.findings = self.scan.findings();
        self.verdict = Verdict::of(&self.document, self.charset(), &self.findings);
    }

    pub(super) fn set_recipe(&mut self, recipe: Recipe) {
        (self.recipe, self.survey, self.surveying) = (recipe, None, None);
    }

    pub(super) fn select(&mut self, span: Span, extend: bool) {
        let span = span.within(self.source().whole());
        self.selection = match &self.selection {
            Some(old) if extend => Some(old.extended(&self.reader, span)),
            _ => Some(Selection::new(&self.reader, span, span)),
        };
    }

    pub(super) fn reveal(&mut self, span: Span) {
        self.select(span, false);
        self.reveals += 1;
    }

    pub(super) fn need_table(&mut self) {
        self.table.get_or_insert_with(|| RowIndex::start(&self.reader));
    }

    pub(super) fn need_survey(&mut self) {
        if self.survey.is_some() {
            return;
        }
        let (reader, recipe) = (self.reader.clone(), self.recipe.clone());
        let start = pipeline::survey(&reader, &recipe, INSTANT_BYTES, &Progress::default());
        self.surveying = start.only_first.map(|_| {
            Job::spawn(move |progress| pipeline::survey(&reader, &recipe, u64::MAX, progress))
        });
        self.survey = Some(start);
    }

    /// Takes in what the workers have found. Gives the progress of one that is still going.
    pub(super) fn poll(&mut self) -> Result<Option<f32>, Crashed> {
        if let Some(sample) = Job::finish(&mut self.sampling) {
            self.replace_document(Document::new(sample?, self.document.input.clone(), &self.given));
            self.choose(self.chosen);
        }
        if let Some(survey) = Job::finish(&mut self.surveying) {
            self.survey = Some(survey?);
        }
        if let Some(predictions) = Job::finish(&mut self.predicting) {
            self.predictions = Some(predictions?);
        }
        let scanning = self.scan.poll()?;
        let found = self.scan.findings();
        if (found.seen, found.is_complete) != (self.findings.seen, self.findings.is_complete) {
            self.judge();
        }
        if let Some(selection) =
            self.selection.as_mut().filter(|selection| selection.line.is_none())
        {
            let start = selection.span().start;
            selection.line =
                (start < self.findings.seen).then(|| self.scan.line_at(start)).flatten();
        }
        let indexing = self.table.as_mut().map_or(Ok(None), RowIndex::poll)?;
        let others = self
            .surveying
            .as_ref()
            .map(Job::fraction)
            .or(self.sampling.as_ref().map(Job::fraction));
        Ok(scanning.or(indexing).or(others).or(self.predicting.as_ref().map(Job::fraction)))
    }
}

fn sample_further(document: &Document) -> Option<Job<Sample>> {
    let source = document.source().clone();
    let is_worthwhile = !document.sample.is_settled() && document.guess.is_ok();
    is_worthwhile.then(|| Job::spawn(move |progress| Sample::thorough(&source, progress)))
}
