//! Words for what is wrong with a header, sent or received. None quotes a value, which may be a secret.

use std::fmt;

#[cfg(feature = "gui")]
use crate::read::input::CurlFault;
use crate::read::input::{HeaderFault, Oddity};

impl fmt::Display for Oddity {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Folded => "A header is folded onto a second line. Browsers join the two, and some libraries fail.",
            Self::SpaceBeforeColon => "A header has a space before its colon. Browsers read it all the same, and some libraries fail.",
            Self::RareName => "A header's name has rare characters. They are allowed, but some programs refuse them.",
            Self::InvalidName => "A header's name has a space or another forbidden character. Browsers skip the line, and some libraries fail.",
            Self::NoColon => "A line among the headers has no colon. Browsers skip it, and some libraries fail.",
        })
    }
}

impl fmt::Display for HeaderFault {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::NoColon => "A header has no colon. Write it as Name: value.",
            Self::OfABody => "A header announces a body, and Mojiscope sends none. Leave out Content-Length, Transfer-Encoding and Expect.",
Self::InvalidName => "A header's name is empty, or has a space or another character that names cannot have.",
            Self::InvalidValue => "A header's value has a line break, or another character that it cannot have.",
        })
    }
}

#[cfg(feature = "gui")]
impl fmt::Display for CurlFault {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::OpenQuote => "This cURL line has a quote that is never closed. Copy all of it again.",
            Self::NoUrl => "This cURL line has no URL.",
            Self::NoGet => "This cURL line sends data, and sending it again could change something. Save the response from the browser as a HAR file, and open that.",
        })
    }
}
