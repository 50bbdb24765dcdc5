//! Cramer's rule for a matrix of polynomials. The system is solved at many points modulo primes, and
//! the results are interpolated.

use std::collections::HashMap;

use dashu_int::ops::{BitTest, UnsignedAbs};
use dashu_int::{IBig, UBig};

use super::linear::elimination::Factors;
use super::linear::pattern::Pattern;
use super::modular::crt::ProductTree;
use super::modular::montgomery::PrimeField;
use super::modular::primes::Primes;
use crate::budget::{Meter, Work, integer_bytes};
use crate::error::Result;
use crate::graph::{Sparse, SparseBuilder};
use crate::number::product_bits;
use crate::polynomial::Coefficients;

/// The evaluation points count up from here, far from the small numbers at which a pivot is likely to be 0.
const FIRST_POINT: u64 = 1_000_003;
const BITS_OF_A_PRIME: usize = 28;

/// The equation `total x[i] = sides[k] + sum of weight x[j]`, for each of several right-hand sides `k`.
pub(crate) struct PolynomialRow {
    pub total: UBig,
    /// The column and the weight of each entry. No column appears twice.
    pub weights: Vec<(usize, Coefficients)>,
    /// The index and the value of each right-hand side that is not 0 in this row.
    pub sides: Vec<(usize, Coefficients)>,
}

/// Returns the `wanted` unknown times the determinant for each of the `sides` right-hand sides,
/// followed by the determinant itself. No principal minor of the matrix may be the zero polynomial.
pub(crate) fn cramer(
    rows: &[PolynomialRow],
    sides: usize,
    wanted: usize,
    meter: &Meter,
) -> Result<Vec<Coefficients>> {
    // Theorem 12 bounds both the degree and the size of the coefficients.
    let polynomials = |row: usize| {
        rows[row].weights.iter().chain(&rows[row].sides).map(|(_, polynomial)| polynomial)
    };
    let degree: usize = (0..rows.len())
        .map(|row| polynomials(row).map(Coefficients::degree).fold(0, usize::max))
        .sum();
    let squared_norm = |row: usize| {
        let size = |polynomial: &Coefficients| {
            polynomial.all().iter().map(UnsignedAbs::unsigned_abs).sum::<UBig>()
        };
        let PolynomialRow { total, weights, sides } = &rows[row];
        let mut diagonal = total.clone();
        let mut squares = sides.iter().map(|(_, side)| size(side).sqr()).fold(UBig::ZERO, Ord::max);
        for (column, weight) in weights {
            if *column == row {
                diagonal += size(weight);
            } else {
                squares += size(weight).sqr();
            }
        }
        squares + diagonal.sqr()
    };
    let squared_norms: Vec<UBig> = (0..rows.len()).map(squared_norm).collect();
    let bits = product_bits(&squared_norms).div_ceil(2) + 1;

    let system = System::new(rows, sides, wanted);
    let points = degree + 1;
    // Two primes fit in one word, so each solve is modulo the product of a pair.
    let needed = (bits + 1).div_ceil(2 * BITS_OF_A_PRIME);
    let interpolating = Work::words(points) * points * (sides + 1) * 4;
    let bytes = integer_bytes((sides + 1).saturating_mul(points), 3 * bits)
        + 32 * system.pattern.fill as u64;
    meter.expect(
        ((system.work_at_a_point() + system.pattern.work) * points + interpolating) * needed,
        bytes,
    )?;

    let mut primes: Vec<u32> = Vec::new();
    let mut images: Vec<Vec<Vec<u64>>> = Vec::new();
    let mut supply = Primes::large();
    while images.len() < needed {
        let batch: Vec<u32> = supply.by_ref().take(2 * (needed - images.len())).collect();
        let (pairs, _) = batch.as_chunks::<2>();
        if pairs.is_empty() {
            return Err(Primes::exhausted());
        }
        let found = meter.map_alike(pairs, |&[first, second], meter| {
            meter.spend(interpolating)?;
            system.image(PrimeField::new(u64::from(first) * u64::from(second)), points, meter)
        })?;
        for (pair, image) in pairs.iter().zip(found) {
            if let Some(image) = image {
                primes.extend(pair);
                images.push(image);
            }
        }
    }

    let tree = ProductTree::new(&primes);
    meter.spend(Work::product(bits, bits) * 8 * points * (sides + 1))?;
    let coefficient = |side: usize, power: usize| {
        let modulo =
            |index: usize| (images[index / 2][side][power] % u64::from(primes[index])) as u32;
        let residue = tree.crt(&modulo) % tree.product();
        if residue.bit_len() >= bits {
            IBig::from(residue) - tree.product()
        } else {
            residue.into()
        }
    };
    Ok((0..=sides)
        .map(|side| (0..points).map(|power| coefficient(side, power)).collect())
        .collect())
}

/// The rows of the system, with each distinct polynomial stored once.
struct System<'a> {
    polynomials: Vec<&'a Coefficients>,
    /// The matrix, in which each weight is an index into `polynomials`.
    places: Sparse,
    totals: Vec<UBig>,
    /// For each right-hand side, its nonzero rows, each with an index into `polynomials`.
    sides: Vec<Vec<(usize, usize)>>,
    pattern: Pattern,
    wanted: usize,
}

impl<'a> System<'a> {
    fn new(rows: &'a [PolynomialRow], side_count: usize, wanted: usize) -> Self {
        let mut polynomials = Vec::new();
        let mut known = HashMap::new();
        let mut place = |polynomial: &'a Coefficients| {
            *known.entry(polynomial).or_insert_with(|| {
                polynomials.push(polynomial);
                polynomials.len() - 1
            })
        };
        let mut places = SparseBuilder::with_capacity(rows.len(), rows.len());
        let mut sides = vec![Vec::new(); side_count];
        for (number, row) in rows.iter().enumerate() {
            places.push_row(
                &mut row
                    .weights
                    .iter()
                    .map(|(column, weight)| (*column, place(weight).into()))
                    .collect(),
            );
            for (side, polynomial) in &row.sides {
                sides[*side].push((number, place(polynomial)));
            }
        }
        let places = places.finish();
        let totals = rows.iter().map(|row| row.total.clone()).collect();
        Self { polynomials, pattern: Pattern::of(places.graph()), places, totals, sides, wanted }
    }

    /// The work of solving at one point, apart from the elimination, which counts its own work.
    fn work_at_a_point(&self) -> Work {
        let solving =
            Work::words(self.places.entries() + self.pattern.fill + 4 * self.totals.len()) * 2;
        let evaluating: usize =
            self.polynomials.iter().map(|polynomial| polynomial.all().len()).sum();
        solving * self.sides.len() + Work::words(evaluating) * 4 + Work::CALL * self.totals.len()
    }

    /// Returns the coefficients of every result modulo a product of primes, or `None` if one of them divides a pivot at
    /// some point.
    fn image(
        &self,
        field: PrimeField,
        points: usize,
        meter: &Meter,
    ) -> Result<Option<Vec<Vec<u64>>>> {
        let reduced = |polynomial: &&Coefficients| {
            polynomial.all().iter().map(|coefficient| field.signed_residue(coefficient)).collect()
        };
        let polynomials: Vec<Vec<u64>> = self.polynomials.iter().map(reduced).collect();
        let mut results = vec![Vec::with_capacity(points); self.sides.len() + 1];
        let [mut b, mut scratch, mut x] = [(); 3].map(|()| vec![0; self.totals.len()]);
        for point in (FIRST_POINT..).take(points).map(|point| field.montgomery_form(point)) {
            meter.spend(self.work_at_a_point())?;
            let value = |polynomial: &Vec<u64>| {
                polynomial
                    .iter()
                    .rfold(0, |sum, &coefficient| field.add(field.mul(sum, point), coefficient))
            };
            let values: Vec<u64> = polynomials.iter().map(value).collect();
            let weight =
                |place: &UBig| values[usize::try_from(place).expect("it is a place")].into();
            let weights =
                self.places.with_dictionary(self.places.dictionary().iter().map(weight).collect());
            let Some(factors) = Factors::new(&weights, &self.totals, &self.pattern, field, meter)?
            else {
                return Ok(None);
            };
            let determinant = factors.determinant();
            for (side, result) in self.sides.iter().zip(&mut results) {
                b.fill(0);
                side.iter().for_each(|&(row, place)| b[row] = values[place]);
                factors.solve(&b, &mut scratch, &mut x);
                result.push(field.mul(x[self.wanted], determinant));
            }
            results[self.sides.len()].push(field.mul(1, determinant));
        }
        Ok(Some(results.into_iter().map(|values| interpolated(values, field)).collect()))
    }
}

/// The coefficients of the polynomial with these values at the points, by Newton's divided differences.
fn interpolated(mut terms: Vec<u64>, field: PrimeField) -> Vec<u64> {
    let count = terms.len();
    for order in 1..count {
        let inverse = field
            .invert(field.montgomery_form(order as u64))
            .expect("there are fewer points than the prime");
        for index in (order..count).rev() {
            terms[index] = field.mul(field.sub(terms[index], terms[index - 1]), inverse);
        }
    }
    for first in (0..count - 1).rev() {
        let point = field.montgomery_form(FIRST_POINT + first as u64);
        for index in first..count - 1 {
            terms[index] = field.sub(terms[index], field.mul(terms[index + 1], point));
        }
    }
    terms
}
