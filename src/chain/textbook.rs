//! Results about all pairs of states: mean first passage times, powers of the matrix, and mixing.

use std::fmt::Debug;
use std::hash::Hash;
use std::sync::Arc;

use nalgebra::{DMatrix, Dyn, VecStorage};

use super::Chain;
use super::states::check_room;
use crate::budget::Meter;
use crate::engine::mixing::mixing_time;
use crate::engine::passage::Passage;
use crate::engine::power::Power;
use crate::error::Result;
use crate::figure::{Figure, Routes};
use crate::number::Fraction;
use crate::proof::Interval;

/// # All pairs of states
impl<S: Clone + Eq + Hash + Debug> Chain<S> {
    /// The matrix of mean first passage times. The entry `(i, j)` is the expected number of steps from
    /// `states()[i]` until the chain first enters `states()[j]`, and the diagonal has the mean return times.
    ///
    /// An entry is `None` if it is infinite, because the chain may never arrive. All entries share one inverse
    /// matrix, whose cost grows with the cube of the number of states.
    ///
    /// # Errors
    /// Returns [`Error::TooCostly`](crate::Error::TooCostly) if the matrix does not fit the budget.
    ///
    /// ```
    /// use ladderchain::Chain;
    ///
    /// let weather = Chain::from_weighted_edges("sun", [("sun", "sun", 9), ("sun", "rain", 1), ("rain", "sun", 1), ("rain", "rain", 1)])?;
    /// let times = weather.mean_first_passage_times()?;
    /// assert_eq!(format!("{:?}", times[(0, 1)]), "Some(10)");
    /// assert_eq!(format!("{:?}", times[(1, 1)]), "Some(6)");
    /// # Ok::<(), ladderchain::Error>(())
    /// ```
    #[doc(alias = "MFPT", alias = "mean recurrence time", alias = "mean return time")]
    pub fn mean_first_passage_times(&self) -> Result<DMatrix<Option<Figure>>> {
        let size = self.states.len();
        check_room(size.saturating_mul(size), &self.budget)?;
        let passage =
            Passage::new(&self.process.transitions, &self.meter("the first passage times"))?;
        let is_finite = passage.is_finite.clone();
        let count = is_finite.iter().filter(|&&is_finite| is_finite).count();
        let mut figures = Figure::list(passage, count, &self.budget).into_iter();
        Ok(square(
            size,
            is_finite
                .into_iter()
                .map(|is_finite| if is_finite { figures.next() } else { None })
                .collect(),
        ))
    }

    /// The transition matrix to the power `steps`. The entry `(i, j)` is the probability of being in `states()[j]`
    /// after that many steps from `states()[i]`.
    ///
    /// The cost of certified decimals grows only with the logarithm of `steps`.
    ///
    /// # Errors
    /// Returns [`Error::TooCostly`](crate::Error::TooCostly) if the matrix does not fit the budget.
    ///
    /// ```
    /// use ladderchain::Chain;
    ///
    /// let weather = Chain::from_weighted_edges("sun", [("sun", "sun", 9), ("sun", "rain", 1), ("rain", "sun", 1), ("rain", "rain", 1)])?;
    /// assert_eq!(weather.power(2)?[(0, 1)].to_string(), "7/50");
    /// # Ok::<(), ladderchain::Error>(())
    /// ```
    #[doc(alias = "n-step transition matrix", alias = "Chapman-Kolmogorov")]
    pub fn power(&self, steps: u64) -> Result<DMatrix<Figure>> {
        let size = self.states.len();
        check_room(size.saturating_mul(size), &self.budget)?;
        let power = Power { chain: Arc::clone(&self.process.transitions), steps };
        let by_rows = Figure::list(power, size * size, &self.budget);
        Ok(square(
            size,
            (0..size * size)
                .map(|place| by_rows[place % size * size + place / size].clone())
                .collect(),
        ))
    }

    /// The mixing time of an irreducible chain, or `None` if the chain is periodic and so never mixes.
    ///
    /// It is the least number of steps after which, from every start, the distribution is within 1/4 of the
    /// stationary distribution in total variation. It takes about twice its binary logarithm in matrix products.
    ///
    /// # Errors
    /// Returns [`Error::NotIrreducible`](crate::Error::NotIrreducible) unless every state leads to every other, and
    /// [`Error::TooCostly`](crate::Error::TooCostly) if the budget runs out.
    ///
    /// ```
    /// use ladderchain::Chain;
    ///
    /// let weather = Chain::from_weighted_edges("sun", [("sun", "sun", 9), ("sun", "rain", 1), ("rain", "sun", 1), ("rain", "rain", 1)])?;
    /// assert_eq!(weather.mixing_time()?, Some(2));
    /// # Ok::<(), ladderchain::Error>(())
    /// ```
    #[doc(alias = "total variation", alias = "convergence")]
    pub fn mixing_time(&self) -> Result<Option<u64>> {
        if self.period()? > 1 {
            return Ok(None);
        }
        mixing_time(&self.process.transitions, &self.meter("the mixing time")).map(Some)
    }

    /// Kemeny's constant of an irreducible chain, which is the expected number of steps to a state that is drawn
    /// from the stationary distribution.
    ///
    /// It is the sum of `π[j] m[i][j]` over `j ≠ i`, which is the same for every start `i`. Some books include the
    /// return time to `i`, which adds 1.
    ///
    /// # Errors
    /// Returns [`Error::NotIrreducible`](crate::Error::NotIrreducible) unless every state leads to every other, and
    /// [`Error::TooCostly`](crate::Error::TooCostly) if the budget runs out.
    ///
    /// ```
    /// use ladderchain::Chain;
    ///
    /// let weather = Chain::from_weighted_edges("sun", [("sun", "sun", 9), ("sun", "rain", 1), ("rain", "sun", 1), ("rain", "rain", 1)])?;
    /// assert_eq!(weather.kemeny_constant()?.to_string(), "5/3");
    /// # Ok::<(), ladderchain::Error>(())
    /// ```
    pub fn kemeny_constant(&self) -> Result<Figure> {
        let stationary = self.irreducible_class().and_then(|_| self.stationary_distribution())?;
        let times = self.mean_first_passage_times()?;
        let term = |(state, (_, share)): (usize, (S, Figure))| {
            share * times[(0, state)].as_ref().expect("an irreducible chain reaches every state")
        };
        Ok(stationary.into_iter().enumerate().skip(1).map(term).sum())
    }
}

/// A square matrix of the `entries`, which are listed column by column.
fn square<T>(size: usize, entries: Vec<T>) -> DMatrix<T> {
    DMatrix::from_vec_storage(VecStorage::new(Dyn(size), Dyn(size), entries))
}

impl Routes for Passage {
    fn exact(&self, meter: &Meter) -> Result<Vec<Fraction>> {
        self.fractions(meter)
    }

    fn certified(&self, bits: usize, meter: &Meter) -> Result<Vec<Interval>> {
        self.intervals(bits, meter)
    }
}

impl Routes for Power {
    fn exact(&self, meter: &Meter) -> Result<Vec<Fraction>> {
        self.fractions(meter)
    }

    fn certified(&self, bits: usize, meter: &Meter) -> Result<Vec<Interval>> {
        self.intervals(bits, meter)
    }
}
