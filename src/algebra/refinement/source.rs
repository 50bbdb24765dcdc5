//! Produces the vectors that are checked, either with floats alone or with one state treated separately.
//!
//! Floats cannot refine a solution on a set of states that is left too rarely: once in 10^26 steps if the set is
//! factored, and once in 10^14 steps if it is iterated. If the value of one of those states is held fixed, however, the
//! chain soon leaves the others. Two solves on the others then give the whole solution, and they are combined in
//! integers.

use std::sync::{Arc, Mutex};

use dashu_int::ops::BitTest;
use dashu_int::{IBig, UBig};

use super::approximation::{Approximation, product_work};
use crate::algebra::floats::{MOST_NORM_BITS, Orientation, Proposer};
use crate::algebra::question::unit_side;
use crate::budget::{Meter, Work, integer_bytes};
use crate::error::Result;
use crate::graph::{RowSource, Sparse};
use crate::number::product_bits;
use crate::proof::Scaled;
use crate::proof::residual::{Checked, Integers, NormBits, System};
use crate::threads::{Memo, lock};

/// The most states that are treated separately. Each of them about doubles the cost of a solve.
const MOST_PIVOTS: u32 = 8;

/// A solver that takes a right-hand side and an accuracy in bits. It returns a checked vector, or
/// `None` if refinement stalls.
pub type Solve<'a> = dyn Fn(&[IBig], isize) -> Result<Option<Checked>> + 'a;

#[derive(Debug)]
pub struct Source {
    pub system: System,
    method: Method,
    norm: Memo<Option<NormBits>>,
}

#[derive(Debug)]
enum Method {
    Floats(Floats),
    Pivot(Box<Pivot>),
}

/// What to do about a set of states that is left too rarely for floats.
enum Remedy {
    NotNeeded,
    /// Treat this state of the set separately.
    Pivot(usize),
    /// Leave the system to the exact solvers.
    Fractions,
}

/// The solver in floats for a chain's system, or for its transpose.
#[derive(Debug)]
pub struct Floats {
    proposer: Proposer,
    /// Each total divided by the first, if the system is transposed. Its unknowns are the visits divided by the totals.
    scales: Option<Vec<f64>>,
}

#[derive(Debug)]
struct Pivot {
    state: usize,
    /// The whole system, with all transitions out of `state` removed.
    rest: Source,
    /// The cached *influence* of `state`, paired with its accuracy. This is the solution of `rest` in
    /// which the entry of `state` is 1 and every other right-hand side is 0.
    influence: Mutex<Option<(isize, Arc<Checked>)>>,
}

impl Source {
    /// Returns `None` if the exact fractions are likely to cost less than the states that would have to be treated
    /// separately. `earlier_pivots` is the number of such states that the caller has already taken out.
    pub fn new(
        earlier_pivots: u32,
        weights: &Arc<Sparse>,
        totals: &Arc<[UBig]>,
        orientation: Orientation,
        meter: &Meter,
    ) -> Result<Option<Self>> {
        let floats = Floats::new(weights, totals, orientation, meter)?;
        let system = System::new(weights, totals);
        let in_floats = Self { system, method: Method::Floats(floats), norm: Memo::default() };
        let state = match in_floats.remedy(earlier_pivots, meter)? {
            Remedy::NotNeeded => return Ok(Some(in_floats)),
            Remedy::Pivot(state) if earlier_pivots < MOST_PIVOTS => state,
            Remedy::Pivot(_) | Remedy::Fractions => return Ok(None),
        };
        let Self { system, method, .. } = in_floats;
        drop(method);
        let rows = (0..totals.len())
            .map(|row| if row == state { RowSource::Empty } else { RowSource::Copy(row) });
        let other_weights = weights.rearranged(rows).into();
        let Some(rest) = Self::new(earlier_pivots + 1, &other_weights, totals, orientation, meter)?
        else {
            return Ok(None);
        };
        let pivot = Pivot { state, rest, influence: Mutex::default() };
        Ok(Some(Self { system, method: Method::Pivot(pivot.into()), norm: Memo::default() }))
    }

    /// Finds out whether floats alone can solve this system, and what to do if they cannot.
    fn remedy(&self, earlier_pivots: u32, meter: &Meter) -> Result<Remedy> {
        /// If no state is entered this often, the norm is large only because of self-loops, which floats handle well.
        const MANY_ENTRANCES: f64 = 1e14;
        /// A first pivot pays only if the fractions are this many times as long as the greatest number of entrances.
        const MUCH_LONGER: f64 = 30.0;
        /// With more pivots than this, even a costly factorisation is the better thing to try first.
        const FEW_PIVOTS: usize = 4;
        let proposer = &self.floats().expect("a remedy is chosen before any pivot").proposer;
        if (1..=FEW_PIVOTS).contains(&proposer.slow_states.len()) {
            return Ok(Remedy::Pivot(proposer.slow_states[0]));
        }
        if self.norm(meter)?.is_some_and(|norm| norm.get() <= MOST_NORM_BITS) {
            return Ok(Remedy::NotNeeded);
        }
        let fraction_bits = product_bits(self.system.totals.iter()) as f64;
        let least_ratio = MUCH_LONGER * f64::from(1 << earlier_pivots);
        Ok(match proposer.busiest_state(meter)? {
            Some((_, entrances)) if entrances < MANY_ENTRANCES => Remedy::NotNeeded,
            Some((state, entrances)) if fraction_bits > least_ratio * entrances.log2() => {
                Remedy::Pivot(state)
            }
            _ => Remedy::Fractions,
        })
    }

    /// The solver in floats, or `None` if a state is treated separately.
    pub fn floats(&self) -> Option<&Floats> {
        match &self.method {
            Method::Floats(floats) => Some(floats),
            Method::Pivot(_) => None,
        }
    }

    /// A bound on the norm of the inverse, or `None` if refinement stalls.
    pub fn norm(&self, meter: &Meter) -> Result<Option<NormBits>> {
        let find = || norm_bits(&self.system.totals, &|b, wanted| self.solve(b, wanted, meter));
        self.norm.get_or_try(find).copied()
    }

    /// Returns a vector whose residual, divided by the totals, is below `2^-wanted`. Returns `None` if
    /// refinement stalls.
    pub fn solve(&self, b: &[IBig], wanted: isize, meter: &Meter) -> Result<Option<Checked>> {
        match &self.method {
            Method::Floats(floats) => {
                let propose = |side: &[f64], bits: usize| floats.propose(side, bits, meter);
                Approximation::new(&self.system, b).prove(wanted, &propose, meter)
            }
            Method::Pivot(pivot) => pivot.solve(&self.system, b, wanted, meter),
        }
    }
}

pub fn norm_bits(totals: &[UBig], solve: &Solve) -> Result<Option<NormBits>> {
    let totals: Vec<IBig> = totals.iter().cloned().map(IBig::from).collect();
    solve(&totals, 1)?.as_ref().map(NormBits::of).transpose()
}

impl Floats {
    fn new(
        weights: &Sparse,
        totals: &[UBig],
        orientation: Orientation,
        meter: &Meter,
    ) -> Result<Self> {
        if orientation == Orientation::Plain {
            return Ok(Self { proposer: Proposer::new(weights, totals, meter)?, scales: None });
        }
        // Factors are accurate only if they are found from the chain's own rows, whose sums are known.
        let proposer = Proposer::new(&weights.transposed(), totals, meter)?;
        let scale = |total: &UBig| Scaled::of(total).over(Scaled::of(&totals[0]));
        Ok(Self { proposer, scales: Some(totals.iter().map(scale).collect()) })
    }

    /// Returns an approximate solution, where `side` is the right-hand side divided by the totals.
    pub fn propose(&self, side: &[f64], bits: usize, meter: &Meter) -> Result<Vec<f64>> {
        let Some(scales) = &self.scales else { return self.proposer.solve(side, bits, meter) };
        let starts: Vec<f64> =
            side.iter().zip(scales).map(|(entry, scale)| entry * scale).collect();
        let visits = self.proposer.solve_transposed(&starts, bits, meter)?;
        Ok(visits.iter().zip(scales).map(|(visits, scale)| visits / scale).collect())
    }
}

impl Pivot {
    /// Solves the whole system. Its solution is the solution of `rest`, plus the multiple of the
    /// influence that satisfies the equation of `state`.
    fn solve(
        &self,
        system: &System,
        b: &[IBig],
        wanted: isize,
        meter: &Meter,
    ) -> Result<Option<Checked>> {
        const GUARD_BITS: isize = 32;
        /// The extra bits of accuracy for the influence on each try. They are needed because the
        /// multiple magnifies the error of the influence.
        const EXTRA_BITS: [isize; 3] = [128, 512, 4096];
        let mut other_sides = b.to_vec();
        other_sides[self.state] = IBig::ZERO;
        let Some(rest) = self.rest.solve(&other_sides, wanted + GUARD_BITS, meter)? else {
            return Ok(None);
        };
        let mut residual = other_sides;
        let lacking = self.own_residual(system, b, &rest, &mut residual);
        let shift = (wanted + GUARD_BITS - rest.bits() as isize).max(0) as usize;
        let accuracy = (lacking.bit_len() + shift) as isize;
        for extra in EXTRA_BITS {
            let Some(influence) = self.influence(system, accuracy + extra, meter)? else {
                return Ok(None);
            };
            let supplied =
                -self.own_residual(system, &vec![IBig::ZERO; b.len()], &influence, &mut residual);
            if supplied <= IBig::ZERO {
                continue;
            }
            let bits = 2 * influence.bits() + accuracy as usize;
            meter.charge(
                Work::product(bits, bits) * b.len() + product_work(system, bits) * 3,
                integer_bytes(4 * b.len(), bits),
            )?;
            let multiple = &lacking << shift;
            let numer = |row: usize| {
                (rest.numer(row) << shift) + influence.numer(row) * &multiple / &supplied
            };
            let numers = Integers::Long((0..b.len()).map(numer).collect());
            let checked = system.check(b, numers, rest.bits() + shift, &mut residual);
            if checked.require(wanted).is_ok() {
                return Ok(Some(checked));
            }
        }
        Ok(None)
    }

    /// The residual of the equation of `state` in the whole system, in units of the last place of `x`.
    fn own_residual(&self, system: &System, b: &[IBig], x: &Checked, scratch: &mut [IBig]) -> IBig {
        let numers = Integers::Long((0..b.len()).map(|row| x.numer(row)).collect());
        system.check(b, numers, x.bits(), scratch);
        scratch[self.state].clone()
    }

    fn influence(
        &self,
        system: &System,
        wanted: isize,
        meter: &Meter,
    ) -> Result<Option<Arc<Checked>>> {
        if let Some((accuracy, known)) = lock(&self.influence).clone()
            && accuracy >= wanted
        {
            return Ok(Some(known));
        }
        let unit = unit_side(&system.totals, self.state);
        let found = self.rest.solve(&unit, wanted, meter)?.map(Arc::new);
        *lock(&self.influence) = found.clone().map(|found| (wanted, found));
        Ok(found)
    }
}
