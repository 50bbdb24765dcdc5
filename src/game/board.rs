//! The squares, their jumps and their effects.

use std::collections::BTreeMap;
use std::fmt;

use crate::error::{Error, Result, in_range};

/// Squares from 0 to a goal, a start, the snakes and ladders between them, and any squares that
/// cost a turn or give another roll.
///
/// Make one with [`new`](Self::new), from a preset such as [`family`](Self::family), or with
/// `str::parse` from pairs as people type them (`docs/formats.md`). `Display` parses back.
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
    pub(super) start: u32,
    pub(super) jumps: BTreeMap<u32, u32>,
    pub(super) effects: BTreeMap<u32, Effect>,
}

/// What a square does to a piece that lands and comes to rest on it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Effect {
    Miss { turns: u32 },
    Again,
}

impl Board {
    pub(crate) const MAX_GOAL: u64 = 250_000;
    pub(crate) const MAX_TURNS_TO_MISS: u32 = 1_000;

    /// A board that starts on square 0, with a jump for each `(from, to)`. An exact repeat is harmless.
    ///
    /// # Errors
    /// [`Error::OutOfRange`] unless the goal is from 1 to 250,000, and those of
    /// [`with_jump`](Self::with_jump).
    pub fn new(goal: u32, jumps: impl IntoIterator<Item = (u32, u32)>) -> Result<Self> {
        in_range("the goal", goal, 1, Self::MAX_GOAL)?;
        let mut board = Self { goal, start: 0, jumps: BTreeMap::new(), effects: BTreeMap::new() };
        for (from, to) in jumps {
            board.add(from, to)?;
        }
        Ok(board)
    }

    /// A copy on which pieces start on `start`.
    ///
    /// # Errors
    /// [`Error::StartNotBeforeGoal`].
    pub fn with_start(&self, start: u32) -> Result<Self> {
        if start >= self.goal {
            return Err(Error::StartNotBeforeGoal { start, goal: self.goal });
        }
        Ok(Self { start, ..self.clone() })
    }

    /// A copy with one more snake or ladder.
    ///
    /// # Errors
    /// [`Error::JumpOffBoard`], [`Error::JumpFromGoal`], [`Error::JumpToItself`], [`Error::TwoJumps`]
    /// or [`Error::EffectOnJump`].
    pub fn with_jump(&self, from: u32, to: u32) -> Result<Self> {
        let mut board = self.clone();
        board.add(from, to)?;
        Ok(board)
    }

    /// A copy without the snake or ladder that begins on `from`.
    ///
    /// # Errors
    /// [`Error::NoJump`].
    pub fn without_jump(&self, from: u32) -> Result<Self> {
        let mut board = self.clone();
        board.jumps.remove(&from).ok_or(Error::NoJump { square: from })?;
        Ok(board)
    }

    /// A copy on which a piece that lands on `square` ends its turn, and misses so many more.
    ///
    /// # Errors
    /// [`Error::TurnsToMiss`] unless they are 1 to 1,000, and those of [`with_again`](Self::with_again).
    ///
    /// ```
    /// use ladderchain::{Board, Die, EndRule, Game, Rules};
    ///
    /// let board = Board::new(4, [])?.with_miss(1, 2)?.with_again(3)?;
    /// let game = Game::new(board, Rules::new(EndRule::Stay).with_die(Die::fair(1)?))?;
    /// assert_eq!(game.shortest_game(), Some(vec![vec![1], vec![], vec![], vec![1], vec![1, 1]]));
    /// # Ok::<(), ladderchain::Error>(())
    /// ```
    pub fn with_miss(&self, square: u32, turns: u32) -> Result<Self> {
        let mut board = self.clone();
        board.add_effect(square, Effect::Miss { turns })?;
        Ok(board)
    }

    /// A copy on which a piece that lands on `square` rolls again.
    ///
    /// # Errors
    /// [`Error::EffectNotBeforeGoal`], [`Error::EffectOnJump`] or [`Error::TwoEffects`].
    pub fn with_again(&self, square: u32) -> Result<Self> {
        let mut board = self.clone();
        board.add_effect(square, Effect::Again)?;
        Ok(board)
    }

    pub(crate) fn add_effect(&mut self, square: u32, effect: Effect) -> Result<()> {
        let most = Self::MAX_TURNS_TO_MISS;
        if let Effect::Miss { turns } = effect
            && !(1..=most).contains(&turns)
        {
            return Err(Error::TurnsToMiss { square, turns, most });
        }
        if square >= self.goal {
            return Err(Error::EffectNotBeforeGoal { square, goal: self.goal });
        }
        if self.jumps.contains_key(&square) {
            return Err(Error::EffectOnJump { square });
        }
        if *self.effects.entry(square).or_insert(effect) != effect {
            return Err(Error::TwoEffects { square });
        }
        Ok(())
    }

    pub(crate) fn add(&mut self, from: u32, to: u32) -> Result<()> {
        if from.max(to) > self.goal {
            return Err(Error::JumpOffBoard { from, to, goal: self.goal });
        }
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

    /// The last square.
    pub fn goal(&self) -> u32 {
        self.goal
    }

    /// The square that pieces start on.
    pub fn start(&self) -> u32 {
        self.start
    }

    /// Where the jump that begins on `from` ends, if there is one.
    pub fn jump(&self, from: u32) -> Option<u32> {
        self.jumps.get(&from).copied()
    }

    /// Every jump as `(from, to)`, in order of `from`.
    pub fn jumps(&self) -> impl ExactSizeIterator<Item = (u32, u32)> + Clone {
        self.jumps.iter().map(|(&from, &to)| (from, to))
    }

    /// Each square that costs turns, in order, with their number.
    pub fn miss_squares(&self) -> impl Iterator<Item = (u32, u32)> + Clone {
        self.effects().filter_map(|(square, effect)| match effect {
            Effect::Miss { turns } => Some((square, turns)),
            Effect::Again => None,
        })
    }

    /// Each square that gives another roll, in order.
    pub fn again_squares(&self) -> impl Iterator<Item = u32> + Clone {
        self.effects().filter(|&(_, effect)| effect == Effect::Again).map(|(square, _)| square)
    }

    pub(crate) fn effects(&self) -> impl Iterator<Item = (u32, Effect)> + Clone {
        self.effects.iter().map(|(&square, &effect)| (square, effect))
    }

    pub(crate) fn effect(&self, square: u32) -> Option<Effect> {
        self.effects.get(&square).copied()
    }

    /// Each effect in words, with its squares as a list for people to read.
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
        lists.into_iter().map(|(words, squares)| (words, squares.join(", "))).collect()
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
