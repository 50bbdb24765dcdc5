//! Start distributions, classes, passage times, powers and mixing, against their naive twins.

use ladderchain::nalgebra::DMatrix;
use ladderchain::num_traits::{One, Signed, Zero};
use ladderchain::{Chain, Error, Family, Fraction, Polynomial};
use proptest::prelude::*;

use crate::chains::matrices;
use crate::exact::Exactly;
use crate::fraction;
use crate::naive::{self, Matrix, Q, q};
use crate::races::check;
use crate::random::config;

fn chain_of(steps: &Matrix) -> Chain<usize> {
    let n = steps.len();
    Chain::from_matrix(0..n, &DMatrix::from_fn(n, n, |i, j| Fraction::from(steps[i][j].clone())))
        .unwrap()
}

/// Irreducible chains, which are a cycle through all states with a few more transitions.
fn irreducible() -> impl Strategy<Value = Matrix> {
    prop::collection::vec((1..4_i64, prop::option::of((0..6_usize, 1..4_i64))), 1..7).prop_map(
        |rows| {
            let n = rows.len();
            let row = |(i, &(onward, other)): (usize, &(i64, Option<_>))| {
                let (to, weight) = other.unwrap_or((0, 0));
                let entry = |j: usize| {
                    onward * i64::from(j == (i + 1) % n) + weight * i64::from(j == to % n)
                };
                (0..n).map(|j| q(entry(j), onward + weight)).collect()
            };
            rows.iter().enumerate().map(row).collect()
        },
    )
}

/// The mean steps from `from` until `to` is next entered, with `to` made absorbing.
fn passage(steps: &Matrix, from: usize, to: usize) -> Option<Q> {
    let n = steps.len();
    let mut ending: Matrix =
        steps.iter().chain([&steps[from]]).map(|row| [&row[..], &[q(0, 1)]].concat()).collect();
    ending[to] = (0..=n).map(|j| q((j == to).into(), 1)).collect();
    let moments = naive::moments(&ending, to, 1);
    moments[0][n].is_one().then(|| moments[1][n].clone())
}

/// The same chain with its absorbing states merged into a new last state but one, and with a last state
/// that leads to the start distribution. It takes one step more than the chain does.
fn with_entrance(steps: &Matrix, start: &[Q]) -> Matrix {
    let n = steps.len();
    let merged = |row: &[Q]| {
        let mut merged = vec![Q::zero(); n + 2];
        for (j, probability) in row.iter().enumerate() {
            merged[if steps[j][j].is_one() { n } else { j }] += probability;
        }
        merged
    };
    let end = (0..n + 2).map(|j| q((j == n).into(), 1)).collect();
    steps.iter().map(|row| merged(row)).chain([end, merged(start)]).collect()
}

fn started(steps: &Matrix, weights: &[i64]) -> (Chain<usize>, Vec<Q>) {
    let mut weights = weights[..steps.len()].to_vec();
    weights[steps.len() / 2] += 1;
    let start = weights.iter().map(|&weight| q(weight, weights.iter().sum())).collect();
    (chain_of(steps).with_start_weights(weights.into_iter().enumerate()).unwrap(), start)
}

fn start_weights() -> impl Strategy<Value = Vec<i64>> {
    prop::collection::vec(prop::sample::select(vec![0, 0, 0, 1, 3, 1_000_003]), 9)
}

proptest! {
    #![proptest_config(config(120))]

    #[test]
    fn classes_and_passage_times_equal_their_twins(steps in prop_oneof![matrices(), irreducible()]) {
        let n = steps.len();
        let chain = chain_of(&steps);
        let leads = naive::leads(&steps);
        let class_of = |i: usize| (0..n).filter(|&j| leads[i][j] && leads[j][i]).collect::<Vec<usize>>();
        let firsts: Vec<usize> = (0..n).filter(|&i| class_of(i)[0] == i).collect();
        let classes = chain.communicating_classes();
        prop_assert_eq!((classes.len(), chain.is_irreducible()), (firsts.len(), firsts.len() == 1));
        for (class, first) in classes.iter().zip(firsts) {
            let positions = naive::positions(&steps, first, 2 * n);
            let returns: Vec<usize> = (1..=2 * n).filter(|&time| !positions[time][first].is_zero()).collect();
            let period = (1..=n as u64).rfind(|&period| returns.iter().all(|&time| (time as u64).is_multiple_of(period)));
            prop_assert_eq!(class.states(), class_of(first));
            prop_assert_eq!(class.period(), period.filter(|_| !returns.is_empty()));
            prop_assert_eq!(class.is_closed(), (0..n).all(|j| !leads[first][j] || leads[j][first]));
            prop_assert_eq!(class.stationary_distribution().is_some(), class.is_closed());
            for (state, share) in class.stationary_distribution().into_iter().flatten() {
                check(&share, &passage(&steps, state, state).unwrap().recip())?;
            }
        }
        let times = chain.mean_first_passage_times()?;
        let pairs = || (0..n).flat_map(|from| (0..n).map(move |to| (from, to)));
        // Every decimal is read before any fraction, which would settle them all.
        for (from, to) in pairs() {
            let decimal = times[(from, to)].as_ref().map(|time| time.decimal(9).unwrap());
            prop_assert_eq!(decimal, passage(&steps, from, to).map(|time| naive::decimal(&time, 9)));
        }
        for (from, to) in pairs() {
            prop_assert_eq!(times[(from, to)].as_ref().map(|time| Q::from(time.exact().unwrap())), passage(&steps, from, to));
        }
    }

    #[test]
    fn a_power_equals_its_twin(steps in prop_oneof![matrices(), irreducible()], count in 0..7_usize) {
        let power = chain_of(&steps).power(count as u64)?;
        for from in 0..steps.len() {
            for (to, probability) in naive::positions(&steps, from, count)[count].iter().enumerate() {
                check(&power[(from, to)], probability)?;
            }
        }
    }

    #[test]
    fn mixing_and_kemenys_constant_equal_their_twins(steps in irreducible()) {
        let n = steps.len();
        let chain = chain_of(&steps);
        let stationary: Vec<Q> = (0..n).map(|state| passage(&steps, state, state).unwrap().recip()).collect();
        let kemeny: Q = (0..n - 1).map(|to| &stationary[to] * passage(&steps, n - 1, to).unwrap()).sum();
        check(&chain.kemeny_constant()?, &kemeny)?;
        let time = chain.mixing_time()?;
        prop_assert_eq!(time.is_none(), chain.period()? > 1);
        let Some(time) = time.map(|time| time as usize).filter(|&time| time < 80) else { return Ok(()) };
        let positions: Vec<Matrix> = (0..n).map(|from| naive::positions(&steps, from, time)).collect();
        let distance = |row: &[Q]| row.iter().zip(&stationary).map(|(own, share)| (own - share).abs()).sum::<Q>() / q(2, 1);
        let has_mixed = |time: usize| positions.iter().all(|rows| distance(&rows[time]) <= q(1, 4));
        prop_assert_eq!((0..=time).find(|&time| has_mixed(time)), Some(time));
    }

    #[test]
    fn the_length_from_a_start_distribution_equals_its_twin(steps in matrices(), weights in start_weights()) {
        let n = steps.len();
        let (chain, start) = started(&steps, &weights);
        let entered = with_entrance(&steps, &start);
        let cdf: Vec<Q> = naive::positions(&entered, n + 1, 13)[1..].iter().map(|row| row[n].clone()).collect();
        let pmf: Vec<Q> = (0..cdf.len()).map(|t| &cdf[t] - t.checked_sub(1).map_or(Q::zero(), |t| cdf[t].clone())).collect();
        let length = chain.length();
        prop_assert_eq!(length.minimum()?, cdf.iter().position(|ended| !ended.is_zero()).map(|t| t as u64));
        for t in [0, 1, 4] {
            check(&length.pmf(t as u64)?, &pmf[t])?;
            check(&length.cdf_through(4)?[t], &cdf[t])?;
            check(&length.delayed(2)?.cdf(t as u64 + 2)?, &cdf[t])?;
            if !pmf[t].is_zero() {
                prop_assert_eq!(length.quantile(&cdf[t].clone().into())?, Some(t as u64));
            }
        }
        let greatest = pmf.iter().max().unwrap();
        if *greatest > Q::one() - &cdf[12] {
            prop_assert_eq!(length.modes()?, (0..13).filter(|&t| pmf[t as usize] == *greatest).collect::<Vec<u64>>());
        }
        let (numerator, denominator) = length.generating_function()?;
        for t in 0..13 {
            let term: Q = denominator.iter().take(t + 1).enumerate().map(|(k, factor)| Q::from(factor.clone()) * &pmf[t - k]).sum();
            prop_assert_eq!(term, numerator.get(t).cloned().map_or(Q::zero(), Q::from));
        }
        let [finish, first, second] = [0, 1, 2].map(|order| naive::moments(&entered, n, 2)[order][n + 1].clone());
        check(&length.finish_chance()?, &finish)?;
        if !finish.is_zero() {
            let given = length.given_finish()?;
            let mean = first / &finish;
            check(&given.variance()?, &(second / &finish - &mean * &mean))?;
            check(&given.mean()?, &(mean - Q::one()))?;
        }
    }

    #[test]
    fn each_result_from_a_start_distribution_is_the_average_over_its_states(steps in matrices(), weights in start_weights()) {
        let n = steps.len();
        let (chain, start) = started(&steps, &weights);
        let average = |value: &dyn Fn(usize) -> Q| (0..n).map(|state| &start[state] * value(state)).sum::<Q>();
        let position = |time: usize, to: usize| average(&|from| naive::positions(&steps, from, time)[time][to].clone());
        for (end, probability) in chain.absorption()?.into_iter().chain(chain.reach_chances()?) {
            check(&probability, &average(&|from| naive::hitting(&steps, end)[from].clone()))?;
        }
        for (time, row) in chain.trace(2)?.iter().enumerate() {
            check(&row[n / 2], &position(time, n / 2))?;
        }
        for (state, share) in chain.long_run()? {
            let entering = average(&|from| naive::hitting(&steps, state)[from].clone());
            check(&share, &(entering / passage(&steps, state, state).unwrap()))?;
        }
        for (state, visits) in chain.visits()? {
            let hitting = naive::hitting(&steps, state);
            let leaving = Q::one() - (0..n).map(|next| &steps[state][next] * &hitting[next]).sum::<Q>();
            prop_assert_eq!(visits.is_none(), leaving.is_zero());
            if let Some(visits) = visits {
                check(&visits, &(average(&|from| hitting[from].clone()) / leaving))?;
            }
        }
        let rewards = chain.rewards(|&state| state as u32)?.with_discount(1)?;
        let earned = |time: usize| (0..n).map(|state| position(time, state) * q(state as i64, 1 << time)).sum::<Q>();
        check(&rewards.clone().with_horizon(3).total()?, &(0..3).map(earned).sum())?;
        let halved: Matrix = steps.iter().map(|row| row.iter().map(|probability| probability / q(2, 1)).collect()).collect();
        let totals = naive::totals(&halved, &vec![true; n], &(0..n).map(|state| vec![q(state as i64, 1)]).collect());
        check(&rewards.total()?, &average(&|from| totals[from][0].clone()))?;
    }
}

fn cohort() -> Chain<&'static str> {
    let years = [("well", "well", 3), ("well", "ill", 1), ("ill", "ill", 1), ("ill", "dead", 1)];
    Chain::from_weighted_edges("well", years).unwrap()
}

#[test]
fn a_race_from_a_start_distribution_is_the_average_over_pairs_of_starts() {
    let race = cohort().with_start_weights([("well", 2), ("ill", 1)]).unwrap().race(2).unwrap();
    let starts = [("well", fraction("2/3")), ("ill", fraction("1/3"))];
    let mut truths = [0, 0, 0].map(Fraction::from);
    for ((first, share), (second, other_share)) in
        starts.iter().flat_map(|first| starts.iter().map(move |second| (first, second)))
    {
        let lengths = [first, second].map(|start| cohort().starting_at(start).unwrap().length());
        let pair = ladderchain::Race::new(lengths).unwrap();
        let figures = [
            pair.wins().swap_remove(0),
            pair.turns().moment(2).unwrap(),
            pair.turns().pmf(3).unwrap(),
        ];
        for (truth, figure) in truths.iter_mut().zip(figures) {
            *truth += share * other_share * figure.exact().unwrap();
        }
    }
    let figures =
        [race.wins().swap_remove(0), race.turns().moment(2).unwrap(), race.turns().pmf(3).unwrap()];
    for (figure, truth) in figures.iter().zip(truths) {
        check(figure, &truth.into()).unwrap();
    }
    assert!(cohort().with_start_weights([("well", 2), ("dead", 1)]).unwrap().race(2).is_err());
}

#[test]
fn the_simulator_draws_its_first_states_from_the_start_distribution() {
    let chain =
        cohort().with_start_distribution([("ill", 0.5), ("dead", 0.25), ("well", 0.25)]).unwrap();
    let walks = chain.simulate(20_000, 1).unwrap();
    assert!(walks.mean().unwrap().unwrap().z().abs() < 4.0);
    assert!(walks.histogram()[&0].abs_diff(5_000) < 250);
}

#[test]
fn a_faulty_start_distribution_is_refused() {
    let chain = cohort();
    assert!(matches!(
        chain.with_start_distribution([("well", 0.5), ("ill", 0.4)]),
        Err(Error::StartSum { .. })
    ));
    assert!(matches!(chain.with_start_weights([("well", 0)]), Err(Error::StartSum { .. })));
    assert!(matches!(
        chain.with_start_weights([("well", 2), ("ill", -1)]),
        Err(Error::NegativeChance { .. })
    ));
    assert!(matches!(chain.with_start_weights([("sick", 1)]), Err(Error::UnknownState { .. })));
    assert!(
        chain
            .with_start_distribution(["well", "ill", "dead"].map(|state| (state, 1.0 / 3.0)))
            .is_ok()
    );
    assert!(matches!(chain.mixing_time(), Err(Error::NotIrreducible { .. })));
}

fn two_states(leaving: &str) -> Chain<u8> {
    let leaving = fraction(leaving);
    Chain::from_fn(0, |&state| [(1 - state, leaving.clone()), (state, 1 - &leaving)]).unwrap()
}

#[test]
fn a_distance_of_exactly_a_quarter_has_mixed_and_a_slow_chain_is_squared() {
    // The distance after t steps is (1 - 2a)^t / 2, where a is the probability of leaving.
    assert_eq!(two_states("1/4").mixing_time().unwrap(), Some(1));
    assert_eq!(two_states("0.2499999999999999999999999").mixing_time().unwrap(), Some(2));
    assert_eq!(two_states("1e-12").mixing_time().unwrap(), Some(346_573_590_280));
    let power = two_states("1e-12").power(500_000_000_000).unwrap();
    assert_eq!(power[(0, 0)].decimal(9).unwrap(), "0.683939721");
}

fn ending_with(probability: &str) -> ladderchain::Result<Family<u8>> {
    let ending: Polynomial = probability.parse()?;
    Family::from_fn(0, |&state| {
        if state == 0 { vec![(1, ending.clone()), (0, 1 - &ending)] } else { vec![] }
    })
}

#[test]
fn a_formula_holds_on_the_interval_where_its_probabilities_are_valid() {
    let family = ending_with("3p - 1/2").unwrap();
    let mean = family.mean().unwrap();
    assert_eq!(mean.range().map(|end| end.exact().unwrap()), ["1/6", "1/2"].map(fraction));
    assert_eq!(mean.limits(), [None, Some(1.into())]);
    assert_eq!(format!("{:?}", mean.least().unwrap()), "(1/2, 1)");
    assert_eq!(
        mean.at(&fraction("1/3")).unwrap(),
        family.at(&fraction("1/3")).unwrap().length().mean().exactly().unwrap()
    );
    for outside in ["0.1", "1/6", "0.6"] {
        assert!(mean.at(&fraction(outside)).is_err());
    }
    assert!(matches!(family.at(&fraction("0.6")), Err(Error::NegativeChance { .. })));

    let mean = ending_with("1/2 + p^2").unwrap().mean().unwrap();
    assert_eq!(mean.range()[1].decimal(9).unwrap(), "0.707106781");
    assert_eq!(mean.limit_figures().unwrap()[1].as_ref().unwrap().exact().unwrap(), fraction("1"));
    assert!(
        ending_with("1/2 - p^2").unwrap().mean().unwrap().limit_figures().unwrap()[1].is_none()
    );
}

#[test]
#[cfg(feature = "files")]
fn a_start_distribution_is_read_from_flags_and_paths_and_is_saved() {
    use ladderchain::ChainReader;
    let matrix = ",well,\"ill, at 9:30\",dead\nwell,p,0.98-p,0.02\n\"ill, at 9:30\",0,0.5,0.5\n";
    let read = |reader: ChainReader| {
        reader
            .start("ill, at 9:30:1, well:2, dead:1")
            .read_from("m.csv", matrix.as_bytes())
            .unwrap()
    };
    let chain = read(ChainReader::new().p(fraction("0.9"))).chain().clone();
    let mean = chain.length().mean().exactly().unwrap();
    assert_eq!(mean, fraction("63/10"));
    assert_eq!(
        read(ChainReader::new().formulas(true))
            .family()
            .unwrap()
            .mean()
            .unwrap()
            .at(&fraction("0.9"))
            .unwrap(),
        mean
    );

    let saved = serde_json::to_string(&chain).unwrap();
    let from_file =
        ChainReader::new().read_from("m.json", saved.as_bytes()).unwrap().chain().clone();
    for opened in [serde_json::from_str::<Chain<String>>(&saved).unwrap(), from_file] {
        assert_eq!(opened.start_distribution(), chain.start_distribution());
    }

    let paths = ChainReader::new()
        .sequences(true)
        .read_from("p.txt", "a > c\nb > c\na > b > c".as_bytes())
        .unwrap();
    assert_eq!(format!("{:?}", paths.chain().start_distribution()), r#"[("a", 2/3), ("b", 1/3)]"#);
}

#[test]
#[cfg(feature = "files")]
fn a_chain_with_one_start_is_saved_as_in_the_first_version_of_the_format() {
    let saved = include_str!("../data/saved-chain.json").trim_end();
    let chain: Chain<String> = serde_json::from_str(saved).unwrap();
    assert_eq!(serde_json::to_string(&chain).unwrap(), saved);
    let file = ladderchain::ChainReader::new().read_from("m.json", saved.as_bytes()).unwrap();
    assert_eq!(file.chain().reach_chance("paid").unwrap().exact().unwrap(), fraction("5/8"));
}
