//! The dice game Pig, with optimal play by both players.
//!
//! Rolling a 1 ends the turn and loses the points of that turn. Any other face adds to those points, and the player may
//! then hold, which banks them and ends the turn.
//!
//! Give the winning score as the argument. The default is 100.

use std::error::Error;

use ladderchain::{Choices, Fraction};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum State {
    /// The player with the index `seat` is to act. `own` and `other` are the banked scores of that player and of the
    /// opponent, and `points` are the points of this turn.
    Playing {
        seat: u8,
        own: u16,
        other: u16,
        points: u16,
    },
    WonBy(u8),
}

#[derive(Debug, PartialEq)]
enum Action {
    Roll,
    Hold,
}

fn actions(state: State, goal: u16, sixth: &Fraction) -> Vec<(Action, Vec<(State, Fraction)>)> {
    let State::Playing { seat, own, other, points } = state else { return Vec::new() };
    let passing =
        |score: u16| State::Playing { seat: 1 - seat, own: other, other: score, points: 0 };
    let after = |face: u16| match face {
        1 => passing(own),
        _ if face >= goal - own - points => State::WonBy(seat),
        _ => State::Playing { seat, own, other, points: points + face },
    };
    let mut actions =
        vec![(Action::Roll, (1..=6).map(|face| (after(face), sixth.clone())).collect())];
    if points > 0 {
        actions.push((Action::Hold, vec![(passing(own + points), 1.into())]));
    }
    actions
}

fn main() -> Result<(), Box<dyn Error>> {
    let goal: u16 = std::env::args().nth(1).map_or(Ok(100), |goal| goal.parse())?;
    let sixth = Fraction::new(1, 6)?;
    let opening = |points: u16| State::Playing { seat: 0, own: 0, other: 0, points };
    let pig = Choices::from_fn(opening(0), |&state| actions(state, goal, &sixth))?;
    let best = pig.likeliest_against(&State::WonBy(0), |state| {
        matches!(state, State::Playing { seat: 1, .. })
    })?;

    let chance = best.chain().length().finish_chance()?;
    println!(
        "In Pig to {goal}, with best play, the first player wins with the chance {}.",
        chance.decimal(12)?
    );
    for points in 2..goal {
        if best.choice(&opening(points))? == Some(&Action::Hold) {
            println!("On the first turn, the fewest points to hold at are {points}.");
            break;
        }
    }
    Ok(())
}
