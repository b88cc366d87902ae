//! Where a long value can be cut without cutting a garbled character, an escape or a cluster.

use std::sync::LazyLock;

use regex::Regex;
use unicode_segmentation::UnicodeSegmentation;

use crate::text::mixups::UTF8_READERS;

/// In bytes: how far back a seam is looked for.
const REACH: usize = 4 << 10;
const LONGEST_ESCAPE: usize = 12;
/// In characters: how many places are tried in a text with no ASCII, and how much is read from each.
const TRIED_PLACES: usize = 48;
const PROBED: usize = 160;
const MOST_LAYERS: usize = 3;

/// An index near the end of `text`. It is more than 0 unless `text` is empty.
pub(super) fn near_end(text: &str) -> usize {
    let start = text.ceil_char_boundary(text.len().saturating_sub(REACH).max(text.len().min(1)));
    let tail = &text[start..];
    let found = before_plain_space(tail)
        .or_else(|| within_plain_ascii(tail))
        .or_else(|| before_escape(tail))
        .or_else(|| Some(tail.rfind(' ')? + 1))
        .or_else(|| between_characters(tail));
    start + found.unwrap_or(tail.len())
}

/// A space after anything else may have been the no-break space of a garbled character.
fn before_plain_space(text: &str) -> Option<usize> {
    let is_seam = |pair: &[u8]| pair[0].is_ascii_graphic() && pair[1] == b' ';
    Some(text.as_bytes().windows(2).rposition(is_seam)? + 1)
}

fn within_plain_ascii(text: &str) -> Option<usize> {
    let is_plain = |byte: &u8| byte.is_ascii_graphic() && !b"%&\\".contains(byte);
    let run =
        text.as_bytes().windows(LONGEST_ESCAPE + 1).rposition(|run| run.iter().all(is_plain))?;
    Some(run + LONGEST_ESCAPE)
}

fn before_escape(text: &str) -> Option<usize> {
    static OF_FIRST_BYTE: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?i-u)(%|\\x|\\u00)[c-f][0-9a-f]|&(#x[c-f][0-9a-f]|#19[4-9]|#2[0-4][0-9]|eth|[aeiouc](acute|grave|circ|tilde|uml|cedil|ring)|ntilde);").expect("the pattern is valid")
    });
    static OF_CHARACTER: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?i-u)&[a-z#][0-9a-z]+;|\\u[0-9a-ce-f]|\\ud[0-9ab]")
            .expect("the pattern is valid")
    });
    [&OF_FIRST_BYTE, &OF_CHARACTER]
        .iter()
        .find_map(|escape| Some(escape.find_iter(text).last()?.start()))
}

/// The place that starts a character in the most layers of misread UTF-8, and then a cluster.
fn between_characters(text: &str) -> Option<usize> {
    // The first cluster may have started earlier.
    let clusters: Vec<_> =
        text.grapheme_indices(true).skip(1).take(TRIED_PLACES).map(|(index, _)| index).collect();
    let merit = |&index: &usize| {
        let probe: String = text[index..].chars().take(PROBED).collect();
        (layers_from_start(&probe, MOST_LAYERS), clusters.contains(&index))
    };
    text.char_indices().take(TRIED_PLACES).map(|(index, _)| index).max_by_key(merit)
}

fn layers_from_start(text: &str, most: usize) -> usize {
    if most == 0 || text.is_ascii() {
        return 0;
    }
    let layers = UTF8_READERS.iter().filter_map(|(read_as, _)| {
        let bytes = read_as.bytes_behind(text)?;
        let inner = bytes.utf8_chunks().next()?.valid();
        // The probe may end inside a character.
        (inner.len() + 3 >= bytes.len()).then(|| 1 + layers_from_start(inner, most - 1))
    });
    layers.max().unwrap_or(0)
}

/// A longer value is taken in pieces, so that memory does not grow with it.
pub const LONGEST_WHOLE: usize = 96 << 10;

/// Short enough that no scrap is left over, which would have too little evidence of its own.
pub(super) const LONGEST_PIECE: usize = 64 << 10;

#[cfg(test)]
mod tests {
    use super::*;
    use crate::read::charset::named;
    use crate::text::misreading::misread;

    #[test]
    fn no_garbled_character_is_cut() {
        for text in ["Καλημέρα κόσμε ", "चायकॉफ़ी", "東京都の天気🍵", "é1"]
        {
            for layers in [&["cp1252"][..], &["mac_roman"], &["cp866"], &["cp1252", "cp1252"]] {
                let garble = |text: &str| {
                    layers.iter().fold(text.to_owned(), |text, name| misread(&text, named(name)))
                };
                let (garbled, letters) = (garble(&text.repeat(900)), text.chars().cycle());
                let whole: Vec<_> = (letters.take(900 * text.chars().count()))
                    .scan(0, |end, letter| {
                        *end += garble(&letter.to_string()).len();
                        Some(*end)
                    })
                    .collect();
                for short in 0..5 {
                    let seam = near_end(
                        &garbled[..garbled.floor_char_boundary(garbled.len() - 2 * short)],
                    );
                    assert!(whole.contains(&seam), "{text} through {layers:?}");
                }
            }
        }
    }

    #[test]
    fn no_escape_or_cluster_is_cut() {
        for unit in [
            "%D0%B4",
            "&Atilde;&copy;",
            "&#208;&#159;",
            "&eacute;",
            "\\ud83c\\udf75",
            "e\u{301}\u{323}",
        ] {
            let text = unit.repeat(3_000);
            assert_eq!(
                near_end(&text[..text.floor_char_boundary(text.len() - 1)]) % unit.len(),
                0,
                "{unit}"
            );
        }
    }
}
