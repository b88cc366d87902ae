//! Diagnosing values, with the rest of the document and their own kin as evidence.

use std::ops::Range;
use std::sync::{Arc, PoisonError, RwLock};

use foldhash::HashMap;

use crate::format::{Kin, Label, Leeway, Place, Role, Segmenter, Value, keeps_reserved};
use crate::issues::plan::evidence::KinEvidence;
use crate::issues::{Block, Plan};
use crate::read::font::Font;
use crate::read::input::CellFonts;
use crate::repair::{
    self, Diagnosis, Disguises, Effort, ExpectedWord, FontEvidence, Options, Repair,
};
use crate::text::unicode::clean::Steps;

/// Tables repeat their values, so this many diagnoses of short texts are remembered.
const MOST_REMEMBERED: usize = 20_000;
const LONGEST_REMEMBERED: usize = 512;

/// By the text, with the kin whose precedents were used, its font and the escapes that were undone.
type Memory = HashMap<String, ((Option<Kin>, FontEvidence, &'static [u8]), Arc<Diagnosis>)>;

/// Whether undoing escapes inside a value is among the repairs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Escapes {
    Offered,
    Ignored,
}

#[derive(Clone)]
pub struct Diagnoser {
    effort: Effort,
    escapes: Escapes,
    is_pasted: bool,
    /// Whether it is a paste that is short enough to try everything on.
    is_asked_about: bool,
    is_plain_text: bool,
    named_font: Option<Font>,
    cell_fonts: Arc<CellFonts>,
    expected: Option<ExpectedWord>,
    segmenter: Arc<dyn Segmenter>,
    evidence: Arc<KinEvidence>,
    memory: Arc<RwLock<Memory>>,
}

impl Diagnoser {
    /// Judges each value alone.
    pub fn new(plan: &Plan, escapes: Escapes) -> Self {
        let effort = Effort::for_bytes(plan.reader().source().len());
        Self {
            effort,
            escapes,
            is_pasted: plan.reader().source().is_pasted_text(),
            is_asked_about: plan.reader().source().is_pasted_text() && effort == Effort::Thorough,
            is_plain_text: plan.is_plain_text(),
            named_font: plan.opened.document.ladder.circumstances.font,
            cell_fonts: Arc::clone(&plan.opened.document.input.cell_fonts),
            expected: plan.choices.decisions.expected.clone(),
            segmenter: Arc::clone(&plan.segmenter),
            evidence: Arc::default(),
            memory: Arc::default(),
        }
    }

    /// With the rest of the source as evidence.
    pub fn informed(self, plan: &Plan) -> Self {
        Self { evidence: plan.evidence(), memory: Arc::default(), ..self }
    }

    pub fn offers_escapes(&self) -> bool {
        self.escapes == Escapes::Offered
    }

    /// The cheap test: whether `value` surely has nothing to repair, clean or count.
    pub fn passes(&self, value: &Value) -> bool {
        self.disguises(value.label) == Disguises::default() && self.is_plain(value.text)
    }

    /// Whether `value` surely has nothing to repair or count, and no work for `steps`. It may go beyond ASCII.
    pub fn leaves(&self, value: &Value, steps: Steps) -> bool {
        let is_ordinary = || {
            repair::if_ordinary(value.text, self.options(value.label).1)
                .is_some_and(|concerned| !concerned.overlap(steps))
        };
        self.passes(value)
            || self.expected.is_none() && is_ordinary() && !self.may_have_question_gaps(value.text)
    }

    /// The same as [`Self::passes`] for all the values of `block` at once.
    pub fn passes_all(&self, block: &Block) -> bool {
        !self.may_be_disguised() && !block.segments.has_fonts() && self.is_plain(&block.text)
    }

    /// Whether the ASCII letters and digits of `block` pass, unless a face name gives them a font.
    pub fn passes_bare_text(&self, block: &Block) -> bool {
        !(self.may_be_disguised() || self.offers_escapes() && repair::may_have_escapes(&block.text))
    }

    fn may_be_disguised(&self) -> bool {
        self.is_asked_about
            || self.named_font.is_some()
            || self.evidence.has_disguises()
            || !self.cell_fonts.is_empty()
    }

    /// Keys and attributes are code, whatever font the text around them is in.
    #[inline]
    fn disguises(&self, label: &Label) -> Disguises {
        if !self.may_be_disguised() && label.font.is_none() {
            return Disguises::default();
        }
        let of_cell = match label.place {
            Place::Cell { row, column, .. } => self.cell_fonts.get(&(row, column)).copied(),
            _ => None,
        };
        let found = self.evidence.disguises_of(label.kin);
        let font = match (label.font.or(of_cell), self.named_font, found.font) {
            _ if label.role == Role::Code => return Disguises::default(),
            (Some(face), ..) => FontEvidence::Named(face),
            // A heading is often in English.
            (None, Some(font), _) | (None, _, FontEvidence::Established(font))
                if label.role == Role::Heading =>
            {
                FontEvidence::Heading(font)
            }
            (None, Some(named), _) => FontEvidence::Named(named),
            (None, None, FontEvidence::Absent) if self.is_asked_about => FontEvidence::Unknown,
            (None, None, found) => found,
        };
        Disguises { font, is_mangled: found.is_mangled || self.is_asked_about }
    }

    fn is_plain(&self, text: &str) -> bool {
        repair::is_plain(text)
            && !self.may_have_question_gaps(text)
            && !(self.offers_escapes() && repair::may_have_escapes(text))
    }

    fn may_have_question_gaps(&self, text: &str) -> bool {
        repair::may_have_question_gaps(text)
            || self.evidence.with_lost_letters().next().is_some() && text.contains('?')
    }

    /// Where question marks seem to stand for letters in `text`, which stands for `value`.
    pub fn question_gaps(&self, value: &Value, text: &str) -> Vec<Range<usize>> {
        match repair::blank_length(text) {
            _ if value.label.role == Role::Code || self.is_in_font(value, text) => Vec::new(),
            Some(len) if self.evidence.is_blanked(value.label.kin) => {
                std::iter::once(0..len).collect()
            }
            _ => Some(repair::question_gaps(text)).filter(|gaps| !gaps.is_empty()).unwrap_or_else(
                || {
                    let is_damaged = value.label.role == Role::Prose
                        && self.evidence.with_lost_letters().any(|kin| kin == value.label.kin);
                    if is_damaged { repair::marks_in_a_name(text) } else { Vec::new() }
                },
            ),
        }
    }

    /// There a question mark is a letter like any other.
    fn is_in_font(&self, value: &Value, text: &str) -> bool {
        let has_font = |found: Arc<Diagnosis>| {
            found.repairs().any(|repair| !repair.is_remote && repair.chain.has_font())
        };
        text.contains('?')
            && self.disguises(value.label).font != FontEvidence::Absent
            && self.among_kin(text, value.label).is_some_and(has_font)
    }

    /// `None` for ordinary text. A repair that the format cannot take is offered, and never sure.
    pub fn diagnose(&self, value: &Value, text: &str) -> Option<Arc<Diagnosis>> {
        let mut diagnosis = self.among_kin(text, value.label)?;
        // A program that spells out a character or two means just those.
        if value.label.role == Role::Code && (1..=2).contains(&value.escaped_characters().count()) {
            let is_of_utf8 = |repair: &Repair| {
                repair.chain.misreadings().all(|layer| layer.written_as.is_unicode())
            };
            let Diagnosis { sure, offers, .. } = Arc::make_mut(&mut diagnosis);
            sure.take_if(|sure| !is_of_utf8(sure));
            offers.retain(is_of_utf8);
        }
        let reserved = self.segmenter.reserved(value);
        let fits = |sure: &Repair| {
            sure.edits
                .iter()
                .all(|edit| keeps_reserved(reserved, &text[edit.range.clone()], &edit.text))
        };
        let quoting = value.label.quoting;
        if diagnosis.sure.as_ref().is_some_and(|sure| quoting.leeway == Leeway::None || !fits(sure))
        {
            let Diagnosis { sure, offers, .. } = Arc::make_mut(&mut diagnosis);
            offers.splice(..0, sure.take());
        }
        Some(diagnosis)
    }

    /// The repair of `text` that is put to the user.
    pub fn offer<'a>(&self, diagnosis: &'a Diagnosis, text: &str) -> Option<&'a Repair> {
        // In markup and code, and in an address, escapes are there on purpose.
        let is_prose = || !self.segmenter.is_code() && !text.contains("://");
        let escapes = diagnosis.offers.first().filter(|offer| {
            offer.chain.has_escapes()
                && (self.is_pasted
                    || is_prose()
                    || self.is_plain_text && offer.chain.has_stray_escapes())
        });
        let suspicion = diagnosis.suspicion();
        if self.is_pasted { escapes.or(suspicion) } else { suspicion.or(escapes) }
    }

    /// With the kin whose precedents they have.
    #[inline]
    fn options(&self, label: &Label) -> (Option<Kin>, Options<'_>) {
        let (kin, precedents) = self.evidence.for_kin(label.kin);
        let Disguises { font, is_mangled } = self.disguises(label);
        (
            kin,
            Options {
                effort: self.effort,
                precedents,
                font,
                seeks_manglings: is_mangled,
                offers_escapes: self.offers_escapes(),
                undone_escapes: label.quoting.markers,
                is_cell: matches!(label.place, Place::Cell { .. }),
            },
        )
    }

    fn among_kin(&self, text: &str, label: &Label) -> Option<Arc<Diagnosis>> {
        let (kin, options) = self.options(label);
        let (font, undone_escapes) = (options.font, label.quoting.markers);
        if self.expected.is_none() && repair::is_ordinary(text, options) {
            return None;
        }
        let memory = self.memory.read().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, known)) =
            memory.get(text).filter(|known| known.0 == (kin, font, undone_escapes))
        {
            return Some(Arc::clone(known));
        }
        drop(memory);
        if self.expected.is_none()
            && let Some(settled) = repair::settled(text, options)
        {
            return Some(Arc::new(settled));
        }

        let mut diagnosis = repair::diagnose(text, options);
        self.expected.iter().for_each(|expected| expected.overrule(text, &mut diagnosis));
        let diagnosis = Arc::new(diagnosis);
        if text.len() <= LONGEST_REMEMBERED {
            let mut memory = self.memory.write().unwrap_or_else(PoisonError::into_inner);
            if memory.len() == MOST_REMEMBERED {
                memory.clear();
            }
            memory.insert(text.into(), ((kin, font, undone_escapes), Arc::clone(&diagnosis)));
        }
        Some(diagnosis)
    }
}
