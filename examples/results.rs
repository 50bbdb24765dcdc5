//! Prints `docs/results.md`. A test fails when that page is stale.

mod common;

use std::process::ExitCode;

use ladderchain::{Board, EndRule, Fraction, Game, Result, Rules};

const PLACES: usize = 12;

fn game(board: Board, end: EndRule) -> Result<Game> {
    Game::new(board, Rules::new(end))
}

fn preset(name: &str, board: &Board) -> Result<String> {
    let (mut alone, mut races) = (String::new(), String::new());
    for &end in EndRule::ALL {
        let game = game(board.clone(), end)?;
        let length = game.length()?;
        let whole = [length.median()?, length.modes()?.first().copied(), length.shortest()]
            .map(|turns| turns.map_or("none".into(), |turns| turns.to_string()));
        alone += &format!(
            "| {end} | {:.PLACES$} | {} | {} |\n",
            length.mean()?,
            length.standard_deviation(PLACES)?,
            whole.join(" | ")
        );
        for players in 2..=4 {
            let race = game.race(players)?;
            let turns = race.turns().mean()?.decimal(PLACES)?;
            let mut seats = race
                .wins()
                .iter()
                .map(|chance| chance.decimal(PLACES))
                .collect::<Result<Vec<String>>>()?;
            seats.resize(4, String::new());
            races += &format!(
                "| {end} | {players} | {} | {} | {turns} |\n",
                seats.join(" | "),
                race.tie().decimal(PLACES)?
            );
        }
    }
    Ok(format!(
        "## `{name}`\n\n```text\n{board}\n```\n\n\
         | One player | Mean turns | Standard deviation | Median | Mode | Shortest |\n|---|--:|--:|--:|--:|--:|\n{alone}\n\
         | End rule | Players | Seat 1 | Seat 2 | Seat 3 | Seat 4 | Tie | Mean turns in all |\n|---|--:|--:|--:|--:|--:|--:|--:|\n{races}\n"
    ))
}

fn published() -> Result<String> {
    let (stay, bounce) = (
        game(Board::milton_bradley(), EndRule::Stay)?,
        game(Board::milton_bradley(), EndRule::Bounce)?,
    );
    let (length, family) =
        (stay.length()?, game(Board::family(), EndRule::Overshoot)?.race(2)?.wins()[0].exact()?);
    let duel = game(Board::milton_bradley_48(), EndRule::Stay)?.race(2)?.wins()[0].exact()?;
    let loose = game(Board::milton_bradley_48(), EndRule::Overshoot)?.race(2)?;
    let (sides, spun) = stay.what_if().best_die()?.unwrap_or_default();
    let quantile = |level: &str| {
        Ok::<u64, ladderchain::Error>(length.quantile(&level.parse()?)?.unwrap_or_default())
    };
    let duels = [[69, 79], [79, 73], [73, 69]].iter().map(|squares| {
        let sides = bounce.race_from(squares)?.outright();
        Ok(format!("{} to {}", sides[0].decimal(4)?, sides[1].decimal(4)?))
    });
    let errors = ((Fraction::new(505_845, 1_000_000)? - &family).to_f64())
        / (family.to_f64() * (1.0 - family.to_f64()) / 1e6).sqrt();
    let rows = [
        (
            "Althoen, King and Schilling (1993), as quoted at futilitycloset.com/2018/09/21/for-what-its-worth-5/ | `milton-bradley`, stay | the mean as a 60-digit fraction",
            format!("{:.6}, the same fraction", length.mean()?),
        ),
        (
            "RobinFiveWords, github.com/RobinFiveWords/chutes-and-ladders | `milton-bradley-48`, stay | the first player's chance as a 4,453-digit fraction",
            format!("{duel:.12}, the same fraction of {} digits", duel.digits()),
        ),
        (
            "Cheteyan, Hengeveld and Jones, in the MAA's award summary of their paper | `milton-bradley` (inferred), stay | the best spinner is 15, with mean 25.81",
            format!("{sides}, with mean {spun:.6}"),
        ),
        (
            "Jake VanderPlas, `ChutesAndLadders.ipynb` in github.com/jakevdp/jakevdp.github.io-source | `milton-bradley`, stay | median 32, mode 22, 95% of games from 11 to 106",
            format!(
                "median {}, mode {}, from {} to {}",
                quantile("0.5")?,
                length.modes()?[0],
                quantile("0.025")?,
                quantile("0.975")?
            ),
        ),
        (
            "Sorkin, the abstract of arXiv 2201.07004 | `milton-bradley` (assumed), bounce | square 69 beats 79, 79 beats 73, 73 beats 69",
            format!("on equal turns, {}", duels.collect::<Result<Vec<String>>>()?.join(", ")),
        ),
        (
            "The Data Team, the source of this board, thedatateam.silvrback.com/snakes-and-ladders-part2 | `family`, overshoot | the first player won 505,845 of a million simulated games",
            format!("{family:.12}, {errors:.1} standard errors away"),
        ),
        (
            "Wikipedia, from a second-hand quotation | fits `milton-bradley-48`, overshoot | two players take 47.76 moves and the first wins 50.9%",
            format!("{} and {}", loose.turns().mean()?.decimal(6)?, loose.wins()[0].decimal(6)?),
        ),
    ];
    let rows: String =
        rows.iter().map(|(source, ours)| format!("| {source} | {ours} |\n")).collect();
    Ok(format!(
        "## Published figures that this crate reproduces\n\n`tests/suite/published.rs` holds the first two fractions.\n\n| Who, and where it was read | Board and rule | Published | This crate |\n|---|---|---|---|\n{rows}"
    ))
}

fn page() -> Result<String> {
    let presets =
        Board::presets().map(|(name, board)| preset(name, &board)).collect::<Result<String>>()?;
    Ok(format!(
        "# Results\n\n\
         Figures for the presets with a d6, from ladderchain {}. Every digit is proved, and decimals are rounded\n\
         half to even. A seat's figure is its chance of being first home, and a tie is a draw if the round is played out\n\
         ([rules](rules.md)). To cite a figure, give its board and end rule, and see [`CITATION.cff`](../CITATION.cff).\n\n\
         This page is the output of `cargo run --example results > docs/results.md`.\n\n{presets}{}",
        env!("CARGO_PKG_VERSION"),
        published()?
    ))
}

fn main() -> ExitCode {
    common::exit(page().map_err(Into::into).and_then(|page| common::print(&page)))
}

#[test]
fn the_results_page_is_current() {
    let saved = include_str!("../docs/results.md").replace("\r\n", "\n");
    assert!(page().unwrap() == saved, "run `cargo run --example results > docs/results.md`");
}
