//! What was found and done, in words for people.

pub mod build;
pub mod change_list;
pub mod clients;
pub mod explanations;
pub mod html;
pub mod markdown;
pub mod phrase;
pub mod snippet;
pub mod survey;
pub mod verdict;
pub mod warnings;
pub mod wording;
