//! Words for what the bytes are.

use std::fmt;

use crate::identify::detect::{Backing, Guess, NotText, Reason};
use crate::identify::document::Document;
use crate::read::source::Origin;
use crate::report::phrase;
use crate::text::language::Language;
use crate::text::unicode;

impl fmt::Display for Reason {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&match self {
            Self::Declared(kind) => format!("The {} says so, and the bytes allow it.", kind.noun()),
            Self::OnlyAscii => "Only ASCII, which nearly every encoding reads alike.".into(),
            Self::Rhythm { bytes } => {
                format!("Each character takes {bytes} bytes or more, in this order.")
            }
            Self::Escapes => "They hold its escape sequences.".into(),
            Self::Structure(fit) => {
                let faults =
                    if fit.malformed == 0 { "none".into() } else { phrase::number(fit.malformed) };
                format!(
                    "{}, {faults} malformed.",
                    phrase::count(fit.non_ascii, "multi-byte character")
                )
            }
            Self::MostLikeWriting => {
                "This way they look most like writing, though of no language that can be named."
                    .into()
            }
            Self::InFont(font) => format!("This way they are text in the {} font.", font.title()),
            Self::LessLikeWriting => "This way they look less like writing.".into(),
            Self::MostLike(language, backing) => {
                format!("This way they read most like {}.", backed(*language, *backing))
            }
            Self::MostLikeDespiteFaults(language, backing) => format!(
                "Despite some malformed bytes, this way they read most like {}.",
                backed(*language, *backing)
            ),
            Self::CouldBe(language, backing) => {
                format!("This way they could be {}.", backed(*language, *backing))
            }
            Self::HardlyLike(language) => format!(
                "This way they come nearest to {}, but hardly look like it.",
                language.name()
            ),
            Self::Malformed => "This way some bytes are malformed.".into(),
        })
    }
}

fn backed(language: Language, backing: Option<Backing>) -> String {
    let clause = match backing {
        Some(Backing::NearMiss) => ", and a declaration that does not count names it",
        Some(Backing::OwnWord) => ", and the text itself names it",
        Some(Backing::OldMacLineEnds) => ", and its lines end as on an old Mac",
        Some(Backing::NamedLanguage) => ", the language that you named",
        Some(Backing::LangAttribute) => ", as its lang attribute says",
        None => "",
    };
    format!("{}{clause}", language.name())
}

impl Guess {
    /// In a close call: the runner-up, and where it differs, as in `windows-1250 would read ã as ă`.
    pub fn close_call(&self) -> Option<String> {
        let pairs: Vec<_> = self
            .differences
            .iter()
            .map(|(ours, theirs)| format!("{} as {}", drawable(ours), drawable(theirs)))
            .collect();
        let rival = self.candidates.get(1).filter(|_| !pairs.is_empty())?;
        Some(format!("{} would read {}", rival.charset, pairs.join(", ")))
    }
}

fn drawable(text: &str) -> String {
    unicode::spell_out(text, |c| {
        !unicode::is_assigned(c) || unicode::look(c) != unicode::Look::Glyph
    })
}

impl Document {
    /// What the bytes alone say, how that stands to the declarations, and why.
    pub fn last_rung(&self) -> [String; 3] {
        let (status, reason) = (self.guess_status(), self.guess_reason().unwrap_or_default());
        let (found, status, reason): (String, _, &str) = match (&self.guess, &self.mix) {
            _ if self.is_recorded_by_browser() => (
                "not recorded".into(),
                "not known",
                "The browser kept the text that it had decoded, and not the bytes.",
            ),
            _ if *self.source().origin() == Origin::PastedText => (
                "UTF-8".into(),
                status,
                "Pasted text arrives already decoded, and is held as UTF-8.",
            ),
            (_, Some(mix)) => {
                (mix.names(), "mixed", "Some parts can only be one, and some only the other.")
            }
            _ if self.is_ascii() => ("plain ASCII".into(), status, &reason),
            (Ok(guess), _) => {
                let alike = self.best.filter(|&best| self.sample.reads_alike(best, guess.charset));
                (alike.unwrap_or(guess.charset).to_string(), status, &reason)
            }
            (Err(_), _) => ("not text".into(), status, ""),
        };
        [found, status.into(), reason.into()]
    }

    /// How the guess stands to the declarations.
    pub fn guess_status(&self) -> &'static str {
        match (&self.guess, self.declared()) {
            (Err(_), _) => "no guess",
            (_, None) => "decides",
            _ if self.conflict => "disagrees",
            (Ok(guess), Some(declared)) if self.sample.reads_alike(guess.charset, declared) => {
                "agrees"
            }
            _ => "overruled",
        }
    }

    pub fn guess_reason(&self) -> Option<String> {
        let scope =
            if self.sample.is_complete() { "" } else { " That is in a sample of the bytes." };
        let guess = self.guess.as_ref().ok()?;
        let rival = guess
            .close_call()
            .map(|rival| format!(" It is a close call: {rival}."))
            .unwrap_or_default();
        Some(format!("{}{rival}{scope}", self.guessed_candidates().first()?.reason))
    }
}

impl NotText {
    /// Completes "This is …".
    pub fn what(self) -> &'static str {
        match self {
            Self::Workbook => "an Excel workbook",
            Self::Zip => "a ZIP archive or an Office file",
            Self::OldOffice => "an old Office file",
            Self::Pdf => "a PDF",
            Self::Gzip => "gzip data",
            Self::Tar => "a tar archive",
            Self::Zstd => "zstd data",
            Self::OtherArchive => "a compressed archive",
            Self::Image => "an image",
            Self::Media => "an image, a video or a sound",
            Self::Sqlite => "an SQLite database",
            Self::Dbase => "a dBase table",
            Self::Program => "a program",
            Self::Unknown => "binary data",
        }
    }

    pub fn advice(self) -> &'static str {
        match self {
            Self::Workbook => "Its sheets can be opened one by one.",
            Self::Zip => {
                "The files in an archive can be opened one by one. Save an Office file from its own program as CSV or text."
            }
            Self::OldOffice => "Open it in its own program and save it as CSV or text.",
            Self::Pdf => "Copy its text and paste that here.",
            Self::Gzip | Self::Tar | Self::Zstd | Self::OtherArchive => {
                "Unpack it, then open what is inside."
            }
            Self::Image | Self::Media | Self::Program => "It has no text encoding to inspect.",
            Self::Sqlite => "Export the table that you want as CSV, and open that.",
            Self::Dbase => "Open it in a spreadsheet, save it as CSV, and open that.",
            Self::Unknown => "It has control bytes, or makes no writing in any encoding.",
        }
    }
}
