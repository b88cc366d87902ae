//! The four compressions of HTTP, undone up to a limit.

use std::io::{self, BufRead, BufReader, Read};

use flate2::bufread::{DeflateDecoder, GzDecoder, ZlibDecoder};
use ruzstd::decoding::{FrameDecoder, StreamingDecoder};

use crate::base::job::Progress;
use crate::base::span::Span;
use crate::read::error::{Damage, Packing, ReadCause, ReadError};
use crate::read::input::metered::Metered;
use crate::read::input::{Input, Unwrapping};
use crate::read::source::Source;

/// Why some data is taken to be packed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Grounds {
    Header,
    Content,
}

pub(super) struct Unpacked {
    pub body: Source,
    /// How many bytes after the stream were skipped.
    pub trailer: u64,
}

#[derive(Debug, thiserror::Error)]
#[error("{0} bytes follow the stream")]
struct Trailer(u64);

impl Packing {
    pub(super) fn named(coding: &str) -> Option<Self> {
        match coding.trim().to_ascii_lowercase().as_str() {
            "gzip" | "x-gzip" => Some(Self::Gzip),
            "deflate" => Some(Self::Deflate),
            "br" => Some(Self::Brotli),
            "zstd" => Some(Self::Zstd),
            _ => None,
        }
    }

    fn by_signature(head: &[u8]) -> Option<Self> {
        match head {
            [0x1F, 0x8B, 8, ..] => Some(Self::Gzip),
            [0x28, 0xB5, 0x2F, 0xFD, ..] => Some(Self::Zstd),
            [method, flags, ..]
                if method & 0x8F == 8 && u16::from_be_bytes([*method, *flags]) % 31 == 0 =>
            {
                Some(Self::Deflate)
            }
            _ => None,
        }
    }

    /// What is worth trying on data that no header describes. Brotli has no signature.
    pub(super) fn suspected(source: &Source) -> Option<Self> {
        let head = source.peek(Span::at(0, 1024));
        let is_text = head.utf8_chunks().nth(1).is_none() && !head.contains(&0);
        Self::by_signature(&head).or((!is_text).then_some(Self::Brotli))
    }

    /// `None` if `packed` is not packed this way after all.
    pub(super) fn unpack(
        self,
        packed: &Source,
        grounds: Grounds,
        limit: u64,
        progress: &Progress,
    ) -> Result<Option<Unpacked>, ReadError> {
        let is_signed = self.is_signed(packed);
        let is_unmistakable = matches!(self, Self::Gzip | Self::Zstd);
        if is_unmistakable && !is_signed {
            return Ok(None);
        }
        // A first pass that keeps nothing, so that a bomb is refused before it fills a disk.
        let mut measured = Metered { inner: self.decoder(packed), read: 0, limit, progress };
        let fault = io::copy(&mut measured, &mut io::sink()).err();
        let len = measured.read;
        // Browsers ignore it. In a file it may be the user's data, so there it counts as damage.
        let trailer = fault
            .as_ref()
            .and_then(|fault| fault.get_ref()?.downcast_ref::<Trailer>())
            .filter(|_| grounds == Grounds::Header)
            .map_or(0, |trailer| trailer.0);
        let fault = fault.filter(|_| trailer == 0);
        match fault {
            Some(_) if len > limit => Err(packed.error(ReadCause::UnpacksTooLarge { limit })),
            Some(_) if is_unmistakable && len == 0 => {
                Err(packed.error(ReadCause::TooDamaged(self)))
            }
            // A few digits are a valid empty stream.
            _ if len == 0 && !is_signed => Ok(None),
            // Without a sure signature a stream must end well, unless it was announced and is no text.
            Some(_)
                if !(is_unmistakable
                    || grounds == Grounds::Header
                        && len > packed.len()
                        && packed.len() >= 256
                        && is_noise(packed)) =>
            {
                Ok(None)
            }
            _ => {
                let damage = fault.map(|_| Damage::BrokenPacking { packing: self, after: len });
                let unpacked =
                    Metered { inner: self.decoder(packed).take(len), read: 0, limit, progress };
                packed.derive(unpacked, damage).map(|body| Some(Unpacked { body, trailer }))
            }
        }
    }

    fn is_signed(self, packed: &Source) -> bool {
        Self::by_signature(&packed.peek(Span::at(0, 4))) == Some(self)
    }

    fn decoder(self, packed: &Source) -> Box<dyn Read> {
        let input = BufReader::new(packed.stream(vec![packed.whole()]));
        match self {
            Self::Gzip => Box::new(GzipMembers(Some(GzDecoder::new(input)))),
            Self::Deflate if self.is_signed(packed) => Box::new(ZlibDecoder::new(input)),
            // Some servers leave out the zlib wrapper that "deflate" is meant to have.
            Self::Deflate => Box::new(BareDeflate(DeflateDecoder::new(input))),
            Self::Brotli => {
                Box::new(WholeBrotli(brotli_decompressor::Decompressor::new(input, 64 << 10)))
            }
            Self::Zstd => Box::new(ZstdFrames { input: Some(input), frame: None }),
        }
    }
}

/// Packed data has every control byte, which text in any encoding lacks.
fn is_noise(source: &Source) -> bool {
    let head = source.peek(Span::at(0, 1024));
    head.iter().filter(|byte| matches!(byte, 0x10..=0x19)).count() * 80 > head.len()
}

/// Text can start like a short deflate stream, so the stream must use up the input.
struct BareDeflate<R>(DeflateDecoder<R>);

impl<R: BufRead> Read for BareDeflate<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match self.0.read(buffer)? {
            0 if !self.0.get_mut().fill_buf()?.is_empty() => Err(io::ErrorKind::InvalidData.into()),
            len => Ok(len),
        }
    }
}

/// Likewise. Its reader reports bytes after the end only when it is asked again.
struct WholeBrotli<R: BufRead>(brotli_decompressor::Decompressor<R>);

impl<R: BufRead> Read for WholeBrotli<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match self.0.read(buffer)? {
            0 if !self.0.get_mut().fill_buf()?.is_empty() => Err(io::ErrorKind::InvalidData.into()),
            0 => self.0.read(buffer),
            len => Ok(len),
        }
    }
}

/// One member after another. A line end or zeros after the last are padding, not damage.
struct GzipMembers<R>(Option<GzDecoder<R>>);

impl<R: BufRead> Read for GzipMembers<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while let Some(member) = &mut self.0 {
            if let len @ 1.. = member.read(buffer)? {
                return Ok(len);
            }
            let input = member.get_mut();
            while matches!(input.fill_buf()?, [0 | b'\r' | b'\n' | b' ', ..]) {
                input.consume(1);
            }
            let has_more = !input.fill_buf()?.is_empty();
            if has_more && input.fill_buf()?[0] != 0x1F {
                return Err(io::Error::other(Trailer(io::copy(input, &mut io::sink())?)));
            }
            self.0 =
                self.0.take().filter(|_| has_more).map(|done| GzDecoder::new(done.into_inner()));
        }
        Ok(0)
    }
}

/// `ruzstd` decodes one frame, and a stream may have several.
struct ZstdFrames<R: Read> {
    input: Option<R>,
    frame: Option<StreamingDecoder<R, FrameDecoder>>,
}

impl<R: BufRead> Read for ZstdFrames<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            if let Some(mut input) = self.input.take() {
                // A skippable frame is its magic number, a length, and that many bytes.
                while let [0x50..=0x5F, 0x2A, 0x4D, 0x18, a, b, c, d, ..] = *input.fill_buf()? {
                    let len = 8 + u64::from(u32::from_le_bytes([a, b, c, d]));
                    io::copy(&mut input.by_ref().take(len), &mut io::sink())?;
                }
                if !input.fill_buf()?.is_empty() {
                    self.frame = Some(StreamingDecoder::new(input).map_err(io::Error::other)?);
                }
            }
            let Some(frame) = &mut self.frame else { return Ok(0) };
            match frame.read(buffer)? {
                0 => self.input = self.frame.take().map(StreamingDecoder::into_inner),
                len => return Ok(len),
            }
        }
    }
}

impl Input {
    pub(super) fn unpacked(
        mut self,
        size_limit: u64,
        progress: &Progress,
    ) -> Result<Self, ReadError> {
        let codings = [self.header("content-encoding"), self.header("transfer-encoding")];
        let codings = codings.into_iter().flatten().collect::<Vec<_>>().join(",");
        for packing in codings.rsplit(',').filter_map(Packing::named) {
            match packing.unpack(&self.body, Grounds::Header, size_limit, progress)? {
                Some(body) => self.replace_body(packing, body),
                None => self.steps.push(Unwrapping::AlreadyUnpacked(packing)),
            }
        }
        // Twice, since a .gz file may itself be sent packed.
        for _ in 0..2 {
            let Some(packing) = Packing::suspected(&self.body) else { break };
            let Some(body) = packing.unpack(&self.body, Grounds::Content, size_limit, progress)?
            else {
                break;
            };
            self.unannounced = Some(packing);
            self.replace_body(packing, body);
        }
        Ok(self)
    }

    fn replace_body(&mut self, packing: Packing, Unpacked { body, trailer }: Unpacked) {
        let (before, after) = (self.body.len(), body.len());
        self.steps.push(Unwrapping::Unpacked { packing, before, after });
        self.steps.extend((trailer > 0).then_some(Unwrapping::TrailerSkipped(trailer)));
        self.body = body;
    }
}
