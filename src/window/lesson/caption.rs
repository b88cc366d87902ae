//! A sentence as it is shown, and the direction in which it is read.

use std::fmt;

use unicode_bidi::{Direction, get_base_direction};

/// Runs of the teacher's words, each with the value that follows it. A value keeps its own
/// direction, or the bytes `20 41` would change places in a Hebrew sentence.
#[derive(Clone, Debug, Default)]
pub struct Caption(pub Vec<(String, String)>);

impl Caption {
    pub fn plain(words: &str) -> Self {
        Self(vec![(words.into(), String::new())])
    }

    /// Most words decide, since a sentence in Arabic may well start with "UTF-8".
    pub fn is_right_to_left(&self) -> bool {
        let words = self.0.iter().flat_map(|(words, _)| words.split_whitespace());
        let votes: Vec<_> = words
            .map(get_base_direction)
            .filter(|direction| *direction != Direction::Mixed)
            .map(|direction| direction == Direction::Rtl)
            .collect();
        let leftward = votes.iter().filter(|&&vote| vote).count();
        match (2 * leftward).cmp(&votes.len()) {
            std::cmp::Ordering::Equal => votes.first() == Some(&true),
            order => order.is_gt(),
        }
    }
}

impl fmt::Display for Caption {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|(words, value)| write!(formatter, "{words}{value}"))
    }
}
