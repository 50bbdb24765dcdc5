//! The one place where work and memory are checked against their limits, and so the source of `Error::TooCostly`.
//!
//! Each computation opens one [`Meter`]. Engines count their work as they go, and reserve memory before they allocate
//! it. Before a long stage they give an estimate, so that work which is plainly out of reach fails at once.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::Budget;
use super::watch::Watch;
use super::work::Work;
use crate::error::{Error, Result};
use crate::threads::{thread_count, try_map};

/// The work and memory that one computation has used.
pub(super) struct Account {
    spent: AtomicU64,
    held: AtomicU64,
    peak: AtomicU64,
    watch: Option<Arc<Watch>>,
}

impl Account {
    pub fn open(budget: &Budget) -> Self {
        Self::with(0, 0, Watch::of(budget).map(Arc::new))
    }

    #[cfg(feature = "report")]
    pub fn spent(&self) -> u64 {
        self.spent.load(Relaxed)
    }

    fn with(spent: u64, held: u64, watch: Option<Arc<Watch>>) -> Self {
        Self { spent: spent.into(), held: held.into(), peak: held.into(), watch }
    }
}

#[derive(Clone)]
pub(crate) struct Meter {
    task: &'static str,
    limit: u64,
    /// The amount of work at which to stop: the limit, or less during an [`attempt`](Self::attempt).
    stop: u64,
    memory_limit: u64,
    subject_bytes: u64,
    account: Arc<Account>,
}

impl Meter {
    /// Opens a meter for one computation. `task` names the computation in progress reports and in errors.
    pub fn new(budget: &Budget, task: &'static str) -> Self {
        Self {
            task,
            limit: budget.limit,
            stop: budget.limit,
            memory_limit: budget.memory_limit,
            subject_bytes: budget.subject_bytes,
            account: budget.account(),
        }
    }

    #[cfg(test)]
    pub fn unlimited() -> Self {
        Self::new(&Budget::new().with_limit(u64::MAX).with_memory_limit(u64::MAX), "a test")
    }

    /// The work that is still allowed.
    pub fn left(&self) -> Work {
        Work(self.stop.saturating_sub(self.account.spent.load(Relaxed)))
    }

    /// The bytes that are still allowed.
    pub fn bytes_left(&self) -> u64 {
        self.memory_limit
            .saturating_sub(self.subject_bytes)
            .saturating_sub(self.account.held.load(Relaxed))
    }

    /// Whether this meter has a reduced allowance from [`attempt`](Self::attempt), so that running out only makes the
    /// caller try another method.
    pub fn is_attempt(&self) -> bool {
        self.stop < self.limit
    }

    /// Returns an error if a stage's estimated `work`, or its temporary use of `bytes` bytes, would exceed the
    /// limits. No work is counted as spent.
    pub fn expect(&self, work: Work, bytes: u64) -> Result<()> {
        let held = self.account.held.load(Relaxed).saturating_add(bytes);
        let memory_needed = held.saturating_add(self.subject_bytes);
        if work > self.left() || work == Work::ALL || memory_needed > self.memory_limit {
            let needed = self.account.spent.load(Relaxed).saturating_add(work.0);
            return Err(self.refusal(needed, memory_needed));
        }
        self.account.peak.fetch_max(held, Relaxed);
        if let Some(watch) = &self.account.watch {
            watch.expect(work);
        }
        Ok(())
    }

    /// Returns an error if a temporary use of `bytes` bytes would exceed the memory limit.
    pub fn room_for(&self, bytes: u64) -> Result<()> {
        self.expect(Work::NONE, bytes)
    }

    /// Counts bytes that stay allocated for the rest of the computation, or returns an error if they do not fit.
    pub fn reserve(&self, bytes: u64) -> Result<()> {
        self.room_for(bytes)?;
        self.account.held.fetch_add(bytes, Relaxed);
        Ok(())
    }

    /// Counts work that is about to be done, or has just been.
    #[inline]
    pub fn spend(&self, work: Work) -> Result<()> {
        self.count(work)?;
        match &self.account.watch {
            Some(watch) => watch.add(self.task, work),
            None => Ok(()),
        }
    }

    /// Counts one large piece of work in advance. If it does not fit, the error includes the estimate.
    pub fn charge(&self, work: Work, bytes: u64) -> Result<()> {
        self.expect(work, bytes)?;
        self.spend(work)
    }

    /// Reports the completed fraction of a job that has no work limit.
    pub fn report_share(&self, share: f64) -> Result<()> {
        match &self.account.watch {
            Some(watch) => watch.report(self.task, &|done| done.max(share)),
            None => Ok(()),
        }
    }

    #[inline]
    fn count(&self, work: Work) -> Result<()> {
        let before = self.account.spent.fetch_add(work.0, Relaxed);
        if before.saturating_add(work.0) > self.stop { Err(self.stopped()) } else { Ok(()) }
    }

    /// Returns the error for work whose full size is unknown. The whole allowance is counted as spent, so that the
    /// count does not depend on how far the threads had come.
    pub fn stopped(&self) -> Error {
        self.account.spent.store(self.stop, Relaxed);
        self.unknown_work()
    }

    /// Returns the error for work of unknown size that is abandoned early. The rest of the allowance stays available.
    pub fn unknown_work(&self) -> Error {
        self.refusal(self.limit.saturating_add(1), 0)
    }

    fn refusal(&self, needed: u64, memory_needed: u64) -> Error {
        let Self { task, limit, memory_limit, .. } = *self;
        Error::TooCostly { task, needed, limit, memory_needed, memory_limit }
    }

    /// Runs `route` with at most `allowance` units of work. Returns `None` if it fails with an error for which
    /// `Error::is_refusal` holds, such as running out of that allowance.
    pub fn attempt<T>(
        &self,
        allowance: Work,
        route: impl FnOnce(&Self) -> Result<T>,
    ) -> Result<Option<T>> {
        let stop = self.account.spent.load(Relaxed).saturating_add(allowance.min(self.left()).0);
        match route(&Self { stop, ..self.clone() }) {
            Ok(answer) => Ok(Some(answer)),
            Err(error) if error.is_refusal() => Ok(None),
            Err(error) => Err(error),
        }
    }

    /// Runs `job`, and then releases the memory that it reserved. The job must keep nothing but a small result.
    pub fn scoped<T>(&self, job: impl FnOnce() -> T) -> T {
        let held = self.account.held.load(Relaxed);
        let result = job();
        self.account.held.store(held, Relaxed);
        result
    }

    /// A new meter that starts from this meter's current counts, and then counts independently.
    fn fork(&self) -> Self {
        let Account { spent, held, watch, .. } = &*self.account;
        let account = Account::with(spent.load(Relaxed), held.load(Relaxed), watch.clone());
        Self { account: account.into(), ..self.clone() }
    }

    /// Maps items that each take about the same work and memory. The last item runs first, and its cost is the
    /// estimate for the others. Those run in parallel if there is enough memory.
    ///
    /// The outcome does not depend on the number of threads. Each item is metered as if it ran first, and the total
    /// work, which is the same in any order, is checked against the limit.
    pub fn map_alike<T: Sync, U: Send>(
        &self,
        items: &[T],
        map: impl Fn(&T, &Self) -> Result<U> + Sync,
    ) -> Result<Vec<U>> {
        const SHARES_OF_A_SAMPLE: usize = 4;
        let Some((last, rest)) = items.split_last() else { return Ok(Vec::new()) };
        let origin = self.fork();
        let spent = |meter: &Self| Work(meter.account.spent.load(Relaxed).min(self.stop));
        let work_on = |fork: &Self| spent(fork) - spent(&origin);

        let mut fork = origin.fork();
        if self.is_attempt() {
            // Nobody reads the estimate of an attempt, so the sample may stop once it is far past its share.
            let share = (self.left() / items.len() as u64 * SHARES_OF_A_SAMPLE).min(self.left());
            fork.stop = fork.account.spent.load(Relaxed) + share.0;
        }
        let sample = map(last, &fork);
        self.count(work_on(&fork))?;
        let sample = sample?;
        let work = work_on(&fork) * rest.len();
        self.expect(work, 0)?;

        let bytes = fork.account.peak.load(Relaxed) - origin.account.held.load(Relaxed);
        let has_room = origin.room_for(bytes.saturating_mul(thread_count() as u64)).is_ok();
        let mapped = try_map(rest, has_room && work.is_worth_sharing(), |item| {
            let fork = origin.fork();
            let result = map(item, &fork)?;
            self.count(work_on(&fork))?;
            Ok(result)
        });
        // Which item fails first does depend on the threads, so its error is replaced with one that does not.
        let mut results =
            mapped.map_err(|error| if error.is_refusal() { self.stopped() } else { error })?;
        results.push(sample);
        Ok(results)
    }
}
