//! Saving the pages that a teacher prints.

use std::io::Read;
use std::path::Path;

use super::{Inspector, Notice};
use crate::report::exercises::{self, Exercises};
use crate::report::verdict::Tone;

impl Inspector {
    pub(super) fn save_handout(&mut self, path: &Path, page: &str) {
        if self.save_file("handout", path, page.as_bytes()) {
            self.notice
                .iter_mut()
                .for_each(|notice| notice.text += " To print it, open it in a browser.");
        }
    }

    /// The key goes beside the sheet. The user has agreed to replace the sheet, and so only its key.
    pub(super) fn save_exercises(&mut self, path: &Path, made: &Exercises) {
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        let key = path.with_file_name(format!("{stem}-key.html"));
        if key.exists() && !(path.exists() && holds_a_key(&key)) {
            let cause = format!(
                "the key would replace {}. Open Make exercises again, which still has your words, and choose another name",
                key.display()
            );
            self.notice = Some(Notice::failure(cause));
        } else if self.save_file("sheet", path, made.sheet().as_bytes())
            && self.save_file("key", &key, made.key().as_bytes())
        {
            let text = format!(
                "Saved the sheet as {}, and its key beside it as {stem}-key.html. To print them, open them in a browser.",
                path.display()
            );
            self.notice = Some(Notice { tone: Tone::Fine, text });
        }
    }
}

fn holds_a_key(path: &Path) -> bool {
    let mut start = Vec::new();
    path.is_file()
        && std::fs::File::open(path)
            .and_then(|file| file.take(16 << 10).read_to_end(&mut start))
            .is_ok()
        && exercises::is_key(&String::from_utf8_lossy(&start))
}
