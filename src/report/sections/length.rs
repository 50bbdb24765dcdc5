//! The sections `length` and `distribution`. The `unit` is a turn, or a step of a chain.

use serde::Serialize;
use serde_json::{Map, Value, json};

use super::fields::{Field, Writer};
use crate::chain::Length;
use crate::error::{Result, listed};
use crate::number::Fraction;
use crate::report::document::{Cell, Table};

const LEVELS: [&str; 6] = ["0.025", "0.25", "0.5", "0.75", "0.9", "0.975"];

fn count(turn: Option<u64>) -> Field {
    turn.map_or_else(|| Field::missing("none"), |turn| Field::plain(turn, turn))
}

pub(super) fn summary<S: ToString + Serialize>(
    writer: &mut Writer,
    length: &Length,
    traps: &[S],
    rolls: Option<Vec<Vec<u32>>>,
    unit: &str,
) -> Result<()> {
    let mut table = Table::new(format!("Length, in {unit}s of one piece"), &["figure", "value"]);
    let finish = writer
        .exact("length/finish", length.finish_chance())?
        .row(&mut table, "chance of finishing");
    // The variance's solve yields the mean as well.
    let variance = length.variance();
    let deviation = variance
        .clone()
        .and_then(|variance| Ok(writer.shown(variance.root_decimal(writer.request.digits)?, None)));
    let mut json = json!({
        "finish": finish,
        "mean": writer.exact("length/mean", length.mean())?.row(&mut table, "mean"),
        "variance": writer.exact("length/variance", variance)?.row(&mut table, "variance"),
        "standard_deviation": writer.field("length/standard_deviation", deviation)?.row(&mut table, "standard deviation"),
        "shortest": count(length.shortest()).row(&mut table, "shortest"),
        "traps": traps,
    });
    let mut details = Table::new("Shortest game and traps", &["what", "where"]);
    if let Some(rolls) = rolls {
        let turns: Vec<String> = rolls
            .iter()
            .map(|turn| turn.iter().map(u32::to_string).collect::<Vec<String>>().join("+"))
            .collect();
        details.push("rolls of a shortest game", [Cell::words(turns.join(", "))]);
        json["shortest_rolls"] = json!(rolls);
    }
    if !traps.is_empty() {
        details.push("traps", [Cell::words(listed(traps))]);
        let given = length.given_finish().and_then(|length| length.mean());
        json["mean_given_finish"] = writer
            .exact("length/mean_given_finish", given)?
            .row(&mut table, "mean, given that it ends");
    }
    writer.section("length", json, [table, details]);
    Ok(())
}

pub(super) fn distribution(writer: &mut Writer, length: &Length, unit: &'static str) -> Result<()> {
    let mut summary = Table::new("Modes and quantiles", &["figure", unit]);
    let modes = length.modes().map(|modes| {
        Field::plain(if modes.is_empty() { "none".into() } else { listed(&modes) }, modes)
    });
    let modes = writer.field("distribution/modes", modes)?.row(&mut summary, "likeliest");
    let levels =
        LEVELS.iter().map(|level| Ok(level.parse()?)).collect::<Result<Vec<Fraction>>>()?;
    let quantiles =
        writer.afford("distribution/quantiles", length.quantiles(&levels))?.map(|turns| {
            let entry = |(level, turn): (&str, Option<u64>)| {
                (level.to_owned(), count(turn).row(&mut summary, format!("quantile {level}")))
            };
            LEVELS.into_iter().zip(turns).map(entry).collect::<Map<String, Value>>()
        });

    let mut table = Table::new(format!("Chance of finishing on each {unit}"), &[unit, "chance"]);
    let chances = length
        .pmf_through(writer.request.turns)
        .map(|pmf| pmf.into_iter().skip(1).map(Some).collect());
    let pmf = writer.list("distribution/pmf", chances)?;
    let pmf = pmf.map(|fields| {
        (1..)
            .zip(fields)
            .map(|(turn, field): (u64, Field)| field.row(&mut table, turn))
            .collect::<Value>()
    });
    let mut json = json!({ "pmf": null, "modes": modes, "quantiles": quantiles });
    json["pmf"] = pmf.unwrap_or_default();
    writer.section("distribution", json, [summary, table]);
    Ok(())
}
