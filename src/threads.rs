//! Work on several threads, and values that threads share.

use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

use crate::error::Result;

/// Runs two jobs and returns both results. They may run in parallel if `in_parallel` is set.
#[cfg_attr(not(feature = "parallel"), allow(unused_variables))]
pub(crate) fn join<A: Send, B: Send>(
    in_parallel: bool,
    first: impl FnOnce() -> A + Send,
    second: impl FnOnce() -> B + Send,
) -> (A, B) {
    #[cfg(feature = "parallel")]
    if in_parallel {
        return rayon::join(first, second);
    }
    (first(), second())
}

/// The number of threads that share parallel work.
pub(crate) fn thread_count() -> usize {
    #[cfg(feature = "parallel")]
    return rayon::current_num_threads();
    #[cfg(not(feature = "parallel"))]
    1
}

/// Applies `map` to each item and returns the results in order, or an error if any call fails. Uses all
/// threads if `in_parallel` is set.
pub(crate) fn try_map<T: Sync, U: Send>(
    items: &[T],
    in_parallel: bool,
    map: impl Fn(&T) -> Result<U> + Sync,
) -> Result<Vec<U>> {
    if !in_parallel {
        return items.iter().map(map).collect();
    }
    let results: Vec<Mutex<Option<U>>> = items.iter().map(|_| Mutex::new(None)).collect();
    try_each_index(items.len(), &|index| {
        let result = map(&items[index])?;
        *lock(&results[index]) = Some(result);
        Ok(())
    })?;
    let take = |result: &Mutex<Option<U>>| lock(result).take().expect("every item was mapped");
    Ok(results.iter().map(take).collect())
}

/// Runs `job` on each index below `count`, on all threads. It is not generic, so that rayon's
/// iterators, which are slow to compile, are compiled once.
pub(crate) fn try_each_index(
    count: usize,
    job: &(dyn Fn(usize) -> Result<()> + Sync),
) -> Result<()> {
    #[cfg(feature = "parallel")]
    use rayon::prelude::*;
    #[cfg(feature = "parallel")]
    return (0..count).into_par_iter().try_for_each(job);
    #[cfg(not(feature = "parallel"))]
    (0..count).try_for_each(job)
}

/// A value computed on first use. A failure is not remembered, so a larger budget can try again.
#[derive(Clone, Debug)]
pub(crate) struct Memo<T>(OnceLock<T>);

impl<T> Default for Memo<T> {
    fn default() -> Self {
        Self(OnceLock::new())
    }
}

impl<T> From<T> for Memo<T> {
    fn from(value: T) -> Self {
        Self(value.into())
    }
}

impl<T> Memo<T> {
    pub fn get(&self) -> Option<&T> {
        self.0.get()
    }

    /// Returns the value, computing it first if necessary. No lock is held while `compute` runs, so
    /// `compute` may itself use several threads.
    pub fn get_or_try(&self, compute: impl FnOnce() -> Result<T>) -> Result<&T> {
        if let Some(value) = self.0.get() {
            return Ok(value);
        }
        let value = compute()?;
        Ok(self.0.get_or_init(|| value))
    }
}

/// Locks a mutex and ignores poisoning. No update of a shared value is ever left half done, so a panic
/// in another thread cannot corrupt the value.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
