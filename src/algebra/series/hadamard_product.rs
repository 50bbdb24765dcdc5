//! The Hadamard product of several series, which is their term-by-term product. It is computed as a
//! rational function `U/E`, reduced modulo the recurrence of one further series.

use dashu_int::UBig;

use super::sequence::Series;
use crate::algebra::modular::lanes::{Batch, Lanes, Limbs, ZERO};
use crate::algebra::modular::multimodular::{Image, Job, Kernel};
use crate::budget::Work;
use crate::proof::size_bounds::{RootGroup, hadamard_bits, product_roots};

/// A group of factors that have the same base and characteristic polynomial.
pub struct Group<'a> {
    /// The factor with the most roots.
    widest: &'a Series,
    factors: usize,
}

impl<'a> Group<'a> {
    pub fn all_of(factors: &[&'a Series]) -> Vec<Self> {
        let mut groups: Vec<Self> = Vec::new();
        for &series in factors {
            let shares_roots = |group: &&mut Self| {
                group.widest.base == series.base
                    && group.widest.characteristic == series.characteristic
            };
            let Some(group) = groups.iter_mut().find(shares_roots) else {
                groups.push(Self { widest: series, factors: 1 });
                continue;
            };
            group.factors += 1;
            if series.has_nonzero_limit {
                group.widest = series;
            }
        }
        groups
    }

    pub fn roots(&self) -> RootGroup {
        RootGroup {
            factors: self.factors,
            order: self.widest.order(),
            base: self.widest.base.clone(),
            constant_term: self.widest.constant_term(),
        }
    }
}

/// Several Hadamard products whose factors differ only in their first terms, so that all share the denominator `E`.
pub struct Products<'a> {
    /// The factors of each product.
    pub lists: Vec<&'a [&'a Series]>,
    /// The series whose recurrence the products are reduced modulo.
    pub last: &'a Series,
    /// The index of the first term that is used from every series.
    pub preperiod: usize,
    /// The product of the bases of all factors and of `last`.
    pub base: &'a UBig,
}

impl Products<'_> {
    fn degree(groups: &[Group]) -> usize {
        product_roots(&groups.iter().map(Group::roots).collect::<Vec<RootGroup>>())
    }

    /// The size of the computation, given that every value of each product is below `2^scale_bits`.
    pub fn job(&self, scale_bits: usize) -> Job {
        let groups = Group::all_of(self.lists[0]);
        let degree = Self::degree(&groups);
        let order = self.last.order();
        let terms =
            |group: &Group| (group.factors + 2) * (group.widest.order() + 2 * group.factors);
        // For each degree: Newton's identities, the recurrences, and Horner's rule.
        let newton = Work::words(degree) / 3;
        let recurrences = Work::words(groups.iter().map(terms).sum()) * 3 / 2;
        let horner = Work::words(2 * order + self.lists[0].len()) * (self.lists.len() + 1) * 2;
        Job {
            bits: hadamard_bits(degree, order, self.base, scale_bits),
            image: (newton + recurrences + horner) * degree,
            values: (self.lists.len() + 1) * order,
        }
    }

    pub fn kernel(&self) -> HadamardProduct {
        let mut distinct: Vec<&Series> = Vec::new();
        let mut lists = Vec::new();
        for list in &self.lists {
            lists.push(list.iter().map(|series| place_in(&mut distinct, series)).collect());
        }

        let sequence = |series: &&Series| Sequence {
            recurrence: Limbs::of(&series.recurrence()),
            first_terms: Limbs::of(
                &series.terms(self.preperiod + series.order())[self.preperiod..],
            ),
        };
        let groups = Group::all_of(self.lists[0]);
        let recurrence = |group: &Group| (Limbs::of(&group.widest.recurrence()), group.factors);
        HadamardProduct {
            degree: Self::degree(&groups),
            groups: groups.iter().map(recurrence).collect(),
            sequences: distinct.iter().map(sequence).collect(),
            lists,
            modulus: Limbs::of(&self.last.recurrence()),
            base: Limbs::of([self.base.as_ibig()]),
        }
    }
}

/// Returns the index of `series` in `distinct`, comparing by address. Appends the series if it is absent.
fn place_in<'a>(distinct: &mut Vec<&'a Series>, series: &'a Series) -> usize {
    if let Some(place) = distinct.iter().position(|&known| std::ptr::eq(known, series)) {
        return place;
    }
    distinct.push(series);
    distinct.len() - 1
}

struct Sequence {
    recurrence: Limbs,
    first_terms: Limbs,
}

/// A kernel that yields the coefficients of `base^degree E(x / base)` modulo the recurrence of the last
/// series. The coefficients of each list's `U` follow, scaled and reduced in the same way.
pub struct HadamardProduct {
    degree: usize,
    /// The recurrence of each group, and its number of factors.
    groups: Vec<(Limbs, usize)>,
    sequences: Vec<Sequence>,
    /// The factors of each list, as indices into `sequences`.
    lists: Vec<Vec<usize>>,
    modulus: Limbs,
    base: Limbs,
}

impl HadamardProduct {
    /// The power sums of the roots of the product. The sum of the `k`-th powers is at index `degree - k`.
    ///
    /// Each group contributes one factor to that sum: a complete symmetric polynomial in the `k`-th
    /// powers of its roots.
    #[inline(always)]
    fn power_sums(&self, batch: &Batch, inverses: &[Lanes]) -> Vec<Lanes> {
        let mut sums = vec![batch.one; self.degree];
        for (recurrence, factors) in &self.groups {
            let own_sums = power_sums(batch, &batch.residues(recurrence), self.degree * factors);
            let mut complete = vec![batch.one; factors + 1];
            for (k, sum) in (1..).zip(sums.iter_mut().rev()) {
                // Newton's identity for the complete symmetric polynomials.
                for size in 1..=*factors {
                    let mut total = ZERO;
                    for part in 1..=size {
                        let power_sum = own_sums[part * k - 1];
                        total = batch.mul_add(total, batch.one, power_sum, complete[size - part]);
                    }
                    complete[size] = batch.mul(total, inverses[size]);
                }
                *sum = batch.mul(*sum, complete[*factors]);
            }
        }
        sums
    }

    /// The coefficients of `E`, the product of `1 - root z`, by Newton's identities.
    #[inline(always)]
    fn denominator(&self, batch: &Batch, inverses: &[Lanes]) -> Vec<Lanes> {
        let sums = self.power_sums(batch, inverses);
        let mut coefficients = vec![batch.one];
        for k in 1..=self.degree {
            let convolution = batch.dot(&coefficients, &sums[self.degree - k..]);
            coefficients.push(batch.mul(batch.neg(convolution), inverses[k]));
        }
        coefficients
    }
}

impl Kernel for HadamardProduct {
    #[inline(always)]
    fn image(&self, batch: &Batch) -> Image {
        let largest = self.groups.iter().map(|&(_, factors)| factors).fold(self.degree, usize::max);
        let (inverses, factorial) = inverses_up_to(batch, largest);
        let denominator = self.denominator(batch, &inverses);
        let modulus = batch.residues(&self.modulus);
        let base = batch.residues(&self.base)[0];
        let mut sequences = Vec::new();
        for Sequence { recurrence, first_terms } in &self.sequences {
            let recurrence = batch.residues(recurrence);
            sequences.push(extend(batch, &recurrence, batch.residues(first_terms), self.degree));
        }

        // U is the sum of u[t] z^t times the first `degree - t` terms of E, so Horner's rule
        // builds it from the partial sums of E, with no long product.
        let order = modulus.len() - 1;
        let mut values = vec![ZERO; (self.lists.len() + 1) * order];
        let (partial_sum, numerators) = values.split_at_mut(order);
        let mut power_of_x = vec![ZERO; order];
        power_of_x[0] = batch.one;
        for (k, &coefficient) in denominator.iter().enumerate() {
            batch.combine(base, partial_sum, coefficient, &power_of_x);
            if k == self.degree {
                break;
            }
            times_x(batch, &mut power_of_x, &modulus);
            for (list, numerator) in self.lists.iter().zip(numerators.chunks_mut(order)) {
                let mut term = base;
                for &factor in list {
                    term = batch.mul(term, sequences[factor][self.degree - 1 - k]);
                }
                times_x(batch, numerator, &modulus);
                batch.combine(batch.one, numerator, term, partial_sum);
            }
        }
        Image { values, divisors: factorial }
    }
}

/// Returns a table with the inverse of `k` at index `k`, for `k` from 1 to `largest`, and the factorial
/// of `largest`. Only one modular inversion is needed.
#[inline(always)]
fn inverses_up_to(batch: &Batch, largest: usize) -> (Vec<Lanes>, Lanes) {
    // At first, index `k` holds `(k - 1)!`.
    let mut table = vec![ZERO];
    let mut k = ZERO;
    let mut factorial = batch.one;
    for _ in 0..largest {
        table.push(factorial);
        k = batch.add(k, batch.one);
        factorial = batch.mul(factorial, k);
    }
    let mut inverse_factorial = batch.invert(factorial);
    for entry in table[1..].iter_mut().rev() {
        *entry = batch.mul(*entry, inverse_factorial);
        inverse_factorial = batch.mul(inverse_factorial, k);
        k = batch.add(k, batch.neg(batch.one));
    }
    (table, factorial)
}

/// The sums of the first to the `count`-th powers of the roots of a monic polynomial.
#[inline(always)]
fn power_sums(batch: &Batch, polynomial: &[Lanes], count: usize) -> Vec<Lanes> {
    let order = polynomial.len() - 1;
    let mut sums = Vec::new();
    let mut k = ZERO;
    for degree in (0..order).rev() {
        k = batch.add(k, batch.one);
        let from_earlier = batch.dot(&polynomial[degree + 1..], &sums);
        sums.push(batch.neg(batch.mul_add(k, polynomial[degree], from_earlier, batch.one)));
    }
    extend(batch, polynomial, sums, count)
}

/// Continues a sequence by its monic recurrence, to at least `count` terms.
#[inline(always)]
fn extend(batch: &Batch, recurrence: &[Lanes], mut terms: Vec<Lanes>, count: usize) -> Vec<Lanes> {
    let order = recurrence.len() - 1;
    while terms.len() < count {
        let latest = &terms[terms.len() - order..];
        terms.push(batch.neg(batch.dot(recurrence, latest)));
    }
    terms
}

/// Multiplies by `x`, modulo a monic polynomial.
#[inline(always)]
fn times_x(batch: &Batch, polynomial: &mut [Lanes], modulus: &[Lanes]) {
    let minus_top = batch.neg(polynomial[polynomial.len() - 1]);
    let mut below = ZERO;
    for (coefficient, &subtracted) in polynomial.iter_mut().zip(modulus) {
        let shifted = batch.mul_add(batch.one, below, minus_top, subtracted);
        below = *coefficient;
        *coefficient = shifted;
    }
}
