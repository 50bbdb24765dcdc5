//! What a caller allows a question: a work limit, and a callback that can watch and cancel it.

use std::fmt;
use std::ops::ControlFlow;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::sync::Arc;

pub(crate) type Observer = dyn Fn(Progress) -> ControlFlow<()> + Send + Sync;

/// How much work one question may take, and who hears of its progress.
///
/// A unit of work is about a nanosecond on one core, and a byte of memory that grows with the
/// question counts as 40. Work is forecast from sizes and never timed, so a question is answered or
/// refused ([`Error::TooCostly`](crate::Error::TooCostly)) alike on every machine and on any number
/// of threads.
///
/// ```
/// use std::ops::ControlFlow;
/// use ladderchain::{Board, Budget, EndRule, Error, Game, Rules};
///
/// let game = Game::new(Board::family(), Rules::new(EndRule::Overshoot))?;
/// let impatient = Budget::new().on_progress(|_| ControlFlow::Break(()));
/// let race = game.with_budget(&impatient).race(3)?;
/// assert_eq!(race.wins()[0].exact(), Err(Error::Cancelled));
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone)]
pub struct Budget {
    limit: u64,
    observer: Option<Arc<Observer>>,
}

/// How far a long computation has come.
///
/// ```
/// # use ladderchain::*;
/// let budget = Budget::new().on_progress(|Progress { task, done, .. }| {
///     eprintln!("{task}: {:.0}%", 100.0 * done);
///     std::ops::ControlFlow::Continue(())
/// });
/// let game = Game::new(Board::milton_bradley(), Rules::new(EndRule::Stay))?;
/// assert_eq!(game.with_budget(&budget).race(2)?.wins()[0].percent(2)?, "50.79");
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Progress {
    /// What is being computed, in a few words.
    pub task: &'static str,
    /// The share of the work that is done, from 0 to 1. It never falls within one question.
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
    /// If it breaks, the question ends with [`Error::Cancelled`](crate::Error::Cancelled).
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

    pub(crate) fn observer(&self) -> Option<Arc<Observer>> {
        self.observer.clone()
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

// A game holds a budget, and has these traits. A budget has no state of its own for a panic to spoil.
impl UnwindSafe for Budget {}
impl RefUnwindSafe for Budget {}
