//! Turning what has been decided into edits of the XML.

use std::collections::BTreeMap;

use super::CellChanges;
use super::contents::{BookContents, Quote, StoredText};
use super::parts::{self, Parts, Replacements};
use super::results::{FormulaResults, ResultFate};
use super::strings;
use crate::read::container::xml::{XmlElement, each, elements};

pub(super) fn cells(contents: &BookContents, wanted: &CellChanges, parts: &mut Parts) {
    // For each shared string, and each text that it becomes: the cells' parts, and where they name it.
    let mut uses = BTreeMap::<usize, BTreeMap<Option<&str>, Vec<_>>>::new();
    for (spot, cell) in &contents.cells {
        let Some(part) = contents.sheets[spot.0].1 else { continue };
        let (xml, new) = (
            parts.xml(part),
            wanted.changes.get(spot).map(|entry| entry.change.after.text.as_str()),
        );
        let edits = match (&cell.text, new) {
            (StoredText::Shared(number, range), _) => {
                let places = uses.entry(*number).or_default().entry(new).or_default();
                places.extend(new.map(|_| (part, range.clone())));
                continue;
            }
            (_, None) => continue,
            (StoredText::Inline(_, runs), Some(new)) => strings::rewritten(xml, runs.clone(), new),
            (_, Some(new)) => each(xml, cell.whole.clone(), &["c"])
                .map(|element| (cell.whole.clone(), with_own_value(&element, new)))
                .collect(),
        };
        parts.edit(part, edits);
    }
    let (shared, strings) = &contents.shared;
    let mut added = Vec::new();
    for (number, uses) in uses {
        let Some((_, runs)) = strings.get(number) else { continue };
        // The first use keeps the string. Each other one gets a copy, with the same looks.
        for (order, (new, places)) in uses.into_iter().enumerate() {
            let Some(new) = new else { continue };
            if order == 0 {
                parts.edit(*shared, strings::rewritten(parts.xml(*shared), runs.clone(), new));
                continue;
            }
            let copied = &parts.xml(*shared)[runs.clone()];
            added.push(parts::replaced(copied, strings::rewritten(copied, 0..copied.len(), new)));
            for (part, range) in places {
                parts.edit(part, vec![(range, (strings.len() + added.len() - 1).to_string())]);
            }
        }
    }
    if let Some((_, last)) = strings.last().filter(|_| !added.is_empty()) {
        let xml = parts.xml(*shared);
        let edits = each(xml, 0..xml.len(), &["sst"]).flat_map(|list| {
            let prefix = list.prefix();
            let end = each(xml, list.inside.clone(), &["si"])
                .last()
                .map_or(last.end, |last| last.whole.end);
            let new = added.iter().map(|runs| format!("<{prefix}si>{runs}</{prefix}si>")).collect();
            let count = list
                .attribute_range("uniqueCount")
                .map(|range| (range, (strings.len() + added.len()).to_string()));
            count.into_iter().chain([(end..end, new)])
        });
        parts.edit(*shared, edits.collect());
    }
}

/// A number that the user has corrected stays a number.
fn with_own_value(cell: &XmlElement, text: &str) -> String {
    let prefix = cell.prefix();
    let is_number = cell.attribute("t").is_none_or(|kind| kind == "n") && !cell.inside.is_empty();
    match text.parse::<f64>().ok().filter(|number| is_number && number.is_finite()) {
        Some(number) => format!("{}<{prefix}v>{number}</{prefix}v></{prefix}c>", cell.retyped("n")),
        None => format!(
            "{}<{prefix}is>{}</{prefix}is></{prefix}c>",
            cell.retyped("inlineStr"),
            strings::text_element(&prefix, text)
        ),
    }
}

pub(super) fn quote(quote: &Quote, new: &str, parts: &mut Parts) {
    let written =
        if quote.is_attribute { strings::escaped_attribute(new) } else { strings::escaped(new) };
    parts.edit(quote.part, vec![(quote.range.clone(), written)]);
}

pub(super) fn results(contents: &BookContents, results: &FormulaResults, parts: &mut Parts) {
    for result in contents.readers.iter().flat_map(|reader| &reader.results) {
        let (Some(part), Some([whole, inside])) =
            (contents.sheets[result.spot.0].1, result.element.clone())
        else {
            continue;
        };
        match results.outcomes.get(&result.spot) {
            Some(ResultFate::Text(new)) => parts.edit(part, vec![(inside, strings::escaped(new))]),
            Some(ResultFate::Stale) => parts.edit(part, vec![(whole, String::new())]),
            None => {}
        }
    }
}

/// What makes the workbook in `xml` ask to be calculated when it is opened.
pub(super) fn recalculation(xml: &str) -> Replacements {
    // In the order that the standard gives them.
    let names = &["sheets", "functionGroups", "externalReferences", "definedNames", "calcPr"];
    let last = elements(xml, 0..xml.len(), names).max_by_key(|(which, _)| *which);
    let edit = last.map(|(which, last)| match names[which] {
        "calcPr" => last.setting("fullCalcOnLoad", "1"),
        _ => (
            last.whole.end..last.whole.end,
            format!("<{}calcPr fullCalcOnLoad=\"1\"/>", last.prefix()),
        ),
    });
    edit.into_iter().collect()
}
