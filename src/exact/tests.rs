//! The engine with tiny primes, nearly all of which are unlucky, and its bounds at their edges.

use dashu_int::ops::BitTest;
use dashu_int::{IBig, UBig};
use num_traits::One;
use proptest::prelude::*;

use super::reconstruct::{Bounds, fractions};
use super::*;
use crate::number::Fraction;
use crate::work::{Budget, Meter};

fn meter() -> Meter {
    Budget::new().meter("", "")
}

fn config() -> ProptestConfig {
    ProptestConfig {
        cases: 60,
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

fn whole(n: impl Into<IBig>) -> Fraction {
    Fraction::coprime(n, UBig::ONE)
}

/// The series that is the sum of `weight * (root / base)^t`, over the sum of the weights.
fn geometric(parts: &[(u32, i32)], base: u32, primes: &mut Primes) -> Series {
    let total: u32 = parts.iter().map(|part| part.0).sum();
    // Two steps of delay make room for the weights under the bound that `fit` asks for.
    let term = |t: usize| {
        t.checked_sub(2).map_or(IBig::ZERO, |t| {
            parts.iter().map(|&(weight, root)| IBig::from(root).pow(t) * weight).sum()
        })
    };
    assert!(total <= base * base);
    Series::fit((0..2 * parts.len() + 4).map(term).collect(), base.into(), primes, &meter())
        .unwrap()
}

/// The sum over `t` of the product of such series, one geometric series at a time.
fn by_roots(factors: &[&[(u32, i32)]], base: u32) -> Fraction {
    let one = vec![(Fraction::one(), Fraction::one())];
    let terms = factors.iter().fold(one, |terms, parts| {
        let each = |(w, r): &(Fraction, Fraction)| {
            parts
                .iter()
                .map(|&(weight, root)| {
                    (
                        w * Fraction::new(weight, base * base).unwrap(),
                        r * Fraction::new(root, base).unwrap(),
                    )
                })
                .collect::<Vec<_>>()
        };
        terms.iter().flat_map(each).collect()
    });
    terms.iter().map(|(weight, root)| weight / root.complement()).sum()
}

#[test]
fn the_sieve_gives_exactly_the_odd_primes() {
    let is_prime = |n: &u32| (2..=n.isqrt()).all(|d| !n.is_multiple_of(d));
    assert!(Primes::from(0).take_while(|&p| p < 30_000).eq((3..30_000).filter(is_prime)));
    assert!(Primes::from((1 << 29) - 500).eq(((1 << 29) - 500..1 << 29).filter(is_prime)));
    assert!(Primes::large().next().unwrap() as f64 > Primes::BITS.exp2());
}

#[test]
fn a_recurrence_is_not_cut_short_by_primes_that_all_lower_its_degree() {
    // The two roots agree modulo each of the first 400 primes, which is more than one pass takes.
    let gap: UBig = Primes::from(3).take(400).map(UBig::from).product();
    let terms: Vec<IBig> = (0..4).map(|t| IBig::from((&gap + 1_u8).pow(t) - 1_u8)).collect();
    let found =
        recurrence::minimal_polynomial(&terms, &(&gap + 2_u8), &mut Primes::from(3), &meter())
            .unwrap();
    assert_eq!(found, [(&gap + 1_u8).into(), -IBig::from(gap + 2_u8), IBig::ONE]);
}

#[test]
fn a_residual_is_bounded_by_the_sizes_of_its_parts() {
    assert_eq!(
        recurrence::residual_bound(&[7, -3, 1].map(IBig::from), &10_u8.into(), 8),
        UBig::from(137_u32 * 10_000)
    );
}

#[test]
fn running_out_of_primes_is_an_error() {
    let series = geometric(&[(1, 2), (1, 3)], 7, &mut Primes::large());
    assert_eq!(
        sum_of_squares(&series, &mut Primes::from((1 << 29) - 50), &meter()),
        Err(Primes::exhausted())
    );
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn a_solution_found_with_tiny_primes_solves_the_system(
        rows in prop::collection::vec((prop::collection::vec((0..12_usize, 1..9_u32), 0..14), 1..4_u32, -50..50_i64), 1..12),
        scale in prop::sample::select(vec![0, 52, 55, 70]),
        tiny: bool,
    ) {
        let (n, mut weights, mut totals) = (rows.len(), Sparse::default(), Vec::new());
        for (entries, exit, _) in &rows {
            let mut entries: Vec<(usize, UBig)> = entries.iter().map(|&(to, weight)| (to % n, UBig::from(weight) << scale)).collect();
            totals.push(entries.iter().map(|entry| &entry.1).sum::<UBig>() + *exit);
            weights.push_row(&mut entries);
        }
        let mut b: Vec<Fraction> = rows.iter().map(|row| row.2.into()).collect();
        let primes = Primes::from(if tiny { 3 } else { 1 << 28 }).map(u64::from);
        let side: Vec<IBig> = rows.iter().map(|row| row.2.into()).collect();
        for x in System::new(&weights, &totals).solve_with(primes, &side, 3, &(0..n).collect::<Vec<_>>(), &meter()).unwrap() {
            for i in 0..n {
                let own = &x[i] * whole(totals[i].clone());
                prop_assert_eq!(&own - weights.row(i).map(|(j, weight)| &x[j] * whole(weight.clone())).sum::<Fraction>(), b[i].clone());
                b[i] = own;
            }
        }
    }

    #[test]
    fn sums_found_with_tiny_primes_equal_sums_of_geometric_series(
        first in prop::collection::vec((1..20_u32, -12..13_i32), 1..5),
        second in prop::collection::vec((1..20_u32, -12..13_i32), 1..4),
        least in prop::sample::select(vec![3, 1 << 28]),
    ) {
        let primes = || Primes::from(least);
        let (a, b) = (geometric(&first, 13, &mut primes()), geometric(&second, 13, &mut primes()));
        let sum = |factors: Vec<&Series>| sums_of_products(&[factors], 1, &mut primes(), &meter()).unwrap().remove(0);
        prop_assert_eq!(sum(vec![&a, &b]), by_roots(&[&first, &second], 13));
        prop_assert_eq!(sum(vec![&a, &a, &a]), by_roots(&[&first, &first, &first], 13));
        prop_assert_eq!(sum(vec![&b, &a, &b, &a]), by_roots(&[&second, &first, &second, &first], 13));
        let squares = by_roots(&[&first, &first], 13);
        prop_assume!(squares <= Fraction::one());
        prop_assert_eq!(sum_of_squares(&a, &mut primes(), &meter()).unwrap(), squares);
    }

    #[test]
    fn a_fraction_at_the_edge_of_its_bounds_is_recovered(numer_bits in 1..3000_usize, denom_bits in 1..3000_usize, cuts in any::<[u32; 2]>(), negative: bool) {
        let near = |bits: usize, cut: u32| UBig::ones(bits) - UBig::from(7_u8).pow(bits) * cut % (UBig::ONE << (bits / 2));
        let (numer, denom) = (near(numer_bits, cuts[0]), near(denom_bits, cuts[1]) | UBig::ONE);
        let bounds = Bounds { numer_bits, denom_bits };
        let modulus = UBig::ONE << bounds.modulus_bits();
        let inverse = (0..13).fold(UBig::ONE, |x, _| &x * (&modulus + 2_u8 - &denom * &x % &modulus) % &modulus);
        let residue = if negative { &modulus - &numer } else { numer.clone() } * inverse % &modulus;
        let found = fractions(&[residue], UBig::clone, &modulus, bounds, &meter()).unwrap();
        prop_assert_eq!(&found[0], &Fraction::reduce(if negative { -IBig::from(numer) } else { numer.into() }, denom));
    }
}

#[test]
fn a_stepper_is_never_further_from_the_truth_than_its_cuts_allow() {
    let mut weights = Sparse::default();
    for row in [[(0, 3_u8), (1, 4)], [(0, 6), (2, 1)]] {
        weights.push_sorted(row.map(|(to, weight)| (to, UBig::from(weight))));
    }
    let plan = StepPlan::new(&weights, &[7_u8.into(), 8_u8.into()], false, &meter()).unwrap();
    let (mut exact, mut cut) =
        (Stepper::new(&plan, None, None), Stepper::new(&plan, None, Some(10)));
    for _ in 0..200 {
        exact.step();
        cut.step();
        let [truth, found] = [&exact, &cut]
            .map(|stepper| Fraction::reduce(stepper.count(0), stepper.unit().clone()));
        assert!(
            (truth - found).abs() <= Fraction::new(cut.cuts(), 1 << 10).unwrap()
                && cut.unit() < &(UBig::ONE << 90)
        );
    }
    assert!(exact.cuts() == 0 && cut.cuts() > 10);
}

#[test]
fn a_stepper_keeps_its_precision_and_at_most_a_word_more() {
    // One state, which is left with the chance 1 / base. The wide base is cut at every step.
    for base in [7, u64::MAX - 58] {
        let mut weights = Sparse::default();
        weights.push_sorted([(0, UBig::from(base - 1)), (1, UBig::ONE)]);
        let plan = StepPlan::new(&weights, &[base.into()], false, &meter()).unwrap();
        for precision in 1..70 {
            let (mut stepper, mut playing) =
                (Stepper::new(&plan, None, Some(precision)), Fraction::one());
            for _ in 0..60 {
                stepper.step();
                playing *= Fraction::new(base - 1, base).unwrap();
                let found = Fraction::reduce(stepper.count(0), stepper.unit().clone());
                let allowed = Fraction::reduce(stepper.cuts(), UBig::ONE << precision);
                assert!((playing.complement() - found).abs() <= allowed);
                let kept = (stepper.unit() / base).bit_len();
                assert!(kept <= precision + 64 && (stepper.cuts() == 0 || kept > precision));
            }
        }
    }
}

#[test]
fn the_bound_on_a_denominator_holds_and_wastes_little() {
    // Roots near 0 over a large prime base leave nothing to cancel, which is the worst case.
    let (base, parts) =
        (65_521, (2..14).map(|root| (1, root * root + 1)).collect::<Vec<(u32, i32)>>());
    let (a, b) = (
        geometric(&parts, base, &mut Primes::large()),
        geometric(&parts[..5], base, &mut Primes::large()),
    );
    let other = geometric(&[(1, -3), (2, -19), (1, -47)], base, &mut Primes::large());
    for factors in [vec![&a, &a], vec![&a, &other], vec![&b, &b, &b, &other]] {
        let truth =
            sums_of_products(std::slice::from_ref(&factors), 1, &mut Primes::large(), &meter())
                .unwrap()[0]
                .denom()
                .bits() as f64;
        let bound = products::bounds::denominator_bits(&factors, 2);
        assert!(truth <= bound && bound <= 1.2 * truth + 1e3, "{truth} bits, bound {bound}");
    }
    // By hand: for each group, (e + m) times the bits of a, and m numerators; then K, and 1 to spare.
    assert_eq!(
        products::bounds::denominator_bits(&[&a, &a], 2),
        f64::from((13 + 2) * 192 + 2 * 14 * 16 + 78 + 1)
    );
    let groups = (63 + 3) * 80 + 3 * 7 * 16 + (35 + 1) * 48 + 5 * 16;
    assert_eq!(
        products::bounds::denominator_bits(&[&b, &b, &b, &other], 2),
        f64::from(groups + 105 + 1)
    );
    let tail = products::bounds::tail_bounds(&[&b, &b, &b, &other], 2, 1_000, 7);
    let denom_bits = groups as usize + 106 + 1_000;
    assert_eq!((tail.numer_bits, tail.denom_bits), (denom_bits + 1_007, denom_bits));
}

#[test]
fn cramers_bounds_grow_by_a_determinant_and_a_sum_at_each_stage() {
    // The product 216,000 has 18 bits, the sum 180 has 8, and the side's 20 has 5.
    let sizes = solve::Sizes::of(&[60_u8; 3].map(UBig::from), &[9, -10, 1].map(IBig::from));
    let bits = [0, 1, 3].map(|stage| sizes.bounds(stage)).map(|b| (b.numer_bits, b.denom_bits));
    assert_eq!(bits, [(5 + 18, 18), (5 + 18 + 26, 36), (5 + 18 + 78, 72)]);
    assert_eq!(sizes.bounds(0).modulus_bits(), 23 + 18 + 3);
}

#[test]
fn residuals_are_words_only_below_sixty_bits() {
    let fits = |total: usize, side: usize| {
        solve::Sizes::of(&[UBig::ones(total)], &[UBig::ones(side).into()]).fit_words()
    };
    assert_eq!([fits(59, 59), fits(60, 1), fits(1, 60), fits(61, 61)], [true, false, false, false]);
}

#[test]
fn the_parts_of_a_sum_of_squares_are_bounded_by_its_lead_and_scale() {
    // 1000^12 has 120 bits, and 3/1000 is above 2^-9.
    let bits = |scale: &str| squares::part_bits(&1_000_u16.into(), 11, &scale.parse().unwrap());
    assert_eq!([bits("3/1000"), bits("1000/3")], [120 + 5 + 2 * 9, 120 + 5]);
}

#[test]
fn folded_coefficients_are_bounded_by_their_degree_ratio_and_scale() {
    // 216^64 has 497 bits, and 129 terms take 8.
    let coefficient = 8 + 128 + 2 * 497 + 40;
    assert_eq!(
        products::bounds::folded_bits(128.0, 10.0, &216_u8.into(), 40),
        f64::from(coefficient + 10 * 9 + 2)
    );
}
