//! The win probability in a two-player race from each pair of squares.

use super::game_chains::{GameChains, index_of_root};
use super::joint;
use crate::budget::{Budget, Meter};
use crate::engine::certified::pairs::first_wins;
use crate::engine::joint::stored;
use crate::error::Result;
use crate::figure::{Figure, bits_for};
use crate::game::{Game, Turn};
use crate::model::HittingTime;
use crate::number::check_places;
use crate::proof::Interval;

impl Game {
    /// Computes a table of two-player win probabilities, for every pair of `squares`.
    ///
    /// `table[i][j]` is the probability that a player on `squares[i]`, who moves next, beats a player on `squares[j]`.
    /// Each entry is correctly rounded to `places` decimal places. The cost is proportional to the number of entries
    /// times the number of rounds that a long race lasts.
    ///
    /// # Errors
    /// Returns [`Error::TooCostly`](crate::Error::TooCostly) if `budget` runs out. Returns the same errors as
    /// [`race_from`](Self::race_from) for an invalid square, and as [`Figure::decimal`] if an entry cannot be rounded
    /// to `places` places.
    ///
    /// ```
    /// use ladderchain::{Board, Budget, EndRule, Game, Rules};
    ///
    /// let game = Game::new(Board::milton_bradley(), Rules::new(EndRule::Bounce))?;
    /// assert_eq!(game.pair_table(&[69, 79], 4, &Budget::new())?[0][1], "0.5107");
    /// # Ok::<(), ladderchain::Error>(())
    /// ```
    #[doc(alias = "win probability table")]
    pub fn pair_table(
        &self,
        squares: &[u32],
        places: usize,
        budget: &Budget,
    ) -> Result<Vec<Vec<String>>> {
        check_places(places)?;
        if squares.is_empty() {
            return Ok(Vec::new());
        }
        GameChains::new(self, squares)?.pair_table(squares, places, budget)
    }
}

impl GameChains {
    /// Computes [`Game::pair_table`] for `squares`, each of which must be a root.
    pub fn pair_table(
        &self,
        squares: &[u32],
        places: usize,
        budget: &Budget,
    ) -> Result<Vec<Vec<String>>> {
        /// Extra precision for the first pass, because each entry that it cannot round needs a separate race.
        const SPARE_BITS: usize = 8;
        let meter = Meter::new(budget, "the table of pairs");
        let bounds = self.first_wins(squares, squares, bits_for(places) + SPARE_BITS, &meter)?;

        let mut table = Vec::with_capacity(squares.len());
        for (&first, bounds) in squares.iter().zip(bounds) {
            let mut row = Vec::with_capacity(squares.len());
            for (&second, bounds) in squares.iter().zip(&bounds) {
                row.push(match bounds.common_rounding(places) {
                    Some(digits) => digits,
                    None => {
                        self.duel(first, second, budget, &meter)?.decimal_within(places, &meter)?
                    }
                });
            }
            table.push(row);
        }
        Ok(table)
    }

    /// Bounds on the first player's win probability, for each root in `firsts` against each root in `seconds`.
    pub(super) fn first_wins(
        &self,
        firsts: &[u32],
        seconds: &[u32],
        bits: usize,
        meter: &Meter,
    ) -> Result<Vec<Vec<Interval>>> {
        if self.game.mechanics().players_interact(2) {
            let roots: Vec<Turn> =
                firsts.iter().chain(seconds).copied().map(Turn::beginning_on).collect();
            let (track, places) = joint::track(self.game.mechanics(), &roots, meter)?;
            let (firsts, seconds) = places.split_at(firsts.len());
            return stored::first_wins(&track, firsts, seconds, bits, meter);
        }
        let chain = self.turns(meter)?;
        let roots: Vec<usize> =
            firsts.iter().chain(seconds).map(|&square| index_of_root(chain, square)).collect();
        let time = HittingTime::of(chain.process().until_absorbed_from(&roots));
        let rows: Vec<usize> = roots.iter().map(|&state| time.part.row_of(state)).collect();
        let (first_rows, second_rows) = rows.split_at(firsts.len());
        first_wins(&time, first_rows, second_rows, bits, meter)
    }

    /// The first player's win probability for one pair of roots, as a figure that carries `budget`.
    pub(super) fn duel(
        &self,
        first: u32,
        second: u32,
        budget: &Budget,
        meter: &Meter,
    ) -> Result<Figure> {
        Ok(self.race(&[first, second], meter)?.with_budget(budget).wins().swap_remove(0))
    }
}
