//! Tests of the prover with bad proposals. It must give a correct answer or no answer.

use std::sync::Arc;

use dashu_int::{IBig, UBig};

use super::approximation::{Approximation, Propose};
use super::prover::enclose;
use super::short_fractions::Guesser;
use super::source::norm_bits;
use crate::algebra::floats::Proposer;
use crate::algebra::question::Question;
use crate::budget::Meter;
use crate::error::Error;
use crate::graph::{Sparse, SparseBuilder};
use crate::number::Fraction;
use crate::proof::residual::{Integers, System};

/// A fair random walk on 0 to 9, absorbed at both ends. From `k`, the expected number of steps is `k (9 - k)`.
fn ruin() -> (Sparse, Vec<UBig>) {
    let mut weights = SparseBuilder::with_capacity(8, 16);
    for row in 0..8_usize {
        let neighbours = [row.wrapping_sub(1), row + 1].into_iter().filter(|&to| to < 8);
        weights.push_row(&mut neighbours.map(|to| (to, UBig::ONE)).collect());
    }
    (weights.finish(), vec![UBig::from(2_u8); 8])
}

/// Returns whether intervals were found and whether fractions were found. Asserts that any answer is correct.
fn answers(for_norm: &Propose, propose: &Propose) -> [bool; 2] {
    let (weights, totals) = ruin();
    let system = &System::new(&Arc::new(weights), &totals.into());
    let meter = &Meter::unlimited();
    let solve = |propose: &Propose, b: &[IBig], wanted| {
        Approximation::new(system, b).prove(wanted, propose, meter)
    };
    let Some(norm) = norm_bits(&system.totals, &|b, wanted| solve(for_norm, b, wanted)).unwrap()
    else {
        return [false; 2];
    };
    assert!(1 << norm.get() >= 20, "the longest mean is 20");

    // From 1 the walk is absorbed at 9 with probability 1/9. Its expected length given that outcome,
    // times 1/9, is 80/27.
    let expected = [Fraction::new(1, 9).unwrap(), Fraction::new(80, 27).unwrap()];
    let exits: Vec<IBig> = (0..8).map(|row| IBig::from(row == 7)).collect();
    let proof = Guesser { system, propose, norm, meter };
    let question = Question { b: &exits, solves: 2, clock: &system.totals, wanted: &[0] };
    let intervals =
        enclose(&|b, wanted| solve(propose, b, wanted), norm, question, 100, meter).unwrap();
    for (interval, value) in intervals.iter().flatten().zip(&expected) {
        assert!(&interval.lower() <= value && value <= &interval.upper());
        assert!((interval.upper() - interval.lower()).to_f64() < 2_f64.powi(-98));
    }
    let fractions = proof.short_fractions(question).unwrap();
    assert!(fractions.as_ref().is_none_or(|fractions| fractions == &expected));
    [intervals.is_some(), fractions.is_some()]
}

#[test]
fn a_bad_proposal_gives_a_right_answer_or_none() {
    let (weights, totals) = ruin();
    let proposer = Proposer::new(&weights, &totals, &Meter::unlimited()).unwrap();
    let good = |side: &[f64], bits: usize| proposer.solve(side, bits, &Meter::unlimited());
    assert_eq!(answers(&good, &good), [true; 2]);

    type Spoil = fn(&mut Vec<f64>);
    let spoilers: [(Spoil, bool); 9] = [
        (|x| x.iter_mut().for_each(|value| *value *= 1.001), true),
        (|x| x[3] *= 1.0001, true),
        (|x| x.iter_mut().for_each(|value| *value *= -1.0), false),
        (|x| x.iter_mut().for_each(|value| *value *= 1e-3), false),
        (|x| x.fill(0.0), false),
        (|x| x.fill(f64::NAN), false),
        (|x| x[2] = f64::NAN, false),
        (|x| x[0] = f64::INFINITY, false),
        (|x| x.truncate(3), false),
    ];
    for (spoil, is_of_use) in spoilers {
        let bad = |side: &[f64], bits: usize| {
            let mut x = good(side, bits)?;
            spoil(&mut x);
            Ok(x)
        };
        assert_eq!(answers(&good, &bad), [is_of_use; 2]);
        assert_eq!(answers(&bad, &good), [is_of_use; 2]);
    }
}

#[test]
fn an_iteration_that_has_stalled_proves_nothing() {
    let one_sweep = |side: &[f64], _: usize| Ok(side.to_vec());
    assert_eq!(answers(&one_sweep, &one_sweep), [false; 2]);
}

#[test]
fn a_corrupt_solution_or_residual_gives_an_error_and_no_digits() {
    let (weights, totals) = ruin();
    let meter = &Meter::unlimited();
    let proposer = Proposer::new(&weights, &totals, meter).unwrap();
    let propose = |side: &[f64], bits: usize| proposer.solve(side, bits, meter);
    let system = System::new(&Arc::new(weights), &totals.into());
    let exits: Vec<IBig> = (0..8).map(|row| IBig::from(row == 7)).collect();
    let proved = |wanted: isize, corrupt: fn(&mut Approximation)| {
        let mut x = Approximation::new(&system, &exits);
        assert!(x.refine(200, &propose, meter).unwrap());
        corrupt(&mut x);
        x.prove(wanted, &propose, meter).map(|checked| checked.is_some())
    };
    let failure = Err(Error::CheckFailed { check: "the check of its residual" });
    assert_eq!(proved(200, |_| {}), Ok(true));
    assert_eq!(proved(200, |x| x.corrections[1].entries[3] += 1), failure);
    assert_eq!(proved(400, |x| x.residual_exponent = None), failure);
}

#[test]
fn the_residual_is_the_plain_one_at_any_length_and_sign() {
    for longest in [3, 62, 700] {
        let long = [1, 2, longest / 2, longest - 1, longest].map(UBig::ones);
        let mut weights = SparseBuilder::with_capacity(5, 15);
        for row in 0..5 {
            weights.push_row(&mut long.iter().take(row + 1).rev().cloned().enumerate().collect());
        }
        let total = UBig::ONE << longest;
        let system = System::new(&Arc::new(weights.finish()), &vec![total.clone(); 5].into());
        for bits in [1, 52, 59, 60, 64, 118, 119, 126] {
            let most = (1_i128 << bits) - 1;
            for x in [[most; 5], [-most; 5], [1, -1, 0, most, -7], [-most, most, most, -most, 0]] {
                let plain = |row: usize| {
                    let onward: IBig = system
                        .weights
                        .row(row)
                        .map(|(to, weight)| IBig::from(x[to]) * weight)
                        .sum();
                    (IBig::from(most) << 60) - IBig::from(x[row]) * &total + onward
                };
                for vector in [Integers::Short(x.into()), Integers::Long(x.map(IBig::from).into())]
                {
                    let mut residual = vec![IBig::from(most); 5];
                    system.subtract_product(&mut residual, 60, &vector);
                    assert_eq!(residual, (0..5).map(plain).collect::<Vec<IBig>>());
                }
            }
        }
    }
}

/// The sizes and shapes choose dense factors, sparse factors with fronts, and iteration.
#[test]
fn each_method_in_floats_solves_the_transposed_system() {
    const TOTAL: usize = 100;
    let meter = &Meter::unlimited();
    let scattered: fn(usize) -> [usize; 4] = |row| [row + 1, 2 * row + 3, 7 * row + 5, row * row];
    let lattice: fn(usize) -> [usize; 4] =
        |row| [row + 1, row.abs_diff(1), row + 40, row.abs_diff(40)];
    for (size, successors) in [(60, scattered), (1_600, lattice), (1_500, scattered)] {
        // Each of the two halves leads to the first half.
        let mut weights = SparseBuilder::with_capacity(2 * size, 10 * size);
        for row in 0..2 * size {
            let own_half = successors(row % size).map(|to| to % size + row / size * size);
            let weighted = own_half.into_iter().chain([row % size]).zip([40_u8, 25, 15, 10, 9]);
            weights.push_row(&mut weighted.map(|(to, weight)| (to, weight.into())).collect());
        }
        let weights = weights.finish();
        let proposer = Proposer::new(&weights, &vec![TOTAL.into(); 2 * size], meter).unwrap();
        let starts: Vec<f64> = (0..2 * size).map(|row| (row % 7) as f64).collect();
        let visits = proposer.solve_transposed(&starts, 40, meter).unwrap();

        let mut arrivals = starts;
        for (row, visits) in visits.iter().enumerate() {
            for (to, weight) in weights.row(row) {
                arrivals[to] += visits * weight.to_f64().value() / TOTAL as f64;
            }
        }
        approx::assert_relative_eq!(visits[..], arrivals[..], max_relative = 1e-9);
    }
}
