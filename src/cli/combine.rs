//! `mojiscope export --combine`.

use std::io::{self, Write};

use super::Failure;
use super::args::To;
use super::notes::{failure, tell, tell_reading, tell_remark};
use super::preparation::Preparation;
use super::terminal::note;
use crate::base::job::Progress;
use crate::format::table::{Ambiguity, Conventions};
use crate::issues::recipe::Recipe;
use crate::issues::{Choices, Destination, Format};
use crate::report::phrase::count;
use crate::write::combine::{Combination, Uncombined};
use crate::write::{ChangeLog, ExportRemark, Item};

pub(super) fn run(preparation: &Preparation, out: &mut dyn Write) -> Result<(), Failure> {
    let (args, destination) = (preparation.args, preparation.destination);
    if matches!(args.to, Some(To::Text)) {
        return Err(Failure::Unusable(
            "--combine writes CSV or xlsx, so leave out --to text".into(),
        ));
    }
    let requests = args.files.iter().map(|place| args.read.request_for(place));
    let items: Vec<_> =
        requests.map(|request| request.map(Item::named)).collect::<Result<_, _>>()?;
    let choices = choices(preparation);
    let (out, target): (&mut dyn Write, _) =
        if args.dry_run { (&mut io::sink(), &Destination::Undecided) } else { (out, destination) };
    let combination = Combination {
        choices: &choices,
        destination: target,
        choose: &|opened| preparation.choose(opened),
        name_charset: args.read.name_encoding,
        takes_error_pages: args.allow_error_page,
        report: &|plan, tally, mismatches| {
            tell_reading(plan);
            mismatches.iter().map(ExportRemark::Mismatch).for_each(tell_remark);
            tell(plan, tally);
        },
        progress: &Progress::default(),
    };
    let list = preparation.list(choices.separator.unwrap_or(b','));
    let written = ChangeLog::listing_beside(list.as_ref(), out, |changes, out| {
        combination.write(&items, changes, out)
    });
    let (gathered, arrangement) = written.map_err(|error| match error {
        Uncombined::Stopped(Some(origin), error) => failure(&origin.full_name(), error),
        Uncombined::Stopped(None, error) => failure("the combination", error),
        other => Failure::Refused(other.to_string()),
    })?;

    gathered
        .tables
        .iter()
        .for_each(|table| note(&format!("{}: {}", table.name, count(table.rows, "row"))));
    gathered.omissions().chain(arrangement.changes(&gathered)).for_each(|said| note(&said));
    for (open, warning) in arrangement.warnings(&gathered, combination.format()) {
        note(&match open {
            Some(Ambiguity::Numbers) => {
                format!("warning: {warning}. Say which with --input-decimal comma or point")
            }
            Some(Ambiguity::Dates) => {
                format!("warning: {warning}. Say which with --dates day-first or month-first")
            }
            None => format!("warning: {warning}"),
        });
    }
    for pair in &arrangement.lookalikes {
        let [one, other] = pair.map(|column| &arrangement.columns[column].heading);
        note(&format!(
            "“{other}” and “{one}” look like one column. To make them one, pass --match \"{other}={one}\""
        ));
    }
    note(&format!(
        "{} {} to {destination}",
        if args.dry_run { "would write" } else { "wrote" },
        gathered.sum()
    ));
    Ok(())
}

/// A workbook has no decimal mark of its own, so there `--decimal` can only be about the input.
fn choices(preparation: &Preparation) -> Choices {
    let (args, usual) = (preparation.args, preparation.usual_choices());
    let mut combining =
        preparation.recipe.as_ref().and_then(Recipe::combining).cloned().unwrap_or_default();
    let format = usual.format.or(preparation.destination.format());
    combining.matches.extend(args.matches.iter().cloned());
    combining.decimal = args.decimal.or(combining.decimal);
    let decimal_mark = args.input_decimal.or(args.decimal.filter(|_| format == Some(Format::Xlsx)));
    let conventions = Conventions { decimal_mark, ..usual.conventions };
    Choices { combining: Some(combining.into()), conventions, format, ..usual }
}
