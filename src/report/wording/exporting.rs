//! Words for what an export changes, leaves and refuses.

use std::fmt;

use super::separator_name;
use crate::format::table::{Ambiguity, Census, ColumnType, Limit, column_name};
use crate::format::{FlawKind, Need, Place, SyntaxFault};
use crate::issues::{
    Caveat, Destination, Format, Held, Hold, Occurrences, Plan, Refusal, Stop, Tally,
};
use crate::repair::Chain;
use crate::report::phrase::{self, count, number};
use crate::report::warnings;
use crate::text::unicode;
use crate::text::unicode::clean::Step;
use crate::write::{DeliveryError, WriteFault};

const UNFIT_DECISIONS: &str = "some of your edits, or of the repairs that you accepted or rejected, are not applied, since the text at their place is now different";

impl Occurrences {
    /// What `sentence` makes of the count, and where to look. `None` if there are none.
    fn said(&self, sentence: impl FnOnce(u64) -> String) -> Option<String> {
        self.first.as_ref().map(|first| format!("{} (see {first})", sentence(self.count)))
    }
}

impl Plan {
    /// What its values are called.
    pub fn value_noun(&self) -> &'static str {
        match self.segmenter.dialect() {
            Some(_) => "cell",
            None if self.segmenter.starts_at_any_line() => "line",
            None => "value",
        }
    }
}

impl Tally {
    /// Each kind of change that `plan` makes, in words.
    pub fn changes(&self, plan: &Plan) -> Vec<String> {
        let (mut changes, label) = (Vec::new(), plan.encoding.name().to_lowercase());
        let mut note = |amount: u64, is_on: bool, noun: &str, fate: &str| {
            changes
                .extend((amount > 0 && is_on).then(|| format!("{} {fate}", count(amount, noun))));
        };
        note(
            self.losses.malformed + self.losses.kept_malformed,
            true,
            "undecodable sequence",
            "written as �",
        );
        let sure = plan.choices.decisions.fillings.values().filter(|filling| filling.is_sure);
        let restored = self.decisions.answered.min(sure.count() as u64);
        note(restored, true, plan.value_noun(), "restored from another copy");
        note(
            self.decisions.answered - restored,
            true,
            plan.value_noun(),
            "corrected as you decided",
        );
        note(
            self.losses.unfit.count,
            plan.choices.allows_loss,
            "character",
            &format!("that {} lacks written as ?", plan.encoding),
        );
        let (escaped, garbled): (Vec<_>, Vec<_>) =
            self.repairs.by_chain.iter().partition(|(chain, _)| chain.has_escapes());
        let total = |chains: &[(&Chain, &u64)]| chains.iter().map(|(_, count)| **count).sum();
        let cause = match garbled.iter().max_by_key(|(_, count)| **count) {
            Some((chain, _)) if garbled.len() > 1 => format!("repaired (mostly {chain})"),
            Some((chain, _)) => format!("repaired ({chain})"),
            None => String::new(),
        };
        note(total(&garbled), true, "garbled character", &cause);
        note(total(&escaped) + self.syntax.written_out, true, "escaped character", "written out");
        note(self.repairs.restored, true, "byte", "restored from a space");
        note(
            self.repairs.guessed,
            true,
            "repaired character",
            "picked as the likeliest of those that fit",
        );
        note(self.repairs.remains, plan.choices.allows_loss, "lost character", "marked with �");
        note(
            self.table.formulas,
            plan.guards,
            "formula-like cell",
            "given a leading ', which becomes part of the text",
        );
        note(plan.opened.document.input.formulas, true, "formula", "replaced by the stored result");
        note(self.syntax.lengths, true, "length", "in PHP-serialised data brought up to date");
        note(
            self.syntax.escaped_for_java,
            true,
            "character",
            "written as escapes, which Java reads right in any encoding",
        );
        note(self.count(Caveat::StrayMark), true, "stray byte order mark", "dropped");
        note(self.count(Caveat::EndMark).min(1), true, "DOS end mark", "dropped");
        note(self.syntax.rewrite.relabelled, true, "declaration", &format!("rewritten to {label}"));
        note(
            self.syntax.rewrite.added_meta.into(),
            true,
            "meta tag",
            &format!("added to declare {label}"),
        );
        changes.extend(self.caveats.iter().filter_map(|(caveat, rows)| {
            let Caveat::Mended(how) = caveat else { return None };
            rows.said(|amount| format!("{} {}", count(amount, "row"), how.fate()))
        }));
        let steps = Step::ALL
            .into_iter()
            .filter(|&step| plan.cleaning.has(step) && self.cleaning[step] > 0);
        changes.extend(steps.map(|step| step.change(self.cleaning[step])));
        let has_bom = plan.has_bom || self.syntax.rewrite.added_mark;
        if plan.had_bom != has_bom
            && plan.format != Format::Xlsx
            && plan.choices.combining.is_none()
        {
            changes.push(format!("byte order mark {}", if has_bom { "added" } else { "dropped" }));
        }
        if plan.need == Some(Need::OwnEncoding) {
            changes.push(format!(
                "kept in {}, since the program that reads such a file would get other text from UTF-8",
                plan.encoding
            ));
        }
        let widened = self.syntax.widened.iter();
        changes.extend(widened.map(|(column, collation)| {
            format!("column {column} made utf8mb4 ({collation}), to hold repaired letters")
        }));
        changes.extend(self.connection_note(plan));
        if let Some((number, tables)) = self.table.in_page {
            changes.push(match tables {
                1 => "only the page’s table is written".into(),
                _ => format!("only table {} is written (the page has {tables})", number + 1),
            });
        }
        if let Some(dialect) = plan.rows() {
            changes.extend(dialect.has_sep_line.then(|| "sep= line dropped".into()));
            changes.extend(dialect.quotes_note().map(Into::into));
            if !plan.cleaning.has(Step::TitleRows) {
                changes.extend(dialect.title_note().map(|title| format!("{title} kept")));
            }
            changes.extend(dialect.habits(plan.cleaning.has(Step::Trim)).map(Into::into));
            if plan.choices.combining.is_some() {
                return changes;
            }
            let (read, written) =
                (separator_name(dialect.separator), separator_name(plan.separator));
            let manner = match plan.format {
                Format::Xlsx => "to a workbook".into(),
                _ if read == written || dialect.columns == 1 => {
                    format!("with {written} and CRLF line ends")
                }
                _ => format!("with {written} instead of {read}, and CRLF line ends"),
            };
            changes.push(format!("{} written {manner}", count(self.table.rows, "row")));
            let types = self.table.column_types(plan);
            let typed = |is_of: fn(&ColumnType) -> bool| {
                types.iter().flatten().filter(|kind| is_of(kind)).count() as u64
            };
            let amounts = [
                (typed(|kind| matches!(kind, ColumnType::Number(_))), "numbers"),
                (typed(|kind| matches!(kind, ColumnType::Date(_))), "dates"),
            ];
            changes.extend(
                amounts
                    .iter()
                    .filter(|(amount, _)| *amount > 0)
                    .map(|(amount, kind)| format!("{} stored as {kind}", count(*amount, "column"))),
            );
        }
        changes
    }

    /// For a dump whose text was UTF-8 that the server took for a legacy encoding.
    fn connection_note(&self, plan: &Plan) -> Option<String> {
        let dump = plan.dump().filter(|dump| dump.is_mysql || dump.charset.is_some())?;
        let was_utf8 = |chain: &Chain| chain.misreadings().any(|own| own.written_as.is_unicode());
        let is_relabelled = dump.legacy_charset().is_some()
            && plan.reader().is_utf8()
            && self.syntax.rewrite.relabelled > 0
            && !plan.opened.document.is_ascii();
        let (legacy, utf8) = if dump.is_mysql { ("latin1", "utf8mb4") } else { ("LATIN1", "UTF8") };
        (is_relabelled || self.repairs.by_chain.keys().any(was_utf8)).then(|| {
            format!("a site that stored this text through a connection in {legacy} or the like has to connect in {utf8} once this dump is loaded")
        })
    }

    /// The changes and warnings, to follow a word such as "Exported".
    pub fn account(&self, plan: &Plan) -> String {
        let warnings = warnings::of_export(plan, self).map(|warning| warning.to_string());
        let notes: Vec<_> = self.changes(plan).into_iter().chain(warnings).collect();
        if notes.is_empty() { String::new() } else { format!(": {}", notes.join("; ")) }
    }

    /// What stays wrong in the output.
    pub fn warnings(&self, plan: &Plan) -> Vec<String> {
        let (noun, is_repairing) = (plan.value_noun(), !plan.choices.skips_repair);
        let said =
            |caveat, sentence: &dyn Fn(u64) -> String| self.caveats.get(&caveat)?.said(sentence);
        let stray_quotes = self.count(Caveat::StrayQuotes);
        let warnings = [
            plan.reader().source().damage().map(|damage| damage.to_string()),
            self.losses.gaps.said(|_| lost_warning(self.losses.lost())).filter(|_| self.losses.lost() > 0),
            (self.repairs.unrepaired > 0).then(|| format!("{} left unrepaired", count(self.repairs.unrepaired, "garbled character"))),
            said(Caveat::Doubtful, &|amount| format!("{} may be garbled, which is too uncertain to repair unasked", count(amount, noun))).filter(|_| is_repairing),
            self.first_flaw.map(|first| match self.count(Caveat::Broken) {
                1 => first.to_string(),
                all => format!("{first}, and there {} {}", if all == 2 { "is" } else { "are" }, count(all - 1, "more such fault")),
            }),
            said(Caveat::Spoiled, &|amount| format!("the change of encoding spoils {}", count(amount, "binary value"))),
            self.decisions.has_unfit.then(|| UNFIT_DECISIONS.into()),
            said(Caveat::Uncleaned, &|amount| format!("{} left uncleaned, since cleaning would change the syntax", count(amount, noun))),
            (stray_quotes > 0).then(|| format!("the quotes in {} do not pair up, and are kept as text", count(stray_quotes, "cell"))),
            said(Caveat::SwallowedRows, &|amount| format!("rows may have merged in {}, where a quote runs on over lines that look like rows", count(amount, "cell"))),
            (self.syntax.rewrite.is_late && !plan.has_bom).then(|| "the doctype comes so late that browsers may miss the meta tag after it".into()),
            plan.rows().and_then(|dialect| dialect.doubt()),
            said(Caveat::RepeatedHeader, &|amount| format!("the header is repeated in {}", count(amount, "later row"))).filter(|_| !plan.cleaning.has(Step::RepeatedHeaders)),
            self.decisions.spread_edits().map(|edit| format!("the edit of one cell, {edit}, fits more than one row, so it is made in none")).next(),
            said(Caveat::Ragged, &|amount| format!("the number of cells differs from the rest in {}", count(amount, "row"))),
        ];
        let held = self.held.iter().map(|(&hold, held)| held.said(hold, plan));
        held.chain(warnings.into_iter().flatten()).collect()
    }

    /// The columns of a workbook that can be read in two ways, where the user has not said which.
    pub fn ambiguities(&self, plan: &Plan) -> Vec<(Ambiguity, String)> {
        let (choices, types) = (&plan.choices, self.table.column_types(plan));
        let is_named = |why| {
            if why == Ambiguity::Numbers {
                choices.conventions.decimal_mark.is_some()
            } else {
                choices.conventions.date_order.is_some()
            }
        };
        let say = |(column, census): (usize, &Census)| {
            let why = census.ambiguity().filter(|&why| {
                !is_named(why) && !choices.column_types.contains_key(&plan.column_keys.get(column))
            })?;
            Some((
                why,
                match types[column] {
                    Ok(kind) => format!(
                        "column {} is taken as {}, to match the other columns, though {}",
                        column_name(column),
                        kind.title().to_lowercase(),
                        why.cause()
                    ),
                    Err(_) => {
                        format!("column {} stays text, since {}", column_name(column), why.cause())
                    }
                },
            ))
        };
        self.table.censuses.iter().enumerate().filter_map(say).collect()
    }

    /// What Excel would still do to a CSV that is meant for it.
    pub(in crate::report) fn spreadsheet_warnings(&self, plan: &Plan) -> Vec<String> {
        if plan.format != Format::Csv || !plan.has_bom {
            return Vec::new();
        }
        let hazards = self.table.hazards.iter().filter_map(|(hazard, cells)| {
            cells.said(|amount| format!("in {}, {}", count(amount, "cell"), hazard.effect()))
        });
        let limit = Limit::exceeded_by(self.table.rows, self.table.columns)
            .map(|limit| format!("Excel opens no more than {limit}"));
        hazards.chain(limit).collect()
    }
}

impl Hold {
    pub fn cause(self, plan: &Plan) -> &'static str {
        match self {
            Hold::Reverted => "you have taken the change back",
            Hold::Key if plan.dump().is_some() => {
                "a repair would give two entries the same unique key, and one of them would be refused or lost"
            }
            Hold::Key => {
                "a repair would give two keys the same name, and one of them would be lost"
            }
            Hold::Column => {
                "the column lacks the letters or the room, and its database, a key or other definitions keep it from being changed"
            }
            Hold::Computed => {
                "a check, a generated column or the table's partitions depend on the column's text"
            }
            Hold::Choice => "a column's type lists the values that it takes",
            Hold::Quoted => {
                "a view, a trigger or a constraint looks for the garbled text, and cannot be repaired with it"
            }
            Hold::Search => {
                "a view, a trigger or a constraint has to go on finding values that stay garbled"
            }
            Hold::Joined => {
                "the same value has to stay in another place, and a join may compare the two"
            }
            Hold::Deliberate => {
                "the code seems to quote garbled text on purpose: one character alone, or beside its repair"
            }
            Hold::Lengths => {
                "the site counts the lengths in its PHP-serialised data in the column's own encoding"
            }
        }
    }
}

impl Held {
    fn said(&self, hold: Hold, plan: &Plan) -> String {
        let cause = hold.cause(plan);
        let named = |place: &Place| match place {
            Place::Path { path, line } if plan.dump().is_some() => {
                format!("{} on {}", &path.pointer()[1..], Place::Line(*line))
            }
            other => other.to_string(),
        };
        let places: Vec<_> = self.places.iter().map(named).collect();
        format!(
            "{} left unchanged, since {cause} (see {})",
            count(self.count, plan.value_noun()),
            places.join(", ")
        )
    }
}

pub fn lost_warning(lost: u64) -> String {
    let subject = if lost == 1 {
        "1 character is".into()
    } else {
        format!("{} characters are", number(lost))
    };
    format!(
        "{subject} lost: an earlier program dropped bytes or left ? or �, so go back to the original"
    )
}

impl fmt::Display for Refusal {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&match self {
            Self::Undecodable { offset, charset } => {
                format!("the byte at offset {offset} (0x{offset:X}) cannot be read as {charset}")
            }
            Self::Unfit { character, place, charset } => format!("{charset} has no “{character}” ({}), which is in {place}", unicode::code_point(*character)),
            Self::OnlyUtf8 => "it names its own encoding or counts its own bytes, which Mojiscope keeps right only for UTF-8".into(),
            Self::OntoExport => "the export goes there too. Choose another name for the list of changes".into(),
            Self::Incomplete(damage) => damage.to_string(),
            Self::OntoSource => {
                "it is the source, which an export never changes. Choose another name".into()
            }
            Self::OtherWorkbook => {
                "the only kind of workbook that Mojiscope writes is .xlsx, so end the name in that"
                    .into()
            }
            Self::NotText(data) => format!("it is {}, not text", data.what()),
            Self::NotAPage => "only an HTML page has numbered tables".into(),
            &Self::BinaryData { line } => {
                FlawKind::Syntax { fault: SyntaxFault::BinaryData, line }.to_string()
            }
            Self::ByteStrings { line } => {
                format!("the program takes the text on line {line} as bytes, which UTF-8 would change")
            }
            Self::Table(flaw) => flaw.to_string(),
            Self::BeyondWorkbook(limit) => format!("a workbook holds no more than {limit}"),
        })
    }
}

impl fmt::Display for Stop {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&match self {
            Self::Refused(refusal) => refusal.to_string(),
            Self::Read(error) => error.to_string(),
            Self::Write(error) => phrase::cause(error),
            Self::Cancelled(cancelled) => cancelled.to_string(),
        })
    }
}

impl fmt::Display for DeliveryError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &*self.stop {
            Stop::Write(_)
            | Stop::Refused(Refusal::OntoSource | Refusal::OntoExport | Refusal::OtherWorkbook) => {
                write!(formatter, "cannot write {}: {}", self.destination, self.stop)
            }
            other => other.fmt(formatter),
        }
    }
}

impl fmt::Display for Destination {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::File(path) => path.display().fmt(formatter),
            Self::StandardOutput => formatter.write_str("standard output"),
            Self::Clipboard => formatter.write_str("the clipboard"),
            Self::Undecided => formatter.write_str("the export"),
        }
    }
}

impl fmt::Display for WriteFault {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::ReadOnly => "it is read-only",
            Self::NoPlainFile => "it is not a plain file",
            Self::OtherNames => {
                "it has other names (hard links), from which a safe replacement would part it"
            }
            Self::KeptOriginal => "it is an original that Mojiscope keeps",
            Self::EditedMeanwhile => "another program changed it after it was read",
            Self::LinkLoop => "it is a link that leads round in a circle",
            Self::Link => "a link is in the way, and could lead out of the folder",
            Self::Workbook => "the workbook could not be put together. The disk may be full",
        })
    }
}
