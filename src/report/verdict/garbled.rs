//! The verdict on text that is read right, and was garbled before.

use std::cmp::Reverse;

use super::cases::Situation;
use super::{PasteAnswer, Tone, Verdict};
use crate::identify::evidence::Media;
use crate::issues::{Status, ValueChange};
use crate::repair::{Chain, ExpectedWord};
use crate::report::causes::CauseKind;
use crate::report::explanations::{Explanation, Supposition};
use crate::report::phrase::{count, number};

/// Any further chains are counted.
const MOST_NAMED: usize = 4;

impl Situation<'_> {
    pub(super) fn mojibake(&self) -> Option<Verdict> {
        let (change, chain) = self.issues.garbling.first_sure.as_ref()?;
        let (losses, chains) = (self.losses(), self.chains());
        let tone = if losses.is_some() { Tone::Damaged } else { Tone::Fixable };
        if self.is_pasted_text() {
            let headline = match self.chains_by_use().len() {
                1 => format!("This was {}.", chain.brief()),
                ways => format!("This was garbled in {ways} ways: {chains}."),
            };
            let answer =
                PasteAnswer { text: self.answer(change), chain: chain.clone(), is_sure: true };
            return Some(Verdict {
                answer: Some(answer),
                ..Verdict::new(tone, headline, losses.unwrap_or_default())
            });
        }
        let cure = format!("{} {}", self.cure(), losses.unwrap_or("Nothing is lost.".into()));
        let (headline, cause) = self.stored_mojibake().unwrap_or_else(|| {
            (format!("{} has {}.", self.subject, self.garbled_amount()), String::new())
        });
        Some(Verdict::new(tone, headline, format!("The cause: {chains}. {cause}{cure}")))
    }

    /// It promises only what the export does.
    fn cure(&self) -> &'static str {
        match (self.issues.repairs, self.garbled_values()) {
            (0, 1) => "An export leaves it as it is.",
            (0, _) => "An export leaves them as they are.",
            (repairs, garbled) if repairs < garbled => {
                "An export repairs some, and leaves the rest as they are."
            }
            _ if self.standing.is_some_and(|standing| standing.count(Status::NeedsYou) > 0) => {
                "An export repairs what is sure."
            }
            (_, 1) => "An export repairs it.",
            _ => "An export repairs them.",
        }
    }

    /// Sentences and a space, for a verdict that leads with another fault.
    pub(super) fn also_garbled(&self) -> String {
        match self.garbled_values() {
            0 => String::new(),
            _ if self.causes.of_kind(CauseKind::Mojibake).is_none() => {
                format!("The recording has it garbled, as the browser read it. {} ", self.cure())
            }
            _ => format!(
                "It also has {}: {}. {} ",
                self.garbled_amount(),
                self.chains(),
                self.cure()
            ),
        }
    }

    pub(super) fn garbled_values(&self) -> u64 {
        self.issues.garbled
    }

    /// Not if it would be one more number beside those of the Issues tab.
    fn tells_amount(&self) -> bool {
        self.standing.is_none() || self.issues.count(Status::WillChange) == self.garbled_values()
    }

    fn garbled_amount(&self) -> String {
        let noun = match self.document.ladder.media {
            _ if self.document.is_table() => "garbled cell",
            Media::Html | Media::Json | Media::Xml => "garbled value",
            _ => "garbled line",
        };
        match self.garbled_values() {
            values if self.tells_amount() => count(values, noun),
            1 => format!("a {noun}"),
            _ => format!("{noun}s"),
        }
    }

    /// The commonest first, each with the number of values that it has surely garbled.
    fn chains_by_use(&self) -> Vec<(&Chain, u64)> {
        let chains = self.issues.garbling.chains.iter().map(|(chain, used)| (chain, used.values));
        let mut chains: Vec<_> = chains.filter(|(_, values)| *values > 0).collect();
        chains.sort_by_key(|(_, values)| Reverse(*values));
        chains
    }

    fn chains(&self) -> String {
        let chains = self.chains_by_use();
        let named = chains.iter().take(MOST_NAMED).map(|(chain, values)| {
            match chains.len() > 1 && self.standing.is_none() {
                true => format!("{} ({})", chain.brief(), number(*values)),
                false => chain.brief(),
            }
        });
        let others = chains.len().saturating_sub(MOST_NAMED) as u64;
        let rest = (others > 0).then(|| format!("garbled in {}", count(others, "other way")));
        named.chain(rest).collect::<Vec<_>>().join("; ")
    }

    /// No header cures a page that is read right and was handed garbled values.
    fn stored_mojibake(&self) -> Option<(String, String)> {
        let values = Some(self.garbled_values()).filter(|_| self.document.is_page())?;
        if self.issues.garbling.sound_values == 0 && values > 1 {
            let cause = "It was stored that way, so no header or meta tag cures it. ";
            return Some(("All of this page’s text beyond ASCII is garbled.".into(), cause.into()));
        }
        let (verb, pronoun) = if values == 1 { ("was", "it") } else { ("were", "they") };
        let amount = match values {
            _ if self.tells_amount() => count(values, "value"),
            1 => "A value".into(),
            _ => "Some values".into(),
        };
        Some((
            format!("{amount} {verb} garbled before {pronoun} reached this page."),
            match self.causes.charset.filter(|_| self.causes.list.len() == 1) {
                Some(charset) => format!(
                    "The page itself is sound {charset}, so look at where its data is stored. "
                ),
                None => "No header or tag cures that, so look at where the data is stored. ".into(),
            },
        ))
    }

    fn answer(&self, change: &ValueChange) -> String {
        let has_more = self.issues.lines.ends.line() > 2 && !change.after.text.ends_with('…');
        format!("{}{}", change.after.text, if has_more { " …" } else { "" })
    }

    pub(super) fn offer(&self) -> Option<Verdict> {
        let (change, chain) =
            self.issues.garbling.first_offer.as_ref().filter(|_| self.is_pasted_text())?;
        let verb = if chain.has_escapes() { "was" } else { "may have been" };
        let answer =
            Some(PasteAnswer { text: self.answer(change), chain: chain.clone(), is_sure: false });
        Some(Verdict {
            answer,
            ..Verdict::new(Tone::Fixable, format!("This {verb} {}.", chain.brief()), "")
        })
    }
}

impl Verdict {
    /// In place of this one, once the user has put an explanation of their own before ours.
    pub fn supposing(&self, chosen: &Explanation, is_pasted: bool) -> Self {
        let chain = match &chosen.supposition {
            Supposition::AsWritten => None,
            Supposition::Found(chain) => Some(chain.clone()),
            Supposition::Pair(pair) => Some(ExpectedWord::by_hand(*pair).chain),
        };
        let taken = chain.as_ref().map_or("written".into(), Chain::brief);
        if !is_pasted {
            let chosen = format!("You are taking the text under “What happened” as {taken}.");
            return Self { advice: format!("{chosen} {}", self.advice), ..self.clone() };
        }
        let answer =
            chain.map(|chain| PasteAnswer { text: chosen.result.clone(), chain, is_sure: true });
        Self { answer, ..Self::new(Tone::Neutral, format!("You are taking this as {taken}."), "") }
    }
}
