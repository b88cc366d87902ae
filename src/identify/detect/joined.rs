//! Texts in different legacy encodings, one after the other.
//!
//! Stretches of lines that do not read as the whole does bring up rival encodings. The cheapest way
//! through the lines, where each change of encoding costs, gives the parts. Neighbours stay apart
//! only if no one encoding reads both nearly as well.

use std::ops::Range;
use std::sync::Arc;

use super::excerpt::{Family, telling_words};
use super::scored::{Scored, lead_over};
use super::{Hints, Sample, legacy};
use crate::base::span::Span;
use crate::read::charset::{Charset, Region};
use crate::read::source::{Origin, Source};
use crate::text::language::{self, Language, Prepared, RoughCosts};

/// A source of twice this size is read whole. Of a larger one, a quarter of it is read at each place.
const WINDOW: u64 = 64 << 10;
/// How far a source is searched for its first line coming again, and how often that is heeded.
const SEARCHED_BYTES: u64 = 16 << 20;
const MOST_HEADERS: usize = 64;
/// How many stretches are looked at, and how many lines of each.
const STRETCHES: usize = 16;
const STRETCH_LINES: [usize; 2] = [3, 12];
const MOST_LINES: usize = 1_200;
const PART_LINES: usize = 100;
const JUDGED_LINE_BYTES: usize = 240;
/// For each encoding.
const MOST_LANGUAGES: usize = 3;
/// In the model's bits: the most that one line counts, what a change of reading costs but at a
/// repeated header, and what a line costs for being in another language than its part.
const MOST_A_LINE: f32 = 24.0;
const CHANGE: f32 = 16.0;
const OTHER_LANGUAGE: f32 = 4.0;
/// In bits on the fitted scale: against a change of encoding at a repeated header, and elsewhere.
const RARITY: [f32; 2] = [2.5, 8.0];

/// A line, and its offset.
type Line = (u64, Vec<u8>);
type PartReading = (Charset, Language);

struct PartSearch<'a> {
    source: &'a Source,
    /// Whether lines of UTF-8 lie among the others.
    has_utf8: bool,
    /// Where the first line comes again.
    headers: Vec<u64>,
    /// In order: those beyond ASCII, or a sample of them.
    lines: Vec<Line>,
}

/// `best` and `language` are those of all of the source. `None` if nothing in it suggests parts.
pub(super) fn parts(
    source: &Source,
    best: Charset,
    language: Option<Language>,
    has_utf8: bool,
) -> Option<Arc<[Region]>> {
    let mut search =
        PartSearch { source, has_utf8, headers: repeated_headers(source), lines: Vec::new() };
    search.lines = search.sampled_lines();
    let changes = search.readings(best, language).map(|readings| search.changes(&readings));
    let mut parts = search.parts(changes.unwrap_or_default())?;
    if parts.len() > 1 {
        // The parts know their languages better than the stretches did.
        let readings = Vec::from_iter(parts.iter().map(JoinedPart::reading));
        parts = search.parts(search.changes(&readings))?;
    }
    let starts = parts.windows(2).map(|pair| search.boundary(&pair[0], &pair[1]));
    let ends: Vec<_> = [0].into_iter().chain(starts).chain([source.len()]).collect();
    let region = |(part, ends): (&JoinedPart, &[u64])| Region {
        span: Span::new(ends[0], ends[1]),
        charset: part.reading().0,
    };
    Some(parts.iter().zip(ends.windows(2)).map(region).collect())
}

struct JoinedPart {
    lines: Range<usize>,
    /// In bits, for each encoding in turn: how much less likely it is than the best.
    doubts: Vec<f32>,
    language: Language,
}

impl JoinedPart {
    fn reading(&self) -> PartReading {
        let best = Charset::all().zip(&self.doubts).min_by(|one, other| one.1.total_cmp(other.1));
        (best.map_or(Charset::WINDOWS_1252, |best| best.0), self.language)
    }

    /// Each keeps its own language, which ranking their lines together would not allow.
    fn with(&self, later: &Self) -> (Self, f32) {
        let sums: Vec<f32> =
            self.doubts.iter().zip(&later.doubts).map(|(one, other)| one + other).collect();
        let least = sums.iter().copied().fold(f32::MAX, f32::min);
        let language =
            if self.lines.len() < later.lines.len() { later.language } else { self.language };
        let doubts = sums.iter().map(|sum| sum - least).collect();
        (Self { lines: self.lines.start..later.lines.end, doubts, language }, least)
    }
}

impl PartSearch<'_> {
    fn telling_lines(&self, span: Span) -> Vec<Line> {
        // Lines and boxes that are drawn with characters are no writing in any encoding.
        let is_drawn = |line: &[u8]| {
            line.array_windows()
                .any(|&[first, ref rest @ ..]: &[u8; 5]| *rest == [first; 4] && !first.is_ascii())
                || line.len() > 8 && !line[0].is_ascii() && line.ends_with(&[b' ', line[0]])
        };
        let is_utf8 = |line: &[u8]| {
            self.has_utf8
                && str::from_utf8(line).err().is_none_or(|fault| fault.error_len().is_none())
        };
        lines(self.source, span, |line| !line.is_ascii() && !is_drawn(line) && !is_utf8(line))
    }

    fn sampled_lines(&self) -> Vec<Line> {
        let len = self.source.len();
        if len <= 2 * WINDOW {
            let all = self.telling_lines(self.source.whole());
            let every = all.len().div_ceil(MOST_LINES).max(1);
            return all.into_iter().step_by(every).collect();
        }
        let spread = (0..2 * STRETCHES as u64).map(|number| len / (2 * STRETCHES as u64) * number);
        let starts = spread.chain(self.headers.iter().copied());
        let after = |start| {
            self.telling_lines(Span::at(start, WINDOW / 4)).into_iter().take(STRETCH_LINES[1])
        };
        let last = self.telling_lines(Span::new(len - WINDOW, len)).into_iter().rev();
        let mut lines: Vec<_> = starts.flat_map(after).chain(last.take(STRETCH_LINES[1])).collect();
        lines.sort_unstable();
        lines.dedup();
        lines
    }

    /// Whether a header comes between the line at `place` and the one before it.
    fn follows_header(&self, place: usize) -> bool {
        let passed =
            |place: usize| self.headers.partition_point(|&start| start <= self.lines[place].0);
        place > 0 && passed(place - 1) < passed(place)
    }

    /// The best reading and its rivals, if it has any.
    fn readings(&self, best: Charset, language: Option<Language>) -> Option<Vec<PartReading>> {
        let ([fewest, most], all) = (STRETCH_LINES, self.lines.len());
        let len = Some((all / STRETCHES).clamp(fewest, most)).filter(|_| all >= 2 * fewest)?;
        let starts = (0..all - len).step_by(len.max(all / STRETCHES)).chain([all - len]);
        let mut readings = Vec::from_iter(language.map(|language| (best, language)));
        let mut has_rival = false;
        for lines in starts.map(|start| &self.lines[start..start + len]) {
            if !readings.iter().any(|&known| is_written_in(lines, known)) {
                let ranked = rank(lines.iter());
                let lead = lead_over(&ranked, best);
                let reading =
                    (if lead > 0.0 { ranked[0].charsets[0] } else { best }, ranked[0].language);
                let alike = readings.iter().filter(|known| known.0 == reading.0).count();
                has_rival |= lead > RARITY[0];
                readings.extend(
                    (alike < MOST_LANGUAGES && !readings.contains(&reading)).then_some(reading),
                );
            }
        }
        has_rival.then_some(readings)
    }

    /// The places at which the encoding changes, on the cheapest way through the lines.
    fn changes(&self, readings: &[PartReading]) -> Vec<usize> {
        let cheapest = |totals: &[f32]| {
            (0..totals.len()).min_by(|&one, &other| totals[one].total_cmp(&totals[other]))
        };
        let (mut totals, mut steps) = (vec![0.0; readings.len()], Vec::new());
        for (place, (_, line)) in self.lines.iter().enumerate() {
            let (from, costs) = (cheapest(&totals).unwrap_or(0), costs(line, readings));
            let changing = totals[from] + if self.follows_header(place) { 0.0 } else { CHANGE };
            steps.push(Vec::from_iter(
                (0..readings.len()).map(|own| if changing < totals[own] { from } else { own }),
            ));
            totals
                .iter_mut()
                .zip(costs)
                .for_each(|(total, cost)| *total = total.min(changing) + cost);
        }
        let (mut own, mut changes) = (cheapest(&totals).unwrap_or(0), Vec::new());
        for (place, step) in steps.iter().enumerate().rev() {
            changes.extend((step[own] != own).then_some(place));
            own = step[own];
        }
        changes
    }

    /// Cut at the `changes` and at each header, and joined again where one encoding will do.
    fn parts(&self, mut changes: Vec<usize>) -> Option<Vec<JoinedPart>> {
        changes.extend((0..self.lines.len()).filter(|&place| self.follows_header(place)));
        changes.first()?;
        changes.extend([0, self.lines.len()]);
        changes.sort_unstable();
        changes.dedup();
        let mut parts: Vec<_> =
            changes.windows(2).map(|ends| self.part(ends[0]..ends[1])).collect();
        loop {
            let leads = parts.windows(2).map(|pair| self.lead_of_a_change(&pair[0], &pair[1]));
            let weakest = (1..).zip(leads).min_by(|one, other| one.1.total_cmp(&other.1));
            let Some((place, _)) = weakest.filter(|(_, lead)| *lead <= 0.0) else {
                return Some(parts);
            };
            let later = parts.remove(place);
            parts[place - 1] = parts[place - 1].with(&later).0;
        }
    }

    fn part(&self, lines: Range<usize>) -> JoinedPart {
        let every = lines.len().div_ceil(PART_LINES);
        let ranked = rank(self.lines[lines.clone()].iter().step_by(every));
        let doubts = Charset::all().map(|charset| lead_over(&ranked, charset)).collect();
        JoinedPart { lines, doubts, language: ranked[0].language }
    }

    /// In bits: how much likelier two parts are in two encodings than in any one.
    fn lead_of_a_change(&self, first: &JoinedPart, second: &JoinedPart) -> f32 {
        let is_at_header = self.follows_header(second.lines.start);
        // Other text does not keep the rules of a double-byte encoding for long.
        let keeps_rules = |part: &JoinedPart, of: &JoinedPart| {
            let (own, other) = (part.reading().0, of.reading().0);
            let is_whole = |(_, line): &Line| {
                line.windows(2).any(|pair| !pair[0].is_ascii() && !pair[1].is_ascii())
                    && !other.decode(line).text.trim_end_matches('\u{FFFD}').contains('\u{FFFD}')
            };
            own.is_single_byte()
                && !other.is_single_byte()
                && self.lines[part.lines.clone()].iter().all(is_whole)
        };
        let is_possible = (is_at_header
            || first.lines.len().min(second.lines.len()) >= STRETCH_LINES[0])
            && !keeps_rules(first, second)
            && !keeps_rules(second, first);
        if is_possible { first.with(second).1 - RARITY[usize::from(!is_at_header)] } else { 0.0 }
    }

    /// The start of the line before which lines most lean to the `first` part, and after it least.
    fn boundary(&self, first: &JoinedPart, second: &JoinedPart) -> u64 {
        let (last, next) = (self.lines[first.lines.end - 1].0, self.lines[second.lines.start].0);
        let between =
            Vec::from_iter(self.headers.iter().filter(|&&start| last < start && start <= next));
        if let [&header] = between[..] {
            return header;
        }
        let lean = |(_, line): &Line| {
            let costs = costs(line, &[first.reading(), second.reading()]);
            costs[1] - costs[0]
        };
        let mut span = Span::new(last + 1, next);
        while span.len() > WINDOW {
            let middle = span.start.midpoint(span.end);
            let windows = (middle..span.end).step_by(WINDOW as usize / 4);
            let mut windows = windows.map(|start| self.telling_lines(Span::at(start, WINDOW / 2)));
            let probed = windows.find(|lines| !lines.is_empty()).unwrap_or_default();
            match probed.iter().take(STRETCH_LINES[1]).map(lean).sum::<f32>() > 0.0
                && probed[0].0 < span.end
            {
                true => span.start = probed[0].0,
                false => span.end = middle,
            }
        }
        let (mut passed, mut best) = (0.0, (f32::MIN, next));
        for line in self
            .telling_lines(Span::new(span.start, span.end + WINDOW / 8))
            .iter()
            .filter(|line| line.0 <= next)
        {
            if passed >= best.0 {
                best = (passed, line.0);
            }
            passed += lean(line);
        }
        best.1
    }
}

fn repeated_headers(source: &Source) -> Vec<u64> {
    let start = source.peek(Span::at(0, WINDOW / 8));
    let header = start.split(|byte| b"\r\n".contains(byte)).next().unwrap_or_default();
    let (needle, mut found) = ([b"\n", header].concat(), Vec::new());
    let is_telling =
        header.iter().filter(|byte| byte.is_ascii_alphabetic() || !byte.is_ascii()).count() > 2;
    for at in
        (0..source.len().min(SEARCHED_BYTES)).step_by(4 * WINDOW as usize).filter(|_| is_telling)
    {
        let bytes = source.peek(Span::at(at, 4 * WINDOW + needle.len() as u64));
        let ends_line =
            |index: &usize| matches!(bytes.get(index + needle.len()), Some(b'\r' | b'\n'));
        found.extend(
            memchr::memmem::find_iter(&bytes, &needle)
                .filter(ends_line)
                .map(|index| at + index as u64 + 1),
        );
    }
    // So many are no headers.
    if found.len() > MOST_HEADERS { Vec::new() } else { found }
}

/// The cheap test: whether `lines` have the letters of the language, and signs where signs belong. Any
/// text has a foreign name now and then, but a mix of languages has too many letters to tell.
fn is_written_in(lines: &[Line], (charset, language): PartReading) -> bool {
    const ODD_ONE_IN: usize = 10;
    let is_odd = |[before, c, after]: [char; 3]| match language::is_letter(c) {
        true if c >= '\u{370}' && before.is_ascii() && after.is_ascii() => {
            before.is_ascii_alphabetic() || after.is_ascii_alphabetic()
        }
        true => !language.has_letter(c) || before.is_lowercase() && c.is_uppercase(),
        false => {
            let is_sign =
                matches!(c, '\u{A0}' | '«' | '»' | '°' | '\u{2010}'..='…' | '\u{3000}'..'\u{FFF0}');
            c == '\u{FFFD}' || !is_sign && language::is_letter(before) && language::is_letter(after)
        }
    };
    if language.is_mix() {
        return false;
    }
    let text = charset.decode(&ended_by(b' ', lines.iter())).text;
    let (mut three, mut telling, mut odd) = ([' '; 3], 0, 0);
    for next in text.chars() {
        three = [three[1], three[2], next];
        if !three[1].is_ascii() {
            (telling, odd) = (telling + 1, odd + usize::from(is_odd(three)));
        }
    }
    odd * ODD_ONE_IN <= telling
}

fn ended_by<'a>(end: u8, lines: impl Iterator<Item = &'a Line>) -> Vec<u8> {
    let mut bytes = Vec::new();
    for (_, line) in lines {
        bytes.extend_from_slice(line);
        bytes.push(end);
    }
    bytes
}

/// The whole lines in `span` that are `wanted`, each cut to what is judged of it.
fn lines(source: &Source, span: Span, wanted: impl Fn(&[u8]) -> bool) -> Vec<Line> {
    let from = span.start.saturating_sub(1);
    let (bytes, mut offset) = (source.peek(Span::new(from, span.end)), from);
    let all = bytes.split_inclusive(|&byte| byte == b'\n').map(|line| {
        offset += line.len() as u64;
        (offset - line.len() as u64, line)
    });
    let whole = all
        .skip((span.start > 0).into())
        .filter(|(_, line)| line.ends_with(b"\n") || span.end >= source.len());
    let judged = whole.map(|(start, line)| (start, judged_part(line)));
    judged.filter(|(_, line)| wanted(line)).map(|(start, line)| (start, line.into())).collect()
}

/// From the word in which it first goes beyond ASCII.
fn judged_part(line: &[u8]) -> &[u8] {
    let first = line.iter().position(|byte| !byte.is_ascii()).unwrap_or(0);
    let start = line[..first]
        .iter()
        .rposition(|byte| !byte.is_ascii_alphabetic())
        .filter(|_| line.len() > JUDGED_LINE_BYTES)
        .unwrap_or(0);
    line[start..line.len().min(start + JUDGED_LINE_BYTES)].trim_ascii_end()
}

fn rank<'a>(lines: impl Iterator<Item = &'a Line>) -> Vec<Scored> {
    let bytes = ended_by(b'\n', lines);
    let sample = Sample::quick(&Source::from_bytes(Origin::PastedBytes, bytes));
    legacy::rank(&sample, Family::Ascii, &Hints::default())
}

/// In bits: how much more `line` costs in each of the `readings` than in the best of them.
fn costs(line: &[u8], readings: &[PartReading]) -> Vec<f32> {
    let cost = |&(charset, language): &PartReading| {
        let words = telling_words(&charset.decode(line).text);
        let (prepared, other) = (Prepared::new(&words), RoughCosts::of(&words).cheapest(2));
        let in_others =
            other.into_iter().map(|other| other.cost(&prepared) + OTHER_LANGUAGE + other.rarity());
        in_others.fold(language.cost(&prepared), f32::min) + prepared.oddness
    };
    let costs: Vec<_> = readings.iter().map(cost).collect();
    let lowest = costs.iter().copied().fold(f32::MAX, f32::min);
    costs.into_iter().map(|cost| (cost - lowest).min(MOST_A_LINE)).collect()
}
