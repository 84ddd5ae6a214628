//! The only source of chance that a generator may use.

/// Mulberry32.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rng(u32);

impl vxcook_spec::vector::Jitter for Rng {
    fn within(&mut self, reach: f32) -> f32 {
        Self::within(self, reach)
    }
}

impl Rng {
    /// The sequence of a seed. 0 is a seed like any other.
    pub fn new(seed: u32) -> Self {
        Self(seed)
    }

    /// The next 32 bits.
    pub fn next_u32(&mut self) -> u32 {
        self.0 = self.0.wrapping_add(0x6d2b_79f5);
        let first = (self.0 ^ self.0 >> 15).wrapping_mul(self.0 | 1);
        let second = first ^ first.wrapping_add((first ^ first >> 7).wrapping_mul(first | 61));
        second ^ second >> 14
    }

    /// The next draw, at least 0 and below 1.
    pub fn next_f64(&mut self) -> f64 {
        f64::from(self.next_u32()) / 4_294_967_296.0
    }

    /// A number from `low` to `high`.
    pub fn between(&mut self, low: f32, high: f32) -> f32 {
        low + (high - low) * self.next_f64() as f32
    }

    /// A number from `-reach` to `reach`.
    pub fn within(&mut self, reach: f32) -> f32 {
        self.between(-reach, reach)
    }

    /// A whole number below `count`.
    pub fn below(&mut self, count: usize) -> usize {
        (self.next_f64() * count as f64) as usize
    }

    /// True with this probability.
    pub fn chance(&mut self, probability: f32) -> bool {
        self.next_f64() < f64::from(probability)
    }
}

/// The seed that a text stands for: FNV-1a over its UTF-16 units.
pub fn hash_seed(text: &str) -> u32 {
    text.encode_utf16().fold(0x811c_9dc5, |hash, unit| {
        (hash ^ u32::from(unit)).wrapping_mul(0x0100_0193)
    })
}
