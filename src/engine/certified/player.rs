//! One player's cdf, computed step by step in fixed point or, as a first attempt, in floating point.

use std::sync::Arc;

use dashu_int::UBig;
use dashu_int::ops::BitTest;

use super::moments::enclose;
use crate::algebra::{StepMatrix, Stepper};
use crate::budget::{Meter, Work};
use crate::engine::exact::moments::{Statistic, normaliser};
use crate::error::Result;
use crate::model::Start;
use crate::model::{HittingTime, TransientPart};
use crate::proof::Interval;
use crate::proof::float_steps::FloatCdf;
use crate::threads::lock;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Precision {
    /// Floating point, which gives about ten decimal places. That decides nearly every quantile and mode.
    Floats,
    Bits(usize),
}

impl Precision {
    /// The number of fractional bits in the intervals at this precision.
    pub fn bits(self) -> usize {
        const FOR_FLOATS: usize = 60;
        match self {
            Self::Floats => FOR_FLOATS,
            Self::Bits(bits) => bits,
        }
    }
}

/// The probability that a player has finished, as an unreduced fraction.
#[derive(Clone)]
pub struct ExactCdf {
    pub numer: UBig,
    pub denom: UBig,
}

pub enum Player<'a> {
    FixedPoint(InFixedPoint),
    Floats(InFloats<'a>),
}

impl<'a> Player<'a> {
    pub fn new(time: &'a HittingTime, precision: Precision, meter: &Meter) -> Result<Self> {
        Ok(match precision {
            Precision::Floats => Self::Floats(InFloats::new(time, meter)?),
            Precision::Bits(bits) => Self::FixedPoint(InFixedPoint::new(time, bits, meter)?),
        })
    }

    /// The estimated work of the next step.
    pub fn next_step(&self) -> Work {
        match self {
            Self::FixedPoint(player) => player.stepper.next_step(),
            Self::Floats(player) => player.latest_work,
        }
    }

    pub fn step(&mut self, meter: &Meter) -> Result<()> {
        match self {
            Self::FixedPoint(player) => {
                meter.spend(player.stepper.next_step())?;
                player.stepper.step();
                Ok(())
            }
            Self::Floats(player) => player.step(meter),
        }
    }

    /// Bounds on the survival probability, and the exact cdf if nothing has been rounded yet.
    pub fn survival(&self, one: &Interval) -> (Interval, Option<ExactCdf>) {
        let (cdf, exact) = match self {
            Self::FixedPoint(player) => player.cdf(one.bits()),
            Self::Floats(player) => (player.cdf().with_bits(one.bits()), None),
        };
        ((one - &cdf).non_negative(), exact)
    }

    /// Bounds on the cdf from the given row. The player must be stepped in fixed point, and its time must not
    /// be conditional.
    pub fn cdf_from(&self, row: usize, bits: usize) -> Interval {
        let Self::FixedPoint(InFixedPoint { stepper, .. }) = self else {
            unreachable!("floats step only from the start");
        };
        stepper.enclose(row, bits)
    }

    /// An upper bound, over all rows, on the probability of finishing in one step.
    pub fn greatest_exit(&self) -> Interval {
        match self {
            Self::Floats(player) if player.condition.is_none() => {
                player.with_cdf(|cdf| cdf.greatest_exit())
            }
            _ => Interval::integer(1, 0),
        }
    }
}

/// A player whose cdf is stepped in fixed point, from every row at once.
pub struct InFixedPoint {
    stepper: Stepper,
    start: Start,
    normaliser_numer: UBig,
    normaliser_denom: UBig,
}

impl InFixedPoint {
    fn new(player: &HittingTime, bits: usize, meter: &Meter) -> Result<Self> {
        let part = &player.part;
        let (normaliser_numer, normaliser_denom) = normaliser(player, meter)?.magnitudes();
        // The normaliser magnifies the stepper's error, so the stepper keeps extra bits to make up for it.
        let precision = bits + (&normaliser_numer / &normaliser_denom).bit_len();
        let matrix = matrix_within(part, precision, meter)?;
        meter.room_for(matrix.vector_bytes(precision))?;
        let stepper = Stepper::truncating(&matrix, part.rows(), precision);
        Ok(Self { stepper, start: part.start_rows(), normaliser_numer, normaliser_denom })
    }

    fn cdf(&self, bits: usize) -> (Interval, Option<ExactCdf>) {
        let numer = self.stepper.weighted_numerator(self.start.weights()) * &self.normaliser_numer;
        let denom = self.stepper.denominator() * self.start.total() * &self.normaliser_denom;
        let roundings = self.stepper.roundings();
        let exact = (roundings.count() == 0)
            .then(|| ExactCdf { numer: numer.clone(), denom: denom.clone() });
        (roundings.enclose(numer, &denom, bits), exact)
    }
}

/// The step matrix for the given precision. An exact matrix is cached. A rounded matrix is not, because it
/// serves only one precision.
fn matrix_within(part: &TransientPart, precision: usize, meter: &Meter) -> Result<Arc<StepMatrix>> {
    if let Some(matrix) = part.cache.step_matrix.get()
        && matrix.base.bit_len() <= precision
    {
        return Ok(Arc::clone(matrix));
    }
    let (weights, totals) = part.with_absorbing_row();
    let matrix = Arc::new(StepMatrix::within(precision, &weights, &totals, meter)?);
    if matrix.is_rounded() {
        return Ok(matrix);
    }
    part.cache.step_matrix.get_or_try(|| Ok(matrix)).cloned()
}

/// A player that reads the floating-point cdf cached in the transient part, and extends it when necessary.
pub struct InFloats<'a> {
    part: &'a TransientPart,
    steps: u64,
    latest_work: Work,
    /// For a conditional time, the probability of finishing, by which the cdf is divided.
    condition: Option<Interval>,
}

impl<'a> InFloats<'a> {
    fn new(time: &'a HittingTime, meter: &Meter) -> Result<Self> {
        const STATE_BYTES: usize = 56;
        const ENTRY_BYTES: usize = 32;
        let part = &*time.part;
        let region = &part.region;
        let chain = &region.chain;
        if lock(&part.cache.float_cdf).is_none() {
            let entries = chain.weights.entries() + chain.weights.dictionary().len();
            meter.reserve((STATE_BYTES * chain.states() + ENTRY_BYTES * entries) as u64)?;
            meter.spend(Work::words(chain.states() + entries) * 10)?;
            let is_open = |state: usize| region.contains(state);
            let cdf = FloatCdf::new(
                &chain.weights,
                &chain.totals,
                &is_open,
                &region.is_target,
                region.start.weights(),
            );
            lock(&part.cache.float_cdf).get_or_insert(cdf);
        }
        let mut condition = None;
        if time.is_conditional {
            let unconditional = HittingTime::of(Arc::clone(&time.part));
            condition = Some(enclose(
                &unconditional,
                Statistic::FinishChance,
                Precision::Floats.bits(),
                meter,
            )?);
        }
        Ok(Self { part, steps: 0, latest_work: Work::NONE, condition })
    }

    fn with_cdf<T>(&self, job: impl FnOnce(&mut FloatCdf) -> T) -> T {
        job(lock(&self.part.cache.float_cdf).as_mut().expect("it was made with the player"))
    }

    fn step(&mut self, meter: &Meter) -> Result<()> {
        /// The memory per step: one float, in a list with spare capacity.
        const STEP_BYTES: u64 = 24;
        self.steps += 1;
        meter.room_for(STEP_BYTES * self.steps)?;
        let operations = self.with_cdf(|cdf| if cdf.steps() < self.steps { cdf.step() } else { 0 });
        self.latest_work = Work::words(operations);
        meter.spend(self.latest_work)
    }

    fn cdf(&self) -> Interval {
        let cdf = self.with_cdf(|cdf| cdf.after(self.steps));
        let Some(condition) = &self.condition else { return cdf };
        cdf.checked_div(condition)
            .unwrap_or_else(|| Interval::integer(0, 0).hull(&Interval::integer(1, 0)))
    }
}
