//! The board designer. The search uses floating point, but a board is returned only if its mean is certified.

mod brief;
mod layout;
mod look;
mod prices;
mod search;
mod wall;

pub use brief::Design;

use crate::budget::{Budget, Meter, Work};
use crate::error::{Error, Result};
use crate::figure::{Figure, USUAL_PLACES};
use crate::game::{Game, check_players};
use crate::number::{Fraction, Significant, excerpt};
use brief::Brief;
use layout::{Kind, free_squares};
use search::Search;

const TASK: &str = "the search for a board";
/// The search aims in floats, so only a coincidence can meet a tolerance that is less than the mean divided by this.
const FINEST_SHARE: u64 = 10_000_000_000_000_000_000;
/// The work that is spent on looking for such a coincidence.
const SHORT_SEARCH: Work = Work(500_000_000);

/// Designs a board: adds snakes and ladders to a game so that its expected number of turns meets a target.
///
/// Create one with [`Game::designer`], say how many jumps to add, and call [`run`](Self::run).
///
/// No new jump shares a square with another jump, an effect, the start or the goal, and a piece can reach every new
/// jump. The designer first tries boards that look good in print, whose jumps are steep, varied in length and spread
/// over the board. If none of those meets the target, it tries arbitrary boards. For a very small tolerance it may
/// build a wall of snakes on consecutive squares.
///
/// The same seed gives the same board on any number of threads.
///
/// ```
/// use ladderchain::{Board, EndRule, Game, Rules};
///
/// let bare = Game::new(Board::new(100, [])?, Rules::new(EndRule::Stay))?;
/// let design = bare.designer(35).ladders(9).snakes(10).run()?;
/// assert_eq!(design.game.board().jumps().len(), 19);
/// assert_eq!(design.mean.decimal(1)?, "35.0");
/// # Ok::<(), ladderchain::Error>(())
/// ```
#[doc(alias = "board generator", alias = "inverse problem")]
#[derive(Clone, Debug)]
pub struct Designer {
    brief: Brief,
    ladders: u32,
    snakes: u32,
    jumps: u32,
    seed: u64,
}

impl Game {
    /// Returns a [`Designer`] that adds jumps to this game, so that the expected number of turns is close to `mean`.
    ///
    /// By default the target is for one player, the tolerance is 0.01, the seed is 0 and no jumps are added.
    pub fn designer(&self, mean: impl Into<Fraction>) -> Designer {
        let brief = Brief {
            game: self.clone(),
            mean: mean.into(),
            within: Fraction::coprime(1, 100_u8.into()),
            players: 1,
        };
        Designer { brief, ladders: 0, snakes: 0, jumps: 0, seed: 0 }
    }
}

impl Designer {
    /// Sets the number of ladders to add.
    #[must_use]
    pub fn ladders(self, ladders: u32) -> Self {
        Self { ladders, ..self }
    }

    /// Sets the number of snakes to add.
    #[doc(alias = "chutes")]
    #[must_use]
    pub fn snakes(self, snakes: u32) -> Self {
        Self { snakes, ..self }
    }

    /// Sets the number of further jumps to add, each of which may be a snake or a ladder.
    #[must_use]
    pub fn jumps(self, jumps: u32) -> Self {
        Self { jumps, ..self }
    }

    /// Sets the tolerance: the largest allowed difference between the board's mean and the target. The default is 0.01.
    #[doc(alias = "tolerance")]
    #[must_use]
    pub fn within(mut self, tolerance: Fraction) -> Self {
        self.brief.within = tolerance;
        self
    }

    /// Sets the number of players. The target then applies to the total turns of all players, up to the first win.
    #[must_use]
    pub fn players(mut self, players: usize) -> Self {
        self.brief.players = players;
        self
    }

    /// Sets the random seed of the search, which selects among the boards that meet the target. The default is 0.
    #[must_use]
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Sets the [`Budget`] of the search, which may use all of it. The designed game gets the same budget.
    #[must_use]
    pub fn with_budget(mut self, budget: &Budget) -> Self {
        self.brief.game = self.brief.game.with_budget(budget);
        self
    }

    /// Searches for a board that meets the target.
    ///
    /// On 100 squares, a tolerance of 0.01 takes well under a second. For one player, with no streak rule and no
    /// choices, a tolerance of 1e-9 takes some seconds.
    ///
    /// # Errors
    /// - [`Error::NoDesign`] if no board is found. The error says how near the search came.
    /// - [`Error::NoRoom`] if the board has too few free squares for the new jumps.
    /// - [`Error::Incompatible`] if there are several players and they [interact](crate::Meet).
    /// - [`Error::OutOfRange`] unless there are 1 to 1,000 players.
    /// - [`Error::Unknown`] if the tolerance is negative.
    /// - [`Error::Cancelled`] or [`Error::TimedOut`] if the search is cancelled or its timeout runs out.
    pub fn run(&self) -> Result<Design> {
        let Brief { game, mean, within, players } = &self.brief;
        check_players(*players)?;
        if game.mechanics().players_interact(*players) {
            return Err(Error::Incompatible("a design for several players", "players who meet"));
        }
        if within.is_negative() {
            return Err(Error::Unknown {
                what: "tolerance",
                found: excerpt(&within.to_string()),
                expected: "a number that is not negative",
            });
        }
        if mean + within < 1.into() {
            return Err(self.failure("no game is shorter than one turn".into()));
        }
        let is_free = free_squares(game.mechanics());
        let room = is_free.iter().filter(|&&is_free| is_free).count() / 2;
        let counts =
            [(Kind::Ladder, self.ladders), (Kind::Snake, self.snakes), (Kind::Either, self.jumps)];
        let jumps = counts.iter().map(|&(_, count)| u64::from(count)).sum();
        if jumps > room as u64 {
            return Err(Error::NoRoom { jumps, room });
        }

        let meter = Meter::new(game.budget(), TASK);
        let kinds = counts
            .into_iter()
            .flat_map(|(kind, count)| std::iter::repeat_n(kind, count as usize))
            .collect();
        let mut search = Search::new(&self.brief, kinds, is_free, self.seed, &meter)?;
        // Keep a twentieth of the budget for computing the decimals of the result.
        let mut allowance = meter.left() / 20 * 19;
        let needs_luck = within * Fraction::from(FINEST_SHARE) < *mean;
        if needs_luck {
            allowance = allowance.min(SHORT_SEARCH);
        }
        let has_stalled = meter.attempt(allowance, |meter| search.run(meter))?.is_some();
        if let Some(design) = search.success {
            return Ok(Design {
                game: game.name().into_iter().fold(design.game, Game::with_name),
                ..design
            });
        }
        let nearest = search
            .nearest
            .map(|nearest| self.brief.design(&nearest.jumps, &meter))
            .transpose()?
            .flatten();
        let mut words = match nearest {
            Some(design) => format!(
                "the nearest has the mean {}, which is {} off",
                design.mean.decimal(self.places())?,
                size_in_words(&(design.mean - mean))?
            ),
            None if self.brief.game.board().has_squares_beyond_goal() => {
                "new jumps go only before the goal, so give the board a snake that leads back from its last square".into()
            }
            None => "no board that was tried has a mean that could be computed".into(),
        };
        if needs_luck && !has_stalled {
            words += ", and the search was short, since it cannot aim within so small a share of the mean";
        } else if !has_stalled {
            words += ", and a higher work limit would search for longer";
        }
        Err(self.failure(words))
    }

    /// The number of decimal places needed to show how near a mean is to the target: 12, or more for a finer tolerance.
    pub fn places(&self) -> usize {
        const SPARE_PLACES: usize = 3;
        const MOST_PLACES: usize = 40;
        let zeros = (0..MOST_PLACES)
            .take_while(|&zeros| {
                &self.brief.within * Fraction::from(10).pow(zeros as u32) < 1.into()
            })
            .count();
        (zeros + SPARE_PLACES).max(USUAL_PLACES)
    }

    fn failure(&self, nearest: String) -> Error {
        let mean = self.brief.mean.rounded(self.places());
        let mean = excerpt(mean.trim_end_matches('0').trim_end_matches('.'));
        Error::NoDesign {
            mean,
            within: Significant::of(&self.brief.within, 2).scientific(),
            nearest,
        }
    }
}

/// Formats the absolute value of `miss` to two significant digits, with an exponent only if there would be many zeros.
fn size_in_words(miss: &Figure) -> Result<String> {
    let digits = miss.significant(2)?;
    let digits = if digits.contains("0.000") { miss.scientific(2)? } else { digits };
    Ok(digits.trim_start_matches('-').into())
}
