//! The figures of a [`Length`], whose digits are cheap even where their fractions are not.

use super::length::{Length, check_order};
use crate::engine::certified;
use crate::engine::exact::moments::Statistic;
use crate::error::Result;
use crate::figure::Figure;
use crate::model::HittingTime;
use crate::number::{Fraction, Interval};
use crate::planner::routes::{self, TwoRoutes};
use crate::planner::{Meter, forecast};

/// The questions of a [`Length`], each answered by a [`Figure`].
///
/// A figure's digits are proposed in floats and proved in integers, so they take about as long as an
/// ordinary numerical solve. Where floats fail, the fraction gives them.
///
/// ```
/// use ladderchain::{Board, EndRule, Game, Rules};
///
/// let game = Game::new(Board::new(50_000, [(49_990, 17)])?, Rules::new(EndRule::Overshoot))?;
/// let figures = game.length()?.figures();
/// assert_eq!(figures.mean()?.decimal(3)?, "19997.394");
/// # Ok::<(), ladderchain::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct LengthFigures {
    length: Length,
}

impl Length {
    /// The same questions with [`Figure`]s as their answers, for a chain whose fractions are too long.
    pub fn figures(&self) -> LengthFigures {
        LengthFigures { length: self.clone() }
    }

    /// The pmf from turn 1 to `last`, correctly rounded, of a time that is not conditional.
    #[cfg(feature = "report")]
    pub(crate) fn pmf_decimals(&self, last: u64, places: usize) -> Result<Vec<String>> {
        use crate::engine::exact::distribution::Chance;
        use crate::figure::{Enclosure, bits_for};
        /// With so many more, only a chance that is a tie needs its fraction.
        const SPARE_BITS: usize = 32;
        let meter = Meter::new(&self.budget, "the distribution");
        let intervals = certified::pmf::pmf_through(
            &self.time.part,
            last,
            bits_for(places) + SPARE_BITS,
            &meter,
        )?;
        let decimal = |(turn, interval): (u64, &Interval)| match Enclosure::of(interval)
            .common_rounding(places)
        {
            Some(digits) => Ok(digits),
            None => Ok(routes::chance_at(&self.time, Chance::Pmf, turn, &meter)?.rounded(places)),
        };
        (1..).zip(&intervals).map(decimal).collect()
    }
}

impl LengthFigures {
    /// The chance of ever finishing.
    pub fn finish_chance(&self) -> Figure {
        self.figure(Statistic::FinishChance)
    }

    /// `E[T]`.
    ///
    /// # Errors
    /// [`Error::MayNeverEnd`](crate::Error::MayNeverEnd), naming the traps, if it is infinite.
    pub fn mean(&self) -> Result<Figure> {
        self.moment(1)
    }

    /// `E[T^order]`.
    ///
    /// # Errors
    /// As [`mean`](Self::mean), or [`Error::OutOfRange`](crate::Error::OutOfRange) past order 1,000.
    pub fn moment(&self, order: usize) -> Result<Figure> {
        check_order(order)?;
        self.length.check_finite()?;
        Ok(self.figure(Statistic::Moment(order)))
    }

    /// `E[T^2] - E[T]^2`.
    ///
    /// # Errors
    /// As [`mean`](Self::mean).
    pub fn variance(&self) -> Result<Figure> {
        self.length.check_finite()?;
        Ok(self.figure(Statistic::Variance))
    }

    /// The square root of the variance to `places` places, correctly rounded.
    ///
    /// # Errors
    /// As [`mean`](Self::mean) and [`Figure::decimal`].
    pub fn standard_deviation(&self, places: usize) -> Result<String> {
        self.variance()?.root(places)
    }

    fn figure(&self, statistic: Statistic) -> Figure {
        Figure::new(OfTime { time: self.length.time.clone(), statistic }, &self.length.budget)
    }
}

struct OfTime {
    time: HittingTime,
    statistic: Statistic,
}

impl TwoRoutes for OfTime {
    fn exact(&self, meter: &Meter) -> Result<Fraction> {
        self.statistic.exact(&self.time, meter)
    }

    fn certified(&self, bits: usize, meter: &Meter) -> Result<Interval> {
        certified::moments::enclose(&self.time, self.statistic, bits, meter)
    }

    fn certified_forecast(&self, bits: usize) -> f64 {
        forecast::refinement(&self.time.part, self.statistic.order(), bits)
    }
}
