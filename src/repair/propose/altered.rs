//! Misread UTF-8 that a later program has altered, so that a character stands for any of several bytes.

use std::ops::Range;
use std::sync::LazyLock;

use foldhash::HashMap;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use crate::read::charset::Charset;
use crate::repair::edit::{self, Edit, Fidelity};
use crate::repair::propose::attempt::Attempt;
use crate::repair::propose::words;
use crate::repair::{Alteration, Misreading};
use crate::text::language::{WordJudge, character_cost};
use crate::text::{mixups, unicode};

/// In bits: by how much each character of a sure result has to beat the others that fit.
const LEAD: f32 = 3.0;
const MOST_ATTEMPTS: usize = 2;
const MOST_TRIED: usize = 12;
/// In bytes: how much of the text on each side of a character is looked at.
const AROUND: usize = 24;
const LONGEST_TEXT: usize = 16 << 10;

impl Alteration {
    /// What it can make of `c`.
    fn forms(self, c: char) -> Vec<String> {
        let plain = |classes: &[(&str, &str)]| {
            classes
                .iter()
                .find(|(class, _)| class.contains(c))
                .map_or(c.into(), |(_, plain)| (*plain).to_owned())
        };
        match self {
            Self::Lowercased => vec![c.to_lowercase().collect()],
            Self::Uppercased => vec![c.to_uppercase().collect()],
            Self::Titlecased => vec![c.to_lowercase().collect(), c.to_uppercase().collect()],
            Self::Nfkc => vec![c.nfkc().collect()],
            Self::PlainQuotes => {
                vec![c.into(), plain(&[("‘’‚", "'"), ("“”„", "\""), ("–—", "-"), ("…", "...")])]
            }
            Self::NoAccents => vec![c.nfd().filter(|&c| !is_combining_mark(c)).collect()],
            Self::PlainBoxes if ('\u{2500}'..'\u{25A0}').contains(&c) => {
                ["+", "-", "|", "¦"].map(String::from).into()
            }
            Self::Trimmed if c.is_whitespace() => vec![c.into(), String::new()],
            Self::PlainBoxes | Self::Trimmed | Self::NoControls => vec![c.into()],
        }
    }

    /// Whether `text` is as this leaves a text.
    fn fits(self, text: &str) -> bool {
        match self {
            Self::Lowercased => !text.contains(char::is_uppercase),
            Self::Uppercased => !text.contains(|c: char| c.is_lowercase() && !"ªº".contains(c)),
            Self::Nfkc => unicode_normalization::is_nfkc(text),
            Self::NoAccents => unicode_normalization::is_nfd(text),
            Self::PlainQuotes => text.contains(['\'', '"', '-', '.']),
            Self::PlainBoxes => text.contains(['+', '-', '|', '¦']),
            Self::Titlecased => text.contains(char::is_uppercase),
            Self::NoControls => false,
            Self::Trimmed => text.trim_ascii_end().ends_with(|c: char| !c.is_ascii()),
        }
    }

    /// The others take ordinary ASCII for bytes, or suppose a byte that is gone, so they are only offered.
    pub(in crate::repair) fn can_be_sure(self) -> bool {
        matches!(self, Self::Lowercased | Self::Uppercased | Self::Titlecased | Self::Nfkc)
    }
}

/// The bytes that each form stands for, after one misreading and one alteration.
struct AlteredForms {
    alteration: Alteration,
    read_as: Charset,
    /// By the first character of the form, with whether the alteration has changed it.
    forms: HashMap<Option<char>, Vec<(String, u8, bool)>>,
}

static SPELLINGS: LazyLock<Vec<AlteredForms>> = LazyLock::new(|| {
    use Alteration::*;
    let western = [Trimmed, Lowercased, Uppercased, Titlecased, Nfkc, PlainQuotes, NoAccents]
        .map(|alteration| (alteration, "windows-1252"));
    let others = [
        (Lowercased, "windows-1251"),
        (Uppercased, "windows-1251"),
        (Lowercased, "windows-1250"),
        (PlainBoxes, "IBM850"),
        (PlainBoxes, "IBM437"),
    ];
    western
        .into_iter()
        .chain(others)
        .map(|(alteration, name)| AlteredForms::new(alteration, Charset::called(name)))
        .collect()
});

/// A character that a stretch of the text can stand for.
#[derive(Clone, Copy)]
struct StandIn {
    end: usize,
    meant: char,
    is_altered: bool,
}

/// A stretch of the text, and all that it can stand for, the likeliest first.
struct AlteredStretch {
    range: Range<usize>,
    fits: Vec<StandIn>,
}

impl AlteredForms {
    fn new(alteration: Alteration, read_as: Charset) -> Self {
        let mut forms: HashMap<_, Vec<_>> = HashMap::default();
        for byte in 0x80..=0xF4 {
            let shown = read_as.char_for(byte).unwrap_or(byte.into());
            let mut own = alteration.forms(shown);
            own.dedup();
            for form in own {
                let is_altered = !form.chars().eq([shown]);
                forms.entry(form.chars().next()).or_default().push((form, byte, is_altered));
            }
        }
        Self { alteration, read_as, forms }
    }

    /// Adds each character whose UTF-8 starts with `bytes` and goes on in `text` from `at`.
    fn extend(
        &self,
        text: &str,
        at: usize,
        bytes: &mut Vec<u8>,
        is_altered: bool,
        found: &mut Vec<StandIn>,
    ) {
        let rest = &text[at..];
        let next = rest.chars().next().filter(|_| {
            bytes.is_empty()
                || !rest.trim_ascii_end().is_empty()
                || self.alteration != Alteration::Trimmed
        });
        for (form, byte, is_changed) in
            self.forms.get(&next).into_iter().flatten().filter(|(form, ..)| rest.starts_with(form))
        {
            bytes.push(*byte);
            let (end, is_altered) = (at + form.len(), is_altered || *is_changed);
            match str::from_utf8(bytes).map(|whole| whole.chars().next()) {
                Ok(Some(meant)) if unicode::is_assigned(meant) && !meant.is_control() => {
                    found.push(StandIn { end, meant, is_altered })
                }
                Err(fault) if fault.error_len().is_none() => {
                    self.extend(text, end, bytes, is_altered, found)
                }
                _ => {}
            }
            bytes.pop();
        }
    }

    fn fits_at(&self, text: &str, start: usize) -> Vec<StandIn> {
        let mut found = Vec::new();
        self.extend(text, start, &mut Vec::new(), false, &mut found);
        found.retain(|fit| !text[start..fit.end].is_ascii());
        found
    }

    /// `None` unless they explain all that goes beyond ASCII.
    fn pieces(&self, text: &str) -> Option<Vec<AlteredStretch>> {
        let (mut pieces, mut at) = (Vec::new(), 0);
        while let Some(c) = text[at..].chars().next() {
            let goes_on = |fit: &StandIn| {
                text[fit.end..].starts_with(|c: char| c.is_ascii())
                    || fit.end == text.len()
                    || !self.fits_at(text, fit.end).is_empty()
            };
            let mut fits: Vec<_> = self.fits_at(text, at).into_iter().filter(goes_on).collect();
            if fits.is_empty() {
                at += c.is_ascii().then_some(1)?;
                continue;
            }
            fits.sort_by_cached_key(|fit| {
                (character_cost(&format!("a{}", fit.meant)) * 8.0) as u32
                    / text[at..fit.end].chars().count() as u32
            });
            let end = fits[0].end;
            fits.retain(|fit| fit.end == end);
            fits.truncate(MOST_TRIED);
            pieces.push(AlteredStretch { range: at..end, fits });
            at = end;
        }
        pieces.iter().any(|piece| piece.fits.iter().any(|fit| fit.is_altered)).then_some(pieces)
    }

    /// With the likeliest character for each stretch. It is a guess unless each is clearly the best.
    fn attempt(&self, text: &str) -> Option<Attempt> {
        let pieces = self.alteration.fits(text).then(|| self.pieces(text))??;
        let edit = |piece: &AlteredStretch| {
            Edit::new(piece.range.clone(), piece.fits[0].meant.into(), Fidelity::Exact)
        };
        let (mut edits, mut is_clear, mut judge) =
            (pieces.iter().map(edit).collect::<Vec<_>>(), true, WordJudge::new(text));
        for (place, piece) in pieces.iter().enumerate() {
            let near = place.saturating_sub(AROUND / 4)..edits.len().min(place + AROUND / 4);
            let near = near.start
                + edits[near.clone()]
                    .partition_point(|edit| edit.range.end + AROUND < piece.range.start)
                ..near.start
                    + edits[near]
                        .partition_point(|edit| edit.range.start < piece.range.end + AROUND);
            let is_letter = |c: char| c.is_ascii_alphabetic();
            let around = text[..edits[near.start].range.start].trim_end_matches(is_letter).len()
                ..text.len()
                    - text[edits[near.end - 1].range.end..].trim_start_matches(is_letter).len();
            let mut cost = |fit: StandIn| {
                edits[place].text = fit.meant.into();
                (
                    if piece.fits.len() > 1 {
                        words::cost(
                            &edit::apply(text, around.clone(), &edits[near.clone()]),
                            &mut judge,
                        )
                    } else {
                        0.0
                    },
                    fit,
                )
            };
            let mut costs: Vec<_> = piece.fits.iter().copied().map(&mut cost).collect();
            costs.sort_by(|one, other| one.0.total_cmp(&other.0));
            let (lowest, best) = costs[0];
            is_clear &= costs.get(1).is_none_or(|second| second.0 - lowest >= LEAD);
            edits[place].text = best.meant.into();
            edits[place].fidelity = if best.is_altered || costs.len() > 1 {
                Fidelity::Guessed
            } else {
                Fidelity::Exact
            };
        }
        let misreading = Misreading { written_as: Charset::UTF_8, read_as: self.read_as };
        edits.iter().any(|edit| edit.fidelity == Fidelity::Guessed).then(|| Attempt {
            altered_by: Some(self.alteration),
            evidence: edits.iter().filter(|edit| is_beyond_chance(text, edit)).count() as f32,
            is_a_guess: !is_clear || !self.alteration.can_be_sure(),
            edits,
            ..Attempt::new(misreading, mixups::rarity_of_reader(self.read_as))
        })
    }
}

/// A sign beside plain letters or digits spells UTF-8 by chance, unless it is an accent in a word.
fn is_beyond_chance(text: &str, edit: &Edit) -> bool {
    let is_small = |c: char| c.is_ascii_lowercase();
    let is_in_word = text[..edit.range.start].ends_with(is_small)
        || text[edit.range.end..].starts_with(is_small);
    text[edit.range.clone()].chars().filter(|c| !c.is_ascii()).count() > 1
        || is_in_word && edit.text.starts_with(|c: char| c < 'ƀ' && c.is_alphabetic())
}

/// Those whose results read best.
pub(in crate::repair) fn attempts(text: &str) -> Vec<Attempt> {
    if text.is_ascii() || text.len() > LONGEST_TEXT {
        return Vec::new();
    }
    let mut found: Vec<_> = SPELLINGS.iter().filter_map(|forms| forms.attempt(text)).collect();
    found.sort_by_cached_key(|attempt| {
        ((words::cost(&attempt.result(text), &mut WordJudge::new("")) + attempt.rarity) * 8.0)
            as u32
    });
    found.dedup_by(|later, earlier| later.edits == earlier.edits);
    found.truncate(MOST_ATTEMPTS);
    found
}
