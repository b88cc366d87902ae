//! The headers that a user sends with a request. They hold secrets, so no value is ever printed.

use std::fmt;

use ureq::http::{HeaderName, HeaderValue};

use crate::read::error::HeaderFault;

#[derive(Clone, PartialEq)]
pub struct RequestHeader {
    pub(super) name: HeaderName,
    pub(super) value: HeaderValue,
}

impl RequestHeader {
    /// `line` is `Name: value`.
    pub fn parse(line: &str) -> Result<Self, HeaderFault> {
        let (name, value) = line.split_once(':').ok_or(HeaderFault::NoColon)?;
        let name: HeaderName = name.trim().parse().map_err(|_| HeaderFault::InvalidName)?;
        match name.as_str() {
            "content-length" | "transfer-encoding" | "expect" => return Err(HeaderFault::OfABody),
            "host" | "authorization" if !value.is_ascii() => return Err(HeaderFault::InvalidValue),
            _ => {}
        }
        Ok(Self {
            name,
            value: HeaderValue::from_bytes(value.trim().as_bytes())
                .map_err(|_| HeaderFault::InvalidValue)?,
        })
    }

    /// Any name can carry a key, so only those that are known not to go on to another origin.
    pub(super) fn suits_any_origin(&self) -> bool {
        ["user-agent", "accept", "accept-language", "accept-encoding", "accept-charset"]
            .contains(&self.name.as_str())
    }
}

impl fmt::Debug for RequestHeader {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}: …", self.name)
    }
}
