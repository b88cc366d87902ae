//! Repairing many strings, and telling what happened to one.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fmt;

use crate::base::job;
use crate::repair::{self, ColumnEvidence, Layer, Outcome};

/// How many values a thread takes at a time.
const BATCH: usize = 512;

/// The `text` of [`explain()`], which is far quicker to find alone.
///
/// ```
/// assert_eq!(mojiscope::repaired("cafÃ©"), "café");
/// assert_eq!(mojiscope::repaired("MAÇÃ"), "MAÇÃ");
/// ```
pub fn repaired(text: &str) -> Cow<'_, str> {
    repair::sure_result(text).map_or(text.into(), Cow::Owned)
}

/// Repairs a column, whose values are evidence about each other, as an export does.
///
/// ```
/// let column = mojiscope::repair_all(&["Ìîñêâà", "Íîâîñèáèðñê", "Åêàòåðèíáóðã", "Óôà", "42"]);
/// assert_eq!(column[3..], ["Уфа", "42"]);
/// ```
pub fn repair_all<T: AsRef<str> + Sync>(values: &[T]) -> Vec<Cow<'_, str>> {
    let texts = values.iter().map(T::as_ref).take_while(|_| !job::is_cancelled());
    let evidence = ColumnEvidence::of(texts);
    let batches = job::map_in_parallel(&Vec::from_iter(values.chunks(BATCH)), |batch| {
        let texts = batch.iter().map(T::as_ref).take_while(|_| !job::is_cancelled());
        Vec::from_iter(texts.map(|text| evidence.sure_result(text)))
    });
    let results = values.iter().zip(batches.into_iter().flatten());
    results.map(|(old, new)| new.map_or(old.as_ref().into(), Cow::Owned)).collect()
}

/// What happened to a text, as `mojiscope repair --jsonl` answers. It displays as a sentence.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Explained {
    /// The input itself, except where a repair is sure. U+FFFD marks each lost character.
    pub text: String,
    /// Whether characters were lost before the text got here.
    pub lossy: bool,
    /// The layers that were taken off, the latest first, such as `written_as` and `read_as`.
    pub steps: Vec<BTreeMap<String, String>>,
    /// Other results that are not sure, best first.
    pub suggestions: Vec<String>,
    sentence: String,
}

impl fmt::Display for Explained {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.sentence)
    }
}

/// Judges `text` as one value, each line of which is evidence for the others.
///
/// ```
/// let told = mojiscope::explain("cafÃ©");
/// assert_eq!((&*told.text, &*told.steps[0]["read_as"]), ("café", "windows-1252"));
/// assert!(told.to_string().starts_with("It was written as UTF-8"));
/// ```
pub fn explain(text: &str) -> Explained {
    let outcome = Outcome::of(text);
    let fields = |layer: &Layer| {
        serde_json::to_value(layer)
            .and_then(serde_json::from_value)
            .expect("a layer is stored as named strings")
    };
    Explained {
        sentence: outcome.sentence(),
        steps: outcome.steps.0.iter().map(fields).collect(),
        text: outcome.text,
        lossy: outcome.lossy,
        suggestions: outcome.suggestions,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::repair::Misreading;

    #[test]
    fn the_quick_repair_is_the_one_that_is_explained() {
        let clean =
            ["tea", "crème brûlée", "MAÇÃ", "Свежий хлеб", "焼きたてのパン", "a\nété\n", ""];
        let garbled = clean.map(|text| Misreading::CLASSIC.garble(text).unwrap());
        let others = [
            "Ñâåæèé õëåá êàæäîå óòðî",
            "cafã© crã¨me",
            "t\0e\0a\0s\0",
            "cafA\u{303}©",
            "Å koda",
            "daha geniþ ve þirin bir kýyý þehri",
        ];
        for text in garbled.iter().map(String::as_str).chain(clean).chain(others) {
            assert_eq!(repaired(text), explain(text).text);
        }
    }
}
