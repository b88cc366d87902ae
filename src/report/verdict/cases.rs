//! What can be wrong with an input, the most pressing first.

use super::{Standing, Tone, Verdict};
use crate::identify::clients;
use crate::identify::detect::Basis;
use crate::identify::document::Document;
use crate::identify::evidence::{Discouraged, Evidence, EvidenceKind, EvidenceStatus, Media};
use crate::issues::{Issues, Problem};
use crate::read::charset::{Charset, Mix, Reader};
use crate::read::source::Origin;
use crate::report::phrase::{self, count};
use crate::report::wording::lost_warning;

pub(super) fn first_that_applies(
    document: &Document,
    reader: &Reader,
    issues: &Issues,
    standing: Option<&Standing>,
) -> Verdict {
    let situation = Situation {
        document,
        charset: reader.charset(),
        mix: reader.mix(),
        issues,
        standing,
        subject: subject(document),
    };
    if let Some(verdict) = situation.no_text().or_else(|| situation.other_reading()) {
        return verdict;
    }
    let verdict = (situation.unsupported())
        .or_else(|| situation.open_quote())
        .or_else(|| situation.mixed())
        .or_else(|| situation.conflict())
        .or_else(|| situation.mojibake())
        .or_else(|| situation.damage())
        .or_else(|| situation.offer())
        .or_else(|| situation.decoded())
        .or_else(|| situation.undeclared_page())
        .or_else(|| situation.overruled())
        .or_else(|| situation.header_misleads_code())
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

    /// The page that browsers show right and code gets wrong.
    fn header_misleads_code(&self) -> Option<Verdict> {
        let ladder = &self.document.ladder;
        let essence = ladder
            .essence
            .as_ref()
            .filter(|_| self.issues.has_non_ascii && self.document.input.part_type.is_none())?;
        let header = ladder
            .evidence
            .iter()
            .find(|item| item.kind == EvidenceKind::Header && ladder.is_on(EvidenceKind::Header));
        let name = self.charset.name().to_lowercase();
        let (fault, victims) = match header {
            None if essence.starts_with("text/") => {
                ("its header names no charset".into(), "Requests, for one, then assumes ISO-8859-1")
            }
            None if self.charset != Charset::UTF_8 => (
                "its header names no charset".into(),
                "HTTPX and fetch, for two, then assume UTF-8",
            ),
            Some(header)
                if !clients::python_reads_alike(self.document, &header.label, self.charset) =>
            {
                (
                    format!("“{}” in its header does not mean that to Python", header.label),
                    "Requests, HTTPX and aiohttp get it wrong",
                )
            }
            _ => return None,
        };
        let browsers = match ladder.declared() {
            Some((by, _)) if by.kind != EvidenceKind::Header => format!(
                "Browsers read its {}, but most code reads only the header: ",
                by.kind.noun()
            ),
            Some(_) => "Browsers show it right, but ".into(),
            None => String::new(),
        };
        let in_code = format!(
            "decode it as \"{}\" in Python",
            clients::python_name(self.document, self.charset)
        );
        let can_send =
            header.is_none() && clients::python_reads_alike(self.document, &name, self.charset);
        let fix = if can_send { format!("send charset={name}, or {in_code}") } else { in_code };
        let headline = format!("{} is {}, but {fault}.", self.subject, self.reading());
        Some(Verdict::new(Tone::Fixable, headline, format!("{browsers}{victims}. Fix: {fix}.")))
    }

    fn conflict(&self) -> Option<Verdict> {
        let (evidence, _) = self.document.ladder.declared().filter(|_| self.document.conflict)?;
        // Pasted text has been decoded already, so its own declaration describes other bytes.
        if self.is_pasted_text() && evidence.kind != EvidenceKind::Header {
            return None;
        }
        let (by, label) = (evidence.kind.noun(), &evidence.label);
        let headline =
            format!("{} is {}, but its {by} says {label}.", self.subject, self.reading());
        let is_right = |item: &&Evidence| {
            item.status == EvidenceStatus::Overruled && item.charset == Some(self.charset)
        };
        let effect = match self.document.ladder.evidence.iter().find(is_right) {
            Some(weaker) => {
                format!("The {by} outranks the {}, so browsers garble it.", weaker.kind.noun())
            }
            None if self.document.is_table() => format!("Programs that trust the {by} garble it."),
            None => format!("Browsers and programs that trust the {by} garble it."),
        };
        let name = self.charset.name().to_lowercase();
        let fix = match evidence.kind {
            EvidenceKind::Header if self.charset.code_unit() < 4 => format!("send charset={name}"),
            EvidenceKind::Meta | EvidenceKind::Xml | EvidenceKind::Css
                if self.charset.code_unit() == 1 =>
            {
                format!("change the label to {name}, or export it")
            }
            _ => "export it as UTF-8".into(),
        };
        let (tone, rest) = match (self.losses(), self.garbled_values()) {
            (Some(losses), _) => (Tone::Damaged, losses),
            (None, 0) => (Tone::Fixable, "Nothing is lost.".into()),
            (None, _) => (Tone::Fixable, String::new()),
        };
        Some(Verdict::new(
            tone,
            headline,
            format!("{effect} Fix: {fix}. {}{rest}", self.also_garbled()),
        ))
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

    fn mixed(&self) -> Option<Verdict> {
        let headline =
            format!("{} is in more than one encoding: {}.", self.subject, self.mix?.names());
        let fix = format!(
            "No program reads all of it right, so export it: that writes each part as UTF-8. {}",
            self.also_garbled()
        );
        Some(match self.losses() {
            Some(losses) => Verdict::new(Tone::Damaged, headline, format!("{fix} {losses}")),
            None => Verdict::new(Tone::Fixable, headline, fix),
        })
    }

    /// Its bytes are ours, so there is no encoding to speak of.
    fn decoded(&self) -> Option<Verdict> {
        let verdict =
            Verdict::new(Tone::Fine, format!("{} has no garbled characters.", self.subject), "");
        self.document.input.is_decoded().then(|| self.with_smaller_issues(verdict))
    }

    fn damage(&self) -> Option<Verdict> {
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

    fn undeclared_page(&self) -> Option<Verdict> {
        let ladder = &self.document.ladder;
        let is_at_risk = ladder.media == Media::Html && self.issues.has_non_ascii;
        if !is_at_risk || ladder.declared().is_some() || self.is_pasted_text() {
            return None;
        }
        let is_late = ladder.evidence.iter().any(|item| item.status == EvidenceStatus::Late);
        let fault = match ladder.evidence.first() {
            _ if is_late => "its meta tag comes after the first 1,024 bytes".into(),
            Some(item) if !ladder.is_on(item.kind) => "nothing says so".into(),
            Some(item) if item.charset.is_none() => format!(
                "its {} says “{}”, which browsers do not know",
                item.kind.noun(),
                item.label
            ),
            Some(item) => format!("its {} does not count as it stands", item.title()),
            None => "nothing says so".to_owned(),
        };
        let headline = format!("This page is {}, but {fault}.", self.reading());
        let fix = match ladder.essence {
            Some(_) => format!(
                "send charset={}, or decode it as \"{}\" in Python",
                self.charset.name().to_lowercase(),
                clients::python_name(self.document, self.charset)
            ),
            None => "export it, which writes UTF-8 and declares it at the top".into(),
        };
        let advice = format!("Programs have to guess, and may garble it. Fix: {fix}.");
        Some(Verdict::new(Tone::Fixable, headline, advice))
    }

    fn overruled(&self) -> Option<Verdict> {
        let ladder = &self.document.ladder;
        let (decider, _) = ladder.declared().filter(|_| !self.is_pasted_text())?;
        let wrong = ladder.evidence.iter().find(|item| item.status == EvidenceStatus::Overruled)?;
        let (stronger, weaker) = (decider.kind.noun(), wrong.kind.noun());
        let headline = format!(
            "{} is {}, as its {stronger} says, but a {weaker} says {}.",
            self.subject, self.charset, wrong.label
        );
        let advice = format!(
            "Browsers get it right, but a program that trusts the wrong one garbles it. Fix: make that {weaker} agree."
        );
        Some(Verdict::new(Tone::Fixable, headline, advice))
    }

    fn sound(&self) -> Verdict {
        let subject = self.subject;
        let declared = self.document.ladder.declared().filter(|_| !self.is_pasted_text());
        let declared_by = declared.map(|(evidence, _)| evidence.kind);
        let as_declared =
            declared_by.map(|kind| format!(", as its {} says", kind.noun())).unwrap_or_default();
        let headline = format!("{subject} is {}{as_declared}.", self.reading());
        if !self.issues.has_non_ascii && self.charset.code_unit() == 1 {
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
            Some(guess) if guess.basis == Basis::Language && guess.best().confidence < 0.99 => {
                format!("probably {}", self.charset)
            }
            _ => self.charset.to_string(),
        }
    }
}
