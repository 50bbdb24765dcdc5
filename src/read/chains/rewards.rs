//! Rewards from a sheet, or from the `.srew` and `.trew` files of PRISM and Storm.
//!
//! A line of `.srew` is `state reward`, and a line of `.trew` is `from to reward`. PRISM's files begin with the numbers
//! of states and of entries, and may name the reward in a comment before that.

use std::collections::HashSet;
use std::io::{Cursor, Read};
use std::path::{Path, PathBuf};

use super::explicit::index;
use super::reward_sheet::{Layout, UNNAMED};
use super::settings::Settings;
use super::spellings::canonical;
use super::start::unknown;
use super::steps::Steps;
use crate::budget::Meter;
use crate::chain::{Chain, Choices, Names};
use crate::error::{Error, Result, listed};
use crate::model::{Earnings, Transitions};
use crate::number::{Fraction, excerpt};
use crate::read::remark::{Remark, Remarks};
use crate::read::sheet::{self, Row};
use crate::read::source::{self, Stream, for_each_line};
use crate::read::table::cells::separator_by_shape;
use crate::read::text::{OnLine, unreadable};
use crate::read::workbook;

/// The extensions of the files of PRISM and Storm.
pub const EXTENSIONS: [&str; 2] = ["srew", "trew"];

/// The model that earns the rewards. A reward is kept for each of its *rows*, which are the states of a chain or the
/// options of a decision process.
#[derive(Clone, Copy)]
pub enum Earner<'a> {
    Chain(&'a Chain<String>),
    Process(&'a Choices<String, String>),
}

impl<'a> Earner<'a> {
    fn names(self) -> &'a Names<String> {
        match self {
            Self::Chain(chain) => chain.names(),
            Self::Process(process) => &process.states,
        }
    }

    fn rows(self) -> &'a Transitions {
        match self {
            Self::Chain(chain) => &chain.process().transitions,
            Self::Process(process) => &process.decisions.rows,
        }
    }

    fn actions(self) -> &'a [String] {
        match self {
            Self::Chain(_) => &[],
            Self::Process(process) => process.actions(),
        }
    }

    /// The rows of a state that have this action, or all of its rows if no action is given.
    fn rows_of(self, state: usize, action: Option<&str>) -> impl Iterator<Item = usize> {
        let (rows, process) = match self {
            Self::Chain(_) => (state..state + 1, None),
            Self::Process(process) => (process.decisions.options(state), Some(process)),
        };
        rows.filter(move |&row| match (process, action) {
            (Some(process), Some(action)) => process.action(row).is_some_and(|own| own == action),
            _ => true,
        })
    }
}

/// What a reward is earned on: a state, and perhaps one of its actions or destinations.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Place<'a> {
    state: usize,
    action: Option<&'a str>,
    to: Option<usize>,
}

/// Collects the rewards of a chain or of a decision process from several files.
pub struct Ledger<'a> {
    earner: Earner<'a>,
    pub rewards: Vec<(String, Earnings)>,
    /// The transitions that a `.tra` file lists under several actions.
    pub shared_transitions: HashSet<[usize; 2]>,
    /// Whether some reward depends on `p`.
    pub uses_p: bool,
    /// The header of each table with roles that has been read.
    headers: Vec<Row>,
    settings: &'a Settings,
    remarks: &'a mut Remarks,
    meter: &'a Meter,
    /// The name of each reward that has been given, and whether it was given on transitions. A reward may be given once
    /// on states and once on transitions, and the two add up.
    given: HashSet<(String, bool)>,
}

impl<'a> Ledger<'a> {
    /// Begins with the `rewards` of the chain's own file.
    pub fn new(
        earner: Earner<'a>,
        rewards: Vec<(String, Earnings)>,
        settings: &'a Settings,
        remarks: &'a mut Remarks,
        meter: &'a Meter,
    ) -> Self {
        let both_kinds = |(name, _): &(String, _)| [(name.clone(), false), (name.clone(), true)];
        let given = rewards.iter().flat_map(both_kinds).collect();
        Self {
            earner,
            rewards,
            shared_transitions: HashSet::new(),
            uses_p: false,
            headers: Vec::new(),
            settings,
            remarks,
            meter,
            given,
        }
    }

    /// Reads the files at these `paths`. `headers` has the header of each table with roles in the model's own file.
    pub fn read_all(&mut self, paths: &[PathBuf], headers: Vec<Row>) -> Result<()> {
        self.headers = headers;
        paths.iter().try_for_each(|path| self.read(path))?;
        self.settings.columns.check_found(&self.headers)?;
        if self.settings.rewards_sheet.is_some() && self.settings.reward_files.is_empty() {
            return Err(unreadable!("a sheet of rewards is named, but no workbook")
                .settled_by("to name the workbook, which may be this file", "rewards"));
        }
        Ok(())
    }

    fn contents(&self, path: &Path) -> Result<Box<dyn Read>> {
        Ok(match self.settings.reward_contents.get(path) {
            Some(contents) => Box::new(Cursor::new(contents.clone())),
            None => Box::new(source::open(path)?),
        })
    }

    fn read(&mut self, path: &Path) -> Result<()> {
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
        let rows = self.earner.rows().states();
        self.meter.reserve((size_of::<u32>() * rows) as u64)?;
        Ok(self.rewards.iter().position(|(known, _)| known == name).unwrap_or_else(|| {
            self.rewards.push((name.into(), Earnings::none(rows)));
            self.rewards.len() - 1
        }))
    }

    /// Adds a reward to the list with the index `column`. A reward on a transition is multiplied by its probability.
    fn add(&mut self, column: usize, place: Place, reward: &Fraction) {
        let rows = self.earner.rows();
        for row in self.earner.rows_of(place.state, place.action) {
            let expected = match place.to {
                Some(to) => rows.chance(row, to).map(|chance| chance * reward),
                None => Some(reward.clone()),
            };
            if let Some(expected) = expected {
                self.rewards[column].1.add(row, expected);
            }
        }
    }

    /// Returns an error if the model has no such action or transition.
    fn check(&self, place: Place) -> Result<()> {
        let Place { state, action, to } = place;
        let graph = self.earner.rows().graph();
        let leads_there = |row: usize| to.is_none_or(|to| graph.edge_between(row, to).is_some());
        if self.earner.rows_of(state, action).any(leads_there) {
            return Ok(());
        }
        let name = |state: usize| excerpt(&self.earner.names().get(state));
        let leading = to.map_or(String::new(), |to| format!(" that leads to `{}`", name(to)));
        Err(match (action, to) {
            (Some(action), _) => unreadable!(
                "the state `{}` has no action `{}`{leading}",
                name(state),
                excerpt(action)
            ),
            (None, to) => unreadable!(
                "the chain has no step from `{}` to `{}`",
                name(state),
                name(to.expect("every state has a row"))
            ),
        })
    }

    /// The states that are named 0, 1, 2 and so on, as `.srew` and `.trew` files name them.
    fn numbered_states(&self) -> Result<Vec<usize>> {
        let names = self.earner.names();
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
        let states = self.earner.names().len();
        let numbered = self.numbered_states()?;
        let mut name = UNNAMED.to_owned();
        let mut column = None;
        let mut promised = None;
        let mut seen = HashSet::new();
        for_each_line(Stream::new(self.contents(path)?), |_, line| {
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
            let fields: Vec<&str> = line.split_ascii_whitespace().collect();
            let pairs = || fields[1..].iter().map(|pair| pair.split_once(':'));
            let entries: Vec<(Option<&str>, &str)> = match fields[..] {
                [count, lines] if is_first && index(count) == Ok(states) => {
                    return index(lines).map(|lines| promised = Some(lines));
                }
                // PRISM's row form has a pair `reward:target` for each transition.
                [_, _, ..] if is_on_steps && pairs().all(|pair| pair.is_some()) => {
                    pairs().flatten().map(|(reward, to)| (Some(to), reward)).collect()
                }
                [_, reward] if !is_on_steps => vec![(None, reward)],
                [_, to, reward] if is_on_steps => vec![(Some(to), reward)],
                _ => {
                    return Err(unreadable!(
                        "`{}` is no reward of this chain of {states} states; export both again",
                        excerpt(line)
                    ));
                }
            };
            let from = state(fields[0])?;
            for (to, reward) in entries {
                let to = to.map(state).transpose()?;
                if !seen.insert((from, to)) {
                    return Err(given_twice());
                }
                if to.is_some_and(|to| self.shared_transitions.contains(&[from, to])) {
                    return Err(unreadable!(
                        "several actions share this transition, and the file does not say which of them earns the reward; export the model as DRN, or without its actions"
                    ));
                }
                let reward = Fraction::from_cell(reward)?;
                let place = Place { state: from, action: None, to };
                self.check(place)?;
                self.add(column, place, &reward);
            }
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
        /// The memory that reading takes for each row, and as a multiple of the text's size.
        const ROW_BYTES: u64 = 520;
        const COPIES: u64 = 4;
        let bytes = source::whole(self.contents(path)?, MAX_BYTES)?;
        let sheet = self.settings.rewards_sheet.as_deref();
        let is_any_workbook =
            self.settings.reward_files.iter().any(|path| source::extension(path) == "xlsx");
        let rows = if workbook::is_wanted(&bytes, sheet.filter(|_| !is_any_workbook))? {
            workbook::rows(&bytes, sheet).map_err(|error| match error {
                Error::Unsettled { cause, when, .. } => cause.settled_by(when, "rewards_sheet"),
                error => error,
            })?
        } else {
            let text = source::decode(&bytes)?;
            let lines = text
                .as_bytes()
                .split(|byte| b"\n\r".contains(byte))
                .filter(|line| !line.is_empty())
                .count();
            self.meter.room_for(ROW_BYTES * lines as u64 + COPIES * text.len() as u64)?;
            sheet::rows_of_text(&text, separator_by_shape(&text))?
        };
        // Each cell is stored as a transition from its row to its column, so that rewards are parsed like
        // probabilities.
        let mut cells = Steps::new(&Settings::default(), self.meter);
        let (layout, body) =
            Layout::of(&rows, self.earner.names(), &self.settings.columns, &mut cells.remarks)?;
        self.headers.extend(layout.header.clone());
        if layout.action.is_some()
            && matches!(self.earner, Earner::Chain(_))
            && let Some(header) = &layout.header
        {
            return Err(unreadable!(
                "these rewards are for each action, but the chain is not a table of actions"
            )
            .on_line(header.line));
        }
        let is_action = |name: &String| self.earner.actions().contains(name);
        if layout.action.is_none()
            && layout.rewards.len() > 1
            && layout.rewards.iter().all(|(_, name)| is_action(name))
        {
            return Err(unreadable!(
                "the columns are named after actions; list rewards on actions under `state,action,cost`, or rename the columns if each is a reward of its own"
            ));
        }
        let columns = layout
            .rewards
            .iter()
            .map(|(_, name)| self.open(name, layout.to.is_some() || layout.action.is_some()))
            .collect::<Result<Vec<usize>>>()?;
        let states = self.states_in(&body, layout.from)?;
        let targets = layout.to.map(|column| self.states_in(&body, column)).transpose()?;
        let actions: Option<Vec<_>> = layout
            .action
            .map(|column| body.iter().map(|row| canonical(row.cell(column))).collect());
        let place = |index: usize| Place {
            state: states[index],
            action: actions.as_ref().map(|actions| &actions[index][..]),
            to: targets.as_ref().map(|targets| targets[index]),
        };
        let mut is_named = vec![false; self.earner.names().len()];
        let mut seen = foldhash::HashSet::default();
        let is_by_state = targets.is_none() && actions.is_none();
        for (index, row) in body.iter().enumerate() {
            self.check(place(index)).on_line(row.line)?;
            let is_new =
                if is_by_state { !is_named[states[index]] } else { seen.insert(place(index)) };
            if !is_new {
                return Err(given_twice().on_line(row.line));
            }
            is_named[states[index]] = true;
        }
        layout.read(&body, &mut cells)?;
        if let Some(p) = &self.settings.p {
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
        // Rewards often repeat, so each is converted to a fraction only once.
        let mut fractions = foldhash::HashMap::default();
        for cell in &cells.steps {
            let reward =
                fractions.entry(cell.chance).or_insert_with(|| cells.chance(cell).fraction());
            self.add(columns[cell.to as usize], place(cell.from as usize), reward);
        }
        let left_out = (0..is_named.len()).filter(|&state| is_by_state && !is_named[state]);
        let left_out: Vec<String> = left_out
            .map(|state| format!("`{}`", excerpt(&self.earner.names().get(state))))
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
            .earner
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
