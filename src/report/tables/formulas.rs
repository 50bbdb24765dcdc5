//! A table for each formula.

use super::table::{Cell, Table};
use crate::report::findings::formulas::{Formulas, Studied};
use crate::report::request::Request;

pub(super) fn tables(found: Formulas, request: &Request, is_for_people: bool) -> Vec<Table> {
    let mean = found
        .mean
        .value()
        .map(|mean| (format!("The mean number of {}s", request.subject.unit()), mean));
    let ends = found
        .ends
        .iter()
        .flatten()
        .map(|(end, chance)| (format!("The chance of ending in {end}"), chance));
    mean.into_iter()
        .chain(ends)
        .map(|(title, studied)| table(title, studied, is_for_people && !request.exact))
        .collect()
}

fn table(title: String, studied: &Studied, is_brief: bool) -> Table {
    let Studied { formula, limits: [low, high], least_p, least_value, .. } = studied;
    let mut table = Table::new(title, "figure", &["value"]);
    let degrees = || {
        format!(
            "of degree {} over degree {}; --exact prints it",
            formula.numerator().len() - 1,
            formula.denominator().len() - 1
        )
    };
    table.push(
        "formula",
        [Cell::words(if is_brief {
            studied.shown().unwrap_or_else(degrees)
        } else {
            formula.to_string()
        })],
    );
    table.latex = studied.shown().map(|_| formula.latex());
    table.push("limit as p nears 0", [Cell::field(low.clone())]);
    table.push("limit as p nears 1", [Cell::field(high.clone())]);
    table.push("least value or limit", [Cell::field(least_value.clone())]);
    table.push("lowest p that gives it", [Cell::field(least_p.clone())]);
    table
}
