//! Words for what a client does.

use std::fmt;

use crate::identify::clients::{ClientRule, Errors, Fate, Raised};

impl Fate {
    pub fn words(self) -> &'static str {
        match self {
            Self::Right => "right",
            Self::Bom => "keeps the BOM as a character",
            Self::Garbled => "garbled, reversibly",
            Self::Lost => "garbled, with loss",
            Self::Raises => "fails",
        }
    }
}

impl fmt::Display for ClientRule {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&match self {
Self::Obeys(kind) => format!("It obeys the {}.", kind.noun()),
Self::ObeysLate(kind) => format!("It obeys the {}, although it is late.", kind.noun()),
Self::FormatIsUtf8(media) => format!("{} is UTF-8 unless declared otherwise.", media.noun()),
Self::SeesUtf8OnDisk => "Nothing is declared, and from disk it recognises UTF-8.".into(),
Self::FallsBackByRegion => "Nothing is declared. Over HTTP it never guesses UTF-8, and falls back by the user's language or the site's domain.".into(),
Self::GuessesByRegion => "Nothing is declared, so it guesses, swayed by the user's language or the site's domain.".into(),
Self::AlwaysUtf8 => "It always uses UTF-8, whatever is declared.".into(),
Self::ObeysHeaderAsBrowsers => "It obeys the header, and reads its label as a browser does.".into(),
Self::SeesUtf8 => "Nothing is declared, and the bytes are valid UTF-8.".into(),
Self::GuessesUndeclared => "It finds no declaration, so charset-normalizer guesses.".into(),
Self::ObeysHeader(codec) => format!("It obeys the header with Python's {codec} codec, and ignores any BOM or meta tag."),
Self::FallsBackToUtf8(label, errors) => {
let cause = label.as_ref().map_or("The header names no charset".into(), |label| format!("Python knows no “{label}”"));
let consequence = if *errors == Errors::Strict { "raises on" } else { "writes � for" };
format!("{cause}, so it uses UTF-8 and {consequence} other bytes.")
}
Self::TextIsLatin1 => "A text/* header with no charset means true ISO-8859-1 to it. It ignores any BOM or meta tag.".into(),
Self::JsonIsUtf8 => "It reads JSON as UTF-8.".into(),
Self::GuessesUnlessText => "The header is not text/* and has no charset, so charset-normalizer guesses.".into(),
Self::NoSuchCodec => "Python has no codec of the header's name.".into(),
Self::NoCharset => "The header names no charset, so get_content_charset() gives None.".into(),
Self::TakesAnyDeclaration => "It never sees the header, and takes the first thing that looks like a declaration, even in a comment.".into(),
Self::GuessesWithoutHeader => "It never sees the header and finds no declaration that fits, so charset-normalizer guesses.".into(),
Self::KeepsBytes => "It gives the bytes as they came, whatever is declared, and whatever prints or stores them takes them for UTF-8.".into(),
Self::MarksAsBinary => "It marks the body as binary, whatever is declared, so converting it to UTF-8 raises on anything but ASCII.".into(),
Self::HeaderOrUtf8 => "BodyHandlers.ofString() obeys the header if Java knows its label, uses UTF-8 otherwise, and ignores any BOM or meta tag.".into(),
Self::BomHeaderMetaOrUtf8 => "It obeys a BOM, the header or a meta tag in the first 5 KB, in that order and with Java's codecs, and uses UTF-8 otherwise.".into(),
Self::KnowsFewCharsets => "It obeys the header, else a BOM, else uses UTF-8, and throws on any label but Unicode's, ASCII's and Latin-1's until more are registered.".into(),
Self::UsesLocale => "With no encoding= it uses the locale's: the region's code page on Windows, usually UTF-8 elsewhere.".into(),
})
    }
}

impl fmt::Display for Raised {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&match self {
            Self::XmlErrorPage => {
                "An error page: XML does not allow bytes that are wrong for its encoding.".into()
            }
            Self::Undecodable { codec, byte, position } => format!(
                "UnicodeDecodeError: {codec} can't decode byte 0x{byte:02x} in position {position}"
            ),
            Self::NoBom { codec } => {
                format!("UnicodeError: {} stream does not start with BOM", codec.to_uppercase())
            }
            Self::UnknownLabel(label) => format!("LookupError: unknown encoding: {label}"),
            Self::BinaryString(byte) => format!(
                "Encoding::UndefinedConversionError: \"\\x{byte:02X}\" from ASCII-8BIT to UTF-8"
            ),
            Self::InvalidCharset => {
                "InvalidOperationException: The character set provided in ContentType is invalid."
                    .into()
            }
            Self::NoLabel => "TypeError: decode() argument 'encoding' must be str, not None".into(),
        })
    }
}
