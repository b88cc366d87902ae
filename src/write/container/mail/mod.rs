//! Writing a message or a mailbox again, with its texts right and all else as it was.

mod body;
mod edits;
mod header;

use std::io::{self, Write};

use edits::Edits;
pub use header::{HeaderContext, Mending};

use super::{ContainerWriter, Rewritten, WriteBack};
use crate::base::span::Span;
use crate::identify::evidence::Media;
use crate::issues::{Destination, Format, Refusal, Stop};
use crate::read::charset::Charset;
use crate::read::container::Container;
use crate::read::container::mail::{self, Mail, MailPart, Message};
use crate::read::error::ReadCause;
use crate::read::source::Source;
use crate::write::changes::{
    ChangeLog, ChangeReason, ContainerChange, ContainerPlace, Listed, Lister,
};
use crate::write::delivery::{DeliveryError, deliver};
use crate::write::remark::{ExportRemark, HeaderDoubt, Obstacle};

/// The counts of what has changed.
#[derive(Clone, Debug, Default)]
pub struct Mended {
    pub messages: u64,
    pub changed_messages: u64,
    pub parts: u64,
    pub headers: u64,
    /// The changed messages that have a DKIM signature, which no longer fits them.
    pub broken_seals: u64,
    /// That of the first text that is not plain ASCII.
    pub charset: Option<Charset>,
}

pub struct MailWriter;

impl ContainerWriter for MailWriter {
    fn writes(&self, container: &Container) -> bool {
        container.is::<Mail>()
    }

    fn is_asked_for(&self, format: Option<Format>, destination: &Destination) -> bool {
        let wants_page = destination.path().and_then(Media::of_file) == Some(Media::Html);
        !wants_page && !matches!(format, Some(Format::Csv | Format::Xlsx))
    }

    fn write(
        &self,
        job: &WriteBack,
        destination: &Destination,
        changes: &mut ChangeLog,
        stream: &mut dyn Write,
    ) -> Result<Rewritten, DeliveryError> {
        let access = job.members.container.source.access();
        let export =
            |list: &mut Lister| deliver(destination, access, stream, |out| rewrite(job, out, list));
        changes.noting(export).map(Rewritten::Mail).map_err(DeliveryError::at(destination))
    }
}

fn rewrite(job: &WriteBack, out: &mut dyn Write, list: &mut Lister) -> Result<Mended, Stop> {
    let source = &job.members.container.source;
    if let Some(damage) = source.damage() {
        if !job.allows_loss {
            return Err(Refusal::Incomplete(damage).into());
        }
        (job.remark)(ExportRemark::Cut(source.origin(), None));
    }
    let mut run = MailRun { job, list, counts: Mended::default(), members: 0 };
    // No mail program expects a BOM or blank lines before the first line.
    let mut copied = mail::lead_in(&source.peek(Span::at(0, 4 << 10))) as u64;
    if copied > 0 {
        run.counts.headers += 1;
        run.note(ContainerPlace::Start, "", "", &[ChangeReason::LeadIn])?;
    }
    let mut copy = |span: Span, new: &[u8]| {
        io::copy(&mut source.stream(vec![Span::new(copied, span.start)]), out)?;
        copied = span.end;
        out.write_all(new)
    };
    mail::each_message(source, job.progress, |message| {
        let rewritten = run.message(message, source)?;
        Ok::<_, Stop>(rewritten.map_or(Ok(()), |bytes| copy(message.span, &bytes))?)
    })?;
    copy(Span::at(source.len(), 0), b"")?;
    source.ensure_unchanged()?;
    Ok(run.counts)
}

struct MailRun<'a, 'b> {
    job: &'a WriteBack<'a>,
    list: &'a mut Lister<'b>,
    counts: Mended,
    /// How many have been passed, so that each part has the number that it is listed by.
    members: usize,
}

impl MailRun<'_, '_> {
    fn note(
        &mut self,
        spot: ContainerPlace,
        before: &str,
        after: &str,
        reasons: &[ChangeReason],
    ) -> Result<(), Stop> {
        let origin = self.job.members.container.source.origin();
        (self.list)(origin, Listed::Other(ContainerChange { spot, before, after, reasons }))
    }

    /// `None` if it stays as it is.
    fn message(&mut self, message: &Message, source: &Source) -> Result<Option<Vec<u8>>, Stop> {
        let WriteBack { remark, skips_repair, .. } = *self.job;
        self.counts.messages += 1;
        let bytes = match message.bytes() {
            Err(cause @ ReadCause::Container(_)) => {
                self.members += 1;
                let obstacle = Obstacle::Stopped(source.error(cause).into());
                remark(ExportRemark::Left(source.origin(), self.members, &obstacle));
                return Ok(None);
            }
            other => other.map_err(|cause| source.error(cause))?,
        };
        let (parts, mut edits) = (message.parts(&bytes), Edits::new(&bytes));
        let label = mail::legacy_label(&parts);
        let mut context = HeaderContext { label, chains: Vec::new(), skips_repair };
        // The bodies first, since they are evidence about the headers.
        let mut bodies = Vec::new();
        for part in &parts {
            bodies.push(if part.is_leaf { self.body(part, &bytes, source)? } else { None });
        }
        let readings = bodies.iter().flatten().map(|body| body.plan.reader().charset());
        let legacy = readings.filter(|charset| !charset.is_unicode()).map(Charset::name).next();
        context.label = legacy.map(Into::into).or(context.label);
        context.chains = bodies
            .iter()
            .flatten()
            .flat_map(|body| body.tally.repairs.by_chain.keys().cloned())
            .collect();
        for (place, (part, body)) in parts.iter().zip(bodies).enumerate() {
            self.headers(part, &context, &mut edits, source)?;
            if let Some(body) = body.filter(|body| body.label.is_some() || body.bytes.is_some()) {
                let label = body.label.map(|(charset, _)| charset);
                edits.rewrite(part, part.message == place, label, body.bytes.as_deref());
                self.counts.parts += 1;
            }
        }
        if edits.is_empty() {
            return Ok(None);
        }
        self.counts.changed_messages += 1;
        self.counts.broken_seals += u64::from(parts[0].field("DKIM-Signature").is_some());
        Ok(Some(edits.apply(&parts)))
    }

    fn body(
        &mut self,
        part: &MailPart,
        bytes: &[u8],
        source: &Source,
    ) -> Result<Option<body::PartBody>, Stop> {
        let WriteBack { members, prepare, remark, progress, .. } = *self.job;
        self.members += 1;
        let number = self.members;
        if part.is_cut {
            remark(ExportRemark::Cut(source.origin(), Some(number)));
        }
        let origin = members.origin_of(part.name());
        let member = (&origin, members.request());
        let body = match body::rewrite(part, bytes, member, prepare, &progress.for_a_part()) {
            Ok(Some(body)) => body,
            Ok(None) => return Ok(None),
            Err(Obstacle::Stopped(stop @ Stop::Cancelled(_))) => return Err(stop),
            Err(obstacle) => {
                progress.for_a_part().report(0, 1)?;
                remark(ExportRemark::Left(source.origin(), number, &obstacle));
                return Ok(None);
            }
        };
        if let Some((charset, reason)) = &body.label {
            let (before, reasons) =
                (part.label().unwrap_or_default(), std::slice::from_ref(reason));
            self.note(ContainerPlace::Label(number), &before, &charset.mail_label(), reasons)?;
            self.counts.charset.get_or_insert(body.plan.reader().charset());
        }
        for entry in &body.entries {
            (self.list)(source.origin(), Listed::InPart(number, entry))?;
        }
        remark(ExportRemark::Part(source.origin(), number, &body.plan, &body.tally));
        Ok(Some(body))
    }

    fn headers(
        &mut self,
        part: &MailPart,
        context: &HeaderContext,
        edits: &mut Edits,
        source: &Source,
    ) -> Result<(), Stop> {
        let message = self.counts.messages;
        for field in &part.fields {
            let (spot, (mending, mut doubt)) =
                (ContainerPlace::Header(message, field.name), context.examine(field));
            match mending {
                Some(mending) if !part.is_signed => {
                    self.note(spot, &mending.before, &mending.after, &mending.reasons)?;
                    edits.replace_value(field, &mending.written);
                    self.counts.headers += 1;
                }
                Some(mending) if mending.reasons.iter().any(ChangeReason::is_fault) => {
                    doubt = Some(HeaderDoubt::Signed)
                }
                Some(_) | None => {}
            }
            doubt.iter().for_each(|doubt| {
                (self.job.remark)(ExportRemark::Header(source.origin(), spot, doubt))
            });
        }
        Ok(())
    }
}
