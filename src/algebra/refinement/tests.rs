//! The prover under bad proposals. It gives a right answer or none.

use std::sync::Arc;

use dashu_int::{IBig, UBig};

use super::prover::{Proof, norm_bits};
use super::residual::Propose;
use super::system::System;
use crate::algebra::floats::Proposer;
use crate::algebra::question::Question;
use crate::algebra::sparse::{Sparse, SparseBuilder};
use crate::number::Fraction;
use crate::work::Unwatched;

/// A fair walk on 0 to 9, absorbed at both ends. From `k` the mean is `k (9 - k)`.
fn ruin() -> (Sparse, Vec<UBig>) {
    let mut weights = SparseBuilder::with_capacity(8, 16);
    for row in 0..8_usize {
        let neighbours = [row.wrapping_sub(1), row + 1].into_iter().filter(|&to| to < 8);
        weights.push_row(&mut neighbours.map(|to| (to, UBig::ONE)).collect());
    }
    (weights.finish(), vec![UBig::from(2_u8); 8])
}

/// Whether each way of solving gave an answer, which must then be right.
fn answers(for_norm: &Propose, propose: &Propose) -> [bool; 2] {
    let (weights, totals) = ruin();
    let system = &System::new(&Arc::new(weights), &totals.into());
    let Some(norm_bits) = norm_bits(system, for_norm, &Unwatched).unwrap() else {
        return [false; 2];
    };
    assert!(1 << norm_bits >= 20, "the longest mean is 20");

    // From 1 the walk ends on 9 with chance 1/9, and its mean length times that is 80/27.
    let expected = [Fraction::new(1, 9).unwrap(), Fraction::new(80, 27).unwrap()];
    let exits: Vec<IBig> = (0..8).map(|row| IBig::from(row == 7)).collect();
    let proof = Proof { system, propose, norm_bits, monitor: &Unwatched };
    let question = Question { b: &exits, solves: 2, clock: &system.totals, wanted: &[0] };
    let intervals = proof.enclose(question, 100).unwrap();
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
    let proposer = Proposer::new(&weights, &totals, &Unwatched).unwrap();
    let good = |side: &[f64], bits: usize| proposer.solve(side, bits, &Unwatched);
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
fn a_product_with_long_weights_equals_the_plain_one() {
    const MOST: i64 = 1 << super::system::CORRECTION_BITS;
    let long = [1, 64, 65, 192, 700].map(|bits| (UBig::ONE << bits) - UBig::ONE);
    let mut weights = SparseBuilder::with_capacity(5, 15);
    for row in 0..5 {
        weights.push_row(&mut long.iter().take(row + 1).rev().cloned().enumerate().collect());
    }
    let system = System::new(&Arc::new(weights.finish()), &vec![UBig::ONE << 701; 5].into());
    for x in [[MOST; 5], [-MOST; 5], [1, -1, 0, MOST, -7], [-1, MOST - 1, 3, -MOST, 0]] {
        for row in 0..5 {
            assert_eq!(system.correction_product(row, &x), system.product(row, &x.map(IBig::from)));
        }
    }
}
