//! The files of a list by what is wrong with them, and the verdict on them all.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::{Batch, ListedFile};
use crate::identify::request::Target;
use crate::report::phrase;
use crate::report::summary::{FileStanding, Grade, ListedCause, SummaryRow, sort_groups};
use crate::report::verdict::Tone;
use crate::window::state::Notice;
use crate::write;

pub struct CauseGroup {
    pub cause: ListedCause,
    /// Those of its files in the list.
    pub places: Vec<usize>,
}

impl ListedFile {
    pub fn grade(&self) -> Grade {
        self.judged.as_ref().map_or(Grade::Unchecked, |judged| judged.worst().grade)
    }
}

fn unchecked() -> FileStanding {
    FileStanding::without_text(Grade::Unchecked, "not checked yet", String::new())
}

/// A file is in the group of each of its causes.
pub(super) fn by_cause(files: &[ListedFile]) -> Vec<CauseGroup> {
    let (unchecked, mut places) = (unchecked(), BTreeMap::<ListedCause, Vec<usize>>::new());
    for (place, file) in files.iter().enumerate() {
        for fault in &file.judged.as_ref().unwrap_or(&unchecked).faults {
            places.entry(ListedCause::of(fault, &file.found.address)).or_default().push(place);
        }
    }
    let mut groups: Vec<_> =
        places.into_iter().map(|(cause, places)| CauseGroup { cause, places }).collect();
    sort_groups(&mut groups, |group| (&group.cause, group.places.len()));
    groups
}

/// The verdict on all of a list.
pub struct ListVerdict {
    pub tone: Tone,
    pub headline: String,
    /// What the headline leaves out.
    pub rest: String,
}

impl Batch {
    /// A CSV with a row for each file.
    pub(super) fn save_summary(&self, path: &Path) -> Notice {
        let unchecked = unchecked();
        let row = |file: &ListedFile| {
            SummaryRow::new(&file.found.address, file.judged.as_ref().unwrap_or(&unchecked))
                .csv_line()
        };
        let rows: String =
            [SummaryRow::csv_heading()].into_iter().chain(self.files.iter().map(row)).collect();
        let sources = self.files.iter().filter_map(|file| match &file.found.item.request.target {
            Target::File(path) => Some(path.as_path()),
            Target::Member(origin, _) => origin.file(),
            Target::Url(_) | Target::Held(_) => None,
        });
        let saved = write::save_about(&mut rows.as_bytes(), path, sources);
        let text = format!(
            "Saved {} as {}.",
            phrase::count(self.files.len() as u64, "row"),
            path.display()
        );
        saved.map_or_else(Notice::failure, |()| Notice { tone: Tone::Fine, text })
    }

    /// Whether every file that can be checked unasked has been.
    pub fn is_judged(&self) -> bool {
        self.is_whole() && self.judge.is_none()
    }

    pub fn suggested_summary(&self) -> PathBuf {
        self.suggested("-summary.csv")
    }

    pub fn verdict(&self) -> ListVerdict {
        let (grades, noun) = (&self.order.grades, self.noun());
        let total: usize = grades.iter().map(|(_, count)| count).sum();
        let all = phrase::count(total as u64, noun);
        let number = |count: usize| phrase::number(count as u64);
        let (tone, headline, told) = match grades[..] {
            [(Grade::Damaged, damaged), (Grade::Garbled, garbled), ..] => {
                let both = number(damaged + garbled);
                (Tone::Damaged, format!("{both} of {all} are damaged or garbled."), 2)
            }
            [(grade, count), ..] if grade < Grade::Unchecked => {
                (grade.tone(), format!("{} of {all} {}.", number(count), grade.predicate(count)), 1)
            }
            [(Grade::Unchecked, _), ..] => {
                (Tone::Neutral, format!("Not all of the {noun}s are checked yet."), 0)
            }
            _ if !self.is_whole() => (Tone::Neutral, "The list is still being read.".into(), 0),
            _ if self.fault.is_some() => {
                (Tone::Damaged, format!("Not all of “{}” can be read.", self.title), 0)
            }
            [(Grade::Sound, 2..)] => (Tone::Fine, format!("All {all} are sound."), 1),
            [(Grade::Sound, _), ..] => (Tone::Fine, format!("No {noun} has a fault."), 0),
            _ => (Tone::Neutral, format!("No {noun} holds text."), 1),
        };
        let clauses: Vec<_> =
            grades.iter().skip(told).map(|&(grade, count)| grade.clause(count)).collect();
        let counts = match &clauses[..] {
            [] => None,
            [only] => Some(format!("{only}.")),
            [first @ .., last] => Some(format!("{} and {last}.", first.join(", "))),
        };
        let fault = self.fault.as_ref().map(|fault| fault.text.clone());
        ListVerdict {
            tone: if fault.is_some() { Tone::Damaged } else { tone },
            headline,
            rest: counts.into_iter().chain(fault).collect::<Vec<_>>().join(" "),
        }
    }
}
