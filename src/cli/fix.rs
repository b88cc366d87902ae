//! `mojiscope fix`.

use std::collections::HashSet;
use std::io::{self, IsTerminal, Write};
use std::sync::Arc;

use super::notes::{open_reference, tell_offers};
use super::terminal::note;
use super::{Failure, args, signals};
use crate::base::job::{self, Progress};
use crate::issues::Problem;
use crate::read::error::ReadError;
use crate::read::project::{self, ProjectFile, RuleBook};
use crate::report::phrase::count;
use crate::write::fix::{
    Correction, FileFix, FixFault, FixRun, Fixer, Impediment, KeepFault, Originals, Recovery,
    Undone, patch,
};
use crate::write::is_same_file;

/// So many files go to a core at a time, since most take less time than handing them over.
const FILES_AT_ONCE: usize = 16;

#[derive(Default)]
struct FixTotals {
    changed: u64,
    damaged: u64,
    has_failed: bool,
}

pub(super) fn run(args: &args::FixArgs, out: &mut dyn Write) -> Result<(), Failure> {
    if args.write || args.undo {
        signals::tidy_up_before_ending();
    }
    if args.undo {
        return undo(args);
    }
    let recovery = match &args.reference {
        Some(path) => Recovery::Reference(open_reference(path)?),
        None if args.history => Recovery::History,
        None => Recovery::None,
    };
    let fixer = Fixer { to_utf8: args.to_utf8, encoding: args.encoding, recovery };
    let book = Arc::new(RuleBook::new(&Problem::KINDS));
    let is_reference = |file: &ProjectFile| {
        args.reference.as_ref().is_some_and(|own| is_same_file(own, &file.path))
    };
    let files =
        args.paths.iter().flat_map(|place| project::files(place, &book, args.ignoring.files()));
    let mut files = files.filter(|file| !file.as_ref().is_ok_and(is_reference));
    let batches = std::iter::from_fn(|| {
        Some(files.by_ref().take(FILES_AT_ONCE).collect::<Vec<_>>())
            .filter(|batch| !batch.is_empty())
    });
    let work = |batch: Vec<Result<ProjectFile, ReadError>>| -> Vec<Result<_, FixFault>> {
        batch.into_iter().map(|file| fixer.fix(&file?, &Progress::default())).collect()
    };
    let (mut totals, mut run, mut seen) =
        (FixTotals::default(), Originals::default().run(), HashSet::new());
    let ended = job::in_order(batches, work, |fixes| {
        for fix in fixes {
            match fix {
                Ok(fix)
                    if fix.correction.is_none()
                        && fix.impediment.is_none()
                        && !fix.leaves_damage() => {}
                // A file can be named twice, and a patch must have it once.
                Ok(fix)
                    if !fix.path.is_symlink()
                        && !seen.insert(fix.path.canonicalize().unwrap_or(fix.path.clone())) => {}
                Ok(fix) => totals.deal_with(&fix, args.write.then_some(&mut run), out)?,
                Err(fault) => totals.fail(fault),
            }
        }
        Ok(())
    });
    let files = count(totals.changed, "file");
    match run.folder() {
        Some(_) => note(&format!("fixed {files}. To take that back, run mojiscope fix --undo")),
        None if totals.changed > 0 && !args.write => {
            note(&format!("would fix {files}. To do it, pass --write"))
        }
        None => {}
    }
    match ended {
        // Whoever stopped reading has seen a change.
        Err(Failure::ClosedPipe) => Err(Failure::Found),
        Err(other) => Err(other),
        Ok(()) if totals.has_failed => Err(Failure::Reported),
        Ok(()) if totals.damaged > 0 || totals.changed > 0 && !args.write => Err(Failure::Found),
        Ok(()) => Ok(()),
    }
}

impl FixTotals {
    fn fail(&mut self, cause: impl ToString) {
        note(&cause.to_string());
        self.has_failed = true;
    }

    /// Writes it in the `run`, or else prints its patch.
    fn deal_with(
        &mut self,
        fix: &FileFix,
        run: Option<&mut FixRun>,
        out: &mut dyn Write,
    ) -> Result<(), Failure> {
        let name = fix.path.display();
        if let Some(correction) = &fix.correction {
            let verb = if run.is_some() { "fixed" } else { "would fix" };
            match run
                .map(|run| run.replace(&fix.path, correction.bytes.each_ref().map(Vec::as_slice)))
            {
                Some(Err(fault)) => {
                    let is_named = matches!(fault, KeepFault::File(..));
                    self.fail(if is_named {
                        fault.to_string()
                    } else {
                        format!("{name} is as it was: {fault}")
                    });
                    return Ok(());
                }
                Some(Ok(())) => {}
                None => print_patch(fix, correction, out)?,
            }
            note(&format!("{verb} {name}: {}", fix.changes().join(", ")));
            self.changed += 1;
        }
        if let Some(impediment) = &fix.impediment {
            let way_out = match impediment {
                Impediment::NotUtf8(_) | Impediment::NeedsUtf8(_) => {
                    ". To convert it, pass --to-utf8"
                }
                Impediment::DoubtfulEncoding(_) => ", so it is left. Name its --encoding",
                Impediment::Refused(_) => ", so it is left",
                Impediment::Link | Impediment::Wrapped | Impediment::NeedsOwnEncoding(_) => "",
            };
            note(&format!("{name}: {impediment}{way_out}"));
        }
        for left in &fix.remaining {
            let way_out = match left.first.problem {
                Problem::Lost if fix.offers.is_empty() && fix.restored.is_empty() => {
                    ". --history or --reference may bring it back"
                }
                _ => "",
            };
            note(&format!(
                "{name}:{}:{}: not fixed: {left}{way_out}",
                left.first.line, left.first.column
            ));
        }
        tell_offers(&name.to_string(), fix.offers.iter());
        self.damaged += u64::from(fix.leaves_damage());
        Ok(())
    }
}

/// A terminal gets the text, since it cannot show the bytes of another encoding.
fn print_patch(fix: &FileFix, correction: &Correction, out: &mut dyn Write) -> io::Result<()> {
    if io::stdout().is_terminal() && correction.charsets[0] == correction.charsets[1] {
        let texts =
            correction.bytes.each_ref().map(|bytes| correction.charsets[0].decode(bytes).text);
        if texts[0] != texts[1] {
            return patch(&fix.path, texts.each_ref().map(String::as_bytes), out);
        }
    }
    patch(&fix.path, correction.bytes.each_ref().map(Vec::as_slice), out)
}

fn undo(args: &args::FixArgs) -> Result<(), Failure> {
    let undone = Originals::default()
        .undo_last(&args.paths)
        .map_err(|fault| Failure::Unusable(fault.to_string()))?;
    if undone.is_empty() {
        note("there is nothing to undo");
    }
    undone.iter().for_each(|file| note(&file.to_string()));
    match () {
        () if undone.iter().any(|file| matches!(file, Undone::Failed(_))) => Err(Failure::Reported),
        () if undone.iter().any(|file| matches!(file, Undone::Left { .. })) => Err(Failure::Found),
        () => Ok(()),
    }
}
