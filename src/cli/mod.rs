//! The command line: results to standard output, notes to standard error.

mod args;
mod chars;
mod check;
mod clients;
mod combine;
#[cfg(all(windows, feature = "gui"))]
mod console;
mod detect;
mod embedded;
mod exercises;
mod export;
mod findings;
mod fix;
mod headers;
mod list;
mod manual;
mod many;
mod memory;
mod notes;
mod preparation;
mod repair;
mod signals;
mod summary;
mod terminal;
#[cfg(all(test, feature = "gui"))]
mod tests;

use std::ffi::OsString;
use std::io::{self, Write};
use std::path::Path;

use clap::Parser;

use crate::api::SystemFault;
use crate::base::job::Progress;
use crate::identify::evidence::Circumstances;
use crate::identify::request::{Inquiry, Opened, Request, Target};
use crate::issues::members::Members;
use crate::read::container::OtherRecords;
use crate::read::error::ReadError;
use crate::read::input;
use crate::report::phrase;
use args::{Cli, Subcommands};
pub use embedded::{export_flags, export_with_flags};
use terminal::note;

#[derive(Debug)]
enum Failure {
    /// Exit code 1: the input is not fit for what was asked.
    Refused(String),
    /// Exit code 1, with the findings or refusals already printed.
    Found,
    /// Exit code 2: wrong usage, or a file could not be read or written.
    Unusable(String),
    /// The same, where the system has given the cause.
    System(String, SystemFault),
    /// Exit code 2, with the causes already printed.
    Reported,
    /// Exit code 2: standard output cannot be written, so there is no use in going on.
    Unwritten(String),
    /// Whoever read our output has stopped, as `head` does.
    ClosedPipe,
}

impl Failure {
    fn with_file(error: &impl ToString, fault: Option<SystemFault>) -> Self {
        match fault {
            Some(fault) => Self::System(error.to_string(), fault),
            None => Self::Unusable(error.to_string()),
        }
    }
}

impl From<ReadError> for Failure {
    fn from(error: ReadError) -> Self {
        Self::with_file(&error, SystemFault::in_reading(&error))
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::BrokenPipe => Self::ClosedPipe,
            _ => {
                Self::Unwritten(format!("cannot write standard output: {}", phrase::cause(&error)))
            }
        }
    }
}

/// Runs the `mojiscope` program with `arguments`, and gives its exit code.
///
/// It is for a program's `main`: it uses the standard streams, and sets how the process takes signals.
pub fn run_command(arguments: impl IntoIterator<Item = OsString>) -> u8 {
    memory::return_large_buffers();
    signals::survive_size_limit();
    let cli = match Cli::try_parse_from(std::iter::once("mojiscope".into()).chain(arguments)) {
        Ok(cli) => cli,
        Err(usage) if usage.use_stderr() => {
            // With standard error closed there is nobody left to tell.
            let _ = usage.print();
            return exit(Err(Failure::Reported));
        }
        // The help or the version, which clap would call printed even if it were not.
        Err(answer) => {
            return exit(answer.print().and_then(|()| io::stdout().flush()).map_err(Into::into));
        }
    };
    let Some(command) = &cli.command else { return exit(open_window(cli)) };
    let mut out = terminal::stdout();
    let done = match command {
        Subcommands::List(args) => list::run(args, &mut out),
        Subcommands::Detect(args) => detect::run(args, &mut out),
        Subcommands::Chars(args) => chars::run(args, &mut out),
        Subcommands::Clients(args) => clients::run(args, &mut out),
        Subcommands::Check(args) => check::run(args, &mut out),
        Subcommands::Fix(args) => fix::run(args, &mut out),
        Subcommands::Repair(args) => repair::run(args, &mut out),
        Subcommands::Export(args) => {
            signals::tidy_up_before_ending();
            export::run(args, &mut out)
        }
        Subcommands::Exercises(args) => exercises::run(args),
        Subcommands::Completions { shell } => manual::completions(*shell, &mut out),
        Subcommands::Manual { folder } => manual::pages(folder),
    };
    exit(match (done, out.flush().map_err(Failure::from)) {
        (Ok(()) | Err(Failure::Found | Failure::Reported), Err(lost @ Failure::Unwritten(_))) => {
            Err(lost)
        }
        (done, _) => done,
    })
}

fn exit(done: Result<(), Failure>) -> u8 {
    if let Err(
        Failure::Refused(message)
        | Failure::Unusable(message)
        | Failure::Unwritten(message)
        | Failure::System(message, _),
    ) = &done
    {
        note(message);
    }
    match done {
        Ok(()) | Err(Failure::ClosedPipe) => 0,
        Err(Failure::Refused(_) | Failure::Found) => 1,
        Err(
            Failure::Unusable(_) | Failure::Unwritten(_) | Failure::System(..) | Failure::Reported,
        ) => 2,
    }
}

impl args::Read {
    fn request(&self, target: Target) -> Request {
        let circumstances = Circumstances {
            content_type: self.content_type.clone(),
            script_charset: self.script_charset.clone().unwrap_or_default(),
            page_charset: self.page_charset.clone().unwrap_or_default(),
            language: self.language,
            font: self.font,
            switched_off: Vec::new(),
        };
        Request {
            circumstances,
            encoding: self.encoding,
            is_raw: self.raw,
            size_limit: self.max_size,
            headers: self.header.clone(),
            ..Request::new(target)
        }
    }

    fn open(&self, place: &Path, inquiry: Inquiry) -> Result<Opened, ReadError> {
        Request { inquiry, ..self.request_for(place)? }.open(&Progress::default())
    }

    /// For `place`, or for the member of it that is named.
    fn request_for(&self, place: &Path) -> Result<Request, ReadError> {
        let (request, progress) = (self.request(Target::typed(place)), Progress::default());
        let Some(wanted) = &self.member else { return Ok(request) };
        Ok(self.naming(Members::open(&request, &progress)?).find(wanted, &progress)?.request)
    }

    fn naming(&self, mut members: Members) -> Members {
        members.name_charset = self.name_encoding.unwrap_or(members.name_charset);
        members
    }
}

/// As it was given, except that a URL loses its password.
fn shown_path(path: &Path) -> String {
    let given = path.display().to_string();
    if input::is_url(&given) { input::without_credentials(&given) } else { given }
}

fn tell_of_other_records(members: &Members, records: &OtherRecords) {
    records.note(members.container.source.origin()).iter().for_each(|skipped| note(skipped));
}

#[cfg(feature = "gui")]
fn open_window(cli: Cli) -> Result<(), Failure> {
    let requests =
        cli.files.iter().map(|place| cli.read.request_for(place)).collect::<Result<_, _>>()?;
    signals::tidy_up_before_ending();
    if cli.files.len() > 1 && cli.files.iter().any(|place| place == Path::new("-")) {
        return Err(Failure::Unusable(
            "standard input can be read only once, so open - by itself".into(),
        ));
    }
    #[cfg(windows)]
    let has_terminal = console::leave_unless_shared();
    let ended = crate::window::ui::run(requests, cli.lesson.clone());
    #[cfg(windows)]
    if let (Err(cause), false) = (&ended, has_terminal) {
        crate::window::ui::alert(cause);
    }
    ended.map_err(Failure::Unusable)
}

#[cfg(not(feature = "gui"))]
fn open_window(_: Cli) -> Result<(), Failure> {
    Err(Failure::Unusable(
        "this build has no window. See mojiscope --help for the subcommands".into(),
    ))
}
