//! Theorem 7: any vector is near the solution of `A x = b` if its residual is small.
//!
//! Here `A = diag(totals) - weights`. Only [`System::check`] makes a [`Checked`] vector, from
//! nothing but the matrix, the right side and the numerators, and only such a vector gives intervals.

use std::borrow::Cow;
use std::sync::Arc;

use dashu_int::ops::{BitTest, UnsignedAbs};
use dashu_int::{DoubleWord, IBig, Sign, UBig, Word};

use super::interval::Interval;
use crate::error::{Error, Result};
use crate::graph::Sparse;
use crate::number::{longest_bits, magnitude_bits};

/// A nonsingular M-matrix, whose weights are no longer than its longest total.
#[derive(Debug)]
pub struct System {
    pub weights: Arc<Sparse>,
    pub totals: Arc<[UBig]>,
    /// The dictionary of weights, if they and the totals fit machine words.
    words: Option<Vec<i64>>,
    /// A row of `A x` has at most so many bits more than `x`.
    pub growth_bits: usize,
}

/// A vector of integers.
#[derive(Debug)]
pub enum Integers {
    Short(Vec<i128>),
    Long(Vec<IBig>),
}

impl Integers {
    #[inline]
    pub fn entry(&self, row: usize) -> Cow<'_, IBig> {
        match self {
            Self::Short(entries) => Cow::Owned(entries[row].into()),
            Self::Long(entries) => Cow::Borrowed(&entries[row]),
        }
    }

    /// The bits of the largest entry.
    fn bits(&self) -> usize {
        match self {
            Self::Short(entries) => {
                entries.iter().fold(0, |all, entry| all | entry.unsigned_abs()).bit_len()
            }
            Self::Long(entries) => entries.iter().map(magnitude_bits).fold(0, usize::max),
        }
    }
}

impl System {
    pub fn new(weights: &Arc<Sparse>, totals: &Arc<[UBig]>) -> Self {
        let total_bits = longest_bits(totals);
        let longest_row =
            (0..totals.len()).map(|row| weights.graph().edges(row).len()).fold(0, usize::max);
        Self {
            weights: Arc::clone(weights),
            totals: Arc::clone(totals),
            words: weights.short_dictionary().filter(|_| total_bits < i64::BITS as usize),
            growth_bits: total_bits + (longest_row + 1).bit_len(),
        }
    }

    /// Whether products with integers of so many bits stay within an `i128`.
    pub fn is_short(&self, bits: usize) -> bool {
        self.words.is_some() && bits + self.growth_bits < i128::BITS as usize - 1
    }

    /// Turns `side` into `2^shift side - A x`. Each entry is then below its total times 2 to the
    /// power that is returned, or else all are 0.
    pub fn subtract_product(&self, side: &mut [IBig], shift: usize, x: &Integers) -> Option<isize> {
        let short = match (x, &self.words) {
            (Integers::Short(entries), Some(words)) if self.is_short(x.bits()) => {
                Some((entries, words))
            }
            _ => None,
        };
        let mut exponent = None;
        for (row, (entry, total)) in side.iter_mut().zip(self.totals.iter()).enumerate() {
            match short {
                Some((x, words)) => subtract_short(entry, shift, self.short_product(row, x, words)),
                None => *entry = (&*entry << shift) - self.long_product(row, x),
            }
            exponent = exponent.max(relative_exponent(entry, total));
        }
        exponent
    }

    /// Computes the residual of `numers / 2^bits` afresh, times `2^bits`, and leaves it in `residual`.
    pub fn check(
        &self,
        b: &[IBig],
        numers: Integers,
        bits: usize,
        residual: &mut [IBig],
    ) -> Checked {
        residual.clone_from_slice(b);
        let residual_exponent = self.subtract_product(residual, bits, &numers);
        Checked { numers, bits, residual_exponent }
    }

    #[inline]
    fn short_product(&self, row: usize, x: &[i128], words: &[i64]) -> i128 {
        let total = i64::try_from(&self.totals[row]).expect("the totals fit words");
        let term = |(to, code): (usize, usize)| i128::from(words[code]) * x[to];
        i128::from(total) * x[row] - self.weights.coded_row(row).map(term).sum::<i128>()
    }

    /// The positive and the negative terms are added up apart, so that no term allocates.
    fn long_product(&self, row: usize, x: &Integers) -> IBig {
        let mut sums = [Vec::new(), Vec::new()];
        for (to, weight) in self.weights.row(row) {
            let entry = x.entry(to);
            let (sign, words) = entry.as_sign_words();
            add_product(&mut sums[usize::from(sign == Sign::Negative)], words, weight.as_words());
        }
        let [positive, negative] = sums.map(|sum| UBig::from_words(&sum));
        &*x.entry(row) * &self.totals[row] - positive + negative
    }
}

/// The entry is below its total times 2 to this power. `None` if it is 0.
#[inline]
pub fn relative_exponent(entry: &IBig, total: &UBig) -> Option<isize> {
    (!entry.is_zero()).then(|| magnitude_bits(entry) as isize - total.bit_len() as isize + 1)
}

/// Sets `entry` to `2^shift entry - product`, in an `i128` if that fits.
#[inline]
fn subtract_short(entry: &mut IBig, shift: usize, product: i128) {
    *entry = match i128::try_from(&*entry) {
        Ok(short) if shift + 1 < short.unsigned_abs().leading_zeros() as usize => {
            ((short << shift) - product).into()
        }
        _ => (&*entry << shift) - product,
    };
}

/// Schoolbook multiplication. The sum keeps a word to spare, which holds the carries of any row.
fn add_product(sum: &mut Vec<Word>, factor: &[Word], words: &[Word]) {
    sum.resize(sum.len().max(factor.len() + words.len() + 1), 0);
    for (shift, &digit) in factor.iter().enumerate().filter(|&(_, &digit)| digit != 0) {
        let (beside, above) = sum[shift..].split_at_mut(words.len());
        let mut carry = 0;
        for (sum, &word) in beside.iter_mut().zip(words) {
            carry += DoubleWord::from(*sum) + DoubleWord::from(digit) * DoubleWord::from(word);
            *sum = carry as Word;
            carry >>= Word::BITS;
        }
        for sum in above {
            carry += DoubleWord::from(*sum);
            *sum = carry as Word;
            carry >>= Word::BITS;
        }
    }
}

/// The vector `numers / 2^bits`, with a bound on its residual.
#[derive(Debug)]
pub struct Checked {
    numers: Integers,
    bits: usize,
    /// Each entry of the residual is below its total times 2 to this power, in last places.
    residual_exponent: Option<isize>,
}

/// Every row of `A^-1 diag(totals)` sums to less than 2 to this power. In a chain that is the longest mean.
#[derive(Clone, Copy, Debug)]
pub struct NormBits(usize);

impl NormBits {
    /// From a solution for the totals as the right side. With a residual below 1/2, the true
    /// entries are below twice the largest that was found.
    pub fn of(means: &Checked) -> Result<Self> {
        means.require(1)?;
        Ok(Self((means.numers.bits() + 1).saturating_sub(means.bits)))
    }

    pub fn get(self) -> usize {
        self.0
    }
}

impl Checked {
    pub fn numer(&self, row: usize) -> IBig {
        self.numers.entry(row).into_owned()
    }

    pub fn bits(&self) -> usize {
        self.bits
    }

    pub fn residual_exponent(&self) -> Option<isize> {
        self.residual_exponent
    }

    /// Fails unless the residual, over the totals, is below 2 to minus this power, as was claimed.
    pub fn require(&self, accuracy: isize) -> Result<()> {
        if self.residual_exponent.is_some_and(|exponent| self.bits as isize - exponent < accuracy) {
            return Err(Error::CheckFailed { check: "the check of its residual" });
        }
        Ok(())
    }

    /// The error of every entry. The right side was meant as a multiple of `2^-shift`, and was
    /// itself within `side_error`, over the totals, of the true one.
    pub fn error(&self, norm: NormBits, shift: usize, side_error: &Interval) -> Interval {
        let mut error = side_error.clone();
        if let Some(exponent) = self.residual_exponent {
            let finer_bits = exponent.min(0).unsigned_abs();
            let radius = UBig::ONE << exponent.max(0).unsigned_abs();
            error += &Interval::around(IBig::ZERO, &radius, shift + self.bits + finer_bits);
        }
        let size = error.low().unsigned_abs().max(error.high().unsigned_abs());
        Interval::around(IBig::ZERO, &(size << norm.0), error.bits())
    }

    /// Bounds on an entry of the true solution, given that [`error`](Self::error) and that `shift`.
    pub fn enclose(&self, row: usize, shift: usize, error: &Interval) -> Interval {
        &Interval::point(self.numer(row), shift + self.bits) + error
    }
}
