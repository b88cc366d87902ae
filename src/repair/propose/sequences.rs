//! Finding the characters whose bytes spell UTF-8, gaps and all.

use std::sync::LazyLock;

use crate::read::charset::{Charset, Content, Origins};
use crate::repair::edit::{Edit, Fidelity};
use crate::repair::mixups::UTF8_READERS;
use crate::repair::propose::words::is_any_space;
use crate::repair::{Attempt, Layer, Misreading};

/// In characters. Double-byte text falls back into step with UTF-8 long before this.
const LONGEST_PIECE: usize = 48;

/// For each character, a bit for each reader that shows a lead byte as it, and one for a trail.
static ROLES: LazyLock<Vec<[u32; 2]>> = LazyLock::new(|| {
    let mut roles = vec![[0; 2]; 0x10000];
    for (place, &(reader, _)) in UTF8_READERS.iter().enumerate() {
        for byte in (0x80..=0xF4).filter(|_| reader.is_single_byte()) {
            let c = reader.char_for(byte).unwrap_or(byte.into());
            roles[c as usize][usize::from(byte < 0xC0)] |= 1 << place;
            if byte == 0xA0 && c == '\u{A0}' {
                roles[usize::from(b' ')][1] |= 1 << place;
            }
        }
    }
    (0x80..0xA0).for_each(|control| roles[control][1] |= 1);
    roles[usize::from(b'?')][1] = u32::MAX;
    roles[0xFFFD][1] = u32::MAX;
    roles
});

/// Every distinct way to take some of `text` for misread UTF-8, the likeliest reader first.
pub(in crate::repair) fn attempts(text: &str) -> Vec<Attempt> {
    let (table, mut leads, mut paired, mut has_cjk) = (&*ROLES, 0, 0, false);
    for c in text.chars() {
        let [lead, trail] = table.get(c as usize).copied().unwrap_or_default();
        (paired, leads) = (paired | leads & trail, lead);
        has_cjk |= ('\u{3000}'..'\u{FFF0}').contains(&c);
    }
    let mut found: Vec<Attempt> = Vec::new();
    let mut whole: Option<Charset> = None;
    for (place, &(reader, rarity)) in UTF8_READERS.iter().enumerate() {
        let is_possible = if reader.is_single_byte() { paired >> place & 1 == 1 } else { has_cjk };
        if is_possible
            && whole.is_none_or(|whole| is_rival(text, reader, whole))
            && let Some(attempt) = attempt(text, reader, rarity)
            && found.iter().all(|earlier| earlier.edits != attempt.edits)
        {
            whole = whole.or((attempt.strays == 0 && attempt.bytes() > 0).then_some(reader));
            found.push(attempt);
        }
    }
    found
}

/// Whether `reader` can have shown all of `text` too, and from other bytes than `first`.
fn is_rival(text: &str, reader: Charset, first: Charset) -> bool {
    let (own, others) = (reader.origins(), first.origins());
    let mut chars = text.chars().filter(|&c| !c.is_ascii() && c != '\u{FFFD}');
    chars
        .try_fold(false, |differs, c| Some(differs | own.of(c)?.ne(others.of(c)?)))
        .unwrap_or(false)
}

pub(in crate::repair) fn attempt(text: &str, reader: Charset, rarity: f32) -> Option<Attempt> {
    spell(text, &Speller::for_reader(reader), rarity)
}

/// What the classic gives, if all of `text` spells UTF-8 exactly. It is far quicker than an attempt.
pub(in crate::repair) fn whole_classic_result(text: &str) -> Option<String> {
    let (origins, mut bytes) = (Charset::WINDOWS_1252.origins(), Vec::with_capacity(text.len()));
    for c in text.chars() {
        bytes.push(if c.is_ascii() { c as u8 } else { origins.of(c)?.last()? });
    }
    simdutf8::basic::from_utf8(&bytes).ok().map(String::from)
}

/// As the classic, where any character may have lost its trail bytes, or have `_` for them.
pub(super) fn attempt_with_drops(text: &str) -> Option<Attempt> {
    let classic = Speller::for_reader(Charset::WINDOWS_1252);
    spell(text, &Speller { allows_drops: true, has_nbsp: false, ..classic }, 0.0)
}

fn spell(text: &str, speller: &Speller, rarity: f32) -> Option<Attempt> {
    let reader = speller.reader;
    let misreading = Misreading { written_as: Charset::UTF_8, read_as: reader };
    let mut attempt = Attempt::new(misreading, rarity);
    let (mut at, mut run) = (0, NonAsciiRun::default());
    while let Some(c) = text[at..].chars().next() {
        let follows_piece = attempt.edits.last().is_some_and(|last| last.range.end == at);
        let last_char = || {
            let last = attempt.edits.last().filter(|_| follows_piece)?;
            last.text
                .chars()
                .next_back()
                .filter(|_| reader == Charset::WINDOWS_1252 || last.text.chars().nth(1).is_some())
        };
        let may_start = !c.is_ascii() || c == '?' && speller.is_wide && follows_piece;
        let piece = may_start
            .then(|| speller.exact_run(text, at).or_else(|| speller.piece(text, at, last_char())))
            .flatten();
        if let Some(piece) = piece {
            at = piece.range.end;
            match attempt.edits.last_mut() {
                Some(last)
                    if follows_piece
                        && last.fidelity == Fidelity::Exact
                        && piece.fidelity == Fidelity::Exact =>
                {
                    last.range.end = at;
                    last.text += &piece.text;
                }
                _ => attempt.edits.push(piece),
            }
            continue;
        }
        at += c.len_utf8();
        if c.is_ascii() {
            at += text.as_bytes()[at..].iter().take_while(|byte| byte.is_ascii()).count();
            run.end(&mut attempt);
        } else if c == '\u{FFFD}' {
            run.strays += usize::from(!speller.is_wide);
        } else if !is_any_space(c) {
            attempt.strays += 1;
            run.strays += usize::from(crate::text::language::is_letter(c) || c > '\u{2100}');
        }
    }
    run.end(&mut attempt);
    if attempt.edits.iter().any(|edit| {
        edit.text.bytes().any(|byte| byte >= 0xF0)
            && text[edit.range.clone()].chars().any(|c| speller.first_byte(c) == Some(0xED))
    }) && misreading.undo(&text[attempt.edits[0].range.start..]).is_none()
    {
        attempt.layer = Layer::Misread(Misreading { written_as: Charset::CESU_8, ..misreading });
    }
    (!attempt.edits.is_empty()).then_some(attempt)
}

/// A stretch of characters beyond ASCII.
#[derive(Default)]
struct NonAsciiRun {
    first_edit: usize,
    /// Its letters and symbols that spell nothing.
    strays: usize,
}

impl NonAsciiRun {
    /// Russian, Thai and Chinese spell a sequence by chance all the time, but not a run of them.
    fn end(&mut self, attempt: &mut Attempt) {
        let spelled = attempt.edits[self.first_edit..].iter().map(|edit| edit.text.chars().count());
        let needed = if attempt.layer == Layer::Misread(Misreading::CLASSIC) {
            0
        } else {
            4 + self.strays.min(4)
        };
        if self.strays > 0 && spelled.max().unwrap_or(0) < needed {
            attempt.strays += attempt.edits.drain(self.first_edit..).count();
        }
        *self = Self { first_edit: attempt.edits.len(), strays: 0 };
    }
}

struct Speller {
    reader: Charset,
    origins: Origins,
    is_wide: bool,
    /// Whether a space can stand for the no-break space that a byte was shown as.
    has_nbsp: bool,
    allows_drops: bool,
}

impl Speller {
    fn for_reader(reader: Charset) -> Self {
        Self {
            reader,
            origins: reader.origins(),
            is_wide: !reader.is_single_byte(),
            has_nbsp: reader.char_for(0xA0) == Some('\u{A0}'),
            allows_drops: false,
        }
    }

    #[inline]
    fn first_byte(&self, c: char) -> Option<u8> {
        self.origins.of(c)?.next()
    }

    /// All the sequences from `start` that lack nothing. Most do, and this is quicker than one at a time.
    fn exact_run(&self, text: &str, start: usize) -> Option<Edit> {
        let (mut chars, mut spelled, mut end) = (text[start..].chars(), String::new(), start);
        while !self.is_wide
            && let Some(c) = self.exact_character(&mut chars)
        {
            if spelled.is_empty() {
                spelled.reserve(24);
            }
            spelled.push(c);
            end = text.len() - chars.as_str().len();
        }
        (end > start).then(|| Edit::new(start..end, spelled, Fidelity::Exact))
    }

    #[inline]
    fn exact_character(&self, chars: &mut std::str::Chars) -> Option<char> {
        let lead = self.first_byte(chars.next()?)?;
        let trails =
            lead.leading_ones().checked_sub(1).filter(|trails| (1..=3).contains(trails))?;
        let mut code = u32::from(lead & 0x3F >> trails);
        for _ in 0..trails {
            let trail = self.first_byte(chars.next()?).filter(|&byte| is_trail(byte))?;
            code = code << 6 | u32::from(trail & 0x3F);
        }
        char::from_u32(code).filter(|c| c.len_utf8() == trails as usize + 1)
    }

    /// The fewest characters from `start` whose bytes are whole sequences. `last_char` is what
    /// the piece just before them spells, if there is one.
    fn piece(&self, text: &str, start: usize, last_char: Option<char>) -> Option<Edit> {
        let mut spelling = Spelling::default();
        let mut fidelity = Fidelity::Exact;
        let mut chars = text[start..].chars();
        for _ in 0..LONGEST_PIECE {
            let rest = chars.as_str();
            let lose_the_rest = |spelling: &mut Spelling| {
                spelling.lose();
                let spelled = std::mem::take(&mut spelling.text);
                Some(Edit::new(start..text.len() - rest.len(), spelled, Fidelity::Lost))
            };
            match chars.next() {
                Some('?' | '\u{FFFD}') if self.is_wide => {
                    let is_orphan =
                        chars.clone().next().and_then(|c| self.first_byte(c)).is_some_and(is_trail);
                    if spelling.missing == 0 && !is_orphan {
                        return None;
                    }
                    spelling.lose();
                    (spelling.orphans, fidelity) = (3, Fidelity::Lost);
                    if is_orphan {
                        continue;
                    }
                }
                Some(gap @ ('?' | '\u{FFFD}' | '_'))
                    if spelling.missing > 0 && (gap != '_' || self.allows_drops) =>
                {
                    (spelling.has_gap, fidelity) = (true, Fidelity::Lost);
                    spelling.push(0x80)?;
                }
                // Two spaces after an accent are commoner than the few characters that they spell.
                Some(' ')
                    if spelling.len == 1
                        && chars.as_str().starts_with([' ', '?'])
                        && spelling.missing > 1
                        && !self.allows_drops =>
                {
                    return None;
                }
                Some(' ') if spelling.missing > 0 && self.has_nbsp => {
                    fidelity = fidelity.max(Fidelity::Restored);
                    spelling.push(0xA0)?;
                }
                next if self.allows_drops
                    && spelling.missing > 0
                    && !next.and_then(|c| self.first_byte(c)).is_some_and(is_trail) =>
                {
                    return lose_the_rest(&mut spelling);
                }
                Some(c) if !c.is_ascii() => {
                    self.origins.of(c)?.try_for_each(|byte| spelling.push(byte))?
                }
                // A lone lead is a clean accent, unless it leads a character like the last.
                _ if last_char.is_some_and(|last| {
                    spelling.len > 1 || last.len_utf8() == spelling.len + spelling.missing
                }) && spelling.missing > 0
                    && is_cut_off(rest)
                    && fidelity != Fidelity::Restored =>
                {
                    return lose_the_rest(&mut spelling);
                }
                // The third byte of a closing quote is one that many programs drop.
                _ if text[start..text.len() - rest.len()] == *"â€" => {
                    return lose_the_rest(&mut spelling);
                }
                _ => return None,
            }
            let awaits_orphan = spelling.orphans > 0
                && chars.clone().next().and_then(|c| self.first_byte(c)).is_some_and(is_trail);
            if spelling.missing == 0 && !awaits_orphan {
                return Some(Edit::new(
                    start..text.len() - chars.as_str().len(),
                    spelling.text,
                    fidelity,
                ));
            }
        }
        None
    }
}

fn is_cut_off(rest: &str) -> bool {
    matches!(rest.trim_ascii_end(), "" | "...")
}

fn is_trail(byte: u8) -> bool {
    byte & 0xC0 == 0x80
}

#[derive(Default)]
struct Spelling {
    text: String,
    bytes: [u8; 6],
    len: usize,
    missing: usize,
    has_gap: bool,
    /// How many more trail bytes may belong to a character that a gap has cut.
    orphans: usize,
}

impl Spelling {
    fn push(&mut self, byte: u8) -> Option<()> {
        if self.missing == 0 {
            if is_trail(byte) {
                self.orphans = self.orphans.checked_sub(1)?;
                return Some(());
            }
            (self.len, self.orphans) = (0, 0);
            self.missing = match byte {
                ..0x80 => 1,
                0xC2..0xE0 => 2,
                0xE0..0xF0 => 3,
                0xF0..0xF5 => 4,
                _ => return None,
            };
        } else if !is_trail(byte) && (self.len, byte) != (3, 0xED) {
            return None;
        } else if self.len == 1 && self.bytes[0] == 0xED && byte >= 0xA0 {
            // CESU-8 spells each half of a surrogate pair.
            self.missing += 3;
        }
        self.bytes[self.len] = byte;
        (self.len, self.missing) = (self.len + 1, self.missing - 1);
        if self.missing == 0 && self.has_gap {
            self.lose();
        } else if self.missing == 0 {
            match Charset::CESU_8.first_unit(&self.bytes[..self.len]) {
                (len, Content::Char(c)) if len == self.len => self.text.push(c),
                _ => return None,
            }
        }
        Some(())
    }

    fn lose(&mut self) {
        self.text.push('\u{FFFD}');
        (self.missing, self.has_gap) = (0, false);
    }
}
