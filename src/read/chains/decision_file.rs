//! A Markov decision process that has been read, with the labels and rewards of its files.

use std::sync::Arc;

use super::actions;
use super::file::ChainFile;
use super::rewards::{Earner, Ledger};
use super::settings::{Settings, Wanted};
use super::steps::{Given, Labelled, Steps};
use super::targets::stops;
use crate::budget::Budget;
use crate::chain::{Aim, BestPlay, Choices, Names, Objective, Optimum, Quantity};
use crate::error::{Error, Result, listed};
use crate::graph::marked;
use crate::model::{Earnings, Start};
use crate::number::excerpt;
use crate::read::remark::Remark;
use crate::read::text::unreadable;

/// A Markov decision process that [`ChainReader::read_decisions`](crate::ChainReader::read_decisions) has read, with its
/// labels, its rewards and the reader's remarks. Nothing has been solved yet.
///
/// ```
/// use ladderchain::ChainReader;
///
/// let table = "from,action,to,probability,cost\nhome,bus,work,3/4,2\nhome,bus,home,1/4,2\nhome,taxi,work,1,9\n";
/// let file = ChainReader::new().read_decisions_from("commute.csv", table.as_bytes())?;
/// assert_eq!(file.reward("cost")?.minimize().value()?.to_string(), "8/3");
/// assert_eq!(file.process().steps("work")?.minimize().value()?.to_string(), "1");
/// # Ok::<(), ladderchain::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct DecisionFile {
    process: Choices<String, String>,
    labels: Labelled,
    /// The expected reward of each option, under each name.
    pub(crate) rewards: Vec<(String, Arc<Earnings>)>,
    /// The reader's targets, if it has any.
    is_target: Option<Vec<bool>>,
    is_avoided: Vec<bool>,
    remarks: Vec<Remark>,
    pub(crate) settings: Settings,
    /// Whether neither the file nor the caller gave the start.
    pub(crate) is_start_assumed: bool,
}

impl DecisionFile {
    /// Builds the process from the transitions of a file, and reads the reward files of the settings.
    pub(super) fn new(states: Names<String>, mut steps: Steps, budget: &Budget) -> Result<Self> {
        let settings = steps.settings.clone();
        if steps.options.offers.is_empty() || settings.is_by_columns() {
            return Err(unreadable!(
                "an aim needs a Markov decision process: a DRN file of that type, or a table under `from,action,to,probability`, which is read by rows"
            ));
        }
        let mut process = actions::process(states, &mut steps)?.with_budget(budget);
        let Steps { start, labels, rewards, headers, mut remarks, meter, .. } = steps;
        let labels = labels.unwrap_or_default();
        let start = Given::chosen(&settings, start, &labels, &process.states, &meter)?;
        let is_start_assumed = start.is_none();
        process.start = start.unwrap_or(Start::at(0));

        let [is_target, is_avoided] = stops(&settings, &process.states, &labels)?;
        if let Some(start) =
            process.start.state().filter(|&start| is_target[start] || is_avoided[start])
        {
            return Err(unreadable!(
                "optimal play cannot start in `{}`, where it stops",
                excerpt(&process.states.get(start))
            ));
        }
        let mut ledger =
            Ledger::new(Earner::Process(&process), rewards, &settings, &mut remarks, &meter);
        ledger.read_all(&settings.reward_files, headers)?;
        if settings.p.is_some() && !ledger.uses_p {
            return Err(unreadable!("p has a value, but no probability or reward depends on it"));
        }
        let rewards =
            ledger.rewards.into_iter().map(|(name, earnings)| (name, earnings.into())).collect();
        let is_target = if settings.targets.is_empty() { None } else { Some(is_target) };
        Ok(Self {
            process,
            labels,
            rewards,
            is_target,
            is_avoided,
            remarks: remarks.sorted(),
            settings,
            is_start_assumed,
        })
    }

    /// The process, which begins at the reader's [start](crate::ChainReader::start). Its states and actions have the
    /// names or numbers that the file gives them.
    pub fn process(&self) -> &Choices<String, String> {
        &self.process
    }

    /// The states that have this label of a DRN file, or `None` if there is no such label. The list can be passed as
    /// [`Targets`](crate::Targets).
    pub fn labelled(&self, label: &str) -> Option<Vec<String>> {
        Some(self.labels.get(label)?.iter().map(|&state| self.process.states.get(state)).collect())
    }

    /// The expected total of the reward with this `name`, until the reader's [targets](crate::ChainReader::to) or the
    /// states that it is to [avoid](crate::ChainReader::avoid).
    ///
    /// # Errors
    /// Returns [`Error::Unreadable`] if there is no such reward. The message lists those that there are.
    pub fn reward(&self, name: &str) -> Result<Objective<String, String>> {
        let same = self.rewards.iter().find(|(known, _)| known == name);
        let alike: Vec<_> = self
            .rewards
            .iter()
            .filter(|(known, _)| known.to_lowercase() == name.to_lowercase())
            .collect();
        let earnings = match (same, &alike[..]) {
            (Some((_, earnings)), _) | (None, &[(_, earnings)]) => earnings,
            _ if self.rewards.is_empty() => {
                let fault = unreadable!(
                    "there is no reward `{}`, and no column `reward` or `cost`",
                    excerpt(name)
                );
                return Err(fault.settled_by("to read rewards from another file", "rewards"));
            }
            _ => {
                let names: Vec<String> =
                    self.rewards.iter().map(|(name, _)| format!("`{}`", excerpt(name))).collect();
                return Err(unreadable!(
                    "there is no reward `{}`, only {}",
                    excerpt(name),
                    listed(&names)
                ));
            }
        };
        Ok(self.objective(Quantity::Reward(Arc::clone(earnings))))
    }

    fn objective(&self, quantity: Quantity) -> Objective<String, String> {
        self.process.objective(quantity).stopped(self.is_target.clone(), self.is_avoided.clone())
    }

    /// The optimum that the reader was given by [`aim`](crate::ChainReader::aim),
    /// [`minimize`](crate::ChainReader::minimize) or [`maximize`](crate::ChainReader::maximize).
    ///
    /// # Errors
    /// Returns [`Error::Misuse`] if it was given none, and the errors of [`reward`](Self::reward).
    pub fn optimum(&self) -> Result<Optimum<String, String>> {
        Ok(
            match self.settings.aim.as_ref().ok_or(Error::Misuse("the reader was given no aim"))? {
                Wanted::Aim(Aim::Fastest) => self.objective(Quantity::Steps).minimize(),
                Wanted::Aim(Aim::Slowest) => self.objective(Quantity::Steps).maximize(),
                Wanted::Aim(Aim::Unlikeliest) => self.objective(Quantity::Probability).minimize(),
                Wanted::Aim(Aim::Likeliest) => self.objective(Quantity::Probability).maximize(),
                Wanted::Least(name) => self.reward(name)?.minimize(),
                Wanted::Greatest(name) => self.reward(name)?.maximize(),
            },
        )
    }

    /// The remarks on what was skipped, assumed or rescaled, in the order of the file.
    pub fn remarks(&self) -> &[Remark] {
        &self.remarks
    }

    /// The chain that follows the optimal policy.
    pub(super) fn under_policy(self) -> Result<ChainFile> {
        let best: BestPlay<String, String> = self.optimum()?.policy()?;
        let best = best.with_chosen_ends(self.is_target.is_some());
        let rewards =
            self.rewards.iter().map(|(name, earnings)| (name.clone(), best.earning(earnings)));
        Ok(ChainFile {
            chain: best.chain().clone(),
            remarks: self.remarks,
            labels: self.labels,
            rewards: rewards.collect(),
            choices: best
                .choices()
                .map(|(state, action)| (state.clone(), action.clone()))
                .collect(),
            avoided: marked(&self.is_avoided).map(|state| self.process.states.get(state)).collect(),
            family: None,
            settings: self.settings,
            is_start_assumed: self.is_start_assumed,
        })
    }
}
