//! Recipes: the decisions about one file, to be replayed on another.

mod stored;
#[cfg(test)]
mod tests;

use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::identify::evidence::Circumstances;
use stored::{
    Applied, ChainStep, RecipeVersion, RowStep, Separator, StoredExport, StoredReading, ValueStep,
    column_key,
};
pub use stored::{Recipe, VERSION};

use crate::base::job::Progress;
use crate::base::span::Span;
use crate::format::table::Dialect;
use crate::identify::request::Opened;
use crate::issues::{
    Among, AnswerContext, Choices, Combining, Corrector, Issues, Offers, Plan, Purpose, Ruling,
    Stop,
};
use crate::read::charset::Charset;
use crate::read::error::ReadError;
use crate::read::source::Source;

pub const LARGEST: u64 = 16 << 20;

#[derive(Debug, thiserror::Error)]
pub struct RecipeError {
    pub path: PathBuf,
    pub fault: RecipeFault,
}

#[derive(Debug)]
pub enum RecipeFault {
    Unreadable(io::Error),
    TooLarge,
    Later { version: u32 },
    Damaged { line: Option<usize>, cause: String },
}

/// Where the recipe's way of reading and the file do not agree.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mismatch {
    /// The bytes rule the recipe's encoding out, so it is not used.
    Encoding(Charset),
    /// The recipe's encoding is used, where this one would have been.
    Overruled(Charset),
    /// The table does not split at it, so it is not used.
    Separator(u8),
    /// These are for the very file that it was saved from, and are not used.
    OtherFile { answers: u64 },
}

/// Tells one file's bytes from another's. It starts with their number.
pub fn fingerprint(source: &Source) -> Result<String, ReadError> {
    const CHUNK: u64 = 1 << 20;
    let mut sum = flate2::Crc::new();
    for start in (0..source.len()).step_by(CHUNK as usize) {
        sum.update(&source.read(Span::at(start, CHUNK))?);
    }
    source.ensure_unchanged()?;
    Ok(format!("{} bytes, CRC-32 {:08x}", source.len(), sum.sum()))
}

pub fn has_fingerprint(source: &Source, known: &str) -> bool {
    known.starts_with(&format!("{} ", source.len()))
        && fingerprint(source).is_ok_and(|own| own == known)
}

/// What a recipe makes of one input.
pub struct Replay {
    pub opened: Opened,
    pub choices: Choices,
    pub mismatches: Vec<Mismatch>,
}

impl StoredExport {
    fn of(choices: &Choices) -> Self {
        Self {
            format: choices.format,
            encoding: choices.encoding,
            bom: choices.bom,
            separator: choices.separator.map(Separator),
            repair: choices.skips_repair.then_some(false),
            mend: choices.decisions.rows.skips_sure.then_some(false),
            guard: choices.skips_guard.then_some(false),
            unescape: choices.unescapes.then_some(true),
            keep_declaration: choices.keeps_declaration.then_some(true),
            decimal: choices.conventions.decimal_mark,
            dates: choices.conventions.date_order,
            clean: choices.cleaning.clone(),
            types: choices.column_types.clone(),
        }
    }
}

impl Recipe {
    /// Consent to loss is never part of one.
    pub fn of(plan: &Plan, progress: &Progress) -> Result<Self, Stop> {
        let (choices, Opened { document, chosen, reader }) = (&plan.choices, &plan.opened);
        let decisions = &choices.decisions;
        let ruled = decisions.by_chain.iter().map(|(chain, ruling)| {
            let apply = if *ruling == Ruling::Accepted { Applied::Always } else { Applied::Never };
            ChainStep { column: None, apply, layers: chain.clone() }
        });
        // With fewer cells to go by, another file may only offer what was sure in this one.
        let corrector = Corrector::new(plan, Purpose::Survey);
        let swaps = corrector.survey(Issues::default(), u64::MAX, progress).tally.decisions.swaps;
        let taken =
            decisions.taken_offers.union(&swaps).cloned().map(|Offers { column, chain }| {
                ChainStep { column, apply: Applied::WhereOffered, layers: chain }
            });
        let (mut answers, placed) =
            (decisions.answers.clone(), corrector.placed_answers(progress)?);
        for (before, context, answer) in placed.by_row {
            answers.give_for(before, context, answer);
        }
        let source =
            (!placed.by_place.is_empty()).then(|| fingerprint(reader.source())).transpose()?;
        let anywhere = answers
            .for_texts()
            .map(|(before, context, answer)| ValueStep::new(before, context, answer));
        let here = placed.by_place.into_iter().map(|((before, answer), starts)| ValueStep {
            at: Some(starts),
            ..ValueStep::new(&before, &AnswerContext::default(), &answer)
        });
        let rows = decisions.rows.by_text.as_ref().clone().into_iter();
        let is_in_one_encoding =
            reader.mix().is_none() && document.sample.fit(reader.charset()).non_ascii > 0;
        Ok(Self {
            version: VERSION,
            source,
            read: StoredReading {
                encoding: chosen.or(is_in_one_encoding.then(|| reader.charset())),
                always: chosen.is_some_and(|chosen| !document.allows(chosen)),
                separator: plan
                    .segmenter
                    .dialect()
                    .filter(|dialect| dialect.columns > 1)
                    .map(|dialect| Separator(dialect.separator)),
                font: document.ladder.circumstances.font,
                expected: decisions.expected.clone(),
            },
            export: StoredExport::of(choices),
            chains: ruled.chain(taken).collect(),
            values: anywhere.chain(here).collect(),
            rows: rows.map(|(before, after)| RowStep { before, after }).collect(),
            combine: None,
        })
    }

    /// For a combination with these `choices`. Of the recipes of its `tables`, it keeps the answers
    /// that can reach no other row. How each is read is left to its own bytes.
    pub fn of_combination(choices: &Choices, tables: Vec<Self>) -> Self {
        let mut recipe = Self {
            version: VERSION,
            source: None,
            read: StoredReading::default(),
            export: StoredExport::of(choices),
            chains: Vec::new(),
            values: Vec::new(),
            rows: Vec::new(),
            combine: Some(*choices.combining.clone().unwrap_or_default()),
        };
        for table in tables {
            let values = table
                .values
                .into_iter()
                .filter(|step| step.at.is_none() && !recipe.values.contains(step));
            recipe.values.extend(values.collect::<Vec<_>>());
            let rows = table.rows.into_iter().filter(|step| !recipe.rows.contains(step));
            recipe.rows.extend(rows.collect::<Vec<_>>());
        }
        recipe
    }

    pub fn combining(&self) -> Option<&Combining> {
        self.combine.as_ref()
    }

    pub fn encoding(&self) -> Option<Charset> {
        self.read.encoding
    }

    /// For files that are each to be read in their own.
    pub fn forget_encoding(&mut self) {
        self.read.encoding = None;
    }

    pub fn text(&self) -> String {
        toml::to_string(self).expect("TOML has a form for every part")
    }

    pub fn open(path: &Path) -> Result<Self, RecipeError> {
        let mut bytes = Vec::new();
        let read = std::fs::File::open(path)
            .and_then(|file| file.take(LARGEST + 1).read_to_end(&mut bytes));
        let parsed = match read {
            Err(error) => Err(RecipeFault::Unreadable(error)),
            Ok(len) if len as u64 > LARGEST => Err(RecipeFault::TooLarge),
            Ok(_) => Self::parse(&bytes),
        };
        parsed.map_err(|fault| RecipeError { path: path.into(), fault })
    }

    fn parse(bytes: &[u8]) -> Result<Self, RecipeFault> {
        let damaged = |error: toml::de::Error| RecipeFault::Damaged {
            line: error
                .span()
                .map(|span| 1 + memchr::memchr_iter(b'\n', &bytes[..span.start]).count()),
            cause: error.message().into(),
        };
        let recipe: Self = match toml::from_slice(bytes).map_err(damaged)? {
            RecipeVersion { version } if version > VERSION => Err(RecipeFault::Later { version }),
            RecipeVersion { .. } => toml::from_slice(bytes).map_err(damaged),
        }?;
        match recipe.values.iter().find(|step| step.is_contradictory()) {
            Some(step) => Err(RecipeFault::Damaged {
                line: None,
                cause: format!(
                    "the value {:?} has more than one of row, cells and at",
                    step.before
                ),
            }),
            None => Ok(recipe),
        }
    }

    /// Adds its steps to `choices`. An encoding that the user has named for this input stays.
    pub fn replay(&self, opened: Opened, choices: Choices) -> Replay {
        let given = &opened.document.ladder.circumstances;
        let opened = match self.read.font.filter(|_| given.font.is_none()) {
            None => opened,
            font => Opened::new(
                opened.document.supposing(&Circumstances { font, ..given.clone() }).into(),
                opened.chosen,
            ),
        };
        let (document, mut mismatches) = (opened.document.clone(), Vec::new());
        let differs = |wanted: &Charset| {
            opened.chosen.is_none()
                && (document.mix.is_some()
                    || !document.sample.reads_alike(*wanted, opened.reader.charset()))
        };
        let opened = match self.read.encoding.filter(differs) {
            Some(wanted) if self.read.always || document.allows(wanted) => {
                mismatches.push(Mismatch::Overruled(opened.reader.charset()));
                Opened::new(document, Some(wanted))
            }
            other => {
                mismatches.extend(other.map(Mismatch::Encoding));
                opened
            }
        };
        let mut choices = self.added_to(choices);
        mismatches.extend(self.answer_places(opened.reader.source(), &mut choices));
        if let Some(Separator(separator)) = self
            .read
            .separator
            .filter(|_| choices.input_separator.is_none() && !opened.document.is_page())
        {
            let [own, detected] = [Some(separator), None]
                .map(|named| Dialect::for_rows(&opened.reader, named, &choices.decisions.rows));
            let is_possible = detected.separator == separator
                || detected.rival.is_some_and(|(rival, _)| rival == separator)
                || own.columns >= detected.columns.max(2);
            choices.input_separator = is_possible.then_some(separator);
            mismatches.extend((!is_possible).then_some(Mismatch::Separator(separator)));
        }
        Replay { opened, choices, mismatches }
    }

    fn answer_places(&self, source: &Source, choices: &mut Choices) -> Option<Mismatch> {
        let steps = self.values.iter().filter_map(|step| Some((step, step.at.as_ref()?)));
        if !self.source.as_ref().is_some_and(|known| has_fingerprint(source, known)) {
            let answers = steps.map(|(_, starts)| starts.len() as u64).sum();
            return (answers > 0).then_some(Mismatch::OtherFile { answers });
        }
        for (step, starts) in steps {
            let mut starts = starts.clone();
            starts.sort_unstable();
            let (answers, among) = (&mut choices.decisions.answers, Among::Places(starts.into()));
            answers.give_in_this_file(step.before.clone(), among, step.answer());
        }
        None
    }

    /// Without the steps that depend on an input.
    pub fn added_to(&self, mut choices: Choices) -> Choices {
        let (export, decisions) = (&self.export, &mut choices.decisions);
        for ChainStep { column, apply, layers } in &self.chains {
            match apply {
                Applied::Always => decisions.rule(layers, Ruling::Accepted),
                Applied::Never => decisions.rule(layers, Ruling::Rejected),
                Applied::WhereOffered => {
                    _ = decisions.taken_offers.insert(Offers {
                        column: column.as_deref().map(column_key),
                        chain: layers.clone(),
                    })
                }
            }
        }
        for step in self.values.iter().filter(|step| step.at.is_none()) {
            decisions.answers.give_for(step.before.clone(), step.context(), step.answer());
        }
        let rows = self.rows.iter().map(|step| (step.before.clone(), step.after.clone()));
        Arc::make_mut(&mut decisions.rows.by_text).extend(rows);
        decisions.rows.skips_sure = export.mend.map_or(decisions.rows.skips_sure, |is_on| !is_on);
        decisions.expected = self.read.expected.clone().or(decisions.expected.take());
        choices.cleaning.extend(&export.clean);
        choices
            .column_types
            .extend(export.types.iter().map(|(column, kind)| (column_key(column), *kind)));
        choices.conventions.decimal_mark = export.decimal.or(choices.conventions.decimal_mark);
        choices.conventions.date_order = export.dates.or(choices.conventions.date_order);
        Choices {
            format: export.format.or(choices.format),
            encoding: export.encoding.or(choices.encoding),
            bom: export.bom.or(choices.bom),
            separator: export.separator.map(|separator| separator.0).or(choices.separator),
            skips_repair: export.repair.map_or(choices.skips_repair, |is_on| !is_on),
            skips_guard: export.guard.map_or(choices.skips_guard, |is_on| !is_on),
            unescapes: export.unescape.unwrap_or(choices.unescapes),
            keeps_declaration: export.keep_declaration.unwrap_or(choices.keeps_declaration),
            ..choices
        }
    }
}
