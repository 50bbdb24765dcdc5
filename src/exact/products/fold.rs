//! The generating function `U/E` of a product of series, reduced modulo the recurrence of another.

use dashu_int::{IBig, UBig};

use super::bounds::{Family, folded_bits};
use crate::exact::lanes::{Lane, Lanes, Limbs, ZERO};
use crate::exact::remainder::{Image, Job, Kernel};
use crate::exact::series::Series;

/// Yields the coefficients of `ratio^degree E(x / ratio)` modulo the last series' recurrence,
/// then those of each list's `U`, scaled alike.
pub(super) struct Fold {
    degree: usize,
    /// The recurrence of each family, and its number of members.
    families: Vec<(Limbs, usize)>,
    /// The recurrence and first terms of each distinct series.
    sequences: Vec<(Limbs, Limbs)>,
    /// Each list's factors, the last apart, as places in `sequences`.
    lists: Vec<Vec<usize>>,
    modulus: Limbs,
    ratio: Limbs,
}

impl Fold {
    pub fn job(
        others: &[&Series],
        last: &Series,
        lists: usize,
        ratio: &UBig,
        scale_bits: usize,
    ) -> Job {
        let families = Family::group(others);
        let (degree, order, lists) = (Family::roots(&families), last.order() as f64, lists as f64);
        let stepping: f64 = families
            .iter()
            .map(|f| (f.members + 2) as f64 * (f.widest.order() + 2 * f.members + 10) as f64)
            .sum();
        let per_root =
            0.35 * degree + stepping + 2.0 * (lists + 1.0) * (2.0 * order + others.len() as f64);
        Job {
            bits: folded_bits(degree, order, ratio, scale_bits),
            image_work: degree * per_root + 2e3,
            values: (lists + 1.0) * order,
        }
    }

    pub fn new(lists: &[Vec<&Series>], head: usize, ratio: &UBig) -> Self {
        let others = lists[0].len() - 1;
        let families = Family::group(&lists[0][..others]);
        let mut distinct: Vec<&Series> = Vec::new();
        let mut places = vec![Vec::new(); lists.len()];
        for (list, places) in lists.iter().zip(&mut places) {
            for &series in &list[..others] {
                let known = distinct.iter().position(|&known| std::ptr::eq(known, series));
                places.push(known.unwrap_or(distinct.len()));
                distinct.extend(known.is_none().then_some(series));
            }
        }
        let sequence = |series: &&Series| {
            (
                Limbs::of(&series.polynomial()),
                Limbs::of(&series.terms(head + series.order())[head..]),
            )
        };
        Self {
            degree: Family::roots(&families) as usize,
            families: families
                .iter()
                .map(|family| (Limbs::of(&family.widest.polynomial()), family.members))
                .collect(),
            sequences: distinct.iter().map(sequence).collect(),
            lists: places,
            modulus: Limbs::of(&lists[0][others].polynomial()),
            ratio: Limbs::of([&IBig::from(ratio.clone())]),
        }
    }

    /// The coefficients of `E`, the product of `1 - root z`, from the sums of powers of its roots.
    #[inline(always)]
    fn denominator(&self, lanes: &Lanes, inverses: &[Lane]) -> Vec<Lane> {
        // The sum of the k-th powers stands at `degree - k`.
        let mut sums = vec![lanes.one; self.degree];
        for (polynomial, members) in &self.families {
            let single = power_sums(lanes, &lanes.residues(polynomial), self.degree * members);
            let mut complete = vec![lanes.one; members + 1];
            for (k, sum) in (1..).zip(sums.iter_mut().rev()) {
                // Newton's identity for the complete symmetric polynomials of the k-th powers.
                for size in 1..=*members {
                    let mut total = ZERO;
                    for part in 1..=size {
                        total = lanes.mul_add(
                            total,
                            lanes.one,
                            single[part * k - 1],
                            complete[size - part],
                        );
                    }
                    complete[size] = lanes.mul(total, inverses[size]);
                }
                *sum = lanes.mul(*sum, complete[*members]);
            }
        }
        let mut coefficients = vec![lanes.one];
        for k in 1..=self.degree {
            coefficients.push(
                lanes.mul(
                    lanes.neg(lanes.dot(&coefficients, &sums[self.degree - k..])),
                    inverses[k],
                ),
            );
        }
        coefficients
    }
}

impl Kernel for Fold {
    #[inline(always)]
    fn image(&self, lanes: &Lanes) -> Image {
        let most = self.families.iter().map(|family| family.1).fold(self.degree, usize::max);
        let (inverses, usable) = inverses(lanes, most);
        let denominator = self.denominator(lanes, &inverses);
        let (modulus, ratio) = (lanes.residues(&self.modulus), lanes.residues(&self.ratio)[0]);
        let mut sequences = Vec::new();
        for (polynomial, terms) in &self.sequences {
            sequences.push(extend(
                lanes,
                &lanes.residues(polynomial),
                lanes.residues(terms),
                self.degree,
            ));
        }

        // U is the sum of u[t] z^t times the first `degree - t` terms of E, so Horner's rule
        // builds it from the partial sums of E, with no long product.
        let order = modulus.len() - 1;
        let mut values = vec![ZERO; (self.lists.len() + 1) * order];
        let (partial, numerators) = values.split_at_mut(order);
        let mut power = vec![ZERO; order];
        power[0] = lanes.one;
        for (k, &coefficient) in denominator.iter().enumerate() {
            lanes.combine(ratio, partial, coefficient, &power);
            if k == self.degree {
                break;
            }
            times_x(lanes, &mut power, &modulus);
            for (list, numerator) in self.lists.iter().zip(numerators.chunks_mut(order)) {
                let mut term = ratio;
                for &factor in list {
                    term = lanes.mul(term, sequences[factor][self.degree - 1 - k]);
                }
                times_x(lanes, numerator, &modulus);
                lanes.combine(lanes.one, numerator, term, partial);
            }
        }
        Image { values, usable }
    }
}

/// The inverses of 1 to `most`, each at its own index, and `most!`.
#[inline(always)]
fn inverses(lanes: &Lanes, most: usize) -> (Vec<Lane>, Lane) {
    let (mut table, mut k, mut factorial) = (vec![ZERO], ZERO, lanes.one);
    for _ in 0..most {
        table.push(factorial);
        k = lanes.add(k, lanes.one);
        factorial = lanes.mul(factorial, k);
    }
    let mut inverse = lanes.invert(factorial);
    for slot in table[1..].iter_mut().rev() {
        *slot = lanes.mul(*slot, inverse);
        (inverse, k) = (lanes.mul(inverse, k), lanes.add(k, lanes.neg(lanes.one)));
    }
    (table, factorial)
}

/// The sums of the first to the `count`-th powers of the roots of a monic polynomial.
#[inline(always)]
fn power_sums(lanes: &Lanes, polynomial: &[Lane], count: usize) -> Vec<Lane> {
    let (order, mut sums, mut k) = (polynomial.len() - 1, Vec::new(), ZERO);
    for below in (0..order).rev() {
        k = lanes.add(k, lanes.one);
        let earlier = lanes.dot(&polynomial[below + 1..], &sums);
        sums.push(lanes.neg(lanes.mul_add(k, polynomial[below], earlier, lanes.one)));
    }
    extend(lanes, polynomial, sums, count)
}

/// Continues a sequence by its monic recurrence, to at least `count` terms.
#[inline(always)]
fn extend(lanes: &Lanes, polynomial: &[Lane], mut terms: Vec<Lane>, count: usize) -> Vec<Lane> {
    while terms.len() < count {
        terms.push(lanes.neg(lanes.dot(polynomial, &terms[terms.len() + 1 - polynomial.len()..])));
    }
    terms
}

/// Multiplies by `x`, modulo a monic polynomial.
#[inline(always)]
fn times_x(lanes: &Lanes, polynomial: &mut [Lane], modulus: &[Lane]) {
    let top = lanes.neg(polynomial[polynomial.len() - 1]);
    let mut below = ZERO;
    for (coefficient, &m) in polynomial.iter_mut().zip(modulus) {
        below = std::mem::replace(coefficient, lanes.mul_add(lanes.one, below, top, m));
    }
}
