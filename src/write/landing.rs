//! Putting drafts in place: each as it is finished, or several together.

use std::cell::RefCell;
use std::fs::File;
use std::path::{Path, PathBuf};

use super::draft::{self, Whole};
use crate::issues::Stop;
use crate::read::source::Access;

thread_local! {
    /// While it is `Some`, the drafts that this thread finishes wait here.
    static WAITING: RefCell<Option<Vec<Whole>>> = const { RefCell::new(None) };
}

/// Has `write` fill a draft, which then takes the place of `path`. A new file gets that `access`.
pub(super) fn replace<T>(
    path: &Path,
    access: Access,
    write: impl FnOnce(&mut File) -> Result<T, Stop>,
) -> Result<T, Stop> {
    let (mut file, whole) = draft::begin(path, access)?;
    let written = write(&mut file);
    drop(file);
    written.and_then(|written| land(whole).map(|()| written))
}

/// Puts `draft` in place, unless it has to wait for others.
fn land(draft: Whole) -> Result<(), Stop> {
    let unheld = WAITING.with_borrow_mut(|waiting| match waiting {
        Some(waiting) => {
            waiting.push(draft);
            None
        }
        None => Some(draft),
    });
    unheld.map_or(Ok(()), Whole::put_in_place)
}

/// While it lives, no file that this thread writes takes its place. Dropping it discards them.
pub(super) struct Together(());

impl Together {
    pub fn begin() -> Self {
        WAITING.set(Some(Vec::new()));
        Self(())
    }

    /// If the first cannot be put in place, none is. After that there is no way back, so the rest follow.
    pub fn land(self) -> Result<(), (PathBuf, Stop)> {
        let mut waiting = WAITING.take().unwrap_or_default();
        // Copying can run out of room, and renaming cannot.
        waiting.sort_by_key(|draft| !draft.is_copied);
        let mut landings = waiting.into_iter().map(|draft| {
            let path = draft.path.clone();
            draft.put_in_place().map_err(|stop| (path, stop))
        });
        landings.next().unwrap_or(Ok(()))?;
        landings.collect::<Vec<_>>().into_iter().collect()
    }
}

impl Drop for Together {
    fn drop(&mut self) {
        WAITING.take();
    }
}
