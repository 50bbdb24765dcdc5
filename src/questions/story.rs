//! Expected counts and probabilities of events during a race.

use std::cmp::Ordering;
use std::hash::Hash;
use std::sync::Arc;

use dashu_int::UBig;

use super::game_chains::{GameChains, index_of_root};
use super::scenes::{Played, Scene, follow};
use crate::budget::Meter;
use crate::chain::Rewards;
use crate::engine::Players;
use crate::engine::certified::counts::counts;
use crate::engine::values::{Values, Worth};
use crate::error::{Result, in_range};
use crate::figure::{Figure, Routes};
use crate::game::{Game, Place, Turn, check_players};
use crate::model::{EXPLORED_STEP, Earnings, Lineup, Successors, TransientPart, explore};
use crate::number::Fraction;
use crate::proof::Interval;

const TASK: &str = "the story of the race";

/// Expected counts and probabilities of events during a race, from its first roll until a player reaches the goal.
///
/// Create one with [`Game::story`]. It has built-in statistics, such as the number of [`snakes`](Self::snakes) taken
/// and of [`lead_changes`](Self::lead_changes). Define your own with [`count`](Self::count), [`chance`](Self::chance)
/// and [`total`](Self::total). The results are computed from a Markov chain, not by simulation.
///
/// ```
/// use ladderchain::{Board, EndRule, Game, Rules};
///
/// let story = Game::new(Board::milton_bradley(), Rules::new(EndRule::Stay))?.story(2)?;
/// assert_eq!(story.snakes()?[0].decimal(2)?, "2.71");
/// assert_eq!(story.lead_changes()?.decimal(2)?, "4.96");
///
/// // How many sixes does the second player roll, and will the two ever share a square past the start?
/// let sixes = story.count(|played| u32::from(played.face == Some(6.into())))?;
/// let meeting = story.chance(|scene| scene.squares[0] == scene.squares[1])?;
/// println!("{:.2} and {:.2}", sixes[1], meeting);
/// # Ok::<(), ladderchain::Error>(())
/// ```
#[doc(alias = "game statistics")]
#[derive(Clone, Debug)]
pub struct Story {
    chains: Arc<GameChains>,
    squares: Vec<u32>,
}

impl Game {
    /// Returns the [`Story`] of a race between `players` players who all begin on the start.
    ///
    /// # Errors
    /// Returns [`Error::OutOfRange`](crate::Error::OutOfRange) unless `players` is from 1 to 1,000.
    pub fn story(&self, players: usize) -> Result<Story> {
        check_players(players)?;
        self.story_from(&vec![self.board().start(); players])
    }

    /// Returns the [`Story`] of a race with one player on each of `squares`, in playing order.
    ///
    /// # Errors
    /// Returns [`Error::OutOfRange`](crate::Error::OutOfRange) unless there are 1 to 1,000 squares. For an invalid
    /// square, returns the same errors as [`chain_from`](Self::chain_from).
    pub fn story_from(&self, squares: &[u32]) -> Result<Story> {
        check_players(squares.len())?;
        Ok(Story { chains: GameChains::new(self, squares)?.into(), squares: squares.to_vec() })
    }
}

impl Story {
    /// For each player, computes the expected sum of `count` over that player's own rolls.
    ///
    /// If players do not interact and at least one of them finishes with probability 1, the certified decimals cost
    /// about as much as those of the race. Otherwise, and for exact fractions, the cost is that of
    /// [`total`](Self::total), which needs the joint position of all the pieces.
    ///
    /// # Errors
    /// Returns [`Error::Undefined`](crate::Error::Undefined) if a sum may grow for ever, and
    /// [`Error::TooCostly`](crate::Error::TooCostly) if the budget runs out.
    pub fn count(
        &self,
        count: impl Fn(&Played) -> u32 + Send + Sync + 'static,
    ) -> Result<Vec<Figure>> {
        let meter = self.meter();
        let seats = self.squares.len();
        if !self.game().mechanics().players_interact(seats)
            && let Players::Independent(lineup) = self.chains.race(&self.squares, &meter)?.players
            && lineup.sure_seat().is_some()
        {
            let routes = Counts {
                means: self.means_of_a_turn(&count, &meter)?,
                story: self.clone(),
                lineup,
                count: Box::new(count),
            };
            return Ok(Figure::list(routes, seats, self.game().budget()));
        }
        self.joint_counts(&count, &meter)
    }

    /// Computes the expected sum of the values that `watch` returns, when it is called after each roll of the race.
    ///
    /// `watch` can keep state in its first argument, which starts as `memory`. It must be deterministic: given the same
    /// memory and [`Scene`], it must return the same value and make the same change to the memory.
    ///
    /// The computation needs one state for each combination of the positions of all the pieces and the memory. On a
    /// board of 100 squares, that limits it to two players.
    ///
    /// # Errors
    /// Returns [`Error::Undefined`](crate::Error::Undefined) if the sum may grow for ever, and
    /// [`Error::TooCostly`](crate::Error::TooCostly) if the budget runs out.
    pub fn total<M: Clone + Eq + Hash>(
        &self,
        memory: M,
        mut watch: impl FnMut(&mut M, &Scene) -> i32,
    ) -> Result<Figure> {
        let mut watch = |memory: &mut M, scene: &Scene| (0, i64::from(watch(memory, scene)));
        follow(
            self.game().mechanics(),
            &self.squares,
            memory,
            1,
            &mut watch,
            self.game().budget(),
            &self.meter(),
        )?[0]
            .total()
    }

    /// Computes the probability that `test` returns `true` after at least one roll of the race.
    ///
    /// The cost is that of [`total`](Self::total).
    ///
    /// # Errors
    /// Returns [`Error::TooCostly`](crate::Error::TooCostly) if the budget runs out.
    #[doc(alias = "probability")]
    pub fn chance(&self, mut test: impl FnMut(&Scene) -> bool) -> Result<Figure> {
        self.total(false, |has_passed, scene| {
            let is_first = !*has_passed && test(scene);
            *has_passed |= is_first;
            i32::from(is_first)
        })
    }

    /// For each player, computes the expected number of snakes that the player slides down during the race.
    ///
    /// # Errors
    /// Returns [`Error::Undefined`](crate::Error::Undefined) if a count may grow for ever, and
    /// [`Error::TooCostly`](crate::Error::TooCostly) if the budget runs out.
    #[doc(alias = "chutes")]
    pub fn snakes(&self) -> Result<Vec<Figure>> {
        self.count(|played| played.jumps.iter().filter(|(from, to)| from > to).count() as u32)
    }

    /// For each player, computes the expected number of ladders that the player climbs during the race.
    ///
    /// # Errors
    /// Returns [`Error::Undefined`](crate::Error::Undefined) if a count may grow for ever, and
    /// [`Error::TooCostly`](crate::Error::TooCostly) if the budget runs out.
    pub fn ladders(&self) -> Result<Vec<Figure>> {
        self.count(|played| played.jumps.iter().filter(|(from, to)| from < to).count() as u32)
    }

    /// Computes the expected number of times that the lead changes in a two-player race.
    ///
    /// After each turn, the leader is the player on the higher square. Drawing level leaves the leader unchanged, and
    /// taking the first lead of the game does not count as a change.
    ///
    /// # Errors
    /// Returns [`Error::OutOfRange`](crate::Error::OutOfRange) unless there are exactly two players,
    /// [`Error::Undefined`](crate::Error::Undefined) if the lead may go on changing for ever, and
    /// [`Error::TooCostly`](crate::Error::TooCostly) if the budget runs out.
    pub fn lead_changes(&self) -> Result<Figure> {
        self.check_two()?;
        self.total(Ordering::Equal, |lead, scene| {
            let now = scene.squares[0].cmp(&scene.squares[1]);
            if !scene.played.ends_turn || now.is_eq() {
                return 0;
            }
            i32::from(std::mem::replace(lead, now) == now.reverse())
        })
    }

    /// The square that is halfway from the start to the goal, rounded up.
    pub fn halfway(&self) -> u32 {
        (self.game().board().start() + self.game().board().goal()).div_ceil(2)
    }

    /// Computes the probability that a two-player race is won by the player who is first to end a turn on or past the
    /// [`halfway`](Self::halfway) square.
    ///
    /// # Errors
    /// Returns [`Error::OutOfRange`](crate::Error::OutOfRange) unless there are exactly two players, and
    /// [`Error::TooCostly`](crate::Error::TooCostly) if the budget runs out.
    pub fn halfway_leader_wins(&self) -> Result<Figure> {
        self.check_two()?;
        let halfway = self.halfway();
        self.total(None, |leader, Scene { seat, played, .. }| {
            if played.ends_turn && played.to >= halfway {
                leader.get_or_insert(*seat);
            }
            i32::from(played.wins && *leader == Some(*seat))
        })
    }

    fn check_two(&self) -> Result<()> {
        in_range("for a question about the lead, the number of players", self.squares.len(), 2, 2)
    }

    fn game(&self) -> &Game {
        &self.chains.game
    }

    fn meter(&self) -> Meter {
        Meter::new(self.game().budget(), TASK)
    }

    fn joint_counts(&self, count: &Count, meter: &Meter) -> Result<Vec<Figure>> {
        let mut watch = |_: &mut (), scene: &Scene| (scene.seat, i64::from(count(scene.played)));
        let totals = follow(
            self.game().mechanics(),
            &self.squares,
            (),
            self.squares.len(),
            &mut watch,
            self.game().budget(),
            meter,
        )?;
        totals.iter().map(Rewards::total).collect()
    }

    /// The expected sum of `count` over one whole turn, from each state of the chain of turns.
    fn means_of_a_turn(&self, count: &Count, meter: &Meter) -> Result<Vec<Fraction>> {
        let game = self.game().mechanics();
        let places = self.chains.turns(meter)?.states();
        let beginning = |place: &Place| {
            (place.square != game.board().goal())
                .then(|| Turn::missing(place.square, place.to_miss))
        };
        let roots: Vec<Option<Turn>> = places.iter().map(beginning).collect();
        let mut means = Vec::new();
        let space = explore(&roots, meter, &mut |turn, steps| {
            let Some(turn) = *turn else {
                means.push(Fraction::from(0));
                return Ok(Successors::Absorbing);
            };
            meter.spend(EXPLORED_STEP * game.throws(turn).len())?;
            let mut sum = UBig::ZERO;
            for (face, weight) in game.throws(turn) {
                let roll = game.roll(turn, *face);
                sum += weight * count(&Played::of(game, turn, *face, &roll));
                steps.push((roll.again.then_some(roll.next), weight.clone()));
            }
            means.push(Fraction::reduced(sum, game.total().clone()));
            Ok(Successors::Weighted { total: game.total().clone() })
        })?;
        let mut earnings = Earnings::none(means.len());
        means.into_iter().enumerate().for_each(|(state, mean)| earnings.add(state, mean));
        // The roots are the first states.
        let roots: Vec<usize> = (0..roots.len()).collect();
        let chain = Arc::new(space.transitions);
        let part = TransientPart::new(&chain, &roots, &chain.absorbing).into();
        Values { part, worth: Worth::Earning(earnings.into()) }.exact(&roots, meter)
    }
}

type Count<'a> = dyn Fn(&Played) -> u32 + Send + Sync + 'a;

/// Computes the expected counts for players who do not interact.
struct Counts {
    story: Story,
    lineup: Arc<Lineup>,
    means: Vec<Fraction>,
    count: Box<Count<'static>>,
}

impl Routes for Counts {
    fn exact(&self, meter: &Meter) -> Result<Vec<Fraction>> {
        self.story
            .joint_counts(&self.count, meter)?
            .iter()
            .map(|count| count.exact_within(meter))
            .collect()
    }

    fn certified(&self, bits: usize, meter: &Meter) -> Result<Vec<Interval>> {
        let chain = self.story.chains.turns(meter)?;
        let starts: Vec<usize> =
            self.story.squares.iter().map(|&square| index_of_root(chain, square)).collect();
        counts(&self.lineup, &chain.process().transitions, &starts, &self.means, bits, meter)
    }
}
