//! How long a race lasts.

use std::sync::Arc;

use num_traits::Zero;

use super::combination::Combination;
use super::players::Players;
use crate::budget::Budget;
use crate::chain::{Length, TrapNames, check_order, skewness};
use crate::engine::certified::race_length;
use crate::engine::exact::distribution::Chance;
use crate::engine::exact::moments::Statistic;
use crate::engine::exact::{self, product};
use crate::error::Result;
use crate::figure::Figure;
use crate::model::{HittingTime, RaceSum};
use crate::number::{Fraction, Interval};
use crate::planner::Meter;
use crate::planner::routes::{self, TwoRoutes};
use crate::threads::Memo;

const DISTRIBUTION: &str = "the exact distribution";

/// The random length of a [`Race`](crate::Race), in [rounds](crate::Race::rounds) or in
/// [turns](crate::Race::turns).
///
/// It answers the questions of a [`Length`]. Each can fail as the race's [`Budget`] says. For players
/// who meet, all but the mean, the chance of finishing and the quantiles need their chain written
/// out, which on 100 squares is quick for two.
///
/// ```
/// # use ladderchain::*;
/// // From every square, one face in six wins.
/// let game = Game::new(Board::new(6, [])?, Rules::new(EndRule::Stay))?;
/// // Nine games in ten are over by round 7.
/// assert_eq!(game.race(2)?.rounds().quantile(&"0.9".parse()?)?, Some(7));
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct RaceLength {
    players: Players,
    unit: Unit,
    trap_names: Arc<TrapNames>,
    budget: Budget,
    /// The race as one chain, with a step for each unit.
    product: Arc<Memo<HittingTime>>,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Unit {
    Turn,
    Round,
}

impl RaceLength {
    pub(super) fn new(
        players: &Players,
        unit: Unit,
        trap_names: &Arc<TrapNames>,
        budget: &Budget,
    ) -> Self {
        Self {
            players: players.clone(),
            unit,
            trap_names: Arc::clone(trap_names),
            budget: budget.clone(),
            product: Arc::default(),
        }
    }

    /// Sets the work limit and progress callback.
    #[must_use]
    pub fn with_budget(self, budget: &Budget) -> Self {
        Self { budget: budget.clone(), ..self }
    }

    /// The chance that the race is ever decided.
    ///
    /// ```
    /// # use ladderchain::*;
    /// // From every square, one face in six wins.
    /// let game = Game::new(Board::new(6, [])?, Rules::new(EndRule::Stay))?;
    /// assert_eq!(game.race(2)?.turns().finish_chance().exact()?.to_string(), "1");
    /// # Ok::<(), Error>(())
    /// ```
    pub fn finish_chance(&self) -> Figure {
        Figure::new(Combination::zero(&self.players).plus_constant(1).plus_nobody(-1), &self.budget)
    }

    /// The least length that can decide the race, or `None` if none can.
    ///
    /// # Errors
    /// Only those of the budget.
    ///
    /// ```
    /// # use ladderchain::*;
    /// let game = Game::new(Board::milton_bradley(), Rules::new(EndRule::Stay))?;
    /// assert_eq!(game.race(2)?.turns().shortest()?, Some(13));
    /// # Ok::<(), Error>(())
    /// ```
    pub fn shortest(&self) -> Result<Option<u64>> {
        let lineup = self.players.lineup(&self.meter("the shortest race"))?;
        let seats = lineup.seats.len();
        let turns = |seat: usize| {
            Some((lineup.player_in(seat).part.shortest()? - 1) * seats as u64 + seat as u64 + 1)
        };
        Ok((0..seats).filter_map(turns).min().map(|turns| turns.div_ceil(self.turns_per_unit())))
    }

    /// The same length as a [`Length`], for its generating function, for the races that end, or to
    /// enter it in another race.
    ///
    /// # Errors
    /// Only those of the budget. It has a state for each position of all the pieces, so on 100 squares
    /// it is for two players. [`Error::OutOfRange`](crate::Error::OutOfRange) for a player whose length is conditional.
    ///
    /// ```
    /// # use ladderchain::*;
    /// // From every square, one face in six wins.
    /// let game = Game::new(Board::new(6, [])?, Rules::new(EndRule::Stay))?;
    /// assert_eq!(format!("{:?}", game.race(2)?.rounds().to_length()?.generating_function()?), "([0, 11/36], [1, -25/36])");
    /// # Ok::<(), Error>(())
    /// ```
    pub fn to_length(&self) -> Result<Length> {
        let time = self.product(&self.meter("the race as one chain"))?;
        Ok(Length::new(time.clone(), Arc::clone(&self.trap_names), &self.budget))
    }

    fn product(&self, meter: &Meter) -> Result<&HittingTime> {
        self.product.get_or_try(|| {
            product::length(&*self.players.lineup(meter)?, self.turns_per_unit(), meter)
        })
    }

    fn meter(&self, task: &'static str) -> Meter {
        Meter::new(&self.budget, task)
    }
}

/// The moments.
impl RaceLength {
    /// The expected length.
    ///
    /// # Errors
    /// [`Error::MayNeverEnd`](crate::Error::MayNeverEnd) unless someone surely finishes.
    ///
    /// ```
    /// # use ladderchain::*;
    /// // From every square, one face in six wins.
    /// let game = Game::new(Board::new(6, [])?, Rules::new(EndRule::Stay))?;
    /// assert_eq!(game.race(2)?.rounds().mean()?.exact()?.to_string(), "36/11");
    /// # Ok::<(), Error>(())
    /// ```
    pub fn mean(&self) -> Result<Figure> {
        self.check_finite()?;
        let seats = self.players.seats();
        let mut mean = Combination::zero(&self.players);
        match self.unit {
            Unit::Round => mean = mean.plus(1, RaceSum::Rounds),
            Unit::Turn => {
                // All rounds but the last are whole, and the last ends with the winner's turn.
                mean = mean.plus(seats as i64, RaceSum::Rounds).plus_constant(-(seats as i64));
                for (turns, seat) in (1..).zip(0..seats) {
                    mean = mean.plus(turns, RaceSum::Wins(seat));
                }
            }
        }
        Ok(Figure::new(mean.simplified(), &self.budget))
    }

    /// `E[T^order]`.
    ///
    /// # Errors
    /// As [`mean`](Self::mean), or [`Error::OutOfRange`](crate::Error::OutOfRange) past order 1,000.
    ///
    /// ```
    /// # use ladderchain::*;
    /// // From every square, one face in six wins.
    /// let game = Game::new(Board::new(6, [])?, Rules::new(EndRule::Stay))?;
    /// assert_eq!(game.race(2)?.turns().moment(2)?.decimal(1)?, "66.0");
    /// # Ok::<(), Error>(())
    /// ```
    pub fn moment(&self, order: usize) -> Result<Figure> {
        check_order(order)?;
        self.check_finite()?;
        match order {
            0 => Ok(self.finish_chance()),
            1 => self.mean(),
            _ => Ok(Figure::new(Moment { length: self.clone(), order }, &self.budget)),
        }
    }

    /// `E[T^2] - E[T]^2`.
    ///
    /// # Errors
    /// As [`mean`](Self::mean).
    ///
    /// ```
    /// # use ladderchain::*;
    /// // From every square, one face in six wins.
    /// let game = Game::new(Board::new(6, [])?, Rules::new(EndRule::Stay))?;
    /// assert_eq!(game.race(2)?.turns().variance()?.exact()?.to_string(), "30");
    /// # Ok::<(), Error>(())
    /// ```
    pub fn variance(&self) -> Result<Figure> {
        let mean = self.mean()?;
        Ok(self.moment(2)? - &mean * &mean)
    }

    /// The square root of the variance to `places` places, correctly rounded.
    ///
    /// # Errors
    /// As [`mean`](Self::mean) and [`Figure::decimal`].
    ///
    /// ```
    /// # use ladderchain::*;
    /// // From every square, one face in six wins.
    /// let game = Game::new(Board::new(6, [])?, Rules::new(EndRule::Stay))?;
    /// assert_eq!(game.race(2)?.turns().standard_deviation(3)?, "5.477");
    /// # Ok::<(), Error>(())
    /// ```
    pub fn standard_deviation(&self, places: usize) -> Result<String> {
        self.variance()?.root(places)
    }

    /// `E[(T - mean)^3] / variance^(3/2)` to `places` places, correctly rounded.
    ///
    /// # Errors
    /// As [`standard_deviation`](Self::standard_deviation), and [`Error::Undefined`](crate::Error::Undefined) if the variance is 0.
    ///
    /// ```
    /// # use ladderchain::*;
    /// // From every square, one face in six wins.
    /// let game = Game::new(Board::new(6, [])?, Rules::new(EndRule::Stay))?;
    /// assert_eq!(game.race(2)?.turns().skewness(3)?, "2.008");
    /// # Ok::<(), Error>(())
    /// ```
    pub fn skewness(&self, places: usize) -> Result<String> {
        skewness([self.moment(3)?, self.variance()?, self.mean()?], places)
    }
}

/// The distribution.
impl RaceLength {
    /// The chance that the race is decided at exactly this length.
    ///
    /// # Errors
    /// Only those of the budget.
    ///
    /// ```
    /// # use ladderchain::*;
    /// // From every square, one face in six wins.
    /// let game = Game::new(Board::new(6, [])?, Rules::new(EndRule::Stay))?;
    /// assert_eq!(game.race(2)?.rounds().pmf(1)?.to_string(), "11/36");
    /// # Ok::<(), Error>(())
    /// ```
    pub fn pmf(&self, length: u64) -> Result<Fraction> {
        let Some(shorter) = length.checked_sub(1) else { return Ok(Fraction::zero()) };
        let meter = self.meter(DISTRIBUTION);
        let open_after = self.survival_within(length, &meter)?;
        Ok(self.survival_within(shorter, &meter)? - open_after)
    }

    /// [`pmf`](Self::pmf) at index `t`, for each `t` from 0 to `last`.
    ///
    /// # Errors
    /// Only those of the budget.
    ///
    /// ```
    /// # use ladderchain::*;
    /// // From every square, one face in six wins.
    /// let game = Game::new(Board::new(6, [])?, Rules::new(EndRule::Stay))?;
    /// assert_eq!(format!("{:?}", game.race(2)?.turns().pmf_through(2)?), "[0, 1/6, 5/36]");
    /// # Ok::<(), Error>(())
    /// ```
    pub fn pmf_through(&self, last: u64) -> Result<Vec<Fraction>> {
        let meter = self.meter(DISTRIBUTION);
        let lineup = self.players.lineup(&meter)?;
        exact::race_length::pmf_through(&lineup, self.turns_per_unit(), last, &meter)
    }

    /// The chance that the race is decided by this length.
    ///
    /// # Errors
    /// Only those of the budget.
    ///
    /// ```
    /// # use ladderchain::*;
    /// // From every square, one face in six wins.
    /// let game = Game::new(Board::new(6, [])?, Rules::new(EndRule::Stay))?;
    /// assert_eq!(game.race(2)?.turns().cdf(2)?.to_string(), "11/36");
    /// # Ok::<(), Error>(())
    /// ```
    pub fn cdf(&self, length: u64) -> Result<Fraction> {
        Ok(self.survival(length)?.complement())
    }

    /// The chance that the race is still open after this length, which includes that it never ends.
    ///
    /// # Errors
    /// Only those of the budget.
    ///
    /// ```
    /// # use ladderchain::*;
    /// // From every square, one face in six wins.
    /// let game = Game::new(Board::new(6, [])?, Rules::new(EndRule::Stay))?;
    /// assert_eq!(game.race(2)?.rounds().survival(1)?.to_string(), "25/36");
    /// # Ok::<(), Error>(())
    /// ```
    pub fn survival(&self, length: u64) -> Result<Fraction> {
        self.survival_within(length, &self.meter(DISTRIBUTION))
    }

    /// The least length by which the race is decided with a chance of at least `level`, compared
    /// exactly, or `None` if there is none.
    ///
    /// # Errors
    /// [`Error::Level`](crate::Error::Level) unless the level is from 0 to 1.
    ///
    /// ```
    /// # use ladderchain::*;
    /// // From every square, one face in six wins.
    /// let game = Game::new(Board::new(6, [])?, Rules::new(EndRule::Stay))?;
    /// assert_eq!(game.race(2)?.turns().quantile(&"0.9".parse()?)?, Some(13));
    /// # Ok::<(), Error>(())
    /// ```
    pub fn quantile(&self, level: &Fraction) -> Result<Option<u64>> {
        Ok(self.quantiles(std::slice::from_ref(level))?[0])
    }

    /// The [`quantile`](Self::quantile) at each level, from one search.
    ///
    /// # Errors
    /// As [`quantile`](Self::quantile).
    ///
    /// ```
    /// # use ladderchain::*;
    /// // From every square, one face in six wins.
    /// let game = Game::new(Board::new(6, [])?, Rules::new(EndRule::Stay))?;
    /// assert_eq!(game.race(2)?.rounds().quantiles(&["0.5".parse()?, "0.9".parse()?])?, [Some(2), Some(7)]);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn quantiles(&self, levels: &[Fraction]) -> Result<Vec<Option<u64>>> {
        let in_turns = self.players.quantiles(levels, &self.meter("a quantile"))?;
        Ok(in_turns.into_iter().map(|turns| Some(turns?.div_ceil(self.turns_per_unit()))).collect())
    }

    /// The [`quantile`](Self::quantile) at 1/2.
    ///
    /// # Errors
    /// Only those of the budget.
    ///
    /// ```
    /// # use ladderchain::*;
    /// // From every square, one face in six wins.
    /// let game = Game::new(Board::new(6, [])?, Rules::new(EndRule::Stay))?;
    /// assert_eq!(game.race(2)?.turns().median()?, Some(4));
    /// # Ok::<(), Error>(())
    /// ```
    pub fn median(&self) -> Result<Option<u64>> {
        self.quantile(&Fraction::new(1, 2)?)
    }

    /// Every likeliest length, in order. There is none if the race is never decided.
    ///
    /// # Errors
    /// Only those of the budget.
    ///
    /// ```
    /// # use ladderchain::*;
    /// // From every square, one face in six wins.
    /// let game = Game::new(Board::new(6, [])?, Rules::new(EndRule::Stay))?;
    /// assert_eq!(game.race(2)?.rounds().modes()?, [1]);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn modes(&self) -> Result<Vec<u64>> {
        if self.shortest()?.is_none() {
            return Ok(Vec::new());
        }
        let meter = self.meter("the modes");
        let lineup = self.players.lineup(&meter)?;
        let mut lengths = race_length::contenders(&lineup, self.turns_per_unit(), &meter)?;
        if let [_, .., last] = lengths[..] {
            let pmf =
                exact::race_length::pmf_through(&lineup, self.turns_per_unit(), last, &meter)?;
            let greatest = lengths.iter().map(|&length| &pmf[length as usize]).max();
            lengths.retain(|&length| Some(&pmf[length as usize]) == greatest);
        }
        Ok(lengths)
    }

    pub(super) fn check_finite(&self) -> Result<()> {
        let meter = self.meter("the search for traps");
        if self.players.surely_end(&meter)? { Ok(()) } else { Err(self.trap_names.may_never_end()) }
    }

    fn turns_per_unit(&self) -> u64 {
        match self.unit {
            Unit::Turn => 1,
            Unit::Round => self.players.seats() as u64,
        }
    }

    fn survival_within(&self, length: u64, meter: &Meter) -> Result<Fraction> {
        let turns = length.saturating_mul(self.turns_per_unit());
        let lineup = self.players.lineup(meter)?;
        let cdf = |player: usize, turns: u64| {
            routes::chance_at(&lineup.players[player], Chance::Cdf, turns, meter)
        };
        exact::race_length::survival(&lineup, turns, &cdf, meter)
    }
}

struct Moment {
    length: RaceLength,
    order: usize,
}

impl TwoRoutes for Moment {
    fn exact(&self, meter: &Meter) -> Result<Fraction> {
        Statistic::Moment(self.order).exact(self.length.product(meter)?, meter)
    }

    fn certified(&self, bits: usize, meter: &Meter) -> Result<Interval> {
        let lineup = self.length.players.lineup(meter)?;
        race_length::moment(&lineup, self.length.turns_per_unit(), self.order, bits, meter)
    }

    /// Writing the race out is never the cheaper route.
    fn certified_forecast(&self, _: usize) -> f64 {
        0.0
    }
}
