//! Prints the forecast of each task beside its real time, to fit the constants of
//! `src/planner/costs.rs`.
//!
//! A task's forecast is the least work limit that lets it through. A unit of work is meant to be a
//! nanosecond on one core.

mod limit;

use std::path::Path;
use std::time::Instant;

use ladderchain::{
    Board, Budget, EndRule, Game, GameFile, Length, MatchRules, Race, Result, Rules,
};

use crate::limit::least_limit;

const RUNS: usize = 5;
const FIRST_LIMIT: u64 = 1_000_000;

struct Task {
    name: &'static str,
    /// The constants that most of its forecast rests on.
    constants: &'static str,
    /// Asks one question, with nothing remembered.
    ask: fn(&Budget) -> Result<()>,
}

const TASKS: [Task; 14] = [
    Task {
        name: "chain, `short-10000`, d100",
        constants: "`WEIGHTED_ROLL`",
        ask: |budget| {
            let rules = overshoot().with_die("d100".parse()?);
            Game::new(board("short-10000")?, rules)?.with_budget(budget).chain().map(drop)
        },
    },
    Task {
        name: "chain, `short-1000`, rolling again",
        constants: "`LONG_RESIDUAL_*`, `RECONSTRUCTION*`",
        ask: |budget| {
            let rules = overshoot().with_again_on([6]);
            Game::new(board("short-1000")?, rules)?.with_budget(budget).chain().map(drop)
        },
    },
    Task {
        name: "mean, `short-10000`",
        constants: "`SUBSTITUTION_ENTRY`, `WORD_RESIDUAL_ENTRY`",
        ask: |budget| length("short-10000", budget)?.mean().map(drop),
    },
    Task {
        name: "mean, `far-10000`",
        constants: "`SUBSTITUTION_FILL`, `FRONT_UPDATE`",
        ask: |budget| length("far-10000", budget)?.mean().map(drop),
    },
    Task {
        name: "visits, `short-1000`",
        constants: "`RECONSTRUCTION*`",
        ask: |budget| game("short-1000")?.chain()?.with_budget(budget).visits().map(drop),
    },
    Task {
        name: "pmf to turn 3,000, `family`",
        constants: "`STEP*`",
        ask: |budget| length("family", budget)?.pmf_through(3_000).map(drop),
    },
    Task {
        name: "pmf at turn 20,000, `family`",
        constants: "`SQUARING_TERM*`",
        ask: |budget| length("family", budget)?.pmf(20_000).map(drop),
    },
    Task {
        name: "median, `short-10000`",
        constants: "`STEP*`",
        ask: |budget| length("short-10000", budget)?.median().map(drop),
    },
    Task {
        name: "fraction for two, 400 squares",
        constants: "`SCHUR_COHN_*`, `BERLEKAMP_MASSEY_*`",
        ask: |budget| {
            let board = Board::new(400, (1..40).map(|tens| (10 * tens, 10 * tens - 7)))?;
            Game::new(board, overshoot())?.race(2)?.with_budget(budget).wins()[0].exact().map(drop)
        },
    },
    Task {
        name: "fraction for three, `family`",
        constants: "`NEWTON_*`, `HORNER_TERM`, `QUOTIENT_*`",
        ask: |budget| race(3, budget)?.wins()[0].exact().map(drop),
    },
    Task {
        name: "100 places for 100, `family`",
        constants: "`INTERVAL_PRODUCT*`",
        ask: |budget| race(100, budget)?.wins()[0].enclosure(100).map(drop),
    },
    Task {
        name: "fraction for best of 5, `family`",
        constants: "`EXACT_MATCH_STEP*`, `GCD_*`",
        ask: |budget| {
            race(2, budget)?.match_of(MatchRules::best_of(5)?)?.wins()[0].exact().map(drop)
        },
    },
    Task {
        name: "digits for best of 99,999, `family`",
        constants: "`ROUNDED_MATCH_STEP_PRODUCTS`",
        ask: |budget| {
            race(2, budget)?.match_of(MatchRules::best_of(99_999)?)?.wins()[0]
                .enclosure(12)
                .map(drop)
        },
    },
    Task {
        name: "every new jump, `family`",
        constants: "`TRANSITION`, `ELIMINATION_ENTRY`",
        ask: |budget| game("family")?.what_if().with_budget(budget).new_jumps().map(drop),
    },
];

fn overshoot() -> Rules {
    Rules::new(EndRule::Overshoot)
}

fn board(name: &str) -> Result<Board> {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("benches/boards/{name}.json"));
    Ok(GameFile::read(path)?.game()?.board().clone())
}

fn game(name: &str) -> Result<Game> {
    Game::new(board(name)?, overshoot())
}

fn length(name: &str, budget: &Budget) -> Result<Length> {
    Ok(game(name)?.length()?.with_budget(budget))
}

fn race(players: usize, budget: &Budget) -> Result<Race> {
    Ok(game("family")?.race(players)?.with_budget(budget))
}

fn median_seconds(work: impl Fn() -> Result<()>) -> Result<f64> {
    let mut times = Vec::new();
    for _ in 0..RUNS {
        let start = Instant::now();
        work()?;
        times.push(start.elapsed().as_secs_f64());
    }
    times.sort_by(f64::total_cmp);
    Ok(times[RUNS / 2])
}

fn print_row(name: &str, constants: &str, units: f64, seconds: f64) {
    let forecast = units / 1e6;
    let real = seconds * 1e3;
    println!("| {name} | {constants} | {forecast:.0} | {real:.0} | {:.1} |", forecast / real);
}

fn main() -> Result<()> {
    const GAMES: u64 = 1_000_000;
    rayon::ThreadPoolBuilder::new().num_threads(1).build_global().expect("no pool is built yet");
    println!("| Task | Rests on | Forecast, ms | Real, ms | Ratio |\n|---|---|--:|--:|--:|");
    for task in &TASKS {
        let limit = least_limit(FIRST_LIMIT, task.ask)?;
        let budget = Budget::new().with_limit(limit);
        print_row(task.name, task.constants, limit as f64, median_seconds(|| (task.ask)(&budget))?);
    }
    for (name, constant, rules) in [
        ("a million games", "`TABLE_ROLL`", overshoot()),
        ("a million games, rolling again", "`SINGLE_ROLL`", overshoot().with_again_on([6])),
    ] {
        let simulation = Game::new(Board::family(), rules)?.simulation().players(2);
        let units = GAMES as f64 * simulation.work_per_game()?;
        print_row(name, constant, units, median_seconds(|| simulation.run(GAMES).map(drop))?);
    }
    Ok(())
}
