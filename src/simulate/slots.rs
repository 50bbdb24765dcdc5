//! Keeps every slot of a [`Table`] busy: when a game ends, the next takes its place.
//!
//! A set of slots is a word with a bit for each.

use std::hint::select_unpredictable;
use std::num::NonZeroU64;

use multiversion::multiversion;

use super::Outcome;
use super::play::Tabletop;
use super::stream::{game_key, past_block};
use super::table::{SLOTS, State, Table, narrow};

/// Plays the `games`, and records each with its number, in no fixed order.
#[multiversion(targets("x86_64+avx2"))]
pub(super) fn play<S: State, R: FnMut(u64, Outcome)>(
    table: &Table<'_, S>,
    games: &[u64],
    mut record: R,
) {
    let Tabletop { setup, hopeful, .. } = table.tabletop;
    let goal = setup.game.board().goal() as usize;
    let mut first_keys = vec![0; games.len()];
    for (key, &game) in first_keys.iter_mut().zip(games) {
        *key = game_key(setup.seed, game);
    }
    let mut waiting = games.iter().zip(&first_keys);
    let mut seats = vec![[S::default(); SLOTS]; setup.squares.len()];
    let (mut numbers, mut keys, mut rounds) = ([0; SLOTS], [0; SLOTS], [0; SLOTS]);
    let (mut busy, mut digits) = (0_u64, [[0; SLOTS]; 7]);
    for pass in 1_u64.. {
        let mut fresh = [false; SLOTS];
        for (slot, (&number, &key)) in members(!busy).zip(&mut waiting) {
            (numbers[slot], keys[slot], rounds[slot], fresh[slot]) = (number, key, 0, true);
            busy |= 1 << slot;
        }
        if busy == 0 {
            return;
        }
        let mut standings = Standings::new();
        for (seat, (states, &square)) in seats.iter_mut().zip(&setup.squares).enumerate() {
            let start = narrow(square as usize);
            for (state, fresh) in states.iter_mut().zip(&fresh) {
                *state = select_unpredictable(*fresh, start, *state);
            }
            table.play_block(seat, &keys, states, &mut digits);
            standings.add(seat as u16, states);
        }
        let mut over = 0;
        for slot in 0..SLOTS {
            keys[slot] = past_block(keys[slot]);
            rounds[slot] += u64::from(table.blocks.rolls);
            let home = standings.lead[slot].into() >= goal;
            over |= u64::from(home | (rounds[slot] >= setup.cap)) << slot;
        }
        if pass % 16 == 0 {
            let trapped = |&slot: &usize| !seats.iter().any(|states| hopeful[states[slot].into()]);
            over = members(busy & !over).filter(trapped).fold(over, |over, slot| over | 1 << slot);
        }
        for slot in members(busy & over) {
            record(numbers[slot], standings.outcome(slot, goal, rounds[slot], setup.cap));
        }
        busy &= !over;
    }
}

/// Who leads in each slot. The highest state has been home longest.
struct Standings<S> {
    lead: [S; SLOTS],
    /// The first and the last seat in the leading state.
    first: [u16; SLOTS],
    last: [u16; SLOTS],
}

impl<S: State> Standings<S> {
    #[inline(always)]
    fn new() -> Self {
        Self { lead: [S::default(); SLOTS], first: [0; SLOTS], last: [0; SLOTS] }
    }

    #[inline(always)]
    fn add(&mut self, seat: u16, states: &[S; SLOTS]) {
        for (slot, &state) in states.iter().enumerate() {
            let lead = self.lead[slot];
            self.first[slot] = self.first[slot].max(if state > lead { seat } else { 0 });
            self.last[slot] = self.last[slot].max(if state >= lead { seat } else { 0 });
            self.lead[slot] = lead.max(state);
        }
    }

    /// How a game ended, if it is over after so many `rounds`.
    #[inline(always)]
    fn outcome(&self, slot: usize, goal: usize, rounds: u64, cap: u64) -> Outcome {
        let since_home = self.lead[slot].into().checked_sub(goal);
        match since_home.map(|turns| rounds - turns as u64) {
            Some(round) if round <= cap => Outcome::Won {
                seat: self.first[slot].into(),
                round,
                tied: self.first[slot] != self.last[slot],
            },
            _ => Outcome::CutOff,
        }
    }
}

/// The slots of a set. This takes no branch for each slot, which could not be predicted.
#[inline(always)]
fn members(mut set: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let slot = NonZeroU64::new(set)?.trailing_zeros();
        set &= set - 1;
        Some(slot as usize)
    })
}
