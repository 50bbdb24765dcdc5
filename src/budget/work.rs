//! Amounts of work, in operations on machine words. They are counted in integers, which saturate.

use std::ops::{Add, Div, Mul};

const WORD_BITS: usize = 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Work(pub u64);

impl Work {
    pub const NONE: Self = Self(0);
    pub const ALL: Self = Self(u64::MAX);
    /// An operation that allocates, hashes or misses the cache.
    pub const CALL: Self = Self(50);

    pub fn words(count: usize) -> Self {
        Self(count_of_size(count))
    }

    /// The product of two integers of so many bits. Past 32 words, each factor's length counts as
    /// in Karatsuba's method.
    pub fn product(bits: usize, other_bits: usize) -> Self {
        const SCHOOLBOOK_WORDS: usize = 32;
        let long = bits.max(other_bits).div_ceil(WORD_BITS);
        let mut short = bits.min(other_bits).div_ceil(WORD_BITS).max(1);
        if short > SCHOOLBOOK_WORDS {
            short = (SCHOOLBOOK_WORDS * short).isqrt();
        }
        Self::CALL + Self::words(long) * (short + 1)
    }

    /// Euclid's algorithm on integers of so many bits, which is also what a fraction in lowest terms takes.
    pub fn gcd(bits: usize) -> Self {
        let words = bits / WORD_BITS;
        Self::CALL + Self::words(bits) * 4 + Self::words(words) * words
    }

    /// Whether it repays waking another thread.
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

/// The bytes of so many integers of this length, with their spare capacity.
pub(crate) fn integer_bytes(count: usize, bits: usize) -> u64 {
    const INLINE_BITS: usize = 128;
    const INLINE_BYTES: u64 = 24;
    const ALLOCATION_BYTES: u64 = 40;
    let digits = if bits <= INLINE_BITS { 0 } else { ALLOCATION_BYTES + bits as u64 / 7 };
    count_of_size(count).saturating_mul(INLINE_BYTES + digits)
}

/// A count of steps as a size.
pub(crate) fn size_of_count(count: u64) -> usize {
    usize::try_from(count).unwrap_or(usize::MAX)
}

/// A size that has saturated stays so, where sizes are narrower than counts.
fn count_of_size(size: usize) -> u64 {
    if size == usize::MAX { u64::MAX } else { size as u64 }
}
