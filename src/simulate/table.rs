//! The fast path, for games in which a turn is one roll of a small die.
//!
//! One look-up plays several rolls. States past the goal count the turns since finishing, so a
//! whole block of rolls needs no test for the end. Many games go through each block side by side,
//! which keeps the processor busy while each waits for its look-ups.

use super::Outcome;
use super::play::Tabletop;
use super::stream::{Blocks, game_key, next_digit, word};
use crate::game::Turn;

/// The most games played side by side.
pub(super) const BATCH: usize = 1024;

/// A state: the narrower the type, the more of the table stays in the nearest cache.
pub(super) trait State: Copy + Default + Ord + Into<usize> + TryFrom<usize> + Sync {}
impl State for u8 {}
impl State for u16 {}

pub(super) struct Table<'a, S> {
    tabletop: &'a Tabletop,
    blocks: Blocks,
    /// The number of outcomes of one look-up's rolls, and the look-ups in a block.
    outcomes: u64,
    look_ups: u32,
    /// For each state and outcome, the next state. It has at least 256 rows, so a byte needs no bounds check.
    rows: Vec<[S; 256]>,
}

impl<'a, S: State> Table<'a, S> {
    /// `None` if the game does not fit.
    pub fn new(tabletop: &'a Tabletop) -> Option<Self> {
        let (game, blocks) = (&tabletop.setup.game, tabletop.tickets.blocks?);
        let (goal, last) =
            (game.board().goal() as usize, (game.board().goal() + blocks.rolls - 1) as usize);
        if !game.rules().again_on().is_empty() || S::try_from(last).is_err() || last > 20_000 {
            return None;
        }
        let at_once = (1..=blocks.rolls)
            .rfind(|&rolls| blocks.rolls % rolls == 0 && blocks.tickets.pow(rolls) <= 256)?;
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
            row.iter_mut()
                .zip(ends)
                .for_each(|(cell, end)| *cell = S::try_from(end).unwrap_or_default());
        }
        Some(Self {
            tabletop,
            blocks,
            outcomes: blocks.tickets.pow(at_once),
            look_ups: blocks.rolls / at_once,
            rows,
        })
    }

    /// Plays at most [`BATCH`] games, and records the outcome of each in order.
    pub fn play(&self, numbers: impl Iterator<Item = u64>, record: impl FnMut(Outcome)) {
        // With constants for two players and a d6, the compiler unrolls the inner loops.
        match (self.tabletop.setup.squares.len(), self.look_ups) {
            (2, 7) => self.play_with(2, 7, numbers, record),
            (seats, 7) => self.play_with(seats, 7, numbers, record),
            (seats, look_ups) => self.play_with(seats, look_ups, numbers, record),
        }
    }

    #[inline(always)]
    fn play_with(
        &self,
        seats: usize,
        look_ups: u32,
        numbers: impl Iterator<Item = u64>,
        mut record: impl FnMut(Outcome),
    ) {
        let Tabletop { setup, hopeful, .. } = self.tabletop;
        let (goal, rolls) = (setup.game.board().goal() as usize, u64::from(self.blocks.rolls));
        let (mut keys, mut last_block, mut games) = ([0; BATCH], [0_u32; BATCH], 0);
        for (key, number) in keys.iter_mut().zip(numbers) {
            (*key, games) = (game_key(setup.seed, number), games + 1);
        }
        let mut states = setup
            .squares
            .iter()
            .map(|&square| S::try_from(square as usize).unwrap_or_default())
            .collect::<Vec<S>>()
            .repeat(games);
        let mut playing: Vec<u16> = (0..games as u16).collect();
        let mut block = 0;
        while !playing.is_empty() && block * rolls < setup.cap {
            self.play_block(seats, look_ups, block, &playing, &keys, &mut states);
            let mut kept = 0;
            for index in 0..playing.len() {
                let game = usize::from(playing[index]) % BATCH;
                (playing[kept], last_block[game]) = (game as u16, block as u32);
                kept += usize::from(leader(&states[game * seats..][..seats]).1 < goal);
            }
            playing.truncate(kept);
            block += 1;
            if block % 8 == 0 {
                playing.retain(|&game| {
                    states[usize::from(game) * seats..][..seats]
                        .iter()
                        .any(|&state| hopeful[state.into()])
                });
            }
        }
        for (states, &block) in states.chunks_exact(seats).zip(&last_block) {
            let (seat, state) = leader(states);
            let round = ((u64::from(block) + 1) * rolls + goal as u64).wrapping_sub(state as u64);
            let tied = states.iter().filter(|&&other| other.into() == state).count() > 1;
            record(if state >= goal && round <= setup.cap {
                Outcome::Won { seat, round, tied }
            } else {
                Outcome::CutOff
            });
        }
    }

    #[inline(always)]
    fn play_block(
        &self,
        seats: usize,
        look_ups: u32,
        block: u64,
        playing: &[u16],
        keys: &[u64; BATCH],
        states: &mut [S],
    ) {
        let (rows, outcomes, blocks) = (&self.rows[..], self.outcomes, self.blocks);
        assert!(rows.len() >= 256);
        // The last state, and what is left of the word.
        let walk = |mut state: S, mut word: u64| {
            for _ in 0..look_ups {
                state = rows[state.into()][usize::from(next_digit(&mut word, outcomes) as u8)];
            }
            (state, word)
        };
        for &game in playing {
            let game = usize::from(game) % BATCH;
            for (seat, state) in states[game * seats..][..seats].iter_mut().enumerate() {
                let (next, rest) = walk(*state, word(keys[game], seat, block, 0));
                *state = if rest >= blocks.least_rest {
                    next
                } else {
                    walk(*state, blocks.fair_word(keys[game], seat, block)).0
                };
            }
        }
    }
}

/// The first seat in the highest state, and that state.
#[inline(always)]
fn leader<S: State>(states: &[S]) -> (usize, usize) {
    let ranked = states
        .iter()
        .enumerate()
        .map(|(seat, &state)| state.into() << 16 | (0xffff - seat))
        .fold(0, usize::max);
    (0xffff - (ranked & 0xffff), ranked >> 16)
}
