//! A lesson being played: each step sets up the inspector, which the learner is then free to use.

use std::path::PathBuf;
use std::sync::Arc;

use super::command::LessonCommand;
use super::{Command, Inspector, Notice, Session, TableMode, View, facts};
use crate::read::charset::Charset;
use crate::read::search::Direction;
use crate::read::source::Source;
use crate::window::lesson::{self, Caption, Goal, Lesson, LessonStep, Pointed, Scene, Sentence};
use crate::window::playground::Playground;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Answered {
    #[default]
    NotYet,
    Wrong,
    Right,
    Shown,
}

enum Home {
    Bundled(usize),
    File(PathBuf),
}

/// A lesson file that has been opened as any other file.
pub struct LessonOffer {
    pub path: PathBuf,
    /// The error is what keeps it from starting.
    pub found: Result<(), String>,
}

pub struct Tour {
    pub lesson: Arc<Lesson>,
    pub index: usize,
    /// What the step says, with its facts as they were when it was set up.
    pub said: Caption,
    /// The same for the answer to its question.
    pub answer: String,
    pub answered: Answered,
    pub padding: u16,
    /// The inspector's `openings` that holds the step's sample.
    pub opening: u64,
    home: Home,
    /// Whether the facts wait for the scan.
    is_unfilled: bool,
}

impl Tour {
    fn new(lesson: Arc<Lesson>, home: Home) -> Self {
        let (said, answer, answered) = Default::default();
        Self {
            lesson,
            index: 0,
            said,
            answer,
            answered,
            padding: 0,
            opening: 0,
            home,
            is_unfilled: true,
        }
    }

    pub fn step(&self) -> &LessonStep {
        &self.lesson.steps[self.index]
    }

    /// Whether a step with the same sample `has` something, for which all of them then keep room.
    pub fn sample_ever(&self, has: impl Fn(&LessonStep) -> bool) -> bool {
        self.lesson
            .steps
            .iter()
            .any(|step| Arc::ptr_eq(&step.sample, &self.step().sample) && has(step))
    }

    pub fn is_at_end(&self) -> bool {
        self.index + 1 == self.lesson.steps.len()
    }

    pub fn has_open_question(&self) -> bool {
        self.step().question.is_some()
            && matches!(self.answered, Answered::NotYet | Answered::Wrong)
    }

    pub fn next_lesson(&self) -> Option<usize> {
        match self.home {
            Home::Bundled(number) => {
                Some(number + 1).filter(|&next| next < lesson::bundled().len())
            }
            Home::File(_) => None,
        }
    }

    pub(super) fn goal(&self) -> Option<&Goal> {
        self.step().question.as_ref().map(|question| &question.goal)
    }

    fn fill(&mut self, session: &Session) {
        let step = self.step();
        let fill = |sentence: &Sentence, about: &Option<String>| {
            let about = about.as_ref().and_then(|part| step.sample.span_of(part, self.padding));
            let whole = session.source().whole();
            sentence
                .filled(|fact| facts::value(fact, session, about.unwrap_or(whole).within(whole)))
        };
        let answer = match self.goal() {
            Some(Goal::Type { answer, about, .. }) => fill(answer, about).to_string(),
            Some(Goal::ReadAs(charset)) => charset.to_string(),
            Some(Goal::Select(part)) => match part.chars().count() {
                1 => part.chars().map(crate::text::unicode::name).collect(),
                _ => part.clone(),
            },
            None => String::new(),
        };
        (self.said, self.answer) = (fill(&step.say, &step.select), answer);
        self.is_unfilled = !session.check.issues.is_complete;
    }

    fn is_reached(&self, session: &Session) -> bool {
        match self.goal() {
            Some(&Goal::ReadAs(charset)) => {
                session.document().sample.reads_alike(charset, session.charset())
            }
            Some(Goal::Select(part)) => {
                self.step().sample.span_of(part, self.padding) == Some(session.selected())
            }
            _ => false,
        }
    }
}

impl Inspector {
    /// The lesson, unless the learner has opened something else since its step was set up.
    pub fn tour_on_path(&self) -> Option<&Tour> {
        self.tour.as_ref().filter(|tour| tour.opening == self.openings)
    }

    pub fn pointed(&self) -> Option<Pointed> {
        self.tour_on_path()?.step().point
    }

    /// After the last step comes the next lesson. Before a class, an answer is a step of its own.
    pub fn step_towards(&self, direction: Direction) -> Option<LessonCommand> {
        let tour = self.tour.as_ref()?;
        let has_open_question = self.tour_on_path().is_some_and(Tour::has_open_question);
        Some(match direction {
            Direction::Backward => LessonCommand::GoToStep(tour.index.checked_sub(1)?),
            _ if self.is_presenting && has_open_question => LessonCommand::ShowAnswer,
            _ if tour.is_at_end() => {
                tour.next_lesson().map_or(LessonCommand::Leave, LessonCommand::Start)
            }
            _ => LessonCommand::GoToStep(tour.index + 1),
        })
    }

    /// The lesson file that Reload reads, and the step to come back to.
    pub fn reloadable_lesson(&self) -> Option<(&PathBuf, usize)> {
        match self.tour_on_path() {
            Some(Tour { home: Home::File(path), index, .. })
                if self.failed_lesson.as_ref().is_none_or(|failed| failed == path) =>
            {
                Some((path, *index))
            }
            _ => Some((self.failed_lesson.as_ref()?, 0)),
        }
    }

    pub(super) fn offer_lesson(&mut self) {
        self.offered_lesson = self.session.as_ref().and_then(|session| {
            let (path, whole) = (session.fixable_file()?, session.source().whole());
            let is_lesson = whole.len() <= lesson::LONGEST_FILE
                && lesson::is_meant_as_one(&session.reader().text(whole).text);
            let found = is_lesson.then(|| lesson::load(path))?;
            let found = found.map(drop).map_err(|error| Notice::failure(error).text);
            Some(LessonOffer { path: path.into(), found })
        });
    }

    pub(super) fn load_lesson(&mut self, path: PathBuf, index: usize) {
        match lesson::load(&path) {
            Ok(lesson) => self.begin(Tour::new(Arc::new(lesson), Home::File(path)), index),
            Err(error) => {
                (self.notice, self.failed_lesson) = (Some(Notice::failure(error)), Some(path))
            }
        }
    }

    fn begin(&mut self, tour: Tour, index: usize) {
        (self.tour, self.batch) = (Some(tour), None);
        self.set_up_step(index);
    }

    pub(super) fn follow(&mut self, command: LessonCommand) {
        match (command, self.tour.as_mut()) {
            (LessonCommand::Start(number), _) => match lesson::bundled().get(number) {
                Some(lesson) => self.begin(Tour::new(Arc::clone(lesson), Home::Bundled(number)), 0),
                None => {
                    let cause =
                        format!("the lessons are numbered 1 to {}", lesson::bundled().len());
                    self.notice = Some(Notice::failure(cause));
                }
            },
            (LessonCommand::Load(path), _) => self.load_lesson(path, 0),
            // Coming back to a step keeps what the learner typed into its playground.
            (LessonCommand::GoToStep(index), Some(tour)) if index == tour.index => {
                let typed = self.playground.clone();
                self.set_up_step(index);
                self.playground = typed;
            }
            (LessonCommand::GoToStep(index), _) => self.set_up_step(index),
            (LessonCommand::Slide(padding), _) => self.slide(padding),
            (LessonCommand::Answer(typed), Some(tour)) => {
                let Some(Goal::Type { also, .. }) = tour.goal() else { return };
                let is_right = also.iter().chain([&tour.answer]).any(|right| means(&typed, right));
                tour.answered = if is_right { Answered::Right } else { Answered::Wrong };
            }
            (LessonCommand::ShowAnswer, _) => self.show_answer(),
            (LessonCommand::Leave, _) => {
                self.tour = None;
                if let Some(Session { display, .. }) = &mut self.session {
                    (display.hides_characters, display.is_quizzed) = (false, false);
                }
            }
            (_, None) => {}
        }
    }

    fn set_up_step(&mut self, index: usize) {
        let Some(mut tour) = self.tour.take() else { return };
        (tour.index, tour.answered) = (index.min(tour.lesson.steps.len() - 1), Answered::NotYet);
        tour.padding = tour.step().slider.as_ref().map_or(0, |slider| slider.start);
        let (step, sample) = (tour.step(), &tour.step().sample);
        self.open_sample(&sample.name, sample.bytes(tour.padding), sample.header.as_deref());
        step.read_as.into_iter().for_each(|charset| self.apply(Command::ReadAs(charset)));
        self.apply(Command::Pin(step.pin));
        let (view, table_mode) = staging(step.scene);
        (self.view, self.shows_playground) = (view, step.scene == Scene::Playground);
        if self.shows_playground {
            self.playground = Playground::new(sample.text.clone(), sample.garble.clone());
        }
        if let Some(session) = &mut self.session {
            (session.supply.is_from_lesson, session.display.table_mode) = (true, table_mode);
            session.display.hides_characters = step.scene == Scene::BytesAlone;
            session.display.is_quizzed = step.question.is_some();
            session.display.shows_stored = step.scene != Scene::OriginalBytes;
            select(session, &tour);
            tour.fill(session);
        }
        tour.opening = self.openings;
        self.tour = Some(tour);
    }

    fn slide(&mut self, padding: u16) {
        let on_path = self.tour.as_mut().filter(|tour| tour.opening == self.openings);
        let (Some(tour), Some(session)) = (on_path, &mut self.session) else { return };
        tour.padding = padding;
        let (origin, bytes) =
            (session.source().origin().clone(), tour.step().sample.bytes(padding));
        session.replace_held(Source::from_bytes(origin, bytes));
        select(session, tour);
        tour.fill(session);
    }

    fn show_answer(&mut self) {
        let Some(tour) = self.tour_on_path() else { return };
        let shown = |part: &String| tour.step().sample.span_of(part, tour.padding);
        let command = match tour.goal() {
            Some(&Goal::ReadAs(charset)) => Some(Command::ReadAs(charset)),
            Some(Goal::Select(part) | Goal::Type { about: Some(part), .. }) => {
                shown(part).map(Command::Reveal)
            }
            _ => None,
        };
        command.into_iter().for_each(|command| self.apply(command));
        self.tour.iter_mut().for_each(|tour| tour.answered = Answered::Shown);
    }

    pub(super) fn poll_tour(&mut self) {
        let on_path = self.tour.as_mut().filter(|tour| tour.opening == self.openings);
        let (Some(tour), Some(session)) = (on_path, &mut self.session) else { return };
        if tour.is_unfilled && session.check.issues.is_complete {
            tour.fill(session);
        }
        let first_reading = tour.step().read_as.or(session.document().best);
        let has_tried = matches!(tour.goal(), Some(Goal::ReadAs(_)))
            && first_reading != Some(session.charset());
        if tour.has_open_question() && tour.is_reached(session) {
            tour.answered = Answered::Right;
        } else if tour.has_open_question() && has_tried {
            tour.answered = Answered::Wrong;
        }
        if session.display.is_quizzed && !tour.has_open_question() {
            (session.display.hides_characters, session.display.is_quizzed) = (false, false);
        }
    }
}

fn select(session: &mut Session, tour: &Tour) {
    let step = tour.step();
    if let Some(span) =
        step.select.as_ref().and_then(|part| step.sample.span_of(part, tour.padding))
    {
        session.reveal(span);
    }
}

fn staging(scene: Scene) -> (View, TableMode) {
    match scene {
        Scene::Bytes | Scene::BytesAlone | Scene::OriginalBytes | Scene::Playground => {
            (View::Bytes, TableMode::Source)
        }
        Scene::Page => (View::Page, TableMode::Source),
        Scene::Text => (View::Text, TableMode::Source),
        Scene::Table => (View::Table, TableMode::Source),
        Scene::TableExported => (View::Table, TableMode::Exported),
        Scene::TableInExcel => (View::Table, TableMode::Excel),
        Scene::TableInExcelWithoutBom => (View::Table, TableMode::ExcelWithoutBom),
        Scene::Issues => (View::Issues, TableMode::Source),
        Scene::Clients => (View::Clients, TableMode::Source),
        Scene::Chart => (View::Chart, TableMode::Source),
    }
}

/// Whether what a learner `typed` is the `right` answer, give or take its spelling.
fn means(typed: &str, right: &str) -> bool {
    const NUMBERS: [&str; 11] =
        ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"];
    let plain = |text: &str| {
        let text = text.trim().trim_end_matches('.').to_lowercase();
        let words = text
            .split_whitespace()
            .filter(|word| !["byte", "character"].contains(&word.trim_end_matches('s')));
        let word = |word: &str| match NUMBERS.iter().position(|number| *number == word) {
            Some(number) => number.to_string(),
            None => word.trim_start_matches("u+").trim_start_matches("0x").to_owned(),
        };
        words.map(word).collect::<String>()
    };
    // A bare number can be a code page too, as 437 is.
    let encoding = Charset::for_name(right).ok().filter(|_| right.contains(char::is_alphabetic));
    plain(typed) == plain(right)
        || encoding.is_some() && Charset::for_name(typed.trim()).ok() == encoding
}

#[cfg(test)]
mod tests {
    use super::means;

    #[test]
    fn an_answer_may_be_spelt_as_people_do() {
        for (typed, right) in [
            ("4", "4 bytes"),
            ("Four bytes.", "4 bytes"),
            ("c3a9", "C3 A9"),
            ("00e9", "U+00E9"),
            ("cp1252", "windows-1252"),
        ] {
            assert!(means(typed, right), "{typed}");
        }
        for (typed, right) in
            [("", "4 bytes"), ("14", "4 bytes"), ("02134", "2134"), ("latin1", "windows-1252")]
        {
            assert!(!means(typed, right), "{typed}");
        }
    }
}
