//! What an export tells on standard error.

use std::io;
use std::path::Path;

use super::Failure;
use super::terminal::note;
use crate::api::SystemFault;
use crate::base::job::Progress;
use crate::format::table::Ambiguity;
use crate::format::{FlawKind, PageFault};
use crate::identify::detect::NotText;
use crate::identify::request::{Opened, Request, Target};
use crate::issues::{Filling, Format, OtherCopy, Plan, Refusal, Stop, Tally};
use crate::read::container::Fault;
use crate::read::error::{ReadCause, ReadError};
use crate::report::phrase;
use crate::report::warnings::{self, Concern};
use crate::write::{DeliveryError, ExportRemark, Rewritten};

pub(super) fn tell_reading(plan: &Plan) {
    let (input, reader) = (&plan.opened.document.input, plan.reader());
    if let Some(hop) = input.hops.last() {
        note(&format!("took the body of the response {}", hop.status_line));
    }
    input.steps.iter().for_each(|step| note(&step.to_string()));
    let name = reader.source().origin().full_name();
    match reader.mix() {
        _ if plan.refusal.is_some() => {}
        Some(mix) => note(&format!(
            "read {name} as {}, each part in its own encoding. To read all of it in one, name the --encoding",
            mix.names()
        )),
        None if input.is_decoded() => note(&format!("read {name}")),
        None => note(&format!("read {name} as {}{}", reader.charset(), grounds(&plan.opened))),
    }
}

pub(super) fn tell(plan: &Plan, tally: &Tally) {
    tally.changes(plan).iter().for_each(|change| note(change));
    for warning in warnings::of_export(plan, tally) {
        note(&match warning.concern {
            // `tell_reading` has said it, before the export began.
            Concern::Encoding => continue,
            Concern::Output | Concern::Formulas | Concern::Spreadsheet => {
                format!("warning: {warning}")
            }
            Concern::Column(Ambiguity::Numbers) => {
                format!("{warning}. Say which with --decimal comma or point")
            }
            Concern::Column(_) => {
                format!("{warning}. Say which with --dates day-first or month-first")
            }
        });
    }
    let offers = plan.choices.decisions.fillings.values().filter(|filling| !filling.is_sure);
    tell_offers(&plan.reader().source().origin().full_name(), offers);
    for step in tally.idle_steps(plan) {
        note(&format!("the recipe found nothing to do for {step}"));
    }
    if tally.table.needs_workbook() && plan.format == Format::Csv && plan.has_bom {
        let harm = tally.harm_in_csv(plan.guards);
        note(&format!("{harm}. To keep every cell as it is, export to .xlsx"));
    }
}

pub(super) fn open_reference(path: &Path) -> Result<OtherCopy, Failure> {
    let opened = OtherCopy::open(&Request::new(Target::typed(path)), &Progress::default());
    opened.map_err(|stop| match stop {
        Stop::Read(error) => error.into(),
        other => {
            Failure::Unusable(format!("cannot use {} as the reference: {other}", path.display()))
        }
    })
}

/// What another copy has for the values of the text called `name`, and does not settle.
pub(super) fn tell_offers<'a>(name: &str, mut offers: impl Iterator<Item = &'a Filling>) {
    const MOST_TOLD: usize = 20;
    offers
        .by_ref()
        .take(MOST_TOLD)
        .for_each(|offer| note(&format!("{name}, {}: {offer}", offer.place)));
    match offers.count() as u64 {
        0 => {}
        more => note(&format!("{name}: {} left likewise", phrase::count(more, "more value"))),
    }
}

pub(super) fn tell_of_container(name: &str, done: &Rewritten) {
    let summary = done.summary();
    note(&match done {
        Rewritten::Names(0, _) => "no name needed rewriting. The contents are as they were".into(),
        Rewritten::Names(_, from) => {
            format!("{summary} from {from} to UTF-8. The contents are as they were")
        }
        _ => format!("{name}: {summary}"),
    });
    done.warnings().iter().for_each(|warning| note(&format!("warning: {warning}")));
}

fn grounds(Opened { document, chosen, reader }: &Opened) -> String {
    let charset = reader.charset();
    if chosen.is_some() || document.is_marked_utf32() {
        return String::new();
    }
    let declared = match document.ladder.declared() {
        Some((by, declared)) if declared == charset => format!(", as its {} says", by.kind.noun()),
        Some((by, _)) => format!(", although its {} says {}", by.kind.noun(), by.label),
        None => String::new(),
    };
    let rival = document.deciding_guess().and_then(|guess| guess.close_call());
    declared + &rival.map(|rival| format!(". Warning: that is a close call, since {rival}. Check the result, or name the --encoding")).unwrap_or_default()
}

pub(super) fn failure(name: &str, error: DeliveryError) -> Failure {
    let way_out = match &*error.stop {
        Stop::Write(cause) if cause.kind() == io::ErrorKind::BrokenPipe => {
            return Failure::ClosedPipe;
        }
        Stop::Refused(Refusal::OntoSource | Refusal::OntoExport | Refusal::OtherWorkbook)
        | Stop::Read(_)
        | Stop::Write(_)
        | Stop::Cancelled(_) => {
            let fault = SystemFault::behind(&error.stop, error.destination.path());
            return Failure::with_file(&error, fault);
        }
        Stop::Refused(Refusal::NotText(data)) => {
            let (what, advice) = (data.what(), data.advice());
            let if_text =
                if *data == NotText::Dbase { "" } else { " If it is text, name its --encoding" };
            return Failure::Refused(format!("{name} is {what}, not text. {advice}{if_text}"));
        }
        Stop::Refused(Refusal::Undecodable { .. }) => {
            "Name another --encoding, or pass --allow-loss to write U+FFFD for such bytes"
        }
        Stop::Refused(Refusal::Unfit { .. }) => {
            "Name another --output-encoding, or pass --allow-loss to write ? for such characters"
        }
        Stop::Refused(Refusal::OnlyUtf8) => "Leave out --output-encoding",
        Stop::Refused(Refusal::Incomplete(_)) => {
            "Pass --allow-loss to export the part that is there"
        }
        Stop::Refused(Refusal::BeyondWorkbook(_)) => "Export it as CSV",
        Stop::Refused(Refusal::NotAPage) => "Leave out --table",
        Stop::Refused(Refusal::ByteStrings { .. }) => {
            "Pass --allow-loss to convert it all the same"
        }
        Stop::Refused(Refusal::BinaryData { .. }) => {
            "Have those bytes written in hex, as mysqldump --hex-blob does, or pass --allow-loss"
        }
        Stop::Refused(Refusal::Table(FlawKind::Page(PageFault::NoSuchTable { tables: 1.. }))) => {
            "Name another --table"
        }
        Stop::Refused(Refusal::Table(FlawKind::Page(_))) => {
            "To export the page itself, use --to text"
        }
        Stop::Refused(Refusal::Table(_)) => {
            "Mend that line, as the window offers to, or export with --to text"
        }
    };
    Failure::Refused(format!("{name} was not exported: {error}. {way_out}"))
}

impl From<DeliveryError> for Failure {
    fn from(error: DeliveryError) -> Self {
        failure("it", error)
    }
}

/// For an input that gives no one text to export.
pub(super) fn refusal(error: &ReadError) -> Failure {
    let way_out = match &error.cause {
        ReadCause::ErrorPage(_) => "To export it all the same, pass --allow-error-page",
        ReadCause::Container(Fault::SeveralTexts(_) | Fault::NotWritten(_)) => {
            "Name a --member, or export all with --out-dir"
        }
        ReadCause::Container(Fault::AllHidden) => "Name a --member",
        ReadCause::Container(Fault::NoText(_)) => "mojiscope list says what it holds",
        _ => return Failure::Refused(error.to_string()),
    };
    let name = error.origin.as_ref().map(|origin| origin.full_name()).unwrap_or_default();
    Failure::Refused(format!("{name} was not exported: {}. {way_out}", error.cause))
}

pub(super) fn tell_remark(remark: ExportRemark) {
    let opening = if remark.is_warning() { "warning: " } else { "" };
    remark.sentences().iter().for_each(|sentence| note(&format!("{opening}{sentence}")));
}
