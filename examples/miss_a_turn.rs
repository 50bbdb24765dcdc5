//! A small game modelled as a Markov chain with a custom state type: a track of 30 squares, on three of which a player
//! misses a turn. `Board::with_miss` gives the same figures.

use ladderchain::{Chain, Fraction, Race};

const GOAL: u32 = 30;
const MISS_A_TURN: [u32; 3] = [7, 14, 21];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum State {
    Ready(u32),
    Waiting(u32),
    Home,
}

fn landing(square: u32) -> State {
    match square {
        GOAL.. => State::Home,
        _ if MISS_A_TURN.contains(&square) => State::Waiting(square),
        _ => State::Ready(square),
    }
}

fn main() -> ladderchain::Result<()> {
    let sixth = Fraction::new(1, 6)?;
    let chain = Chain::from_fn(State::Ready(0), |&state| match state {
        State::Ready(square) => {
            (1..=6).map(|face| (landing(square + face), sixth.clone())).collect()
        }
        State::Waiting(square) => vec![(State::Ready(square), Fraction::from(1))],
        State::Home => vec![],
    })?;
    let length = chain.length();
    let mean = length.mean()?;
    let missed = chain.total_reward(|state| match state {
        State::Waiting(_) => Fraction::from(1),
        _ => Fraction::from(0),
    })?;
    let first = Race::new([length.clone(), length])?.wins()[0].decimal(12)?;
    println!("mean turns         {mean:.12}");
    println!("turns missed       {missed:.12}");
    println!("first of two wins  {first}");
    Ok(())
}
