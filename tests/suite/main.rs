//! The crate through its public interface. `naive` holds the slow twins.

mod beyond;
#[cfg(feature = "cli")]
mod certificates;
#[cfg(feature = "files")]
mod chain_files;
mod chains;
mod choices;
mod decisions;
mod design;
mod exact;
mod figures;
#[cfg(feature = "files")]
mod formats;
mod formulas;
mod games;
#[cfg(not(target_family = "wasm"))]
mod layers;
mod limits;
#[cfg(feature = "cli")]
mod manual;
mod matches;
mod meeting;
#[cfg(feature = "files")]
mod misreads;
#[cfg(feature = "files")]
mod moves;
mod naive;
mod naive_table;
mod numbers;
#[cfg(feature = "files")]
mod observations;
#[cfg(feature = "cli")]
mod programs;
mod published;
mod questions;
mod races;
mod random;
#[cfg(feature = "files")]
mod reading;
mod refusals;
#[cfg(feature = "report")]
mod reports;
#[cfg(feature = "report")]
mod sentences;
#[cfg(feature = "report")]
mod settings;
mod simulation;
#[cfg(feature = "report")]
mod snapshots;
mod stiff;
mod story;
#[cfg(feature = "files")]
mod tables;
mod textbook;
mod typed;
mod what_if;
#[cfg(feature = "xlsx")]
mod workbooks;
#[cfg(feature = "files")]
mod written;

use ladderchain::{Board, EndRule, Fraction, Game, Rules};

fn fraction(text: &str) -> Fraction {
    text.parse().unwrap()
}

fn game(board: &str, rules: Rules) -> Game {
    Game::new(board.parse().unwrap(), rules).unwrap()
}

fn rules(end: EndRule, die: &str) -> Rules {
    Rules::new(end).with_die(die.parse().unwrap())
}

fn family(end: EndRule) -> Game {
    Game::new(Board::family(), Rules::new(end)).unwrap()
}

#[cfg(feature = "files")]
fn read_chain(csv: &str) -> ladderchain::Result<ladderchain::Chain<String>> {
    Ok(ladderchain::ChainReader::new().read_from("m.csv", csv.as_bytes())?.chain().clone())
}
