//! What the bytes are, judged by the bytes alone.

mod binary;
mod readings;
mod sample;
mod wide;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};

pub use binary::NotText;
pub use readings::{Reading, Readings};
pub use sample::{Fit, Sample};

use crate::charset::Charset;
use crate::{evidence, phrase};

/// The rule that settled a guess.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Basis {
    Ascii,
    /// The BOM, or the rhythm of UTF-16 or UTF-32.
    WidePattern,
    Utf8Structure,
    Escapes,
    Statistics,
    /// A declaration that does not count, and that the bytes bear out.
    Hint,
}

#[derive(Clone, Copy, Debug)]
pub struct Guess {
    pub charset: Charset,
    pub basis: Basis,
    pub fit: Fit,
}

impl Guess {
    /// For text that we encoded ourselves, whatever it looks like.
    pub fn of_known_utf8(sample: &Sample) -> Self {
        let fit = sample.fit(Charset::UTF_8);
        let basis = if fit.non_ascii == 0 { Basis::Ascii } else { Basis::Utf8Structure };
        Self { charset: Charset::UTF_8, basis, fit }
    }

    /// A rough figure that orders guesses. It is not calibrated.
    pub fn confidence(&self) -> f64 {
        match self.basis {
            Basis::Statistics => (50 + self.fit.non_ascii.min(40)) as f64 / 100.0,
            Basis::Hint => 0.85,
            _ if self.fit.malformed > 0 => 0.8,
            _ => 0.99,
        }
    }

    /// Takes the first of `hints` that the bytes do not speak against.
    pub fn swayed_by(self, hints: &[Charset], sample: &Sample) -> Self {
        let hinted =
            |&charset: &Charset| Self { charset, basis: Basis::Hint, fit: sample.fit(charset) };
        let is_borne_out = |hint: &Self| {
            let is_sound = hint.fit.malformed == 0
                && !hint.charset.is_unicode()
                && hint.charset != Charset::USER_DEFINED;
            is_sound
                && (self.is_close_call()
                    || !hint.charset.is_single_byte()
                    || sample.reads_much_alike(hint.charset, self.charset))
        };
        hints
            .iter()
            .filter(|_| self.basis == Basis::Statistics)
            .map(hinted)
            .find(is_borne_out)
            .unwrap_or(self)
    }

    pub fn is_statistical(&self) -> bool {
        matches!(self.basis, Basis::Statistics | Basis::Hint)
    }

    /// Whether so few characters stand behind the guess that another reading may be right.
    pub fn is_close_call(&self) -> bool {
        self.confidence() < 0.7
    }

    pub fn reason(&self) -> String {
        let Fit { non_ascii, malformed } = self.fit;
        match self.basis {
            Basis::Ascii => "Only ASCII, which nearly every encoding reads alike.".into(),
            Basis::WidePattern => format!(
                "Each character takes {} bytes or more, in this order.",
                self.charset.code_unit()
            ),
            Basis::Hint => "Not UTF-8. They fit a declaration above that does not count.".into(),
            Basis::Escapes => "They hold its escape sequences.".into(),
            Basis::Utf8Structure => {
                let faults = if malformed == 0 { "none".into() } else { phrase::number(malformed) };
                format!("{}, {faults} malformed.", phrase::count(non_ascii, "multi-byte character"))
            }
            Basis::Statistics => {
                let basis = phrase::count(non_ascii, "non-ASCII character");
                format!("Not UTF-8. This is the likeliest reading of {basis}.")
            }
        }
    }
}

pub fn guess(sample: &Sample) -> Result<Guess, NotText> {
    let found = |charset, basis| Guess { charset, basis, fit: sample.fit(charset) };
    let marked = evidence::signature(sample.head()).map(|(charset, _)| charset);
    if marked.is_none()
        && let Some(format) = binary::known_format(sample.head())
    {
        return Err(format);
    }
    let marked_wide = marked.filter(|charset| charset.code_unit() > 1);
    if let Some(charset) = marked_wide.or_else(|| wide::by_pattern(sample)) {
        return Ok(found(charset, Basis::WidePattern));
    }
    if binary::is_mostly_controls(sample.head()) {
        return Err(NotText::UNKNOWN);
    }
    if sample.pieces().all(<[u8]>::is_ascii) {
        let has_escapes =
            sample.pieces().any(|piece| memchr::memmem::find(piece, b"\x1b$").is_some());
        let japanese = has_escapes.then(|| found(Charset::ISO_2022_JP, Basis::Escapes));
        let japanese = japanese.filter(|guess| guess.fit.non_ascii > guess.fit.malformed * 4);
        return Ok(japanese.unwrap_or_else(|| found(Charset::UTF_8, Basis::Ascii)));
    }
    // Legacy text forms a valid sequence now and then by chance, but never most of the time.
    let utf8 = found(Charset::UTF_8, Basis::Utf8Structure);
    if utf8.fit.non_ascii > utf8.fit.malformed || utf8.fit.non_ascii > 0 && sample.is_cut_utf8() {
        return Ok(utf8);
    }
    Ok(found(by_statistics(sample), Basis::Statistics))
}

fn by_statistics(sample: &Sample) -> Charset {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    for lines in sample.whole_lines() {
        detector.feed(lines, false);
    }
    if sample.is_complete() {
        detector.feed(&[], true);
    }
    conclude(&detector, None)
}

/// What Firefox's detector makes of a page from a site in this top-level `domain`.
pub fn as_a_browser(body: &[u8], domain: &str) -> Charset {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(body, true);
    conclude(&detector, Some(domain))
}

fn conclude(detector: &EncodingDetector, domain: Option<&str>) -> Charset {
    let name = detector.guess(domain.map(str::as_bytes), Utf8Detection::Deny).name();
    Charset::for_web_label(name.as_bytes()).unwrap_or(Charset::WINDOWS_1252)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::charset::{encode, named};
    use crate::job::Progress;
    use crate::source;

    fn guessed(bytes: impl AsRef<[u8]>) -> Option<&'static str> {
        let sample = Sample::thorough(&source::of(bytes), &Progress::default());
        guess(&sample).ok().map(|guess| guess.charset.name())
    }

    #[test]
    fn wide_encodings_are_found_without_a_bom() {
        for text in ["id,name\n1,tea", "गरम चाय", "अदरकवालीचाय", "緑茶をください。\n", "Чай"]
        {
            for name in ["UTF-16LE", "UTF-16BE", "UTF-32LE", "UTF-32BE"] {
                assert_eq!(guessed(encode(text, named(name))), Some(name), "{text}");
            }
        }
    }

    #[test]
    fn tabs_and_stray_nuls_are_not_utf16() {
        for text in
            ["1\t2\t3\n4\t5\t6\n", "a\0b", "name\0,city\nAnn,Oslo\n", "", "\x1b[1mbold\x1b[0m"]
        {
            assert_eq!(guessed(text), Some("UTF-8"), "{text:?}");
        }
    }

    #[test]
    fn fields_may_be_separated_by_controls_or_padded_with_nuls() {
        assert_eq!(guessed("1\x010\x011\n".repeat(20)), Some("UTF-8"));
        assert_eq!(guessed(format!("{:\0<32}", "Ann Smith").repeat(20)), Some("UTF-8"));
    }

    #[test]
    fn utf8_survives_a_cut_and_a_stray_byte() {
        assert_eq!(guessed(&"é चा".as_bytes()[..5]), Some("UTF-8"));
        assert_eq!(guessed(["crème brûlée ".as_bytes(), b"\xff."].concat()), Some("UTF-8"));
        assert_eq!(guessed(b"caf\xe9"), Some("windows-1252"));
    }

    #[test]
    fn legacy_text_is_guessed() {
        for (name, text) in [
            ("windows-1251", "Свежий хлеб привозят каждое утро."),
            ("Shift_JIS", "毎朝、焼きたてのパンが届きます。"),
            ("ISO-2022-JP", "毎朝、パン"),
        ] {
            assert_eq!(guessed(encode(text, named(name))), Some(name));
        }
    }

    #[test]
    fn the_only_evidence_may_be_anywhere() {
        let filler = "\x1b[1m,row\n".repeat(100_000);
        let bytes = [filler.as_bytes(), b"cr\xe8me,br\xfbl\xe9e\n", &filler.as_bytes()[..777_770]];
        assert_eq!(guessed(bytes.concat()), Some("windows-1252"));
    }

    #[test]
    fn binary_data_is_not_text() {
        let noise: Vec<u8> =
            (0..4000_u32).map(|n| (n.wrapping_mul(2_654_435_761) >> 13) as u8).collect();
        for bytes in [&noise[..], &[0; 500], b"PK\x03\x04 sheet", b"%PDF-1.7\n"] {
            assert_eq!(guessed(bytes), None);
        }
    }
}
