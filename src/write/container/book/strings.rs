//! The strings in a workbook's XML, and writing other text into them.

use std::ops::Range;
use std::sync::LazyLock;

use regex::{Captures, Regex};
use similar::{Algorithm, DiffTag};

use crate::read::container::xml::{self, XmlElement, elements};

/// In characters: the runs of a longer string are not told apart.
const LONGEST_COMPARED: usize = 4_000;

/// Office writes a character that XML cannot hold as `_x0007_`.
pub(super) fn escaped(text: &str) -> String {
    let spell = |(index, c): (usize, char)| {
        let is_like_escape = c == '_'
            && text[index..].starts_with("_x")
            && text.as_bytes().get(index + 6) == Some(&b'_');
        let is_forbidden = c < ' ' && !"\t\n".contains(c) || matches!(c, '\u{FFFE}' | '\u{FFFF}');
        if is_like_escape || is_forbidden { format!("_x{:04X}_", u32::from(c)) } else { c.into() }
    };
    quick_xml::escape::partial_escape(text.char_indices().map(spell).collect::<String>())
        .into_owned()
}

/// For an attribute, in which a line break as it is would be read as a space.
pub(super) fn escaped_attribute(text: &str) -> String {
    let spellings = [("\"", "&quot;"), ("'", "&apos;"), ("\n", "_x000a_"), ("\t", "_x0009_")];
    spellings.iter().fold(escaped(text), |text, (sign, spelling)| text.replace(sign, spelling))
}

/// Undoes Office's own escapes.
pub(super) fn unescaped(text: &str) -> String {
    static ESCAPE: LazyLock<Regex> =
        LazyLock::new(|| Regex::new("_x([0-9A-Fa-f]{4})_").expect("the pattern is valid"));
    let spelled = |found: &Captures| {
        let code = u32::from_str_radix(&found[1], 16).ok().and_then(char::from_u32);
        code.map_or(found[0].to_owned(), String::from)
    };
    ESCAPE.replace_all(text, spelled).into_owned()
}

/// The text in a piece of `xml`, as a cell shows it.
pub(super) fn text(xml: &str) -> String {
    unescaped(&xml::text(xml))
}

/// That of the string in `part`, without its phonetic runs.
pub(super) fn string(xml: &str, part: Range<usize>) -> String {
    runs(xml, part).map(|run| text(&xml[run.inside])).collect()
}

fn runs(xml: &str, part: Range<usize>) -> impl Iterator<Item = XmlElement<'_>> {
    elements(xml, part, &["t", "rPh"]).filter(|(which, _)| *which == 0).map(|(_, run)| run)
}

pub(super) fn text_element(prefix: &str, text: &str) -> String {
    let space = if text.trim() == text { "" } else { " xml:space=\"preserve\"" };
    format!("<{prefix}t{space}>{}</{prefix}t>", escaped(text))
}

/// What has to stand in place of each run of the string in `part`, for it to be `new`. The runs keep
/// their looks, and phonetic ones their text.
pub(super) fn rewritten(xml: &str, part: Range<usize>, new: &str) -> Vec<(Range<usize>, String)> {
    let runs: Vec<_> = runs(xml, part).collect();
    let text = |run: &XmlElement| text(&xml[run.inside.clone()]).chars().collect::<Vec<_>>();
    let (olds, new): (Vec<_>, Vec<char>) = (runs.iter().map(text).collect(), new.chars().collect());
    let old = olds.concat();
    let is_compared = runs.len() > 1 && old.len().max(new.len()) <= LONGEST_COMPARED;
    let steps = if is_compared {
        similar::capture_diff_slices(Algorithm::Myers, &old, &new)
    } else {
        Vec::new()
    };
    let moved = |index: usize| match steps
        .iter()
        .map(|step| step.as_tag_tuple())
        .find(|(_, before, _)| before.contains(&index))
    {
        Some((DiffTag::Equal, before, after)) => after.start + index - before.start,
        Some((_, before, after)) if index == before.start => after.start,
        Some((_, _, after)) => after.end,
        None => new.len(),
    };
    let (mut passed, mut start) = (0, 0);
    let rewrite = |(run, own): (&XmlElement, &Vec<char>)| {
        passed += own.len();
        let end = moved(passed).max(start);
        let now = &new[std::mem::replace(&mut start, end)..end];
        (now != own)
            .then(|| (run.whole.clone(), text_element(&run.prefix(), &String::from_iter(now))))
    };
    runs.iter().zip(&olds).filter_map(rewrite).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_run_gets_its_own_part_and_a_phonetic_one_none() {
        let xml = "<x:r><x:t>thÃ© </x:t></x:r><x:r><x:t>&amp;</x:t></x:r><x:r><x:t>Ã©tÃ©</x:t></x:r><x:rPh><x:t>Ã©</x:t></x:rPh>";
        let new: Vec<_> = rewritten(xml, 0..xml.len(), "thé &été_x0041_")
            .into_iter()
            .map(|(_, new)| new)
            .collect();
        assert_eq!(new, ["<x:t xml:space=\"preserve\">thé </x:t>", "<x:t>été_x005F_x0041_</x:t>"]);
    }
}
