//! The library's public face. Programs rely on it, so it stays small.

mod cancellation;
mod codecs;
#[cfg(feature = "export")]
mod files;
mod strings;
mod text;

pub use cancellation::Cancellation;
#[cfg(feature = "export")]
pub use files::*;
pub use strings::{Explained, explain, repair_all, repaired};
pub use text::{Cleaned, Repaired, clean, repair};

use crate::base::job::Progress;
use crate::identify::evidence::{self, Circumstances};
use crate::identify::request::{Request, Target};
use crate::read::source::{Origin, Source};

/// Which encoding some bytes are in, and why.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Detection {
    /// The best reading, under its WHATWG name, or IANA's where WHATWG has none.
    pub encoding: &'static str,
    /// From 0 to 1.
    pub confidence: f64,
    /// What a byte order mark, the header or a declaration in the text says, if any does.
    pub declared: Option<&'static str>,
    /// Whether the bytes clearly contradict that declaration.
    pub conflict: bool,
    /// Whether parts of the bytes are in another encoding. [`export()`] converts each part.
    pub mixed: bool,
    /// Whether the bytes start with a byte order mark of that encoding.
    pub has_bom: bool,
}

/// Finds the encoding of `bytes`, given the `Content-Type` header if there was one.
///
/// It is the declared encoding unless the bytes contradict it, else the best guess.
/// `None` means that the bytes are not text: compressed data is not unpacked here.
///
/// ```
/// let page = "<p>Crème brûlée – €4</p>".as_bytes();
/// let found = mojiscope::detect(page, Some("text/html; charset=ISO-8859-1")).unwrap();
/// assert_eq!(found.encoding, "UTF-8");
/// assert_eq!(found.declared, Some("windows-1252"));
/// assert!(found.conflict);
///
/// assert_eq!(mojiscope::detect(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", None), None);
/// ```
pub fn detect(bytes: &[u8], content_type: Option<&str>) -> Option<Detection> {
    let request = Request {
        circumstances: content_type.map(Circumstances::with_header).unwrap_or_default(),
        is_raw: true,
        ..Request::new(Target::Held(Source::from_bytes(Origin::PastedBytes, bytes)))
    };
    // Bytes in memory cannot fail to be read.
    let document = request.open(&Progress::default()).ok()?.document;
    Some(Detection {
        encoding: document.best?.name(),
        confidence: document.candidates().first().map_or(0.0, |best| best.confidence),
        declared: document.declared().map(|charset| charset.name()),
        conflict: document.conflict,
        mixed: document.mix.is_some(),
        has_bom: evidence::signature(bytes).map(|(marked, _)| marked) == document.best,
    })
}
