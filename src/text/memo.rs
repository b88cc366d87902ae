//! Answers about words, remembered in a table of fixed size. Lines seldom come again, but their words do.
//!
//! An answer must depend on nothing but its question, so that results are the same in any order.

use std::hash::{BuildHasher, Hash};
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use foldhash::quality::FixedState;

/// For answers that take long to work out.
pub static WORDS: AnswerTable = AnswerTable::new();

/// Each slot has the high bits of a question's fingerprint, and in the low ones its answer.
#[repr(align(32))]
pub struct AnswerTable([[AtomicU64; WAYS]; 1 << 15]);
const WAYS: usize = 4;
const ANSWER: u64 = 0xFFFF;

/// `question` has to name what is asked, as well as the word.
pub fn remembered(question: impl Hash, work_out: impl FnOnce() -> u16) -> u16 {
    WORDS.answer(FixedState::default().hash_one(question), work_out)
}

/// The same for a number of bits, which is rounded and kept within a thousand either way.
pub fn remembered_bits(question: impl Hash, work_out: impl FnOnce() -> Option<f32>) -> Option<f32> {
    const STEPS_PER_BIT: f32 = 32.0;
    const NOTHING: i16 = i16::MIN;
    let in_steps = |bits: f32| ((bits * STEPS_PER_BIT).round() as i16).max(NOTHING + 1);
    let steps = remembered(question, || work_out().map_or(NOTHING, in_steps).cast_unsigned());
    Some(steps.cast_signed())
        .filter(|&steps| steps != NOTHING)
        .map(|steps| f32::from(steps) / STEPS_PER_BIT)
}

impl AnswerTable {
    pub const fn new() -> Self {
        Self([const { [const { AtomicU64::new(0) }; WAYS] }; 1 << 15])
    }

    #[inline]
    pub fn answer(&self, fingerprint: u64, work_out: impl FnOnce() -> u16) -> u16 {
        let (slots, key) =
            (&self.0[fingerprint as usize % self.0.len()], fingerprint & !ANSWER | (ANSWER + 1));
        let matching = |slot: &AtomicU64| {
            Some(slot.load(Relaxed)).filter(|known| known & !ANSWER == key).unwrap_or(0)
        };
        let known = slots.iter().map(matching).fold(0, |known, slot| known | slot);
        if known != 0 {
            return known as u16;
        }
        let answer = work_out();
        let free = slots.iter().find(|slot| slot.load(Relaxed) == 0);
        free.unwrap_or(&slots[(fingerprint >> 32) as usize % WAYS])
            .store(key | u64::from(answer), Relaxed);
        answer
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_answer_is_the_same_whether_it_is_worked_out_or_remembered() {
        for (word, bits, kept) in
            [("a", Some(-7.99), Some(-8.0)), ("b", None, None), ("c", Some(0.0), Some(0.0))]
        {
            assert_eq!(remembered_bits(("test", word), || bits), kept);
            assert_eq!(remembered_bits(("test", word), || bits), kept);
        }
    }
}
