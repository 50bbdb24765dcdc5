//! Numbers whose digits are cheap and whose fractions may be expensive.

mod arithmetic;
mod list;

pub(crate) use list::ListRoutes;

use std::cmp::Ordering;
use std::fmt;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::sync::{Arc, Mutex};

use num_traits::{One, Zero};

use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::number::{Fraction, Interval, check_places};
use crate::planner::routes::{self, Found, TwoRoutes};
use crate::planner::{Cheaper, Meter};
use crate::threads::{Memo, lock};

/// The bits that are added, try by try, while the two ends of an interval round differently.
const EXTRA_BITS: [usize; 3] = [0, 64, 512];

/// A rational number, such as a chance in a race, whose fraction may cost far more than its digits.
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
    number: Arc<Remembered>,
    budget: Budget,
    /// The operations of arithmetic between it and the farthest figure that it rests on.
    depth: usize,
    /// Whether it was made from fractions alone, and so has no budget of the caller's.
    is_constant: bool,
}

/// An interval that is proved to contain a [`Figure`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Enclosure {
    lower: Fraction,
    upper: Fraction,
}

impl Enclosure {
    pub(crate) fn of(interval: &Interval) -> Self {
        Self { lower: interval.lower(), upper: interval.upper() }
    }

    /// The figure is at least this.
    pub fn lower(&self) -> &Fraction {
        &self.lower
    }

    /// The figure is at most this.
    pub fn upper(&self) -> &Fraction {
        &self.upper
    }

    /// The digits that both ends round to, if they agree. Then so does every number between them.
    pub(crate) fn common_rounding(&self, places: usize) -> Option<String> {
        View::Plain.rounding(self, places)
    }

    /// The error for ends that do not agree. They are moved outward before they are rounded, so
    /// that the interval in the message is still proved.
    fn undecided(&self, places: usize) -> Error {
        const MORE_PLACES: usize = 20;
        let shown = places + MORE_PLACES;
        let margin = Fraction::one() / Fraction::from(10).pow(shown);
        let lower = (&self.lower - &margin).rounded(shown);
        let upper = (&self.upper + &margin).rounded(shown);
        Error::Undecided { lower, upper, places }
    }
}

/// What is printed of a figure. Each is monotone wherever it is defined.
#[derive(Clone, Copy)]
enum View {
    Plain,
    Percent,
    OneIn,
    Root,
}

impl View {
    /// `None` where it is not defined.
    fn rounded(self, value: &Fraction, places: usize) -> Option<String> {
        match self {
            Self::Plain => Some(value.rounded(places)),
            Self::Percent => Some((value * Fraction::from(100)).rounded(places)),
            Self::OneIn if value.is_negative() => None,
            Self::OneIn => Some(Fraction::one().checked_div(value)?.rounded(places)),
            Self::Root => value.max(&Fraction::zero()).root_decimal(places).ok(),
        }
    }

    fn rounding(self, bounds: &Enclosure, places: usize) -> Option<String> {
        let lower = self.rounded(&bounds.lower, places)?;
        (lower == self.rounded(&bounds.upper, places)?).then_some(lower)
    }

    fn exact_rounding(self, value: &Fraction, places: usize) -> Result<String> {
        self.rounded(value, places).ok_or(Error::Undefined("only a positive chance is 1 in N"))
    }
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
    pub fn decimal(&self, places: usize) -> Result<String> {
        self.print(View::Plain, places)
    }

    /// One hundred times the figure, correctly rounded, without a percent sign.
    ///
    /// # Errors
    /// As [`decimal`](Self::decimal).
    pub fn percent(&self, places: usize) -> Result<String> {
        self.print(View::Percent, places)
    }

    /// The N of "1 in N", correctly rounded.
    ///
    /// # Errors
    /// As [`decimal`](Self::decimal), and [`Error::Undefined`] unless the figure is positive.
    pub fn one_in(&self, places: usize) -> Result<String> {
        self.print(View::OneIn, places)
    }

    /// The figure as a float, to within about `2^-64` or the type's own precision.
    ///
    /// # Errors
    /// [`Error::TooCostly`] if both routes are past the work limit.
    pub fn to_f64(&self) -> Result<f64> {
        self.to_f64_within(&self.digits_meter())
    }

    /// The fraction itself, in lowest terms.
    ///
    /// # Errors
    /// [`Error::TooCostly`], before the long work starts, if it is past the work limit.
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
        let mut narrowest = None;
        for extra in EXTRA_BITS {
            let bounds =
                match routes::cheaper_of_two(&*self.number, bits_for(places) + extra, meter)? {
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
