//! Finds one optimal value of a Markov decision process, and prints JSON for `benches/compare`.
//!
//! The arguments are a DRN file, an aim as `--aim` takes it, the targets' label, and either `digits` or `exact`.
//!
//! `seconds` is the median time of several solves, and leaves out reading the file. `whole_seconds` is the median time
//! from the file to the answer. Each solve has a model that was read afresh, so nothing is remembered.

use std::time::Instant;

use ladderchain::{ChainReader, Result};
use serde_json::json;

const PLACES: usize = 12;
const RUNS: usize = 5;

fn median(mut times: Vec<f64>) -> f64 {
    times.sort_by(f64::total_cmp);
    times[times.len() / 2]
}

fn main() -> Result<()> {
    let arguments: Vec<String> =
        std::env::args().skip(1).filter(|word| word != "--bench").collect();
    let [file, aim, label, question] = &arguments[..] else { return Ok(()) };
    let reader = ChainReader::new().with_flag("aim", &[aim])?.to([label]);
    let mut solves = Vec::new();
    let mut wholes = Vec::new();
    let mut value = String::new();
    for _ in 0..RUNS {
        let start = Instant::now();
        let optimum = reader.read_decisions(file)?.optimum()?;
        let solving = Instant::now();
        let figure = optimum.value()?;
        value = if question == "exact" {
            figure.exact()?.to_string()
        } else {
            figure.decimal(PLACES)?
        };
        solves.push(solving.elapsed().as_secs_f64());
        wholes.push(start.elapsed().as_secs_f64());
    }
    println!(
        "{}",
        json!({ "seconds": median(solves), "whole_seconds": median(wholes), "value": value })
    );
    Ok(())
}
