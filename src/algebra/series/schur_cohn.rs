//! The sum of the squares of a series, by the Schur–Cohn recursion in Åström's form.
//!
//! The recursion yields the denominator along with the sum, so it needs half the primes of the
//! general route in `product_sum.rs`, and less work for each.

use dashu_int::IBig;
use dashu_int::ops::{BitTest, UnsignedAbs};

use super::sequence::{GeneratingFunction, Series};
use crate::algebra::modular::lanes::{Batch, Lanes, Limbs, ZERO};
use crate::algebra::modular::multimodular::{Image, Job, Kernel, Residues, residues_work};
use crate::algebra::modular::primes::Primes;
use crate::budget::{Meter, Work};
use crate::error::Result;
use crate::number::Fraction;
use crate::proof::size_bounds::square_sum_bits;

/// Returns the sum over `t` of the squared values of a series. The series must tend to zero, and the
/// sum must be at most 1.
pub(crate) fn sum_of_squares(
    series: &Series,
    primes: &mut Primes,
    meter: &Meter,
) -> Result<Fraction> {
    let sum = SquareSum::of(series);
    sum.evaluate(sum.job, primes, meter)
}

pub struct SquareSum {
    /// The coefficients of the denominator `A`, followed by equally many coefficients of the numerator `B`.
    coefficients: Limbs,
    scale: Fraction,
    pub job: Job,
}

impl SquareSum {
    pub fn of(series: &Series) -> Self {
        let GeneratingFunction { scale, mut numerator, mut denominator } =
            series.generating_function();
        // Leading zeros only delay the series, which does not change the sum.
        let delay = numerator.iter().take_while(|c| c.is_zero()).count();
        numerator.drain(..delay);
        let length = numerator.len().max(denominator.len());
        numerator.resize(length, IBig::ZERO);
        denominator.resize(length, IBig::ZERO);

        let constant_term = (&denominator[0]).unsigned_abs();
        let job = Job {
            bits: square_sum_bits(&constant_term, length, &scale),
            image: Work::words(length) * length * 2
                + residues_work(2 * length, constant_term.bit_len()),
            values: 2,
        };
        Self { coefficients: Limbs::of(denominator.iter().chain(&numerator)), scale, job }
    }

    pub fn evaluate(&self, job: Job, primes: &mut Primes, meter: &Meter) -> Result<Fraction> {
        let gcd = Work::gcd(job.bits);
        meter.expect(job.work() + gcd, job.bytes())?;
        let parts = Residues::of(self, job, primes, meter)?.natural_numbers()?;
        let [numer, denom] = parts.try_into().expect("an image has two values");
        meter.spend(gcd)?;
        Ok(Fraction::reduced(numer, denom) * self.scale.pow(2))
    }
}

/// A fraction modulo each prime. Its two parts are kept separate, because modular division is slow.
#[derive(Clone, Copy)]
struct Ratio {
    numer: Lanes,
    denom: Lanes,
}

impl Ratio {
    #[inline(always)]
    fn times(self, other: Self, batch: &Batch) -> Self {
        Self {
            numer: batch.mul(self.numer, other.numer),
            denom: batch.mul(self.denom, other.denom),
        }
    }
}

impl Kernel for SquareSum {
    /// Runs the Schur–Cohn recursion. The step at degree `k` lowers the degree of both polynomials by subtracting a
    /// multiple of the reversed denominator. With the reflection coefficient `r = a[k] / a[0]`, the denominator of the
    /// sum gains the factor `(1 - r^2)^ceil(k / 2)`, and also `1 + r` if `k` is even.
    #[inline(always)]
    fn image(&self, batch: &Batch) -> Image {
        let mut a = batch.residues(&self.coefficients);
        let mut b = a.split_off(a.len() / 2);
        let constant_term = a[0];
        let mut sum = Ratio { numer: ZERO, denom: constant_term };
        let mut denominator = Ratio { numer: constant_term, denom: batch.one };
        // The product of `1 - r^2` over the steps so far.
        let mut contraction = Ratio { numer: batch.one, denom: batch.one };

        for k in (0..a.len()).rev() {
            let first = a[0];
            let last = a[k];
            sum.numer = batch.mul_add(sum.numer, first, b[k], b[k]);
            sum.denom = batch.mul(sum.denom, first);
            denominator.numer = batch.mul(denominator.numer, constant_term);
            if k == 0 {
                break;
            }

            lower_numerator(batch, &mut b[..=k], &a[..=k]);
            lower_denominator(batch, &mut a[..=k]);

            let one_less_square = Ratio { numer: a[0], denom: batch.mul(first, first) };
            contraction = contraction.times(one_less_square, batch);
            let gained = if k % 2 == 1 {
                contraction
            } else {
                Ratio { numer: batch.add(first, last), denom: first }
            };
            denominator = denominator.times(gained, batch);
        }

        // The values are the sum times its denominator, and that denominator.
        let divisors = batch.mul(sum.denom, denominator.denom);
        let common = batch.mul(denominator.numer, batch.invert(divisors));
        Image { values: vec![batch.mul(common, sum.numer), batch.mul(common, sum.denom)], divisors }
    }
}

/// Sets `b` to `a[0] b - b[k] reversed(a)`, in all but its last coefficient, which would be zero.
#[inline(always)]
fn lower_numerator(batch: &Batch, b: &mut [Lanes], a: &[Lanes]) {
    let k = a.len() - 1;
    let first = a[0];
    let minus_last = batch.neg(b[k]);
    for (b, &reversed) in b[..k].iter_mut().zip(a.iter().rev()) {
        *b = batch.mul_add(first, *b, minus_last, reversed);
    }
}

/// Sets `a` to `a[0] a - a[k] reversed(a)`, pair by pair from both ends.
#[inline(always)]
fn lower_denominator(batch: &Batch, a: &mut [Lanes]) {
    let length = a.len();
    let first = a[0];
    let minus_last = batch.neg(a[length - 1]);
    let (lows, rest) = a.split_at_mut(length / 2);
    let (middle, highs) = rest.split_at_mut(length % 2);
    for (low, high) in lows.iter_mut().zip(highs.iter_mut().rev()) {
        let new_low = batch.mul_add(first, *low, minus_last, *high);
        let new_high = batch.mul_add(first, *high, minus_last, *low);
        *low = new_low;
        *high = new_high;
    }
    for own in middle {
        *own = batch.mul_add(first, *own, minus_last, *own);
    }
}
