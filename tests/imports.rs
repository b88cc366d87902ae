//! Holds the code to the order of modules in `docs/architecture.md`.

use std::fs;
use std::path::Path;

use regex::Regex;

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

fn documented_order() -> Vec<String> {
    let page = fs::read_to_string(root().join("docs/architecture.md")).unwrap();
    let row = Regex::new(r"(?m)^\| `(\w+)` \| [A-Z`].*\. \|$").unwrap();
    row.captures_iter(&page).map(|row| row[1].to_owned()).collect()
}

/// The name of each top-level module, with all of its source.
fn modules() -> Vec<(String, String)> {
    fn source(path: &Path) -> String {
        match fs::read_dir(path) {
            Ok(entries) => entries.map(|entry| source(&entry.unwrap().path())).collect(),
            Err(_) => fs::read_to_string(path).unwrap(),
        }
    }
    let paths = fs::read_dir(root().join("src")).unwrap().map(|entry| entry.unwrap().path());
    let named =
        paths.map(|path| (path.file_stem().unwrap().to_str().unwrap().to_owned(), source(&path)));
    named.filter(|(name, _)| name != "lib" && name != "main").collect()
}

#[test]
fn a_module_imports_only_those_above_it() {
    let order = documented_order();
    let place = |name: &str| order.iter().position(|listed| listed == name);
    let import = Regex::new(r"crate::(\w+|\{[^;]*)").unwrap();
    assert_eq!(modules().len(), order.len());
    for (name, source) in modules() {
        let own = place(&name).unwrap_or_else(|| panic!("{name} is not in docs/architecture.md"));
        for path in import.captures_iter(&source) {
            for used in path[1].split(|c: char| !c.is_alphanumeric() && c != '_') {
                assert!(place(used).is_none_or(|used| used <= own), "{name} imports {used}");
            }
        }
    }
}

#[test]
fn each_library_has_one_home() {
    for (library, home) in [
        ("encoding_rs", "charset"),
        ("egui", "ui"),
        ("eframe", "ui"),
        ("clap", "cli"),
        ("ureq", "input"),
    ] {
        let users =
            modules().into_iter().filter(|(_, source)| source.contains(&format!("{library}::")));
        assert_eq!(users.map(|(name, _)| name).collect::<Vec<_>>(), [home], "{library}");
    }
}
