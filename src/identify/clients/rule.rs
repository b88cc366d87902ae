//! The rules by which clients choose an encoding, and the errors that they raise.

use crate::identify::evidence::{EvidenceKind, Media};

#[derive(Clone, Debug)]
pub enum ClientRule {
    Obeys(EvidenceKind),
    ObeysLate(EvidenceKind),
    FormatIsUtf8(Media),
    SeesUtf8OnDisk,
    FallsBackByRegion,
    GuessesByRegion,
    AlwaysUtf8,
    ObeysHeaderAsBrowsers,
    SeesUtf8,
    GuessesUndeclared,
    /// With the name of Python's codec.
    ObeysHeader(String),
    /// With the label that Python does not know, if there is one.
    FallsBackToUtf8(Option<String>, Errors),
    TextIsLatin1,
    JsonIsUtf8,
    GuessesUnlessText,
    NoSuchCodec,
    NoCharset,
    TakesAnyDeclaration,
    GuessesWithoutHeader,
    UsesLocale,
    KeepsBytes,
    MarksAsBinary,
    HeaderOrUtf8,
    BomHeaderMetaOrUtf8,
    KnowsFewCharsets,
}

/// What Python does with bytes that its codec cannot decode.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Errors {
    Replace,
    Strict,
}

#[derive(Clone, Debug)]
pub enum Raised {
    XmlErrorPage,
    Undecodable { codec: String, byte: u8, position: usize },
    NoBom { codec: String },
    UnknownLabel(String),
    NoLabel,
    BinaryString(u8),
    InvalidCharset,
}
