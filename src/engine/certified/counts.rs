//! The expected reward that each player of a race earns before the game ends, for independent players.
//!
//! A player's turn in round `t` earns `c(t)` on average, provided that no other player has finished before
//! it. The total is therefore a sum of the same form as a win probability. No `c(t)` exceeds the greatest
//! expected reward of one turn.

use std::sync::Arc;

use dashu_int::UBig;
use num_traits::Zero;

use super::player::Precision;
use super::race::{nobody, quickest, working_bits};
use super::survival::Survivals;
use crate::algebra::{StepMatrix, Stepper};
use crate::budget::Meter;
use crate::error::Result;
use crate::graph::SparseBuilder;
use crate::model::{Lineup, Transitions};
use crate::number::Fraction;
use crate::proof::Interval;
use crate::proof::tails::PartialSums;

/// Bounds on each player's expected total reward. All players move on `chain`, each from its own state in
/// `starts`, and at least one must finish with probability 1. `means` has the expected reward of a turn from
/// each state, which must not be negative.
pub fn counts(
    lineup: &Lineup,
    chain: &Transitions,
    starts: &[usize],
    means: &[Fraction],
    bits: usize,
    meter: &Meter,
) -> Result<Vec<Interval>> {
    const PRODUCTS_PER_SEAT: usize = 9;
    let greatest = means.iter().max().expect("a chain has a state");
    if greatest.is_zero() {
        return Ok(vec![Interval::integer(0, bits); starts.len()]);
    }
    let bits = bits + greatest.numer().bits().saturating_sub(greatest.denom().bits()) as usize + 1;
    let working = working_bits(bits);
    let mut survivals = Survivals::new(
        &lineup.players,
        Precision::Bits(working),
        PRODUCTS_PER_SEAT * starts.len(),
        meter,
    )?;
    survivals.expect_shortest()?;
    let mut sums = PartialSums::new(
        &lineup.seats,
        nobody(lineup, working, meter)?,
        quickest(lineup, working, meter)?,
    );
    let mut stepper = Stepper::truncating(
        &matrix(chain, means, greatest, working, meter)?,
        chain.states(),
        working,
    );
    let mut counts = vec![Interval::integer(0, working); starts.len()];
    let goal = Interval::point(1, bits).with_bits(working);
    while sums.largest_tail().high() > goal.high() {
        survivals.review(sums.largest_tail(), &goal)?;
        survivals.advance()?;
        meter.spend(stepper.next_step())?;
        stepper.step();
        let earned = |seat: usize| stepper.enclose(starts[seat], working);
        for (seat, (count, is_played)) in
            counts.iter_mut().zip(sums.add_round(&survivals.before, &survivals.after)).enumerate()
        {
            *count += &(&earned(seat) * is_played);
        }
    }
    Ok(counts.iter().map(|count| sums.count(count, greatest)).collect())
}

/// The matrix `[Q c; 0 0]`, where `c` is `means` divided by `greatest`. The last column of its `t`-th power
/// is `Q^(t - 1) c`.
fn matrix(
    chain: &Transitions,
    means: &[Fraction],
    greatest: &Fraction,
    precision: usize,
    meter: &Meter,
) -> Result<Arc<StepMatrix>> {
    let mut weights =
        SparseBuilder::with_capacity(chain.states() + 1, chain.weights.entries() + chain.states());
    let mut totals = Vec::new();
    let mut entries = Vec::new();
    for (state, mean) in means.iter().enumerate() {
        let (numer, denom) = (mean / greatest).magnitudes();
        entries.extend(chain.weights.row(state).map(|(to, weight)| (to, weight * &denom)));
        entries.extend((!numer.is_zero()).then(|| (chain.states(), numer * &chain.totals[state])));
        weights.push_row(&mut entries);
        totals.push(&chain.totals[state] * denom);
    }
    weights.push_row(&mut entries);
    totals.push(UBig::ONE);
    StepMatrix::within(precision, &weights.finish(), &totals, meter).map(Arc::new)
}
