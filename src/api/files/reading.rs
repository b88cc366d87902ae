//! Reading bytes or a file as repaired text.

use std::io;
use std::path::Path;
use std::sync::mpsc;
use std::thread::{self, JoinHandle};

use super::export::{ExportError, ExportOptions, refusal};
use crate::base::job::Progress;
use crate::identify::request::Target;
use crate::issues::{Choices, Destination, Format, Plan, Refusal, Stop};
use crate::read::charset::Charset;
use crate::read::error::ReadCause;
use crate::read::source::{Origin, Source};
use crate::text::unicode::clean::Steps;

/// The text of `bytes`, read in the right encoding and repaired.
///
/// It is what an export as text writes, but nothing is cleaned, a byte order mark is dropped and a
/// declaration stays. So the format, the cleaning and the member of `options` are not used.
///
/// # Errors
///
/// If the bytes are not text, or some cannot be decoded and the options allow no loss.
///
/// ```
/// let options = mojiscope::ExportOptions::default().content_type("text/html; charset=latin1");
/// assert_eq!(mojiscope::decode("<p>Crème brûlée".as_bytes(), &options)?, "<p>Crème brûlée");
/// # Ok::<(), mojiscope::ExportError>(())
/// ```
pub fn decode(bytes: &[u8], options: &ExportOptions) -> Result<String, ExportError> {
    let source = Source::from_bytes(Origin::Bundled("the data".into()), bytes);
    let (plan, mut text) = (plan(Target::Held(source), options)?, String::new());
    let mut keep = |piece: &str| {
        text += piece;
        Ok(())
    };
    plan.run(&mut keep, &Progress::default()).map_err(|stop| failure(&plan, &stop))?;
    Ok(text)
}

/// What [`decode()`] gives for a file of any size, a piece at a time.
///
/// # Errors
///
/// If the file cannot be read or is not text. What only its later parts show is the last item.
///
/// ```
/// let folder = tempfile::tempdir()?;
/// let path = folder.path().join("in.csv");
/// std::fs::write(&path, "\u{FEFF}id,name\r\n1,JosÃ©\r\n")?;
///
/// let text: Result<String, _> = mojiscope::open(&path, &Default::default())?.collect();
/// assert_eq!(text?, "id,name\r\n1,José\r\n");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn open(path: impl AsRef<Path>, options: &ExportOptions) -> Result<TextPieces, ExportError> {
    let plan = plan(Target::File(path.as_ref().into()), options)?;
    let (sender, pieces) = mpsc::sync_channel(1);
    let worker = thread::spawn(move || {
        let mut send = |piece: &str| match piece {
            "" => Ok(()),
            _ => sender.send(piece.to_owned()).map_err(|_| io::ErrorKind::BrokenPipe.into()),
        };
        plan.run(&mut send, &Progress::default()).map(drop).map_err(|stop| failure(&plan, &stop))
    });
    Ok(TextPieces { pieces, worker: Some(worker) })
}

/// The pieces of a text, none of them empty. A thread works a little ahead until this is dropped.
#[derive(Debug)]
pub struct TextPieces {
    pieces: mpsc::Receiver<String>,
    worker: Option<JoinHandle<Result<(), ExportError>>>,
}

impl Iterator for TextPieces {
    type Item = Result<String, ExportError>;

    fn next(&mut self) -> Option<Self::Item> {
        self.pieces.recv().ok().map(Ok).or_else(|| {
            let ended = self.worker.take()?.join();
            ended.unwrap_or_else(|panic| std::panic::resume_unwind(panic)).err().map(Err)
        })
    }
}

fn plan(target: Target, options: &ExportOptions) -> Result<Plan, ExportError> {
    let opened = options.request(target)?.open(&Progress::default());
    let opened = opened.map_err(|error| ExportError::unread(&error))?;
    let input = &opened.document.input;
    if let Some(hop) = input.error_page().filter(|_| !options.allows_error_page) {
        let name = input.body.origin().full_name();
        let error = input.body.error(ReadCause::ErrorPage(hop.status_line.clone()));
        return Err(refusal(&format!("{name} was not read"), &error));
    }
    let choices = Choices {
        format: Some(Format::Text),
        encoding: Some(Charset::UTF_8),
        bom: Some(false),
        keeps_declaration: true,
        ..options.choices().cleaning_only(Steps::default())
    };
    let plan = Plan::new(opened, choices, Destination::Undecided);
    let damage = plan.reader().source().damage().filter(|_| !plan.choices.allows_loss);
    match plan.refusal.clone().or(damage.map(Refusal::Incomplete)) {
        Some(refusal) => Err(failure(&plan, &refusal.into())),
        None => Ok(plan),
    }
}

fn failure(plan: &Plan, stop: &Stop) -> ExportError {
    ExportError::stopped(&plan.reader().source().origin().full_name(), stop, stop, None)
}
