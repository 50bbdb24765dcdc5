//! The fast path, for games in which a turn is one roll of a small die.
//!
//! One look-up plays several rolls. States past the goal count the turns since finishing, so a
//! whole block of rolls needs no test for the end. Many games go through each block side by side,
//! which keeps the processor busy while each waits for its look-ups.

use multiversion::multiversion;

use super::Outcome;
use super::play::Tabletop;
use super::stream::{Blocks, game_key, word};
use crate::game::Turn;

/// The most games played side by side.
pub(super) const BATCH: usize = 1024;

/// Games whose look-ups are interleaved.
const ABREAST: usize = 4;

/// A state: the narrower the type, the more of the table stays in the nearest cache.
pub(super) trait State: Copy + Default + Ord + Into<usize> + TryFrom<usize> + Sync {}
impl State for u8 {}
impl State for u16 {}

/// For each game still playing, what is left of its word, and the digits last taken from it.
struct Scratch {
    words: [u64; BATCH],
    digits: [[u8; 8]; BATCH],
}

pub(super) struct Table<'a, S> {
    tabletop: &'a Tabletop,
    blocks: Blocks,
    /// The number of outcomes of one look-up's rolls, and the look-ups in a block.
    outcomes: u8,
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
            .rfind(|&rolls| blocks.rolls % rolls == 0 && blocks.tickets.pow(rolls) < 256)?;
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
            outcomes: blocks.tickets.pow(at_once) as u8,
            look_ups: blocks.rolls / at_once,
            rows,
        })
    }

    /// Plays at most [`BATCH`] games, and records the outcome of each in order.
    pub fn play(&self, numbers: impl Iterator<Item = u64>, mut record: impl FnMut(Outcome)) {
        let Tabletop { setup, hopeful, .. } = self.tabletop;
        let (goal, rolls) = (setup.game.board().goal() as usize, u64::from(self.blocks.rolls));
        let (mut keys, mut last_block, mut games) = ([0; BATCH], [0_u32; BATCH], 0);
        for (key, number) in keys.iter_mut().zip(numbers) {
            (*key, games) = (game_key(setup.seed, number), games + 1);
        }
        let mut seats: Vec<[S; BATCH]> = setup
            .squares
            .iter()
            .map(|&square| [S::try_from(square as usize).unwrap_or_default(); BATCH])
            .collect();
        let (mut playing, mut block): (Vec<u16>, u64) = ((0..games as u16).collect(), 0);
        let (mut lead, mut survivors) = ([S::default(); BATCH], [0; BATCH]);
        let (mut live_keys, mut scratch) =
            (Vec::with_capacity(BATCH), Scratch { words: [0; BATCH], digits: [[0; 8]; BATCH] });
        while !playing.is_empty() && block * rolls < setup.cap {
            lead.fill(S::default());
            live_keys.clear();
            live_keys.extend(playing.iter().map(|&game| keys[usize::from(game) % BATCH]));
            for (seat, states) in seats.iter_mut().enumerate() {
                play_block(self, (seat, block), &playing, &live_keys, &mut scratch, states);
                lead.iter_mut().zip(states).for_each(|(lead, state)| *lead = (*lead).max(*state));
            }
            // Survivors are kept without a branch, which could not be predicted.
            let mut kept = 0;
            for game in playing.drain(..).map(|game| usize::from(game) % BATCH) {
                (survivors[kept % BATCH], last_block[game]) = (game as u16, block as u32);
                kept += usize::from(lead[game].into() < goal);
            }
            playing.extend(&survivors[..kept]);
            block += 1;
            if block % 8 == 0 {
                playing.retain(|&game| {
                    seats.iter().any(|states| hopeful[states[usize::from(game)].into()])
                });
            }
        }

        // The highest state has been home longest. Of the seats in it, the first has most seats from it on.
        let (mut winners, mut level) = ([0_u16; BATCH], [0_u16; BATCH]);
        for (from_here, states) in (1..=seats.len() as u16).rev().zip(&seats) {
            for game in 0..BATCH {
                let leads = u16::from(states[game] == lead[game]);
                (winners[game], level[game]) = (
                    winners[game].max(leads.wrapping_mul(from_here)),
                    level[game].wrapping_add(leads),
                );
            }
        }
        for game in 0..games.min(BATCH) {
            let since_home = lead[game].into().checked_sub(goal);
            let round = since_home
                .map(|turns| (u64::from(last_block[game]) + 1) * rolls - turns as u64)
                .filter(|&round| round <= setup.cap);
            record(round.map_or(Outcome::CutOff, |round| Outcome::Won {
                seat: seats.len() - usize::from(winners[game]),
                round,
                tied: level[game] > 1,
            }));
        }
    }

    /// Takes up to eight digits from each word, in vector registers, and then looks them up.
    #[inline(always)]
    fn look_up(
        &self,
        count: usize,
        playing: &[u16],
        Scratch { words, digits }: &mut Scratch,
        states: &mut [S; BATCH],
    ) {
        let (rows, base) = (&self.rows[..], u64::from(self.outcomes));
        assert!(rows.len() >= 256);
        for (word, digits) in words[..playing.len()].iter_mut().zip(&mut *digits) {
            // This is `next_digit` by halves, since vectors have no wide product.
            let (mut low, mut high, mut packed) = (*word, *word >> 32, 0);
            for place in 0..count {
                low = (low & 0xffff_ffff) * base;
                high = (high & 0xffff_ffff) * base + (low >> 32);
                packed |= high >> 32 << (8 * place);
            }
            (*word, *digits) = (high << 32 | low & 0xffff_ffff, packed.to_le_bytes());
        }
        let (groups, rest) = playing.as_chunks::<ABREAST>();
        for (games, digits) in groups.iter().zip(digits.as_chunks::<ABREAST>().0) {
            walk(rows, count, games, digits, states);
        }
        for (&game, &digits) in rest.iter().zip(&digits[playing.len() - rest.len()..]) {
            walk(rows, count, &[game], &[digits], states);
        }
    }
}

#[inline(always)]
fn walk<S: State, const N: usize>(
    rows: &[[S; 256]],
    count: usize,
    games: &[u16; N],
    digits: &[[u8; 8]; N],
    states: &mut [S; BATCH],
) {
    let mut now: [S; N] = std::array::from_fn(|k| states[usize::from(games[k]) % BATCH]);
    for place in 0..count {
        for (state, digits) in now.iter_mut().zip(digits) {
            *state = rows[(*state).into()][usize::from(digits[place])];
        }
    }
    for (&game, state) in games.iter().zip(now) {
        states[usize::from(game) % BATCH] = state;
    }
}

/// Plays one seat's block in each game that is still `playing`; `keys` are those games' keys.
#[multiversion(targets("x86_64+avx2"))]
fn play_block<S: State>(
    table: &Table<'_, S>,
    at: (usize, u64),
    playing: &[u16],
    keys: &[u64],
    scratch: &mut Scratch,
    states: &mut [S; BATCH],
) {
    let ((seat, block), blocks) = (at, table.blocks);
    for (words, keys) in scratch.words.chunks_mut(64).zip(keys.chunks(64)) {
        let mut biased = false;
        for (slot, &key) in words.iter_mut().zip(keys) {
            *slot = word(key, seat, block, 0);
            biased |= !blocks.is_fair(*slot);
        }
        if biased {
            let redrawn = words.iter_mut().zip(keys).filter(|(slot, _)| !blocks.is_fair(**slot));
            redrawn.for_each(|(slot, &key)| *slot = blocks.fair_word(key, seat, block));
        }
    }
    // With constant counts the compiler unrolls the loops; a d6 has seven look-ups.
    for _ in 0..table.look_ups / 7 {
        table.look_up(7, playing, scratch, states);
    }
    for _ in 0..table.look_ups % 7 {
        table.look_up(1, playing, scratch, states);
    }
}
