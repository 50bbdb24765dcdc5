//! What a caller allows a question, and the meter that holds the question to it.

mod meter;
mod watch;
mod work;

pub(crate) use meter::Meter;
pub(crate) use work::{Work, integer_bytes, size_of_count};

use std::fmt;
use std::ops::ControlFlow;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::sync::Arc;
use std::time::Duration;

use crate::error::Error;
use meter::Account;

type Observer = dyn Fn(Progress) -> ControlFlow<()> + Send + Sync;

/// The work, memory and time that one question may take, and who hears of its progress.
///
/// A unit of work is one operation on a machine word, which takes about a nanosecond. Work and
/// memory are counted, never measured, so a question is answered or refused ([`Error::TooCostly`])
/// alike on every machine and on any number of threads. Only a timeout depends on the machine.
///
/// ```
/// use ladderchain::{Board, Budget, EndRule, ErrorKind, Game, Rules};
///
/// let game = Game::new(Board::family(), Rules::new(EndRule::Overshoot))?;
/// let race = game.with_budget(&Budget::new().with_limit(100_000_000)).race(3)?;
/// assert_eq!(race.wins()[0].decimal(6)?, "0.340023");
/// assert_eq!(race.wins()[0].exact().unwrap_err().kind(), ErrorKind::TooCostly);
/// # Ok::<(), ladderchain::Error>(())
/// ```
#[derive(Clone)]
pub struct Budget {
    limit: u64,
    memory_limit: u64,
    timeout: Option<Duration>,
    observer: Option<Arc<Observer>>,
    /// The bytes of the chain that the questions are about.
    subject_bytes: u64,
    /// It is there if all questions draw on one account.
    pool: Option<Arc<Account>>,
}

/// How far a long computation has come.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Progress {
    /// What is being computed, in a few words.
    pub task: &'static str,
    /// The share of the work that is done, from 0 to 1. It never falls within one question.
    pub done: f64,
}

impl Budget {
    /// The work limit unless another is set: about ten seconds of one core.
    pub const DEFAULT_LIMIT: u64 = 10_000_000_000;
    /// The memory limit unless another is set: 2 GB.
    pub const DEFAULT_MEMORY_LIMIT: u64 = 2_000_000_000;

    /// The default limits, with no timeout and no progress reports.
    pub fn new() -> Self {
        Self {
            limit: Self::DEFAULT_LIMIT,
            memory_limit: Self::DEFAULT_MEMORY_LIMIT,
            timeout: None,
            observer: None,
            subject_bytes: 0,
            pool: None,
        }
    }

    /// Sets the most units of work that one question may take.
    #[must_use]
    pub fn with_limit(self, limit: u64) -> Self {
        Self { limit, ..self }
    }

    /// Sets the most bytes that one question may hold, with the chain that it is about.
    #[must_use]
    pub fn with_memory_limit(self, bytes: u64) -> Self {
        Self { memory_limit: bytes, ..self }
    }

    /// Ends a question with [`Error::TimedOut`] once it has run for so long. The clock is read
    /// every few milliseconds of work. WebAssembly for browsers has no clock, and so lacks this.
    #[cfg(not(all(target_family = "wasm", target_os = "unknown")))]
    #[must_use]
    pub fn with_timeout(self, timeout: Duration) -> Self {
        Self { timeout: Some(timeout), ..self }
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

    /// Makes all that is asked under this budget, and under its clones, one question: the work adds
    /// up, and the timeout runs from now. Set the timeout and the observer first.
    #[must_use]
    pub fn pooled(self) -> Self {
        Self { pool: Some(self.account()), ..self }
    }

    /// The most units of work that one question may take.
    pub fn limit(&self) -> u64 {
        self.limit
    }

    /// The most bytes that one question may hold.
    pub fn memory_limit(&self) -> u64 {
        self.memory_limit
    }

    /// This budget with round limits well above what a refused question was found to need. `None`
    /// if the error is not [`Error::TooCostly`], or if no limit is high enough.
    pub fn raised_for(&self, refusal: &Error) -> Option<Self> {
        /// What is needed is known only for the stage that was refused.
        const WORK_MARGIN: u64 = 10;
        const MEMORY_MARGIN: u64 = 2;

        let &Error::TooCostly { needed, limit, memory_needed, memory_limit, .. } = refusal else {
            return None;
        };
        let mut raised = Self { pool: None, ..self.clone() };
        if needed > limit {
            raised.limit = self.limit.max(round_up((needed - 1).checked_mul(WORK_MARGIN)?)?);
        }
        if memory_needed > memory_limit {
            let bytes = round_up(memory_needed.checked_mul(MEMORY_MARGIN)?)?;
            raised.memory_limit = self.memory_limit.max(bytes);
        }
        Some(raised)
    }

    /// The same budget, for questions about a chain of so many bytes.
    pub(crate) fn about(&self, subject_bytes: u64) -> Self {
        Self { subject_bytes, ..self.clone() }
    }

    /// The same budget, for the questions that were under `earlier`.
    pub(crate) fn in_place_of(&self, earlier: &Self) -> Self {
        self.about(earlier.subject_bytes)
    }

    /// The same budget, for a question that may take only one of so many parts of a pooled limit.
    #[cfg(feature = "report")]
    pub(crate) fn part(&self, parts: u64) -> Self {
        let limit = self.account().spent().saturating_add(self.limit / parts);
        Self { limit: limit.min(self.limit), ..self.clone() }
    }

    fn account(&self) -> Arc<Account> {
        self.pool.clone().unwrap_or_else(|| Arc::new(Account::open(self)))
    }
}

/// The next number with one significant digit.
fn round_up(number: u64) -> Option<u64> {
    let number = number.max(1);
    number.checked_next_multiple_of(10_u64.pow(number.ilog10()))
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

// A game holds a budget, and has these traits. A budget has no state that a panic could spoil.
impl UnwindSafe for Budget {}
impl RefUnwindSafe for Budget {}
