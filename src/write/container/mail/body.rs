//! What becomes of one part's body.

use crate::base::job::Progress;
use crate::identify::evidence::EvidenceKind;
use crate::identify::request::{Opened, Request};
use crate::issues::{Choices, Destination, Format, Issue, Plan, Stop, Tally, text_span};
use crate::read::charset::Charset;
use crate::read::container::Fault;
use crate::read::container::mail::{MailPart, Transfer};
use crate::read::input::Input;
use crate::read::source::{Origin, Source};
use crate::text::unicode::clean::Step;
use crate::write::changes::ChangeReason;
use crate::write::container::Prepare;
use crate::write::remark::Obstacle;

pub(super) struct PartBody {
    pub plan: Plan,
    pub tally: Tally,
    pub entries: Vec<Issue>,
    /// The charset that it has to be labelled with, and why, unless its label is right already.
    pub label: Option<(Charset, ChangeReason)>,
    /// `None` if its bytes stay.
    pub bytes: Option<Vec<u8>>,
}

/// `None` if there is nothing to do and nothing to say.
pub(super) fn rewrite(
    part: &MailPart,
    message: &[u8],
    (origin, request): (&Origin, &Request),
    prepare: &Prepare,
    progress: &Progress,
) -> Result<Option<PartBody>, Obstacle> {
    let kind = part.media_type.split('/').next().unwrap_or_default();
    // RTF names its own code page.
    let is_text = kind == "text" && part.media_type != "text/rtf";
    if !is_text && kind != "application" || part.transfer() == Transfer::Unknown {
        return Ok(None);
    }
    let Some(old) = part.transfer().decode(&message[part.body.clone()]) else {
        let damaged = crate::read::error::ReadError::new(origin, Fault::Damaged);
        return if is_text { Err(Obstacle::Stopped(damaged.into())) } else { Ok(None) };
    };
    let source = Source::from_bytes(origin.clone(), &old[..]);
    let input = Input { part_type: part.content_type(), ..Input::plain(source) };
    let opened =
        request.open_input(input, progress).map_err(|error| Obstacle::Stopped(error.into()))?;
    if opened.document.not_text().is_some() {
        return Ok(None);
    }
    let (opened, choices) = prepare(opened);
    let is_file = part.file_name().is_some()
        || part
            .field("content-disposition")
            .is_some_and(|field| field.value.to_ascii_lowercase().starts_with(b"attachment"));
    let plan = plan(opened, choices, is_file);
    let (mut new, mut entries) = (String::new(), Vec::new());
    let mut record = |entry: &Issue| {
        entries.push(entry.clone());
        Ok(())
    };
    let mut write = |text: &str| {
        new += text;
        Ok(())
    };
    let tally = match plan.run_recording(&mut write, Some(&mut record), progress) {
        Ok(tally) => tally,
        Err(Stop::Refused(_)) if !is_text => return Ok(None),
        Err(stop) => return Err(Obstacle::Stopped(stop)),
    };

    let (reader, label) = (plan.reader(), part.label());
    let (charset, labelled) =
        (reader.charset(), label.as_deref().and_then(Charset::for_mail_label));
    let is_mixed = reader.mix().is_some();
    let reads_as =
        |other: Charset| !is_mixed && other.decode(&old).text == charset.decode(&old).text;
    // Not every reader takes ISO-8859-1 for windows-1252, as the web does.
    let strictly = label.as_deref().and_then(|label| Charset::for_name(label).ok());
    let is_label_right = labelled.map_or(old.is_ascii() && reads_as(Charset::UTF_8), reads_as)
        && (!is_file || strictly.is_none_or(reads_as));
    let is_utf8 = reads_as(Charset::UTF_8);
    let reason = match label {
        _ if is_label_right => ChangeReason::Converted(charset),
        Some(label) => ChangeReason::Mislabelled { label, charset },
        None => ChangeReason::Unlabelled(charset),
    };
    // A file is saved and then opened by a program that never sees the label, so its bytes stay if they can.
    let keeps_bytes = entries.is_empty() && (is_utf8 || is_file && !is_mixed);
    let is_signed = part.is_signed
        || memchr::memmem::find(&old, b"-----BEGIN PGP SIGNED MESSAGE-----").is_some();
    let (label, bytes) = match keeps_bytes {
        _ if entries.is_empty() && (!is_text || is_signed && is_label_right) => return Ok(None),
        true if is_label_right => (None, None),
        _ if is_signed => return Err(Obstacle::Signed),
        _ if !is_text => return Err(Obstacle::Attached),
        true => (Some((charset, reason)), None),
        false if labelled == Some(Charset::UTF_8) && is_utf8 => (None, Some(new.into())),
        false => (Some((Charset::UTF_8, reason)), Some(new.into())),
    };
    Ok(Some(PartBody { plan, tally, entries, label, bytes }))
}

/// Nothing is cleaned unasked, and a table keeps its layout.
fn plan(opened: Opened, mut choices: Choices, is_file: bool) -> Plan {
    Step::ALL.into_iter().for_each(|step| _ = choices.cleaning.entry(step).or_insert(false));
    let (document, reader) = (&opened.document, &opened.reader);
    let had_bom = text_span(reader).start > 0 && (is_file || reader.charset() == Charset::UTF_8);
    // Excel would take a converted table for a legacy one.
    let needs_bom = is_file && document.is_table() && reader.charset() != Charset::UTF_8;
    let declares = |kind| document.ladder.evidence.iter().any(|item| item.kind == kind);
    // The part's label is enough for a page that has no declaration to go stale.
    let is_silent_page =
        document.is_page() && !declares(EvidenceKind::Meta) && !declares(EvidenceKind::Xml);
    let choices = Choices {
        format: Some(Format::Text),
        table: None,
        encoding: None,
        bom: Some(had_bom || needs_bom),
        keeps_declaration: choices.keeps_declaration || is_silent_page && !is_file,
        ..choices
    };
    Plan::new(opened, choices, Destination::Undecided)
}
