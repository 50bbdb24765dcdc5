//! Aitken's extrapolation, in integers, which spares most of a race's geometric tail.
//!
//! Every [`Mass`] of a race stands for the same figures, and so does `a + c (a - b)` for any two
//! and any `c`. Floats propose the `c` that leaves the least in play. A poor one only wastes time.

use dashu_int::IBig;

use std::collections::BTreeMap;

use super::mass::{Course, MASS_BITS, Mass, pass_work};
use super::tiles::{Occupants, RUN, map_each};
use crate::budget::{Meter, Work};
use crate::error::Result;
use crate::model::{JointChain, RaceSum};
use crate::proof::Interval;

/// The passes from one extrapolation to the next.
const CYCLE: usize = 4;
/// The most bits by which the unit grows at one time.
const MOST_SHIFT: f64 = 30.0;

/// Refuses a race whose usual work for so many bits, or whose memory, is out of reach.
pub fn expect(chain: &JointChain, bits: usize, meter: &Meter) -> Result<()> {
    /// The mass is held twice, and the stages that close a round add an eighth at most.
    const BYTES_PER_STATE: u64 = 18;
    const BYTES_PER_LAYOUT: u64 = 300;
    // A pass gains about a bit.
    let work = (pass_work(chain) + extrapolation_work(chain) / CYCLE as u64) * bits;
    meter.expect(
        work,
        BYTES_PER_STATE * chain.states() as u64 + BYTES_PER_LAYOUT * chain.layouts() as u64,
    )
}

fn extrapolation_work(chain: &JointChain) -> Work {
    Work::words(chain.states()) * 6
}

/// Plays on until every sum, and the rounds too if they are wanted, is known to so many `bits`.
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

/// From `now` and `before` to `now * 2^shift + factor * (now - before)`, in a unit `shift` bits finer.
#[derive(Clone, Copy)]
struct Step {
    shift: usize,
    factor: i64,
}

impl Step {
    /// Its result has a size of at most `2^(MASS_BITS + 1)`, or no more than `now` has.
    fn best(now: &[i64], before: &[i64]) -> Result<Self> {
        /// An extrapolation stirs up what has already died down, so it must cut the mass to this share.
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

    /// The step that adds `multiple` times the latest change, if that leaves about this `size`.
    fn filling_a_word(multiple: f64, size: f64) -> Self {
        const SPARE_BITS: f64 = 1.0;
        let shift = (MASS_BITS as f64 - SPARE_BITS - size.log2()).floor().clamp(0.0, MOST_SHIFT);
        // A cast saturates, and the factor is kept short enough for sums in 128 bits.
        let factor = i64::from((multiple * shift.exp2()).round() as i32);
        Self { shift: shift as usize, factor }
    }

    #[inline(always)]
    fn applied(self, now: i64, before: i64) -> i128 {
        (i128::from(now) << self.shift) + i128::from(self.factor) * i128::from(now - before)
    }
}

/// The sums of some `terms` in each mass and its latest change. Threads do not alter their order.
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
