//! The dice game Shut the Box, with nine tiles and two dice, under optimal play.
//!
//! The tiles 1 to 9 begin open. After each throw, the player shuts some open tiles whose numbers add up to the throw.
//! The game ends when that is impossible, and the score is then the sum of the open tiles. A lower score is better.

use ladderchain::{Choices, Fraction, Result};

const TILES: u32 = 9;

/// A set of tiles, in which the bit `1 << n` stands for the tile `n + 1`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Tiles(u32);

impl Tiles {
    const ALL: Self = Self((1 << TILES) - 1);
    const NONE: Self = Self(0);

    fn numbers(self) -> Vec<u32> {
        (1..=TILES).filter(|number| self.0 & (1 << (number - 1)) != 0).collect()
    }

    fn sum(self) -> u32 {
        self.numbers().iter().sum()
    }

    fn subsets(self) -> impl Iterator<Item = Self> {
        (0..=self.0).filter(move |subset| subset & !self.0 == 0).map(Self)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum State {
    ToThrow { open: Tiles },
    ToShut { open: Tiles, throw: u32 },
    Over { open: Tiles },
}

#[derive(Debug)]
enum Action {
    Throw,
    Shut(Tiles),
    Stop,
}

fn actions(state: State, pair: &Fraction) -> Vec<(Action, Vec<(State, Fraction)>)> {
    let surely = |next: State| vec![(next, Fraction::from(1))];
    match state {
        State::ToThrow { open } => {
            let throws = (1..=6).flat_map(|first| (1..=6).map(move |second| first + second));
            vec![(
                Action::Throw,
                throws.map(|throw| (State::ToShut { open, throw }, pair.clone())).collect(),
            )]
        }
        State::ToShut { open, throw } => {
            let shut = |tiles: Tiles| {
                (Action::Shut(tiles), surely(State::ToThrow { open: Tiles(open.0 - tiles.0) }))
            };
            let moves: Vec<_> =
                open.subsets().filter(|tiles| tiles.sum() == throw).map(shut).collect();
            if moves.is_empty() {
                vec![(Action::Stop, surely(State::Over { open }))]
            } else {
                moves
            }
        }
        State::Over { .. } => Vec::new(),
    }
}

fn game() -> Result<Choices<State, Action>> {
    let pair = Fraction::new(1, 36)?;
    Choices::from_fn(State::ToThrow { open: Tiles::ALL }, |&state| actions(state, &pair))
}

/// The score, which is earned on the step that ends the game.
fn score(_: &State, _: &Action, next: &State) -> u32 {
    match next {
        State::Over { open } => open.sum(),
        _ => 0,
    }
}

fn main() -> Result<()> {
    let game = game()?;
    let least_score = game.step_rewards(score)?.minimize();
    let mean = least_score.value()?;
    println!("The least expected score is {mean}, or {mean:.6}.");

    let all_shut = game.probability(&State::Over { open: Tiles::NONE })?.maximize().value()?;
    println!("The greatest probability of shutting every tile is {all_shut}, or {all_shut:.6}.");

    let policy = least_score.policy()?;
    for throw in 2..=12 {
        if let Some(Action::Shut(tiles)) =
            policy.choice(&State::ToShut { open: Tiles::ALL, throw })?
        {
            println!("For the least score, a first throw of {throw} shuts {:?}.", tiles.numbers());
        }
    }
    Ok(())
}

#[test]
fn the_least_expected_score_is_the_published_one() -> Result<()> {
    assert_eq!(
        game()?.step_rewards(score)?.minimize().value()?.to_string(),
        "27323400707/2448880128"
    );
    Ok(())
}
