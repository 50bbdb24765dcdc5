//! The placement of new jumps: the constraints on each one, and its current position.

use super::look::{Jump, Look};
use std::ops::{Range, RangeInclusive};

use crate::game::{Board, Mechanics};
use crate::simulate::game_key;

/// Random numbers from the simulator's stream.
pub(super) struct Random {
    key: u64,
    drawn: u64,
}

impl Random {
    pub fn new(seed: u64, attempt: u64) -> Self {
        Self { key: game_key(seed, attempt), drawn: 0 }
    }

    /// A random number in `range`, which must not be empty. Ranges are so short that the modulo bias is negligible.
    pub fn within(&mut self, range: Range<u32>) -> u32 {
        self.drawn += 1;
        range.start + (game_key(self.key, self.drawn) % range.len() as u64) as u32
    }

    pub fn below(&mut self, count: usize) -> usize {
        self.within(0..count as u32) as usize
    }

    fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last + 1));
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Ladder,
    Snake,
    Either,
}

/// The constraints on one new jump: its kind, the squares where it may begin and end, and its length.
#[derive(Clone, Debug)]
pub(super) struct Slot {
    pub kind: Kind,
    pub froms: Range<u32>,
    pub tos: Range<u32>,
    pub lengths: RangeInclusive<u32>,
    /// The constraints on the jump's appearance on the printed board, if there are any.
    look: Option<Look>,
}

impl Slot {
    /// A slot that allows any jump of this `kind` with both ends in `squares`.
    pub fn loose(kind: Kind, squares: Range<u32>) -> Self {
        Self { kind, froms: squares.clone(), lengths: 1..=squares.end, tos: squares, look: None }
    }

    /// Slots for `count` ladders or snakes, each with its own part of the board and its own range of lengths.
    pub fn neat(
        kind: Kind,
        count: usize,
        board: &Board,
        look: Option<Look>,
        random: &mut Random,
    ) -> Vec<Self> {
        /// The shortest and longest typical lengths of a jump, as fractions of the board.
        const SHORTEST: f64 = 0.11;
        const LONGEST: f64 = 0.38;
        let squares = inner_squares(board);
        let span = squares.len() as f64;
        let stretch = f64::from(random.within(75..135)) / 100.0;
        let mut ranks: Vec<usize> = (0..count).collect();
        random.shuffle(&mut ranks);
        let slot = |(part, rank): (usize, usize)| {
            let length = span
                * stretch
                * (SHORTEST + (LONGEST - SHORTEST) * ((rank as f64 + 0.5) / count as f64).powi(2));
            let first = f64::from(squares.start) + if kind == Kind::Snake { length } else { 0.0 };
            let edge = |parts: f64| {
                ((first + (span - length) * parts / count as f64) as u32)
                    .clamp(squares.start, squares.end)
            };
            Self {
                froms: edge(part as f64 - 0.25)..edge(part as f64 + 1.5),
                lengths: ((0.65 * length) as u32).max(2)..=(1.35 * length) as u32 + 1,
                look,
                ..Self::loose(kind, squares.clone())
            }
        };
        ranks.into_iter().enumerate().map(slot).collect()
    }

    /// A range that contains the end square of every jump from `from` that the slot allows.
    pub fn tos_from(&self, from: u32) -> Range<u32> {
        let lowest = if self.kind == Kind::Ladder {
            from + self.lengths.start()
        } else {
            from.saturating_sub(*self.lengths.end())
        };
        let beyond = if self.kind == Kind::Snake {
            (from + 1).saturating_sub(*self.lengths.start())
        } else {
            from + self.lengths.end() + 1
        };
        let beyond = beyond.min(self.tos.end);
        lowest.max(self.tos.start).min(beyond)..beyond
    }

    fn allows(&self, (from, to): Jump) -> bool {
        from != to && self.froms.contains(&from) && self.tos_from(from).contains(&to)
    }
}

/// The squares strictly between the start and the goal.
pub(super) fn inner_squares(board: &Board) -> Range<u32> {
    board.start() + 1..board.goal()
}

/// Marks the squares on which a new jump may begin or end: those that a piece can reach, and that are not in use.
pub(super) fn free_squares(game: &Mechanics) -> Vec<bool> {
    let board = game.board();
    let mut is_free = game.reachable_squares();
    for (square, is_free) in (0..).zip(&mut is_free) {
        *is_free &= inner_squares(board).contains(&square);
    }
    let marked =
        board.effects().map(|(square, _)| square).chain(board.holds().map(|(square, _)| square));
    for square in board.jumps().flat_map(|(from, to)| [from, to]).chain(marked) {
        is_free[square as usize] = false;
    }
    is_free
}

#[derive(Clone)]
pub(super) struct Layout {
    pub slots: Vec<Slot>,
    /// The current jump of each slot.
    pub jumps: Vec<Jump>,
    is_free: Vec<bool>,
    /// Whether every jump found room in its slot.
    pub is_fitted: bool,
}

impl Layout {
    /// Places a random jump in each slot. A jump that finds no room in its slot takes any two free squares; the caller
    /// has checked that there are enough.
    pub fn random(slots: Vec<Slot>, is_free: &[bool], random: &mut Random) -> Self {
        const TRIES: usize = 300;
        let mut spare: Vec<u32> = (0..is_free.len() as u32).collect();
        random.shuffle(&mut spare);
        let mut layout = Self {
            jumps: vec![(0, 0); slots.len()],
            slots,
            is_free: is_free.to_vec(),
            is_fitted: true,
        };
        for slot in 0..layout.slots.len() {
            let fitted = (0..TRIES).find_map(|_| layout.random_jump(slot, random));
            layout.is_fitted &= fitted.is_some();
            let jump = fitted.unwrap_or_else(|| {
                let mut free =
                    std::iter::from_fn(|| spare.pop()).filter(|&square| layout.is_free(square));
                let mut ends = [(); 2].map(|()| free.next().expect("the jumps were seen to fit"));
                ends.sort_unstable();
                if layout.slots[slot].kind == Kind::Snake {
                    (ends[1], ends[0])
                } else {
                    (ends[0], ends[1])
                }
            });
            layout.put(slot, jump);
        }
        layout
    }

    #[inline]
    pub fn is_free(&self, square: u32) -> bool {
        self.is_free.get(square as usize) == Some(&true)
    }

    pub fn allows(&self, slot: usize, jump: Jump) -> bool {
        let others =
            self.jumps.iter().copied().filter(|&(from, _)| from != 0 && !self.is_free(from));
        self.is_free(jump.0)
            && self.is_free(jump.1)
            && self.slots[slot].allows(jump)
            && self.slots[slot].look.is_none_or(|look| look.allows(jump, others))
    }

    /// Makes one attempt to draw a random jump for an empty slot. Returns `None` if the jump drawn is not allowed.
    pub fn random_jump(&self, slot: usize, random: &mut Random) -> Option<Jump> {
        let room = &self.slots[slot];
        let from = random.within(Some(room.froms.clone()).filter(|froms| !froms.is_empty())?);
        let to = random.within(Some(room.tos_from(from)).filter(|tos| !tos.is_empty())?);
        self.allows(slot, (from, to)).then_some((from, to))
    }

    /// Empties a slot, until something is [`put`](Self::put) there.
    pub fn take(&mut self, slot: usize) -> Jump {
        self.mark(self.jumps[slot], true);
        self.jumps[slot]
    }

    pub fn put(&mut self, slot: usize, jump: Jump) {
        self.mark(jump, false);
        self.jumps[slot] = jump;
    }

    /// Replaces all the jumps with `jumps`.
    pub fn move_to(&mut self, jumps: &[Jump]) {
        (0..jumps.len()).for_each(|slot| _ = self.take(slot));
        jumps.iter().enumerate().for_each(|(slot, &jump)| self.put(slot, jump));
    }

    fn mark(&mut self, (from, to): Jump, is_free: bool) {
        self.is_free[from as usize] = is_free;
        self.is_free[to as usize] = is_free;
    }
}

/// A candidate set of new jumps, and the approximate distance of the resulting mean from the target.
#[derive(Clone)]
pub(super) struct Found {
    pub jumps: Vec<Jump>,
    pub miss: f64,
}
