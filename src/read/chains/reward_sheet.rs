//! The layout of a sheet of rewards: which columns name a state, a transition or an action, and which hold rewards.

use super::spellings::canonical;
use super::step_table;
use super::steps::Steps;
use crate::chain::Names;
use crate::error::Result;
use crate::number::excerpt;
use crate::read::numbers::{has_digit, is_in_p, is_number};
use crate::read::prose::{is_among, words};
use crate::read::remark::Remarks;
use crate::read::sheet::{Row, is_error_value};
use crate::read::table::amounts::{Notation, check_one_currency, has_currency_letters};
use crate::read::table::cells::begins_with_digit;
use crate::read::table::roles::{self, Columns, Role};
use crate::read::text::{OnLine, unreadable};

/// The name of a reward that a file does not name.
pub const UNNAMED: &str = "reward";

/// The columns of a sheet.
pub struct Layout {
    /// The header, unless the sheet has none.
    pub header: Option<Row>,
    pub from: usize,
    /// The column of destination states, if the rewards are on transitions.
    pub to: Option<usize>,
    pub action: Option<usize>,
    pub rewards: Vec<(usize, String)>,
    skipped: Vec<usize>,
}

impl Layout {
    /// Detects the layout, and returns it with the rows under the header. A sheet of two columns needs no header.
    pub fn of<'a>(
        rows: &'a [Row],
        states: &Names<String>,
        columns: &Columns,
        remarks: &mut Remarks,
    ) -> Result<(Self, Vec<&'a Row>)> {
        let is_state = |cell: &str| states.positions(&[&canonical(cell)])[0].is_some();
        let mut table = Vec::new();
        for row in rows {
            let is_lone = row.filled().len() == 1 && !row.cell(0).is_empty();
            if is_lone && (table.is_empty() || !has_digit(row.cell(0))) && !is_state(row.cell(0)) {
                remarks.skip(row.line, &row.text())?;
            } else {
                table.push(row);
            }
        }
        let no_table = || {
            unreadable!(
                "found no rewards beside a column of states; put a header such as `state,cost` above a row for each state"
            )
        };
        let &first = table.first().ok_or_else(no_table)?;
        if let [(from, state), (column, reward)] = first.filled().collect::<Vec<_>>()[..]
            && begins_with_digit(reward)
            && is_state(state)
        {
            let rewards = vec![(column, UNNAMED.into())];
            return Ok((
                Self { header: None, from, to: None, action: None, rewards, skipped: Vec::new() },
                table,
            ));
        }
        let body = table.split_off(1);
        let top_row = *body.first().ok_or_else(no_table)?;
        let named_states = columns.find(first, Role::State, |_| false).first().copied();
        let is_transition = |ends: &[usize; 2]| {
            ends.iter().all(|&end| {
                is_state(top_row.cell(end))
                    || columns.role_of(first.cell(end)).is_some()
                    || is_surely_an_end(first, end, top_row.cell(end))
            })
        };
        let (from, to) = match step_table::ends(first, columns).filter(is_transition) {
            Some([from, to]) => (from, Some(to)),
            None if first.numbers().count() == first.width() => return Err(no_table()),
            None => (
                named_states
                    .or_else(|| state_column(first, top_row, is_state))
                    .ok_or_else(|| roles::missing(&[Role::State], first))?,
                None,
            ),
        };
        // A column such as `move_cost` holds a reward.
        let is_action = |&column: &usize| {
            words(first.cell(column)).len() == 1 || columns.role_of(first.cell(column)).is_some()
        };
        let action = step_table::action_column(first, columns).filter(is_action);
        let skipped = (0..from).filter(|&column| first.cell(column).is_empty()).collect();
        let mut layout =
            Self { header: Some(first.clone()), from, to, action, rewards: Vec::new(), skipped };
        for (column, name) in
            first.filled().filter(|&(column, _)| ![Some(from), to, action].contains(&Some(column)))
        {
            let cells = || body.iter().map(|row| row.cell(column)).filter(|cell| !cell.is_empty());
            let is_text = cells().next().is_some()
                && !cells().any(|cell| {
                    begins_with_digit(cell)
                        || has_currency_letters(cell)
                        || is_in_p(cell)
                        || is_error_value(cell)
                });
            let is_aside =
                is_among(&name.to_lowercase(), "note comment remark description id index");
            if is_text && cells().all(is_state) && !is_aside && columns.role_of(name).is_none() {
                return Err(roles::missing(&[Role::From, Role::To], first));
            }
            if is_text || is_aside || columns.role_of(name) == Some(Role::Skip) {
                remarks.skip_named(first.line, "column", name)?;
                layout.skipped.push(column);
            } else {
                layout.rewards.push((column, name.into()));
            }
        }
        if layout.rewards.is_empty() {
            return Err(no_table());
        }
        let may_be_matrix = layout.rewards.len() > 1 || first.cell(from).is_empty();
        if to.is_none() && may_be_matrix && layout.rewards.iter().all(|(_, name)| is_state(name)) {
            return Err(unreadable!("the columns are named after states; list rewards on transitions under `from,to,cost`, or rename the columns if each is a reward of its own").on_line(first.line));
        }
        Ok((layout, body))
    }

    /// Adds the rewards in the `body` to `cells`, each as a transition from its row to its reward.
    pub fn read(&self, body: &[&Row], cells: &mut Steps) -> Result<()> {
        let column = |&(column, _): &(usize, String)| body.iter().map(move |row| row.cell(column));
        self.rewards.iter().try_for_each(|reward| check_one_currency(column(reward)))?;
        let notation = Notation::of(self.rewards.iter().flat_map(column))?;
        if notation.decimal_mark.is_some() || body.iter().all(|row| row.has_typed_numbers) {
            cells.take_point_as_decimal();
        }
        for (place, row) in body.iter().enumerate() {
            self.read_row(row, place, notation, cells).on_line(row.line)?;
        }
        cells.refuse_thousands()
    }

    fn read_row(
        &self,
        row: &Row,
        place: usize,
        notation: Notation,
        cells: &mut Steps,
    ) -> Result<()> {
        let is_known = |column: usize| {
            column == self.from
                || Some(column) == self.to
                || Some(column) == self.action
                || self.skipped.contains(&column)
                || self.rewards.iter().any(|&(known, _)| known == column)
        };
        if let Some((_, cell)) = row.filled().find(|&(column, _)| !is_known(column)) {
            return Err(unreadable!(
                "`{}` is under no column's name; name it, or put the cell before it in quotes",
                excerpt(cell)
            ));
        }
        for (reward, (column, name)) in self.rewards.iter().enumerate() {
            match row.cell(*column) {
                "" => cells
                    .remarks
                    .assume([row.line], format!("took an empty `{}` for 0", excerpt(name)))?,
                cell => cells.push_cell(place, reward, &notation.plain(cell)?, row.line)?,
            }
        }
        Ok(())
    }
}

/// Whether a `column` that is headed like an end of a transition holds states, although its first `cell`
/// names none. That cell is then an error. Beside a column of states, `source` may hold a citation and `target` an amount.
fn is_surely_an_end(header: &Row, column: usize, cell: &str) -> bool {
    const TELLING: &str =
        "from fromstate to tostate src dst dest destination successor state nextstate";
    let name = words(header.cell(column));
    let is_telling = |word: &String| is_among(word, TELLING);
    let is_beside_states = header.filled().any(|(_, name)| words(name) == ["state"]);
    if is_number(cell) {
        name.iter().all(is_telling) && name != ["state"]
    } else {
        name.iter().any(is_telling) || !is_beside_states
    }
}

/// The column that names the states. Numbers could as well be rewards, so a column of numbers
/// qualifies only by its header.
fn state_column(header: &Row, top_row: &Row, is_state: impl Fn(&str) -> bool) -> Option<usize> {
    const STATES: &str = "state square node status stage";
    const IDENTIFIERS: &str = "id index name label number no s i unnamed 0";
    const REWARDS: &str = "reward cost value utility payoff price";
    let names_states = |name: &str| {
        let words = words(name);
        words.iter().any(|word| is_among(word, STATES))
            && !words.iter().any(|word| is_among(word, REWARDS))
    };
    let holds_states = |&(column, cell): &(usize, &str)| {
        let name = header.cell(column);
        let is_identifier = words(name).iter().all(|word| is_among(word, IDENTIFIERS));
        !is_state(name) && (!is_number(cell) || is_identifier)
    };
    let named = header.filled().filter(|(_, name)| names_states(name));
    let mut others = top_row.filled().filter(holds_states);
    named
        .min_by_key(|(_, name)| name.len())
        .or_else(|| others.clone().find(|(_, cell)| is_state(cell)))
        .or_else(|| others.next())
        .map(|(column, _)| column)
}
