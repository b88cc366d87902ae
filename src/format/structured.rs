//! What the formats that programs read have in common: where one cannot be followed, the rest of the
//! text is taken as lines.

use super::lines::Lines;
use super::quoting::{CODE, Quoting};
use super::{Ending, Segmenter, Segments, SyntaxFault};

/// The most that is held while its end is awaited: a tag, a script, or all of a settings file.
pub const LONGEST_HELD: usize = 16 << 20;

/// How far a text has been dealt with.
pub(super) enum Handled {
    /// It can go on from here.
    Index(usize),
    /// It cannot be followed from here.
    DeadEnd(usize),
}

pub(super) trait Syntax: Clone + Send + Sync + 'static {
    /// That of the lines after a dead end.
    const FALLBACK: &'static Quoting = &CODE;
    const IS_DUMP: bool = false;

    /// Like [`Segmenter::segment`], from `at`.
    fn split(&mut self, text: &str, at: usize, ending: Ending, out: &mut Segments) -> Handled;

    /// Like [`Segmenter::look_ahead`].
    fn look_ahead(&mut self, _ending: Ending, _read: &dyn Fn(usize) -> Option<String>) {}

    fn into_segmenter(self) -> Box<dyn Segmenter> {
        Box::new(Structured { syntax: self, rest: None })
    }
}

#[derive(Clone)]
struct Structured<S> {
    syntax: S,
    rest: Option<Lines>,
}

impl<S: Syntax> Segmenter for Structured<S> {
    fn segment(&mut self, text: &str, ending: Ending, out: &mut Segments) -> usize {
        let mut at = 0;
        while self.rest.is_none() {
            let window = &text[..text.floor_char_boundary(at + LONGEST_HELD)];
            let is_all = window.len() == text.len();
            match self.syntax.split(window, at, if is_all { ending } else { Ending::More }, out) {
                Handled::Index(reached) if is_all => return reached,
                Handled::Index(reached) if reached > at => {
                    at = reached;
                    continue;
                }
                Handled::Index(_) => out.report(text, at, SyntaxFault::TooLong, None),
                Handled::DeadEnd(reached) => at = reached,
            }
            self.rest = Some(Lines { line: out.line_at(text, at), ..Lines::of_code(S::FALLBACK) });
        }
        self.rest.as_mut().map_or(at, |lines| lines.segment_from(text, at, ending, out))
    }

    fn look_ahead(&mut self, ending: Ending, read: &dyn Fn(usize) -> Option<String>) {
        self.syntax.look_ahead(ending, read);
    }

    fn is_code(&self) -> bool {
        true
    }

    fn is_dump(&self) -> bool {
        S::IS_DUMP
    }
}
