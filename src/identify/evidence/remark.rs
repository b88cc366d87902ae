//! What there is to say about a declaration.

use super::{EvidenceKind, Media};
use crate::read::charset::Charset;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Remark {
    // What its label means to a browser.
    ReadAs(Charset),
    /// With the name of the encoding, if it is a discouraged one.
    Blanked(Option<&'static str>),
    Skipped(&'static str),
    Misspelt(Charset),
    Unsupported(Charset),
    UnknownLabel,
    UnknownCodePage,
    WideMeansUtf8,
    UserDefinedMeansWestern,
    WrittenIn(Charset),
    TakenForUtf16,
    UnsupportedSignature(&'static str),

    // How it stands to the others.
    Strongest(EvidenceKind),
    SameAs(EvidenceKind),
    NotFirst(EvidenceKind),
    OutrankedBy(EvidenceKind),
    SwitchedOff,
    Late {
        excess: u64,
        position: LatePosition,
    },

    // Why its form does not count.
    WrongMedia(Media),
    MarkAfter(u64),
    NoMediaType,
    MisspeltParameter,
    SeveralTypes,
    SecondParameter,
    InComment,
    OnScript,
    MisspeltPragma,
    NoPragma,
    NoSuchForm(Charset),
    SpacesInLabel,
    SpaceBefore,
    InexactRule,
}

/// Where a meta tag is that ends too late.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LatePosition {
    InHead,
    StartsInTime,
    InBody,
}
