//! Horizons, rewards, every start, removals and the worked matrices, each against its textbook sum.

use ladderchain::num_traits::{One, Zero};
use ladderchain::{Chain, Error, Figure, Fraction};
use proptest::prelude::*;

use crate::chains::matrices;
use crate::fraction;
use crate::naive::{self, Matrix, Q, q};
use crate::random::config;
use crate::stiff::chain_of;

/// Both routes to a figure give the value. The digits are asked for first, so that they do not come from the fraction.
#[track_caller]
pub fn assert_are(figures: &[Figure], values: &[Q]) {
    assert_eq!(figures.len(), values.len());
    for (figure, value) in figures.iter().zip(values) {
        let bounds = figure.enclosure(12).unwrap();
        assert!(
            bounds.lower().as_ref() <= value && value <= bounds.upper().as_ref(),
            "{bounds:?} {value}"
        );
        assert!(bounds.upper() - bounds.lower() < fraction("1e-12"));
    }
    for (figure, value) in figures.iter().zip(values) {
        assert_eq!(figure.exact().unwrap().as_ref(), value);
    }
}

fn stopped(steps: &Matrix, states: &[usize]) -> Matrix {
    let mut steps = steps.clone();
    for &state in states {
        steps[state] = (0..steps.len()).map(|to| q((to == state).into(), 1)).collect();
    }
    steps
}

fn dot(a: &[Q], b: &[Q]) -> Q {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

proptest! {
    #![proptest_config(config(100))]

    #[test]
    fn every_start_and_every_step_are_the_twins(steps in matrices(), target: prop::sample::Index, horizon in 0..5_usize) {
        let n = steps.len();
        let target = target.index(n);
        let chain = chain_of(&steps);
        assert_are(&chain.reach_chance_from_each(&target)?, &naive::hitting(&steps, target));
        let within = |start: usize| naive::positions(&stopped(&steps, &[target]), start, horizon)[horizon][target].clone();
        assert_are(&chain.reach_chance_from_each_by(&target, horizon as u64)?, &Vec::from_iter((0..n).map(within)));
        let positions = naive::positions(&steps, 0, horizon);
        assert_are(&chain.trace(horizon as u64)?.concat(), &positions.concat());
        let ended = |now: &Vec<Q>| (0..n).filter(|&i| steps[i][i].is_one()).map(|i| &now[i]).sum();
        assert_are(&chain.length().cdf_through(horizon as u64)?, &Vec::from_iter(positions.iter().map(ended)));
    }

    #[test]
    fn rewards_add_up_as_their_definition_says(steps in matrices(), signs in prop::collection::vec(-1..3_i64, 9), horizon in 0..5_usize, rate in -2..4_i64) {
        let n = steps.len();
        let chain = chain_of(&steps);
        let on_step = |from: usize, to: usize| q(signs[from] * signs[to], to as i64 + 1);
        let on_states: Vec<Q> = (0..n).map(|i| q(signs[i], 3)).collect();
        let on_steps: Vec<Q> = (0..n).map(|i| (0..n).map(|j| &steps[i][j] * on_step(i, j)).sum()).collect();
        let discount = q(3, 3 + rate);
        for (rewards, means) in [
            (chain.rewards(|&i| Fraction::from(on_states[i].clone()))?, &on_states),
            (chain.step_rewards(|&i, &j| Fraction::from(on_step(i, j)))?, &on_steps),
        ] {
            let discounted = rewards.clone().with_discount(Fraction::new(rate, 3)?)?;
            let terms = naive::positions(&steps, 0, horizon).into_iter().take(horizon).zip(0..);
            let total = terms.map(|(now, t)| dot(&now, means) * discount.pow(t)).sum();
            assert_are(&[discounted.clone().with_horizon(horizon as u64).total()?], &[total]);

            let column: Matrix = means.iter().map(|mean| vec![mean.clone()]).collect();
            if rate > 0 {
                let leaking = steps.iter().map(|row| row.iter().map(|chance| chance * &discount).collect()).collect();
                assert_are(&[discounted.total()?], &naive::solve(&leaking, &column)[0]);
            }
            let leads = naive::leads(&steps);
            let transient: Vec<bool> = (0..n).map(|i| (0..n).any(|j| leads[i][j] && !leads[j][i])).collect();
            if (0..n).any(|i| leads[0][i] && !transient[i] && !means[i].is_zero()) {
                prop_assert!(matches!(rewards.total(), Err(Error::Undefined(_))));
            } else {
                assert_are(&[rewards.total()?], &naive::totals(&steps, &transient, &column)[0]);
            }
            // A recurrent state's share of the time is the chance of getting there, over the mean time to return.
            let share = |i: usize| {
                let others: Vec<bool> = (0..n).map(|j| j != i && leads[i][j]).collect();
                let times = naive::totals(&steps, &others, &vec![vec![q(1, 1)]; n]).concat();
                &naive::hitting(&steps, i)[0] / (dot(&steps[i], &times) + q(1, 1))
            };
            assert_are(&[rewards.per_step()?], &[(0..n).filter(|&i| !transient[i]).map(|i| share(i) * &means[i]).sum()]);
        }
    }

    #[test]
    fn to_remove_a_state_is_to_avoid_it(steps in matrices()) {
        let target = steps.len() - 1;
        let chain = chain_of(&steps);
        let whole = naive::hitting(&steps, target).swap_remove(0);
        let leads = naive::leads(&stopped(&steps, &[target]));
        let removals = chain.removal_effects(&target)?;
        prop_assert_eq!(Vec::from_iter(removals.iter().map(|removal| removal.state)), Vec::from_iter((1..target).filter(|&i| leads[0][i] && leads[i][target])));
        for removal in removals {
            let without = naive::hitting(&stopped(&steps, &[removal.state]), target).swap_remove(0);
            let avoiding = chain.avoiding(&removal.state)?.reach_chance(&target)?;
            assert_are(&[removal.effect, removal.without, avoiding], &[q(1, 1) - &without / &whole, without.clone(), without]);
        }
    }

    #[test]
    fn the_worked_matrices_are_the_textbooks(steps in matrices()) {
        let worked = chain_of(&steps).worked()?;
        let block = |columns: &[usize]| -> Matrix { worked.q.rows().iter().map(|&i| columns.iter().map(|&j| steps[i][j].clone()).collect()).collect() };
        let plain = |matrix: &ladderchain::Matrix<usize>| -> Matrix { matrix.exact().row_iter().map(|row| row.iter().cloned().map(Q::from).collect()).collect() };
        let n = steps.len();
        let leads = naive::leads(&steps);
        prop_assert_eq!(worked.q.rows(), Vec::from_iter((0..n).filter(|&i| leads[0][i] && (0..n).any(|j| leads[i][j] && !leads[j][i]))));
        prop_assert_eq!(worked.r.columns(), Vec::from_iter((0..n).filter(|&i| leads[0][i] && steps[i][i].is_one())));
        let inner = block(worked.q.rows());
        let identity = (0..inner.len()).map(|i| (0..inner.len()).map(|j| q((i == j).into(), 1)).collect()).collect();
        prop_assert_eq!([plain(&worked.q), plain(&worked.r)], [inner.clone(), block(worked.r.columns())]);
        prop_assert_eq!(plain(&worked.n), naive::solve(&inner, &identity));
        prop_assert_eq!(plain(&worked.b), naive::solve(&inner, &block(worked.r.columns())));
        prop_assert_eq!(Vec::from_iter(worked.t.into_iter().map(Q::from)), naive::solve(&inner, &vec![vec![q(1, 1)]; inner.len()]).concat());
    }
}

#[test]
fn a_walk_that_avoids_its_start_must_not_come_back() {
    let step = |&at: &i32| if at.abs() == 4 { vec![] } else { vec![(at - 1, 0.5), (at + 1, 0.5)] };
    let escape = Chain::from_fn(0, step).unwrap().avoiding(&0).unwrap().length().finish_chance();
    assert_eq!(escape.unwrap().to_string(), "1/4");
}

#[test]
fn a_discount_that_has_no_meaning_is_refused() {
    let rewards = Chain::from_edges(0, [(0, 1, 1)]).unwrap().rewards(|_| 1).unwrap();
    let message = rewards.clone().with_discount(-1).unwrap_err().to_string();
    assert_eq!(
        message,
        "the discount must be above -100%, and not below 0 unless there is a horizon; it is -100%"
    );
    assert!(matches!(
        rewards.clone().with_discount(-0.5).unwrap().total(),
        Err(Error::Discount { .. })
    ));
    // The longest horizon is reached by doubling. The absorbing state earns at every step too.
    let total = rewards.with_horizon(u64::MAX).total().unwrap();
    assert_eq!(total.decimal(2).unwrap(), format!("{}.00", u64::MAX));
}
