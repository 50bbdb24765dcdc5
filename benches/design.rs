//! How long the designer takes on 100 squares under `stay`, over a range of means.

use std::time::Instant;

use ladderchain::{Board, Budget, Designer, EndRule, Fraction, Game, Result, Rules};

const MEANS: u32 = 15;

/// Times means from `least` to `most`, none of which is a round number.
fn row(name: &str, [least, most]: [u32; 2], designer: impl Fn(Fraction) -> Designer) -> Result<()> {
    let mut seconds = Vec::new();
    for step in 0..MEANS {
        let mean = Fraction::from(least)
            + Fraction::new((most - least) * (2 * step + 1), 2 * MEANS)?
            + Fraction::new(1, 7)?;
        let began = Instant::now();
        designer(mean).run()?;
        seconds.push(began.elapsed().as_secs_f64());
    }
    seconds.sort_by(f64::total_cmp);
    println!(
        "| {name} | {least} to {most} | {:.3} s | {:.3} s |",
        seconds[seconds.len() / 2],
        seconds[seconds.len() - 1]
    );
    Ok(())
}

fn main() -> Result<()> {
    let budget = Budget::new().with_limit(10 * Budget::DEFAULT_LIMIT);
    let bare = Game::within(&budget, Board::new(100, [])?, Rules::new(EndRule::Stay))?;
    let fine: Fraction = "1e-9".parse()?;
    println!("| Design | Means | Median | Slowest |\n|---|---|--:|--:|");
    row("9 ladders and 10 snakes, within 0.01", [30, 45], |mean| {
        bare.designer(mean).ladders(9).snakes(10)
    })?;
    row("The same for the turns of four players", [70, 100], |mean| {
        bare.designer(mean).ladders(9).snakes(10).players(4)
    })?;
    row("10 jumps, within 1e-9", [40, 80], |mean| {
        bare.designer(mean).jumps(10).within(fine.clone())
    })
}
