//! What the machine can do to us.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{MetadataExt, PermissionsExt, chown, symlink};
use std::process::{Command, Stdio};

use super::*;

const BINARY: &str = env!("CARGO_BIN_EXE_mojiscope");

impl Shell {
    /// In the script, `$0` is the binary.
    pub fn script(&self, script: &str) -> Ran {
        Ran::from(
            Command::new("sh")
                .current_dir(self.0.path())
                .args(["-c", script, BINARY])
                .output()
                .unwrap(),
        )
    }

    pub fn names(&self) -> Vec<String> {
        let entries = fs::read_dir(self.0.path()).unwrap();
        let mut names: Vec<_> = entries
            .map(|entry| entry.unwrap().file_name().to_string_lossy().into_owned())
            .collect();
        names.sort();
        names
    }
}

#[test]
fn a_disk_that_fills_halfway_leaves_the_destination_as_it_was() {
    let shell = Shell::with(&[
        ("in.csv", "tea,1\n".repeat(40_000).as_bytes()),
        ("out.csv", b"old"),
        ("out.xlsx", b"old"),
    ]);
    for name in ["out.csv", "out.xlsx"] {
        let ran = shell
            .script(&format!("trap '' XFSZ; ulimit -f 64; exec $0 export in.csv -o {name}"))
            .says(2, &format!("cannot write {name}"));
        assert!(!ran.err.contains("panicked"), "{}", ran.err);
        assert_eq!(shell.read(name), b"old");
    }
    assert_eq!(shell.names(), ["in.csv", "out.csv", "out.xlsx"]);
}

#[test]
fn an_export_that_is_cancelled_or_killed_leaves_the_destination_as_it_was() {
    for (signal, code) in [("INT", Some(130)), ("TERM", None), ("HUP", None), ("KILL", None)] {
        let shell = Shell::with(&[("out.txt", b"old")]);
        fs::File::create(shell.0.path().join("in.txt")).unwrap().set_len(1 << 33).unwrap();
        // The tests may have been started with a signal ignored.
        let mut command = Command::new("env");
        command.current_dir(shell.0.path()).args([
            "--default-signal",
            BINARY,
            "export",
            "--encoding=latin1",
            "in.txt",
            "-o",
            "out.txt",
        ]);
        let mut export = command.stderr(Stdio::null()).spawn().unwrap();
        while shell.names().len() == 2 && export.try_wait().unwrap().is_none() {
            std::thread::yield_now();
        }
        shell.script(&format!("kill -{signal} {}", export.id())).ok();
        assert_eq!((export.wait().unwrap().code(), shell.read("out.txt")), (code, b"old".into()));
        assert!(
            signal == "KILL" || shell.names().len() == 2,
            "a cancelled export removes its draft"
        );
    }
}

#[test]
fn a_link_stays_a_link_a_device_is_written_to_and_a_read_only_file_is_not() {
    let shell =
        Shell::with(&[("in.txt", b"caf\xe9"), ("real.txt", b"old"), ("locked.txt", b"old")]);
    let path = |name| shell.0.path().join(name);
    symlink("real.txt", path("link.txt")).unwrap();
    shell.run(&["export", "in.txt", "-o", "link.txt"]).ok();
    assert!(path("link.txt").is_symlink() && shell.read("real.txt") == "café".as_bytes());
    fs::set_permissions(path("locked.txt"), fs::Permissions::from_mode(0o444)).unwrap();
    shell.run(&["export", "in.txt", "-o", "locked.txt"]).says(2, "read-only");
    assert_eq!(shell.read("locked.txt"), b"old");
    shell.run(&["export", "in.txt", "-o", "/dev/null"]).ok();
    assert!(!std::path::Path::new("/dev/null").is_file());
}

#[test]
fn a_closed_pipe_ends_each_command_quietly() {
    let shell = Shell::with(&[("in.txt", "a\u{200b}\n".repeat(60_000).as_bytes())]);
    for (command, code) in
        [("export in.txt", 0), ("chars in.txt", 0), ("repair <in.txt", 0), ("check in.txt", 1)]
    {
        let ran = shell.script(&format!("($0 {command}; echo exit $? >&2) | head -c 1")).ok();
        assert!(
            ran.err.ends_with(&format!("exit {code}\n")) && !ran.err.contains("cannot"),
            "{command}: {}",
            ran.err
        );
    }
}

#[test]
fn a_fifo_is_read_and_written() {
    let shell = Shell::with(&[("a.txt", b"caf\xe9")]);
    assert_eq!(
        shell.script("mkfifo in out; cat a.txt >in & cat out & $0 export in -o out; wait").ok().out,
        "café"
    );
}

#[test]
fn a_path_need_not_be_utf8() {
    let (shell, name) = (Shell::with(&[]), OsStr::from_bytes(b"caf\xe9.txt"));
    fs::write(shell.0.path().join(name), "a\u{200b}").unwrap();
    let ran = shell.script("for f in *; do $0 export $f -o $f.out && cat $f.out; $0 detect --json $f; $0 check $f; done");
    assert!(ran.out.starts_with("a{") && ran.out.contains("caf\u{FFFD}.txt:1:2:"), "{}", ran.out);
}

#[test]
fn the_destination_keeps_its_links_its_owner_and_its_mode() {
    let shell = Shell::with(&[
        ("in.txt", b"caf\xe9"),
        ("own.txt", b"old"),
        ("long.txt", b"much older"),
        ("short.txt", b"o"),
    ]);
    let path = |name: &str| shell.0.path().join(name);
    symlink("second.txt", path("first.txt")).unwrap();
    symlink("nothing-yet.txt", path("second.txt")).unwrap();
    shell.run(&["export", "in.txt", "-o", "first.txt"]).ok();
    assert!(path("first.txt").is_symlink() && shell.read("nothing-yet.txt") == "café".as_bytes());
    symlink("loop.txt", path("loop.txt")).unwrap();
    shell.run(&["export", "in.txt", "-o", "loop.txt"]).says(2, "round in a circle");

    for name in ["long.txt", "short.txt"] {
        let twin = format!("twin-{name}");
        fs::hard_link(path(name), path(&twin)).unwrap();
        shell.run(&["export", "in.txt", "-o", name]).ok();
        assert_eq!(shell.read(&twin), "café".as_bytes());
    }

    // Only root can do this. For anyone else, the owner that stays is their own.
    let _ = chown(path("own.txt"), Some(4321), Some(4322));
    fs::set_permissions(path("own.txt"), fs::Permissions::from_mode(0o640)).unwrap();
    let facts =
        || fs::metadata(path("own.txt")).map(|file| (file.uid(), file.gid(), file.mode())).unwrap();
    let before = facts();
    shell.run(&["export", "in.txt", "-o", "own.txt"]).ok();
    assert_eq!(facts(), before);
}

#[test]
fn a_source_that_changes_during_an_export_fails_it() {
    let shell = Shell::with(&[("in.txt", "old line\n".repeat(4_000_000).as_bytes())]);
    // The export waits for the pipe, which is read on only after the change.
    let script = "($0 export --no-repair --no-clean in.txt; echo exit $? >&2) | \
                  (head -c 1 >/dev/null; touch -r in.txt time; \
                  echo new | dd of=in.txt bs=1M seek=30 conv=notrunc status=none; \
                  touch -r time in.txt; grep -c new)";
    let ran = shell.script(script);
    assert!(ran.err.contains("has changed it") && ran.err.ends_with("exit 2\n"), "{}", ran.err);
    assert_eq!(ran.out, "0\n");
}
