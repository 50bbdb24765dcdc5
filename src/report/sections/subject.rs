//! What was analysed.

use serde_json::json;

use super::fields::Writer;
use crate::chain::Chain;
use crate::error::listed;
use crate::game::{EndRule, Game};
use crate::report::document::{Cell, Table};

pub(super) fn game(writer: &mut Writer, game: &Game) {
    let (board, mut table) = (game.board(), Table::new("The game", &["setting", "value"]));
    let end = match game.rules().end() {
        EndRule::Overshoot => "a roll past the goal wins",
        EndRule::Bounce => "a roll past the goal walks back the excess",
        EndRule::Stay => "a roll past the goal does not move",
    };
    let or_none = |list: String| if list.is_empty() { "none".into() } else { list };
    let squares: Vec<String> = writer.request.squares.iter().map(u32::to_string).collect();
    let rows = [
        ("squares", format!("start on {}, goal {}", board.start(), board.goal())),
        ("ladders", or_none(board.listed(true))),
        ("snakes", or_none(board.listed(false))),
        ("rules", format!("{} ({end})", game.rules())),
        ("players now on", squares.join(", ")),
    ];
    rows.into_iter()
        .filter(|(_, value)| !value.is_empty())
        .for_each(|(label, value)| table.push(label, [Cell::words(value)]));
    writer.section("game", json!(game), [table]);
}

pub(super) fn chain(writer: &mut Writer, chain: &Chain<String>) {
    /// A larger chain is stated by its file alone.
    const MOST_LISTED: usize = 200;
    let (states, transitions, mut table) =
        (chain.states(), chain.transitions(), Table::new("The chain", &["setting", "value"]));
    table.push("states", [Cell::words(states.len())]);
    table.push("start", [Cell::words(chain.start())]);
    table.push("absorbing", [Cell::words(listed(&chain.absorbing()))]);
    for from in (0..states.len()).filter(|&from| {
        !transitions.absorbing[from] && transitions.weights.weights().len() <= MOST_LISTED
    }) {
        let steps: Vec<String> = transitions
            .chances(from)
            .map(|(to, chance)| format!("to {} with {chance}", states[to]))
            .collect();
        table.push(format!("from {}", states[from]), [Cell::words(steps.join(", "))]);
    }
    writer.section(
        "chain",
        json!({ "states": states, "start": chain.start(), "absorbing": chain.absorbing() }),
        [table],
    );
}
