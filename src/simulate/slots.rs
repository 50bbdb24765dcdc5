//! Keeps every slot of a [`Table`] busy: when a game ends, the next takes its place.
//!
//! A set of slots is a `u64` with one bit for each slot.

use std::hint::select_unpredictable;
use std::num::NonZeroU64;

use multiversion::multiversion;

use super::play::{Context, Outcome};
use super::stream::{game_key, past_block};
use super::table::{NO_DIGITS, SLOTS, State, Table, narrow};

/// Checking for games that nobody can finish is slow and seldom finds one, so it is done only once in this many passes.
const PASSES_BETWEEN_TRAP_CHECKS: u64 = 16;

/// Plays the `games`, and records each with its number, in no fixed order.
#[multiversion(targets("x86_64+avx2"))]
pub(super) fn play<S: State, R: FnMut(u64, Outcome)>(
    table: &Table<'_, S>,
    games: &[u64],
    mut record: R,
) {
    let Context { setup, is_hopeless, .. } = table.context;
    let goal = setup.game.board().goal() as usize;
    let mut first_keys = vec![0; games.len()];
    for (key, &game) in first_keys.iter_mut().zip(games) {
        *key = game_key(setup.seed, game);
    }
    let mut waiting = games.iter().zip(&first_keys);
    // For each player, that player's state in each slot.
    let mut seats = vec![[S::default(); SLOTS]; setup.squares.len()];
    let mut numbers = [0; SLOTS];
    let mut keys = [0; SLOTS];
    let mut rounds = [0; SLOTS];
    let mut busy = 0_u64;
    let mut digits = NO_DIGITS;

    for pass in 1_u64.. {
        // Begin a game in each idle slot.
        let mut fresh = [false; SLOTS];
        for (slot, (&number, &key)) in members(!busy).zip(&mut waiting) {
            numbers[slot] = number;
            keys[slot] = key;
            rounds[slot] = 0;
            fresh[slot] = true;
            busy |= 1 << slot;
        }
        if busy == 0 {
            return;
        }

        // Play one block of rolls for every player.
        let mut standings = Standings::new();
        for (seat, (states, &square)) in seats.iter_mut().zip(&setup.squares).enumerate() {
            let start = narrow(square as usize);
            for (state, fresh) in states.iter_mut().zip(&fresh) {
                *state = select_unpredictable(*fresh, start, *state);
            }
            table.play_block(seat, &keys, states, &mut digits);
            standings.add(seat as u16, states);
        }

        // Record the games that are over, and free their slots.
        let mut over = 0;
        for slot in 0..SLOTS {
            keys[slot] = past_block(keys[slot]);
            rounds[slot] += u64::from(table.blocks.rolls);
            let home = standings.lead[slot].into() >= goal;
            over |= u64::from(home | (rounds[slot] >= setup.cap)) << slot;
        }
        if pass % PASSES_BETWEEN_TRAP_CHECKS == 0 {
            for slot in members(busy & !over) {
                let all_trapped = seats.iter().all(|states| is_hopeless[states[slot].into()]);
                over |= u64::from(all_trapped) << slot;
            }
        }
        for slot in members(busy & over) {
            record(numbers[slot], standings.outcome(slot, goal, rounds[slot], setup.cap));
        }
        busy &= !over;
    }
}

/// The leader of the game in each slot. Among players who have finished, the one in the highest state finished first.
struct Standings<S> {
    lead: [S; SLOTS],
    /// The indices of the first and the last player who are in the leading state.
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

    /// The outcome of the game in `slot`, which is over after `rounds` rounds have been played.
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

/// Iterates over the slots in a set. It avoids testing each slot, since such a branch would be unpredictable.
#[inline(always)]
fn members(mut set: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let slot = NonZeroU64::new(set)?.trailing_zeros();
        set &= set - 1;
        Some(slot as usize)
    })
}
