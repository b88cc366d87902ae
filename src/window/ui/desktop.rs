//! What the window needs from the desktop: the exact clipboard, file dialogs and its theme.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use crate::base::job::Job;

/// With no portal and no zenity, `rfd` answers as if cancelled, but sooner than anyone could.
const QUICKEST_CANCEL: Duration = Duration::from_millis(600);

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Picked {
    Files(Vec<PathBuf>),
    Cancelled,
    NoDialog,
}

pub enum WantedPath {
    Inputs,
    Folder,
    /// With the dialog's title.
    Toml(&'static str),
    /// Where to save, with a suggestion.
    Destination(PathBuf),
}

pub trait Desktop {
    /// egui's paste event turns CRLF into LF, and this does not.
    fn clipboard_text(&mut self) -> Option<String>;

    fn pick(&self, wanted: WantedPath) -> Job<Picked>;
}

pub struct Native;

impl Desktop for Native {
    fn clipboard_text(&mut self) -> Option<String> {
        arboard::Clipboard::new().ok()?.get_text().ok()
    }

    fn pick(&self, wanted: WantedPath) -> Job<Picked> {
        // macOS needs the dialog made on the main thread; only the waiting moves off it.
        let dialog = rfd::AsyncFileDialog::new();
        match wanted {
            WantedPath::Inputs => {
                await_answer(dialog.set_title("Open in Mojiscope").pick_files(), |files| files)
            }
            WantedPath::Folder => {
                await_answer(dialog.set_title("Choose a folder").pick_folder(), |folder| {
                    vec![folder]
                })
            }
            WantedPath::Toml(title) => {
                let dialog = dialog.set_title(title).add_filter("TOML files", &["toml"]);
                await_answer(dialog.pick_file(), |file| vec![file])
            }
            WantedPath::Destination(path) => {
                let name = path.file_name().unwrap_or_default().to_string_lossy();
                let dialog = dialog.set_title("Save as").set_file_name(name);
                await_answer(
                    dialog.set_directory(path.parent().unwrap_or(&path)).save_file(),
                    |file| vec![file],
                )
            }
        }
    }
}

fn await_answer<T: 'static>(
    answer: impl Future<Output = Option<T>> + Send + 'static,
    files: fn(T) -> Vec<rfd::FileHandle>,
) -> Job<Picked> {
    let started = Instant::now();
    Job::spawn(move |_| match pollster::block_on(answer).map(files) {
        Some(files) => Picked::Files(files.iter().map(|file| file.path().to_owned()).collect()),
        None if started.elapsed() < QUICKEST_CANCEL => Picked::NoDialog,
        None => Picked::Cancelled,
    })
}

/// winit learns the theme of Windows and macOS, but on Linux only the desktop portal knows it.
#[cfg(target_os = "linux")]
pub fn follow_system_theme(ctx: egui::Context) {
    use zbus::zvariant::OwnedValue;
    const SETTING: (&str, &str) = ("org.freedesktop.appearance", "color-scheme");
    const PREFERS_DARK: u32 = 1;
    let adopt = move |value: OwnedValue| {
        let is_dark = value.downcast_ref::<u32>().is_ok_and(|scheme| scheme == PREFERS_DARK);
        ctx.options_mut(|options| options.fallback_theme = egui::Theme::from_dark_mode(is_dark));
        ctx.request_repaint();
    };
    // With no portal, the theme stays light.
    std::thread::spawn(move || -> zbus::Result<()> {
        let portal = zbus::blocking::Proxy::new(
            &zbus::blocking::Connection::session()?,
            "org.freedesktop.portal.Desktop",
            "/org/freedesktop/portal/desktop",
            "org.freedesktop.portal.Settings",
        )?;
        let changes =
            portal.receive_signal_with_args("SettingChanged", &[(0, SETTING.0), (1, SETTING.1)])?;
        adopt(portal.call("Read", &SETTING)?);
        for change in changes {
            adopt(change.body().deserialize::<(String, String, OwnedValue)>()?.2);
        }
        Ok(())
    });
}

pub const NO_DIALOG: &str = "No file dialog is available here: it needs xdg-desktop-portal or zenity. Type the path instead.";
