//! Asks one of the textbook's questions about the chain in a file, on one thread, and prints JSON for `benches/compare`.
//!
//! The `seconds` run from the file to the last digit of the whole answer, of which `value` is one part.

use std::time::Instant;

use ladderchain::{Chain, ChainReader, Figure, Result};
use serde_json::json;

const PLACES: usize = 12;

/// Reads every figure, and returns the last.
fn last_of<'a>(
    figures: impl Iterator<Item = &'a Figure>,
    read: fn(&Figure) -> Result<String>,
) -> Result<String> {
    figures.map(read).try_fold(String::new(), |_, text| text)
}

fn ask(chain: &Chain<String>, question: &str) -> Result<String> {
    let decimal = |figure: &Figure| figure.decimal(PLACES);
    match question {
        "classes" => {
            let classes = chain.communicating_classes();
            let closed = classes.iter().filter(|class| class.is_closed());
            Ok(format!(
                "{} {}",
                classes.len(),
                closed.filter_map(|class| class.period()).sum::<u64>()
            ))
        }
        "stationary" => {
            last_of(chain.stationary_distribution()?.iter().map(|(_, share)| share), decimal)
        }
        "passage" => last_of(chain.mean_first_passage_times()?.iter().flatten(), decimal),
        _ => last_of(chain.mean_first_passage_times()?.iter().flatten(), |figure| {
            Ok(figure.exact()?.to_string())
        }),
    }
}

fn main() -> Result<()> {
    let arguments: Vec<String> =
        std::env::args().skip(1).filter(|word| word != "--bench").collect();
    let [file, question] = &arguments[..] else { return Ok(()) };
    rayon::ThreadPoolBuilder::new().num_threads(1).build_global().expect("no pool is built yet");
    let start = Instant::now();
    let value = ask(ChainReader::new().normalize(true).read(file)?.chain(), question)?;
    println!("{}", json!({ "seconds": start.elapsed().as_secs_f64(), "value": value }));
    Ok(())
}
