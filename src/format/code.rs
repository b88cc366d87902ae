//! What is taken line by line: programs, settings, and any text that no other format recognises.

use super::lines::Lines;
use super::quoting::{CODE, PLAIN};
use super::{Clues, Equality, Role, Segmenter};
use crate::identify::evidence::Media;
use crate::read::source::Origin;

const PROGRAMS: &str = "rs c h cc cpp hpp cs vb fs java kt kts scala groovy gradle go rb php pl pm r \
    swift m dart zig ex exs erl hs ml clj el jl nim ts tsx jsx cjs vue svelte scss less sh bash zsh \
    ps1 psm1 psd1 bat cmd vbs lua tcl strings";
const SETTINGS: &str = "ini cfg conf env";
/// Text for people, in which spaces can be part of the markup or the layout.
const DOCUMENTS: &str = "md markdown rst adoc org wiki log nfo srt vtt sub";
const PROSE: &str = "txt text";
const NOT_PROSE: &str = "cmakelists requirements constraints robots";

pub(super) fn recognise(clues: &Clues) -> Option<Box<dyn Segmenter>> {
    let keys = match clues.media() {
        _ if clues.has_extension(SETTINGS) => Equality::Setting,
        Media::Css | Media::Script => Equality::Entry,
        _ => clues.has_extension(PROGRAMS).then_some(Equality::Entry)?,
    };
    Some(Box::new(Lines { keys: Some(keys), ..Lines::of_code(&CODE) }))
}

impl Clues<'_> {
    pub fn is_program(&self) -> bool {
        let start = self.start.trim_start_matches('\u{FEFF}');
        self.has_extension(PROGRAMS)
            || self.has_extension("py pyw pyi phtml inc awk sed")
            || self.media() == Media::Script
            || ["#!", "<?php"].iter().any(|opening| start.starts_with(opening))
    }
}

/// Only what is known to be prose is cleaned.
pub(super) fn lines_of_any_text(clues: &Clues) -> Lines {
    let quoting = if clues.has_extension(DOCUMENTS) { &PLAIN } else { &CODE };
    if is_prose(clues) {
        Lines::PROSE
    } else {
        Lines { role: Role::Prose, ..Lines::of_code(quoting) }
    }
}

fn is_prose(clues: &Clues) -> bool {
    let origin = clues.opened.reader.source().origin();
    let essence = clues.opened.document.ladder.essence.as_deref();
    match (origin, origin.file_name().filter(|name| name.extension().is_some())) {
        (Origin::PastedText, _) => true,
        _ if clues.is_program() => false,
        (_, Some(name)) => {
            let stem = name.file_stem().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
            clues.has_extension(PROSE) && !NOT_PROSE.split(' ').any(|known| stem.starts_with(known))
        }
        (Origin::StandardInput | Origin::PastedBytes, None) if essence.is_none() => true,
        (_, None) => essence == Some("text/plain"),
    }
}
