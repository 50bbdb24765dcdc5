//! The fast path, for games in which a turn is one roll of a small die, and players do not interact.
//!
//! One look-up plays several rolls. States past the goal count the turns since finishing, so a
//! whole block of rolls needs no test for the end. Many games go through each block side by side,
//! which keeps the processor busy while each waits for its look-ups.

use super::play::Context;
use super::setup::Setup;
use super::stream::{Blocks, word};
use crate::game::{Face, Turn};

/// The number of games that are played side by side, each in a *slot*.
pub(super) const SLOTS: usize = 64;
/// The number of games whose look-ups are interleaved.
const INTERLEAVE_WIDTH: usize = 8;
/// The number of random words that are cut into digits together, in vector registers.
const VECTOR_WIDTH: usize = 16;
/// The number of look-ups in one unrolled stretch. With a d6, this is a whole block.
const UNROLLED: usize = 7;
/// The number of columns of a table. The combined outcome of one look-up's rolls fits in a byte.
const BYTE_VALUES: usize = 256;
/// A larger board's table would not stay in the cache.
const MAX_GOAL: u32 = 20_000;
const LOW_HALF: u64 = 0xffff_ffff;

/// Scratch space: for each look-up of a stretch, each slot's digit, in the high half of a word.
pub(super) type Digits = [[u64; SLOTS]; UNROLLED];
pub(super) const NO_DIGITS: Digits = [[0; SLOTS]; UNROLLED];

/// The integer type of a state. The narrower it is, the more of the table fits in the first-level cache.
pub(super) trait State: Copy + Default + Ord + Into<usize> + TryFrom<usize> + Sync {}
impl State for u8 {}
impl State for u16 {}

pub(super) struct Table<'a, S> {
    pub context: &'a Context,
    pub blocks: Blocks,
    /// The number of outcomes of one look-up's rolls, and the look-ups in a block.
    outcomes: u8,
    look_ups: u32,
    /// For each state and outcome, the next state. There are at least 256 rows, so a `u8` index needs no bounds check.
    rows: Vec<[S; BYTE_VALUES]>,
}

pub(super) fn has_table(setup: &Setup) -> bool {
    shape(setup).is_some()
}

/// The blocks of the game's die and the number of rolls in one look-up, or `None` if the game cannot use a table.
fn shape(setup: &Setup) -> Option<(Blocks, u32)> {
    let game = setup.game.mechanics();
    if !game.turn_is_one_roll()
        || game.rules().has_choices()
        || game.players_interact(setup.squares.len())
        || game.board().has_squares_beyond_goal()
        || game.board().goal() > MAX_GOAL
    {
        return None;
    }
    let blocks = Blocks::of(game.total())?;
    let fits =
        |&rolls: &u32| blocks.rolls % rolls == 0 && blocks.base.pow(rolls) < BYTE_VALUES as u64;
    Some((blocks, (1..=blocks.rolls).rfind(fits)?))
}

impl<'a, S: State> Table<'a, S> {
    /// Builds the table. Returns `None` if the game cannot use one, or if its states do not fit in `S`.
    pub fn new(context: &'a Context) -> Option<Self> {
        let game = context.setup.game.mechanics();
        let (blocks, at_once) = shape(&context.setup)?;
        let goal = game.board().goal() as usize;
        let last = goal + blocks.rolls as usize - 1;
        S::try_from(last).ok()?;
        let faces: Vec<Face> =
            (0..blocks.base).map(|digit| context.samplers[0].face(&digit.into())).collect();
        let step = |state: usize, face: Face| {
            if state < goal {
                game.roll(Turn::beginning_on(state as u32), face).next.square as usize
            } else {
                last.min(state + 1)
            }
        };

        let mut rows = vec![[S::default(); BYTE_VALUES]; (last + 1).max(BYTE_VALUES)];
        for (state, row) in rows[..=last].iter_mut().enumerate() {
            let mut ends = vec![state];
            for _ in 0..at_once {
                let one_more_roll = |&end: &usize| faces.iter().map(move |&face| step(end, face));
                ends = ends.iter().flat_map(one_more_roll).collect();
            }
            for (cell, end) in row.iter_mut().zip(ends) {
                *cell = narrow(end);
            }
        }
        Some(Self {
            context,
            blocks,
            outcomes: blocks.base.pow(at_once) as u8,
            look_ups: blocks.rolls / at_once,
            rows,
        })
    }

    /// In every slot, plays one block of rolls for the player `seat`: the first block of that slot's key.
    #[inline(always)]
    pub fn play_block(
        &self,
        seat: usize,
        keys: &[u64; SLOTS],
        states: &mut [S; SLOTS],
        digits: &mut Digits,
    ) {
        let mut words = [0; SLOTS];
        let mut any_biased = false;
        for (drawn, &key) in words.iter_mut().zip(keys) {
            *drawn = word(key, seat, 0, 0);
            any_biased |= !self.blocks.is_fair(*drawn);
        }
        if any_biased {
            for (drawn, &key) in words.iter_mut().zip(keys) {
                if !self.blocks.is_fair(*drawn) {
                    *drawn = self.blocks.fair_word(key, seat, 0);
                }
            }
        }

        // With constant counts the compiler unrolls the loops.
        for _ in 0..self.look_ups as usize / UNROLLED {
            self.take_digits(&mut words, digits);
            self.look_up(digits, states);
        }
        for _ in 0..self.look_ups as usize % UNROLLED {
            self.take_digits(&mut words, &mut digits[..1]);
            self.look_up(&digits[..1], states);
        }
    }

    /// Takes a digit from each word for each row of `digits`. This is the stream's `next_digit` computed in 32-bit
    /// halves, since vector instructions have no 128-bit product.
    #[inline(always)]
    fn take_digits(&self, words: &mut [u64; SLOTS], digits: &mut [[u64; SLOTS]]) {
        let base = u64::from(self.outcomes);
        for (part, words) in words.as_chunks_mut::<VECTOR_WIDTH>().0.iter_mut().enumerate() {
            let mut low = *words;
            let mut high = words.map(|word| word >> 32);
            for place in &mut *digits {
                for k in 0..VECTOR_WIDTH {
                    low[k] = (low[k] & LOW_HALF) * base;
                    high[k] = (high[k] & LOW_HALF) * base + (low[k] >> 32);
                }
                place.as_chunks_mut().0[part] = high;
            }
            *words = std::array::from_fn(|k| high[k] << 32 | low[k] & LOW_HALF);
        }
    }

    /// Moves each slot's state by each of its digits.
    #[inline(always)]
    fn look_up(&self, digits: &[[u64; SLOTS]], states: &mut [S; SLOTS]) {
        let rows = &self.rows[..];
        // This lets the compiler drop the bounds check on a byte.
        assert!(rows.len() >= BYTE_VALUES);
        for (first, states) in
            (0..).step_by(INTERLEAVE_WIDTH).zip(states.as_chunks_mut::<INTERLEAVE_WIDTH>().0)
        {
            let mut now = *states;
            for place in digits {
                for (state, high) in now.iter_mut().zip(&place[first..]) {
                    *state = rows[(*state).into()][usize::from((high >> 32) as u8)];
                }
            }
            *states = now;
        }
    }
}

/// Converts a state to `S`, in which it is known to fit.
pub(super) fn narrow<S: State>(state: usize) -> S {
    S::try_from(state).ok().expect("the last state was seen to fit")
}
