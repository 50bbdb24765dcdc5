//! The win probability of two independent players from each pair of starting states, in one pass over a chain.

use super::player::Precision;
use super::race::working_bits;
use super::survival::Survivals;
use crate::budget::{Meter, integer_bytes};
use crate::engine::exact::moments::hitting_chances;
use crate::error::Result;
use crate::model::HittingTime;
use crate::proof::Interval;
use crate::proof::tails::pairs_tail;

/// Bounds, about `2^-bits` wide, on the probability that the first player wins, for each starting row in
/// `firsts` against each starting row of the second player in `seconds`. Both players move on the transient
/// part of `time`.
pub fn first_wins(
    time: &HittingTime,
    firsts: &[usize],
    seconds: &[usize],
    bits: usize,
    meter: &Meter,
) -> Result<Vec<Vec<Interval>>> {
    let working = working_bits(bits);
    let cells = firsts.len().saturating_mul(seconds.len());
    meter.room_for(integer_bytes(cells.saturating_mul(6), working))?;
    // The factors for a cell of the table are short, so their product takes half the time of other products.
    let products_per_round = cells / 2 + firsts.len() + seconds.len();
    let mut survivals = Survivals::new(
        std::slice::from_ref(time),
        Precision::Bits(working),
        products_per_round,
        meter,
    )?;
    let ever_finish: Vec<Interval> = hitting_chances(&time.part, firsts, meter)?
        .iter()
        .map(|chance| Interval::of(chance, working))
        .collect();

    let goal = Interval::point(1, bits);
    let zero = Interval::integer(0, working);
    let mut table = vec![vec![zero.clone(); seconds.len()]; firsts.len()];
    let mut first_cdfs = vec![zero; firsts.len()];
    loop {
        let survival = |&row: &usize| (&survivals.one - &survivals.cdf_from(row)).non_negative();
        let second_survivals: Vec<Interval> = seconds.iter().map(survival).collect();

        let still_to_finish: Vec<Interval> =
            ever_finish.iter().zip(&first_cdfs).map(|(ever, so_far)| ever - so_far).collect();
        let tail = pairs_tail(&still_to_finish, &second_survivals);
        if tail.is_at_most(&goal) {
            let widened =
                |cells: Vec<Interval>| cells.into_iter().map(|cell| cell.widened(&tail)).collect();
            return Ok(table.into_iter().map(widened).collect());
        }

        survivals.review(&tail, &goal)?;
        survivals.advance()?;
        for (index, &row) in firsts.iter().enumerate() {
            let cdf = survivals.cdf_from(row);
            let finishes_now = (&cdf - &first_cdfs[index]).non_negative();
            for (cell, survival) in table[index].iter_mut().zip(&second_survivals) {
                *cell += &(&finishes_now * survival);
            }
            first_cdfs[index] = cdf;
        }
    }
}
