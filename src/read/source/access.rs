//! Who may read or run a file, so that its copy is no more open than it is.

use std::fs::Metadata;

const RUN_BITS: u32 = 0o111;

/// As Unix has it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Access {
    pub mode: u32,
    pub group: Option<u32>,
}

/// That of a new file, before the user's umask.
impl Default for Access {
    fn default() -> Self {
        Self { mode: 0o666, group: None }
    }
}

impl Access {
    #[cfg(unix)]
    pub fn of(file: &Metadata) -> Self {
        use std::os::unix::fs::MetadataExt;
        Self { mode: file.mode() & 0o777, group: Some(file.gid()) }
    }

    #[cfg(not(unix))]
    pub fn of(_: &Metadata) -> Self {
        Self::default()
    }

    /// For a text inside this file, which may have a `mode` of its own.
    pub fn of_member(self, mode: Option<u32>) -> Self {
        let may_run = (self.mode >> 2) & RUN_BITS;
        Self { mode: mode.unwrap_or(0o666) & (self.mode & !RUN_BITS | may_run | 0o700), ..self }
    }

    /// For what quotes from both this file and the `other`.
    pub fn shared_with(self, other: Self) -> Self {
        let is_one_group = self.group.zip(other.group).is_none_or(|(own, other)| own == other);
        let both =
            Self { mode: self.mode & other.mode & !RUN_BITS, group: self.group.or(other.group) };
        if is_one_group { both } else { both.without_group() }
    }

    /// With the group allowed no more than anyone else.
    pub fn without_group(self) -> Self {
        Self { mode: self.mode & (0o707 | (self.mode & 0o7) << 3), group: None }
    }
}
