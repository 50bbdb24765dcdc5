//! Numbers whose digits are cheap and whose fractions may be expensive.

mod arithmetic;
mod enclosure;
mod list;

pub use enclosure::Enclosure;
pub(crate) use list::ListRoutes;

use std::cmp::Ordering;
use std::fmt;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::sync::{Arc, Mutex};

use num_traits::Zero;

use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::number::{Fraction, Interval, check_places, check_significant};
use crate::planner::routes::{self, Found, TwoRoutes};
use crate::planner::{Cheaper, Meter};
use crate::threads::{Memo, lock};
use enclosure::View;

/// The bits that are added, try by try, while the two ends of an interval round differently.
const EXTRA_BITS: [usize; 3] = [0, 64, 512];

/// A rational number, such as a chance in a race, whose fraction may cost far more than its digits.
///
/// [`decimal`](Self::decimal) takes the cheaper of two routes, the fraction or a proved
/// [`Enclosure`]; both give the same digits. Nothing is computed until it is asked for.
///
/// `+`, `-`, `*` and `/` take figures and [`Fraction`]s, and give figures whose digits are proved too.
/// With serde, a figure is written as its decimal to 12 places.
///
/// ```
/// use ladderchain::{Board, EndRule, Game, Rules};
///
/// let game = Game::new(Board::family(), Rules::new(EndRule::Overshoot))?;
/// let first = &game.race(2)?.wins()[0];
/// assert_eq!(first.decimal(12)?, "0.505224500866");
/// assert_eq!(first.percent(2)?, "50.52");
/// assert!(first.exact()?.digits() > 4_000);
///
/// // What does the ladder from 42 to 61 do for the first seat?
/// let without = Game::new(game.board().without_jump(42)?, game.rules().clone())?;
/// assert_eq!((first - &without.race(2)?.wins()[0]).scientific(2)?, "1.3e-3");
/// # Ok::<(), ladderchain::Error>(())
/// ```
#[derive(Clone)]
pub struct Figure {
    number: Arc<Remembered>,
    budget: Budget,
    /// The operations of arithmetic between it and the farthest figure that it rests on.
    depth: usize,
    /// Whether it was made from fractions alone, and so has no budget of the caller's.
    is_constant: bool,
}

impl Figure {
    pub(crate) fn new(number: impl TwoRoutes + 'static, budget: &Budget) -> Self {
        let number = Remembered {
            routes: Box::new(number),
            fraction: Memo::default(),
            interval: Mutex::default(),
        };
        Self { number: Arc::new(number), budget: budget.clone(), depth: 0, is_constant: false }
    }

    /// The figure with exactly `places` decimal places, rounded half to even from the true value.
    ///
    /// # Errors
    /// [`Error::TooCostly`] if both routes are past the work limit; [`Error::Undecided`] if the
    /// value is on a rounding boundary and its fraction is; [`Error::Number`] past
    /// [`Fraction::MAX_PLACES`].
    ///
    /// ```
    /// # use ladderchain::*;
    /// // From every square, one face in six wins.
    /// let game = Game::new(Board::new(6, [])?, Rules::new(EndRule::Stay))?;
    /// let chance = &game.race(2)?.wins()[0];
    /// assert_eq!(chance.decimal(4)?, "0.5455");
    /// # Ok::<(), Error>(())
    /// ```
    pub fn decimal(&self, places: usize) -> Result<String> {
        self.print(View::Plain, places)
    }

    /// The figure to so many significant digits, with an exponent, correctly rounded however small it is.
    ///
    /// # Errors
    /// As [`decimal`](Self::decimal) and [`Fraction::to_scientific`]. Only its fraction can show that a figure is 0.
    ///
    /// ```
    /// use ladderchain::{Board, EndRule, Game, Rules};
    ///
    /// let game = Game::new(Board::new(132, [])?, Rules::new(EndRule::Overshoot))?;
    /// let all_sixes = game.length()?.figures().pmf(22);
    /// assert_eq!(all_sixes.decimal(12)?, "0.000000000000");
    /// assert_eq!(all_sixes.scientific(3)?, "7.60e-18");
    /// # Ok::<(), ladderchain::Error>(())
    /// ```
    pub fn scientific(&self, digits: usize) -> Result<String> {
        check_significant(digits)?;
        self.print(View::Scientific, digits)
    }

    /// The same with no exponent.
    ///
    /// # Errors
    /// As [`scientific`](Self::scientific).
    ///
    /// ```
    /// # use ladderchain::*;
    /// // From every square, one face in six wins.
    /// let game = Game::new(Board::new(6, [])?, Rules::new(EndRule::Stay))?;
    /// let chance = &game.race(2)?.wins()[0];
    /// assert_eq!((chance / Fraction::from(1_000)).significant(2)?, "0.00055");
    /// # Ok::<(), Error>(())
    /// ```
    pub fn significant(&self, digits: usize) -> Result<String> {
        check_significant(digits)?;
        self.print(View::Significant, digits)
    }

    /// One hundred times the figure, correctly rounded, without a percent sign.
    ///
    /// # Errors
    /// As [`decimal`](Self::decimal).
    ///
    /// ```
    /// # use ladderchain::*;
    /// // From every square, one face in six wins.
    /// let game = Game::new(Board::new(6, [])?, Rules::new(EndRule::Stay))?;
    /// let chance = &game.race(2)?.wins()[0];
    /// assert_eq!(chance.percent(1)?, "54.5");
    /// # Ok::<(), Error>(())
    /// ```
    pub fn percent(&self, places: usize) -> Result<String> {
        self.print(View::Percent, places)
    }

    /// The N of "1 in N", correctly rounded.
    ///
    /// # Errors
    /// As [`decimal`](Self::decimal), and [`Error::Undefined`] unless the figure is positive.
    ///
    /// ```
    /// # use ladderchain::*;
    /// // From every square, one face in six wins.
    /// let game = Game::new(Board::new(6, [])?, Rules::new(EndRule::Stay))?;
    /// let chance = &game.race(2)?.wins()[0];
    /// assert_eq!(chance.one_in(2)?, "1.83");
    /// # Ok::<(), Error>(())
    /// ```
    pub fn one_in(&self, places: usize) -> Result<String> {
        self.print(View::OneIn, places)
    }

    /// The figure as a float, to within about `2^-64` or the type's own precision.
    ///
    /// # Errors
    /// [`Error::TooCostly`] if both routes are past the work limit.
    ///
    /// ```
    /// # use ladderchain::*;
    /// // From every square, one face in six wins.
    /// let game = Game::new(Board::new(6, [])?, Rules::new(EndRule::Stay))?;
    /// let chance = &game.race(2)?.wins()[0];
    /// assert!((chance.to_f64()? - 6.0 / 11.0).abs() < 1e-15);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn to_f64(&self) -> Result<f64> {
        self.to_f64_within(&self.digits_meter())
    }

    /// The fraction itself, in lowest terms.
    ///
    /// # Errors
    /// [`Error::TooCostly`], before the long work starts, if it is past the work limit.
    ///
    /// ```
    /// # use ladderchain::*;
    /// // From every square, one face in six wins.
    /// let game = Game::new(Board::new(6, [])?, Rules::new(EndRule::Stay))?;
    /// let chance = &game.race(2)?.wins()[0];
    /// assert_eq!(chance.exact()?.to_string(), "6/11");
    /// # Ok::<(), Error>(())
    /// ```
    pub fn exact(&self) -> Result<Fraction> {
        const USUAL_PLACES: usize = 12;
        let usual_decimal = || self.number.certified_forecast(bits_for(USUAL_PLACES));
        let fraction = self.exact_within(&self.fraction_meter());
        fraction.map_err(|error| Cheaper::Decimal.suggest(error, usual_decimal))
    }

    /// A proved interval whose width is about `10^-places` or less.
    ///
    /// # Errors
    /// [`Error::TooCostly`] if proving so many places is past the work limit;
    /// [`Error::Number`] past [`Fraction::MAX_PLACES`].
    ///
    /// ```
    /// # use ladderchain::*;
    /// // From every square, one face in six wins.
    /// let game = Game::new(Board::new(6, [])?, Rules::new(EndRule::Stay))?;
    /// let chance = &game.race(2)?.wins()[0];
    /// assert_eq!(chance.enclosure(20)?.lower().to_decimal(6)?, "0.545455");
    /// # Ok::<(), Error>(())
    /// ```
    pub fn enclosure(&self, places: usize) -> Result<Enclosure> {
        check_places(places)?;
        match self.number.certified(bits_for(places), &self.digits_meter()) {
            Ok(interval) => Ok(Enclosure::of(&interval)),
            Err(error) => Err(self.suggest_fewer_places(error, places)),
        }
    }

    /// How this figure stands to another, or to a fraction. Digits decide, or else the fractions.
    ///
    /// # Errors
    /// As [`to_f64`](Self::to_f64), and [`Error::TooClose`] if the two agree to over 150 places and
    /// their fractions are past the work limit.
    ///
    /// ```
    /// use ladderchain::{Board, EndRule, Fraction, Game, Rules};
    ///
    /// let seats = Game::new(Board::family(), Rules::new(EndRule::Overshoot))?.race(2)?.wins();
    /// assert!(seats[0].compare(&seats[1])?.is_gt());
    /// assert!((&seats[0] + &seats[1]).compare(Fraction::from(1))?.is_eq());
    /// # Ok::<(), ladderchain::Error>(())
    /// ```
    pub fn compare(&self, other: impl Into<Self>) -> Result<Ordering> {
        const FIRST_BITS: usize = 40;
        const AGREED_PLACES: usize = 150;
        let difference = self - other;
        let meter = difference.digits_meter();
        for extra in EXTRA_BITS {
            let bounds = difference.bounds_within(FIRST_BITS + extra, &meter)?;
            if !bounds.holds_zero() || bounds.lower == bounds.upper {
                return Ok(bounds.lower.cmp(&Fraction::zero()));
            }
        }
        match meter.attempt(f64::INFINITY, |meter| difference.exact_within(meter))? {
            Some(value) => Ok(value.cmp(&Fraction::zero())),
            None => Err(Error::TooClose { places: AGREED_PLACES }),
        }
    }

    /// The square root of a figure that is not negative.
    pub(crate) fn root(&self, places: usize) -> Result<String> {
        self.print(View::Root, places)
    }

    fn print(&self, view: View, places: usize) -> Result<String> {
        check_places(places)?;
        let digits = self.digits(view, places, &self.digits_meter());
        digits.map_err(|error| self.suggest_fewer_places(error, places))
    }

    /// Narrows the interval until its ends round alike. If they never do, the fraction decides.
    fn digits(&self, view: View, places: usize, meter: &Meter) -> Result<String> {
        let is_relative = matches!(view, View::Scientific | View::Significant);
        let bits = bits_for(places) + if is_relative { self.leading_zero_bits(meter)? } else { 0 };
        let mut narrowest = None;
        for extra in EXTRA_BITS {
            let bounds = match routes::cheaper_of_two(&*self.number, bits + extra, meter)? {
                Found::Exact(value) => return view.exact_rounding(&value, places),
                Found::Certified(interval) => Enclosure::of(&interval),
            };
            if let Some(digits) = view.rounding(&bounds, places) {
                return Ok(digits);
            }
            narrowest = Some(bounds);
        }
        match meter.attempt(f64::INFINITY, |meter| self.exact_within(meter))? {
            Some(value) => view.exact_rounding(&value, places),
            None => Err(narrowest.expect("some precision was tried").undecided(places)),
        }
    }

    /// Narrows the interval until it leaves 0 behind, or the fraction is found.
    fn leading_zero_bits(&self, meter: &Meter) -> Result<usize> {
        const FIRST_BITS: usize = 64;
        const GROWTH: usize = 4;
        /// A figure that is below 2 to the minus this power may well be 0.
        const SUSPECT_BITS: usize = FIRST_BITS * GROWTH * GROWTH;
        let mut bits = FIRST_BITS;
        loop {
            let bounds = self.bounds_within(bits, meter)?;
            if !bounds.holds_zero() || bounds.lower == bounds.upper {
                let least = bounds.lower.abs().min(bounds.upper.abs());
                return Ok(least.denom().bits().saturating_sub(least.numer().bits()) as usize + 1);
            }
            if bits == SUSPECT_BITS {
                meter.attempt(meter.left() / 2.0, |meter| self.exact_within(meter))?;
            }
            bits = bits.saturating_mul(GROWTH);
        }
    }

    fn suggest_fewer_places(&self, error: Error, places: usize) -> Error {
        if places == 0 {
            return error;
        }
        Cheaper::FewerPlaces.suggest(error, || self.number.certified_forecast(bits_for(0)))
    }

    fn digits_meter(&self) -> Meter {
        Meter::new(&self.budget, "certified digits")
    }

    fn fraction_meter(&self) -> Meter {
        Meter::new(&self.budget, "the exact fraction")
    }
}

/// The same questions, as parts of a larger one.
impl Figure {
    pub(crate) fn exact_within(&self, meter: &Meter) -> Result<Fraction> {
        self.number.exact(meter)
    }

    /// An enclosure about `2^-bits` wide, by the cheaper route.
    fn bounds_within(&self, bits: usize, meter: &Meter) -> Result<Enclosure> {
        Ok(match routes::cheaper_of_two(&*self.number, bits, meter)? {
            Found::Exact(value) => Enclosure { lower: value.clone(), upper: value },
            Found::Certified(interval) => Enclosure::of(&interval),
        })
    }

    pub(crate) fn decimal_within(&self, places: usize, meter: &Meter) -> Result<String> {
        self.digits(View::Plain, places, meter)
    }

    #[cfg(feature = "report")]
    pub(crate) fn scientific_for(
        &self,
        digits: usize,
        effort: routes::Effort,
    ) -> Result<Option<String>> {
        effort.attempt(&self.digits_meter(), |meter| self.digits(View::Scientific, digits, meter))
    }

    pub(crate) fn to_f64_within(&self, meter: &Meter) -> Result<f64> {
        const FLOAT_BITS: usize = 64;
        Ok(match routes::cheaper_of_two(&*self.number, FLOAT_BITS, meter)? {
            Found::Exact(value) => value.to_f64(),
            Found::Certified(interval) => interval.lower().to_f64(),
        })
    }

    /// The fraction, if it takes no more than this effort.
    #[cfg(feature = "report")]
    pub(crate) fn fraction_for(&self, effort: routes::Effort) -> Result<Option<Fraction>> {
        effort.attempt(&self.fraction_meter(), |meter| self.exact_within(meter))
    }
}

/// Enough bits that about one figure in a thousand needs a second try.
pub(crate) fn bits_for(places: usize) -> usize {
    const SPARE_BITS: usize = 12;
    // A decimal place is a little under 10/3 bits.
    places * 10 / 3 + SPARE_BITS
}

/// A number that keeps what is found of it.
struct Remembered {
    routes: Box<dyn TwoRoutes>,
    fraction: Memo<Fraction>,
    /// The latest, after the bits that were asked of it.
    interval: Mutex<Option<(usize, Interval)>>,
}

impl TwoRoutes for Remembered {
    fn exact(&self, meter: &Meter) -> Result<Fraction> {
        self.fraction.get_or_try(|| self.routes.exact(meter)).cloned()
    }

    fn certified(&self, bits: usize, meter: &Meter) -> Result<Interval> {
        if let Some((known_bits, interval)) = &*lock(&self.interval)
            && *known_bits >= bits
        {
            return Ok(interval.clone());
        }
        let interval = self.routes.certified(bits, meter)?;
        *lock(&self.interval) = Some((bits, interval.clone()));
        Ok(interval)
    }

    fn certified_forecast(&self, bits: usize) -> f64 {
        let is_known =
            lock(&self.interval).as_ref().is_some_and(|&(known_bits, _)| known_bits >= bits);
        if is_known { 0.0 } else { self.routes.certified_forecast(bits) }
    }
}

impl TwoRoutes for Fraction {
    fn exact(&self, _: &Meter) -> Result<Fraction> {
        Ok(self.clone())
    }

    fn certified(&self, bits: usize, _: &Meter) -> Result<Interval> {
        Ok(Interval::of(self, bits))
    }

    fn certified_forecast(&self, _: usize) -> f64 {
        0.0
    }
}

impl From<Fraction> for Figure {
    fn from(value: Fraction) -> Self {
        Self { is_constant: true, ..Self::new(value, &Budget::new()) }
    }
}

impl fmt::Debug for Figure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Figure").field("budget", &self.budget).finish_non_exhaustive()
    }
}

// A panic in the middle of a question leaves nothing remembered.
impl UnwindSafe for Figure {}
impl RefUnwindSafe for Figure {}
