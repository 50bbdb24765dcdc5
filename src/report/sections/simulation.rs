//! The section `simulation`.

use serde_json::{Value, json};

use super::fields::Writer;
use crate::analysis::Estimate;
use crate::error::Result;
use crate::game::Game;
use crate::race::Race;
use crate::report::document::{Cell, Kind, Table};
use crate::report::request::Request;
use crate::simulate::{Simulation, Tally};
use crate::work::RAISE;

/// Runs the games, unless they would drag on unexpectedly. Since their number was asked for, they
/// may take a hundred times the work limit; but not if most would only spin to the cap.
pub fn simulate(
    request: &Request,
    game: &Game,
    squares: &[u32],
    games: u64,
    seed: u64,
) -> Result<Tally> {
    let meter =
        request.budget.meter("the simulation", "ask for fewer games, or raise the work limit");
    let rolls = game
        .typical_rolls(squares, &request.budget.capped(1e9).meter("a forecast", RAISE))
        .unwrap_or(game.board().goal().into());
    let (roll_work, cap) = (
        if game.rules().again_on().is_empty() { 0.5 } else { 20.0 },
        Simulation::DEFAULT_CAP as f64,
    );
    meter.afford(
        games as f64
            * squares.len() as f64
            * roll_work
            * if rolls < cap { (rolls + 20.0) / 100.0 } else { cap },
    )?;
    game.simulation().squares(squares).seed(seed).with_budget(&request.budget).run(games)
}

pub(super) fn section(
    writer: &mut Writer,
    game: &Game,
    race: &Race,
    games: u64,
    seed: u64,
) -> Result<()> {
    let Some(tally) = writer.afford(
        "simulation",
        simulate(writer.request, game, &writer.request.seats(game), games, seed),
    )?
    else {
        writer.section("simulation", Value::Null, []);
        return Ok(());
    };
    let turns =
        u64::try_from(tally.turns()).map_or_else(|_| json!(tally.turns().to_string()), Value::from);
    let mut json = json!({ "games": games, "seed": seed, "wins": tally.wins(), "ties": tally.ties(), "cut_off": tally.cut_off(), "turns": turns, "check": null });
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

    let mut table = Table::new(
        "Simulation against the exact values",
        &["figure", "estimate", "true value", "std. error", "z", "95% interval"],
    );
    if let Some(check) = writer.afford("simulation/check", tally.check_against(race))? {
        for (label, estimate) in check.rows() {
            let (low, high) = estimate.interval();
            let truth = estimate.exact().decimal(6).map_or_else(
                |_| Cell::words("undecided"),
                |truth| Cell::of(Kind::Certified, truth),
            );
            let statistics = [
                format!("{:.6}", estimate.standard_error()),
                format!("{:+.2}", estimate.z()),
                format!("{low:.6} to {high:.6}"),
            ];
            table.push(
                label,
                [
                    [Cell::of(Kind::Simulated, estimate.value().rounded(6)), truth].to_vec(),
                    statistics.map(Cell::words).to_vec(),
                ]
                .concat(),
            );
        }
        let fit = check.histogram().map(|fit| {
            counts.push(format!("chi-square of rounds, {} degrees of freedom", fit.degrees_of_freedom), [Cell::of(Kind::Simulated, format!("{:.1}", fit.statistic))]);
            counts.push("its p-value", [Cell::of(Kind::Simulated, format!("{:.3}", fit.p_value))]);
            json!({ "statistic": fit.statistic, "degrees_of_freedom": fit.degrees_of_freedom, "p_value": fit.p_value })
        });
        let entry = |e: &Estimate| json!({ "estimate": e.value().to_f64(), "standard_error": e.standard_error(), "z": e.z(), "interval": e.interval() });
        json["check"] = json!({ "wins": check.wins().iter().map(entry).collect::<Value>(), "ties": entry(check.ties()), "turns": check.turns().map(entry), "histogram": fit });
    }
    writer.section("simulation", json, [counts, table]);
    Ok(())
}
