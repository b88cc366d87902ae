//! The window. Panels read the inspector and send commands.

mod action;
mod aligned;
mod app;
mod bytes_picture;
mod capture;
mod desktop;
mod dialogs;
mod focus;
mod fonts;
mod frame;
#[cfg(any(test, feature = "internals"))]
pub mod headless;
mod icon;
mod input;
mod layout;
mod panels;
mod raster;
mod reading_order;
mod spotlight;
mod steps;
#[cfg(test)]
pub mod tests;
mod text_box;
mod theme;
mod typeset;
mod views;
mod widgets;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;

use crate::identify::request::Request;
use crate::window::state::{Command, Inspector, LessonCommand, Settings};
use action::Action;
use app::App;

/// What the panels asked for during a frame.
#[derive(Default)]
struct Outbox {
    commands: Vec<Command>,
    actions: Vec<Action>,
}

impl Outbox {
    fn send(&mut self, command: Command) {
        self.commands.push(command);
    }

    fn act(&mut self, action: Action) {
        self.actions.push(action);
    }
}

impl eframe::App for App {
    fn ui(&mut self, ui: &mut egui::Ui, _: &mut eframe::Frame) {
        self.show(ui);
    }

    fn on_exit(&mut self, _: Option<&eframe::glow::Context>) {
        self.remember_window();
    }
}

/// Opens the window and returns when it is closed, or says why it cannot open.
pub fn run(requests: Vec<Request>, lesson: Option<PathBuf>) -> Result<(), String> {
    let mut inspector = Inspector::new(Settings::usual_file());
    let window = inspector.settings.window.unwrap_or(frame::USUAL);
    let size = egui::vec2(window.width.into(), window.height.into());
    let position = window.position.map(|[x, y]| egui::pos2(x as f32, y as f32));
    let viewport = egui::ViewportBuilder { position, ..Default::default() }
        .with_app_id("mojiscope")
        .with_icon(icon::data())
        .with_inner_size(size.clamp(frame::SMALLEST, egui::Vec2::splat(8192.0)))
        .with_maximized(window.maximized)
        .with_min_inner_size(frame::SMALLEST)
        .with_drag_and_drop(true);
    let options =
        eframe::NativeOptions { viewport, renderer: eframe::Renderer::Glow, ..Default::default() };
    let usual_hook = std::panic::take_hook();
    // winit panics when a system library is missing, which deserves a plain message.
    std::panic::set_hook(Box::new(|_| {}));
    let started = std::cell::Cell::new(false);
    let create = |creation: &eframe::CreationContext| {
        std::panic::set_hook(usual_hook);
        started.set(true);
        frame::bring_on_screen(creation);
        inspector.apply(lesson.map_or(Command::Open(requests), start_lesson));
        #[cfg(target_os = "linux")]
        desktop::follow_system_theme(creation.egui_ctx.clone());
        let ctx = creation.egui_ctx.clone();
        inspector.waker = Some(std::sync::Arc::new(move || ctx.request_repaint()));
        App::prepare(&creation.egui_ctx);
        Ok(Box::new(App::new(inspector, Box::new(desktop::Native))) as Box<dyn eframe::App>)
    };
    let cause = match catch_unwind(AssertUnwindSafe(|| {
        eframe::run_native("Mojiscope", options, Box::new(create))
    })) {
        Ok(Ok(())) => return Ok(()),
        Err(_) if started.get() => {
            return Err("the window closed on an internal fault. Your files are unchanged".into());
        }
        Ok(Err(eframe::Error::WinitEventLoop(_))) => no_display(),
        Ok(Err(error)) => format!("OpenGL is not available ({error})"),
        Err(panic) => format!(
            "a system library is missing ({})",
            panic.downcast_ref::<String>().map_or("see the README", |text| text)
        ),
    };
    Err(format!(
        "cannot open the window: {cause}. The subcommands work without one: see mojiscope --help"
    ))
}

/// `named` is the number of a bundled lesson, or a file.
fn start_lesson(named: PathBuf) -> Command {
    Command::Lesson(match named.to_str().and_then(|number| number.parse::<usize>().ok()) {
        Some(number) => LessonCommand::Start(number.wrapping_sub(1)),
        None => LessonCommand::Load(named),
    })
}

/// For a program that was started with no terminal to print to.
#[cfg(windows)]
pub fn alert(message: &str) {
    let dialog =
        rfd::MessageDialog::new().set_level(rfd::MessageLevel::Error).set_title("Mojiscope");
    dialog.set_description(crate::report::phrase::capitalised(message)).show();
}

fn no_display() -> String {
    let named = ["WAYLAND_DISPLAY", "DISPLAY"]
        .iter()
        .find_map(|name| std::env::var(name).ok().filter(|value| !value.is_empty()));
    match named {
        Some(display) => {
            format!("the display {display} does not answer, or its libraries are missing")
        }
        None => "there is no display (neither DISPLAY nor WAYLAND_DISPLAY is set)".into(),
    }
}
