//! Who wins from each pair of squares.

use super::turns;
use crate::chain::Length;
use crate::error::Result;
use crate::figure::bits_for;
use crate::game::Game;
use crate::number::{Interval, check_places};
use crate::race::first_wins;
use crate::work::{Budget, Meter};

impl Game {
    /// For each pair of `squares`, the chance that the player on the first, who is to move, beats
    /// the player on the second: `table[first][second]`, correctly rounded to `places` places.
    ///
    /// # Errors
    /// As [`race_from`](Self::race_from) and [`Figure::decimal`](crate::Figure::decimal). The cost
    /// is the number of cells times the rounds that a long race lasts.
    ///
    /// ```
    /// use ladderchain::{Board, Budget, EndRule, Game, Rules};
    ///
    /// let game = Game::new(Board::milton_bradley(), Rules::new(EndRule::Bounce))?;
    /// assert_eq!(game.pair_table(&[69, 79], 4, &Budget::new())?[0][1], "0.5107");
    /// # Ok::<(), ladderchain::Error>(())
    /// ```
    pub fn pair_table(
        &self,
        squares: &[u32],
        places: usize,
        budget: &Budget,
    ) -> Result<Vec<Vec<String>>> {
        check_places(places)?;
        let meter = budget.meter(
            "the table of pairs",
            "ask for fewer squares or places, or raise the work limit",
        );
        let cell = |first: u32, second: u32, bounds: &Interval| {
            let (low, high) = bounds.ends();
            match low.rounded(places) {
                digits if digits == high.rounded(places) => Ok(digits),
                _ => {
                    self.race_from(&[first, second])?.with_budget(budget).wins()[0].decimal(places)
                }
            }
        };
        let row = |(&first, cells): (&u32, Vec<Interval>)| {
            squares
                .iter()
                .zip(&cells)
                .map(|(&second, bounds)| cell(first, second, bounds))
                .collect()
        };
        squares
            .iter()
            .zip(self.first_wins(squares, squares, bits_for(places) + 8, &meter)?)
            .map(row)
            .collect()
    }

    pub(super) fn first_wins(
        &self,
        firsts: &[u32],
        seconds: &[u32],
        bits: usize,
        meter: &Meter,
    ) -> Result<Vec<Vec<Interval>>> {
        if firsts.is_empty() {
            return Ok(Vec::new());
        }
        let chain = turns::chain(self, &[firsts, seconds].concat())?;
        let states = |squares: &[u32]| {
            squares
                .iter()
                .map(|square| chain.states().partition_point(|known| known < square))
                .collect::<Vec<usize>>()
        };
        let (firsts, seconds) = (states(firsts), states(seconds));
        let length: Length = chain.length_from(&[&firsts[..], &seconds].concat());
        let rows = |states: Vec<usize>| {
            states
                .iter()
                .map(|state| length.walk.states.partition_point(|known| known < state))
                .collect::<Vec<usize>>()
        };
        first_wins(&length, &rows(firsts), &rows(seconds), bits, meter)
    }
}
