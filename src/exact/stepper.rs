//! Repeated products of a matrix and a vector, exactly or in fixed point with a proved error.

use dashu_int::ops::BitTest;
use dashu_int::{DoubleWord, IBig, Sign, UBig, Word};

use super::sparse::{Sparse, merge_columns};
use crate::error::Result;
use crate::number::{lcm, log2};
use crate::work::{BYTE, Meter};

const WORD: usize = Word::BITS as usize;

/// One word of one weight.
#[derive(Clone, Debug)]
struct Term {
    column: u32,
    /// The word's place in its weight.
    shift: u32,
    word: Word,
    /// All ones to subtract, or zero to add.
    flip: Word,
}

impl Term {
    fn is_unit(&self) -> bool {
        self.word == 1 && self.shift == 0
    }
}

/// A matrix of fractions as integers over one `base`, laid out for stepping.
///
/// Neighbouring squares share all but one or two of their moves, so a row is stored as its
/// difference from the row before whenever that is shorter.
#[derive(Clone, Debug)]
pub(crate) struct StepPlan {
    pub base: UBig,
    /// Row by row, with those of weight 1 first.
    terms: Vec<Term>,
    /// For each row, its number of terms and whether they are added to the row before.
    rows: Vec<(usize, bool)>,
}

impl StepPlan {
    /// The matrix `weights[i][j] / totals[i]`, or its transpose. It gains a last row, the *unit*,
    /// which always holds 1, and which the column past the last row of `weights` refers to.
    pub fn new(weights: &Sparse, totals: &[UBig], transpose: bool, meter: &Meter) -> Result<Self> {
        let mut base = UBig::ONE;
        for total in totals {
            meter.spend((base.bit_len() / 8) as f64)?;
            base = lcm(&base, total);
        }
        let work = weights.weights().len() as f64 * (50.0 + BYTE * (base.bit_len() / 8) as f64);
        meter.spend(work)?;
        let mut scaled = Sparse::with_capacity(totals.len(), weights.weights().len());
        for (row, total) in totals.iter().enumerate() {
            let scale = &base / total;
            scaled.push_sorted(weights.row(row).map(|(column, weight)| (column, weight * &scale)));
        }
        if transpose {
            scaled = scaled.transposed();
        }
        scaled.push_sorted([(totals.len(), base.clone())]);

        let mut plan = Self { base, terms: Vec::new(), rows: Vec::new() };
        for row in 0..scaled.rows() {
            let entries = |row: usize, sign: Sign| {
                scaled
                    .row(row)
                    .map(move |(column, weight)| (column, IBig::from(weight.clone()) * sign))
            };
            let whole: Vec<(usize, IBig)> = entries(row, Sign::Positive).collect();
            let mut change = whole.clone();
            change.extend(
                row.checked_sub(1).into_iter().flat_map(|before| entries(before, Sign::Negative)),
            );
            merge_columns(&mut change);
            change.retain(|(_, weight)| !weight.is_zero());
            let relative = change.len() < whole.len();
            let start = plan.terms.len();
            for (column, weight) in if relative { change } else { whole } {
                let (sign, words) = weight.as_sign_words();
                let term = |(shift, &word): (u32, &Word)| Term {
                    column: column as u32,
                    shift,
                    word,
                    flip: if sign == Sign::Negative { Word::MAX } else { 0 },
                };
                plan.terms.extend((0..).zip(words).map(term));
            }
            plan.terms[start..].sort_by_key(|term| !term.is_unit());
            plan.rows.push((plan.terms.len() - start, relative));
        }
        Ok(plan)
    }

    /// The work of one step on numbers of `bits` bits.
    pub fn work(&self, bits: f64) -> f64 {
        let words = (bits + self.base.bit_len() as f64) / 64.0 + 1.0;
        100.0 + (self.terms.len() + self.rows.len() + 8) as f64 * (1.0 + 0.6 * words)
    }

    /// The work of `steps` steps with nothing cut, including their memory.
    pub fn exact_work(&self, steps: u64) -> f64 {
        let bits = steps as f64 * log2(&self.base);
        steps as f64 * self.work(bits / 2.0) + self.memory(bits)
    }

    /// The work that the memory of a vector of numbers of `bits` bits counts as.
    pub fn memory(&self, bits: f64) -> f64 {
        BYTE * self.rows.len() as f64 * bits / 4.0
    }

    #[inline(always)]
    fn apply(&self, width: usize, values: &[Word], next: &mut [Word]) {
        let number = |term: &Term| &values[term.column as usize * width..][..width];
        let mut rest = &self.terms[..];
        for (row, &(count, relative)) in self.rows.iter().enumerate() {
            let (before, after) = next.split_at_mut(row * width);
            let sum = &mut after[..width];
            if relative {
                sum.copy_from_slice(&before[before.len() - width..])
            } else {
                sum.fill(0)
            }
            let mut terms = rest.split_off(..count).unwrap_or_default();
            while let [a, b, others @ ..] = terms
                && b.is_unit()
            {
                add_two(sum, [number(a), number(b)], [a.flip, b.flip]);
                terms = others;
            }
            for term in terms {
                match term.shift {
                    0 => add_product(sum, number(term), term),
                    shift => add_product(&mut sum[shift as usize..], number(term), term),
                }
            }
        }
    }
}

/// Adds or subtracts two numbers in one pass. To subtract is to add the complement and 1.
#[inline(always)]
fn add_two(sum: &mut [Word], [a, b]: [&[Word]; 2], flips: [Word; 2]) {
    let mut carry = DoubleWord::from((flips[0] & 1) + (flips[1] & 1));
    for ((target, a), b) in sum.iter_mut().zip(a).zip(b) {
        let wide = DoubleWord::from(*target)
            + DoubleWord::from(a ^ flips[0])
            + DoubleWord::from(b ^ flips[1])
            + carry;
        (*target, carry) = (wide as Word, wide >> WORD);
    }
}

/// Adds or subtracts `source` times a word. A partial sum may wrap; a row's total does not.
#[inline(always)]
fn add_product(sum: &mut [Word], source: &[Word], term: &Term) {
    // Subtraction is addition to the complement.
    let (flip, mut carry) = (term.flip, 0);
    for (target, &word) in sum.iter_mut().zip(source) {
        let wide = DoubleWord::from(word) * DoubleWord::from(term.word)
            + DoubleWord::from(*target ^ flip)
            + carry;
        (*target, carry) = (wide as Word ^ flip, wide >> WORD);
    }
}

/// A vector of numbers from 0 to 1, each held as an integer over the unit.
///
/// With a precision, low words are cut whenever the unit can spare them. A cut moves each number
/// by at most `2^-precision`, and a step of a matrix whose rows sum to at most 1 enlarges no error.
pub(crate) struct Stepper<'a> {
    plan: &'a StepPlan,
    precision: Option<usize>,
    cuts: u64,
    unit: UBig,
    /// Words in each number.
    width: usize,
    values: Vec<Word>,
    next: Vec<Word>,
}

impl<'a> Stepper<'a> {
    /// Starts from 1 in the unit and in row `one`, if any, and from 0 in the rest.
    pub fn new(plan: &'a StepPlan, one: Option<usize>, precision: Option<usize>) -> Self {
        let last = plan.rows.len() - 1;
        let values = (0..=last).map(|row| Word::from(row == last || Some(row) == one)).collect();
        Self { plan, precision, cuts: 0, unit: UBig::ONE, width: 1, values, next: Vec::new() }
    }

    pub fn step(&mut self) {
        let spare =
            self.precision.map_or(0, |bits| self.unit.bit_len().saturating_sub(bits + 1) / WORD);
        self.cuts += u64::from(spare > 0);
        self.unit >>= spare * WORD;
        self.unit *= &self.plan.base;
        let width = self.unit.as_words().len();
        if spare > 0 || width != self.width {
            self.next.clear();
            for number in self.values.chunks(self.width) {
                self.next.extend(
                    number[spare..].iter().copied().chain(std::iter::repeat(0)).take(width),
                );
            }
            std::mem::swap(&mut self.values, &mut self.next);
            self.width = width;
        }
        self.next.resize(self.values.len(), 0);
        // A constant width lets the compiler unroll the short loops that most digits need.
        match width {
            2 => self.plan.apply(2, &self.values, &mut self.next),
            3 => self.plan.apply(3, &self.values, &mut self.next),
            4 => self.plan.apply(4, &self.values, &mut self.next),
            _ => self.plan.apply(width, &self.values, &mut self.next),
        }
        std::mem::swap(&mut self.values, &mut self.next);
    }

    /// The numerator of a row, over [`unit`](Self::unit).
    pub fn count(&self, row: usize) -> UBig {
        UBig::from_words(&self.values[row * self.width..][..self.width])
    }

    /// While nothing has been cut, the base to the power of the steps taken.
    pub fn unit(&self) -> &UBig {
        &self.unit
    }

    /// Each number is within this many times `2^-precision` of its true value.
    pub fn cuts(&self) -> u64 {
        self.cuts
    }
}
