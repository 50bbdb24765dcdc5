//! Hands a file to the reader for its format.

use std::io::Read;
use std::path::Path;

use super::format::Format;
use super::spellings::States;
use super::step_table::{self, MOST_TITLES};
use super::steps::{Labelled, Steps};
use super::{drn, explicit, formulas, layout, matrix, matrix_market, nested, sequences, snippet};
use crate::chain::Names;
use crate::error::Result;
use crate::number::excerpt;
use crate::read::data::{json, yaml};
use crate::read::sheet::Sheet;
use crate::read::source::{self, Stream};
use crate::read::table::roles::{self, Role};
use crate::read::text::unreadable;
use crate::read::workbook;

/// The maximum size in bytes of a file that is read into memory whole.
const MAX_WHOLE: u64 = 256 << 20;

/// Fills in the `steps`, and returns the states' names. The `head` has been read already.
pub fn read_steps(
    name: &Path,
    head: &[u8],
    rest: &mut dyn Read,
    steps: &mut Steps,
) -> Result<Names<String>> {
    /// The most memory that a parsed tree takes for each byte of its text.
    const TREE_BYTES: u64 = 12;
    let bytes = head.chain(rest);
    let sheet = steps.settings.sheet.clone();
    let is_workbook = workbook::is_wanted(head, sheet.as_deref())?;
    if steps.settings.sequences {
        if steps.settings.is_by_columns() {
            return Err(unreadable!(
                "observed paths have no columns to read by; leave that setting out"
            ));
        }
        let names = if is_workbook {
            let rows = workbook::rows(&source::whole(bytes, MAX_WHOLE)?, sheet.as_deref())?;
            sequences::of_rows(Sheet::of_rows(rows), steps)
        } else {
            sequences::of_text(head, bytes, steps)
        };
        return names.map(Names::from);
    }
    if steps.settings.wide || steps.settings.time_format.is_some() {
        return Err(unreadable!("a wide table and a time format are only for observations")
            .settled_by("to count their transitions", "sequences"));
    }
    if is_workbook {
        let rows = workbook::rows(&source::whole(bytes, MAX_WHOLE)?, sheet.as_deref())?;
        if rows.iter().all(|row| row.has_typed_numbers) {
            steps.take_point_as_decimal();
        }
        return read_sheet(Sheet::of_rows(rows), false, steps).map(Names::from);
    }
    let format = Format::of(name, head, &steps.settings.columns)?;
    match format {
        Format::Explicit => {
            steps.labels = Some(Labelled::new());
            explicit::read(Stream::new(bytes), steps)
        }
        Format::Drn => drn::read(Stream::new(bytes), steps),
        Format::MatrixMarket => matrix_market::read(Stream::new(bytes), steps),
        Format::Sheet { separator } => {
            read_sheet(Sheet::of_text(Stream::new(bytes), separator), separator == b' ', steps)
                .map(Names::from)
        }
        Format::Json | Format::Yaml | Format::Code => {
            let bytes = steps.read_whole(bytes, MAX_WHOLE, TREE_BYTES)?;
            let text = source::decode(&bytes)?;
            match format {
                Format::Json => nested::read(&json::parse(&text)?, None, steps),
                Format::Yaml => nested::read(&yaml::parse(&text)?, None, steps),
                _ => snippet::read(&text, steps),
            }
            .map(Names::from)
        }
    }
}

/// Reads a table of transitions if one of the first rows is the header of one, and otherwise reads a matrix.
fn read_sheet(mut rows: Sheet, is_spaced: bool, steps: &mut Steps) -> Result<Vec<String>> {
    let mut held = rows.first_rows(MOST_TITLES)?;
    if let Some(row) = held.iter().find(|row| sequences::is_observed(row)) {
        let fault = unreadable!(
            "`{}` belongs to neither a matrix nor a table of transitions",
            excerpt(&row.text())
        );
        return Err(fault
            .settled_by("to count the transitions of observed paths", "sequences")
            .on_line(row.line));
    }
    let titles = held.iter().take_while(|row| row.numbers().count() < 2).count();
    if let Some(header) = held[..titles].iter().position(|row| step_table::is_header(row, steps))
        && !held.get(header + 1).is_some_and(|below| {
            step_table::is_row_of_matrix(&held[header], below, &steps.settings.columns)
        })
    {
        for title in held.drain(..header) {
            steps.remarks.skip(title.line, &title.text())?;
        }
        return step_table::read(rows.after(held), States::default(), steps);
    }
    let settings = &steps.settings;
    let assigns_ends =
        [Role::From, Role::To].into_iter().any(|role| settings.columns.assigns(role));
    let expects_table =
        settings.expects_actions() || (assigns_ends && settings.reward_files.is_empty());
    if expects_table
        && titles > 0
        && let Some(header) = held.iter().find(|row| row.filled().len() > 1)
    {
        return Err(roles::missing(&[Role::From, Role::To], header));
    }
    for row in rows {
        let row = row?;
        steps.meter.reserve(row.bytes())?;
        held.push(row);
    }
    formulas::mark(&mut held);
    matrix::read(layout::table(held, is_spaced, &mut steps.remarks)?, steps)
}
