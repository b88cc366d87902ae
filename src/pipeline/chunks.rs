//! A source as a stream of decoded text, in bounded memory.

use crate::charset::{Reader, StreamDecoder};
use crate::source::{ReadError, Source};
use crate::span::Span;

const CHUNK_BYTES: u64 = 64 << 10;
/// A longer line is handled in parts.
const LONGEST_LINE: usize = 1 << 20;

pub struct Chunk {
    /// The bytes that were read. A character cut by its end comes with the next chunk.
    pub span: Span,
    pub text: String,
    pub malformed: u64,
    pub first_malformed: Option<u64>,
}

pub struct Chunks {
    source: Source,
    decoder: StreamDecoder,
    unread: Span,
}

impl Chunks {
    pub fn new(reader: &Reader, span: Span) -> Self {
        let source = reader.source().clone();
        let unread = span.within(source.whole());
        Self { source, decoder: StreamDecoder::starting_at(reader.charset(), unread.start), unread }
    }
}

impl Iterator for Chunks {
    type Item = Result<Chunk, ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        let span = Span::at(self.unread.start, CHUNK_BYTES).within(self.unread);
        self.unread.start = span.end;
        let decode = |bytes: Vec<u8>| {
            let (mut text, mut malformed, mut first_malformed) = (String::new(), 0, None);
            self.decoder.feed(&bytes, span.end == self.source.len(), &mut text, |fault| {
                malformed += 1;
                first_malformed.get_or_insert(fault.start);
            });
            Chunk { span, text, malformed, first_malformed }
        };
        (!span.is_empty()).then(|| self.source.read(span).map(decode))
    }
}

/// Holds back an unfinished line, because repair and cleaning judge a line as a whole.
#[derive(Default)]
pub struct LineBuffer(String);

impl LineBuffer {
    /// Adds `text` and gives the lines that are now complete; at the end (`None`), the rest.
    pub fn take_lines(&mut self, text: Option<&str>) -> String {
        let Some(text) = text else { return std::mem::take(&mut self.0) };
        self.0 += text;
        let last_break = memchr::memrchr2(b'\n', b'\r', text.as_bytes());
        let cut = match last_break {
            Some(index) => self.0.len() - text.len() + index + 1,
            None if self.0.len() > LONGEST_LINE => safe_cut(&self.0),
            None => return String::new(),
        };
        let rest = self.0.split_off(cut);
        std::mem::replace(&mut self.0, rest)
    }
}

/// Near the end of `line`, and where possible not inside a garbled sequence or before a mark.
fn safe_cut(line: &str) -> usize {
    let tail = line.floor_char_boundary(line.len() - CHUNK_BYTES as usize);
    let before =
        |is_start: fn(char) -> bool| line[tail..].rfind(is_start).map(|index| tail + index);
    before(|c| c == ' ')
        .or_else(|| {
            before(|c| c.is_ascii_alphanumeric() || ('Â'..='ô').contains(&c) || c >= '\u{4E00}')
        })
        .unwrap_or(line.len())
}
