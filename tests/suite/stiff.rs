//! The quick routes to digits, on chains that are hard for floats and for machine words.

use std::collections::BTreeMap;

use ladderchain::nalgebra::DMatrix;
use ladderchain::{Budget, Chain, Figure, Fraction};
use num_bigint::BigInt;
use proptest::prelude::*;
use rand::{RngExt, SeedableRng, rngs::SmallRng};

use crate::fraction;
use crate::naive::{self, Matrix, Q, q};
use crate::random::config;

/// Its last state is absorbing, and its weights are `2^exponent`.
fn stiff(exponents: Vec<u32>) -> impl Strategy<Value = Matrix> {
    let entry = (0..100_usize, prop::sample::select(exponents));
    prop::collection::vec(prop::collection::vec(entry, 1..4), 1..8).prop_map(|rows| {
        let n = rows.len() + 1;
        let row = |entries: &Vec<(usize, u32)>| {
            let mut weights = vec![q(0, 1); n];
            entries
                .iter()
                .for_each(|&(to, exponent)| weights[to % n] += q(2, 1).pow(exponent as i32));
            weights.iter().map(|weight| weight / weights.iter().sum::<Q>()).collect()
        };
        rows.iter().chain([&vec![(n - 1, 0)]]).map(row).collect()
    })
}

/// Its last state is absorbing, and its rows are long enough to be stepped as dense rows, though some have gaps.
fn dense() -> impl Strategy<Value = Matrix> {
    const STATES: usize = 22;
    let weights =
        prop::collection::vec(prop::sample::select(vec![0, 1, 1, 2, 3, 5, 8, 900]), STATES);
    prop::collection::vec(weights, STATES - 1).prop_map(|mut rows| {
        rows.push([vec![0; STATES - 1], vec![1]].concat());
        let row = |weights: &Vec<i64>| {
            weights.iter().map(|&weight| q(weight, weights.iter().sum())).collect()
        };
        rows.iter().map(row).collect()
    })
}

pub fn chain_of(steps: &Matrix) -> Chain<usize> {
    let n = steps.len();
    Chain::from_matrix(0..n, &DMatrix::from_fn(n, n, |i, j| Fraction::from(steps[i][j].clone())))
        .unwrap()
}

fn holds(figure: &Figure, places: usize, value: &Q) -> bool {
    let bounds = figure.enclosure(places).unwrap();
    bounds.lower().as_ref() <= value && value <= bounds.upper().as_ref()
}

proptest! {
    #![proptest_config(config(200))]

    #[test]
    fn bounds_in_words_hold_the_twins_fractions(steps in prop_oneof![stiff(vec![0, 0, 1, 9, 20, 33]), stiff(vec![0, 62, 63, 70, 70, 91, 93])], places in 0..16_usize) {
        let end = steps.len() - 1;
        let moments = naive::moments(&steps, end, 2);
        let chain = chain_of(&steps);
        prop_assert!(holds(&chain.reach_chance(&end)?, places, &moments[0][0]));
        for (state, chance) in chain.absorption()? {
            prop_assert!(holds(&chance, places, &naive::hitting(&steps, state)[0]));
        }
        if moments[0][0] > q(0, 1) {
            let length = chain.length_given(&end)?;
            for order in [1, 2] {
                prop_assert!(holds(&length.moment(order)?, places, &(&moments[order][0] / &moments[0][0])));
            }
        }
    }

    #[test]
    fn bounds_on_visits_hold_the_twins_fractions(steps in stiff(vec![0, 0, 1, 40, 60, 80, 130]), places in 0..40_usize) {
        let leads = naive::leads(&steps);
        let all = 0..steps.len();
        let is_transient: Vec<bool> = all.clone().map(|from| all.clone().any(|to| leads[from][to] && !leads[to][from])).collect();
        let identity: Matrix = all.clone().map(|from| all.clone().map(|to| q((from == to).into(), 1)).collect()).collect();
        let fundamental = naive::totals(&steps, &is_transient, &identity);
        for (state, visits) in chain_of(&steps).visits()? {
            prop_assert!(visits.is_none_or(|visits| holds(&visits, places, &fundamental[0][state])));
        }
    }

    /// The smallest chances here underflow in floats, and the levels lie on the cdf or a hair from it.
    #[test]
    fn a_quantile_from_floats_is_the_twins(steps in prop_oneof![9 => stiff(vec![0, 0, 1, 60, 1100]), 1 => dense()], turn in 1..5_usize, hair in 3..70_i32) {
        let end = steps.len() - 1;
        let cdf: Vec<Q> = naive::positions(&steps, 0, turn).into_iter().map(|row| row[end].clone()).collect();
        for level in [cdf[turn].clone(), &cdf[turn] * (q(1, 1) - q(1, 2).pow(hair))] {
            let expected = cdf.iter().position(|chance| *chance >= level).unwrap() as u64;
            prop_assert_eq!(chain_of(&steps).first_passage(&end)?.quantile(&level.into())?, Some(expected));
        }
    }
}

/// A ring of states with two more steps each, to anywhere. `exits` are added to every row.
fn mixing(states: u32, weight: u64, exits: &[(u32, u64)]) -> Vec<(u32, u32, u64)> {
    let mut random = SmallRng::seed_from_u64(1);
    let mut edges = Vec::new();
    for from in 0..states {
        let onward =
            [(from + 1) % states, random.random_range(0..states), random.random_range(0..states)];
        edges.extend(onward.map(|to| (from, to, weight * random.random_range(1..10))));
        edges.extend(
            exits.iter().map(|&(to, weight)| (from, to, weight * random.random_range(1..4))),
        );
    }
    edges
}

#[test]
fn a_chain_that_is_almost_never_left_has_the_digits_of_its_fractions() {
    for weight in [10_u64.pow(14), 10_u64.pow(18)] {
        let chain =
            || Chain::from_weighted_edges(0, mixing(40, weight, &[(98, 1), (99, 1)])).unwrap();
        let figures = |chain: Chain<u32>| {
            let visits = chain.visits().unwrap().swap_remove(7).1.unwrap();
            [
                chain.length().variance().unwrap(),
                chain.absorption().unwrap().swap_remove(0).1,
                visits,
            ]
        };
        for (digits, fraction) in figures(chain()).iter().zip(figures(chain())) {
            assert!(holds(digits, 12, fraction.exact().unwrap().as_ref()));
        }
    }
    // Its fractions would take a thousand times this limit.
    let large =
        Chain::from_weighted_edges(0, mixing(3_000, 10_u64.pow(14), &[(9_999, 1)])).unwrap();
    let mean = large.with_budget(&Budget::new().with_limit(300_000_000)).length().mean().unwrap();
    assert!((5e14..1.5e15).contains(&mean.decimal(12).unwrap().parse::<f64>().unwrap()));
}

/// The weight of an edge of an undirected graph, after the two nodes that it joins.
type Edge = (u32, u32, BigInt);

/// Checks a random walk on an undirected graph that is left only from node 0. By reversibility, the expected visits to
/// a node are the total weight of its edges, divided by the weight of the way out. The limit is too low for fractions.
fn check_reversible_walk(graph: &[Edge], work_limit: u64) {
    const END: u32 = u32::MAX;
    const WAY_OUT: i64 = 7;
    let both_ways = |(a, b, weight): &Edge| [(*a, *b, weight.clone()), (*b, *a, weight.clone())];
    let inner: Vec<Edge> = graph.iter().flat_map(both_ways).collect();
    let mut totals = BTreeMap::<u32, BigInt>::new();
    inner.iter().for_each(|(from, _, weight)| *totals.entry(*from).or_default() += weight);
    let whole: BigInt = totals.values().sum();
    let budget = Budget::new().with_limit(work_limit);
    let rounded = |numer: BigInt, denom: &BigInt| naive::decimal(&Q::new(numer, denom.clone()), 12);

    let closed = Chain::from_weighted_edges(0, inner.clone()).unwrap().with_budget(&budget);
    for (node, share) in closed.stationary_distribution().unwrap().iter().step_by(50) {
        assert_eq!(share.decimal(12), Ok(rounded(totals[node].clone(), &whole)));
    }

    let edges = inner.into_iter().chain([(0, END, WAY_OUT.into())]);
    let open = Chain::from_weighted_edges(0, edges).unwrap().with_budget(&budget);
    let mean = open.length().mean().unwrap();
    assert_eq!(mean.decimal(12), Ok(rounded(whole + WAY_OUT, &WAY_OUT.into())));
    for (node, visits) in open.visits().unwrap().into_iter().skip(1).step_by(50) {
        assert_eq!(
            visits.unwrap().decimal(12),
            Ok(rounded(totals[&node].clone(), &WAY_OUT.into()))
        );
    }
}

/// Clusters of nodes that are joined by edges of weight about `10^exponent`, with light edges between the clusters.
fn clusters(count: u32, size: u32, exponent: u32) -> Vec<Edge> {
    let mut random = SmallRng::seed_from_u64(1);
    let mut edges = Vec::new();
    for first in (0..count).map(|cluster| cluster * size) {
        for node in first + 1..first + size {
            for other in
                [node - 1, random.random_range(first..node), random.random_range(first..node)]
            {
                let weight = BigInt::from(10).pow(exponent) + random.random_range(1..1_000_000);
                edges.push((node, other, weight));
            }
        }
        for other in [(first + size) % (count * size), random.random_range(0..count * size)] {
            edges.push((first, other, random.random_range(1..10).into()));
        }
    }
    edges
}

#[test]
fn a_chain_with_many_sets_that_are_rarely_left_has_its_digits() {
    for exponent in [12, 16, 21] {
        check_reversible_walk(&clusters(1_000, 2, exponent), 500_000_000);
        check_reversible_walk(&clusters(8, 200, exponent), 500_000_000);
    }
}

#[test]
fn a_chain_with_a_few_sets_that_are_almost_never_left_has_its_digits() {
    check_reversible_walk(&clusters(1, 1_000, 400), 500_000_000);
    check_reversible_walk(&clusters(2, 400, 40), 500_000_000);
    // These clusters are too costly to factor within the limit.
    check_reversible_walk(&clusters(2, 5_000, 14), 1_500_000_000);
}

/// No probability is small here, but the walk drifts away from the corner by which it can leave.
#[test]
fn a_walk_that_drifts_away_from_its_end_has_its_digits() {
    const SIDE: u32 = 50;
    let mut random = SmallRng::seed_from_u64(1);
    let mut edges = Vec::new();
    for node in 0..SIDE * SIDE {
        let [x, y] = [node % SIDE, node / SIDE];
        let mut weight = || BigInt::from(3).pow(x + y) * random.random_range(900..1_000);
        edges.extend((x + 1 < SIDE).then(|| (node, node + 1, weight())));
        edges.extend((y + 1 < SIDE).then(|| (node, node + SIDE, weight())));
    }
    check_reversible_walk(&edges, 500_000_000);
}

#[test]
fn a_chance_on_a_rounding_boundary_is_decided_without_the_other_fractions() {
    let mut edges = mixing(5_000, 7, &[(9_998, 1)]);
    edges.extend([(9_000, 9_999, 1), (9_000, 0, 8_191)]);
    let chain = Chain::from_weighted_edges(9_000, edges)
        .unwrap()
        .with_budget(&Budget::new().with_limit(2_000_000_000));
    let ends: Vec<String> =
        chain.absorption().unwrap().iter().map(|(_, chance)| format!("{chance:.12}")).collect();
    assert_eq!(ends, ["0.999877929688", "0.000122070312"]);
}

#[test]
fn a_walk_in_a_rectangle_is_factored_by_fronts() {
    // The squared distance from the centre grows by 1 a step on average.
    const SIDE: i32 = 70;
    let is_inside = |at: &[i32; 2]| at[0].abs() < SIDE && at[1].abs() < SIDE / 2;
    let step = |at: &[i32; 2]| {
        let moves = [[1, 0], [-1, 0], [0, 1], [0, -1]].map(|[x, y]| ([at[0] + x, at[1] + y], 0.25));
        if is_inside(at) { moves.to_vec() } else { vec![] }
    };
    let chain = Chain::from_fn([0; 2], step).unwrap();
    let squared = |at: &[i32; 2]| at[0] * at[0] + at[1] * at[1];
    let at_the_end: Figure =
        chain.absorption().unwrap().iter().map(|(at, chance)| chance * squared(at)).sum();
    assert_eq!(chain.length().mean().unwrap().decimal(12), at_the_end.decimal(12));
}

#[test]
fn a_dense_matrix_of_floats_has_its_quantiles_and_mode_for_little_work() {
    const STATES: usize = 200;
    let mut random = SmallRng::seed_from_u64(1);
    let mut matrix = DMatrix::from_fn(STATES, STATES, |_, _| random.random::<f64>());
    matrix
        .row_mut(STATES - 1)
        .copy_from_slice(&Vec::from_iter((0..STATES).map(|to| f64::from(to == STATES - 1))));
    for mut row in matrix.row_iter_mut() {
        row /= row.sum();
    }
    let positions =
        std::iter::successors(Some(matrix.row(0).into_owned()), |now| Some(now * &matrix));
    let cdf: Vec<f64> =
        [0.0].into_iter().chain(positions.map(|now| now[STATES - 1]).take(1_000)).collect();
    let mode = (1..cdf.len())
        .max_by(|&a, &b| (cdf[a] - cdf[a - 1]).total_cmp(&(cdf[b] - cdf[b - 1])))
        .unwrap();
    let chain = Chain::from_matrix(0..STATES, &matrix).unwrap();
    let length = chain.with_budget(&Budget::new().with_limit(30_000_000)).length();
    assert_eq!(
        length.quantile(&fraction("0.975")),
        Ok(Some(cdf.partition_point(|&chance| chance < 0.975) as u64))
    );
    assert_eq!(length.modes(), Ok(vec![mode as u64]));
}

#[test]
fn components_that_repeat_have_the_digits_of_their_fraction() {
    // Each stage is a loop of two states, of one of twenty kinds, and half of what leaves it is lost.
    let stage = |stage: i32| {
        let [own, other] = [2 * stage, 2 * stage + 1];
        [(own, other, 1), (other, own, 1 + stage / 3 % 20), (other, own + 2, 1), (other, -1, 1)]
    };
    let chain = ladderchain::Chain::from_weighted_edges(0, (0..90).flat_map(stage)).unwrap();
    let mean = || chain.length().mean().unwrap();
    let digits = mean().decimal(12).unwrap();
    assert_eq!(digits, mean().exact().unwrap().decimal(12).unwrap());
    assert_eq!(chain.reach_chance(&20).unwrap().decimal(12).unwrap(), "0.000976562500");
}

/// A chain whose last two states are absorbing, and whose other weights differ by a factor of up to 10^30.
fn lopsided_chains() -> impl Strategy<Value = Matrix> {
    let weight = prop_oneof![2 => Just(q(0, 1)), 3 => (1..9_i64).prop_map(|n| q(n, 1)), 1 => (0..30).prop_map(|power| q(1, 10).pow(power))];
    (2..7_usize).prop_flat_map(move |open| {
        prop::collection::vec(prop::collection::vec(weight.clone(), open + 2), open).prop_map(
            move |mut rows| {
                for (state, row) in rows.iter_mut().enumerate() {
                    row[state + 1] += q(1, 1000);
                    let total: Q = row.iter().sum();
                    row.iter_mut().for_each(|weight| *weight /= &total);
                }
                rows.extend(
                    (open..open + 2).map(|end| {
                        Vec::from_iter((0..open + 2).map(|to| q((to == end).into(), 1)))
                    }),
                );
                rows
            },
        )
    })
}

/// The chain, with `padding` states that it never enters. They make doubling the steps cost more than taking them.
fn padded(steps: &Matrix, padding: usize) -> Chain<usize> {
    let edges = steps.iter().enumerate().flat_map(|(from, row)| {
        row.iter().enumerate().map(move |(to, chance)| (from, to, chance.clone().into()))
    });
    let extra = (steps.len()..steps.len() + padding).map(|state| (state, 0, Fraction::from(1)));
    Chain::from_edges(0, edges.chain(extra).collect::<Vec<(usize, usize, Fraction)>>()).unwrap()
}

/// A power of a matrix by repeated squaring, in which each entry is rounded to 500 bits.
fn rounded_power(matrix: &Matrix, exponent: u64) -> Matrix {
    const BITS: usize = 500;
    type Units = Vec<Vec<BigInt>>;
    let one = BigInt::from(1) << BITS;
    let all = 0..matrix.len();
    let times = |left: &Units, right: &Units| -> Units {
        let entry = |row: &[BigInt], to: usize| {
            row.iter().zip(right).map(|(factor, other)| factor * &other[to]).sum::<BigInt>() >> BITS
        };
        left.iter().map(|row| all.clone().map(|to| entry(row, to)).collect()).collect()
    };
    let in_units = |row: &Vec<Q>| row.iter().map(|entry| (entry * &one).to_integer()).collect();
    let base: Units = matrix.iter().map(in_units).collect();
    let unit_row = |from: usize| all.clone().map(|to| &one * u8::from(from == to)).collect();
    let mut power: Units = all.clone().map(unit_row).collect();
    for bit in (0..u64::BITS - exponent.leading_zeros()).rev() {
        power = times(&power, &power);
        if exponent >> bit & 1 == 1 {
            power = times(&power, &base);
        }
    }
    let exact =
        |row: Vec<BigInt>| row.into_iter().map(|units| Q::new(units, one.clone())).collect();
    power.into_iter().map(exact).collect()
}

proptest! {
    #![proptest_config(config(40))]

    #[test]
    fn a_horizon_agrees_with_plain_steps(steps in lopsided_chains(), horizon in 0..70_u64, rewards in prop::array::uniform8(-900..900_i64), is_discounted: bool) {
        let factor = if is_discounted { q(4, 5) } else { q(1, 1) };
        let positions = naive::positions(&steps, 0, horizon as usize);
        let earned = |(time, row): (i32, &Vec<Q>)| row.iter().zip(rewards).map(|(chance, reward)| chance * q(reward, 7)).sum::<Q>() * factor.pow(time);
        let truth: Q = (0..).zip(&positions[..horizon as usize]).map(earned).sum();
        let chain = padded(&steps, 0);
        let total = chain.rewards(|&state| Fraction::from(q(rewards[state], 7)))?.with_horizon(horizon).with_discount(Fraction::from(factor.recip()) - 1)?.total()?;
        let reached = &chain.reach_chance_from_each_by(&1, horizon)?[0];
        let mut stopped = steps.clone();
        stopped[1] = (0..steps.len()).map(|to| q((to == 1).into(), 1)).collect();
        for (figure, truth) in [(&total, &truth), (reached, &naive::positions(&stopped, 0, horizon as usize)[horizon as usize][1])] {
            for places in [3, 12, 24, 60] {
                let bounds = figure.enclosure(places)?;
                prop_assert!(Q::from(bounds.lower().clone()) <= *truth && *truth <= Q::from(bounds.upper().clone()));
            }
        }
    }

    #[test]
    fn an_acyclic_chain_has_a_fraction_for_any_horizon(mut steps in lopsided_chains(), horizon in 0..9_u64, mut rewards in prop::array::uniform8(-900..900_i64)) {
        const LONG: u64 = 1 << 60;
        let open = steps.len() - 2;
        for (state, row) in steps[..open].iter_mut().enumerate() {
            let backward: Q = row[..=state].iter().sum();
            row[..=state].fill(q(0, 1));
            row[state + 1] += backward;
        }
        rewards[open..].fill(0);
        let positions = naive::positions(&steps, 0, 9);
        let earned = |row: &Vec<Q>| row.iter().zip(rewards).map(|(chance, reward)| chance * q(reward, 1)).sum::<Q>();
        let chain = padded(&steps, 0);
        for horizon in [horizon, LONG] {
            let last = horizon.min(9) as usize;
            let total = chain.rewards(|&state| rewards[state])?.with_horizon(horizon).total()?;
            prop_assert_eq!(Q::from(total.exact()?), positions[..last].iter().map(earned).sum::<Q>());
            let reached = &chain.reach_chance_from_each_by(&open, horizon)?[0];
            prop_assert_eq!(&Q::from(reached.exact()?), &positions[last][open]);
        }
    }

    #[test]
    fn doubling_and_extrapolating_agree_on_a_long_horizon(steps in lopsided_chains(), horizon in 5_000..20_000_u64) {
        let total = |padding: usize| padded(&steps, padding).rewards(|&state| state as i32 - 2)?.with_horizon(horizon).total()?.decimal(12);
        prop_assert_eq!(total(0)?, total(150)?);
    }

    /// The padding, the rewards of the absorbing states and the horizon decide among the routes.
    #[test]
    fn a_long_horizon_agrees_with_a_plain_power(
        steps in lopsided_chains(),
        horizon in prop_oneof![2_000..20_000_u64, 1_000_000_000..2_000_000_000_u64],
        ends_earn: bool,
        factor in prop::sample::select(vec![q(1, 1), q(1, 1), q(99, 100)]),
        padding in prop::sample::select(vec![0, 40, 120]),
    ) {
        let open = steps.len() - 2;
        let reward = |state: usize| if state < open || ends_earn { q(3 * state as i64 - 5, 7) } else { q(0, 1) };
        let chain = padded(&steps, padding);
        let rewards = chain.rewards(|&state| Fraction::from(reward(state)))?;
        let total = rewards.with_horizon(horizon).with_discount(Fraction::from(factor.recip()) - 1)?.total()?;
        let reached = &chain.reach_chance_from_each_by(&open, horizon)?[0];

        // One more state, which holds the constant 1, turns the sum of the rewards into an entry of a power.
        let with_reward = |(state, row): (usize, &Vec<Q>)| row.iter().map(|chance| chance * &factor).chain([reward(state)]).collect();
        let constant = (0..=steps.len()).map(|to| q((to == steps.len()).into(), 1)).collect();
        let earning: Matrix = steps.iter().enumerate().map(with_reward).chain([constant]).collect();
        let truths = [&rounded_power(&earning, horizon)[0][steps.len()], &rounded_power(&steps, horizon)[0][open]];
        let slack = q(1, 2).pow(300);
        for (figure, truth) in [&total, reached].into_iter().zip(truths) {
            for places in [3, 12, 40] {
                let bounds = figure.enclosure(places)?;
                prop_assert!(bounds.lower().as_ref() - &slack <= *truth && *truth <= bounds.upper().as_ref() + &slack);
            }
        }
    }

    /// By these turns, most of the chains decay at a steady rate. The levels lie a hair from the cdf.
    #[test]
    fn a_late_quantile_is_the_twins(steps in lopsided_chains(), turn in 40..400_u64, hair in 20..60_i32) {
        let end = steps.len() - 2;
        let cdf = |turn: u64| rounded_power(&steps, turn)[0][end].clone();
        let level = cdf(turn) - q(1, 2).pow(hair);
        prop_assume!(level > q(0, 1));
        let found = padded(&steps, 0).first_passage(&end)?.quantile(&level.clone().into())?.unwrap();
        prop_assert!(cdf(found - 1) < level && level <= cdf(found));
    }

    #[test]
    fn removal_effects_agree_with_a_solve_for_each_state(steps in lopsided_chains()) {
        let target = steps.len() - 2;
        let arriving = naive::hitting(&steps, target)[0].clone();
        for removal in padded(&steps, 0).removal_effects(&target)? {
            let mut without = steps.clone();
            without[removal.state] = (0..steps.len()).map(|to| q((to == removal.state).into(), 1)).collect();
            let without = naive::hitting(&without, target)[0].clone();
            for (figure, truth) in [(&removal.effect, q(1, 1) - &without / &arriving), (&removal.without, without)] {
                let bounds = figure.enclosure(6)?;
                prop_assert!(Q::from(bounds.lower().clone()) <= truth && truth <= Q::from(bounds.upper().clone()));
                prop_assert_eq!(figure.decimal(12)?, naive::decimal(&truth, 12));
            }
        }
    }
}

#[test]
fn the_removal_effects_of_a_dense_chain_cost_one_inverse() {
    const SIZE: u32 = 150;
    let edges = (0..SIZE - 2)
        .flat_map(|from| (0..SIZE).map(move |to| (from, to, (from * 31 + to * to * 17) % 101 + 1)));
    let chain = Chain::from_weighted_edges(0, edges).unwrap();
    let limited =
        chain.clone().with_budget(&ladderchain::Budget::new().with_limit(60_000_000).pooled());
    let removals = limited.removal_effects(&(SIZE - 1)).unwrap();
    let decimals: Vec<String> =
        removals.iter().map(|removal| removal.without.decimal(12).unwrap()).collect();
    for index in [0, 70, 146] {
        let avoiding = chain.avoiding(&removals[index].state).unwrap();
        assert_eq!(
            decimals[index],
            avoiding.reach_chance(&(SIZE - 1)).unwrap().decimal(12).unwrap()
        );
    }
}

/// Checks a chain that passes through stages in order. Each stage is one state, or a cycle of three whose transitions
/// have about this `weight`.
fn check_removal_effects_of_stages(weight: u64) {
    const STATES: u32 = 4_000;
    let mut random = SmallRng::seed_from_u64(1);
    let mut edges = Vec::new();
    for from in 0..STATES {
        let within_stage = [from + 1, from + 1, from.saturating_sub(2), from][from as usize % 4];
        for (to, scale) in [(from, 1), (within_stage, weight), (from + 4, 1), (from + 9, 1)] {
            edges.push((from, to.min(STATES + 1), scale * random.random_range(1..10)));
        }
    }
    let chain = Chain::from_weighted_edges(0, edges).unwrap();
    let limited = chain.clone().with_budget(&Budget::new().with_limit(100_000_000).pooled());
    for removal in limited.removal_effects(&STATES).unwrap().iter().step_by(101) {
        let without = chain.avoiding(&removal.state).unwrap().reach_chance(&STATES).unwrap();
        assert_eq!(removal.without.decimal(12).unwrap(), without.decimal(12).unwrap());
    }
}

#[test]
fn the_removal_effects_of_a_chain_with_small_classes_cost_little() {
    check_removal_effects_of_stages(1);
    check_removal_effects_of_stages(10_u64.pow(14));
}

#[test]
fn a_billion_steps_of_a_large_chain_take_little_work() {
    const STEPS: u64 = 1_000_000_000;
    let rewards = |exits: &[(u32, u64)]| {
        let chain = Chain::from_weighted_edges(0, mixing(500, 5, exits)).unwrap();
        let limited = chain.with_budget(&Budget::new().with_limit(300_000_000));
        limited.rewards(|&state| if state < 500 { state % 7 } else { 0 }).unwrap()
    };
    let absorbed = rewards(&[(999, 1)]);
    let unlimited = absorbed.total().unwrap().decimal(12).unwrap();
    assert_eq!(absorbed.with_horizon(STEPS).total().unwrap().decimal(12).unwrap(), unlimited);

    // The end earns 2 in every step but those before it.
    let slow = Chain::from_weighted_edges(0, mixing(500, 300, &[(999, 1)])).unwrap();
    let slow = slow.with_budget(&Budget::new().with_limit(300_000_000));
    let at_the_end = slow.rewards(|&state| 2 * u32::from(state == 999)).unwrap();
    let expected = (Figure::from(Fraction::from(STEPS)) - slow.length().mean().unwrap()) * 2;
    assert_eq!(at_the_end.with_horizon(STEPS).total().unwrap().decimal(12), expected.decimal(12));

    // A chain that has mixed earns its long-run average in each further step.
    let endless = rewards(&[]);
    let total = |steps: u64| endless.clone().with_horizon(steps).total().unwrap();
    let second_half = total(2 * STEPS) - total(STEPS);
    let expected = endless.per_step().unwrap() * Fraction::from(STEPS);
    assert_eq!(second_half.decimal(12).unwrap(), expected.decimal(12).unwrap());
}

#[test]
fn removal_effects_past_the_limit_leave_most_of_the_budget() {
    let edges = mixing(2_000, 5, &[(9_998, 1), (9_999, 1)]);
    let budget = Budget::new().with_limit(300_000_000).pooled();
    let chain = Chain::from_weighted_edges(0, edges).unwrap().with_budget(&budget);
    let removal = &chain.removal_effects(&9_999).unwrap()[0];
    assert!(matches!(removal.without.decimal(12), Err(ladderchain::Error::TooCostly { .. })));
    assert!(chain.length().variance().unwrap().decimal(12).is_ok());
}

/// The values of all states over a horizon, by plain backward induction with 300 bits after the point.
fn plain_induction(
    edges: &[(u32, u32, u64)],
    rewards: &[i64],
    goal: Option<u32>,
    horizon: u64,
) -> Vec<Q> {
    let one = BigInt::from(1) << 300_usize;
    let mut totals = vec![0_u128; rewards.len()];
    edges.iter().for_each(|&(from, _, weight)| totals[from as usize] += u128::from(weight));
    let mut values = vec![BigInt::ZERO; rewards.len()];
    for step in 0..=horizon {
        let mut sums = vec![BigInt::ZERO; rewards.len()];
        edges
            .iter()
            .for_each(|&(from, to, weight)| sums[from as usize] += &values[to as usize] * weight);
        for state in (0..rewards.len()).filter(|_| step > 0) {
            values[state] = &sums[state] / totals[state] + &one * rewards[state];
        }
        if let Some(goal) = goal {
            values[goal as usize] = one.clone();
        }
    }
    values.into_iter().map(|units| Q::new(units, one.clone())).collect()
}

/// These chains are large enough for leaps. The first two mix quickly, and the last is a slow ring.
#[test]
fn a_horizon_with_leaps_agrees_with_plain_steps() {
    const STATES: u32 = 150;
    let ring = |from: u32| {
        [
            (from, (from + 1) % STATES, 7),
            (from, (from + STATES - 1) % STATES, 6),
            (from, STATES, u64::from(from == 9)),
        ]
    };
    let ring: Vec<_> = (0..STATES).flat_map(ring).filter(|&(.., weight)| weight > 0).collect();
    let slack = q(1, 2).pow(250);
    for mut edges in
        [mixing(STATES, 5, &[(STATES, 1)]), mixing(STATES, 1 << 50, &[(STATES, 1)]), ring]
    {
        edges.push((STATES, STATES, 1));
        let chain = Chain::from_weighted_edges(0, edges.iter().copied()).unwrap();
        let rewards: Vec<i64> =
            (0..=i64::from(STATES)).map(|state| state * state % 1_009 - 400).collect();
        for horizon in [9, 31, 60, 700] {
            let totals = plain_induction(&edges, &rewards, None, horizon);
            let chances = plain_induction(&edges, &vec![0; rewards.len()], Some(STATES), horizon);
            for places in [0, 6, 12, 20] {
                let is_within = |figure: &Figure, truth: &Q| {
                    let bounds = figure.enclosure(places).unwrap();
                    let [lower, upper] = [bounds.lower().as_ref(), bounds.upper().as_ref()];
                    lower - &slack <= *truth
                        && *truth <= upper + &slack
                        && upper - lower < q(1, 10).pow(places as i32)
                };
                let earning = chain.rewards(|&state| rewards[state as usize]).unwrap();
                assert!(is_within(&earning.with_horizon(horizon).total().unwrap(), &totals[0]));
                let each = chain.reach_chance_from_each_by(&STATES, horizon).unwrap();
                for (&state, figure) in chain.states().iter().zip(&each) {
                    assert!(is_within(figure, &chances[state as usize]), "{state} at {horizon}");
                }
            }
        }
    }
}
