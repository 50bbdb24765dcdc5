//! The designer, and a fair start.

use std::collections::BTreeSet;

use ladderchain::{Board, Budget, Design, Die, EndRule, Error, Fraction, Game, Penalty, Rules};

use crate::{fraction, game};

fn bare(rules: Rules) -> Game {
    game("goal 100", rules)
}

/// Holds a design to its brief, with the mean found afresh.
fn assert_meets(design: &Design, players: usize, mean: &str, within: &str, jumps: usize) {
    let board = design.game.board();
    let squares: BTreeSet<u32> = board.jumps().flat_map(|(from, to)| [from, to]).collect();
    assert!(
        squares.len() == 2 * jumps
            && !squares.contains(&board.start())
            && !squares.contains(&board.goal()),
        "{board}"
    );
    let proved: Fraction = design
        .game
        .race(players)
        .unwrap()
        .turns()
        .mean()
        .unwrap()
        .decimal(20)
        .unwrap()
        .parse()
        .unwrap();
    assert!((proved - fraction(mean)).abs() <= fraction(within), "{board}");
}

#[test]
fn a_board_for_printing_has_its_mean_and_its_jumps_spread_out() {
    for mean in ["30", "37.25", "45"] {
        let design = bare(Rules::new(EndRule::Stay))
            .designer(fraction(mean))
            .ladders(9)
            .snakes(10)
            .run()
            .unwrap();
        assert_meets(&design, 1, mean, "0.01", 19);
        let jumps = design.game.board().jumps();
        assert_eq!(jumps.clone().filter(|(from, to)| from < to).count(), 9);
        assert!(
            jumps.clone().map(|(from, to)| from.abs_diff(to)).collect::<BTreeSet<u32>>().len()
                >= 10
        );
        assert!(jumps.map(|(from, _)| (from - 1) / 10).collect::<BTreeSet<u32>>().len() >= 8);
    }
}

#[test]
fn any_rules_and_players_can_be_designed_for() {
    let streak = Rules::new(EndRule::Bounce).with_again_on([6]).with_streak(2, Penalty::Undo);
    let choice = Rules::new(EndRule::Stay).with_choose([Die::fair(4).unwrap(), Die::default()]);
    let trapping = crate::rules(EndRule::Stay, "2d3");
    let again = Rules::new(EndRule::Stay).with_again_on([6]).with_enter_on([1, 6]);
    for (rules, players, mean) in [
        (streak, 1, "15"),
        (choice, 1, "12"),
        (trapping, 1, "16"),
        (again.clone(), 1, "17"),
        (again, 3, "30"),
    ] {
        let design = game("goal 36\n5:12\nmiss a turn: 20", rules)
            .designer(fraction(mean))
            .jumps(5)
            .players(players)
            .run()
            .unwrap();
        assert_meets(&design, players, mean, "0.01", 6);
    }
}

#[test]
fn a_wall_meets_a_mean_to_twelve_places() {
    let mean = "66.978705007555420778";
    let design = bare(Rules::new(EndRule::Stay))
        .designer(fraction(mean))
        .jumps(10)
        .within(fraction("1e-12"))
        .run()
        .unwrap();
    assert_meets(&design, 1, mean, "1e-12", 10);
}

#[test]
#[cfg_attr(target_family = "wasm", ignore = "there is no thread and no clock")]
fn one_seed_gives_one_board_on_any_threads() {
    let design = |threads: usize, seed: u64| {
        let designer = bare(Rules::new(EndRule::Stay))
            .designer(50)
            .jumps(6)
            .within(fraction("3e-8"))
            .seed(seed);
        rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()
            .unwrap()
            .install(|| designer.run().unwrap().game)
    };
    assert_eq!(design(1, 5), design(3, 5));
    assert_ne!(design(1, 5), design(1, 6));
}

#[test]
fn what_cannot_be_designed_is_refused() {
    let game = bare(Rules::new(EndRule::Stay));
    assert_eq!(
        game.designer(30).jumps(50).run().unwrap_err(),
        Error::NoRoom { jumps: 50, room: 49 }
    );
    let too_long = game.designer(500).ladders(2).run().unwrap_err().to_string();
    assert!(
        too_long.contains("the nearest has the mean 3") && !too_long.contains("work limit"),
        "{too_long}"
    );
    let stop = Budget::new().on_progress(|_| std::ops::ControlFlow::Break(()));
    assert_eq!(
        game.designer(40).jumps(3).within(0.into()).with_budget(&stop).run().unwrap_err(),
        Error::Cancelled
    );
}

#[test]
fn no_placement_of_three_is_fairer() {
    let game = game("goal 12, 2:7, 10:3", Rules::new(EndRule::Stay));
    let furthest = |squares: &[u32]| {
        let wins = game.race_from(squares).unwrap().wins();
        wins.iter()
            .map(|chance| (fraction(&chance.decimal(10).unwrap()) - fraction("1/3")).abs())
            .max()
            .unwrap()
    };
    let squares: Vec<u32> = (0..12).filter(|&square| game.board().jump(square).is_none()).collect();
    let least = squares
        .iter()
        .flat_map(|&second| squares.iter().map(move |&third| [0, second, third]))
        .map(|squares| furthest(&squares))
        .min();
    let start = game.what_if().fair_start(3).unwrap().unwrap();
    assert!(start.is_exhaustive);
    assert_eq!(Some(furthest(&start.squares)), least);
}

#[test]
fn a_search_evens_out_many_seats() {
    let game = Game::new(Board::milton_bradley(), Rules::new(EndRule::Stay)).unwrap();
    let spread = |wins: Vec<ladderchain::Figure>| {
        wins.iter().map(|chance| (chance.float().unwrap() - 1.0 / 6.0).abs()).fold(0.0, f64::max)
    };
    let start = game.what_if().fair_start(6).unwrap().unwrap();
    assert!(!start.is_exhaustive && spread(start.wins) < spread(game.race(6).unwrap().wins()));
}

#[test]
fn every_new_jump_can_be_reached() {
    for seed in 0..4 {
        let even = bare(Rules::new(EndRule::Overshoot).with_die("2,4,6".parse().unwrap()));
        let design = even
            .designer(30)
            .ladders(5)
            .snakes(6)
            .within(fraction("0.1"))
            .seed(seed)
            .run()
            .unwrap();
        assert_meets(&design, 1, "30", "0.1", 11);
        assert!(design.game.board().jumps().all(|(from, to)| from % 2 == 0 && to % 2 == 0));
    }
}
