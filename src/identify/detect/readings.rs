//! Every distinct way to read a sample, ranked.

use std::hash::{DefaultHasher, Hash, Hasher};

use super::excerpt::Family;
use super::scored::Scored;
use super::{Hints, Sample, legacy};
use crate::base::span::Span;
use crate::read::charset::{Charset, Reader};
use crate::text::language::Language;

const PREVIEW_BYTES: u64 = 96;
/// In bits. A reading further behind the best is in no language.
const NEAR: f32 = 8.0;
/// A preview starts at most this far before the first difference, to begin with its word.
const WORD_BYTES: u64 = 8;

#[derive(Clone, Debug)]
pub struct Reading {
    /// These all give the same text. The first stands for them.
    pub charsets: Vec<Charset>,
    pub malformed: u64,
    /// The text from where the readings first differ to the end of that line.
    pub preview: String,
    /// The language that it comes nearest to, if it was scored.
    pub language: Option<Language>,
    /// The text of the sample.
    pub text: String,
    fingerprint: u64,
}

impl Reading {
    pub fn sighting(&self, word: &regex::Regex) -> Option<Sighting> {
        let found = word.find(&self.text)?;
        let lead_in =
            self.text[..found.start()].chars().rev().take(5).take_while(|c| !c.is_control());
        let start = found.start() - lead_in.map(char::len_utf8).sum::<usize>();
        let rest = &self.text
            [found.end()..self.text.floor_char_boundary(found.end() + PREVIEW_BYTES as usize)];
        let text = format!(
            "{}{}",
            &self.text[start..found.end()],
            rest.lines().next().unwrap_or_default()
        );
        Some(Sighting { text, word: found.start() - start..found.end() - start })
    }

    pub fn charset(&self) -> Charset {
        self.charsets[0]
    }
}

/// A reading's text around an expected word.
#[derive(Clone, Debug)]
pub struct Sighting {
    pub text: String,
    pub word: std::ops::Range<usize>,
}

#[derive(Clone, Debug)]
pub struct Readings {
    pub ranked: Vec<Reading>,
}

impl Readings {
    /// `favourites` lead, in their order; the rest follow by how much they look like writing.
    pub fn rank(sample: &Sample, favourites: &[Charset], hints: &Hints) -> Self {
        // Of Unicode, every legacy reading is nonsense, and the commonest nonsense is the most useful.
        let scored = match favourites.first() {
            Some(best) if best.is_unicode() => Vec::new(),
            Some(best) if best.is_ebcdic() => legacy::rank(sample, Family::Ebcdic, hints),
            _ => legacy::rank(sample, Family::Ascii, hints),
        };
        let place_of = |reading: &Reading| {
            scored.iter().position(|scored| {
                scored.charsets.iter().any(|charset| reading.charsets.contains(charset))
            })
        };
        let code_unit = favourites.first().map_or(1, |best| best.code_unit());
        let telling = sample.first_telling_byte().filter(|_| code_unit == 1);
        let preview = telling.map_or(0, |offset| word_start(sample, offset));
        let mut ranked: Vec<Reading> = Vec::new();
        let others = Charset::all().filter(|charset| !favourites.contains(charset));
        for charset in favourites.iter().copied().chain(others) {
            let reading = read(sample, charset, preview);
            match ranked.iter_mut().find(|known| known.fingerprint == reading.fingerprint) {
                Some(known) if known.charsets.contains(&charset) => {}
                Some(known) => known.charsets.push(charset),
                None => ranked.push(reading),
            }
        }
        ranked.sort_by_cached_key(|reading| {
            let favourite = favourites.iter().position(|&favourite| favourite == reading.charset());
            let is_other_width = reading.charset().code_unit() != code_unit;
            (
                favourite.unwrap_or(usize::MAX),
                is_other_width,
                place_of(reading).unwrap_or(usize::MAX),
                reading.malformed > 0,
            )
        });
        for reading in &mut ranked {
            reading.language = place_of(reading)
                .map(|place| &scored[place])
                .filter(|near| near.odds > scored[0].odds - NEAR)
                .and_then(Scored::believable_language);
        }
        // Close relatives agree on the first accent, so each of those shows where it departs.
        if let [best, others @ ..] = &mut ranked[..] {
            for other in others.iter_mut().filter(|other| other.preview == best.preview) {
                if let Some(offset) =
                    sample.first_byte_read_differently(best.charset(), other.charset())
                {
                    other.preview = preview_at(sample, other.charset(), word_start(sample, offset));
                }
            }
        }
        Self { ranked }
    }
}

fn read(sample: &Sample, charset: Charset, preview: u64) -> Reading {
    let decoded = sample.decode(charset);
    let mut hasher = DefaultHasher::new();
    (&decoded.text, decoded.malformed).hash(&mut hasher);
    Reading {
        charsets: vec![charset],
        malformed: decoded.malformed,
        preview: preview_at(sample, charset, preview),
        language: None,
        text: decoded.text,
        fingerprint: hasher.finish(),
    }
}

fn preview_at(sample: &Sample, charset: Charset, offset: u64) -> String {
    let passage =
        Reader::new(sample.source().clone(), charset).passage(Span::at(offset, PREVIEW_BYTES));
    passage.text.trim_start().lines().next().unwrap_or_default().into()
}

fn word_start(sample: &Sample, offset: u64) -> u64 {
    let before = sample.source().peek(Span::new(offset.saturating_sub(WORD_BYTES), offset));
    offset - before.iter().rev().take_while(|byte| byte.is_ascii_alphanumeric()).count() as u64
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::read::source;

    #[test]
    fn a_close_relative_previews_where_it_departs() {
        let sample = Sample::quick(&source::of(b"caf\xe9\nS\xe3o Paulo"));
        let ranked = Readings::rank(&sample, &[Charset::WINDOWS_1252], &Hints::default()).ranked;
        let central = ranked.iter().find(|reading| reading.charset().name() == "windows-1250");
        assert_eq!(
            (ranked[0].preview.as_str(), central.unwrap().preview.as_str()),
            ("café", "Săo Paulo")
        );
    }

    #[test]
    fn equal_readings_fold_and_faulty_ones_sink() {
        let sample = Sample::quick(&source::of(b"<b>one caf\xe9</b>"));
        let readings = Readings::rank(&sample, &[Charset::WINDOWS_1252], &Hints::default());
        assert!(readings.ranked[0].charsets.contains(&Charset::LATIN_1));
        let cyrillic =
            readings.ranked.iter().find(|reading| reading.charset().name() == "windows-1251");
        let utf8 = readings.ranked.iter().position(|r| r.charset() == Charset::UTF_8).unwrap();
        assert!(utf8 > 10 && readings.ranked[utf8].malformed == 1);
        assert_eq!(cyrillic.unwrap().preview, "cafй</b>");
        let listed = readings.ranked.iter().map(|reading| reading.charsets.len());
        assert_eq!(listed.sum::<usize>(), Charset::all().count());
    }
}
