//! Changes to a message's bytes. All that no edit covers is copied.

use std::ops::Range;

use crate::read::charset::Charset;
use crate::read::container::mail::{MailField, MailPart, Parameter, Transfer};

/// In bytes, as RFC 5322 has it.
const LONGEST_LINE: usize = 998;

pub(super) struct Edits<'a> {
    message: &'a [u8],
    line_end: &'static [u8],
    /// Those that start at one place are made in this order.
    made: Vec<(Range<usize>, Vec<u8>)>,
}

impl<'a> Edits<'a> {
    pub fn new(message: &'a [u8]) -> Self {
        let first_line = message.split_inclusive(|&byte| byte == b'\n').next().unwrap_or_default();
        let line_end: &[u8] = if first_line.ends_with(b"\r\n") { b"\r\n" } else { b"\n" };
        Self { message, line_end, made: Vec::new() }
    }

    pub fn is_empty(&self) -> bool {
        self.made.is_empty()
    }

    /// `value` has `\n` where it is folded.
    pub fn replace_value(&mut self, field: &MailField, value: &str) {
        let lines: Vec<_> = value.split('\n').map(str::as_bytes).collect();
        self.made.push((field.range.clone(), lines.join(self.line_end)));
    }

    /// As it is after any earlier edit.
    fn value(&self, field: &MailField) -> Vec<u8> {
        let edit = self.made.iter().rev().find(|(range, _)| *range == field.range);
        edit.map_or(field.value, |(_, value)| value).into()
    }

    fn set(&mut self, part: &MailPart, name: &str, value: Vec<u8>) {
        let Some(field) = part.field(name) else {
            let line = [name.as_bytes(), b": ", &value, self.line_end].concat();
            return self.made.push((part.head.end..part.head.end, line));
        };
        match self.made.iter_mut().rev().find(|(range, _)| *range == field.range) {
            Some(edit) => edit.1 = value,
            None => self.made.push((field.range.clone(), value)),
        }
    }

    /// Gives the text of `part` a new `label`, new `bytes`, or both, and has its other headers follow.
    pub fn rewrite(
        &mut self,
        part: &MailPart,
        is_message: bool,
        label: Option<Charset>,
        bytes: Option<&[u8]>,
    ) {
        if is_message && label.is_some() && part.field("MIME-Version").is_none() {
            self.set(part, "MIME-Version", "1.0".into());
        }
        if let Some(label) = label {
            let stated = part.field("Content-Type").map(|field| self.value(field));
            let stated =
                stated.filter(|value| value.contains(&b'/')).unwrap_or("text/plain".into());
            let rest = Parameter::find(&stated, "charset").map(|old| old.cut_from(&stated));
            let rest = rest.as_ref().unwrap_or(&stated);
            let rest = rest.strip_suffix(b";").unwrap_or(rest);
            let fold = if rest.len() > 40 { self.line_end } else { b"" };
            let value = [rest, b";", fold, b" charset=", label.mail_label().as_bytes()].concat();
            self.set(part, "Content-Type", value);
        }
        let (old, written) = (part.transfer(), &self.message[part.body.clone()]);
        let transfer = match (old, bytes) {
            (Transfer::SevenBit | Transfer::EightBit, Some(bytes)) if !fits_in_lines(bytes) => {
                Transfer::QuotedPrintable
            }
            (Transfer::SevenBit, _) if !written.is_ascii() => Transfer::EightBit,
            (Transfer::SevenBit, Some(bytes)) if !bytes.is_ascii() => Transfer::QuotedPrintable,
            _ => old,
        };
        if transfer != old {
            let name = if transfer == Transfer::EightBit { "8bit" } else { "quoted-printable" };
            self.set(part, "Content-Transfer-Encoding", name.into());
        }
        if part.head.end == part.body.start {
            self.made.push((part.head.end..part.head.end, self.line_end.into()));
        }
        let Some(bytes) = bytes else { return };
        self.made.extend(part.field("Content-MD5").map(|sum| (sum.lines.clone(), Vec::new())));
        let mut encoded = transfer.encode(bytes, self.line_end);
        if transfer == Transfer::Base64 {
            encoded.extend(&written[written.trim_ascii_end().len()..]);
        } else if written.ends_with(b"\n") && !encoded.ends_with(b"\n") {
            encoded.extend(if transfer.is_plain() { &b""[..] } else { b"=" });
            encoded.extend(self.line_end);
        }
        self.made.push((part.body.clone(), encoded));
    }

    /// Some mailboxes find the next message by it.
    fn follow_length(&mut self, part: &MailPart) -> Option<()> {
        let field = part.field("Content-Length")?;
        let stated: usize = str::from_utf8(field.value).ok()?.parse().ok()?;
        let is_inside = |range: &Range<usize>| {
            part.body.start <= range.start
                && range.end <= part.body.end
                && range.end > part.body.start
        };
        let inside = self.made.iter().filter(|(range, _)| is_inside(range));
        let growth: isize =
            inside.map(|(range, new)| new.len() as isize - range.len() as isize).sum();
        let length = stated.checked_add_signed(growth).filter(|_| growth != 0)?;
        self.made.push((field.range.clone(), length.to_string().into()));
        Some(())
    }

    pub fn apply(mut self, parts: &[MailPart]) -> Vec<u8> {
        parts.iter().rev().for_each(|part| _ = self.follow_length(part));
        self.made.sort_by_key(|(range, _)| (range.start, range.end));
        let (mut bytes, mut copied) = (Vec::with_capacity(self.message.len()), 0);
        for (range, new) in &self.made {
            bytes.extend(&self.message[copied..range.start]);
            bytes.extend(new);
            copied = range.end;
        }
        bytes.extend(&self.message[copied..]);
        bytes
    }
}

/// Whether it can be sent as it is. Conversion makes lines longer.
fn fits_in_lines(bytes: &[u8]) -> bool {
    bytes.split(|&byte| byte == b'\n').all(|line| line.len() <= LONGEST_LINE && !line.contains(&0))
}
