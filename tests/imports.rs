//! Holds the code to the order of folders in `docs/architecture.md`, and keeps circles out of them.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use ignore::WalkBuilder;
use regex::Regex;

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
    let entries = WalkBuilder::new(&src).standard_filters(false).build().map(Result::unwrap);
    let named = entries.filter(|entry| entry.depth() > 1 && entry.path().is_file()).map(|entry| {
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

/// Every path in `source` that starts with one of `starts`, with the braces of a `use` multiplied out.
fn paths_in(source: &str, starts: &str) -> Vec<Vec<String>> {
    let path = Regex::new(&format!(r"\b(?:{starts})::[\w:]*(?:\{{[^;]*)?")).unwrap();
    let token = Regex::new(r"\w+|[{},]").unwrap();
    let mut paths = Vec::new();
    for found in path.find_iter(source) {
        let (mut path, mut groups) = (Vec::new(), Vec::new());
        for token in token.find_iter(found.as_str()).map(|token| token.as_str()) {
            match token {
                "{" => groups.push(path.len()),
                "," | "}" => {
                    paths.push(path.clone());
                    path.truncate(groups.last().copied().unwrap_or(0));
                    groups.truncate(groups.len() - usize::from(token == "}"));
                }
                name => path.push(name.to_owned()),
            }
        }
        paths.push(path);
    }
    paths
}

/// For each module, the siblings that it or a module inside it imports, also through their parent's `use`.
fn imports_of_siblings() -> BTreeMap<Vec<String>, BTreeSet<Vec<String>>> {
    let mut modules = BTreeMap::new();
    for (path, source) in sources().into_iter().filter(|(path, _)| !path.contains("tests")) {
        let Some(path) = path.strip_suffix("/mod.rs").or(path.strip_suffix(".rs")) else {
            continue;
        };
        let code = source.split("#[cfg(test)]\nmod tests {").next().unwrap().to_owned();
        modules.insert(path.split('/').map(String::from).collect::<Vec<_>>(), code);
    }
    let child = |parent: &[String], name: &String| [parent, std::slice::from_ref(name)].concat();
    let mut homes = BTreeMap::new();
    for module in modules.keys() {
        homes.insert(module.clone(), module.clone());
        let Some((name, parent)) = module.split_last() else { continue };
        for path in modules
            .get(parent)
            .iter()
            .flat_map(|code| paths_in(code, &format!("use (?:self::)?{name}")))
        {
            homes.entry(child(parent, path.last().unwrap())).or_insert(module.clone());
        }
    }
    let mut imports = BTreeMap::<_, BTreeSet<_>>::new();
    for (module, code) in &modules {
        for path in paths_in(code, "crate|super") {
            let ups = path.iter().take_while(|name| *name == "super").count();
            let target = match ups {
                0 => path[1..].to_vec(),
                _ => [&module[..module.len() - ups], &path[ups..]].concat(),
            };
            let shared = module.iter().zip(&target).take_while(|(one, other)| one == other).count();
            let sibling = target.get(..=shared).and_then(|name| homes.get(name));
            if let Some((own, sibling)) =
                module.get(..=shared).zip(sibling).filter(|(own, sibling)| own != sibling)
            {
                imports.entry(own.to_vec()).or_default().insert(sibling.clone());
            }
        }
    }
    imports
}

/// A parent and its child may use each other. With `--nocapture`, it lists the circles elsewhere.
#[test]
fn siblings_do_not_import_each_other_in_a_circle() {
    let imports = imports_of_siblings();
    let path = |name: &str| name.split('/').map(String::from).collect::<Vec<_>>();
    assert!(imports[&path("write/ready")].contains(&path("write/item")));
    let is_in_circle = |module: &&Vec<String>| {
        let (mut reached, mut waiting) = (BTreeSet::new(), vec![*module]);
        while let Some(next) = waiting.pop() {
            waiting.extend(
                imports.get(next).into_iter().flatten().filter(|&used| reached.insert(used)),
            );
        }
        reached.contains(module)
    };
    let circling: Vec<_> =
        imports.keys().filter(is_in_circle).map(|module| module.join("/")).collect();
    println!("in a circle: {circling:?}");
    assert!(circling.is_empty(), "{circling:?}");
}

#[test]
fn one_name_means_one_type() {
    // A `type` that is indented belongs to a trait, and is named by it.
    let definition = Regex::new(
        r"(?m)^(?: *(?:pub\S* |pub\(.*\) )?(?:struct|enum|trait)|(?:pub.*? )?type) (\w+)",
    )
    .unwrap();
    let mut homes = BTreeMap::<_, Vec<_>>::new();
    for (path, source) in sources() {
        for name in definition.captures_iter(&source) {
            homes.entry(name[1].to_owned()).or_default().push(path.clone());
        }
    }
    assert_eq!(homes["Span"], ["base/span.rs"]);
    homes.retain(|_, paths| paths.len() > 1);
    assert!(homes.is_empty(), "{homes:#?}");
}

#[test]
fn each_library_has_one_home() {
    for (library, home) in [
        ("encoding_rs::", "read/charset/"),
        ("egui::", "window/ui/"),
        ("eframe::", "window/ui/"),
        ("clap::", "cli/"),
        ("ureq::", "read/input/fetch/"),
        ("rustls::", "read/input/fetch/"),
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
