//! The three front ends, side by side.

use std::ffi::OsStr;
use std::fs;

use clap::Parser;

use super::args::{Cli, Subcommands};
use crate::api::{ExportFormat, ExportOptions};
use crate::window::ui::tests::exporting::export_by_clicking;
use crate::window::ui::tests::reviewing::review_edit_export_and_save;

#[test]
fn the_window_the_command_line_and_the_library_write_the_same_bytes() {
    let table = "Orders\nid;item\n007;thÃ© vert\u{a0}\n8;=1+1\n".as_bytes();
    // Only a pass through all of it finds the second encoding.
    let rows = "1,crème brûlée\n".repeat(9_000);
    let mixed =
        [rows.as_bytes(), b"2,cr\xe8me fra\xeeche \xe0 c\xf4t\xe9\n", rows.as_bytes()].concat();
    let usual = ExportOptions::default;
    for (name, bytes, out, switches, flags, options) in [
        ("a.csv", table, "csv", &[][..], &[][..], usual()),
        ("a.csv", table, "tsv", &[], &[], usual()),
        ("a.csv", table, "txt", &[], &[], usual()),
        (
            "a.csv",
            table,
            "csv",
            &["CSV for programs"],
            &["--no-bom", "--no-guard"],
            usual().format(ExportFormat::CsvForPrograms),
        ),
        (
            "a.csv",
            table,
            "csv",
            &["Repair garbled characters"],
            &["--no-repair"],
            usual().repair(false),
        ),
        ("a.html", b"<meta charset=latin1><p>caf\xe9", "html", &[], &[], usual()),
        ("a.csv", &mixed, "csv", &[], &[], usual()),
    ] {
        let folder = tempfile::tempdir().unwrap();
        let source = folder.path().join(name);
        fs::write(&source, bytes).unwrap();
        let paths =
            ["window", "command", "library"].map(|end| folder.path().join(end).with_extension(out));
        export_by_clicking(&source, switches, &paths[0]);
        let words = [
            "mojiscope".as_ref(),
            "export".as_ref(),
            source.as_os_str(),
            "-o".as_ref(),
            paths[1].as_os_str(),
        ];
        let Some(Subcommands::Export(args)) =
            Cli::parse_from(words.into_iter().chain(flags.iter().map(OsStr::new))).command
        else {
            panic!("that is an export");
        };
        super::export::run(&args, &mut Vec::new()).unwrap();
        crate::api::export(&source, &paths[2], &options).unwrap();
        let [window, command, library] = paths.map(|path| fs::read(path).unwrap());
        assert!(
            window != bytes && window == command && command == library,
            "{name} to {out} with {flags:?}"
        );
    }
}

#[test]
fn the_command_line_replays_the_window_s_decisions_on_another_file() {
    let folder = tempfile::tempdir().unwrap();
    let [recipe, source] = ["a.toml", "next.csv"].map(|name| folder.path().join(name));
    fs::write(&recipe, review_edit_export_and_save()).unwrap();
    fs::write(
        &source,
        "id,town,name\n3,Lyon,Bo Gr?n\n6,Pau,Bo Gr?n\n4,Lyon,JosÃ©\n5,Pau,Jo M\u{FFFD}ller\n9,Bia³ystok,Al Wh?te\n",
    )
    .unwrap();
    let words = [
        "mojiscope".as_ref(),
        "export".as_ref(),
        source.as_os_str(),
        "--recipe".as_ref(),
        recipe.as_os_str(),
    ];
    let Some(Subcommands::Export(args)) = Cli::parse_from(words).command else {
        panic!("that is an export")
    };
    let mut out = Vec::new();
    super::export::run(&args, &mut out).unwrap();
    assert_eq!(
        String::from_utf8(out).unwrap(),
        "\u{FEFF}id,town,name\r\n3,Lyon,Bo Gr?n\r\n6,Pau,Bo Grün\r\n4,\"Лион, \"\"юг\"\"\",José\r\n5,Pau,Jo Müller\r\n9,Białystok,Al Wh?te\r\n"
    );
}
