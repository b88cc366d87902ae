//! A lesson, or the current view, as a page to print.

mod columns;
mod figure;

use std::sync::Arc;

use super::lesson::{Caption, Goal, Lesson};
use super::state::{Command, Inspector, LessonCommand, Tour};
use crate::report::html::escape;
use crate::report::paper::{self, visible};
use crate::report::phrase;

/// Each is worked out while the window waits.
const MOST_STEPS: usize = 200;
/// How many bytes a figure lines up.
const BYTES_OF_A_STEP: u64 = 96;
const BYTES_OF_A_VIEW: u64 = 1 << 10;

const STYLE: &str = "
.step { border-top: .5pt solid #777; margin-top: 4mm; padding-top: 2mm; break-inside: avoid; }
.caption { font-size: 12pt; break-after: avoid; }
.text { border: .5pt solid #777; padding: 2mm 3mm; margin: 2mm 0; white-space: pre-wrap; unicode-bidi: plaintext; tab-size: 4; }
.grid { margin: 2mm 0; }
.grid mark, .text mark { background: none; color: inherit; font-weight: bold; text-decoration: underline; }
.aligned { table-layout: fixed; margin: 2.5mm 0; break-inside: avoid; }
.aligned th { font: 8pt/1.1 system-ui, sans-serif; text-align: end; padding: 0 2mm 0 0; }
.aligned th small { display: block; font-size: 7pt; }
.aligned td { height: 6.5mm; padding: 0; text-align: center; white-space: nowrap; border: .5pt solid #aaa; }
.aligned .hex td { font-size: 9pt; height: 5mm; }
.aligned td.gap { border: 0; }
.aligned td.changed { border: .75pt solid; background: #e8eefb; }
.aligned td.guessed, .aligned td.lost { border: 1pt dashed; }
.aligned td.selected { border: 2pt solid; font-weight: bold; }
.aligned td.limit { border-left: 3pt double; }";

pub fn of_lesson(lesson: Arc<Lesson>) -> Result<String, String> {
    if lesson.steps.len() > MOST_STEPS {
        return Err(format!("a handout holds at most {MOST_STEPS} steps"));
    }
    let mut body = sentence("h1", "", &Caption::plain(&lesson.title));
    if !lesson.summary.is_empty() {
        body += &sentence("p", "", &Caption::plain(&lesson.summary));
    }
    // The steps are played out of sight, so that the page has what the class sees.
    let mut inspector = Inspector::default();
    inspector.rehearse(Arc::clone(&lesson), 0);
    for index in 0..lesson.steps.len() {
        inspector.apply(Command::Lesson(LessonCommand::GoToStep(index)));
        inspector.poll();
        while inspector.activity.is_some() {
            std::thread::yield_now();
            inspector.poll();
        }
        let Some(tour) = &inspector.tour else { break };
        let said = sentence("p", &format!("<b>{}.</b> ", index + 1), &tour.said);
        let (figure, question) = (figure::of(&inspector, BYTES_OF_A_STEP), question(tour));
        body += &format!("<section class=\"step\">\n{said}{figure}{question}</section>\n");
    }
    Ok(paper::page(&lesson.title, STYLE, &body))
}

pub fn of_view(inspector: &Inspector) -> String {
    let (session, tour) = (inspector.shown(), inspector.tour_on_path());
    let title = match (tour, session) {
        (Some(tour), _) => tour.lesson.title.clone(),
        // Not all of a URL, which can hold a token.
        (None, Some(session)) => match session.source().origin().file_name() {
            Some(name) => name.display().to_string(),
            None => "A text and its bytes".into(),
        },
        (None, None) => "Playground".into(),
    };
    let reading = session.map(|session| {
        let size = phrase::count(session.source().len(), "byte");
        Caption::plain(&format!("{size}, read as {}.", session.charset()))
    });
    let said = tour.map(|tour| tour.said.clone()).or(reading);
    let body = [
        sentence("h1", "", &Caption::plain(&title)),
        said.map(|said| sentence("p", "", &said)).unwrap_or_default(),
        figure::of(inspector, BYTES_OF_A_VIEW),
        tour.map(question).unwrap_or_default(),
    ];
    paper::page(&title, STYLE, &body.concat())
}

/// An element `tag` that starts with the markup `lead`.
fn sentence(tag: &str, lead: &str, caption: &Caption) -> String {
    let part = |(words, value): &(String, String)| match value.is_empty() {
        true => escape(words),
        false => format!("{}<bdi>{}</bdi>", escape(words), visible(value)),
    };
    let parts: String = caption.0.iter().map(part).collect();
    let direction = if caption.is_right_to_left() { "rtl" } else { "ltr" };
    let class = if lead.is_empty() { "" } else { " class=\"caption\"" };
    format!("<{tag}{class} dir=\"{direction}\">{lead}{parts}</{tag}>\n")
}

/// Room for the answer, which the page must not have. A hint is for the window, so it stays out.
fn question(tour: &Tour) -> String {
    match tour.step().question.as_ref().map(|question| &question.goal) {
        Some(_) if !tour.has_open_question() => String::new(),
        Some(Goal::Select(_)) => "<p class=\"note\">Circle your answer.</p>\n".into(),
        Some(_) => "<p class=\"blank\">Your answer:</p>\n".into(),
        None => String::new(),
    }
}
