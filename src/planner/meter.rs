//! Why a figure is refused: the one place where work is held against the limit.
//!
//! Each public question opens one [`Meter`], which every engine that it uses reports to. A stage is
//! refused before it begins if its forecast, on top of the time already spent, passes the limit.
//! Work that nobody could forecast is stopped when it reaches the limit.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::advice::plain_advice;
use super::costs::{Cost, PROGRESS_INTERVAL, WORTH_SHARING, time_of};
use super::forecast;
use super::progress::Reporter;
use crate::budget::Budget;
use crate::engine::certified::survival::{Outlook, SearchMonitor};
use crate::error::{Error, Result};
use crate::threads::try_map;
use crate::work::{Monitor, Work};

pub(crate) struct Meter {
    task: &'static str,
    limit: u64,
    spent: AtomicU64,
    /// The work done since the latest progress report.
    unreported: AtomicU64,
    reporter: Option<Arc<Reporter>>,
    /// The question's own limit. A trial has a lower `limit`, which is on its time alone.
    whole_limit: u64,
}

impl Meter {
    /// `task` names the question in progress reports and in a refusal.
    pub fn new(budget: &Budget, task: &'static str) -> Self {
        Self {
            task,
            limit: budget.limit(),
            spent: AtomicU64::new(0),
            unreported: AtomicU64::new(0),
            reporter: Reporter::new(budget, task).map(Arc::new),
            whole_limit: budget.limit(),
        }
    }

    /// Refuses a stage that would not fit in what is left.
    pub fn allow(&self, cost: Cost) -> Result<()> {
        let spent = self.spent.load(Relaxed) as f64;
        let needed = spent + cost.units();
        if spent + cost.time > self.limit as f64 || needed > self.whole_limit as f64 {
            return Err(self.refusal(needed.ceil() as u128));
        }
        if let Some(reporter) = &self.reporter {
            reporter.expect(cost.time);
        }
        Ok(())
    }

    /// The work that the limit still allows.
    pub fn left(&self) -> f64 {
        self.limit.saturating_sub(self.spent.load(Relaxed)) as f64
    }

    /// Whether a refusal may only send the question down another route.
    pub fn is_trial(&self) -> bool {
        self.limit < self.whole_limit
    }

    /// Allows a stage, and counts it as done.
    pub fn charge(&self, cost: Cost) -> Result<()> {
        self.allow(cost)?;
        self.spend(cost.time as u64, cost.time as u64)
    }

    /// Counts `time` against the limit, and `news` toward the next progress report.
    fn spend(&self, time: u64, news: u64) -> Result<()> {
        let before = self.spent.fetch_add(time, Relaxed);
        if before.saturating_add(time) > self.limit {
            return Err(self.stopped());
        }
        let Some(reporter) = &self.reporter else { return Ok(()) };
        if self.unreported.fetch_add(news, Relaxed).saturating_add(news) < PROGRESS_INTERVAL {
            return Ok(());
        }
        reporter.advance_by(self.unreported.swap(0, Relaxed) as f64)
    }

    fn refusal(&self, needed: u128) -> Error {
        Error::TooCostly {
            task: self.task,
            needed,
            limit: self.limit,
            instead: plain_advice(needed),
        }
    }

    /// The refusal of work whose full size is not known.
    fn stopped(&self) -> Error {
        self.refusal(u128::from(self.limit) + 1)
    }

    /// A meter for a part of this question, which begins with `spent` already counted.
    fn branch(&self, spent: u64, limit: u64) -> Self {
        Self {
            task: self.task,
            limit,
            spent: AtomicU64::new(spent),
            unreported: AtomicU64::new(0),
            reporter: self.reporter.clone(),
            whole_limit: self.whole_limit,
        }
    }

    /// Counts what a branch did after `spent`. One that was stopped counts as having reached its
    /// limit, however far past it the threads had run.
    fn merge(&self, branch: Self, spent: u64) -> Result<()> {
        let time = branch.spent.into_inner().min(branch.limit).saturating_sub(spent);
        self.spend(time, branch.unreported.into_inner())
    }

    /// Tries a route that may take `allowance` of time at most. `None` if it is refused.
    pub fn attempt<T>(
        &self,
        allowance: f64,
        route: impl FnOnce(&Self) -> Result<T>,
    ) -> Result<Option<T>> {
        let spent = self.spent.load(Relaxed).min(self.limit);
        let limit = self.limit.min(spent.saturating_add(allowance as u64));
        let branch = self.branch(spent, limit);
        let answer = match route(&branch) {
            Ok(answer) => Some(answer),
            Err(error) if error.is_refusal() => None,
            Err(error) => return Err(error),
        };

        if branch.spent.load(Relaxed) > spent {
            self.merge(branch, spent)?;
        }
        Ok(answer)
    }

    /// Maps items that each take about the same work, on all threads. The work of the last forecasts
    /// that of all, before the rest are begun.
    ///
    /// The outcome does not depend on the threads. Each item is judged on a branch of its own, as if
    /// it came first, and the total, which is the same in any order, is held against the limit.
    pub fn map_alike<T: Sync, U: Send>(
        &self,
        items: &[T],
        map: impl Fn(&T, &Self) -> Result<U> + Sync,
    ) -> Result<Vec<U>> {
        let Some((last, rest)) = items.split_last() else { return Ok(Vec::new()) };
        let before_sample = self.spent.load(Relaxed);
        let sample = map(last, self)?;
        let spent = self.spent.load(Relaxed);
        let time = (spent - before_sample) as f64 * rest.len() as f64;
        self.allow(Cost::of_time(time))?;

        let on_branch = |item: &T| {
            let branch = self.branch(spent, self.limit);
            match map(item, &branch) {
                Ok(result) => self.merge(branch, spent).map(|()| result),
                // Which item is refused first does depend on the threads, so its figure is not told.
                Err(Error::TooCostly { .. }) => Err(self.stopped()),
                Err(error) => Err(error),
            }
        };
        let mut results = try_map(rest, time > WORTH_SHARING, on_branch)?;
        results.push(sample);
        Ok(results)
    }
}

impl Monitor for Meter {
    fn announce(&self, stage: &[Work]) -> Result<()> {
        self.allow(Cost::of(stage))
    }

    fn record(&self, work: Work) -> Result<()> {
        let time = time_of(work) as u64;
        self.spend(time, time)
    }

    fn is_worth_sharing(&self, work: Work) -> bool {
        time_of(work) > WORTH_SHARING
    }
}

impl SearchMonitor for Meter {
    fn review(&self, outlook: &Outlook) -> Result<()> {
        self.allow(forecast::rest_of_search(outlook))
    }
}
