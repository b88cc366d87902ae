//! The window with no display, for benchmarks: all of our work on a frame, up to its triangles.

use std::path::Path;
use std::time::Duration;

use egui::{Context, Event, Pos2, RawInput, Rect, vec2};

use super::App;
use super::desktop::Native;
use crate::issues::Ruling;
use crate::repair::{Chain, Layer, Misreading};
use crate::report::verdict::Tone;
use crate::window::state::{Command, Inspector};

/// A window of 1280×800.
pub struct Headless {
    ctx: Context,
    app: App,
}

impl Headless {
    /// Starts to open `path`.
    pub fn opening(path: &Path) -> Self {
        let (mut inspector, ctx) = (Inspector::new(None), Context::default());
        inspector.apply(Command::open(path));
        App::prepare(&ctx);
        Self { ctx, app: App::new(inspector, Box::new(Native)) }
    }

    /// Gives whether the window asks for another frame.
    pub fn frame(&mut self, events: Vec<Event>) -> bool {
        let screen_rect = Some(Rect::from_min_size(Pos2::ZERO, vec2(1280.0, 800.0)));
        let mut output =
            self.ctx.run_ui(RawInput { screen_rect, events, ..RawInput::default() }, |ui| {
                self.app.show(ui)
            });
        output.textures_delta.clear();
        std::hint::black_box(self.ctx.tessellate(output.shapes, output.pixels_per_point));
        output.viewport_output.values().any(|viewport| viewport.repaint_delay < Duration::MAX)
    }

    /// Whether the file has opened.
    pub fn shows_input(&self) -> bool {
        self.app.inspector.session.is_some()
    }

    /// How many repairs it has to show, once its verdict has gone by more than a glance.
    pub fn repairs_found(&self) -> u64 {
        let checks = self.app.inspector.session.iter().map(|session| &session.check);
        let judged = checks.filter(|check| {
            check.verdict.tone != Tone::Neutral && check.issues.garbling.sound_values > 100
        });
        judged.map(|check| check.issues.repairs).sum()
    }

    /// As the Issues tab's buttons do for all classic mojibake.
    pub fn accept_or_reject(&mut self, turn: usize) {
        let chain = Chain(vec![Layer::Misread(Misreading::CLASSIC)]);
        self.app
            .inspector
            .apply(Command::RuleOn(chain, [Ruling::Accepted, Ruling::Rejected][turn % 2]));
    }

    /// Whether work goes on in the background.
    pub fn is_busy(&self) -> bool {
        self.app.is_busy()
    }
}
