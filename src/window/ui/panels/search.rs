//! The bar for finding text or bytes and going to an offset or a line.

use egui::{Button, ComboBox, Key, Ui};

use crate::read::search::{Direction, Sought};
use crate::read::source::spelled;
use crate::window::state::{Address, Command, typed};
use crate::window::ui::action::Mode;
use crate::window::ui::{Outbox, text_box, widgets};

impl Mode {
    pub const ALL: [Self; 4] = [Self::Text, Self::Hex, Self::Offset, Self::Line];

    pub fn title(self) -> &'static str {
        match self {
            Self::Text => "Find text",
            Self::Hex => "Find hex",
            Self::Offset => "Go to offset",
            Self::Line => "Go to line",
        }
    }

    fn hint(self) -> &'static str {
        match self {
            Self::Text => "text, in any case",
            Self::Hex => "bytes such as E2 82 B9",
            Self::Offset => "1024 or 0x400",
            Self::Line => "a line number",
        }
    }

    fn finds(self) -> bool {
        matches!(self, Self::Text | Self::Hex)
    }

    fn command(self, query: &str, direction: Direction) -> Command {
        let find = |target| Command::Find(target, direction);
        let command = match self {
            _ if query.is_empty() => None,
            Self::Text => Sought::text(query).map(find),
            Self::Hex => {
                spelled::hex(query).filter(|bytes| !bytes.is_empty()).map(Sought::Bytes).map(find)
            }
            Self::Offset => typed::offset(query).map(Address::Offset).map(Command::GoTo),
            Self::Line => typed::number(query).map(Address::Line).map(Command::GoTo),
        };
        command.unwrap_or_else(|| Command::Remark(format!("Type {}.", self.hint())))
    }
}

#[derive(Default)]
pub struct SearchBar {
    mode: Mode,
    queries: [String; Mode::ALL.len()],
    /// The mode that "next match" repeats.
    last_find: Mode,
    pub is_open: bool,
    wants_focus: bool,
}

impl SearchBar {
    pub fn open(&mut self, mode: Mode) {
        (self.mode, self.is_open, self.wants_focus) = (mode, true, true);
        if mode.finds() {
            self.last_find = mode;
        }
    }

    pub fn again(&mut self, direction: Direction) -> Option<Command> {
        let query = &self.queries[self.last_find as usize];
        if query.is_empty() {
            self.open(self.last_find);
            return None;
        }
        Some(self.last_find.command(query, direction))
    }

    pub fn show(&mut self, ui: &mut Ui, remark: Option<&str>, out: &mut Outbox) {
        if self.is_open {
            ui.horizontal(|ui| self.contents(ui, out));
            if let Some(remark) = remark {
                ui.label(widgets::bold(remark));
            }
        }
    }

    fn contents(&mut self, ui: &mut Ui, out: &mut Outbox) {
        let modes =
            ComboBox::from_id_salt("search mode").width(104.0).selected_text(self.mode.title());
        let modes = modes.show_ui(ui, |ui| {
            for mode in Mode::ALL {
                if ui.selectable_label(mode == self.mode, mode.title()).clicked() {
                    self.open(mode);
                }
            }
        });
        modes.response.accessible_name("What to look for");
        let (mode, query) = (self.mode, &mut self.queries[self.mode as usize]);
        let width = (ui.available_width() - 125.0).min(320.0);
        let field = text_box::add(ui, widgets::field(query, mode.hint()).desired_width(width))
            .accessible_name(mode.title());
        if std::mem::take(&mut self.wants_focus) {
            widgets::focus_and_select(&field, query);
        }
        if widgets::submitted(ui, &field) {
            let is_backward = ui.input(|input| input.modifiers.shift);
            out.send(mode.command(
                query,
                if is_backward { Direction::Backward } else { Direction::Forward },
            ));
            field.request_focus();
        }
        ui.spacing_mut().item_spacing.x = 4.0;
        let buttons: &[_] = match mode.finds() {
            true => &[
                ("↑", "Previous match", Direction::Backward),
                ("↓", "Next match", Direction::Forward),
            ],
            false => &[("Go", "Go there", Direction::Forward)],
        };
        for &(sign, name, direction) in buttons {
            if ui.button(sign).accessible_name(name).on_hover_text(name).clicked() {
                out.send(mode.command(query, direction));
            }
        }
        let close = ui.add(Button::new("×")).accessible_name("Close the bar");
        if close.clicked() || field.lost_focus() && ui.input(|input| input.key_pressed(Key::Escape))
        {
            self.is_open = false;
        }
    }
}
