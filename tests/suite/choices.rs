//! Best play, against a twin that tries every strategy.

use ladderchain::{
    Board, Choice, Choices, Die, EndRule, Error, Fraction, Game, Meet, Penalty, Rules,
};
use num_traits::{One, Zero};
use proptest::prelude::*;

use crate::decisions::policies;
use crate::naive::{self, Matrix, Q, q};
use crate::random::config;
use crate::{fraction, game};

/// The mean steps from the first state, if the target is surely reached.
fn mean(steps: &Matrix, target: usize) -> Option<Q> {
    let chances = naive::hitting(steps, target);
    let open: Vec<bool> =
        (0..steps.len()).map(|state| state != target && chances[state].is_one()).collect();
    chances[0]
        .is_one()
        .then(|| naive::totals(steps, &open, &vec![vec![q(1, 1)]; steps.len()])[0][0].clone())
}

proptest! {
    #![proptest_config(config(300))]

    #[test]
    fn a_choice_of_dice_is_as_fast_as_any(spec in crate::random::specs(6), other in prop::collection::vec(0..3_u32, 1..4)) {
        let spec = naive::Spec { again_on: Vec::new(), streak: None, enter_on: Vec::new(), start: 0, ..spec };
        let mut second = spec.clone();
        second.die.clear();
        other.iter().for_each(|&face| *second.die.entry(face).or_default() += 1);
        let (Ok(first_game), Ok(second_game)) = (spec.game(), second.game()) else { return Ok(()) };
        let rules = first_game.rules().clone().with_choose([first_game.rules().die().clone(), second_game.rules().die().clone()]);
        let turns = [spec.turns(), second.turns()];
        let goal = spec.goal as usize;
        let mixed = |dice: Vec<usize>| (0..=goal).map(|square| turns[dice.get(square).copied().unwrap_or(0)][square].clone()).collect();
        let least = policies(&vec![2; goal]).into_iter().filter_map(|dice| mean(&mixed(dice), goal)).min();
        let found = Game::new(first_game.board().clone(), rules).map(|game| game.length().unwrap().mean().unwrap().exact().unwrap());
        prop_assert_eq!(found.ok(), least.map(Fraction::from));
    }
}

#[test]
fn a_near_tie_is_decided_and_a_tie_goes_to_the_first() {
    let best = |second: Fraction| {
        let attempt = |chance: Fraction| vec![("won", chance.clone()), ("lost", 1 - chance)];
        let actions = |&state: &&str| match state {
            "start" => vec![
                ("wait", vec![("start", 1.into())]),
                ("left", vec![("left", 1.into())]),
                ("right", vec![("right", 1.into())]),
            ],
            "left" => vec![("try", attempt(fraction("1/3")))],
            "right" => vec![("try", attempt(second.clone()))],
            _ => vec![],
        };
        *Choices::from_fn("start", actions)
            .unwrap()
            .likeliest("won")
            .unwrap()
            .choice("start")
            .unwrap()
            .unwrap()
    };
    assert_eq!(best(fraction("1/3")), "left");
    assert_eq!(best(fraction("1/3") + fraction("1e-200")), "right");
    assert_eq!(best(fraction("1/3") - fraction("1e-200")), "left");
}

#[test]
fn efrons_dice_need_245_turns_in_24_games() {
    let dice = ["3,3", "4,4,0", "6,2,2", "5,1"].map(|die| die.parse().unwrap());
    let game =
        Game::new(Board::milton_bradley_48(), Rules::new(EndRule::Overshoot).with_choose(dice))
            .unwrap();
    assert_eq!(game.length().unwrap().mean().unwrap().to_string(), "245/24");
    assert_eq!(
        game.strategy()[..3],
        [(0, Choice::Die(3)), (2, Choice::Die(2)), (3, Choice::Die(0))]
    );
}

#[test]
fn a_pick_is_the_best_of_every_order_of_the_faces() {
    // Two throws of a coin on four squares, with a snake from 3 to 0.
    let after = |square: usize, face: usize| [0, 1, 2, 0, 4, 4][square + face];
    let under = |preferred: Vec<usize>| -> Matrix {
        let mut steps = vec![vec![Q::zero(); 5]; 5];
        steps[4][4] = q(1, 1);
        for (square, face) in preferred.into_iter().enumerate() {
            steps[square][after(square, 1 + face)] += q(3, 4);
            steps[square][after(square, 2 - face)] += q(1, 4);
        }
        steps
    };
    let least = policies(&[2; 4])
        .into_iter()
        .filter_map(|preferred| mean(&under(preferred), 4))
        .min()
        .unwrap();
    let game = game("goal 4, 3:0", crate::rules(EndRule::Overshoot, "d2").with_pick(2));
    assert_eq!(game.length().unwrap().mean().unwrap().exact().unwrap(), least.into());
}

#[test]
fn a_duel_agrees_with_an_independent_solver() {
    let game = game("goal 30, 3:22, 11:26, 19:7, 27:1", Rules::new(EndRule::Stay).with_pick(2));
    assert_eq!(game.length().unwrap().mean().unwrap().decimal(12).unwrap(), "7.027166294274");
    let wins = game.duel().wins().unwrap();
    assert_eq!(wins[0].decimal(12).unwrap(), "0.550737475550");
    assert!(game.duel().against_fast().unwrap()[1].compare(&wins[1]).unwrap().is_gt());
}

#[test]
fn squares_that_are_alike_tie_with_no_fractions() {
    // From each of the last squares, the same snakes lead back into the whole board.
    let game = Game::new(Board::family(), Rules::new(EndRule::Stay).with_pick(2)).unwrap();
    assert!(game.duel().wins().unwrap()[0].compare(fraction("1/2")).unwrap().is_gt());
}

#[test]
fn the_simulator_follows_the_strategy_under_house_rules() {
    let house = Rules::new(EndRule::Bounce)
        .with_again_on([4])
        .with_streak(2, Penalty::Restart)
        .with_meet(Meet::Swap);
    let dice = [Die::fair(4).unwrap(), Die::fair(6).unwrap()];
    for rules in [house.clone().with_choose(dice), house.with_streak(2, Penalty::Undo).with_pick(3)]
    {
        let game = game("goal 20\n3:15, 17:2\nmiss a turn: 9", rules);
        let check = game
            .simulation()
            .players(2)
            .run(20_000)
            .unwrap()
            .check_against(&game.race(2).unwrap())
            .unwrap();
        assert!(
            check.wins()[0].z().abs() < 4.0 && check.turns().unwrap().z().abs() < 4.0,
            "{check}"
        );
        assert!(
            game.fixed_means().unwrap().iter().flatten().all(|fixed| fixed
                .compare(game.length().unwrap().mean().unwrap())
                .unwrap()
                .is_gt())
        );
        assert!(
            game.duel().wins().unwrap()[0]
                .compare(&game.duel().against_fast().unwrap()[0])
                .unwrap()
                .is_le()
        );
        #[cfg(feature = "files")]
        assert_eq!(
            serde_json::from_str::<Game>(&serde_json::to_string(&game).unwrap()).unwrap(),
            game
        );
    }
}

#[test]
fn what_is_not_solved_is_refused() {
    let refusal =
        |rules: Rules| Game::new(Board::new(9, []).unwrap(), rules).unwrap_err().to_string();
    let even =
        Rules::new(EndRule::Stay).with_choose(["2,4", "6,2"].map(|die| die.parse().unwrap()));
    assert_eq!(refusal(even.clone()), "no strategy surely arrives from square 0");
    assert_eq!(
        refusal(even.clone().with_pick(2)),
        "a choice of dice cannot be combined with a pick among throws"
    );
    assert!(refusal(even.with_again_on([2]).with_streak(2, Penalty::Undo)).contains("`undo`"));
    let short = Choices::from_fn(
        0,
        |&state| if state == 0 { vec![("go", vec![(1, 0.5)])] } else { vec![] },
    );
    assert!(matches!(short, Err(Error::RowSum { state, .. }) if state == "0 under \"go\""));
}

#[cfg(feature = "files")]
#[test]
fn a_table_with_actions_needs_an_aim() {
    use ladderchain::{Aim, ChainReader};
    let table = "From;Action;To;Probability\na;cut;home;0,99\na;road;a;0,8\n\na;cut;pit;0,01\na;road;home;0,2\n";
    let read = |reader: ChainReader, text: &str| {
        reader.read_from("m.csv", text.as_bytes()).map_err(|error| error.to_string())
    };
    let action = |reader: ChainReader| read(reader, table).map(|file| file.choices()[0].1.clone());
    let aimed = |aim: Aim| ChainReader::new().aim(aim);
    assert!(action(ChainReader::new()).unwrap_err().contains("`aim`"));
    assert_eq!(action(aimed(Aim::Fastest)).unwrap(), "cut");
    assert_eq!(action(aimed(Aim::Fastest).to(["home"])).unwrap(), "road");
    assert_eq!(action(aimed(Aim::Fastest).avoid(["pit"])).unwrap(), "road");
    assert!(action(aimed(Aim::Likeliest)).unwrap_err().contains("several ends"));
    assert!(
        action(aimed(Aim::Fastest).to(["pit"])).unwrap_err().contains("no strategy surely arrives")
    );
    assert!(
        read(aimed(Aim::Fastest), &table.replace("0,8", "0,3"))
            .unwrap_err()
            .contains("a under road")
    );
    assert!(
        read(aimed(Aim::Fastest), "from,to,p\na,b,1\n").unwrap_err().contains("from,action,to")
    );
}
