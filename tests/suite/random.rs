//! Seeded random games.

use ladderchain::{Board, Die, EndRule, Fraction, Game, Penalty, Result, Rules};
use proptest::prelude::*;
use proptest::sample::select;

use crate::naive::Spec;

pub fn config(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: proptest::test_runner::RngSeed::Fixed(2026),
        failure_persistence: None,
        max_shrink_iters: 200,
        ..ProptestConfig::default()
    }
}

impl Spec {
    pub fn game(&self) -> Result<Game> {
        let die = Die::loaded(self.die.iter().map(|(&face, &weight)| {
            (face, Fraction::new(weight, self.die.values().sum::<u32>()).unwrap())
        }))?;
        let rules = Rules::new(self.end)
            .with_die(die)
            .with_chained(self.chained)
            .with_enter_on(self.enter_on.clone())
            .with_again_on(self.again_on.clone());
        let rules = self
            .streak
            .into_iter()
            .fold(rules, |rules, (rolls, then)| rules.with_streak(rolls, then));
        let board = Board::new(self.goal, [])?.with_last(self.last)?.with_start(self.start)?;
        let board =
            self.jumps.iter().try_fold(board, |board, (&from, &to)| board.with_jump(from, to))?;
        Game::new(board, rules)
    }
}

/// Legal games of up to `most` squares, half of them with house rules.
pub fn specs(most: u32) -> impl Strategy<Value = Spec> {
    let board = (
        2..=most,
        0..6_u32,
        prop::collection::vec((0..100_u32, 0..100_u32), 0..2 + most as usize / 3),
    );
    let die = prop::collection::btree_map(0..5_u32, select(vec![0, 1, 1, 1, 2, 3]), 1..5);
    let end = select(vec![EndRule::Overshoot, EndRule::Bounce, EndRule::Stay]);
    let streak = prop::option::of((
        1..4_u32,
        select(vec![Penalty::Stop, Penalty::Skip, Penalty::Undo, Penalty::Restart]),
    ));
    let house = prop::option::of((any::<bool>(), any::<[bool; 11]>(), streak));
    let spec = (board, die, end, house).prop_map(|((goal, start, jumps), die, end, house)| {
        let (chained, picks, streak) = house.unwrap_or_default();
        let faces = |picks: &[bool]| {
            die.keys().copied().filter(|&face| picks[face as usize]).collect::<Vec<u32>>()
        };
        let (enter_on, again_on) =
            (if picks[10] { faces(&picks) } else { vec![] }, faces(&picks[5..]));
        let jumps = jumps
            .into_iter()
            .map(|(from, to)| (from % goal, to % (goal + 1)))
            .filter(|(from, to)| from != to)
            .collect();
        Spec {
            goal,
            last: goal,
            start: start.saturating_sub(3) % goal,
            jumps,
            end,
            streak: streak.filter(|_| !again_on.is_empty()),
            die,
            chained,
            enter_on,
            again_on,
        }
    });
    spec.prop_filter("the rules refuse it", |spec| {
        spec.die.values().any(|&weight| weight > 0) && spec.game().is_ok()
    })
}
