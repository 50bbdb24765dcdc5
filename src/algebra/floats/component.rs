//! The choice between iterating on a component and factoring it.

use super::block::{Block, FloatRows, Orientation};
use super::front::{DenseFactors, Front};
use super::krylov;
use super::state_reduction::Factors;
use super::vectors::largest;

use crate::budget::{Meter, Work};
use crate::error::Result;
use crate::threads::Memo;

/// Iteration counts as slow past `SLOW` iterations for each bit gained, and as failed past `FAILED`.
const SLOW: f64 = 3.0;
const FAILED: f64 = 100.0;
/// A factorisation counts as modest if it takes at most this much work for each entry of the matrix.
const MODEST: Work = Work(10_000);

/// A component with at most this many states is factored immediately, as a dense matrix.
const SMALL: usize = 128;
/// A component is also factored as a dense matrix if at least one entry in `DENSE` is nonzero and it
/// has at most `LARGEST_DENSE` states.
const DENSE: usize = 4;
const LARGEST_DENSE: usize = 750;

#[derive(Debug)]
pub enum Component {
    Dense(DenseFactors),
    Sparse(Box<SparseComponent>),
}

impl Component {
    pub fn new(block: Block, meter: &Meter) -> Result<Self> {
        let states = block.steps.rows();
        if states <= SMALL || is_dense(&block) {
            meter.reserve((states * (states + 1) * size_of::<f64>()) as u64)?;
            meter.spend(Work::words(states * block.steps.entries() / 2))?;
            return Ok(Self::Dense(Front::of(&block).eliminate(states).0));
        }
        Ok(Self::sparse(block))
    }

    /// The solver of a small block that will be solved many times. Sparse factors take longer to find than dense ones,
    /// and less time to apply.
    pub fn for_many_solves(block: Block, meter: &Meter) -> Result<Self> {
        if is_dense(&block) {
            return Self::new(block, meter);
        }
        Ok(Self::sparse(Block { is_narrow: true, ..block }))
    }

    fn sparse(block: Block) -> Self {
        let sparse = SparseComponent {
            block,
            can_iterate: true,
            mirrored_steps: Memo::default(),
            modest_factors: Memo::default(),
            any_factors: Memo::default(),
        };
        Self::Sparse(sparse.into())
    }

    /// Makes every solve use factors, as a block with a nearly closed set requires.
    pub fn rule_out_iteration(&mut self) {
        if let Self::Sparse(component) = self {
            component.can_iterate = false;
        }
    }

    /// Whether the component is already factored, or can be factored with modest work.
    pub fn has_modest_factors(&self, meter: &Meter) -> Result<bool> {
        match self {
            Self::Dense(_) => Ok(true),
            Self::Sparse(component) => Ok(component.modest_factors(meter)?.is_some()),
        }
    }

    /// Replaces the right-hand side `side` by a solution. The caller needs its residuals to be smaller than the largest
    /// entry of `side` by the factor `gain`, or by as much as floats allow.
    pub fn solve(
        &self,
        side: &mut [f64],
        orientation: Orientation,
        gain: f64,
        meter: &Meter,
    ) -> Result<()> {
        match self {
            Self::Dense(factors) => {
                factors.forward(side, orientation);
                factors.backward(side, orientation);
                meter.spend(Work::words(side.len()) * (side.len() + 8))
            }
            Self::Sparse(component) => component.solve(side, orientation, gain, meter),
        }
    }
}

fn is_dense(block: &Block) -> bool {
    let states = block.steps.rows();
    states <= LARGEST_DENSE && states * states <= DENSE * block.steps.entries()
}

#[derive(Debug)]
pub struct SparseComponent {
    block: Block,
    can_iterate: bool,
    /// The matrix on which the transposed system is iterated.
    mirrored_steps: Memo<FloatRows>,
    /// The factors, or `None` if computing them would take more work than `MODEST` allows.
    modest_factors: Memo<Option<Factors>>,
    any_factors: Memo<Factors>,
}

impl SparseComponent {
    /// Tries four methods in order until one works: fast iteration, a modest factorisation, slow
    /// iteration, and a factorisation of any cost.
    fn solve(
        &self,
        side: &mut [f64],
        orientation: Orientation,
        gain: f64,
        meter: &Meter,
    ) -> Result<()> {
        /// If a solution is this many times as large as its right-hand side, only factors find it accurately.
        const STIFF: f64 = 1e12;
        let may_be_fast = !self.block.is_narrow && self.modest_factors.get().is_none();
        if may_be_fast
            && let Some(x) = self.iterate(side, orientation, gain, SLOW, meter)?
            && largest(&x) <= STIFF * largest(side)
        {
            side.copy_from_slice(&x);
            return Ok(());
        }
        if let Some(factors) = self.modest_factors(meter)? {
            return substitute(factors, side, orientation, meter);
        }
        if self.any_factors.get().is_none()
            && let Some(x) = self.iterate(side, orientation, gain, FAILED, meter)?
        {
            side.copy_from_slice(&x);
            return Ok(());
        }
        let factor =
            || Ok(Factors::of(&self.block, Work::ALL, meter)?.expect("the work has no limit"));
        substitute(self.any_factors.get_or_try(factor)?, side, orientation, meter)
    }

    fn modest_factors(&self, meter: &Meter) -> Result<Option<&Factors>> {
        let most_work = MODEST * self.block.steps.entries();
        let factors =
            self.modest_factors.get_or_try(|| Factors::of(&self.block, most_work, meter))?;
        Ok(factors.as_ref())
    }

    /// Returns a solution by iteration, or `None` if that is ruled out or takes more than `patience` iterations for
    /// each bit.
    fn iterate(
        &self,
        side: &[f64],
        orientation: Orientation,
        gain: f64,
        patience: f64,
        meter: &Meter,
    ) -> Result<Option<Vec<f64>>> {
        if !self.can_iterate {
            return Ok(None);
        }
        let steps = &self.block.steps;
        if orientation == Orientation::Plain {
            return krylov::solve(steps, side, gain, patience, meter);
        }
        let mirrored = self.mirrored_steps.get_or_try(|| {
            meter.reserve(steps.bytes())?;
            meter.charge(steps.sweep_work() * 4, 2 * steps.bytes())?;
            Ok(steps.mirrored())
        })?;
        let reversed = |vector: &[f64]| Vec::from_iter(vector.iter().copied().rev());
        let x = krylov::solve(mirrored, &reversed(side), gain, patience, meter)?;
        Ok(x.as_deref().map(reversed))
    }
}

fn substitute(
    factors: &Factors,
    side: &mut [f64],
    orientation: Orientation,
    meter: &Meter,
) -> Result<()> {
    meter.spend(factors.solving_work())?;
    factors.solve(side, orientation);
    Ok(())
}
