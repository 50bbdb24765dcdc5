//! Rewards from a sheet, or from the `.srew` and `.trew` files of PRISM and Storm.
//!
//! A line of `.srew` is `state reward`, and a line of `.trew` is `from to reward`. PRISM's files begin with the numbers
//! of states and of entries, and may name the reward in a comment before that.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use super::explicit::index;
use super::reward_sheet::{Layout, UNNAMED};
use super::settings::Settings;
use super::spellings::canonical;
use super::start::unknown;
use super::steps::Steps;
use crate::budget::Meter;
use crate::chain::{Chain, Names};
use crate::error::{Error, Result, listed};
use crate::model::Earnings;
use crate::number::{Fraction, excerpt};
use crate::read::remark::{Remark, Remarks};
use crate::read::sheet::{self, Row};
use crate::read::source::{self, Stream, for_each_line};
use crate::read::table::cells::separator_by_shape;
use crate::read::text::{OnLine, unreadable};
use crate::read::workbook;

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
    /// The header of each table with roles that has been read.
    pub headers: Vec<Row>,
    /// For a table of actions, each state with an action and, unless it is `None`, a next state under that action.
    /// An action of `None` stands for any.
    offers: HashSet<(usize, Option<String>, Option<usize>)>,
    /// The action that the optimal policy plays in each state, by the state's name.
    played: HashMap<String, String>,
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
        chain: &'a Chain<String>,
        rewards: Vec<(String, Earnings)>,
        settings: &'a Settings,
        remarks: &'a mut Remarks,
        meter: &'a Meter,
    ) -> Self {
        let both_kinds = |(name, _): &(String, _)| [(name.clone(), false), (name.clone(), true)];
        let given = rewards.iter().flat_map(both_kinds).collect();
        Self {
            chain,
            rewards,
            shared_transitions: HashSet::new(),
            uses_p: false,
            headers: Vec::new(),
            offers: HashSet::new(),
            played: HashMap::new(),
            settings,
            remarks,
            meter,
            given,
        }
    }

    /// Takes the transitions of every action in a table of actions, and the `choices` of the optimal policy.
    pub fn offer(&mut self, offers: HashSet<(usize, String, usize)>, choices: &[(String, String)]) {
        for (state, action, next) in offers {
            self.offers.extend([
                (state, Some(action.clone()), Some(next)),
                (state, Some(action), None),
                (state, None, Some(next)),
            ]);
        }
        self.played = choices.iter().cloned().collect();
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
    /// An action that is not played, and its transitions, earn nothing.
    fn share(&self, state: usize, action: Option<&str>, to: Option<usize>) -> Result<Fraction> {
        let name = |state: usize| excerpt(&self.chain.names().get(state));
        let is_offered = self.offers.contains(&(state, action.map(String::from), to));
        if let Some(action) = action {
            if !is_offered {
                let leading =
                    to.map_or(String::new(), |to| format!(" that leads to `{}`", name(to)));
                return Err(unreadable!(
                    "the state `{}` has no action `{}`{leading}",
                    name(state),
                    excerpt(action)
                ));
            }
            if self.played.get(&self.chain.names().get(state)).is_none_or(|played| played != action)
            {
                return Ok(0.into());
            }
        }
        let Some(to) = to else { return Ok(1.into()) };
        let chance =
            self.chain.process().transitions.chance(state, to).or(is_offered.then(|| 0.into()));
        chance.ok_or_else(|| {
            unreadable!("the chain has no step from `{}` to `{}`", name(state), name(to))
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
                let mean = Fraction::from_cell(reward)? * self.share(from, None, to)?;
                self.rewards[column].1.add(from, mean);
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
        let bytes = source::whole(source::open(path)?, MAX_BYTES)?;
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
            sheet::rows_of_text(&text, separator_by_shape(&text))?
        };
        // Each cell is stored as a transition from its row to its column, so that rewards are parsed like
        // probabilities.
        let mut cells = Steps::new(&Settings::default(), self.meter);
        let (layout, body) =
            Layout::of(&rows, self.chain, &self.settings.columns, &mut cells.remarks)?;
        self.headers.extend(layout.header.clone());
        if layout.action.is_some()
            && self.settings.aim.is_none()
            && let Some(header) = &layout.header
        {
            return Err(unreadable!(
                "these rewards are for each action, but the chain is not a table of actions"
            )
            .on_line(header.line));
        }
        let is_action =
            |name: &String| self.offers.iter().any(|(_, action, _)| action.as_ref() == Some(name));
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
        let mut shares = Vec::new();
        let mut seen = HashSet::new();
        for (place, row) in body.iter().enumerate() {
            let to = targets.as_ref().map(|targets| targets[place]);
            let action = layout.action.map(|column| canonical(row.cell(column)));
            shares.push(self.share(states[place], action.as_deref(), to).on_line(row.line)?);
            if !seen.insert((states[place], action, to)) {
                return Err(given_twice().on_line(row.line));
            }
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
        for cell in &cells.steps {
            let mean = cells.chance(cell).fraction() * &shares[cell.from as usize];
            self.rewards[columns[cell.to as usize]].1.add(states[cell.from as usize], mean);
        }
        let left_out = (0..self.chain.names().len()).filter(|&state| {
            targets.is_none() && layout.action.is_none() && !seen.contains(&(state, None, None))
        });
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
