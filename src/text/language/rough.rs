//! The cost of characters without their context, in every language at once.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{LazyLock, OnceLock};

use super::shape::Shape;
use super::table::STEPS_PER_BIT;
use super::{LANES, Language, unseen};

/// No character costs 64 bits, so the costs of this many fit in a row's narrow numbers.
const BATCH: u16 = 128;

/// In the model's steps, so that a few vector instructions add all of the languages.
type CostRow = [u16; LANES];

#[derive(Clone)]
pub struct RoughCosts([u32; LANES]);

impl Default for RoughCosts {
    fn default() -> Self {
        Self([0; LANES])
    }
}

impl RoughCosts {
    pub fn of(text: &str) -> Self {
        Self::default().with(text.chars().filter(|&c| c != ' '))
    }

    pub fn with(mut self, chars: impl Iterator<Item = char>) -> Self {
        let (mut sums, mut count) = ([0; LANES], 0);
        let (mut eastern, mut has_eastern) = (Narrow::default(), false);
        let mut flush = |sums: &mut CostRow, eastern: Option<Narrow>| {
            self.add(&std::mem::replace(sums, [0; LANES]));
            eastern.into_iter().for_each(|eastern| self.add(&widened(eastern)));
        };
        for c in chars {
            if let Some(costs) = ideograph(c) {
                eastern.iter_mut().zip(costs).for_each(|(sum, cost)| *sum += cost);
                has_eastern = true;
            } else {
                sums.iter_mut().zip(row(c)).for_each(|(sum, cost)| *sum += cost);
            }
            count += 1;
            if count == BATCH {
                flush(&mut sums, has_eastern.then(|| std::mem::take(&mut eastern)));
                count = 0;
            }
        }
        flush(&mut sums, has_eastern.then_some(eastern));
        self
    }

    /// With each character as often as its count says.
    pub fn with_counted(mut self, counted: impl Iterator<Item = (char, u16)>) -> Self {
        let (mut sums, mut room) = ([0; LANES], BATCH);
        for (c, mut left) in counted {
            while left > 0 {
                let times = left.min(room);
                sums.iter_mut().zip(row(c)).for_each(|(sum, cost)| *sum += cost * times);
                (left, room) = (left - times, room - times);
                if room == 0 {
                    self.add(&sums);
                    (sums, room) = ([0; LANES], BATCH);
                }
            }
        }
        self.add(&sums);
        self
    }

    fn add(&mut self, sums: &CostRow) {
        /// Far beyond any text that is judged, and with room for a language's number below it.
        const MOST: u32 = 1 << 23;
        self.0
            .iter_mut()
            .zip(sums)
            .for_each(|(total, &sum)| *total = MOST.min(*total + u32::from(sum)));
    }

    /// That of `c` alone.
    #[inline]
    pub fn of_char(c: char) -> impl Fn(Language) -> f32 {
        let row = row(c);
        |language| f32::from(row[language.index()]) / STEPS_PER_BIT
    }

    #[inline]
    pub fn cost(&self, language: Language) -> f32 {
        self.0[language.index()] as f32 / STEPS_PER_BIT
    }

    pub fn lowest(&self) -> f32 {
        let totals = self.0[..Language::all().len()].iter();
        totals.fold(i32::MAX, |lowest, &total| lowest.min(total as i32)) as f32 / STEPS_PER_BIT
    }

    /// The `count` cheapest languages, cheapest first.
    pub fn cheapest(&self, count: usize) -> Vec<Language> {
        const NUMBERS: i32 = 128;
        let keys: [i32; LANES] =
            std::array::from_fn(|index| self.0[index] as i32 * NUMBERS + index as i32);
        let (keys, mut last) = (&keys[..Language::all().len()], -1);
        let next = |_| {
            last = keys
                .iter()
                .fold(i32::MAX, |lowest, &key| lowest.min(if key > last { key } else { i32::MAX }));
            Language((last % NUMBERS) as u8)
        };
        (0..count.min(keys.len())).map(next).collect()
    }
}

#[inline]
fn row(c: char) -> &'static CostRow {
    type Page = Box<[OnceLock<Box<CostRow>>; 256]>;
    static PAGES: [OnceLock<Page>; 256] = [const { OnceLock::new() }; 256];
    let c = if c > '\u{FFFF}' { '\u{2603}' } else { c };
    let page = PAGES[c as usize >> 8].get_or_init(|| Box::new([const { OnceLock::new() }; 256]));
    page[c as usize & 0xFF].get_or_init(|| Box::new(work_out(c)))
}

fn steps(bits: f32) -> u16 {
    (bits * STEPS_PER_BIT) as u16
}

fn work_out(c: char) -> CostRow {
    ideograph(c).map(widened).unwrap_or_else(|| {
        let (shape, mut row) = (Shape::of(c), [0; LANES]);
        Language::all().for_each(|language| row[language.index()] = steps(language.alone(shape)));
        row
    })
}

/// The only languages that have ideographs, kana or Hangul.
static EASTERN: LazyLock<Vec<Language>> = LazyLock::new(|| {
    Language::all()
        .filter(|language| language.alphabet().starts_with(|c| c >= '\u{3040}'))
        .collect()
});

/// A cost in all other languages, and then in each of [`EASTERN`].
type Narrow = [u16; 6];

fn widened(narrow: Narrow) -> CostRow {
    let mut row = [narrow[0]; LANES];
    EASTERN.iter().zip(&narrow[1..]).for_each(|(language, &cost)| row[language.index()] = cost);
    row
}

/// Wrong readings bring up thousands of ideographs, so each is kept in eight bytes and not in a row.
#[inline]
fn ideograph(c: char) -> Option<Narrow> {
    const BITS: usize = 10;
    const NO_LETTER: u64 = 1 << 63;
    static KNOWN: [AtomicU64; 0x10000] = [const { AtomicU64::new(0) }; 0x10000];
    let slot = KNOWN.get(c as usize).filter(|_| c >= '\u{3040}')?;
    let mut packed = slot.load(Relaxed);
    if packed == 0 {
        let shape = Shape::of(c);
        let costs = EASTERN.iter().rev().map(|language| language.alone(shape));
        packed = match shape.is_letter() && shape.folded >= '\u{3040}' {
            true => costs
                .chain([unseen(shape)])
                .fold(0, |all, cost| all << BITS | u64::from(steps(cost))),
            false => NO_LETTER,
        };
        slot.store(packed, Relaxed);
    }
    let cost = |place| (packed >> (place * BITS)) as u16 & ((1 << BITS) - 1);
    (packed != NO_LETTER).then(|| std::array::from_fn(cost))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_ideograph_costs_in_each_language_what_it_does_alone() {
        assert_eq!(EASTERN.len() + 1, Narrow::default().len());
        for (c, language) in "茶のー한".chars().flat_map(|c| EASTERN.iter().map(move |&l| (c, l)))
        {
            let alone = f32::from(steps(language.alone(Shape::of(c)))) / STEPS_PER_BIT;
            assert_eq!(RoughCosts::of(&c.to_string().repeat(300)).cost(language), 300.0 * alone);
        }
    }

    #[test]
    fn a_long_text_costs_what_its_characters_do() {
        let german = Language::named("de").unwrap();
        let expected = 700.0 * RoughCosts::of_char('\u{FFFD}')(german)
            + 300.0 * RoughCosts::of_char('ß')(german);
        let counted =
            RoughCosts::default().with_counted([('\u{FFFD}', 700), ('ß', 300)].into_iter());
        assert_eq!(counted.cost(german), expected);
        assert_eq!(
            RoughCosts::of(&("\u{FFFD}".repeat(700) + &"ß".repeat(300))).cost(german),
            expected
        );
        assert_eq!(counted.cheapest(2)[0], german);
    }
}
