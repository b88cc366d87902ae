//! `fix` changes only the damage, and never loses an original.

use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};

use super::*;

const GARBLED: &str = "La crÃ¨me brÃ»lÃ©e est prÃªte\n";
const SOUND: &str = "La crème brûlée est prête\n";
const RUSSIAN: &str = "Свежий хлеб привозят каждое утро, а молоко и сыр только по пятницам.\n";

fn cyrillic(text: &str) -> Vec<u8> {
    encoding_rs::WINDOWS_1251.encode(text).0.into_owned()
}

fn wide(text: &str) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()
}

impl Shell {
    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn start(&self, args: &[&str]) -> Child {
        let mut command = Command::new(env!("CARGO_BIN_EXE_mojiscope"));
        command.current_dir(self.0.path()).env("XDG_STATE_HOME", self.path("state")).args(args);
        command.stderr(Stdio::null()).spawn().unwrap()
    }
}

/// Gives what the file becomes, once an undo has been seen to give it back.
#[track_caller]
fn fixed(name: &str, bytes: impl AsRef<[u8]>, flags: &[&str], code: i32) -> Vec<u8> {
    let shell = Shell::with(&[(name, bytes.as_ref())]);
    shell.run(&[&["fix", "--write", name], flags].concat()).says(code, "");
    let new = shell.read(name);
    assert_eq!(shell.run(&[&["fix", name], flags].concat()).out, "", "a second run has more to do");
    shell.run(&["fix", "--undo"]).ok();
    assert_eq!(shell.read(name), bytes.as_ref());
    new
}

#[test]
fn the_syntax_and_all_that_is_odd_but_no_damage_stay() {
    for (name, form) in [
        ("a.js", "\u{feff}// @\r\nlet a = 'x\u{a0}y\u{200b}e\u{301}';\rlet b = \"@\";"),
        ("a.csv", "Title\n\nid;a\r\n\"1\";@\n\n2;=1+1;\"@\"\n"),
        ("a.html", "<meta charset=utf8><P TITLE='@'>a&nbsp;&amp; @<!-- x -->"),
        ("a.json", "{ \"a\" :\"@\\/\\u00e9\", \"n\": 1.0 }"),
        ("a.yaml", "a:   >\n  @\n  b\n# @\n"),
        ("a.sql", "SET NAMES utf8mb4;\nINSERT INTO t VALUES (1,'@ \\'');\n"),
    ] {
        let [before, after] = [GARBLED, SOUND].map(|text| form.replace('@', text.trim_end()));
        assert_eq!(String::from_utf8(fixed(name, before, &[], 0)).unwrap(), after, "{name}");
    }
    let escaped = fixed("a.json", r#"["cr\u00c3\u00a8me br\u00c3\u00bbl\u00c3\u00a9e"]"#, &[], 0);
    assert_eq!(escaped, br#"["cr\u00e8me br\u00fbl\u00e9e"]"#);
}

#[test]
fn a_program_that_was_misread_whole_gets_its_signs_back_and_no_second_mark() {
    let form =
        |start, text, sign| format!("{start}// {text}show('{sign}');\na.replace('Ã©', 'e');\n");
    for mark in ["", "\u{feff}"] {
        let new = fixed("a.js", form(format!("{mark}ï»¿"), GARBLED, "â†’"), &[], 1);
        assert_eq!(String::from_utf8(new).unwrap(), form(mark.into(), SOUND, "→"));
    }
}

#[test]
fn bytes_that_cannot_be_read_stay_beside_a_repair() {
    let form = |text: &str| {
        let line = text.trim_end().as_bytes();
        [SOUND.repeat(30).as_bytes(), line, b" \xe2\x82 ", line, b"\n"].concat()
    };
    let new = fixed("a.md", form(GARBLED), &["--encoding", "utf-8"], 1);
    assert_eq!(new, form(SOUND));
}

#[test]
fn a_file_keeps_its_encoding_and_a_stray_part_takes_it() {
    assert_eq!(fixed("a.rc", wide(GARBLED), &[], 0), wide(SOUND));
    let mostly_legacy = [cyrillic(&RUSSIAN.repeat(5)), RUSSIAN.into()].concat();
    assert_eq!(fixed("a.txt", mostly_legacy, &[], 0), cyrillic(&RUSSIAN.repeat(6)));
    let mostly_utf8 = [RUSSIAN.repeat(5).into(), cyrillic(RUSSIAN)].concat();
    assert_eq!(fixed("a.txt", mostly_utf8, &[], 0), RUSSIAN.repeat(6).as_bytes());
    let appended = [b"target/\nbuild/\n".to_vec(), wide("node_modules/\r\n")].concat();
    assert_eq!(fixed("list", appended, &[], 0), b"target/\nbuild/\nnode_modules/\r\n");
}

#[test]
fn a_conversion_suits_what_reads_the_file() {
    let convert = |name, text: &str| fixed(name, cyrillic(text), &["--to-utf8"], 0);
    let page = |charset| format!("<meta charset=\"{charset}\"><p>{RUSSIAN}");
    assert_eq!(convert("a.html", &page("windows-1251")), page("utf-8").as_bytes());
    assert_eq!(convert("a.csv", RUSSIAN), RUSSIAN.as_bytes());
    assert_eq!(convert("a.ps1", RUSSIAN), format!("\u{feff}{RUSSIAN}").as_bytes());
    assert_eq!(convert("a.bat", RUSSIAN), cyrillic(RUSSIAN));
    assert_eq!(fixed("a.sh", "\u{feff}#!/bin/sh\n", &["--to-utf8"], 0), b"#!/bin/sh\n");
}

#[test]
fn a_marked_line_is_left_even_inside_a_longer_value() {
    let form = |text: &str| {
        let marked = GARBLED.replace('\n', concat!(" mojiscope", ": ignore\n"));
        format!("\"\"\"\n{text}{marked}{text}\"\"\"\n")
    };
    assert_eq!(fixed("a.py", form(GARBLED), &[], 0), form(SOUND).as_bytes());
}

#[test]
fn the_patch_has_each_file_once_under_a_name_that_git_takes() {
    let shell =
        Shell::with(&[("d/a \"b\".txt", format!("1\r\n{}", GARBLED.trim_end()).as_bytes())]);
    let patch = shell.run(&["fix", ".", "d"]).says(1, "would fix 1 file.").out;
    let [old, new] = [GARBLED, SOUND].map(|text| format!("{text}\\ No newline at end of file\n"));
    let name = r#"/d/a \"b\".txt""#;
    assert_eq!(patch, format!("--- \"a{name}\n+++ \"b{name}\n@@ -1,2 +1,2 @@\n 1\r\n-{old}+{new}"));
    assert!(!shell.path("state").exists());
}

#[test]
fn what_cannot_be_replaced_safely_is_named_and_the_rest_is_done() {
    let names = ["locked.txt", "twin.txt", "far/real.txt", "plain.txt"];
    let shell = Shell::with(&names.map(|name| (name, GARBLED.as_bytes())));
    fs::set_permissions(shell.path("locked.txt"), fs::Permissions::from_mode(0o444)).unwrap();
    fs::hard_link(shell.path("twin.txt"), shell.path("far/twin.txt")).unwrap();
    symlink("far/real.txt", shell.path("link.txt")).unwrap();
    let ran = shell.run(&["fix", "--write", "locked.txt", "twin.txt", "link.txt", "plain.txt"]);
    ran.says(2, "locked.txt: it is read-only")
        .says(2, "hard links")
        .says(2, "link.txt: it is a link");
    assert_eq!(names.map(|name| shell.read(name) == SOUND.as_bytes()), [false, false, false, true]);
    assert!(shell.path("link.txt").is_symlink());
}

#[test]
fn an_undo_gives_back_the_last_run_and_spares_later_work() {
    let shell = Shell::with(&["a.txt", "b.txt", "c.txt"].map(|name| (name, GARBLED.as_bytes())));
    let odd = shell.0.path().join(std::ffi::OsStr::from_bytes(b"caf\xe9\n.txt"));
    let has_odd_name = fs::write(&odd, GARBLED).is_ok();
    shell.run(&["fix", "--undo"]).says(0, "nothing to undo");
    shell.run(&["fix", "--write", "a.txt"]).ok();
    // The second of these changes nothing, and leaves the kept originals alone.
    (0..2).for_each(|_| drop(shell.run(&["fix", "--write", "."]).ok()));
    fs::write(shell.path("c.txt"), "new work").unwrap();
    for _ in 0..2 {
        shell.run(&["fix", "--undo"]).says(1, "c.txt, which was edited");
        assert_eq!(
            ["a.txt", "b.txt", "c.txt"].map(|name| shell.read(name)),
            [SOUND, GARBLED, "new work"].map(str::as_bytes)
        );
    }
    assert!(!has_odd_name || fs::read(odd).unwrap() == GARBLED.as_bytes());
    shell.run(&["fix", "--undo", "a.txt"]).ok();
    assert_eq!(shell.read("a.txt"), GARBLED.as_bytes());
}

#[test]
fn each_undo_of_a_path_goes_back_one_run() {
    let first = cyrillic("Свежий хлеб привозят каждое утро, а молоко в Caf? Lumi?re.\n");
    let older = "Свежий хлеб привозят каждое утро, а молоко в Café Lumière.\n".as_bytes();
    let shell = Shell::with(&[("a.txt", &first), ("old.txt", older)]);
    shell.run(&["fix", "--write", "--to-utf8", "a.txt"]);
    let second = shell.read("a.txt");
    assert_ne!(second, first);
    shell.run(&["fix", "--write", "--reference=old.txt", "a.txt"]).ok();
    assert_ne!(shell.read("a.txt"), second);
    for expected in [&second, &first, &first] {
        shell.run(&["fix", "--undo", "a.txt"]).ok();
        assert_eq!(&shell.read("a.txt"), expected);
    }
}

#[test]
fn originals_are_private_versioned_and_checked() {
    let shell = Shell::with(&[("a.txt", GARBLED.as_bytes())]);
    shell.run(&["fix", "--write", "a.txt"]).ok();
    let kept = |name| shell.path("state/mojiscope/originals").join(name);
    for name in ["", "1", "1/1.original", "1/1.json"] {
        assert_eq!(fs::metadata(kept(name)).unwrap().permissions().mode() & 0o077, 0, "{name}");
    }
    shell.run(&["fix", "--write", "--no-ignore", "."]).says(2, "an original that Mojiscope keeps");
    fs::write(kept("1/1.original"), "other").unwrap();
    shell.run(&["fix", "--undo"]).says(2, "is damaged");
    fs::write(kept("1/1.json"), r#"{"version": 2}"#).unwrap();
    shell.run(&["fix", "--undo"]).says(2, "newer Mojiscope");
    assert_eq!(shell.read("a.txt"), SOUND.as_bytes());
}

#[test]
fn only_runs_that_are_old_and_not_among_the_last_ten_are_pruned() {
    let shell = Shell::with(&[("a.txt", GARBLED.as_bytes())]);
    let run = |number: u64| shell.path(&format!("state/mojiscope/originals/{number}"));
    for number in 1..=12 {
        fs::create_dir_all(run(number)).unwrap();
        let days = if number == 2 { 29 } else { 31 };
        let then = std::time::SystemTime::now() - std::time::Duration::from_secs(days * 86_400);
        fs::File::open(run(number)).unwrap().set_modified(then).unwrap();
    }
    shell.run(&["fix", "--write", "a.txt"]).ok();
    assert_eq!((1..=13).filter(|&number| !run(number).exists()).collect::<Vec<_>>(), [1]);
}

#[test]
fn an_edit_between_reading_and_writing_is_kept() {
    let shell =
        Shell::with(&[("a.txt", GARBLED.as_bytes()), ("state/mojiscope/originals/.ignore", b"")]);
    let lock = fs::File::open(shell.path("state/mojiscope/originals/.ignore")).unwrap();
    lock.lock().unwrap();
    // The note on the missing file comes once both have been read, and the write then waits for the lock.
    let mut command = Command::new(env!("CARGO_BIN_EXE_mojiscope"));
    command.current_dir(shell.0.path()).env("XDG_STATE_HOME", shell.path("state"));
    let mut child =
        command.args(["fix", "--write", "gone", "a.txt"]).stderr(Stdio::piped()).spawn().unwrap();
    std::io::Read::read_exact(child.stderr.as_mut().unwrap(), &mut [0]).unwrap();
    fs::write(shell.path("a.txt"), "new work").unwrap();
    drop(lock);
    Ran::from(child.wait_with_output().unwrap()).says(2, "another program changed it");
    assert_eq!(shell.read("a.txt"), b"new work");
    shell.run(&["fix", "--undo"]).says(0, "nothing to undo");
}

fn many_files() -> (Shell, Vec<String>) {
    let names: Vec<_> = (0..24).map(|number| format!("src/{number:02}.txt")).collect();
    let text = GARBLED.repeat(50);
    let files: Vec<_> = names.iter().map(|name| (name.as_str(), text.as_bytes())).collect();
    (Shell::with(&files), names)
}

#[test]
fn a_kill_leaves_each_file_whole_and_its_original_at_hand() {
    let (shell, names) = many_files();
    let [old, new] = [GARBLED, SOUND].map(|text| text.repeat(50).into_bytes());
    // Each step of a replacement shows by a file, and the kill follows as soon as that is seen.
    for (run, step) in
        (1..).zip(["2.original", "3.unfinished", "4.json", "5.json", "9.original", "12.json"])
    {
        let mut child = shell.start(&["fix", "--write", "src"]);
        let signs = [step, "13.original"]
            .map(|own| shell.path(&format!("state/mojiscope/originals/{run}/{own}")));
        while !signs.iter().any(|sign| sign.exists()) && child.try_wait().unwrap().is_none() {}
        child.kill().unwrap();
        child.wait().unwrap();
        assert_eq!(shell.read(&names[0]), new);
        assert!(names.iter().all(|name| [&old, &new].contains(&&shell.read(name))), "{step}");
        shell.run(&["fix", "--undo"]).ok();
        assert!(names.iter().all(|name| shell.read(name) == old), "{step}");
        assert_eq!(fs::read_dir(shell.path("src")).unwrap().count(), names.len(), "{step}");
    }
}

#[test]
fn two_runs_at_once_take_turns() {
    let (shell, names) = many_files();
    let children = [(); 2].map(|()| shell.start(&["fix", "--write", "src"]));
    assert_eq!(children.map(|mut child| child.wait().unwrap().code()), [Some(0); 2]);
    assert!(names.iter().all(|name| shell.read(name) == SOUND.repeat(50).as_bytes()));
    shell.run(&["fix", "--undo"]).ok();
    assert!(names.iter().all(|name| shell.read(name) == GARBLED.repeat(50).as_bytes()));
}

#[cfg(target_os = "linux")]
#[test]
fn with_no_room_for_the_original_or_for_the_new_file_nothing_changes() {
    // The limit is 2,048 bytes. The second file is below it only until it is converted.
    let files =
        [("a.txt", GARBLED.repeat(90).into_bytes()), ("b.txt", cyrillic(&RUSSIAN.repeat(25)))];
    let shell = Shell::with(&[
        (files[0].0, &files[0].1),
        (files[1].0, &files[1].1),
        ("c.txt", GARBLED.as_bytes()),
    ]);
    let ran = shell.script("ulimit -f 4; XDG_STATE_HOME=$PWD/state $0 fix --write --to-utf8 .");
    ran.says(2, "a.txt is as it was").says(2, "cannot write ./b.txt");
    assert!(files.iter().all(|(name, bytes)| shell.read(name) == *bytes));
    assert_eq!(shell.read("c.txt"), SOUND.as_bytes());
    assert_eq!(shell.names(), ["a.txt", "b.txt", "c.txt", "state"]);
    assert_eq!(shell.run(&["fix", "--undo"]).ok().err.lines().count(), 1);
}
