//! Making a lesson out of what the window shows.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{Inspector, Notice};
use crate::read::search::Direction;
use crate::report::verdict::Tone;
use crate::window::lesson::{self, Goal, Lesson, LessonStep, Pointed, Quiz, Scene};
use crate::write;

/// Those that name no step act on the current one.
#[derive(Clone, Debug)]
pub enum RecordingCommand {
    Show(bool),
    New,
    /// The lesson that is being played.
    EditPlayed,
    EditFile(PathBuf),
    /// Whether the unsaved lesson is to give way to the one that waits.
    GiveWay(bool),
    Rename(String),
    /// What is on show, after the current step.
    AddStep,
    /// Puts what is on show in place of what the step shows.
    Retake,
    GoToStep(usize),
    ChangeStep(Box<LessonStep>),
    MoveStep(Direction),
    RemoveStep,
    Undo,
    Play,
    Save(PathBuf),
}

pub struct Recording {
    pub lesson: Lesson,
    pub current: usize,
    /// Goes up with each new step, whose sentence then gets the keyboard.
    pub additions: u64,
    pub is_unsaved: bool,
    /// The lesson that takes over once the user has decided about this one.
    pub waiting: Option<Box<Recording>>,
    is_showing: bool,
    file: Option<PathBuf>,
    /// Its text when it was last opened or saved.
    saved: String,
    /// The steps before each change, and the current one.
    history: Vec<(Vec<LessonStep>, usize)>,
    /// Whether the last command changed the current step. A run of those is undone as one.
    is_rewording: bool,
}

impl Default for Recording {
    fn default() -> Self {
        Self::of(Lesson { title: "My lesson".into(), ..Lesson::default() }, None, 0)
    }
}

impl Recording {
    fn of(lesson: Lesson, file: Option<PathBuf>, current: usize) -> Self {
        let (additions, is_unsaved, waiting, is_showing, history, is_rewording) =
            Default::default();
        let saved = lesson.to_text();
        Self {
            lesson,
            current,
            additions,
            is_unsaved,
            waiting,
            is_showing,
            file,
            saved,
            history,
            is_rewording,
        }
    }

    pub fn step(&self) -> Option<&LessonStep> {
        self.lesson.steps.get(self.current)
    }

    pub fn can_undo(&self) -> bool {
        !self.history.is_empty()
    }

    /// Its file, if saving over that loses nothing: no comment, and no change made elsewhere.
    pub fn own_file(&self) -> Option<&Path> {
        let is_as_saved = |found: Lesson| !found.is_annotated && found.to_text() == self.saved;
        self.file.as_deref().filter(|path| lesson::load(path).is_ok_and(is_as_saved))
    }

    fn change_steps(&mut self, current: usize, change: impl FnOnce(&mut Vec<LessonStep>)) {
        self.history.push((self.lesson.steps.clone(), self.current));
        change(&mut self.lesson.steps);
        self.current = current.min(self.lesson.steps.len().saturating_sub(1));
    }

    fn undo(&mut self) {
        if let Some(before) = self.history.pop() {
            (self.lesson.steps, self.current) = before;
        }
    }

    /// A question that nobody could answer, or that answers itself.
    pub fn doubt(&self) -> Option<&'static str> {
        let step = self.step()?;
        let bytes = || step.sample.bytes(step.padding());
        match &step.question.as_ref()?.goal {
            Goal::Type { answer, .. } if answer.text().trim().is_empty() => {
                Some("Type the right answer.")
            }
            _ if matches!(
                step.scene,
                Scene::Issues | Scene::OriginalBytes | Scene::Clients | Scene::Playground
            ) =>
            {
                Some("This view explains the text, so see that it does not show the answer.")
            }
            Goal::Select(_) if step.say.has_facts() => {
                Some("In this kind of question, a fact is about all of the text.")
            }
            Goal::ReadAs(right) => {
                let shown = step.read_as.unwrap_or(step.sample.encoding);
                (shown.decode(&bytes()).text == right.decode(&bytes()).text).then_some(
                    "The step shows the answer. Pick a wrong encoding, then “Use this view”.",
                )
            }
            _ => None,
        }
    }
}

impl Inspector {
    /// The lesson that is being made, unless one is being played.
    pub fn shown_recording(&self) -> Option<&Recording> {
        Some(&self.recording)
            .filter(|recording| recording.is_showing && self.tour.is_none() && !self.is_presenting)
    }

    /// The one that is being played, or else the one that is being made.
    pub fn lesson_at_hand(&self) -> Result<Arc<Lesson>, String> {
        match &self.tour {
            Some(tour) => Ok(Arc::clone(&tour.lesson)),
            None => self.recording.lesson.reopened().map(Arc::new),
        }
    }

    /// Another name than its own, since Save asks for one only where that cannot be used.
    pub fn suggested_lesson_path(&self) -> PathBuf {
        match &self.recording.file {
            Some(file) => {
                let stem = file.file_stem().unwrap_or_default().to_string_lossy();
                file.with_file_name(format!("{stem}-edited.toml"))
            }
            None => self.suggested_path("lesson.toml"),
        }
    }

    pub(super) fn record(&mut self, command: RecordingCommand) {
        use RecordingCommand::*;
        let is_typed = matches!(command, Rename(_) | ChangeStep(_));
        let (recording, mut done) = (&mut self.recording, Ok(()));
        let (current, count) = (recording.current, recording.lesson.steps.len());
        let was_rewording =
            std::mem::replace(&mut recording.is_rewording, matches!(command, ChangeStep(_)));
        match command {
            Show(is_showing) => self.show_recording(is_showing),
            New => self.take_up(Recording::default()),
            EditPlayed => self.edit_played(),
            EditFile(path) => match lesson::load(&path) {
                Ok(lesson) => self.take_up(Recording::of(lesson, Some(path), 0)),
                Err(error) => done = Err(error.to_string()),
            },
            GiveWay(is_agreed) => {
                if let Some(waiting) = recording.waiting.take().filter(|_| is_agreed) {
                    recording.is_unsaved = false;
                    self.take_up(*waiting);
                }
            }
            Rename(title) => recording.lesson.title = title,
            AddStep => done = self.add_step(),
            Retake => done = self.retake(),
            GoToStep(place) => self.show_recorded(place),
            ChangeStep(step) => {
                if !was_rewording {
                    recording.history.push((recording.lesson.steps.clone(), current));
                }
                let is_restaged = recording.step().is_some_and(|old| old.scene != step.scene);
                recording
                    .lesson
                    .steps
                    .get_mut(current)
                    .into_iter()
                    .for_each(|old| old.clone_from(&step));
                if is_restaged {
                    self.show_recorded(current);
                }
            }
            MoveStep(direction) => {
                let other = current.wrapping_add_signed(if direction == Direction::Forward {
                    1
                } else {
                    -1
                });
                if other < count {
                    recording.change_steps(other, |steps| steps.swap(current, other));
                }
            }
            RemoveStep if count > 0 => {
                recording.change_steps(current, |steps| drop(steps.remove(current)));
                self.show_recorded(self.recording.current);
            }
            RemoveStep => {}
            Undo => {
                recording.undo();
                self.show_recorded(self.recording.current);
            }
            Play => {
                done = recording
                    .lesson
                    .reopened()
                    .map(|lesson| self.rehearse(Arc::new(lesson), current))
            }
            Save(path) => done = self.save_lesson(path),
        }
        if let Err(cause) = done {
            self.notice = Some(Notice::failure(cause));
        }
        let recording = &mut self.recording;
        recording.is_unsaved =
            !recording.lesson.steps.is_empty() && recording.lesson.to_text() != recording.saved;
        if is_typed {
            // "Saved" is no longer true.
            self.notice.take_if(|notice| notice.tone == Tone::Fine);
        }
    }

    fn show_recording(&mut self, is_showing: bool) {
        self.recording.is_showing = is_showing;
        if is_showing {
            self.is_presenting = false;
            self.leave_lesson();
        }
    }

    /// What is unsaved stays until the user has let it go.
    fn take_up(&mut self, next: Recording) {
        self.show_recording(true);
        if self.recording.is_unsaved {
            self.recording.waiting = Some(Box::new(next));
            return;
        }
        self.recording =
            Recording { is_showing: true, additions: self.recording.additions, ..next };
        self.show_recorded(self.recording.current);
        if let Some(file) = self.recording.file.clone() {
            self.release(&file);
        }
        if self.recording.file.is_some() && self.recording.lesson.is_annotated {
            let text = "This lesson's file has comments or unused samples, which saving leaves out. \
                        So Save will suggest another name.";
            self.notice = Some(Notice { tone: Tone::Neutral, text: text.into() });
        }
    }

    fn edit_played(&mut self) {
        match &self.tour {
            Some(tour) if !tour.is_rehearsal() => {
                let (lesson, file) = (Lesson::clone(&tour.lesson), tour.file().map(PathBuf::from));
                self.take_up(Recording::of(lesson, file, tour.index))
            }
            _ => self.show_recording(true),
        }
    }

    /// With the part that a question asks for selected, so that the step can be taken anew as it is.
    pub(super) fn show_recorded(&mut self, place: usize) {
        let Some(mut step) = self.recording.lesson.steps.get(place).cloned() else { return };
        if let Some(Quiz { goal: Goal::Select(part), .. }) = step.question.take() {
            step.select = Some(part);
        }
        self.recording.current = place;
        self.stage(&step);
    }

    fn add_step(&mut self) -> Result<(), String> {
        let step = self.on_show(&self.recording.lesson.steps, None);
        (self.recording.is_showing, self.is_presenting, self.notice) = (true, false, None);
        self.end_tour();
        let place = (self.recording.current + 1).min(self.recording.lesson.steps.len());
        self.keep(step, place, |steps, step| steps.insert(place, step))?;
        self.recording.additions += 1;
        Ok(())
    }

    fn retake(&mut self) -> Result<(), String> {
        let Some(old) = self.recording.step() else { return Ok(()) };
        let place = self.recording.current;
        let step = self.on_show(&self.recording.lesson.steps, Some(old));
        let step = step.and_then(|step| with_words_of(old, step));
        self.keep(step, place, |steps, step| steps[place] = step)?;
        (self.remark, self.notice) = (Some(format!("Step {} shows this view.", place + 1)), None);
        Ok(())
    }

    /// Changes nothing if the lesson would then not open.
    fn keep(
        &mut self,
        step: Result<LessonStep, String>,
        place: usize,
        put: impl FnOnce(&mut Vec<LessonStep>, LessonStep),
    ) -> Result<(), String> {
        let recording = &mut self.recording;
        let kept = step.and_then(|step| {
            recording.change_steps(place, |steps| put(steps, step));
            recording.lesson.reopened().inspect_err(|_| recording.undo())
        });
        kept.map(drop).map_err(|cause| format!("this cannot be a step: {cause}"))
    }

    fn save_lesson(&mut self, path: PathBuf) -> Result<(), String> {
        let lesson = &self.recording.lesson;
        let is_unanswerable = |step: &LessonStep| {
            let goal = step.question.as_ref().map(|question| &question.goal);
            matches!(goal, Some(Goal::Type { answer, .. }) if answer.text().trim().is_empty())
        };
        if let Some(index) = lesson.steps.iter().position(is_unanswerable) {
            return Err(format!(
                "the lesson cannot be saved: type the right answer for step {}",
                index + 1
            ));
        }
        lesson.reopened().map_err(|cause| format!("the lesson cannot be saved: {cause}"))?;
        let text = lesson.to_text();
        if self.save_file("lesson", &path, text.as_bytes()) {
            let recording = &mut self.recording;
            // What waits was read from that file before it was saved.
            let is_stale = |waiting: &Recording| {
                waiting.file.as_ref().is_some_and(|file| write::is_same_file(file, &path))
            };
            let waiting = recording.waiting.take().filter(|waiting| !is_stale(waiting));
            (recording.file, recording.saved, recording.is_unsaved) = (Some(path), text, false);
            if let Some(waiting) = waiting {
                let saved = self.notice.take();
                self.take_up(*waiting);
                self.notice = self.notice.take().or(saved);
            }
        }
        Ok(())
    }
}

/// `step` with the sentence, the pointer and the question of `old`, as far as they still fit.
fn with_words_of(old: &LessonStep, mut step: LessonStep) -> Result<LessonStep, String> {
    (step.say, step.question) = (old.say.clone(), old.question.clone());
    step.point = old.point.filter(|point| match point {
        Pointed::Client(_) => step.scene == Scene::Clients,
        _ => step.scene != Scene::Playground,
    });
    match step.question.as_mut().map(|question| &mut question.goal) {
        Some(Goal::Select(part)) => {
            *part =
                step.select.take().ok_or("its question asks for a part, so select that first")?
        }
        Some(Goal::Type { about, .. }) if *about == old.select => about.clone_from(&step.select),
        Some(Goal::Type { about, .. }) => {
            about.take_if(|part| step.sample.span_of(part, 0).is_none());
        }
        _ => {}
    }
    Ok(step)
}
