//! Arithmetic modulo eight primes at once, written so that the compiler can use vector registers.
//!
//! Residues are in Montgomery form with radix 2^32, and are kept below twice their prime. The
//! primes are below 2^29, so a sum of two products reduces in one step with no comparison.
//! Every function is inlined, to take on the instruction set of the kernel that calls it.

use std::sync::atomic::{Ordering, compiler_fence};

use dashu_int::{DoubleWord, IBig, Sign, Word};

use super::field::word_inverse;

const WORD: usize = Word::BITS as usize;

pub(super) const WIDTH: usize = 8;

/// One number modulo each prime.
#[derive(Clone, Copy, Debug)]
#[repr(align(64))]
pub(super) struct Lane([u64; WIDTH]);

pub(super) const ZERO: Lane = Lane([0; WIDTH]);

#[inline(always)]
fn each(f: impl Fn(usize) -> u64) -> Lane {
    // This costs no instruction. It stops the compiler from vectorising a caller's loop along its
    // slices, rather than across the primes, which is three times as slow.
    compiler_fence(Ordering::Release);
    let mut lane = ZERO;
    for i in 0..WIDTH {
        lane.0[i] = f(i);
    }
    lane
}

/// The product of the low halves, which is one vector instruction.
#[inline(always)]
fn low_product(a: u64, b: u64) -> u64 {
    (a & 0xffff_ffff) * (b & 0xffff_ffff)
}

/// A factor in [`Lanes::dot`]: a lane, or one number below 2^30 for all the primes.
pub(super) trait Factor {
    fn at(&self, lane: usize) -> u64;
}

impl Factor for Lane {
    #[inline(always)]
    fn at(&self, lane: usize) -> u64 {
        self.0[lane]
    }
}

impl Factor for u32 {
    #[inline(always)]
    fn at(&self, _: usize) -> u64 {
        u64::from(*self)
    }
}

/// Integers cut into 30-bit limbs, to be reduced modulo many primes.
pub(super) struct Limbs(Vec<(Sign, Vec<u32>)>);

impl Limbs {
    const BITS: usize = 30;

    pub fn of<'a>(integers: impl IntoIterator<Item = &'a IBig>) -> Self {
        let cut = |n: &IBig| {
            let (sign, words) = n.as_sign_words();
            let word = |index: usize| DoubleWord::from(words.get(index).copied().unwrap_or(0));
            let limb = |bit: usize| {
                ((word(bit / WORD + 1) << WORD | word(bit / WORD)) >> (bit % WORD)) as u32
                    % (1 << Self::BITS)
            };
            let bits =
                words.last().map_or(0, |top| words.len() * WORD - top.leading_zeros() as usize);
            (sign, (0..bits).step_by(Self::BITS).map(limb).collect())
        };
        Self(integers.into_iter().map(cut).collect())
    }

    /// The work of [`Lanes::residues`] on `count` integers of `bits` bits.
    pub fn work(count: f64, bits: f64) -> f64 {
        count * (8.0 + 0.6 * bits / Self::BITS as f64)
    }
}

/// Eight primes, and the constants of their arithmetic.
#[derive(Clone, Copy)]
pub(super) struct Lanes {
    primes: Lane,
    /// Minus the inverse of each prime, modulo 2^32.
    inverses: Lane,
    /// 2^32 modulo each prime, which is 1 in Montgomery form.
    pub one: Lane,
}

impl Lanes {
    pub fn new(primes: &[u32; WIDTH]) -> Self {
        let primes = each(|i| primes[i].into());
        let inverses = each(|i| word_inverse(primes.0[i]).wrapping_neg() & 0xffff_ffff);
        Self { primes, inverses, one: each(|i| (1 << 32) % primes.0[i]) }
    }

    /// `wide / 2^32`, for `wide` below the prime times 2^32.
    #[inline(always)]
    fn reduce(&self, wide: Lane) -> Lane {
        each(|i| {
            wide.0[i].wrapping_add(low_product(
                low_product(wide.0[i], self.inverses.0[i]),
                self.primes.0[i],
            )) >> 32
        })
    }

    #[inline(always)]
    pub fn mul(&self, a: Lane, b: Lane) -> Lane {
        self.reduce(each(|i| low_product(a.0[i], b.0[i])))
    }

    /// `a b + c d`.
    #[inline(always)]
    pub fn mul_add(&self, a: Lane, b: Lane, c: Lane, d: Lane) -> Lane {
        self.reduce(each(|i| low_product(a.0[i], b.0[i]).wrapping_add(low_product(c.0[i], d.0[i]))))
    }

    #[inline(always)]
    pub fn add(&self, a: Lane, b: Lane) -> Lane {
        self.mul_add(a, self.one, b, self.one)
    }

    #[inline(always)]
    pub fn neg(&self, a: Lane) -> Lane {
        each(|i| (2 * self.primes.0[i]).wrapping_sub(a.0[i]))
    }

    /// Sets each `target` to `keep * target + add * source`.
    #[inline(always)]
    pub fn combine(&self, keep: Lane, targets: &mut [Lane], add: Lane, sources: &[Lane]) {
        for (target, &source) in targets.iter_mut().zip(sources) {
            *target = self.mul_add(keep, *target, add, source);
        }
    }

    /// Sets the polynomial `target` to `keep * target + add * x^shift * source`, as far as `target` goes.
    #[inline(always)]
    pub fn combine_shifted(
        &self,
        keep: Lane,
        target: &mut [Lane],
        add: Lane,
        source: &[Lane],
        shift: usize,
    ) {
        let (below, rest) = target.split_at_mut(shift);
        let (level, above) = rest.split_at_mut(source.len().min(rest.len()));
        self.combine(keep, level, add, source);
        for coefficient in below.iter_mut().chain(above) {
            *coefficient = self.mul(keep, *coefficient);
        }
    }

    /// The sum of `a[k] b[k]`, as far as the shorter goes.
    #[inline(always)]
    pub fn dot<F: Factor>(&self, a: &[F], b: &[Lane]) -> Lane {
        let length = a.len().min(b.len());
        let ((a_eights, a_rest), (b_eights, b_rest)) =
            (a[..length].as_chunks::<8>(), b[..length].as_chunks::<8>());
        let mut sum = self.add_products(ZERO, a_rest, b_rest);
        for (a, b) in a_eights.iter().zip(b_eights) {
            sum = self.add_products(sum, a, b);
        }
        self.reduce(sum)
    }

    /// Up to eight products fit in a word, beside a sum that is folded below the prime times 2^32.
    #[inline(always)]
    fn add_products<F: Factor>(&self, mut sum: Lane, a: &[F], b: &[Lane]) -> Lane {
        for (a, b) in a.iter().zip(b) {
            sum = each(|i| sum.0[i].wrapping_add(low_product(a.at(i), b.0[i])));
        }
        each(|i| low_product(sum.0[i] >> 32, self.one.0[i]).wrapping_add(sum.0[i] & 0xffff_ffff))
    }

    #[inline(always)]
    pub fn residues(&self, integers: &Limbs) -> Vec<Lane> {
        let raised = |a: Lane, bits: usize| each(|i| (a.0[i] << bits) % self.primes.0[i]);
        let (mut power, step) = (raised(self.one, 32), raised(self.one, Limbs::BITS));
        let mut powers =
            vec![ZERO; integers.0.iter().map(|(_, limbs)| limbs.len()).max().unwrap_or(0)];
        for slot in &mut powers {
            (*slot, power) = (power, self.mul(power, step));
        }
        let mut residues = Vec::with_capacity(integers.0.len());
        for (sign, limbs) in &integers.0 {
            let size = self.dot(limbs, &powers);
            residues.push(if *sign == Sign::Negative { self.neg(size) } else { size });
        }
        residues
    }

    /// The inverse by Fermat's theorem; zero where `a` is zero.
    #[inline(always)]
    pub fn invert(&self, a: Lane) -> Lane {
        let mut power = self.one;
        for bit in (0..29).rev() {
            let factor =
                each(
                    |i| if (self.primes.0[i] - 2) >> bit & 1 == 1 { a.0[i] } else { self.one.0[i] },
                );
            power = self.mul(self.mul(power, power), factor);
        }
        power
    }

    /// The ordinary residues, each below its prime.
    #[inline(always)]
    pub fn plain(&self, a: Lane) -> [u32; WIDTH] {
        let a = self.reduce(a);
        std::array::from_fn(|i| if a.0[i] == self.primes.0[i] { 0 } else { a.0[i] as u32 })
    }

    /// Whether `a` is zero modulo every prime.
    #[inline(always)]
    pub fn is_zero(&self, a: Lane) -> bool {
        self.plain(a) == [0; WIDTH]
    }
}
