//! The simulator against the stream as documented, its own replays, and the exact values.

use approx::assert_relative_eq;
use ladderchain::num_bigint::BigUint;
use ladderchain::{
    EndRule, Error, Event, Game, MatchRules, Outcome, Penalty, Race, Rules, Simulation, Tally,
};
use proptest::prelude::*;

use crate::naive::Spec;
use crate::random::{config, specs};
use crate::{family, game, rules};

/// One seat's digits, written from `docs/simulation.md` with whole numbers.
fn documented_digits(
    seed: u64,
    game: u64,
    seat: u64,
    total: BigUint,
) -> impl Iterator<Item = BigUint> {
    use std::num::Wrapping as W;
    let mix = |mut z: W<u64>| {
        z = (z ^ (z >> 30)) * W(0xbf58476d1ce4e5b9);
        z = (z ^ (z >> 27)) * W(0x94d049bb133111eb);
        z ^ (z >> 31)
    };
    let [a, b, c] = [0x9e3779b97f4a7c15, 0xd1b54a32d192ed03, 0x8cb92ba72f3d8dd7].map(W);
    let key = mix(mix(W(seed) + a) + W(game) * a);
    let (rolls, radix) = (
        (1..=55).filter(|&k| total.pow(k) <= BigUint::from(1_u64 << 55)).count() as u32,
        BigUint::from(1_u128 << 64),
    );
    (0..).flat_map(move |block| {
        let mut draws =
            (0..).map(|draw| BigUint::from(mix(key + W(block) * a + W(seat) * b + W(draw) * c).0));
        if rolls == 0 {
            let words = total.bits().div_ceil(64);
            let mut joined = std::iter::repeat_with(|| {
                (0..words).fold(BigUint::ZERO, |high, _| high * &radix + draws.next().unwrap())
                    >> (64 * words - total.bits())
            });
            return vec![joined.find(|digit| *digit < total).unwrap()];
        }
        let span = total.pow(rolls);
        let digits = draws
            .map(|word| word * &span)
            .find(|product| product % &radix >= &radix % &span)
            .unwrap()
            / &radix;
        (0..rolls).rev().map(|place| &digits / total.pow(place) % &total).collect()
    })
}

/// The winning seat, the round and whether it was tied; `None` past the cap.
fn naive_game(
    spec: &Spec,
    seed: u64,
    number: u64,
    squares: &[u32],
    cap: u64,
) -> Option<(usize, u64, bool)> {
    let common = (1..4).rfind(|d| spec.die.values().all(|weight| weight % d == 0)).unwrap();
    let faces: Vec<u32> = spec
        .die
        .iter()
        .flat_map(|(&face, &weight)| vec![face; (weight / common) as usize])
        .collect();
    let mut streams: Vec<_> = (0..squares.len())
        .map(|seat| documented_digits(seed, number, seat as u64, faces.len().into()))
        .collect();
    let mut squares = squares.to_vec();
    for round in 1..=cap {
        for (square, stream) in squares.iter_mut().zip(&mut streams) {
            let origin = *square;
            (1..=cap as u32).find(|&count| {
                let (next, again) = spec.roll(
                    origin,
                    *square,
                    count,
                    faces[usize::try_from(stream.next().unwrap()).unwrap()],
                );
                *square = next;
                !again
            })?;
        }
        if let Some(seat) = squares.iter().position(|&square| square == spec.goal) {
            return Some((seat, round, squares[seat + 1..].contains(&spec.goal)));
        }
    }
    None
}

fn replay(simulation: &Simulation, number: u64) -> Option<(usize, u64, bool)> {
    let mut play = simulation.play(number).unwrap();
    while !play.roll().is_empty() {}
    match play.outcome().unwrap() {
        Outcome::Won { seat, round, tied } => Some((seat, round, tied)),
        _ => None,
    }
}

fn assert_counts(tally: &Tally, games: &[Option<(usize, u64, bool)>], seats: usize, cap: u64) {
    let won = || games.iter().flatten();
    assert_eq!(
        tally.wins(),
        (0..seats)
            .map(|seat| won().filter(|game| game.0 == seat).count() as u64)
            .collect::<Vec<u64>>()
    );
    assert_eq!(
        (tally.ties(), tally.cut_off()),
        (won().filter(|game| game.2).count() as u64, (games.len() - won().count()) as u64)
    );
    let mut histogram = std::collections::BTreeMap::new();
    for &(_, round, _) in won() {
        *histogram.entry(round).or_insert(0) += 1;
    }
    assert_eq!(tally.histogram(), histogram);
    let turns = |game: &Option<(usize, u64, bool)>| {
        game.map_or(cap * seats as u64, |(seat, round, _)| {
            (round - 1) * seats as u64 + seat as u64 + 1
        })
    };
    assert_eq!(tally.turns(), games.iter().map(turns).sum::<u64>().into());
}

proptest! {
    #![proptest_config(config(100))]

    #[test]
    fn tallies_and_replays_are_the_documented_games(spec in specs(16), seed: u64, first in 0..u64::MAX - 50, offsets in prop::collection::vec(0..3_u32, 1..5), cap in 1..70_u64) {
        let squares: Vec<u32> = offsets.iter().map(|offset| (spec.start + offset) % spec.goal).collect();
        let simulation = spec.game()?.simulation().squares(&squares).seed(seed).cap(cap);
        prop_assume!(simulation.play(0).is_ok());
        let games: Vec<_> = (first..first + 41).map(|number| naive_game(&spec, seed, number, &squares, cap)).collect();
        prop_assert_eq!(&(first..first + 41).map(|number| replay(&simulation, number)).collect::<Vec<_>>(), &games);
        assert_counts(&simulation.run_range(first..first + 41)?, &games, squares.len(), cap);
    }

    #[test]
    fn any_rules_agree_with_the_exact_values(spec in specs(12)) {
        let game = spec.game()?;
        let check = game.simulation().players(2).run(20_000)?.check_against(&game.race(2)?)?;
        for estimate in check.wins().iter().chain([check.ties()]).chain(check.turns()) {
            prop_assert!(estimate.z().abs() < 5.0, "{check}");
        }
        prop_assert!(check.histogram().is_none_or(|fit| fit.p_value > 1e-6), "{check}");
    }

    #[test]
    fn a_tally_of_matches_counts_its_games(spec in specs(8), length in 1..6_u64, equal_turns: bool, alternate: bool) {
        let squares = [spec.start, (spec.start + 1) % spec.goal];
        let simulation = spec.game()?.simulation().squares(&squares).cap(30);
        prop_assume!(simulation.play(0).is_ok());
        let lead = |number: u64| {
            let swap = usize::from(alternate && number % length % 2 == 1);
            let (seat, _, tied) = naive_game(&spec, 0, number, &[squares[swap], squares[1 - swap]], 30)?;
            Some(if tied && equal_turns { 0 } else if seat == swap { 1 } else { -1 })
        };
        let leads: Vec<Option<i32>> = (3..20).map(|m| (m * length..(m + 1) * length).map(lead).sum::<Option<i32>>().map(i32::signum)).collect();
        let rules = MatchRules::best_of(length as u32)?.with_equal_turns(equal_turns).with_alternate(alternate);
        let mut tally = simulation.run_matches(rules, 9..20)?;
        tally.merge(&simulation.run_matches(rules, 3..9)?)?;
        let count = |lead| leads.iter().filter(|&&other| other == lead).count() as u64;
        prop_assert_eq!((tally.wins(), tally.drawn(), tally.cut_off(), tally.matches()), ([count(Some(1)), count(Some(-1))], count(Some(0)), count(None), 17));
    }
}

#[test]
fn the_fast_path_counts_the_games_that_a_replay_shows() {
    // Enough games that words are redrawn and slots reused. The second board needs the wider table,
    // and on the third whole games are trapped.
    for game in [
        family(EndRule::Bounce),
        game("goal 400\n390 7\n20 300", rules(EndRule::Stay, "2d6")),
        game("goal 30", rules(EndRule::Stay, "2d6")),
    ] {
        let simulation = game.simulation().players(3).seed(9).cap(500);
        let games: Vec<_> = (0..2_500).map(|number| replay(&simulation, number)).collect();
        assert_counts(&simulation.run(2_500).unwrap(), &games, 3, 500);
    }
}

fn first_faces(game: &Game, seed: u64, count: usize) -> Vec<u32> {
    let mut play = game.simulation().seed(seed).play(0).unwrap();
    std::iter::repeat_with(|| play.roll()[0])
        .filter_map(|event| {
            if let Event::Roll { face, .. } = event {
                face.number().map(|number| number as u32)
            } else {
                None
            }
        })
        .take(count)
        .collect()
}

#[test]
fn a_die_too_fine_for_one_word_follows_the_documented_stream() {
    let total = BigUint::from(3_u8).pow(50);
    let die = format!("1:{}/{total},2:{}/{total}", &total / 2_u8, &total / 2_u8 + 1_u8);
    let expected: Vec<u32> = documented_digits(4, 0, 0, total.clone())
        .take(100)
        .map(|digit| 1 + u32::from(digit >= &total / 2_u8))
        .collect();
    assert_eq!(first_faces(&game("goal 1000", rules(EndRule::Stay, &die)), 4, 100), expected);
}

/// These never change: a seed means the same games in every release.
#[test]
fn the_stream_is_pinned() {
    let counts = |game: Game, players: usize| {
        game.simulation()
            .players(players)
            .seed(42)
            .run(100_000)
            .map(|tally| (tally.wins(), tally.ties(), tally.turns()))
            .unwrap()
    };
    let house = Rules::new(EndRule::Stay)
        .with_enter_on([6])
        .with_again_on([6])
        .with_streak(3, Penalty::Undo);
    let found = format!(
        "{:?}\n{:?}\n{:?}\n{:?}\n{:?}",
        first_faces(&family(EndRule::Bounce), 0, 24),
        first_faces(&game("goal 1000", rules(EndRule::Stay, "1:0.32,2:17/25")), u64::MAX, 16),
        counts(family(EndRule::Overshoot), 2),
        counts(game("goal 50\n48 2", rules(EndRule::Bounce, "2d6")), 3),
        counts(game("goal 30\n27 1\n3 20", house), 2)
    );
    assert_eq!(
        found,
        "[2, 2, 2, 6, 2, 2, 6, 5, 5, 3, 5, 1, 4, 3, 1, 2, 3, 3, 5, 3, 6, 3, 1, 2]\n\
         [1, 1, 2, 2, 2, 2, 2, 2, 2, 1, 2, 2, 1, 1, 2, 1]\n\
         ([50581, 49419], 1074, 7300021)\n\
         ([34959, 33350, 31691], 4801, 3774952)\n\
         ([51675, 48325], 3687, 2494893)"
    );
}

#[test]
#[cfg_attr(target_family = "wasm", ignore = "there is no thread and no clock")]
fn ranges_merge_into_the_single_run_on_any_number_of_threads() {
    let simulation = family(EndRule::Overshoot).simulation().players(2).seed(1);
    let on = |threads| {
        rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()
            .unwrap()
            .install(|| simulation.run(200_000).unwrap())
    };
    let mut merged = simulation.run_range(150_001..200_000).unwrap();
    merged.merge(&simulation.run(777).unwrap()).unwrap();
    let before = merged.clone();
    assert!(matches!(
        merged.merge(&simulation.run_range(776..800).unwrap()),
        Err(Error::Mismatch(_))
    ));
    assert!(matches!(
        merged.merge(&simulation.clone().seed(2).run_range(800..900).unwrap()),
        Err(Error::Mismatch(_))
    ));
    assert_eq!(merged, before);
    merged.merge(&simulation.run_range(777..150_001).unwrap()).unwrap();
    assert_eq!([on(1), on(5)], [merged.clone(), merged]);
}

#[test]
fn a_trapped_game_is_cut_off_without_spinning() {
    for rules in [
        rules(EndRule::Stay, "2,4"),
        rules(EndRule::Stay, "d2").with_again_on([1]).with_streak(1, Penalty::Skip),
    ] {
        let tally =
            game("goal 9", rules).simulation().players(2).cap(u32::MAX.into()).run(10_000).unwrap();
        assert_eq!((tally.cut_off(), tally.games()), (10_000, 10_000));
    }
}

#[test]
fn the_check_passes_the_right_rule_and_catches_wrong_ones() {
    let bounce = family(EndRule::Bounce);
    let tally = bounce.simulation().players(2).run(1_000_000).unwrap();
    let right = tally.check_against(&bounce.race(2).unwrap()).unwrap();
    let (first, turns) = (&right.wins()[0], right.turns().unwrap());
    assert_relative_eq!(
        first.value().to_f64(),
        0.502128633635,
        epsilon = 4.0 * first.standard_error()
    );
    assert_relative_eq!(first.standard_error(), 0.0005, max_relative = 1e-4);
    assert_relative_eq!(
        first.interval().1 - first.interval().0,
        2.0 * 1.96 * 0.0005,
        max_relative = 1e-3
    );
    assert_relative_eq!(
        turns.value().to_f64(),
        144.535095557478,
        epsilon = 4.0 * turns.standard_error()
    );
    assert!(right.histogram().unwrap().p_value > 0.001);

    let board = bounce.board();
    let ignoring_snakes = ladderchain::Chain::from_fn(0, |&square| {
        let land = |to: u32| if to > 100 { 200 - to } else { board.jump(to).unwrap_or(to) };
        (1..=6)
            .filter(|_| square < 100)
            .map(|face| (land(square + face), crate::fraction("1/6")))
            .collect::<Vec<_>>()
    });
    let seven = Game::new(board.clone(), rules(EndRule::Bounce, "d7")).unwrap();
    for wrong in [ignoring_snakes.unwrap().length(), seven.length().unwrap()] {
        let check = tally.check_against(&Race::new([wrong.clone(), wrong]).unwrap()).unwrap();
        assert!(
            check.turns().unwrap().z().abs() > 10.0 && check.histogram().unwrap().p_value < 1e-12,
            "{check}"
        );
    }
}

#[test]
fn events_tell_each_part_of_a_roll() {
    let game = game(
        "goal 10\n9 4\n4 2\n7 10",
        Rules::new(EndRule::Bounce)
            .with_chained(true)
            .with_enter_on([5])
            .with_again_on([6])
            .with_streak(1, Penalty::Stop),
    );
    let mut play = game.simulation().play(0).unwrap();
    assert_eq!(play.throw(7), Err(Error::MissingFace { named_by: "the throw", face: "7".into() }));
    let events = [1, 5, 6, 5, 1]
        .map(|face| play.throw(face).unwrap().into_iter().skip(1).collect::<Vec<Event>>());
    assert_eq!(events[0], [Event::Stay { square: 0 }]);
    let streak = Event::Streak { penalty: Penalty::Stop, square: 2 };
    assert_eq!(
        events[2],
        [
            Event::Move { from: 5, to: 10 },
            Event::Bounce { to: 9 },
            Event::Jump { from: 9, to: 4 },
            Event::Jump { from: 4, to: 2 },
            streak
        ]
    );
    assert_eq!(
        events[3],
        [Event::Move { from: 2, to: 7 }, Event::Jump { from: 7, to: 10 }, Event::Win { seat: 0 }]
    );
    assert_eq!(
        (events[4].len(), play.outcome()),
        (0, Some(Outcome::Won { seat: 0, round: 4, tied: false }))
    );
}
