//! `mojiscope check --summary`.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::SpooledTempFile;

use super::Failure;
use super::terminal::{json_line, note};
use crate::report::causes::Party;
use crate::report::phrase::{count, number};
use crate::report::summary::{
    FileStanding, Grade, ListedCause, SummaryRow, TextAddress, sort_groups,
};
use crate::text::unicode::inert;
use crate::write;

/// The texts with one cause.
struct Share {
    texts: usize,
    /// Of the first, as are the rest.
    name: String,
    shown: Option<String>,
    remedy: Option<(Party, String)>,
}

pub(super) struct Summariser<'a> {
    prints_rows: bool,
    /// Where the CSV goes, and its rows so far.
    table: Option<(&'a Path, SpooledTempFile)>,
    shares: BTreeMap<ListedCause, Share>,
    by_host: BTreeMap<String, u64>,
    by_grade: BTreeMap<Grade, usize>,
}

impl<'a> Summariser<'a> {
    pub fn new(prints_rows: bool, table: Option<&'a Path>) -> Self {
        let table = table.map(|path| (path, tempfile::spooled_tempfile(4 << 20)));
        let (shares, by_host, by_grade) = Default::default();
        Self { prints_rows, table, shares, by_host, by_grade }
    }

    pub fn add(
        &mut self,
        address: &TextAddress,
        standing: &FileStanding,
        out: &mut dyn Write,
    ) -> io::Result<()> {
        let row = SummaryRow::new(address, standing);
        if self.prints_rows {
            json_line(out, &row)?;
        }
        if let Some((_, rows)) = &mut self.table {
            rows.write_all(row.csv_line().as_bytes())?;
        }
        *self.by_grade.entry(standing.worst().grade).or_default() += 1;
        address.host.iter().for_each(|host| *self.by_host.entry(host.clone()).or_default() += 1);
        for fault in standing.faults.iter().filter(|fault| fault.grade < Grade::Unchecked) {
            let first = || Share {
                texts: 0,
                name: address.name.clone(),
                shown: fault.shown(),
                remedy: fault.remedy.clone(),
            };
            self.shares.entry(ListedCause::of(fault, address)).or_insert_with(first).texts += 1;
        }
        Ok(())
    }

    /// `sources` are the files that were read.
    pub fn end(mut self, sources: &[PathBuf], out: &mut dyn Write) -> Result<(), Failure> {
        let (all, noun) = (self.by_grade.values().sum::<usize>() as u64, self.noun());
        if let Some((path, rows)) = &mut self.table {
            io::Seek::rewind(rows)?;
            let heading = SummaryRow::csv_heading();
            let mut text = io::Read::chain(heading.as_bytes(), rows);
            write::save_about(&mut text, path, sources.iter().map(PathBuf::as_path))?;
            note(&format!("wrote {} to {}", count(all, "row"), path.display()));
        }
        let is_table_printed = self.table.is_some_and(|(path, _)| path == Path::new("-"));
        if self.prints_rows || is_table_printed || all == 0 {
            return Ok(());
        }
        let mut shares: Vec<_> = self.shares.iter().collect();
        sort_groups(&mut shares, |(cause, share)| (cause, share.texts));
        for of_host in shares.chunk_by(|one, next| one.0.host == next.0.host) {
            match &of_host[0].0.host {
                Some(host) => {
                    writeln!(out, "{} ({})", inert(host), count(self.by_host[host], noun))?
                }
                None if !self.by_host.is_empty() => writeln!(out, "files")?,
                None => {}
            }
            for (cause, Share { texts, name, shown, remedy }) in of_host {
                writeln!(out, "{:>7}  {}", number(*texts as u64), inert(&cause.title))?;
                let shown = shown.as_ref().map(|shown| format!(", {shown}")).unwrap_or_default();
                writeln!(out, "{:9}such as {}", "", inert(&format!("{name}{shown}")))?;
                if let Some((party, fix)) = remedy {
                    writeln!(out, "{:9}fix in {}: {}", "", party.noun(), inert(fix))?;
                }
            }
            writeln!(out)?;
        }
        let clauses: Vec<_> =
            self.by_grade.iter().map(|(grade, &texts)| grade.clause(texts)).collect();
        Ok(writeln!(out, "Of {}, {}.", count(all, noun), clauses.join(", "))?)
    }

    fn noun(&self) -> &'static str {
        let all = self.by_grade.values().sum::<usize>() as u64;
        match self.by_host.values().sum::<u64>() {
            0 => "file",
            responses if responses == all => "response",
            _ => "text",
        }
    }
}
