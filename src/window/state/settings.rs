//! What is remembered between runs. Pasted text never is.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::{fs, mem};

use serde::{Deserialize, Serialize};

use crate::identify::request::Request;
use crate::issues::{Combining, Preset};

pub const ZOOMS: [f32; 8] = [0.8, 0.9, 1.0, 1.1, 1.25, 1.5, 1.75, 2.0];
const VERSION: u32 = 1;
const MOST_RECENT: usize = 10;
const MOST_RECIPES: usize = 100;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Theme {
    #[default]
    System,
    Light,
    Dark,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct WindowState {
    pub width: u16,
    pub height: u16,
    pub maximized: bool,
    /// Of its top left corner, where the desktop tells.
    #[serde(default)]
    pub position: Option<[i32; 2]>,
}

/// How a table was last exported. Consent to loss and extra cleaning are never carried over.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct TableExport {
    pub preset: Preset,
    /// If one was chosen.
    pub separator: Option<char>,
}

/// The kind of table that a recipe has been used for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct RecipeFit {
    /// Their checksum, in whatever case and order they are.
    headings: u32,
    combined: bool,
}

impl RecipeFit {
    pub fn of(headings: &[String], combined: bool) -> Self {
        let (mut keys, mut sum) = (
            headings.iter().map(|own| Combining::key(own)).collect::<Vec<_>>(),
            flate2::Crc::new(),
        );
        keys.sort();
        sum.update(keys.join("\n").as_bytes());
        Self { headings: sum.sum(), combined }
    }

    /// For when the headings are not known.
    pub fn of_any_combination() -> Self {
        Self::of(&[], true)
    }
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    version: u32,
    pub theme: Theme,
    pub zoom: f32,
    pub window: Option<WindowState>,
    /// Whether the user has folded the left panel, and the right.
    pub folded: [bool; 2],
    /// The key of the client that the user works in.
    pub client: Option<String>,
    pub table_export: Option<TableExport>,
    /// The most bytes to fetch or unpack.
    pub size_limit: u64,
    /// Newest first. URLs are not kept, since they can hold tokens.
    pub recent: Vec<PathBuf>,
    /// Those that have been saved or applied, newest first.
    recipes: Vec<(RecipeFit, PathBuf)>,
    /// Where to save, if anywhere.
    #[serde(skip)]
    file: Option<PathBuf>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            version: VERSION,
            theme: Theme::default(),
            zoom: 1.0,
            window: None,
            folded: [false; 2],
            client: None,
            table_export: None,
            size_limit: crate::read::input::USUAL_SIZE_LIMIT,
            recent: Vec::new(),
            recipes: Vec::new(),
            file: None,
        }
    }
}

impl Settings {
    pub fn usual_file() -> Option<PathBuf> {
        let folders = directories::ProjectDirs::from("", "", "mojiscope")?;
        Some(folders.config_dir().join("settings.json"))
    }

    /// The settings in `file`, and a note for the user if it was damaged.
    pub fn load(file: PathBuf) -> (Self, Option<String>) {
        let stored = fs::read(&file).unwrap_or_else(|_| b"{}".into());
        let version = serde_json::from_slice::<serde_json::Value>(&stored).ok();
        // A newer release's file is left for that release.
        if version.and_then(|json| json["version"].as_u64()) > Some(VERSION.into()) {
            return (serde_json::from_slice(&stored).unwrap_or_default(), None);
        }
        let (settings, note) = match serde_json::from_slice(&stored) {
            Ok(settings) => (settings, None),
            Err(_) => (Self::default(), set_aside(&file)),
        };
        (Self { version: VERSION, file: Some(file), ..settings }, note)
    }

    /// `request` with the size limit that is set here, unless it has its own.
    pub(super) fn limiting(&self, request: &Request) -> Request {
        Request { size_limit: request.size_limit.or(Some(self.size_limit)), ..request.clone() }
    }

    pub fn remember(&mut self, path: &Path) {
        // JSON cannot hold a path that is not Unicode, and a pipe cannot be opened again.
        let is_storable = |path: &PathBuf| path.to_str().is_some() && path.is_file();
        let Some(path) = std::path::absolute(path).ok().filter(is_storable) else { return };
        let older = mem::take(&mut self.recent).into_iter().filter(|older| *older != path);
        self.recent = [path.clone()].into_iter().chain(older).take(MOST_RECENT).collect();
    }

    pub(super) fn remember_recipe(&mut self, fits: &[RecipeFit], path: &Path) {
        let Some(path) = std::path::absolute(path).ok().filter(|path| path.to_str().is_some())
        else {
            return;
        };
        for &fit in fits {
            self.recipes.retain(|(own, _)| *own != fit);
            self.recipes.insert(0, (fit, path.clone()));
        }
        self.recipes.truncate(MOST_RECIPES);
    }

    /// The last that was used for one of these, if it is still there.
    pub(super) fn recipe_for(&self, fits: &[RecipeFit]) -> Option<PathBuf> {
        let found = self.recipes.iter().find(|(fit, path)| fits.contains(fit) && path.is_file());
        found.map(|(_, path)| path.clone())
    }

    /// Changes the file as it is now, since another window may have written to it.
    pub fn change(&mut self, change: impl Fn(&mut Self)) -> io::Result<()> {
        change(self);
        let Some((mut stored, _)) = self.file.clone().map(Self::load) else { return Ok(()) };
        change(&mut stored);
        stored.save()
    }

    fn save(&self) -> io::Result<()> {
        let Some((file, folder)) = self.file.as_ref().and_then(|file| Some((file, file.parent()?)))
        else {
            return Ok(());
        };
        fs::create_dir_all(folder)?;
        let mut draft = tempfile::NamedTempFile::new_in(folder)?;
        draft.write_all(&serde_json::to_vec_pretty(self)?)?;
        draft.persist(file)?;
        Ok(())
    }
}

fn set_aside(file: &Path) -> Option<String> {
    let aside = file.with_extension("damaged.json");
    fs::rename(file, &aside).ok()?;
    Some(format!("The settings file was damaged, so it was set aside as {}.", aside.display()))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn load(json: &str) -> (tempfile::TempDir, Settings, Option<String>) {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("settings.json"), json).unwrap();
        let (settings, note) = Settings::load(folder.path().join("settings.json"));
        (folder, settings, note)
    }

    #[test]
    fn what_the_first_release_stored_opens_whole() {
        let (_, settings, note) = load(
            r#"{"version": 1, "theme": "dark", "zoom": 1.25, "size_limit": 4096,
                "window": {"width": 900, "height": 700, "maximized": true},
                "table_export": {"preset": "csv-for-programs", "separator": ";"},
                "recent": ["/a/b.csv"]}"#,
        );
        let expected = Settings {
            theme: Theme::Dark,
            zoom: 1.25,
            size_limit: 4096,
            window: Some(WindowState { width: 900, height: 700, maximized: true, position: None }),
            table_export: Some(TableExport {
                preset: Preset::CsvForPrograms,
                separator: Some(';'),
            }),
            recent: vec!["/a/b.csv".into()],
            file: settings.file.clone(),
            ..Settings::default()
        };
        assert_eq!((settings, note), (expected, None));
    }

    #[test]
    fn a_damaged_file_is_set_aside() {
        let (folder, _, note) = load("{\"recent\": [");
        assert!(note.unwrap().contains("set aside"));
        assert_eq!(
            fs::read(folder.path().join("settings.damaged.json")).unwrap(),
            b"{\"recent\": ["
        );
    }

    #[test]
    fn a_newer_file_is_not_overwritten() {
        let json = r#"{"version": 2, "theme": "sepia"}"#;
        let (folder, settings, _) = load(json);
        settings.save().unwrap();
        assert_eq!(fs::read_to_string(folder.path().join("settings.json")).unwrap(), json);
    }
}
