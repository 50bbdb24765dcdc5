//! The tables about one piece: its length, its squares or states, and changes to its game.

use std::cmp::Reverse;

use super::table::{Cell, Table};
use crate::error::listed;
use crate::game::joined;
use crate::report::findings::changes::{
    BestChanges, EvenStart, HeadStart, JumpRow, NewDie, NewJump,
};
use crate::report::findings::length::{Distribution, Quantile, Summary, Traps};
use crate::report::findings::states::{ChainStates, SquareRow, StateRow};
use crate::report::findings::{Basis, Field};
use crate::report::request::{Request, Subject};

fn count(field: Field<u64>) -> Cell {
    Cell::of(field, |count| Cell::figure(Basis::Exact, count))
}

/// Whose figures a game's table has.
fn one_piece(request: &Request) -> String {
    match request.squares.first() {
        Some(square) => format!("one piece alone on the board, from square {square}"),
        None => "one piece alone on the board".into(),
    }
}

/// Says what a table of the length is about, where that is not plain.
fn about_length(table: Table, request: &Request) -> Table {
    match request.subject {
        Subject::Game(_) if request.players > 1 || !request.squares.is_empty() => {
            table.with_subtitle(one_piece(request))
        }
        Subject::Chain(_) if request.is_return() => table.with_subtitle("the time to return"),
        _ => table,
    }
}

pub(super) fn length(summary: Summary, request: &Request) -> Vec<Table> {
    let unit = request.subject.unit();
    let mut figures = Table::new(format!("Length, in {unit}s of one piece"), "figure", &["value"]);
    figures.push("chance of finishing", [Cell::field(summary.finish)]);
    figures.push("mean", [Cell::moment(summary.mean)]);
    figures.push("variance", [Cell::moment(summary.variance)]);
    figures.push("standard deviation", [Cell::moment(summary.standard_deviation)]);
    figures.push("shortest", [count(summary.shortest)]);
    if let Some(mean) = summary.mean_given_finish {
        figures.push("mean, given that it ends", [Cell::moment(mean)]);
    }

    let mut details = Table::new("Shortest game and traps", "what", &["value"]);
    if let Some(game) = &summary.shortest_game {
        let turns: Vec<String> = game.rolls.iter().map(|rolls| joined(rolls, "+")).collect();
        let squares: Vec<String> = game.squares.iter().map(u32::to_string).collect();
        details.push("rolls of a shortest game", [Cell::words(turns.join(", "))]);
        details.push("square after each turn", [Cell::words(squares.join(", "))]);
    }
    if !summary.traps.is_empty() {
        let traps = match &summary.traps {
            Traps::Squares(squares) => listed(squares),
            Traps::States(states) => listed(states),
        };
        details.push("traps", [Cell::words(traps)]);
    }
    if request.is_return() {
        figures = about_length(figures, request);
    } else if let Some(square) = request.squares.first() {
        figures = figures.with_subtitle(format!("from square {square}"));
    }
    vec![figures, details]
}

pub(super) fn distribution(distribution: Distribution, request: &Request) -> Vec<Table> {
    let unit = request.subject.unit();
    let modes = |modes: Vec<u64>| {
        let text = if modes.is_empty() { "none".into() } else { listed(&modes) };
        Cell::figure(Basis::Exact, text)
    };
    let mut summary = Table::new("Modes and quantiles", "figure", &[unit]);
    summary.push("likeliest", [Cell::of(distribution.modes, modes)]);
    push_quantiles(&mut summary, distribution.quantiles);

    let mut pmf =
        Table::new(format!("Chance of finishing on each {unit}"), unit, &["chance", "by then"]);
    if let Field::Value(chances) = distribution.pmf {
        let so_far = distribution.cdf.or_refused(chances.len());
        for (turn, (chance, so_far)) in (1_u64..).zip(chances.into_iter().zip(so_far)) {
            pmf.push(turn, [chance, so_far].map(Cell::field));
        }
    }
    vec![about_length(summary, request), about_length(pmf, request)]
}

pub(super) fn push_quantiles(table: &mut Table, quantiles: Field<Vec<Quantile>>) {
    if let Field::Value(quantiles) = quantiles {
        for quantile in quantiles {
            table.push(format!("quantile {}", quantile.level), [count(quantile.turn)]);
        }
    }
}

pub(super) fn squares(rows: Vec<SquareRow>, request: &Request) -> Table {
    let headings = ["turns still needed", "turns begun there", "chance of one"];
    let mut table = Table::new("Squares", "square", &headings).with_subtitle(one_piece(request));
    for row in rows {
        table.push(row.square, [row.mean, row.visits, row.reached].map(Cell::field));
    }
    table
}

/// A report about the long run leaves out what is infinite, or never happens, because of it.
pub(super) fn states(mut states: ChainStates, is_long_run: bool) -> Vec<Table> {
    const BRIEF_SHARES: usize = 50;
    let mut long_run = states.long_run.unwrap_or(Field::Undefined);
    if let Field::Value(rows) = &mut long_run {
        rows.sort_by_cached_key(|row| Reverse(row.value.sort_key().1));
    }
    let long_run = Table {
        brief_rows: Some(BRIEF_SHARES),
        ..by_state("The long run", "share of the time", long_run)
    };
    if !is_long_run {
        return vec![
            by_state("Where it ends", "chance", states.absorbed),
            by_state("Expected visits", "visits", states.visits),
            long_run,
        ];
    }
    if let Field::Value(rows) = &mut states.visits {
        rows.retain(|row| !matches!(row.value, Field::Infinite));
    }
    vec![
        long_run,
        by_state("Expected visits", "visits", states.visits)
            .with_subtitle("to the states that it leaves for good"),
    ]
}

fn by_state(title: &str, heading: &'static str, rows: Field<Vec<StateRow>>) -> Table {
    let mut table = Table::new(title, "state", &[heading]);
    if let Field::Value(rows) = rows {
        for row in rows {
            table.push(row.state, [Cell::field(row.value)]);
        }
    }
    table
}

/// The jump whose removal shortens the game most comes first.
pub(super) fn jumps(mut rows: Vec<JumpRow>, request: &Request) -> Table {
    let headings = ["to", "times taken", "mean without it", "change in the mean"];
    let mut table = Table::new("Jumps", "from", &headings).with_subtitle(one_piece(request));
    rows.sort_by_cached_key(|row| row.mean_without.sort_key());
    for row in rows {
        table.push(
            row.from,
            [
                Cell::words(row.to),
                Cell::field(row.taken),
                Cell::field(row.mean_without),
                Cell::field(row.change),
            ],
        );
    }
    table
}

pub(super) fn what_if(changes: BestChanges, request: &Request) -> Vec<Table> {
    let die = |die: NewDie| [Cell::words(format!("d{}", die.sides)), Cell::number(die.mean)];
    let jump = |jump: NewJump| {
        [Cell::words(format!("{} to {}", jump.from, jump.to)), Cell::number(jump.mean)]
    };
    let start = |start: HeadStart| {
        [Cell::words(format!("square {}", start.square)), Cell::number(start.first_wins)]
    };
    let rows = [
        ("fair die with the least mean", changes.best_die.map(die)),
        ("new ladder with the greatest mean", changes.worst_ladder.map(jump)),
        ("new snake with the least mean", changes.best_snake.map(jump)),
        ("fairest head start, and seat 1's chance", changes.head_start.map(start)),
    ];

    let subtitle =
        format!("means are of {}; the head start is for two players", one_piece(request));
    let mut table = Table::new("What if", "change", &["which", "value"]).with_subtitle(subtitle);
    table.push("none: the mean as it stands", [Cell::default(), Cell::moment(changes.mean)]);
    for (label, cells) in rows {
        match cells {
            Field::Value(cells) => table.push(label, cells),
            missing => table.push(label, [Cell::of(missing, |[which, _]| which)]),
        }
    }
    if matches!(changes.fair_start, Some(Field::Undefined)) {
        table.push("a fair start", [Cell::words("needs shared squares and no traps")]);
    }
    [table]
        .into_iter()
        .chain(changes.fair_start.as_ref().and_then(Field::value).map(fair_start))
        .collect()
}

fn fair_start(start: &EvenStart) -> Table {
    let subtitle = if start.is_exhaustive {
        "the most even of all placements"
    } else {
        "the most even that a search found"
    };
    let mut table =
        Table::new("A fair start", "seat", &["square", "chance"]).with_subtitle(subtitle);
    for (seat, (square, chance)) in (1..).zip(start.squares.iter().zip(&start.wins)) {
        table.push(seat, [Cell::words(square), Cell::field(chance.clone())]);
    }
    table
}
