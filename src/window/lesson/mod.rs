//! Lessons as data: samples, and steps that say something about them. `docs/lessons.md` has the format.

mod caption;
mod draft;
mod file;
mod sentence;
mod specimen;
#[cfg(test)]
mod tests;

use std::io::Read;
use std::ops::RangeInclusive;
use std::path::Path;
use std::sync::{Arc, LazyLock};

pub use caption::Caption;
pub use file::{LONGEST_HINT, LONGEST_SAMPLE, LONGEST_SENTENCE, LONGEST_TITLE, Mistake};
pub use sentence::{Fact, Sentence};
pub use specimen::{SamplePart, Specimen};

use crate::base::span::Span;
use crate::read::charset::Charset;
use crate::report::phrase;

pub const LONGEST_FILE: u64 = 256 << 10;

#[derive(Clone, Debug, Default)]
pub struct Lesson {
    pub title: String,
    pub summary: String,
    /// Empty only while the lesson is being made.
    pub steps: Vec<LessonStep>,
    /// Whether its file has comments or unused samples, which are not kept here.
    pub is_annotated: bool,
}

/// Everything that is on show, so that steps can be taken in any order.
#[derive(Clone, Debug, PartialEq)]
pub struct LessonStep {
    pub say: Sentence,
    pub sample: Arc<Specimen>,
    pub scene: Scene,
    pub read_as: Option<Charset>,
    pub pin: Option<Charset>,
    pub select: Option<SamplePart>,
    pub point: Option<Pointed>,
    pub slider: Option<Slider>,
    pub question: Option<Quiz>,
}

impl LessonStep {
    pub fn new(sample: Arc<Specimen>, scene: Scene) -> Self {
        let (say, read_as, pin, select, point, slider, question) = Default::default();
        Self { say, sample, scene, read_as, pin, select, point, slider, question }
    }

    /// That with which the step starts.
    pub fn padding(&self) -> u16 {
        self.slider.as_ref().map_or(0, |slider| slider.start)
    }

    pub fn selection(&self, padding: u16) -> Option<Span> {
        self.sample.span_of(self.select.as_ref()?, padding)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Deserialize, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Scene {
    #[default]
    Bytes,
    BytesAlone,
    OriginalBytes,
    Page,
    Text,
    Table,
    TableExported,
    TableInExcel,
    TableInExcelWithoutBom,
    /// Lessons of formats 1 and 2 may have the names of the two views that it replaces.
    #[serde(alias = "repair", alias = "findings")]
    Issues,
    Clients,
    Chart,
    Playground,
}

/// A part of the window.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pointed {
    Verdict,
    Encodings,
    Evidence,
    Character,
    /// By its key.
    Client(&'static str),
}

impl Pointed {
    pub const PANELS: [Self; 4] = [Self::Verdict, Self::Encodings, Self::Evidence, Self::Character];

    /// As a file has it.
    pub fn key(self) -> String {
        match self {
            Self::Verdict => "verdict".into(),
            Self::Encodings => "encodings".into(),
            Self::Evidence => "evidence".into(),
            Self::Character => "character".into(),
            Self::Client(key) => format!("client:{key}"),
        }
    }
}

/// Sets how many bytes stand for `{padding}` in the sample.
#[derive(Clone, Debug, PartialEq)]
pub struct Slider {
    pub label: String,
    pub range: RangeInclusive<u16>,
    pub start: u16,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Quiz {
    pub goal: Goal,
    pub hint: Option<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Goal {
    /// The facts in `answer` are `about` this part of the sample.
    Type {
        answer: Sentence,
        about: Option<SamplePart>,
        also: Vec<String>,
    },
    ReadAs(Charset),
    Select(SamplePart),
}

pub fn bundled() -> &'static [Arc<Lesson>] {
    const FILES: [&str; 7] = [
        include_str!("../../../assets/lessons/1-characters.toml"),
        include_str!("../../../assets/lessons/2-mojibake.toml"),
        include_str!("../../../assets/lessons/3-loss.toml"),
        include_str!("../../../assets/lessons/4-who-decides.toml"),
        include_str!("../../../assets/lessons/5-clients.toml"),
        include_str!("../../../assets/lessons/6-spreadsheets.toml"),
        include_str!("../../../assets/lessons/7-look-alikes.toml"),
    ];
    static LESSONS: LazyLock<Vec<Arc<Lesson>>> = LazyLock::new(|| {
        FILES.map(|text| Arc::new(file::parse(text).expect("the tests play every lesson"))).into()
    });
    &LESSONS
}

#[derive(Debug, thiserror::Error)]
pub enum LoadError {
    #[error("cannot read the lesson {name}: {cause}")]
    Unreadable { name: String, cause: String },
    #[error("the lesson {name} has a mistake on line {}: {}", .mistake.line, .mistake.message)]
    Mistaken { name: String, mistake: Mistake },
}

/// Whether `text` has the outline of a lesson, though it may have a mistake.
pub fn is_meant_as_one(text: &str) -> bool {
    let has = |start| text.lines().any(|line| line.trim_start().starts_with(start));
    // A manual can quote a lesson.
    !has("```") && (has("[[steps]]") || has("steps = [")) && (has("[samples") || has("samples"))
}

pub fn load(path: &Path) -> Result<Lesson, LoadError> {
    let name = path.display().to_string();
    let bytes = match read(path) {
        Ok(bytes) => bytes,
        Err(cause) => return Err(LoadError::Unreadable { name, cause }),
    };
    let text = str::from_utf8(&bytes).map_err(|error| {
        let message = "this is not UTF-8. Save the file as UTF-8, or export it with Mojiscope";
        Mistake::at(&bytes, error.valid_up_to(), message.into())
    });
    let parsed = text.and_then(|text| file::parse(text.trim_start_matches('\u{FEFF}')));
    parsed.map_err(|mistake| LoadError::Mistaken { name, mistake })
}

fn read(path: &Path) -> Result<Vec<u8>, String> {
    // Opening a pipe would freeze the window.
    if !std::fs::metadata(path).map_err(|error| phrase::cause(&error))?.is_file() {
        return Err("it is not a plain file".into());
    }
    let mut bytes = Vec::new();
    std::fs::File::open(path)
        .and_then(|file| file.take(LONGEST_FILE + 1).read_to_end(&mut bytes))
        .map_err(|error| phrase::cause(&error))?;
    match bytes.len() as u64 > LONGEST_FILE {
        true => Err(format!("a lesson has at most {}", phrase::size(LONGEST_FILE))),
        false => Ok(bytes),
    }
}
