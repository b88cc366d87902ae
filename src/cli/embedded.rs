//! `mojiscope export` for a program, which gets the notes and the failure as values.

use std::ffi::OsString;
use std::io::{self, Write};

use clap::{CommandFactory, Parser};

use super::args::{Cli, Subcommands};
use super::{Failure, export, terminal};
use crate::api::{ExportError, ExportErrorKind};

/// Each long flag of `mojiscope export` without its dashes, and whether it takes a value.
pub fn export_flags() -> Vec<(String, bool)> {
    let program = Cli::command();
    let flags = program.find_subcommand("export").into_iter().flat_map(|own| own.get_arguments());
    flags
        .filter_map(|flag| Some((flag.get_long()?.into(), flag.get_action().takes_values())))
        .collect()
}

/// Does what `mojiscope export` does with `arguments`, and gives the notes that it would print.
///
/// # Errors
///
/// [`ExportErrorKind::Refused`] where the command ends with 1. Where it ends with 2, `Read` or
/// `Write` if the system or one of many files has failed, and else `Usage`.
///
/// ```
/// let folder = tempfile::tempdir()?;
/// let (source, copy) = (folder.path().join("in.csv"), folder.path().join("out.csv"));
/// std::fs::write(&source, "id,name\n1,JosÃ©\n")?;
///
/// let flags = ["--no-bom", "--delimiter=;", "-o"].map(std::path::PathBuf::from);
/// let notes = mojiscope::export_with_flags(flags.iter().chain([&copy, &source]))?;
/// assert_eq!(std::fs::read_to_string(&copy)?, "id;name\r\n1;José\r\n");
/// assert!(notes[0].starts_with("read "));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn export_with_flags(
    arguments: impl IntoIterator<Item = impl Into<OsString>>,
) -> Result<Vec<String>, ExportError> {
    let words = ["mojiscope", "export"].map(OsString::from).into_iter();
    let args = match Cli::try_parse_from(words.chain(arguments.into_iter().map(Into::into))) {
        Ok(Cli { command: Some(Subcommands::Export(args)), .. }) => args,
        Ok(_) => unreachable!("the subcommand is named first"),
        Err(usage) => {
            let told = usage.to_string();
            let cause = told.trim_start_matches("error: ").split("\n\n").next().unwrap_or_default();
            return Err(ExportError::new(ExportErrorKind::Usage, cause.into(), None));
        }
    };
    let (done, notes) = terminal::keeping_notes(|| {
        export::run(&args, &mut io::stdout()).and_then(|()| Ok(io::stdout().flush()?))
    });
    let (kind, message, fault) = match done {
        Ok(()) | Err(Failure::ClosedPipe) => return Ok(notes),
        Err(Failure::Refused(message)) => (ExportErrorKind::Refused, message, None),
        Err(Failure::Found) => (ExportErrorKind::Refused, notes.join("\n"), None),
        Err(Failure::Unusable(message)) => (ExportErrorKind::Usage, message, None),
        Err(Failure::Reported) => (ExportErrorKind::Write, notes.join("\n"), None),
        Err(Failure::Unwritten(message)) => (ExportErrorKind::Write, message, None),
        Err(Failure::System(message, fault)) => {
            let is_output = fault.path.is_none() || fault.path == args.output;
            let kind = if is_output { ExportErrorKind::Write } else { ExportErrorKind::Read };
            (kind, message, Some(fault))
        }
    };
    Err(ExportError::new(kind, message, fault))
}
