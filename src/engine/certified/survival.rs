//! Certified bounds on each player's survival probability, `P(T > t)`, round by round.
//!
//! The certified results for a distribution or a race advance these probabilities, either for a fixed number
//! of rounds or until some probability has fallen far enough.

use dashu_int::IBig;
use dashu_int::ops::BitTest;

use super::moments::enclose;
use super::player::{ExactCdf, Player, Precision};
use crate::budget::{Meter, Work, size_of_count};
use crate::engine::exact::moments::Statistic;
use crate::error::Result;
use crate::model::HittingTime;
use crate::number::Fraction;
use crate::proof::Interval;

/// The survival probabilities of several players, which are advanced together one round at a time.
pub struct Survivals<'a> {
    /// The number of rounds played.
    pub round: u64,
    /// Each player's survival probability before the latest round. `after` has it after that round.
    pub before: Vec<Interval>,
    pub after: Vec<Interval>,
    pub one: Interval,
    exact_before: Vec<Option<ExactCdf>>,
    exact_after: Vec<Option<ExactCdf>>,
    players: &'a [HittingTime],
    steppers: Vec<Player<'a>>,
    /// The work of the interval arithmetic in one round, not counting the steps of the chains.
    interval_work: Work,
    /// The binary logarithms of the watched probability at the two latest reviews.
    reviewed: [f64; 2],
    meter: &'a Meter,
}

impl<'a> Survivals<'a> {
    /// Starts at round 0. `products` is the number of interval products that the caller computes in each
    /// round, which is charged to the meter.
    pub fn new(
        players: &'a [HittingTime],
        precision: Precision,
        products: usize,
        meter: &'a Meter,
    ) -> Result<Self> {
        let bits = precision.bits();
        let steppers = players.iter().map(|player| Player::new(player, precision, meter));
        let steppers = steppers.collect::<Result<Vec<Player>>>()?;
        let one = Interval::integer(1, bits);
        let (after, exact_after): (Vec<Interval>, Vec<Option<ExactCdf>>) =
            steppers.iter().map(|player| player.survival(&one)).unzip();
        Ok(Self {
            round: 0,
            before: after.clone(),
            after,
            one,
            exact_before: exact_after.clone(),
            exact_after,
            players,
            steppers,
            // An interval product costs three integer products, and reading a survival probability costs two
            // interval products.
            interval_work: Work::product(bits, bits) * 3 * (products + 2 * players.len()),
            reviewed: [0.0; 2],
            meter,
        })
    }

    /// Plays one more round.
    pub fn advance(&mut self) -> Result<()> {
        self.meter.spend(self.interval_work)?;
        self.round += 1;
        std::mem::swap(&mut self.before, &mut self.after);
        std::mem::swap(&mut self.exact_before, &mut self.exact_after);
        for (index, player) in self.steppers.iter_mut().enumerate() {
            player.step(self.meter)?;
            (self.after[index], self.exact_after[index]) = player.survival(&self.one);
        }
        Ok(())
    }

    fn round_work(&self) -> Work {
        self.steppers.iter().fold(self.interval_work, |work, player| work + player.next_step())
    }

    /// Returns an error if `rounds` more rounds would exceed the budget.
    pub fn expect_rounds(&self, rounds: u64) -> Result<()> {
        self.meter.expect(self.round_work() * size_of_count(rounds), 0)
    }

    /// Checks the progress of a search each time the number of rounds has doubled. Returns an error if the
    /// probability `watched` is clearly falling too slowly to reach `goal` within the budget. The goal may
    /// change during a search, but `watched` must always be the same quantity.
    pub fn review(&mut self, watched: &Interval, goal: &Interval) -> Result<()> {
        /// A search is not judged until it has used about `1 / TRIAL_PARTS` as much work as remains in the budget.
        const TRIAL_PARTS: u64 = 32;
        /// At a steady rate of decay, the logarithm of a probability falls twice as far in each doubling as
        /// in the one before. A ratio above this limit shows that the rate is still increasing.
        const MOST_STEADY_RATIO: f64 = 2.5;
        if !self.round.is_power_of_two() {
            return Ok(());
        }
        let [earlier, halfway] = self.reviewed;
        let now = logarithm(watched);
        self.reviewed = [halfway, now];
        if self.round_work() * size_of_count(self.round) < self.meter.left() / TRIAL_PARTS {
            return Ok(());
        }
        let round = self.round as f64;
        let fallen = (halfway - now).max(0.0);
        let mut rounds = (now - logarithm(goal)).max(0.0) * (round / 2.0) / fallen;
        if fallen == 0.0 || fallen > MOST_STEADY_RATIO * (earlier - halfway) {
            rounds = rounds.min(self.quickest_mean()? - round);
        }
        self.expect_rounds(rounds as u64)
    }

    /// An estimate of the least mean length among the players, each conditional on finishing. It is 0 if even
    /// that takes too much work to find.
    fn quickest_mean(&self) -> Result<f64> {
        const PARTS: u64 = 4;
        let mut quickest = f64::INFINITY;
        for player in self.players.iter().filter(|player| player.part.can_finish()) {
            let mean =
                |meter: &Meter| enclose(&player.given_finite(), Statistic::Moment(1), 0, meter);
            let mean = self.meter.attempt(self.meter.left() / PARTS, mean)?;
            quickest = quickest.min(mean.map_or(0.0, |mean| mean.lower().to_f64()));
        }
        Ok(quickest)
    }

    /// The probability that nobody has finished, when the first `moved` players have had their turn in the
    /// latest round.
    pub fn all_survive(&self, seats: &[usize], moved: usize) -> Interval {
        let mut product = self.one.clone();
        for (seat, &player) in seats.iter().enumerate() {
            product =
                &product * if seat < moved { &self.after[player] } else { &self.before[player] };
        }
        product
    }

    /// The exact probability that nobody has finished, when the first `moved` players have had their turn in
    /// the latest round. Returns `None` once any value has been truncated.
    pub fn all_survive_exactly(&self, seats: &[usize], moved: usize) -> Option<Fraction> {
        let survival = |(seat, &player): (usize, &usize)| {
            let cdfs = if seat < moved { &self.exact_after } else { &self.exact_before };
            let ExactCdf { numer, denom } = cdfs[player].clone()?;
            Some(Fraction::reduced(numer, denom).complement())
        };
        seats.iter().enumerate().map(survival).product()
    }

    /// Bounds on the first player's cdf from the given row. That player must be stepped in fixed point, and
    /// its time must not be conditional.
    pub fn cdf_from(&self, row: usize) -> Interval {
        self.steppers[0].cdf_from(row, self.one.bits())
    }

    /// Returns an error if the budget cannot cover even the fewest rounds in which someone can finish.
    pub fn expect_shortest(&self) -> Result<()> {
        let shortest = self.players.iter().filter_map(|player| player.part.region.shortest()).min();
        self.expect_rounds(shortest.unwrap_or(0))
    }

    /// An upper bound, over all rows, on the probability that the first player finishes in one step.
    pub fn greatest_exit(&self) -> Interval {
        self.steppers[0].greatest_exit()
    }
}

/// The binary logarithm of an interval's midpoint, to about ten digits. It uses no function that could round
/// differently on another machine.
fn logarithm(interval: &Interval) -> f64 {
    const PLACES: i32 = 32;
    let middle = ((interval.low() + interval.high()) >> 1_usize).max(IBig::ONE);
    let exponent = middle.bit_len() - 1;
    let mut mantissa = Interval::point(middle, exponent).with_bits(64).lower().to_f64();
    let mut logarithm = exponent as f64 - interval.bits() as f64;
    let mut place = 1.0;
    for _ in 0..PLACES {
        place /= 2.0;
        mantissa *= mantissa;
        if mantissa >= 2.0 {
            mantissa /= 2.0;
            logarithm += place;
        }
    }
    logarithm
}
