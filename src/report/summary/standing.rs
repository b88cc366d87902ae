//! How one of many texts stands: its causes, in words that all with the same fault share.

use crate::identify::request::Opened;
use crate::issues::{Issues, Problem};
use crate::read::charset::Charset;
use crate::report::causes::{CauseKind, Party, RootCause};
use crate::report::phrase;
use crate::report::verdict::{Tone, Verdict};

/// The worst first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Grade {
    /// Some of it cannot be got back, or cannot be read.
    Damaged,
    Garbled,
    /// It may be garbled, or may have lost a letter.
    Suspect,
    /// Its text is whole, and some programs take it for another encoding.
    Misread,
    /// It is read right, and may still trip a program or a spreadsheet.
    Untidy,
    /// Nothing is known to be wrong with its text, and yet it cannot be called sound.
    Noted,
    Unchecked,
    Sound,
    NoText,
}

impl Grade {
    pub fn tone(self) -> Tone {
        match self {
            Self::Damaged => Tone::Damaged,
            Self::Garbled | Self::Suspect | Self::Misread | Self::Untidy => Tone::Fixable,
            Self::Noted | Self::Unchecked | Self::NoText => Tone::Neutral,
            Self::Sound => Tone::Fine,
        }
    }

    /// For a table.
    pub fn word(self) -> &'static str {
        match self {
            Self::Damaged => "damaged",
            Self::Garbled => "garbled",
            Self::Suspect => "may be garbled",
            Self::Misread => "can be misread",
            Self::Untidy => "smaller fault",
            Self::Noted => "needs a look",
            Self::Unchecked => "not checked",
            Self::Sound => "sound",
            Self::NoText => "no text",
        }
    }

    /// As in "3 are garbled".
    pub fn clause(self, count: usize) -> String {
        format!("{} {}", phrase::number(count as u64), self.predicate(count))
    }

    /// What is said of `count` files that have it.
    pub fn predicate(self, count: usize) -> &'static str {
        let [one, many] = match self {
            Self::Damaged => ["is damaged", "are damaged"],
            Self::Garbled => ["is garbled", "are garbled"],
            Self::Suspect => ["may be garbled"; 2],
            Self::Misread => ["can be misread"; 2],
            Self::Untidy => ["has a smaller fault", "have smaller faults"],
            Self::Noted => ["needs a look", "need a look"],
            Self::Unchecked => ["is not checked yet", "are not checked yet"],
            Self::Sound => ["is sound", "are sound"],
            Self::NoText => ["holds no text", "hold no text"],
        };
        if count == 1 { one } else { many }
    }
}

/// One fault of one text.
#[derive(Clone, Debug, PartialEq)]
pub struct TextFault {
    pub grade: Grade,
    pub title: String,
    /// Who must fix it, and how.
    pub remedy: Option<(Party, String)>,
    pub line: Option<u64>,
    /// A word as it comes out, and as it should be.
    pub example: Option<(String, Option<String>)>,
}

impl TextFault {
    fn plain(grade: Grade, title: impl Into<String>) -> Self {
        Self { grade, title: title.into(), remedy: None, line: None, example: None }
    }

    fn of(cause: &RootCause, opened: &Opened, issues: &Issues, verdict: &Verdict) -> Self {
        let grade = match cause.kind {
            CauseKind::Malformed | CauseKind::Lost => Grade::Damaged,
            CauseKind::Mojibake | CauseKind::Mixed => Grade::Garbled,
            _ => Grade::Misread,
        };
        let example = verdict.causes.examples(cause, (&opened.reader, issues), 1).pop();
        Self {
            remedy: Some((cause.party, cause.fix.clone())),
            line: example.as_ref().map(|own| &own.at).or(cause.at.as_ref()).map(|at| at.line),
            example: example.map(|own| (own.before, own.after)),
            ..Self::plain(grade, &cause.title)
        }
    }

    /// As in `line 3: “cafÃ©” for “café”`.
    pub fn shown(&self) -> Option<String> {
        let (before, after) = self.example.as_ref()?;
        let after = after.as_ref().map(|after| format!(" for “{after}”")).unwrap_or_default();
        Some(format!("line {}: “{before}”{after}", self.line?))
    }
}

#[derive(Clone, PartialEq)]
pub struct FileStanding {
    /// The worst first. There is at least one, if only "sound".
    pub faults: Vec<TextFault>,
    /// `None` if it is not read as a text, or its bytes are not known.
    pub encoding: Option<Charset>,
    pub status: Option<u16>,
    pub verdict: String,
    pub questions: u64,
    pub is_skipped: bool,
    /// Whether it is the body of an error or of a redirect.
    pub is_error_page: bool,
}

impl FileStanding {
    /// Only the problems that `counts` are faults.
    pub fn of(
        opened: &Opened,
        issues: &Issues,
        verdict: &Verdict,
        questions: u64,
        counts: impl Fn(Problem) -> bool,
    ) -> Self {
        use Grade::*;
        let (document, is_skipped) = (&opened.document, opened.not_text().is_some());
        let error_page = document.input.error_page();
        let unjudged = match () {
            () if document.source().damage().is_some() => Some((Damaged, "not whole".into())),
            () if is_skipped => Some((NoText, "not text".into())),
            () if let Some(hop) = error_page => Some((Noted, format!("status {}", hop.status))),
            () if document.source().is_empty() => Some((NoText, "empty".to_owned())),
            () => None,
        };
        let faults = match unjudged {
            Some((grade, title)) => vec![TextFault::plain(grade, title)],
            None => faults(opened, issues, verdict, questions, &counts),
        };
        Self {
            faults,
            encoding: verdict.causes.charset.filter(|_| !is_skipped),
            status: document.input.hops.last().map(|hop| hop.status),
            verdict: format!("{} {}", verdict.headline, verdict.advice),
            questions,
            is_skipped,
            is_error_page: error_page.is_some(),
        }
    }

    pub fn without_text(grade: Grade, title: &str, verdict: String) -> Self {
        Self {
            faults: vec![TextFault::plain(grade, title)],
            encoding: None,
            status: None,
            verdict,
            questions: 0,
            is_skipped: false,
            is_error_page: false,
        }
    }

    pub fn unreadable(why: String) -> Self {
        Self::without_text(Grade::Damaged, "cannot be read", why)
    }

    pub fn worst(&self) -> &TextFault {
        &self.faults[0]
    }
}

fn faults(
    opened: &Opened,
    issues: &Issues,
    verdict: &Verdict,
    questions: u64,
    counts: &dyn Fn(Problem) -> bool,
) -> Vec<TextFault> {
    use Grade::*;
    let causes = verdict.causes.list.iter().filter(|cause| counts(cause.kind.problem()));
    let mut faults: Vec<_> =
        causes.map(|cause| TextFault::of(cause, opened, issues, verdict)).collect();
    if issues.showing(Problem::OpenQuote) > 0 && counts(Problem::OpenQuote) {
        faults.push(TextFault::plain(Damaged, "a quote that is never closed"));
    }
    let may_be_garbled = questions + issues.garbling.offered > 0
        && [Problem::Doubtful, Problem::Escaped, Problem::Lost].into_iter().any(counts);
    if may_be_garbled && faults.iter().all(|fault| fault.grade > Suspect) {
        faults.push(TextFault::plain(Suspect, "possibly garbled"));
    }
    // Beside a worse fault it would be overlooked, and it shifts cells.
    if issues.showing(Problem::Shape) > 0 && counts(Problem::Shape) && !faults.is_empty() {
        faults.push(TextFault::plain(Untidy, Problem::Shape.title().to_lowercase()));
    }
    faults.sort_by_key(|fault| fault.grade);
    if faults.is_empty() { vec![lesser_fault(opened, issues, verdict, counts)] } else { faults }
}

/// What is left to say of a text that has no cause.
fn lesser_fault(
    opened: &Opened,
    issues: &Issues,
    verdict: &Verdict,
    counts: &dyn Fn(Problem) -> bool,
) -> TextFault {
    use Grade::*;
    let (document, charset) = (&opened.document, opened.reader.charset());
    let is_legacy = charset != Charset::UTF_8 && issues.has_non_ascii;
    let problems = issues.problems.keys().copied().filter(|&problem| counts(problem));
    // A rule of the standard that garbles nothing comes last.
    let problem = problems.min_by_key(|&problem| (problem == Problem::Declaration, problem));
    let (grade, title): (_, String) = match (verdict.tone, problem) {
        (Tone::Damaged, _) if verdict.causes.list.is_empty() => (Damaged, "other damage".into()),
        (Tone::Fine, _) => (Sound, "sound".into()),
        (Tone::Neutral, _) if opened.chosen.is_some() => (Noted, "read as you chose".into()),
        (Tone::Neutral, _) => (Noted, "encoding in doubt".into()),
        _ if document.declared().is_none() && is_legacy && counts(Problem::Declaration) => {
            (Misread, format!("not UTF-8: {charset}"))
        }
        (_, Some(Problem::Declaration)) => (Misread, "other encoding fault".into()),
        (_, Some(Problem::NoBom)) => {
            (Untidy, "sound UTF-8, but Excel needs a byte order mark to read it".into())
        }
        (_, Some(problem)) => {
            let (first, rest) = problem.title().split_at(1);
            (Untidy, first.to_lowercase() + rest)
        }
        (_, None) => (Sound, "sound".into()),
    };
    TextFault::plain(grade, title)
}
