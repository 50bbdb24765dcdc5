//! The tables that state what was analysed.

use super::table::{Cell, Table};
use crate::chain::Chain;
use crate::error::listed;
use crate::game::{EndRule, Game};
use crate::read::Remark;
use crate::report::request::{Biased, Request, Subject};
use std::fmt::Display;

pub(super) fn table(request: &Request) -> Table {
    match &request.subject {
        Subject::Game(game) => of_game(game, request),
        Subject::Chain(chain) => of_chain(chain, request),
    }
}

pub(super) fn remarks(remarks: &[Remark]) -> Table {
    let mut table = Table::new("Reading the file", "where", &["what was done"]);
    for remark in remarks {
        table.push(remark.place(), [Cell::words(remark.message())]);
    }
    table
}

fn of_game(game: &Game, request: &Request) -> Table {
    let present_squares = &request.squares;
    let board = game.board();
    let end = match game.rules().end() {
        EndRule::Overshoot => "a roll past the goal wins",
        EndRule::Bounce => "a roll past the goal walks back the excess",
        EndRule::Stay => "a roll past the goal does not move",
    };
    let or_none = |list: String| if list.is_empty() { "none".into() } else { list };

    let mut table = Table::new("The game", "setting", &["value"]);
    table.push(
        "squares",
        [Cell::words(format!("start on {}, goal {}", board.start(), board.goal()))],
    );
    table.push("ladders", [Cell::words(or_none(board.listed_ladders()))]);
    table.push("snakes", [Cell::words(or_none(board.listed_snakes()))]);
    for (effect, squares) in board.listed_effects() {
        table.push(effect, [Cell::words(squares)]);
    }
    table.push("rules", [Cell::words(format!("{} ({end})", request.rules_of(game)))]);
    if !present_squares.is_empty() {
        let squares: Vec<String> = present_squares.iter().map(u32::to_string).collect();
        table.push("players now on", [Cell::words(squares.join(", "))]);
    }
    table
}

fn of_chain(chain: &Chain<String>, request: &Request) -> Table {
    /// A chain with more transitions is stated by its file alone.
    const MOST_LISTED: usize = 200;
    let count = chain.names().len();
    let mut table = Table::new("The chain", "setting", &["value"]);
    table.push("states", [Cell::words(count - usize::from(request.copied_start(chain).is_some()))]);
    table.push("start", [Cell::words(chain.start())]);
    let absorbing = request.ends(chain);
    if !absorbing.is_empty() {
        table.push(
            if request.origin.ends.is_empty() { "absorbing" } else { "targets" },
            [Cell::words(listed(&absorbing))],
        );
    }

    if !request.origin.avoided.is_empty() {
        table.push("avoided", [Cell::words(listed(&request.origin.avoided))]);
    }
    let transitions = &chain.process().transitions;
    if transitions.weights.entries() > MOST_LISTED
        || !request.has_room_for(table.rows.len() + count)
    {
        return table;
    }
    let states = chain.states();
    for from in (0..count).filter(|&from| {
        !transitions.absorbing[from]
            || request.biased.is_some() && !absorbing.contains(&states[from])
    }) {
        let step = |to: usize, chance: &dyn Display| format!("to {} with {chance}", states[to]);
        let steps: Vec<String> = match &request.biased {
            Some(Biased::Chain(family)) if !family.chain.rows[from].is_empty() => {
                family.chain.rows[from].iter().map(|(&to, chance)| step(to, chance)).collect()
            }
            _ => transitions.chances(from).map(|(to, chance)| step(to, &chance)).collect(),
        };
        table.push(format!("from {}", states[from]), [Cell::words(steps.join(", "))]);
    }
    table
}
