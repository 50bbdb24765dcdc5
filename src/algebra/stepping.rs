//! Repeated matrix–vector products, computed exactly or in fixed point with a proved error bound.

use std::sync::Arc;

use dashu_int::ops::BitTest;
use dashu_int::{DoubleWord, IBig, Sign, UBig, Word};

use crate::budget::{Meter, Work, integer_bytes, size_of_count};
use crate::error::Result;
use crate::graph::{Sparse, merge_columns};
use crate::number::{lcm, power_bits};
use crate::proof::Interval;
use crate::proof::fixed_point::Roundings;

const WORD_BITS: usize = Word::BITS as usize;

/// A square matrix of fractions, stored as integers over one common denominator and laid out for repeated products.
///
/// Neighbouring squares of a board share all but one or two of their moves, so a row is stored as its
/// difference from the previous row whenever that is shorter.
#[derive(Debug)]
pub(crate) struct StepMatrix {
    /// The common denominator.
    pub base: UBig,
    /// Whether the entries were rounded down, and so are not the true ones.
    is_rounded: bool,
    /// The terms of all rows, row by row. Within a row, the terms of weight ±1 come first.
    terms: Vec<Term>,
    rows: Vec<Row>,
}

#[derive(Debug)]
struct Row {
    terms: usize,
    is_difference: bool,
}

/// One word of one weight.
#[derive(Debug)]
struct Term {
    column: u32,
    /// The index of the word within its weight, counted from the least significant.
    shift: u32,
    word: Word,
    /// All ones to subtract, or zero to add.
    sign_mask: Word,
}

impl Term {
    fn is_unit(&self) -> bool {
        self.word == 1 && self.shift == 0
    }
}

impl StepMatrix {
    /// The matrix `weights[i][j] / totals[i]`.
    pub fn new(weights: &Sparse, totals: &[UBig], meter: &Meter) -> Result<Self> {
        Self::over(
            common_denominator(totals, usize::MAX, meter)?,
            weights,
            &|row, _| &totals[row],
            meter,
        )
    }

    /// The transpose of the matrix `weights[i][j] / totals[i]`.
    pub fn transposed(weights: &Sparse, totals: &[UBig], meter: &Meter) -> Result<Self> {
        let base = common_denominator(totals, usize::MAX, meter)?;
        Self::over(base, &weights.transposed(), &|_, column| &totals[column], meter)
    }

    /// The matrix `weights[i][j] / totals[i]`, which is exact if its common denominator is short. Otherwise the entries
    /// are rounded down, finely enough that each row loses less than `2^-precision` in total.
    pub fn within(
        precision: usize,
        weights: &Sparse,
        totals: &[UBig],
        meter: &Meter,
    ) -> Result<Self> {
        let (base, is_rounded) = base_within(precision, totals, meter)?;
        Ok(Self { is_rounded, ..Self::over(base, weights, &|row, _| &totals[row], meter)? })
    }

    /// The transpose of the matrix that [`within`](Self::within) builds.
    pub fn transposed_within(
        precision: usize,
        weights: &Sparse,
        totals: &[UBig],
        meter: &Meter,
    ) -> Result<Self> {
        let (base, is_rounded) = base_within(precision, totals, meter)?;
        Ok(Self {
            is_rounded,
            ..Self::over(base, &weights.transposed(), &|_, column| &totals[column], meter)?
        })
    }

    pub fn is_rounded(&self) -> bool {
        self.is_rounded
    }

    /// Builds the matrix over the denominator `base`. `total_of(row, column)` gives the denominator of
    /// that entry's weight.
    fn over<'a>(
        base: UBig,
        weights: &Sparse,
        total_of: &dyn Fn(usize, usize) -> &'a UBig,
        meter: &Meter,
    ) -> Result<Self> {
        let bits = base.bit_len();
        let terms = bits.div_ceil(WORD_BITS).saturating_mul(weights.entries()) + weights.rows();
        let bytes = (terms as u64).saturating_mul(2 * size_of::<Term>() as u64);
        meter.charge(Work::product(bits, 0) * 2 * weights.entries(), bytes)?;
        meter.reserve(bytes)?;
        let mut matrix = Self {
            base,
            is_rounded: false,
            terms: Vec::new(),
            rows: Vec::with_capacity(weights.rows()),
        };
        let mut previous = Vec::new();
        for row in 0..weights.rows() {
            let rescaled = |(column, weight): (usize, &UBig)| match total_of(row, column) {
                total if *total == matrix.base => (column, IBig::from(weight.clone())),
                total => (column, IBig::from(weight * &matrix.base / total)),
            };
            let mut entries: Vec<(usize, IBig)> = weights.row(row).map(rescaled).collect();
            entries.retain(|(_, weight)| !weight.is_zero());
            matrix.push_row(&entries, previous);
            previous = entries;
        }
        Ok(matrix)
    }

    fn push_row(&mut self, entries: &[(usize, IBig)], previous: Vec<(usize, IBig)>) {
        let mut difference = entries.to_vec();
        difference.extend(previous.into_iter().map(|(column, weight)| (column, -weight)));
        merge_columns(&mut difference);
        difference.retain(|(_, weight)| !weight.is_zero());
        let is_difference = difference.len() < entries.len();
        let stored = if is_difference { &difference } else { entries };

        let first = self.terms.len();
        for wants_units in [true, false] {
            for (column, weight) in stored {
                let (sign, words) = weight.as_sign_words();
                let sign_mask = if sign == Sign::Negative { Word::MAX } else { 0 };
                for (shift, &word) in (0..).zip(words) {
                    let term = Term { column: *column as u32, shift, word, sign_mask };
                    if term.is_unit() == wants_units {
                        self.terms.push(term);
                    }
                }
            }
        }
        self.rows.push(Row { terms: self.terms.len() - first, is_difference });
    }

    /// The work of one step on numbers that have `bits` bits.
    fn step_work(&self, bits: usize) -> Work {
        let words = bits.saturating_add(self.base.bit_len()) / WORD_BITS;
        Work::CALL + Work::words(self.terms.len() + self.rows.len()) * (words + 3) * 3 / 5
    }

    /// The bytes of a stepper's two vectors, when their numbers have `bits` bits.
    pub fn vector_bytes(&self, bits: usize) -> u64 {
        integer_bytes(4 * self.rows.len(), bits.saturating_add(self.base.bit_len()))
    }

    /// The bit length of the numbers after `steps` exact steps.
    pub fn bits_after(&self, steps: u64) -> usize {
        power_bits(&self.base, size_of_count(steps))
    }

    /// The work of `steps` exact steps.
    pub fn exact_work(&self, steps: u64) -> Work {
        self.step_work(self.bits_after(steps) / 2) * size_of_count(steps)
    }

    /// Returns an error if `steps` exact steps would exceed the budget.
    pub fn expect_exact(&self, steps: u64, meter: &Meter) -> Result<()> {
        meter.expect(self.exact_work(steps), self.vector_bytes(self.bits_after(steps)))
    }

    /// Sets `product` to the matrix times `vector`. Each number has `width` words.
    #[inline(always)]
    fn multiply(&self, width: usize, vector: &[Word], product: &mut [Word]) {
        let operand = |term: &Term| &vector[term.column as usize * width..][..width];
        let mut later_terms = &self.terms[..];
        for (index, row) in self.rows.iter().enumerate() {
            let (earlier_rows, rest) = product.split_at_mut(index * width);
            let sum = &mut rest[..width];
            if row.is_difference {
                sum.copy_from_slice(&earlier_rows[earlier_rows.len() - width..]);
            } else {
                sum.fill(0);
            }

            let mut terms = later_terms.split_off(..row.terms).expect("each row has its terms");
            while let [a, b, others @ ..] = terms
                && b.is_unit()
            {
                add_two(sum, [operand(a), operand(b)], [a.sign_mask, b.sign_mask]);
                terms = others;
            }
            for term in terms {
                // The separate case for a shift of 0 lets the compiler see that the width is constant.
                match term.shift {
                    0 => add_product(sum, operand(term), term),
                    shift => add_product(&mut sum[shift as usize..], operand(term), term),
                }
            }
        }
    }
}

/// Returns the common denominator if it is short, or else a power of 2. The flag is true in the second
/// case, in which the entries must be rounded.
fn base_within(precision: usize, totals: &[UBig], meter: &Meter) -> Result<(UBig, bool)> {
    let bits = precision + totals.len().bit_len();
    let base = common_denominator(totals, bits, meter)?;
    Ok(if base.bit_len() > bits { (UBig::ONE << bits, true) } else { (base, false) })
}

/// The least common multiple of the totals. Stops early, with a partial result, once that has more than
/// `most_bits` bits.
fn common_denominator(totals: &[UBig], most_bits: usize, meter: &Meter) -> Result<UBig> {
    let mut base = UBig::ONE;
    for total in totals {
        if *total != base && base.bit_len() <= most_bits {
            meter.spend(Work::product(base.bit_len(), total.bit_len()) * 2)?;
            base = lcm(&base, total);
        }
    }
    Ok(base)
}

/// Adds `a` and `b` to `sum` in one pass, or subtracts either if its mask is all ones. A number is
/// subtracted by adding its complement and 1.
#[inline(always)]
fn add_two(sum: &mut [Word], [a, b]: [&[Word]; 2], [a_mask, b_mask]: [Word; 2]) {
    let mut carry = DoubleWord::from((a_mask & 1) + (b_mask & 1));
    for ((target, a), b) in sum.iter_mut().zip(a).zip(b) {
        let wide = DoubleWord::from(*target)
            + DoubleWord::from(a ^ a_mask)
            + DoubleWord::from(b ^ b_mask)
            + carry;
        *target = wide as Word;
        carry = wide >> WORD_BITS;
    }
}

/// Adds or subtracts `source` times the word of `term`. A partial sum may wrap around, but a row's final sum does not.
#[inline(always)]
fn add_product(sum: &mut [Word], source: &[Word], term: &Term) {
    // To subtract, complement the sum, add, and complement the result.
    let mask = term.sign_mask;
    let mut carry = 0;
    for (target, &word) in sum.iter_mut().zip(source) {
        let wide = DoubleWord::from(word) * DoubleWord::from(term.word)
            + DoubleWord::from(*target ^ mask)
            + carry;
        *target = wide as Word ^ mask;
        carry = wide >> WORD_BITS;
    }
}

/// A vector of numbers from 0 to 1 that is multiplied by a matrix at each step. It is stored as
/// integers over one denominator.
///
/// If a precision is set, low words are dropped whenever the denominator is long enough to keep that precision.
pub(crate) struct Stepper {
    matrix: Arc<StepMatrix>,
    roundings: Roundings,
    denominator: UBig,
    /// The number of words in each numerator.
    width: usize,
    numerators: Vec<Word>,
    scratch: Vec<Word>,
}

impl Stepper {
    /// Creates a stepper that never rounds. Its vector starts with 1 in `row` and 0 elsewhere.
    pub fn exact(matrix: &Arc<StepMatrix>, row: usize) -> Self {
        Self::of_weights(matrix, &[(row, UBig::ONE)], None)
    }

    /// Starts from the vector of these `weights` over their sum, each in its row. With a `precision`, low words
    /// are dropped as in [`truncating`](Self::truncating).
    pub fn of_weights(
        matrix: &Arc<StepMatrix>,
        weights: &[(usize, UBig)],
        precision: Option<usize>,
    ) -> Self {
        let denominator: UBig = weights.iter().map(|(_, weight)| weight).sum();
        let width = denominator.as_words().len();
        let mut numerators = vec![0; matrix.rows.len() * width];
        for (row, weight) in weights {
            let words = weight.as_words();
            numerators[row * width..][..words.len()].copy_from_slice(words);
        }
        Self {
            matrix: Arc::clone(matrix),
            roundings: Roundings::new(precision),
            denominator,
            width,
            numerators,
            scratch: Vec::new(),
        }
    }

    /// Creates a stepper that keeps only `precision` bits. Its vector starts with 1 in `row` and 0
    /// elsewhere. If the matrix is rounded, it must be accurate to that precision.
    pub fn truncating(matrix: &Arc<StepMatrix>, row: usize, precision: usize) -> Self {
        Self::of_weights(matrix, &[(row, UBig::ONE)], Some(precision))
    }

    /// The work of the next step.
    pub fn next_step(&self) -> Work {
        let bits = self.denominator.bit_len();
        self.matrix
            .step_work(self.roundings.precision().map_or(bits, |precision| bits.min(precision)))
    }

    pub fn step(&mut self) {
        let dropped_words = self.roundings.step(&self.denominator, self.matrix.is_rounded);
        self.denominator >>= dropped_words * WORD_BITS;
        self.denominator *= &self.matrix.base;
        let width = self.denominator.as_words().len();
        if dropped_words > 0 || width != self.width {
            self.change_width(dropped_words, width);
        }

        self.scratch.resize(self.numerators.len(), 0);
        // A constant width lets the compiler unroll the short loops that the usual precisions need.
        match width {
            2 => self.matrix.multiply(2, &self.numerators, &mut self.scratch),
            3 => self.matrix.multiply(3, &self.numerators, &mut self.scratch),
            4 => self.matrix.multiply(4, &self.numerators, &mut self.scratch),
            _ => self.matrix.multiply(width, &self.numerators, &mut self.scratch),
        }
        std::mem::swap(&mut self.numerators, &mut self.scratch);
    }

    /// Drops each numerator's lowest words, and pads it to `width`.
    fn change_width(&mut self, dropped_words: usize, width: usize) {
        self.scratch.clear();
        for numerator in self.numerators.chunks(self.width) {
            let padded = numerator[dropped_words..].iter().copied().chain(std::iter::repeat(0));
            self.scratch.extend(padded.take(width));
        }
        std::mem::swap(&mut self.numerators, &mut self.scratch);
        self.width = width;
    }

    pub fn numerator(&self, row: usize) -> UBig {
        UBig::from_words(&self.numerators[row * self.width..][..self.width])
    }

    /// The sum of some rows' numerators, each times its weight.
    pub fn weighted_numerator(&self, weights: &[(usize, UBig)]) -> UBig {
        weights.iter().map(|(row, weight)| self.numerator(*row) * weight).sum()
    }

    /// The common denominator. Until something is truncated, it is the matrix's base to the power of
    /// the number of steps.
    pub fn denominator(&self) -> &UBig {
        &self.denominator
    }

    pub fn roundings(&self) -> Roundings {
        self.roundings
    }

    /// Bounds on the entry in `row`. `bits` must not exceed the precision.
    pub fn enclose(&self, row: usize, bits: usize) -> Interval {
        self.roundings.enclose(self.numerator(row), &self.denominator, bits)
    }
}
