//! The board with its snakes and ladders, plain or as a heat map.

use std::collections::BTreeMap;
use std::f64::consts::TAU;

use super::canvas::{Anchor, Canvas, Caption, GREY, INK, Point, TOP, VERMILION, WIDTH, shade};
use crate::error::Result;
use crate::game::Board;
use crate::number::Fraction;
use crate::work::{BYTE, Budget, RAISE};

const MARGIN: f64 = 20.0;
/// The darkest shade of a heat map, which still shows what is drawn on it.
const DARKEST: f64 = 0.6;
const UNUSED: &str = "#ffffff";
const INFINITE: &str = "#9a9a9a";

/// Squares from 1 up, back and forth from the bottom left. Square 0 lies under square 1.
struct Grid {
    columns: u32,
    rows: u32,
    side: f64,
}

impl Grid {
    fn of(board: &Board, budget: &Budget) -> Result<Self> {
        budget
            .meter("a picture of the board", RAISE)
            .afford(BYTE * 5e3 * f64::from(board.goal()))?;
        let columns = ((board.goal() - 1).isqrt() + 1).max(5);
        Ok(Self {
            columns,
            rows: board.goal().div_ceil(columns),
            side: (WIDTH - 2.0 * MARGIN) / f64::from(columns),
        })
    }

    fn corner(&self, square: u32) -> Point {
        let Some(index) = square.checked_sub(1) else {
            return (MARGIN, TOP + self.side * f64::from(self.rows));
        };
        let (row, along) = (index / self.columns, index % self.columns);
        let column = if row % 2 == 0 { along } else { self.columns - 1 - along };
        (MARGIN + self.side * f64::from(column), TOP + self.side * f64::from(self.rows - 1 - row))
    }

    fn centre(&self, square: u32) -> Point {
        let (x, y) = self.corner(square);
        (x + self.side * 0.5, y + self.side * 0.6)
    }

    /// The height of the legend's first line, which lies beside square 0.
    fn legend(&self) -> f64 {
        self.corner(0).1 + 24.0
    }

    fn draw(
        &self,
        caption: &Caption,
        heading: &str,
        basis: &str,
        board: &Board,
        jump_opacity: f64,
        fill: impl Fn(u32) -> String,
    ) -> Canvas {
        let mut canvas =
            Canvas::new(caption, heading, basis, self.corner(0).1 + self.side.max(80.0) + 20.0);
        let gap = (self.side / 40.0).min(1.5);
        for square in 0..=board.goal() {
            let (x, y) = self.corner(square);
            canvas.rect((x, y), (self.side, self.side), "#c8c8c8");
            canvas.rect(
                (x + gap / 2.0, y + gap / 2.0),
                (self.side - gap, self.side - gap),
                &fill(square),
            );
        }
        // A crowded board gets fainter jumps.
        let style = format!(
            r#"opacity="{:.2}""#,
            jump_opacity * (40.0 / board.jumps().len() as f64).powf(0.4).min(1.0)
        );
        for (from, to) in board.jumps() {
            let draw = if from < to { ladder } else { snake };
            draw(
                &mut canvas,
                self.centre(from),
                self.centre(to),
                self.side.clamp(14.0, 80.0),
                &style,
            );
        }
        let every =
            if self.side >= 19.0 { 1 } else { 10_u32.pow((board.goal() / 40).max(10).ilog10()) };
        for square in (0..=board.goal()).filter(|square| square % every == 0) {
            let ((x, y), size) = (self.corner(square), (self.side * 0.36).clamp(7.5, 14.0));
            // A halo in the square's own colour keeps the number clear of any jump.
            let halo = format!(
                r#"fill="{INK}" stroke="{}" stroke-width="{:.1}" paint-order="stroke""#,
                fill(square),
                size / 4.0
            );
            canvas.styled_text(
                (x + size * 0.25, y + size * 1.1),
                size,
                Anchor::Start,
                &halo,
                &square.to_string(),
            );
        }
        let y = self.legend();
        ladder(&mut canvas, (170.0, y), (215.0, y), 50.0, "");
        canvas.text((223.0, y + 4.0), 12.0, Anchor::Start, INK, "ladder");
        snake(&mut canvas, (172.0, y + 24.0), (215.0, y + 24.0), 50.0, "");
        canvas.text((223.0, y + 28.0), 12.0, Anchor::Start, INK, "snake, from its head");
        canvas
    }
}

/// The length from `from` to `to`, and the point at a share of the way and a distance to the side.
fn course(from: Point, to: Point) -> (f64, impl Fn(f64, f64) -> Point) {
    let (dx, dy) = (to.0 - from.0, to.1 - from.1);
    let length = dx.hypot(dy);
    (length, move |share: f64, aside: f64| {
        (from.0 + dx * share - dy / length * aside, from.1 + dy * share + dx / length * aside)
    })
}

fn ladder(canvas: &mut Canvas, from: Point, to: Point, size: f64, style: &str) {
    let ((length, at), half) = (course(from, to), size * 0.09);
    let rungs = (length / (size * 0.22)).ceil().clamp(2.0, 60.0);
    // One line goes up the left rail, out and back along each rung, and down the right rail.
    let climb = (1..rungs as u32)
        .map(|rung| f64::from(rung) / rungs)
        .flat_map(|share| [at(share, -half), at(share, half), at(share, -half)]);
    canvas.line(
        [at(0.0, -half)].into_iter().chain(climb).chain([at(1.0, -half)]),
        INK,
        size * 0.03,
        style,
    );
    canvas.line([at(0.0, half), at(1.0, half)], INK, size * 0.03, style);
}

fn snake(canvas: &mut Canvas, from: Point, to: Point, size: f64, style: &str) {
    let (length, at) = course(from, to);
    let waves = (length / (size * 1.6)).ceil().min(8.0);
    let points = 14 * waves as u32;
    let body = (0..=points)
        .map(|point| f64::from(point) / f64::from(points))
        .map(|share| at(share, size * 0.12 * (share * waves * TAU).sin()));
    canvas.line(body, VERMILION, size * 0.065, &format!(r#"stroke-linecap="round" {style}"#));
    canvas.dot(from, size * 0.11, VERMILION);
}

pub(super) fn plain(caption: &Caption, board: &Board, budget: &Budget) -> Result<String> {
    let fill = |square: u32| if square.is_multiple_of(2) { "#f4efe0" } else { UNUSED }.to_owned();
    Ok(Grid::of(board, budget)?.draw(caption, "The board", "", board, 1.0, fill).finish())
}

/// A value of `None` is infinite.
pub(super) fn heat_map(
    caption: &Caption,
    heading: &str,
    board: &Board,
    values: &[(u32, Option<Fraction>)],
    budget: &Budget,
) -> Result<String> {
    let grid = Grid::of(board, budget)?;
    let finite: Vec<(f64, &Fraction)> = values
        .iter()
        .filter_map(|(_, value)| value.as_ref())
        .map(|value| (value.to_f64().min(f64::MAX), value))
        .collect();
    let ends = finite
        .iter()
        .min_by(|a, b| a.0.total_cmp(&b.0))
        .zip(finite.iter().max_by(|a, b| a.0.total_cmp(&b.0)));
    let (least, span) = ends
        .map_or((0.0, 1.0), |(least, most)| (least.0, (most.0 - least.0).max(f64::MIN_POSITIVE)));
    let colour = |value: &Option<Fraction>| {
        value.as_ref().map_or(INFINITE.into(), |value| {
            shade(DARKEST * (value.to_f64().min(f64::MAX) - least) / span)
        })
    };
    let colours: BTreeMap<u32, String> =
        values.iter().map(|(square, value)| (*square, colour(value))).collect();

    let mut canvas = grid.draw(caption, heading, "exact; ", board, 0.7, |square| {
        colours.get(&square).map_or(UNUSED, String::as_str).into()
    });
    if let Some((least, most)) = ends {
        let label = |value: Fraction| match value.rounded(2) {
            long if long.len() > 14 => format!("{} digits", long.len() - 3),
            short => short,
        };
        let labels =
            [least.1.clone(), (least.1 + most.1) / Fraction::from(2), most.1.clone()].map(label);
        canvas.scale(
            (410.0, grid.legend() - 10.0),
            250.0,
            &(0..25).map(|step| shade(DARKEST * f64::from(step) / 24.0)).collect::<Vec<String>>(),
            &labels,
        );
    }
    let key = if finite.len() < values.len() {
        "white: no turn begins there; grey: infinite"
    } else {
        "white: no turn begins there"
    };
    canvas.text((535.0, grid.legend() + 36.0), 12.0, Anchor::Middle, GREY, key);
    Ok(canvas.finish())
}
