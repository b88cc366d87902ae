//! Reading a lesson's TOML, with the line of each mistake.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::Deserialize;
use toml::Spanned;
use toml_parser::lexer::TokenKind;

use super::sentence::{charset, client};
use super::specimen::PADDING;
use super::{
    Goal, Lesson, LessonStep, Pointed, Quiz, SamplePart, Scene, Sentence, Slider, Specimen,
};
use crate::read::charset::Charset;
use crate::repair::Misreading;
use crate::report::phrase;
use crate::window::playground::{self, LONGEST_TEXT, MOST_LAYERS, WrittenBytes};

/// Each version has only added to the one before.
pub(super) const VERSION: u32 = 3;
/// In characters, so that what a step says leaves room for what it shows.
pub const LONGEST_SENTENCE: usize = 400;
pub const LONGEST_HINT: usize = 200;
pub const LONGEST_TITLE: usize = 80;
pub const LONGEST_SAMPLE: usize = 2_000;
const MOST_PADDING: u16 = 2_000;

#[derive(Debug)]
pub struct Mistake {
    pub line: usize,
    pub message: String,
}

impl Mistake {
    pub(super) fn at(file: &[u8], offset: usize, message: String) -> Self {
        let line = 1 + file.iter().take(offset).filter(|&&byte| byte == b'\n').count();
        Self { line, message }
    }
}

/// An offset in the file, and what is wrong there.
type Checked<T> = Result<T, (usize, String)>;
type Text = Spanned<String>;

#[derive(Deserialize)]
struct LessonVersion {
    version: Spanned<u32>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct LessonFile {
    #[serde(rename = "version")]
    _version: u32,
    title: Text,
    #[serde(default)]
    summary: String,
    samples: BTreeMap<String, SampleTable>,
    steps: Spanned<Vec<Spanned<StepTable>>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct SampleTable {
    text: Text,
    encoding: Option<Text>,
    header: Option<String>,
    garble: Option<Spanned<Vec<LayerTable>>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct LayerTable {
    written_as: Text,
    read_as: Text,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct StepTable {
    say: Text,
    sample: Option<Text>,
    view: Option<Scene>,
    read_as: Option<Text>,
    pin: Option<Text>,
    select: Option<Spanned<SamplePart>>,
    point: Option<Text>,
    slider: Option<Spanned<SliderTable>>,
    question: Option<Spanned<QuestionTable>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct SliderTable {
    label: Text,
    from: u16,
    to: u16,
    start: Option<u16>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct QuestionTable {
    answer: Option<Text>,
    about: Option<Spanned<SamplePart>>,
    #[serde(default)]
    also: Vec<String>,
    read_as: Option<Text>,
    select: Option<Spanned<SamplePart>>,
    hint: Option<Text>,
}

pub(super) fn parse(text: &str) -> Result<Lesson, Mistake> {
    // A sample must not depend on the editor that the lesson was saved with.
    let text = text.replace("\r\n", "\n");
    lesson(&text).map_err(|(offset, message)| Mistake::at(text.as_bytes(), offset, message))
}

fn table<T: serde::de::DeserializeOwned>(text: &str) -> Checked<T> {
    toml::from_str(text).map_err(|error| {
        let message = error.message().replace("field", "key").replace("variant", "view");
        (error.span().map_or(0, |span| span.start), message)
    })
}

fn check<S, T>(value: &Spanned<S>, read: impl FnOnce(&S) -> Result<T, String>) -> Checked<T> {
    read(value.get_ref()).map_err(|message| (value.span().start, message))
}

fn optional<S, T>(
    value: &Option<Spanned<S>>,
    read: impl FnOnce(&S) -> Result<T, String>,
) -> Checked<Option<T>> {
    value.as_ref().map(|value| check(value, read)).transpose()
}

fn require(is_met: bool, otherwise: impl Into<String>) -> Result<(), String> {
    if is_met { Ok(()) } else { Err(otherwise.into()) }
}

fn at_most(longest: usize) -> impl Fn(&String) -> Result<String, String> {
    move |text| {
        let limit = phrase::number(longest as u64);
        require(
            text.chars().count() <= longest,
            format!("this can have at most {limit} characters"),
        )?;
        Ok(text.clone())
    }
}

fn sentence(text: &Text) -> Checked<Sentence> {
    check(text, |text| Sentence::parse(at_most(LONGEST_SENTENCE)(text)?.trim()))
}

fn writable(name: &Text) -> Checked<Charset> {
    check(name, |name| {
        let found = charset(name)?;
        require(
            playground::can_write(found),
            format!("Mojiscope reads {found}, but cannot write it"),
        )?;
        Ok(found)
    })
}

fn lesson(text: &str) -> Checked<Lesson> {
    // The version comes first: a newer lesson's keys would look like mistakes.
    check(&table::<LessonVersion>(text)?.version, |&version| {
        require(
            (1..=VERSION).contains(&version),
            format!("this Mojiscope reads lessons up to version {VERSION}, not {version}"),
        )
    })?;
    let file: LessonFile = table(text)?;
    let mut samples = BTreeMap::new();
    for (name, table) in &file.samples {
        samples.insert(name.as_str(), Arc::new(sample(name, table)?));
    }
    check(&file.steps, |steps| require(!steps.is_empty(), "a lesson needs a step"))?;
    let mut steps = Vec::new();
    for table in file.steps.get_ref() {
        steps.push(step(table, &samples, steps.last())?);
    }
    let is_annotated =
        samples.keys().any(|name| steps.iter().all(|step: &LessonStep| step.sample.name != *name))
            || toml_parser::Source::new(text).lex().any(|token| token.kind() == TokenKind::Comment);
    let title = check(&file.title, at_most(LONGEST_TITLE))?;
    Ok(Lesson { title, summary: file.summary, steps, is_annotated })
}

fn sample(name: &str, table: &SampleTable) -> Checked<Specimen> {
    optional(&table.garble, |layers| {
        require(layers.len() <= MOST_LAYERS, format!("a sample has at most {MOST_LAYERS} layers"))
    })?;
    let layer = |layer: &LayerTable| {
        let read_as = check(&layer.read_as, |name| charset(name))?;
        Ok(Misreading { written_as: writable(&layer.written_as)?, read_as })
    };
    let sample = Specimen {
        name: name.into(),
        text: check(&table.text, at_most(LONGEST_SAMPLE))?,
        header: table.header.clone(),
        garble: table
            .garble
            .iter()
            .flat_map(Spanned::get_ref)
            .map(layer)
            .collect::<Checked<_>>()?,
        encoding: table.encoding.as_ref().map_or(Ok(Charset::UTF_8), writable)?,
    };
    check(&table.text, |text| {
        let unheld = WrittenBytes::of(&sample.garbled(text.clone()), sample.encoding).unheld();
        unheld.chars().next().map_or(Ok(()), |c| {
            Err(format!("{} cannot hold “{c}”. To lose it on purpose, use garble", sample.encoding))
        })
    })?;
    Ok(sample)
}

/// The sample and the view carry over from the step `before`.
fn step(
    spanned: &Spanned<StepTable>,
    samples: &BTreeMap<&str, Arc<Specimen>>,
    before: Option<&LessonStep>,
) -> Checked<LessonStep> {
    let table = spanned.get_ref();
    let named = optional(&table.sample, |name| {
        samples.get(name.as_str()).ok_or_else(|| {
            let known = samples.keys().copied().collect::<Vec<_>>().join(", ");
            format!("there is no sample “{name}”. This lesson has {known}")
        })
    })?;
    let sample = check(spanned, |_| {
        Ok(named.or(before.map(|step| &step.sample)).ok_or("the first step must name a sample")?)
    })?;
    let scene = table.view.or(before.map(|step| step.scene)).unwrap_or_default();
    let step = LessonStep {
        say: sentence(&table.say)?,
        sample: Arc::clone(sample),
        scene,
        read_as: optional(&table.read_as, |name| charset(name))?,
        pin: optional(&table.pin, |name| charset(name))?,
        select: part(&table.select, sample)?,
        point: optional(&table.point, |name| pointed(name, scene))?,
        slider: table.slider.as_ref().map(|table| slider(table, sample)).transpose()?,
        question: table.question.as_ref().map(|table| question(table, sample)).transpose()?,
    };
    check(spanned, |_| fits_scene(&step))?;
    Ok(step)
}

fn fits_scene(step: &LessonStep) -> Result<(), String> {
    match step.scene {
        Scene::Playground => {
            let is_short = step.sample.text.chars().count() <= LONGEST_TEXT;
            require(is_short, format!("the playground takes at most {LONGEST_TEXT} characters"))?;
            require(!step.sample.garble.is_empty(), "the playground needs a sample with garble")
        }
        Scene::Chart => require(
            step.read_as.iter().chain(&step.pin).all(|charset| charset.is_single_byte()),
            "the chart shows only encodings with one byte to a character",
        ),
        _ => Ok(()),
    }
}

fn part(text: &Option<Spanned<SamplePart>>, sample: &Specimen) -> Checked<Option<SamplePart>> {
    optional(text, |part| {
        let is_there = sample.span_of(part, 0).is_some();
        let often = if part.occurrence() > 1 { " that often" } else { "" };
        require(
            is_there,
            format!("“{}” is not in the text of the sample {}{often}", part.text(), sample.name),
        )?;
        Ok(part.clone())
    })
}

fn pointed(name: &str, scene: Scene) -> Result<Pointed, String> {
    require(scene != Scene::Playground, "the playground has no panel to point at")?;
    Ok(match name {
        _ if let Some(panel) = Pointed::PANELS.into_iter().find(|panel| panel.key() == name) => {
            panel
        }
        _ if let Some(key) = name.strip_prefix("client:") => {
            require(scene == Scene::Clients, "to point at a client, set view = \"clients\"")?;
            Pointed::Client(client(key)?)
        }
        _ => {
            return Err(format!(
                "a step cannot point at “{name}”, only at verdict, encodings, evidence, character or client:NAME"
            ));
        }
    })
}

fn slider(table: &Spanned<SliderTable>, sample: &Specimen) -> Checked<Slider> {
    let label = check(&table.get_ref().label, at_most(LONGEST_TITLE))?;
    check(table, |table| {
        let (range, start) = (table.from..=table.to, table.start.unwrap_or(table.from));
        require(sample.text.contains(PADDING), format!("a slider needs {PADDING} in its sample"))?;
        require(table.to <= MOST_PADDING, format!("a slider goes up to {MOST_PADDING} at most"))?;
        require(range.contains(&start), "a slider needs from ≤ start ≤ to")?;
        Ok(Slider { label, range, start })
    })
}

fn question(spanned: &Spanned<QuestionTable>, sample: &Specimen) -> Checked<Quiz> {
    let table = spanned.get_ref();
    let (about, also) = (part(&table.about, sample)?, table.also.clone());
    let answer = table.answer.as_ref().map(sentence).transpose()?;
    let mut goals = [
        answer.map(|answer| Goal::Type { answer, about, also }),
        optional(&table.read_as, |name| charset(name))?.map(Goal::ReadAs),
        part(&table.select, sample)?.map(Goal::Select),
    ]
    .into_iter()
    .flatten();
    let goal = check(spanned, |_| match (goals.next(), goals.next()) {
        (Some(goal), None) => Ok(goal),
        _ => Err("a question needs just one of answer, read_as and select".into()),
    })?;
    Ok(Quiz { goal, hint: optional(&table.hint, at_most(LONGEST_HINT))? })
}
