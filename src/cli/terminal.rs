//! Keeping the user's text from driving their terminal.

use std::cell::RefCell;
use std::io::{self, BufWriter, IsTerminal, Write};
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use crate::base::job::Progress;
use crate::text::unicode;

thread_local!(static KEPT_NOTES: RefCell<Option<Vec<String>>> = const { RefCell::new(None) });

pub fn note(message: &str) {
    let message = unicode::inert(message);
    KEPT_NOTES.with_borrow_mut(|kept| match kept {
        Some(kept) => kept.push(message.to_string()),
        // With standard error closed there is nobody left to tell.
        None => drop(writeln!(io::stderr(), "mojiscope: {message}")),
    });
}

/// Gives the notes of `work` in place of printing them, and shows no progress.
pub fn keeping_notes<T>(work: impl FnOnce() -> T) -> (T, Vec<String>) {
    KEPT_NOTES.set(Some(Vec::new()));
    let result = work();
    (result, KEPT_NOTES.take().unwrap_or_default())
}

/// Where the results of a command go.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Results {
    ToStandardOutput,
    ToFile,
}

/// Shows on a terminal how far `work` has come, unless its results go there too.
pub fn with_progress<T>(activity: &str, results: Results, work: impl FnOnce(&Progress) -> T) -> T {
    let progress = &Progress::default();
    if KEPT_NOTES.with_borrow(Option::is_some)
        || !io::stderr().is_terminal()
        || results == Results::ToStandardOutput && io::stdout().is_terminal()
    {
        return work(progress);
    }
    let (_working, ended) = mpsc::channel::<()>();
    thread::scope(|scope| {
        let _working = _working;
        scope.spawn(move || {
            let mut shown = String::new();
            while ended.recv_timeout(Duration::from_millis(250))
                == Err(mpsc::RecvTimeoutError::Timeout)
            {
                shown = format!("mojiscope: {activity}… {:.0}%", progress.fraction() * 100.0);
                let _ = write!(io::stderr(), "\r{shown}");
            }
            if !shown.is_empty() {
                let _ = write!(io::stderr(), "\r{:1$}\r", "", shown.len());
            }
        });
        work(progress)
    })
}

/// Standard output: exact for a file or a pipe, with controls spelled out for a terminal.
pub fn stdout() -> Box<dyn Write> {
    let stdout = io::stdout().lock();
    if stdout.is_terminal() {
        Box::new(Inert { out: stdout, held: Vec::new() })
    } else {
        Box::new(BufWriter::with_capacity(64 << 10, stdout))
    }
}

/// Writes one object on a line, escaping the controls that JSON would let through.
pub fn json_line(out: &mut dyn Write, value: &impl serde::Serialize) -> io::Result<()> {
    let line = serde_json::to_string(value)?;
    let mut copied = 0;
    // Every control beyond ASCII lies in these two ranges.
    let is_control = |c| {
        matches!(c, '\x7F'..='\u{9F}' | '\u{2028}'..='\u{2069}') && unicode::steers_terminals(c)
    };
    for (index, c) in line.char_indices().filter(|&(_, c)| is_control(c)) {
        write!(out, "{}\\u{:04x}", &line[copied..index], u32::from(c))?;
        copied = index + c.len_utf8();
    }
    writeln!(out, "{}", &line[copied..])
}

/// Takes UTF-8, cut anywhere.
struct Inert<W: Write> {
    out: W,
    /// An unfinished character, or a CR that may be half of a CRLF.
    held: Vec<u8>,
}

impl<W: Write> Inert<W> {
    fn release(&mut self, len: usize) -> io::Result<()> {
        let text = String::from_utf8_lossy(&self.held[..len]).replace("\r\n", "\n");
        self.held.drain(..len);
        self.out.write_all(unicode::spell_out(&text, unicode::steers_terminals).as_bytes())
    }
}

impl<W: Write> Write for Inert<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.held.extend_from_slice(bytes);
        let whole = self.held.utf8_chunks().next().map_or("", |chunk| chunk.valid());
        self.release(whole.strip_suffix('\r').unwrap_or(whole).len())?;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.release(self.held.len())?;
        self.out.flush()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_terminal_gets_text_and_no_commands() {
        let mut terminal = Inert { out: Vec::new(), held: Vec::new() };
        for byte in "é\r\n\x1b[2J\u{9b}a\rb\t".bytes() {
            terminal.write_all(&[byte]).unwrap();
        }
        terminal.flush().unwrap();
        assert_eq!(str::from_utf8(&terminal.out).unwrap(), "é\n<U+001B>[2J<U+009B>a<U+000D>b\t");
    }
}
