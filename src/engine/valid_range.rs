//! The interval of `p` on which all the probabilities of a parametric chain are valid.

use std::sync::Arc;

use super::root::Root;
use crate::budget::{Meter, Work};
use crate::error::{Error, Result};
use crate::number::Fraction;
use crate::polynomial::{Coefficients, Polynomial};
use crate::proof::Interval;

#[derive(Clone, Debug)]
pub(crate) struct ValidRange {
    /// The least and the greatest valid `p`. Either may be irrational.
    pub ends: [Arc<Root>; 2],
    /// Two different fractions in the range, which lie near its ends.
    inner: [Fraction; 2],
}

impl ValidRange {
    /// The range from 0 to 1.
    pub fn whole() -> Self {
        Self { ends: [0, 1].map(Root::whole), inner: [0, 1].map(Fraction::from) }
    }

    /// The range on which none of the `probabilities` is negative. It must be one interval, and not only a point.
    pub fn of<'a>(
        probabilities: impl Iterator<Item = &'a Polynomial>,
        meter: &Meter,
    ) -> Result<Self> {
        let mut limiting = Vec::new();
        let mut product = Coefficients::constant(1);
        for probability in probabilities {
            if probability.is_negative_somewhere(meter)? {
                let numer = &probability.numer;
                meter.spend(
                    Work::product(product.bits(), numer.bits())
                        * product.all().len()
                        * numer.all().len(),
                )?;
                product = &product * numer;
                limiting.push(probability);
            }
        }
        if limiting.is_empty() {
            return Ok(Self::whole());
        }

        // No probability changes its sign between two neighbouring roots, so one value of `p` decides for them all.
        let points =
            [vec![Root::whole(0)], Root::all(&product, meter)?, vec![Root::whole(1)]].concat();
        let mut valid = Vec::new();
        for (place, pair) in points.windows(2).enumerate() {
            let gap = gap_between(&pair[0], &pair[1], meter)?;
            let middle = (&gap[0] + &gap[1]) / 2;
            meter.spend(product.work_at(&middle))?;
            if limiting.iter().all(|probability| !probability.at(&middle).is_negative()) {
                valid.push((place, gap));
            }
        }
        let intervals = valid.chunk_by(|(place, _), (next, _)| place + 1 == *next).count();
        if intervals != 1 {
            return Err(Error::NoValidRange { intervals });
        }
        let ends =
            [valid[0].0, valid[valid.len() - 1].0 + 1].map(|place| Arc::clone(&points[place]));
        Ok(Self { ends, inner: [valid[0].1[0].clone(), valid[valid.len() - 1].1[1].clone()] })
    }

    pub fn is_whole(&self) -> bool {
        self.inner == [0, 1].map(Fraction::from)
    }

    /// A value of `p` strictly inside the range. Each `share` strictly between 0 and 1 gives another one.
    pub fn sample(&self, share: &Fraction) -> Fraction {
        let [low, high] = &self.inner;
        low + (high - low) * share
    }

    /// The roots of a polynomial that lie strictly inside the range, in increasing order.
    pub fn roots_of(&self, polynomial: &Coefficients, meter: &Meter) -> Result<Vec<Arc<Root>>> {
        let [low, high] = &self.ends;
        let mut inside = Vec::new();
        for root in Root::all(polynomial, meter)? {
            if self.is_whole()
                || (root.compare(low, meter)?.is_gt() && root.compare(high, meter)?.is_lt())
            {
                inside.push(root);
            }
        }
        Ok(inside)
    }

    /// Whether `p` lies strictly inside the range.
    pub fn contains(&self, p: &Fraction, meter: &Meter) -> Result<bool> {
        if self.inner[0] < *p && *p < self.inner[1] {
            return Ok(true);
        }
        let (numer, denom) = p.parts();
        Ok(!self.roots_of(&[-numer, denom.into()].into_iter().collect(), meter)?.is_empty())
    }
}

/// Two different fractions from the lower of two roots to the higher.
fn gap_between(lower: &Root, higher: &Root, meter: &Meter) -> Result<[Fraction; 2]> {
    const FIRST_BITS: usize = 16;
    let mut bits = FIRST_BITS;
    loop {
        let [below, above]: [Interval; 2] = [lower.point(bits, meter)?, higher.point(bits, meter)?];
        if below.is_below(&above) {
            return Ok([below.upper(), above.lower()]);
        }
        bits *= 2;
    }
}
