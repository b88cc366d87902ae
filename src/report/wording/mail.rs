//! Words for what is done to a message, and what is left in it.

use std::fmt;

use crate::issues::Stop;
use crate::report::phrase::count;
use crate::write::mail::{Mended, Mending};
use crate::write::{ChangeReason, HeaderDoubt, Obstacle};

impl Mended {
    pub fn summary(&self) -> String {
        let messages = count(self.messages, "message");
        if self.parts + self.headers == 0 {
            return format!("{messages} written with no change");
        }
        let amounts = [(self.parts, "part"), (self.headers, "header")].into_iter();
        let changed: Vec<_> = amounts
            .filter(|(amount, _)| *amount > 0)
            .map(|(amount, noun)| count(amount, noun))
            .collect();
        format!("{messages} written, with {} converted or repaired", changed.join(" and "))
    }

    pub fn warnings(&self) -> Vec<String> {
        let broken = count(self.broken_seals, "changed message");
        let warning = format!(
            "the DKIM signature of {broken} no longer fits, so keep the original as proof of the sender"
        );
        Vec::from_iter((self.broken_seals > 0).then_some(warning))
    }
}

impl fmt::Display for Obstacle {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let cause = match self {
            Self::Signed => "it needs mending, but a change would break its signature".into(),
            Self::Attached => "it has garbled text, but is attached as a binary file".into(),
            Self::Stopped(Stop::Read(error)) => error.cause.to_string(),
            Self::Stopped(stop) => stop.to_string(),
        };
        write!(formatter, "{cause}, so it stays as it is. It can be exported by itself")
    }
}

impl fmt::Display for HeaderDoubt {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&match self {
            Self::Unreadable => {
                "some of its characters are lost or cannot be read, so it stays as it is".into()
            }
            Self::MayBeGarbled => {
                "it may be garbled, which is too uncertain to repair unasked".into()
            }
            Self::Signed => {
                "it needs mending, but a change would break a signature, so it stays as it is"
                    .into()
            }
            Self::CloseCall(guess) => format!(
                "it is read as {}, which is a close call, since {}",
                guess.charset,
                guess.close_call().unwrap_or_default()
            ),
        })
    }
}

impl HeaderDoubt {
    /// The kind of finding that it is, if any, and the message.
    pub fn finding(&self) -> Option<(&'static str, String)> {
        match self {
            Self::Unreadable => {
                Some(("lost", "Some of its characters are lost or cannot be read.".into()))
            }
            Self::MayBeGarbled => Some(("mojibake", "It may be garbled.".into())),
            Self::Signed | Self::CloseCall(_) => None,
        }
    }
}

impl Mending {
    /// The kind of each finding, and its message.
    pub fn findings(&self) -> impl Iterator<Item = (&'static str, String)> {
        let Self { before, after, .. } = self;
        self.reasons.iter().filter_map(move |reason| match reason {
            ChangeReason::Repair(chain) => {
                Some(("mojibake", format!("“{before}” is “{after}”, {chain}.")))
            }
            ChangeReason::Unlabelled(charset) => {
                Some(("declaration", format!("“{after}” is in {charset}, and does not say so.")))
            }
            ChangeReason::Mislabelled { label, charset } => {
                Some(("declaration", format!("“{after}” is in {charset}, but says {label}.")))
            }
            ChangeReason::Converted(_) | ChangeReason::Respelled | ChangeReason::LeadIn => None,
        })
    }
}
