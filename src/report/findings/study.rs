//! What the sections and the pictures of one report share, so that each is built or solved once.

use std::sync::Arc;

use crate::analysis::{BUILDING, GameChains, JointTurns, WhatIf};
use crate::budget::{Budget, Meter, Work};
use crate::chain::Chain;
use crate::error::Result;
use crate::figure::Figure;
use crate::game::{Game, Place};
use crate::length::Length;
use crate::race::Race;
use crate::report::request::{Request, Sample, Section, Subject};
use crate::simulate::Tally;
use crate::threads::Memo;

/// A value for each square; `None` is infinite.
pub type BySquare = [(u32, Option<Figure>)];

/// Of a square's figures, keeps that of a piece with no turn to miss.
pub(super) fn when_ready<T>(by_place: Vec<(Place, T)>) -> Vec<(u32, T)> {
    let mut by_square: Vec<(u32, T)> =
        by_place.into_iter().map(|(place, value)| (place.square, value)).collect();
    by_square.dedup_by_key(|&mut (square, _)| square);
    by_square
}

/// What a study is for, which decides the squares that its one chain must cover.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    Export,
    Figures,
    FiguresAndPictures,
}

pub enum Study<'a> {
    Game(Box<GameStudy<'a>>),
    Chain { request: &'a Request, chain: Chain<String> },
}

impl<'a> Study<'a> {
    pub fn new(request: &'a Request, purpose: Purpose) -> Result<Self> {
        request.check()?;
        Ok(match &request.subject {
            Subject::Game(game) => Self::Game(GameStudy::new(request, game, purpose)?.into()),
            Subject::Chain(chain) => {
                Self::Chain { request, chain: chain.clone().with_budget(&request.budget) }
            }
        })
    }

    pub fn request(&self) -> &'a Request {
        match self {
            Self::Game(study) => study.request,
            Self::Chain { request, .. } => request,
        }
    }
}

pub struct GameStudy<'a> {
    pub request: &'a Request,
    /// Each seat's square.
    seats: Vec<u32>,
    chains: Arc<GameChains>,
    means: Memo<Vec<(u32, Option<Figure>)>>,
    length: Memo<Length>,
    race: Memo<Race>,
}

impl<'a> GameStudy<'a> {
    fn new(request: &'a Request, game: &Game, purpose: Purpose) -> Result<Self> {
        let seats = request.seats(game);
        let mut roots = vec![seats[0]];
        if purpose != Purpose::Export && request.wants_every_seat() {
            roots.extend(&seats);
        }
        if purpose == Purpose::FiguresAndPictures && request.wants(Section::Race) {
            roots.extend(PairSquares::of(game).squares);
        }
        let chains = GameChains::new(&game.clone().with_budget(&request.budget), &roots)?;
        Ok(Self {
            request,
            seats,
            chains: chains.into(),
            means: Memo::default(),
            length: Memo::default(),
            race: Memo::default(),
        })
    }

    pub fn game(&self) -> &Game {
        &self.chains.game
    }

    pub(super) fn first_square(&self) -> u32 {
        self.seats[0]
    }

    /// The squares from which the first seat's player could never finish.
    pub(super) fn traps(&self) -> Result<Vec<u32>> {
        if self.length()?.surely_ends()? {
            return Ok(Vec::new());
        }
        let mut traps: Vec<u32> = self.chain()?.traps().iter().map(|place| place.square).collect();
        traps.dedup();
        Ok(traps)
    }

    /// The chain of the first seat's player.
    pub fn chain(&self) -> Result<&Chain<Place>> {
        self.chains.turns(&self.building_meter())
    }

    /// The same, with its places as text.
    pub(super) fn named_chain(&self) -> Result<Chain<String>> {
        Ok(self.chain()?.renamed(Place::to_string))
    }

    /// The turns of the first seat's player.
    pub(super) fn length(&self) -> Result<&Length> {
        self.length.get_or_try(|| self.chains.length(&self.building_meter()))
    }

    /// The same in another game.
    pub(super) fn length_in(&self, game: Game) -> Result<Length> {
        let chains = GameChains::new(&game.with_budget(&self.request.budget), &self.seats[..1])?;
        Arc::new(chains).length(&self.building_meter())
    }

    /// Every field needs the chain, so a low work limit does not refuse that.
    fn building_meter(&self) -> Meter {
        let budget = &self.request.budget;
        let limit = budget.limit().max(Budget::DEFAULT_LIMIT);
        Meter::new(&budget.clone().with_limit(limit), BUILDING)
    }

    pub(super) fn means(&self) -> Result<&BySquare> {
        self.means
            .get_or_try(|| {
                let chain = self.chain()?;
                let reached =
                    chain.process().transitions.graph().reachable_from([chain.process().start]);
                // Only the goal, which is the last state, has no mean.
                let means = chain
                    .means_from_each()?
                    .into_iter()
                    .zip(reached)
                    .filter(|&(_, is_reached)| is_reached);
                Ok(when_ready(means.map(|(mean, _)| mean).collect()))
            })
            .map(Vec::as_slice)
    }

    pub(super) fn visits(&self) -> Result<&BySquare> {
        self.chains.visits(&self.building_meter())
    }

    pub(super) fn race(&self) -> Result<&Race> {
        self.race.get_or_try(|| self.chains.race(&self.seats, &self.building_meter()))
    }

    /// The joint chain of all seats, turn by turn, if they interact.
    pub fn joint_chain(&self) -> Result<Option<JointTurns>> {
        if !self.game().mechanics().players_interact(self.seats.len()) {
            return Ok(None);
        }
        self.game().mechanics().check_squares(&self.seats)?;
        JointTurns::of(self.game().mechanics(), &self.seats, &self.building_meter()).map(Some)
    }

    pub(super) fn what_if(&self) -> WhatIf {
        WhatIf::of(Arc::clone(&self.chains))
    }

    pub(super) fn pair_table(
        &self,
        pairs: &PairSquares,
        places: usize,
    ) -> Result<Vec<Vec<String>>> {
        self.chains.pair_table(&pairs.squares, places, &self.request.budget)
    }

    /// Plays the first so many seats.
    pub(super) fn simulate(&self, seats: usize, sample: Sample) -> Result<Tally> {
        /// Games that were asked for by number may take so many times the work limit.
        const ALLOWANCE: f64 = 100.0;
        /// But nobody expects a game to take this much work, so such games get no allowance.
        const LONG_GAME: f64 = 5e5;
        let simulation = self.game().simulation().squares(&self.seats[..seats]).seed(sample.seed);
        let each = simulation.work_per_game()?;
        let counted = if each < LONG_GAME { each / ALLOWANCE } else { each };
        let own_budget = Budget::new().with_limit(self.request.budget.limit());
        Meter::new(&own_budget, "the simulation")
            .expect(Work((sample.games as f64 * counted) as u64), 0)?;
        simulation.run(sample.games)
    }
}

/// The squares in the picture of pairs: all of a small board, or an even sample of a large one.
pub struct PairSquares {
    pub goal: u32,
    pub stride: u32,
    pub squares: Vec<u32>,
}

impl PairSquares {
    pub(super) fn of(game: &Game) -> Self {
        const LARGEST_WHOLE_BOARD: u32 = 100;
        const SAMPLE_SIZE: u32 = 50;
        let goal = game.board().goal();
        let stride = if goal <= LARGEST_WHOLE_BOARD { 1 } else { goal.div_ceil(SAMPLE_SIZE) };
        let mut squares = game.mechanics().playable_squares();
        squares.retain(|square| square.is_multiple_of(stride));
        Self { goal, stride, squares }
    }
}
