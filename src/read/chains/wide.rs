//! Observations in wide form: a row for each case, with its id first and then a column for each time.

use std::collections::{HashMap, HashSet};

use super::steps::Steps;
use super::tally::Tally;
use crate::error::Result;
use crate::number::excerpt;
use crate::read::numbers::has_digit;
use crate::read::prose::words;
use crate::read::table::cells::{Column, Table};
use crate::read::table::roles::Role;
use crate::read::table::times;
use crate::read::text::{OnLine, unreadable};

/// The usual marks for an observation that is missing.
const MISSING: [&str; 9] = ["-", "–", ".", "?", "NA", "N/A", "#N/A", "NaN", "nan"];

pub fn count(table: &Table, steps: &mut Steps) -> Result<Tally> {
    let header = &table.header;
    let columns = &steps.settings.columns;
    let skipped = columns.find(header, Role::Skip, |_| false);
    let mut times: Vec<usize> =
        (0..header.width()).filter(|column| !skipped.contains(column)).collect();
    let named_id =
        columns.find(header, Role::Id, |name| words(name).last().is_some_and(|word| word == "id"));
    let id = named_id.first().or(times.first()).copied().unwrap_or(0);
    // A column with no name before the ids is the index that pandas writes.
    let is_index = |column: usize| column < id && header.cell(column).is_empty();
    times.retain(|&column| {
        column != id
            && !is_index(column)
            && table.columns[column].cells().any(|cell| !cell.is_empty())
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
        if let Some(mark) = states.clone().find(|state| MISSING.contains(state)) {
            let fault = unreadable!(
                "`{mark}` may stand for a missing value; if it does, leave the cell empty, and otherwise give the state another name"
            );
            return Err(fault.on_line(line));
        }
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
    let other = match names.iter().any(|name| is_time(name)) {
        true => names.iter().find(|name| !is_time(name)),
        false => unrelated_column(table, times).map(|place| &names[place]),
    };
    if let Some(other) = other {
        let fault = unreadable!(
            "the column `{0}` is not named as a time, and is unlike the others; if it holds no states, assign it as `skip={0}`, and otherwise name all the times alike, as in `t1,t2`",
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
    let mut readings: Vec<times::Reading> = times::readings(&headers, format).flatten().collect();
    if readings.is_empty() && format.is_none() {
        // A header such as `Mar-26` may have a year or a day, and it is enough that one of those is in order.
        let patterns = ["%b-%y", "%b %y", "%b-%d", "%b %d"];
        readings.extend(
            patterns
                .into_iter()
                .flat_map(|pattern| times::readings(&headers, Some(pattern)).flatten()),
        );
    }
    let is_unsorted =
        !readings.is_empty() && !readings.iter().any(|reading| reading.keys.is_sorted());
    if is_unsorted || times::are_names_out_of_order(&names) {
        return Err(unreadable!("the columns are not in order of time; put them in that order"));
    }
    Ok(())
}

/// The place among `times` of a column that shares no value with any other, although some of the others share values.
fn unrelated_column(table: &Table, times: &[usize]) -> Option<usize> {
    let values =
        |&column: &usize| table.columns[column].cells().filter(|cell| !cell.is_empty()).collect();
    let columns: Vec<HashSet<&str>> = times.iter().map(values).collect();
    let mut counts: HashMap<&str, usize> = HashMap::new();
    for value in columns.iter().flatten() {
        *counts.entry(value).or_default() += 1;
    }
    let is_apart = |column: &HashSet<&str>| column.iter().all(|value| counts[value] == 1);
    if columns.iter().all(is_apart) {
        return None;
    }
    columns.iter().position(is_apart)
}
