//! What the window needs from the desktop: the exact clipboard, and file dialogs.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use crate::job::Job;

/// With no portal and no zenity, `rfd` answers as if cancelled, but sooner than anyone could.
const QUICKEST_CANCEL: Duration = Duration::from_millis(600);

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Picked {
    File(PathBuf),
    Cancelled,
    NoDialog,
}

pub trait Desktop {
    /// egui's paste event turns CRLF into LF, and this does not.
    fn clipboard_text(&mut self) -> Option<String>;

    /// Asks for a file to open or, given a suggestion, for where to save.
    fn pick_file(&self, save_as: Option<&Path>) -> Job<Picked>;
}

pub struct Native;

impl Desktop for Native {
    fn clipboard_text(&mut self) -> Option<String> {
        arboard::Clipboard::new().ok()?.get_text().ok()
    }

    fn pick_file(&self, save_as: Option<&Path>) -> Job<Picked> {
        let started = Instant::now();
        let dialog = rfd::AsyncFileDialog::new();
        // macOS needs the dialog made on the main thread; only the waiting moves off it.
        let answer: std::pin::Pin<Box<dyn Future<Output = _> + Send>> = match save_as {
            None => Box::pin(dialog.set_title("Open in Mojiscope").pick_file()),
            Some(path) => {
                let name = path.file_name().unwrap_or_default().to_string_lossy();
                let dialog = dialog.set_title("Export to").set_file_name(name);
                Box::pin(dialog.set_directory(path.parent().unwrap_or(path)).save_file())
            }
        };
        Job::spawn(move |_| match pollster::block_on(answer) {
            Some(file) => Picked::File(file.path().to_owned()),
            None if started.elapsed() < QUICKEST_CANCEL => Picked::NoDialog,
            None => Picked::Cancelled,
        })
    }
}

pub const NO_DIALOG: &str = "No file dialog is available here: it needs xdg-desktop-portal or zenity. Type the path instead.";
