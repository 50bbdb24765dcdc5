//! What-if against solving each changed board by hand.

use ladderchain::num_traits::{One, Signed, Zero};
use ladderchain::{Board, EndRule, Game, Penalty, Rules};
use proptest::prelude::*;

use crate::exact::Exactly;
use crate::naive::{self, Q, Spec, q};
use crate::random::{config, specs};

fn mean(spec: &Spec) -> Option<Q> {
    spec.game().ok()?;
    let moments = naive::moments(&spec.turns(), spec.goal as usize, 1);
    moments[0][spec.start as usize].is_one().then(|| moments[1][spec.start as usize].clone())
}

/// The expected times that the jump from `from` is taken in the rest of a turn with a streak, or with no second roll.
fn taken_in_turn(spec: &Spec, from: u32, origin: u32, square: u32, count: u32) -> Q {
    let each = |(face, chance): (u32, Q)| {
        let forfeited = spec.again_on.contains(&face)
            && spec.streak.is_some_and(|(rolls, then)| rolls == count && then != Penalty::Stop);
        let here = !forfeited && spec.path(square, face).windows(2).any(|hop| hop[0] == from);
        let (next, again) = spec.roll(origin, square, count, face);
        chance
            * (q(here.into(), 1)
                + if again {
                    taken_in_turn(spec, from, origin, next, count + 1)
                } else {
                    Q::zero()
                })
    };
    spec.faces().into_iter().map(each).sum()
}

proptest! {
    #![proptest_config(config(40))]

    #[test]
    fn each_changed_board_has_the_mean_that_elimination_gives(spec in specs(6)) {
        let what_if = spec.game()?.what_if();
        for change in what_if.without_each_jump()? {
            let mut changed = spec.clone();
            prop_assert_eq!(changed.jumps.remove(&change.from), Some(change.to));
            prop_assert_eq!(change.mean.exactly()?.map(Q::from), mean(&changed));
        }
        let free: Vec<u32> = (1..=spec.goal).filter(|square| !spec.jumps.contains_key(square)).collect();
        let pairs = free.iter().flat_map(|&from| free.iter().map(move |&to| (from, to))).filter(|&(from, to)| from != to && from != spec.goal);
        let all: Vec<_> = pairs.map(|(from, to)| (from, to, mean(&Spec { jumps: spec.jumps.clone().into_iter().chain([(from, to)]).collect(), ..spec.clone() }))).collect();
        prop_assert_eq!(&what_if.new_jumps()?.into_iter().map(|change| (change.from, change.to, change.mean.exactly().unwrap().map(Q::from))).collect::<Vec<_>>(), &all);
        let best = |climbs: bool| all.iter().filter(|c| (c.0 < c.1) == climbs).filter_map(|c| Some((c.2.clone()? * q(if climbs { -1 } else { 1 }, 1), c.0, c.1))).min().map(|c| (c.1, c.2));
        prop_assert_eq!([what_if.worst_ladder()?, what_if.best_snake()?].map(|change| change.map(|change| (change.from, change.to))), [best(true), best(false)]);
    }

    #[test]
    fn the_head_start_is_the_fairest_of_all_squares(spec in specs(5)) {
        let (game, turns) = (spec.game()?, spec.turns());
        let squares = (0..spec.goal).filter(|square| !spec.jumps.contains_key(square) && game.chain_from(*square).is_ok());
        let distance = |square: u32| (naive::race(&[(turns.clone(), spec.start as usize), (turns.clone(), square as usize)]).wins[0].clone() - q(1, 2)).abs();
        prop_assert_eq!(game.what_if().head_start()?.map(|best| best.0), squares.min_by_key(|&square| distance(square)));
    }

    #[test]
    fn jumps_are_taken_as_often_as_visits_and_rolls_imply(spec in specs(9)) {
        prop_assume!(spec.again_on.is_empty() || spec.streak.is_some());
        let game = spec.game()?;
        for (from, taken) in game.what_if().taken().exactly()? {
            let shares = game.chain()?.visits().exactly()?.into_iter().map(|(place, visits)| (visits, taken_in_turn(&spec, from, place.square, place.square, 1)));
            prop_assert_eq!(taken.map(Q::from), shares.filter(|share| !share.1.is_zero()).map(|(visits, each)| Some(Q::from(visits?) * each)).sum());
        }
    }
}

#[test]
fn some_ladders_lengthen_milton_bradley() {
    let what_if = Game::new(Board::milton_bradley(), Rules::new(EndRule::Stay)).unwrap().what_if();
    let ladder = what_if.worst_ladder().unwrap().unwrap();
    assert_eq!(
        (ladder.from, ladder.to, format!("{:.12}", ladder.mean.unwrap())),
        (79, 81, "41.948742209487".into())
    );
    let (square, chance) = what_if.head_start().unwrap().unwrap();
    assert_eq!((square, chance.decimal(12).unwrap()), (10, "0.500116566805".into()));
}
