//! Lazily computed numbers, whose certified decimals are cheap and whose exact fractions may be expensive.

mod arithmetic;
mod digits;
mod display;
mod enclosure;
mod source;

pub(crate) use digits::{USUAL_PLACES, bits_for};
pub use enclosure::Enclosure;
pub(crate) use source::{Routes, spare_bits};

use std::cmp::Ordering;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::sync::Arc;

use crate::budget::{Budget, Meter, Work};
use crate::error::Result;
use crate::number::{Fraction, check_places, check_significant};
use crate::proof::Interval;
use digits::View;
use source::Source;

/// A lazily computed number, such as a probability or an expected value, that gives a certified
/// [`decimal`](Self::decimal) or an [`exact`](Self::exact) fraction.
///
/// *Certified* means that every digit shown is correct: the text is the true value, correctly rounded.
///
/// Nothing is computed until it is requested, and a decimal often costs far less than the fraction. The work
/// therefore happens in the methods of this type. They return [`Error::TooCostly`](crate::Error::TooCostly) if the
/// [`Budget`] runs out, and can also time out or be cancelled.
///
/// # Arithmetic
///
/// `+`, `-`, `*` and `/` combine figures with each other, with [`Fraction`]s and with integers. The results are
/// figures, and are certified too. A comparison can fail, so use [`compare`](Self::compare) instead of `<` and `==`.
///
/// # Printing
///
/// - `{}` prints the fraction as `p/q`. If no fraction can be found within the budget, it prints `~` and twelve
///   decimal places. If that fails too, it prints the error in square brackets.
/// - `{:.4}` prints four decimal places, correctly rounded.
/// - `{:?}` is always quick and short: it shows only what can be computed in about a millisecond.
///
/// # Examples
///
/// ```
/// use ladderchain::{Board, EndRule, Game, Rules};
///
/// let game = Game::new(Board::family(), Rules::new(EndRule::Overshoot))?;
/// let first = &game.race(2)?.wins()[0];
/// assert_eq!(first.decimal(12)?, "0.505224500866");
/// assert_eq!(format!("{:.4}", 2 * first - 1), "0.0104");
/// assert!(first.exact()?.digits() > 4_000);
///
/// // What does the ladder from 42 to 61 do for the first player?
/// let without = Game::new(game.board().without_jump(42)?, game.rules().clone())?;
/// assert_eq!((first - &without.race(2)?.wins()[0]).scientific(2)?, "1.3e-3");
/// # Ok::<(), ladderchain::Error>(())
/// ```
#[doc(alias = "certified decimal")]
#[derive(Clone)]
pub struct Figure {
    list: Arc<List>,
    index: usize,
}

/// The data shared by all figures that are computed together.
struct List {
    source: Source,
    /// The budget, or `None` if the figures were made from plain fractions only.
    budget: Option<Budget>,
    /// The depth of the arithmetic expression that defines the figures. It is 0 if they come straight from an engine.
    depth: usize,
}

impl Figure {
    pub(crate) fn new(routes: impl Routes + 'static, budget: &Budget) -> Self {
        Self::list(routes, 1, budget).swap_remove(0)
    }

    pub(crate) fn list(routes: impl Routes + 'static, count: usize, budget: &Budget) -> Vec<Self> {
        let list = Arc::new(List {
            source: Source::new(routes, count),
            budget: Some(budget.clone()),
            depth: 0,
        });
        (0..count).map(|index| Self { list: Arc::clone(&list), index }).collect()
    }

    /// Caches an `interval` that is already known to `bits` bits. The figure must be the only one in its list.
    pub(crate) fn with_interval(self, bits: usize, interval: Interval) -> Self {
        self.list.source.remember(bits, vec![interval]);
        self
    }

    /// The certified decimal with exactly `places` decimal places: the true value, rounded half to even.
    ///
    /// # Errors
    /// - [`Error::TooCostly`](crate::Error::TooCostly) if the budget runs out.
    /// - [`Error::Undecided`](crate::Error::Undecided) if the value is on or very near a rounding boundary, and its
    ///   exact fraction cannot be found within the budget.
    /// - [`Error::Number`](crate::Error::Number) if `places` is greater than [`Fraction::MAX_PLACES`].
    #[doc(alias = "round")]
    pub fn decimal(&self, places: usize) -> Result<String> {
        self.print(View::Plain, places)
    }

    /// The value in scientific notation with `digits` significant digits, correctly rounded however small it is.
    ///
    /// If the value is exactly 0, showing that generally needs its exact fraction, which may be costly.
    ///
    /// # Errors
    /// Returns [`Error::Number`](crate::Error::Number) if `digits` is 0. It can also fail in the same ways as
    /// [`decimal`](Self::decimal).
    ///
    /// ```
    /// use ladderchain::{Board, EndRule, Game, Rules};
    ///
    /// let game = Game::new(Board::new(132, [])?, Rules::new(EndRule::Overshoot))?;
    /// let all_sixes = game.length()?.pmf(22)?;
    /// assert_eq!(all_sixes.decimal(12)?, "0.000000000000");
    /// assert_eq!(all_sixes.scientific(3)?, "7.60e-18");
    /// assert_eq!(all_sixes.significant(2)?, "0.0000000000000000076");
    /// assert_eq!(all_sixes.percent(2)?, "0.00");
    /// assert_eq!(all_sixes.percent_in_words(2)?, "under 0.01%");
    /// assert_eq!(all_sixes.one_in(0)?, "131621703842267136");
    /// # Ok::<(), ladderchain::Error>(())
    /// ```
    pub fn scientific(&self, digits: usize) -> Result<String> {
        check_significant(digits)?;
        self.print(View::Scientific, digits)
    }

    /// The value with `digits` significant digits, correctly rounded and written without an exponent.
    ///
    /// # Errors
    /// Returns [`Error::Number`](crate::Error::Number) if `digits` is 0. It can also fail in the same ways as
    /// [`decimal`](Self::decimal).
    pub fn significant(&self, digits: usize) -> Result<String> {
        check_significant(digits)?;
        self.print(View::Significant, digits)
    }

    /// The value as a percentage, correctly rounded to `places` decimal places. The text has no percent sign.
    ///
    /// # Errors
    /// Fails in the same ways as [`decimal`](Self::decimal), for example with
    /// [`Error::TooCostly`](crate::Error::TooCostly) if the budget runs out.
    pub fn percent(&self, places: usize) -> Result<String> {
        self.print(View::Percent, places)
    }

    /// A probability as a percentage for use in a sentence, including the percent sign.
    ///
    /// A value is shown as 0% or 100% only if it is proved to be exactly that. With two decimal places, any other
    /// value that would round to these is written `under 0.01%` or `over 99.99%`.
    ///
    /// # Errors
    /// Fails in the same ways as [`decimal`](Self::decimal), for example with
    /// [`Error::TooCostly`](crate::Error::TooCostly) if the budget runs out.
    pub fn percent_in_words(&self, places: usize) -> Result<String> {
        let digits = self.percent(places)?;
        let last_place = 1 / Fraction::from(10).pow(places as u32);
        for (end, word, nearest) in
            [(0, "under", last_place.clone()), (1, "over", 100 - last_place)]
        {
            if digits == Fraction::from(100 * end).rounded(places) && !self.is_proved_to_be(end)? {
                return Ok(format!("{word} {}%", nearest.rounded(places)));
            }
        }
        Ok(digits + "%")
    }

    fn is_proved_to_be(&self, integer: i32) -> Result<bool> {
        const MOST_WORK: Work = Work(100_000_000);
        let is_equal = |meter: &Meter| Ok(self.compare_within(&integer.into(), meter)?.is_eq());
        let meter = self.digits_meter();
        Ok(meter.attempt(MOST_WORK.min(meter.left() / 10), is_equal)? == Some(true))
    }

    /// The reciprocal of the value, which is the N in "1 in N", correctly rounded to `places` decimal places.
    ///
    /// # Errors
    /// Returns [`Error::Undefined`](crate::Error::Undefined) unless the value is positive. It can also fail in the
    /// same ways as [`decimal`](Self::decimal).
    pub fn one_in(&self, places: usize) -> Result<String> {
        self.print(View::OneIn, places)
    }

    /// The `f64` nearest to the true value, for plotting or for further floating-point work.
    ///
    /// # Errors
    /// Returns [`Error::TooCostly`](crate::Error::TooCostly) if the budget runs out, and
    /// [`Error::Undecided`](crate::Error::Undecided) if the value is too close to halfway between two floats to be
    /// decided within the budget.
    #[doc(alias = "to_f64")]
    pub fn float(&self) -> Result<f64> {
        self.nearest_float(&self.digits_meter())
    }

    /// The exact value, as a fraction in lowest terms. This can cost far more than a [`decimal`](Self::decimal).
    ///
    /// # Errors
    /// Returns [`Error::TooCostly`](crate::Error::TooCostly) if the budget runs out, and
    /// [`Error::Irrational`](crate::Error::Irrational) if the value involves a square root that is not a fraction.
    #[doc(alias = "to_fraction")]
    pub fn exact(&self) -> Result<Fraction> {
        self.exact_within(&self.meter("the exact fraction"))
    }

    /// An interval that is guaranteed to contain the true value, and whose width is about `10^-places` or less.
    ///
    /// # Errors
    /// Returns [`Error::TooCostly`](crate::Error::TooCostly) if the budget runs out, and
    /// [`Error::Number`](crate::Error::Number) if `places` is greater than [`Fraction::MAX_PLACES`].
    pub fn enclosure(&self, places: usize) -> Result<Enclosure> {
        check_places(places)?;
        Ok(Enclosure::of(&self.interval(bits_for(places), &self.digits_meter())?))
    }

    /// Compares this figure with another figure, a fraction or an integer.
    ///
    /// The result is always correct. Certified bounds decide it where they can, and otherwise the exact fractions do.
    ///
    /// # Errors
    /// Returns [`Error::TooCostly`](crate::Error::TooCostly) if the budget runs out, and
    /// [`Error::TooClose`](crate::Error::TooClose) if the two values agree to over 150 decimal places and their
    /// fractions cannot be found within the budget.
    ///
    /// ```
    /// use ladderchain::{Board, EndRule, Game, Rules};
    ///
    /// let seats = Game::new(Board::family(), Rules::new(EndRule::Overshoot))?.race(2)?.wins();
    /// assert!(seats[0].compare(&seats[1])?.is_gt());
    /// assert!((&seats[0] + &seats[1]).compare(1)?.is_eq());
    /// # Ok::<(), ladderchain::Error>(())
    /// ```
    #[doc(alias = "cmp")]
    pub fn compare(&self, other: impl Into<Self>) -> Result<Ordering> {
        let other = other.into();
        let meter =
            if self.list.budget.is_some() { self.digits_meter() } else { other.digits_meter() };
        self.compare_within(&other, &meter)
    }

    fn print(&self, view: View, places: usize) -> Result<String> {
        check_places(places)?;
        self.digits(view, places, &self.digits_meter())
    }

    fn digits_meter(&self) -> Meter {
        self.meter("the digits")
    }

    fn meter(&self, task: &'static str) -> Meter {
        Meter::new(self.list.budget.as_ref().unwrap_or(&Budget::new()), task)
    }

    pub(crate) fn exact_within(&self, meter: &Meter) -> Result<Fraction> {
        self.list.source.fraction(self.index, meter)
    }

    /// An interval about `2^-bits` wide that contains the value.
    pub(crate) fn interval(&self, bits: usize, meter: &Meter) -> Result<Interval> {
        self.list.source.interval(self.index, bits, meter)
    }

    fn known_fraction(&self) -> Option<&Fraction> {
        self.list.source.known_fraction(self.index)
    }
}

impl From<&Figure> for Figure {
    fn from(figure: &Self) -> Self {
        figure.clone()
    }
}

/// Converts a fraction or an integer to a figure.
impl<T: Into<Fraction>> From<T> for Figure {
    fn from(value: T) -> Self {
        let list = List { source: Source::of_fraction(value.into()), budget: None, depth: 0 };
        Self { list: list.into(), index: 0 }
    }
}

// These traits hold because a panic during a computation leaves no partial result in the cache.
impl UnwindSafe for Figure {}
impl RefUnwindSafe for Figure {}
