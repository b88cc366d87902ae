//! Files land whole, together, and no more open than their sources.

use std::os::unix::fs::PermissionsExt;

use super::containers::archive;
use super::*;

const TABLE: &str = "id,name\n1,JosÃ©\n";

impl Shell {
    fn mode(&self, name: &str) -> u32 {
        fs::metadata(self.0.path().join(name)).unwrap().permissions().mode() & 0o777
    }
}

#[test]
fn nothing_lands_if_the_list_of_changes_cannot() {
    let zipped = archive(&[("cafÃ©.txt", b"tea")]);
    let files: [(&str, &[u8]); 4] = [
        ("a.csv", TABLE.as_bytes()),
        ("a.eml", b"Subject: caf\xe9\n\n"),
        ("a.zip", &zipped),
        ("old.zip", b"old"),
    ];
    let shell = Shell::with(&files);
    shell.run(&["export", "a.csv", "--no-repair", "-o", "a.xlsx"]).ok();
    for words in [
        "a.csv -o old.zip",
        "a.eml -o old.zip",
        "a.zip -o old.zip",
        "a.xlsx -o b.xlsx",
        "a.zip --out-dir .",
        "a.csv",
    ] {
        let ran = shell.script(&format!("$0 export {words} --changes /dev/full"));
        assert_eq!(ran.says(2, "no file has changed").out, "", "{words}");
        assert_eq!(shell.names(), ["a.csv", "a.eml", "a.xlsx", "a.zip", "old.zip"]);
        assert_eq!(shell.read("old.zip"), b"old");
    }
}

#[test]
fn a_closed_pipe_is_a_failure_if_a_list_was_to_go_with_it() {
    let table = format!("{TABLE}{}", "2,Ana\n".repeat(40_000));
    let shell = Shell::with(&[("a.csv", table.as_bytes()), ("list.csv", b"old")]);
    let piped =
        |flags| shell.script(&format!("($0 export a.csv {flags}; echo exit $? >&2) | true"));
    piped("--changes list.csv").says(0, "exit 2");
    assert_eq!(shell.read("list.csv"), b"old");
    piped("").says(0, "exit 0");
}

#[test]
fn every_subcommand_says_that_its_output_was_lost() {
    let shell = Shell::with(&[("a.csv", TABLE.as_bytes()), ("a.zip", &archive(&[("a", b"a")]))]);
    for words in [
        "check a.csv",
        "detect a.csv missing.csv",
        "chars a.csv",
        "clients a.csv",
        "export a.csv",
        "list a.zip",
        "repair tea",
        "completions bash",
        "--help",
    ] {
        let ran = shell.script(&format!("$0 {words} > /dev/full")).says(2, "the disk is full");
        assert_eq!(ran.err.matches("the disk is full").count(), 1, "{words}");
    }
}

#[test]
fn a_limit_on_file_size_leaves_no_draft() {
    let shell = Shell::with(&[("a.txt", "tea\n".repeat(40_000).as_bytes())]);
    let script = "ulimit -f 64; exec env --default-signal $0 export a.txt -o b.txt";
    shell.script(script).says(2, "cannot write b.txt");
    assert_eq!(shell.names(), ["a.txt"]);
}

#[test]
fn a_copy_runs_if_its_source_does_and_is_as_private() {
    let shell = Shell::with(&[
        ("in/run.sh", b"#!/bin/sh\n"),
        ("in/pay.csv", TABLE.as_bytes()),
        ("in/own/a.txt", b"tea"),
        ("out/pay.csv", b"from an earlier run"),
    ]);
    let script = "umask 022; chmod 755 in/run.sh; chmod 600 in/pay.csv; chmod 700 in/own
        $0 export in --out-dir out --changes list.csv && $0 export in/pay.csv -o one.xlsx";
    shell.script(script).ok();
    assert_eq!(
        ["out/run.sh", "out/pay.csv", "out/own", "list.csv", "one.xlsx"]
            .map(|name| shell.mode(name)),
        [0o755, 0o600, 0o700, 0o600, 0o600]
    );
}

#[test]
fn a_member_has_its_own_mode_within_that_of_its_archive() {
    let mut writer = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (name, mode) in [("run.sh", 0o4755), ("key.txt", 0o600)] {
        let options = zip::write::SimpleFileOptions::default().unix_permissions(mode);
        writer.start_file(name, options).unwrap();
    }
    let shell = Shell::with(&[("a.zip", &writer.finish().unwrap().into_inner())]);
    let script = "umask 022; chmod 644 a.zip; $0 export a.zip --out-dir open
        chmod 600 a.zip; $0 export a.zip --out-dir own";
    shell.script(script).ok();
    assert_eq!(
        ["open/run.sh", "open/key.txt", "own/run.sh"].map(|name| shell.mode(name)),
        [0o755, 0o600, 0o700]
    );
}
