//! The window as the desktop sees it: its title, size, theme and zoom.

use egui::{Context, ThemePreference, Vec2, ViewportCommand, vec2};

use crate::text::unicode::inert;
use crate::window::state::{Inspector, Theme, WindowState};

/// The least room that the panels need, in points. Zoom stops where it would leave less.
pub const SMALLEST: Vec2 = vec2(760.0, 480.0);
pub const USUAL: WindowState =
    WindowState { width: 1280, height: 800, maximized: false, position: None };
/// Presenting magnifies until only this much room is left.
const PRESENTED: Vec2 = vec2(700.0, 510.0);

#[derive(Default)]
pub struct WindowFrame {
    title: String,
    is_fullscreen: bool,
    /// As it would come back, so from before it filled the screen.
    pub state: Option<WindowState>,
}

fn unzoomed_size(ctx: &Context) -> Vec2 {
    (ctx.content_rect().size() * ctx.zoom_factor()).round()
}

/// The most zoom that leaves `room` of `size`, in steps, so that rounding cannot make it flicker.
fn zoom_leaving(size: Vec2, room: Vec2) -> f32 {
    (((size / room).min_elem() * 20.0).floor() / 20.0).clamp(1.0, 5.0)
}

pub fn most_zoom(ctx: &Context) -> f32 {
    zoom_leaving(unzoomed_size(ctx), SMALLEST)
}

pub fn presented_zoom(size: Vec2) -> f32 {
    zoom_leaving(size, PRESENTED)
}

/// The screen that the window was last on may be gone.
pub fn bring_on_screen(creation: &eframe::CreationContext) {
    /// In pixels: how far inside its corner the title bar is taken hold of.
    const GRIP: i32 = 40;
    let Some(window) = creation.winit_window() else { return };
    let Ok(corner) = window.outer_position() else { return };
    let is_reachable = window.available_monitors().any(|monitor| {
        let (start, size) = (monitor.position(), monitor.size());
        (0..size.width as i32).contains(&(corner.x + GRIP - start.x))
            && (0..size.height as i32).contains(&(corner.y + GRIP - start.y))
    });
    if let Some(first) = window.available_monitors().next().filter(|_| !is_reachable) {
        window.set_outer_position(first.position());
    }
}

impl WindowFrame {
    pub fn follow(&mut self, ctx: &Context, inspector: &Inspector) {
        ctx.set_theme(match inspector.settings.theme {
            Theme::System => ThemePreference::System,
            Theme::Light => ThemePreference::Light,
            Theme::Dark => ThemePreference::Dark,
        });
        ctx.set_zoom_factor(match inspector.is_presenting {
            true => presented_zoom(unzoomed_size(ctx)),
            false => inspector.settings.zoom.clamp(0.5, most_zoom(ctx)),
        });
        if std::mem::replace(&mut self.is_fullscreen, inspector.is_presenting) != self.is_fullscreen
        {
            ctx.send_viewport_cmd(ViewportCommand::Fullscreen(self.is_fullscreen));
        }
        self.note_size(ctx, inspector);
        let title = subject(inspector)
            .map_or("Mojiscope".into(), |name| format!("{} – Mojiscope", inert(&name)));
        if title != self.title {
            ctx.send_viewport_cmd(ViewportCommand::Title(title.clone()));
            self.title = title;
        }
    }

    fn note_size(&mut self, ctx: &Context, inspector: &Inspector) {
        let viewport = ctx.input(|input| input.viewport().clone());
        if self.is_fullscreen
            || viewport.fullscreen == Some(true)
            || viewport.minimized == Some(true)
        {
            return;
        }
        let (size, before) = (unzoomed_size(ctx), self.state.or(inspector.settings.window));
        self.state = Some(match viewport.maximized {
            Some(true) => WindowState { maximized: true, ..before.unwrap_or(USUAL) },
            _ => {
                let corner =
                    viewport.outer_rect.map(|outer| (outer.min * ctx.zoom_factor()).round());
                let position = corner.map(|corner| [corner.x as i32, corner.y as i32]);
                WindowState {
                    width: size.x as u16,
                    height: size.y as u16,
                    maximized: false,
                    position,
                }
            }
        });
    }
}

fn subject(inspector: &Inspector) -> Option<String> {
    match inspector.tour_on_path() {
        Some(tour) => Some(tour.lesson.title.clone()),
        None if inspector.shows_playground => Some("Playground".into()),
        None if let Some(batch) = inspector.overview() => Some(batch.title.clone()),
        None => Some(inspector.session.as_ref()?.source().origin().short_name()),
    }
}
