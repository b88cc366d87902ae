//! `mojiscope export --out-dir`.

use std::fs;
use std::path::{Path, PathBuf};

use super::notes::{failure, refusal, tell, tell_of_container, tell_reading, tell_remark};
use super::preparation::Preparation;
use super::terminal::note;
use super::{Failure, args};
use crate::base::job::Progress;
use crate::identify::request::Target;
use crate::issues::{Destination, Format, Stop};
use crate::read::container::folder;
use crate::read::error::ReadCause;
use crate::report::phrase::number;
use crate::write::{ChangeLog, Folder, ItemOutcome, Report, Skip, items_of};

#[derive(Default)]
struct FileCounts {
    written: u64,
    skipped: u64,
    refused: u64,
    failed: u64,
}

/// Failures are told as they come, and only the worst exit code is left to give.
pub(super) fn run(
    args: &args::ExportArgs,
    path: &Path,
    preparation: &Preparation,
) -> Result<(), Failure> {
    let (mut counts, mut items, mut left_out) = (FileCounts::default(), Vec::new(), Vec::new());
    for place in &args.files {
        for (path, kind) in place.is_dir().then(|| folder::left_out(place)).into_iter().flatten() {
            let what = match () {
                () if kind.is_symlink() => "a link",
                () if kind.is_file() || kind.is_dir() => "hidden",
                () => "no plain file",
            };
            counts.skipped += 1;
            note(&format!("skipped {}: it is {what}. To export it, name it", path.display()));
            left_out.push(path);
        }
        for found in items_of(&args.read.request(Target::typed(place))) {
            match found {
                Ok(item) => items.push(item),
                Err(error) => {
                    counts.failed += 1;
                    note(&error.to_string());
                }
            }
        }
    }
    ensure_folder_is_apart(args, path)?;
    let usual = preparation.usual_choices();
    ChangeLog::listing(preparation.list(b',').as_ref(), |changes| {
        changes.ensure_spared(&items, &left_out, &Destination::Undecided)?;
        Folder {
            path,
            is_dry_run: args.dry_run,
            splits_workbooks: matches!(args.to, Some(args::To::Csv | args::To::Text)),
            splits_mail: args.to.is_some(),
            compares_columns: usual.format == Some(Format::Xlsx),
            takes_error_pages: args.allow_error_page,
            skips_repair: usual.skips_repair,
            allows_loss: usual.allows_loss,
            name_charset: args.read.name_encoding,
            choose: &|opened| preparation.choose(opened),
            remark: &tell_remark,
            changes,
            progress: &Progress::default(),
            report: &mut |report| counts.tell(report, args.dry_run),
        }
        .export(&items);
        Ok::<_, Failure>(())
    })?;
    let [written, skipped, unwritten] =
        [counts.written, counts.skipped, counts.refused + counts.failed].map(number);
    note(&format!(
        "{written} {}written, {skipped} skipped, {unwritten} refused or unreadable",
        if args.dry_run { "would be " } else { "" }
    ));
    match counts {
        FileCounts { failed: 1.., .. } => Err(Failure::Reported),
        FileCounts { refused: 1.., .. } => Err(Failure::Found),
        _ => Ok(()),
    }
}

fn ensure_folder_is_apart(args: &args::ExportArgs, out: &Path) -> Result<(), Failure> {
    // Nothing tells an earlier run's files from the user's own.
    let used = fs::canonicalize(out)
        .ok()
        .filter(|out| out.read_dir().is_ok_and(|mut files| files.next().is_some()));
    let reference = args.reference.as_ref().and_then(|own| fs::canonicalize(own).ok());
    if used.as_ref().zip(reference).is_some_and(|(out, reference)| reference.starts_with(out)) {
        return Err(Failure::Unusable(format!(
            "cannot write into {}: the reference is in it, and could be replaced. Name another folder",
            out.display()
        )));
    }
    let holds_it = |place: &&PathBuf| {
        used.as_ref()
            .zip(fs::canonicalize(place).ok())
            .is_some_and(|(out, place)| *out != place && out.starts_with(place))
    };
    args.files.iter().find(holds_it).map_or(Ok(()), |place| {
        Err(Failure::Unusable(format!("{} is inside {} and has files in it, which are sources too. Name an empty folder, or one elsewhere", out.display(), place.display())))
    })
}

impl FileCounts {
    fn tell(
        &mut self,
        Report { origin, destination, is_renamed, outcome }: Report,
        is_dry_run: bool,
    ) {
        let name = origin.map(|origin| origin.full_name()).unwrap_or_default();
        match outcome {
            ItemOutcome::Skipped(skip) => {
                self.skipped += 1;
                let way_out = match skip {
                    Skip::NotText(_) => "",
                    Skip::Hidden => ". To export it, name it with --member",
                    Skip::ErrorPage(_) => ". To export it, pass --allow-error-page",
                };
                return note(&format!("skipped {name}: {skip}{way_out}"));
            }
            ItemOutcome::Failed(error) => {
                let failure = match &*error.stop {
                    Stop::Read(error) if matches!(error.cause, ReadCause::ErrorPage(_)) => {
                        refusal(error)
                    }
                    _ => failure(&name, error),
                };
                let (count, message) = match failure {
                    Failure::Refused(message) => (&mut self.refused, message),
                    Failure::Unusable(message)
                    | Failure::Unwritten(message)
                    | Failure::System(message, _) => (&mut self.failed, message),
                    Failure::Found | Failure::Reported | Failure::ClosedPipe => {
                        (&mut self.failed, format!("{name} was not exported"))
                    }
                };
                *count += 1;
                return note(&message);
            }
            ItemOutcome::Text(done) => {
                tell_reading(&done.0);
                tell(&done.0, &done.1)
            }
            ItemOutcome::Whole(done) => tell_of_container(&name, &done),
        }
        self.written += 1;
        let why = if is_renamed {
            ", since its own name is taken or not every system can hold it"
        } else {
            ""
        };
        note(&format!("{} {destination}{why}", if is_dry_run { "would write" } else { "wrote" }));
    }
}
