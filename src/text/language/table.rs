//! The model's n-grams, looked up where they lie in the binary.

/// Made by `tools/training/train_language.py`: buckets of slots, each a fingerprint, a cost and a
/// back-off.
static MODEL: &Aligned<[u8]> = &Aligned(*include_bytes!("../../../assets/language/model.bin"));
const BUCKET_BYTES: usize = 8 * 4;
pub(super) const STEPS_PER_BIT: f32 = 8.0;
/// The number of the single-character counts of all languages together.
pub(super) const POOLED: u8 = 255;

/// So that no bucket lies in two cache lines.
#[repr(align(32))]
struct Aligned<T: ?Sized>(T);

/// An n-gram's slot, or zero if it has none.
#[derive(Clone, Copy, Default)]
pub(super) struct PackedCost(u32);

impl PackedCost {
    #[inline(always)]
    pub fn exists(self) -> bool {
        self.0 != 0
    }

    /// In steps, of the n-gram's last character after the others.
    #[inline(always)]
    pub fn cost(self) -> u32 {
        self.0 >> 16 & 0xFF
    }

    /// In steps, added when what follows this n-gram has no entry of its own.
    #[inline(always)]
    pub fn backoff(self) -> u32 {
        self.0 >> 24
    }

    pub fn bits(self) -> Option<f32> {
        self.exists().then(|| self.cost() as f32 / STEPS_PER_BIT)
    }
}

/// The hash of a language and an n-gram in it.
#[derive(Clone, Copy)]
pub(super) struct GramKey(u64);

impl GramKey {
    #[inline(always)]
    pub fn of(language: u8) -> Self {
        Self(u64::from(language) + 1)
    }

    #[inline(always)]
    pub fn then(self, c: char) -> Self {
        let mixed = (self.0 ^ u64::from(c) << 8).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        Self(mixed ^ mixed >> 29)
    }

    #[inline(always)]
    pub fn fingerprint(self) -> u64 {
        self.0
    }

    #[inline(always)]
    fn bucket(self) -> &'static [u8; BUCKET_BYTES] {
        let buckets = MODEL.0.as_chunks::<BUCKET_BYTES>().0;
        &buckets[(((self.0 >> 32) * buckets.len() as u64) >> 32) as usize]
    }

    #[inline(always)]
    pub fn find(self) -> PackedCost {
        let (fingerprint, mut found) = (u32::from((self.0 as u16).max(1)), 0);
        // A bucket has a fingerprint only once. Which slot has it is too random to branch on.
        for &slot in self.bucket().as_chunks::<4>().0 {
            let slot = u32::from_le_bytes(slot);
            found |= if slot & 0xFFFF == fingerprint { slot } else { 0 };
        }
        PackedCost(found)
    }
}

/// Brings the buckets for `letters` into the cache. In so short a loop, many waits for memory overlap.
pub(super) fn fetch(language: u8, letters: impl Iterator<Item = char>) {
    let start = GramKey::of(language);
    let (mut last, mut touched) = ([start.then(' '); 2], 0);
    for c in letters {
        let (one, two) = (start.then(c), last[0].then(c));
        touched ^= two.bucket()[0] ^ last[1].then(c).bucket()[0];
        last = [one, two];
    }
    std::hint::black_box(touched);
}
