//! What each [`Command`] does.

use std::path::Path;

use super::clients::Clients;
use super::seeking::Seeking;
use super::supply::{OnArrival, Supply};
use super::{Command, CopyAs, Inspector, Notice, Pasted, Selection, Session, View, copy};
use crate::identify::evidence::Circumstances;
use crate::issues::{Destination, Problem};
use crate::read::charset::Charset;
use crate::read::search::Direction;
use crate::report::phrase;
use crate::report::verdict::Tone;
use crate::text::unicode::inert;
use crate::write;

impl Inspector {
    #[deny(clippy::wildcard_enum_match_arm)]
    pub fn apply(&mut self, command: Command) {
        use Command::*;
        self.remark = None;
        match command {
            Open(requests) => self.open_several(requests),
            Batch(command) => self.follow_list(command),
            OpenExample(example) => {
                self.open_sample(example.file_name, example.bytes.into(), example.content_type)
            }
            Fix(command) => self.fix(command),
            FillFrom(path) => self.fill_from(path),
            Reload => self.reload(),
            Close => self.close(),
            ReopenPrevious => {
                let previous = self.previous.take();
                self.switch_to(previous);
            }
            Paste(text) => self.paste(Pasted::new(text)),
            EditPasted(text) => self.with_session(|session| {
                let as_bytes = session.supply.pasted.as_ref().is_some_and(|pasted| pasted.as_bytes);
                session.replace_pasted(Pasted { as_bytes, ..Pasted::new(text) });
            }),
            ReadPastedAsBytes(as_bytes) => self.with_session(|session| {
                let Some(pasted) = session.supply.pasted.take() else { return };
                session.cursor.selection = None;
                session.replace_pasted(Pasted { as_bytes, ..pasted });
                session.choose(None);
            }),
            CancelOpening => {
                self.opening = None;
                self.remark = Some("Cancelled.".into());
            }
            CancelSearch => {
                self.seeking = None;
                self.remark = Some("Cancelled.".into());
            }

            Suppose(circumstances) => self.with_session(|session| session.suppose(circumstances)),
            SetRegion(region) => {
                self.with_session(|session| session.clients = Clients::in_region(region))
            }
            SetClient(key) => self.change_settings(|settings| settings.client = Some(key.into())),
            ShowRaw(shows_raw) => self.with_session(|session| {
                session.cursor.selection = None;
                session.supply.shows_raw = shows_raw;
                session.restart();
            }),
            ReadAs(charset) => {
                self.keep_left_open();
                self.read_as(charset)
            }
            ReadMixed(is_mixed) => self
                .with_session(|session| session.choose((!is_mixed).then_some(session.charset()))),
            Expect(word) => self.expect(word),
            Pin(charset) => self.with_session(|session| {
                session.display.charted[1] = None;
                session.decoding.pin(charset);
            }),

            ExplainAs(supposition) => {
                self.keep_left_open();
                self.with_session(|session| session.explain_as(&supposition))
            }
            Show(view) => self.show(view),
            ShowStored(shows_stored) => self.with_session(|session| {
                session.display.shows_stored = shows_stored;
                session.cursor.reveals += 1;
                if !shows_stored {
                    session.decoding.pin(None);
                }
            }),
            Fold(side, is_folded) => self.fold(side, is_folded),
            Record(command) => self.record(command),
            ShowTable(mode) => self.with_session(|session| session.display.table_mode = mode),
            Chart(side, charset) => {
                self.with_session(|session| session.display.charted[side] = Some(charset))
            }
            OpenPageTable(table) => {
                self.with_session(|session| session.page.table = table);
                self.show(View::Table);
            }
            ShowGarbled => {
                self.show(View::Page);
                self.go_to_issue(Direction::Forward, Some(Problem::Mojibake));
            }
            ShowPlayground(is_shown) => (self.shows_playground, self.notice) = (is_shown, None),
            Play(playground) => self.playground = playground,
            Lesson(command) => self.follow(command),
            Present(is_presenting) => (self.is_presenting, self.notice) = (is_presenting, None),

            Select { span, reach } => self.with_session(|session| session.select(span, reach)),
            Reveal(span) => {
                self.seeking = None;
                self.reveal(span);
            }
            GoTo(address) => self.seeking = Some(Seeking::Address(address)),
            GoToIssue(direction, only) => self.go_to_issue(direction, only),
            Find(target, direction) => {
                self.seeking =
                    self.session.as_ref().map(|session| Seeking::search(session, target, direction))
            }

            Copy(form) => self.copy_selection(form),
            CopyResult => {
                self.copy_text(|session| copy::result(session, session.output.choices.clone()))
            }
            CopyAnswer(chain) => self.copy_text(|session| copy::answer(session, &chain)),
            CopyReport => {
                self.copied =
                    self.session.as_ref().map(|session| session.report(&Destination::Clipboard));
                self.remark =
                    Some("Copied the report as Markdown, without cookies or credentials.".into());
            }
            SaveReport(path) => self.save_report(&path),
            CopyFix(fix) => {
                self.copied = Some(fix);
                self.remark = Some("Copied the fix.".into());
            }

            SetChoices(choices) => self.with_session(|session| session.set_choices(choices)),
            RuleOn(chain, ruling) => self.with_session(|session| {
                session.decide(ruling, |decisions| decisions.rule(&chain, ruling))
            }),
            Review(command) => self.review(command),
            SaveRecipe(path) => self.save_recipe(path),
            ReplayRecipe(path) => self.replay_recipe(&path),
            Retrace(direction) => self.with_session(|session| session.retrace(direction)),

            PrepareExport(preset) => self.prepare_export(preset),
            PrepareTableExport(table) => self.prepare_table_export(table),
            NameExport(path) => {
                self.with_session(|session| session.output.aim_at(Destination::File(path)))
            }
            ListChanges(is_on) => {
                self.exporting.iter_mut().for_each(|exporting| exporting.lists_changes = is_on)
            }
            Export(path) => self.start_export(path),
            CancelExport => self.close_export(None),
            SaveHandout(path, page) => self.save_handout(&path, &page),
            SaveExercises(path, made) => self.save_exercises(&path, &made),
            SavePicture(path, png) => _ = self.save_file("picture", &path, &png),

            SetSizeLimit(limit) => self.change_settings(|settings| settings.size_limit = limit),
            SetTheme(theme) => self.change_settings(|settings| settings.theme = theme),
            SetZoom(zoom) => self.change_settings(|settings| settings.zoom = zoom),
            RememberWindow(window) => {
                self.change_settings(|settings| settings.window = Some(window))
            }
            ClearRecent => self.change_settings(|settings| settings.recent.clear()),
            Notify(notice) => self.notice = notice,
            Remark(remark) => self.remark = Some(remark),
        }
    }

    fn save_report(&mut self, path: &Path) {
        let Some(session) = &self.session else { return };
        let report = session.report(&Destination::File(path.into()));
        let saved = write::save_about(
            &mut report.as_bytes(),
            path,
            session.source().origin().file().into_iter(),
        );
        let text = format!("Saved the report as {}.", path.display());
        self.notice =
            Some(saved.map_or_else(Notice::failure, |()| Notice { tone: Tone::Fine, text }));
    }

    fn with_session(&mut self, change: impl FnOnce(&mut Session)) {
        // Whatever is still being looked for, the user has moved on.
        self.seeking = None;
        if let Some(session) = &mut self.session {
            change(session);
        }
    }

    pub(super) fn reload(&mut self) {
        if let Some((path, step)) = self.reloadable_lesson() {
            self.load_lesson(path.clone(), step);
        } else if let Some(request) = self.reload_request() {
            self.start_opening(request.clone(), OnArrival::Reloads);
        }
    }

    fn close(&mut self) {
        if !std::mem::take(&mut self.shows_playground) {
            self.list(None);
            self.tour = None;
            self.switch_to(None);
        }
    }

    fn paste(&mut self, pasted: Pasted) {
        let supply = Supply::held(pasted.source(), Circumstances::default());
        self.switch_to(Some(Session::new(Supply { pasted: Some(pasted), ..supply })));
    }

    fn read_as(&mut self, charset: Charset) {
        if self.shows_names() {
            return self.read_names_as(charset);
        }
        let Some(session) = &mut self.session else { return };
        session.display.charted[0] = None;
        session.display.hides_characters = false;
        session.choose(Some(charset).filter(|&chosen| Some(chosen) != session.document().best));
        self.seeking = session.expectation.target().map(|word| Seeking::first(session, word));
    }

    fn expect(&mut self, word: String) {
        let Some(session) = &mut self.session else { return };
        self.seeking = None;
        if session.expect(word) {
            self.view = View::Issues;
        }
        // Or an export would use a reading that the list does not show.
        if let Some(charset) =
            session.expectation.better_reading(&session.decoding.readings, session.charset())
        {
            self.read_as(charset);
        }
    }

    fn go_to_issue(&mut self, direction: Direction, only: Option<Problem>) {
        let Some(session) = &self.session else { return };
        let from = session.cursor.selection.as_ref().map(Selection::span);
        let found = session.check.issues.neighbour(from, direction, only);
        match found.map(|symptom| (symptom.span, symptom.note(session.output.plan.reader()))) {
            Some((span, note)) => {
                self.apply(Command::Reveal(span));
                self.remark = Some(phrase::capitalised(&inert(&note)));
            }
            None => self.remark = Some("No issue has a place to go to.".into()),
        }
    }

    fn copy_selection(&mut self, form: CopyAs) {
        self.remark = self.session.as_ref().map(|session| match copy::selection(session, form) {
            Ok((text, remark)) => {
                self.copied = Some(text);
                remark
            }
            Err(reason) => reason,
        });
    }

    fn copy_text(&mut self, make: impl FnOnce(&Session) -> Result<(String, String), String>) {
        self.notice = self.session.as_ref().map(|session| match make(session) {
            Ok((result, text)) => {
                self.copied = Some(result);
                Notice { tone: Tone::Fine, text }
            }
            Err(reason) => Notice::failure(reason),
        });
    }
}
