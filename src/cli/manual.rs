//! `mojiscope completions` and `mojiscope manual`, both made from the flags themselves.

use std::io::Write;
use std::path::Path;

use clap::CommandFactory;
use clap_complete::Shell;

use super::Failure;
use super::args::Cli;
use crate::report::phrase;

pub(super) fn completions(shell: Shell, out: &mut dyn Write) -> Result<(), Failure> {
    // The generator panics when a write fails.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "mojiscope", &mut script);
    Ok(out.write_all(&script)?)
}

pub(super) fn pages(folder: &Path) -> Result<(), Failure> {
    let written = std::fs::create_dir_all(folder)
        .and_then(|()| clap_mangen::generate_to(Cli::command(), folder));
    written.map_err(|error| {
        Failure::Unusable(format!("cannot write {}: {}", folder.display(), phrase::cause(&error)))
    })
}
