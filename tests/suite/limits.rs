//! Questions that are too large are answered or refused, never ground at.

use std::ops::ControlFlow;
use std::sync::{Arc, Mutex};

use ladderchain::{
    Board, Budget, Chain, Die, EndRule, Error, Fraction, Game, MatchRules, Race, Rules,
};

use crate::exact::Exactly;
use crate::{family, fraction, game, rules};

/// In progress reports.
const A_TENTH_OF_THE_LIMIT: usize = 240;

/// A budget that counts progress reports, which come at fixed amounts of work.
fn watched() -> (Budget, Arc<Mutex<Vec<f64>>>) {
    let reports = Arc::new(Mutex::new(Vec::new()));
    let log = Arc::clone(&reports);
    let budget = Budget::new().on_progress(move |progress| {
        log.lock().unwrap().push(progress.done);
        ControlFlow::Continue(())
    });
    (budget, reports)
}

/// Five snakes in a row in every six squares.
fn wall() -> Board {
    Board::new(100, (7..100).filter(|square| square % 6 != 0).map(|square| (square, 1))).unwrap()
}

fn refused<T>(result: Result<T, Error>) -> bool {
    matches!(result, Err(Error::TooCostly { .. }))
}

#[test]
fn sizes_past_the_stated_limits_are_refused() {
    let out_of_range = |result: Result<(), Error>| {
        assert!(matches!(result, Err(Error::OutOfRange { .. })), "{result:?}")
    };
    for goal in [0, 250_001] {
        out_of_range(Board::new(goal, []).map(drop));
    }
    for die in ["1000d1000", "101d2", "d10001", "d0", "0d6"] {
        out_of_range(die.parse::<Die>().map(drop));
    }
    out_of_range(Die::from_faces(0..).map(drop));
    out_of_range(family(EndRule::Stay).race(1_000_000).map(drop));
    out_of_range(family(EndRule::Stay).simulation().players(1_000_000).run(1).map(drop));
    out_of_range(
        Game::new(Board::new(250_000, []).unwrap(), rules(EndRule::Stay, "d100")).map(drop),
    );
    assert!(refused(Chain::from_fn(0_u64, |n| [(n + 1, 1)])));
    assert!(
        Game::new(Board::new(250_000, []).unwrap(), Rules::new(EndRule::Stay)).is_ok()
            && "100d100".parse::<Die>().is_ok()
    );
}

#[test]
fn astronomical_work_is_refused_before_it_begins() {
    let (budget, reports) = watched();
    let game = family(EndRule::Overshoot);
    let (chain, six) =
        (game.chain().unwrap().with_budget(&budget), game.race(6).unwrap().with_budget(&budget));
    let length = chain.length();
    assert!(
        refused(length.pmf(1_000_000_000).exactly())
            && refused(length.cdf(u64::MAX).exactly())
            && refused(length.pmf_through(1_000_000_000).exactly())
            && refused(chain.after(u64::MAX).exactly())
    );
    assert!(
        refused(six.wins()[0].exact())
            && refused(six.wins()[0].decimal(500_000))
            && refused(six.turns().pmf(u64::MAX).exactly())
    );
    assert!(refused(
        game.race(2).unwrap().match_of(MatchRules::best_of(9_999).unwrap()).unwrap().wins()[0]
            .exact()
    ));
    assert!(reports.lock().unwrap().len() < 30);
}

#[test]
fn an_astronomical_mean_is_answered_and_its_median_refused() {
    let (budget, reports) = watched();
    let tiny = fraction("1e-130");
    let length = Chain::from_edges(0, [(0, 1, tiny.clone()), (0, 0, fraction("1") - &tiny)])
        .unwrap()
        .with_budget(&budget)
        .length();
    assert_eq!(length.mean().exactly().unwrap(), fraction("1e130"));
    assert!(refused(length.median()));
    assert_eq!(length.modes(), Ok(vec![1]));
    assert_eq!(length.quantile(&tiny), Ok(Some(1)));
    assert_eq!(
        Race::new([length.clone(), length]).unwrap().wins()[0].decimal(12).unwrap(),
        "0.500000000000"
    );

    let wall = Game::new(wall(), Rules::new(EndRule::Overshoot))
        .unwrap()
        .length()
        .unwrap()
        .with_budget(&budget);
    // With the delay it has too many states for repeated squaring.
    assert!(
        wall.mean().exactly().unwrap() > fraction("1e11")
            && refused(wall.delayed(200).unwrap().median())
    );
    assert!(reports.lock().unwrap().len() < 3 * A_TENTH_OF_THE_LIMIT);
}

/// Its pmf rises by a few last places a turn. A search that went over all its contenders on each
/// turn would take many minutes to reach the limit.
#[test]
fn modes_on_a_plateau_are_refused_at_the_limit() {
    let stage = |state: u32| [(state, state - state % 3, u32::MAX), (state, state + 1, 1)];
    let length = Chain::from_weighted_edges(0, (0..6).flat_map(stage)).unwrap().length();
    assert!(refused(length.modes()));
}

#[test]
fn a_rare_slow_branch_is_refused_once_progress_stalls() {
    let (budget, reports) = watched();
    let edges = [(0, 2, "0.999999"), (0, 1, "0.000001"), (1, 1, "0.9999999999"), (1, 2, "1e-10")]
        .map(|(from, to, chance)| (from, to, fraction(chance)));
    let length = Chain::from_edges(0, edges).unwrap().with_budget(&budget).length();
    // With the delay it has too many states for repeated squaring.
    let length = length.delayed(200).unwrap();
    assert_eq!(length.median(), Ok(Some(201)));
    assert!(refused(length.quantile(&fraction("0.9999999"))));
    assert!(reports.lock().unwrap().len() < A_TENTH_OF_THE_LIMIT);
}

#[test]
fn a_rare_slow_branch_does_not_block_a_quantile_that_comes_before_it() {
    let edges = [
        (0, 0, "0.99999"),
        (0, 1, "1e-11"),
        (0, 2, "0.00000999999"),
        (1, 1, "0.9999999999999999"),
        (1, 2, "1e-16"),
    ];
    let length = Chain::from_edges(0, edges.map(|(from, to, chance)| (from, to, fraction(chance))))
        .unwrap()
        .length();
    assert!(length.mean().exactly().unwrap() > fraction("1e9"));
    assert_eq!(length.median(), Ok(Some(69_315)));
}

#[test]
fn a_raised_limit_gives_the_answer_with_progress_on_the_way() {
    let (budget, reports) = watched();
    let race = game("goal 60\n58 3\n5 17\n20 9", rules(EndRule::Bounce, "d6")).race(3).unwrap();
    assert!(refused(
        race.clone().with_budget(&Budget::new().with_limit(1_000_000)).wins()[0].exact()
    ));
    assert!(race.with_budget(&budget).wins()[0].exact().unwrap().digits() > 1_000);
    let reports = reports.lock().unwrap();
    assert!(reports.len() > 1 && reports.is_sorted());
    assert!(0.0 < reports[0] && reports[0] < reports[reports.len() - 1]);
}

#[test]
fn progress_never_falls_back_from_one_stage_to_the_next_and_nears_its_end() {
    let (budget, reports) = watched();
    let board = Board::new(6_000, (2..600).map(|tens| (10 * tens, 10 * tens - 17))).unwrap();
    let game = Game::new(board, Rules::new(EndRule::Bounce)).unwrap();
    assert!(
        game.length().unwrap().with_budget(&budget).variance().exactly().unwrap().digits() > 1_000
    );
    let reports = reports.lock().unwrap();
    assert!(reports.len() > 20 && reports.is_sorted(), "{reports:?}");
    assert!(reports[0] < 0.2 && (0.6..=1.0).contains(&reports[reports.len() - 1]), "{reports:?}");
}

#[test]
fn the_quantiles_of_a_slow_geometric_length_are_found_together() {
    // The least t with (1 - 1/25000)^t <= 1 - level.
    let length =
        game("goal 1", rules(EndRule::Overshoot, "0:24999/25000,1:1/25000")).length().unwrap();
    let levels = ["0.025", "0.25", "0.5", "0.75", "0.9", "0.975"].map(fraction);
    let expected = levels
        .clone()
        .map(|level| Some(((1.0 - level.to_f64()).ln() / (-4e-5_f64).ln_1p()).ceil() as u64));
    assert_eq!(length.quantiles(&levels).unwrap(), expected);
}

#[test]
fn a_quantile_beyond_a_plateau_is_found() {
    // Half of all games end at once, and the others only after a queue of 300 states.
    let chain = Chain::from_fn(0, |&state| match state {
        0 => vec![(1, fraction("1/2")), (301, fraction("1/2"))],
        301 => vec![],
        _ => vec![(state, fraction("99/100")), (state + 1, fraction("1/100"))],
    });
    let turn = chain.unwrap().length().quantile(&fraction("3/4")).unwrap().unwrap();
    assert!((29_900..30_000).contains(&turn), "{turn}");
}

#[cfg(feature = "parallel")]
#[test]
#[cfg_attr(target_family = "wasm", ignore = "there is no thread and no clock")]
fn a_refusal_is_the_same_on_any_number_of_threads() {
    let what_if = family(EndRule::Overshoot).what_if();
    let pools = [1, 2, 5]
        .map(|threads| rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap());
    let ask = |limit: u64| {
        let what_if = what_if.clone().with_budget(&Budget::new().with_limit(limit));
        what_if.without_each_jump().map(|changes| changes.len())
    };
    let (mut too_low, mut enough) = (1, Budget::DEFAULT_LIMIT);
    while enough - too_low > 1 {
        let middle = too_low.midpoint(enough);
        if pools[0].install(|| ask(middle)).is_ok() { enough = middle } else { too_low = middle }
    }
    for limit in [too_low * 9 / 10, too_low, enough] {
        let on_one_thread = pools[0].install(|| ask(limit));
        for pool in pools.iter().cycle().take(30) {
            assert_eq!(pool.install(|| ask(limit)), on_one_thread);
        }
    }
}

#[test]
fn a_budget_that_is_raised_for_a_refusal_lets_the_question_through() {
    let mut budget = Budget::new().with_limit(100_000).with_memory_limit(10_000);
    let ask =
        |budget: &Budget| family(EndRule::Stay).with_budget(budget).race(2)?.wins()[0].exact();
    let mut raises = 0;
    while let Err(refusal) = ask(&budget) {
        budget = budget.raised_for(&refusal).unwrap();
        raises += 1;
    }
    assert!((1..10).contains(&raises), "{raises}");
    let hopeless = family(EndRule::Stay).length().unwrap().pmf(u64::MAX).exactly().unwrap_err();
    assert!(budget.raised_for(&hopeless).is_none());
}

#[test]
#[cfg(not(target_family = "wasm"))]
fn a_timeout_ends_long_work() {
    use std::time::Duration;
    let budget = Budget::new().with_timeout(Duration::ZERO);
    let race = family(EndRule::Bounce).race(4).unwrap().with_budget(&budget);
    assert_eq!(race.wins()[0].decimal(300), Err(Error::TimedOut { timeout: Duration::ZERO }));
}

#[test]
fn questions_under_a_pooled_budget_share_one_limit() {
    let answered = |budget: Budget| {
        let ask = || family(EndRule::Stay).with_budget(&budget).length()?.mean()?.decimal(12);
        (0..200).take_while(|_| ask().is_ok()).count()
    };
    let budget = Budget::new().with_limit(1_000_000);
    assert_eq!(answered(budget.clone()), 200);
    assert!((1..200).contains(&answered(budget.pooled())));
}

#[test]
fn building_a_chain_is_held_to_the_memory_limit() {
    let game =
        Game::new(Board::new(250_000, []).unwrap(), rules(EndRule::Overshoot, "d80")).unwrap();
    let budget = Budget::new().with_memory_limit(100_000_000);
    let message = game.with_budget(&budget).chain().unwrap_err().to_string();
    assert!(message.ends_with("MB of memory or more, past the limit of 100 MB"), "{message}");
}

#[test]
fn building_a_chain_is_under_the_games_budget() {
    let board = Board::new(400, (1..40).map(|tens| (10 * tens, 10 * tens - 7))).unwrap();
    let game = Game::new(board, Rules::new(EndRule::Bounce).with_again_on([6])).unwrap();
    assert!(refused(game.clone().with_budget(&Budget::new().with_limit(100_000)).chain()));
    let stop = Budget::new().on_progress(|_| ControlFlow::Break(()));
    assert_eq!(game.clone().with_budget(&stop).chain().unwrap_err(), Error::Cancelled);
    assert!(game.chain().is_ok());
}

#[test]
fn a_matrix_is_factored_once_for_all_questions() {
    let least_limit = |is_solved: bool| {
        let is_enough = |limit: &u64| {
            let chain = family(EndRule::Bounce).chain().unwrap();
            if is_solved {
                chain.length().mean().exactly().unwrap();
            }
            chain
                .with_budget(&Budget::new().with_limit(*limit))
                .total_reward(|_| 2)
                .exactly()
                .is_ok()
        };
        Vec::from_iter((1..2_000).map(|thousands| thousands * 1_000))
            .partition_point(|limit| !is_enough(limit))
    };
    assert!(least_limit(true) < least_limit(false));
}

#[test]
fn long_work_can_be_cancelled() {
    let (game, stop) =
        (family(EndRule::Bounce), Budget::new().on_progress(|_| ControlFlow::Break(())));
    assert_eq!(
        game.race(4).unwrap().with_budget(&stop).wins()[0].decimal(300),
        Err(Error::Cancelled)
    );
    assert_eq!(game.what_if().with_budget(&stop).new_jumps().unwrap_err(), Error::Cancelled);
    assert_eq!(game.simulation().with_budget(&stop).run(u64::MAX), Err(Error::Cancelled));
}

#[test]
fn games_that_spin_to_the_cap_are_forecast_so_and_report_progress_often() {
    let simulation = |rules: Rules| Game::new(wall(), rules).unwrap().simulation().players(2);
    let (plain, again) = (Rules::new(EndRule::Stay), Rules::new(EndRule::Stay).with_again_on([1]));
    assert_eq!(simulation(plain).cap(980).work_per_game(), Ok(1_000.0));
    assert!(simulation(again.clone()).cap(980).work_per_game().unwrap() > 30_000.0);

    let (budget, reports) = watched();
    assert_eq!(simulation(again).cap(5).with_budget(&budget).run(1_024).unwrap().cut_off(), 1_024);
    // A report that another thread has overtaken is dropped.
    assert!((32..=64).contains(&reports.lock().unwrap().len()));
}

#[test]
#[cfg_attr(target_family = "wasm", ignore = "there is no thread and no clock")]
fn a_long_chain_needs_no_deep_stack() {
    let work = || {
        let chain =
            Chain::from_fn(0, |&n| (n < 200_000).then(|| (n + 1, Fraction::from(1)))).unwrap();
        assert_eq!(
            (chain.length().mean().exactly(), chain.length().minimum()),
            (Ok(200_000.into()), Ok(Some(200_000)))
        );
        assert_eq!(chain.absorption().exactly(), Ok(vec![(200_000, 1.into())]));
    };
    std::thread::Builder::new().stack_size(256 << 10).spawn(work).unwrap().join().unwrap();
}
