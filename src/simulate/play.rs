//! Plays one game roll by roll. This serves replays, user interfaces, and simulations that cannot use a lookup table.

use std::sync::Arc;

use super::setup::{Setup, Simulation};
use super::stream::{Cursor, Sampler, game_key};
use crate::error::{Error, Result, in_range};
use crate::game::{Face, Movement, Penalty, Roll, Turn};

/// Something that happens as the result of a roll in a [`Play`].
///
/// *The piece* is the piece of the player who rolled. A field named `seat` is a player's index, counted from 0.
///
/// ```
/// # use ladderchain::*;
/// // A die with one face takes three turns to reach square 3.
/// let game = Game::new(Board::new(3, [])?, Rules::new(EndRule::Stay).with_die(Die::fair(1)?))?;
/// assert_eq!(game.simulation().play(0)?.roll(), [Event::Roll { seat: 0, face: 1.into() }, Event::Move { from: 0, to: 1 }]);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "files", derive(serde::Serialize), serde(rename_all = "snake_case"))]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant says what its fields are")]
pub enum Event {
    /// The player `seat` throws `face`. This is the first event of every roll.
    Roll { seat: usize, face: Face },
    /// The piece moves from the square `from` to the square `to`, which is at most the last square.
    Move { from: u32, to: u32 },
    /// The piece bounces back from the last square to the square `to`.
    Bounce { to: u32 },
    /// The piece takes the snake or ladder from the square `from` to the square `to`.
    Jump { from: u32, to: u32 },
    /// The roll does not move the piece from `square`.
    Stay { square: u32 },
    /// The roll completes a streak, and `penalty` leaves the piece on `square`.
    Streak { penalty: Penalty, square: u32 },
    /// The player `seat` reaches the goal.
    Win { seat: usize },
    /// The piece lands on the piece of the player `seat`, which is sent from the square `from` to the square `to`.
    Meet { seat: usize, from: u32, to: u32 },
    /// The piece comes to rest on a square that makes its player miss `turns` turns.
    Miss { turns: u32 },
    /// The player `seat` misses a turn.
    Pass { seat: usize },
}

/// How a simulated game ended.
///
/// ```
/// # use ladderchain::*;
/// // A die with one face takes three turns to reach square 3.
/// let game = Game::new(Board::new(3, [])?, Rules::new(EndRule::Stay).with_die(Die::fair(1)?))?;
/// let mut play = game.simulation().squares(&[2]).play(0)?;
/// play.roll();
/// assert_eq!(play.outcome(), Some(Outcome::Won { seat: 0, round: 1, tied: false }));
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Outcome {
    /// A player reached the goal.
    Won {
        /// The index of the first player to reach the goal, counted from 0.
        seat: usize,
        /// The round in which the game was won, counted from 1.
        round: u64,
        /// Whether a later player also reached the goal in that round. With equal turns, the game would be a draw.
        tied: bool,
    },
    /// The game was stopped, because it reached the [cap](Simulation::cap) or no player could reach the goal any more.
    CutOff,
}

/// What all games of a simulation share.
#[derive(Debug)]
pub(super) struct Context {
    pub setup: Setup,
    /// One sampler for each die.
    pub samplers: Vec<Sampler>,
    /// Nobody can finish once every piece is on one of the marked squares.
    pub is_hopeless: Vec<bool>,
}

impl Context {
    pub fn new(setup: Setup) -> Self {
        let game = setup.game.mechanics();
        let is_hopeless = game.hopeless_squares(setup.squares.len());
        Self {
            samplers: game.dice().iter().map(|die| Sampler::of(die)).collect(),
            is_hopeless,
            setup,
        }
    }

    /// The outcome of the game if the pieces are on `squares` at the end of `round`, or `None` if play continues.
    #[inline(always)]
    pub fn outcome(
        &self,
        round: u64,
        mut squares: impl Iterator<Item = u32> + Clone,
    ) -> Option<Outcome> {
        let goal = self.setup.game.board().goal();
        let mut later = squares.clone();
        if let Some(seat) = later.position(|square| square == goal) {
            return Some(Outcome::Won { seat, round, tied: later.any(|square| square == goal) });
        }
        let is_cut_off =
            round == self.setup.cap || squares.all(|square| self.is_hopeless[square as usize]);
        is_cut_off.then_some(Outcome::CutOff)
    }
}

/// A single game in progress, which you advance one roll at a time. Create one with [`Simulation::play`].
///
/// The round in which a player wins is always completed, so that ties can be detected. To end the game as soon as a
/// player reaches the goal, stop at the first [`Event::Win`].
///
/// ```
/// use ladderchain::{Board, EndRule, Event, Game, Rules};
///
/// let game = Game::new(Board::family(), Rules::new(EndRule::Bounce))?;
/// let mut play = game.simulation().players(2).play(0)?;
/// assert_eq!(play.throw(4)?[1..], [Event::Move { from: 0, to: 4 }, Event::Jump { from: 4, to: 16 }]);
/// while play.outcome().is_none() {
///     play.roll();
/// }
/// assert!(play.squares().contains(&100));
/// # Ok::<(), ladderchain::Error>(())
/// ```
#[doc(alias = "replay")]
#[derive(Clone, Debug)]
pub struct Play {
    context: Arc<Context>,
    key: u64,
    seats: Vec<Seat>,
    seat: usize,
    round: u64,
    rolls_this_turn: u64,
    outcome: Option<Outcome>,
}

#[derive(Clone, Debug)]
struct Seat {
    turn: Turn,
    cursor: Cursor,
}

impl Simulation {
    /// Returns the game with the given `number`, before its first roll, so that you can step through it.
    ///
    /// Played with [`Play::roll`], it is exactly the game of that number that [`run`](Self::run) counts.
    ///
    /// # Errors
    /// If the players, their squares or the cap are invalid, returns the same errors as [`run`](Self::run).
    pub fn play(&self, number: u64) -> Result<Play> {
        let mut play = Play::new(Arc::new(Context::new(self.setup()?)));
        play.begin(number);
        Ok(play)
    }
}

impl Play {
    pub(super) fn new(context: Arc<Context>) -> Self {
        Self {
            context,
            key: 0,
            seats: Vec::new(),
            seat: 0,
            round: 1,
            rolls_this_turn: 0,
            outcome: None,
        }
    }

    fn begin(&mut self, number: u64) {
        let setup = &self.context.setup;
        self.seats.clear();
        for &square in &setup.squares {
            self.seats.push(Seat { turn: Turn::beginning_on(square), cursor: Cursor::default() });
        }
        self.key = game_key(setup.seed, number);
        self.seat = 0;
        self.round = 1;
        self.rolls_this_turn = 0;
        self.outcome = None;
    }

    /// Plays game `number` from beginning to end.
    pub(super) fn play_out(&mut self, number: u64) -> Outcome {
        self.begin(number);
        loop {
            self.play_roll();
            if let Some(outcome) = self.outcome {
                return outcome;
            }
        }
    }

    #[inline]
    fn play_roll(&mut self) {
        let face = self.next_face(self.best_choice());
        let mut untold = |_| {};
        self.advance(face, &mut untold);
        self.pass_missed_turns(&mut untold);
    }

    /// Plays the next roll of the seeded random stream, and returns what happened.
    ///
    /// If the rules offer a choice, the player makes the [best choice](Self::best_choice). Once the game is over, the
    /// result is empty.
    pub fn roll(&mut self) -> Vec<Event> {
        let face = self.next_face(self.best_choice());
        self.narrate(face)
    }

    /// Plays the next roll as [`roll`](Self::roll) does, but with your own `choice`, which is an index into
    /// [`choices`](Self::choices).
    ///
    /// # Errors
    /// Returns [`Error::OutOfRange`] if there is no choice with that index.
    pub fn roll_with(&mut self, choice: usize) -> Result<Vec<Event>> {
        in_range("the index of a choice", choice, 0, self.choices().len() as u64 - 1)?;
        let face = self.next_face(choice);
        Ok(self.narrate(face))
    }

    /// The options of the player who rolls next, as text.
    ///
    /// These are the dice to choose from or, under the [pick rule](crate::Rules::with_pick), the faces that the random
    /// stream throws next. If the rules offer no choice, the only option is the die.
    pub fn choices(&self) -> Vec<String> {
        let rules = self.context.setup.game.rules();
        if rules.pick() == 1 {
            return rules.dice().iter().map(ToString::to_string).collect();
        }
        self.thrown().0.iter().map(Face::to_string).collect()
    }

    /// The index in [`choices`](Self::choices) of the option that the [optimal policy](crate::Game::strategy) takes.
    #[inline]
    pub fn best_choice(&self) -> usize {
        let game = self.context.setup.game.mechanics();
        let ranks = game.ranks(self.seats[self.seat].turn);
        if game.rules().pick() == 1 {
            return ranks[0];
        }
        let (thrown, _) = self.thrown();
        let place = |&rank: &usize| thrown.iter().position(|&face| face == game.dice()[0][rank].0);
        ranks.iter().find_map(place).expect("every face has a rank")
    }

    /// The faces to pick from, and the player's position in the random stream after throwing them.
    fn thrown(&self) -> (Vec<Face>, Cursor) {
        let mut cursor = self.seats[self.seat].cursor.clone();
        let throws = 0..self.context.setup.game.rules().pick();
        (
            throws
                .map(|_| self.context.samplers[0].roll(self.key, self.seat, &mut cursor))
                .collect(),
            cursor,
        )
    }

    /// Plays a face that you supply, such as the result of a real die, and returns what happened. The random stream is
    /// not advanced.
    ///
    /// If a rule names doubles, pass a double as [`Face::Double`].
    ///
    /// # Errors
    /// Returns [`Error::MissingFace`] if no die of the game can show `face`.
    pub fn throw(&mut self, face: impl Into<Face>) -> Result<Vec<Event>> {
        let face = face.into();
        if !self.context.setup.game.mechanics().faces().any(|known| known == face) {
            return Err(Error::MissingFace { named_by: "the throw", face: face.to_string() });
        }
        Ok(self.narrate(face))
    }

    /// The index of the player who rolls next, counted from 0. Any missed turns have already been skipped.
    #[doc(alias = "current player")]
    pub fn seat(&self) -> usize {
        self.seat
    }

    /// Whether the player who rolls next is in the middle of a turn, having earned another roll.
    pub fn rolls_again(&self) -> bool {
        self.rolls_this_turn > 0 && self.outcome.is_none()
    }

    /// The current round, counted from 1.
    pub fn round(&self) -> u64 {
        self.round
    }

    /// The square of each player, in playing order.
    pub fn squares(&self) -> Vec<u32> {
        self.seats.iter().map(|seat| seat.turn.square).collect()
    }

    /// The number of turns that each player must still miss, in playing order.
    pub fn turns_to_miss(&self) -> Vec<u32> {
        self.seats.iter().map(|seat| seat.turn.to_miss).collect()
    }

    /// How the game ended, or `None` if it is still in progress.
    pub fn outcome(&self) -> Option<Outcome> {
        self.outcome
    }

    fn next_face(&mut self, choice: usize) -> Face {
        if self.context.setup.game.rules().pick() == 1 {
            return self.context.samplers[choice].roll(
                self.key,
                self.seat,
                &mut self.seats[self.seat].cursor,
            );
        }
        let (thrown, cursor) = self.thrown();
        self.seats[self.seat].cursor = cursor;
        thrown[choice]
    }

    /// Plays a roll, and calls `tell` with an event for each piece that it displaces.
    #[inline]
    fn advance(&mut self, face: Face, tell: &mut impl FnMut(Event)) -> Roll {
        let setup = &self.context.setup;
        let game = setup.game.mechanics();
        let turn = self.seats[self.seat].turn;
        let roll = game.roll(turn, face);
        if let Some(displaced) = game.displaced(turn, &roll) {
            for (seat, other) in self.seats.iter_mut().enumerate() {
                if seat != self.seat && other.turn.square == roll.next.square {
                    tell(Event::Meet { seat, from: other.turn.square, to: displaced.square });
                    other.turn = displaced;
                }
            }
        }
        self.seats[self.seat].turn = roll.next;
        self.rolls_this_turn = if roll.again { self.rolls_this_turn + 1 } else { 0 };
        if self.rolls_this_turn == setup.cap {
            self.outcome = Some(Outcome::CutOff);
        } else if !roll.again {
            self.end_turn();
        }
        roll
    }

    #[inline]
    fn pass_missed_turns(&mut self, tell: &mut impl FnMut(Event)) {
        while self.seats[self.seat].turn.to_miss > 0 && self.outcome.is_none() {
            tell(Event::Pass { seat: self.seat });
            let turn = &mut self.seats[self.seat].turn;
            *turn = turn.passed();
            self.end_turn();
        }
    }

    #[inline]
    fn end_turn(&mut self) {
        self.seat += 1;
        if self.seat == self.seats.len() {
            self.end_round();
        }
    }

    fn end_round(&mut self) {
        self.outcome =
            self.context.outcome(self.round, self.seats.iter().map(|seat| seat.turn.square));
        if self.outcome.is_none() {
            self.round += 1;
        }
        self.seat = 0;
    }

    /// Plays a roll, and returns the events that describe it.
    fn narrate(&mut self, face: Face) -> Vec<Event> {
        if self.outcome.is_some() {
            return Vec::new();
        }
        let seat = self.seat;
        let from = self.seats[seat].turn.square;
        let mut meetings = Vec::new();
        let roll = self.advance(face, &mut |event| meetings.push(event));
        let game = self.context.setup.game.mechanics();
        let square = roll.next.square;

        let mut events = vec![Event::Roll { seat, face }];
        match roll.movement {
            Movement::Straight { to } => events.push(Event::Move { from, to }),
            Movement::Bounce { to } => {
                let last = game.board().last();
                events.extend((from < last).then_some(Event::Move { from, to: last }));
                events.push(Event::Bounce { to });
            }
            Movement::None if roll.penalty.is_none() => events.push(Event::Stay { square }),
            Movement::None => {}
        }
        events.extend(game.jumps_taken(&roll).map(|(from, to)| Event::Jump { from, to }));
        if roll.wins {
            events.push(Event::Win { seat });
        } else if let Some(penalty) = roll.penalty {
            events.push(Event::Streak { penalty, square });
        }
        events.extend(meetings);
        if roll.next.to_miss > 0 {
            events.push(Event::Miss { turns: roll.next.to_miss });
        }
        self.pass_missed_turns(&mut |event| events.push(event));
        events
    }
}

/// Estimates the number of rolls per player in a game, by playing the first games of the simulation.
///
/// A very long game is assumed to reach the cap. The sample is large enough to include such games even if they are
/// rare.
pub(super) fn pilot_rolls(setup: &Setup) -> f64 {
    const MOST_GAMES: u64 = 10_000;
    const MOST_ROLLS: u64 = 500_000;
    let seats = setup.squares.len() as u64;
    let mut play = Play::new(Arc::new(Context::new(setup.clone())));
    let mut games = 0;
    let mut rolls = 0;
    while games < MOST_GAMES && rolls < MOST_ROLLS {
        play.begin(games);
        let mut own_rolls = 0;
        while play.outcome.is_none() && own_rolls < MOST_ROLLS {
            play.play_roll();
            own_rolls += 1;
        }
        games += 1;
        rolls += if play.outcome.is_some() { own_rolls } else { own_rolls.max(setup.cap * seats) };
    }
    rolls as f64 / (games * seats) as f64
}
