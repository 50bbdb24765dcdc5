//! Asks one question of a chain, on one thread, and prints JSON for `benches/compare`.
//!
//! The arguments are the file, a label, and the question. `digits` and `exact` are the chance of reaching
//! the label. `each` is that chance from every state, of which one is printed. `reward` is the total, until
//! the chain is absorbed, of 1 more than each state's number modulo 3.
//!
//! `seconds` are the median of several solves with nothing remembered, and leave out reading the file.
//! `whole_seconds` are those from the file to the first answer, and `peak_bytes` the most memory until then.

use std::collections::HashSet;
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

/// The answer, and its seconds. They leave out putting the question, which Storm's model has within it.
fn ask(chain: &Chain<String>, question: &str) -> Result<(String, f64)> {
    let timed = |solve: &dyn Fn() -> Result<String>| {
        let start = Instant::now();
        Ok((solve()?, start.elapsed().as_secs_f64()))
    };
    match question {
        "exact" => timed(&|| Ok(chain.length().finish_chance()?.exact()?.to_string())),
        "each" => {
            let ends: HashSet<String> = chain.absorbing().into_iter().collect();
            let is_end: Vec<bool> =
                chain.states().iter().map(|state| ends.contains(state)).collect();
            timed(&|| {
                let mut is_end = is_end.iter();
                chain.reach_chance_from_each(|_: &String| is_end.next() == Some(&true))?[0]
                    .decimal(PLACES)
            })
        }
        "reward" => {
            let rewards = chain
                .rewards(|state| 1 + state.parse::<u32>().expect("a number") % 3)?
                .until_absorbed();
            timed(&|| rewards.total()?.decimal(PLACES))
        }
        _ => timed(&|| chain.length().finish_chance()?.decimal(PLACES)),
    }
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
    let reader = ChainReader::new().with_budget(&Budget::new().with_memory_limit(MEMORY_LIMIT));

    let start = Instant::now();
    let file = reader.to((question != "reward").then_some(label)).read(file)?;
    let (value, _) = ask(file.chain(), question)?;
    let whole_seconds = start.elapsed().as_secs_f64();
    let peak_bytes = peak_bytes();

    let mut times = Vec::new();
    for _ in 0..RUNS {
        times.push(ask(&afresh(file.chain())?, question)?.1);
    }
    times.sort_by(f64::total_cmp);
    let seconds = times[RUNS / 2];
    println!(
        "{}",
        json!({ "seconds": seconds, "whole_seconds": whole_seconds, "peak_bytes": peak_bytes, "value": value })
    );
    Ok(())
}
