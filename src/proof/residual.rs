//! Theorem 7: any vector is near the solution of `A x = b` if its residual is small.
//!
//! Here `A = diag(totals) - weights`. Only [`System::check`] can create a [`Checked`] vector, and it uses nothing but
//! the matrix, the right-hand side and the numerators. Only a checked vector can give intervals.

use std::borrow::Cow;
use std::sync::{Arc, OnceLock};

use dashu_int::ops::{BitTest, UnsignedAbs};
use dashu_int::{DoubleWord, IBig, Sign, UBig, Word};

use num_traits::float::FloatCore;

use super::interval::Interval;
use crate::error::{Error, Result};
use crate::graph::Sparse;
use crate::number::{longest_bits, magnitude_bits, nearest_integer};

/// A weight of two halves is `low + high * 2^WEIGHT_HALF`, and an entry of a vector is `low + high * 2^ENTRY_HALF`. The
/// product of two halves leaves room in an `i128` for the sum of a row that has fewer than `2^ROW_BITS` entries.
const WEIGHT_HALF: usize = 47;
const ENTRY_HALF: usize = 63;
const ROW_BITS: usize = 16;

/// A nonsingular M-matrix in which no weight has more bits than the longest total.
#[derive(Debug)]
pub struct System {
    pub weights: Arc<Sparse>,
    pub totals: Arc<[UBig]>,
    /// The dictionary of weights as machine words, if all weights and totals fit in an `i64`.
    words: Option<Vec<i64>>,
    /// Whether every weight fits in two halves, and every row is short enough to be summed in them.
    has_halves: bool,
    /// The dictionary with each weight cut in two, which is built on first use.
    halves: OnceLock<Vec<[i64; 2]>>,
    /// An entry of `A x` has at most this many more bits than the largest entry of `x`.
    pub growth_bits: usize,
}

/// A vector of integers.
#[derive(Clone, Debug)]
pub enum Integers {
    Short(Vec<i128>),
    Long(Vec<IBig>),
}

/// Stores the integers in machine words if they all fit.
impl From<Vec<IBig>> for Integers {
    fn from(entries: Vec<IBig>) -> Self {
        let short = entries.iter().map(i128::try_from).collect::<Result<_, _>>();
        short.map_or(Self::Long(entries), Self::Short)
    }
}

impl Integers {
    pub fn len(&self) -> usize {
        match self {
            Self::Short(entries) => entries.len(),
            Self::Long(entries) => entries.len(),
        }
    }

    /// Adds to each entry the nearest integer to its float times `2^shift`. The floats must be finite.
    pub fn add_floats(&mut self, floats: &[f64], shift: usize) {
        const SHORT_BITS: usize = 125;
        let largest = floats.iter().fold(1.0, |largest: f64, float| largest.max(float.abs()));
        let is_short = self.bits().max(largest.log2() as usize + shift) < SHORT_BITS;
        if let Self::Short(entries) = self
            && is_short
        {
            let scale = (shift as f64).exp2();
            entries
                .iter_mut()
                .zip(floats)
                .for_each(|(entry, float)| *entry += nearest_integer(float * scale));
            return;
        }
        let sum = |(row, float): (usize, &f64)| {
            let (mantissa, exponent, sign) = FloatCore::integer_decode(*float);
            let doubled = IBig::from(mantissa) << (shift + 1) << exponent.max(0) as usize
                >> (-exponent).max(0) as usize;
            ((doubled + 1_u8) >> 1) * sign + &*self.entry(row)
        };
        *self = Self::Long(floats.iter().enumerate().map(sum).collect());
    }

    #[inline]
    pub fn entry(&self, row: usize) -> Cow<'_, IBig> {
        match self {
            Self::Short(entries) => Cow::Owned(entries[row].into()),
            Self::Long(entries) => Cow::Borrowed(&entries[row]),
        }
    }

    /// The bits of the largest entry.
    pub fn bits(&self) -> usize {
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
        let has_words = total_bits < i64::BITS as usize;
        let has_halves = total_bits <= 2 * WEIGHT_HALF && longest_row.bit_len() <= ROW_BITS;
        Self {
            weights: Arc::clone(weights),
            totals: Arc::clone(totals),
            words: if has_words { weights.short_dictionary() } else { None },
            has_halves,
            halves: OnceLock::new(),
            growth_bits: total_bits + (longest_row + 1).bit_len(),
        }
    }

    /// Whether the product of the matrix and a vector of `bits`-bit integers can be computed in `i128`.
    pub fn is_short(&self, bits: usize) -> bool {
        self.words.is_some() && bits + self.growth_bits < i128::BITS as usize - 1
    }

    /// Replaces `side` by `2^shift side - A x`. Returns an exponent `e` such that the absolute value of
    /// each entry is below its total times `2^e`, or `None` if all entries are 0.
    pub fn subtract_product(&self, side: &mut [IBig], shift: usize, x: &Integers) -> Option<isize> {
        let short = match (x, &self.words) {
            (Integers::Short(entries), Some(words)) if self.is_short(x.bits()) => {
                Some((entries, words))
            }
            _ => None,
        };
        let double: Option<Vec<[i64; 2]>> = match x {
            Integers::Short(entries)
                if short.is_none() && self.has_halves && x.bits() <= 2 * ENTRY_HALF =>
            {
                Some(entries.iter().map(|&entry| halves(entry, ENTRY_HALF)).collect())
            }
            _ => None,
        };
        let mut exponent = None;
        for (row, (entry, total)) in side.iter_mut().zip(self.totals.iter()).enumerate() {
            if let Some((x, words)) = short {
                subtract_short(entry, shift, self.short_product(row, x, words));
            } else {
                let onward = match &double {
                    Some(x) => self.double_sum(row, x),
                    None => self.long_sum(row, x),
                };
                *entry = (&*entry << shift) - &*x.entry(row) * total + onward;
            }
            exponent = exponent.max(relative_exponent(entry, total));
        }
        exponent
    }

    /// Computes the residual of `numers / 2^bits` from scratch, and returns that vector with a bound on
    /// its residual. The residual, multiplied by `2^bits`, is left in `residual`.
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

    /// One row of the weights times `x`, where each number is given as its two halves.
    fn double_sum(&self, row: usize, x: &[[i64; 2]]) -> IBig {
        // A weight that is too long for this belongs to no row of the system.
        let in_halves = |weight: &UBig| halves(weight.try_into().unwrap_or(0), WEIGHT_HALF);
        let weights =
            self.halves.get_or_init(|| self.weights.dictionary().iter().map(in_halves).collect());
        let mut sums = [[0_i128; 2]; 2];
        for (to, code) in self.weights.coded_row(row) {
            for (sums, weight) in sums.iter_mut().zip(weights[code]) {
                for (sum, entry) in sums.iter_mut().zip(x[to]) {
                    *sum += i128::from(weight) * i128::from(entry);
                }
            }
        }
        let [low, high] = sums.map(|[low, high]| (IBig::from(high) << ENTRY_HALF) + low);
        (high << WEIGHT_HALF) + low
    }

    /// One row of the weights times `x`, in big integers. Positive and negative terms are summed separately, so that no
    /// term needs an allocation of its own.
    fn long_sum(&self, row: usize, x: &Integers) -> IBig {
        let mut sums = [Vec::new(), Vec::new()];
        for (to, weight) in self.weights.row(row) {
            let entry = x.entry(to);
            let (sign, words) = entry.as_sign_words();
            add_product(&mut sums[usize::from(sign == Sign::Negative)], words, weight.as_words());
        }
        let [positive, negative] = sums.map(|sum| UBig::from_words(&sum));
        IBig::from(positive) - negative
    }
}

/// Cuts a number into its lowest `bits` bits and the rest, which must fit in an `i64`.
#[inline]
fn halves(number: i128, bits: usize) -> [i64; 2] {
    [(number & ((1 << bits) - 1)) as i64, (number >> bits) as i64]
}

/// Returns an exponent `e` such that `|entry| < total * 2^e`, or `None` if the entry is 0.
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

/// Adds `factor` times `words` to `sum`, by schoolbook multiplication. The sum keeps one spare word,
/// which is enough for the carries of any row.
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
    /// Each entry of the residual is below its total times 2 to this power, in units of the last place.
    /// It is `None` if the residual is 0.
    residual_exponent: Option<isize>,
}

/// A bound on the inverse: every row of `A^-1 diag(totals)` sums to less than 2 to this power. In a
/// chain, the largest row sum is the greatest expected number of steps from any state.
#[derive(Clone, Copy, Debug)]
pub struct NormBits(usize);

impl NormBits {
    /// Derives the bound from `means`, an approximate solution whose right-hand side is the totals. Its
    /// residual must be below 1/2, so the true entries are below twice the largest entry of `means`.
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

    /// Returns an error unless the residual, divided by the totals, is below `2^-accuracy`.
    pub fn require(&self, accuracy: isize) -> Result<()> {
        if self.residual_exponent.is_some_and(|exponent| self.bits as isize - exponent < accuracy) {
            return Err(Error::CheckFailed { check: "the check of its residual" });
        }
        Ok(())
    }

    /// Returns an interval that contains the error of every entry. The right-hand side was given in units of
    /// `2^-shift`. Divided by the totals, it was within `side_error` of the true right-hand side.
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

    /// Bounds on an entry of the true solution. `error` is the result of [`error`](Self::error) for the same `shift`.
    pub fn enclose(&self, row: usize, shift: usize, error: &Interval) -> Interval {
        &Interval::point(self.numer(row), shift + self.bits) + error
    }
}
