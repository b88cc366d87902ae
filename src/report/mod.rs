//! What was found and done, in words for people.

pub mod bug_report;
pub mod build;
pub mod causes;
pub mod change_list;
pub mod clients;
pub mod exercises;
pub mod explanations;
pub mod html;
pub mod paper;
pub mod phrase;
mod secrets;
pub mod snippet;
pub mod summary;
pub mod survey;
pub mod verdict;
pub mod warnings;
pub mod wording;
