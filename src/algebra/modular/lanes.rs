//! Arithmetic modulo eight primes at once, written so that the compiler can use vector registers.
//!
//! Residues are in Montgomery form with radix 2^32, and are kept below twice their prime. The primes
//! are below 2^29, so a sum of two products reduces in one step with no comparison. Every function is
//! inlined, so that it is compiled for the instruction set of the kernel that calls it.

use std::sync::atomic::{Ordering, compiler_fence};

use dashu_int::{DoubleWord, IBig, Sign, Word};

use super::montgomery::word_inverse;

const WORD_BITS: usize = Word::BITS as usize;
const PRIME_BITS: u32 = 29;
const LOW_HALF: u64 = 0xffff_ffff;

/// The number of primes in a batch.
pub const BATCH: usize = 8;

/// One number modulo each prime of a batch. Each prime has its own vector lane.
#[derive(Clone, Copy, Debug)]
#[repr(align(64))]
pub struct Lanes([u64; BATCH]);

pub const ZERO: Lanes = Lanes([0; BATCH]);

#[inline(always)]
fn each_lane(value: impl Fn(usize) -> u64) -> Lanes {
    // The fence emits no instruction. It stops the compiler from vectorising a caller's loop along its
    // slices, which is three times as slow as vectorising across the primes.
    compiler_fence(Ordering::Release);
    let mut lanes = ZERO;
    for i in 0..BATCH {
        lanes.0[i] = value(i);
    }
    lanes
}

/// The product of the low halves, which is one vector instruction.
#[inline(always)]
fn low_product(a: u64, b: u64) -> u64 {
    (a & LOW_HALF) * (b & LOW_HALF)
}

/// A factor in [`Batch::dot`]. It is either one number for each prime, or a single number below 2^30 for all primes.
pub trait Factor {
    fn in_lane(&self, lane: usize) -> u64;
}

impl Factor for Lanes {
    #[inline(always)]
    fn in_lane(&self, lane: usize) -> u64 {
        self.0[lane]
    }
}

impl Factor for u32 {
    #[inline(always)]
    fn in_lane(&self, _: usize) -> u64 {
        u64::from(*self)
    }
}

/// Integers cut into 30-bit limbs, lowest first, to be reduced modulo many primes.
pub struct Limbs(Vec<(Sign, Vec<u32>)>);

impl Limbs {
    const BITS: usize = 30;

    pub fn of<'a>(integers: impl IntoIterator<Item = &'a IBig>) -> Self {
        Self(integers.into_iter().map(Self::cut).collect())
    }

    fn cut(integer: &IBig) -> (Sign, Vec<u32>) {
        let (sign, words) = integer.as_sign_words();
        let word = |index: usize| words.get(index).map_or(0, |&word| DoubleWord::from(word));
        let limb = |first_bit: usize| {
            let index = first_bit / WORD_BITS;
            let two_words = word(index + 1) << WORD_BITS | word(index);
            (two_words >> (first_bit % WORD_BITS)) as u32 % (1 << Self::BITS)
        };
        let unused_bits = words.last().map_or(0, |top| top.leading_zeros() as usize);
        let bits = words.len() * WORD_BITS - unused_bits;
        (sign, (0..bits).step_by(Self::BITS).map(limb).collect())
    }
}

/// Eight primes, and the constants of their arithmetic.
#[derive(Clone, Copy)]
pub struct Batch {
    primes: Lanes,
    /// Minus the inverse of each prime, modulo 2^32.
    inverses: Lanes,
    /// 2^32 modulo each prime, which is 1 in Montgomery form.
    pub one: Lanes,
}

impl Batch {
    pub fn new(primes: &[u32; BATCH]) -> Self {
        let primes = each_lane(|i| primes[i].into());
        let inverses = each_lane(|i| word_inverse(primes.0[i]).wrapping_neg() & LOW_HALF);
        let one = each_lane(|i| (1 << 32) % primes.0[i]);
        Self { primes, inverses, one }
    }

    /// Montgomery's reduction: `wide / 2^32`, for `wide` below the prime times 2^32.
    #[inline(always)]
    fn redc(&self, wide: Lanes) -> Lanes {
        each_lane(|i| {
            let quotient = low_product(wide.0[i], self.inverses.0[i]);
            wide.0[i].wrapping_add(low_product(quotient, self.primes.0[i])) >> 32
        })
    }

    #[inline(always)]
    pub fn mul(&self, a: Lanes, b: Lanes) -> Lanes {
        self.redc(each_lane(|i| low_product(a.0[i], b.0[i])))
    }

    /// `a b + c d`.
    #[inline(always)]
    pub fn mul_add(&self, a: Lanes, b: Lanes, c: Lanes, d: Lanes) -> Lanes {
        let wide =
            each_lane(|i| low_product(a.0[i], b.0[i]).wrapping_add(low_product(c.0[i], d.0[i])));
        self.redc(wide)
    }

    #[inline(always)]
    pub fn add(&self, a: Lanes, b: Lanes) -> Lanes {
        self.mul_add(a, self.one, b, self.one)
    }

    #[inline(always)]
    pub fn neg(&self, a: Lanes) -> Lanes {
        each_lane(|i| (2 * self.primes.0[i]).wrapping_sub(a.0[i]))
    }

    /// Sets the polynomial `target` to `a target + b source`, up to the length of the shorter polynomial.
    #[inline(always)]
    pub fn combine(&self, a: Lanes, target: &mut [Lanes], b: Lanes, source: &[Lanes]) {
        for (target, &source) in target.iter_mut().zip(source) {
            *target = self.mul_add(a, *target, b, source);
        }
    }

    /// Sets the polynomial `target` to `a target + b x^shift source`, truncated to the length of `target`.
    #[inline(always)]
    pub fn combine_shifted(
        &self,
        a: Lanes,
        target: &mut [Lanes],
        b: Lanes,
        source: &[Lanes],
        shift: usize,
    ) {
        let (below, rest) = target.split_at_mut(shift);
        let (beside, above) = rest.split_at_mut(source.len().min(rest.len()));
        self.combine(a, beside, b, source);
        for coefficient in below.iter_mut().chain(above) {
            *coefficient = self.mul(a, *coefficient);
        }
    }

    /// The sum of `a[k] b[k]`, up to the length of the shorter slice.
    #[inline(always)]
    pub fn dot<F: Factor>(&self, a: &[F], b: &[Lanes]) -> Lanes {
        /// This many products can be added to a sum below the prime times 2^32 without overflowing a word.
        const UNREDUCED: usize = 8;
        let length = a.len().min(b.len());
        let (a_chunks, a_rest) = a[..length].as_chunks::<UNREDUCED>();
        let (b_chunks, b_rest) = b[..length].as_chunks::<UNREDUCED>();
        let mut sum = self.add_products(ZERO, a_rest, b_rest);
        for (a, b) in a_chunks.iter().zip(b_chunks) {
            sum = self.add_products(sum, a, b);
        }
        self.redc(sum)
    }

    /// Adds a few products, and brings the sum back below the prime times 2^32.
    #[inline(always)]
    fn add_products<F: Factor>(&self, mut sum: Lanes, a: &[F], b: &[Lanes]) -> Lanes {
        for (a, b) in a.iter().zip(b) {
            sum = each_lane(|i| sum.0[i].wrapping_add(low_product(a.in_lane(i), b.0[i])));
        }
        each_lane(|i| low_product(sum.0[i] >> 32, self.one.0[i]).wrapping_add(sum.0[i] & LOW_HALF))
    }

    /// Reduces each integer modulo each prime, as the dot product of its limbs with the powers of the limb base.
    #[inline(always)]
    pub fn residues(&self, integers: &Limbs) -> Vec<Lanes> {
        let shifted = |a: Lanes, bits: usize| each_lane(|i| (a.0[i] << bits) % self.primes.0[i]);
        let limb_base = shifted(self.one, Limbs::BITS);
        let longest = integers.0.iter().map(|(_, limbs)| limbs.len()).fold(0, usize::max);
        let mut powers = Vec::with_capacity(longest);
        // The limbs are not in Montgomery form, so the powers carry the Montgomery factor 2^32 twice.
        let mut power = shifted(self.one, 32);
        for _ in 0..longest {
            powers.push(power);
            power = self.mul(power, limb_base);
        }

        let mut residues = Vec::with_capacity(integers.0.len());
        for (sign, limbs) in &integers.0 {
            let size = self.dot(limbs, &powers);
            residues.push(if *sign == Sign::Negative { self.neg(size) } else { size });
        }
        residues
    }

    /// The inverse of `a`, computed as `a^(prime - 2)` by Fermat's little theorem. It is zero in lanes
    /// where `a` is zero.
    #[inline(always)]
    pub fn invert(&self, a: Lanes) -> Lanes {
        let mut power = self.one;
        for bit in (0..PRIME_BITS).rev() {
            let factor = each_lane(|i| {
                let exponent = self.primes.0[i] - 2;
                if exponent >> bit & 1 == 1 { a.0[i] } else { self.one.0[i] }
            });
            power = self.mul(self.mul(power, power), factor);
        }
        power
    }

    /// Converts from Montgomery form to ordinary residues, each below its prime.
    #[inline(always)]
    pub fn plain(&self, a: Lanes) -> [u32; BATCH] {
        let a = self.redc(a);
        std::array::from_fn(|i| if a.0[i] == self.primes.0[i] { 0 } else { a.0[i] as u32 })
    }

    /// Whether `a` is zero modulo every prime.
    #[inline(always)]
    pub fn is_zero(&self, a: Lanes) -> bool {
        self.plain(a) == [0; BATCH]
    }
}
