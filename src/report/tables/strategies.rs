//! The tables of best play.

use super::table::{Cell, Table};
use crate::analysis::Choice;
use crate::game::joined;
use crate::report::findings::choices::{InStates, OnSquares};
use crate::report::request::{Request, Subject};

pub(super) fn on_squares(found: OnSquares, request: &Request, is_for_people: bool) -> Vec<Table> {
    let is_picked = found.dice.len() == 1;
    let mut choices = Table::new(
        "The fastest strategy",
        "square",
        &[if is_picked { "faces, from the best down" } else { "die" }],
    );
    for (square, choice) in &found.choices {
        let words = match choice {
            Choice::Die(index) => found.dice[*index].clone(),
            Choice::Faces(faces) => joined(faces, ", "),
        };
        choices.push(square, [Cell::words(words)]);
    }
    if is_for_people && !is_picked {
        choices = Table::new(choices.title, "die", &["squares"]);
        for (index, die) in found.dice.iter().enumerate() {
            let squares = found
                .choices
                .iter()
                .filter(|(_, choice)| *choice == Choice::Die(index))
                .map(|&(square, _)| square);
            choices.push(die, [Cell::words(in_runs(&squares.collect::<Vec<u32>>()))]);
        }
    }
    if matches!(&request.subject, Subject::Game(game) if game.rules().streak().is_some()) {
        choices = choices.with_subtitle("for the first roll of a turn");
    }

    let mut means = Table::new("What choosing is worth", "play", &["mean turns"]);
    means.push("the fastest strategy", [Cell::moment(found.mean)]);
    for (die, mean) in found.dice.iter().zip(found.fixed) {
        means.push(
            format!("{} {die}", if is_picked { "a single throw of" } else { "always" }),
            [Cell::moment(mean)],
        );
    }
    vec![choices, means]
}

/// Such as `0, 2, 5 to 9`.
fn in_runs(squares: &[u32]) -> String {
    let run = |run: &[u32]| match run {
        [first, _, .., last] => format!("{first} to {last}"),
        _ => run.iter().map(u32::to_string).collect::<Vec<String>>().join(", "),
    };
    let runs: Vec<String> =
        squares.chunk_by(|&square, &next| square + 1 == next).map(run).collect();
    if runs.is_empty() { "none".into() } else { runs.join(", ") }
}

pub(super) fn in_states(found: InStates) -> Table {
    let mut table = Table::new("The best strategy", "state", &["action"]);
    for (state, action) in found.choices {
        table.push(state, [Cell::words(action)]);
    }
    table
}
