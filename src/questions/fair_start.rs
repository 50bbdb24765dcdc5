//! Starting squares that even out the win probabilities of any number of players. The search uses floating point, but
//! the probabilities that it returns are certified.

use super::game_chains::{GameChains, index_of_root};
use super::head_start;
use crate::budget::{Meter, Work};
use crate::error::{Error, Result, in_range};
use crate::figure::Figure;
use crate::game::{Game, MAX_PLAYERS};
use crate::proof::Scaled;
use crate::simulate::game_key;

/// Starting squares that make a race as fair as possible, as found by
/// [`WhatIf::fair_start`](crate::WhatIf::fair_start).
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct FairStart {
    /// The starting square of each player, in playing order. The first player's square is not changed.
    pub squares: Vec<u32>,
    /// Each player's probability of winning from these squares.
    pub wins: Vec<Figure>,
    /// Whether every placement was tried. If not, a more even one may exist.
    pub is_exhaustive: bool,
}

pub(super) fn fairest(game: &Game, first: u32, players: usize) -> Result<Option<FairStart>> {
    in_range("the number of players in a fair start", players, 2, MAX_PLAYERS)?;
    let found = if players == 2 {
        head_start::fairest(game, first, game.budget())?
            .map(|(square, _)| (vec![first, square], true))
    } else {
        Some(search(game, first, players)?)
    };
    found
        .map(|(squares, is_exhaustive)| {
            Ok(FairStart { wins: game.race_from(&squares)?.wins(), squares, is_exhaustive })
        })
        .transpose()
}

fn search(game: &Game, first: u32, players: usize) -> Result<(Vec<u32>, bool)> {
    const MOST_WORK: Work = Work(2_000_000_000);
    const MOST_RESTARTS: u64 = 300;
    if game.mechanics().players_interact(players) {
        return Err(Error::Undefined(
            "a fair start for more than two players requires that they share squares, with no bump or swap",
        ));
    }
    let meter = Meter::new(game.budget(), "the fairest start");
    let others = game
        .mechanics()
        .playable_squares()
        .into_iter()
        .filter(|&square| square != first && game.board().jump(square).is_none());
    let squares: Vec<u32> = [first].into_iter().chain(others).collect();
    let mut table = Table {
        survivals: survivals(game, &squares, players, &meter)?,
        seats: vec![0; players],
        best: (f64::INFINITY, Vec::new()),
        meter: &meter,
    };
    let is_exhaustive =
        table.work() * squares.len().saturating_pow(players as u32 - 1) <= MOST_WORK;
    if is_exhaustive {
        table.try_all_from(1)?;
    } else {
        table.descend()?;

        let restarts =
            ((MOST_WORK / 20).0 / (table.work() * squares.len() * players).0).min(MOST_RESTARTS);
        for restart in 0..restarts {
            table.shake(restart);
            table.descend()?;
        }
    }
    Ok((table.best.1.into_iter().map(|index| squares[index]).collect(), is_exhaustive))
}

/// For each square, the survival function: the probability of not having reached the goal after each round. The curves
/// stop once the race is almost certainly over.
fn survivals(game: &Game, squares: &[u32], players: usize, meter: &Meter) -> Result<Vec<Vec<f64>>> {
    const NEGLIGIBLE: f64 = 1e-12;
    let chains = GameChains::new(game, squares)?;
    let chain = chains.turns(meter)?;
    let steps = &chain.process().transitions;
    let part = chain.process().until_absorbed_from_each();
    if !part.traps.is_empty() {
        return Err(Error::Undefined(
            "a fair start for more than two players requires that the goal can be reached from every square",
        ));
    }
    let roots: Vec<usize> = squares.iter().map(|&square| index_of_root(chain, square)).collect();
    let mut open: Vec<f64> = steps.absorbing.iter().map(|&is_home| f64::from(!is_home)).collect();
    let mut curves = vec![vec![1.0]; squares.len()];
    while open[roots[0]] * open.iter().copied().fold(0.0, f64::max).powi(players as i32 - 1)
        > NEGLIGIBLE
    {
        meter.spend(Work::words(steps.weights.entries()) * 8)?;
        meter.reserve(16 * squares.len() as u64)?;
        let after = |state: usize| {
            steps
                .weights
                .row(state)
                .map(|(next, weight)| {
                    Scaled::of(weight).over(Scaled::of(&steps.totals[state])) * open[next]
                })
                .sum()
        };
        open = (0..open.len()).map(after).collect();
        curves.iter_mut().zip(&roots).for_each(|(curve, &root)| curve.push(open[root]));
    }
    Ok(curves)
}

struct Table<'a> {
    survivals: Vec<Vec<f64>>,
    /// For each player, the index in `survivals` of that player's starting square.
    seats: Vec<usize>,
    /// The best placement so far: its largest deviation from an equal win probability, and its `seats`.
    best: (f64, Vec<usize>),
    meter: &'a Meter,
}

impl Table<'_> {
    /// The work of evaluating one placement.
    fn work(&self) -> Work {
        Work::CALL + Work::words(self.seats.len() * self.survivals[0].len()) * 2
    }

    /// Evaluates the current placement, and records it if it is the best so far. Returns the sum of the squared
    /// deviations of the win probabilities from an equal share.
    fn try_seats(&mut self) -> Result<f64> {
        self.meter.spend(self.work())?;
        let mut wins = vec![0.0; self.seats.len()];
        // The probability that nobody has reached the goal yet.
        let mut open = 1.0;
        for round in 1..self.survivals[0].len() {
            for (win, curve) in
                wins.iter_mut().zip(self.seats.iter().map(|&index| &self.survivals[index]))
            {
                let going_on =
                    if curve[round] > 0.0 { open * (curve[round] / curve[round - 1]) } else { 0.0 };
                *win += open - going_on;
                open = going_on;
            }
        }
        let distances = wins.iter().map(|win| (win - 1.0 / wins.len() as f64).abs());
        let furthest = distances.clone().fold(0.0, f64::max);
        if furthest < self.best.0 {
            self.best = (furthest, self.seats.clone());
        }
        Ok(distances.map(|distance| distance * distance).sum())
    }

    fn try_all_from(&mut self, seat: usize) -> Result<()> {
        if seat == self.seats.len() {
            return self.try_seats().map(drop);
        }
        (0..self.survivals.len()).try_for_each(|index| {
            self.seats[seat] = index;
            self.try_all_from(seat + 1)
        })
    }

    /// Local search: moves one player at a time, for as long as that makes the win probabilities more even.
    fn descend(&mut self) -> Result<()> {
        let mut least = self.try_seats()?;
        loop {
            let before = least;
            for seat in 1..self.seats.len() {
                for index in 0..self.survivals.len() {
                    let kept = std::mem::replace(&mut self.seats[seat], index);
                    let spread = self.try_seats()?;
                    if spread < least {
                        least = spread;
                    } else {
                        self.seats[seat] = kept;
                    }
                }
            }
            if least == before {
                return Ok(());
            }
        }
    }

    /// Restarts from the best placement so far, with about a third of the players moved at random.
    fn shake(&mut self, seed: u64) {
        self.seats = self.best.1.clone();
        for seat in 1..self.seats.len() {
            let drawn = (game_key(seed, seat as u64) % (3 * self.survivals.len() as u64)) as usize;
            if drawn < self.survivals.len() {
                self.seats[seat] = drawn;
            }
        }
    }
}
