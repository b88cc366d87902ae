//! Lines as values.

use super::quoting::{PLAIN, Quoting};
use super::{
    Ending, Equality, Key, Kin, LONGEST_WHOLE, Label, RewrittenText, Role, Segmenter, Segments,
    Value,
};

#[derive(Clone)]
pub(super) struct Lines {
    /// The number of the one that comes next.
    pub line: u64,
    pub role: Role,
    pub quoting: &'static Quoting,
    pub is_code: bool,
    /// How the key of a line is found, if lines can have one.
    pub keys: Option<Equality>,
}

impl Lines {
    pub const PROSE: Self =
        Self { line: 1, role: Role::Prose, quoting: &PLAIN, is_code: false, keys: None };

    pub fn of_code(quoting: &'static Quoting) -> Self {
        Self { role: Role::Code, quoting, is_code: true, ..Self::PROSE }
    }

    pub fn segment_from(
        &mut self,
        text: &str,
        mut at: usize,
        ending: Ending,
        out: &mut Segments,
    ) -> usize {
        let (first_line, first) = (self.line, out.share(self.label()));
        while at < text.len() {
            let Some(len) = memchr::memchr2(b'\n', b'\r', &text.as_bytes()[at..]) else {
                if ending == Ending::Last {
                    self.push_key(text, at..text.len(), out);
                }
                return out.push_pieces(text, at..text.len(), ending, &self.label());
            };
            let line = at..at + len;
            self.push_key(text, line.clone(), out);
            if self.quoting.markers.is_empty() && (1..=LONGEST_WHOLE).contains(&len) {
                out.push_extent(
                    [line.clone(), line],
                    first.after((self.line - first_line) as usize),
                );
            } else {
                out.push_whole(text, line, &self.label());
            }
            at += len + if text.as_bytes()[at + len..].starts_with(b"\r\n") { 2 } else { 1 };
            self.line += 1;
        }
        at
    }

    fn label(&self) -> Label {
        Label::on_line(self.line, self.role, self.quoting)
    }

    /// No repair gives a key that is all ASCII.
    #[inline]
    fn push_key(&self, text: &str, line: std::ops::Range<usize>, out: &mut Segments) {
        if let Some(equality) = self.keys.filter(|_| !text[line.clone()].is_ascii()) {
            out.push_key(Key { equality, ..Key::within(Kin::default()) }, line);
        }
    }
}

impl Segmenter for Lines {
    fn segment(&mut self, text: &str, ending: Ending, out: &mut Segments) -> usize {
        self.segment_from(text, 0, ending, out)
    }

    fn write(&self, _: &Value, new: &RewrittenText, out: &mut String) {
        *out += &new.text;
    }

    fn is_code(&self) -> bool {
        self.is_code
    }

    fn starts_at_any_line(&self) -> bool {
        true
    }
}

/// Takes a text line by line, whatever its format.
pub fn by_lines() -> impl Segmenter {
    Lines::PROSE
}

/// Yields no values, for when a text is only to be converted.
#[derive(Clone)]
pub struct Unsplit;

impl Segmenter for Unsplit {
    fn segment(&mut self, text: &str, _: Ending, _: &mut Segments) -> usize {
        text.len()
    }

    fn is_code(&self) -> bool {
        false
    }
}
