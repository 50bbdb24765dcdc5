//! What the sections and the pictures of one report share, so that each is built once.

use super::request::Request;
use crate::chain::{Chain, Length};
use crate::error::Result;
use crate::game::Game;
use crate::race::Race;
use crate::simulate::Tally;
use crate::threads::Memo;

/// Every method is to be given the request's own game.
pub(super) struct Study<'a> {
    pub request: &'a Request,
    player: Memo<(Chain<u32>, Length)>,
    race: Memo<Race>,
}

impl<'a> Study<'a> {
    pub fn new(request: &'a Request) -> Result<Self> {
        request.check()?;
        Ok(Self { request, player: Memo::default(), race: Memo::default() })
    }

    /// The chain and the length of the first seat's player.
    pub fn player(&self, game: &Game) -> Result<&(Chain<u32>, Length)> {
        self.player.get_or(|| {
            let chain = self.request.chain(game)?;
            let length = chain.length();
            Ok((chain, length))
        })
    }

    pub fn race(&self, game: &Game) -> Result<&Race> {
        self.race.get_or(|| match &self.request.squares[..] {
            [] => Race::new(vec![self.player(game)?.1.clone(); self.request.players]),
            squares => Ok(game.race_from(squares)?.with_budget(&self.request.budget)),
        })
    }

    /// Plays the first so many `seats`. Since the number of games was asked for, they may take a
    /// hundred times the work limit, unless each is so long that it is a surprise.
    pub fn simulate(&self, game: &Game, seats: usize, games: u64, seed: u64) -> Result<Tally> {
        const SURPRISE: f64 = 5e5;
        let (budget, squares) = (&self.request.budget, self.request.seats(game));
        let simulation =
            game.simulation().squares(&squares[..seats]).seed(seed).with_budget(budget);
        let each = simulation.work_per_game()?;
        budget
            .meter("the simulation", "ask for fewer games, or raise the work limit")
            .afford(games as f64 * if each < SURPRISE { each / 100.0 } else { each })?;
        simulation.run(games)
    }
}
