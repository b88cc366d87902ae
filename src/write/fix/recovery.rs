//! Finding the letters that a file has lost, in another copy or in its history.

use std::io;
use std::path::Path;

use crate::base::job::Progress;
use crate::identify::request::{Request, Target};
use crate::issues::{Fillings, OtherCopy, Plan, Stop};
use crate::read::project::history;
use crate::read::source::{Origin, Source};

#[derive(Clone, Default)]
pub enum Recovery {
    #[default]
    None,
    Reference(OtherCopy),
    History,
}

/// Where some values have got their letters back from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Supplier {
    Reference(Origin),
    /// The version before this commit, which lost them.
    BeforeCommit(String),
    /// The last commit: they were lost since.
    LastCommit,
}

/// Each supplier, with the starts of its values.
pub(super) type Supplies = Vec<(Supplier, Vec<u64>)>;

impl Recovery {
    /// The outer error is about the file, and the inner about its history.
    pub(super) fn find(
        &self,
        path: &Path,
        plan: &Plan,
        progress: &Progress,
    ) -> Result<io::Result<(Fillings, Supplies)>, Stop> {
        let sure = |fillings: &Fillings| -> Vec<_> {
            fillings.iter().filter(|(_, own)| own.is_sure).map(|(&start, _)| start).collect()
        };
        let (mut all, mut supplies) = (Fillings::new(), Supplies::new());
        match self {
            Self::None => {}
            Self::Reference(copy) => {
                all = copy.fillings(plan, progress)?;
                supplies.push((Supplier::Reference(copy.origin.clone()), sure(&all)));
            }
            Self::History => {
                let versions = match history::earlier_versions(path) {
                    Ok(versions) => versions,
                    Err(error) => return Ok(Err(error)),
                };
                let mut later = plan.reader().source().read(plan.reader().source().whole())?;
                for version in versions {
                    let bytes = match version.bytes(path) {
                        Ok(bytes) => bytes,
                        Err(error) => return Ok(Err(error)),
                    };
                    let later = std::mem::replace(&mut later, bytes.clone());
                    let Some(copy) = may_have_lost(&bytes, &later)
                        .then(|| opened(path, bytes, progress))
                        .flatten()
                    else {
                        continue;
                    };
                    // A later version knows better, even where it leaves a doubt.
                    let mut found = copy.fillings_beyond(&all, plan, progress)?;
                    let supplier =
                        version.commit.map_or(Supplier::LastCommit, Supplier::BeforeCommit);
                    supplies.push((supplier, sure(&found)));
                    all.append(&mut found);
                }
            }
        }
        Ok(Ok((all, supplies)))
    }
}

/// `None` if the file was no text then.
fn opened(path: &Path, bytes: Vec<u8>, progress: &Progress) -> Option<OtherCopy> {
    let source = Source::from_bytes(Origin::File(path.into()), bytes);
    OtherCopy::open(&Request::new(Target::Held(source)), progress).ok()
}

/// Whether a change has brought gaps, or taken bytes beyond ASCII away.
fn may_have_lost(before: &[u8], after: &[u8]) -> bool {
    let gaps = |bytes: &[u8]| bytes.iter().filter(|byte| matches!(byte, b'?' | 0xBD)).count();
    let letters = |bytes: &[u8]| bytes.iter().filter(|byte| !byte.is_ascii()).count();
    gaps(after) > gaps(before) || letters(after) < letters(before)
}
