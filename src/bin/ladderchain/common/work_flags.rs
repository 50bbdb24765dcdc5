//! The flags that limit work, memory, time and threads, and the progress bar.

use std::ops::ControlFlow;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};
use ladderchain::{Budget, Error, Progress};

use super::output::{Outcome, advice};

const BAR_STEPS: u64 = 1_000;
/// The progress bar appears only once the work has taken this long.
const BAR_DELAY: Duration = Duration::from_millis(300);

/// How much work may be done, and on how many threads.
#[derive(clap::Args)]
pub struct WorkFlags {
    /// The limit on total work, in units of about a nanosecond
    #[arg(long, value_name = "UNITS", default_value = "1e10", value_parser = units, help_heading = "Work")]
    work_limit: u64,
    /// The limit on memory, in bytes
    #[arg(long, value_name = "BYTES", default_value = "2e9", value_parser = units, help_heading = "Work")]
    memory_limit: u64,
    /// Stop with an error after this many seconds
    #[arg(long, value_name = "SECONDS", value_parser = seconds, help_heading = "Work")]
    timeout: Option<Duration>,
    /// Threads to use [default: one for each core]
    #[arg(long, value_name = "K", value_parser = clap::value_parser!(u16).range(1..=256), help_heading = "Work")]
    threads: Option<u16>,
}

fn units(text: &str) -> Result<u64, &'static str> {
    match text.parse::<f64>() {
        Ok(units) if units >= 1.0 => Ok(units as u64),
        _ => Err("write a positive number such as 1e11"),
    }
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    seconds.ok_or("write a number of seconds such as 2.5")
}

impl WorkFlags {
    /// Runs `work` with one budget that all its computations share. A progress bar is drawn on standard error, if that
    /// is a terminal.
    pub fn run<T>(&self, work: impl FnOnce(Budget) -> Outcome<T>) -> Outcome<T> {
        if let Some(threads) = self.threads {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads.into());
            pool.use_current_thread().build_global()?;
        }
        let style = ProgressStyle::with_template("{msg} {wide_bar} {percent}%")?;
        let bar = ProgressBar::new(BAR_STEPS).with_style(style);
        let shown = bar.clone();
        let show = move |progress: Progress| {
            if shown.elapsed() > BAR_DELAY {
                shown.set_message(progress.task);
                shown.set_position((progress.done * BAR_STEPS as f64) as u64);
            }
            ControlFlow::Continue(())
        };
        let mut budget = Budget::new()
            .with_limit(self.work_limit)
            .with_memory_limit(self.memory_limit)
            .on_progress(show);
        if let Some(timeout) = self.timeout {
            budget = budget.with_timeout(timeout);
        }
        let outcome = work(budget.clone().pooled());
        bar.finish_and_clear();
        outcome.map_err(|error| match error.downcast_ref::<Error>() {
            Some(cause) => advice(cause, &budget).into(),
            None => error,
        })
    }
}
