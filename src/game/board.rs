//! The squares, their jumps and their effects.

use super::face::{Colour, Face, joined, sorted};
use std::collections::BTreeMap;
use std::fmt;

use crate::error::{Error, Result, check_count, in_range};

/// A game board: numbered squares with snakes and ladders.
///
/// A snake (or chute) and a ladder are both called a *jump*, which leads from one square to another. Squares are
/// numbered from 0 to the [`last`](Self::last), which is usually the [`goal`](Self::goal). A square may also make a
/// player miss turns, give another roll, have a colour, or hold a piece until a certain face is thrown. See
/// [the rules](crate::manual::rules) for the details.
///
/// Create a board with [`new`](Self::new), from a preset such as [`family`](Self::family), or with `str::parse` from
/// text that lists the jumps (see [board files](crate::manual::board_files)). The output of `Display` parses back to
/// the same board.
///
/// ```
/// use ladderchain::Board;
///
/// let board: Board = "ladders = [(4, 16), (12, 33)]\nsnakes = [(21, 3)]".parse()?;
/// assert_eq!(board, Board::new(100, [(4, 16), (12, 33), (21, 3)])?);
/// assert_eq!(board.to_string().parse::<Board>()?, board);
/// # Ok::<(), ladderchain::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Board {
    pub(super) goal: u32,
    pub(super) last: u32,
    pub(super) start: u32,
    pub(super) jumps: BTreeMap<u32, u32>,
    pub(super) effects: BTreeMap<u32, Effect>,
    /// The squares of each colour, in increasing order.
    pub(super) colours: BTreeMap<Colour, Vec<u32>>,
    pub(super) holds: BTreeMap<u32, Vec<Face>>,
}

/// What a square does to a piece that lands and comes to rest on it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Effect {
    Miss { turns: u32 },
    Again,
}

impl Board {
    pub(crate) const MAX_GOAL: u64 = 250_000;
    const MAX_COLOURS: u64 = 1_000;
    pub(crate) const MAX_TURNS_TO_MISS: u32 = 1_000;

    /// Creates a board with the given `goal` and a jump for each pair `(from, to)`. Pieces start on square 0.
    ///
    /// A jump is a ladder if `from < to`, and a snake otherwise. Listing the same jump twice is allowed.
    ///
    /// # Errors
    /// Returns [`Error::OutOfRange`] unless `goal` is from 1 to 250,000. For an invalid jump, returns the same errors
    /// as [`with_jump`](Self::with_jump).
    pub fn new(goal: u32, jumps: impl IntoIterator<Item = (u32, u32)>) -> Result<Self> {
        in_range("the goal", goal, 1, Self::MAX_GOAL)?;
        let mut board = Self {
            goal,
            last: goal,
            start: 0,
            jumps: BTreeMap::new(),
            effects: BTreeMap::new(),
            colours: BTreeMap::new(),
            holds: BTreeMap::new(),
        };
        for (from, to) in jumps {
            board.add(from, to)?;
        }
        Ok(board)
    }

    /// Returns a copy of the board on which pieces start on the square `start`.
    ///
    /// # Errors
    /// Returns [`Error::StartNotBeforeGoal`] unless `start` is less than the goal.
    pub fn with_start(&self, start: u32) -> Result<Self> {
        if start >= self.goal {
            return Err(Error::StartNotBeforeGoal { start, goal: self.goal });
        }
        Ok(Self { start, ..self.clone() })
    }

    /// Returns a copy of the board whose squares continue beyond the goal, up to `last`.
    ///
    /// A piece wins by coming to rest on the goal, and may pass it. The end rules `Stay` and `Bounce` then apply at the
    /// last square, and [`Game::new`](crate::Game::new) returns an error for `Overshoot`.
    ///
    /// # Errors
    /// Returns [`Error::OutOfRange`] unless `last` is from the goal to 250,000, or if the board already uses a higher
    /// square.
    ///
    /// ```
    /// use ladderchain::{Board, Die, EndRule, Game, Rules};
    ///
    /// // A piece that passes the goal gets another try by way of the snake.
    /// let board = Board::new(3, [])?.with_last(4)?.with_jump(4, 1)?;
    /// let game = Game::new(board, Rules::new(EndRule::Stay).with_die(Die::fair(2)?))?;
    /// assert_eq!(game.length()?.mean()?.exact()?.to_string(), "3");
    /// # Ok::<(), ladderchain::Error>(())
    /// ```
    pub fn with_last(&self, last: u32) -> Result<Self> {
        let jumps = self.jumps().map(|(from, to)| from.max(to));
        let colours = self.colours.values().flatten();
        let marked = self.effects.keys().chain(self.holds.keys()).chain(colours);
        let highest = jumps.chain(marked.copied()).fold(self.goal, u32::max);
        in_range("the last square", last, highest.into(), Self::MAX_GOAL)?;
        Ok(Self { last, ..self.clone() })
    }

    /// Returns an error if `square` is past the last square. On a board that ends at its goal, the error is
    /// `past_goal`.
    fn check_on_board(&self, square: u32, past_goal: impl FnOnce() -> Error) -> Result<()> {
        if square <= self.last {
            Ok(())
        } else if self.has_squares_beyond_goal() {
            Err(Error::PastLastSquare { square, last: self.last })
        } else {
            Err(past_goal())
        }
    }

    /// Returns an error if no turn can begin on `square`. For the goal itself, the error is `not_before_goal`.
    pub(crate) fn check_in_play(&self, square: u32, not_before_goal: Error) -> Result<()> {
        if square == self.goal {
            return Err(not_before_goal);
        }
        self.check_on_board(square, || not_before_goal)
    }

    pub(crate) fn has_squares_beyond_goal(&self) -> bool {
        self.last > self.goal
    }

    /// Every square but the goal, in order.
    pub(crate) fn squares_in_play(&self) -> impl Iterator<Item = u32> + use<> {
        (0..self.goal).chain(self.goal + 1..=self.last)
    }

    /// Returns a copy of the board with one more snake or ladder, from the square `from` to the square `to`.
    ///
    /// # Errors
    /// - [`Error::JumpOffBoard`] if either end is past the goal. On a board with squares beyond the goal, the error is
    ///   [`Error::PastLastSquare`] if either end is past the last square.
    /// - [`Error::JumpFromGoal`] if `from` is the goal.
    /// - [`Error::JumpToItself`] if `from` equals `to`.
    /// - [`Error::TwoJumps`] if a different jump already begins on `from`.
    /// - [`Error::EffectOnJump`] if `from` is a miss-a-turn or roll-again square.
    #[doc(alias = "add snake", alias = "add ladder", alias = "add chute")]
    pub fn with_jump(&self, from: u32, to: u32) -> Result<Self> {
        let mut board = self.clone();
        board.add(from, to)?;
        Ok(board)
    }

    /// Returns a copy of the board without the snake or ladder that begins on `from`.
    ///
    /// # Errors
    /// Returns [`Error::NoJump`] if no jump begins on `from`.
    pub fn without_jump(&self, from: u32) -> Result<Self> {
        let mut board = self.clone();
        board.jumps.remove(&from).ok_or(Error::NoJump { square: from })?;
        Ok(board)
    }

    /// Returns a copy of the board on which a player who lands on `square` ends the turn and misses the next `turns`
    /// turns.
    ///
    /// # Errors
    /// Returns [`Error::TurnsToMiss`] unless `turns` is from 1 to 1,000. For an unsuitable square, returns the same
    /// errors as [`with_again`](Self::with_again).
    ///
    /// ```
    /// use ladderchain::{Board, Die, EndRule, Game, Rules};
    ///
    /// let board = Board::new(4, [])?.with_miss(1, 2)?.with_again(3)?;
    /// let game = Game::new(board, Rules::new(EndRule::Stay).with_die(Die::fair(1)?))?;
    /// assert_eq!(format!("{:?}", game.shortest_game()), "Some([[1], [], [], [1], [1, 1]])");
    /// # Ok::<(), ladderchain::Error>(())
    /// ```
    #[doc(alias = "skip turn", alias = "lose a turn")]
    pub fn with_miss(&self, square: u32, turns: u32) -> Result<Self> {
        let mut board = self.clone();
        board.add_effect(square, Effect::Miss { turns })?;
        Ok(board)
    }

    /// Returns a copy of the board on which a player who lands on `square` rolls again.
    ///
    /// # Errors
    /// - [`Error::EffectNotBeforeGoal`] if `square` is the goal or is off the board. On a board with squares beyond the
    ///   goal, a square off the board gives [`Error::PastLastSquare`] instead.
    /// - [`Error::EffectOnJump`] if a jump begins on `square`.
    /// - [`Error::TwoEffects`] if `square` already has a different effect.
    pub fn with_again(&self, square: u32) -> Result<Self> {
        let mut board = self.clone();
        board.add_effect(square, Effect::Again)?;
        Ok(board)
    }

    /// Returns a copy of the board on which exactly these `squares` have the colour `name`.
    ///
    /// Colours are the destinations of faces such as `next red` ([`Face::Next`]). An empty list removes the colour.
    ///
    /// # Errors
    /// - [`Error::Unknown`] if `name` is not a valid [`Colour`].
    /// - [`Error::ColourOffBoard`] if a square is off the board. On a board with squares beyond the goal, the error is
    ///   [`Error::PastLastSquare`] instead.
    /// - [`Error::OutOfRange`] if the board would have more than 1,000 colours.
    ///
    /// ```
    /// use ladderchain::{Board, EndRule, Game, Rules};
    ///
    /// let board = Board::new(9, [])?.with_colour("red", [3, 6])?.with_hold(3, [1])?;
    /// let game = Game::new(board, Rules::new(EndRule::Stay).with_die("1,next red".parse()?))?;
    /// assert_eq!(format!("{:?}", game.shortest_game()), "Some([[next red], [1], [next red], [next red]])");
    /// # Ok::<(), ladderchain::Error>(())
    /// ```
    #[doc(alias = "with_color")]
    pub fn with_colour(&self, name: &str, squares: impl IntoIterator<Item = u32>) -> Result<Self> {
        let mut board = self.clone();
        board.set_colour(name.parse()?, squares)?;
        Ok(board)
    }

    /// Returns a copy of the board on which a piece on `square` is held there until one of `faces` is thrown. The piece
    /// then moves by that face.
    ///
    /// # Errors
    /// Returns [`Error::EffectNotBeforeGoal`] if `square` is the goal or is off the board ([`Error::PastLastSquare`]
    /// for a square off a board that continues beyond the goal). Returns [`Error::OutOfRange`] if `faces` is empty.
    pub fn with_hold(
        &self,
        square: u32,
        faces: impl IntoIterator<Item = impl Into<Face>>,
    ) -> Result<Self> {
        let mut board = self.clone();
        board.set_hold(square, sorted(faces))?;
        Ok(board)
    }

    pub(crate) fn set_colour(
        &mut self,
        colour: Colour,
        squares: impl IntoIterator<Item = u32>,
    ) -> Result<()> {
        let mut distinct = std::collections::BTreeSet::new();
        for square in squares {
            self.check_on_board(square, || Error::ColourOffBoard {
                colour: colour.to_string(),
                square,
                goal: self.goal,
            })?;
            distinct.insert(square);
        }
        self.colours.insert(colour, distinct.into_iter().collect());
        self.colours.retain(|_, squares| !squares.is_empty());
        check_count("the number of colours", self.colours.len(), 0, Self::MAX_COLOURS)
    }

    pub(crate) fn set_hold(&mut self, square: u32, faces: Vec<Face>) -> Result<()> {
        self.check_in_play(square, Error::EffectNotBeforeGoal { square, goal: self.goal })?;
        in_range("the number of faces that free a held piece", faces.len(), 1, u32::MAX.into())?;
        self.holds.insert(square, sorted(faces));
        Ok(())
    }

    /// Iterates over the colours in order of name, each with its squares in increasing order.
    #[doc(alias = "colors")]
    pub fn colours(&self) -> impl ExactSizeIterator<Item = (Colour, &[u32])> {
        self.colours.iter().map(|(&colour, squares)| (colour, &squares[..]))
    }

    /// Iterates in order over the squares that [hold](Self::with_hold) a piece, each with the faces that release it.
    pub fn holds(&self) -> impl ExactSizeIterator<Item = (u32, &[Face])> {
        self.holds.iter().map(|(&square, faces)| (square, &faces[..]))
    }

    pub(crate) fn add_effect(&mut self, square: u32, effect: Effect) -> Result<()> {
        let most = Self::MAX_TURNS_TO_MISS;
        if let Effect::Miss { turns } = effect
            && !(1..=most).contains(&turns)
        {
            return Err(Error::TurnsToMiss { square, turns, most });
        }
        self.check_in_play(square, Error::EffectNotBeforeGoal { square, goal: self.goal })?;
        if self.jumps.contains_key(&square) {
            return Err(Error::EffectOnJump { square });
        }
        if *self.effects.entry(square).or_insert(effect) != effect {
            return Err(Error::TwoEffects { square });
        }
        Ok(())
    }

    pub(crate) fn add(&mut self, from: u32, to: u32) -> Result<()> {
        self.check_on_board(from.max(to), || Error::JumpOffBoard { from, to, goal: self.goal })?;
        if from == self.goal {
            return Err(Error::JumpFromGoal { from, to });
        }
        if from == to {
            return Err(Error::JumpToItself { square: from });
        }
        if self.effects.contains_key(&from) {
            return Err(Error::EffectOnJump { square: from });
        }
        let first = *self.jumps.entry(from).or_insert(to);
        if first != to {
            return Err(Error::TwoJumps { from, first, second: to });
        }
        Ok(())
    }

    /// The number of columns of the board when it is drawn as a grid.
    pub(crate) fn columns(&self) -> u32 {
        const FEWEST_COLUMNS: u32 = 3;
        ((self.last - 1).isqrt() + 1).max(FEWEST_COLUMNS)
    }

    /// The row and column of a square, which must be at least 1. Squares run back and forth from the bottom left.
    pub(crate) fn cell(square: u32, columns: u32) -> (u32, u32) {
        let row = (square - 1) / columns;
        let along = (square - 1) % columns;
        (row, if row.is_multiple_of(2) { along } else { columns - 1 - along })
    }

    /// The goal: the square that a piece must reach to win.
    pub fn goal(&self) -> u32 {
        self.goal
    }

    /// The highest square. It is the goal, unless [`with_last`](Self::with_last) has added squares beyond that.
    pub fn last(&self) -> u32 {
        self.last
    }

    /// The square that pieces start on.
    pub fn start(&self) -> u32 {
        self.start
    }

    /// The square where the jump that begins on `from` ends, or `None` if no jump begins there.
    pub fn jump(&self, from: u32) -> Option<u32> {
        self.jumps.get(&from).copied()
    }

    /// Iterates over the snakes and ladders as pairs `(from, to)`, in order of `from`.
    #[doc(alias = "snakes", alias = "ladders", alias = "chutes")]
    pub fn jumps(&self) -> impl ExactSizeIterator<Item = (u32, u32)> + Clone {
        self.jumps.iter().map(|(&from, &to)| (from, to))
    }

    /// Iterates in order over the miss-a-turn squares, as pairs `(square, turns to miss)`.
    pub fn miss_squares(&self) -> impl Iterator<Item = (u32, u32)> + Clone {
        self.effects().filter_map(|(square, effect)| match effect {
            Effect::Miss { turns } => Some((square, turns)),
            Effect::Again => None,
        })
    }

    /// Iterates in order over the squares that give another roll.
    pub fn again_squares(&self) -> impl Iterator<Item = u32> + Clone {
        self.effects().filter(|&(_, effect)| effect == Effect::Again).map(|(square, _)| square)
    }

    pub(crate) fn effects(&self) -> impl Iterator<Item = (u32, Effect)> + Clone {
        self.effects.iter().map(|(&square, &effect)| (square, effect))
    }

    pub(crate) fn effect(&self, square: u32) -> Option<Effect> {
        self.effects.get(&square).copied()
    }

    /// A label for each effect, colour and hold, with a human-readable list of its squares or faces.
    pub(crate) fn listed_effects(&self) -> Vec<(String, String)> {
        let mut lists: BTreeMap<String, Vec<String>> = BTreeMap::new();
        for (square, effect) in self.effects() {
            let words = match effect {
                Effect::Miss { turns: 1 } => "miss a turn".into(),
                Effect::Miss { turns } => format!("miss {turns} turns"),
                Effect::Again => "roll again squares".into(),
            };
            lists.entry(words).or_default().push(square.to_string());
        }
        let effects = lists.into_iter().map(|(words, squares)| (words, squares.join(", ")));
        let colours = self.colours().map(|(colour, squares)| {
            (
                format!("colour {colour}"),
                squares.iter().map(u32::to_string).collect::<Vec<String>>().join(", "),
            )
        });
        let holds = self
            .holds()
            .map(|(square, faces)| (format!("hold on {square} until"), joined(faces, ", ")));
        effects.chain(colours).chain(holds).collect()
    }

    /// The ladders, as a list for people to read.
    pub(crate) fn listed_ladders(&self) -> String {
        listed(self.jumps().filter(|(from, to)| from < to))
    }

    /// The snakes, as a list for people to read.
    pub(crate) fn listed_snakes(&self) -> String {
        listed(self.jumps().filter(|(from, to)| from > to))
    }
}

fn listed(jumps: impl Iterator<Item = (u32, u32)>) -> String {
    let pairs: Vec<String> = jumps.map(|(from, to)| format!("{from} to {to}")).collect();
    pairs.join(", ")
}

impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "goal {}\nstart {}", self.goal, self.start)?;
        if self.has_squares_beyond_goal() {
            write!(f, "\nlast {}", self.last)?;
        }
        for (kind, list) in [("ladders", self.listed_ladders()), ("snakes", self.listed_snakes())] {
            if !list.is_empty() {
                write!(f, "\n{kind}: {list}")?;
            }
        }
        for (effect, squares) in self.listed_effects() {
            write!(f, "\n{effect}: {squares}")?;
        }
        Ok(())
    }
}
