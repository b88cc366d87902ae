//! UTF-16 and UTF-32 without a BOM.

use std::collections::HashMap;

use super::sample::{Sample, count_bytes};
use crate::read::charset::Charset;
use crate::text::language;
use crate::text::unicode::{self, Look};

const JUDGED_BYTES: usize = 1 << 10;

pub(super) fn by_pattern(sample: &Sample) -> Option<Charset> {
    let head = sample.head();
    let head = &head[..head.len().min(JUDGED_BYTES)];
    // Hindi in UTF-16 can be all ASCII bytes, but then many of them are controls.
    let odd_bytes = count_bytes(head, |byte| matches!(byte, 0..=8 | 11 | 14..=0x1A | 0x1C..=0x1F));
    // Lines without a single NUL have 8-bit line ends, whatever separates their fields.
    let has_narrow_lines = !head.contains(&0) && memchr::memchr_iter(b'\n', head).nth(1).is_some();
    if odd_bytes == 0 || head.len() < 4 || has_narrow_lines {
        return None;
    }
    let wide = [Charset::UTF_16LE, Charset::UTF_16BE, Charset::UTF_32LE, Charset::UTF_32BE];
    let scored = wide
        .into_iter()
        .rev()
        .filter_map(|charset| Some((score(charset, head, odd_bytes)?, charset)));
    let mut scored: Vec<_> = scored.collect();
    let best = scored.iter().map(|&(score, _)| score).max()?;
    scored.retain(|&(score, _)| score + 20 >= best && (score > 100) == (best > 100));
    // Greek with its bytes swapped is Hangul, but no Korean.
    let cost =
        |charset: Charset| language::identify(&charset.decode(&head[..head.len().min(128)]).text).1;
    match scored[..] {
        [(_, only)] => Some(only),
        _ => scored
            .into_iter()
            .map(|(_, charset)| charset)
            .min_by(|&one, &other| cost(one).total_cmp(&cost(other))),
    }
}

/// The percentage of characters that show the rhythm, if the reading is believable at all.
fn score(charset: Charset, head: &[u8], odd_bytes: usize) -> Option<usize> {
    let text = charset.decode(head).text;
    let total = text.chars().count();
    let is_junk =
        |c| c == '\u{FFFD}' || unicode::look(c) == Look::Control || !unicode::is_assigned(c);
    if text.chars().filter(|&c| is_junk(c)).count() * 20 > total {
        return None;
    }
    if charset.code_unit() == 4 {
        return Some(101);
    }
    // Any two ASCII letters make an ideograph, so only Latin, an alphabet, kana or Hangul counts.
    let mut rows: HashMap<u32, usize> = HashMap::new();
    for c in text.chars() {
        let row = match u32::from(c) >> 8 {
            row @ (0..0x20 | 0x30) => row,
            0xAC..=0xD7 => 0xAC,
            _ => continue,
        };
        *rows.entry(row).or_default() += 1;
    }
    let latin = rows.remove(&0).unwrap_or(0);
    let share = (latin + rows.into_values().max().unwrap_or(0)) * 100 / total;
    let ideographs = text.chars().filter(|c| ('\u{4E00}'..='\u{9FFF}').contains(c)).count();
    let is_chinese = share >= 5 && ideographs * 2 > total && str::from_utf8(head).is_err();
    (odd_bytes * 50 >= total && (share >= 60 || is_chinese)).then_some(share)
}
