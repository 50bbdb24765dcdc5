//! Backward sweeps, which find the states from which nobody can finish and bound the expected time from all
//! other states.
//!
//! Neither result depends on whose turn it is, so one stage serves for all players.

use multiversion::multiversion;

use super::tiles::{Occupants, Tile, WordTrack, add_multiple, map_each, sweep_work};
use crate::budget::Meter;
use crate::error::Result;
use crate::model::{JointChain, Next};
use crate::proof::mass::EscapeChance;

/// The probability 1 in fixed point.
const CERTAIN: i64 = EscapeChance::CERTAIN;
/// Once every state's probability is at least this, a better bound would save less work than it costs.
const GOOD_CHANCE: i64 = CERTAIN >> 6;

#[derive(Debug)]
pub struct Escape {
    /// Marks the states of a stage from which nobody can finish. The list is empty if no such state can be reached.
    pub(super) traps: Vec<bool>,
    /// From every state, the expected number of rolls until a win or a trap is below `2^mean_bits`.
    pub(super) mean_bits: usize,
}

impl Escape {
    pub fn of(chain: &JointChain, track: &WordTrack, meter: &Meter) -> Result<Self> {
        let mut leaving = Chances::new(chain, track, CERTAIN, meter);
        leaving.spread()?;
        let mut traps: Vec<bool> = leaving.values.iter().map(|&chance| chance == 0).collect();
        leaving.make_certain(&traps);
        let mean_bits = loop {
            let chance = EscapeChance::of(&leaving.values, leaving.rolls);
            if chance.least >= GOOD_CHANCE {
                break chance.mean_bits();
            }
            leaving.one_more_roll()?;
        };
        drop(leaving);

        if !traps.contains(&true) || !is_reached(chain, track, &traps, meter)? {
            traps = Vec::new();
        }
        Ok(Self { traps, mean_bits })
    }

    pub fn has_traps(&self) -> bool {
        !self.traps.is_empty()
    }
}

fn is_reached(
    chain: &JointChain,
    track: &WordTrack,
    traps: &[bool],
    meter: &Meter,
) -> Result<bool> {
    let mut trapping = Chances::new(chain, track, 0, meter);
    trapping.make_certain(traps);
    trapping.spread()?;
    Ok(trapping.values[chain.start()] > 0)
}

/// For each state, the probability of an event within `rolls` rolls, in fixed point. A value is 0 only if the
/// probability is 0, and it is too high by at most `rolls` units.
struct Chances<'a> {
    chain: &'a JointChain,
    track: &'a WordTrack,
    /// The probability of the event after a winning roll.
    after_a_win: i64,
    values: Vec<i64>,
    spare: Vec<i64>,
    rolls: i64,
    meter: &'a Meter,
}

impl<'a> Chances<'a> {
    fn new(
        chain: &'a JointChain,
        track: &'a WordTrack,
        after_a_win: i64,
        meter: &'a Meter,
    ) -> Self {
        let size = chain.stage_size();
        Self {
            chain,
            track,
            after_a_win,
            values: vec![0; size],
            spare: vec![0; size],
            rolls: 0,
            meter,
        }
    }

    /// Sets the probability of the marked states to 1. No roll may lead out of the set of marked states.
    fn make_certain(&mut self, states: &[bool]) {
        for (value, _) in self.values.iter_mut().zip(states).filter(|&(_, &is_marked)| is_marked) {
            *value = CERTAIN;
        }
    }

    /// Adds rolls until the set of states with a positive probability stops growing.
    fn spread(&mut self) -> Result<()> {
        let mut possible = 0;
        loop {
            self.one_more_roll()?;
            let now_possible = self.values.iter().filter(|&&value| value > 0).count();
            if now_possible == possible || now_possible == self.values.len() {
                return Ok(());
            }
            possible = now_possible;
        }
    }

    fn one_more_roll(&mut self) -> Result<()> {
        self.meter.spend(sweep_work(self.chain, self.values.len()))?;
        let others = self.chain.seats() as u32 - 1;
        map_each(
            Tile::all_of(&mut self.spare, self.track.points(), 0..self.chain.layouts()),
            |tile| {
                let occupants = Occupants::of(self.track, tile.layouts(), others);
                pull_tile(self.track, tile, &occupants, &self.values, self.after_a_win);
            },
        )?;
        std::mem::swap(&mut self.values, &mut self.spare);
        self.rolls += 1;
        Ok(())
    }
}

/// Sets each state of the tile to the average of the `later` values of its successors.
#[multiversion(targets("x86_64+avx2"))]
fn pull_tile(
    track: &WordTrack,
    tile: &mut Tile,
    occupants: &Occupants,
    later: &[i64],
    after_a_win: i64,
) {
    let places = track.places();
    let layouts = later.len() / track.points();
    let width = tile.width();
    let first = tile.first_layout;
    let mut resting = vec![0; places * width];
    for (column, values) in later[first * places..].chunks(places).take(width).enumerate() {
        for (row, &value) in resting.chunks_exact_mut(width).zip(values) {
            row[column] = value;
        }
    }
    let divisor = track.divisor;
    let winning = vec![after_a_win; width];

    for (sums, moves) in tile.rows.iter_mut().zip(&track.moves) {
        sums.fill(0);
        for step in moves {
            let row = match step.next {
                Next::Rolls(point) => &later[point * layouts + first..][..width],
                Next::Rests(place) => &resting[place * width..][..width],
                Next::Wins => &winning,
            };
            add_multiple(sums, step.weight, row);

            let Some(meeting) = step.meeting else { continue };
            for occupant in occupants.met_by(meeting) {
                let layout = occupant.layout_after(meeting);
                let value = match step.next {
                    Next::Rolls(point) => later[point * layouts + layout],
                    Next::Rests(place) => later[layout * places + place],
                    Next::Wins => unreachable!("nobody is met on the goal"),
                };
                sums[occupant.column] += step.weight * (value - row[occupant.column]);
            }
        }
        for sum in sums.iter_mut() {
            *sum = divisor.quotient(*sum).max(i64::from(*sum > 0));
        }
    }
}

/// Sets the `masses` that are marked in `traps` to 0, and returns the total that they held.
pub(super) fn take_trapped(masses: &mut [i64], traps: &[bool]) -> i64 {
    let trapped = masses.iter_mut().zip(traps).filter(|&(_, &is_trap)| is_trap);
    trapped.map(|(mass, _)| std::mem::take(mass)).sum()
}
