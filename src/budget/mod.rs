//! The limits that a caller sets on a computation, and the meter that enforces them.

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

/// Limits on the work, memory and time of one computation, with an optional callback for progress reports.
///
/// The limits apply separately to each computation, such as one call to [`Figure::decimal`](crate::Figure::decimal),
/// unless the budget is [`pooled`](Self::pooled). A computation that would exceed the work limit or the memory limit
/// returns [`Error::TooCostly`]. Any method that can return that error can also return [`Error::TimedOut`] if a
/// timeout is set, and [`Error::Cancelled`] if a callback is set.
///
/// A unit of work is one operation on a machine word, which takes about a nanosecond. Work and memory are counted,
/// never measured, so a computation succeeds or fails in the same way on every machine and with any number of
/// threads. Only a timeout depends on the machine.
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
#[doc(alias = "resource limit")]
#[derive(Clone)]
pub struct Budget {
    limit: u64,
    memory_limit: u64,
    timeout: Option<Duration>,
    observer: Option<Arc<Observer>>,
    /// The bytes of the chain being analysed, which count towards the memory limit.
    subject_bytes: u64,
    /// The account shared by all computations, if the budget is pooled.
    pool: Option<Arc<Account>>,
}

/// A progress report from a long computation, as passed to the callback of [`Budget::on_progress`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Progress {
    /// What is being computed, in a few words.
    pub task: &'static str,
    /// The estimated fraction of the work that is done, from 0 to 1. It never decreases during one computation.
    pub done: f64,
}

impl Budget {
    /// The default work limit, which is about ten seconds on one core.
    pub const DEFAULT_LIMIT: u64 = 10_000_000_000;
    /// The default memory limit in bytes, which is 2 GB.
    pub const DEFAULT_MEMORY_LIMIT: u64 = 2_000_000_000;

    /// Creates a budget with the default limits, no timeout and no progress reports.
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

    /// Sets the work limit: the maximum number of units of work for one computation. A unit takes about a nanosecond.
    #[must_use]
    pub fn with_limit(self, limit: u64) -> Self {
        Self { limit, ..self }
    }

    /// Sets the memory limit: the maximum number of bytes for one computation, including the chain being analysed.
    #[must_use]
    pub fn with_memory_limit(self, bytes: u64) -> Self {
        Self { memory_limit: bytes, ..self }
    }

    /// Sets a timeout. A computation that has run for this long returns [`Error::TimedOut`].
    ///
    /// The clock is read after every few milliseconds of work. This method is not available in WebAssembly for
    /// browsers, which has no clock.
    #[cfg(not(all(target_family = "wasm", target_os = "unknown")))]
    #[must_use]
    pub fn with_timeout(self, timeout: Duration) -> Self {
        Self { timeout: Some(timeout), ..self }
    }

    /// Sets a callback that receives a [`Progress`] report every few milliseconds during a long computation.
    ///
    /// `observer` may be called from any worker thread. If it returns [`ControlFlow::Break`], the computation stops
    /// and returns [`Error::Cancelled`].
    #[doc(alias = "cancel")]
    #[must_use]
    pub fn on_progress(
        self,
        observer: impl Fn(Progress) -> ControlFlow<()> + Send + Sync + 'static,
    ) -> Self {
        Self { observer: Some(Arc::new(observer)), ..self }
    }

    /// Makes the limits apply to all computations under this budget and its clones together, instead of to each one
    /// separately.
    ///
    /// Their work adds up, and the timeout runs from this call. Set the timeout and the progress callback before
    /// calling this method.
    #[must_use]
    pub fn pooled(self) -> Self {
        Self { pool: Some(self.account()), ..self }
    }

    /// The work limit: the maximum number of units of work for one computation.
    pub fn limit(&self) -> u64 {
        self.limit
    }

    /// The memory limit: the maximum number of bytes for one computation.
    pub fn memory_limit(&self) -> u64 {
        self.memory_limit
    }

    /// Returns a budget for retrying a computation that failed with the error `refusal`.
    ///
    /// Each limit that was exceeded is raised to a round number well above what the error says was needed. The new
    /// budget is not pooled. Returns `None` if the error is not [`Error::TooCostly`], or if no limit would be high
    /// enough.
    pub fn raised_for(&self, refusal: &Error) -> Option<Self> {
        /// The margins are generous because the error gives the needs of the failed stage only, not of later stages.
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

    /// Returns this budget for computations on a chain that occupies `subject_bytes` bytes.
    pub(crate) fn about(&self, subject_bytes: u64) -> Self {
        Self { subject_bytes, ..self.clone() }
    }

    /// Returns this budget as a replacement for `earlier`, keeping the size of the chain that `earlier` recorded.
    pub(crate) fn in_place_of(&self, earlier: &Self) -> Self {
        self.about(earlier.subject_bytes)
    }

    /// Returns this budget for a computation that may use at most `1 / parts` of the pooled work limit.
    #[cfg(feature = "report")]
    pub(crate) fn part(&self, parts: u64) -> Self {
        let limit = self.account().spent().saturating_add(self.limit / parts);
        Self { limit: limit.min(self.limit), ..self.clone() }
    }

    fn account(&self) -> Arc<Account> {
        self.pool.clone().unwrap_or_else(|| Arc::new(Account::open(self)))
    }
}

/// Rounds `number` up to one significant digit. Returns `None` on overflow.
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

// `Game` holds a budget, and needs these traits. They hold because a budget has no state that a panic could corrupt.
impl UnwindSafe for Budget {}
impl RefUnwindSafe for Budget {}
