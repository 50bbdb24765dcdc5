//! The story of a race, against the twin's table and against the simulator.

use ladderchain::{Board, EndRule, Event, Figure, Game, Meet, Rules};
use proptest::prelude::*;

use crate::meeting::tables;
use crate::naive::{self, Matrix, Q, q};
use crate::naive_table::{State, Table};
use crate::questions::assert_are;
use crate::random::config;

/// Each seat's rolls that leave it on a lower square, the changes of lead, and the halfway leader's wins. `None` if play may never end, or has many states.
fn twin(table: &Table) -> Option<Vec<Q>> {
    let halfway = (table.spec.start + table.spec.goal).div_ceil(2);
    // Beside the table: who leads, and who was first past halfway.
    let mut states =
        vec![(State { seat: 0, pieces: vec![(table.spec.start, 0); 2], streak: None }, None, None)];
    let (mut edges, mut sides): (Vec<(usize, usize, Q)>, Matrix) = (Vec::new(), Vec::new());
    let mut can_end = Vec::new();
    while let Some((state, leader, first)) = states.get(sides.len()).cloned() {
        let mut side = vec![q(0, 1); 4];
        can_end.push(false);
        for (face, chance) in table.spec.faces() {
            let (next, has_ended) = table.roll(&state, face);
            let (own, other) = (next.pieces[state.seat].0, next.pieces[1 - state.seat].0);
            let now = if has_ended && own != other {
                Some(if own > other { state.seat } else { 1 - state.seat })
            } else {
                leader
            };
            let first = first.or((has_ended && own >= halfway).then_some(state.seat));
            let wins = own == table.spec.goal;
            side[state.seat] += &chance * q((own < state.pieces[state.seat].0).into(), 1);
            side[2] += &chance * q((leader.is_some() && now != leader).into(), 1);
            side[3] += &chance * q((wins && first == Some(state.seat)).into(), 1);
            can_end[sides.len()] |= wins;
            if !wins {
                let next = (next, now, first);
                let index = states.iter().position(|known| *known == next).unwrap_or(states.len());
                states.extend((index == states.len()).then_some(next));
                edges.push((sides.len(), index, chance));
            }
        }
        sides.push(side);
        if states.len() > 60 {
            return None;
        }
    }
    let mut steps = vec![vec![q(0, 1); states.len()]; states.len()];
    edges.into_iter().for_each(|(i, j, chance)| steps[i][j] += chance);
    let is_sure = naive::leads(&steps)
        .iter()
        .all(|leads| leads.iter().zip(&can_end).any(|(&leads, &ends)| leads && ends));
    is_sure.then(|| naive::solve(&steps, &sides).swap_remove(0))
}

proptest! {
    #![proptest_config(config(150))]

    #[test]
    fn counts_and_leads_are_the_twins(table in tables(6)) {
        let Some(expected) = twin(&table) else { return Ok(()) };
        let story = table.game()?.story(2)?;
        let mut figures = story.count(|played| u32::from(played.to < played.from))?;
        figures.extend([story.lead_changes()?, story.halfway_leader_wins()?]);
        assert_are(&figures, &expected);
    }
}

/// The snakes and the ladders of each seat, and for two the changes of lead and whether the halfway leader won.
fn played(game: &Game, players: usize, number: u64) -> Vec<f64> {
    let mut play = game.simulation().players(players).play(number).unwrap();
    let mut counts = vec![0.0; 2 * players + 2];
    let (mut leader, mut first) = (None, None);
    loop {
        let seat = play.seat();
        let events = play.roll();
        for event in &events {
            if let Event::Jump { from, to } = event {
                counts[seat + players * usize::from(from < to)] += 1.0;
            }
        }
        let squares = play.squares();
        if !play.rolls_again() && squares[0] != squares[1] {
            let now = squares[0] > squares[1];
            counts[2 * players] += f64::from(leader.replace(now) == Some(!now));
        }
        first = first.or((!play.rolls_again() && squares[seat] >= 15).then_some(seat));
        if events.contains(&Event::Win { seat }) {
            counts[2 * players + 1] = f64::from(first == Some(seat));
            return counts;
        }
    }
}

#[test]
fn the_simulator_agrees_with_every_figure() {
    const GAMES: u64 = 6_000;
    let board = Board::new(30, [(3, 22), (11, 26), (19, 7), (27, 1)]).unwrap();
    for (players, meet) in [(2, Meet::Share), (2, Meet::Swap), (12, Meet::Share)] {
        let game = Game::new(
            board.clone(),
            Rules::new(EndRule::Bounce).with_again_on([6]).with_meet(meet),
        )
        .unwrap();
        let story = game.story(players).unwrap();
        let mut figures: Vec<Figure> = [story.snakes().unwrap(), story.ladders().unwrap()].concat();
        figures.extend([story.lead_changes(), story.halfway_leader_wins()].into_iter().flatten());
        assert_eq!(figures.len(), if players == 2 { 6 } else { 24 });
        let games: Vec<Vec<f64>> =
            (0..GAMES).map(|number| played(&game, players, number)).collect();
        for (index, figure) in figures.iter().enumerate() {
            let truth = figure.float().unwrap();
            let misses = games.iter().map(|counts| counts[index] - truth);
            let z =
                misses.clone().sum::<f64>() / misses.map(|miss| miss * miss).sum::<f64>().sqrt();
            assert!(z.abs() < 4.0, "{players} {meet} {index}: {z}");
        }
    }
}
