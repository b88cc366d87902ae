//! An opened input: its bytes, what they are declared to be, and what they are.

#[cfg(test)]
mod tests;

use std::borrow::Cow;

use crate::base::job::Progress;
use crate::base::span::Span;
use crate::identify::detect::{
    self, Basis, EncodingCandidate, Guess, Hints, NotText, Readings, Sample,
};
use crate::identify::evidence::{self, Circumstances, EvidenceKind, Ladder, Media, OwnWord};
use crate::read::charset::{Charset, Mix, Reader};
use crate::read::container;
use crate::read::error::ReadError;
use crate::read::input::Input;
use crate::read::source::{Origin, Source};

#[derive(Clone)]
pub struct Document {
    pub input: Input,
    pub sample: Sample,
    pub ladder: Ladder,
    pub guess: Result<Guess, NotText>,
    /// The declared encoding, unless the bytes contradict it, else the guess. None if not text.
    pub best: Option<Charset>,
    /// Whether the bytes clearly contradict the declaration.
    pub conflict: bool,
    /// The encodings that share it, if it has more than one.
    pub mix: Option<Mix>,
    /// The encoding that a program, a catalogue or a dump says it is in.
    pub own_charset: Option<Charset>,
}

impl Document {
    /// Looks again wherever UTF-8 fails outside the sample, for a second encoding.
    pub fn checked_throughout(self, progress: &Progress) -> Result<Self, ReadError> {
        if self.best != Some(Charset::UTF_8) || self.mix.is_some() || self.sample.is_complete() {
            return Ok(self);
        }
        let fault = self.sample.source().first_invalid_utf8(progress)?;
        Ok(fault.and_then(|offset| self.reconsidered(offset)).unwrap_or(self))
    }

    pub fn new(sample: Sample, input: Input, circumstances: &Circumstances) -> Self {
        Self::settle(ladder(&input, circumstances), own_charset(&input), input, sample)
    }

    /// The same bytes in other circumstances.
    pub fn supposing(&self, circumstances: &Circumstances) -> Self {
        Self::new(self.sample.clone(), self.input.clone(), circumstances)
    }

    /// Like [`Self::new`], with every declaration but a BOM ignored.
    pub fn guess_only(sample: Sample, input: Input, circumstances: &Circumstances) -> Self {
        let start = input.body.peek(Span::at(0, 4));
        let mut ladder = Ladder::climb(&start, circumstances, input.body.origin().file_name());
        ladder.evidence.retain(|item| item.kind == EvidenceKind::Bom);
        Self::settle(ladder, None, input, sample)
    }

    fn settle(
        mut ladder: Ladder,
        own_charset: Option<Charset>,
        input: Input,
        sample: Sample,
    ) -> Self {
        let is_pasted = sample.source().is_pasted_text() || input.is_decoded();
        // They describe bytes that are gone.
        ladder.evidence.retain(|_| !input.is_decoded());
        let whole = match is_pasted {
            true => Ok(Guess::of_known_utf8(&sample)),
            false => guess_heeding(own_charset, &ladder, &sample),
        };
        let declared = ladder.declared().map(|(_, charset)| charset);
        let is_marked_wide = evidence::signature(&sample.source().peek(Span::at(0, 4)))
            .is_some_and(|(marked, _)| marked.code_unit() > 1);
        let is_one_text = |guess: &Guess| {
            let keeps_its_word = declared.is_none() && own_charset == Some(guess.charset);
            is_pasted || guess.is_in_font() || keeps_its_word && guess.charset != Charset::UTF_8
        };
        let (guess, mix) = match whole.as_ref().is_ok_and(is_one_text) {
            true => (whole, None),
            false => detect::with_mix(&sample, whole, is_marked_wide, declared.is_none()),
        };
        // The mark is true of the start alone.
        let has_wide_head = is_marked_wide && mix.is_some();
        let conflict = match (declared, &guess) {
            _ if has_wide_head => false,
            (Some(declared), _) if let Some(mix) = &mix => {
                declared != Charset::UTF_8
                    && mix.legacy != Some(declared)
                    && !(declared.is_single_byte()
                        && mix
                            .legacy
                            .is_some_and(|legacy| legacy.languages() == declared.languages()))
            }
            (Some(declared), Ok(guess)) => contradicts(&sample, guess, declared),
            _ => false,
        };
        let best = match &guess {
            Ok(guess) if conflict || is_pasted || has_wide_head => Some(guess.charset),
            Ok(guess) => declared.or(Some(guess.charset)),
            // Short UTF-16 can look like noise, so a declaration that fits is believed.
            Err(_) => {
                declared.filter(|&wide| wide.code_unit() > 1 && sample.fit(wide).malformed == 0)
            }
        };
        // A declaration that stands names the legacy part better than a guess does.
        let legacy = best.filter(|&best| best != Charset::UTF_8);
        let mix = mix
            .map(|mix| Mix { legacy: mix.legacy.map(|guessed| legacy.unwrap_or(guessed)), ..mix });
        Self { input, sample, ladder, guess, best, conflict, mix, own_charset }
    }

    /// A second look, once the best reading has failed at an `offset` that the sample missed.
    fn reconsidered(&self, offset: u64) -> Option<Self> {
        let sample = self.sample.widened(offset)?;
        Some(Self::settle(self.ladder.clone(), self.own_charset, self.input.clone(), sample))
    }

    /// An encoding that the user has `chosen` is used for all of it.
    pub fn reader(&self, chosen: Option<Charset>) -> Reader {
        Reader::new(self.source().clone(), self.reading(chosen))
            .mixed(self.mix.clone().filter(|_| chosen.is_none()))
    }

    pub fn source(&self) -> &Source {
        &self.input.body
    }

    pub fn declared(&self) -> Option<Charset> {
        self.ladder.declared().map(|(_, charset)| charset)
    }

    /// The encoding to show the bytes in, even if they are not text.
    pub fn reading(&self, chosen: Option<Charset>) -> Charset {
        chosen.or(self.best).unwrap_or(Charset::UTF_8)
    }

    pub fn not_text(&self) -> Option<NotText> {
        self.guess.as_ref().err().copied().filter(|_| self.best.is_none())
    }

    /// The guess, if the best reading rests on nothing else.
    pub fn deciding_guess(&self) -> Option<&Guess> {
        self.guess.as_ref().ok().filter(|_| self.conflict || self.declared().is_none())
    }

    /// Those of the bytes alone, with a language only where one can be told.
    pub fn guessed_candidates(&self) -> Vec<EncodingCandidate> {
        let guessed = self.guess.iter().flat_map(|guess| guess.candidates.iter().cloned());
        if self.tells_language() {
            guessed.collect()
        } else {
            guessed.map(EncodingCandidate::without_language).collect()
        }
    }

    /// Names and codes are in no language, so a table needs a cell that is a phrase.
    fn tells_language(&self) -> bool {
        const PHRASE_WORDS: usize = 4;
        const UNSPACED_PHRASE: usize = 12;
        let is_phrase = |cell: &str| {
            let is_word =
                |word: &&str| word.starts_with(|c: char| c.is_alphabetic() && !c.is_uppercase());
            cell.split(' ').filter(is_word).count() >= PHRASE_WORDS
                || cell.chars().filter(|&c| c >= '\u{E00}' && c.is_alphabetic()).count()
                    >= UNSPACED_PHRASE
        };
        let start = || self.reader(None).text(Span::at(0, evidence::HEAD_BYTES)).text;
        !self.is_table()
            || self.ladder.circumstances.language.is_some()
            || start().split([',', ';', '\t', '|', '\r', '\n']).any(is_phrase)
    }

    /// The best reading first. A declaration that the bytes allow takes most of the confidence.
    pub fn candidates(&self) -> Vec<EncodingCandidate> {
        const DECLARED: f64 = 0.9;
        let mut candidates = self.guessed_candidates();
        let Some((by, charset)) =
            self.ladder.declared().filter(|&(_, declared)| Some(declared) == self.best)
        else {
            return candidates;
        };
        let same = candidates
            .iter()
            .position(|candidate| self.sample.reads_alike(candidate.charset, charset));
        let same = same.map(|index| candidates.remove(index));
        candidates.iter_mut().for_each(|other| {
            other.confidence = (other.confidence * (1.0 - DECLARED) * 1e4).round() / 1e4
        });
        let confidence = same.as_ref().map_or(DECLARED, |same| {
            ((DECLARED + same.confidence * (1.0 - DECLARED)) * 1e4).floor() / 1e4
        });
        let reason = detect::Reason::Declared(by.kind);
        candidates.insert(
            0,
            EncodingCandidate {
                charset,
                confidence,
                language: same.and_then(|same| same.language),
                reason,
            },
        );
        candidates
    }

    /// Whether all of it is known to be ASCII.
    pub fn is_ascii(&self) -> bool {
        self.sample.is_settled()
            && self.guess.as_ref().is_ok_and(|guess| guess.basis == Basis::Ascii)
    }

    /// Whether the only declaration is the BOM of UTF-32, which is right everywhere but on the web.
    pub fn is_marked_utf32(&self) -> bool {
        self.best.is_some_and(|best| best.code_unit() == 4)
            && self.ladder.discouraged().is_some_and(|(by, _)| by.kind == EvidenceKind::Bom)
    }

    /// Whether the user has replaced the `Content-Type` that a response came with.
    pub fn has_edited_header(&self) -> bool {
        self.input
            .content_type()
            .is_some_and(|received| Some(received) != self.ladder.circumstances.content_type)
    }

    /// Whether this is a pasted response whose bytes a terminal has already replaced.
    pub fn is_mangled_paste(&self) -> bool {
        let is_pasted_response = self.source().is_pasted_text() && !self.input.hops.is_empty();
        is_pasted_response
            && memchr::memmem::find(
                &self.source().peek(Span::at(0, evidence::HEAD_BYTES)),
                "\u{FFFD}".as_bytes(),
            )
            .is_some()
    }

    /// Whether it is a body that a browser has decoded and then recorded, as in a HAR.
    pub fn is_recorded_by_browser(&self) -> bool {
        self.input.is_decoded() && !self.input.hops.is_empty()
    }

    /// With the declarations of a recorded body too, which are about the bytes that were sent.
    pub fn ladder_as_sent(&self) -> Cow<'_, Ladder> {
        match self.is_recorded_by_browser() {
            true => Cow::Owned(ladder(&self.input, &self.ladder.circumstances)),
            false => Cow::Borrowed(&self.ladder),
        }
    }

    /// Whether the bytes leave room for reading all of them as `charset`.
    pub fn allows(&self, charset: Charset) -> bool {
        let is_declared_otherwise =
            self.declared().is_some_and(|declared| declared != charset && !self.conflict);
        let mut hints = hints(&self.ladder, &self.sample);
        hints.declared = Some(charset);
        self.mix.is_none()
            && !is_declared_otherwise
            && detect::guess(&self.sample, &hints)
                .is_ok_and(|guess| !contradicts(&self.sample, &guess, charset))
    }

    pub fn is_table(&self) -> bool {
        let by_name = self.source().origin().file_name().and_then(Media::of_file);
        [Some(self.ladder.media), by_name].contains(&Some(Media::Table))
            || self.source().origin().sheet().is_some()
    }

    /// Whether it is HTML or XHTML.
    pub fn is_page(&self) -> bool {
        let extension = self.source().origin().file_name().and_then(|name| name.extension());
        let is_xhtml = self.ladder.essence.as_deref() == Some("application/xhtml+xml")
            || extension.is_some_and(|extension| extension.eq_ignore_ascii_case("xhtml"));
        (self.ladder.media == Media::Html || is_xhtml) && !self.is_table()
    }

    pub fn readings(&self) -> Readings {
        let labelled = self.ladder.evidence.iter().filter_map(|item| item.charset);
        let likely = self
            .guess
            .iter()
            .flat_map(|guess| &guess.candidates)
            .filter(|candidate| candidate.confidence >= 0.01);
        let guessed = likely.map(|candidate| candidate.charset);
        // The commonest mix-up is between these two, so both are always near the top.
        let usual = [Charset::UTF_8, Charset::WINDOWS_1252];
        let favourites: Vec<_> =
            self.best.into_iter().chain(labelled).chain(guessed).chain(usual).collect();
        let mut readings =
            Readings::rank(&self.sample, &favourites, &hints(&self.ladder, &self.sample));
        if !self.tells_language() {
            readings.ranked.iter_mut().for_each(|reading| reading.language = None);
        }
        readings
    }
}

fn hints(ladder: &Ladder, sample: &Sample) -> Hints {
    let mut hints = Hints::within(sample);
    hints.near_misses = ladder.hints();
    hints.declared = ladder.declared().map(|(_, charset)| charset);
    hints.language = ladder.circumstances.language;
    hints.font = ladder.circumstances.font;
    hints
}

/// What the text says of itself is obeyed as a declaration is: unless the bytes contradict it.
fn guess_heeding(own: Option<Charset>, ladder: &Ladder, sample: &Sample) -> Result<Guess, NotText> {
    let mut hints = hints(ladder, sample);
    let Some(own) = own.filter(|own| hints.declared.is_none() && own.rarity().is_some()) else {
        return detect::guess(sample, &hints);
    };
    (hints.declared, hints.own_word) = (Some(own), Some(own));
    let guess = detect::guess(sample, &hints)?;
    let is_outguessed = guess.basis == Basis::Language
        && !sample.reads_alike(guess.charset, own)
        && !contradicts(sample, &guess, own);
    // Its reader takes any UTF-8 in it for mojibake, so that is what it is.
    let has_some_utf8 = || {
        detect::find_mix(sample, Some(guess.charset)).is_some_and(|mix| mix.legacy.is_some())
            && sample.fit(own).malformed == 0
    };
    Ok(if is_outguessed || has_some_utf8() { detect::by_own_word(sample, hints) } else { guess })
}

fn own_charset(input: &Input) -> Option<Charset> {
    let named = match &input.dump {
        Some(dump) => dump.legacy_charset(),
        None => {
            let head = input.body.peek(Span::at(0, evidence::HEAD_BYTES));
            OwnWord::all_in(&head, input.body.origin().file_name()).first()?.charset
        }
    };
    // What says Latin-1 and has bytes from 80 to 9F means windows-1252.
    named.map(|charset| if charset == Charset::LATIN_1 { Charset::WINDOWS_1252 } else { charset })
}

fn ladder(input: &Input, given: &Circumstances) -> Ladder {
    let head = input.body.peek(Span::at(0, evidence::HEAD_BYTES));
    let content_type = given.content_type.clone().or(input.content_type());
    // The name of a saved response says nothing about its body.
    let origin = input.body.origin();
    let name = origin.file_name().filter(|_| {
        input.hops.is_empty()
            || matches!(
                origin,
                Origin::Url(_) | Origin::Member { kind: container::MemberKind::Response, .. }
            )
    });
    Ladder::climb_with(
        evidence::in_dbase(input, &head),
        &head,
        &Circumstances { content_type, ..given.clone() },
        name,
    )
}

fn contradicts(sample: &Sample, guess: &Guess, declared: Charset) -> bool {
    if declared == guess.charset {
        return false;
    }
    let fit = sample.fit(declared);
    // A few bad bytes are damage, not another encoding. Valid UTF-8 is rarely chance, so less of it will do.
    let is_broken = fit.malformed * if declared == Charset::UTF_8 { 1 } else { 10 } > fit.non_ascii;
    match guess.basis {
        // These two are made of ordinary punctuation, which is too little to overturn a label.
        Basis::Escapes if [Charset::UTF_7, Charset::HZ].contains(&guess.charset) => is_broken,
        Basis::WidePattern | Basis::Escapes => true,
        Basis::Utf8Structure => {
            let guessed = sample.fit(guess.charset);
            // A character or two can be valid UTF-8 by chance, as in `CAFÉ’S`.
            let is_beyond_chance =
                || guessed.non_ascii > 2 || sample.reads_better(guess.charset, declared);
            is_broken || guessed.non_ascii > guessed.malformed * 10 && is_beyond_chance()
        }
        // A word of UTF-16 can be ASCII by chance.
        Basis::Ascii => is_broken || declared.code_unit() > 1 && sample.source().len() > 8,
        Basis::Language if guess.charset.code_unit() > 1 || guess.charset.is_ebcdic() => {
            is_broken || guess.best().confidence > 0.99
        }
        Basis::Language => {
            is_broken && sample.fit(guess.charset).malformed < fit.malformed
                || guess.belies_declared
        }
    }
}
