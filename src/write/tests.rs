//! A container that only implements the trait is listed, detected, repaired and exported.

use std::fs;

use super::{ChangeLog, Folder, ItemOutcome, items_of, writer_of};
use crate::base::job::Progress;
use crate::identify::request::{Request, Target};
use crate::issues::members::Members;
use crate::issues::recipe::Replay;
use crate::issues::{Choices, Preset};
use crate::read::charset::Charset;
use crate::read::container::records::RecordCell;
use crate::read::container::{
    Container, ContainerFormat, Listing, MemberKind, Opener, Probe, StoredMember, StoredName,
};
use crate::read::error::ReadCause;
use crate::read::source::{self, Source};

const WIDTH: usize = 24;

/// A field that declares the encoding, and then records of two fields, all padded with spaces.
#[derive(Debug)]
struct FixedWidth;

impl ContainerFormat for FixedWidth {
    fn name(&self) -> &'static str {
        "table"
    }

    fn member_kind(&self) -> MemberKind {
        MemberKind::Sheet
    }

    fn recognises(&self, _: &Probe) -> bool {
        true
    }

    fn list(&self, source: &Source, listing: &mut Listing) -> Result<(), ReadCause> {
        let bytes = source.peek(source.whole());
        let content = Opener::of_records(source, move |records| {
            let (label, rows) = bytes.split_at(WIDTH);
            records.declared = Some(String::from_utf8_lossy(label.trim_ascii()).into());
            for row in rows.chunks(2 * WIDTH) {
                records.push(
                    row.chunks(WIDTH).map(|cell| RecordCell::Text(cell.trim_ascii().into())),
                )?;
            }
            Ok(())
        });
        listing.add(StoredMember::new(StoredName::Known("people".into()), source.len(), content))
    }
}

/// The encoding that it is read as, and its CSV.
fn exported(fields: &[&[u8]]) -> (Charset, String) {
    let padded =
        fields.iter().flat_map(|field| field.iter().chain([b' '; WIDTH].iter()).take(WIDTH));
    let source = source::of(padded.copied().collect::<Vec<_>>());
    let (container, progress) = (Container::new(source.clone(), &FixedWidth), &Progress::default());
    assert!(writer_of(&container).is_none());
    let members = Members::of(container, &Request::new(Target::Held(source)), progress);
    let request = members.find("people", progress).unwrap().request;
    let (folder, mut charsets) = (tempfile::tempdir().unwrap(), Vec::new());
    let choices = Choices::default().with_preset(Preset::CsvForPrograms);
    Folder {
        path: folder.path(),
        is_dry_run: false,
        splits_workbooks: false,
        splits_mail: false,
        compares_columns: false,
        takes_error_pages: false,
        skips_repair: false,
        allows_loss: false,
        name_charset: None,
        choose: &|opened| Replay { opened, choices: choices.clone(), mismatches: Vec::new() },
        remark: &|_| {},
        changes: &mut ChangeLog::default(),
        progress,
        report: &mut |report| {
            if let ItemOutcome::Text(done) = report.outcome {
                charsets.push(done.0.reader().charset());
            }
        },
    }
    .export(&items_of(&request).map(Result::unwrap).collect::<Vec<_>>());
    (charsets[0], fs::read_to_string(folder.path().join("people.csv")).unwrap())
}

#[test]
fn records_in_a_legacy_encoding_are_read_as_their_container_declares() {
    let (charset, csv) = exported(&[b"ibm866", b"name", b"note", b"\x88\xA2\xA0\xAD", b"a, \"b\""]);
    assert_eq!((charset.name(), &*csv), ("IBM866", "name,note\r\nИван,\"a, \"\"b\"\"\"\r\n"));
}

#[test]
fn records_that_contradict_their_declaration_are_detected_and_repaired() {
    let fields = ["windows-1252", "name", "town", "JosÃ©", "Málaga", "Zoë", "Köln"];
    let (charset, csv) = exported(&fields.map(str::as_bytes));
    assert_eq!((charset, &*csv), (Charset::UTF_8, "name,town\r\nJosé,Málaga\r\nZoë,Köln\r\n"));
}
