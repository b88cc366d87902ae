//! Keeping each file as it was before it is replaced, and giving it back.
//!
//! Each run has a numbered folder. For each file that has `N.original`, and `N.json`, which says
//! whose it is. Both are on the disk before the file is touched, and the file then changes by one
//! rename. So after a crash at any moment it is either as it was, or fixed and can be had back.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::{Deserialize, Serialize};
use url::Url;

use crate::issues::Stop;
use crate::read::source::{Access, Source};
use crate::write::draft::{self, WriteFault};
use crate::write::modes;

const VERSION: u32 = 1;
/// A run is deleted once it is older than this, and not among the latest few.
const KEPT_FOR: Duration = Duration::from_secs(30 * 24 * 60 * 60);
const ALWAYS_KEPT: usize = 10;
const PRIVATE: Access = Access { mode: 0o600, group: None };
/// Only a run that holds the lock has such a draft, so any other was left by a crash.
const DRAFT: &str = ".mojiscope-fix-";

#[derive(Serialize, Deserialize)]
struct KeptFile {
    version: u32,
    /// As a `file:` URL, which can spell any name.
    path: String,
    original: Checksum,
    fixed: Checksum,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
struct Checksum {
    bytes: u64,
    crc32: u32,
}

impl Checksum {
    fn of(bytes: &[u8]) -> Self {
        let mut sum = flate2::Crc::new();
        sum.update(bytes);
        Self { bytes: bytes.len() as u64, crc32: sum.sum() }
    }
}

/// Why a file is as it was.
#[derive(Debug, thiserror::Error)]
pub enum KeepFault {
    NoFolder,
    /// In the folder of originals, at this path.
    Store(PathBuf, io::Error),
    Damaged(PathBuf),
    NewerVersion(PathBuf),
    File(PathBuf, Stop),
}

/// What became of one file in an undo.
#[derive(Debug)]
pub enum Undone {
    GivenBack(PathBuf),
    AsItWas(PathBuf),
    /// It was edited, moved or deleted since.
    Left {
        path: PathBuf,
        original: PathBuf,
    },
    Failed(KeepFault),
}

/// The folder in which they are kept.
#[derive(Clone, Debug)]
pub struct Originals(pub Option<PathBuf>);

/// One `--write`. From its first change on it holds a lock, so that two runs take turns.
pub struct FixRun {
    originals: Originals,
    begun: Option<(File, PathBuf)>,
    files: u64,
}

impl Default for Originals {
    fn default() -> Self {
        let named =
            std::env::var_os("XDG_STATE_HOME").map(PathBuf::from).filter(|own| own.is_absolute());
        let usual = || {
            let own = directories::BaseDirs::new()?;
            Some(own.state_dir().unwrap_or(own.data_local_dir()).to_owned())
        };
        Self(named.or_else(usual).map(|state| state.join("mojiscope").join("originals")))
    }
}

fn in_store(path: &Path) -> impl Fn(io::Error) -> KeepFault {
    move |error| KeepFault::Store(path.into(), error)
}

/// What has a number and this extension for its name, in order.
fn numbered(folder: &Path, extension: &str) -> io::Result<Vec<(u64, PathBuf)>> {
    let mut found = Vec::new();
    for entry in folder.read_dir()? {
        let path = entry?.path();
        let number =
            path.file_name().and_then(|name| name.to_str()?.strip_suffix(extension)?.parse().ok());
        found.extend(number.map(|number: u64| (number, path)));
    }
    found.sort();
    Ok(found)
}

impl KeptFile {
    fn read(record: &Path) -> Result<(Self, PathBuf), KeepFault> {
        let damaged = || KeepFault::Damaged(record.into());
        let text = fs::read(record).map_err(in_store(record))?;
        let fields: serde_json::Value = serde_json::from_slice(&text).map_err(|_| damaged())?;
        if fields["version"].as_u64() > Some(VERSION.into()) {
            return Err(KeepFault::NewerVersion(record.into()));
        }
        let kept: Self = serde_json::from_value(fields).map_err(|_| damaged())?;
        let path = Url::parse(&kept.path).ok().and_then(|url| url.to_file_path().ok());
        Ok((kept, path.ok_or_else(damaged)?))
    }
}

impl Originals {
    pub fn run(&self) -> FixRun {
        FixRun { originals: self.clone(), begun: None, files: 0 }
    }

    /// Waits for any other run. Gives the lock, and the runs so far.
    fn lock(&self) -> Result<(File, Vec<(u64, PathBuf)>), KeepFault> {
        let folder = self.0.as_ref().ok_or(KeepFault::NoFolder)?;
        let locked = || {
            folder.parent().map_or(Ok(()), fs::create_dir_all)?;
            modes::create_folder(folder, PRIVATE)
                .or_else(|error| if folder.is_dir() { Ok(()) } else { Err(error) })?;
            // The lock also keeps a walk out of the folder.
            let path = folder.join(".ignore");
            let _ = modes::create_file(&path, PRIVATE);
            let mut lock = File::options().write(true).open(&path)?;
            lock.lock()?;
            lock.write_all(b"*\n")?;
            Ok((lock, numbered(folder, "")?))
        };
        let (lock, runs) = locked().map_err(in_store(folder))?;
        let last = runs.last().and_then(|(_, run)| numbered(run, ".json").ok()?.pop());
        let beside =
            last.and_then(|(_, record)| KeptFile::read(&record).ok()?.1.parent()?.read_dir().ok());
        let is_draft = |entry: &fs::DirEntry| {
            entry.file_name().as_encoded_bytes().starts_with(DRAFT.as_bytes())
        };
        beside
            .into_iter()
            .flatten()
            .flatten()
            .filter(is_draft)
            .for_each(|left| drop(fs::remove_file(left.path())));
        Ok((lock, runs))
    }

    /// Gives back the files of the last run that changed one under any of the `places`, or anywhere.
    /// Places that are back already go back one more run.
    pub fn undo_last(&self, places: &[PathBuf]) -> Result<Vec<Undone>, KeepFault> {
        if self.0.as_ref().is_some_and(|folder| !folder.exists()) {
            return Ok(Vec::new());
        }
        let (_lock, runs) = self.lock()?;
        let mut back_already = Vec::new();
        for (index, (_, run)) in runs.iter().enumerate().rev() {
            let further_back = |file| match file {
                Undone::Left { path, .. } if is_original_of_any(&runs[..index], &path) => {
                    Undone::AsItWas(path)
                }
                other => other,
            };
            let undone: Vec<_> = undo(run, places)?.into_iter().map(further_back).collect();
            let is_back = undone.iter().all(|file| matches!(file, Undone::AsItWas(_)));
            let has_given = undone.iter().any(|file| matches!(file, Undone::GivenBack(_)));
            match undone.is_empty() {
                true => {}
                false if is_back && !places.is_empty() => back_already = undone,
                false if has_given || back_already.is_empty() => return Ok(undone),
                false => break,
            }
        }
        Ok(back_already)
    }

    /// For the folder of one run.
    pub fn undo(&self, run: &Path) -> Result<Vec<Undone>, KeepFault> {
        let _lock = self.lock()?;
        undo(run, &[])
    }
}

/// Whether the file at `path` is as it was before one of the `runs`, so that it has not been edited.
fn is_original_of_any(runs: &[(u64, PathBuf)], path: &Path) -> bool {
    let Ok(now) = fs::read(path).map(|now| Checksum::of(&now)) else { return false };
    let records = runs.iter().flat_map(|(_, run)| numbered(run, ".json").unwrap_or_default());
    let mut kept = records.filter_map(|(_, record)| KeptFile::read(&record).ok());
    kept.any(|(kept, own)| own == path && kept.original == now)
}

fn undo(run: &Path, places: &[PathBuf]) -> Result<Vec<Undone>, KeepFault> {
    // Through a URL, so that Windows spells both alike.
    let real = |place: &PathBuf| {
        Url::from_file_path(place.canonicalize().or(std::path::absolute(place)).ok()?)
            .ok()?
            .to_file_path()
            .ok()
    };
    let wanted: Vec<_> = places.iter().filter_map(real).collect();
    let give_back = |record: &Path| {
        let (kept, path) = KeptFile::read(record)?;
        if !places.is_empty() && !wanted.iter().any(|place| path.starts_with(place)) {
            return Ok(None);
        }
        let original = record.with_extension("original");
        let is_there = path.symlink_metadata().is_ok_and(|found| found.is_file());
        let now = is_there
            .then(|| fs::read(&path))
            .transpose()
            .map_err(|error| KeepFault::File(path.clone(), error.into()))?;
        Ok(Some(match now.map(|now| (Checksum::of(&now), now)) {
            Some((sum, _)) if sum == kept.original => Undone::AsItWas(path),
            Some((sum, now)) if sum == kept.fixed => {
                let bytes = fs::read(&original).map_err(in_store(&original))?;
                if Checksum::of(&bytes) != kept.original {
                    return Err(KeepFault::Damaged(original));
                }
                swap(&path, &now, &bytes).map_err(|stop| KeepFault::File(path.clone(), stop))?;
                Undone::GivenBack(path)
            }
            _ => Undone::Left { path, original },
        }))
    };
    let records = numbered(run, ".json").map_err(in_store(run))?;
    Ok(records
        .iter()
        .filter_map(|(_, record)| {
            give_back(record).unwrap_or_else(|fault| Some(Undone::Failed(fault)))
        })
        .collect())
}

impl FixRun {
    /// Where its originals are, if it has changed a file.
    pub fn folder(&self) -> Option<&Path> {
        self.begun.as_ref().filter(|_| self.files > 0).map(|(_, folder)| folder.as_path())
    }

    fn begin(&mut self) -> Result<PathBuf, KeepFault> {
        if let Some((_, folder)) = &self.begun {
            return Ok(folder.clone());
        }
        let (lock, runs) = self.originals.lock()?;
        let age = |run: &Path| run.metadata().ok()?.modified().ok()?.elapsed().ok();
        for (_, old) in
            runs.iter().rev().skip(ALWAYS_KEPT).filter(|(_, run)| age(run) > Some(KEPT_FOR))
        {
            let _ = fs::remove_dir_all(old);
        }
        let all = self.originals.0.as_ref().ok_or(KeepFault::NoFolder)?;
        let folder = all.join((runs.last().map_or(0, |(number, _)| *number) + 1).to_string());
        modes::create_folder(&folder, PRIVATE).map_err(in_store(all))?;
        sync_folder(all);
        Ok(self.begun.insert((lock, folder)).1.clone())
    }

    /// Makes `path` hold `new`, if it still holds `old`.
    pub fn replace(&mut self, path: &Path, [old, new]: [&[u8]; 2]) -> Result<(), KeepFault> {
        let unwritten = |stop: Stop| KeepFault::File(path.into(), stop);
        ensure_replaceable(path).map_err(unwritten)?;
        let real = path.canonicalize().map_err(|error| unwritten(error.into()))?;
        let url =
            Url::from_file_path(&real).map_err(|()| unwritten(WriteFault::NoPlainFile.into()))?;
        let folder = self.begin()?;
        if real.starts_with(folder.join("..").canonicalize().map_err(in_store(&folder))?) {
            return Err(unwritten(WriteFault::KeptOriginal.into()));
        }
        // The run that this one waited for may have done it.
        if fs::read(&real).is_ok_and(|now| now == new) {
            return Ok(());
        }
        let kept = KeptFile {
            version: VERSION,
            path: url.into(),
            original: Checksum::of(old),
            fixed: Checksum::of(new),
        };
        let [original, unfinished, record] = ["original", "unfinished", "json"]
            .map(|extension| folder.join(format!("{}.{extension}", self.files + 1)));
        let keep = || {
            for (path, bytes) in [(&original, old), (&unfinished, &serde_json::to_vec(&kept)?)] {
                let mut file = modes::create_file(path, PRIVATE)?;
                file.write_all(bytes)?;
                file.sync_all()?;
            }
            fs::rename(&unfinished, &record).map(|()| sync_folder(&folder))
        };
        let replaced = keep()
            .map_err(in_store(&folder))
            .and_then(|()| swap(&real, old, new).map_err(unwritten));
        match replaced {
            Ok(()) => self.files += 1,
            Err(_) => {
                [record, unfinished, original].iter().for_each(|own| drop(fs::remove_file(own)))
            }
        }
        replaced
    }
}

impl Drop for FixRun {
    /// It goes only if it is empty.
    fn drop(&mut self) {
        self.begun.iter().for_each(|(_, folder)| drop(fs::remove_dir(folder)));
    }
}

/// Not every system can open a folder, or needs to.
fn sync_folder(folder: &Path) {
    let _ = File::open(folder).and_then(|folder| folder.sync_all());
}

/// A rename would part it from its other names, and writing into it could be cut off half way.
fn ensure_replaceable(path: &Path) -> Result<(), Stop> {
    let found = path.symlink_metadata()?;
    let fault = match () {
        () if !found.is_file() => WriteFault::NoPlainFile,
        () if draft::has_other_names(&found) => WriteFault::OtherNames,
        () if found.permissions().readonly() => WriteFault::ReadOnly,
        // A rename asks only for the right to write the folder.
        () => return Ok(File::options().write(true).open(path).map(drop)?),
    };
    Err(fault.into())
}

fn swap(path: &Path, old: &[u8], new: &[u8]) -> Result<(), Stop> {
    ensure_replaceable(path)?;
    let (mut file, whole) = draft::begin_as(DRAFT, path, Access::default())?;
    file.write_all(new)?;
    file.sync_all()?;
    drop(file);
    // As late as can be, since an editor may save it at any time.
    let now = Source::open(path)?;
    if whole.is_copied || now.read(now.whole())? != old || now.change_on_disk().is_some() {
        return Err(WriteFault::EditedMeanwhile.into());
    }
    drop(now);
    whole.put_in_place()
}
