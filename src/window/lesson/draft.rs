//! Writing a lesson as the TOML that `file` reads.

use std::collections::BTreeMap;

use serde::Serialize;

use super::{Goal, LONGEST_FILE, Lesson, LessonStep, Quiz, SamplePart, Scene, Specimen, file};
use crate::read::charset::Charset;
use crate::repair::Misreading;
use crate::report::phrase;

#[derive(Serialize)]
struct DraftFile<'a> {
    version: u32,
    title: &'a str,
    #[serde(skip_serializing_if = "str::is_empty")]
    summary: &'a str,
    samples: BTreeMap<&'a str, DraftSample<'a>>,
    steps: Vec<DraftStep<'a>>,
}

#[derive(Serialize)]
struct DraftSample<'a> {
    text: &'a str,
    encoding: Charset,
    header: Option<&'a str>,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    garble: &'a [Misreading],
}

#[derive(Serialize)]
struct DraftStep<'a> {
    sample: &'a str,
    view: Scene,
    read_as: Option<Charset>,
    pin: Option<Charset>,
    select: Option<&'a SamplePart>,
    point: Option<String>,
    say: String,
    slider: Option<DraftSlider<'a>>,
    question: Option<DraftQuestion<'a>>,
}

#[derive(Serialize)]
struct DraftSlider<'a> {
    label: &'a str,
    from: u16,
    to: u16,
    start: u16,
}

#[derive(Default, Serialize)]
struct DraftQuestion<'a> {
    answer: Option<String>,
    about: Option<&'a SamplePart>,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    also: &'a [String],
    read_as: Option<Charset>,
    select: Option<&'a SamplePart>,
    hint: Option<&'a str>,
}

impl Lesson {
    pub fn to_text(&self) -> String {
        let samples = self.steps.iter().map(|step| {
            let Specimen { name, text, header, garble, encoding } = &*step.sample;
            (&**name, DraftSample { text, encoding: *encoding, header: header.as_deref(), garble })
        });
        let file = DraftFile {
            version: file::VERSION,
            title: &self.title,
            summary: &self.summary,
            samples: samples.collect(),
            steps: self.steps.iter().map(step).collect(),
        };
        toml::to_string(&file).expect("TOML has strings, numbers and tables")
    }

    /// The lesson as it would open from its file, or why it would not.
    pub fn reopened(&self) -> Result<Self, String> {
        let text = self.to_text();
        if text.len() as u64 > LONGEST_FILE {
            return Err(format!("a lesson has at most {}", phrase::size(LONGEST_FILE)));
        }
        file::parse(&text).map_err(|mistake| mistake.message)
    }
}

fn step(step: &LessonStep) -> DraftStep<'_> {
    DraftStep {
        sample: &step.sample.name,
        view: step.scene,
        read_as: step.read_as,
        pin: step.pin,
        select: step.select.as_ref(),
        point: step.point.map(|point| point.key()),
        say: step.say.written(),
        slider: step.slider.as_ref().map(|slider| DraftSlider {
            label: &slider.label,
            from: *slider.range.start(),
            to: *slider.range.end(),
            start: slider.start,
        }),
        question: step.question.as_ref().map(question),
    }
}

fn question(quiz: &Quiz) -> DraftQuestion<'_> {
    let mut table = DraftQuestion { hint: quiz.hint.as_deref(), ..DraftQuestion::default() };
    match &quiz.goal {
        Goal::Type { answer, about, also } => {
            (table.answer, table.about, table.also) = (Some(answer.written()), about.as_ref(), also)
        }
        Goal::ReadAs(charset) => table.read_as = Some(*charset),
        Goal::Select(part) => table.select = Some(part),
    }
    table
}
