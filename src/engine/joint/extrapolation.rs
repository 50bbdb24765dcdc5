//! Aitken's extrapolation in integers, which avoids playing out most of the geometric tail of a race.
//!
//! Every [`Mass`] of a race represents the same results, and so does `a + c (a - b)` for any two masses `a`
//! and `b` and any number `c`. Floating-point arithmetic proposes the `c` that leaves the least mass in play.
//! A poor choice of `c` wastes time, but cannot make a result wrong.

use dashu_int::IBig;

use std::collections::BTreeMap;

use super::mass::{Course, MASS_BITS, Mass, pass_work};
use super::tiles::{Occupants, RUN, map_each};
use crate::budget::{Meter, Work};
use crate::error::Result;
use crate::model::{JointChain, RaceSum};
use crate::proof::Interval;

/// The number of passes from one extrapolation to the next.
const CYCLE: usize = 4;
/// The most bits by which one extrapolation makes the unit of mass finer.
const MOST_SHIFT: f64 = 30.0;

/// Returns an error if the typical work for a precision of `bits` bits, or the memory for the race, exceeds
/// the budget.
pub fn expect(chain: &JointChain, bits: usize, meter: &Meter) -> Result<()> {
    /// The mass is stored twice, at 8 bytes per state, and the stages that close a round add at most an eighth.
    const BYTES_PER_STATE: u64 = 18;
    const BYTES_PER_LAYOUT: u64 = 300;
    // Each pass gains about one bit of precision.
    let work = (pass_work(chain) + extrapolation_work(chain) / CYCLE as u64) * bits;
    meter.expect(
        work,
        BYTES_PER_STATE * chain.states() as u64 + BYTES_PER_LAYOUT * chain.layouts() as u64,
    )
}

fn extrapolation_work(chain: &JointChain) -> Work {
    Work::words(chain.states()) * 6
}

/// Plays passes until every sum is known to `bits` bits, and returns bounds on the sums. The expected number
/// of rounds reaches that precision only if `with_rounds` is true.
pub fn settle(
    mass: &mut Mass,
    course: Course,
    bits: usize,
    with_rounds: bool,
    meter: &Meter,
) -> Result<BTreeMap<RaceSum, Interval>> {
    let wanted = bits + if with_rounds { course.escape.mean_bits } else { 0 };
    let others = course.chain.seats() as u32 - 1;
    let occupants = Occupants::of(course.track, 0..course.chain.layouts(), others);
    let mut earlier = vec![0; mass.in_play.len()];
    while mass.settled_bits() < wanted {
        for _ in 1..CYCLE {
            mass.play_pass(course, &occupants, meter)?;
        }
        let runs = earlier.chunks_mut(RUN).zip(mass.in_play.chunks(RUN));
        map_each(runs, |(copy, now)| copy.copy_from_slice(now))?;
        let earlier_counts: Vec<IBig> = mass.all_counts().map(|count| count.clone()).collect();
        mass.play_pass(course, &occupants, meter)?;

        meter.spend(extrapolation_work(course.chain))?;
        let step = Step::best(&mass.in_play, &earlier)?;
        map_each(mass.in_play.chunks_mut(RUN).zip(earlier.chunks(RUN)), |(now, before)| {
            for (now, &before) in now.iter_mut().zip(*before) {
                *now = step.applied(*now, before) as i64;
            }
        })?;
        for (now, before) in mass.all_counts().zip(earlier_counts) {
            *now = (&*now << step.shift) + (&*now - before) * step.factor;
        }
        mass.unit_bits += step.shift;
    }
    mass.bounds(course)
}

/// One extrapolation, which maps `now` and `before` to `now * 2^shift + factor * (now - before)`. The result
/// is in a unit that is `shift` bits finer.
#[derive(Clone, Copy)]
struct Step {
    shift: usize,
    factor: i64,
}

impl Step {
    /// Chooses the extrapolation to apply. The sum of the absolute values of its result is at most
    /// `2^(MASS_BITS + 1)`, or is no greater than that sum for `now`.
    fn best(now: &[i64], before: &[i64]) -> Result<Self> {
        /// An extrapolation amplifies components that have already decayed, so it is used only if it cuts the
        /// mass to this fraction.
        const WORTHWHILE: f64 = 0.5;
        let [product, square, size] =
            sums(now, before, |now, change| [now * change, change * change, now.abs()])?;
        // By least squares, this multiple of the latest change best cancels the mass.
        let multiple = -product / (square + f64::MIN_POSITIVE);
        let [size_left] = sums(now, before, |now, change| [(now + multiple * change).abs()])?;
        let [size, size_left] = [size + 1.0, size_left + 1.0];
        if size_left < WORTHWHILE * size {
            let proposal = Self::filling_a_word(multiple, size_left);
            let new_size = proposal.size_after(now, before)?;
            let is_smaller = (new_size >> proposal.shift) as f64 <= WORTHWHILE * size;
            if is_smaller && new_size <= 2 << MASS_BITS {
                return Ok(proposal);
            }
        }
        Ok(Self::filling_a_word(0.0, size))
    }

    fn size_after(self, now: &[i64], before: &[i64]) -> Result<u128> {
        let sizes = map_each(now.chunks(RUN).zip(before.chunks(RUN)), |(now, before)| {
            let size = |(&now, &before)| self.applied(now, before).unsigned_abs();
            now.iter().zip(*before).map(size).sum::<u128>()
        })?;
        Ok(sizes.into_iter().sum())
    }

    /// The step that adds `multiple` times the latest change, and shifts the result to nearly fill a word.
    /// `size` is the estimated sum of the absolute values of the result before the shift.
    fn filling_a_word(multiple: f64, size: f64) -> Self {
        const SPARE_BITS: f64 = 1.0;
        let shift = (MASS_BITS as f64 - SPARE_BITS - size.log2()).floor().clamp(0.0, MOST_SHIFT);
        // The cast to `i32` saturates, which keeps the factor short enough for sums in 128 bits.
        let factor = i64::from((multiple * shift.exp2()).round() as i32);
        Self { shift: shift as usize, factor }
    }

    #[inline(always)]
    fn applied(self, now: i64, before: i64) -> i128 {
        (i128::from(now) << self.shift) + i128::from(self.factor) * i128::from(now - before)
    }
}

/// Sums `terms(mass, latest change)` over all states. The order of the additions does not depend on the
/// number of threads.
fn sums<const N: usize>(
    now: &[i64],
    before: &[i64],
    terms: impl Fn(f64, f64) -> [f64; N] + Sync,
) -> Result<[f64; N]> {
    let add = |a: [f64; N], b: [f64; N]| std::array::from_fn(|index| a[index] + b[index]);
    let parts = map_each(now.chunks(RUN).zip(before.chunks(RUN)), |(now, before)| {
        let terms = |(&now, &before): (&i64, &i64)| terms(now as f64, (now - before) as f64);
        now.iter().zip(*before).map(terms).fold([0.0; N], add)
    })?;
    let total = parts.into_iter().fold([0.0; N], add);
    Ok(total)
}
