//! Red against Blue. The page keeps only the seed and the choices, and each request replays the game from them.

use ladderchain::{ErrorKind, Event, Game, Play, Result};
use serde_json::{Value, json};

const NAMES: [&str; 2] = ["Red", "Blue"];

/// Replays a game and returns its position. A choice of `None` follows the fastest strategy. The first player to reach
/// the goal wins.
pub fn replay(game: &Game, seed: u64, choices: &[Option<usize>]) -> Result<Value> {
    let mut play = game.simulation().players(NAMES.len()).seed(seed).play(0)?;
    let mut log = Vec::new();
    let mut stops = Vec::new();
    let mut verdict = None;
    for choice in choices {
        let seat = play.seat();
        let events = play.roll_with(choice.unwrap_or_else(|| play.best_choice()))?;
        log.push(NAMES[seat].to_owned() + &Event::in_words(&events, &NAMES));
        stops = events.iter().filter_map(|event| stop(seat, event)).collect();
        verdict = events.contains(&Event::Win { seat }).then(|| format!("{} wins.", NAMES[seat]));
        verdict = verdict.or_else(|| play.outcome().map(|_| "Nobody finishes.".into()));
        if verdict.is_some() {
            break;
        }
    }
    let chances = match (verdict.is_none() && !play.rolls_again())
        .then(|| chances(game, &play))
        .transpose()
    {
        Err(error) if matches!(error.kind(), ErrorKind::TooCostly | ErrorKind::NoAnswer) => None,
        chances => chances?,
    };
    Ok(json!({
        "squares": play.squares(), "seat": play.seat(), "choices": play.choices(),
        "log": log, "stops": stops, "chances": chances, "verdict": verdict,
    }))
}

/// If an event moves a piece, the index of its player and the square that it moves to.
fn stop(roller: usize, event: &Event) -> Option<(usize, u32)> {
    match *event {
        Event::Move { to, .. } | Event::Bounce { to } | Event::Jump { to, .. } => {
            Some((roller, to))
        }
        Event::Streak { square, .. } => Some((roller, square)),
        Event::Meet { seat, to, .. } => Some((seat, to)),
        _ => None,
    }
}

/// Each player's probability of winning, as a percentage for the text and as a decimal for the bar.
fn chances(game: &Game, play: &Play) -> Result<Vec<Value>> {
    // A player who has already moved in this round is modelled as having one more turn to miss.
    let pieces = play.squares().into_iter().zip(play.turns_to_miss()).enumerate();
    let pieces: Vec<(u32, u32)> = pieces
        .map(|(seat, (square, to_miss))| (square, to_miss + u32::from(seat < play.seat())))
        .collect();
    let wins = game.race_from(&pieces)?.wins();
    wins.iter()
        .map(|chance| {
            Ok(json!({ "words": chance.percent_in_words(1)?, "share": chance.decimal(3)? }))
        })
        .collect()
}
