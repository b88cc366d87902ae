//! A lesson being played: each step sets up the inspector, which the learner is then free to use.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use icu_properties::props::GeneralCategory;

use super::command::LessonCommand;
use super::{Command, Inspector, Notice, Session, View, facts};
use crate::identify::detect::Reading;
use crate::read::charset::Charset;
use crate::read::search::Direction;
use crate::read::source::Source;
use crate::text::unicode::general_category;
use crate::window::lesson::{
    self, Caption, Goal, Lesson, LessonStep, Pointed, SamplePart, Scene, Sentence,
};

/// How many readings a class is shown at a time.
pub const CHOICES: usize = 5;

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
    /// It is being made.
    Recording,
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
            Home::File(_) | Home::Recording => None,
        }
    }

    pub(super) fn is_rehearsal(&self) -> bool {
        matches!(self.home, Home::Recording)
    }

    pub(super) fn file(&self) -> Option<&Path> {
        if let Home::File(path) = &self.home { Some(path) } else { None }
    }

    pub(super) fn goal(&self) -> Option<&Goal> {
        self.step().question.as_ref().map(|question| &question.goal)
    }

    fn fill(&mut self, session: &Session) {
        let step = self.step();
        let fill = |sentence: &Sentence, about: &Option<SamplePart>| {
            let about = about.as_ref().and_then(|part| step.sample.span_of(part, self.padding));
            let whole = session.source().whole();
            sentence
                .filled(|fact| facts::value(fact, session, about.unwrap_or(whole).within(whole)))
        };
        let answer = match self.goal() {
            Some(Goal::Type { answer, about, .. }) => fill(answer, about).to_string(),
            Some(Goal::ReadAs(charset)) => charset.to_string(),
            Some(Goal::Select(part)) => match part.text().chars().count() {
                1 => part.text().chars().map(crate::text::unicode::name).collect(),
                _ => part.text().into(),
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

impl Session {
    /// During a question, puts its choices first, in an order that does not tell which is right.
    pub fn arrange_choices<T>(&self, ranked: &mut [T], reading: impl Fn(&T) -> &Reading) {
        if self.display.is_quizzed {
            let needed = self.display.quizzed.iter().flatten();
            ranked.sort_by_key(|item| {
                !needed.clone().any(|own| reading(item).charsets.contains(own))
            });
            let choices = ranked.len().min(CHOICES);
            ranked[..choices].sort_by_key(|item| reading(item).charsets[0]);
        }
    }
}

impl Inspector {
    /// The lesson, unless the learner has opened something else since its step was set up.
    pub fn tour_on_path(&self) -> Option<&Tour> {
        self.tour.as_ref().filter(|tour| tour.opening == self.openings)
    }

    /// Whether the view would explain what an open question asks, and is not the step's own.
    pub fn is_view_withheld(&self) -> bool {
        let own = self
            .tour_on_path()
            .filter(|tour| tour.has_open_question())
            .map(|tour| tour.step().scene);
        match self.view {
            View::Issues => own.is_some_and(|own| own != Scene::Issues),
            View::Clients => own.is_some_and(|own| own != Scene::Clients),
            _ => false,
        }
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
            Ok(lesson) => {
                self.begin(Tour::new(Arc::new(lesson), Home::File(path.clone())), index);
                self.release(&path);
            }
            Err(error) => {
                (self.notice, self.failed_lesson) = (Some(Notice::failure(error)), Some(path))
            }
        }
    }

    /// Closes a lesson's file if it was open as a text, since nothing is saved over an open input.
    pub(super) fn release(&mut self, file: &Path) {
        self.previous.take_if(|left| {
            let is_same = |own| same_file::is_same_file(own, file).unwrap_or(false);
            left.fixable_file().is_some_and(is_same) && !left.output.is_unsaved()
        });
    }

    /// Plays a lesson that has no file yet.
    pub fn rehearse(&mut self, lesson: Arc<Lesson>, index: usize) {
        self.tour = Some(Tour::new(lesson, Home::Recording));
        self.set_up_step(index);
    }

    /// What is on show stays.
    pub(super) fn end_tour(&mut self) -> Option<Tour> {
        let tour = self.tour.take()?;
        if let Some(Session { display, .. }) = &mut self.session {
            (display.hides_characters, display.is_quizzed) = (false, false);
        }
        Some(tour)
    }

    /// After a rehearsal, the making goes on at the same step.
    pub(super) fn leave_lesson(&mut self) {
        if let Some(tour) = self.end_tour().filter(Tour::is_rehearsal) {
            self.show_recorded(tour.index);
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
            (LessonCommand::Leave, _) => self.leave_lesson(),
            (_, None) => {}
        }
    }

    fn set_up_step(&mut self, index: usize) {
        let Some(mut tour) = self.tour.take() else { return };
        (tour.index, tour.answered) = (index.min(tour.lesson.steps.len() - 1), Answered::NotYet);
        tour.padding = tour.step().padding();
        self.stage(tour.step());
        if let Some(session) = &mut self.session {
            session.display.is_quizzed = tour.step().question.is_some();
            if let Some(&Goal::ReadAs(right)) = tour.goal() {
                session.display.quizzed = [Some(session.charset()), Some(right)];
            }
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
        tour.step().selection(padding).into_iter().for_each(|span| session.reveal(span));
        tour.fill(session);
    }

    fn show_answer(&mut self) {
        let Some(tour) = self.tour_on_path() else { return };
        let shown = |part: &SamplePart| tour.step().sample.span_of(part, tour.padding);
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
        let has_tried = match tour.goal() {
            Some(Goal::ReadAs(_)) => first_reading != Some(session.charset()),
            Some(Goal::Select(_)) => {
                !session.selected().is_empty()
                    && Some(session.selected()) != tour.step().selection(tour.padding)
            }
            _ => false,
        };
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

/// The digits of each script come in runs of ten, from its zero.
fn with_ascii_digits(text: &str) -> String {
    let is_digit = |c: &char| general_category(*c) == GeneralCategory::DecimalNumber;
    let plain = |c: char| {
        let before = ('\0'..c).rev().take_while(is_digit).count() as u32;
        char::from_digit(before % 10, 10).filter(|_| is_digit(&c)).unwrap_or(c)
    };
    text.chars().map(plain).collect()
}

/// Whether what a learner `typed` is the `right` answer, give or take its spelling.
fn means(typed: &str, right: &str) -> bool {
    const NUMBERS: [&str; 11] =
        ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"];
    let plain = |text: &str| {
        let text = with_ascii_digits(text.trim().trim_end_matches('.')).to_lowercase();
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
        assert!(means("٢", "2 bytes") && means("१०", "10") && !means("٣", "2"));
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
