//! Finds the chance that a chain reaches a label, on one thread, and prints JSON for `benches/compare`.
//!
//! The arguments are the file, the label, and `digits` or `exact`. The seconds are the
//! median of several solves with nothing remembered. They leave out reading the file.
//! `whole_seconds` are those from the file to the first answer, and `peak_bytes` the most memory until then.

use std::time::Instant;

use ladderchain::{Budget, Chain, ChainReader, Result};
use serde_json::json;

const PLACES: usize = 12;
const RUNS: usize = 5;
/// The largest chains of the benchmark set are past the default.
const MEMORY_LIMIT: u64 = 16_000_000_000;

/// The same chain with nothing remembered.
fn afresh(chain: &Chain<String>) -> Result<Chain<String>> {
    let other = chain.states().iter().find(|&state| state != chain.start());
    chain.starting_at(other.expect("there are several states"))?.starting_at(chain.start())
}

fn digits(chain: &Chain<String>) -> Result<String> {
    chain.length().finish_chance()?.decimal(PLACES)
}

fn fraction(chain: &Chain<String>) -> Result<String> {
    Ok(chain.length().finish_chance()?.exact()?.to_string())
}

/// The most memory that the process has held, where Linux tells it.
fn peak_bytes() -> Option<u64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?;
    Some(1024 * line.trim_end_matches("kB").trim().parse::<u64>().ok()?)
}

fn main() -> Result<()> {
    let arguments: Vec<String> =
        std::env::args().skip(1).filter(|word| word != "--bench").collect();
    let [file, label, question] = &arguments[..] else { return Ok(()) };
    rayon::ThreadPoolBuilder::new().num_threads(1).build_global().expect("no pool is built yet");
    let ask = if question == "exact" { fraction } else { digits };
    let start = Instant::now();
    let file = ChainReader::new()
        .with_budget(&Budget::new().with_memory_limit(MEMORY_LIMIT))
        .to([label])
        .read(file)?;
    ask(file.chain())?;
    let whole_seconds = start.elapsed().as_secs_f64();
    let peak_bytes = peak_bytes();

    let mut value = String::new();
    let mut times = Vec::new();
    for _ in 0..RUNS {
        let chain = afresh(file.chain())?;
        let start = Instant::now();
        value = ask(&chain)?;
        times.push(start.elapsed().as_secs_f64());
    }
    times.sort_by(f64::total_cmp);
    println!(
        "{}",
        json!({ "seconds": times[RUNS / 2], "whole_seconds": whole_seconds, "peak_bytes": peak_bytes, "value": value })
    );
    Ok(())
}
