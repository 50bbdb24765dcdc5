//! The timeout and the progress reports of one computation.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use super::work::Work;
use super::{Budget, Observer, Progress};
use crate::error::{Error, Result};

/// The work between two reports.
const INTERVAL: u64 = 1 << 22;
/// The work that the progress estimate always assumes is still to come, since a later stage may yet be announced.
const RESERVE: f64 = 1e8;

pub(super) struct Watch {
    observer: Option<Arc<Observer>>,
    /// The timeout, and when it began to run.
    timeout: Option<(Duration, Instant)>,
    unreported: AtomicU64,
    /// The expected work that is still to do.
    remaining: AtomicU64,
    /// The completed fraction that was last reported. It stays locked during a report, so reports arrive in order.
    done: Mutex<f64>,
    is_cancelled: AtomicBool,
}

impl Watch {
    /// Returns `None` if the budget has neither a progress callback nor a timeout.
    pub fn of(budget: &Budget) -> Option<Self> {
        (budget.observer.is_some() || budget.timeout.is_some()).then(|| Self {
            observer: budget.observer.clone(),
            timeout: budget.timeout.map(|timeout| (timeout, Instant::now())),
            unreported: AtomicU64::new(0),
            remaining: AtomicU64::new(0),
            done: Mutex::new(0.0),
            is_cancelled: AtomicBool::new(false),
        })
    }

    pub fn expect(&self, work: Work) {
        self.remaining.fetch_max(work.0, Relaxed);
    }

    /// Records `work`, and reports progress once enough has accumulated. The unfilled part of the progress bar
    /// represents the remaining work, so a new stage slows the bar down but never moves it back.
    pub fn add(&self, task: &'static str, work: Work) -> Result<()> {
        if self.unreported.fetch_add(work.0, Relaxed).saturating_add(work.0) < INTERVAL {
            return Ok(());
        }
        let work = self.unreported.swap(0, Relaxed);
        let remaining = self.remaining.load(Relaxed).saturating_sub(work);
        self.remaining.store(remaining, Relaxed);
        let share = work as f64 / (work as f64 + remaining as f64 + RESERVE);
        self.report(task, &|done| done + (1.0 - done) * share)
    }

    /// Calls the progress callback, then checks for cancellation and the timeout. If another thread is already
    /// reporting, the callback is skipped instead of waited for.
    pub fn report(&self, task: &'static str, update: &dyn Fn(f64) -> f64) -> Result<()> {
        if let Some(observer) = &self.observer
            && let Ok(mut done) = self.done.try_lock()
            && !self.is_cancelled.load(Relaxed)
        {
            *done = update(*done);
            self.is_cancelled.store(observer(Progress { task, done: *done }).is_break(), Relaxed);
        }
        if self.is_cancelled.load(Relaxed) {
            return Err(Error::Cancelled);
        }
        match self.timeout {
            Some((timeout, begun)) if begun.elapsed() >= timeout => {
                Err(Error::TimedOut { timeout })
            }
            _ => Ok(()),
        }
    }
}
