//! The sentence at the top: what this is, what is wrong, and what to do.

mod cases;
mod garbled;
mod standing;
#[cfg(test)]
mod tests;

pub use standing::Standing;

use crate::identify::document::Document;
use crate::identify::request::Opened;
use crate::issues::Issues;
use crate::read::charset::Reader;
use crate::read::input::Unwrapping;
use crate::repair::Chain;
use crate::report::causes::Causes;
use crate::report::phrase;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tone {
    Fine,
    Neutral,
    /// Wrong, and it can be put right.
    Fixable,
    /// Something cannot be got back from these bytes.
    Damaged,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Verdict {
    pub tone: Tone,
    pub headline: String,
    pub advice: String,
    pub answer: Option<PasteAnswer>,
    /// What the words are about.
    pub causes: Causes,
}

/// What pasted garbled text says, from its first garbled line.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PasteAnswer {
    pub text: String,
    pub chain: Chain,
    pub is_sure: bool,
}

impl Verdict {
    /// From as much as is quickly scanned.
    pub fn of_head(opened: &Opened) -> Self {
        Self::of(&opened.document, &opened.reader, &Issues::of_head(opened))
    }

    /// `issues` are those of `document` as `reader` reads it.
    pub fn of(document: &Document, reader: &Reader, issues: &Issues) -> Self {
        Self::with(document, reader, issues, None)
    }

    fn with(
        document: &Document,
        reader: &Reader,
        issues: &Issues,
        standing: Option<&Standing>,
    ) -> Self {
        let (causes, charset) = (Causes::of(document, reader, issues), reader.charset());
        let mut verdict = cases::first_that_applies(document, reader, issues, &causes, standing);
        if let Some(rival) = document
            .deciding_guess()
            .filter(|guess| guess.charset == charset && reader.mix().is_none())
            .and_then(|guess| guess.close_call())
        {
            if verdict.tone == Tone::Fine {
                (verdict.tone, verdict.advice) = (Tone::Neutral, String::new());
            }
            verdict.advice = format!(
                "It is a close call: {rival}. Check the text, or name its language. {}",
                verdict.advice
            );
        }
        if let Some(packing) = document.input.unannounced {
            verdict.advice = format!(
                "Unpack it before decoding it. Inside: {} {}",
                verdict.headline, verdict.advice
            );
            verdict.headline = format!("This is {packing} data, not an encoding fault.");
        }
        if document.input.steps.contains(&Unwrapping::DecodedByBrowser) {
            verdict.advice += &format!(" {}", Unwrapping::DecodedByBrowser);
        }
        if let Some(step) =
            document.input.steps.iter().find(|step| matches!(step, Unwrapping::Mended(_)))
        {
            if verdict.tone == Tone::Fine {
                verdict = Self::new(
                    Tone::Fixable,
                    "This is damaged UTF-16.".into(),
                    "An export writes it as sound UTF-8.",
                );
            }
            verdict.advice = format!("{step} {}", verdict.advice);
        }
        if let Some(damage) = document.source().damage() {
            verdict.tone = Tone::Damaged;
            verdict.advice += &format!(" It is not whole: {damage}.");
        }
        if let Some(hop) = document.input.hops.last().filter(|hop| hop.status >= 400) {
            if verdict.tone == Tone::Fine {
                verdict.tone = Tone::Neutral;
            }
            verdict.headline = format!(
                "The server sent an error page, with status {}. {}",
                hop.status, verdict.headline
            );
        }
        if document.has_edited_header() {
            verdict.headline = format!("With your edited header: {}", verdict.headline);
        }
        let off: Vec<_> =
            document.ladder.circumstances.switched_off.iter().map(|kind| kind.noun()).collect();
        if !off.is_empty() {
            verdict.headline =
                format!("Without the {}: {}", off.join(" or the "), verdict.headline);
        }
        if !issues.is_complete && document.best.is_some() {
            if verdict.tone == Tone::Fine {
                verdict.tone = Tone::Neutral;
            }
            verdict.advice += &format!(" (Only the first {} checked.)", phrase::size(issues.seen));
        }
        Self { causes, ..verdict }
    }

    fn new(tone: Tone, headline: String, advice: impl Into<String>) -> Self {
        Self {
            tone,
            headline,
            advice: advice.into().trim().to_owned(),
            answer: None,
            causes: Causes::default(),
        }
    }
}
