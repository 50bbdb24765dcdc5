//! Prints `docs/results.md`. A test fails when that page is stale.

use ladderchain::{Board, EndRule, Fraction, Game, GameFile, Meet, Result, Rules};

const PLACES: usize = 12;
const MOST_PLAYERS: usize = 4;
const MOST_WHO_MEET: usize = 3;

fn game(board: Board, end: EndRule) -> Result<Game> {
    Game::new(board, Rules::new(end))
}

fn row(cells: &[String]) -> String {
    format!("| {} |\n", cells.join(" | "))
}

fn or_none(turns: Option<u64>) -> String {
    turns.map_or("none".into(), |turns| turns.to_string())
}

fn one_player_row(game: &Game) -> Result<String> {
    let length = game.length()?;
    Ok(row(&[
        game.rules().end().to_string(),
        length.mean()?.decimal(PLACES)?,
        length.standard_deviation()?.decimal(PLACES)?,
        or_none(length.median()?),
        or_none(length.modes()?.first().copied()),
        or_none(length.minimum()?),
    ]))
}

/// A row with room for so many `seats`.
fn race_row(rules: String, game: &Game, players: usize, seats: usize) -> Result<String> {
    let race = game.race(players)?;
    let turns = race.turns().mean()?.decimal(PLACES)?;
    let mut cells = vec![rules, players.to_string()];
    for chance in race.wins() {
        cells.push(chance.decimal(PLACES)?);
    }
    cells.extend(vec![String::new(); seats - players]);
    cells.extend([race.tie().decimal(PLACES)?, turns]);
    Ok(row(&cells))
}

fn preset(name: &str, board: &Board) -> Result<String> {
    let mut alone = String::from(
        "| One player | Mean turns | Standard deviation | Median | Mode | Shortest |\n\
         |---|--:|--:|--:|--:|--:|\n",
    );
    let mut races = String::from(
        "| End rule | Players | Player 1 | Player 2 | Player 3 | Player 4 | Tie | Mean turns in all |\n\
         |---|--:|--:|--:|--:|--:|--:|--:|\n",
    );
    for &end in EndRule::ALL {
        let game = game(board.clone(), end)?;
        alone += &one_player_row(&game)?;
        for players in 2..=MOST_PLAYERS {
            races += &race_row(end.to_string(), &game, players, MOST_PLAYERS)?;
        }
    }
    Ok(format!("## `{name}`\n\n```text\n{board}\n```\n\n{alone}\n{races}\n"))
}

/// The section on players who bump or swap, with rows for up to `most_players`.
fn meeting(most_players: usize) -> Result<String> {
    let mut section = String::from(
        "## Players who bump or swap\n\n\
         | Board and rules | Players | Player 1 | Player 2 | Player 3 | Tie | Mean turns in all |\n\
         |---|--:|--:|--:|--:|--:|--:|\n",
    );
    for (name, board) in Board::presets() {
        for &end in EndRule::ALL {
            for meet in [Meet::Bump, Meet::Swap] {
                let game = Game::new(board.clone(), Rules::new(end).with_meet(meet))?;
                for players in 2..=most_players {
                    section += &race_row(
                        format!("`{name}`, {end}, {meet}"),
                        &game,
                        players,
                        MOST_WHO_MEET,
                    )?;
                }
            }
        }
    }
    Ok(section)
}

/// A figure that someone has published, and how this crate finds it.
struct Published {
    source: &'static str,
    game: &'static str,
    figure: &'static str,
    ours: fn() -> Result<String>,
}

const PUBLISHED: [Published; 9] = [
    Published {
        source: "Althoen, King and Schilling (1993), as quoted at futilitycloset.com/2018/09/21/for-what-its-worth-5/",
        game: "`milton-bradley`, stay",
        figure: "the mean as a 60-digit fraction",
        ours: mean,
    },
    Published {
        source: "RobinFiveWords, github.com/RobinFiveWords/chutes-and-ladders",
        game: "`milton-bradley-48`, stay",
        figure: "the first player's chance as a 4,453-digit fraction",
        ours: first_player,
    },
    Published {
        source: "Cheteyan, Hengeveld and Jones, in the MAA's award summary of their paper",
        game: "`milton-bradley` (inferred), stay",
        figure: "the best spinner is 15, with mean 25.81",
        ours: best_spinner,
    },
    Published {
        source: "Jake VanderPlas, `ChutesAndLadders.ipynb` in github.com/jakevdp/jakevdp.github.io-source",
        game: "`milton-bradley`, stay",
        figure: "median 32, mode 22, 95% of games from 11 to 106",
        ours: quantiles,
    },
    Published {
        source: "Sorkin, the abstract of arXiv 2201.07004",
        game: "`milton-bradley` (assumed), bounce",
        figure: "square 69 beats 79, 79 beats 73, 73 beats 69",
        ours: intransitive_squares,
    },
    Published {
        source: "The Data Team, the source of this board, thedatateam.silvrback.com/snakes-and-ladders-part2",
        game: "`family`, overshoot",
        figure: "the first player won 505,845 of a million simulated games",
        ours: simulated_share,
    },
    Published {
        source: "Wikipedia, from a second-hand quotation",
        game: "fits `milton-bradley-48`, overshoot",
        figure: "two players take 47.76 moves and the first wins 50.9%",
        ours: two_players,
    },
    Published {
        source: "Dave Rusin, in a copy of math.niu.edu/~rusin/uses-math/games/candyland",
        game: "`examples/games/candy-land.toml`",
        figure: "the mean as a 188-digit fraction",
        ours: candy_land,
    },
    Published {
        source: "\"Matt's Hi Ho! Cherry-O Analysis\", in a copy with no address",
        game: "`examples/games/hi-ho-cherry-o.toml`",
        figure: "by simulation, 51.9% for the first of two; 27.7, 25.8, 24.1 and 22.4% for four",
        ours: cherries,
    },
];

fn mean() -> Result<String> {
    let mean = game(Board::milton_bradley(), EndRule::Stay)?.length()?.mean()?;
    Ok(format!("{mean:.6}, the same fraction"))
}

fn first_player() -> Result<String> {
    let chance = game(Board::milton_bradley_48(), EndRule::Stay)?.race(2)?.wins()[0].exact()?;
    Ok(format!("{chance:.12}, the same fraction of {} digits", chance.digits()))
}

fn best_spinner() -> Result<String> {
    let best = game(Board::milton_bradley(), EndRule::Stay)?.what_if().best_die()?;
    let (sides, mean) = best.expect("a d6 finishes, so some die is best");
    Ok(format!("{sides}, with mean {mean:.6}"))
}

fn quantiles() -> Result<String> {
    let length = game(Board::milton_bradley(), EndRule::Stay)?.length()?;
    let median = or_none(length.median()?);
    let mode = or_none(length.modes()?.first().copied());
    let low = or_none(length.quantile(&"0.025".parse()?)?);
    let high = or_none(length.quantile(&"0.975".parse()?)?);
    Ok(format!("median {median}, mode {mode}, from {low} to {high}"))
}

fn intransitive_squares() -> Result<String> {
    let game = game(Board::milton_bradley(), EndRule::Bounce)?;
    let mut duels = Vec::new();
    for squares in [[69, 79], [79, 73], [73, 69]] {
        let sides = game.race_from(&squares)?.outright();
        duels.push(format!("{} to {}", sides[0].decimal(4)?, sides[1].decimal(4)?));
    }
    Ok(format!("on equal turns, {}", duels.join(", ")))
}

fn simulated_share() -> Result<String> {
    const GAMES: u32 = 1_000_000;
    let exact = game(Board::family(), EndRule::Overshoot)?.race(2)?.wins()[0].exact()?;
    let difference = (Fraction::new(505_845, GAMES)? - &exact).to_f64();
    let chance = exact.to_f64();
    let standard_error = (chance * (1.0 - chance) / f64::from(GAMES)).sqrt();
    Ok(format!("{exact:.12}, {:.1} standard errors away", difference / standard_error))
}

fn two_players() -> Result<String> {
    let race = game(Board::milton_bradley_48(), EndRule::Overshoot)?.race(2)?;
    Ok(format!("{} and {}", race.turns().mean()?.decimal(6)?, race.wins()[0].decimal(6)?))
}

fn candy_land() -> Result<String> {
    let game =
        GameFile::from_reader("game.toml", &include_bytes!("games/candy-land.toml")[..])?.game()?;
    let mean = game.length()?.mean()?.exact()?;
    Ok(format!("{mean:.12}, the same fraction of {} digits", mean.digits()))
}

fn cherries() -> Result<String> {
    let game =
        GameFile::from_reader("game.toml", &include_bytes!("games/hi-ho-cherry-o.toml")[..])?
            .game()?;
    let four = game
        .race(4)?
        .wins()
        .iter()
        .map(|chance| chance.percent(4))
        .collect::<Result<Vec<String>>>()?;
    Ok(format!("{}%; {}%", game.race(2)?.wins()[0].percent(4)?, four.join(", ")))
}

fn published() -> Result<String> {
    let mut section = String::from(
        "## Published figures that this crate reproduces\n\n\
         `tests/suite/published.rs` checks the first two as whole fractions.\n\n\
         | Who, and where it was read | Board and rule | Published | This crate |\n\
         |---|---|---|---|\n",
    );
    for Published { source, game, figure, ours } in PUBLISHED {
        section += &row(&[source.into(), game.into(), figure.into(), ours()?]);
    }
    Ok(section)
}

/// The board is the one that the command in the text finds.
fn designed() -> Result<String> {
    const TARGET: &str = "66.978705007555420778";
    const JUMPS: &str = "20:11, 40:43, 44:39, 45:33, 46:38, 47:29, 48:35, 64:68, 78:74, 82:83";
    let board: Board = JUMPS.parse()?;
    let mean = game(board.clone(), EndRule::Stay)?.length()?.mean()?;
    let miss = TARGET.parse::<Fraction>()? - &mean;
    Ok(format!(
        "## A board with a chosen mean\n\n\
         IBM's Ponder This of February 2020 asks for ten jumps on 100 squares under `stay`, and gave a star for twelve decimal places of the mean {TARGET}.\n\
         This board has the mean {}, which is {} short. The best published board misses by 1.15e-16.\n\n\
         ```text\n{board}\n```\n\n\
         `ladderchain design --end stay --mean {TARGET} --jumps 10 --within 1e-15 --work-limit 2.5e11` finds it in a few minutes.\n",
        mean.decimal(18)?,
        miss.scientific(2)?
    ))
}

fn page(most_who_meet: usize) -> Result<String> {
    let presets =
        Board::presets().map(|(name, board)| preset(name, &board)).collect::<Result<String>>()?;
    Ok(format!(
        "# Results\n\n\
         These results are for the built-in boards with one six-sided die, from ladderchain {}. Every digit shown is correct, and decimals are rounded\n\
         half to even. A player's column is the probability that this player wins. A tie is a draw if the last round is played out, as [Rules][rules] explains.\n\
         `ladderchain cite` gives a sentence and a BibTeX entry for citing a result.\n\n\
         The tests write a certificate for each row of the next four sections, except for three players whose pieces can displace each other, and verify it with the independent checker.\n\
         That covers the means, the medians and each player's probability. It does not cover the standard deviations, modes, shortest games and ties.\n\n\
         This page is the output of `cargo run --release --example results > docs/results.md`.\n\n{presets}{}\n{}\n{}\n[rules]: rules.md\n",
        env!("CARGO_PKG_VERSION"),
        meeting(most_who_meet)?,
        published()?,
        designed()?
    ))
}

fn main() -> Result<()> {
    print!("{}", page(MOST_WHO_MEET)?);
    Ok(())
}

/// The rows of three who meet take seconds each, and are left out.
#[test]
fn the_results_page_is_current() {
    let saved = include_str!("../docs/results.md").replace("\r\n", "\n");
    let is_quick = |line: &&str| !line.contains("bump | 3 |") && !line.contains("swap | 3 |");
    assert!(
        page(2).unwrap().lines().eq(saved.lines().filter(is_quick)),
        "run `cargo run --release --example results > docs/results.md`"
    );
}
