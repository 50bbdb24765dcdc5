//! What the sections of one report share about a game or a chain, so that each thing is built or solved once.

use std::sync::Arc;

use super::request::Request;
use crate::budget::{Budget, Meter, Work};
use crate::chain::{Chain, Names};
use crate::error::Error;
use crate::error::{Result, alternatives};
use crate::figure::Figure;
use crate::game::{Game, Place, check_players};
use crate::length::Length;
use crate::questions::{BUILDING, GameChains, JointTurns, WhatIf};
use crate::race::Race;
use crate::simulate::Tally;
use crate::threads::Memo;

/// A value for each square; `None` is infinite.
pub type BySquare = [(u32, Option<Figure>)];

/// Keeps one value for each square: the value for a piece that has no turn to miss there.
pub fn when_ready<T>(by_place: Vec<(Place, T)>) -> Vec<(u32, T)> {
    let mut by_square: Vec<(u32, T)> =
        by_place.into_iter().map(|(place, value)| (place.square, value)).collect();
    by_square.dedup_by_key(|&mut (square, _)| square);
    by_square
}

/// The starting squares from which a game's shared chain must be explored.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Coverage {
    FirstPlayer,
    AllPlayers,
    /// The players' squares, and the squares in the picture of pairs.
    Pairs,
}

pub struct GameStudy {
    /// Each player's square.
    pub seats: Vec<u32>,
    chains: Arc<GameChains>,
    means: Memo<Vec<(u32, Option<Figure>)>>,
    length: Memo<Length>,
    race: Memo<Race>,
}

impl GameStudy {
    pub fn new(game: &Game, request: &Request, coverage: Coverage) -> Result<Self> {
        check_players(request.player_count())?;
        game.mechanics().check_squares(&request.squares)?;
        let seats = request.seats(game.board().start());
        let roots = match coverage {
            Coverage::FirstPlayer => vec![seats[0]],
            Coverage::AllPlayers => seats.clone(),
            Coverage::Pairs => [seats.clone(), sampled_squares(game).1].concat(),
        };
        let chains = GameChains::new(&game.clone().with_budget(&request.budget), &roots)?.into();
        Ok(Self {
            seats,
            chains,
            means: Memo::default(),
            length: Memo::default(),
            race: Memo::default(),
        })
    }

    fn budget(&self) -> &Budget {
        self.game().budget()
    }

    pub fn game(&self) -> &Game {
        &self.chains.game
    }

    pub fn first_square(&self) -> u32 {
        self.seats[0]
    }

    /// The squares on which the first player can become stuck, never able to reach the goal.
    pub fn traps(&self) -> Result<Vec<u32>> {
        if self.length()?.surely_ends()? {
            return Ok(Vec::new());
        }
        let mut traps: Vec<u32> = self.chain()?.traps().iter().map(|place| place.square).collect();
        traps.dedup();
        Ok(traps)
    }

    /// The first player's chain.
    pub fn chain(&self) -> Result<&Chain<Place>> {
        self.chains.turns(&self.building_meter())
    }

    /// The first player's chain, with its places as text.
    pub fn named_chain(&self) -> Result<Chain<String>> {
        Ok(self.chain()?.renamed(Place::to_string))
    }

    /// The number of turns that the first player needs when playing alone.
    pub fn length(&self) -> Result<&Length> {
        self.length.get_or_try(|| self.chains.length(&self.building_meter()))
    }

    /// The number of turns that the first player would need in another `game`, from the same square.
    pub fn length_in(&self, game: Game) -> Result<Length> {
        let chains = GameChains::new(&game.with_budget(self.budget()), &self.seats[..1])?;
        Arc::new(chains).length(&self.building_meter())
    }

    /// The meter for building the chain. Every figure needs the chain, so it is allowed at least the default work
    /// limit.
    fn building_meter(&self) -> Meter {
        let budget = self.budget();
        let limit = budget.limit().max(Budget::DEFAULT_LIMIT);
        Meter::new(&budget.clone().with_limit(limit), BUILDING)
    }

    pub fn means(&self) -> Result<&BySquare> {
        self.means
            .get_or_try(|| {
                let chain = self.chain()?;
                let reached = chain
                    .process()
                    .transitions
                    .graph()
                    .reachable_from(chain.process().start.states());
                let absorbing = &chain.process().transitions.absorbing;
                let open = (0..reached.len()).filter(|&state| !absorbing[state]);
                let means = open.zip(chain.means_from_each()?).filter(|&(state, _)| reached[state]);
                Ok(when_ready(means.map(|(_, mean)| mean).collect()))
            })
            .map(Vec::as_slice)
    }

    pub fn visits(&self) -> Result<&BySquare> {
        self.chains.visits(&self.building_meter())
    }

    pub fn race(&self) -> Result<&Race> {
        self.race.get_or_try(|| self.chains.race(&self.seats, &self.building_meter()))
    }

    /// The joint chain of all players, with one step for each turn, or `None` if the players do not interact.
    pub fn joint_chain(&self) -> Result<Option<JointTurns>> {
        if !self.game().mechanics().players_interact(self.seats.len()) {
            return Ok(None);
        }
        self.game().mechanics().check_squares(&self.seats)?;
        JointTurns::of(self.game().mechanics(), &self.seats, &self.building_meter()).map(Some)
    }

    pub fn what_if(&self) -> WhatIf {
        WhatIf::of(Arc::clone(&self.chains))
    }

    pub fn pair_table(&self, squares: &[u32], places: usize) -> Result<Vec<Vec<String>>> {
        self.chains.pair_table(squares, places, self.budget())
    }

    /// Simulates the first `seats` players.
    pub fn simulate(&self, seats: usize, games: u64, seed: u64) -> Result<Tally> {
        /// A simulation may take this many times the work limit, since the caller chose the number of games.
        const ALLOWANCE: f64 = 100.0;
        /// A game that takes this much work is longer than the caller is likely to expect, so `ALLOWANCE` does not
        /// apply.
        const LONG_GAME: f64 = 5e5;
        let simulation = self.game().simulation().squares(&self.seats[..seats]).seed(seed);
        let each = simulation.work_per_game()?;
        let counted = if each < LONG_GAME { each / ALLOWANCE } else { each };
        let own_budget = Budget::new().with_limit(self.budget().limit());
        Meter::new(&own_budget, "the simulation")
            .expect(Work((games as f64 * counted) as u64), 0)?;
        simulation.run(games)
    }
}

/// The stride between the squares in the picture of pairs, and those squares. They are all the playable squares of a
/// small board, or an evenly spaced sample of a large one.
pub fn sampled_squares(game: &Game) -> (u32, Vec<u32>) {
    const LARGEST_WHOLE_BOARD: u32 = 100;
    const SAMPLE_SIZE: u32 = 50;
    let size = game.board().last();
    let stride = if size <= LARGEST_WHOLE_BOARD { 1 } else { size.div_ceil(SAMPLE_SIZE) };
    let mut squares = game.mechanics().playable_squares();
    squares.retain(|square| square.is_multiple_of(stride));
    (stride, squares)
}

/// The event that ends a chain's length.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Ending {
    /// The chain can reach one of its own absorbing states.
    Absorption,
    /// The caller has chosen targets, and the chain may settle elsewhere.
    Target,
    /// The start is one of the targets.
    Return,
    /// The chain can reach no absorbing state, and has no targets.
    Never,
}

pub struct ChainStudy {
    pub chain: Chain<String>,
    pub ending: Ending,
    /// The original start state, if the chain starts in a copy of it because it is a target or is avoided. The copy is
    /// the last state.
    pub copied_start: Option<usize>,
    /// The targets in words, such as `the target default`.
    pub target: String,
    /// The avoided states in words, such as ` without entering ill`, or an empty text if there are none.
    pub avoiding: String,
}

impl ChainStudy {
    pub fn new(chain: &Chain<String>, request: &Request) -> Self {
        const MOST_NAMED: usize = 4;
        let chain = chain.clone().with_budget(&request.budget);
        let process = chain.process();
        let avoided = &request.reader.avoided;
        let is_stopped = chain.has_targets() || !avoided.is_empty();
        let mut copied_start = None;
        if let Some(last) =
            process.start.state().filter(|start| is_stopped && start + 1 == chain.names().len())
        {
            copied_start = chain.states()[..last].iter().position(|state| state == chain.start());
        }
        let ending = if copied_start.is_some_and(|state| process.transitions.absorbing[state]) {
            Ending::Return
        } else if chain.has_targets() {
            Ending::Target
        } else if is_stopped || process.until_absorbed().can_finish() {
            Ending::Absorption
        } else {
            Ending::Never
        };
        let named = &request.reader.targets;
        let targets = if named.is_empty() && chain.has_targets() {
            chain.absorbing()
        } else {
            named.iter().flat_map(|list| names_in(list, chain.names())).collect()
        };
        let target = match targets.len() {
            1..=MOST_NAMED => format!("the target {}", alternatives(&targets)),
            _ => "a target".into(),
        };
        let avoiding = if avoided.is_empty() {
            String::new()
        } else {
            let is_start_avoided = copied_start.is_some() && ending != Ending::Return;
            let verb = if is_start_avoided { "a later visit to" } else { "entering" };
            let names: Vec<String> =
                avoided.iter().flat_map(|list| names_in(list, chain.names())).collect();
            format!(" without {verb} {}", alternatives(&names))
        };
        Self { chain, ending, copied_start, target, avoiding }
    }

    /// The states, without the copy of the start.
    pub fn states(&self) -> &[String] {
        &self.chain.states()[..self.state_count()]
    }

    pub fn state_count(&self) -> usize {
        self.chain.names().len() - usize::from(self.copied_start.is_some())
    }

    /// The chain, for a section about all of its states, which targets or avoided states would change.
    pub fn whole(&self) -> Result<&Chain<String>> {
        if self.chain.has_targets() || !self.avoiding.is_empty() {
            return Err(Error::Misuse(
                "the sections classes, passage, power and mixing are about the whole chain, so they take no targets and no states to avoid",
            ));
        }
        Ok(&self.chain)
    }

    /// Whether the chain surely reaches an absorbing state or a target.
    pub fn surely_ends(&self) -> bool {
        self.chain.process().surely_ends()
    }
}

/// The names in a list such as `a,b`, unless the whole text is the name of a state.
pub fn names_in(list: &str, states: &Names<String>) -> Vec<String> {
    if !list.contains(',') || states.positions(&[list])[0].is_some() {
        return vec![list.into()];
    }
    list.split(',').map(|name| name.trim().into()).collect()
}
