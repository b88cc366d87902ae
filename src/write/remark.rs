//! What an export of a container has to say on the way.

use super::Spot;
use super::mail::{Doubt, Obstacle};
use crate::format::table::{Ambiguity, ColumnType};
use crate::issues::recipe::Mismatch;
use crate::issues::{Plan, Tally};
use crate::read::container::OtherRecords;
use crate::read::source::Origin;

/// A part of a message is known by its number among the members.
pub enum Remark<'a> {
    Mismatch(&'a Mismatch),
    OtherRecords(&'a Origin, &'a OtherRecords),
    /// The columns with this heading have one type in all of the files, or stay text since it is unclear.
    Column(&'a str, Result<ColumnType, Ambiguity>),
    /// A part has been through its plan, which may have left something.
    Part(&'a Origin, usize, &'a Plan, &'a Tally),
    Left(&'a Origin, usize, &'a Obstacle),
    /// A message breaks off in this part, or else all of the file does.
    Cut(&'a Origin, Option<usize>),
    Header(&'a Origin, Spot<'a>, &'a Doubt),
}
