//! Amounts of work, in operations on machine words. They are counted in integers, which saturate.

use std::ops::{Add, Div, Mul, Sub};

const WORD_BITS: usize = 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Work(pub u64);

impl Work {
    pub const NONE: Self = Self(0);
    pub const ALL: Self = Self(u64::MAX);
    /// The cost of an operation that allocates, hashes or misses the cache.
    pub const CALL: Self = Self(50);

    pub fn words(count: usize) -> Self {
        Self(count_of_size(count))
    }

    /// The cost of multiplying integers of `bits` and `other_bits` bits. If both are longer than 32 words, the cost
    /// grows more slowly, to approximate Karatsuba multiplication.
    pub fn product(bits: usize, other_bits: usize) -> Self {
        const SCHOOLBOOK_WORDS: usize = 32;
        let long = bits.max(other_bits).div_ceil(WORD_BITS);
        let mut short = bits.min(other_bits).div_ceil(WORD_BITS).max(1);
        if short > SCHOOLBOOK_WORDS {
            short = (SCHOOLBOOK_WORDS * short).isqrt();
        }
        Self::CALL + Self::words(long) * (short + 1)
    }

    /// The cost of Euclid's algorithm on integers of `bits` bits, which is also the cost of reducing a fraction.
    pub fn gcd(bits: usize) -> Self {
        let words = bits / WORD_BITS;
        Self::CALL + Self::words(bits) * 4 + Self::words(words) * words
    }

    /// Whether this much work is worth the cost of waking another thread.
    pub fn is_worth_sharing(self) -> bool {
        self > Self(50_000)
    }
}

impl Add for Work {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0.saturating_add(other.0))
    }
}

/// Subtraction stops at 0.
impl Sub for Work {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(self.0.saturating_sub(other.0))
    }
}

impl Mul<usize> for Work {
    type Output = Self;

    fn mul(self, times: usize) -> Self {
        Self(self.0.saturating_mul(count_of_size(times)))
    }
}

impl Div<u64> for Work {
    type Output = Self;

    fn div(self, parts: u64) -> Self {
        if self == Self::ALL { self } else { Self(self.0 / parts) }
    }
}

/// The bytes needed for `count` integers of `bits` bits each, including their spare capacity.
pub(crate) fn integer_bytes(count: usize, bits: usize) -> u64 {
    const INLINE_BITS: usize = 128;
    const INLINE_BYTES: u64 = 24;
    const ALLOCATION_BYTES: u64 = 40;
    let digits = if bits <= INLINE_BITS { 0 } else { ALLOCATION_BYTES + bits as u64 / 7 };
    count_of_size(count).saturating_mul(INLINE_BYTES + digits)
}

/// Converts a count of steps to a `usize`, saturating at `usize::MAX`.
pub(crate) fn size_of_count(count: u64) -> usize {
    usize::try_from(count).unwrap_or(usize::MAX)
}

/// Converts a size to a `u64`. A saturated size stays saturated, even where `usize` has fewer than 64 bits.
fn count_of_size(size: usize) -> u64 {
    if size == usize::MAX { u64::MAX } else { size as u64 }
}
