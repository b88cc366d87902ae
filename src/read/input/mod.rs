//! From a file or a URL to the bytes of a text: a response unwrapped, a body unpacked.

mod chunked;
#[cfg(feature = "gui")]
mod curl;
#[cfg_attr(not(feature = "cli"), path = "offline.rs")]
mod fetch;
mod metered;
mod response;
#[cfg(test)]
pub mod tests;
#[cfg(feature = "export")]
mod unpack;
mod wide;

use std::collections::BTreeMap;
use std::sync::Arc;

use super::dump::Dump;
use super::font::Font;
#[cfg(feature = "gui")]
pub use curl::{CurlFault, CurlLine};
pub use fetch::RequestHeader;
pub(super) use metered::Metered;
pub(super) use response::text as header_text;
pub use response::{Hop, Oddity};
pub use wide::WideFault;

use crate::base::job::Progress;
use crate::read::error::{Damage, ReadError};
pub use crate::read::error::{HeaderFault, Packing};
use crate::read::source::Source;

/// The most that is fetched or unpacked, unless the user raises it.
pub const USUAL_SIZE_LIMIT: u64 = 1 << 30;

/// Whether `text` starts like a URL of any scheme, rather than a path.
pub fn is_url(text: &str) -> bool {
    let is_scheme =
        |scheme: &str| scheme.len() > 1 && scheme.bytes().all(|byte| byte.is_ascii_alphabetic());
    text.split_once("://").is_some_and(|(scheme, _)| is_scheme(scheme))
}

/// An address that someone else has recorded, as it can be shown.
#[cfg(feature = "export")]
pub fn without_credentials(address: &str) -> String {
    let Some(mut url) = url::Url::parse(address)
        .ok()
        .filter(|url| !url.username().is_empty() || url.password().is_some())
    else {
        return address.into();
    };
    let _ = url.set_username("").and(url.set_password(None));
    url.into()
}

/// The cells of a sheet that are in a legacy font, by row and column from 0.
pub type CellFonts = BTreeMap<(u64, usize), Font>;

#[derive(Clone)]
pub struct Input {
    /// The bytes as they came: a whole saved response, or a body still packed.
    pub raw: Source,
    pub body: Source,
    /// Each response on the way, ending with the one that the body belongs to.
    pub hops: Vec<Hop>,
    /// What was done to get from `raw` to `body`.
    pub steps: Vec<Unwrapping>,
    /// Whether [`Self::unwrapped`] has made it.
    pub is_unwrapped: bool,
    /// The compression that was undone although no header announced it.
    pub unannounced: Option<Packing>,
    /// The `Content-Type` that its container gives it, as a message does for a part.
    pub part_type: Option<String>,
    /// The encoding that a file beside a dBase table names.
    pub cpg: Option<String>,
    pub cell_fonts: Arc<CellFonts>,
    /// How many of its cells are the stored results of formulas.
    pub formulas: u64,
    /// See [`Self::with_dump`].
    pub dump: Option<Arc<Dump>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unwrapping {
    Joined,
    AlreadyJoined,
    Unpacked {
        packing: Packing,
        before: u64,
        after: u64,
    },
    AlreadyUnpacked(Packing),
    /// This many bytes followed a whole gzip stream.
    TrailerSkipped(u64),
    /// A HAR has the text, and not the bytes that were sent.
    DecodedByBrowser,
    /// The bytes are ours: a sheet's cells as CSV.
    SheetAsTable,
    /// A dBase table's records as CSV, in their own encoding. So many are deleted, so many texts end
    /// in half a character, and so many values are no text.
    Dbase {
        language: u8,
        deleted: u64,
        cut: u64,
        binary: u64,
        /// Numbers that are only stars, and records beyond the count in its head.
        starred: u64,
        uncounted: u64,
    },
    Mended(WideFault),
}

impl Input {
    /// `source` as it is, whatever it holds.
    pub fn plain(source: Source) -> Self {
        Self {
            raw: source.clone(),
            body: source,
            hops: Vec::new(),
            steps: Vec::new(),
            is_unwrapped: false,
            unannounced: None,
            part_type: None,
            cpg: None,
            cell_fonts: Arc::default(),
            formulas: 0,
            dump: None,
        }
    }

    /// The body of the response from `url`, still packed.
    pub fn fetch(
        url: &str,
        headers: &[RequestHeader],
        size_limit: u64,
        progress: &Progress,
    ) -> Result<Self, ReadError> {
        let (hops, raw) = fetch::fetch(url, headers, size_limit, progress)?;
        Ok(Self { hops, ..Self::plain(raw) })
    }

    /// Takes the body out of a saved response, and unpacks it.
    #[cfg_attr(not(feature = "export"), allow(unused_variables))]
    pub fn unwrapped(mut self, size_limit: u64, progress: &Progress) -> Result<Self, ReadError> {
        // A fetched body has come with its headers, where a file may have them in it.
        if self.hops.is_empty()
            && let Some((hops, body)) = response::parse(&self.raw)
        {
            self.hops = hops;
            let is_chunked = self
                .header("transfer-encoding")
                .is_some_and(|value| value.to_lowercase().contains("chunked"));
            let chunks = is_chunked.then(|| chunked::find(&self.raw, body)).flatten();
            let step =
                if chunks.is_some() { Unwrapping::Joined } else { Unwrapping::AlreadyJoined };
            self.steps.extend(is_chunked.then_some(step));
            let chunks = chunks.unwrap_or(chunked::Chunks { spans: vec![body], is_whole: true });
            let damage = (!chunks.is_whole).then_some(Damage::MissingChunk);
            self.body = self.raw.derive(self.raw.stream(chunks.spans), damage)?;
        }
        // Without that feature, no caller has anything but bytes in memory, which stay packed.
        #[cfg(feature = "export")]
        {
            self = self.unpacked(size_limit, progress)?;
        }
        let mut input = self;
        if let Some((fault, mended)) = wide::mended(&input.body) {
            input.body = input.body.derive(&mended[..], input.body.damage())?;
            input.steps.push(Unwrapping::Mended(fault));
        }
        Ok(Self { is_unwrapped: true, ..input })
    }

    /// Every value of this header in the final response, joined as HTTP joins them.
    pub fn header(&self, name: &str) -> Option<String> {
        self.hops.last()?.header(name)
    }

    /// The `Content-Type` of a response, which is empty if it had none.
    pub fn content_type(&self) -> Option<String> {
        self.hops
            .last()
            .map(|hop| hop.header("content-type").unwrap_or_default())
            .or(self.part_type.clone())
    }

    /// The final response, if its body is not what was asked for: that of an error or a redirect.
    pub fn error_page(&self) -> Option<&Hop> {
        // For "Not Modified", a HAR has the body from the browser's cache.
        let is_cached = |hop: &Hop| hop.status == 304 && !self.body.is_empty();
        self.hops.last().filter(|hop| hop.status >= 300 && !is_cached(hop))
    }

    /// Whether it came as text, so that its bytes say nothing.
    pub fn is_decoded(&self) -> bool {
        self.steps
            .iter()
            .any(|step| matches!(step, Unwrapping::DecodedByBrowser | Unwrapping::SheetAsTable))
    }

    /// That of a dBase table.
    pub fn language_byte(&self) -> Option<u8> {
        self.steps.iter().find_map(|step| match step {
            Unwrapping::Dbase { language, .. } => Some(*language),
            _ => None,
        })
    }

    /// With what it defines, if it is an SQL dump. That takes a pass over all of it.
    pub fn with_dump(self, progress: &Progress) -> Result<Self, ReadError> {
        Ok(Self { dump: Dump::scan(&self.body, progress)?.map(Arc::new), ..self })
    }

    /// The body, with any bytes masked that are known to be no part of its text.
    pub fn text_bytes(&self) -> &Source {
        self.dump
            .as_ref()
            .and_then(|dump| dump.masked.as_ref())
            .map_or(&self.body, |own| &own.source)
    }

    pub fn is_wrapped(&self) -> bool {
        !self.hops.is_empty() || !self.steps.is_empty()
    }
}
