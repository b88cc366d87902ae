//! What an export of a container has to say on the way.

use super::changes::ContainerPlace;
use crate::format::table::{Ambiguity, ColumnType};
use crate::identify::detect::Guess;
use crate::issues::recipe::Mismatch;
use crate::issues::{Plan, Stop, Tally};
use crate::read::container::OtherRecords;
use crate::read::source::Origin;

/// A part of a message is known by its number among the members.
pub enum ExportRemark<'a> {
    Mismatch(&'a Mismatch),
    OtherRecords(&'a Origin, &'a OtherRecords),
    /// The columns with this heading have one type in all of the files, or stay text since it is unclear.
    Column(&'a str, Result<ColumnType, Ambiguity>),
    /// A part has been through its plan, which may have left something.
    Part(&'a Origin, usize, &'a Plan, &'a Tally),
    Left(&'a Origin, usize, &'a Obstacle),
    /// A message breaks off in this part, or else all of the file does.
    Cut(&'a Origin, Option<usize>),
    Header(&'a Origin, ContainerPlace<'a>, &'a HeaderDoubt),
}

/// Why a part stays as it is, though it is not right.
pub enum Obstacle {
    Signed,
    /// It is a file that does not travel as text, so nothing in the message could say its encoding.
    Attached,
    Stopped(Stop),
}

/// Why a header may still be wrong.
pub enum HeaderDoubt {
    Unreadable,
    MayBeGarbled,
    /// It is wrong, but a signature covers it.
    Signed,
    /// Its encoding rests on this guess, which another comes close to.
    CloseCall(Box<Guess>),
}
