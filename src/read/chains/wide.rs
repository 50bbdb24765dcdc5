//! Observations in wide form: a row for each case, with its id first and then a column for each time.

use std::collections::HashSet;

use super::steps::Steps;
use super::tally::Tally;
use crate::error::Result;
use crate::number::excerpt;
use crate::read::numbers::has_digit;
use crate::read::table::cells::{Column, Table};
use crate::read::table::roles::Role;
use crate::read::table::times;
use crate::read::text::{OnLine, unreadable};

pub fn count(table: &Table, steps: &mut Steps) -> Result<Tally> {
    let header = &table.header;
    let columns = &steps.settings.columns;
    let skipped = columns.find(header, Role::Skip, |_| false);
    let mut times: Vec<usize> =
        (0..header.width()).filter(|column| !skipped.contains(column)).collect();
    let id =
        columns.find(header, Role::Id, |_| false).first().or(times.first()).copied().unwrap_or(0);
    times.retain(|&column| {
        column != id && table.columns[column].cells().any(|cell| !cell.is_empty())
    });
    check_headers(table, &times, steps.settings.time_format.as_deref()).on_line(header.line)?;

    let mut ids = HashSet::new();
    let mut tally = Tally::default();
    for (row, &line) in table.lines.iter().enumerate() {
        let name = table.columns[id].cell(row);
        if name.is_empty() || !ids.insert(name) {
            let fault = unreadable!(
                "the column {} must have a different id in each row; if the table has no ids, add them as its first column",
                table.quoted(id)
            );
            return Err(fault.on_line(line));
        }
        // A case may begin late or end early. As in a log, a gap within it is still one step.
        let states = times
            .iter()
            .map(|&column| table.columns[column].cell(row))
            .filter(|state| !state.is_empty());
        tally.add(states.map(|state| (state, line)), 1)?;
    }
    Ok(tally)
}

/// Returns an error if the header is missing, has a column that is no time among those that are, or is out of order.
fn check_headers(table: &Table, times: &[usize], format: Option<&str>) -> Result<()> {
    let names: Vec<&str> = times.iter().map(|&column| table.header.cell(column)).collect();
    let distinct: HashSet<&str> = names.iter().copied().collect();
    let states: HashSet<&str> =
        times.iter().flat_map(|&column| table.columns[column].cells()).collect();
    if distinct.len() < names.len()
        || distinct.is_subset(&states) && names.iter().any(|name| !has_digit(name))
    {
        return Err(unreadable!(
            "the first row must be a header, with a different name for each time, such as `id,t1,t2`"
        ));
    }

    let is_time = |name: &str| has_digit(name) || times::is_name_of_time(name);
    if let Some(other) =
        names.iter().find(|name| !is_time(name)).filter(|_| names.iter().any(|name| is_time(name)))
    {
        let fault = unreadable!(
            "the column `{0}` is not named as a time, as the others are; if it holds no states, assign it as `skip={0}`, and otherwise name it as they are named",
            excerpt(other)
        );
        return Err(fault.settled_by("to skip it", "columns"));
    }

    // Headers such as `t1` and `t10` are compared by their numbers.
    let prefix = names
        .first()
        .map_or("", |name| name.trim_end_matches(|letter: char| letter.is_ascii_digit()));
    let is_numbered = format.is_none() && names.iter().all(|name| name.starts_with(prefix));
    let headers: Column =
        names.iter().map(|name| if is_numbered { &name[prefix.len()..] } else { name }).collect();
    let readings: Vec<times::Reading> = times::readings(&headers, format).flatten().collect();
    if !readings.is_empty() && !readings.iter().any(|reading| reading.keys.is_sorted()) {
        return Err(unreadable!("the columns are not in order of time; put them in that order"));
    }
    Ok(())
}
