//! Each task, from the board to the finished answer with nothing remembered.
//!
//! `benches/compare` runs these beside the peers. If `ANSWERS` names a folder, each task writes its
//! answer there, to be checked against theirs.

use std::fmt::Display;
use std::hint::black_box;
use std::path::Path;
use std::time::Duration;

use criterion::{Criterion, SamplingMode, criterion_group, criterion_main};
use ladderchain::{
    BiasedDie, BiasedGame, Board, Die, EndRule, Figure, Fraction, Game, GameFile, MatchRules, Meet,
    Result, Rules,
};
use rand::distr::{Distribution, Uniform};
use rand::{SeedableRng, rngs::SmallRng};

const GAMES: u64 = 2_000_000;

fn board(name: &str) -> Board {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("benches/boards/{name}.json"));
    GameFile::read(path).and_then(GameFile::game).expect("a board of this project").board().clone()
}

fn game(board: &Board) -> Result<Game> {
    Game::new(board.clone(), Rules::new(EndRule::Overshoot))
}

fn task<T: Display + Send>(
    criterion: &mut Criterion,
    name: &str,
    threads: usize,
    work: impl Fn() -> Result<Vec<T>> + Sync,
) {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().expect("a thread pool");
    let mut group = criterion.benchmark_group(name);
    let mut answer = None;
    group.sampling_mode(SamplingMode::Flat).bench_function(threads.to_string(), |bencher| {
        bencher.iter_custom(|runs| {
            pool.install(|| {
                let start = std::time::Instant::now();
                (0..runs).for_each(|_| answer = Some(black_box(work().expect("an answer"))));
                start.elapsed()
            })
        });
    });
    if let Some((folder, answer)) = std::env::var_os("ANSWERS").zip(answer) {
        std::fs::write(
            Path::new(&folder).join(name),
            answer.iter().map(|value| format!("{value}\n")).collect::<String>(),
        )
        .expect("a writable folder");
    }
}

fn decimals(figures: &[Figure]) -> Result<Vec<String>> {
    figures.iter().map(|figure| figure.decimal(30)).collect()
}

fn exact(criterion: &mut Criterion) {
    for name in ["family", "short-1000", "far-1000", "short-10000", "far-10000"] {
        let board = board(name);
        task(criterion, &format!("mean-{name}"), 1, || {
            Ok(vec![game(&board)?.length()?.mean()?.exact()?])
        });
    }
    for name in ["family", "short-1000"] {
        let board = board(name);
        task(criterion, &format!("choose-{name}"), 1, || {
            let rules = Rules::new(EndRule::Overshoot).with_choose([Die::fair(4)?, Die::fair(6)?]);
            Ok(vec![Game::new(board.clone(), rules)?.length()?.mean()?.exact()?])
        });
    }
    task(criterion, "formula", 1, || {
        let die = BiasedDie::loading(&Die::default(), 5)?;
        let mean =
            BiasedGame::new(Board::milton_bradley_48(), Rules::new(EndRule::Stay), die)?.mean()?;
        Ok(vec![mean.at(&Fraction::new(3, 10)?)?])
    });
    let family = Board::family();
    task(criterion, "pmf", 1, || {
        game(&family)?.length()?.pmf_through(1000)?[1..].iter().map(Figure::exact).collect()
    });
    for threads in [1, 2] {
        task(criterion, "first-mover", threads, || {
            Ok(vec![game(&family)?.race(2)?.wins()[0].exact()?])
        });
        task(criterion, "three-exact", threads, || {
            game(&family)?
                .race(3)?
                .wins()
                .iter()
                .map(Figure::exact)
                .collect::<Result<Vec<Fraction>>>()
        });
        task(criterion, "what-if", threads, || {
            let what_if = game(&family)?.what_if();
            let jumps = [what_if.worst_ladder()?, what_if.best_snake()?]
                .into_iter()
                .flatten()
                .filter_map(|change| change.mean);
            let head_start = what_if.head_start()?.map(|(_, chance)| chance);
            let figures = jumps.chain(what_if.best_die()?.map(|(_, mean)| mean)).chain(head_start);
            figures.map(|figure| figure.exact()).collect()
        });
    }
}

fn certified(criterion: &mut Criterion) {
    let family = Board::family();
    let large = board("short-1000");
    task(criterion, "four-players", 1, || decimals(&game(&family)?.race(4)?.wins()));
    task(criterion, "best-of-99", 1, || {
        decimals(&game(&family)?.race(2)?.match_of(MatchRules::best_of(99)?)?.wins())
    });
    task(criterion, "two-on-short-1000", 1, || decimals(&game(&large)?.race(2)?.wins()));
    task(criterion, "story", 1, || {
        let game = game(&family)?;
        let story = game.story(2)?;
        let lead = vec![story.lead_changes()?, story.halfway_leader_wins()?];
        let figures =
            [story.snakes()?, story.ladders()?, lead, game.race(2)?.rounds().pmf_through(100)?]
                .concat();
        figures.iter().map(|figure| figure.decimal(12)).collect()
    });
    for players in [2, 3] {
        task(criterion, &format!("meet-{players}"), 1, || {
            let game = Game::new(
                Board::milton_bradley(),
                Rules::new(EndRule::Stay).with_meet(Meet::Bump),
            )?;
            game.race(players)?.wins().iter().map(|chance| chance.decimal(12)).collect()
        });
    }
}

/// The peer of the simulator: a loop over a jump table. Returns the first player's wins.
fn plain_loop(board: &Board) -> u64 {
    let goal = board.goal() as usize;
    let table: Vec<usize> =
        (0..board.goal() + 6).map(|square| board.jump(square).unwrap_or(square) as usize).collect();
    let mut rng = SmallRng::seed_from_u64(0);
    let die = Uniform::new_inclusive(1_u32, 6).expect("a range");
    let mut first_wins = || {
        let mut first = 0;
        let mut second = 0;
        loop {
            first = table[first + die.sample(&mut rng) as usize];
            if first >= goal {
                return true;
            }
            second = table[second + die.sample(&mut rng) as usize];
            if second >= goal {
                return false;
            }
        }
    };
    (0..GAMES).map(|_| u64::from(first_wins())).sum()
}

fn simulated(criterion: &mut Criterion) {
    let family = Board::family();
    task(criterion, "plain-loop", 1, || Ok(vec![plain_loop(&family), GAMES]));
    for threads in [1, 2] {
        task(criterion, "simulation", threads, || {
            Ok(vec![game(&family)?.simulation().players(2).run(GAMES)?.wins()[0], GAMES])
        });
    }
}

criterion_group! {
    name = tasks;
    config = Criterion::default().sample_size(10).warm_up_time(Duration::from_millis(200)).measurement_time(Duration::from_secs(1)).nresamples(2000);
    targets = exact, certified, simulated
}
criterion_main!(tasks);
