//! A draft beside the destination, which takes its place only once it is whole.

use std::collections::BTreeSet;
use std::fs::{self, File, Metadata};
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use tempfile::TempPath;

use super::modes;
use crate::issues::Stop;
use crate::read::error::is_locked;
use crate::read::project::DRAFT_PREFIX;
use crate::read::source::Access;

/// As many as Linux follows.
const MOST_LINKS: usize = 40;

/// What keeps a file from being written, beside the system's own errors.
#[derive(Clone, Copy, Debug, thiserror::Error)]
pub enum WriteFault {
    ReadOnly,
    NoPlainFile,
    OtherNames,
    KeptOriginal,
    EditedMeanwhile,
    LinkLoop,
    /// It could lead out of the folder that is being filled.
    Link,
    Workbook,
}

impl From<WriteFault> for Stop {
    fn from(fault: WriteFault) -> Self {
        io::Error::other(fault).into()
    }
}

/// The drafts that exist. It is held while one is made or put in place.
fn drafts() -> MutexGuard<'static, BTreeSet<PathBuf>> {
    static DRAFTS: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());
    DRAFTS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// For a program that is about to end. No export gets any further while the result is held.
#[must_use]
pub fn discard_drafts() -> impl Sized {
    let drafts = drafts();
    drafts.iter().for_each(|path| drop(fs::remove_file(path)));
    drafts
}

/// It is removed when it is dropped.
struct Draft(Option<TempPath>);

impl Drop for Draft {
    fn drop(&mut self) {
        if let Some(path) = self.0.take() {
            let mut drafts = drafts();
            drafts.remove(&*path);
            drop(path);
        }
    }
}

/// A draft that is ready to take the place of `path`.
pub(super) struct Whole {
    draft: Draft,
    pub path: PathBuf,
    /// Whether the old file has other names, and so cannot be replaced by a rename.
    pub is_copied: bool,
}

impl Whole {
    pub fn put_in_place(mut self) -> Result<(), Stop> {
        let (mut drafts, path) = (drafts(), &self.path);
        let Some(draft) = self.draft.0.take() else { return Ok(()) };
        drafts.remove(&*draft);
        if self.is_copied {
            return Ok(copy_over(&mut File::open(&draft)?, path)?);
        }
        Ok(draft
            .persist(path)
            .map_err(|failure| ensure_unlocked(path).err().unwrap_or(failure.error))?)
    }
}

/// Finds out early whether `path` can be written, as far as that can be known.
pub(super) fn probe(path: &Path) -> Result<(), Stop> {
    match fs::metadata(path) {
        Ok(found) if found.is_dir() => Err(io::Error::from(io::ErrorKind::IsADirectory).into()),
        Ok(found) if !found.is_file() => Ok(()),
        _ => begin(path, Access::default()).map(drop),
    }
}

pub(super) fn begin(path: &Path, access: Access) -> Result<(File, Whole), Stop> {
    begin_as(DRAFT_PREFIX, path, access)
}

/// With a name that starts with `prefix`.
pub(super) fn begin_as(prefix: &str, path: &Path, access: Access) -> Result<(File, Whole), Stop> {
    let path = behind_links(path)?;
    let old = fs::metadata(&path).ok();
    if old.as_ref().is_some_and(|old| old.permissions().readonly()) {
        return Err(WriteFault::ReadOnly.into());
    }
    ensure_unlocked(&path)?;
    let (file, draft) = create_beside(prefix, &path, old.as_ref(), access)?;
    Ok((file, Whole { draft, path, is_copied: old.as_ref().is_some_and(has_other_names) }))
}

/// Only plain files are compared, since opening a pipe would wait for its other end.
pub fn is_same_file(one: &Path, other: &Path) -> bool {
    one.is_file() && other.is_file() && same_file::is_same_file(one, other).unwrap_or(false)
}

/// Where `path` leads, even if nothing is there yet, so that a symbolic link stays one.
fn behind_links(path: &Path) -> Result<PathBuf, Stop> {
    let mut path = std::path::absolute(path)?;
    for _ in 0..MOST_LINKS {
        let Ok(target) = fs::read_link(&path) else { return Ok(path) };
        path.pop();
        path.push(target);
    }
    Err(WriteFault::LinkLoop.into())
}

fn create_beside(
    prefix: &str,
    path: &Path,
    old: Option<&Metadata>,
    access: Access,
) -> io::Result<(File, Draft)> {
    let mut drafts = drafts();
    let access = old.map_or(access, |old| Access::of(old).without_group());
    let draft = tempfile::Builder::new()
        .prefix(prefix)
        .make_in(path.parent().unwrap_or(path), |draft| modes::create_file(draft, access))?;
    if let Some(old) = old {
        // The owner first, since a change of owner clears some of the mode's bits.
        keep_owner(draft.as_file(), old);
        draft.as_file().set_permissions(old.permissions())?;
    }
    drafts.insert(draft.path().into());
    let (file, path) = draft.into_parts();
    Ok((file, Draft(Some(path))))
}

/// Only root can give a file away, but anyone can give it to a group of their own.
#[cfg(unix)]
fn keep_owner(draft: &File, old: &Metadata) {
    use std::os::unix::fs::{MetadataExt, fchown};
    let _ = fchown(draft, Some(old.uid()), Some(old.gid()))
        .or_else(|_| fchown(draft, None, Some(old.gid())));
}

#[cfg(not(unix))]
fn keep_owner(_: &File, _: &Metadata) {}

#[cfg(unix)]
pub(super) fn has_other_names(file: &Metadata) -> bool {
    std::os::unix::fs::MetadataExt::nlink(file) > 1
}

#[cfg(not(unix))]
pub(super) fn has_other_names(_: &Metadata) -> bool {
    false
}

/// A rename would part a file from its hard links. What needs new room is written first, so that a
/// full disk leaves the old content.
fn copy_over(draft: &mut File, path: &Path) -> io::Result<()> {
    let mut file = File::options().write(true).open(path)?;
    let (old_len, new_len) = (file.metadata()?.len(), draft.metadata()?.len());
    let mut copy = |file: &mut File, start: u64, len: u64| {
        draft.seek(SeekFrom::Start(start))?;
        file.seek(SeekFrom::Start(start))?;
        io::copy(&mut draft.by_ref().take(len), file)?;
        file.sync_all()
    };
    if let Err(error) = copy(&mut file, old_len, new_len.saturating_sub(old_len)) {
        return file.set_len(old_len).and(Err(error));
    }
    copy(&mut file, 0, old_len)?;
    file.set_len(new_len)
}

/// Windows answers a rename onto a file that Excel has open with a bare "access denied".
/// Opening it gives the true cause, and before any work is done.
fn ensure_unlocked(path: &Path) -> io::Result<()> {
    let opened = cfg!(windows).then(|| File::options().write(true).open(path));
    opened.and_then(Result::err).filter(is_locked).map_or(Ok(()), Err)
}
