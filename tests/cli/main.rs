//! The command line, through the real binary.

mod batches;
mod check;
mod combining;
mod containers;
mod dbase;
mod encodings;
mod evidence;
mod exercises;
mod export;
#[cfg(target_os = "linux")]
mod faults;
mod finishing;
#[cfg(unix)]
mod fix;
mod inspect;
mod kinds;
#[cfg(target_os = "linux")]
mod landing;
mod mail;
mod mending;
mod pages;
mod projects;
mod reading;
mod released;
mod reports;
mod responses;
mod restoring;
mod signatures;
mod sizes;
mod sparse_sheets;
mod workbooks;

use std::fs;

use assert_cmd::cargo::cargo_bin_cmd;
use serde_json::Value;

struct Shell(tempfile::TempDir);

struct Ran {
    code: i32,
    out: String,
    err: String,
}

impl Shell {
    fn with(files: &[(&str, &[u8])]) -> Self {
        let folder = tempfile::tempdir().unwrap();
        for (name, bytes) in files {
            let path = folder.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, bytes).unwrap();
        }
        Self(folder)
    }

    fn run(&self, args: &[&str]) -> Ran {
        self.pipe(b"", args)
    }

    fn pipe(&self, stdin: &[u8], args: &[&str]) -> Ran {
        let mut command = cargo_bin_cmd!("mojiscope");
        command.current_dir(self.0.path()).env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
        command.env("XDG_STATE_HOME", self.0.path().join("state"));
        Ran::from(command.args(args).write_stdin(stdin).output().unwrap())
    }

    fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.0.path().join(name)).unwrap()
    }
}

impl From<std::process::Output> for Ran {
    fn from(output: std::process::Output) -> Self {
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self {
            code: output.status.code().unwrap(),
            out: text(output.stdout),
            err: text(output.stderr),
        }
    }
}

impl Ran {
    #[track_caller]
    fn ok(self) -> Self {
        assert_eq!(self.code, 0, "{}", self.err);
        self
    }

    #[track_caller]
    fn says(self, code: i32, words: &str) -> Self {
        assert!(self.code == code && self.err.contains(words), "exit {}: {}", self.code, self.err);
        self
    }

    fn json(&self) -> Vec<Value> {
        self.out.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }
}

#[cfg(all(target_os = "linux", feature = "gui"))]
#[test]
fn with_no_display_the_cause_is_named() {
    Shell::with(&[]).run(&[]).says(2, "there is no display");
}

#[test]
fn completions_and_man_pages_know_the_flags() {
    let shell = Shell::with(&[("taken", b"")]);
    for name in ["bash", "zsh", "fish", "powershell"] {
        assert!(shell.run(&["completions", name]).ok().out.contains("allow-loss"), "{name}");
    }
    shell.run(&["manual", "man"]).ok();
    let page = String::from_utf8(shell.read("man/mojiscope-export.1")).unwrap();
    assert!(page.contains(r"\-\-allow\-loss"));
    shell.run(&["manual", "taken"]).says(2, "cannot write taken");
}
