//! A lesson that is being recorded in the window.

use std::collections::BTreeMap;

use serde::Serialize;

use super::{Scene, Specimen, file};
use crate::read::charset::Charset;
use crate::repair::Misreading;

/// What is on show, apart from its caption.
pub struct Recorded {
    pub sample: Specimen,
    pub scene: Scene,
    pub read_as: Option<Charset>,
    pub pin: Option<Charset>,
    pub select: Option<String>,
}

/// Serialised, this is a lesson file.
#[derive(Clone, PartialEq, Serialize)]
pub struct LessonDraft {
    version: u32,
    pub title: String,
    samples: BTreeMap<String, DraftSample>,
    steps: Vec<DraftStep>,
}

#[derive(Clone, PartialEq, Serialize)]
struct DraftSample {
    text: String,
    encoding: Charset,
    header: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    garble: Vec<Misreading>,
}

#[derive(Clone, PartialEq, Serialize)]
struct DraftStep {
    sample: String,
    view: Scene,
    read_as: Option<Charset>,
    pin: Option<Charset>,
    select: Option<String>,
    say: String,
}

impl Default for LessonDraft {
    fn default() -> Self {
        Self {
            version: file::VERSION,
            title: "My lesson".into(),
            samples: BTreeMap::new(),
            steps: Vec::new(),
        }
    }
}

impl LessonDraft {
    pub fn captions(&self) -> impl ExactSizeIterator<Item = String> {
        self.steps.iter().map(|step| step.say.replace("{{", "{"))
    }

    /// Fails with the cause, if the result would not open as a lesson.
    pub fn add(
        &mut self,
        Recorded { sample, scene, read_as, pin, select }: Recorded,
        caption: &str,
    ) -> Result<(), String> {
        let Specimen { mut name, text, header, garble, encoding } = sample;
        let (table, mut longer) = (DraftSample { text, encoding, header, garble }, self.clone());
        if self.samples.get(&name).is_some_and(|other| *other != table) {
            let same =
                self.samples.iter().find(|(other, same)| other.ends_with(&name) && **same == table);
            let numbered = (2..)
                .map(|number| format!("{number}-{name}"))
                .find(|free| !self.samples.contains_key(free));
            name = same.map(|(same, _)| same.clone()).or(numbered).unwrap_or_default();
        }
        longer.samples.insert(name.clone(), table);
        longer.steps.push(DraftStep {
            sample: name,
            view: scene,
            read_as,
            pin,
            select,
            say: caption.trim().replace('{', "{{"),
        });
        file::parse(&longer.to_text()?).map_err(|mistake| mistake.message)?;
        *self = longer;
        Ok(())
    }

    pub fn remove(&mut self, place: usize) {
        if place < self.steps.len() {
            self.steps.remove(place);
        }
        self.samples.retain(|name, _| self.steps.iter().any(|step| step.sample == *name));
    }

    pub fn to_text(&self) -> Result<String, String> {
        toml::to_string(self).map_err(|error| error.to_string())
    }
}
