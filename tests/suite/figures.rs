//! Figures of chains and lengths, their arithmetic, and walks through any chain.

use std::ops::ControlFlow;

use ladderchain::nalgebra::DMatrix;
use ladderchain::num_traits::{One, Zero};
use ladderchain::{Budget, Chain, EndRule, Error, Figure, Fraction, Rules};
use proptest::prelude::*;

use crate::chains::matrices;
use crate::exact::Exactly;
use crate::naive::{self, Matrix, Q, q};
use crate::random::config;
use crate::{family, fraction, game};

fn chain_of(steps: &Matrix) -> Chain<usize> {
    let n = steps.len();
    Chain::from_matrix(0..n, &DMatrix::from_fn(n, n, |i, j| Fraction::from(steps[i][j].clone())))
        .unwrap()
}

/// The enclosure comes first, since a known fraction would stand in for it.
#[track_caller]
pub fn assert_figure(figure: &Figure, expected: &Q, places: usize) {
    let bounds = figure.enclosure(places).unwrap();
    assert!(bounds.lower().as_ref() <= expected && expected <= bounds.upper().as_ref());
    assert!((bounds.upper() - bounds.lower()).to_f64() < 10_f64.powi(-(places as i32)));
    assert_eq!(figure.decimal(places).unwrap(), naive::decimal(expected, places));
    assert_eq!(
        figure.scientific(places + 1).ok(),
        Fraction::from(expected.clone()).scientific(places + 1).ok()
    );
    assert_eq!(figure.exact().unwrap().as_ref(), expected);
}

proptest! {
    #![proptest_config(config(100))]

    #[test]
    fn each_states_figure_holds_the_twins_fraction(steps in matrices(), places in 0..40_usize) {
        let n = steps.len();
        let leads = naive::leads(&steps);
        let transient: Vec<bool> = (0..n).map(|i| (0..n).any(|j| leads[i][j] && !leads[j][i])).collect();
        let visits = naive::totals(&steps, &transient, &(0..n).map(|i| (0..n).map(|j| q((i == j).into(), 1)).collect()).collect());
        let figures = || chain_of(&steps);

        for (state, chance) in figures().absorption()?.into_iter().chain(figures().reach_chances()?) {
            assert_figure(&chance, &naive::hitting(&steps, state)[0], places);
        }
        for (state, figure) in figures().visits()? {
            prop_assert_eq!(figure.is_some(), transient[state]);
            figure.inspect(|figure| assert_figure(figure, &visits[0][state], places));
        }
        for (state, figure) in figures().means_from_each()? {
            figure.inspect(|figure| assert_figure(figure, &visits[state].iter().sum(), places));
        }
        for ((_, figure), (_, share)) in figures().long_run()?.into_iter().zip(chain_of(&steps).long_run().exactly()?) {
            assert_figure(&figure, share.as_ref(), places);
        }
        let reward = |j: usize| q(j as i64 - 2, j as i64 + 1);
        if let Ok(total) = figures().total_reward(|&j| Fraction::from(reward(j))) {
            assert_figure(&total, &(0..n).map(|j| &visits[0][j] * reward(j)).sum(), places);
        }
    }

    #[test]
    fn a_distributions_figures_hold_the_twins_fractions(steps in matrices(), places in 0..40_usize) {
        let ended = |position: &Vec<Q>| (0..steps.len()).filter(|&i| steps[i][i].is_one()).map(|i| &position[i]).sum::<Q>();
        let cdf: Vec<Q> = naive::positions(&steps, 0, 5).iter().map(ended).collect();
        let figures = chain_of(&steps).length();
        for (turn, chance) in figures.pmf_through(5)?.iter().enumerate().skip(1) {
            assert_figure(chance, &(&cdf[turn] - &cdf[turn - 1]), places);
        }
        assert_figure(&figures.pmf(4)?, &(&cdf[4] - &cdf[3]), places);
        assert_figure(&figures.cdf(5)?, &cdf[5], places);
        assert_figure(&figures.survival(2)?, &(Q::one() - &cdf[2]), places);
    }

    #[test]
    fn arithmetic_on_figures_is_arithmetic_on_fractions(steps in matrices(), places in 0..40_usize) {
        let chances = || chain_of(&steps).reach_chances().unwrap();
        let Some((state, _)) = chances().pop() else { return Ok(()) };
        let x = naive::hitting(&steps, state).swap_remove(0);
        let figure = || chances().pop().unwrap().1;
        let third = fraction("1/3");
        assert_figure(&(figure() * figure() - &third), &(&x * &x - q(1, 3)), places);
        assert_figure(&-(Figure::from(&third) / figure() + figure()), &-(q(1, 3) / &x + &x), places);
        assert_figure(&(0..5).map(|_| figure()).sum(), &(&x * q(5, 1)), places);
        prop_assert_eq!(figure().compare(&third)?, x.cmp(&q(1, 3)));
        prop_assert!(figure().compare(figure())?.is_eq());
    }
}

#[test]
fn what_arithmetic_cannot_settle_is_an_error() {
    let wins = family(EndRule::Bounce).race(4).unwrap().wins();
    let one: Figure = wins.iter().cloned().sum();
    assert_eq!(one.decimal(30).unwrap(), format!("1.{}", "0".repeat(30)));
    assert!(matches!(one.compare(Fraction::one()), Err(Error::TooClose { .. })));
    assert!(matches!((&wins[0] / Fraction::zero()).decimal(3), Err(Error::Undefined(_))));
    let deep = (0..100_000).fold(wins[0].clone(), |sum, _| sum + Fraction::one());
    assert!(matches!(deep.decimal(3), Err(Error::OutOfRange { .. })));
}

#[test]
fn the_skewness_has_a_sign_and_a_fraction_where_the_root_has_one() {
    let mostly_long = [(0, 1, 9), (0, 2, 1), (1, 2, 1)];
    let length = Chain::from_weighted_edges(0, mostly_long).unwrap().length();
    assert_figure(&length.skewness().unwrap(), &q(-8, 3), 20);
    let length = family(EndRule::Stay).length().unwrap();
    assert_eq!(length.skewness().exactly(), Err(Error::Irrational));
}

#[test]
fn a_figure_prints_as_its_fraction_does() {
    let figure = -game("goal 6", Rules::new(EndRule::Stay)).race(2).unwrap().wins().remove(0);
    let value = fraction("-6/11");
    macro_rules! same {
        ($($format:literal),*) => {$(assert_eq!(format!($format, figure), format!($format, value));)*};
    }
    same!("{:.4}", "{:>12.3}", "{:+.0}", "{:.2e}", "{}", "{:?}", "{:<9}|");
    assert_eq!(format!("{figure} {figure:.4}"), "-6/11 -0.5455");
}

#[test]
fn a_figure_that_has_no_fraction_or_no_digits_says_so_in_print() {
    let race = family(EndRule::Overshoot).race(6).unwrap();
    let chance = &race.wins()[0];
    assert_eq!(chance.to_string(), format!("~{}", chance.decimal(12).unwrap()));
    let meagre = family(EndRule::Bounce).race(6).unwrap().with_budget(&Budget::new().with_limit(1));
    assert!(format!("{:.3}", meagre.wins()[0]).starts_with("[the digits would take"));
}

#[test]
fn integers_mix_with_fractions_and_figures() {
    let p = fraction("1/3");
    assert_eq!(34 * &p + (1 - &p).pow(4) / 2, fraction("926/81"));
    let figure = Figure::from(&p);
    assert_figure(&(34 * &figure + (1 - &figure).pow(4) / 2), &q(926, 81), 20);
}

#[test]
#[cfg_attr(target_family = "wasm", ignore = "there is no thread and no clock")]
fn answers_can_be_shared_among_threads() {
    let chance = family(EndRule::Overshoot).race(2).unwrap().wins().remove(0);
    let digits = std::thread::scope(|scope| {
        [(); 3].map(|()| scope.spawn(|| chance.decimal(12))).map(|thread| thread.join().unwrap())
    });
    assert_eq!(digits.map(Result::unwrap), ["0.505224500866"; 3]);
}

#[test]
fn an_entry_of_a_long_pmf_has_its_digits_and_its_own_fraction() {
    let length = family(EndRule::Bounce).length().unwrap();
    let pmf = length.pmf_through(100_000).unwrap();
    let alone = length.pmf(1_000).exactly().unwrap();
    assert_eq!(pmf[1_000].decimal(12), Ok(format!("{alone:.12}")));
    assert_eq!(pmf[1_000].exact(), Ok(alone));
}

#[test]
fn turns_counted_on_single_rolls_agree_with_the_chain_of_turns() {
    let rules = Rules::new(EndRule::Stay).with_again_on([6]);
    let game = game("goal 300, 17:120, 250:40, 297:5", rules);
    let (by_rolls, by_turns) = (game.length().unwrap(), game.chain().unwrap().length());
    assert_figure(
        &by_rolls.variance().unwrap(),
        by_turns.variance().exactly().unwrap().as_ref(),
        30,
    );
    assert_eq!(by_rolls.mean().exactly(), by_turns.mean().exactly());
    assert_eq!((by_rolls.minimum(), by_rolls.median()), (by_turns.minimum(), by_turns.median()));
    assert_eq!(by_rolls.delayed(2).unwrap().pmf(5).exactly(), by_turns.pmf(3).exactly());
}

#[test]
fn a_large_board_with_rolling_again_has_a_mean() {
    // Far from the goal a turn is 6/5 rolls, of 7/2 squares each.
    let mean = |board| {
        game(board, Rules::new(EndRule::Overshoot).with_again_on([6]))
            .length()
            .unwrap()
            .mean()
            .unwrap()
    };
    assert_eq!((mean("goal 52000") - mean("goal 10000")).decimal(6).unwrap(), "10000.000000");
}

#[test]
fn building_a_chain_can_be_cancelled() {
    let budget = Budget::new().on_progress(|_| ControlFlow::Break(()));
    let endless = Chain::within(&budget, || Chain::from_fn(0_u64, |&n| [(n + 1, 1)]));
    assert_eq!(endless.unwrap_err(), Error::Cancelled);
}

#[test]
fn walks_agree_with_the_figures_and_depend_only_on_the_seed() {
    let edges =
        [(0, 0, 3), (0, 1, 5), (0, 4, 1), (1, 0, 2), (1, 2, 1), (1, 3, 4), (4, 5, 1), (5, 4, 1)];
    let chain = Chain::from_weighted_edges(0, edges).unwrap();
    let walks = chain.simulate(50_000, 7).unwrap();
    assert!(walks.absorption().unwrap().iter().all(|(_, share)| share.z().abs() < 4.0));
    assert!(walks.mean().unwrap().unwrap().z().abs() < 4.0);
    // A walk is trapped with chance 7/32.
    assert!(walks.trapped().abs_diff(50_000 * 7 / 32) < 400);
    assert_eq!(walks.histogram().values().sum::<u64>() + walks.trapped(), walks.games());
    assert_eq!(chain.simulate(50_000, 7).unwrap().histogram(), walks.histogram());
    assert_ne!(chain.simulate(50_000, 8).unwrap().histogram(), walks.histogram());
    assert_eq!(walks.ends(), [(2, 7_750), (3, 31_261)], "the stream is pinned");
}

#[test]
fn small_counts_raise_no_false_alarm() {
    let game = family(EndRule::Overshoot);
    let race = game.race(1_000).unwrap();
    for seed in 0..3 {
        let tally = game.simulation().players(1_000).seed(seed).run(1_000).unwrap();
        assert!(
            tally.check_against(&race).unwrap().wins().iter().all(|share| share.z().abs() < 4.0)
        );
    }
}

#[test]
fn debug_prints_a_costly_figure_at_once_and_spends_none_of_its_budget() {
    let budget = Budget::new().with_limit(100_000_000).pooled();
    let race = family(EndRule::Overshoot).with_budget(&budget).race(3).unwrap();
    for _ in 0..100 {
        assert!(format!("{:?}", race.wins()[0]).len() < 20);
    }
    assert_eq!(race.wins()[0].decimal(6).unwrap(), "0.340023");
    let long = Figure::from(fraction("1/3").pow(1_000) + fraction("1/2"));
    assert_eq!(format!("{long:?} {:?}", Figure::from(fraction("2/7"))), "~0.500000000000 2/7");
}
