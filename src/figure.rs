//! Numbers whose digits are cheap and whose fractions may be dear.

use std::fmt;
use std::sync::Arc;

use num_traits::{One, Zero};

use crate::error::{Error, Result};
use crate::number::{Fraction, Interval, check_places};
use crate::threads::Memo;
use crate::work::{Budget, Meter};

/// The two routes to a figure.
pub(crate) trait Source: Send + Sync {
    fn exact(&self, meter: &Meter) -> Result<Fraction>;

    /// A proved interval about `2^-bits` wide.
    fn enclose(&self, bits: usize, meter: &Meter) -> Result<Interval>;

    /// The predicted work of `enclose`.
    fn work(&self, bits: usize, meter: &Meter) -> Result<f64>;
}

/// A rational number, such as a chance in a race, whose fraction may be far dearer than its digits.
///
/// [`decimal`](Self::decimal) takes the cheaper of two routes, the fraction or a proved
/// [`Enclosure`]; both give the same digits. Nothing is computed until it is asked for.
///
/// ```
/// use ladderchain::{Board, EndRule, Game, Rules};
///
/// let game = Game::new(Board::family(), Rules::new(EndRule::Overshoot))?;
/// let first = &game.race(2)?.wins()[0];
/// assert_eq!(first.decimal(12)?, "0.505224500866");
/// assert_eq!(first.percent(2)?, "50.52");
/// assert!(first.exact()?.digits() > 4_000);
/// # Ok::<(), ladderchain::Error>(())
/// ```
#[derive(Clone)]
pub struct Figure {
    source: Arc<dyn Source>,
    fraction: Arc<Memo<Fraction>>,
    budget: Budget,
}

/// An interval that is proved to contain a [`Figure`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Enclosure {
    lower: Fraction,
    upper: Fraction,
}

impl Enclosure {
    /// The figure is at least this.
    pub fn lower(&self) -> &Fraction {
        &self.lower
    }

    /// The figure is at most this.
    pub fn upper(&self) -> &Fraction {
        &self.upper
    }
}

impl Figure {
    pub(crate) fn new(source: impl Source + 'static, budget: &Budget) -> Self {
        Self { source: Arc::new(source), fraction: Arc::default(), budget: budget.clone() }
    }

    /// The figure with exactly `places` decimal places, rounded half to even from the true value.
    ///
    /// # Errors
    /// [`Error::TooCostly`] if both routes are past the work limit; [`Error::Undecided`] if the
    /// value is on a rounding boundary and its fraction is; [`Error::Number`] past
    /// [`Fraction::MAX_PLACES`].
    pub fn decimal(&self, places: usize) -> Result<String> {
        self.settle(places, |value| Some(value.clone()))
    }

    /// One hundred times the figure, correctly rounded, without a percent sign.
    ///
    /// # Errors
    /// As [`decimal`](Self::decimal).
    pub fn percent(&self, places: usize) -> Result<String> {
        self.settle(places, |value| Some(value * Fraction::from(100)))
    }

    /// The N of "1 in N", correctly rounded.
    ///
    /// # Errors
    /// As [`decimal`](Self::decimal), and [`Error::Undefined`] unless the figure is positive.
    pub fn one_in(&self, places: usize) -> Result<String> {
        self.settle(places, |value| Fraction::one().checked_div(value).filter(|n| !n.is_negative()))
    }

    /// The figure as a float, to within about `2^-64` or the type's own precision.
    ///
    /// # Errors
    /// [`Error::TooCostly`] if both routes are past the work limit.
    pub fn to_f64(&self) -> Result<f64> {
        Ok(self.bounds(64)?.lower.to_f64())
    }

    /// The fraction itself, in lowest terms.
    ///
    /// # Errors
    /// [`Error::TooCostly`], before the long work starts, if it is past the work limit.
    pub fn exact(&self) -> Result<Fraction> {
        self.exact_within(f64::INFINITY)
    }

    /// A proved interval whose width is about `10^-places` or less.
    ///
    /// # Errors
    /// [`Error::TooCostly`] if stepping the chain that far is past the work limit;
    /// [`Error::Number`] past [`Fraction::MAX_PLACES`].
    pub fn enclosure(&self, places: usize) -> Result<Enclosure> {
        check_places(places)?;
        self.enclose(bits_for(places))
    }

    pub(crate) fn exact_within(&self, work: f64) -> Result<Fraction> {
        let meter = self
            .budget
            .capped(work)
            .meter("the exact fraction", "ask for its decimal, or raise the work limit");
        self.fraction.get_or(|| self.source.exact(&meter)).cloned()
    }

    fn meter(&self) -> Meter {
        self.budget.meter("certified digits", "ask for fewer places, or raise the work limit")
    }

    fn enclose(&self, bits: usize) -> Result<Enclosure> {
        let (lower, upper) = self.source.enclose(bits, &self.meter())?.ends();
        Ok(Enclosure { lower, upper })
    }

    /// Bounds by whichever route is cheaper, or by the other if that one is refused.
    fn bounds(&self, bits: usize) -> Result<Enclosure> {
        let point = |value: Fraction| Enclosure { lower: value.clone(), upper: value };
        // The exact route must spend a little to learn its own cost, so it is offered only a share.
        let share = self.source.work(bits, &self.meter())? / 4.0;
        match self.exact_within(share) {
            Err(Error::TooCostly { .. }) => match self.enclose(bits) {
                Err(refusal @ Error::TooCostly { .. }) => self.exact_or(refusal).map(point),
                other => other,
            },
            other => other.map(point),
        }
    }

    fn exact_or(&self, refusal: Error) -> Result<Fraction> {
        self.exact()
            .map_err(|error| if matches!(error, Error::TooCostly { .. }) { refusal } else { error })
    }

    /// Rounds `shown(figure)`, where `shown` is monotone wherever it is defined.
    fn settle(
        &self,
        places: usize,
        shown: impl Fn(&Fraction) -> Option<Fraction>,
    ) -> Result<String> {
        check_places(places)?;
        let round = |value: &Fraction| shown(value).map(|value| value.rounded(places));
        let mut known = Enclosure { lower: Fraction::zero(), upper: Fraction::zero() };
        for extra in [0, 64, 512] {
            known = self.bounds(bits_for(places) + extra)?;
            if let Some(digits) =
                round(&known.lower).filter(|low| Some(low) == round(&known.upper).as_ref())
            {
                return Ok(digits);
            }
        }
        // Cut outward, so that the interval in the message is still proved.
        let last_place = Fraction::from(10).pow(places + 20);
        let margin = Fraction::one() / last_place;
        let [lower, upper] =
            [known.lower - &margin, known.upper + margin].map(|end| end.rounded(places + 20));
        let value = self.exact_or(Error::Undecided { lower, upper, places })?;
        round(&value).ok_or(Error::Undefined("only a positive chance is 1 in N"))
    }
}

/// Enough bits that about one figure in a thousand needs a second try.
pub(crate) fn bits_for(places: usize) -> usize {
    places * 10 / 3 + 12
}

impl Source for Fraction {
    fn exact(&self, _: &Meter) -> Result<Fraction> {
        Ok(self.clone())
    }

    fn enclose(&self, bits: usize, _: &Meter) -> Result<Interval> {
        Ok(Interval::of(self, bits))
    }

    fn work(&self, _: usize, _: &Meter) -> Result<f64> {
        Ok(f64::INFINITY)
    }
}

impl From<Fraction> for Figure {
    fn from(value: Fraction) -> Self {
        Self::new(value, &Budget::new())
    }
}

impl fmt::Debug for Figure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Figure").field("budget", &self.budget).finish_non_exhaustive()
    }
}
