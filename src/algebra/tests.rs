//! Tests of the algebra in hard cases: with tiny primes, nearly all of which are unlucky; with values
//! at the edges of their bounds; and with bounds that are too small.

use std::sync::Arc;

use dashu_int::ops::BitTest;
use dashu_int::{IBig, UBig};
use num_traits::One;
use proptest::prelude::*;

use super::linear::system::LinearSystem;
use super::modular::montgomery::PrimeField;
use super::modular::multimodular::Job;
use super::modular::primes::WORD_PRIMES;
use super::modular::reconstruction::reconstruct_fractions;
use super::series::berlekamp_massey::{self, minimal_polynomial};
use super::series::product_sum::ProductSums;
use super::series::schur_cohn::SquareSum;
use super::*;
use crate::budget::Meter;
use crate::error::{Error, Result};
use crate::graph::{Sparse, SparseBuilder};
use crate::number::Fraction;
use crate::proof::Witness;
use crate::proof::size_bounds::{CramerBound, FractionBounds};

fn config() -> ProptestConfig {
    ProptestConfig {
        cases: 60,
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

/// The weight and the root of a geometric series.
type Part = (u32, i32);

/// The sum of the geometric series `weight * (root / base)^t`, divided by `base^2` and delayed by two steps.
fn geometric(parts: &[Part], base: u32, primes: &mut Primes) -> Series {
    // The delay keeps the weighted terms within the bound that `fit` requires.
    const DELAY: usize = 2;
    assert!(parts.iter().map(|&(weight, _)| weight).sum::<u32>() <= base * base);
    let mut terms = vec![IBig::ZERO; DELAY];
    for t in 0..2 * parts.len() + DELAY {
        terms.push(parts.iter().map(|&(weight, root)| IBig::from(root).pow(t) * weight).sum());
    }
    Series::fit(terms, base.into(), UBig::ONE, primes, &Meter::unlimited()).unwrap()
}

/// The sum over `t` of the product of series built by `geometric`, computed one geometric series at a time.
fn by_roots(factors: &[&[Part]], base: u32) -> Fraction {
    let mut product = vec![(Fraction::one(), Fraction::one())];
    for parts in factors {
        let mut longer = Vec::new();
        for (first_term, ratio) in &product {
            for &(weight, root) in *parts {
                let first_term = first_term * Fraction::new(weight, base * base).unwrap();
                longer.push((first_term, ratio * Fraction::new(root, base).unwrap()));
            }
        }
        product = longer;
    }
    product.iter().map(|(first_term, ratio)| first_term / ratio.complement()).sum()
}

fn sparse(rows: impl IntoIterator<Item = Vec<(usize, UBig)>>) -> Sparse {
    let mut builder = SparseBuilder::with_capacity(0, 0);
    for mut row in rows {
        builder.push_row(&mut row);
    }
    builder.finish()
}

/// Roots near 0 over a large prime base leave nothing to cancel, which is the worst case.
const WIDE_BASE: u32 = 65_521;

fn small_roots(count: i32) -> Vec<Part> {
    (2..count + 2).map(|root| (1, root * root + 1)).collect()
}

/// Tries bounds up to `enough`. Each must give the true result or fail its check, and at least three must fail.
fn assert_small_bounds_are_caught<T: PartialEq + std::fmt::Debug>(
    enough: usize,
    truth: &T,
    with_bound: impl Fn(usize) -> Result<T>,
) {
    assert_eq!(&with_bound(enough).unwrap(), truth);
    let mut caught = 0;
    for twentieths in 1..20 {
        match with_bound(enough * twentieths / 20) {
            Ok(found) => assert_eq!(&found, truth),
            Err(Error::CheckFailed { .. }) => caught += 1,
            Err(other) => panic!("{other}"),
        }
    }
    assert!(caught >= 3, "only {caught} bounds were too small");
}

#[test]
fn the_sieve_gives_exactly_the_odd_primes() {
    const END: u32 = 1 << 29;
    let is_prime = |n: &u32| (2..=n.isqrt()).all(|d| !n.is_multiple_of(d));
    assert!(Primes::starting_at(0).take_while(|&p| p < 30_000).eq((3..30_000).filter(is_prime)));
    assert!(Primes::starting_at(END - 500).eq((END - 500..END).filter(is_prime)));
}

#[test]
fn the_word_primes_are_prime() {
    // Miller and Rabin's test is a proof below 3e23 with these bases (Sorenson and Webster, 2015).
    for prime in WORD_PRIMES.map(num_bigint::BigUint::from) {
        let minus_one = &prime - 1_u8;
        let twos = minus_one.trailing_zeros().unwrap();
        for base in [2_u8, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37].map(num_bigint::BigUint::from) {
            let power = |halvings: u64| base.modpow(&(&minus_one >> halvings), &prime);
            assert!(
                power(twos).is_one() || (1..=twos).any(|halvings| power(halvings) == minus_one)
            );
        }
    }
}

#[test]
fn a_recurrence_is_not_cut_short_by_primes_that_all_lower_its_degree() {
    // The two roots agree modulo each of the first 400 odd primes, which are more primes than one pass uses.
    let gap: UBig = Primes::starting_at(3).take(400).map(UBig::from).product();
    let terms: Vec<IBig> = (0..4).map(|t| IBig::from((&gap + 1_u8).pow(t) - 1_u8)).collect();
    let base = &gap + 2_u8;
    let job = berlekamp_massey::job(2, &base);
    let found = minimal_polynomial(
        &terms,
        &base,
        &UBig::ONE,
        job,
        &mut Primes::starting_at(3),
        &Meter::unlimited(),
    );
    assert_eq!(found.unwrap(), [(&gap + 1_u8).into(), -IBig::from(base), IBig::ONE]);
}

#[test]
fn a_recurrence_is_right_even_if_its_bound_is_too_small() {
    let base = UBig::from(7_u8).pow(500);
    let root = IBig::from(5).pow(500);
    let terms: Vec<IBig> = (0..2).map(|t| root.pow(t)).collect();
    let job = Job { bits: 10, ..berlekamp_massey::job(1, &base) };
    let found = minimal_polynomial(
        &terms,
        &base,
        &UBig::ONE,
        job,
        &mut Primes::large(),
        &Meter::unlimited(),
    );
    assert_eq!(found.unwrap(), [-root, IBig::ONE]);
}

#[test]
fn a_solution_is_never_wrong_for_a_bound_that_is_too_small() {
    // A random walk on a line that moves left or right with unequal weights.
    const ROWS: usize = 40;
    let row = |i: usize| {
        let neighbours = [i.wrapping_sub(1), i + 1].into_iter().filter(|&j| j < ROWS);
        neighbours.map(|j| (j, UBig::from(100_003 + 17 * i + j))).collect()
    };
    let totals: Vec<UBig> = (0..ROWS).map(|i| UBig::from(1_000_003 + i * i)).collect();
    let b = vec![IBig::ONE; ROWS];
    let system = LinearSystem::new(
        sparse((0..ROWS).map(row)).into(),
        totals.clone().into(),
        &Meter::unlimited(),
    )
    .unwrap();
    let question = Question::once(&b, &[0, 7]);
    let truth = system.solve(question, &Meter::unlimited()).unwrap();

    let bound = CramerBound::of(&totals, &b);
    assert_small_bounds_are_caught(bound.determinant_bits, &truth, |determinant_bits| {
        system.solve_within(
            CramerBound { determinant_bits, ..bound },
            question,
            &Meter::unlimited(),
        )
    });
}

#[test]
fn a_sum_of_squares_is_never_wrong_for_a_bound_that_is_too_small() {
    let parts = small_roots(12);
    let sum = SquareSum::of(&geometric(&parts, WIDE_BASE, &mut Primes::large()));
    assert_small_bounds_are_caught(sum.job.bits, &by_roots(&[&parts, &parts], WIDE_BASE), |bits| {
        sum.evaluate(Job { bits, ..sum.job }, &mut Primes::large(), &Meter::unlimited())
    });
}

#[test]
fn a_sum_of_products_is_never_wrong_for_either_bound_being_too_small() {
    let series = geometric(&small_roots(6), WIDE_BASE, &mut Primes::large());
    let lists = [vec![&series; 3]];
    let sums = ProductSums::new(&lists, &Meter::unlimited()).unwrap();
    let job = sums.hadamard_job();
    let bounds = sums.tail_bounds(1);
    let tails = |job, bounds| sums.tails(job, bounds, &mut Primes::large(), &Meter::unlimited());
    let truth = tails(job, bounds).unwrap();

    assert_small_bounds_are_caught(job.bits, &truth, |bits| tails(Job { bits, ..job }, bounds));
    assert_small_bounds_are_caught(bounds.numer_bits, &truth, |bits| {
        tails(job, FractionBounds { numer_bits: bits, denom_bits: bits })
    });
}

#[test]
fn the_bound_on_a_denominator_holds_and_wastes_little() {
    let many = small_roots(12);
    let few = small_roots(5);
    let negative = vec![(1, -3), (2, -19), (1, -47)];
    for factors in
        [vec![&many[..], &many], vec![&many, &negative], vec![&few, &few, &few, &negative]]
    {
        let truth = by_roots(&factors, WIDE_BASE).denom().bits() as usize;
        let series = factors.iter().map(|parts| geometric(parts, WIDE_BASE, &mut Primes::large()));
        let series: Vec<Series> = series.collect();
        let lists = [series.iter().collect()];
        let bound =
            ProductSums::new(&lists, &Meter::unlimited()).unwrap().tail_bounds(1).denom_bits;
        assert!(truth <= bound && bound <= truth * 6 / 5 + 1_000, "{truth} bits, bound {bound}");
    }
}

#[test]
fn running_out_of_primes_is_a_refusal() {
    let series = geometric(&[(1, 2), (1, 3)], 7, &mut Primes::large());
    let last_few = &mut Primes::starting_at((1 << 29) - 50);
    let error = sum_of_squares(&series, last_few, &Meter::unlimited()).unwrap_err();
    assert!(error.is_refusal());
    assert_eq!(error.to_string(), "the bits of an exact answer would pass the limit of 96000000");
}

proptest! {
    #![proptest_config(config())]

    /// The scales are chosen so that the residuals fit in a word in some cases and not in others.
    #[test]
    fn a_solution_found_with_tiny_primes_solves_the_system_and_is_within_its_bounds(
        rows in prop::collection::vec((prop::collection::vec((0..12_usize, 1..9_u32), 0..14), 1..4_u32, -50..50_i64), 1..12),
        scale in prop::sample::select(vec![0, 48, 50, 52, 55, 70]),
        least_prime in prop::sample::select(vec![3, 1 << 28]),
    ) {
        const SOLVES: usize = 3;
        let size = rows.len();
        let scaled = |&(to, weight): &(usize, u32)| (to % size, UBig::from(weight) << scale);
        let weights = Arc::new(sparse(rows.iter().map(|(entries, ..)| entries.iter().map(scaled).collect())));
        let total = |i: usize| weights.row(i).map(|(_, weight)| weight).sum::<UBig>() + rows[i].1;
        let totals: Vec<UBig> = (0..size).map(total).collect();
        let side: Vec<IBig> = rows.iter().map(|&(.., side)| side.into()).collect();

        let system = LinearSystem::new(weights.clone(), totals.clone().into(), &Meter::unlimited()).unwrap();
        system.factor_with(&mut Primes::starting_at(least_prime).map(u64::from), &Meter::unlimited()).unwrap();
        let every_row: Vec<usize> = (0..size).collect();
        let question = Question { b: &side, solves: SOLVES, clock: &totals, wanted: &every_row };
        let solutions = system.solve(question, &Meter::unlimited()).unwrap();

        let bound = CramerBound::of(&totals, &side);
        let mut b: Vec<Fraction> = side.into_iter().map(Fraction::integer).collect();
        for (solve, x) in solutions.iter().enumerate() {
            for i in 0..size {
                let diagonal = &x[i] * Fraction::integer(totals[i].clone());
                let others: Fraction = weights.row(i).map(|(j, weight)| &x[j] * Fraction::integer(weight.clone())).sum();
                prop_assert_eq!(&diagonal - others, b[i].clone());
                prop_assert!(x[i].numer().bits() as usize <= bound.after(solve).numer_bits);
                prop_assert!(x[i].denom().bits() as usize <= bound.after(solve).denom_bits);
                b[i] = diagonal;
            }
        }
    }

    #[test]
    fn sums_found_with_tiny_primes_equal_sums_of_geometric_series(
        first in prop::collection::vec((1..20_u32, -12..13_i32), 1..5),
        second in prop::collection::vec((1..20_u32, -12..13_i32), 1..4),
        least_prime in prop::sample::select(vec![3, 1 << 28]),
    ) {
        let primes = || Primes::starting_at(least_prime);
        let a = geometric(&first, 13, &mut primes());
        let b = geometric(&second, 13, &mut primes());
        let sum = |factors: Vec<&Series>| sums_of_products(&[factors], 1, &mut primes(), &Meter::unlimited()).unwrap().remove(0);
        prop_assert_eq!(sum(vec![&a, &b]), by_roots(&[&first, &second], 13));
        prop_assert_eq!(sum(vec![&a, &a, &a]), by_roots(&[&first, &first, &first], 13));
        prop_assert_eq!(sum(vec![&b, &a, &b, &a]), by_roots(&[&second, &first, &second, &first], 13));
        let squares = by_roots(&[&first, &first], 13);
        prop_assume!(squares <= Fraction::one());
        prop_assert_eq!(sum_of_squares(&a, &mut primes(), &Meter::unlimited()).unwrap(), squares);
    }

    #[test]
    fn a_fraction_at_the_edge_of_its_bounds_is_recovered(
        numer_bits in 1..3000_usize,
        denom_bits in 1..3000_usize,
        seeds: [u32; 2],
        is_negative: bool,
    ) {
        let just_below = |bits: usize, seed: u32| UBig::ones(bits) - UBig::from(7_u8).pow(bits) * seed % (UBig::ONE << (bits / 2));
        let size = just_below(numer_bits, seeds[0]);
        let numer = if is_negative { -IBig::from(size.clone()) } else { size.clone().into() };
        let denom = just_below(denom_bits, seeds[1]) | UBig::ONE;
        let bounds = FractionBounds { numer_bits, denom_bits };
        let modulus = UBig::ONE << bounds.modulus_bits();

        // Each of Newton's steps doubles the bits of an inverse modulo a power of two.
        let mut inverse = UBig::ONE;
        for _ in 0..13 {
            inverse = &inverse * (&modulus + 2_u8 - &denom * &inverse % &modulus) % &modulus;
        }
        let residue = if is_negative { &modulus - size } else { size } * inverse % &modulus;
        let prime = WORD_PRIMES[0];
        let field = PrimeField::new(prime);
        let inverse = UBig::from(modular::montgomery::modular_inverse(&denom % prime, prime).unwrap());
        let witness = Witness { prime, residues: vec![field.signed_residue(&(&numer * inverse))] };

        let found = reconstruct_fractions(&|_| residue.clone(), &modulus, bounds, &witness, &Meter::unlimited());
        prop_assert_eq!(found.unwrap(), [Fraction::reduced(numer, denom)]);
    }
}

fn value(stepper: &Stepper) -> Fraction {
    Fraction::reduced(stepper.numerator(0), stepper.denominator().clone())
}

#[test]
fn a_stepper_is_never_further_from_the_truth_than_its_truncations_allow() {
    let rows = [vec![(0, 3_u8), (1, 4)], vec![(0, 6), (2, 1)], vec![(2, 1)]];
    let weights =
        sparse(rows.map(|row| row.into_iter().map(|(to, weight)| (to, weight.into())).collect()));
    let matrix = Arc::new(
        StepMatrix::new(&weights, &[7_u8, 8, 1].map(UBig::from), &Meter::unlimited()).unwrap(),
    );
    let mut exact = Stepper::exact(&matrix, 2);
    let mut rough = Stepper::truncating(&matrix, 2, 10);
    for _ in 0..200 {
        exact.step();
        rough.step();
        let allowed = Fraction::new(rough.roundings().count(), 1 << 10).unwrap();
        assert!((value(&exact) - value(&rough)).abs() <= allowed);
        assert!(rough.denominator().bit_len() <= 90);
    }
    assert_eq!(exact.roundings().count(), 0);
    assert!(rough.roundings().count() > 10);
}

#[test]
fn a_stepper_keeps_its_precision_and_at_most_a_word_more() {
    // One state is left with probability 1 / base. With the large base, the matrix is rounded or the
    // vector is truncated at every step.
    for base in [7, u64::MAX - 58] {
        let weights =
            sparse([vec![(0, UBig::from(base - 1)), (1, UBig::ONE)], vec![(1, UBig::ONE)]]);
        for precision in 1..70 {
            let matrix = Arc::new(
                StepMatrix::within(
                    precision,
                    &weights,
                    &[base.into(), UBig::ONE],
                    &Meter::unlimited(),
                )
                .unwrap(),
            );
            let mut stepper = Stepper::truncating(&matrix, 1, precision);
            let mut survival = Fraction::one();
            for _ in 0..60 {
                stepper.step();
                survival *= Fraction::new(base - 1, base).unwrap();
                let allowed =
                    Fraction::reduced(stepper.roundings().count(), UBig::ONE << precision);
                assert!((survival.complement() - value(&stepper)).abs() <= allowed);
                let kept = (stepper.denominator() / &matrix.base).bit_len();
                assert!(kept <= precision + 64);
                assert!(
                    matrix.is_rounded() || stepper.roundings().count() == 0 || kept > precision
                );
            }
        }
    }
}
