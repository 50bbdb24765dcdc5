//! The section `simulation`.

use serde_json::{Value, json};

use super::fields::Writer;
use crate::analysis::{Check, Estimate};
use crate::error::Result;
use crate::game::Game;
use crate::report::document::{Cell, Kind, Table};
use crate::report::study::Study;

pub(super) fn section(
    writer: &mut Writer,
    study: &Study,
    game: &Game,
    games: u64,
    seed: u64,
) -> Result<()> {
    let tally = study.simulate(game, study.request.players, games, seed);
    let Some(tally) = writer.afford("simulation", tally)? else {
        writer.section("simulation", Value::Null, []);
        return Ok(());
    };
    let turns =
        u64::try_from(tally.turns()).map_or_else(|_| json!(tally.turns().to_string()), Value::from);
    let mut json = json!({
        "games": games,
        "seed": seed,
        "wins": tally.wins(),
        "ties": tally.ties(),
        "cut_off": tally.cut_off(),
        "turns": turns,
        "check": null,
    });
    let mut counts =
        Table::new(format!("Simulation of {games} games, seed {seed}"), &["count", "value"]);
    let seats = (1..)
        .zip(tally.wins())
        .map(|(seat, wins): (usize, u64)| (format!("seat {seat} is first home"), u128::from(wins)));
    let others = [
        ("draws on equal turns", tally.ties().into()),
        ("games cut off", tally.cut_off().into()),
        ("turns of all players", tally.turns()),
    ];
    seats
        .chain(others.map(|(label, count)| (label.into(), count)))
        .for_each(|(label, count)| counts.push(label, [Cell::of(Kind::Simulated, count)]));

    let mut comparison = None;
    if let Some(check) =
        writer.afford("simulation/check", tally.check_against(study.race(game)?))?
    {
        if let Some(fit) = check.histogram() {
            let label =
                format!("chi-square of rounds, {} degrees of freedom", fit.degrees_of_freedom);
            counts.push(label, [Cell::of(Kind::Simulated, format!("{:.1}", fit.statistic))]);
            counts.push("its p-value", [Cell::of(Kind::Simulated, format!("{:.3}", fit.p_value))]);
        }
        (json["check"], comparison) = (check_json(&check), Some(check_table(&check)));
    }
    writer.section("simulation", json, [counts].into_iter().chain(comparison));
    Ok(())
}

fn check_table(check: &Check) -> Table {
    let mut table = Table::new(
        "Simulation against the exact values",
        &["figure", "estimate", "true value", "std. error", "z", "95% interval"],
    );
    for (label, estimate) in check.rows() {
        let (low, high) = estimate.interval();
        let truth = estimate.exact().decimal(6);
        let cells = [
            Cell::of(Kind::Simulated, estimate.value().rounded(6)),
            truth.map_or_else(|_| Cell::words("undecided"), |t| Cell::of(Kind::Certified, t)),
            Cell::words(format!("{:.6}", estimate.standard_error())),
            Cell::words(format!("{:+.2}", estimate.z())),
            Cell::words(format!("{low:.6} to {high:.6}")),
        ];
        table.push(label, cells);
    }
    table
}

fn check_json(check: &Check) -> Value {
    let entry = |estimate: &Estimate| {
        json!({
            "estimate": estimate.value().to_f64(),
            "standard_error": estimate.standard_error(),
            "z": estimate.z(),
            "interval": estimate.interval(),
        })
    };
    let histogram = check.histogram().map(|fit| {
        json!({
            "statistic": fit.statistic,
            "degrees_of_freedom": fit.degrees_of_freedom,
            "p_value": fit.p_value,
        })
    });
    json!({
        "wins": check.wins().iter().map(entry).collect::<Value>(),
        "ties": entry(check.ties()),
        "turns": check.turns().map(entry),
        "histogram": histogram,
    })
}
