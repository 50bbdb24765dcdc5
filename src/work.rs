//! The work limit, progress reports and cancellation.

use std::fmt;
use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use crate::error::{Error, Result};
use crate::threads::try_map;

type Observer = dyn Fn(Progress) -> ControlFlow<()> + Send + Sync;

/// How much work one question may take, and who hears of its progress.
///
/// A unit of work is about a nanosecond on one core, and a byte of memory that grows with the
/// question counts as 40. Work is predicted from sizes, never timed, so a question is answered or
/// refused ([`Error::TooCostly`]) alike on every machine.
///
/// ```
/// use std::ops::ControlFlow;
/// use ladderchain::{Board, Budget, EndRule, Error, Game, Rules};
///
/// let game = Game::new(Board::family(), Rules::new(EndRule::Overshoot))?;
/// let impatient = Budget::new().on_progress(|_| ControlFlow::Break(()));
/// let race = game.race(3)?.with_budget(&impatient);
/// assert_eq!(race.wins()[0].exact(), Err(Error::Cancelled));
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone)]
pub struct Budget {
    limit: u64,
    observer: Option<Arc<Observer>>,
}

/// How far a long computation has come.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Progress {
    /// What is being computed, in a few words.
    pub task: &'static str,
    /// The share of the predicted work that is done, from 0 to 1.
    pub done: f64,
}

impl Budget {
    /// The limit unless another is set: about ten seconds of one core, or 250 MB.
    pub const DEFAULT_LIMIT: u64 = 10_000_000_000;

    /// The default limit, and no progress reports.
    pub fn new() -> Self {
        Self { limit: Self::DEFAULT_LIMIT, observer: None }
    }

    /// Sets the most units of work that one question may take.
    #[must_use]
    pub fn with_limit(self, limit: u64) -> Self {
        Self { limit, ..self }
    }

    /// Calls `observer` every few milliseconds of long work, from any of the working threads.
    /// If it breaks, the question ends with [`Error::Cancelled`].
    #[must_use]
    pub fn on_progress(
        self,
        observer: impl Fn(Progress) -> ControlFlow<()> + Send + Sync + 'static,
    ) -> Self {
        Self { observer: Some(Arc::new(observer)), ..self }
    }

    /// The most units of work that one question may take.
    pub fn limit(&self) -> u64 {
        self.limit
    }

    /// The same budget with a limit of at most `limit`.
    pub(crate) fn capped(&self, limit: f64) -> Self {
        self.clone().with_limit(self.limit.min(limit as u64))
    }

    /// Gives the observer, if any, its turn.
    pub(crate) fn report(&self, task: &'static str, done: f64) -> Result<()> {
        match &self.observer {
            Some(observer) if observer(Progress { task, done }).is_break() => Err(Error::Cancelled),
            _ => Ok(()),
        }
    }

    /// Starts to count the work of `task`; `instead` tells a refused user what to ask.
    pub(crate) fn meter(&self, task: &'static str, instead: &'static str) -> Meter {
        let (planned, spent) = Default::default();
        Meter { budget: self.clone(), task, instead, planned, spent }
    }
}

impl Default for Budget {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for Budget {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Budget").field("limit", &self.limit).finish_non_exhaustive()
    }
}

/// The advice when there is no cheaper question to name.
pub(crate) const RAISE: &str = "raise the work limit";

/// Units of work that a byte of memory counts as.
pub(crate) const BYTE: f64 = 40.0;

/// Counts the work of one question against its budget.
pub(crate) struct Meter {
    budget: Budget,
    task: &'static str,
    instead: &'static str,
    planned: AtomicU64,
    spent: AtomicU64,
}

impl Meter {
    /// Refuses if `work` would not fit in what is left, without planning to do it.
    pub fn afford(&self, work: f64) -> Result<()> {
        let (needed, limit) = (self.spent() + work, self.budget.limit);
        if needed <= limit as f64 {
            return Ok(());
        }
        Err(Error::TooCostly {
            task: self.task,
            needed: needed as u128,
            limit,
            instead: self.instead,
        })
    }

    /// Announces `work` still to come, or refuses it.
    pub fn plan(&self, work: f64) -> Result<()> {
        self.afford(work)?;
        self.planned.fetch_max((self.spent() + work) as u64, Relaxed);
        Ok(())
    }

    /// Records work, and gives the observer its turn.
    pub fn spend(&self, work: f64) -> Result<()> {
        const REPORT_EVERY: u64 = 1 << 22;
        self.afford(work)?;
        let before = self.spent.fetch_add(work as u64, Relaxed);
        let after = before.saturating_add(work as u64);
        if before / REPORT_EVERY == after / REPORT_EVERY {
            return Ok(());
        }
        self.budget.report(self.task, after as f64 / self.planned.load(Relaxed).max(after) as f64)
    }

    pub fn spent(&self) -> f64 {
        self.spent.load(Relaxed) as f64
    }

    /// Maps like items. The work of the last predicts that of all, before the rest are begun.
    pub fn map_alike<T: Sync, U: Send>(
        &self,
        items: &[T],
        f: impl Fn(&T) -> Result<U> + Sync,
    ) -> Result<Vec<U>> {
        let Some((last, rest)) = items.split_last() else { return Ok(Vec::new()) };
        let before = self.spent();
        let sample = f(last)?;
        let work = (self.spent() - before) * rest.len() as f64;
        self.plan(work)?;
        let mut results = try_map(rest, work, f)?;
        results.push(sample);
        Ok(results)
    }
}
