//! Work on several threads, and values that threads share.

use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

use crate::error::Result;

/// Work that repays waking another thread.
#[cfg(feature = "parallel")]
const WORTH_SHARING: f64 = 5e4;

/// Runs two jobs, side by side if their total `work` repays it.
#[cfg_attr(not(feature = "parallel"), allow(unused_variables))]
pub(crate) fn both<A: Send, B: Send>(
    work: f64,
    first: impl FnOnce() -> A + Send,
    second: impl FnOnce() -> B + Send,
) -> (A, B) {
    #[cfg(feature = "parallel")]
    if work > WORTH_SHARING {
        return rayon::join(first, second);
    }
    (first(), second())
}

/// Maps `items` in order, on all threads if their total `work` repays waking them.
#[cfg_attr(not(feature = "parallel"), allow(unused_variables))]
pub(crate) fn try_map<T: Sync, U: Send>(
    items: &[T],
    work: f64,
    f: impl Fn(&T) -> Result<U> + Sync,
) -> Result<Vec<U>> {
    #[cfg(feature = "parallel")]
    if work > WORTH_SHARING {
        use rayon::prelude::*;
        return items.par_iter().map(&f).collect();
    }
    items.iter().map(f).collect()
}

/// A value computed on first use. A failure is not remembered, so a larger budget can try again.
#[derive(Clone, Debug)]
pub(crate) struct Memo<T>(OnceLock<T>);

impl<T> Default for Memo<T> {
    fn default() -> Self {
        Self(OnceLock::new())
    }
}

impl<T> Memo<T> {
    pub fn get_or(&self, compute: impl FnOnce() -> Result<T>) -> Result<&T> {
        match self.0.get() {
            Some(value) => Ok(value),
            None => compute().map(|value| self.0.get_or_init(|| value)),
        }
    }
}

/// No update of a shared value is ever left half done, so a panic elsewhere does not spoil it.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
