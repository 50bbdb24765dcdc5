//! serde for a [`Tally`], so that runs on several machines can be merged.

use std::collections::BTreeMap;
use std::ops::Range;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::error::{Error, Result};
use crate::game::Game;
use crate::simulate::{Coverage, Ending, Tally};

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Saved {
    game: Game,
    squares: Vec<u32>,
    seed: u64,
    cap: u64,
    ranges: Vec<Range<u64>>,
    /// Each entry holds the number of turns up to the first win, whether the game was tied, and the number of such
    /// games.
    won: Vec<(u64, bool, u64)>,
}

impl Saved {
    fn checked(self) -> Result<Tally> {
        let simulation =
            self.game.simulation().squares(&self.squares).seed(self.seed).cap(self.cap);
        let mut coverage = Coverage::new(simulation.setup()?, 0..0);
        coverage.add(&self.ranges)?;
        let endings: BTreeMap<Ending, u64> =
            self.won.iter().map(|&(turns, tied, count)| (Ending { turns, tied }, count)).collect();

        let longest = self.cap * self.squares.len() as u64;
        let counted: u128 = endings.values().map(|&count| u128::from(count)).sum();
        if endings.len() < self.won.len()
            || counted > coverage.count().into()
            || endings.keys().any(|ending| !(1..=longest).contains(&ending.turns))
        {
            return Err(Error::Mismatch("the tally's counts do not fit its games"));
        }
        Ok(Tally { coverage, endings })
    }
}

impl Serialize for Tally {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Coverage { setup, ranges } = self.coverage.clone();
        let won = self
            .endings
            .iter()
            .map(|(ending, &count)| (ending.turns, ending.tied, count))
            .collect();
        Saved {
            game: setup.game,
            squares: setup.squares,
            seed: setup.seed,
            cap: setup.cap,
            ranges,
            won,
        }
        .serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Tally {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Saved::deserialize(deserializer)?.checked().map_err(de::Error::custom)
    }
}
