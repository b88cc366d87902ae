//! A member as its container stores it: a name that is not decoded yet, and a way to its content.

use std::io::Read;
use std::sync::Arc;

use crate::base::job::Progress;
use crate::read::error::{Damage, Fault, ReadCause, ReadError, damage_or};
use crate::read::input::{Input, Metered};
use crate::read::source::{Origin, Source};

/// A run of a header's text, with the charset that it says it is in.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct HeaderWord {
    pub label: Option<String>,
    pub bytes: Vec<u8>,
}

pub enum StoredName {
    Known(String),
    /// An archive's, in an encoding that nothing names.
    Unlabelled(Vec<u8>),
    Words(Vec<HeaderWord>),
}

/// What is needed to get a member's bytes.
pub struct Opening<'a> {
    pub origin: &'a Origin,
    pub size_limit: u64,
    pub progress: &'a Progress,
}

type Open = dyn Fn(&Opening) -> Result<Input, ReadCause> + Send + Sync;

/// Gets a member's bytes, when they are wanted. Only its clones are equal to it.
#[derive(Clone)]
pub struct Opener(Arc<Open>);

impl Opener {
    pub fn new(
        open: impl Fn(&Opening) -> Result<Input, ReadCause> + Send + Sync + 'static,
    ) -> Self {
        Self(Arc::new(open))
    }

    pub fn open(&self, opening: &Opening) -> Result<Input, ReadError> {
        (self.0)(opening).map_err(|cause| ReadError::new(opening.origin, cause))
    }
}

impl PartialEq for Opener {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl std::fmt::Debug for Opener {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str("Opener")
    }
}

pub struct StoredMember {
    pub name: StoredName,
    pub subject: Option<Vec<HeaderWord>>,
    /// Roughly, in bytes.
    pub size: u64,
    /// A sheet that its spreadsheet does not show.
    pub is_hidden: bool,
    pub content: Opener,
}

impl StoredMember {
    pub fn new(name: StoredName, size: u64, content: Opener) -> Self {
        Self { name, subject: None, size, is_hidden: false, content }
    }

    pub fn unreadable(name: StoredName, fault: Fault) -> Self {
        Self::new(name, 0, Opener::new(move |_| Err(fault.clone().into())))
    }
}

impl Opening<'_> {
    /// Takes the member's bytes out of `container`.
    pub fn keep(
        &self,
        container: &Source,
        stream: impl Read,
        damage: Option<Damage>,
    ) -> Result<Input, ReadCause> {
        self.keep_with_mode(container, stream, damage, None)
    }

    /// For a member that has a Unix `mode` of its own.
    pub fn keep_with_mode(
        &self,
        container: &Source,
        stream: impl Read,
        damage: Option<Damage>,
        mode: Option<u32>,
    ) -> Result<Input, ReadCause> {
        let stream =
            Metered { inner: stream, read: 0, limit: self.size_limit, progress: self.progress };
        container
            .derive_as(self.origin, container.access().of_member(mode), stream, damage)
            .map(Input::plain)
            .map_err(|error| damage_or(error.cause))
    }
}
