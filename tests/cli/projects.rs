//! `check` and `fix` in a repository: which files they take, and what `check` says about code.

use super::*;

const GARBLED: &[u8] = "La crÃ¨me brÃ»lÃ©e est prÃªte\n".as_bytes();
const LEGACY: &[u8] =
    b"# La cr\xe8me br\xfbl\xe9e est pr\xeate, et le g\xe2teau est d\xe9j\xe0 servi.\n";

/// The file and the kind of each finding.
fn found(shell: &Shell, args: &[&str]) -> Vec<String> {
    let findings = shell.run(&[&["check", "--json"], args].concat()).json();
    let line = |own: &Value| {
        format!("{} {}", own["path"], own["kind"]).replace('"', "").replace("\\\\", "/")
    };
    findings.iter().map(|own| line(own).replace("./", "")).collect()
}

#[test]
fn both_take_what_git_would_track_and_the_rules_allow() {
    let marked = [GARBLED.trim_ascii(), concat!(" mojiscope", ": ignore").as_bytes()].concat();
    let shell = Shell::with(&[
        (".git/notes", GARBLED),
        (".github/a.md", GARBLED),
        (".gitignore", b"out/\n"),
        ("mojiscope.toml", b"exclude = ['vendor/', '*.snap']\nskip = ['invisible']\n"),
        ("out/a.txt", GARBLED),
        ("src/a.snap", GARBLED),
        ("src/data.bin", &[GARBLED, b"\0\x07", GARBLED].concat()),
        ("src/hidden.txt", "a\u{200b}b".as_bytes()),
        ("src/marked.txt", &marked),
        ("vendor/a.txt", GARBLED),
    ]);
    assert_eq!(found(&shell, &["."]), [".github/a.md mojibake"]);
    assert_eq!(shell.run(&["fix", "."]).out.matches("+++ ").collect::<Vec<_>>().len(), 1);
    assert_eq!(found(&shell, &["--no-ignore", "."]).len(), 2);
    // A hook names every file that is staged.
    assert_eq!(found(&shell, &["vendor/a.txt", "src/a.snap", "out/a.txt"]), ["out/a.txt mojibake"]);
    shell.run(&["fix", "vendor/a.txt", "src"]).ok();
    shell.run(&["check", "vendor"]).says(0, "nothing was checked in vendor");
}

#[test]
fn a_mistake_in_the_rules_stops_their_files() {
    for (rules, cause) in [
        ("\nexlude = []", "line 2: unknown field `exlude`"),
        ("skip = ['mojibak']", "unknown kind `mojibak`"),
        ("version = 2\nnew = 1", "newer Mojiscope"),
    ] {
        let shell = Shell::with(&[("mojiscope.toml", rules.as_bytes()), ("d/a.txt", GARBLED)]);
        assert_eq!(shell.run(&["fix", "--write", "."]).says(2, cause).err.lines().count(), 1);
        assert_eq!(shell.read("d/a.txt"), GARBLED);
    }
}

#[test]
fn the_rules_can_skip_repair_and_require_utf8() {
    let rules = b"skip = ['mojibake']\nrequire-utf8 = true\n";
    let shell = Shell::with(&[("mojiscope.toml", rules), ("a.txt", GARBLED), ("b.txt", LEGACY)]);
    assert_eq!(found(&shell, &["."]), ["b.txt build"]);
    shell.run(&["fix", "--write", "."]).says(1, "b.txt: it is in windows-1252");
    assert_eq!([shell.read("a.txt"), shell.read("b.txt")], [GARBLED, LEGACY]);
    shell.run(&["fix", "--write", "--to-utf8", "."]).ok();
    shell.run(&["check", "a.txt", "b.txt"]).ok();
}

#[test]
fn what_breaks_a_build_is_found() {
    let wide: Vec<_> = "\u{feff}print(1)\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    let shell = Shell::with(&[
        ("a.py", &wide),
        ("b.py", LEGACY),
        ("c.rs", LEGACY),
        ("d", "\u{feff}#!/bin/sh\n".as_bytes()),
        ("fine.c", LEGACY),
        ("fine.py", &[b"# coding: latin-1\n", LEGACY].concat()),
        ("fine.rs", "\u{feff}#![no_std]\n".as_bytes()),
    ]);
    assert_eq!(found(&shell, &["."]), ["a.py build", "b.py build", "c.rs build", "d build"]);
}

#[test]
fn code_is_spared_what_it_has_on_purpose() {
    let table: String = ('\u{2002}'..='\u{200A}').map(|space| format!("{space} space\n")).collect();
    let shell = Shell::with(&[
        (
            "meant.rs",
            "let a = ['\u{200b}', '\u{202e}', '\u{fffd}', \"e\u{301}\", \"9\u{a0}km\"];\n"
                .as_bytes(),
        ),
        ("slips.js", "let\u{a0}a = 'pass\u{200b}word';\nlet\u{a0}b = '\u{202e} }';\n".as_bytes()),
        ("table.txt", table.as_bytes()),
    ]);
    assert_eq!(
        found(&shell, &["."]),
        ["slips.js invisible", "slips.js bidi", "table.txt invisible"]
    );
    assert_eq!(shell.run(&["check", "--json", "."]).json()[0]["count"], 3);
    assert_eq!(found(&shell, &["--all", "meant.rs"]).len(), 5);
    shell.run(&["fix", "."]).ok();
}

#[test]
fn a_file_of_code_gets_one_line_for_each_kind() {
    let shell = Shell::with(&[("a.c", &GARBLED.repeat(3))]);
    let listed = shell.run(&["check", "a.c"]).out;
    assert!(
        listed.lines().count() == 1 && listed.ends_with("(and 2 more) [mojibake]\n"),
        "{listed}"
    );
    assert_eq!(found(&shell, &["a.c"]).len(), 3);
}

#[test]
fn findings_go_on_a_pull_request() {
    let shell = Shell::with(&[("d/a, 5%.txt", GARBLED), ("e.txt", "\n a\u{200b}b".as_bytes())]);
    let commands = shell.run(&["check", "--format=github", "."]).says(1, "").out;
    assert!(commands.starts_with("::error file=d/a%2C 5%25.txt,line=1,col=6,title="), "{commands}");
    assert!(commands.contains("\n::warning file=e.txt,line=2,col=3,"), "{commands}");
    let results = |args: &[&str], code| {
        let log = shell.run(&[&["check", "--format=sarif"], args].concat()).says(code, "").out;
        serde_json::from_str::<Value>(&log).unwrap()["runs"][0]["results"]
            .as_array()
            .unwrap()
            .clone()
    };
    let all = results(&["."], 1);
    assert_eq!([&all[0]["ruleId"], &all[1]["level"]], ["mojibake", "warning"]);
    assert_eq!(
        all[0]["locations"][0]["physicalLocation"]["artifactLocation"]["uri"],
        "d/a%2C%205%25.txt"
    );
    assert!(results(&["missing"], 2).is_empty());
}

#[cfg(unix)]
#[test]
fn a_folder_export_names_what_it_leaves_out() {
    let shell = Shell::with(&[("in/a.txt", b"a"), ("in/d/.env", b"a"), ("in/.git/x/HEAD", b"a")]);
    std::os::unix::fs::symlink("a.txt", shell.0.path().join("in/link")).unwrap();
    let ran = shell.run(&["export", "in", "--out-dir", "out"]).says(0, "1 written, 3 skipped");
    ran.says(0, "in/d/.env: it is hidden").says(0, "in/.git: it").says(0, "in/link: it is a link");
}
