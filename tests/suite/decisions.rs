//! The optimal values of decision processes, against a twin that tries every policy.

use ladderchain::{Budget, Choices, Error, Figure, Fraction, Objective, Optimum};
use num_traits::{One, Signed, Zero};
use proptest::prelude::*;

use crate::fraction;
use crate::naive::{self, Matrix, Q, q};
use crate::random::config;

#[derive(Clone, Debug)]
pub struct Action {
    /// A weight for each state.
    pub weights: Vec<i64>,
    pub reward: i64,
}

/// The actions of each state but the last two, which are the target and a dead end.
pub type Model = Vec<Vec<Action>>;

/// Small processes with many ties, and many loops that earn nothing.
pub fn models(least_reward: i64) -> impl Strategy<Value = Model> {
    (1..5_usize).prop_flat_map(move |open| {
        let next = prop_oneof![6 => 0..open, 3 => Just(open), 1 => Just(open + 1)];
        let reward = prop_oneof![Just(0), least_reward..4];
        let action = (prop::collection::vec((next, 1..3_i64), 1..3), reward).prop_map(
            move |(steps, reward)| {
                let mut weights = vec![0; open + 2];
                steps.into_iter().for_each(|(next, weight)| weights[next] += weight);
                Action { weights, reward }
            },
        );
        prop::collection::vec(prop::collection::vec(action, 1..4), open)
    })
}

impl Action {
    fn row(&self) -> Vec<Q> {
        self.weights.iter().map(|&weight| q(weight, self.weights.iter().sum())).collect()
    }
}

pub fn process(model: &Model) -> Choices<usize, usize> {
    let steps =
        |action: &Action| Vec::from_iter(action.row().into_iter().map(Fraction::from).enumerate());
    Choices::from_fn(0, |&state| {
        Vec::from_iter(model.get(state).into_iter().flatten().map(steps).enumerate())
    })
    .unwrap()
}

/// The probability of the target, or the total of a third of each reward.
pub fn objective(model: &Model, is_probability: bool) -> Objective<usize, usize> {
    let is_target = |&state: &usize| state == model.len();
    if is_probability {
        return process(model).probability(is_target).unwrap();
    }
    let reward =
        |&state: &usize, &action: &usize| Fraction::from(q(model[state][action].reward, 3));
    process(model).action_rewards(reward).unwrap().until(is_target).unwrap()
}

pub fn optimum<S: Clone + Eq + std::hash::Hash + std::fmt::Debug, A: std::fmt::Debug>(
    objective: Objective<S, A>,
    maximizes: bool,
) -> Optimum<S, A> {
    if maximizes { objective.maximize() } else { objective.minimize() }
}

/// Every way to give each state one of its number of actions.
pub fn policies(counts: &[usize]) -> Vec<Vec<usize>> {
    let mut policies = vec![Vec::new()];
    for &count in counts {
        let longer = |head: &Vec<usize>| {
            Vec::from_iter((0..count).map(|action| [&head[..], &[action]].concat()))
        };
        policies = policies.iter().flat_map(longer).collect();
    }
    policies
}

fn matrix(model: &Model, policy: &[usize]) -> Matrix {
    let size = model.len() + 2;
    let row = |state: usize| match model.get(state) {
        Some(actions) => actions[policy[state]].row(),
        None => (0..size).map(|next| q((next == state).into(), 1)).collect(),
    };
    (0..size).map(row).collect()
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Worth {
    Finite(Q),
    Infinite,
}

/// The worth of a policy from state 0. A `factor` of less than 1 discounts the rewards.
fn worth(model: &Model, policy: &[usize], is_probability: bool, factor: &Q) -> Worth {
    let steps = matrix(model, policy);
    let chances = naive::hitting(&steps, model.len());
    if is_probability {
        return Worth::Finite(chances[0].clone());
    }
    if factor.is_one() && !chances[0].is_one() {
        return Worth::Infinite;
    }
    let is_open =
        |state: usize| state < model.len() && (!factor.is_one() || chances[state].is_one());
    let open: Vec<bool> = (0..steps.len()).map(is_open).collect();
    let reward = |state: usize| {
        vec![model.get(state).map_or(Q::zero(), |own| q(own[policy[state]].reward, 3))]
    };
    let discounted: Matrix =
        steps.iter().map(|row| row.iter().map(|chance| chance * factor).collect()).collect();
    Worth::Finite(
        naive::totals(&discounted, &open, &(0..steps.len()).map(reward).collect())[0][0].clone(),
    )
}

fn best<T: Ord>(values: impl Iterator<Item = T>, maximizes: bool) -> T {
    if maximizes { values.max() } else { values.min() }.unwrap()
}

/// Checks the decimals before the fraction is known, so that they come from the certified bounds.
fn assert_is(figure: &Figure, truth: &Q) {
    for places in [12, 45] {
        assert_eq!(figure.decimal(places).unwrap(), naive::decimal(truth, places));
    }
    assert_eq!(Q::from(figure.exact().unwrap()), *truth);
}

/// Checks the value and the policy of a process or a game against every pair of policies.
fn check(
    model: &Model,
    is_probability: bool,
    maximizes: bool,
    is_discounted: bool,
    is_opponent: [bool; 6],
) {
    let factor = if is_discounted { q(9, 10) } else { q(1, 1) };
    let mut objective = objective(model, is_probability).against(|&state| is_opponent[state]);
    if is_discounted {
        objective = objective.with_discount(fraction("1/9")).unwrap();
    }
    let optimum = optimum(objective, maximizes);
    let all = policies(&model.iter().map(Vec::len).collect::<Vec<usize>>());
    let worths: Vec<Worth> =
        all.iter().map(|policy| worth(model, policy, is_probability, &factor)).collect();
    // What one side gets with its part of a policy, against the best reply.
    let assured = |own: &[usize], by_opponent: bool| {
        let keeps = |other: &[usize]| {
            (0..own.len())
                .all(|state| is_opponent[state] != by_opponent || other[state] == own[state])
        };
        let replies =
            all.iter().zip(&worths).filter(|(other, _)| keeps(other)).map(|(_, worth)| worth);
        best(replies, maximizes == by_opponent).clone()
    };

    let reached = process(model).states().to_vec();
    let mut rewards =
        reached.iter().filter_map(|&state| model.get(state)).flatten().map(|action| action.reward);
    if !is_probability && rewards.any(i64::is_negative) && worths.contains(&Worth::Infinite) {
        return assert!(matches!(optimum.value(), Err(Error::Undefined(_))));
    }
    let truth = best(all.iter().map(|policy| assured(policy, false)), maximizes);
    let Worth::Finite(value) = &truth else {
        return assert!(
            matches!(optimum.value(), Err(Error::InfiniteOptimum { .. }))
                && optimum.policy().is_err()
        );
    };
    assert_is(&optimum.value().unwrap(), value);

    let best = match optimum.policy() {
        Err(Error::NoStrategy { .. }) if is_probability && maximizes && !value.is_positive() => {
            return;
        }
        best => best.unwrap(),
    };
    // A state whose total is infinite has no action, so the policy must be optimal with some actions in those states.
    let completions: Vec<&Vec<usize>> = all
        .iter()
        .filter(|policy| best.choices().all(|(&state, &action)| policy[state] == action))
        .collect();
    if is_probability || is_discounted {
        let open = reached.iter().filter(|&&state| state < model.len());
        assert_eq!(best.choices().count(), open.count());
    }
    assert!(best.choices().any(|(&state, _)| state == 0));
    for by_opponent in [false, true] {
        assert!(completions.iter().any(|policy| assured(policy, by_opponent) == truth));
    }
}

/// The value of a state with some steps to go, and its first optimal action, by plain recursion.
fn induction(
    model: &Model,
    state: usize,
    steps: u64,
    is_probability: bool,
    maximizes: &[bool],
    factor: &Q,
) -> (Q, usize) {
    if state >= model.len() || steps == 0 {
        return (q((is_probability && state == model.len()).into(), 1), 0);
    }
    let worth = |action: &Action| {
        let nexts = action.row().into_iter().enumerate().filter(|(_, chance)| !chance.is_zero());
        let later = nexts.map(|(next, chance)| {
            chance * induction(model, next, steps - 1, is_probability, maximizes, factor).0
        });
        later.sum::<Q>() * factor + if is_probability { Q::zero() } else { q(action.reward, 3) }
    };
    let worths: Vec<Q> = model[state].iter().map(worth).collect();
    let value = best(worths.iter(), maximizes[state]);
    (value.clone(), worths.iter().position(|worth| worth == value).unwrap())
}

proptest! {
    #![proptest_config(config(400))]

    #[test]
    fn no_policy_has_a_better_probability_or_total(model in models(0)) {
        for maximizes in [false, true] {
            check(&model, true, maximizes, false, [false; 6]);
            check(&model, false, maximizes, false, [false; 6]);
        }
    }

    #[test]
    fn negative_rewards_need_a_discount_or_every_policy_to_arrive(model in models(-3), maximizes: bool, is_opponent: [bool; 6]) {
        for is_discounted in [false, true] {
            check(&model, false, maximizes, is_discounted, [false; 6]);
            check(&model, false, maximizes, is_discounted, is_opponent);
        }
    }

    #[test]
    fn neither_side_of_a_game_gains_by_another_policy(model in models(0), maximizes: bool, is_opponent: [bool; 6]) {
        check(&model, true, maximizes, false, is_opponent);
        check(&model, false, maximizes, false, is_opponent);
    }

    #[test]
    fn a_horizon_agrees_with_plain_recursion(
        model in models(-3),
        steps in 0..4_u64,
        is_probability: bool,
        maximizes: bool,
        is_opponent: [bool; 6],
        rate in prop::sample::select(vec!["0", "1/4", "-1/2"]),
    ) {
        let mut objective = objective(&model, is_probability).against(|&state| is_opponent[state]).with_horizon(steps);
        let mut factor = q(1, 1);
        if !is_probability {
            objective = objective.with_discount(fraction(rate))?;
            factor = (1 / (1 + fraction(rate))).into();
        }
        let optimum = optimum(objective, maximizes);
        let sides = is_opponent.map(|is_opponent| is_opponent != maximizes);
        let truth = |state: usize| induction(&model, state, steps, is_probability, &sides, &factor);
        assert_is(&optimum.value()?, &truth(0).0);
        let choices = optimum.choices_with(steps)?;
        prop_assert_eq!(choices.is_empty(), steps == 0);
        for (&state, &action) in choices {
            prop_assert_eq!(action, truth(state).1);
        }
    }
}

/// A walk on the squares 0 to `last`. In each inner square the player takes a fair step, or one that goes up with the
/// probability `up`, or visits a side room at no risk.
fn walk(last: i32, start: i32, up: &str) -> Choices<i32, &'static str> {
    let step = |square: i32, up: Fraction| vec![(square + 1, up.clone()), (square - 1, 1 - up)];
    let actions = |&square: &i32| match square {
        _ if square < 0 => vec![("back", vec![(-square, 1.into())])],
        _ if square == 0 || square == last => vec![],
        _ => vec![
            ("room", vec![(-square, 1.into())]),
            ("fair", step(square, fraction("1/2"))),
            ("bent", step(square, fraction(up))),
        ],
    };
    Choices::from_fn(start, actions).unwrap()
}

#[test]
fn a_long_walk_among_free_loops_has_the_fair_probability() {
    let best = walk(900, 300, "49/100").probability(&900).unwrap().maximize();
    assert_is(&best.value().unwrap(), &q(1, 3));
    assert_eq!(best.policy().unwrap().choice(&450).unwrap(), Some(&"fair"));
}

#[test]
fn an_action_that_is_better_by_less_than_floats_can_see_is_found() {
    // With a step that goes up r times as often as down, the walk from 1 reaches 3 with probability r²/(r² + r + 1).
    let up = Q::from(fraction("1/2") + fraction("1e-30"));
    let ratio = &up / (q(1, 1) - &up);
    let best = walk(3, 1, &up.to_string()).probability(&3).unwrap().maximize();
    assert_is(&best.value().unwrap(), &(&ratio * &ratio / (&ratio * &ratio + &ratio + q(1, 1))));
    assert_eq!(best.policy().unwrap().choice(&1).unwrap(), Some(&"bent"));
}

#[test]
fn a_process_too_slow_for_floats_still_has_its_value() {
    // Each of 80 steps succeeds with probability 1/2 or 1/3, and a failure returns to the start.
    let attempt =
        |step: u32, chance: &str| vec![(step + 1, fraction(chance)), (0, 1 - fraction(chance))];
    let actions = |&step: &u32| {
        if step == 80 { vec![] } else { vec![(1, attempt(step, "1/3")), (2, attempt(step, "1/2"))] }
    };
    let steps = Choices::from_fn(0, actions).unwrap().steps(&80).unwrap();
    assert_is(&steps.clone().minimize().value().unwrap(), &(q(2, 1).pow(81) - q(2, 1)));
    assert_is(&steps.maximize().value().unwrap(), &((q(3, 1).pow(81) - q(3, 1)) / q(2, 1)));
}

#[test]
fn a_value_does_not_wait_for_a_tie_that_needs_long_fractions() {
    // Two different copies of one stiff walk tie exactly, since the second takes a detour on every step.
    let actions = |&(copy, square, is_resting): &(u8, u64, bool)| {
        let up = Fraction::new(square * square % 1009 + 500, 2003).unwrap();
        let to = |square: u64| (copy, square, copy == 2);
        match (copy, square) {
            (0, _) => {
                vec![(1, vec![((1, 1, false), 1.into())]), (2, vec![((2, 1, false), 1.into())])]
            }
            _ if is_resting => vec![(0, vec![((copy, square, false), 1.into())])],
            (_, 0 | 3_000) => vec![],
            _ => vec![(0, vec![(to(square + 1), up.clone()), (to(square * 7 % 3_001), 1 - up)])],
        }
    };
    let process = Choices::from_fn((0, 0, false), actions)
        .unwrap()
        .with_budget(&Budget::new().with_limit(300_000_000));
    let best =
        process.steps(|&(_, square, _): &(u8, u64, bool)| square == 3_000).unwrap().minimize();
    assert!(best.value().unwrap().decimal(12).is_ok());
    let best =
        process.action_rewards(|&(_, _, is_resting), _| u8::from(!is_resting)).unwrap().minimize();
    assert!(best.value().unwrap().decimal(12).is_ok());
    assert!(matches!(best.policy(), Err(Error::TooCostly { .. })));
}

#[test]
fn an_end_that_keeps_earning_is_not_taken_for_a_target() {
    let rewards = walk(2, 1, "1/3").rewards(|&square| square.max(0)).unwrap();
    assert!(
        matches!(rewards.clone().minimize().value(), Err(Error::EndlessReward { state }) if state == "2")
    );
    assert_eq!(
        rewards.clone().until(&[0, 2]).unwrap().minimize().value().unwrap().to_string(),
        "1"
    );
    // The first step earns 1, and the second earns 2 with probability 1/2.
    assert_eq!(rewards.with_horizon(2).maximize().value().unwrap().to_string(), "2");
}

#[cfg(feature = "report")]
mod files {
    use ladderchain::{ChainReader, Format, Report, Result, Section};
    use serde_json::Value;

    const TABLE: &str = "from,action,to,probability,cost\n\
        a,wait,b,1,0\na,go,won,1/4,$2\na,go,a,1/2,$3\na,go,won,1/4,$4\nb,wait,a,1,0\nb,go,won,1,\"$1,020.50\"\n";
    const DRN: &str = "@type: MDP\n@reward_models\ncost time \n@nr_states\n3\n@nr_choices\n5\n@model\n\
        state 0 [0, 1]\n action wait [0, 0]\n  1 : 1\n action go [20, 0]\n  2 : 1\n\
        state 1 [1, 1] init\n action go [0, 0]\n  0 : 1\n action go [2, 0]\n  1 : 0.5\n  2 : 1/2\n\
        state 2 [5, 5] won\n action 0 [0, 0]\n  2 : 1\n";

    fn report(name: &str, text: &str, aim: &str) -> Result<Report> {
        let reader = ChainReader::new().with_flag("aim", &[aim])?.to(["won"]);
        Report::of_decision_file(&reader.read_decisions_from(name, text.as_bytes())?)
    }

    fn json(report: Report) -> Value {
        serde_json::from_str(&report.render(Format::Json).unwrap()).unwrap()
    }

    #[test]
    fn the_chain_under_the_policy_earns_the_optimal_value() {
        for (name, text, start, action) in
            [("m.csv", TABLE, "a", "go"), ("m.drn", DRN, "1", "go (1)")]
        {
            let report = report(name, text, "MIN: Cost").unwrap();
            let plain = json(report.clone());
            assert_eq!(plain["optimum"]["value"]["exact"], "6");
            assert_eq!(plain["rewards"]["cost"]["total"]["exact"], "6");
            assert_eq!(plain["strategy"]["choices"][start], action);
            let discounted = json(report.discount("1/10".parse().unwrap()));
            assert_eq!(discounted["optimum"]["value"], discounted["rewards"]["cost"]["total"]);
            assert_ne!(discounted["optimum"]["value"], plain["optimum"]["value"]);
        }
    }

    #[test]
    fn a_horizon_gives_the_first_action_and_refuses_a_fixed_policy() {
        let report = report("m.csv", TABLE, "max:cost").unwrap();
        let first_action =
            |steps: u64| json(report.clone().horizon(steps))["strategy"]["choices"]["a"].clone();
        assert_eq!([first_action(1), first_action(2)], ["go", "wait"]);
        let refusal = report.horizon(2).only([Section::Length]).render(Format::Text).unwrap_err();
        assert!(refusal.to_string().contains("fixed policy"));
    }

    #[test]
    fn an_infinite_optimum_is_said_to_be_so() {
        let report = report("m.csv", TABLE, "slowest").unwrap();
        assert!(json(report.clone())["optimum"]["value"].is_null());
        assert!(
            report.sentences().unwrap()[0]
                .contains("number of steps until won is reached is infinite")
        );
        assert!(
            report
                .only([Section::Strategy])
                .render(Format::Text)
                .unwrap_err()
                .to_string()
                .contains("infinite")
        );
    }

    #[test]
    fn a_state_to_avoid_or_a_chosen_loop_is_not_called_an_end() {
        let table = "from,action,to,p,cost\na,wait,a,1,0\na,go,won,1/2,5\na,go,x,1/4,5\na,go,y,1/4,5\nx,back,a,1,0\ny,back,a,1,0\n";
        let report = |reader: ChainReader| {
            Report::of_decision_file(
                &reader.read_decisions_from("m.csv", table.as_bytes()).unwrap(),
            )
            .unwrap()
        };
        let avoiding =
            report(ChainReader::new().aim(ladderchain::Aim::Likeliest).to(["won"]).avoid(["x,y"]));
        let text = avoiding.sentences().unwrap().join(" ");
        assert!(text.contains("without entering x or y") && !text.contains("for good"), "{text}");
        let waiting = report(ChainReader::new().minimize("cost")).discount("1/10".parse().unwrap());
        assert!(waiting.sentences().unwrap().join(" ").contains("never ends"));
    }

    #[test]
    fn a_faulty_file_names_its_fault() {
        for (name, text, aim, fault) in [
            ("m.csv", TABLE.into(), "min:price", "no reward `price`, only `cost`"),
            ("m.csv", TABLE.into(), "min:", "min:REWARD"),
            ("m.csv", TABLE.replace("$3", "three"), "fastest", "line 4"),
            ("m.csv", TABLE.replace("$3", "€3"), "fastest", "€"),
            ("m.drn", DRN.replace("0.5", "0.4"), "fastest", "1 under go (1)"),
            ("m.drn", DRN.replace("\n5\n", "\n6\n"), "fastest", "promises 6 choices"),
            (
                "m.drn",
                DRN.replace(" action 0 [0, 0]\n  2 : 1\n", ""),
                "fastest",
                "state 2 has no action",
            ),
            ("m.drn", DRN.replace("MDP", "DTMC"), "fastest", "several actions"),
        ] {
            let message = report(name, &text, aim).unwrap_err().to_string();
            assert!(message.contains(fault), "{message}");
        }
        let counts = "from,action,to,count\na,bus,won,3\na,Bus,a,1\n";
        let refusal = ChainReader::new()
            .normalize(true)
            .read_decisions_from("m.csv", counts.as_bytes())
            .unwrap_err();
        assert!(refusal.to_string().contains("could be one action"));
        assert!(
            ChainReader::new()
                .read_from("m.drn", DRN.as_bytes())
                .unwrap_err()
                .to_string()
                .contains("`aim`")
        );
    }
}
