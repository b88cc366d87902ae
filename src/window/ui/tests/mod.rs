//! The window, driven through AccessKit with no display.

mod batches;
mod combining;
mod containers;
mod explaining;
pub mod exporting;
mod faults;
mod fixing;
mod guessing;
mod layout;
mod lessons;
mod making;
mod opening;
mod overview;
mod page_view;
mod pages;
mod pointing;
mod printing;
mod proposing;
mod reading;
mod repairing;
pub mod reviewing;
mod selecting;
mod shell;
mod tables;
mod teaching;
mod typesetting;

use std::cell::RefCell;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use egui::{Event, Key, Modifiers, OutputCommand, Role};
use egui_kittest::kittest::{NodeT, Queryable};
use egui_kittest::{Harness, HarnessBuilder, Node};

use super::App;
use super::desktop::{Desktop, Picked, WantedPath};
use crate::base::job::Job;
use crate::window::state::Inspector;

#[derive(Default)]
struct DesktopState {
    clipboard: Option<String>,
    /// What the file dialog answers. `None` is a desktop that has no dialog.
    picked: Option<PathBuf>,
}

impl Desktop for Rc<RefCell<DesktopState>> {
    fn clipboard_text(&mut self) -> Option<String> {
        self.borrow().clipboard.clone()
    }

    fn pick(&self, _: WantedPath) -> Job<Picked> {
        let picked =
            self.borrow().picked.clone().map_or(Picked::NoDialog, |path| Picked::Files(vec![path]));
        Job::sized(0, |_| picked)
    }
}

#[derive(Debug)]
struct Dropped(PathBuf);

impl egui::DroppedFile for Dropped {
    fn path(&self) -> &Path {
        &self.0
    }

    fn bytes(&self) -> Result<Vec<u8>, String> {
        Err("files are read by position".into())
    }
}

struct Window {
    harness: Harness<'static, App>,
    desktop: Rc<RefCell<DesktopState>>,
    folder: Rc<tempfile::TempDir>,
}

impl Window {
    fn new() -> Self {
        Self::in_folder(Rc::new(tempfile::tempdir().unwrap()))
    }

    fn in_folder(folder: Rc<tempfile::TempDir>) -> Self {
        Self::built_by(Harness::builder(), folder)
    }

    fn built_by(builder: HarnessBuilder<App>, folder: Rc<tempfile::TempDir>) -> Self {
        let desktop = Rc::<RefCell<DesktopState>>::default();
        let mut inspector = Inspector::new(Some(folder.path().join("settings.json")));
        inspector.originals.0 = Some(folder.path().join("originals"));
        let app = App::new(inspector, Box::new(Rc::clone(&desktop)));
        let builder = builder.with_size([1280.0, 800.0]).with_context_setup(App::prepare);
        Self {
            harness: builder.build_ui_state(|ui, app: &mut App| app.show(ui), app),
            desktop,
            folder,
        }
    }

    fn with_file(name: &str, bytes: impl AsRef<[u8]>) -> Self {
        let mut window = Self::new();
        let path = window.write(name, &bytes);
        window.open(&path);
        // A test of a large file decides for itself when the check in the background is done.
        if bytes.as_ref().len() < 256 << 10 {
            window.finish_checking();
        }
        window
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) -> PathBuf {
        std::fs::write(self.path(name), bytes).unwrap();
        self.path(name)
    }

    fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    /// Runs frames until the window has done what it was asked, apart from checking a large file.
    fn settle(&mut self) {
        self.harness.run_steps(2);
        while self
            .harness
            .state()
            .inspector
            .activity
            .is_some_and(|(activity, _)| activity != "Checking")
        {
            std::thread::yield_now();
            self.harness.step();
        }
        self.harness.run_steps(2);
    }

    /// Runs frames until `text` shows, for what happens outside the window.
    fn wait_for(&mut self, text: &str) {
        for _ in 0..1200 {
            if self.texts().iter().any(|shown| shown.contains(text)) {
                return;
            }
            std::thread::sleep(std::time::Duration::from_millis(50));
            self.settle();
        }
        self.assert_shows(&[text]);
    }

    fn finish_checking(&mut self) {
        while self.harness.state().is_busy() {
            self.settle();
        }
    }

    /// By typing the path.
    fn open(&mut self, path: &Path) {
        self.press(Modifiers::COMMAND, Key::L);
        self.enter(path.to_str().unwrap());
    }

    fn drop_files(&mut self, paths: &[PathBuf]) {
        for path in paths {
            self.harness.input_mut().dropped_files.push(std::sync::Arc::new(Dropped(path.clone())));
        }
        self.settle();
    }

    /// Through the command palette.
    fn command(&mut self, words: &str) {
        self.press(Modifiers::COMMAND | Modifiers::SHIFT, Key::P);
        self.enter(words);
    }

    /// As the platform does it: the event has lost its CRs, and the clipboard has not.
    fn paste(&mut self, text: &str) {
        self.desktop.borrow_mut().clipboard = Some(text.into());
        self.harness.event(Event::Paste(text.replace("\r\n", "\n")));
        self.settle();
    }

    fn press(&mut self, modifiers: Modifiers, key: Key) {
        self.harness.key_press_modifiers(modifiers, key);
        self.settle();
    }

    fn key(&mut self, key: Key) {
        self.press(Modifiers::NONE, key);
    }

    fn type_text(&mut self, text: &str) {
        self.harness.event(Event::Text(text.into()));
        self.settle();
    }

    fn enter(&mut self, text: &str) {
        self.type_text(text);
        self.key(Key::Enter);
    }

    fn find_encoding(&mut self, query: &str) {
        self.press(Modifiers::COMMAND, Key::K);
        self.type_text(query);
    }

    /// Replaces the text of the field that has this name.
    fn fill(&mut self, name: &str, text: &str) {
        self.harness.get_by_role_and_label(Role::TextInput, name).focus();
        self.settle();
        self.press(Modifiers::COMMAND, Key::A);
        self.type_text(text);
    }

    /// The last thing drawn whose name is `start`, or else starts with it.
    #[track_caller]
    fn node(&self, start: &str) -> Node<'_> {
        let all = || self.harness.root().children_recursive();
        let found = all()
            .filter(|node| name(node) == start)
            .last()
            .or_else(|| all().filter(|node| name(node).starts_with(start)).last());
        found.unwrap_or_else(|| panic!("nothing starts with {start:?} in {:#?}", self.texts()))
    }

    #[track_caller]
    fn click(&mut self, start: &str) {
        self.node(start).click();
        self.settle();
    }

    /// Chooses from the Edit menu, and gives what went to the clipboard.
    fn copy_as(&mut self, form: &str) -> String {
        self.click("Edit");
        self.copy_with(&format!("Copy as {form}"))
    }

    fn copy_with(&mut self, button: &str) -> String {
        self.node(button).click_accesskit();
        self.harness.step();
        let commands = self.harness.output().platform_output.commands.clone();
        self.key(Key::Escape);
        match &commands[..] {
            [OutputCommand::CopyText(text)] => text.clone(),
            other => panic!("nothing was copied: {other:?}"),
        }
    }

    fn texts(&self) -> Vec<String> {
        self.harness
            .root()
            .children_recursive()
            .map(|node| name(&node))
            .filter(|name| !name.is_empty())
            .collect()
    }

    #[track_caller]
    fn assert_shows(&self, wanted: &[&str]) {
        let texts = self.texts();
        for text in wanted {
            assert!(
                texts.iter().any(|shown| shown.contains(text)),
                "{text:?} is not in {texts:#?}"
            );
        }
    }

    #[track_caller]
    fn assert_hides(&self, text: &str) {
        assert_eq!(self.texts().iter().find(|shown| shown.contains(text)), None);
    }
}

fn name(node: &Node) -> String {
    let node = node.accesskit_node();
    match node.role() {
        Role::TextRun => String::new(),
        Role::Label => node.value().unwrap_or_default(),
        _ => node.label().unwrap_or_default(),
    }
}
