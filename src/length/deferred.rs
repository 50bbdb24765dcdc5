//! A hitting time that is costly to build, and so is built only when a computation needs it.

use std::fmt;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::sync::Arc;

use crate::budget::Meter;
use crate::error::Result;
use crate::model::HittingTime;
use crate::threads::Memo;

type Build = dyn Fn(&Meter) -> Result<HittingTime> + Send + Sync;

#[derive(Clone)]
pub(super) struct Deferred {
    build: Arc<Build>,
    built: Arc<Memo<HittingTime>>,
}

impl Deferred {
    pub fn new(build: impl Fn(&Meter) -> Result<HittingTime> + Send + Sync + 'static) -> Self {
        Self { build: Arc::new(build), built: Arc::default() }
    }

    pub fn get(&self, meter: &Meter) -> Result<HittingTime> {
        self.built.get_or_try(|| (self.build)(meter)).cloned()
    }

    pub fn map(self, change: impl Fn(&HittingTime) -> HittingTime + Send + Sync + 'static) -> Self {
        Self::new(move |meter| Ok(change(&self.get(meter)?)))
    }
}

impl fmt::Debug for Deferred {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Deferred").finish_non_exhaustive()
    }
}

// `Length` needs these traits. They hold because a panic during the build leaves nothing in the cache.
impl UnwindSafe for Deferred {}
impl RefUnwindSafe for Deferred {}
