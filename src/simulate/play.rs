//! One game, roll by roll: for replays, for front ends, and for every game that no table can play.

use std::sync::Arc;

use super::setup::{Setup, Simulation};
use super::stream::{Cursor, Sampler, game_key};
use crate::error::{Error, Result, in_range};
use crate::game::{Face, Movement, Penalty, Roll, Turn};

/// Something that a roll brings about. *The piece* is that of the seat that rolled.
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
    /// `seat` throws `face`. Every roll begins with this.
    Roll { seat: usize, face: Face },
    /// The piece goes `from` one square `to` another, which is at most the last square.
    Move { from: u32, to: u32 },
    /// The piece walks back from the last square `to` a square.
    Bounce { to: u32 },
    /// The piece takes the snake or ladder `from` one square `to` another.
    Jump { from: u32, to: u32 },
    /// The roll does not move the piece from `square`.
    Stay { square: u32 },
    /// The roll completes a streak, and `penalty` leaves the piece on `square`.
    Streak { penalty: Penalty, square: u32 },
    /// `seat` has reached the goal.
    Win { seat: usize },
    /// The piece lands on that of `seat`, which is sent `from` that square `to` another.
    Meet { seat: usize, from: u32, to: u32 },
    /// The piece comes to rest on a square that costs so many `turns`.
    Miss { turns: u32 },
    /// The turn of `seat` comes, and passes with no roll.
    Pass { seat: usize },
}

/// How a game ended.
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
    /// Someone reached the goal.
    Won {
        /// The first seat to reach it.
        seat: usize,
        /// The deciding round, counted from 1.
        round: u64,
        /// Whether a later seat reached it in that round too: a draw under equal turns.
        tied: bool,
    },
    /// The game met the cap, or every player was trapped.
    CutOff,
}

/// What all games of a simulation share.
#[derive(Debug)]
pub(super) struct Context {
    pub setup: Setup,
    /// One for each die.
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

    /// How the game has ended, if it has, with the pieces on these `squares` after a whole round.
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

/// A game in progress. The deciding round is always played out; stop at the first [`Event::Win`]
/// if your table does not.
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
    /// Game number `number`, before its first roll. It is the very game that [`run`](Self::run) counts.
    ///
    /// # Errors
    /// As [`run`](Self::run).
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

    /// Makes the next roll of the seeded stream, with the [best choice](Self::best_choice), and says what
    /// happened; nothing, once the game is over.
    pub fn roll(&mut self) -> Vec<Event> {
        let face = self.next_face(self.best_choice());
        self.narrate(face)
    }

    /// The same with your own choice, which is an index into the [`choices`](Self::choices).
    ///
    /// # Errors
    /// [`Error::OutOfRange`] if there is no such choice.
    pub fn roll_with(&mut self, choice: usize) -> Result<Vec<Event>> {
        in_range("the index of a choice", choice, 0, self.choices().len() as u64 - 1)?;
        let face = self.next_face(choice);
        Ok(self.narrate(face))
    }

    /// What the seat can choose among, as text: the dice, or under `pick` the faces that the stream
    /// throws next. With no such rule there is just the die.
    pub fn choices(&self) -> Vec<String> {
        let rules = self.context.setup.game.rules();
        if rules.pick() == 1 {
            return rules.dice().iter().map(ToString::to_string).collect();
        }
        self.thrown().0.iter().map(Face::to_string).collect()
    }

    /// The index of the choice that the [fastest strategy](crate::Game::strategy) makes.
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

    /// The faces to pick from, and the seat's place in its stream after them.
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

    /// Plays a face of your own, such as that of a real die, and leaves the stream where it is.
    ///
    /// # Errors
    /// [`Error::MissingFace`] if the die cannot show it.
    pub fn throw(&mut self, face: impl Into<Face>) -> Result<Vec<Event>> {
        let face = face.into();
        if !self.context.setup.game.mechanics().faces().any(|known| known == face) {
            return Err(Error::MissingFace { named_by: "the throw", face: face.to_string() });
        }
        Ok(self.narrate(face))
    }

    /// The seat that rolls next. Turns that are missed have already passed.
    pub fn seat(&self) -> usize {
        self.seat
    }

    /// Whether that seat is in the middle of a turn, having earned another roll.
    pub fn rolls_again(&self) -> bool {
        self.rolls_this_turn > 0 && self.outcome.is_none()
    }

    /// The present round, counted from 1.
    pub fn round(&self) -> u64 {
        self.round
    }

    /// Each seat's square.
    pub fn squares(&self) -> Vec<u32> {
        self.seats.iter().map(|seat| seat.turn.square).collect()
    }

    /// The turns that each seat has still to miss.
    pub fn turns_to_miss(&self) -> Vec<u32> {
        self.seats.iter().map(|seat| seat.turn.to_miss).collect()
    }

    /// How the game ended, once it has.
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

    /// Plays a roll, and tells of each piece that it meets.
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

    /// Plays a roll, and puts what the rules did into events.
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

/// About the rolls that each seat makes in a game, from the first games. One that is very long is
/// taken to meet the cap. There are enough that a rare game of that kind is seen.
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
