//! Chance by seat, and who wins from each pair of squares.

use super::canvas::{Anchor, BLUE, Canvas, Caption, INK, TOP, VERMILION, WIDTH, shade};
use super::plot::{Axis, Plot};
use crate::error::Result;
use crate::game::Game;
use crate::race::Race;
use crate::work::Budget;

/// Bars from an even share, since the differences are what matter and are often small.
pub(super) fn seats(caption: &Caption, race: &Race) -> Result<String> {
    let wins = race.wins();
    let percents =
        wins.iter().map(|chance| Ok(100.0 * chance.to_f64()?)).collect::<Result<Vec<f64>>>()?;
    let (seats, even) = (wins.len() as f64, percents.iter().sum::<f64>() / wins.len() as f64);
    let reach = 1.25 * percents.iter().map(|percent| (percent - even).abs()).fold(0.01, f64::max);
    let mut canvas = Canvas::new(
        caption,
        "Chance of being first home, by seat, against an even share",
        "certified; ",
        420.0,
    );
    let x =
        Axis { label: "seat", values: 0.4..seats + 0.6, pixels: 84.0..WIDTH - 30.0, whole: true };
    let plot = Plot {
        x,
        y: Axis {
            label: "chance, in percent",
            values: (even - reach).max(-reach / 5.0)..even + reach,
            pixels: 345.0..TOP + 6.0,
            whole: false,
        },
    };
    plot.draw_axes(&mut canvas);
    for ((seat, &percent), chance) in (1..).map(f64::from).zip(&percents).zip(&wins) {
        let ((left, top), (right, bottom)) =
            (plot.at(seat - 0.3, percent.max(even)), plot.at(seat + 0.3, percent.min(even)));
        canvas.rect(
            (left, top),
            (right - left, bottom - top),
            if percent >= even { BLUE } else { VERMILION },
        );
        if wins.len() <= 10 {
            canvas.text(
                ((left + right) / 2.0, if percent >= even { top - 6.0 } else { bottom + 15.0 }),
                12.0,
                Anchor::Middle,
                INK,
                &(chance.percent(3)? + "%"),
            );
        }
    }
    canvas.line([plot.at(0.4, even), plot.at(seats + 0.6, even)], INK, 1.2, "");
    Ok(canvas.finish())
}

/// Every square of a board of up to 100; an even sample of a larger one.
pub(super) fn pairs(caption: &Caption, game: &Game, budget: &Budget) -> Result<String> {
    const BANDS: usize = 10;
    let goal = game.board().goal();
    let stride = if goal <= 100 { 1 } else { goal.div_ceil(50) };
    let squares: Vec<u32> = (0..goal)
        .step_by(stride as usize)
        .filter(|&square| game.check_squares(&[square]).is_ok())
        .collect();
    let table = game.pair_table(&squares, 3, budget)?;

    let sampled = if stride > 1 {
        format!("one square in {stride}; certified; ")
    } else {
        "certified; ".into()
    };
    let mut canvas = Canvas::new(
        caption,
        "Chance that the player to move wins, from each pair of squares",
        &sampled,
        780.0,
    );
    let (half, values) = (
        f64::from(stride) / 2.0,
        -f64::from(stride) / 2.0
            ..f64::from(goal.next_multiple_of(stride)) - f64::from(stride) / 2.0,
    );
    let x = Axis {
        label: "square of the player to move",
        values: values.clone(),
        pixels: 100.0..680.0,
        whole: true,
    };
    let plot = Plot {
        x,
        y: Axis {
            label: "square of the other player",
            values,
            pixels: TOP + 580.0..TOP,
            whole: true,
        },
    };
    plot.draw_axes(&mut canvas);
    let colours: Vec<String> =
        (0..BANDS).map(|band| shade(band as f64 / (BANDS - 1) as f64)).collect();
    for (&mover, row) in squares.iter().zip(&table) {
        let band = |chance: &String| {
            ((chance.parse::<f64>().unwrap_or_default() * BANDS as f64) as usize).min(BANDS - 1)
        };
        let cells: Vec<(u32, usize)> = squares.iter().copied().zip(row.iter().map(band)).collect();
        for run in cells.chunk_by(|a, b| a.1 == b.1 && a.0 + stride == b.0) {
            let (left, top) =
                plot.at(f64::from(mover) - half, f64::from(run[run.len() - 1].0) + half);
            let (right, bottom) = plot.at(f64::from(mover) + half, f64::from(run[0].0) - half);
            // A slight overlap hides the seams between cells.
            canvas.rect((left, top), (right - left + 0.6, bottom - top + 0.6), &colours[run[0].1]);
        }
    }
    canvas.scale(
        (190.0, TOP + 640.0),
        400.0,
        &colours,
        &(0..=5).map(|fifth| format!("{}%", 20 * fifth)).collect::<Vec<String>>(),
    );
    Ok(canvas.finish())
}
