//! The sum of the squares of a series, by the Schur–Cohn recursion in Åström's form.
//!
//! This is the first-mover advantage. The recursion yields the denominator along with the sum, so
//! it needs half the primes of the general route in `products`, and less work for each.

use dashu_int::ops::{BitTest, UnsignedAbs};
use dashu_int::{IBig, UBig};

use super::lanes::{Lanes, Limbs, ZERO};
use super::primes::Primes;
use super::remainder::{Image, Job, Kernel, Residues};
use super::series::Series;
use crate::error::Result;
use crate::number::{Fraction, log2, product_bits};
use crate::work::Meter;

/// The sum over `t` of the squared values of a series that tends to zero; the sum is at most 1.
pub(crate) fn sum_of_squares(
    series: &Series,
    primes: &mut Primes,
    meter: &Meter,
) -> Result<Fraction> {
    let (scale, mut numerator, mut denominator) = series.generating_function();
    // A delay does not change the sum.
    numerator.drain(..numerator.iter().take_while(|c| c.is_zero()).count());
    let length = numerator.len().max(denominator.len());
    numerator.resize(length, IBig::ZERO);
    denominator.resize(length, IBig::ZERO);

    let lead = (&denominator[0]).unsigned_abs();
    let bits = part_bits(&lead, length, &scale) as f64;
    let size = length as f64;
    let job = Job {
        bits,
        image_work: 1.8 * size * size + Limbs::work(2.0 * size, log2(&lead)),
        values: 2.0,
    };
    let gcd_work = (bits / 64.0).powi(2);
    meter.plan(job.work() + gcd_work)?;

    let kernel = Astrom(Limbs::of(denominator.iter().chain(&numerator)));
    let mut parts = Residues::of(&kernel, job, primes, meter)?.values;
    meter.spend(gcd_work)?;
    let denom = parts.remove(1);
    Ok(Fraction::reduce(parts.remove(0), denom) * scale.pow(2))
}

/// The bits that hold both parts of the sum. Its denominator is below `lead^(length + 1) 2^(length / 2)`,
/// and its numerator below that over `scale^2`.
pub(super) fn part_bits(lead: &UBig, length: usize, scale: &Fraction) -> usize {
    let (above, below) = scale.magnitudes();
    let scale_bits = (below.bit_len() + 1).saturating_sub(above.bit_len());
    product_bits(std::iter::repeat_n(lead, length + 1)) + length / 2 + 2 * scale_bits
}

/// The coefficients of the denominator, then as many of the numerator.
struct Astrom(Limbs);

impl Kernel for Astrom {
    /// Step `k` lowers the degree of both polynomials by subtracting a multiple of the reversed
    /// denominator. With `r` the ratio of its last coefficient to its first, the denominator of
    /// the sum gains `(1 - r^2)^ceil(k / 2)`, and `1 + r` if `k` is even. Nothing is divided until the end.
    #[inline(always)]
    fn image(&self, lanes: &Lanes) -> Image {
        let mut a = lanes.residues(&self.0);
        let mut b = a.split_off(a.len() / 2);
        let lead = a[0];
        // Each pair is a numerator and a denominator.
        let (mut sum, mut running, mut total) =
            ((ZERO, lead), (lanes.one, lanes.one), (lead, lanes.one));
        for k in (0..a.len()).rev() {
            let (first, last, top) = (a[0], a[k], b[k]);
            sum = (lanes.mul_add(sum.0, first, top, top), lanes.mul(sum.1, first));
            total.0 = lanes.mul(total.0, lead);
            if k == 0 {
                break;
            }
            let (minus_last, minus_top) = (lanes.neg(last), lanes.neg(top));
            for (b, &a) in b[..k].iter_mut().zip(a[..=k].iter().rev()) {
                *b = lanes.mul_add(first, *b, minus_top, a);
            }
            let (lows, rest) = a[..=k].split_at_mut(k.div_ceil(2));
            let (middle, highs) = rest.split_at_mut(1 - k % 2);
            for (low, high) in lows.iter_mut().zip(highs.iter_mut().rev()) {
                (*low, *high) = (
                    lanes.mul_add(first, *low, minus_last, *high),
                    lanes.mul_add(first, *high, minus_last, *low),
                );
            }
            for own in middle {
                *own = lanes.mul_add(first, *own, minus_last, *own);
            }
            running = (lanes.mul(running.0, a[0]), lanes.mul(running.1, lanes.mul(first, first)));
            let factor = if k % 2 == 1 { running } else { (lanes.add(first, last), first) };
            total = (lanes.mul(total.0, factor.0), lanes.mul(total.1, factor.1));
        }
        let usable = lanes.mul(sum.1, total.1);
        let both = lanes.mul(total.0, lanes.invert(usable));
        Image { values: vec![lanes.mul(both, sum.0), lanes.mul(both, sum.1)], usable }
    }
}
