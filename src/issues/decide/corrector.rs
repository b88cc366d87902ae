//! What a plan does to one value: take the user's answer, or else repair and clean it.

use std::borrow::Cow;
use std::collections::{BTreeSet, HashSet};
use std::ops::Range;
use std::sync::OnceLock;

use crate::format::{
    Equality, LONGEST_WHOLE, Leeway, Place, RewrittenText, Role, keeps_reserved, quoted_keys, table,
};
use crate::issues::decide::picking::{RepairRound, Round};
use crate::issues::decide::spread::{SingleFit, spread_answers};
use crate::issues::decide::structure::first_line_end;
use crate::issues::decisions::answers::Given;
use crate::issues::list::hold::Hold;
use crate::issues::list::questions::Doubtful;
use crate::issues::list::record::MOST_SYMPTOMS;
use crate::issues::{
    Answer, Block, Cause, Caveat, ChangeExcerpt, Detail, Diagnoser, Doubt, Escapes, Format, Plan,
    Problem, Rule, Site, Tally, ValueChange,
};
use crate::repair::Diagnosis;
use crate::text::unicode::clean::{self, Cleaning, Step, Steps};

/// In bytes: in a longer value, a question mark at the edge of a word is taken at its word.
const LONGEST_NAME: usize = 48;
const SIGNS: &str = "!\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~\r\n";

/// An odd space after a letter beyond ASCII may be the last byte of a garbled one, and stays.
fn trimmed(cell: &str) -> &str {
    let bare = cell.trim();
    if bare.ends_with(|c: char| !c.is_ascii()) { cell.trim_start().trim_ascii_end() } else { bare }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    Export,
    /// It also lists each change.
    RecordedExport,
    /// It writes nothing, and finds every symptom.
    Check,
    /// A check for the window. It also counts what is switched off, and gathers the options for
    /// each question.
    Survey,
}

impl Purpose {
    /// Whether it looks for symptoms, in place of writing.
    pub(in crate::issues) fn examines(self) -> bool {
        matches!(self, Self::Check | Self::Survey)
    }
}

pub struct Corrector {
    pub(in crate::issues) plan: Plan,
    pub(in crate::issues) purpose: Purpose,
    pub(in crate::issues) diagnoser: Diagnoser,
    /// The cleaning steps whose work is counted.
    counted: Steps,
    /// The answers for one row that fit several.
    spread: BTreeSet<SingleFit>,
    line_end: OnceLock<&'static str>,
    headings: OnceLock<HashSet<String>>,
}

impl Corrector {
    pub fn new(plan: &Plan, purpose: Purpose) -> Self {
        let mut corrector = Self::at_a_glance(plan, purpose);
        if purpose.examines() || !plan.choices.skips_repair {
            corrector.diagnoser = corrector.diagnoser.informed(plan);
        }
        corrector
    }

    /// It judges each value alone, so it is ready at once.
    pub fn at_a_glance(plan: &Plan, purpose: Purpose) -> Self {
        let (choices, is_survey) = (&plan.choices, purpose == Purpose::Survey);
        // In markup and code, escapes are the usual way to write.
        let is_prose = plan.reader().source().is_pasted_text() || !plan.segmenter.is_code();
        let seeks_escapes = is_survey
            || purpose == Purpose::Check && (is_prose || plan.is_plain_text())
            || choices.unescapes
            || choices.decisions.accept_escapes();
        let escapes = if seeks_escapes { Escapes::Offered } else { Escapes::Ignored };
        Self {
            plan: plan.clone(),
            purpose,
            diagnoser: Diagnoser::new(plan, escapes),
            counted: if is_survey { Step::ALL.into_iter().collect() } else { plan.cleaning },
            spread: spread_answers(plan),
            line_end: OnceLock::new(),
            headings: OnceLock::new(),
        }
    }

    /// That of the first line or row.
    pub(in crate::issues) fn line_end(&self) -> &'static str {
        self.line_end.get_or_init(|| first_line_end(self.plan.reader(), self.plan.rows()))
    }

    /// How many symptoms of one issue are kept.
    pub(in crate::issues) fn most_symptoms(&self) -> usize {
        if self.purpose == Purpose::Check { usize::MAX } else { MOST_SYMPTOMS }
    }

    /// Whether it does or counts the work of that `step`.
    pub(in crate::issues) fn counts(&self, step: Step) -> bool {
        self.counted.has(step)
    }

    /// Whether it changes and counts nothing in any value.
    pub(in crate::issues) fn is_idle(&self) -> bool {
        self.plan.choices.skips_repair
            && !self.diagnoser.offers_escapes()
            && self.plan.cleaning.is_empty()
            && self.plan.choices.decisions.answers.is_empty()
            && self.purpose == Purpose::Export
    }

    /// Whether the user may have said something about a value of `block`.
    pub(in crate::issues) fn may_be_decided(&self, block: &Block) -> bool {
        self.plan.choices.decisions.answers.may_concern(block.span)
    }

    /// What has no escapes has no way to write a sign as text.
    pub(in crate::issues) fn reserved_from_typing(&self, site: &Site) -> &str {
        let (quoting, segmenter) = (site.value.label.quoting, &self.plan.segmenter);
        let reserved = segmenter.reserved(&site.value);
        let is_bare = quoting.leeway < Leeway::RepairAndClean
            || segmenter.is_code() && quoting.markers.is_empty() && !reserved.is_empty();
        if is_bare { SIGNS } else { reserved }
    }

    pub(in crate::issues) fn answer(&self, site: &Site, tally: &mut Tally) -> Option<&Answer> {
        let (_, answer) = self.given_answer(site, tally)?;
        if let (Purpose::Survey, Answer::Text(text)) = (self.purpose, answer) {
            tally.record.questions.vocabulary.mark_answered(site.value.label.kin, text);
        }
        Some(answer)
    }

    pub(in crate::issues) fn given_answer(
        &self,
        site: &Site,
        tally: &mut Tally,
    ) -> Option<(Given, &Answer)> {
        let text = site.value.text;
        let holds = |(given, answer): &(Given, &Answer)| {
            if let Answer::Text(typed) = answer
                && !keeps_reserved(self.reserved_from_typing(site), text, typed)
                && !self.is_restored(site, typed)
            {
                return false;
            }
            tally.decisions.fitting += u64::from(*given == Given::AtPlace);
            let Given::ForText(context) = given else { return true };
            tally.decisions.count_use(Rule::Value(text.into(), context.clone()));
            !self.spread.contains(&SingleFit::Value(text.into(), context.clone()))
        };
        self.plan
            .choices
            .decisions
            .answers
            .for_site(site, &self.plan.column_keys)
            .into_iter()
            .find(holds)
    }

    /// Another copy had that text in the same syntax, so the signs that it takes away were damage.
    fn is_restored(&self, site: &Site, text: &str) -> bool {
        let decisions = &self.plan.choices.decisions;
        !decisions.fillings.is_empty() && decisions.found(site.span().start, text).is_some()
    }

    /// Unlike a typed text, it is repaired and cleaned as the rest is.
    fn finish_restored(&self, site: &Site, text: &str, tally: &mut Tally) -> String {
        let round = self.repair(site, text, Round { is_first: false, is_seen: true }, tally);
        let text = round.text.map_or(text.into(), |repaired| repaired.text);
        self.clean(site, &text, &round.spared, tally).unwrap_or(text)
    }

    /// The value's new text, if it changes.
    pub(in crate::issues) fn correct(
        &self,
        site: &Site,
        tally: &mut Tally,
    ) -> Option<RewrittenText> {
        self.correct_as(site, self.answer(site, tally), tally)
    }

    fn correct_as(
        &self,
        site: &Site,
        answer: Option<&Answer>,
        tally: &mut Tally,
    ) -> Option<RewrittenText> {
        let original = site.value.text;
        let serialised = site.value.serialised(self.plan.reader().charset());
        if answer.is_none() && serialised.is_none() && original.len() > LONGEST_WHOLE {
            return self.correct_in_pieces(site, tally);
        }
        if answer.is_none() && (self.merges_headings(site) || self.merges_inner_keys(site)) {
            self.hold(Hold::Key, site, tally);
            return None;
        }
        let new = match answer {
            Some(Answer::Text(text)) if text != original => {
                tally.decisions.answered += 1;
                self.note(tally, || Cause::Answer);
                let is_restored = self.is_restored(site, text);
                let text = if is_restored {
                    self.finish_restored(site, text, tally)
                } else {
                    text.clone()
                };
                Some(RewrittenText::between(original, text))
            }
            Some(Answer::Text(_)) => None,
            Some(Answer::Untouched) => {
                let spared = self.examine_unchanged(site, tally);
                tally.record.notes.hold = self.purpose.examines().then_some(Hold::Reverted);
                tally.repairs.unrepaired += spared.repairs.garbled;
                tally.losses.gaps.add(spared.losses.gaps.count, || site.place());
                None
            }
            Some(Answer::Seen) | None => match &serialised {
                Some(strings) => self.mend_serialised(site, strings, answer.is_some(), tally),
                None => self.mend(site, answer.is_some(), tally),
            },
        };
        let text = new.as_ref().map_or(original, |new| &new.text);
        if self.purpose == Purpose::Survey && !text.is_ascii() {
            tally.record.questions.vocabulary.add(site.value.label.kin, text);
        }
        let faults = site.faults();
        if self.purpose.examines() && !faults.is_empty() {
            tally.record.placed_faults.push(faults.clone());
        }
        let remains = !faults.is_empty() && text.contains(char::REPLACEMENT_CHARACTER);
        if remains && (answer.is_some() || self.plan.choices.allows_loss) {
            self.note(tally, || Cause::Undecodable);
        }
        if let Some(answer) = answer {
            tally.losses.count_answered_faults(faults, remains, answer);
        }
        new
    }

    /// What is wrong with a value that stays is still to be told. Gives what mending it would count.
    fn examine_unchanged(&self, site: &Site, tally: &mut Tally) -> Tally {
        let mut spared = Tally { record: std::mem::take(&mut tally.record), ..Tally::default() };
        self.mend(site, true, &mut spared);
        tally.record = std::mem::take(&mut spared.record);
        tally.record.notes.causes.clear();
        spared
    }

    pub(in crate::issues) fn hold(&self, hold: Hold, site: &Site, tally: &mut Tally) {
        let in_dump = self.plan.dump().and_then(|dump| site.value.label.place_in(&dump.schema));
        tally.count_hold(hold, in_dump.unwrap_or_else(|| site.place()));
        if self.purpose.examines() {
            self.examine_unchanged(site, tally);
            tally.record.placed_faults.push(site.faults());
            tally.record.notes.hold = Some(hold);
        }
    }

    /// A script that reads a table by its headings would lose one of two columns that have the same.
    fn merges_headings(&self, site: &Site) -> bool {
        let others = || site.other_cells().map(|(_, text)| text).chain([site.value.text]);
        let headings = || self.headings.get_or_init(|| others().map(Into::into).collect());
        let mended = || self.mend(site, false, &mut Tally::default());
        site.value.label.role == Role::Heading
            && mended().is_some_and(|new| !new.text.is_empty() && headings().contains(&new.text))
    }

    /// A cell or a column can hold JSON. The keys in a line of code are compared with all of its file.
    fn merges_inner_keys(&self, site: &Site) -> bool {
        let (text, key) = (site.value.text, || site.block.segments.key_at(&site.value.written));
        let distinct = |text| quoted_keys(text).collect::<HashSet<_>>().len();
        let may_merge = memchr::memchr(b'"', text.as_bytes()).is_some()
            && quoted_keys(text).any(|key| !key.is_ascii())
            && key().is_none_or(|key| key.equality != Equality::Entry);
        let mended = may_merge.then(|| self.mend(site, false, &mut Tally::default())).flatten();
        mended.as_ref().is_some_and(|new| distinct(&new.text) < distinct(text))
    }

    /// A cell is one value at any length, and the repairs of all of it would take many times its memory.
    fn correct_in_pieces(&self, site: &Site, tally: &mut Tally) -> Option<RewrittenText> {
        let mut text = String::with_capacity(site.value.text.len());
        for value in site.value.pieces() {
            let piece = Site { value, ..*site };
            text += self.correct(&piece, tally).as_ref().map_or(piece.value.text, |new| &new.text);
        }
        (text != site.value.text).then(|| RewrittenText::between(site.value.text, text))
    }

    pub(in crate::issues) fn mend(
        &self,
        site: &Site,
        is_seen: bool,
        tally: &mut Tally,
    ) -> Option<RewrittenText> {
        let (original, choices) = (site.value.text, &self.plan.choices);
        let is_asking = self.purpose.examines() && !is_seen;
        if self.is_idle() || self.diagnoser.leaves(&site.value, self.counted) {
            if self.purpose.examines() && !self.diagnoser.passes(&site.value) {
                self.examine(site, Diagnosis::NONE, &[], &mut tally.record);
            }
            if is_asking {
                self.ask(site, original, RepairRound::default(), tally);
            }
            return None;
        }
        let (mut text, mut is_first) = (Cow::from(original), true);
        // Where the changes are is known for as long as only one repair has made them.
        let mut changes = None;
        let last = loop {
            let mut round = self.repair(site, &text, Round { is_first, is_seen }, tally);
            let is_partly_repaired = round.text.is_some() && !round.spared.is_empty();
            let before = text.len();
            if let Some(repaired) = round.text.take() {
                changes = Some(repaired.changes).filter(|_| is_first);
                text = repaired.text.into();
            }
            let Some(cleaned) = self.clean(site, &text, &round.spared, tally) else { break round };
            text = cleaned.into();
            changes = None;
            // Cleaning can bring the parts of a garbled character together.
            let is_settled = choices.skips_repair || is_partly_repaired;
            if is_settled || text.len() >= before || !self.is_surely_garbled(site, &text) {
                break round;
            }
            is_first = false;
        };
        tally.losses.gaps.add(last.lost as u64, || site.place());
        if last.offer.as_ref().is_some_and(|(chain, _)| !chain.has_escapes()) {
            tally.add(Caveat::Doubtful, || site.place());
        }

        if is_asking {
            self.ask(site, &text, last, tally);
        }
        (text != original).then(|| match changes {
            Some(changes) => RewrittenText::new(text.into_owned(), changes),
            None => RewrittenText::between(original, text.into_owned()),
        })
    }

    /// `current` is the value as it would be exported, after the `last` round of repair.
    fn ask(&self, site: &Site, current: &str, last: RepairRound, tally: &mut Tally) {
        let cleaned =
            |text: String| self.clean(site, &text, &[], &mut Tally::default()).unwrap_or(text);
        let is_at_an_edge = site.faults().is_empty() && last.offer.is_none() && last.lost == 0;
        let doubt = match last.offer {
            _ if !site.faults().is_empty() => Doubt::Undecodable,
            Some((chain, result)) => Doubt::Offer(chain, cleaned(result)),
            None if last.lost > 0 || current.len() <= LONGEST_NAME && current.contains('?') => {
                Doubt::Lost
            }
            None => return,
        };
        tally.record.notes.is_asked |= !is_at_an_edge;
        // A check has told of the rest, and only needs to know where question marks are damage.
        if self.purpose == Purpose::Check && (doubt != Doubt::Lost || !current.contains('?')) {
            return;
        }
        let edge_mark = site.value.text.find('?').filter(|_| is_at_an_edge).map(|index| {
            let found = (Problem::Lost, Detail::QuestionMark);
            Box::new(tally.record.symptom_in(site, found, index..index + 1))
        });
        if is_at_an_edge && edge_mark.is_none() {
            return;
        }
        let current = last.marked.map_or(current.into(), cleaned);
        tally.record.questions.ask(site, &self.plan, Doubtful { doubt, current, edge_mark });
    }

    /// A cell as it is exported. The guard comes last, because cleaning can uncover a `=`.
    pub(in crate::issues) fn correct_cell<'a>(
        &self,
        site: &Site<'a>,
        tally: &mut Tally,
    ) -> Cow<'a, str> {
        let answer = self.answer(site, tally);
        let mut cell = self
            .correct_as(site, answer, tally)
            .map_or(site.value.text.into(), |new| Cow::Owned(new.text));
        if self.counts(Step::Trim)
            && matches!(answer, None | Some(Answer::Seen))
            && trimmed(&cell).len() < cell.len()
        {
            tally.cleaning[Step::Trim] += 1;
            if self.plan.cleaning.has(Step::Trim) {
                self.note(tally, || Cause::Cleaning(Step::Trim));
                cell = trimmed(&cell).to_owned().into();
            }
        }
        if !cell.is_ascii()
            && tally.losses.count_unfit(self.plan.encoding, &cell, |_| site.place())
            && self.plan.choices.allows_loss
        {
            self.note(tally, || Cause::Unfit);
            cell = self.plan.encoding.with_question_marks(&cell).into();
        }
        let is_formula = table::looks_like_formula(&cell);
        let inside = table::hazard::with_hidden_calls_guarded(&cell, self.plan.separator);
        if (is_formula || inside.is_some()) && answer != Some(&Answer::Untouched) {
            tally.table.formulas += 1;
            if self.plan.guards {
                self.note(tally, || Cause::Guard);
                let lead = if is_formula { "'" } else { "" };
                cell = format!("{lead}{}", inside.as_deref().unwrap_or(&cell)).into();
            } else if self.plan.format == Format::Xlsx && self.purpose == Purpose::Survey {
                self.note(tally, || Cause::StoredAsText);
            }
        }
        self.record(site, &cell, tally);
        cell
    }

    pub(in crate::issues) fn note(&self, tally: &mut Tally, cause: impl FnOnce() -> Cause) {
        if self.purpose != Purpose::Export {
            tally.record.note(cause());
        }
    }

    /// Lists the value, if anything has been noted about it.
    pub(in crate::issues) fn record(&self, site: &Site, after: &str, tally: &mut Tally) {
        if !tally.record.notes.is_empty() {
            let loaded = self.plan.as_loaded(site);
            let before = loaded.as_deref().unwrap_or(site.value.text);
            let change = self.change(site.place(), site.span().start, before, after);
            tally.record.close(change);
        }
        tally.record.notes.is_asked = false;
    }

    pub(in crate::issues) fn change(
        &self,
        place: Place,
        start: u64,
        before: &str,
        after: &str,
    ) -> ValueChange {
        let [before, after] = match self.purpose {
            Purpose::Check => Default::default(),
            Purpose::Survey => ChangeExcerpt::pair(before, after),
            Purpose::Export | Purpose::RecordedExport => {
                [before, after].map(|text| ChangeExcerpt { text: text.into(), marks: Vec::new() })
            }
        };
        ValueChange { place, start, before, after }
    }

    fn is_surely_garbled(&self, site: &Site, text: &str) -> bool {
        let diagnosis =
            (!text.is_ascii()).then(|| self.diagnoser.diagnose(&site.value, text)).flatten();
        diagnosis.is_some_and(|found| found.sure.as_ref().is_some_and(|sure| sure.gaps(text) == 0))
    }

    fn clean(
        &self,
        site: &Site,
        text: &str,
        spared: &[Range<usize>],
        tally: &mut Tally,
    ) -> Option<String> {
        let (plan, counted) = (&self.plan, self.counted);
        let cleaning = Cleaning { steps: plan.cleaning, counted, writing: plan.writing };
        let uncounted = tally.cleaning;
        let Cow::Owned(cleaned) = clean::clean(text, spared, cleaning, &mut tally.cleaning) else {
            return None;
        };
        // Cleaning can make any sign, where a repair only moves the few that are half of a character.
        let reserved = if plan.segmenter.reserved(&site.value).is_empty() { "" } else { SIGNS };
        if site.value.label.quoting.leeway < Leeway::RepairAndClean
            || !keeps_reserved(reserved, text, &cleaned)
        {
            tally.cleaning = uncounted;
            tally.add(Caveat::Uncleaned, || site.place());
            return None;
        }
        for step in Step::ALL {
            if plan.cleaning.has(step) && tally.cleaning[step] > uncounted[step] {
                self.note(tally, || Cause::Cleaning(step));
            }
        }
        Some(cleaned)
    }
}
