//! Squares with effects and players who meet, against their twin and against the simulator.

use ladderchain::num_traits::{One, Zero};
use ladderchain::{
    Board, Budget, EndRule, Error, Event, Fraction, Game, MatchRules, Meet, Outcome, Result, Rules,
};
use proptest::prelude::*;

use crate::exact::Exactly;
use crate::naive::{self, Q, q};
use crate::naive_table::{State, Table};
use crate::races::check;
use crate::random::{config, specs};
use crate::{fraction, game, rules};

impl Table {
    pub fn game(&self) -> Result<Game> {
        let plain = self.spec.game()?;
        let mut board = plain.board().clone();
        for (&square, &turns) in &self.effects {
            board = if turns == 0 {
                board.with_again(square)?
            } else {
                board.with_miss(square, turns)?
            };
        }
        Game::new(board, plain.rules().clone().with_meet(self.meet))
    }
}

pub fn tables(most: u32) -> impl Strategy<Value = Table> {
    let effects = prop::collection::btree_map(0..most, 0..3_u32, 0..3);
    let meet =
        prop::sample::select(vec![Meet::Share, Meet::Bump, Meet::Bump, Meet::Swap, Meet::Swap]);
    let table =
        (specs(most), effects, meet, 0..6_u32).prop_map(|(mut spec, mut effects, meet, shift)| {
            // Some boards run on beyond their goals.
            if spec.end != EndRule::Overshoot && shift < spec.goal {
                spec.goal -= shift % 3;
                spec.jumps.remove(&spec.goal);
            }
            effects.retain(|&square, _| square != spec.goal);
            effects.retain(|square, _| *square <= spec.last && !spec.jumps.contains_key(square));
            Table { spec, effects, meet }
        });
    table.prop_filter("the rules refuse it", |table| table.game().is_ok())
}

fn milton_bradley(meet: Meet) -> Game {
    Game::new(Board::milton_bradley(), Rules::new(EndRule::Stay).with_meet(meet)).unwrap()
}

proptest! {
    #![proptest_config(config(250))]

    #[test]
    fn a_race_equals_its_twin(table in tables(6), pieces in prop::collection::vec((0..6_u32, 0..4_u32), 1..5)) {
        let pieces: Vec<(u32, u32)> = pieces.into_iter().map(|(square, wait)| (square % table.spec.goal, wait / 3)).collect();
        let Ok(race) = table.game()?.race_from(&pieces) else { return Ok(()) };
        let Some(truth) = table.race(&pieces) else { return Ok(()) };
        let mut figures: Vec<_> = race.wins().into_iter().zip(truth.wins.clone()).chain(race.outright().into_iter().zip(truth.outright)).collect();
        figures.extend([(race.tie(), truth.tie), (race.nobody(), Q::one() - truth.wins.iter().sum::<Q>())]);
        prop_assert_eq!(race.turns().mean().is_ok(), truth.length.is_some());
        if let Some((rounds, turns)) = truth.length {
            figures.extend([(race.rounds().mean()?, rounds), (race.turns().mean()?, turns)]);
        }
        for (figure, truth) in &figures {
            check(figure, truth)?;
        }

        // Sweeps find digits and a quantile that is no tie, and the stored chain finds fractions.
        let cdf = [3, 4].map(|turns| race.turns().cdf(turns).exactly().unwrap());
        check(&race.turns().cdf(4)?, &cdf[1].clone().into())?;
        check(&race.rounds().pmf_through(3)?[3], &race.rounds().pmf(3).exactly()?.into())?;
        if cdf[0] < cdf[1] {
            let between = (&cdf[0] + &cdf[1]) / Fraction::from(2);
            prop_assert_eq!([race.turns().quantile(&between)?, race.turns().quantile(&cdf[1])?], [Some(4); 2]);
        }
    }

    #[test]
    fn one_piece_has_the_twins_mean_and_shortest_game(table in tables(12)) {
        let game = table.game()?;
        let Some(truth) = table.race(&[(table.spec.start, 0)]) else { return Ok(()) };
        let length = game.length()?;
        prop_assert_eq!(Q::from(length.finish_chance().exactly()?), truth.wins[0].clone());
        prop_assert_eq!(length.mean().exactly().ok().map(Q::from), truth.length.map(|(_, turns)| turns));
        prop_assert_eq!(game.shortest_game().map(|turns| turns.len() as u64), length.minimum()?);
        prop_assert_eq!(game.board().to_string().parse::<Board>()?, game.board().clone());
        for change in game.what_if().without_each_jump()?.into_iter().take(1) {
            let mut changed = table.clone();
            changed.spec.jumps.remove(&change.from);
            if let Some(truth) = changed.race(&[(table.spec.start, 0)]).filter(|_| changed.game().is_ok()) {
                prop_assert_eq!(change.mean.exactly()?.map(Q::from), truth.length.map(|(_, turns)| turns));
            }
        }
    }

    #[test]
    fn the_simulator_plays_each_roll_as_the_twin_does(table in tables(10), players in 1..5_usize, seed: u64) {
        let simulation = table.game()?.simulation().players(players).seed(seed).cap(30);
        let (mut play, tally) = (simulation.play(0)?, simulation.run(1)?);
        let mut state = State { seat: 0, pieces: vec![(table.spec.start, 0); players], streak: None };
        while play.outcome().is_none() {
            for event in play.roll() {
                match event {
                    Event::Roll { seat, face } => {
                        prop_assert_eq!((seat, 0), (state.seat, state.pieces[seat].1));
                        state = table.roll(&state, face.number().unwrap() as u32).0;
                    }
                    Event::Pass { seat } => {
                        prop_assert!(seat == state.seat && state.pieces[seat].1 > 0);
                        state = table.roll(&state, 0).0;
                    }
                    _ => {}
                }
            }
            prop_assert_eq!(&play.squares().into_iter().zip(play.turns_to_miss()).collect::<Vec<_>>(), &state.pieces);
        }
        prop_assert_eq!(tally.cut_off() == 1, play.outcome() == Some(Outcome::CutOff));
        if let Some(Outcome::Won { seat, tied, round }) = play.outcome() {
            prop_assert_eq!((tally.wins()[seat], tally.ties(), tally.histogram()[&round]), (1, tied.into(), 1));
            prop_assert_eq!((seat, tied), (table.home(&state)[0], table.home(&state).len() > 1));
        } else if play.round() < 30 && !table.effects.values().any(|&turns| turns == 0) && table.spec.again_on.is_empty() {
            // It was cut off as hopeless.
            prop_assert!(table.race(&state.pieces).is_none_or(|truth| truth.wins.iter().all(Q::is_zero)));
        }
    }
}

proptest! {
    #![proptest_config(config(40))]

    #[test]
    fn the_table_of_pairs_equals_its_twin(table in tables(4)) {
        let game = table.game()?;
        let squares: Vec<u32> = (0..table.spec.goal).filter(|&square| game.chain_from(square).is_ok()).collect();
        for (row, &first) in game.pair_table(&squares, 5, &Budget::new())?.iter().zip(&squares) {
            for (cell, &second) in row.iter().zip(&squares) {
                if let Some(truth) = table.race(&[(first, 0), (second, 0)]) {
                    prop_assert_eq!(cell, &naive::decimal(&truth.wins[0], 5));
                }
            }
        }
    }

    #[test]
    fn a_match_equals_an_enumeration_of_its_games(table in tables(5), games in 1..5_u32, equal_turns: bool, alternate: bool) {
        let pieces = [(table.spec.start, 0), (table.spec.goal - 1, 0)];
        let rules = MatchRules::best_of(games)?.with_equal_turns(equal_turns).with_alternate(alternate);
        let Ok(contest) = table.game()?.race_from(&pieces).and_then(|race| race.match_of(rules)) else { return Ok(()) };
        let Some((odd, even)) = table.race(&pieces).zip(table.race(&[pieces[1], pieces[0]])) else { return Ok(()) };
        let mut leads = vec![(0, Q::one())];
        for game in 0..games {
            let (race, seat) = if alternate && game % 2 == 1 { (&even, 1) } else { (&odd, 0) };
            let wins = if equal_turns { &race.outright } else { &race.wins };
            let outcomes = [(1, wins[seat].clone()), (-1, wins[1 - seat].clone()), (0, Q::one() - &wins[0] - &wins[1])];
            leads = leads.iter().flat_map(|(lead, p)| outcomes.iter().map(move |(score, chance)| (lead + score, p * chance))).collect();
        }
        let [first, second] = contest.wins();
        for (figure, sign) in [(first, 1), (second, -1), (contest.drawn(), 0)] {
            check(&figure, &leads.iter().filter(|(lead, _)| i32::signum(*lead) == sign).map(|(_, p)| p).sum())?;
        }
    }
}

#[test]
fn two_who_bump_on_milton_bradley_have_their_known_figures() {
    let race = milton_bradley(Meet::Bump).race(2).unwrap();
    assert_eq!(race.turns().mean().unwrap().decimal(12).unwrap(), "55.588859964616");
    assert_eq!(race.tie().decimal(12).unwrap(), "0.010678266170");
}

#[test]
fn the_simulator_agrees_on_full_boards() {
    let evening = "goal 40, 3:22, 38:5, 17:4\nmiss a turn: 7\nmiss 2 turns: 30\nroll again: 12, 25";
    let house = Rules::new(EndRule::Bounce).with_again_on([6]);
    for (game, players) in [
        (milton_bradley(Meet::Bump), 2),
        (milton_bradley(Meet::Swap), 2),
        (game(evening, house.clone().with_meet(Meet::Bump)), 3),
        (game(evening, house), 4),
    ] {
        let tally = game.simulation().players(players).run(50_000).unwrap();
        let check = tally.check_against(&game.race(players).unwrap()).unwrap();
        let estimates = check.wins().iter().chain([check.ties(), check.turns().unwrap()]);
        assert!(estimates.map(|estimate| estimate.z().abs()).all(|z| z < 4.0), "{check}");
        assert!(check.histogram().unwrap().p_value > 1e-4, "{check}");
    }
}

#[test]
fn a_die_too_fine_for_sweeps_and_a_game_too_slow_for_them_still_have_digits() {
    for die in ["1:0.333333333333,2:0.666666666667", "0:0.9999999,1:0.0000001"] {
        let game = game("goal 4", rules(EndRule::Stay, die).with_meet(Meet::Swap))
            .with_budget(&Budget::new().with_limit(100_000_000));
        let [bounded, exact] = [(); 2].map(|()| game.race(2).unwrap().turns().mean().unwrap());
        let (bounds, exact) = (bounded.enclosure(20).unwrap(), exact.exact().unwrap());
        assert!(bounds.lower() <= &exact && &exact <= bounds.upper());
        assert!(bounds.upper() - bounds.lower() < fraction("1e-20"));
    }
}

#[test]
fn two_who_bump_each_other_for_ever_never_finish() {
    let race = game("goal 3", rules(EndRule::Stay, "d1").with_meet(Meet::Bump)).race(2).unwrap();
    check(&race.nobody(), &q(1, 1)).unwrap();
    assert!(matches!(race.turns().mean(), Err(Error::MayNeverEnd { .. })));
}

#[test]
fn a_trap_depends_on_whose_turn_it_is() {
    // A piece on 0 must land on 1 and bump, so two there are trapped only if it moves first.
    let game = game("goal 6, 2:1, 5:0", rules(EndRule::Stay, "1:1/3,2:2/3").with_meet(Meet::Bump));
    let nobody = || game.race_from(&[4, 1]).unwrap().nobody();
    let (bounds, exact) = (nobody().enclosure(20).unwrap(), nobody().exact().unwrap());
    assert!(bounds.lower() < &exact && &exact < bounds.upper());
    assert!(bounds.upper() - bounds.lower() < fraction("1e-20"));
}

#[test]
fn too_many_who_meet_are_refused_at_once_and_sent_to_the_simulator() {
    let game = milton_bradley(Meet::Bump);
    assert_eq!(
        game.race(5).unwrap_err().to_string(),
        "5 players who meet have 17433922005 states, past the limit of 1000000000; simulate the game instead"
    );
    assert!(game.race(1_000).unwrap_err().to_string().contains("over 10^38 states"));
    assert!(
        game.race(4).unwrap().wins()[0]
            .decimal(9)
            .unwrap_err()
            .to_string()
            .contains("MB of memory")
    );
    assert_eq!(game.simulation().players(5).run(100).unwrap().cut_off(), 0);
}

#[test]
fn a_faulty_effect_is_refused_with_its_square() {
    let board = Board::new(8, [(7, 3)]).unwrap();
    assert_eq!(board.with_miss(7, 1), Err(Error::EffectOnJump { square: 7 }));
    assert_eq!(board.with_again(8), Err(Error::EffectNotBeforeGoal { square: 8, goal: 8 }));
    assert_eq!(board.with_miss(4, 0), Err(Error::TurnsToMiss { square: 4, turns: 0, most: 1_000 }));
    let board = board.with_again(4).unwrap();
    assert_eq!(board.with_miss(4, 1), Err(Error::TwoEffects { square: 4 }));
    assert_eq!(board.with_jump(4, 1), Err(Error::EffectOnJump { square: 4 }));
    let circle = Board::new(8, [(5, 4)]).unwrap().with_again(4).unwrap();
    assert_eq!(
        Game::new(circle, rules(EndRule::Stay, "d1")),
        Err(Error::EndlessTurn { square: 3 })
    );
}

#[test]
fn effects_are_read_as_people_type_them() {
    let plain = Board::new(30, [(3, 22)]).unwrap();
    let expected = plain
        .with_miss(7, 1)
        .unwrap()
        .with_miss(14, 1)
        .unwrap()
        .with_miss(9, 2)
        .unwrap()
        .with_again(20)
        .unwrap();
    for text in [
        "goal 30\n3:22\nmiss a turn: 7, 14\nmiss 2 turns: 9\nroll again: 20",
        "goal 30\n- Lose a turn: 7 and 14  # the bog\n- Skip 2 turns: 9\n- Extra roll squares: 20\n3 -> 22",
        "goal 30\nmiss = [7, 14]\nmiss_2_turns = [9]\nagain = [20]\nladders = [(3, 22)]",
    ] {
        assert_eq!(text.parse(), Ok(expected.clone()), "{text}");
    }
    for doubtful in [
        "roll again: 6",
        "miss a turn: 7-14",
        "miss a turn on a 1: 7",
        "miss a turn: 7, 14,\n21, 28",
    ] {
        assert!(format!("goal 30\n3:22\n{doubtful}").parse::<Board>().is_err(), "{doubtful}");
    }
}

#[cfg(feature = "report")]
#[test]
fn the_rules_travel_through_files_reports_and_exports() {
    use ladderchain::{Format, GameFile, Report};
    let text = "goal = 8\njumps = { 2 = 5 }\nmiss = { 5 = 2 }\nagain = [3]\n[rules]\nmeet = 'Bump'\ndie = 3";
    let game = GameFile::from_reader("g.toml", text.as_bytes()).unwrap().game().unwrap();
    assert_eq!(toml::from_str::<Game>(&toml::to_string(&game).unwrap()).unwrap(), game);
    assert!(!serde_json::to_string(&milton_bradley(Meet::Share)).unwrap().contains("meet"));

    let report = Report::of_game(&game);
    let json: serde_json::Value =
        serde_json::from_str(&report.render(Format::Json).unwrap()).unwrap();
    let exact = |figure: &serde_json::Value| fraction(figure["exact"].as_str().unwrap());
    let squares = json["squares"].as_object().unwrap();
    assert_eq!(
        squares.values().map(|square| exact(&square["visits"])).sum::<Fraction>(),
        exact(&json["length"]["mean"])
    );
    assert_eq!(
        exact(&squares["5"]["mean"]),
        game.chain_from(5).unwrap().length().mean().exactly().unwrap()
    );
    assert!(json["about"]["command"].as_str().unwrap().contains("--miss 5:2 --again 3"));
    assert!(report.pictures().unwrap()[0].1.as_ref().unwrap().contains(">miss 2<"));
    let model = report.render(Format::Prism).unwrap();
    assert!(
        model.contains("// squares 5 with 2 to miss, 0; seat 2 moves")
            && model.contains("label \"seat2\"")
    );
}

#[test]
fn a_rare_endless_game_is_forecast_and_a_crowd_on_one_square_is_refused() {
    let bump = |board, end, die| game(board, rules(end, die).with_meet(Meet::Bump));
    let circling = bump("goal 8, 7:2, 2:1\nroll again squares: 1", EndRule::Bounce, "1,2");
    assert!(circling.simulation().squares(&[2, 6]).work_per_game().unwrap() > 1e5);
    assert!(matches!(
        bump("goal 1", EndRule::Stay, "0,1").race(1_000),
        Err(Error::OutOfRange { .. })
    ));
}
