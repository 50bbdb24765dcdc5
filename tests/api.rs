//! Three small programs that need only the docs, and the traits that users rely on.
//! Every later release must compile and pass this file unchanged.

use ladderchain::nalgebra::DMatrix;
use ladderchain::*;

#[test]
fn a_table_for_a_blog() -> Result<()> {
    let mut rows = Vec::new();
    for (name, board) in Board::presets() {
        for &end in EndRule::ALL {
            let game = Game::new(board.clone(), Rules::new(end))?;
            let length = game.length()?;
            let mut row = format!(
                "{name} {end} {:.2} {} {:?}",
                length.mean()?,
                length.standard_deviation(2)?,
                length.median()?
            );
            for players in 2..=4 {
                row += &format!(" {}", game.race(players)?.wins()[0].percent(2)?);
            }
            rows.push(format!(
                "{row} {}",
                game.race(2)?.match_of(MatchRules::best_of(3)?)?.wins()[0].percent(2)?
            ));
        }
    }
    assert_eq!(rows[0], "family overshoot 58.63 43.46 Some(46) 50.52 34.00 25.73 50.78");
    Ok(())
}

#[test]
fn a_chain_for_a_classroom() -> Result<()> {
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
    enum Student {
        Junior,
        Senior,
        Graduated,
        Left,
    }
    use Student::*;
    let tenths = DMatrix::from_row_slice(4, 4, &[2, 7, 0, 1, 0, 1, 8, 1, 0, 0, 10, 0, 0, 0, 0, 10]);
    let chain = Chain::from_matrix(
        [Junior, Senior, Graduated, Left],
        &tenths.map(|n| Fraction::from(n) / Fraction::from(10)),
    )?;
    let fundamental = chain.fundamental()?;
    let ends = fundamental.exact() * chain.r()?.exact();
    assert_eq!(fundamental.rows(), [Junior, Senior]);
    assert_eq!(
        chain.absorption()?,
        [(Graduated, ends[(0, 0)].clone()), (Left, Fraction::new(2, 9)?)]
    );
    assert_eq!(chain.means()?[0], (Junior, Some(chain.length().mean()?)));
    assert_eq!(chain.length().mean()?.to_string(), "20/9");
    Ok(())
}

#[test]
fn a_search_of_random_boards_for_a_chosen_mean() -> Result<()> {
    let mut state = 1_u64;
    let mut square = || {
        state = state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        1 + (state >> 33) as u32 % 99
    };
    let mut means = Vec::new();
    for _ in 0..10_000 {
        let mut board = Board::new(100, [])?;
        while board.jumps().len() < 19 {
            board = board.with_jump(square(), square()).unwrap_or(board);
        }
        match Game::new(board, Rules::new(EndRule::Stay))?.length()?.mean() {
            Err(Error::MayNeverEnd { .. }) => {}
            mean => means.push(mean?),
        }
    }
    let nearest = means.iter().min_by_key(|&mean| (mean - Fraction::from(40)).abs());
    assert_eq!(nearest.map(|mean| mean.to_decimal(6)).transpose()?.as_deref(), Some("39.998556"));
    Ok(())
}

const _: () = {
    const fn shareable<T: Send + Sync + Clone + std::fmt::Debug + 'static>() {}
    shareable::<(
        Board,
        Die,
        Rules,
        Game,
        EndRule,
        Penalty,
        MatchRules,
        Budget,
        Progress,
        Error,
        NumberError,
    )>();
    shareable::<(
        Fraction,
        Figure,
        Enclosure,
        Chain<String>,
        Matrix<u32>,
        Length,
        Race,
        RaceLength,
        Match,
    )>();
    shareable::<(
        Simulation,
        Tally,
        MatchTally,
        Play,
        Event,
        Outcome,
        Check,
        Estimate,
        ChiSquare,
        WhatIf,
        Change,
    )>();
    #[cfg(feature = "report")]
    shareable::<(GameFile, Report, Format, Section)>();
};
