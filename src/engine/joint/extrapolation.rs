//! Aitken's extrapolation, in integers, which spares most of a race's geometric tail.
//!
//! Every [`Mass`] of a race stands for the same figures, and so does `a + c (a - b)` for any two
//! and any `c`. Floats propose the `c` that leaves the least in play. A poor one only wastes time.

use std::collections::BTreeMap;

use super::mass::{Course, MASS_BITS, Mass, pass_work, size};
use super::tiles::Occupants;
use crate::error::Result;
use crate::model::{JointChain, RaceSum};
use crate::number::Interval;
use crate::work::{Monitor, Operation, Work};

/// The passes from one extrapolation to the next.
const CYCLE: usize = 4;
/// The most bits by which the unit grows at one time.
const MOST_SHIFT: f64 = 30.0;

/// The memory, and the usual work, for so many bits.
pub fn work(chain: &JointChain, bits: usize) -> [Work; 3] {
    // A pass gains about a bit.
    let pass = pass_work(chain);
    [
        pass.operation.times(pass.times * bits),
        Operation::Extrapolation { states: chain.states() }.times(bits / CYCLE),
        Operation::StoredInteger { bits: i64::BITS as usize }.times(2 * chain.states()),
    ]
}

/// Plays on until every sum, and the rounds too if they are wanted, is known to so many `bits`.
pub fn settle(
    mass: &mut Mass,
    course: Course,
    bits: usize,
    with_rounds: bool,
    monitor: &dyn Monitor,
) -> Result<BTreeMap<Option<RaceSum>, Interval>> {
    let wanted = bits + if with_rounds { course.escape.mean_bits } else { 0 };
    let others = course.chain.seats() as u32 - 1;
    let occupants = Occupants::of(course.track, 0..course.chain.layouts(), others);
    let mut earlier = Vec::new();
    while mass.settled_bits() < wanted {
        for _ in 1..CYCLE {
            mass.play_pass(course, &occupants, monitor)?;
        }
        earlier.clone_from(&mass.in_play);
        let earlier_counts = mass.counts.clone();
        mass.play_pass(course, &occupants, monitor)?;

        monitor.record(Operation::Extrapolation { states: earlier.len() }.once())?;
        let step = Step::best(&mass.in_play, &earlier);
        for (now, &before) in mass.in_play.iter_mut().zip(&earlier) {
            *now = step.applied(*now, before) as i64;
        }
        for (now, before) in mass.counts.values_mut().zip(earlier_counts.into_values()) {
            *now = (&*now << step.shift) + (&*now - before) * step.factor;
        }
        mass.unit_bits += step.shift;
    }
    Ok(mass.bounds(course.escape))
}

/// From `now` and `before` to `now * 2^shift + factor * (now - before)`, in a unit `shift` bits finer.
#[derive(Clone, Copy)]
struct Step {
    shift: usize,
    factor: i64,
}

impl Step {
    /// Its result has a size of at most `2^(MASS_BITS + 1)`, or no more than `now` has.
    fn best(now: &[i64], before: &[i64]) -> Self {
        /// An extrapolation stirs up what has already died down, so it must cut the mass to this share.
        const WORTHWHILE: f64 = 0.5;
        let plain_size = size(now).max(1) as f64;
        let (multiple, share_left) = least_squares(now, before);
        let proposal = Self::filling_a_word(multiple, share_left * plain_size);
        if share_left < WORTHWHILE {
            let new_size: u128 = now
                .iter()
                .zip(before)
                .map(|(&now, &before)| proposal.applied(now, before).unsigned_abs())
                .sum();
            let is_smaller = (new_size >> proposal.shift) as f64 <= WORTHWHILE * plain_size;
            if is_smaller && new_size <= 2 << MASS_BITS {
                return proposal;
            }
        }
        Self::filling_a_word(0.0, plain_size)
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

/// The multiple of the latest change that best cancels `now`, and about the share of its size that is then left.
fn least_squares(now: &[i64], before: &[i64]) -> (f64, f64) {
    let pairs =
        || now.iter().zip(before).map(|(&now, &before)| (now as f64, (now - before) as f64));
    let mut product = 0.0;
    let mut square = f64::MIN_POSITIVE;
    for (now, change) in pairs() {
        product += now * change;
        square += change * change;
    }
    let multiple = -product / square;
    let mut size = 1.0;
    let mut size_left = 1.0;
    for (now, change) in pairs() {
        size += now.abs();
        size_left += (now + multiple * change).abs();
    }
    (multiple, size_left / size)
}
