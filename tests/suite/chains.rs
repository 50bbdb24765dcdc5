//! Chains that are not games.

use ladderchain::nalgebra::DMatrix;
use ladderchain::num_traits::{One, Zero};
use ladderchain::{Budget, Chain, Error, Fraction};
use proptest::prelude::*;

use crate::exact::Exactly;
use crate::fraction;
use crate::naive::{self, Matrix, Q, q};
use crate::random::config;

/// Rows with a few entries each; some are absorbing, and some have weights past 64 bits.
pub fn matrices() -> impl Strategy<Value = Matrix> {
    let entry = (0..100_usize, prop::sample::select(vec![1_u128, 1, 2, 5, 1 << 61, u128::MAX]));
    prop::collection::vec(prop::collection::vec(entry, 0..4), 1..9).prop_map(|rows| {
        let row = |(i, entries): (usize, &Vec<(usize, u128)>)| {
            let mut weights: Vec<Q> =
                (0..rows.len()).map(|j| q((entries.is_empty() && i == j).into(), 1)).collect();
            entries.iter().for_each(|&(to, weight)| {
                weights[to % rows.len()] += Q::from_integer(weight.into())
            });
            weights.iter().map(|weight| weight / weights.iter().sum::<Q>()).collect()
        };
        rows.iter().enumerate().map(row).collect()
    })
}

fn plain<V: Into<Option<Fraction>>>(list: Vec<(usize, V)>) -> Vec<(usize, Option<Q>)> {
    list.into_iter().map(|(state, value)| (state, value.into().map(Q::from))).collect()
}

proptest! {
    #![proptest_config(config(150))]

    #[test]
    fn the_outcomes_are_the_twins_closed_classes(steps in matrices()) {
        let n = steps.len();
        let chain = Chain::from_matrix(0..n, &DMatrix::from_fn(n, n, |i, j| Fraction::from(steps[i][j].clone())))?;
        let leads = naive::leads(&steps);
        let class_of = |i: usize| (0..n).filter(|&j| leads[i][j]).collect::<Vec<usize>>();
        let is_first_of_closed = |&i: &usize| leads[0][i] && class_of(i).iter().all(|&j| leads[j][i] && j >= i);
        let firsts: Vec<usize> = (0..n).filter(is_first_of_closed).collect();
        let outcomes = chain.outcomes()?;
        prop_assert_eq!(outcomes.len(), firsts.len());
        for (outcome, first) in outcomes.into_iter().zip(firsts) {
            let positions = naive::positions(&steps, first, 2 * n);
            let returns: Vec<usize> = (1..=2 * n).filter(|&time| !positions[time][first].is_zero()).collect();
            let period = (1..=n).rfind(|period| returns.iter().all(|time| time % period == 0));
            prop_assert_eq!(outcome.states, class_of(first));
            prop_assert_eq!(Some(outcome.period as usize), period);
            prop_assert_eq!(&Q::from(outcome.probability.exact()?), &naive::hitting(&steps, first)[0]);
        }
    }

    #[test]
    fn every_enclosure_holds_the_twins_fraction(steps in matrices(), target: prop::sample::Index, places in 0..60_usize) {
        let n = steps.len();
        let chain = Chain::from_matrix(0..n, &DMatrix::from_fn(n, n, |i, j| Fraction::from(steps[i][j].clone())))?;
        // The twin returns to state 0 by way of a copy of it, which is state `n`.
        let target = target.index(n);
        let mut ending: Matrix = steps.iter().chain([&steps[0]]).map(|row| [&row[..], &[q(0, 1)]].concat()).collect();
        ending[target] = (0..=n).map(|j| q((j == target).into(), 1)).collect();
        let moments: Vec<Q> = naive::moments(&ending, target, 3).into_iter().map(|row| row[n].clone()).collect();

        let length = chain.first_passage(&[target])?;
        let mut figures = vec![(length.finish_chance()?, moments[0].clone())];
        if !moments[0].is_zero() {
            let given = length.given_finish()?;
            let [mean, second, third] = [1, 2, 3].map(|order| &moments[order] / &moments[0]);
            figures.extend([(given.variance()?, second - &mean * &mean), (given.mean()?, mean), (given.moment(3)?, third)]);
        }
        for (figure, expected) in &figures {
            let bounds = figure.enclosure(places)?;
            prop_assert!(bounds.lower().as_ref() <= expected && expected <= bounds.upper().as_ref());
            prop_assert!((bounds.upper() - bounds.lower()).to_f64() < 10_f64.powi(-(places as i32)));
        }
        for (figure, expected) in figures {
            prop_assert_eq!(figure.decimal(places)?, naive::decimal(&expected, places));
            prop_assert_eq!(Q::from(figure.exact()?), expected);
        }
    }

    #[test]
    fn the_long_run_is_stationary_and_weighs_each_class_by_its_chance(steps in matrices()) {
        let n = steps.len();
        let chain = Chain::from_matrix(0..n, &DMatrix::from_fn(n, n, |i, j| Fraction::from(steps[i][j].clone())))?;
        let leads = naive::leads(&steps);
        let recurrent: Vec<usize> = (0..n).filter(|&i| leads[0][i] && (0..n).all(|j| !leads[i][j] || leads[j][i])).collect();
        let (states, found): (Vec<usize>, Vec<Fraction>) = chain.long_run().exactly()?.into_iter().unzip();
        prop_assert_eq!(&states, &recurrent);
        let share = |i: usize| states.iter().position(|&state| state == i).map_or(q(0, 1), |at| found[at].clone().into());
        for &j in &recurrent {
            prop_assert_eq!((0..n).map(|i| share(i) * &steps[i][j]).sum::<Q>(), share(j));
            prop_assert_eq!((0..n).filter(|&i| leads[j][i]).map(share).sum::<Q>(), naive::hitting(&steps, j).swap_remove(0));
        }
    }

    #[test]
    fn every_figure_of_a_state_equals_rational_elimination(steps in matrices()) {
        let n = steps.len();
        let chain = Chain::from_matrix(0..n, &DMatrix::from_fn(n, n, |i, j| Fraction::from(steps[i][j].clone())))?;
        let (leads, absorbing) = (naive::leads(&steps), |i: &usize| steps[*i][*i].is_one());
        let transient: Vec<bool> = (0..n).map(|i| (0..n).any(|j| leads[i][j] && !leads[j][i])).collect();
        let visits = naive::totals(&steps, &transient, &(0..n).map(|i| (0..n).map(|j| q((i == j).into(), 1)).collect()).collect());
        let trap = |i: &usize| !(0..n).any(|j| leads[*i][j] && absorbing(&j));
        let sure = |i: usize| !(0..n).any(|j| leads[i][j] && trap(&j));
        let open = || (0..n).filter(|i| leads[0][*i] && !absorbing(i));
        let hit = |j: usize| (j, Some(naive::hitting(&steps, j).swap_remove(0)));

        prop_assert_eq!(chain.traps(), open().filter(trap).collect::<Vec<usize>>());
        prop_assert_eq!(plain(chain.absorption().exactly()?), (0..n).filter(absorbing).map(hit).collect::<Vec<_>>());
        prop_assert_eq!(plain(chain.reach_chances().exactly()?), open().map(hit).collect::<Vec<_>>());
        prop_assert_eq!(Some(Q::from(chain.reach_chance(&(n - 1)).exactly()?)), hit(n - 1).1);
        prop_assert_eq!(plain(chain.visits().exactly()?), open().map(|j| (j, transient[j].then(|| visits[0][j].clone()))).collect::<Vec<_>>());
        prop_assert_eq!(plain(chain.means_from_each().exactly()?), (0..n).filter(|i| !absorbing(i)).map(|i| (i, sure(i).then(|| visits[i].iter().sum()))).collect::<Vec<_>>());
        let reward = |j: usize| q(j as i64 - 2, j as i64 + 1);
        prop_assert_eq!(chain.total_reward(|&j| Fraction::from(reward(j))).exactly().ok().map(Q::from), sure(0).then(|| (0..n).map(|j| &visits[0][j] * reward(j)).sum()));
        let after = naive::positions(&steps, 0, 4).swap_remove(4);
        prop_assert_eq!(plain(chain.after(4).exactly()?), after.into_iter().enumerate().filter(|(_, p)| !p.is_zero()).map(|(j, p)| (j, Some(p))).collect::<Vec<_>>());

        let fundamental = chain.fundamental()?;
        prop_assert_eq!(fundamental.rows(), (0..n).filter(|&i| transient[i]).collect::<Vec<usize>>());
        for (a, &i) in fundamental.rows().iter().enumerate() {
            for (b, &j) in fundamental.columns().iter().enumerate() {
                prop_assert_eq!(fundamental.exact()[(a, b)].as_ref(), &visits[i][j]);
            }
        }
        for end in (0..n).filter(|i| absorbing(i) && leads[0][*i]) {
            let (moments, given) = (naive::moments(&steps, end, 1), chain.length_given(&end)?);
            prop_assert_eq!(Q::from(given.mean().exactly()?), &moments[1][0] / &moments[0][0]);
            prop_assert_eq!(Q::from(given.cdf(3).exactly()?), &naive::positions(&steps, 0, 3)[3][end] / &moments[0][0]);
        }
    }
}

/// A fair walk from a third of `n` until it meets 0 or `n`.
fn ruin(n: u32) -> Chain<u32> {
    let half = fraction("1/2");
    let step = |&at: &u32| {
        if at % n == 0 { vec![] } else { vec![(at - 1, half.clone()), (at + 1, half.clone())] }
    };
    Chain::from_fn(n / 3, step).unwrap()
}

#[test]
fn a_long_ruin_has_the_textbooks_figures_at_the_cost_of_their_size() {
    // Lifting to Cramer's bound would take ten times this limit.
    let chain = ruin(60_000).with_budget(&Budget::new().with_limit(1_000_000_000));
    assert_eq!(
        chain.first_passage(&[60_000]).unwrap().finish_chance().exactly(),
        Ok(fraction("1/3"))
    );
    // From k of n the mean is k (n - k), and the variance that times (k^2 + (n - k)^2 - 2) / 3.
    let figures = chain.length();
    assert_eq!(figures.variance().unwrap().decimal(3).unwrap(), "533333332800000000.000");
    assert_eq!(
        figures.standard_deviation().and_then(|figure| figure.decimal(3)).unwrap(),
        "730296742.975"
    );
    assert_eq!(figures.mean().unwrap().exact(), Ok(fraction("800000000")));
}

#[test]
fn the_memory_of_proved_digits_has_a_limit_of_its_own() {
    let digits = |megabytes: u64| {
        let budget = Budget::new().with_memory_limit(megabytes * 1_000_000);
        ruin(60_000).with_budget(&budget).length().mean()?.decimal(3)
    };
    assert!(matches!(digits(10), Err(Error::TooCostly { needed, limit, .. }) if needed <= limit));
    assert_eq!(digits(60).unwrap(), "800000000.000");
}

#[test]
fn a_wide_chain_that_mixes_fast_has_the_digits_of_its_fractions() {
    let step = |&at: &u32| match at {
        0 => vec![],
        _ => [at / 2, (3 * at + 1) % 701, (at * at + 5) % 701, (7 * at) % 701]
            .map(|to| (to, fraction("1/4")))
            .into(),
    };
    let [first, second] = [(); 2].map(|()| Chain::from_fn(400, step).unwrap().length());
    let bounds = first.variance().unwrap().enclosure(50).unwrap();
    let variance = second.variance().exactly().unwrap();
    assert!(bounds.lower() <= &variance && &variance <= bounds.upper());
    assert!(bounds.upper() - bounds.lower() < fraction("1e-50"));
}

#[test]
fn a_small_slow_chain_has_its_quantiles_and_modes() {
    // A geometric length with chance p has the quantile ceil(ln(1 - q) / ln(1 - p)).
    let rare = Chain::from_weighted_edges(0, [(0, 0, 999_999_999), (0, 1, 1)]).unwrap().length();
    let levels = ["0", "0.5", "0.9", "1"].map(fraction);
    assert_eq!(
        rare.quantiles(&levels),
        Ok(vec![Some(0), Some(693_147_181), Some(2_302_585_092), None])
    );
    assert_eq!(rare.modes(), Ok(vec![1]));

    // A quick stage before a slow one: the pmf is in proportion to a^(t - 1) - 2^(1 - t), with a = 1 - 10^-9.
    // That rises while 2^-t is above 10^-9, which is until t = 30.
    let edges = [(0, 0, 1), (0, 1, 1), (1, 1, 999_999_999), (1, 2, 1)];
    assert_eq!(Chain::from_weighted_edges(0, edges).unwrap().length().modes(), Ok(vec![30]));

    // Half of the games are lost at once. The others take one step more than `rare`.
    let edges = [(0, 1, 1), (0, 3, 1), (1, 1, 999_999_999), (1, 2, 1)];
    let risky = Chain::from_weighted_edges(0, edges).unwrap().first_passage(&[2]).unwrap();
    assert_eq!(risky.quantiles(&["0.25", "0.5"].map(fraction)), Ok(vec![Some(693_147_182), None]));
    assert_eq!(risky.given_finish().unwrap().median(), Ok(Some(693_147_182)));
}

#[test]
fn craps_is_won_244_times_in_495() {
    let ways = |sum: i32| Fraction::new(6 - (sum - 7).abs(), 36).unwrap();
    let outcome = |point: i32, sum: i32| match (point, sum) {
        (0, 7 | 11) => 1,
        (0, 2 | 3 | 12) => -1,
        (0, _) => sum,
        (_, 7) => -1,
        _ if sum == point => 1,
        _ => point,
    };
    let edges = [0, 4, 5, 6, 8, 9, 10]
        .into_iter()
        .flat_map(|point| (2..=12).map(move |sum| (point, outcome(point, sum), ways(sum))));
    let chain = Chain::from_edges(0, edges).unwrap();
    assert_eq!(
        chain.absorption().exactly().unwrap(),
        [(-1, fraction("251/495")), (1, fraction("244/495"))]
    );
    assert_eq!(chain.length().mean().exactly().unwrap(), fraction("557/165"));
    assert_eq!(chain.starting_at(&4).unwrap().reach_chance(&1).exactly().unwrap(), fraction("1/3"));
    assert_eq!(chain.length_given(&4).unwrap_err(), Error::NotAbsorbing { state: "4".into() });
    assert_eq!(chain.reach_chance(&7).exactly(), Err(Error::UnknownState { state: "7".into() }));
}

#[test]
fn a_start_that_is_absorbing_takes_no_steps() {
    let length = Chain::from_fn("done", |_| None::<(&str, Fraction)>).unwrap().length();
    assert_eq!(
        (length.mean().exactly(), length.pmf(0).exactly(), length.median(), length.modes()),
        (Ok(fraction("0")), Ok(fraction("1")), Ok(Some(0)), Ok(vec![0]))
    );
}

#[test]
fn a_state_with_no_chance_is_not_explored() {
    let chain = Chain::from_fn(0_u64, |&n| [(n + 1, fraction("0")), (n, fraction("1"))]).unwrap();
    assert_eq!((chain.states(), chain.absorbing()), (&[0][..], vec![0]));
}

#[test]
fn states_in_a_poor_order_still_give_the_right_mean() {
    // A fair walk on a line, from k of n, takes k (n - k) steps.
    let (n, half) = (600, fraction("1/2"));
    let scattered = (1..n)
        .map(|i| i * 257 % n)
        .flat_map(|i| [(i, i - 1, half.clone()), (i, i + 1, half.clone())]);
    let chain = Chain::from_edges(200, scattered).unwrap();
    assert_eq!(chain.length().mean().exactly().unwrap(), Fraction::from(200 * 400));
    assert_eq!(
        chain.absorption().exactly().unwrap().into_iter().find(|entry| entry.0 == n).unwrap().1,
        fraction("1/3")
    );
}

#[test]
fn a_bad_matrix_is_named_and_never_rescaled() {
    let matrix = |entries: [&str; 4]| DMatrix::from_row_slice(2, 2, &entries.map(fraction));
    let error = |entries| Chain::from_matrix(['a', 'b'], &matrix(entries)).unwrap_err().to_string();
    assert_eq!(
        error(["1/3", "1/3", "0", "1"]),
        "the row of state 'a' sums to 2/3 (about 0.6667), not 1, and is the only row that misses"
    );
    assert_eq!(
        error(["0", "1", "0", "0"]),
        "the row of state 'b' sums to 0, not 1, and is the only row that misses"
    );
    assert!(error(["1/2", "0", "1/2", "1"]).ends_with("looks transposed"));
    assert_eq!(
        error(["3/2", "-1/2", "0", "1"]),
        "the step from 'a' to 'b' has the negative chance -1/2 (-0.5)"
    );
    let identity = matrix(["1", "0", "0", "1"]);
    assert_eq!(
        Chain::from_matrix([1, 1], &identity).unwrap_err(),
        Error::RepeatedState { state: "1".into() }
    );
    assert_eq!(
        Chain::from_matrix([1], &identity).unwrap_err(),
        Error::MatrixShape { rows: 2, columns: 2, states: 1 }
    );
    assert_eq!(
        Chain::from_edges(9, [(1, 2, fraction("1"))]).unwrap_err(),
        Error::UnknownState { state: "9".into() }
    );
}

#[test]
fn modes_that_tie_are_all_found_and_a_hair_separates_them() {
    let modes = |chances: Vec<Fraction>| {
        // The first step leads to a state that is so many steps short of 0.
        let first = (0..).zip(chances).map(|(left, chance)| (99, left, chance));
        let rest = (1..20).map(|left| (left, left - 1, Fraction::one()));
        Chain::from_edges(99, first.chain(rest)).unwrap().length().modes().unwrap()
    };
    for count in 2..20_u64 {
        let mut chances = vec![Fraction::new(1, count).unwrap(); count as usize];
        assert_eq!(modes(chances.clone()), Vec::from_iter(1..=count));
        chances[0] += fraction("1e-60");
        chances[1] += fraction("-1e-60");
        assert_eq!(modes(chances), [1]);
    }
}

#[test]
fn a_float_is_its_shortest_decimal_and_only_its_rounding_is_forgiven() {
    let mean = |stay: f64, leave: f64| {
        Chain::from_edges(0, [(0, 0, stay), (0, 1, leave)])?.length().mean().exactly()
    };
    assert_eq!(mean(0.9, 0.1), Ok(10.into()));
    assert_eq!(mean(2.0 / 3.0, 1.0 / 3.0), Ok(3.into()));
    assert!(matches!(mean(0.666, 0.333), Err(Error::RowSum { .. })));
    // The miss is tiny, but it is all of the chance of leaving.
    assert!(matches!(mean(1.0, 1e-17), Err(Error::RowSum { .. })));
    assert!(matches!(mean(f64::NAN, 0.5), Err(Error::Number(_))));
}

#[test]
fn a_sweep_over_a_chance_works_at_both_its_ends() {
    for tenths in 0..=10 {
        let p = Fraction::new(tenths, 10).unwrap();
        let step = |&wins: &i32| match wins {
            0 | 1 => vec![(wins + 1, p.clone()), (-1, 1 - &p)],
            _ => vec![],
        };
        let chain = Chain::from_fn(0, step).unwrap();
        assert_eq!(chain.reach_chance(&2).exactly(), Ok(p.pow(2)));
        assert_eq!(chain.reach_chance(&-1).exactly(), Ok(1 - p.pow(2)));
    }
}

#[test]
fn targets_are_one_key_a_list_or_a_test() {
    let edges = [("a", "b"), ("a", "c"), ("a", "d"), ("a", "e")];
    let edges = edges.map(|(from, to)| (from.to_owned(), to.to_owned(), 1));
    let chain = Chain::from_weighted_edges("a".to_owned(), edges).unwrap();
    assert_eq!(chain.reach_chance("b").exactly(), Ok(fraction("1/4")));
    assert_eq!(chain.reach_chance(&["b", "c"]).exactly(), Ok(fraction("1/2")));
    assert_eq!(
        chain.reach_chance(|state: &String| state.as_str() > "b").exactly(),
        Ok(fraction("3/4"))
    );
    assert_eq!(
        chain.reach_chance(&["b", "z"]).exactly(),
        Err(Error::UnknownState { state: r#""z""#.into() })
    );
}
