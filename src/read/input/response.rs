//! The head of an HTTP response, as a careless server sends it or `curl -i` saves it.
//!
//! `httparse` can skip bad lines but does not say which, and it refuses what only saved responses
//! have: `HTTP/2 200`, an indent, a lost blank line.

use percent_encoding::{CONTROLS, percent_encode};

use crate::base::span::Span;
use crate::read::source::Source;

const LONGEST_HEAD: u64 = 256 << 10;
const MOST_HOPS: usize = 100;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Hop {
    /// What was asked for, without credentials. A saved response does not say.
    pub url: Option<String>,
    pub status_line: String,
    pub status: u16,
    pub headers: Vec<(String, String)>,
    /// Each line that breaks the standard, and how.
    pub oddities: Vec<(Oddity, String)>,
    /// The first `Location`, with its bytes beyond ASCII percent-encoded, as browsers follow it.
    pub location: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Oddity {
    Folded,
    SpaceBeforeColon,
    /// Valid, but some programs refuse it.
    RareName,
    InvalidName,
    NoColon,
}

/// Where a head comes from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Arrival {
    /// It ends only at a blank line.
    Fetched,
    Saved,
}

impl Hop {
    pub fn header(&self, name: &str) -> Option<String> {
        let named = self.headers.iter().filter(|(own, _)| own.eq_ignore_ascii_case(name));
        named.map(|(_, value)| value.clone()).reduce(|earlier, later| format!("{earlier}, {later}"))
    }

    /// Whether a client goes on to another response after this one.
    fn leads_on(&self) -> bool {
        let is_tunnel = self.status == 200 && self.header("content-type").is_none();
        matches!(self.status, 100..=199 | 300..=399 | 401 | 407 | 408 | 429 | 500..) || is_tunnel
    }
}

/// The responses in `source`, and the bytes of the last one's body.
pub(super) fn parse(source: &Source) -> Option<(Vec<Hop>, Span)> {
    let (first, mut end) =
        head_at(source, if source.peek(Span::at(0, 3)) == "\u{FEFF}".as_bytes() { 3 } else { 0 })?;
    let mut hops = vec![first];
    while let Some(hop) = hops.last().filter(|hop| hop.leads_on() && hops.len() < MOST_HOPS) {
        // curl drops the body of a redirect, but other tools keep it.
        let after_body =
            || head_at(source, end.checked_add(hop.header("content-length")?.parse().ok()?)?);
        let Some((next, next_end)) = head_at(source, end).or_else(after_body) else { break };
        hops.push(next);
        end = next_end;
    }
    Some((hops, Span::new(end, source.len())))
}

/// The status line and headers at `start`, and where they end.
fn head_at(source: &Source, start: u64) -> Option<(Hop, u64)> {
    if source.peek(Span::at(start, 5)) != b"HTTP/" {
        return None;
    }
    let (hop, len) = head(&source.peek(Span::at(start, LONGEST_HEAD)), Arrival::Saved)?;
    Some((hop, start + len as u64))
}

/// The status line and headers that `bytes` start with, and their length.
pub(super) fn head(bytes: &[u8], arrival: Arrival) -> Option<(Hop, usize)> {
    let mut lines = bytes.split_inclusive(|&byte| byte == b'\n');
    let first = lines.next()?;
    let status_line = text(first.trim_ascii());
    let mut words = status_line.split_ascii_whitespace();
    let version = words.next()?.strip_prefix("HTTP/")?;
    let status = words.next()?.parse().ok().filter(|status| (100..1000).contains(status))?;
    if !["0.9", "1.0", "1.1", "2", "2.0", "3"].contains(&version) {
        return None;
    }
    let (headers, oddities) = (Vec::new(), Vec::new());
    let mut hop = Hop { url: None, status_line, status, headers, oddities, location: None };
    let (mut len, mut margin) = (first.len(), None);
    let mut is_whole = arrival == Arrival::Fetched;
    for line in lines {
        let (content, indent) =
            (text(line.trim_ascii()), line.len() - line.trim_ascii_start().len());
        if content.is_empty() && (arrival == Arrival::Saved || matches!(line, b"\n" | b"\r\n")) {
            len += line.len();
            break;
        }
        let mut shown = None;
        let oddity = match (hop.headers.last_mut(), field(&content)) {
            (Some((name, folded)), _) if Some(indent) > margin => {
                *folded += &format!(" {content}");
                shown = Some(format!("{name}: … {content}"));
                Some(Oddity::Folded)
            }
            (_, Ok((name, value, oddity))) => {
                if name.eq_ignore_ascii_case("location") && hop.location.is_none() {
                    let sent = line.splitn(2, |&byte| byte == b':').nth(1).unwrap_or_default();
                    hop.location = Some(percent_encode(sent.trim_ascii(), CONTROLS).to_string());
                }
                hop.headers.push((name.into(), value.into()));
                oddity
            }
            (_, Err(oddity)) if is_whole || head_goes_on(&bytes[len..]) => {
                is_whole = true;
                Some(oddity)
            }
            // The blank line was lost, and this is the body.
            (Some(_), Err(_)) => break,
            // A log or a note that only starts like a response.
            (None, Err(_)) => return None,
        };
        hop.oddities.extend(oddity.map(|oddity| (oddity, shown.unwrap_or(content))));
        margin.get_or_insert(indent);
        len += line.len();
    }
    Some((hop, len))
}

/// The name and value in `line`, unless browsers skip it.
fn field(line: &str) -> Result<(&str, &str, Option<Oddity>), Oddity> {
    let (spaced, value) = line.split_once(':').ok_or(Oddity::NoColon)?;
    let name = spaced.trim_end();
    let has_only =
        |signs: &str| name.chars().all(|c| c.is_ascii_alphanumeric() || signs.contains(c));
    if name.is_empty() || !has_only("-_.!#$%&'*+^`|~") {
        return Err(Oddity::InvalidName);
    }
    let oddity = if spaced != name {
        Some(Oddity::SpaceBeforeColon)
    } else {
        (!has_only("-_.")).then_some(Oddity::RareName)
    };
    Ok((name, value.trim_start(), oddity))
}

/// Whether `rest`, which starts with a line that is no header, is more of a head and not a body.
fn head_goes_on(rest: &[u8]) -> bool {
    let lines: Vec<_> = rest.split_inclusive(|&byte| byte == b'\n').collect();
    let Some(blank) = lines.iter().position(|line| line.trim_ascii().is_empty()) else {
        return false;
    };
    let starts_a_body = |line: &&[u8]| matches!(line.trim_ascii_start(), [b'<' | b'{' | b'[', ..]);
    let last_unfolded = lines[..blank].iter().rfind(|line| !line[0].is_ascii_whitespace());
    let ends_with_header = last_unfolded
        .into_iter()
        .chain([&lines[blank - 1]])
        .any(|line| field(text(line).trim()).is_ok());
    !lines[..blank].iter().any(starts_a_body)
        && (ends_with_header || blank <= 2 && lines[blank] == b"\r\n")
}

/// Header bytes are UTF-8 in practice, or else Latin-1 by the old standard.
pub fn text(bytes: &[u8]) -> String {
    str::from_utf8(bytes)
        .map_or_else(|_| bytes.iter().copied().map(char::from).collect(), str::to_owned)
}
