//! The fast path, for games in which a turn is one roll of a small die.
//!
//! One look-up plays several rolls. States past the goal count the turns since finishing, so a
//! whole block of rolls needs no test for the end. Many games go through each block side by side,
//! which keeps the processor busy while each waits for its look-ups.

use multiversion::multiversion;

use super::Outcome;
use super::play::Tabletop;
use super::stream::{Blocks, game_key, next_digit, word};
use crate::game::Turn;

/// The most games played side by side.
pub(super) const BATCH: usize = 1024;

/// Games whose look-ups are interleaved.
const ABREAST: usize = 3;

/// A state: the narrower the type, the more of the table stays in the nearest cache.
pub(super) trait State: Copy + Default + Ord + Into<usize> + TryFrom<usize> + Sync {}
impl State for u8 {}
impl State for u16 {}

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
        let (mut lead, mut survivors, mut words) =
            ([S::default(); BATCH], [0; BATCH], Vec::with_capacity(BATCH));
        while !playing.is_empty() && block * rolls < setup.cap {
            lead.fill(S::default());
            for (seat, states) in seats.iter_mut().enumerate() {
                // Mixing all the words first leaves the registers to the look-ups.
                words.clear();
                words.extend(
                    playing
                        .iter()
                        .map(|&game| word(keys[usize::from(game) % BATCH], seat, block, 0)),
                );
                let replay = |state: S, game: usize| self.replay(state, keys[game], seat, block);
                play_block(self, &playing, &words, states, replay);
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

    /// One game's block, with the care that a biased first word needs.
    #[cold]
    fn replay(&self, state: S, key: u64, seat: usize, block: u64) -> S {
        self.walk(self.look_ups, [state], &mut [self.blocks.fair_word(key, seat, block)])[0]
    }

    #[inline(always)]
    fn play_abreast(
        &self,
        look_ups: u32,
        playing: &[u16],
        words: &[u64],
        states: &mut [S; BATCH],
        replay: impl Fn(S, usize) -> S,
    ) {
        let ((groups, rest), (words, _)) =
            (playing.as_chunks::<ABREAST>(), words.as_chunks::<ABREAST>());
        for (games, &(mut words)) in groups.iter().zip(words) {
            let game = |k: usize| usize::from(games[k]) % BATCH;
            let after: [S; ABREAST] =
                self.walk(look_ups, std::array::from_fn(|k| states[game(k)]), &mut words);
            for k in 0..ABREAST {
                states[game(k)] = if words[k] >= self.blocks.least_rest {
                    after[k]
                } else {
                    replay(states[game(k)], game(k))
                };
            }
        }
        for game in rest.iter().map(|&game| usize::from(game)) {
            states[game] = replay(states[game], game);
        }
    }

    /// Plays a block from each state, and leaves what remains of each word.
    #[inline(always)]
    fn walk<const N: usize>(
        &self,
        look_ups: u32,
        mut states: [S; N],
        words: &mut [u64; N],
    ) -> [S; N] {
        let (rows, outcomes) = (&self.rows[..], u64::from(self.outcomes));
        assert!(rows.len() >= 256);
        for _ in 0..look_ups {
            for (state, word) in states.iter_mut().zip(&mut *words) {
                *state = rows[(*state).into()][next_digit(word, outcomes) as usize];
            }
        }
        states
    }
}

/// Plays one seat's block in each game that is still `playing`, from its word or else by `replay`.
#[multiversion(targets("x86_64+avx2+bmi2"))]
fn play_block<S: State>(
    table: &Table<'_, S>,
    playing: &[u16],
    words: &[u64],
    states: &mut [S; BATCH],
    replay: impl Fn(S, usize) -> S,
) {
    // With the constant of a d6, the compiler unrolls the look-ups.
    if table.look_ups == 7 {
        table.play_abreast(7, playing, words, states, replay);
    } else {
        table.play_abreast(table.look_ups, playing, words, states, replay);
    }
}
