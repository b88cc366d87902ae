//! What can be wrong with an input, the most pressing first.

use super::{Standing, Tone, Verdict};
use crate::identify::detect::Basis;
use crate::identify::document::Document;
use crate::identify::evidence::{Discouraged, EvidenceKind, EvidenceStatus, Media};
use crate::issues::{Issues, Problem};
use crate::read::charset::{Charset, Mix, Reader};
use crate::read::source::Origin;
use crate::report::causes::{CauseKind, Causes, Party, RootCause, is_beyond_ascii};
use crate::report::phrase::{self, count};
use crate::report::wording::lost_warning;

pub(super) fn first_that_applies(
    document: &Document,
    reader: &Reader,
    issues: &Issues,
    causes: &Causes,
    standing: Option<&Standing>,
) -> Verdict {
    let situation = Situation {
        document,
        charset: reader.charset(),
        mix: reader.mix(),
        issues,
        causes,
        standing,
        subject: subject(document),
    };
    if let Some(verdict) = situation.no_text().or_else(|| situation.other_reading()) {
        return verdict;
    }
    let verdict = (situation.unsupported())
        .or_else(|| situation.open_quote())
        .or_else(|| situation.by_causes())
        .or_else(|| situation.offer())
        .or_else(|| situation.decoded())
        .unwrap_or_else(|| situation.with_smaller_issues(situation.sound()));
    situation.with_offers(verdict)
}

fn subject(document: &Document) -> &'static str {
    match (document.ladder.media, document.source().origin()) {
        (Media::Html, _) => "This page",
        _ if document.source().origin().sheet().is_some() && document.input.is_decoded() => {
            "This sheet"
        }
        _ if document.is_table() => "This table",
        (_, Origin::File(_)) => "This file",
        _ => "This text",
    }
}

pub(super) struct Situation<'a> {
    pub document: &'a Document,
    pub charset: Charset,
    mix: Option<&'a Mix>,
    pub issues: &'a Issues,
    pub causes: &'a Causes,
    /// With one, the verdict gives the numbers of the Issues tab, and no others.
    pub standing: Option<&'a Standing>,
    pub subject: &'static str,
}

impl Situation<'_> {
    pub(super) fn is_pasted_text(&self) -> bool {
        self.document.source().is_pasted_text()
    }

    fn no_text(&self) -> Option<Verdict> {
        if self.document.source().is_empty() {
            let headline = format!("{} is empty.", self.subject);
            return Some(Verdict::new(Tone::Neutral, headline, "There are no bytes to inspect."));
        }
        if self.document.is_mangled_paste() {
            let advice = "It turned the page's bytes into �, so they cannot be judged. Open the URL, or save the response with curl -iL URL > page.txt and open that.";
            return Some(Verdict::new(
                Tone::Damaged,
                "The terminal has already decoded this response.".into(),
                advice,
            ));
        }
        let not_text = self.document.not_text()?;
        Some(Verdict::new(
            Tone::Neutral,
            format!("This is {}, not text.", not_text.what()),
            not_text.advice(),
        ))
    }

    fn other_reading(&self) -> Option<Verdict> {
        let best = self.document.best.filter(|&best| best != self.charset)?;
        let headline =
            format!("You are reading this as {}; its best reading is {best}.", self.charset);
        let faults = match self.issues.showing(Problem::Malformed) {
            0 => "Every byte has a meaning this way, so judge by the text.".into(),
            malformed => format!("This way it has {}.", count(malformed, "malformed sequence")),
        };
        Some(Verdict::new(
            Tone::Neutral,
            headline,
            format!("{faults} An export uses the reading that you choose."),
        ))
    }

    fn unsupported(&self) -> Option<Verdict> {
        let (by, encoding) = self.document.ladder.discouraged()?;
        let (subject, name) = (self.subject, encoding.name);
        if Discouraged::for_label(self.charset.name()) == Some(encoding) {
            let headline = format!(
                "{subject} is {}, which browsers and most programs cannot read.",
                self.charset
            );
            return Some(Verdict::new(Tone::Fixable, headline, "Fix: export it as UTF-8."));
        }
        let is_believed = by.kind == EvidenceKind::Bom
            || by.status == EvidenceStatus::Decides && !self.issues.has_non_ascii;
        let headline = format!("{subject} is marked as {name}, which browsers cannot read.");
        is_believed.then(|| {
            Verdict::new(
                Tone::Damaged,
                headline,
                format!(
                    "{} If the mark is right, convert it to UTF-8; if not, correct it.",
                    by.note()
                ),
            )
        })
    }

    /// It leads with the most pressing, and names each other one.
    fn by_causes(&self) -> Option<Verdict> {
        let (first, others) = self.causes.list.split_first()?;
        let verdict = match first.kind {
            CauseKind::Mixed => self.mixed(first),
            CauseKind::Mojibake => self.mojibake()?,
            CauseKind::Malformed | CauseKind::Lost => self.damage(first)?,
            _ if let Some(offer) = self.offer().filter(|_| first.kind > CauseKind::Lost) => offer,
            _ => self.wrong_label(first),
        };
        // Those about the text itself have been told with the first.
        let labels = others.iter().filter(|other| other.kind.is_of_a_label());
        let also = labels.map(|other| match other.kind {
            CauseKind::Undeclared => {
                format!(" Also, nothing declares its encoding: {}.", other.fix)
            }
            _ => format!(" Also, {}: {}.", other.finding, other.fix),
        });
        let advice = verdict.advice.clone() + &also.collect::<String>();
        Some(Verdict { advice: advice.trim_start().into(), ..verdict })
    }

    fn wrong_label(&self, cause: &RootCause) -> Verdict {
        let RootCause { finding, effect, fix, workaround, .. } = cause;
        let is_text_whole = self.causes.list.iter().all(|own| own.kind.is_of_a_label());
        let workaround =
            workaround.as_ref().filter(|_| is_text_whole && cause.kind != CauseKind::WrongLabel);
        let fix = workaround.map_or(fix.clone(), |workaround| format!("{fix}, or {workaround}"));
        let headline = match self.causes.charset {
            Some(_) => format!("{} is {}, but {finding}.", self.subject, self.reading()),
            None => format!("{} was recorded whole, but {finding}.", self.subject),
        };
        let (tone, rest) = match (self.losses(), self.garbled_values()) {
            (Some(losses), _) => (Tone::Damaged, losses),
            (None, 0) if cause.kind == CauseKind::WrongLabel => {
                (Tone::Fixable, "Nothing is lost.".into())
            }
            (None, _) => (Tone::Fixable, String::new()),
        };
        Verdict::new(tone, headline, format!("{effect} Fix: {fix}. {}{rest}", self.also_garbled()))
    }

    fn open_quote(&self) -> Option<Verdict> {
        let mut symptoms = self.issues.listed().flat_map(|issue| &issue.symptoms);
        let is_open = self.issues.showing(Problem::OpenQuote) > 0;
        let line = is_open.then(|| symptoms.find(|own| own.problem == Problem::OpenQuote))??.line;
        let headline = format!(
            "{} has a quote on line {} that is never closed.",
            self.subject,
            phrase::number(line)
        );
        Some(Verdict::new(
            Tone::Damaged,
            headline,
            "The rows after it would become one cell, so it cannot be exported as a table until you mend that line, under Issues.",
        ))
    }

    fn mixed(&self, cause: &RootCause) -> Verdict {
        let names = self.mix.map(|mix| format!(": {}", mix.names())).unwrap_or_default();
        let headline = format!("{} is in more than one encoding{names}.", self.subject);
        let fix = format!(
            "{}. No program reads all of it right, so export it: that writes each part as UTF-8. {}",
            phrase::capitalised(&cause.finding),
            self.also_garbled()
        );
        match self.losses() {
            Some(losses) => Verdict::new(Tone::Damaged, headline, format!("{fix} {losses}")),
            None => Verdict::new(Tone::Fixable, headline, fix),
        }
    }

    /// Its bytes are ours, so there is no encoding to speak of.
    fn decoded(&self) -> Option<Verdict> {
        let verdict =
            Verdict::new(Tone::Fine, format!("{} has no garbled characters.", self.subject), "");
        self.document.input.is_decoded().then(|| self.with_smaller_issues(verdict))
    }

    fn damage(&self, cause: &RootCause) -> Option<Verdict> {
        if self.document.input.is_decoded() {
            let headline = format!("{} is damaged.", self.subject);
            let advice = match cause.party {
                Party::StoredData => self.losses()?,
                _ => format!("{} Fix: {}.", cause.effect, cause.fix),
            };
            return Some(Verdict::new(Tone::Damaged, headline, advice));
        }
        let headline = format!("{} is {}, but it is damaged.", self.subject, self.reading());
        Some(Verdict::new(Tone::Damaged, headline, self.losses()?))
    }

    pub(super) fn losses(&self) -> Option<String> {
        if self.standing.is_some_and(|standing| standing.lost + standing.undecodable > 0) {
            return Some(String::new());
        }
        let malformed = self.issues.first_malformed.map(|offset| {
            let (amount, first) = (count(self.issues.showing(Problem::Malformed), "byte sequence"), phrase::number(offset));
            format!("{amount} cannot be decoded, starting at byte {first}: try another encoding, or go back to the original.")
        });
        let lost = (self.issues.lost > 0).then(|| lost_warning(self.issues.lost) + ".");
        malformed.into_iter().chain(lost).reduce(|first, second| format!("{first} {second}"))
    }

    fn sound(&self) -> Verdict {
        let subject = self.subject;
        let declared = self.document.ladder.declared().filter(|_| !self.is_pasted_text());
        let declared_by = declared.map(|(evidence, _)| evidence.kind);
        let as_declared =
            declared_by.map(|kind| format!(", as its {} says", kind.noun())).unwrap_or_default();
        let headline = format!("{subject} is {}{as_declared}.", self.reading());
        let is_ascii = !self.issues.has_non_ascii
            && (self.issues.is_complete || !is_beyond_ascii(self.document));
        if is_ascii && self.charset.code_unit() == 1 {
            let advice = "Nearly every encoding reads it alike, so there is nothing to fix.";
            Verdict::new(Tone::Fine, format!("{subject} is plain ASCII."), advice)
        } else if self.charset != Charset::UTF_8 && declared.is_none() {
            let advice = "Nothing in it says so, and programs that expect UTF-8 garble it. An export converts it to UTF-8.";
            Verdict::new(Tone::Fixable, headline, advice)
        } else if self.document.is_table()
            && self.charset == Charset::UTF_8
            && declared_by != Some(EvidenceKind::Bom)
            && !self.is_pasted_text()
        {
            let advice =
                "Excel needs that mark to read it right. Fix: export it as a CSV for Excel.";
            Verdict::new(
                Tone::Fixable,
                format!("{subject} is UTF-8 with no byte order mark."),
                advice,
            )
        } else {
            Verdict::new(Tone::Fine, headline, "No garbled or malformed characters were found.")
        }
    }

    /// No verdict is green, or silent, while a repair waits for the user's word.
    fn with_offers(&self, verdict: Verdict) -> Verdict {
        let is_said = verdict.answer.as_ref().is_some_and(|answer| !answer.is_sure);
        let Some((first, chain)) = self
            .issues
            .garbling
            .first_offer
            .as_ref()
            .filter(|_| !is_said && self.standing.is_none())
        else {
            return verdict;
        };
        let amount = self.issues.garbling.offered;
        let places =
            format!("{} {}", count(amount, "place"), if amount == 1 { "needs" } else { "need" });
        let doubt = if chain.has_escapes() { "has escapes" } else { "may be garbled" };
        let look = format!("{places} a look: {} {doubt}.", first.place);
        match verdict.tone {
            Tone::Fine => Verdict::new(Tone::Fixable, verdict.headline, look),
            _ => Verdict { advice: format!("{} {look}", verdict.advice), ..verdict },
        }
    }

    /// For text that is read right, and may still trip a program or a spreadsheet.
    fn with_smaller_issues(&self, mut verdict: Verdict) -> Verdict {
        let problems = self.issues.problems.keys().filter(|problem| {
            !matches!(problem, Problem::NoBom | Problem::Declaration | Problem::Doubtful)
        });
        let titles: Vec<_> = problems
            .map(|problem| match (problem, problem.title()) {
                (Problem::ArabicInPersian, title) => title.into(),
                (_, title) => title[..1].to_lowercase() + &title[1..],
            })
            .collect();
        if !titles.is_empty() {
            let more = if titles.len() > 3 { " and more" } else { "" };
            let kept = if verdict.tone == Tone::Fine { "" } else { &verdict.advice };
            verdict = Verdict::new(
                Tone::Fixable,
                verdict.headline.clone(),
                format!("{kept} Found: {}{more}.", titles[..titles.len().min(3)].join(", ")),
            );
        }
        verdict
    }

    /// The encoding's name, hedged if only statistics speak for it.
    fn reading(&self) -> String {
        match self.document.deciding_guess() {
            _ if self.document.is_recorded_by_browser() => {
                self.causes.charset.unwrap_or(self.charset).to_string()
            }
            Some(guess) if guess.basis == Basis::Language && guess.best().confidence < 0.99 => {
                format!("probably {}", self.charset)
            }
            _ => self.charset.to_string(),
        }
    }
}
