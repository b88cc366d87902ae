//! Holds the code to the order of folders in `docs/architecture.md`.

use std::fs;
use std::path::Path;

use regex::Regex;
use walkdir::WalkDir;

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

fn documented_order() -> Vec<String> {
    let page = fs::read_to_string(root().join("docs/architecture.md")).unwrap();
    let row = Regex::new(r"(?m)^\| `(\w+)/` \|").unwrap();
    row.captures_iter(&page).map(|row| row[1].to_owned()).collect()
}

/// Each file inside a folder of `src`, by its path from there, with its source.
fn sources() -> Vec<(String, String)> {
    let src = root().join("src");
    let entries = WalkDir::new(&src).min_depth(2).into_iter().map(Result::unwrap);
    let named = entries.filter(|entry| entry.file_type().is_file()).map(|entry| {
        let path = entry.path().strip_prefix(&src).unwrap().to_str().unwrap().replace('\\', "/");
        (path, fs::read_to_string(entry.path()).unwrap())
    });
    named.collect()
}

#[test]
fn a_folder_imports_only_those_above_it() {
    let order = documented_order();
    let place = |name: &str| order.iter().position(|listed| listed == name);
    let import = Regex::new(r"(?:crate|super::super)::(\w+|\{[^;]*)").unwrap();
    assert_eq!(fs::read_dir(root().join("src")).unwrap().count(), order.len() + 2);
    for (path, source) in sources() {
        let folder = path.split('/').next().unwrap();
        let own = place(folder).unwrap_or_else(|| panic!("{folder} is not documented"));
        for import in import.captures_iter(&source) {
            for used in import[1].split(|c: char| !c.is_alphanumeric() && c != '_') {
                assert!(place(used).is_none_or(|used| used <= own), "{path} imports {used}");
            }
        }
    }
}

#[test]
fn each_library_has_one_home() {
    for (library, home) in [
        ("encoding_rs::", "read/charset/"),
        ("egui::", "window/ui/"),
        ("eframe::", "window/ui/"),
        ("clap::", "cli/"),
        ("ureq::", "read/input/"),
    ] {
        let mut users = sources();
        users.retain(|(_, source)| source.contains(library));
        assert!(!users.is_empty(), "{library}");
        for (path, _) in users {
            assert!(path.starts_with(home), "{path} uses {library}");
        }
    }
}

#[test]
fn the_folders_above_report_have_no_sentences() {
    let order = documented_order();
    let core = &order[..order.iter().position(|folder| folder == "report").unwrap()];
    let sentence =
        Regex::new(r#"(?m)^[^/"\n]*"[^"\n]*\b(it is|is not|cannot|has been|the \w+ (is|has))\b"#)
            .unwrap();
    for (path, source) in sources() {
        let is_core =
            core.iter().any(|folder| path.starts_with(folder.as_str())) && !path.contains("tests");
        let code = source.split("#[cfg(test)]\nmod tests {").next().unwrap();
        let found = sentence
            .find_iter(code)
            .map(|found| found.as_str())
            .find(|line| !line.contains(".expect("));
        assert!(!is_core || found.is_none(), "{path} has {found:?}");
    }
}
