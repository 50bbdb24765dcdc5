//! Rewards from a sheet, or from the `.srew` and `.trew` files of PRISM and Storm.
//!
//! A line of `.srew` is `state reward`, and a line of `.trew` is `from to reward`. PRISM's files begin with the numbers
//! of states and of entries, and may name the reward in a comment before that.

use std::collections::HashSet;
use std::path::Path;

use super::explicit::index;
use super::settings::Settings;
use super::spellings::canonical;
use super::start::unknown;
use super::step_table;
use super::steps::Steps;
use crate::budget::Meter;
use crate::chain::{Chain, Names};
use crate::error::{Error, Result, listed};
use crate::model::Earnings;
use crate::number::{Fraction, excerpt};
use crate::read::numbers::{has_digit, is_number};
use crate::read::prose::{is_among, words};
use crate::read::remark::{Remark, Remarks};
use crate::read::sheet::{self, Row, SEPARATORS};
use crate::read::source::{self, Stream, for_each_line};
use crate::read::text::{OnLine, unreadable};
use crate::read::workbook;

/// The name of a reward that a file does not name.
pub const UNNAMED: &str = "reward";
/// The extensions of the files of PRISM and Storm.
pub const EXTENSIONS: [&str; 2] = ["srew", "trew"];

/// Collects the rewards of a chain from several files.
pub struct Ledger<'a> {
    chain: &'a Chain<String>,
    pub rewards: Vec<(String, Earnings)>,
    /// The transitions that a `.tra` file lists under several actions.
    pub shared_transitions: HashSet<[usize; 2]>,
    /// Whether some reward depends on `p`.
    pub uses_p: bool,
    p: Option<&'a Fraction>,
    remarks: &'a mut Remarks,
    meter: &'a Meter,
    /// The name of each reward that has been given, and whether it was given on transitions. A reward may be given once
    /// on states and once on transitions, and the two add up.
    given: HashSet<(String, bool)>,
}

impl<'a> Ledger<'a> {
    /// Begins with the `rewards` of the chain's own file.
    pub fn new(
        chain: &'a Chain<String>,
        rewards: Vec<(String, Earnings)>,
        settings: &'a Settings,
        remarks: &'a mut Remarks,
        meter: &'a Meter,
    ) -> Self {
        let both_kinds = |(name, _): &(String, _)| [(name.clone(), false), (name.clone(), true)];
        let given = rewards.iter().flat_map(both_kinds).collect();
        let p = settings.p.as_ref();
        Self {
            chain,
            rewards,
            shared_transitions: HashSet::new(),
            uses_p: false,
            p,
            remarks,
            meter,
            given,
        }
    }

    pub fn read(&mut self, path: &Path) -> Result<()> {
        let remarks = match &source::extension(path)[..] {
            "srew" => self.read_explicit(path, false).map(|()| Vec::new()),
            "trew" => self.read_explicit(path, true).map(|()| Vec::new()),
            _ => self.read_sheet(path),
        };
        for remark in remarks.map_err(|error| error.in_file(path))? {
            self.remarks.add(
                remark.kind(),
                [],
                format!("in `{}`, {remark}", excerpt(&path.to_string_lossy())),
            )?;
        }
        Ok(())
    }

    /// Returns the index in `rewards` of a reward that is about to be read, and adds the reward if it is new.
    fn open(&mut self, name: &str, is_on_steps: bool) -> Result<usize> {
        if !self.given.insert((name.into(), is_on_steps)) {
            return Err(unreadable!("the reward `{}` is given twice; rename one", excerpt(name)));
        }
        let states = self.chain.names().len();
        self.meter.reserve((size_of::<u32>() * states) as u64)?;
        Ok(self.rewards.iter().position(|(known, _)| known == name).unwrap_or_else(|| {
            self.rewards.push((name.into(), Earnings::none(states)));
            self.rewards.len() - 1
        }))
    }

    /// The factor that turns a reward into an expected reward for `state`. It is the probability of the transition if
    /// `to` is given, and otherwise 1.
    fn share(&self, state: usize, to: Option<usize>) -> Result<Fraction> {
        let Some(to) = to else { return Ok(1.into()) };
        self.chain.process().transitions.chance(state, to).ok_or_else(|| {
            let [from, to] = [state, to].map(|state| excerpt(&self.chain.names().get(state)));
            unreadable!("the chain has no step from `{from}` to `{to}`")
        })
    }

    /// The states that are named 0, 1, 2 and so on, as `.srew` and `.trew` files name them.
    fn numbered_states(&self) -> Result<Vec<usize>> {
        let names = self.chain.names();
        if matches!(names, Names::Numbered { numbers, .. } if numbers.start == 0) {
            return Ok((0..names.len()).collect());
        }
        let numbers: Vec<String> = (0..names.len()).map(|number| number.to_string()).collect();
        let states = names.positions(&numbers.iter().map(String::as_str).collect::<Vec<&str>>());
        states.into_iter().collect::<Option<Vec<usize>>>().ok_or_else(|| {
            unreadable!(
                "this file numbers the states from 0, but the chain's states have other names; list the rewards under a header such as `state,cost`"
            )
        })
    }

    fn read_explicit(&mut self, path: &Path, is_on_steps: bool) -> Result<()> {
        let states = self.chain.names().len();
        let numbered = self.numbered_states()?;
        let mut name = UNNAMED.to_owned();
        let mut column = None;
        let mut promised = None;
        let mut seen = HashSet::new();
        for_each_line(Stream::new(source::open(path)?), |_, line| {
            if let Some(comment) = line.strip_prefix('#') {
                let quoted = comment
                    .trim()
                    .strip_prefix("Reward structure")
                    .and_then(|rest| rest.split('"').nth(1));
                quoted.filter(|quoted| !quoted.is_empty()).inspect(|&quoted| name = quoted.into());
                return Ok(());
            }
            let is_first = column.is_none();
            let column = match column {
                Some(column) => column,
                None => *column.insert(self.open(&name, is_on_steps)?),
            };
            let state =
                |field: &str| numbered.get(index(field)?).copied().ok_or_else(|| unknown(field));
            let (from, to, reward) = match line.split_ascii_whitespace().collect::<Vec<&str>>()[..]
            {
                [count, lines] if is_first && index(count) == Ok(states) => {
                    return index(lines).map(|lines| promised = Some(lines));
                }
                [from, reward] if !is_on_steps => (state(from)?, None, reward),
                [from, to, reward] if is_on_steps => (state(from)?, Some(state(to)?), reward),
                _ => {
                    return Err(unreadable!(
                        "`{}` is not a reward of this chain of {states} states; export the chain and its rewards again",
                        excerpt(line)
                    ));
                }
            };
            if !seen.insert((from, to)) {
                return Err(given_twice());
            }
            if to.is_some_and(|to| self.shared_transitions.contains(&[from, to])) {
                return Err(unreadable!(
                    "several actions share this transition, and the file does not say which of them earns the reward; export the model as DRN, or without its actions"
                ));
            }
            let mean = Fraction::from_cell(reward)? * self.share(from, to)?;
            self.rewards[column].1.add(from, mean);
            Ok(())
        })?;
        match promised {
            Some(lines) if lines != seen.len() => {
                Err(unreadable!("the file promises {lines} rewards, but has {}", seen.len()))
            }
            _ => Ok(()),
        }
    }

    /// Reads rewards from a spreadsheet, and returns the remarks about that file.
    fn read_sheet(&mut self, path: &Path) -> Result<Vec<Remark>> {
        const MAX_BYTES: u64 = 256 << 20;
        let bytes = source::whole(source::open(path)?, MAX_BYTES)?;
        let rows = if workbook::is_wanted(&bytes, None)? {
            workbook::rows(&bytes, None)?
        } else {
            sheet::rows_of_text(&source::decode(&bytes)?, &SEPARATORS)?
        };
        // Each cell is stored as a transition from its row to its column, so that rewards are parsed like
        // probabilities.
        let mut cells = Steps::new(&Settings::default(), self.meter);
        let (layout, body) = Layout::of(&rows, self.chain, &mut cells.remarks)?;
        let columns = layout
            .rewards
            .iter()
            .map(|(_, name)| self.open(name, layout.to.is_some()))
            .collect::<Result<Vec<usize>>>()?;
        let states = self.states_in(&body, layout.from)?;
        let targets = layout.to.map(|column| self.states_in(&body, column)).transpose()?;
        let mut shares = Vec::new();
        let mut seen = HashSet::new();
        for (place, row) in body.iter().enumerate() {
            let to = targets.as_ref().map(|targets| targets[place]);
            if !seen.insert((states[place], to)) {
                return Err(given_twice().on_line(row.line));
            }
            shares.push(self.share(states[place], to).on_line(row.line)?);
            layout.read(row, place, &mut cells).on_line(row.line)?;
        }
        cells.refuse_thousands()?;
        if let Some(p) = self.p {
            self.uses_p |= !cells.polynomials.is_empty();
            cells.substitute(p)?;
        } else if let Some(cell) =
            cells.steps.iter().find(|cell| cells.polynomials.contains_key(&cell.chance))
        {
            let row = body[cell.from as usize];
            let fault = unreadable!(
                "the reward `{}` depends on p, which has no value; if the p is a unit, remove it",
                excerpt(row.cell(layout.rewards[cell.to as usize].0))
            );
            return Err(fault.settled_by("for a chain in p", "p").on_line(row.line));
        }
        for cell in &cells.steps {
            let mean = cells.chance(cell).fraction() * &shares[cell.from as usize];
            self.rewards[columns[cell.to as usize]].1.add(states[cell.from as usize], mean);
        }
        let left_out = (0..self.chain.names().len())
            .filter(|&state| targets.is_none() && !seen.contains(&(state, None)));
        let left_out: Vec<String> = left_out
            .map(|state| format!("`{}`", excerpt(&self.chain.names().get(state))))
            .collect();
        if !left_out.is_empty() {
            cells.remarks.assume(
                [],
                format!("the states that are left out earn 0: {}", listed(&left_out)),
            )?;
        }
        Ok(cells.remarks.sorted())
    }

    fn states_in(&self, rows: &[&Row], column: usize) -> Result<Vec<usize>> {
        let names: Vec<_> = rows.iter().map(|row| canonical(row.cell(column))).collect();
        let found = self
            .chain
            .names()
            .positions(&names.iter().map(|name| &name[..]).collect::<Vec<&str>>());
        rows.iter()
            .zip(found)
            .map(|(row, state)| state.ok_or_else(|| unknown(row.cell(column)).on_line(row.line)))
            .collect()
    }
}

fn given_twice() -> Error {
    unreadable!("an earlier line has this reward too; keep one")
}

/// The columns of a sheet.
struct Layout {
    from: usize,
    /// The column of destination states, if the rewards are on transitions.
    to: Option<usize>,
    rewards: Vec<(usize, String)>,
    skipped: Vec<usize>,
}

impl Layout {
    /// Detects the layout, and returns it with the rows under the header. A sheet of two columns needs no header.
    fn of<'a>(
        rows: &'a [Row],
        chain: &Chain<String>,
        remarks: &mut Remarks,
    ) -> Result<(Self, Vec<&'a Row>)> {
        let is_state = |cell: &str| chain.names().positions(&[&canonical(cell)])[0].is_some();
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
                "found no rewards beside a column of states; put a header such as `state,cost` above a row for each state, with plain numbers and no units"
            )
        };
        let &first = table.first().ok_or_else(no_table)?;
        if let [(from, state), (column, reward)] = first.filled().collect::<Vec<_>>()[..]
            && is_number(reward)
            && is_state(state)
        {
            return Ok((
                Self {
                    from,
                    to: None,
                    rewards: vec![(column, UNNAMED.into())],
                    skipped: Vec::new(),
                },
                table,
            ));
        }
        let body = table.split_off(1);
        if let Some((_, name)) = first.filled().find(|(_, name)| step_table::names_action(name)) {
            let fault = unreadable!(
                "rewards cannot be given for each action, as the column `{}` does; give them for states, or for transitions under `from,to`",
                excerpt(name)
            );
            return Err(fault.on_line(first.line));
        }
        let top_row = *body.first().ok_or_else(no_table)?;
        let (from, to) = match step_table::ends(first) {
            Some([from, to]) if is_state(top_row.cell(to)) => (from, Some(to)),
            _ => (state_column(first, top_row, is_state).ok_or_else(no_table)?, None),
        };
        let mut layout = Self {
            from,
            to,
            rewards: Vec::new(),
            skipped: (0..from).filter(|&column| first.cell(column).is_empty()).collect(),
        };
        for (column, name) in
            first.filled().filter(|&(column, _)| column != from && Some(column) != to)
        {
            if is_among(&name.to_lowercase(), "note comment remark description id index") {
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

    /// Adds the rewards in a row to `cells`. `place` is the index of the row below the header.
    fn read(&self, row: &Row, place: usize, cells: &mut Steps) -> Result<()> {
        let is_known = |column: usize| {
            column == self.from
                || Some(column) == self.to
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
                cell => cells.push_cell(place, reward, cell, row.line)?,
            }
        }
        Ok(())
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
