//! The Markov chains of one game from a set of starting squares, built on demand and cached.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::{joint, rolls, turns};
use crate::budget::{Meter, Work};
use crate::chain::{Chain, Key};
use crate::error::Result;
use crate::figure::Figure;
use crate::game::{Game, Place, RollsPerTurn, Turn};
use crate::length::Length;
use crate::race::Race;
use crate::threads::Memo;

/// The name of the task of building a chain, as it appears in progress reports and errors.
pub(crate) const BUILDING: &str = "the game's chain";

/// The chains of a game from some starting squares, called *roots*. Each chain starts on the first root, covers every
/// state that is reachable from any root, and has the game's budget.
#[derive(Debug)]
pub(crate) struct GameChains {
    pub game: Game,
    roots: Vec<u32>,
    turns: Memo<Chain<Place>>,

    visits: Memo<Vec<(u32, Option<Figure>)>>,
}

impl GameChains {
    /// Checks that play can begin on each of `roots`, which must not be empty.
    pub fn new(game: &Game, roots: &[u32]) -> Result<Self> {
        game.mechanics().check_squares(roots)?;
        Ok(Self {
            game: game.clone(),
            roots: roots.to_vec(),
            turns: Memo::default(),

            visits: Memo::default(),
        })
    }

    pub fn first_root(&self) -> u32 {
        self.roots[0]
    }

    /// The chain whose step is one turn.
    pub fn turns(&self, meter: &Meter) -> Result<&Chain<Place>> {
        self.turns.get_or_try(|| {
            let chain = turns::chain(self.game.mechanics(), &self.roots, meter)?;
            if self.has_dense_turns() {
                let by_rolls =
                    Arc::new(rolls::part(self.game.mechanics(), self.first_root(), meter)?.0);
                chain.process().until_absorbed().sparser.get_or_init(|| by_rolls);
            }
            Ok(chain.with_budget(self.game.budget()))
        })
    }

    /// The chain whose step is one roll. Where a turn is one roll, it is the same chain.
    pub fn rolls(&self, meter: &Meter) -> Result<Chain<Turn>> {
        if self.turn_is_one_roll() {
            return Ok(self
                .turns(meter)?
                .renamed(|place| Turn::missing(place.square, place.to_miss)));
        }
        rolls::chain(self.game.mechanics(), &self.roots, meter)
    }

    /// The distribution of the number of turns that a player on the first root needs.
    ///
    /// If the number of rolls in a turn is unbounded, a turn can end almost anywhere, so on a large board the chain of
    /// turns is dense. The moments are then computed from the chain of rolls.
    pub fn length(self: &Arc<Self>, meter: &Meter) -> Result<Length> {
        if !self.has_dense_turns() {
            return Ok(self.turns(meter)?.length());
        }
        let chains = Arc::clone(self);
        let length = self.length_by_rolls(meter)?;
        Ok(length.with_deferred(move |meter| Ok(chains.turns(meter)?.length())))
    }

    /// The number of turns from the first root, computed on the sparse chain of single rolls. Use only its moments.
    pub fn length_by_rolls(&self, meter: &Meter) -> Result<Length> {
        if self.turn_is_one_roll() {
            return Ok(self.turns(meter)?.length());
        }
        rolls::length(self.game.mechanics(), self.first_root(), self.game.budget(), meter)
    }

    fn has_dense_turns(&self) -> bool {
        const LARGE_BOARD: u32 = 300;
        let game = self.game.mechanics();
        game.rolls_per_turn() == RollsPerTurn::Unbounded && game.board().last() >= LARGE_BOARD
    }

    fn turn_is_one_roll(&self) -> bool {
        self.game.mechanics().turn_is_one_roll()
    }

    /// The expected number of turns that begin on each square, including missed turns; `None` if it is infinite.
    pub fn visits(&self, meter: &Meter) -> Result<&[(u32, Option<Figure>)]> {
        let by_square = || {
            let by_place = self.turns(meter)?.visits()?;
            let total = |places: &[(Place, Option<Figure>)]| {
                (places[0].0.square, places.iter().map(|(_, visits)| visits.clone()).sum())
            };
            Ok(by_place.chunk_by(|(a, _), (b, _)| a.square == b.square).map(total).collect())
        };
        self.visits.get_or_try(by_square).map(Vec::as_slice)
    }

    /// The expected number of rolls made in each turn state; `None` if it is infinite.
    pub fn roll_visits(&self, meter: &Meter) -> Result<Vec<(Turn, Option<Figure>)>> {
        if self.turn_is_one_roll() {
            let visits = self.visits(meter)?.iter();
            return Ok(visits
                .map(|(square, visits)| (Turn::beginning_on(*square), visits.clone()))
                .collect());
        }
        self.rolls(meter)?.with_budget(self.game.budget()).visits()
    }

    /// A race with a player on each of `squares`, which are roots.
    pub fn race(&self, squares: &[u32], meter: &Meter) -> Result<Race> {
        let pieces: Vec<Turn> = squares.iter().copied().map(Turn::beginning_on).collect();
        self.race_of(&pieces, meter)
    }

    /// A race between `pieces`, which stand on roots and may have turns to miss.
    pub fn race_of(&self, pieces: &[Turn], meter: &Meter) -> Result<Race> {
        if self.game.mechanics().players_interact(pieces.len()) {
            let chain = joint::chain(self.game.mechanics(), pieces, meter)?;
            return Ok(Race::of_joint_chain(chain, self.game.budget()));
        }
        let chain = self.turns(meter)?;
        // Each distinct starting square needs its own copy of the transient part of the chain.
        let distinct: BTreeSet<u32> = pieces.iter().map(|piece| piece.square).collect();
        let copying = Work::CALL * chain.process().transitions.weights.entries() / 2;
        let bytes = chain.process().until_absorbed().bytes();
        meter.charge(copying * (distinct.len() - 1), 0)?;
        meter.reserve(bytes.saturating_mul(distinct.len() as u64 - 1))?;
        let mut lengths: BTreeMap<u32, Length> = BTreeMap::new();
        for square in distinct {
            lengths.insert(square, chain.starting_at_index(index_of_root(chain, square)).length());
        }
        let length = |piece: &Turn| match piece.to_miss {
            0 => Ok(lengths[&piece.square].clone()),
            turns => lengths[&piece.square].delayed(turns.into()),
        };
        Race::new(pieces.iter().map(length).collect::<Result<Vec<Length>>>()?)
    }
}

/// The index of the state on the square `root` with no turns to miss. It relies on the states being sorted.
pub(super) fn index_of_root(chain: &Chain<Place>, root: u32) -> usize {
    chain.states().partition_point(|place| place.square < root)
}

/// Lets a square number name states of a game's chain. As a target, it stands for every [`Place`] on that square. As a
/// start, it stands for the place with no turns to miss.
impl Key<Place> for u32 {
    fn of(place: &Place) -> &u32 {
        &place.square
    }
}
