//! Each thing that the rules refuse, with its culprit, and the nearest thing that they allow.

use ladderchain::{Board, Die, EndRule, Error, Game, MatchRules, Penalty, Race, Rules};

use crate::{family, fraction, rules};

fn verdict(board: &str, rules: Rules) -> Result<(), Error> {
    Game::new(board.parse().unwrap(), rules).map(drop)
}

#[test]
fn a_faulty_board_names_its_jump() {
    let board = Board::new(5, [(2, 4), (2, 4), (0, 5)]).unwrap();
    assert_eq!(board.jumps().collect::<Vec<_>>(), [(0, 5), (2, 4)]);
    assert_eq!(board.with_jump(3, 6), Err(Error::JumpOffBoard { from: 3, to: 6, goal: 5 }));
    assert_eq!(board.with_jump(6, 3), Err(Error::JumpOffBoard { from: 6, to: 3, goal: 5 }));
    assert_eq!(board.with_jump(5, 1), Err(Error::JumpFromGoal { from: 5, to: 1 }));
    assert_eq!(board.with_jump(3, 3), Err(Error::JumpToItself { square: 3 }));
    assert_eq!(board.with_jump(2, 1), Err(Error::TwoJumps { from: 2, first: 4, second: 1 }));
    assert_eq!(board.with_start(5), Err(Error::StartNotBeforeGoal { start: 5, goal: 5 }));
    assert_eq!(board.without_jump(1), Err(Error::NoJump { square: 1 }));
    assert_eq!(board.with_jump(3, 1).unwrap().without_jump(3), Ok(board));
}

#[test]
fn a_faulty_die_names_its_face_or_its_sum() {
    let die = |text: &str| text.parse::<Die>();
    assert_eq!(die("1:0,2:0"), Err(Error::DieSum { sum: fraction("0").into() }));
    assert_eq!(die("1:1/2,2:1/3"), Err(Error::DieSum { sum: fraction("5/6").into() }));
    assert_eq!(die("1:1/2,1:1/2"), Err(Error::RepeatedFace { face: "1".into() }));
    assert_eq!(
        die("1:3/2,2:-1/2").unwrap_err().to_string(),
        "face 2 has the negative chance -1/2 (-0.5)"
    );
    assert!(matches!(die("six"), Err(Error::Unknown { what: "die", .. })));
    for text in ["d6", "3d4", "d1", "0:1", "1:2/3,2:1/3", "1:0,2:1"] {
        assert_eq!(die(text).unwrap().to_string(), text);
    }
    assert_eq!(
        [die("6"), die("1D6"), die("1,2,3,4,5,6,6,5,4,3,2,1")],
        [0; 3].map(|_| Ok(Die::default()))
    );
}

#[test]
fn rules_that_do_not_fit_are_refused() {
    let stay = || rules(EndRule::Stay, "d2");
    assert_eq!(
        verdict("goal 5", stay().with_again_on([6])),
        Err(Error::MissingFace { named_by: "again_on", face: "6".into() })
    );
    assert_eq!(
        verdict("goal 5", stay().with_enter_on([1, 3])),
        Err(Error::MissingFace { named_by: "enter_on", face: "3".into() })
    );
    assert_eq!(
        verdict("goal 5", stay().with_streak(2, Penalty::Undo)),
        Err(Error::StreakWithoutAgain)
    );
    assert!(matches!(
        verdict("goal 5", stay().with_again_on([2]).with_streak(0, Penalty::Stop)),
        Err(Error::OutOfRange { found: 0, .. })
    ));
    assert_eq!(
        verdict("goal 3", rules(EndRule::Bounce, "d5")),
        Err(Error::BouncePastZero { face: 5, goal: 3 })
    );
    assert_eq!(verdict("goal 3", rules(EndRule::Bounce, "4:1,5:0")), Ok(()));
    assert_eq!(
        verdict("goal 9\n1 2\n2 4\n4 6\n6 4", stay().with_chained(true)),
        Err(Error::JumpCycle { squares: vec![4, 6] })
    );
    assert_eq!(verdict("goal 9\n4 6\n6 4", stay()), Ok(()));
    let endless = rules(EndRule::Stay, "2,3").with_again_on([2, 3]);
    assert_eq!(verdict("goal 3", endless.clone()), Err(Error::EndlessTurn { square: 2 }));
    assert_eq!(verdict("goal 3", endless.clone().with_streak(9, Penalty::Stop)), Ok(()));
    let safe = Game::new("goal 3\n2 0".parse().unwrap(), endless).unwrap();
    assert_eq!(safe.chain_from(2).unwrap_err(), Error::EndlessTurn { square: 2 });
    assert_eq!(
        "exact".parse::<EndRule>().unwrap_err().to_string(),
        "unknown end rule `exact`; expected overshoot, bounce or stay"
    );
}

#[test]
fn a_race_needs_players_short_of_the_goal_and_a_match_needs_two() {
    let game = family(EndRule::Stay);
    assert_eq!(
        game.race_from(&[3, 100]).unwrap_err(),
        Error::SquareNotBeforeGoal { square: 100, goal: 100 }
    );
    assert!(matches!(Race::new([]), Err(Error::OutOfRange { found: 0, .. })));
    assert!(matches!(
        Race::new([game.chain().unwrap().starting_at(&100).unwrap().length()]),
        Err(Error::Misuse(_))
    ));
    assert_eq!(
        game.race(3).unwrap().match_of(MatchRules::best_of(3).unwrap()).unwrap_err().to_string(),
        "the number of players in a match must be 2, not 3"
    );
    assert!(MatchRules::best_of(0).is_err());
}

#[test]
fn rules_describe_themselves() {
    let all = rules(EndRule::Bounce, "2d6")
        .with_end(EndRule::Stay)
        .with_chained(true)
        .with_enter_on([12, 2])
        .with_again_on([12])
        .with_streak(2, Penalty::Restart);
    assert_eq!(
        all.to_string(),
        "stay, 2d6, chained jumps, enter on 2 or 12, roll again on 12, streak of 2 then restart"
    );
}

#[test]
fn a_game_has_a_name_only_if_given_one() {
    let game = family(EndRule::Stay);
    assert_eq!((game.name(), game.clone().with_name("Sunday").name()), (None, Some("Sunday")));
}
