//! The few words that tell encodings apart, wherever they are in the sample.

use foldhash::HashSet;

use super::Sample;

/// Words are taken freely up to this many bytes, and after that only for a byte not yet seen.
const ENOUGH_BYTES: usize = 220;
const MOST_BYTES: usize = 640;
const LONGEST_WORD: usize = 48;
const MOST_IN_A_LABEL: usize = 4;
const MOST_PLAIN_WORDS: usize = 14;

/// Encodings that agree on where words start and end.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Family {
    Ascii,
    Ebcdic,
}

impl Family {
    fn space(self) -> u8 {
        if self == Self::Ascii { b' ' } else { 0x40 }
    }

    /// No encoding of the family uses these inside a character.
    fn separates(self, byte: u8) -> bool {
        match self {
            Self::Ascii => byte < b'0' || matches!(byte, b';' | b'<' | b'=' | b'>'),
            Self::Ebcdic => byte <= 0x40,
        }
    }

    /// Whether encodings of the family read this byte in different ways.
    fn tells(self, byte: u8) -> bool {
        match self {
            Self::Ascii => !byte.is_ascii(),
            Self::Ebcdic => {
                byte > 0x40
                    && !(byte > 0x80 && (1..=9).contains(&(byte & 15)))
                    && !matches!(byte, 0x4B | 0x6B | 0xF0)
            }
        }
    }
}

#[derive(Default)]
pub(super) struct Excerpt {
    /// Distinct words with a telling byte, each followed by a space unless it is cut.
    pub words: Vec<Vec<u8>>,
    /// Words without one from beside those, which speak of the language only.
    pub plain_words: Vec<String>,
    /// Whether the text starts with more plain words and numbers than a label has.
    pub is_among_plain_words: bool,
}

impl Excerpt {
    pub fn of(sample: &Sample, family: Family) -> Self {
        let (mut excerpt, mut taken, mut len) = (Self::default(), HashSet::default(), 0);
        let tells: [bool; 256] = std::array::from_fn(|byte| family.tells(byte as u8));
        let mut tells_anew = tells;
        let start =
            sample.head()[..sample.head().len().min(1 << 10)].split(|&byte| family.separates(byte));
        excerpt.is_among_plain_words =
            start.filter(|word| !word.is_empty() && word.is_ascii()).count() > MOST_IN_A_LABEL;
        for piece in sample.whole_lines() {
            let mut at = 0;
            while len < MOST_BYTES
                && let wanted = if len < ENOUGH_BYTES { &tells } else { &tells_anew }
                && let Some(found) = first_wanted(&piece[at..], wanted)
            {
                let telling = at + found;
                let start = piece[at..telling]
                    .iter()
                    .rposition(|&byte| family.separates(byte))
                    .map_or(at, |index| at + index + 1);
                let end = piece[telling..]
                    .iter()
                    .position(|&byte| family.separates(byte))
                    .map_or(piece.len(), |index| telling + index);
                // An even number of bytes is dropped, to stay in step with double-byte characters.
                let start = start
                    + ((telling - start).saturating_sub(LONGEST_WORD / 2) & !1)
                        * usize::from(piece[start..telling].is_ascii());
                let word = &piece[start..end.min(start + LONGEST_WORD)];
                if taken.insert(word) {
                    word.iter()
                        .chain([&piece[telling]])
                        .for_each(|&byte| tells_anew[usize::from(byte)] = false);
                    let is_whole = start + word.len() == end && end < piece.len();
                    excerpt.words.push(
                        word.iter().copied().chain(is_whole.then_some(family.space())).collect(),
                    );
                    len += word.len();
                    if family == Family::Ascii {
                        excerpt.note_neighbours(piece, start, end);
                    }
                }
                at = end;
            }
        }
        excerpt
    }

    /// Only running text counts, so the search stops at markup, a separator or a line end.
    fn note_neighbours(&mut self, piece: &[u8], start: usize, end: usize) {
        if self.plain_words.len() == MOST_PLAIN_WORDS {
            return;
        }
        let stops =
            |byte: &u8| matches!(byte, b';'..=b'>' | b'{'..=b'}' | b'\t' | b'\n' | b'\r' | b'"');
        let before =
            piece[start.saturating_sub(40)..start].rsplit(stops).next().unwrap_or_default();
        let after = piece[end..piece.len().min(end + 40)].split(stops).next().unwrap_or_default();
        for word in [before, after]
            .into_iter()
            .flat_map(|side| side.split(|&byte| matches!(byte, b' ' | b'\''..=b')' | b','..=b'.')))
        {
            let is_plain = word.len() > 1 && word.iter().all(u8::is_ascii_alphabetic);
            let word = is_plain.then(|| str::from_utf8(word).ok()).flatten();
            if let Some(word) = word.map(|word| format!("{word} "))
                && self.plain_words.len() < MOST_PLAIN_WORDS
                && !self.plain_words.contains(&word)
            {
                self.plain_words.push(word);
            }
        }
    }
}

/// Most of a file has none, so this passes over many bytes for each branch.
fn first_wanted(bytes: &[u8], wanted: &[bool; 256]) -> Option<usize> {
    const STEP: usize = 16;
    let is_wanted = |&byte: &u8| wanted[usize::from(byte)];
    let has_none =
        |chunk: &&[u8; STEP]| !chunk.iter().fold(false, |any, byte| any | is_wanted(byte));
    let passed = STEP * bytes.as_chunks().0.iter().take_while(has_none).count();
    Some(passed + bytes[passed..].iter().position(is_wanted)?)
}

/// The start of the words of `text` that go beyond ASCII.
pub(super) fn telling_words(text: &str) -> String {
    let words = text
        .split(|c: char| c.is_ascii() && !c.is_ascii_alphanumeric() && c != '\'')
        .filter(|word| !word.is_ascii());
    words.flat_map(|word| word.chars().chain([' '])).take(48).collect()
}
