//! One open input: how it is read, what is selected, and what an export would do.

use std::path::PathBuf;

use super::selection::Selection;
use super::typed;
use crate::charset::{Charset, Reader};
use crate::detect::{Readings, Sample};
use crate::document::Document;
use crate::findings::{Findings, Scan};
use crate::job::{Crashed, INSTANT_BYTES, Job, Progress};
use crate::pipeline::{self, Recipe, Survey};
use crate::source::spelled::{self, Spelled};
use crate::source::{Origin, Source};
use crate::span::Span;
use crate::table::RowIndex;
use crate::verdict::Verdict;

/// Pasted text, and what else it could stand for.
pub struct Pasted {
    pub text: String,
    pub spelled: Option<Spelled>,
    pub file: Option<PathBuf>,
    /// Whether the user asked for the spelled bytes instead of the text.
    pub as_bytes: bool,
}

impl Pasted {
    pub(super) fn new(text: String, as_bytes: bool) -> Self {
        Self { spelled: spelled::recognise(&text), file: typed::pasted_file(&text), text, as_bytes }
    }

    pub(super) fn source(&self) -> Source {
        match &self.spelled {
            Some(spelled) if self.as_bytes => {
                Source::from_bytes(Origin::PastedBytes, &*spelled.bytes)
            }
            _ => Source::from_bytes(Origin::PastedText, self.text.as_str()),
        }
    }
}

pub struct Session {
    pub document: Document,
    pub content_type: String,
    pub pasted: Option<Pasted>,
    pub readings: Readings,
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
    /// These two are made only once something shows them.
    pub survey: Option<Survey>,
    pub table: Option<RowIndex>,
    chosen: Option<Charset>,
    pub(super) scan: Scan,
    surveying: Option<Job<Survey>>,
    sampling: Option<Job<Sample>>,
}

impl Session {
    pub(super) fn new(source: &Source, content_type: String) -> Self {
        let document = Document::new(Sample::quick(source), Some(&content_type));
        let reader = Reader::new(source.clone(), document.reading(None));
        let scan = Scan::start(&reader);
        let findings = scan.findings();
        Self {
            content_type,
            pasted: None,
            readings: document.readings(),
            pinned: None,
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
    pub(super) fn replace_source(&mut self, source: &Source) {
        let document = Document::new(Sample::quick(source), Some(&self.content_type));
        self.sampling = sample_further(&document);
        self.pinned =
            self.pinned.take().map(|pinned| Reader::new(source.clone(), pinned.charset()));
        self.selection.take_if(|selection| selection.span().end > source.len());
        self.replace_document(document);
        self.reread();
    }

    pub(super) fn set_content_type(&mut self, content_type: String) {
        self.replace_document(self.document.with_content_type(Some(&content_type)));
        self.content_type = content_type;
        self.choose(self.chosen);
    }

    fn replace_document(&mut self, document: Document) {
        let usual = Recipe::usual(&document, None);
        let is_untouched = self.recipe == Recipe::usual(&self.document, None);
        let kept =
            Recipe { declaration: usual.declaration, is_cjk: usual.is_cjk, ..self.recipe.clone() };
        self.set_recipe(if is_untouched { usual } else { kept });
        self.readings = document.readings();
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
            self.replace_document(Document::new(sample?, Some(&self.content_type)));
            self.choose(self.chosen);
        }
        if let Some(survey) = Job::finish(&mut self.surveying) {
            self.survey = Some(survey?);
        }
        let scanning = self.scan.poll()?;
        if !self.findings.is_complete {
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
        Ok(scanning.or(indexing).or(others))
    }
}

fn sample_further(document: &Document) -> Option<Job<Sample>> {
    let source = document.source().clone();
    let is_worthwhile = !document.sample.is_settled() && document.guess.is_ok();
    is_worthwhile.then(|| Job::spawn(move |progress| Sample::thorough(&source, progress)))
}
