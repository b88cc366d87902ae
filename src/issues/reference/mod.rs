//! Another copy of a text, from which lost letters come back as answers.

mod lines;
mod loss;
mod rows;
mod values;

use std::collections::BTreeMap;
use std::sync::Arc;

use serde_json::Value as Json;
use values::HeldValues;

use crate::base::job::Progress;
use crate::identify::detect::NotText;
use crate::identify::evidence::Media;
use crate::identify::request::{Contents, Opened, Request};
use crate::issues::members::Members;
use crate::issues::{
    Choices, Corrector, Destination, Filling, Fillings, Format, FoundText, Plan, Purpose, Refusal,
    Stop,
};
use crate::read::source::Origin;
use crate::text::unicode::clean::Steps;

/// Cheap to clone.
#[derive(Clone)]
pub struct OtherCopy {
    pub origin: Origin,
    /// A container has several, and a page or a list of records is also held as a table.
    texts: Arc<[HeldValues]>,
}

impl OtherCopy {
    pub fn open(request: &Request, progress: &Progress) -> Result<Self, Stop> {
        let mut texts = Vec::new();
        add(request, progress, &mut texts)?;
        let origin = texts.first().map(|text| {
            text.origin.file().map_or(text.origin.clone(), |file| Origin::File(file.into()))
        });
        let origin = origin.ok_or(Refusal::NotText(NotText::Unknown))?;
        Ok(Self { origin, texts: texts.into() })
    }

    /// What it has for each value of `plan` that has lost letters.
    pub fn fillings(&self, plan: &Plan, progress: &Progress) -> Result<Fillings, Stop> {
        self.fillings_beyond(&Fillings::new(), plan, progress)
    }

    /// Without the values that are `settled`, whose losses say nothing about this copy.
    pub fn fillings_beyond(
        &self,
        settled: &Fillings,
        plan: &Plan,
        progress: &Progress,
    ) -> Result<Fillings, Stop> {
        let (own, mut fillings) = (HeldValues::of(plan, None, progress)?, BTreeMap::new());
        let is_table = |text: &HeldValues| text.header_row.is_some();
        let has_same_form = self.texts.iter().any(|text| is_table(text) == is_table(&own));
        let usable =
            self.texts.iter().filter(|text| !has_same_form || is_table(text) == is_table(&own));
        for other in usable.take_while(|_| own.damaged().next().is_some()) {
            progress.report(0, 1)?;
            let pair = if is_table(&own) && is_table(other) { rows::pair } else { lines::pair };
            let mut pairings = pair(&own, other);
            pairings.retain(|pairing| {
                own.all[pairing.index].damaged_at.is_none_or(|start| !settled.contains_key(&start))
            });
            let shows_loss = pairings.iter().any(|pairing| {
                pairing.is_sure && !loss::may_be_typed(own.text(pairing.index), &pairing.texts[0].0)
            });
            for pairing in pairings {
                let (before, start) = (own.text(pairing.index), own.all[pairing.index].damaged_at);
                let found = pairing.texts.into_iter().filter(|(text, _)| text != before);
                let found: Vec<_> = found
                    .map(|(text, index)| FoundText {
                        text,
                        origin: other.origin.clone(),
                        place: other.place(index),
                    })
                    .collect();
                let Some(start) = start.filter(|_| !found.is_empty()) else { continue };
                // Only a table can show that it has the row.
                let lacks_row = is_table(&own)
                    && !is_table(other)
                    && own.all.iter().take(99).any(|own| own.column > 0);
                let (place, is_sure) =
                    (own.place(pairing.index), pairing.is_sure && shows_loss && !lacks_row);
                let new = Filling { before: before.into(), place, found, is_sure };
                let merged = match fillings.remove(&start) {
                    Some(known) => new.joined_to(known),
                    None => new,
                };
                fillings.insert(start, merged);
            }
        }
        Ok(fillings)
    }
}

fn add(request: &Request, progress: &Progress, texts: &mut Vec<HeldValues>) -> Result<(), Stop> {
    let container = match request.contents(progress)? {
        Contents::Text(input) => {
            return add_text(request.open_input(input, progress)?, progress, texts);
        }
        Contents::Members(container) => container,
    };
    let (mut failure, before) = (None, texts.len());
    Members::of(container, request, progress).each(progress, |member| {
        failure = add(&member.request, progress, texts).err().or(failure.take());
        true
    })?;
    // Pictures and the like lie beside the texts.
    failure.filter(|_| texts.len() == before).map_or(Ok(()), Err)
}

fn add_text(opened: Opened, progress: &Progress, texts: &mut Vec<HeldValues>) -> Result<(), Stop> {
    opened.not_text().map(Refusal::NotText).map_or(Ok(()), Err)?;
    let held = |format| {
        let choices =
            Choices { format: Some(format), ..Choices::default() }.cleaning_only(Steps::default());
        let plan = Plan::new(opened.clone(), choices, Destination::Undecided);
        HeldValues::of(&plan, Some(&Corrector::new(&plan, Purpose::Export)), progress)
    };
    texts.push(held(Format::Text)?);
    if opened.document.is_page() {
        texts.push(held(Format::Csv)?);
    } else if opened.document.ladder.media == Media::Json {
        texts.extend(records(&opened));
    }
    Ok(())
}

/// A list of JSON objects as a table, with a column for each member of the first.
fn records(opened: &Opened) -> Option<HeldValues> {
    let text = opened.reader.text(crate::issues::text_span(&opened.reader)).text;
    let all: Vec<Json> =
        serde_json::Deserializer::from_str(&text).into_iter().map_while(Result::ok).collect();
    let list = match &all[..] {
        [Json::Array(list)] => list,
        [Json::Object(wrapper)] => {
            wrapper.values().filter_map(Json::as_array).max_by_key(|own| own.len())?
        }
        _ => &all,
    };
    let names: Vec<_> = list.first()?.as_object()?.keys().collect();
    let mut table = HeldValues::new(opened.reader.source().origin().clone(), Some(0));
    (0..).zip(&names).for_each(|(column, name)| _ = table.push("", name, 1, [0, column]));
    for (row, record) in (1..).zip(list) {
        for (column, name) in (0..).zip(&names) {
            let cell = &record[name.as_str()];
            let text = cell.as_str().map_or_else(|| cell.to_string(), Into::into);
            table.push("", &text, row.into(), [row, column]);
        }
    }
    Some(table)
}
