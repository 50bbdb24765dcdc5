//! The pmf from every row at once, in fixed point, in time linear in the turns.
//!
//! Each row keeps its own denominator, so unlike `survival.rs` it does not pay for a common one.

use dashu_int::ops::BitTest;
use dashu_int::{IBig, UBig};

use crate::engine::exact::distribution::Chance;
use crate::error::Result;
use crate::model::TransientPart;
use crate::number::{Interval, longest_bits};
use crate::work::{Monitor, Operation, Work, size_of_count};

/// `P(T = turn)` from each row, in units of `2^-bits`. Each step rounds down by less than one unit,
/// and enlarges no error, so each is within `turn` units of its true value.
struct Pmf<'a> {
    part: &'a TransientPart,
    chances: Vec<UBig>,
    turn: u64,
    bits: usize,
}

impl<'a> Pmf<'a> {
    fn on_first_turn(part: &'a TransientPart, bits: usize) -> Self {
        let mut chances = vec![UBig::ZERO; part.rows()];
        for (row, weight) in &part.exits {
            chances[*row] = (weight << bits) / &part.totals[*row];
        }
        Self { part, chances, turn: 1, bits }
    }

    fn advance(&mut self) {
        let next = |(row, total): (usize, &UBig)| {
            self.part.weights.row(row).map(|(to, weight)| weight * &self.chances[to]).sum::<UBig>()
                / total
        };
        self.chances = self.part.totals.iter().enumerate().map(next).collect();
        self.turn += 1;
    }

    fn bounds(&self, low: &UBig) -> Interval {
        Interval { low: low.clone().into(), high: IBig::from(low + self.turn), bits: self.bits }
    }
}

fn step_work(part: &TransientPart, bits: usize) -> Work {
    const TERMS_PER_ROW: usize = 3;
    let terms = part.weights.entries() + TERMS_PER_ROW * part.rows().max(1);
    Operation::FixedPointTerm { bits: bits.max(longest_bits(&part.totals)) }.times(terms)
}

/// The work of stepping to turn `last`, for about so many bits.
pub fn work(part: &TransientPart, last: u64, bits: usize) -> Work {
    let step = step_work(part, working_bits(last, bits));
    step.operation.times(step.times.saturating_mul(size_of_count(last)))
}

/// Enough for a sum of all the chances too.
fn working_bits(last: u64, bits: usize) -> usize {
    bits + 2 * last.bit_len()
}

/// Gives `P(T = t)` for each `t` from 0 to `last` in turn.
fn each_chance(
    part: &TransientPart,
    last: u64,
    bits: usize,
    monitor: &dyn Monitor,
    mut take: impl FnMut(Interval),
) -> Result<()> {
    monitor.announce(&[work(part, last, bits)])?;
    let bits = working_bits(last, bits);
    take(Interval::integer(part.start.is_none().into(), bits));
    let step = step_work(part, bits);
    let mut pmf = Pmf::on_first_turn(part, bits);
    for _ in 0..last {
        take(
            part.start.map_or_else(
                || Interval::integer(0, bits),
                |start| pmf.bounds(&pmf.chances[start]),
            ),
        );
        monitor.record(step)?;
        pmf.advance();
    }
    Ok(())
}

/// `P(T = t)` for each `t` from 0 to `last`, to about `2^-bits`.
pub fn pmf_through(
    part: &TransientPart,
    last: u64,
    bits: usize,
    monitor: &dyn Monitor,
) -> Result<Vec<Interval>> {
    monitor.announce(&[Operation::StoredInterval { bits }.times(size_of_count(last))])?;
    let mut chances = Vec::new();
    each_chance(part, last, bits, monitor, |chance| chances.push(chance))?;
    Ok(chances)
}

/// The pmf or the cdf on one turn, with no memory for earlier ones.
pub fn chance_at(
    part: &TransientPart,
    chance: Chance,
    turn: u64,
    bits: usize,
    monitor: &dyn Monitor,
) -> Result<Interval> {
    let mut found = Interval::integer(0, working_bits(turn, bits));
    each_chance(part, turn, bits, monitor, |latest| match chance {
        Chance::Pmf => found = latest,
        Chance::Cdf => found += &latest,
    })?;
    Ok(found)
}

/// The turns that may be modes, from a start that can reach the target and is not in it. No later
/// chance can exceed the greatest present one over all rows, so the search ends when that is below the best seen.
pub fn contenders(part: &TransientPart, start: usize, monitor: &dyn Monitor) -> Result<Vec<u64>> {
    const FIRST_BITS: usize = 128;
    // A chance can be as small as one over a total, and change by as small a share in a turn.
    let mut bits = FIRST_BITS + 2 * longest_bits(&part.totals);
    loop {
        if let Some(turns) = contenders_at(part, start, bits, monitor)? {
            return Ok(turns);
        }
        bits *= 2;
    }
}

/// `None` if the best chance so far is lost in the rounding.
fn contenders_at(
    part: &TransientPart,
    start: usize,
    bits: usize,
    monitor: &dyn Monitor,
) -> Result<Option<Vec<u64>>> {
    /// The greatest chance must keep so many bits above its error.
    const LEAST_BITS: usize = 64;
    let step = step_work(part, bits);
    let mut pmf = Pmf::on_first_turn(part, bits);
    let mut best = UBig::ZERO;
    // Each with the upper bound of its chance.
    let mut contenders: Vec<(u64, UBig)> = Vec::new();
    // Pruning only when the list has doubled keeps the time linear on a plateau.
    let mut kept = 0;
    loop {
        let greatest = pmf.chances.iter().max().expect("the start has a row");
        let is_over = greatest + pmf.turn < best;
        if is_over || contenders.len() > 2 * kept {
            contenders.retain(|(_, high)| high >= &best);
            kept = contenders.len();
        }
        if is_over {
            return Ok(Some(contenders.into_iter().map(|(turn, _)| turn).collect()));
        }
        if greatest.bit_len() < LEAST_BITS + pmf.turn.bit_len() {
            return Ok(None);
        }
        let own = &pmf.chances[start];
        if own > &best {
            best = own.clone();
        }
        if own + pmf.turn >= best {
            contenders.push((pmf.turn, own + pmf.turn));
        }
        monitor.record(step)?;
        pmf.advance();
    }
}
