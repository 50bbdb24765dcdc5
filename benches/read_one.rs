//! Reads one file, and prints the seconds that took and the size of what it held.
//!
//! `benches/read` runs it once for each measurement, so that the process's peak memory is the reader's.

use std::time::Instant;

use ladderchain::{ChainReader, GameFile, Result};

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let start = Instant::now();
    let size = match &arguments[..] {
        [kind, file] if kind == "game" => GameFile::read(file)?.game()?.board().jumps().len(),
        [kind, file] if kind == "chain" => ChainReader::new().read(file)?.chain().states().len(),
        [kind, file] if kind == "log" => {
            ChainReader::new().sequences(true).read(file)?.chain().states().len()
        }
        _ => 0,
    };
    println!("{} {size}", start.elapsed().as_secs_f64());
    Ok(())
}
