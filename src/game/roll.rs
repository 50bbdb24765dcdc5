//! What one roll does: the only place where a rule is applied.
//!
//! The chains, the searches and the simulator all call [`Mechanics::roll`], and none of them reads
//! a rule. What else they must know about the rules, they ask here too.

use super::board::{Board, Effect};
use super::face::Face;
use super::places::{Place, Places};
use super::rules::{EndRule, Meet, Penalty, Rules};
use super::throws::{self, Thrower, Throws};
use crate::error::{Error, Result, in_range};
use dashu_int::UBig;

/// The limit on squares times faces times the rolls of a streak.
const MAX_MOVES: u64 = 20_000_000;

/// A board and rules that fit each other, ready to play.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Mechanics {
    board: Board,
    rules: Rules,
    /// For each square, where a piece that lands on it comes to rest.
    resting: Vec<u32>,
    thrower: Thrower<Turn>,
    /// In order, the squares from which players who choose have no fastest strategy.
    pub(super) unsolved: Vec<u32>,
    places: Places,
    has_again_squares: bool,
}

/// A turn in progress. It remembers only what the rules can still ask about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Turn {
    pub square: u32,
    /// The turns that will pass with no roll, this one included.
    pub to_miss: u32,
    /// The rolls made so far, if a streak counts them.
    rolls: u32,
    /// Where the turn began, if a streak can undo it; otherwise `square`.
    origin: u32,
}

impl Turn {
    /// A turn before its first roll.
    pub fn beginning_on(square: u32) -> Self {
        Self::missing(square, 0)
    }

    /// The same for a piece that has so many turns to miss.
    pub fn missing(square: u32, to_miss: u32) -> Self {
        Self { square, to_miss, rolls: 0, origin: square }
    }

    /// Where the piece stands.
    pub fn place(self) -> Place {
        Place { square: self.square, to_miss: self.to_miss }
    }

    /// The turn after one that is missed.
    pub fn passed(self) -> Self {
        Self::missing(self.square, self.to_miss - 1)
    }

    /// The rolls so far that the rules remember. With none, a turn could begin like this.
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
    /// Forward to the last square, and back from it.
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
    /// One, or none if the turn is missed.
    One,
    Bounded,
    Unbounded,
}

impl Mechanics {
    /// Plays one roll. A turn that is missed passes, whatever the face.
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

    /// The next turn of each other piece on the square where `roll` comes to rest, if it moves them.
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

    /// Plays one roll of the piece in `seat`, and moves every piece that it lands on. Returns the roll,
    /// and the seat that rolls next.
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

    /// Applies the end rule. This is where a bounce is decided.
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

    /// The same turn, one roll later, with the piece on `square`.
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

/// What other modules may know about the rules.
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

    /// For showing and saving the rules, not for playing them.
    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    /// The faces that can be played at this point of a turn, with weights over the [`total`](Self::total).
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

    /// The faces of each die, with weights over one total.
    pub fn dice(&self) -> &[Vec<(Face, UBig)>] {
        &self.thrower.dice
    }

    /// The number of the die that is chosen, or under `pick` those of the faces from the best down.
    #[inline]
    pub fn ranks(&self, turn: Turn) -> &[usize] {
        &self.thrower.plan(&turn).ranks
    }

    /// Takes up a strategy, which gives the [`ranks`](Self::ranks) for each turn that it can finish from.
    pub fn follow(&mut self, strategy: Vec<(Turn, Vec<usize>)>, unsolved: Vec<u32>) {
        self.thrower.follow(strategy);
        self.unsolved = unsolved;
    }

    /// The game of a player who always makes a single throw of this die.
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

    /// If not, every turn surely ends.
    pub fn may_roll_for_ever(&self) -> bool {
        let every_face_earns = || {
            self.dice().iter().any(|die| die.iter().all(|&(face, _)| self.earns_another_roll(face)))
        };
        self.rolls_per_turn() == RollsPerTurn::Unbounded
            && (self.has_again_squares || every_face_earns())
    }

    /// Whether every turn is exactly one roll, so that a [`Turn`] is no more than its square.
    pub fn turn_is_one_roll(&self) -> bool {
        self.rolls_per_turn() == RollsPerTurn::One && self.board.miss_squares().next().is_none()
    }

    /// Whether so many players can move each other's pieces.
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

    /// Numbers turns from 0, square by square, leaving aside where each began and any turns to miss.
    pub fn turn_number(&self, turn: Turn) -> usize {
        (turn.square * phases(&self.rules) + turn.rolls) as usize
    }

    /// A turn that has this number.
    pub fn numbered_turn(&self, number: usize) -> Turn {
        let phases = phases(&self.rules);
        let square = number as u32 / phases;
        Turn { rolls: number as u32 % phases, ..Turn::beginning_on(square) }
    }
}

/// How many points of a turn the rules must tell apart.
fn phases(rules: &Rules) -> u32 {
    rules.streak().map_or(1, |(rolls, _)| rolls)
}

/// Points each jump at the end of its chain of jumps. A path is shortened to one hop once it has
/// been followed, so all of them together take linear time.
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
