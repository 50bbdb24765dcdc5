//! Builds and solves a chain of ten million states with ten transitions each, and prints its time and memory.
//!
//! It reads the memory from `/proc`, so it is for Linux.

use std::time::Instant;

use ladderchain::{Budget, Chain, Fraction, Result};

const STATES: u32 = 10_000_000;
const FACES: u32 = 10;

/// A line of the process's status, in bytes for each transition.
fn bytes_per_transition(key: &str) -> f64 {
    let status = std::fs::read_to_string("/proc/self/status").expect("this is Linux");
    let line = status.lines().find(|line| line.starts_with(key)).expect("Linux reports it");
    let kilobytes: f64 =
        line.split_whitespace().nth(1).and_then(|size| size.parse().ok()).expect("it is a number");
    1024.0 * kilobytes / f64::from(STATES * FACES)
}

fn show(stage: &str, begun: Instant) {
    let now = bytes_per_transition("VmRSS");
    let peak = bytes_per_transition("VmHWM");
    println!(
        "{stage}: {:.0?} so far, {now:.1} bytes a transition, and {peak:.1} at the peak",
        begun.elapsed()
    );
}

fn main() -> Result<()> {
    let goal = STATES - 1;
    let chance = Fraction::new(1, FACES)?;
    let step = |&square: &u32| {
        let faces = if square == goal { 0 } else { FACES };
        let chance = &chance;
        (1..=faces).map(move |face| (goal.min(square + face), chance.clone()))
    };
    let budget = Budget::new().with_limit(u64::MAX).with_memory_limit(u64::MAX);
    let begun = Instant::now();
    let chain = Chain::within(&budget, || Chain::from_fn(0, step))?;
    show("built", begun);
    let mean = chain.length().mean()?.decimal(12)?;
    show(&format!("mean {mean}"), begun);
    Ok(())
}
