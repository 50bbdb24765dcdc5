//! The fast path, for games in which a turn is one roll of a small die.
//!
//! One look-up plays several rolls. States past the goal count the turns since finishing, so a
//! whole block of rolls needs no test for the end. Many games go through each block side by side,
//! which keeps the processor busy while each waits for its look-ups.

use super::play::Tabletop;
use super::stream::{Blocks, word};
use crate::game::{Game, Turn};

/// Games played side by side, each in a *slot*; and of those, games whose look-ups are interleaved.
pub(super) const SLOTS: usize = 64;
const ABREAST: usize = 8;

/// A state: the narrower the type, the more of the table stays in the nearest cache.
pub(super) trait State: Copy + Default + Ord + Into<usize> + TryFrom<usize> + Sync {}
impl State for u8 {}
impl State for u16 {}

pub(super) struct Table<'a, S> {
    pub tabletop: &'a Tabletop,
    pub blocks: Blocks,
    /// The number of outcomes of one look-up's rolls, and the look-ups in a block.
    outcomes: u8,
    look_ups: u32,
    /// For each state and outcome, the next state. It has at least 256 rows, so a byte needs no bounds check.
    rows: Vec<[S; 256]>,
}

/// The blocks of a game's die and the rolls that one look-up plays, if the game can have a table.
pub(super) fn shape(game: &Game) -> Option<(Blocks, u32)> {
    let plain = game.rules().again_on().is_empty() && game.board().goal() <= 20_000;
    let blocks = Blocks::of(game.rules().die()).filter(|_| plain)?;
    let fits = |&rolls: &u32| blocks.rolls % rolls == 0 && blocks.tickets.pow(rolls) < 256;
    Some((blocks, (1..=blocks.rolls).rfind(fits)?))
}

impl<'a, S: State> Table<'a, S> {
    /// `None` if the game can have no table, or its states do not fit the type.
    pub fn new(tabletop: &'a Tabletop) -> Option<Self> {
        let game = &tabletop.setup.game;
        let (blocks, at_once) = shape(game)?;
        let goal = game.board().goal() as usize;
        let last = goal + blocks.rolls as usize - 1;
        S::try_from(last).ok()?;
        let faces: Vec<u32> =
            (0..blocks.tickets).map(|ticket| tabletop.tickets.face(&ticket.into())).collect();
        let step = |state: usize, face: u32| {
            if state < goal {
                game.roll(Turn::from(state as u32), face).next.square as usize
            } else {
                last.min(state + 1)
            }
        };
        let mut rows = vec![[S::default(); 256]; last.max(255) + 1];
        for (state, row) in rows[..goal + blocks.rolls as usize].iter_mut().enumerate() {
            let ends = (0..at_once).fold(vec![state], |states, _| {
                states
                    .into_iter()
                    .flat_map(|state| faces.iter().map(move |&face| step(state, face)))
                    .collect()
            });
            row.iter_mut().zip(ends).for_each(|(cell, end)| *cell = narrow(end));
        }
        Some(Self {
            tabletop,
            blocks,
            outcomes: blocks.tickets.pow(at_once) as u8,
            look_ups: blocks.rolls / at_once,
            rows,
        })
    }

    /// Plays the first block of one seat's rolls under each slot's key. `digits` is scratch space.
    #[inline(always)]
    pub fn play_block(
        &self,
        seat: usize,
        keys: &[u64; SLOTS],
        states: &mut [S; SLOTS],
        digits: &mut [[u64; SLOTS]; 7],
    ) {
        let (mut words, mut biased) = ([0; SLOTS], false);
        for (slot, &key) in words.iter_mut().zip(keys) {
            *slot = word(key, seat, 0, 0);
            biased |= !self.blocks.is_fair(*slot);
        }
        if biased {
            let redrawn =
                words.iter_mut().zip(keys).filter(|(slot, _)| !self.blocks.is_fair(**slot));
            redrawn.for_each(|(slot, &key)| *slot = self.blocks.fair_word(key, seat, 0));
        }
        // With constant counts the compiler unrolls the loops; a d6 has seven look-ups.
        for _ in 0..self.look_ups / 7 {
            self.look_up(&mut words, digits, states);
        }
        for _ in 0..self.look_ups % 7 {
            self.look_up(&mut words, &mut digits[..1], states);
        }
    }

    /// Takes a digit from each word for each row of `digits`, in vector registers, and then looks them up.
    #[inline(always)]
    fn look_up(
        &self,
        words: &mut [u64; SLOTS],
        digits: &mut [[u64; SLOTS]],
        states: &mut [S; SLOTS],
    ) {
        let (rows, base) = (&self.rows[..], u64::from(self.outcomes));
        assert!(rows.len() >= 256);

        for (part, words) in words.as_chunks_mut::<16>().0.iter_mut().enumerate() {
            // This is `next_digit` by halves, since vectors have no wide product.
            let (mut low, mut high) = (*words, words.map(|word| word >> 32));
            for place in &mut *digits {
                for k in 0..16 {
                    low[k] = (low[k] & 0xffff_ffff) * base;
                    high[k] = (high[k] & 0xffff_ffff) * base + (low[k] >> 32);
                }
                place.as_chunks_mut().0[part] = high;
            }
            *words = std::array::from_fn(|k| high[k] << 32 | low[k] & 0xffff_ffff);
        }
        for (first, states) in (0..).step_by(ABREAST).zip(states.as_chunks_mut::<ABREAST>().0) {
            let mut now = *states;
            for place in &*digits {
                for (state, high) in now.iter_mut().zip(&place[first..]) {
                    *state = rows[(*state).into()][usize::from((high >> 32) as u8)];
                }
            }
            *states = now;
        }
    }
}

/// A state that is known to fit.
pub(super) fn narrow<S: State>(state: usize) -> S {
    S::try_from(state).unwrap_or_default()
}
