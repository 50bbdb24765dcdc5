//! A table with a row for each step, under a header such as `from,to,probability`. It is streamed.

use super::cells::is_integer;
use super::spellings::States;
use super::steps::Steps;
use crate::error::Result;
use crate::number::excerpt;
use crate::read::remark::Remarks;
use crate::read::sheet::{Row, Rows, SEPARATORS_WITH_SPACE, is_number};
use crate::read::source::Stream;
use crate::read::text::{OnLine, unreadable};

/// The header must be among so many first rows.
const MOST_TITLES: usize = 50;

/// What a column holds.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    From,
    To,
    /// Whichever end no other column holds.
    State,
    Chance,
    Count,
    /// It belongs to another kind of model, which is named.
    Foreign(&'static str),
}

/// By the first word of the column's name that has a role, as `from` has in `from_page`.
fn role(name: &str) -> Option<Role> {
    let name = name.to_lowercase().replace("state", " ");
    let mut words =
        name.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).peekable();
    if words.peek().is_none() {
        return name.contains(' ').then_some(Role::State);
    }
    words.find_map(|word| {
        Some(match word {
            "from" | "source" | "src" | "origin" | "current" | "prev" | "previous" | "start"
            | "i" | "var1" => Role::From,
            "to" | "target" | "dest" | "destination" | "dst" | "next" | "end" | "j" | "var2" => {
                Role::To
            }
            "probability" | "prob" | "p" | "chance" | "proportion" | "percent" | "percentage" => {
                Role::Chance
            }
            "count" | "counts" | "n" | "weight" | "freq" | "frequency" | "value"
            | "transitions" => Role::Count,
            "action" => Role::Foreign("a Markov decision process"),
            "rate" => Role::Foreign("a continuous-time chain"),
            _ => return None,
        })
    })
}

struct Header {
    from: usize,
    to: usize,
    /// The first column of chances, or else of counts.
    weight: usize,
    names: Row,
}

impl Header {
    fn columns(row: &Row) -> Option<[usize; 3]> {
        let first = |is_wanted: &dyn Fn(Role) -> bool| {
            row.filled()
                .find(|(_, name)| role(name).is_some_and(is_wanted))
                .map(|(column, _)| column)
        };
        let weight = first(&|role| role == Role::Chance)
            .or(first(&|role| role == Role::Count))
            .or(first(&|role| matches!(role, Role::Foreign(_))))
            .or_else(|| third_column(row));
        let state = first(&|role| role == Role::State);
        let from = first(&|role| role == Role::From).or(state)?;
        let to = first(&|role| role == Role::To).or(state)?;
        (from != to).then_some([from, to, weight?])
    }

    fn new(names: Row, [from, to, weight]: [usize; 3], remarks: &mut Remarks) -> Result<Self> {
        for (column, name) in names.filled() {
            let role = role(name);
            let name = &excerpt(name);
            match role {
                Some(Role::Foreign(model)) => {
                    return Err(unreadable!(
                        "the column `{name}` suggests {model}; only a discrete-time chain can be read, under `from,to,probability`"
                    ));
                }
                Some(Role::From | Role::To) if column != from && column != to => {
                    return Err(unreadable!(
                        "`{name}` is a second column for one end of a step; keep one `from` and one `to`"
                    ));
                }
                None if column == weight => remarks.assume(
                    [names.line],
                    format!("took the column `{name}` for the weight of each step"),
                )?,
                _ if [from, to, weight].contains(&column) => {}
                _ => remarks.skip_named(names.line, "column", name)?,
            }
        }
        if names.cell(0).is_empty() {
            remarks.skip_named(names.line, "unnamed column", "1")?;
        }
        let last_named = names.filled().map(|(column, _)| column).fold(0, usize::max);
        let names = Row::new(names.line, (0..=last_named).map(|column| names.cell(column)));
        Ok(Self { from, to, weight, names })
    }
}

/// The last column of a header such as `from,to,customers`.
fn third_column(header: &Row) -> Option<usize> {
    let cells: Vec<(usize, &str)> = header.filled().collect();
    let [(_, from), (_, to), (column, name)] = cells[..] else { return None };
    let names_both_ends = from.eq_ignore_ascii_case("from") && to.eq_ignore_ascii_case("to");
    (names_both_ends && role(name).is_none()).then_some(column)
}

/// The separator with which a text begins as a table of steps.
pub fn separator(head: &str) -> Option<u8> {
    let has_header = |&separator: &u8| {
        let mut rows =
            Rows::new(Stream::new(head.as_bytes()), separator).take(MOST_TITLES).flatten();
        let Some((columns, header)) = rows.find_map(|row| Some((Header::columns(&row)?, row)))
        else {
            return false;
        };
        rows.next().is_none_or(|below| !is_row_of_matrix(&below, &header, columns))
    };
    SEPARATORS_WITH_SPACE.into_iter().rev().find(has_header)
}

/// A matrix may have states named like these columns. Then it has chances under them, or a row of that name.
fn is_row_of_matrix(row: &Row, header: &Row, [from, to, _]: [usize; 3]) -> bool {
    let is_chance = |cell: &str| is_number(cell) && !is_integer(cell);
    let label = row.cell(0);
    let is_named_row =
        from > 0 && to > 0 && !label.is_empty() && header.filled().any(|(_, name)| name == label);
    let has_several_ends =
        header.filled().filter(|(_, name)| role(name) == Some(Role::To)).count() > 1;
    let are_counts = has_several_ends && row.filled().skip(1).all(|(_, cell)| is_number(cell));
    is_named_row || are_counts || is_chance(row.cell(from)) || is_chance(row.cell(to))
}

pub fn read(stream: Stream, separator: u8, steps: &mut Steps) -> Result<Vec<String>> {
    let mut header: Option<Header> = None;
    let mut states = States::default();
    for row in Rows::new(stream, separator) {
        let row = row?;
        let line = row.line;
        if let Some(header) = &header {
            read_step(&row, header, &mut states, steps).on_line(line)?;
        } else if let Some(columns) = Header::columns(&row) {
            header = Some(Header::new(row, columns, &mut steps.remarks).on_line(line)?);
        } else {
            steps.remarks.skip(line, &row.text())?;
        }
    }
    if states.is_empty() {
        return Err(unreadable!("found no step under the header"));
    }
    states.finish(steps)
}

fn read_step(row: &Row, header: &Header, states: &mut States, steps: &mut Steps) -> Result<()> {
    let used = [header.from, header.to, header.weight];
    let [from, to, weight] = used.map(|column| row.cell(column));
    let is_note = weight.is_empty()
        && (row.cell(0).starts_with('#') || (row.filled().count() == 1 && !row.has_numbers()));
    let is_repeated_header = weight == header.names.cell(header.weight);
    if is_note || is_repeated_header {
        return steps.remarks.skip(row.line, &row.text());
    }

    let from = states.number(from, row.line)?;
    let to = states.number(to, row.line)?;
    if let Some(&column) = used.iter().find(|&&column| row.cell(column).is_empty()) {
        return Err(unreadable!(
            "this step has nothing under `{}`",
            excerpt(header.names.cell(column))
        ));
    }
    let mut beyond_header = (header.names.width()..row.width()).map(|column| row.cell(column));
    if let Some(cell) = beyond_header.find(|cell| !cell.is_empty()) {
        return Err(unreadable!(
            "`{}` is under no column's name; name it, or put the cell before it in quotes",
            excerpt(cell)
        ));
    }
    steps.push_cell(from, to, weight, row.line)
}
