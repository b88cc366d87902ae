//! Cutting a long name so that it can still be told from the others.

use std::ops::Range;

use unicode_segmentation::UnicodeSegmentation;

use super::Batch;
use crate::report::phrase;

/// In clusters. A longer word is kept or left out in parts.
const LONGEST_PIECE: usize = 14;

/// What tells a name from the others in its list.
#[derive(Clone, Default)]
pub(super) struct Distinction {
    /// Where others part from it, when all are read from their ends.
    pub offsets: Vec<usize>,
    /// Whether another is the very same, as two URLs are without their queries.
    pub has_twin: bool,
}

pub(super) fn distinctions(names: &[String]) -> Vec<Distinction> {
    let backwards = |place: usize| names[place].bytes().rev();
    let mut order: Vec<_> = (0..names.len()).collect();
    order.sort_by_cached_key(|&place| backwards(place).collect::<Vec<_>>());
    let mut found = vec![Distinction::default(); names.len()];
    for _ in ["those before it", "those after it"] {
        // The lengths of the endings that the current name shares with those that have been passed.
        let mut endings = Vec::new();
        for pair in order.windows(2) {
            let same = backwards(pair[0]).zip(backwards(pair[1])).take_while(|(a, b)| a == b);
            let shared = same.count();
            endings.retain(|&ending| ending < shared);
            endings.push(shared);
            let (name, own) = (&names[pair[1]], &mut found[pair[1]]);
            own.offsets
                .extend(endings.iter().filter_map(|ending| name.len().checked_sub(ending + 1)));
            own.has_twin |= *name == names[pair[0]];
        }
        order.reverse();
    }
    found
}

impl Batch {
    /// The name of the file at `place`, cut to fit `room`.
    pub fn fitted_name(&self, place: usize, room: f32, width: impl Fn(&str) -> f32) -> String {
        let (found, distinction) = (&self.files[place].found, &self.files[place].distinction);
        let full = &found.name;
        // A message is known by the start of its subject.
        if let Some(subject) = &found.subject {
            return format!("{subject} · {full}");
        }
        let name = full.strip_prefix("https://").or(full.strip_prefix("http://")).unwrap_or(full);
        let in_name = |at: &usize| at.checked_sub(full.len() - name.len());
        let differences: Vec<_> = distinction.offsets.iter().filter_map(in_name).collect();
        let number = distinction.has_twin.then(|| phrase::number(place as u64 + 1));
        let number = number.map(|number| format!(" (no. {number})")).unwrap_or_default();
        shortened(name, &differences, room - width(&number), width) + &number
    }
}

/// Each word with the sign that follows it.
fn pieces(name: &str) -> Vec<Range<usize>> {
    let (mut pieces, mut start, mut clusters) = (Vec::new(), 0, 0);
    for (at, cluster) in name.grapheme_indices(true) {
        let end = at + cluster.len();
        clusters += 1;
        let is_sign = !cluster.starts_with(char::is_alphanumeric);
        if is_sign || clusters == LONGEST_PIECE || end == name.len() {
            pieces.push(start..end);
            (start, clusters) = (end, 0);
        }
    }
    pieces
}

/// `name` within `room`: its last word, the words at its `differences`, and then as much of its end as fits.
fn shortened(name: &str, differences: &[usize], room: f32, width: impl Fn(&str) -> f32) -> String {
    // A URL can hold a whole picture.
    let start = name.ceil_char_boundary(name.len().saturating_sub(2_000));
    let name = &name[start..];
    if start == 0 && width(name) <= room {
        return name.into();
    }
    let (pieces, ellipsis) = (pieces(name), width("…"));
    let mut is_kept = vec![false; pieces.len()];
    let starts_gap =
        |is_kept: &[bool], piece: usize| !is_kept[piece] && (piece == 0 || is_kept[piece - 1]);
    let mut used = 0.0;
    let mut keep = |piece: usize| {
        if !std::mem::replace(&mut is_kept[piece], true) {
            let wanted = used + width(&name[pieces[piece].clone()]);
            let gaps = (0..pieces.len()).filter(|&piece| starts_gap(&is_kept, piece)).count();
            is_kept[piece] = wanted + gaps as f32 * ellipsis <= room;
            used = if is_kept[piece] { wanted } else { used };
        }
        is_kept[piece]
    };
    let differs = |&piece: &usize| {
        differences.iter().any(|at| pieces[piece].contains(&at.wrapping_sub(start)))
    };
    let all = 0..pieces.len();
    all.clone().next_back().into_iter().chain(all.clone().filter(differs)).for_each(|piece| {
        keep(piece);
    });
    all.clone().rev().all(keep);
    all.map(|piece| match is_kept[piece] {
        true => &name[pieces[piece].clone()],
        false if starts_gap(&is_kept, piece) => "…",
        false => "",
    })
    .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn cut(names: &[String], room: usize) -> Vec<String> {
        let width = |text: &str| text.chars().count() as f32;
        let cut =
            |(name, own): (&String, Distinction)| shortened(name, &own.offsets, room as f32, width);
        names.iter().zip(distinctions(names)).map(cut).collect()
    }

    #[test]
    fn a_name_that_fits_is_whole_and_a_longer_one_keeps_its_end() {
        let names = ["a/b.txt", "exports/of/the/year/März/orders.csv"].map(String::from);
        assert_eq!(cut(&names, 18), ["a/b.txt", "…März/orders.csv"]);
    }

    #[test]
    fn names_that_differ_in_two_folders_keep_both() {
        let mut names = Vec::new();
        for year in [2023, 2024] {
            for region in ["north", "south", "東京"] {
                names.push(format!("exports/{year}/by-region/{region}/monthly/all/customers.csv"));
            }
        }
        let cut = cut(&names, 28);
        assert_eq!(cut[0], "…2023/…north/…customers.csv");
        assert_eq!(cut.iter().collect::<std::collections::HashSet<_>>().len(), 6, "{cut:?}");
    }

    #[test]
    fn a_difference_inside_one_long_word_is_kept() {
        let names = ["甲", "乙"].map(|sign| format!("{0}{sign}{0}.txt", "顧客一覧".repeat(9)));
        let cut = cut(&names, 24);
        assert!(cut[0].contains('甲') && cut[1].contains('乙'), "{cut:?}");
        assert!(cut.iter().all(|name| name.chars().count() <= 24 && name.ends_with("txt")));
    }
}
