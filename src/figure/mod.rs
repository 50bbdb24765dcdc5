//! Numbers whose digits are cheap and whose fractions may be expensive.

mod arithmetic;
mod digits;
mod display;
mod enclosure;
mod source;

pub(crate) use digits::{USUAL_PLACES, bits_for};
pub use enclosure::Enclosure;
pub(crate) use source::Routes;

use std::cmp::Ordering;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::sync::Arc;

use crate::budget::{Budget, Meter, Work};
use crate::error::Result;
use crate::number::{Fraction, check_places, check_significant};
use crate::proof::Interval;
use digits::View;
use source::Source;

/// A chance, a mean or any other number, which gives proved digits, or its [`exact`](Self::exact) fraction.
///
/// Nothing is computed until it is asked for, and the digits often cost far less than the fraction.
/// So it is the methods here that can fail as the [`Budget`] says, with
/// [`Error::TooCostly`](crate::Error::TooCostly), or by a timeout or a cancellation.
///
/// `+`, `-`, `*` and `/` mix figures with [`Fraction`]s and integers, and the results are proved too.
/// Use [`compare`](Self::compare) in place of `<` and `==`, since it can fail.
///
/// A figure prints as a fraction does: `{}` gives `p/q`, and `{:.4}` four places, correctly rounded.
/// Where there is no fraction within the budget, `{}` gives twelve places after a `~`. Where there
/// are no digits either, it gives the reason in brackets. `{:?}` is always quick and short, so it shows
/// only what can be computed in about a millisecond.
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
/// // What does the ladder from 42 to 61 do for the first seat?
/// let without = Game::new(game.board().without_jump(42)?, game.rules().clone())?;
/// assert_eq!((first - &without.race(2)?.wins()[0]).scientific(2)?, "1.3e-3");
/// # Ok::<(), ladderchain::Error>(())
/// ```
#[derive(Clone)]
pub struct Figure {
    list: Arc<List>,
    index: usize,
}

/// What the figures of one source share.
struct List {
    source: Source,
    /// `None` if they were made from fractions alone.
    budget: Option<Budget>,
    /// The operations of arithmetic between them and the farthest figure that they rest on.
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

    /// A single figure, of which an interval is already known to so many bits.
    pub(crate) fn with_interval(self, bits: usize, interval: Interval) -> Self {
        self.list.source.remember(bits, vec![interval]);
        self
    }

    /// The figure with exactly `places` decimal places, rounded half to even from the true value.
    ///
    /// # Errors
    /// Those of the budget; [`Error::Undecided`](crate::Error::Undecided) if the value is on a rounding
    /// boundary and its fraction is past the budget; [`Error::Number`](crate::Error::Number) past
    /// [`Fraction::MAX_PLACES`].
    pub fn decimal(&self, places: usize) -> Result<String> {
        self.print(View::Plain, places)
    }

    /// The figure to so many significant digits, with an exponent, correctly rounded however small it is.
    ///
    /// # Errors
    /// As [`decimal`](Self::decimal) and [`Fraction::scientific`]. Only its fraction can show that a figure is 0.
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

    /// The same with no exponent.
    ///
    /// # Errors
    /// As [`scientific`](Self::scientific).
    pub fn significant(&self, digits: usize) -> Result<String> {
        check_significant(digits)?;
        self.print(View::Significant, digits)
    }

    /// One hundred times the figure, correctly rounded, without a percent sign.
    ///
    /// # Errors
    /// As [`decimal`](Self::decimal).
    pub fn percent(&self, places: usize) -> Result<String> {
        self.print(View::Percent, places)
    }

    /// A chance for a sentence, with its percent sign. It is never rounded to nothing or to
    /// certainty: to two places, such a chance is `under 0.01%` or `over 99.99%`.
    ///
    /// # Errors
    /// As [`decimal`](Self::decimal).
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

    /// The N of "1 in N", correctly rounded.
    ///
    /// # Errors
    /// As [`decimal`](Self::decimal), and [`Error::Undefined`](crate::Error::Undefined) unless the figure is positive.
    pub fn one_in(&self, places: usize) -> Result<String> {
        self.print(View::OneIn, places)
    }

    /// The nearest `f64`, for a plot or for further work in floats.
    ///
    /// # Errors
    /// As [`scientific`](Self::scientific).
    #[doc(alias = "to_f64")]
    pub fn float(&self) -> Result<f64> {
        self.nearest_float(&self.digits_meter())
    }

    /// The fraction itself, in lowest terms.
    ///
    /// # Errors
    /// Those of the budget, and [`Error::Irrational`](crate::Error::Irrational) for most square roots.
    pub fn exact(&self) -> Result<Fraction> {
        self.exact_within(&self.meter("the exact fraction"))
    }

    /// A proved interval whose width is about `10^-places` or less.
    ///
    /// # Errors
    /// Those of the budget, and [`Error::Number`](crate::Error::Number) past [`Fraction::MAX_PLACES`].
    pub fn enclosure(&self, places: usize) -> Result<Enclosure> {
        check_places(places)?;
        Ok(Enclosure::of(&self.interval(bits_for(places), &self.digits_meter())?))
    }

    /// How this figure stands to another, a fraction or an integer. Digits decide, or else the fractions.
    ///
    /// # Errors
    /// Those of the budget, and [`Error::TooClose`](crate::Error::TooClose) if the two agree to over
    /// 150 places and their fractions are past it.
    ///
    /// ```
    /// use ladderchain::{Board, EndRule, Game, Rules};
    ///
    /// let seats = Game::new(Board::family(), Rules::new(EndRule::Overshoot))?.race(2)?.wins();
    /// assert!(seats[0].compare(&seats[1])?.is_gt());
    /// assert!((&seats[0] + &seats[1]).compare(1)?.is_eq());
    /// # Ok::<(), ladderchain::Error>(())
    /// ```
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

    /// About `2^-bits` wide.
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

/// A fraction or an integer as a figure.
impl<T: Into<Fraction>> From<T> for Figure {
    fn from(value: T) -> Self {
        let list = List { source: Source::of_fraction(value.into()), budget: None, depth: 0 };
        Self { list: list.into(), index: 0 }
    }
}

// A panic in the middle of a question leaves nothing remembered.
impl UnwindSafe for Figure {}
impl RefUnwindSafe for Figure {}
