//! Boards with squares beyond the goal. The random tables of `meeting` hold them to their twin.

use ladderchain::{Board, Die, EndRule, Error, Game, Rules};

use crate::exact::Exactly;
use crate::{fraction, game, rules};

const LEELA: &str = "goal 68, last 72, 10:23, 17:69, 20:32, 22:60, 27:41, 28:50, 37:66, 45:67, 46:62, \
    54:68, 12:8, 16:4, 24:7, 29:6, 44:9, 52:35, 55:3, 61:13, 63:2, 72:51";

#[test]
fn leela_has_its_mean_and_the_simulator_agrees() {
    let leela = game(LEELA, Rules::new(EndRule::Stay).with_enter_on([6]));
    assert_eq!(leela.length().unwrap().mean().unwrap().decimal(12).unwrap(), "46.050315447139");
    let race = leela.race(2).unwrap();
    assert_eq!(race.wins()[0].decimal(12).unwrap(), "0.506118609293");
    let tally = leela.simulation().players(2).run(20_000).unwrap();
    assert!(tally.check_against(&race).unwrap().turns().unwrap().z().abs() < 4.0);
}

#[test]
fn a_bounce_from_the_last_square_may_land_on_the_goal() {
    let bouncing = game("goal 10, last 13, 12:2", rules(EndRule::Bounce, "d6"));
    assert_eq!(bouncing.length().unwrap().mean().exactly().unwrap(), fraction("86010/9463"));
    let from_the_last = bouncing.chain_from(13).unwrap().length();
    assert_eq!(from_the_last.pmf(1).exactly().unwrap(), fraction("1/6"));
}

#[test]
fn a_player_who_chooses_can_come_back_from_beyond_the_goal() {
    // From square 0, only the die of 3 avoids waiting for ever on square 4.
    let dice: [Die; 2] = ["3:1".parse().unwrap(), "4:1".parse().unwrap()];
    let chooser = game("goal 2, last 5, 3:1, 5:2", Rules::new(EndRule::Stay).with_choose(dice));
    assert_eq!(chooser.length().unwrap().mean().exactly().unwrap(), fraction("2"));
}

#[test]
fn what_does_not_fit_the_last_square_is_refused() {
    let board = Board::new(7, []).unwrap().with_last(9).unwrap();
    assert!(matches!(board.with_jump(3, 10), Err(Error::PastLastSquare { square: 10, last: 9 })));
    assert!(board.with_miss(7, 1).is_err() && board.with_miss(9, 1).is_ok());
    assert!(board.with_last(6).is_err() && board.with_jump(9, 1).unwrap().with_last(8).is_err());
    assert!(Game::new(board.clone(), Rules::new(EndRule::Overshoot)).is_err());
    assert!(Game::new(board.clone(), rules(EndRule::Bounce, "d9")).is_ok());
    assert!(Game::new(board, rules(EndRule::Bounce, "d10")).is_err());
    assert!("last square 120, 3:22".parse::<Board>().is_err());
}

#[test]
#[cfg(feature = "files")]
fn the_last_square_is_saved_only_if_it_is_not_the_goal() {
    for (board, is_saved) in [("goal 7, last 9, 9:1", true), ("goal 7, last 7", false)] {
        let game = game(board, Rules::new(EndRule::Stay));
        let saved = serde_json::to_string(&game).unwrap();
        assert_eq!(saved.contains("last"), is_saved);
        assert_eq!(serde_json::from_str::<Game>(&saved).unwrap(), game);
    }
}

#[test]
#[cfg(feature = "report")]
fn every_picture_of_such_a_board_is_drawn() {
    let report =
        ladderchain::Report::of_game(&game("goal 7, last 9, 9:1", Rules::new(EndRule::Stay)));
    let pictures = report.pictures().unwrap();
    assert_eq!(pictures.iter().filter(|(_, svg)| svg.is_ok()).count(), 7);
    assert!(pictures[0].1.as_ref().unwrap().contains(">goal<"));
}
