//! The effect of one roll. This is the only place where the rules of the game are applied.
//!
//! The chain builders, the searches and the simulator all call [`Mechanics::roll`] instead of interpreting the rules
//! themselves. [`Mechanics`] also answers their other questions about the rules.

use super::board::{Board, Effect};
use super::face::Face;
use super::places::{Place, Places};
use super::rules::{EndRule, Meet, Penalty, Rules};
use super::throws::{self, Thrower, Throws};
use crate::error::{Error, Result, in_range};
use dashu_int::UBig;

/// The limit on the product of the number of squares, the number of faces and the length of a streak.
const MAX_MOVES: u64 = 20_000_000;

/// A board and rules that fit each other, ready to play.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Mechanics {
    board: Board,
    rules: Rules,
    /// For each square, where a piece that lands on it comes to rest.
    resting: Vec<u32>,
    thrower: Thrower<Turn>,
    /// The squares from which no policy reaches the goal with probability 1, in order. Empty unless players choose.
    pub(super) unsolved: Vec<u32>,
    places: Places,
    has_again_squares: bool,
}

/// The state of a turn in progress. It records only the history that can still affect how the rules apply.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Turn {
    pub square: u32,
    /// The number of turns that the piece must still miss, including this one.
    pub to_miss: u32,
    /// The number of rolls made so far in this turn if there is a streak rule; otherwise 0.
    rolls: u32,
    /// Where the turn began, if a streak can undo it; otherwise `square`.
    origin: u32,
}

impl Turn {
    /// A turn before its first roll.
    pub fn beginning_on(square: u32) -> Self {
        Self::missing(square, 0)
    }

    /// The beginning of a turn for a piece on `square` that must miss `to_miss` turns.
    pub fn missing(square: u32, to_miss: u32) -> Self {
        Self { square, to_miss, rolls: 0, origin: square }
    }

    /// Where the piece stands.
    pub fn place(self) -> Place {
        Place { square: self.square, to_miss: self.to_miss }
    }

    /// The piece's next turn, after it has missed this one.
    pub fn passed(self) -> Self {
        Self::missing(self.square, self.to_miss - 1)
    }

    /// Where the turn began, if a streak can undo it.
    #[cfg(feature = "report")]
    pub fn origin(self) -> u32 {
        self.origin
    }

    /// The number of rolls that count towards a streak so far. If it is 0, a turn can begin in this state.
    pub fn counted_rolls(self) -> u32 {
        self.rolls
    }
}

/// How a roll moves the piece, before any jump.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Movement {
    /// The piece does not land anywhere, so it takes no jump.
    None,
    Straight {
        to: u32,
    },
    /// The piece moves forward to the last square, and then back from it.
    Bounce {
        to: u32,
    },
}

impl Movement {
    pub fn landing(self) -> Option<u32> {
        match self {
            Self::None => None,
            Self::Straight { to } | Self::Bounce { to } => Some(to),
        }
    }
}

/// The effect of one roll.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Roll {
    pub movement: Movement,
    /// The penalty, if this roll completed a streak.
    pub penalty: Option<Penalty>,
    pub wins: bool,
    /// Whether the same player rolls again.
    pub again: bool,
    /// The rest of this turn if the player rolls again; otherwise the beginning of the next.
    pub next: Turn,
}

impl Roll {
    /// Whether the piece went back to where its turn began.
    pub fn undoes_turn(&self) -> bool {
        self.penalty == Some(Penalty::Undo)
    }
}

/// How many rolls a turn can take.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum RollsPerTurn {
    /// Exactly one roll, or none if the turn is missed.
    One,
    Bounded,
    Unbounded,
}

impl Mechanics {
    /// Plays one roll. If the turn must be missed, it passes and `face` is ignored.
    #[inline]
    pub fn roll(&self, turn: Turn, face: Face) -> Roll {
        if turn.to_miss > 0 {
            return Roll {
                movement: Movement::None,
                penalty: None,
                wins: false,
                again: false,
                next: turn.passed(),
            };
        }
        let earns_another = self.earns_another_roll(face);
        let ending_streak = self.rules.streak().filter(|&(rolls, _)| turn.rolls + 1 == rolls);
        let penalty = match ending_streak {
            Some((_, penalty)) if earns_another => Some(penalty),
            _ => None,
        };
        let movement = match penalty {
            None | Some(Penalty::Stop) => self.movement(turn.square, face),
            Some(Penalty::Skip | Penalty::Undo | Penalty::Restart) => Movement::None,
        };
        let square = match (movement.landing(), penalty) {
            (Some(landing), _) => self.resting[landing as usize],
            (None, Some(Penalty::Undo)) => turn.origin,
            (None, Some(Penalty::Restart)) => self.board.start(),
            (None, _) => turn.square,
        };

        let wins = square == self.board.goal();
        let (earns_another, to_miss) =
            match movement.landing().and_then(|_| self.board.effect(square)) {
                None => (earns_another, 0),
                Some(Effect::Again) => (true, 0),
                Some(Effect::Miss { turns }) => (false, turns),
            };
        let again = earns_another && ending_streak.is_none() && !wins;
        let next =
            if again { self.continued(turn, square) } else { Turn::missing(square, to_miss) };
        Roll { movement, penalty, wins, again, next }
    }

    /// The new state of any other piece on the square where `roll` comes to rest, or `None` if such pieces stay there.
    #[inline]
    pub fn displaced(&self, turn: Turn, roll: &Roll) -> Option<Turn> {
        let is_safe = roll.wins || roll.next.square == self.board.start();
        match self.rules.meet() {
            _ if is_safe || roll.movement.landing().is_none() => None,
            Meet::Share => None,
            Meet::Bump => Some(Turn::beginning_on(self.board.start())),
            Meet::Swap => Some(Turn::beginning_on(turn.square)),
        }
    }

    /// Plays one roll for the player with index `seat`, and moves any pieces that the roll displaces. Returns the roll
    /// and the index of the player who rolls next.
    pub fn roll_at_table(&self, pieces: &mut [Turn], seat: usize, face: Face) -> (Roll, usize) {
        let roll = self.roll(pieces[seat], face);
        if let Some(displaced) = self.displaced(pieces[seat], &roll) {
            for piece in pieces.iter_mut().filter(|piece| piece.square == roll.next.square) {
                *piece = displaced;
            }
        }
        pieces[seat] = roll.next;
        (roll, if roll.again { seat } else { (seat + 1) % pieces.len() })
    }

    /// Applies `enter_on`, any hold, and the face's move.
    #[inline]
    fn movement(&self, square: u32, face: Face) -> Movement {
        if self.is_held(square, face) {
            return Movement::None;
        }
        let start = self.board.start();
        let to = match face {
            Face::Forward(squares) | Face::Double(squares) => return self.forward(square, squares),
            Face::Back(squares) => square.saturating_sub(squares).max(start.min(square)),
            Face::To(to) => to,
            Face::Next(count, colour) => {
                let squares = &self.board.colours[&colour];
                let mut beyond =
                    squares[squares.partition_point(|&coloured| coloured <= square)..].iter();
                beyond.nth(count as usize - 1).copied().unwrap_or(self.board.goal())
            }
            Face::Doubles => unreachable!("no die has this face"),
        };
        if to == square { Movement::None } else { Movement::Straight { to } }
    }

    /// Moves a piece forward, and applies the end rule if it would pass the last square.
    #[inline]
    fn forward(&self, square: u32, squares: u32) -> Movement {
        let last = self.board.last();
        let distance = last - square;
        if squares == 0 {
            return Movement::None;
        }
        if squares <= distance {
            return Movement::Straight { to: square + squares };
        }
        let excess = squares - distance;
        match self.rules.end() {
            EndRule::Overshoot => Movement::Straight { to: last },
            EndRule::Bounce => Movement::Bounce { to: last - excess },
            EndRule::Stay => Movement::None,
        }
    }

    #[inline]
    fn is_held(&self, square: u32, face: Face) -> bool {
        let enter_on = self.rules.enter_on();
        let must_enter = square == self.board.start() && !enter_on.is_empty();
        (must_enter && !face.is_among(enter_on))
            || self.board.holds.get(&square).is_some_and(|faces| !face.is_among(faces))
    }

    #[inline]
    fn earns_another_roll(&self, face: Face) -> bool {
        face.is_among(self.rules.again_on())
    }

    /// The state of `turn` after one more roll, which has left the piece on `square`.
    #[inline]
    fn continued(&self, turn: Turn, square: u32) -> Turn {
        let rolls = turn.rolls + 1;
        match self.rules.streak() {
            None => Turn::beginning_on(square),
            Some((_, Penalty::Undo)) => Turn { square, rolls, ..turn },
            Some(_) => Turn { rolls, ..Turn::beginning_on(square) },
        }
    }

    /// The jumps that a roll takes, in order, each as `(from, to)`.
    pub fn jumps_taken(&self, roll: &Roll) -> impl Iterator<Item = (u32, u32)> + use<'_> {
        let jump_from = |from: u32| self.board.jump(from).map(|to| (from, to));
        let first = roll.movement.landing().and_then(jump_from);
        let most = if self.rules.chained() { usize::MAX } else { 1 };
        std::iter::successors(first, move |&(_, to)| jump_from(to)).take(most)
    }
}

/// Construction, and the facts about the rules that other modules need.
impl Mechanics {
    /// Checks that the rules fit the board, and works out where each jump comes to rest.
    pub fn new(board: Board, rules: Rules) -> Result<Self> {
        rules.check_alone()?;
        if board.has_squares_beyond_goal() && rules.end() == EndRule::Overshoot {
            return Err(Error::OvershootBeyondGoal { goal: board.goal(), last: board.last() });
        }
        let thrower = Thrower::new(&board, &rules)?;
        throws::check_holds(&board, &rules)?;
        let rolls = u64::from(board.last())
            * rules.dice().iter().map(|die| die.weights().len() as u64).sum::<u64>();
        let moves = rolls * u64::from(phases(&rules));
        in_range("squares times faces times streak length", moves, 1, MAX_MOVES)?;

        let mut resting: Vec<u32> = (0..=board.last()).collect();
        for (from, to) in board.jumps() {
            resting[from as usize] = to;
        }
        if rules.chained() {
            follow_chained_jumps(&board, &mut resting)?;
        }
        let places = Places::of(&board)?;
        let has_again_squares = board.again_squares().next().is_some();
        Ok(Self { board, rules, resting, thrower, unsolved: Vec::new(), places, has_again_squares })
    }

    pub fn board(&self) -> &Board {
        &self.board
    }

    /// The rules, for displaying and saving. To apply them, use [`roll`](Self::roll).
    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    /// The faces that can be played in this state of a turn. The probability of a face is its weight divided by
    /// [`total`](Self::total).
    #[inline]
    pub fn throws(&self, turn: Turn) -> &Throws {
        &self.thrower.plan(&turn).throws
    }

    pub fn total(&self) -> &UBig {
        &self.thrower.total
    }

    /// Every face that can be played.
    pub fn faces(&self) -> impl ExactSizeIterator<Item = Face> {
        self.thrower.faces.iter().copied()
    }

    /// The faces of each die, with weights over a denominator that is common to all the dice.
    pub fn dice(&self) -> &[Vec<(Face, UBig)>] {
        &self.thrower.dice
    }

    /// The policy's choice in this state: the index of the chosen die or, under the `pick` rule, the indices of the
    /// faces from best to worst.
    #[inline]
    pub fn ranks(&self, turn: Turn) -> &[usize] {
        &self.thrower.plan(&turn).ranks
    }

    /// Adopts a policy. `strategy` gives the [`ranks`](Self::ranks) for each state from which the policy surely
    /// finishes, and `unsolved` lists the squares from which no policy does.
    pub fn follow(&mut self, strategy: Vec<(Turn, Vec<usize>)>, unsolved: Vec<u32>) {
        self.thrower.follow(strategy);
        self.unsolved = unsolved;
    }

    /// The same game for a player who always throws the die with index `die`, once per roll.
    pub fn with_only_die(&self, die: usize) -> Self {
        let rules = self.rules.clone().with_die(self.rules.dice()[die].clone()).with_pick(1);
        let mut mechanics = Self { rules, unsolved: Vec::new(), ..self.clone() };
        mechanics.thrower.keep_only(die);
        mechanics
    }

    pub fn rolls_per_turn(&self) -> RollsPerTurn {
        if self.rules.again_on().is_empty() && !self.has_again_squares {
            RollsPerTurn::One
        } else if self.rules.streak().is_some() {
            RollsPerTurn::Bounded
        } else {
            RollsPerTurn::Unbounded
        }
    }

    /// Whether the rules might allow an endless turn. If this is `false`, every turn ends with probability 1.
    pub fn may_roll_for_ever(&self) -> bool {
        let every_face_earns = || {
            self.dice().iter().any(|die| die.iter().all(|&(face, _)| self.earns_another_roll(face)))
        };
        self.rolls_per_turn() == RollsPerTurn::Unbounded
            && (self.has_again_squares || every_face_earns())
    }

    /// Whether every turn is exactly one roll, so that a [`Turn`] is determined by its square.
    pub fn turn_is_one_roll(&self) -> bool {
        self.rolls_per_turn() == RollsPerTurn::One && self.board.miss_squares().next().is_none()
    }

    /// Whether players can move each other's pieces in a game with this number of players.
    pub fn players_interact(&self, players: usize) -> bool {
        players > 1 && self.rules.meet() != Meet::Share
    }

    /// The number of the place where `turn` begins.
    #[inline]
    pub fn place_number(&self, turn: Turn) -> u32 {
        self.places.number(turn.square, turn.to_miss)
    }

    #[inline]
    pub fn numbered_place(&self, number: u32) -> Turn {
        let (square, to_miss) = self.places.place(number);
        Turn::missing(square, to_miss)
    }

    /// The index of a turn state, ordered by square and then by counted rolls. It ignores where the turn began and any
    /// turns to miss.
    pub fn turn_number(&self, turn: Turn) -> usize {
        (turn.square * phases(&self.rules) + turn.rolls) as usize
    }

    /// A turn state whose [`turn_number`](Self::turn_number) is `number`.
    pub fn numbered_turn(&self, number: usize) -> Turn {
        let phases = phases(&self.rules);
        let square = number as u32 / phases;
        Turn { rolls: number as u32 % phases, ..Turn::beginning_on(square) }
    }
}

/// The number of stages of a turn that the rules distinguish: the length of a streak, or 1 if there is no streak rule.
fn phases(rules: &Rules) -> u32 {
    rules.streak().map_or(1, |(rolls, _)| rolls)
}

/// Updates `resting` so that each jump leads to the end of its chain of jumps. Paths are compressed once they have been
/// followed, so the total time is linear.
fn follow_chained_jumps(board: &Board, resting: &mut [u32]) -> Result<()> {
    let mut on_path = vec![false; resting.len()];
    for (from, _) in board.jumps() {
        let mut path = Vec::new();
        let mut square = from;
        while resting[square as usize] != square {
            if on_path[square as usize] {
                let squares = path.into_iter().skip_while(|&earlier| earlier != square).collect();
                return Err(Error::JumpCycle { squares });
            }
            on_path[square as usize] = true;
            path.push(square);
            square = resting[square as usize];
        }
        for passed in path {
            resting[passed as usize] = square;
            on_path[passed as usize] = false;
        }
    }
    Ok(())
}
