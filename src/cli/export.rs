//! `mojiscope export`.

use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;

use super::args::{self, To};
use super::notes::{failure, tell, tell_of_workbook, tell_reading};
use super::terminal::{Results, with_progress};
use super::{Failure, note};
use crate::base::job::Progress;
use crate::explain::{change_list, phrase};
use crate::fix::export::{self, ChangeList, Changes, is_same_file};
use crate::fix::members::Members;
use crate::fix::pipeline::{Choices, Destination, Format, Plan};
use crate::fix::recipe::{Mismatch, Recipe, Replay};
use crate::format::table::Conventions;
use crate::identify::request::{Inquiry, Opened};
use crate::read::container::Kind;
use crate::text::unicode::clean::{Step, Steps};

pub(super) fn run(args: &args::Export, out: &mut dyn Write) -> Result<(), Failure> {
    let recipe = args
        .recipe
        .as_deref()
        .map(Recipe::open)
        .transpose()
        .map_err(|error| Failure::Unusable(error.to_string()))?;
    let destination =
        args.output.as_deref().map_or(Destination::StandardOutput, Destination::typed);
    let is_recipe =
        |path: &&PathBuf| args.recipe.as_ref().is_some_and(|recipe| is_same_file(path, recipe));
    if let Some(path) = args.output.iter().chain(&args.changes).find(is_recipe) {
        return Err(usage(&format!(
            "cannot write {}: it is the recipe. Choose another name",
            path.display()
        )));
    }
    let preparation = Preparation { args, recipe, destination: &destination };
    let results =
        if destination.path().is_some() { Results::ToFile } else { Results::ToStandardOutput };
    let file = match (&args.out_dir, &args.files[..]) {
        (Some(folder), _) => return super::many::run(args, folder, &preparation),
        (None, [file]) if !file.is_dir() => file,
        (None, [folder]) => {
            return Err(usage(&format!(
                "cannot read {}: it is a folder, so name an --out-dir",
                folder.display()
            )));
        }
        (None, _) => return Err(usage("more than one FILE needs an --out-dir")),
    };
    if matches!(args.to, Some(To::Xlsx)) && results != Results::ToFile && io::stdout().is_terminal()
    {
        return Err(usage("a workbook cannot be shown in a terminal. Name a file with -o"));
    }
    if args.table.is_some() && matches!(args.to, Some(To::Text)) {
        return Err(usage("--table writes CSV or xlsx, so leave out --to text"));
    }
    let (out, target): (&mut dyn Write, _) =
        if args.dry_run { (&mut io::sink(), &Destination::Undecided) } else { (out, &destination) };
    let mut opened = args.read.open(file, Inquiry::AsNeeded)?;
    if let Some(members) =
        opened.document.not_text().and_then(|_| args.read.members_of(&opened.document))
    {
        let is_workbook = args.to.map_or(
            destination.format() == Some(Format::Xlsx) || destination.has_extension("xlsm"),
            |to| matches!(to, To::Xlsx),
        );
        match members.container.kind {
            Kind::Workbook if is_workbook => {
                return whole_workbook(&members, &preparation, target, out);
            }
            Kind::Zip if destination.has_extension("zip") => {
                return whole_archive(&members, target, out);
            }
            _ => opened = usual_member(&members)?.unwrap_or(opened),
        }
    }
    let (opened, choices) = preparation.apply(opened);
    let mut plan = Plan::new(opened, choices, destination.clone());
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
    plan.destination = target.clone();
    tell_reading(&plan);
    let list = preparation.list(plan.separator);
    let written = with_progress("exporting", results, |progress| {
        Changes::listing(list.as_ref(), |changes| export::write(&plan, changes, out, progress))
    });
    tell(
        &plan,
        &written.map_err(|error| failure(&plan.reader().source().origin().full_name(), error))?,
    );
    if args.dry_run {
        note(&format!("would write {destination}"));
    }
    Ok(())
}

fn usage(message: &str) -> Failure {
    Failure::Unusable(message.into())
}

/// A workbook's first sheet, or an archive's only text.
fn usual_member(members: &Members) -> Result<Option<Opened>, Failure> {
    let (progress, is_archive, mut texts, mut fault) =
        (Progress::default(), members.container.kind == Kind::Zip, Vec::new(), None);
    let listed = members.each(&progress, |member| {
        match member.request.open(&progress) {
            Ok(opened) => texts.extend(opened.document.not_text().is_none().then_some(opened)),
            Err(error) => fault = Some(error),
        }
        fault.is_none() && texts.len() <= usize::from(is_archive)
    });
    let name = members.container.source.origin().full_name();
    match (fault.or(listed.err()), texts.len()) {
        (Some(error), _) => Err(Failure::Refused(error.to_string())),
        (None, 2..) if is_archive => Err(Failure::Refused(format!(
            "{name} is an archive of several texts, not one text. Name a --member, or export all with --out-dir"
        ))),
        (None, _) => Ok(texts.pop()),
    }
}

fn whole_workbook(
    members: &Members,
    preparation: &Preparation,
    destination: &Destination,
    out: &mut dyn Write,
) -> Result<(), Failure> {
    let (name, prepare) =
        (members.container.source.origin().full_name(), |opened| preparation.apply(opened));
    let repair = |changes: &mut Changes| {
        export::repair_workbook(members, &prepare, destination, changes, out, &Progress::default())
    };
    tell_of_workbook(
        &name,
        &Changes::listing(preparation.list(b',').as_ref(), repair)
            .map_err(|error| failure(&name, error))?,
    );
    Ok(())
}

fn whole_archive(
    members: &Members,
    destination: &Destination,
    out: &mut dyn Write,
) -> Result<(), Failure> {
    let renamed = export::rename_members(members, destination, out, &Progress::default())?;
    note(&format!(
        "{} rewritten from {} to UTF-8. The contents are as they were",
        phrase::count(renamed, "name"),
        members.name_charset
    ));
    Ok(())
}

/// What the flags and any recipe say about each text.
pub(super) struct Preparation<'a> {
    args: &'a args::Export,
    recipe: Option<Recipe>,
    destination: &'a Destination,
}

impl Preparation<'_> {
    pub fn apply(&self, opened: Opened) -> (Opened, Choices) {
        let Replay { opened, choices, mismatches } = self.choose(opened);
        mismatches.iter().for_each(warn);
        (opened, choices)
    }

    pub fn choose(&self, opened: Opened) -> Replay {
        self.replay(opened).keeping_codes()
    }

    fn replay(&self, opened: Opened) -> Replay {
        let named = Choices { input_separator: self.args.input_delimiter, ..Choices::default() };
        let Some(recipe) = &self.recipe else {
            return Replay { opened, choices: choices(self.args, named), mismatches: Vec::new() };
        };
        let replay = recipe.replay(opened, named);
        Replay {
            choices: choices(self.args, replay.choices.yielding_to(self.destination)),
            ..replay
        }
    }

    pub fn list(&self, separator: u8) -> Option<ChangeList> {
        let path = self.args.changes.as_deref().filter(|_| !self.args.dry_run)?;
        Some(change_list::to(Destination::typed(path), separator))
    }
}

pub(super) fn warn(mismatch: &Mismatch) {
    note(&format!("warning: {mismatch}"));
}

/// The flags, over what a recipe has `replayed`.
fn choices(args: &args::Export, replayed: Choices) -> Choices {
    let format = args.to.map(|to| match to {
        To::Text => Format::Text,
        To::Csv => Format::Csv,
        To::Xlsx => Format::Xlsx,
    });
    let wants_bom = args.bom || args.output_encoding.is_some_and(|named| named.asks_for_bom);
    let choices = Choices {
        format: format.or(replayed.format),
        encoding: args.output_encoding.map(|named| named.charset).or(replayed.encoding),
        bom: (wants_bom || args.no_bom).then_some(!args.no_bom).or(replayed.bom),
        conventions: Conventions {
            decimal_mark: args.decimal.or(replayed.conventions.decimal_mark),
            date_order: args.dates.or(replayed.conventions.date_order),
        },
        table: args.table.map(|number| number.get() - 1),
        separator: args.delimiter.or(replayed.separator),
        skips_repair: args.no_repair || replayed.skips_repair,
        skips_guard: args.no_guard || replayed.skips_guard,
        unescapes: args.unescape || replayed.unescapes,
        keeps_declaration: args.keep_declaration || replayed.keeps_declaration,
        allows_loss: args.allow_loss,
        ..replayed
    };
    let mut choices = match &args.clean {
        _ if args.no_clean => choices.cleaning_only(Steps::default()),
        Some(steps) => choices.cleaning_only(steps.iter().copied().collect()),
        None => choices,
    };
    choices.cleaning.extend(args.drop_titles.then_some((Step::TitleRows, true)));
    choices
}
