//! Pictures of a race: each player's probability of winning, and that probability from each pair of squares.

use super::canvas::{Anchor, Canvas, Caption, Pen, TOP, point};
use super::colours::{BLUE, DIVERGING, INK, VERMILION};
use super::plot::{Axis, FULL_WIDTH, Plot, Ticks};

/// One player's probability of winning.
pub struct Seat {
    pub percent: f64,
    /// The percentage as text, or `None` if there are too many players to label.
    pub label: Option<String>,
}

/// The probability that the player to move wins, from each pair of some evenly spaced squares.
pub struct Pairs {
    pub stride: u32,
    pub squares: Vec<u32>,
    /// The probabilities, indexed by the square of the player to move and then by the square of the other player.
    pub chances: Vec<Vec<f64>>,
}

/// Draws a bar for each player. The bars start from an even share, since the differences matter most and are often
/// small.
pub fn seats(caption: &Caption, seats: &[Seat]) -> String {
    const HEADING: &str = "Probability that each player wins, against an even share";
    const HEIGHT: f64 = 420.0;
    const HEADROOM: f64 = 1.25;
    const LEAST_DIFFERENCE: f64 = 0.01;
    let count = seats.len() as f64;
    let even = seats.iter().map(|seat| seat.percent).sum::<f64>() / count;
    let differences = seats.iter().map(|seat| (seat.percent - even).abs());
    let reach = HEADROOM * differences.fold(LEAST_DIFFERENCE, f64::max);
    // The axis goes below 0 only far enough for a label.
    let percents = (even - reach).max(-reach / 5.0)..even + reach;
    let plot = Plot {
        x: Axis {
            label: "player, in order of play",
            values: 0.4..count + 0.6,
            pixels: FULL_WIDTH,
            ticks: Ticks::Whole,
        },
        y: Axis {
            label: "probability, in percent",
            values: percents,
            pixels: 345.0..TOP + 6.0,
            ticks: Ticks::Any,
        },
    };

    let mut canvas = Canvas::new(caption, HEADING, &["certified"], HEIGHT);
    plot.draw_axes(&mut canvas);
    for (number, seat) in (1..).zip(seats) {
        draw_bar(&mut canvas, &plot, f64::from(number), seat, even);
    }
    let even_share = [plot.at(plot.x.values.start, even), plot.at(plot.x.values.end, even)];
    canvas.line(&even_share, Pen::solid(INK, 1.2));
    for (number, seat) in (1..).zip(seats) {
        let text = format!("Player {number}: about {:.3}%", seat.percent);
        plot.draw_tip(&mut canvas, f64::from(number), 1.0, &text);
    }
    canvas.finish()
}

fn draw_bar(canvas: &mut Canvas, plot: &Plot, number: f64, seat: &Seat, even: f64) {
    const HALF_WIDTH: f64 = 0.3;
    let is_favoured = seat.percent >= even;
    let top_left = plot.at(number - HALF_WIDTH, seat.percent.max(even));
    let bottom_right = plot.at(number + HALF_WIDTH, seat.percent.min(even));
    let colour = if is_favoured { BLUE } else { VERMILION };
    canvas.rect(top_left, bottom_right.x - top_left.x, bottom_right.y - top_left.y, colour);
    if let Some(digits) = &seat.label {
        let x = (top_left.x + bottom_right.x) / 2.0;
        let y = if is_favoured { top_left.y - 6.0 } else { bottom_right.y + 15.0 };
        canvas.label(point(x, y), Anchor::Middle, digits);
    }
}

/// The probabilities from 0 to 1 are sorted into this many bands, with a boundary at 50%.
const BANDS: usize = DIVERGING.len();

/// A square of the player who is not to move, and the colour band of the probability there.
struct Tile {
    square: u32,
    band: usize,
}

pub fn pairs(caption: &Caption, pairs: &Pairs) -> String {
    const HEADING: &str = "Probability that the player to move wins, in a game of two";
    const HEIGHT: f64 = 780.0;
    const SIDE: f64 = 580.0;
    const LEFT: f64 = 100.0;
    /// Tiles overlap by this many pixels, which hides the seams between them.
    const OVERLAP: f64 = 0.6;
    let Pairs { stride, ref squares, .. } = *pairs;
    let half = f64::from(stride) / 2.0;
    let values = -half..f64::from(squares.last().copied().unwrap_or(0)) + half;
    let axis = |label, pixels| Axis { label, values: values.clone(), pixels, ticks: Ticks::Whole };
    let plot = Plot {
        x: axis("square of the player to move", LEFT..LEFT + SIDE),
        y: axis("square of the other player", TOP + SIDE..TOP),
    };

    let remark =
        if stride > 1 { format!("one square in {stride}; certified") } else { "certified".into() };
    let mut canvas = Canvas::new(caption, HEADING, &[&remark], HEIGHT);
    plot.draw_axes(&mut canvas);
    let colours = DIVERGING.map(String::from);
    for (&mover, chances) in squares.iter().zip(&pairs.chances) {
        let tiles = tiles(squares, chances);
        for run in tiles.chunk_by(|a, b| a.band == b.band && a.square + stride == b.square) {
            let top_left =
                plot.at(f64::from(mover) - half, f64::from(run[run.len() - 1].square) + half);
            let bottom_right = plot.at(f64::from(mover) + half, f64::from(run[0].square) - half);
            let width = bottom_right.x - top_left.x + OVERLAP;
            let height = bottom_right.y - top_left.y + OVERLAP;
            canvas.rect(top_left, width, height, &colours[run[0].band]);
            let [low, high] = [run[0].band, run[0].band + 1].map(|band| band * 100 / BANDS);
            let others = format!("{} to {}", run[0].square, run[run.len() - 1].square);
            canvas.tip(
                top_left,
                width,
                height,
                &format!("On {mover}, against {others}: {low}% to {high}%"),
            );
        }
    }
    let labels: Vec<String> = (0..=100).step_by(10).map(|percent| format!("{percent}%")).collect();
    canvas.colour_bar(point(140.0, TOP + SIDE + 60.0), 500.0, &colours, &labels);
    canvas.finish()
}

fn tiles(squares: &[u32], chances: &[f64]) -> Vec<Tile> {
    let band = |chance: f64| ((chance * BANDS as f64) as usize).min(BANDS - 1);
    squares
        .iter()
        .zip(chances)
        .map(|(&square, &chance)| Tile { square, band: band(chance) })
        .collect()
}
