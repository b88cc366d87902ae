//! Messages and mailboxes: each leaf part is a member.

mod header;
mod label;
mod part;
mod transfer;

use std::io::BufRead;
use std::sync::LazyLock;

pub use header::{ENCODED_WORD, Parameter, unescaped, unfolded, words};
pub use part::{MailField, MailPart};
use regex::bytes::Regex;
pub use transfer::Transfer;

pub use super::member::HeaderWord;
use super::member::{Opener, StoredMember, StoredName};
use super::{ContainerFormat, Fault, LARGEST_HELD, Listing, MemberKind, Probe};
use crate::base::job::Progress;
use crate::base::span::Span;
use crate::read::charset::Charset;
use crate::read::error::{Damage, ReadCause, ReadError};
use crate::read::input::Input;
use crate::read::source::Source;

/// One message, or a mailbox.
#[derive(Debug)]
pub struct Mail;

impl ContainerFormat for Mail {
    fn name(&self) -> &'static str {
        "message"
    }

    fn member_kind(&self) -> MemberKind {
        MemberKind::Part
    }

    fn recognises(&self, file: &Probe) -> bool {
        !file.is_binary()
            && (file.is_named("eml mbox mbx mht mhtml") && may_start(&file.head)
                || !file.is_named("txt csv md log patch diff") && starts(&file.head))
    }

    fn list(&self, source: &Source, listing: &mut Listing) -> Result<(), ReadCause> {
        let listed = each_message(source, listing.progress, |message| {
            list_parts(message, listing).map_err(|cause| source.error(cause))
        });
        listed.map_err(|error| error.cause)
    }
}

/// The length of what an editor may have put before the first line: a BOM and blank lines.
pub fn lead_in(head: &[u8]) -> usize {
    head.len() - head.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(head).trim_ascii_start().len()
}

/// Enough for a file that is named as mail.
fn may_start(head: &[u8]) -> bool {
    let head = &head[lead_in(head)..];
    let mut lines =
        head.split(|&byte| byte == b'\n').take_while(|line| !line.trim_ascii().is_empty());
    head.starts_with(b"From ") || lines.any(|line| part::field_name(line).is_some())
}

fn starts(head: &[u8]) -> bool {
    let after_envelope = head
        .strip_prefix(b"From ")
        .and_then(|rest| Some(&rest[memchr::memchr(b'\n', rest)? + 1..]));
    let mut lines = after_envelope
        .unwrap_or(head)
        .split(|&byte| byte == b'\n')
        .take_while(|line| !line.trim_ascii().is_empty());
    let mut known = 0;
    let are_headers = lines.all(|line| {
        let name = line.split(|&byte| byte == b':').next().unwrap_or_default();
        known += usize::from(
            ["from", "received", "message-id", "mime-version", "return-path"]
                .iter()
                .any(|own| name.eq_ignore_ascii_case(own.as_bytes())),
        );
        line[0].is_ascii_whitespace() || name.iter().all(u8::is_ascii_graphic)
    });
    // A note can have "From:" and "Received:" too, but no address and no body below them.
    static SIGNS: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?si-u)(?:@|mime-version:).*\n\r?\n").expect("the pattern is valid")
    });
    are_headers
        && known + usize::from(after_envelope.is_some()) >= 2
        && (head.len() >= super::HEAD as usize || SIGNS.is_match(head))
}

/// Not every program quotes a paragraph that starts with "From ", or ends a message with a blank line.
fn is_envelope(source: &Source, line: u64, follows_blank: bool) -> bool {
    static DATED: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?-u)\AFrom .* \d?\d:\d\d.*\n[!-9;-~]+:").expect("the pattern is valid")
    });
    static STRICT: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?-u)\AFrom \S+ +\w{3} \w{3} [ \d]?\d \d\d:\d\d[-+:\w ]* \d{4}\b")
            .expect("the pattern is valid")
    });
    let head = source.peek(Span::at(line, super::HEAD));
    let is_last_line = !head.trim_ascii_end().contains(&b'\n');
    match (follows_blank, STRICT.is_match(&head)) {
        (true, is_strict) => DATED.is_match(&head) || starts(&head) || is_strict && is_last_line,
        (false, is_strict) => is_strict && DATED.is_match(&head),
    }
}

pub struct Message<'a> {
    source: &'a Source,
    /// Without a mailbox's "From " line.
    pub span: Span,
    is_in_mailbox: bool,
}

/// Gives `visit` each message of a mailbox, or the only one.
pub fn each_message<E: From<ReadError>>(
    source: &Source,
    progress: &Progress,
    mut visit: impl FnMut(&Message) -> Result<(), E>,
) -> Result<(), E> {
    let first = lead_in(&source.peek(Span::at(0, super::HEAD))) as u64;
    let is_in_mailbox = source.peek(Span::at(first, 5)) == b"From ";
    let mut message = |span: Span| {
        progress
            .report(span.start, source.len())
            .map_err(|_| source.error(ReadCause::Cancelled))?;
        visit(&Message { source, span, is_in_mailbox })
    };
    if !is_in_mailbox {
        return message(Span::new(first, source.len()));
    }
    let (mut cursor, mut start, mut follows_blank) = (source.cursor(first), None, true);
    loop {
        let (line, mut opening) = (cursor.position, [0; 5]);
        let is_full = std::io::Read::read_exact(&mut cursor, &mut opening).is_ok();
        cursor.position = line;
        let len = cursor.skip_until(b'\n').map_err(|error| source.error(error.into()))?;
        let is_from = is_full && opening == *b"From ";
        if len == 0 || line == first || is_from && is_envelope(source, line, follows_blank) {
            start
                .replace(cursor.position)
                .map_or(Ok(()), |start| message(Span::new(start, line)))?;
        }
        if len == 0 {
            return Ok(());
        }
        follows_blank = len == 1 || len == 2 && opening[0] == b'\r';
    }
}

impl Message<'_> {
    pub fn bytes(&self) -> Result<Vec<u8>, ReadCause> {
        if self.span.len() > LARGEST_HELD {
            return Err(Fault::TooLarge { limit: LARGEST_HELD }.into());
        }
        self.source.read(self.span).map_err(|error| error.cause)
    }

    /// Those of its `bytes`, starting with the message itself.
    pub fn parts<'a>(&self, bytes: &'a [u8]) -> Vec<MailPart<'a>> {
        let mut parts = part::parts(bytes);
        // A message can be headers alone, but in a mailbox even that one has a blank line.
        let is_unended = self.is_in_mailbox || !bytes.ends_with(b"\n");
        parts[0].is_cut |= parts[0].head.end == bytes.len() && is_unended;
        // The blank line that ends a message in a mailbox is no part of it.
        let ends = [&b"\r\n\r\n"[..], b"\n\n"];
        let blank = ends.into_iter().find(|end| self.is_in_mailbox && bytes.ends_with(end));
        let end = bytes.len() - blank.map_or(0, |blank| blank.len() / 2);
        parts
            .iter_mut()
            .for_each(|part| part.body.end = part.body.end.min(end).max(part.body.start));
        parts
    }

    fn entry(&self, part: &MailPart) -> StoredMember {
        let span = Span::at(self.span.start + part.body.start as u64, part.body.len() as u64);
        let (source, is_in_mailbox) = (self.source.clone(), self.is_in_mailbox);
        let (transfer, part_type) = (part.transfer(), part.content_type());
        let damage = part.is_cut.then_some(Damage::CutShort);
        let content = Opener::new(move |opening| {
            let bytes = source.read(span).map_err(|error| error.cause)?;
            let bytes = if is_in_mailbox { unquoted(&bytes) } else { bytes };
            let body = transfer.decode(&bytes).ok_or(Fault::Damaged)?;
            Ok(Input { part_type: part_type.clone(), ..opening.keep(&source, &body[..], damage)? })
        });
        StoredMember::new(StoredName::Known(part.media_type.clone()), span.len(), content)
    }
}

/// The legacy charset that the first of `parts` to name one names. Raw headers are mostly in it too.
pub fn legacy_label(parts: &[MailPart]) -> Option<String> {
    let is_legacy = |label: &String| {
        !label.to_lowercase().contains("ascii")
            && Charset::for_name(label).is_ok_and(|charset| !charset.is_unicode())
    };
    parts.iter().filter_map(MailPart::label).find(is_legacy)
}

fn list_parts(message: &Message, listing: &mut Listing) -> Result<(), ReadCause> {
    let bytes = match message.bytes() {
        Err(ReadCause::Container(fault)) => {
            return listing
                .add(StoredMember::unreadable(StoredName::Known("message/rfc822".into()), fault));
        }
        other => other?,
    };
    let parts = message.parts(&bytes);
    let usual = legacy_label(&parts);
    let labelled = |mut words: Vec<HeaderWord>| {
        let is_raw =
            |word: &&mut HeaderWord| word.label.is_none() && str::from_utf8(&word.bytes).is_err();
        words.iter_mut().filter(is_raw).for_each(|word| word.label.clone_from(&usual));
        words
    };
    let subjects: Vec<_> =
        parts.iter().map(|part| Some(labelled(words(part.field("subject")?.value)))).collect();
    parts.iter().filter(|part| part.is_leaf).try_for_each(|part| {
        let entry = message.entry(part);
        let name = part.file_name().map_or(entry.name, |name| StoredName::Words(labelled(name)));
        listing.add(StoredMember { name, subject: subjects[part.message].clone(), ..entry })
    })
}

/// A mailbox puts `>` before a line that would start a message.
fn unquoted(bytes: &[u8]) -> Vec<u8> {
    static QUOTED: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"(?m)^>(>*From )").expect("the pattern is valid"));
    QUOTED.replace_all(bytes, &b"$1"[..]).into_owned()
}
