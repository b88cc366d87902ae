//! Safe and distinct places in a folder for names that come from anywhere.

use std::collections::HashMap;
use std::path::PathBuf;

use unicode_normalization::UnicodeNormalization;

/// In bytes, with room for a number.
const LONGEST_PART: usize = 200;
const DEEPEST: usize = 40;
const DEVICES: [&str; 4] = ["con", "prn", "aux", "nul"];

#[derive(Default)]
pub struct Paths {
    /// By how a file system that ignores case and normalisation sees it. A folder has its spelling.
    taken: HashMap<String, Option<PathBuf>>,
    /// The last number that was given to each name.
    numbers: HashMap<String, usize>,
}

/// One that every system can hold, and that leads nowhere else.
fn harmless(part: &str) -> String {
    let (stem, extension) = split_extension(part);
    let short = format!("{}{extension}", &stem[..stem.floor_char_boundary(LONGEST_PART)]);
    let mut part = short.replace(|c: char| c.is_control() || "<>:\"|?*".contains(c), "_");
    if part.ends_with(['.', ' ']) {
        part = part.trim_end_matches(['.', ' ']).to_owned() + "_";
    }
    let first = part.split('.').next().unwrap_or_default().trim_end().to_lowercase();
    let is_port = ["com", "lpt"]
        .iter()
        .filter_map(|port| first.strip_prefix(port))
        .any(|rest| rest.chars().count() == 1 && rest.starts_with(char::is_numeric));
    if is_port || DEVICES.contains(&first.as_str()) { format!("_{part}") } else { part }
}

pub(super) fn split_extension(name: &str) -> (&str, &str) {
    name.split_at(
        name.rfind('.')
            .filter(|&dot| dot > 0 && name.len() - dot <= 9 && !name[dot..].contains('/'))
            .unwrap_or(name.len()),
    )
}

impl Paths {
    /// A relative path that no earlier name has been given.
    pub fn claim(&mut self, name: &str) -> PathBuf {
        let mut parts: Vec<_> = name
            .split(['/', '\\'])
            .filter(|part| !["", "."].contains(part))
            .map(harmless)
            .collect();
        let file = parts.pop().unwrap_or("_".into());
        let folder = parts
            .iter()
            .take(DEEPEST)
            .fold(PathBuf::new(), |parent, part| self.place(parent, part, PathKind::Folder));
        self.place(folder, &file, PathKind::File)
    }

    fn place(&mut self, parent: PathBuf, name: &str, kind: PathKind) -> PathBuf {
        let key = |name: &str| {
            parent
                .join(name)
                .to_string_lossy()
                .to_uppercase()
                .to_lowercase()
                .nfc()
                .collect::<String>()
        };
        let ((stem, extension), mut tried) = (split_extension(name), name.to_owned());
        let mut number = if kind == PathKind::File {
            self.numbers.get(&key(name)).copied().unwrap_or(1)
        } else {
            1
        };
        loop {
            match self.taken.get(&key(&tried)) {
                Some(Some(folder)) if kind == PathKind::Folder => return folder.clone(),
                Some(_) => number += 1,
                None => break,
            }
            tried = format!("{stem} ({number}){extension}");
        }
        self.numbers.extend((number > 1).then(|| (key(name), number)));
        self.taken.insert(key(&tried), (kind == PathKind::Folder).then(|| parent.join(&tried)));
        parent.join(tried)
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum PathKind {
    File,
    Folder,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_name_leads_outside_or_onto_another() {
        let mut paths = Paths::default();
        for (name, path) in [
            ("../a.txt", "_/a.txt"),
            ("C:\\x/Nul.csv", "C_/x/_Nul.csv"),
            ("/d/é.csv", "d/é.csv"),
            ("D//e\u{301}.CSV", "d/e\u{301} (2).CSV"),
            ("d", "d (2)"),
            ("d (2)/what? ", "d (2) (2)/what__"),
        ] {
            assert_eq!(paths.claim(name), PathBuf::from(path));
        }
    }
}
