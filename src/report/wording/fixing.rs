//! Words for changing files where they lie.

use std::fmt;

use crate::report::phrase::{self, count};
use crate::write::fix::{
    Correction, FileFix, FixFault, Impediment, KeepFault, Remaining, Supplier, Undone,
};

impl FileFix {
    /// What its correction does, as clauses.
    pub fn changes(&self) -> Vec<String> {
        let Some(Correction { charsets: [old, new], values, was_mixed, .. }) = self.correction
        else {
            return Vec::new();
        };
        let restored = self
            .restored
            .iter()
            .map(|(supplier, values)| format!("{} restored {supplier}", count(*values, "value")));
        let others = values.saturating_sub(self.restored.iter().map(|(_, values)| values).sum());
        let converted = match was_mixed {
            true => Some(format!("all parts put into {new}")),
            false => (old != new).then(|| format!("converted from {old} to {new}")),
        };
        let repaired = (others > 0).then(|| format!("{} repaired", count(others, "value")));
        let all: Vec<_> = repaired.into_iter().chain(restored).chain(converted).collect();
        if all.is_empty() {
            vec!["its byte order mark or its declaration put right".into()]
        } else {
            all
        }
    }
}

impl fmt::Display for Supplier {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Reference(origin) => write!(formatter, "from {}", origin.full_name()),
            Self::BeforeCommit(commit) => {
                write!(formatter, "from before commit {commit}, which lost the letters")
            }
            Self::LastCommit => {
                formatter.write_str("from the last commit, since which the letters were lost")
            }
        }
    }
}

impl fmt::Display for Remaining {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            formatter,
            "{}{}",
            self.first.note(self.plan.reader()),
            phrase::and_more(self.count)
        )?;
        self.hold
            .iter()
            .try_for_each(|hold| write!(formatter, ". It stays, since {}", hold.cause(&self.plan)))
    }
}

impl fmt::Display for Impediment {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&match self {
            Self::Link => {
                "it is a link to a damaged file, and only the file itself can be fixed".into()
            }
            Self::Wrapped => {
                "its text is packed or wrapped, so it can only be exported as a copy".into()
            }
            Self::NotUtf8(charset) => {
                format!("it is in {charset}, and mojiscope.toml requires UTF-8")
            }
            Self::NeedsOwnEncoding(charset) => {
                format!("it stays in {charset}, since what reads it would misread UTF-8")
            }
            Self::DoubtfulEncoding([best, rival]) => format!("it could be in {best} or in {rival}"),
            Self::NeedsUtf8(charset) => {
                format!("it is damaged, and cannot be put right in {charset}")
            }
            Self::Refused(refusal) => refusal.to_string(),
        })
    }
}

impl fmt::Display for FixFault {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Stopped(stop) => stop.fmt(formatter),
            Self::History(path, error) => {
                let is_missing = error.kind() == std::io::ErrorKind::NotFound;
                let cause =
                    if is_missing { "git is not installed".into() } else { phrase::cause(error) };
                write!(formatter, "cannot read the history of {}: {cause}", path.display())
            }
        }
    }
}

impl fmt::Display for KeepFault {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&match self {
            Self::NoFolder => {
                "there is no home folder to keep originals in. Set XDG_STATE_HOME".into()
            }
            Self::Store(path, error) => {
                format!("cannot use {} for originals: {}", path.display(), phrase::cause(error))
            }
            Self::Damaged(path) => {
                format!("{} is damaged, so its file is not given back", path.display())
            }
            Self::NewerVersion(path) => {
                format!("{} was written by a newer Mojiscope. Undo with that one", path.display())
            }
            Self::File(path, stop) => format!("cannot write {}: {stop}", path.display()),
        })
    }
}

impl fmt::Display for Undone {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::GivenBack(path) => write!(formatter, "gave back {}", path.display()),
            Self::AsItWas(path) => write!(formatter, "{} is as it was already", path.display()),
            Self::Left { path, original } => write!(
                formatter,
                "left {}, which was edited, moved or deleted since. Its original is {}",
                path.display(),
                original.display()
            ),
            Self::Failed(fault) => fault.fmt(formatter),
        }
    }
}
