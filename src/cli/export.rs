//! `mojiscope export`.

use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;

use super::args::{self, To};
use super::notes::{
    failure, open_reference, refusal, tell, tell_of_container, tell_reading, tell_remark,
};
use super::preparation::Preparation;
use super::terminal::{Results, with_progress};
use super::{Failure, note};
use crate::api::SystemFault;
use crate::base::job::Progress;
use crate::identify::request::Opened;
use crate::issues::members::Members;
use crate::issues::recipe::{Recipe, RecipeFault};
use crate::issues::{Choices, Destination, Format, Plan};
use crate::read::charset::Charset;
use crate::read::container::MemberKind;
use crate::write::{
    self, ChangeLog, ContainerWriter, DeliveryError, Subject, Unfit, Wanted, WriteBack,
    is_same_file,
};

pub(super) fn run(args: &args::ExportArgs, out: &mut dyn Write) -> Result<(), Failure> {
    let recipe =
        args.recipe.as_deref().map(Recipe::open).transpose().map_err(|error| {
            match &error.fault {
                RecipeFault::Unreadable(cause) => {
                    Failure::System(error.to_string(), SystemFault::new(Some(&error.path), cause))
                }
                _ => Failure::Unusable(error.to_string()),
            }
        })?;
    let destination =
        args.output.as_deref().map_or(Destination::StandardOutput, Destination::typed);
    for (input, role) in [(&args.recipe, "recipe"), (&args.reference, "reference")] {
        let is_input =
            |path: &&PathBuf| input.as_ref().is_some_and(|input| is_same_file(path, input));
        if let Some(path) = args.output.iter().chain(&args.changes).find(is_input) {
            let path = path.display();
            return Err(usage(&format!(
                "cannot write {path}: it is the {role}. Choose another name"
            )));
        }
    }
    let reference = args.reference.as_deref().map(open_reference).transpose()?;
    let preparation = Preparation { args, recipe, reference, destination: &destination };
    let results =
        if destination.path().is_some() { Results::ToFile } else { Results::ToStandardOutput };
    let is_workbook_shown = matches!(args.to, Some(To::Xlsx)) && results != Results::ToFile;
    if is_workbook_shown && args.out_dir.is_none() && io::stdout().is_terminal() {
        return Err(usage("a workbook cannot be shown in a terminal. Name a file with -o"));
    }
    if args.combine
        || args.out_dir.is_none()
            && preparation.recipe.as_ref().and_then(Recipe::combining).is_some()
    {
        return super::combine::run(&preparation, out);
    }
    let file = match (&args.out_dir, &args.files[..]) {
        (Some(folder), _) => return super::many::run(args, folder, &preparation),
        (None, [file]) if !file.is_dir() => file,
        (None, [folder]) => {
            return Err(usage(&format!(
                "cannot read {}: it is a folder, so name an --out-dir",
                folder.display()
            )));
        }
        (None, _) => return Err(usage("more than one FILE needs an --out-dir, or --combine")),
    };
    if args.table.is_some() && matches!(args.to, Some(To::Text)) {
        return Err(usage("--table writes CSV or xlsx, so leave out --to text"));
    }
    let (out, target): (&mut dyn Write, _) =
        if args.dry_run { (&mut io::sink(), &Destination::Undecided) } else { (out, &destination) };
    let wanted = Wanted {
        destination: &destination,
        format: args.to.map(To::format).or(args.table.map(|_| Format::Csv)),
        takes_error_pages: args.allow_error_page,
        name_charset: args.read.name_encoding,
    };
    let mut output =
        Outlet { preparation: &preparation, destination: target, stream: out, results };
    match wanted.subject(&args.read.request_for(file)?, &Progress::default()) {
        Ok(Subject::Text(opened, left_out)) => {
            text(opened, &mut output)?;
            left_out.iter().flat_map(|left_out| left_out.notes()).for_each(|said| note(&said));
        }
        Ok(Subject::Whole(members, writer)) => whole(&members, writer, &mut output)?,
        Err(Unfit::Unreadable(error)) => return Err(error.into()),
        Err(Unfit::Refused(error)) => return Err(refusal(&error)),
    }
    if args.dry_run {
        note(&format!("would write {destination}"));
    }
    Ok(())
}

fn usage(message: &str) -> Failure {
    Failure::Unusable(message.into())
}

/// Where one export goes.
struct Outlet<'a> {
    preparation: &'a Preparation<'a>,
    destination: &'a Destination,
    stream: &'a mut dyn Write,
    results: Results,
}

impl Outlet<'_> {
    /// Has `export` write what is called `name`, together with any list of changes.
    fn write<T>(
        &mut self,
        name: &str,
        separator: u8,
        export: impl FnOnce(&mut ChangeLog, &mut dyn Write, &Progress) -> Result<T, DeliveryError>,
    ) -> Result<T, Failure> {
        let list = self.preparation.list(separator);
        let written = with_progress("exporting", self.results, |progress| {
            ChangeLog::listing_beside(list.as_ref(), self.stream, |changes, stream| {
                export(changes, stream, progress)
            })
        });
        written.map_err(|error| match (error.to_string(), failure(name, error)) {
            // Or the last run's list would pass for this one's.
            (cause, Failure::ClosedPipe) if list.is_some() => Failure::Unusable(cause),
            (_, failure) => failure,
        })
    }
}

fn text(opened: Opened, output: &mut Outlet) -> Result<(), Failure> {
    let (preparation, args) = (output.preparation, output.preparation.args);
    let (opened, choices) = preparation.apply(opened);
    let mut plan = Plan::new(opened, choices, preparation.destination.clone());
    match args.output_encoding.map(|named| named.charset) {
        Some(_) if plan.format == Format::Xlsx => {
            return Err(usage(
                "a workbook has no encoding to choose, so leave out --output-encoding",
            ));
        }
        Some(charset) if args.bom && !charset.is_unicode() => {
            return Err(usage(&format!("{charset} has no byte order mark, so leave out --bom")));
        }
        _ => {}
    }
    plan.destination = output.destination.clone();
    tell_reading(&plan);
    let name = plan.reader().source().origin().full_name();
    let write = |changes: &mut ChangeLog, out: &mut dyn Write, progress: &Progress| {
        write::write(&plan, changes, out, progress)
    };
    tell(&plan, &output.write(&name, plan.separator, write)?);
    Ok(())
}

fn whole(
    members: &Members,
    writer: &dyn ContainerWriter,
    output: &mut Outlet,
) -> Result<(), Failure> {
    let (name, destination) = (members.container.source.origin().full_name(), output.destination);
    let (preparation, args) = (output.preparation, output.preparation.args);
    let names_encoding =
        args.bom || args.output_encoding.is_some_and(|named| named.charset != Charset::UTF_8);
    if names_encoding && members.container.kind == MemberKind::Part {
        return Err(usage(
            "each part of a message names its own encoding, so leave out --bom and --output-encoding, or name a --member",
        ));
    }
    let Choices { skips_repair, .. } = preparation.usual_choices();
    let done = output.write(&name, b',', |changes, out, progress| {
        let (prepare, remark) = (&|opened| preparation.apply(opened), &tell_remark);
        let allows_loss = args.allow_loss;
        let job = WriteBack { members, prepare, skips_repair, allows_loss, remark, progress };
        job.run(writer, destination, changes, out)
    })?;
    tell_of_container(&name, &done);
    Ok(())
}
