//! Prints the forecast for twelve places of the chance that a chain reaches a label, beside the real
//! time and memory on one thread. The arguments are the file and the label.

mod limit;

use std::time::Instant;

use ladderchain::{Budget, Chain, ChainReader, Result};
use peak_alloc::PeakAlloc;

use crate::limit::least_limit;

#[global_allocator]
static HEAP: PeakAlloc = PeakAlloc;

const PLACES: usize = 12;
const RUNS: usize = 5;
const FIRST_LIMIT: u64 = 100_000;
/// The units of work that `docs/limits.md` counts for a byte.
const BYTE: f64 = 40.0;

fn solve(chain: &Chain<String>, budget: &Budget) -> Result<()> {
    let length = chain.clone().with_budget(budget).length();
    length.figures().finish_chance().decimal(PLACES).map(drop)
}

fn main() -> Result<()> {
    let arguments: Vec<String> =
        std::env::args().skip(1).filter(|word| word != "--bench").collect();
    let [file, label] = &arguments[..] else { return Ok(()) };
    rayon::ThreadPoolBuilder::new().num_threads(1).build_global().expect("no pool is built yet");
    // A chain that is read anew remembers nothing.
    let read = || ChainReader::new().to([label]).read(file);

    let limit = least_limit(FIRST_LIMIT, |budget| solve(read()?.chain(), budget))?;

    let unlimited = Budget::new().with_limit(u64::MAX);
    let mut runs = Vec::new();
    for _ in 0..RUNS {
        let file = read()?;
        HEAP.reset_peak_usage();
        let held_before = HEAP.current_usage();
        let start = Instant::now();
        solve(file.chain(), &unlimited)?;
        runs.push((start.elapsed(), HEAP.peak_usage() - held_before));
    }
    runs.sort();
    let (time, bytes) = runs[RUNS / 2];
    let real = time.as_nanos() as f64 + BYTE * bytes as f64;
    let megabytes = bytes as f64 / 1e6;
    println!(
        "{time:.1?} and {megabytes:.1} MB; the forecast is {:.2} of that",
        limit as f64 / real
    );
    Ok(())
}
