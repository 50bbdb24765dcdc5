//! The tables about one piece: its length, its squares or states, and changes to its game.

use super::table::{Cell, Table};
use crate::error::listed;
use crate::report::findings::changes::{BestChanges, HeadStart, JumpRow, NewDie, NewJump};
use crate::report::findings::length::{Distribution, Quantile, Summary, Traps};
use crate::report::findings::states::{ChainStates, SquareRow, StateRow};
use crate::report::findings::{Basis, Field};

fn count(field: Field<u64>) -> Cell {
    Cell::of(field, |count| Cell::figure(Basis::Exact, count))
}

pub(super) fn length(summary: Summary, unit: &str) -> Vec<Table> {
    let mut figures = Table::new(format!("Length, in {unit}s of one piece"), "figure", &["value"]);
    figures.push("chance of finishing", [Cell::field(summary.finish)]);
    figures.push("mean", [Cell::moment(summary.mean)]);
    figures.push("variance", [Cell::moment(summary.variance)]);
    figures.push("standard deviation", [Cell::moment(summary.standard_deviation)]);
    figures.push("shortest", [count(summary.shortest)]);
    if let Some(mean) = summary.mean_given_finish {
        figures.push("mean, given that it ends", [Cell::moment(mean)]);
    }

    let mut details = Table::new("Shortest game and traps", "what", &["where"]);
    if let Some(turns) = &summary.shortest_rolls {
        let turns: Vec<String> = turns.iter().map(|rolls| one_turn(rolls)).collect();
        details.push("rolls of a shortest game", [Cell::words(turns.join(", "))]);
    }
    if !summary.traps.is_empty() {
        let traps = match &summary.traps {
            Traps::Squares(squares) => listed(squares),
            Traps::States(states) => listed(states),
        };
        details.push("traps", [Cell::words(traps)]);
    }
    vec![figures, details]
}

fn one_turn(rolls: &[u32]) -> String {
    let faces: Vec<String> = rolls.iter().map(u32::to_string).collect();
    faces.join("+")
}

pub(super) fn distribution(distribution: Distribution, unit: &'static str) -> Vec<Table> {
    let modes = |modes: Vec<u64>| {
        let text = if modes.is_empty() { "none".into() } else { listed(&modes) };
        Cell::figure(Basis::Exact, text)
    };
    let mut summary = Table::new("Modes and quantiles", "figure", &[unit]);
    summary.push("likeliest", [Cell::of(distribution.modes, modes)]);
    push_quantiles(&mut summary, distribution.quantiles);

    let mut pmf = Table::new(format!("Chance of finishing on each {unit}"), unit, &["chance"]);
    if let Field::Value(chances) = distribution.pmf {
        for (turn, chance) in (1_u64..).zip(chances) {
            pmf.push(turn, [Cell::field(chance)]);
        }
    }
    vec![summary, pmf]
}

pub(super) fn push_quantiles(table: &mut Table, quantiles: Field<Vec<Quantile>>) {
    if let Field::Value(quantiles) = quantiles {
        for quantile in quantiles {
            table.push(format!("quantile {}", quantile.level), [count(quantile.turn)]);
        }
    }
}

pub(super) fn squares(rows: Vec<SquareRow>) -> Table {
    // The CSV has these headings as keys, so they stay as they were released.
    let headings = ["turns still needed", "turns begun there", "chance of one"];
    let mut table = Table::new("Squares", "square", &headings);
    for row in rows {
        table.push(row.square, [row.mean, row.visits, row.reached].map(Cell::field));
    }
    table
}

pub(super) fn states(states: ChainStates) -> Vec<Table> {
    let mut tables = vec![
        by_state("Where it ends", "chance", states.absorbed),
        by_state("Expected visits", "visits", states.visits),
    ];
    tables.extend(
        states.long_run.map(|shares| by_state("The long run", "share of the time", shares)),
    );
    tables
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

pub(super) fn jumps(rows: Vec<JumpRow>) -> Table {
    let mut table = Table::new("Jumps", "from", &["to", "times taken", "mean without it"]);
    for row in rows {
        table.push(
            row.from,
            [Cell::words(row.to), Cell::field(row.taken), Cell::field(row.mean_without)],
        );
    }
    table
}

pub(super) fn what_if(changes: BestChanges) -> Table {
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

    let mut table = Table::new("What if", "change", &["which", "value"]);
    for (label, cells) in rows {
        match cells {
            Field::Value(cells) => table.push(label, cells),
            missing => table.push(label, [Cell::of(missing, |[which, _]| which)]),
        }
    }
    table
}
