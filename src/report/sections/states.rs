//! Figures for each square of a game or each state of a chain.

use serde_json::{Map, Value};

use super::fields::{Field, Writer, values};
use crate::chain::Chain;
use crate::error::Result;
use crate::report::document::{Cell, Table};

/// A map from each label to its fields under their keys; the same fields become a row of `table`.
pub(super) fn by_label(
    table: &mut Table,
    labels: impl Iterator<Item = u32>,
    columns: Vec<(&str, Vec<Field>)>,
) -> Value {
    let mut columns: Vec<(&str, std::vec::IntoIter<Field>)> =
        columns.into_iter().map(|(key, fields)| (key, fields.into_iter())).collect();
    let entry = |label: u32| {
        let fields = columns.iter_mut().filter_map(|(key, fields)| {
            fields.next().map(|field| (field.cell, (key.to_owned(), field.json)))
        });
        let (cells, json): (Vec<Cell>, Map<String, Value>) = fields.unzip();
        table.push(label, cells);
        (label.to_string(), Value::from(json))
    };
    labels.map(entry).collect()
}

pub(super) fn squares(writer: &mut Writer, chain: &Chain<u32>) -> Result<()> {
    let squares = &chain.states()[..chain.states().len() - 1];
    let columns = vec![
        ("mean", writer.column("squares/mean", values(chain.means()), squares.len())?),
        ("visits", writer.column("squares/visits", values(chain.visits()), squares.len())?),
        (
            "reached",
            writer.column("squares/reached", values(chain.reach_chances()), squares.len())?,
        ),
    ];
    let mut table = Table::new(
        "Squares",
        &["square", "turns still needed", "turns begun there", "chance of one"],
    );
    let json = by_label(&mut table, squares.iter().copied(), columns);
    writer.section("squares", json, [table]);
    Ok(())
}

pub(super) fn absorbed_and_visits(writer: &mut Writer, chain: &Chain<String>) -> Result<()> {
    let absorption = chain
        .absorption()
        .map(|list| list.into_iter().map(|(state, chance)| (state, Some(chance))).collect());
    for (key, title, heading, list) in [
        ("absorbed", "Where it ends", "chance", absorption),
        ("visits", "Expected visits", "visits", chain.visits()),
    ] {
        let states: Vec<String> = list.iter().flatten().map(|(state, _)| state.clone()).collect();
        let mut table = Table::new(title, &["state", heading]);
        let entry = |(state, field): (String, Field)| (state.clone(), field.row(&mut table, state));
        let json = writer
            .list(key, values(list))?
            .map(|fields| states.into_iter().zip(fields).map(entry).collect::<Value>());
        writer.section(key, json.unwrap_or_default(), [table]);
    }
    Ok(())
}
