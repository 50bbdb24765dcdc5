//! The fast path for games with a small die that the multi-roll table cannot play. It looks up one roll at a time.

use std::collections::HashMap;

use super::play::{Context, Outcome};
use super::stream::{Blocks, Cursor, game_key};
use crate::game::{Face, Turn};

/// A larger table would not stay in the cache.
const MOST_ENTRIES: usize = 1 << 15;

/// A [`Turn`] in the form that the table stores.
#[derive(Clone, Copy)]
struct Piece {
    /// The index of this state's first entry in the table.
    first_entry: u32,
    square: u32,
    misses_turn: bool,
}

#[derive(Clone, Copy)]
struct Entry {
    next: Piece,
    /// The new state of any other piece on the square of `next`, if the roll displaces it.
    displaced: Option<Piece>,
    again: bool,
}

pub(super) struct RollTable<'a> {
    context: &'a Context,
    blocks: Blocks,
    /// One entry for each reachable turn state and each digit of the random stream.
    entries: Vec<Entry>,
    starts: Vec<Piece>,
}

/// Assigns numbers to turn states in the order in which they are discovered.
struct Numbering {
    digits: u32,
    turns: Vec<Turn>,
    numbers: HashMap<Turn, u32>,
}

impl Numbering {
    fn piece(&mut self, turn: Turn) -> Piece {
        let number = *self.numbers.entry(turn).or_insert_with(|| {
            self.turns.push(turn);
            self.turns.len() as u32 - 1
        });
        Piece {
            first_entry: number * self.digits,
            square: turn.square,
            misses_turn: turn.to_miss > 0,
        }
    }
}

impl<'a> RollTable<'a> {
    /// Builds the table. Returns `None` if it would be too large, or if the rules let players choose.
    pub fn new(context: &'a Context) -> Option<Self> {
        let game = context.setup.game.mechanics();
        let blocks = Blocks::of(game.total())
            .filter(|blocks| blocks.base <= MOST_ENTRIES as u64 && !game.rules().has_choices())?;
        let faces: Vec<Face> =
            (0..blocks.base).map(|digit| context.samplers[0].face(&digit.into())).collect();
        let mut numbering =
            Numbering { digits: faces.len() as u32, turns: Vec::new(), numbers: HashMap::new() };
        let starts = context
            .setup
            .squares
            .iter()
            .map(|&square| numbering.piece(Turn::beginning_on(square)))
            .collect();

        let mut entries = Vec::new();
        while let Some(&turn) = numbering.turns.get(entries.len() / faces.len()) {
            if numbering.turns.len() * faces.len() > MOST_ENTRIES {
                return None;
            }
            // A piece on the goal never rolls, so its entries are not read.
            let turn = if turn.square == game.board().goal() { numbering.turns[0] } else { turn };
            for &face in &faces {
                let roll = game.roll(turn, face);
                let displaced = game.displaced(turn, &roll).map(|turn| numbering.piece(turn));
                entries.push(Entry {
                    next: numbering.piece(roll.next),
                    displaced,
                    again: roll.again,
                });
            }
        }
        Some(Self { context, blocks, entries, starts })
    }

    /// Plays the games, and records each with its number.
    pub fn play(&self, numbers: &[u64], mut record: impl FnMut(u64, Outcome)) {
        let mut pieces = self.starts.clone();
        let mut cursors = vec![Cursor::default(); pieces.len()];
        for &number in numbers {
            pieces.copy_from_slice(&self.starts);
            cursors.fill(Cursor::default());
            record(
                number,
                self.play_out(game_key(self.context.setup.seed, number), &mut pieces, &mut cursors),
            );
        }
    }

    fn play_out(&self, key: u64, pieces: &mut [Piece], cursors: &mut [Cursor]) -> Outcome {
        let cap = self.context.setup.cap;
        for round in 1..=cap {
            for (seat, cursor) in cursors.iter_mut().enumerate() {
                let turn_ends = (0..cap).any(|_| !self.roll(key, seat, pieces, cursor));
                if !turn_ends {
                    return Outcome::CutOff;
                }
            }
            if let Some(outcome) =
                self.context.outcome(round, pieces.iter().map(|piece| piece.square))
            {
                return outcome;
            }
        }
        Outcome::CutOff
    }

    /// Plays one roll for the player `seat`, and returns whether that player rolls again.
    #[inline(always)]
    fn roll(&self, key: u64, seat: usize, pieces: &mut [Piece], cursor: &mut Cursor) -> bool {
        let piece = pieces[seat];
        let digit = if piece.misses_turn { 0 } else { self.blocks.digit(key, seat, cursor) };
        let entry = &self.entries[piece.first_entry as usize + digit as usize];
        if let Some(displaced) = entry.displaced {
            for other in pieces.iter_mut().filter(|other| other.square == entry.next.square) {
                *other = displaced;
            }
        }
        pieces[seat] = entry.next;
        entry.again
    }
}
