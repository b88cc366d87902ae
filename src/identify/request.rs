//! The one way in, for the window, the command line and the library.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::detect::{NotText, Sample};
use super::document::Document;
use super::evidence::Circumstances;
use crate::base::job::Progress;
use crate::read::charset::{Charset, NamedCharset, Reader};
use crate::read::container::{Container, Opener, Opening, dbase};
use crate::read::error::ReadError;
use crate::read::input::{self, Input, RequestHeader, USUAL_SIZE_LIMIT};
use crate::read::source::{Origin, Source};

#[derive(Clone, Debug, PartialEq)]
pub enum Target {
    /// Or standard input, for `-`.
    File(PathBuf),
    Url(String),
    /// Bytes that are at hand: a paste or an example.
    Held(Source),
    Member(Origin, Opener),
}

impl Target {
    /// What a person means by typing `place`.
    pub fn typed(place: impl Into<PathBuf>) -> Self {
        let place = place.into();
        match place.to_str().filter(|text| input::is_url(text)) {
            Some(url) => Self::Url(url.into()),
            None => Self::File(place),
        }
    }
}

/// How far the bytes are asked what they are.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Inquiry {
    /// A large file is not read through for a guess that a named encoding overrules.
    #[default]
    AsNeeded,
    Full,
    /// In full, with every declaration but a BOM ignored.
    BytesAlone,
}

pub enum Contents {
    Text(Input),
    Members(Container),
}

#[derive(Clone, Debug)]
pub struct Request {
    pub target: Target,
    pub circumstances: Circumstances,
    pub encoding: Option<NamedCharset>,
    /// Leave a saved response whole and a packed body packed.
    pub is_raw: bool,
    /// The most to fetch or unpack, if not the usual.
    pub size_limit: Option<u64>,
    pub inquiry: Inquiry,
    /// For a URL.
    pub headers: Vec<RequestHeader>,
}

impl Request {
    pub fn new(target: Target) -> Self {
        Self {
            target,
            circumstances: Circumstances::default(),
            encoding: None,
            is_raw: false,
            size_limit: None,
            inquiry: Inquiry::default(),
            headers: Vec::new(),
        }
    }

    /// [`Self::input`], then [`Self::identify`]. The window shows a first guess between the two.
    pub fn open(&self, progress: &Progress) -> Result<Opened, ReadError> {
        self.open_input(self.input(progress)?, progress)
    }

    pub fn open_input(&self, input: Input, progress: &Progress) -> Result<Opened, ReadError> {
        let document = self.identify(input, progress)?;
        let chosen = self.chosen(&document);
        Ok(Opened::new(Arc::new(document), chosen))
    }

    pub fn input(&self, progress: &Progress) -> Result<Input, ReadError> {
        self.unwrapped(self.raw_input(progress)?, progress)
    }

    /// Like [`Self::input`], unless it holds other texts.
    pub fn contents(&self, progress: &Progress) -> Result<Contents, ReadError> {
        let input = self.raw_input(progress)?;
        let container = |input: &Input, bytes: &Source| {
            let is_text =
                self.is_raw || input.error_page().is_some() || bytes.origin().sheet().is_some();
            if is_text { None } else { Container::recognise(bytes) }
        };
        if let Some(packed) =
            container(&input, &input.raw).filter(|found| found.format.unpacks_itself())
        {
            return Ok(Contents::Members(packed));
        }
        let input = self.unwrapped(input, progress)?;
        Ok(container(&input, &input.body).map_or(Contents::Text(input), Contents::Members))
    }

    /// One that can be opened again and again, though a URL or a pipe is read only now.
    #[cfg(feature = "export")]
    pub fn repeatable(&self, progress: &Progress) -> Self {
        let origin = match &self.target {
            Target::File(path) if path == Path::new("-") => Origin::StandardInput,
            Target::File(path) if !path.is_file() => Origin::File(path.clone()),
            Target::Url(url) => Origin::Url(input::without_credentials(url)),
            Target::File(_) | Target::Held(_) | Target::Member(..) => return self.clone(),
        };
        let input = self.raw_input(progress).map_err(|error| error.cause);
        let content = Opener::new(move |_| input.clone());
        Self { target: Target::Member(origin, content), ..self.clone() }
    }

    pub fn size_limit(&self) -> u64 {
        self.size_limit.unwrap_or(USUAL_SIZE_LIMIT)
    }

    fn unwrapped(&self, input: Input, progress: &Progress) -> Result<Input, ReadError> {
        // A sheet is no response, whatever it starts with.
        let is_done =
            input.is_unwrapped || input.is_decoded() || input.raw.origin().sheet().is_some();
        if self.is_raw || is_done {
            Ok(input)
        } else {
            let judge = |texts, label: Option<&str>| {
                let source = Source::from_bytes(Origin::PastedBytes, texts);
                let (sample, cpg) = (Sample::quick(&source), label.map(Into::into));
                let document = Document::new(
                    sample,
                    Input { cpg, ..Input::plain(source) },
                    &self.circumstances,
                );
                self.chosen(&document).or(document.best)
            };
            dbase::unwrapped(input.unwrapped(self.size_limit(), progress)?, &judge, progress)
        }
    }

    fn raw_input(&self, progress: &Progress) -> Result<Input, ReadError> {
        let size_limit = self.size_limit();
        Ok(match &self.target {
            Target::Member(origin, content) => {
                content.open(&Opening { origin, size_limit, progress })?
            }
            Target::File(path) => Input::plain(Source::open(path)?),
            Target::Url(url) => Input::fetch(url, &self.headers, size_limit, progress)?,
            Target::Held(source) => Input::plain(source.clone()),
        })
    }

    pub fn identify(&self, input: Input, progress: &Progress) -> Result<Document, ReadError> {
        let input = input.with_dump(progress)?;
        let (given, body) = (&self.circumstances, input.text_bytes().clone());
        let thorough = || Sample::thorough(&body, progress);
        let document = match self.inquiry {
            Inquiry::AsNeeded if self.encoding.is_some() => {
                Document::new(Sample::quick(&body), input, given)
            }
            Inquiry::AsNeeded | Inquiry::Full => {
                Document::new(thorough(), input, given).checked_throughout(progress)?
            }
            Inquiry::BytesAlone => {
                Document::guess_only(thorough(), input, given).checked_throughout(progress)?
            }
        };
        body.fault().cloned().map_or(Ok(document), Err)
    }

    /// The encoding that was named, as it applies to `document`.
    pub fn chosen(&self, document: &Document) -> Option<Charset> {
        self.encoding
            .filter(|_| !document.input.is_decoded())
            .map(|named| named.resolve(document.best))
    }
}

/// A document and the way in which it is read. Cheap to clone.
#[derive(Clone)]
pub struct Opened {
    pub document: Arc<Document>,
    /// `None` follows the best reading.
    pub chosen: Option<Charset>,
    pub reader: Reader,
}

impl Opened {
    pub fn new(document: Arc<Document>, chosen: Option<Charset>) -> Self {
        Self { reader: document.reader(chosen), document, chosen }
    }

    #[cfg(test)]
    pub fn of(bytes: impl AsRef<[u8]>, circumstances: &Circumstances) -> Self {
        let target = Target::Held(crate::read::source::of(bytes));
        let request = Request { circumstances: circumstances.clone(), ..Request::new(target) };
        request.open(&Progress::default()).unwrap()
    }

    /// What it is instead of text, unless the user has named an encoding and so knows better.
    /// A dBase table does have an encoding, but its head and padding are no text in any.
    pub fn not_text(&self) -> Option<NotText> {
        self.document.not_text().filter(|&data| self.chosen.is_none() || data == NotText::Dbase)
    }
}
