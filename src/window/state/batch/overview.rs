//! The files of a list by what is wrong with them, and the verdict on them all.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::{Batch, ListedFile};
use crate::report::phrase;
use crate::report::verdict::Tone;

/// How a file stands, the worst first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Grade {
    /// Some of it cannot be got back, or cannot be read.
    Damaged,
    Garbled,
    /// It may be garbled, or may have lost a letter.
    Suspect,
    /// Its text is whole, and some programs take it for another encoding.
    Misread,
    /// It is read right, and may still trip a program or a spreadsheet.
    Untidy,
    /// Nothing is known to be wrong with its text, and yet it cannot be called sound.
    Noted,
    Unchecked,
    Sound,
    NoText,
}

impl Grade {
    pub fn tone(self) -> Tone {
        match self {
            Self::Damaged => Tone::Damaged,
            Self::Garbled | Self::Suspect | Self::Misread | Self::Untidy => Tone::Fixable,
            Self::Noted | Self::Unchecked | Self::NoText => Tone::Neutral,
            Self::Sound => Tone::Fine,
        }
    }

    /// What is said of `count` files that have it.
    fn predicate(self, count: usize) -> &'static str {
        let [one, many] = match self {
            Self::Damaged => ["is damaged", "are damaged"],
            Self::Garbled => ["is garbled", "are garbled"],
            Self::Suspect => ["may be garbled"; 2],
            Self::Misread => ["can be misread"; 2],
            Self::Untidy => ["has a smaller fault", "have smaller faults"],
            Self::Noted => ["needs a look", "need a look"],
            Self::Unchecked => ["is not checked yet", "are not checked yet"],
            Self::Sound => ["is sound", "are sound"],
            Self::NoText => ["holds no text", "hold no text"],
        };
        if count == 1 { one } else { many }
    }
}

/// The worst that is wrong with a file, in words that all with the same fault share.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct MainCause {
    pub grade: Grade,
    pub title: String,
}

pub struct CauseGroup {
    pub cause: MainCause,
    /// Those of its files in the list.
    pub places: Vec<usize>,
}

/// The worst first, and of those that are as bad, the commonest.
pub(super) fn by_cause(files: &[ListedFile]) -> Vec<CauseGroup> {
    let unchecked = MainCause { grade: Grade::Unchecked, title: "not checked yet".into() };
    let mut places = BTreeMap::<&MainCause, Vec<usize>>::new();
    for (place, file) in files.iter().enumerate() {
        let cause = file.judged.as_ref().map_or(&unchecked, |judged| &judged.cause);
        places.entry(cause).or_default().push(place);
    }
    let mut groups: Vec<_> = places
        .into_iter()
        .map(|(cause, places)| CauseGroup { cause: cause.clone(), places })
        .collect();
    groups.sort_by_key(|group| (group.cause.grade, Reverse(group.places.len())));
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
    /// How many files have each grade that any has, the worst first.
    pub fn grades(&self) -> Vec<(Grade, usize)> {
        let alike = self.order.groups.chunk_by(|one, next| one.cause.grade == next.cause.grade);
        let count = |groups: &[CauseGroup]| groups.iter().map(|group| group.places.len()).sum();
        alike.map(|groups| (groups[0].cause.grade, count(groups))).collect()
    }

    pub fn verdict(&self) -> ListVerdict {
        let (grades, noun) = (self.grades(), self.noun());
        let total: usize = grades.iter().map(|(_, count)| count).sum();
        let all = phrase::count(total as u64, noun);
        let number = |count: usize| phrase::number(count as u64);
        let clause = |&(grade, count): &(Grade, usize)| {
            format!("{} {}", number(count), grade.predicate(count))
        };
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
        let clauses: Vec<_> = grades.iter().skip(told).map(clause).collect();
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
