//! Who wins from each pair of states, in one pass over a chain.

use crate::chain::{Clocks, Length};
use crate::error::Result;
use crate::number::Interval;
use crate::work::{BYTE, Meter};

/// Bounds on the chance that the player on each of the rows `firsts`, who moves first, beats the
/// player on each of the rows `seconds`. Both follow the walk of `length`.
pub(crate) fn first_wins(
    length: &Length,
    firsts: &[usize],
    seconds: &[usize],
    bits: usize,
    meter: &Meter,
) -> Result<Vec<Vec<Interval>>> {
    let working = super::certified::working_bits(bits);
    let cells = (firsts.len() * seconds.len()) as f64;
    meter.afford(BYTE * cells * (64.0 + working as f64 / 4.0))?;
    let overhead = (cells + 2.0 * (firsts.len() + seconds.len()) as f64)
        * Interval::product_work(working)
        / 2.0;
    let mut clocks = Clocks::new(std::slice::from_ref(length), working, overhead, 2.0, meter)?;
    let finish: Vec<Interval> = length
        .walk
        .chances(firsts, meter)?
        .iter()
        .map(|chance| Interval::of(chance, working))
        .collect();

    let zero = Interval::integer(0, working);
    let mut table = vec![vec![zero.clone(); seconds.len()]; firsts.len()];
    let mut finished = vec![zero.clone(); firsts.len()];
    loop {
        let playing: Vec<Interval> = seconds
            .iter()
            .map(|&row| (&clocks.one - &clocks.finished_from(0, row)).non_negative())
            .collect();
        // What is left of a cell is at most the first's chance still to finish, times the second's of still playing.
        let most = |bounds: &mut dyn Iterator<Item = Interval>| {
            bounds.max_by(|a, b| a.high.cmp(&b.high)).unwrap_or(zero.clone()).non_negative()
        };
        let left = &most(&mut finish.iter().zip(&finished).map(|(all, so_far)| all - so_far))
            * &most(&mut playing.iter().cloned());
        let gap = left.magnitude() + bits as f64;
        if gap <= 0.0 {
            table.iter_mut().flatten().for_each(|cell| cell.widen(&left));
            return Ok(table);
        }
        clocks.tick(|| gap)?;
        for ((cells, so_far), &row) in table.iter_mut().zip(&mut finished).zip(firsts) {
            let before = std::mem::replace(so_far, clocks.finished_from(0, row));
            let now = (&*so_far - &before).non_negative();
            cells.iter_mut().zip(&playing).for_each(|(cell, second)| *cell += &(&now * second));
        }
    }
}
