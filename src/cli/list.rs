//! `mojiscope list`.

use std::io::Write;

use serde::Serialize;

use super::terminal::{json_line, note};
use super::{Failure, args};
use crate::base::job::Progress;
use crate::issues::members::{ListedMember, Members};
use crate::read::charset::Charset;
use crate::text::unicode::inert;

#[derive(Serialize)]
struct MemberLine<'a> {
    index: usize,
    name: &'a str,
    encoding: Option<Charset>,
    subject: Option<&'a str>,
    /// A sheet that its spreadsheet does not show.
    hidden: bool,
    /// That of a response.
    status: Option<u16>,
    /// Why it cannot be read.
    error: Option<String>,
}

pub(super) fn run(args: &args::ListArgs, out: &mut dyn Write) -> Result<(), Failure> {
    let progress = Progress::default();
    let members = args.read.naming(Members::open(&args.read.request_for(&args.file)?, &progress)?);
    if !members.unlabelled_names.is_empty() {
        note(&format!(
            "read the names as {}. To choose, name the --name-encoding",
            members.name_charset
        ));
    }
    let (mut written, mut has_failed) = (Ok(()), false);
    let listed = members.each(
        &progress,
        |ListedMember { index, name, subject, is_hidden, request, .. }| {
            let opened = request.open(&progress).inspect_err(|error| note(&error.to_string()));
            has_failed |= opened.is_err();
            let encoding = opened
                .as_ref()
                .ok()
                .filter(|opened| opened.not_text().is_none())
                .map(|opened| opened.reader.charset());
            let line = MemberLine {
                index,
                name: &name,
                encoding,
                subject: subject.as_deref(),
                hidden: is_hidden,
                status: opened
                    .as_ref()
                    .ok()
                    .and_then(|opened| Some(opened.document.input.hops.last()?.status)),
                error: opened.err().map(|error| error.cause.to_string()),
            };
            written = if args.json { json_line(out, &line) } else { print(&line, out) };
            written.is_ok()
        },
    );
    written?;
    super::tell_of_other_records(&members, &listed?);
    if has_failed { Err(Failure::Reported) } else { Ok(()) }
}

fn print(line: &MemberLine, out: &mut dyn Write) -> std::io::Result<()> {
    let reading = line
        .encoding
        .map_or(if line.error.is_some() { "unreadable" } else { "not text" }, Charset::name);
    let remark = (line.subject.map(inert))
        .or(line.hidden.then(|| "hidden".into()))
        .or(line.status.filter(|status| *status >= 300).map(|status| format!("status {status}")));
    let remark = remark.map(|remark| format!("  ({remark})")).unwrap_or_default();
    writeln!(out, "{:>4}  {reading:<14} {}{remark}", line.index, inert(line.name))
}
