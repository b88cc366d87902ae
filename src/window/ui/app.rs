//! A frame: take input, lay out the panels, carry out what they asked for.

use std::time::Duration;

use egui::{Context, Ui, ViewportCommand};

use super::capture::Capture;
use super::desktop::Desktop;
use super::dialogs::{CommandPalette, Dialogs, Help, PathUse};
use super::focus::FocusRing;
use super::frame::{self, WindowFrame};
use super::layout::Layout;
use super::panels::toolbar::MenuFocus;
use super::{Action, Outbox, fonts, input, theme, views};
use crate::read::container::MemberKind;
use crate::read::search::{Direction, Sought};
use crate::window::handout;
use crate::window::state::{
    BatchCommand, CombineCommand, Command, FixCommand, Inspector, LessonCommand, Notice, Reach,
    RecordingCommand, ReviewCommand, Session, View, ZOOMS,
};

pub struct App {
    pub(super) inspector: Inspector,
    desktop: Box<dyn Desktop>,
    dialogs: Dialogs,
    layout: Layout,
    frame: WindowFrame,
    capture: Capture,
    wants_picture: bool,
    focus: FocusRing,
}

impl App {
    pub fn prepare(ctx: &Context) {
        fonts::install(ctx);
        theme::install(ctx);
        // Zoom is one of our actions, so that it is remembered and stays within the window.
        ctx.options_mut(|options| options.zoom_with_keyboard = false);
    }

    pub fn new(inspector: Inspector, desktop: Box<dyn Desktop>) -> Self {
        let (dialogs, layout, frame, capture, focus) = Default::default();
        Self { inspector, desktop, dialogs, layout, frame, capture, wants_picture: false, focus }
    }

    pub fn show(&mut self, ui: &mut Ui) {
        let ctx = ui.ctx().clone();
        let mut out = Outbox::default();
        self.focus.note_input(&ctx);
        super::reading_order::follow_tab(&ctx);
        let has_dialog = self.dialogs.is_showing(&self.inspector);
        input::restore_line_ends(&ctx, &mut *self.desktop);
        if self.inspector.shown_recording().is_some() && !has_dialog {
            input::maker_keys(ui, &mut out);
        }
        if !has_dialog {
            input::gather(&ctx, &mut out);
        }
        if self.inspector.view == View::Issues
            && self.inspector.shown().is_some_and(|session| session.review.unanswered() > 0)
            && self.inspector.shown().is_some_and(|session| session.review.current.is_some())
            && !has_dialog
        {
            views::issues::question::keys(ui, &mut out);
        }
        if self.inspector.is_presenting && !has_dialog {
            input::presenter_keys(ui, &self.inspector, &self.layout, &mut out);
        }
        // A cURL line is a request with secrets in it, and no text to inspect.
        out.commands.retain(
            |command| !matches!(command, Command::Paste(text) if self.dialogs.url.take_curl(text)),
        );
        self.carry_out(&ctx, std::mem::take(&mut out));
        // egui keeps a tooltip open for as long as the pointer rests on its widget, even under a dialog.
        let pointer = has_dialog.then(|| ctx.input_mut(|input| std::mem::take(&mut input.pointer)));
        let view = self.layout.show(ui, &self.inspector, &mut out);
        if let Some(pointer) = pointer {
            ctx.input_mut(|input| input.pointer = pointer);
        }
        let whole = std::mem::take(&mut self.wants_picture).then(|| {
            let picture = super::bytes_picture::picture(ui, &self.inspector)?;
            super::capture::png(&picture, egui::Rect::EVERYTHING)
                .map(Into::into)
                .ok_or("the picture is too large".into())
        });
        match whole.or_else(|| Some(self.capture.poll(&ctx, view)?.map_err(String::from))) {
            Some(Ok(png)) => {
                let suggested = self.inspector.suggested_path("png");
                self.dialogs.path.browse(&*self.desktop, PathUse::Picture { png, suggested })
            }
            Some(Err(cause)) => out.send(Command::Notify(Some(Notice::failure(cause)))),
            None => {}
        }
        self.dialogs.show(&ctx, &self.inspector, &*self.desktop, &mut out);
        if matches!(self.capture, Capture::Idle) {
            self.focus.paint(&ctx);
        }
        input::show_drop_target(ui);
        if !out.commands.is_empty() || !out.actions.is_empty() {
            if out
                .commands
                .iter()
                .any(|command| matches!(command, Command::ReadAs(_) | Command::ExplainAs(_)))
            {
                ctx.request_discard("the new reading shows in this very frame");
            }
            self.carry_out(&ctx, out);
            ctx.request_repaint();
        }
        if self.is_busy() {
            ctx.request_repaint_after(Duration::from_millis(50));
        }
    }

    pub fn is_busy(&self) -> bool {
        self.inspector.activity.is_some() || self.dialogs.is_waiting()
    }

    pub fn remember_window(&mut self) {
        if let Some(state) =
            self.frame.state.filter(|&state| Some(state) != self.inspector.settings.window)
        {
            self.inspector.apply(Command::RememberWindow(state));
        }
    }

    fn carry_out(&mut self, ctx: &Context, out: Outbox) {
        let mut commands = out.commands;
        for action in out.actions {
            if action.is_possible(&self.inspector) {
                commands.extend(self.perform(ctx, action));
            }
        }
        for command in commands {
            self.inspector.apply(command);
        }
        self.inspector.poll();
        if let Some(text) = self.inspector.copied.take() {
            ctx.copy_text(text);
        }
        self.frame.follow(ctx, &self.inspector);
    }

    /// Does the window's own part of `action`, and gives the inspector's.
    #[deny(clippy::wildcard_enum_match_arm)]
    fn perform(&mut self, ctx: &Context, action: Action) -> Option<Command> {
        let (inspector, dialogs) = (&self.inspector, &mut self.dialogs);
        let session: Option<&Session> = inspector.session.as_ref();
        let mut command = None;
        let mut send = |wanted| command = Some(wanted);
        match action {
            Action::Open => dialogs.path.browse(&*self.desktop, PathUse::File),
            Action::OpenLesson => dialogs.path.browse(&*self.desktop, PathUse::Lesson),
            Action::ApplyRecipe => dialogs.path.browse(&*self.desktop, PathUse::Recipe),
            Action::SaveRecipe => dialogs.path.browse(
                &*self.desktop,
                PathUse::NewRecipe { suggested: session?.suggested_recipe_path() },
            ),
            Action::SaveReport => dialogs.path.browse(
                &*self.desktop,
                PathUse::Report { suggested: inspector.suggested_path("report.html") },
            ),
            Action::SaveSummary => dialogs.path.browse(
                &*self.desktop,
                PathUse::Summary { suggested: inspector.batch.as_ref()?.suggested_summary() },
            ),
            Action::Edit => send(Command::Review(ReviewCommand::Edit)),
            Action::OpenFolder => dialogs.path.browse(&*self.desktop, PathUse::Folder),
            Action::SaveContainer => {
                let batch = inspector.batch.as_ref()?;
                let is_archive = batch.members.as_ref()?.container.kind == MemberKind::File;
                dialogs.path.ask(PathUse::Container {
                    suggested: batch.container_copy()?.1,
                    is_archive,
                    lists_changes: false,
                })
            }
            Action::Combine => send(Command::Batch(BatchCommand::Combine(CombineCommand::Prepare))),
            Action::FixFile => send(Command::Fix(FixCommand::PrepareOne)),
            Action::FixAll => send(Command::Fix(FixCommand::PrepareAll)),
            Action::UndoFix => send(Command::Fix(FixCommand::Undo)),
            Action::FillIn => dialogs.path.browse(&*self.desktop, PathUse::Reference),
            Action::ExportAll => send(Command::Batch(BatchCommand::PrepareExport)),
            Action::Share => send(Command::Batch(BatchCommand::Share)),
            Action::OpenPath => dialogs.path.ask(PathUse::File),
            Action::OpenUrl => dialogs.url.ask(),
            Action::Palette => dialogs.help = Some(Help::Palette(CommandPalette::default())),
            Action::Shortcuts => dialogs.help = Some(Help::Shortcuts),
            Action::About => dialogs.help = Some(Help::About),
            Action::Compare => {
                let selected =
                    session.filter(|session| (1..8 << 10).contains(&session.selected().len()));
                dialogs
                    .compare
                    .open(selected.map(|session| session.reader().text(session.selected()).text));
            }
            Action::SavePicture(area) => self.capture = Capture::of(area),
            Action::SaveBytesPicture => {
                self.wants_picture = true;
                ctx.request_repaint();
            }
            Action::MakeLesson => send(Command::Record(RecordingCommand::Show(true))),
            Action::AddStep => send(Command::Record(RecordingCommand::AddStep)),
            Action::EditLesson => send(Command::Record(RecordingCommand::EditPlayed)),
            Action::EditLessonFile => dialogs.path.browse(&*self.desktop, PathUse::EditedLesson),
            Action::SaveLesson if let Some(file) = inspector.recording.own_file() => {
                send(Command::Record(RecordingCommand::Save(file.into())))
            }
            Action::SaveLesson | Action::SaveLessonAs => dialogs.path.browse(
                &*self.desktop,
                PathUse::NewLesson { suggested: inspector.suggested_lesson_path() },
            ),
            Action::LessonHandout | Action::ViewHandout => {
                let page = match action == Action::ViewHandout {
                    true => Ok(handout::of_view(inspector)),
                    false => inspector.lesson_at_hand().and_then(handout::of_lesson),
                };
                let suggested = inspector.suggested_path("html").with_file_name("handout.html");
                match page {
                    Ok(page) => dialogs
                        .path
                        .browse(&*self.desktop, PathUse::Handout { page: page.into(), suggested }),
                    Err(cause) => send(Command::Notify(Some(Notice::failure(cause)))),
                }
            }
            Action::Exercises => dialogs.exercises.open(),
            Action::Fold(side) => send(Command::Fold(side, self.layout.sides.shows(side))),
            Action::Explanation(direction) => {
                send(Command::ExplainAs(session?.explaining.neighbour(direction)?))
            }
            Action::ShowStored => send(Command::ShowStored(session?.shows_original())),
            Action::Quit => ctx.send_viewport_cmd(ViewportCommand::Close),
            Action::FocusMenus => self.layout.menu_focus = Some(MenuFocus),
            Action::Search(mode) => self.layout.search.open(mode),
            Action::FindEncoding => self.layout.sides.readings.focus_search(),
            Action::FindAgain(direction) => return self.layout.search.again(direction),
            Action::Encoding(direction) => {
                send(Command::ReadAs(self.layout.sides.readings.neighbour(session?, direction)?))
            }
            Action::Paste => send(input::paste(self.desktop.clipboard_text())),
            Action::Zoom(direction) => send(zoom(ctx, direction)?),
            Action::TypeText => send(Command::Paste(String::new())),
            Action::SizeLimit(limit) => send(Command::SetSizeLimit(limit)),
            Action::Reload => send(Command::Reload),
            Action::ReopenPrevious => send(Command::ReopenPrevious),
            Action::ListedFile(direction) => send(Command::Batch(BatchCommand::Open(
                inspector.batch.as_ref()?.neighbour(direction)?,
            ))),
            Action::Overview => send(Command::Batch(BatchCommand::ShowOverview)),
            Action::Export => send(Command::PrepareExport(None)),
            Action::Close => send(Command::Close),
            Action::Retrace(direction) => send(Command::Retrace(direction)),
            Action::Copy(form) => send(Command::Copy(form)),
            Action::CopyReport => send(Command::CopyReport),
            Action::SelectAll => {
                send(Command::Select { span: session?.source().whole(), reach: Reach::Only })
            }
            Action::Issue(direction) => send(Command::GoToIssue(direction, None)),
            Action::NonAscii(direction) => send(Command::Find(Sought::NonAscii, direction)),
            Action::Malformed(direction) => send(Command::Find(Sought::Malformed, direction)),
            Action::Show(view) => send(Command::Show(view)),
            Action::TogglePin => {
                let (current, pinned) = (session?.charset(), session?.pinned_charset());
                send(Command::Pin((pinned != Some(current)).then_some(current)))
            }
            Action::ActualSize => send(Command::SetZoom(1.0)),
            Action::UseTheme(theme) => send(Command::SetTheme(theme)),
            Action::Lesson(number) => send(Command::Lesson(LessonCommand::Start(number))),
            Action::LessonStep(direction) => {
                send(Command::Lesson(inspector.step_towards(direction)?))
            }
            Action::LeaveLesson => send(Command::Lesson(LessonCommand::Leave)),
            Action::Playground => send(Command::ShowPlayground(!inspector.shows_playground)),
            Action::Present => send(Command::Present(!inspector.is_presenting)),
        }
        command
    }
}

fn zoom(ctx: &Context, direction: Direction) -> Option<Command> {
    let (now, most) = (ctx.zoom_factor(), frame::most_zoom(ctx));
    let wanted = match direction {
        Direction::Forward => ZOOMS.into_iter().find(|&zoom| zoom > now)?,
        Direction::Backward => ZOOMS.into_iter().rfind(|&zoom| zoom < now)?,
    };
    Some(match wanted > now && now >= most {
        true => Command::Remark("To zoom further, make the window larger.".into()),
        false => Command::SetZoom(wanted),
    })
}
