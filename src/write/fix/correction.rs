//! What one file is to become: its own bytes, with what a plan decides spliced in.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use super::encoding::{own_encoding, spliced};
use super::glance;
use super::recovery::{Recovery, Supplier};
use crate::base::job::Progress;
use crate::base::span::Span;
use crate::format::{Clues, Need};
use crate::identify::evidence::Media;
use crate::identify::request::{Contents, Opened, Request, Target};
use crate::issues::{
    Choices, Corrector, Decisions, Destination, Detail, Filling, Format, Hold, IgnoredLines, Issue,
    Issues, Plan, Problem, Purpose, Refusal, Splice, Status, Stop, Symptom, text_span,
};
use crate::read::charset::{Charset, NamedCharset};
use crate::read::error::{ReadCause, ReadError};
use crate::read::input::{USUAL_SIZE_LIMIT, Unwrapping};
use crate::read::project::{ProjectFile, ProjectRules};
use crate::read::source::Origin;
use crate::text::unicode::clean::Steps;
use crate::write::draft::WriteFault;

/// In bytes. A larger file is not read at once for the cheap tests.
const LARGEST_GLANCED: u64 = 16 << 20;

#[derive(Clone, Default)]
pub struct Fixer {
    pub to_utf8: bool,
    pub encoding: Option<NamedCharset>,
    pub recovery: Recovery,
}

/// What there is to do or to tell about one file.
pub struct FileFix {
    pub path: PathBuf,
    pub correction: Option<Correction>,
    /// Why it stays as it is, though it needs a change.
    pub impediment: Option<Impediment>,
    pub remaining: Vec<Remaining>,
    /// How many values get their letters back, by where from.
    pub restored: Vec<(Supplier, u64)>,
    /// What another copy has, and is not sure.
    pub offers: Vec<Filling>,
}

/// All of a file, before and after.
pub struct Correction {
    pub bytes: [Vec<u8>; 2],
    pub charsets: [Charset; 2],
    /// How many values change.
    pub values: u64,
    /// Whether parts of it were in another encoding.
    pub was_mixed: bool,
}

/// Damage of one kind that stays.
pub struct Remaining {
    pub first: Symptom,
    pub count: u64,
    /// Why its repair is not made, if it has one.
    pub hold: Option<Hold>,
    pub plan: Box<Plan>,
}

#[derive(Clone, Debug)]
pub enum Impediment {
    Link,
    /// A container, a response or a packed file, which was named.
    Wrapped,
    NotUtf8(Charset),
    /// Its reader does not take UTF-8, which was asked for.
    NeedsOwnEncoding(Charset),
    /// The encoding is a close call with this one.
    DoubtfulEncoding([Charset; 2]),
    /// The change can be made only in UTF-8.
    NeedsUtf8(Charset),
    Refused(Refusal),
}

pub enum FixFault {
    Stopped(Stop),
    History(PathBuf, io::Error),
}

impl<S: Into<Stop>> From<S> for FixFault {
    fn from(stop: S) -> Self {
        Self::Stopped(stop.into())
    }
}

impl FileFix {
    fn nothing(path: &Path) -> Self {
        let (remaining, restored, offers) = Default::default();
        Self { path: path.into(), correction: None, impediment: None, remaining, restored, offers }
    }

    /// Whether damage stays in it after any correction.
    pub fn leaves_damage(&self) -> bool {
        let is_damage = |own: &Impediment| !matches!(own, Impediment::NeedsOwnEncoding(_));
        self.impediment.as_ref().is_some_and(is_damage)
            || !self.remaining.is_empty()
            || !self.offers.is_empty()
    }
}

impl Fixer {
    pub fn fix(&self, file: &ProjectFile, progress: &Progress) -> Result<FileFix, FixFault> {
        let ProjectFile { path, rules, is_named } = file;
        let nothing = FileFix::nothing(path);
        let unread = |error: io::Error| ReadError::new(&Origin::File(path.clone()), error);
        if *is_named && !fs::metadata(path).map_err(unread)?.is_file() {
            return Err(ReadError::new(
                &Origin::File(path.clone()),
                io::Error::other(WriteFault::NoPlainFile),
            )
            .into());
        }
        if self.is_settled_at_a_glance(path).map_err(unread)? {
            return Ok(nothing);
        }
        // To a source, a bare `-` is standard input.
        let target = Target::File(if path == Path::new("-") { "./-".into() } else { path.clone() });
        let request = Request { encoding: self.encoding, ..Request::new(target) };
        let opened = match request.contents(progress) {
            Ok(Contents::Text(input)) => request.open_input(input, progress)?,
            Ok(Contents::Members(_)) => {
                return Ok(FileFix {
                    impediment: is_named.then_some(Impediment::Wrapped),
                    ..nothing
                });
            }
            Err(error)
                if !is_named
                    && !matches!(error.cause, ReadCause::System(_) | ReadCause::Changed) =>
            {
                return Ok(nothing);
            }
            Err(error) => return Err(error.into()),
        };
        let steps = &opened.document.input.steps;
        let is_damaged = steps.iter().any(|step| matches!(step, Unwrapping::Mended(_)));
        if glance::is_binary(&opened)
            || opened.document.input.is_wrapped() && !is_named && !is_damaged
        {
            return Ok(nothing);
        }
        self.fix_opened(path, opened, Decisions::default(), rules, progress)
    }

    fn is_settled_at_a_glance(&self, path: &Path) -> io::Result<bool> {
        let mut file = File::open(path)?;
        let len = file.metadata()?.len();
        let mut bytes = Vec::with_capacity(len.min(glance::BINARY_HEAD) as usize + 1);
        let head = file.by_ref().take(glance::BINARY_HEAD).read_to_end(&mut bytes)? as u64;
        if glance::is_surely_binary(&bytes) {
            return Ok(true);
        }
        if len > LARGEST_GLANCED || self.encoding.is_some() {
            return Ok(false);
        }
        if head == glance::BINARY_HEAD {
            file.read_to_end(&mut bytes)?;
        }
        // In a table, a column can show that even `Jos?` has lost a letter.
        let is_table = Media::of_file(path) == Some(Media::Table);
        let seeks_letters =
            (is_table || !matches!(self.recovery, Recovery::None)) && bytes.contains(&b'?');
        let may_be_declared_otherwise = self.to_utf8 && !bytes.is_ascii();
        Ok(!seeks_letters && !may_be_declared_otherwise && glance::is_surely_sound(&bytes))
    }

    /// For a file that is open already, with what the user has decided about it.
    pub fn fix_opened(
        &self,
        path: &Path,
        opened: Opened,
        decisions: Decisions,
        rules: &ProjectRules,
        progress: &Progress,
    ) -> Result<FileFix, FixFault> {
        let mut fix = FileFix::nothing(path);
        if opened.document.input.is_wrapped() {
            return Ok(FileFix { impediment: Some(Impediment::Wrapped), ..fix });
        }
        let mut plan = self.plan(opened, decisions, rules);
        if !rules.skips(Problem::Lost.kind()) && !matches!(self.recovery, Recovery::None) {
            plan = self.recover(plan, &mut fix, progress)?;
        }
        let ignored = IgnoredLines::of(plan.reader());
        let (splices, values, obstacle) =
            survey(&plan, &ignored, rules, &mut fix.remaining, progress)?;
        let (reader, converts) = (plan.reader(), !plan.choices.keeps_declaration);
        // Where the two encodings together cannot read it, it is no mix of them.
        let is_read = fix.remaining.iter().all(|own| own.first.problem != Problem::Malformed);
        let evens = is_read && !rules.skips(Problem::MixedEncodings.kind());
        let was_mixed = reader.mix().is_some() && (converts || evens);
        if converts || was_mixed || !splices.is_empty() {
            let source = plan.opened.reader.source();
            if source.len() > USUAL_SIZE_LIMIT {
                return Err(source.error(ReadCause::TooLarge { limit: USUAL_SIZE_LIMIT }).into());
            }
            let old = source.read(source.whole())?;
            let new = match impediment(path, &plan, obstacle) {
                Some(impediment) => Err(impediment),
                None if converts => converted(&plan, progress)?,
                None => spliced(&plan, &old, &splices, was_mixed.then_some(&ignored))
                    .ok_or(Impediment::NeedsUtf8(plan.encoding)),
            };
            source.ensure_unchanged()?;
            let charsets = [reader.charset(), plan.encoding];
            match new {
                Ok(new) if new == old => {}
                Ok(new) => {
                    fix.correction =
                        Some(Correction { bytes: [old, new], charsets, values, was_mixed })
                }
                Err(impediment) => (fix.impediment, fix.restored) = (Some(impediment), Vec::new()),
            }
        }
        if plan.encoding != Charset::UTF_8 && fix.impediment.is_none() {
            let is_required = rules.require_utf8 && !rules.skips(Problem::Build.kind());
            let is_ascii = plan.opened.document.is_ascii() && fix.correction.is_none();
            fix.impediment = match self.to_utf8 {
                _ if is_ascii => None,
                true => Some(Impediment::NeedsOwnEncoding(plan.encoding)),
                false => is_required.then_some(Impediment::NotUtf8(plan.encoding)),
            };
        }
        Ok(fix)
    }

    /// It keeps the declaration unless the file is converted.
    fn plan(&self, opened: Opened, decisions: Decisions, rules: &ProjectRules) -> Plan {
        let (document, reader) = (&opened.document, &opened.reader);
        let skips_repair = rules.skips(Problem::Mojibake.kind());
        let choices = Choices {
            format: Some(Format::Text),
            is_in_place: true,
            skips_repair,
            decisions,
            ..Choices::default()
        };
        let mut choices = choices.cleaning_only(Steps::default());
        let has_mark = reader.is_utf8() && text_span(reader).start > 0;
        let is_marked_script = has_mark && reader.source().peek(Span::at(3, 2)) == b"#!";
        let is_declared_otherwise =
            document.conflict || document.own_charset.is_some_and(|own| own != Charset::UTF_8);
        let may_convert = Clues::new(&opened, None).need() != Some(Need::OwnEncoding);
        if self.to_utf8
            && may_convert
            && (!reader.is_utf8() || is_declared_otherwise || is_marked_script)
        {
            choices.bom = has_mark.then_some(!is_marked_script);
        } else {
            (choices.encoding, choices.keeps_declaration) =
                (Some(own_encoding(&opened, rules)), true);
        }
        Plan::new(opened, choices, Destination::Undecided)
    }

    fn recover(
        &self,
        plan: Plan,
        fix: &mut FileFix,
        progress: &Progress,
    ) -> Result<Plan, FixFault> {
        let found = self.recovery.find(&fix.path, &plan, progress)?;
        let (mut fillings, supplies) =
            found.map_err(|error| FixFault::History(fix.path.clone(), error))?;
        let ignored = IgnoredLines::of(plan.reader());
        fillings
            .retain(|&start, own| !ignored.cover(Span::at(start, 1)) || own.before.contains('\n'));
        for (supplier, starts) in supplies {
            let count = starts.iter().filter(|start| fillings.contains_key(start)).count() as u64;
            fix.restored.extend((count > 0).then_some((supplier, count)));
        }
        fix.offers = fillings.values().filter(|own| !own.is_sure).cloned().collect();
        let mut choices = plan.choices.clone();
        choices.decisions.fill(plan.reader().source(), fillings);
        Ok(plan.with(choices, Destination::Undecided))
    }
}

/// Gives the splices, how many values change, and what would stop an export.
fn survey(
    plan: &Plan,
    ignored: &IgnoredLines,
    rules: &ProjectRules,
    remaining: &mut Vec<Remaining>,
    progress: &Progress,
) -> Result<(Vec<Splice>, u64, Option<Refusal>), Stop> {
    let mut values = 0;
    let watcher = &mut |_: &Issues, new: &[&Issue]| {
        for issue in new {
            if issue.status == Status::WillChange {
                values += u64::from(!ignored.cover(issue.span));
                continue;
            }
            for symptom in issue
                .symptoms
                .iter()
                .filter(|own| is_damage(own) && !rules.skips(own.problem.kind()))
            {
                if ignored.cover(symptom.span) || plan.is_quoted_alone(symptom) {
                    continue;
                }
                match remaining.iter_mut().find(|own| own.first.problem == symptom.problem) {
                    Some(known) => known.count += 1,
                    None => remaining.push(Remaining {
                        first: symptom.clone(),
                        count: 1,
                        hold: issue.hold,
                        plan: plan.clone().into(),
                    }),
                }
            }
        }
        Ok(())
    };
    let survey = Corrector::new(plan, Purpose::Check).survey_watched(
        Issues::default(),
        u64::MAX,
        progress,
        watcher,
    );
    match survey.obstacle {
        None => Ok((survey.splices, values, None)),
        Some(Stop::Refused(refusal)) => Ok((survey.splices, values, Some(refusal))),
        Some(other) => Err(other),
    }
}

/// Text in a legacy font shows as it is meant, and escapes are a way to write.
fn is_damage(symptom: &Symptom) -> bool {
    match (&symptom.detail, symptom.problem) {
        (Detail::Garbled { chain, .. }, _) => !chain.has_font() && !chain.has_escapes(),
        (_, problem) => matches!(problem, Problem::Malformed | Problem::Lost),
    }
}

fn impediment(path: &Path, plan: &Plan, obstacle: Option<Refusal>) -> Option<Impediment> {
    let (Opened { document, chosen, reader }, own) = (&plan.opened, plan.encoding);
    let guess =
        document.deciding_guess().filter(|guess| chosen.is_none() && !guess.differences.is_empty());
    let is_joined = reader.mix().is_some_and(|mix| mix.joined.is_some());
    Some(match plan.refusal.clone().or(obstacle) {
        _ if path.is_symlink() => Impediment::Link,
        _ if let Some(rival) = guess.and_then(|guess| guess.candidates.get(1)) => {
            Impediment::DoubtfulEncoding([reader.charset(), rival.charset])
        }
        _ if let Some(Need::Consent { line }) = Clues::new(&plan.opened, None).need() => {
            Impediment::Refused(Refusal::ByteStrings { line })
        }
        Some(Refusal::OnlyUtf8) => Impediment::NeedsUtf8(own),
        Some(other) => Impediment::Refused(other),
        // Bytes cannot be put into the middle of an encoding that has states.
        None if own.has_escapes() || is_joined && own != Charset::UTF_8 => {
            Impediment::NeedsUtf8(own)
        }
        None => return None,
    })
}

fn converted(plan: &Plan, progress: &Progress) -> Result<Result<Vec<u8>, Impediment>, Stop> {
    let mut new = Vec::new();
    match plan.run_writing(&mut new, None, progress) {
        Ok(_) => Ok(Ok(new)),
        Err(Stop::Refused(refusal)) => Ok(Err(Impediment::Refused(refusal))),
        Err(other) => Err(other),
    }
}
