//! The board with its snakes and ladders.

use std::collections::BTreeMap;

use super::canvas::{Anchor, Canvas, Caption, MARGIN, Point, TOP, WIDTH, point};
use super::colours::{INK, WHITE, named};
use super::course::Course;
use crate::budget::{Budget, Meter};
use crate::error::{Result, in_range};
use crate::game::{Board, Effect};

/// Returns an error if the board is too large to draw.
pub fn check_size(board: &Board, budget: &Budget) -> Result<()> {
    /// The memory for one square's SVG text, counting the copies in the picture and in the page.
    const SQUARE_BYTES: u64 = 5_000;
    check_squares(board)?;
    Meter::new(budget, "a picture of the board").room_for(SQUARE_BYTES * u64::from(board.last()))
}

pub(super) fn check_squares(board: &Board) -> Result<()> {
    /// A browser cannot show more squares than this, and a reader could not tell them apart.
    const MOST_SQUARES: u64 = 50_000;
    in_range("the squares in a picture", board.last(), 1, MOST_SQUARES)
}

pub fn plain(caption: &Caption, board: &Board) -> String {
    const CREAM: &str = "#f4efe0";
    let layout = Layout::of(board);
    let mut canvas = Canvas::new(caption, "The board", &[], layout.page_height());
    layout.draw(&mut canvas, 1.0, &|square| if square.is_multiple_of(2) { CREAM } else { WHITE });
    canvas.finish()
}

/// The positions of the squares, which run back and forth from square 1 at the bottom left. Square 0 lies under square
/// 1.
pub(super) struct Layout<'a> {
    board: &'a Board,
    columns: u32,
    rows: u32,
    side: f64,
    /// The top left corner of the grid.
    origin: Point,
}

impl<'a> Layout<'a> {
    pub fn of(board: &'a Board) -> Self {
        /// The greatest side of a square, which leaves room for the legend beside square 0.
        const LARGEST_SIDE: f64 = 136.0;
        let side = ((WIDTH - 2.0 * MARGIN) / f64::from(board.columns())).min(LARGEST_SIDE);
        Self::at(board, point(MARGIN, TOP), side)
    }

    pub fn at(board: &'a Board, origin: Point, side: f64) -> Self {
        let columns = board.columns();
        Self { board, columns, rows: board.last().div_ceil(columns), side, origin }
    }

    /// The column and the row of a square, counted from the top left.
    pub fn cell(&self, square: u32) -> (u32, u32) {
        if square == 0 {
            return (0, self.rows);
        }
        let (row, column) = Board::cell(square, self.columns);
        (column, self.rows - 1 - row)
    }

    pub fn page_height(&self) -> f64 {
        const LEGEND_HEIGHT: f64 = 80.0;
        self.top_left(0).y + self.side.max(LEGEND_HEIGHT) + MARGIN
    }

    /// The `y` coordinate of the legend's first line, which lies beside square 0.
    pub fn legend_y(&self) -> f64 {
        self.top_left(0).y + 24.0
    }

    fn top_left(&self, square: u32) -> Point {
        let (column, row) = self.cell(square);
        self.origin.moved(self.side * f64::from(column), self.side * f64::from(row))
    }

    /// Where a jump meets a square: a little below the middle, clear of the number.
    pub fn anchor(&self, square: u32) -> Point {
        self.top_left(square).moved(self.side * 0.5, self.side * 0.6)
    }

    pub fn draw<'c>(&self, canvas: &mut Canvas, jump_opacity: f64, fill: &dyn Fn(u32) -> &'c str) {
        self.draw_squares(canvas, fill);
        self.draw_colours(canvas);
        self.draw_jumps(canvas, jump_opacity);
        self.draw_effects(canvas);
        self.draw_numbers(canvas, fill);
        self.draw_legend(canvas);
    }

    /// Adds a `text` that appears when the pointer rests on a square.
    pub fn draw_tip(&self, canvas: &mut Canvas, square: u32, text: &str) {
        canvas.tip(self.top_left(square), self.side, self.side, text);
    }

    /// Writes a few letters in the middle of a square, over any jump.
    pub fn mark(&self, canvas: &mut Canvas, square: u32, text: &str) {
        let size = (self.side * 0.36).min(self.side * 1.6 / text.chars().count() as f64);
        let style = format!(
            r#"fill="{INK}" stroke="{WHITE}" stroke-width="{:.1}" paint-order="stroke" font-weight="bold""#,
            size / 5.0
        );
        canvas.styled_text(
            self.anchor(square).moved(0.0, size * 0.3),
            size,
            Anchor::Middle,
            &style,
            text,
        );
    }

    fn draw_squares<'c>(&self, canvas: &mut Canvas, fill: &dyn Fn(u32) -> &'c str) {
        const BORDER: &str = "#c8c8c8";
        let gap = (self.side / 40.0).min(1.5);
        for square in 0..=self.board.last() {
            let corner = self.top_left(square);
            canvas.rect(corner, self.side, self.side, BORDER);
            canvas.rect(
                corner.moved(gap / 2.0, gap / 2.0),
                self.side - gap,
                self.side - gap,
                fill(square),
            );
        }
    }

    /// Marks each coloured square with a dot in its corner. The dot bears the colour's initial, so that it can be read
    /// in greyscale too.
    fn draw_colours(&self, canvas: &mut Canvas) {
        for (index, (colour, squares)) in self.board.colours().enumerate() {
            let letter: String = colour.name().chars().take(1).collect();
            for &square in squares {
                let at = self.top_left(square).moved(self.side * 0.8, self.side * 0.22);
                canvas.dot(at, self.side * 0.15, named(colour.name(), index));
                canvas.text(
                    at.moved(0.0, self.side * 0.07),
                    self.side * 0.22,
                    Anchor::Middle,
                    INK,
                    &letter,
                );
            }
        }
    }

    fn draw_jumps(&self, canvas: &mut Canvas, opacity: f64) {
        /// On a board with more jumps than this, the jumps are drawn fainter.
        const CROWDED: f64 = 40.0;
        let fading = (CROWDED / self.board.jumps().len() as f64).powf(0.4).min(1.0);
        let style = format!(r#"opacity="{:.2}""#, opacity * fading);
        for jump in self.board.jumps() {
            self.draw_jump(canvas, jump, &style);
        }
    }

    pub fn draw_jump(&self, canvas: &mut Canvas, (from, to): (u32, u32), style: &str) {
        let size = self.side.clamp(14.0, 80.0);
        let course = Course { from: self.anchor(from), to: self.anchor(to) };
        if from < to {
            course.draw_ladder(canvas, size, style);
        } else {
            course.draw_snake(canvas, size, style);
        }
    }

    fn draw_effects(&self, canvas: &mut Canvas) {
        let size = (self.side * 0.24).clamp(6.0, 14.0);
        let style = format!(
            r#"fill="{INK}" stroke="{WHITE}" stroke-width="{:.1}" paint-order="stroke" font-style="italic""#,
            size / 4.0
        );
        let words = |effect: Effect| match effect {
            Effect::Miss { turns } => format!("miss {turns}"),
            Effect::Again => "again".into(),
        };
        let mut marks = BTreeMap::new();
        for (square, effect) in self.board.effects() {
            marks.insert(square, words(effect));
        }
        for (square, _) in self.board.holds() {
            marks.entry(square).and_modify(|words| *words += ", hold").or_insert("hold".into());
        }
        if self.board.has_squares_beyond_goal() {
            marks.insert(self.board.goal(), "goal".into());
        }
        for (square, words) in marks {
            let at = self.top_left(square).moved(self.side * 0.5, self.side * 0.9);
            canvas.styled_text(at, size, Anchor::Middle, &style, &words);
        }
    }

    fn draw_numbers<'c>(&self, canvas: &mut Canvas, fill: &dyn Fn(u32) -> &'c str) {
        /// If a square's side is less than this, only the multiples of a power of ten are numbered.
        const ROOMY_SIDE: f64 = 19.0;
        let last = self.board.last();
        let every =
            if self.side >= ROOMY_SIDE { 1 } else { 10_usize.pow((last / 40).max(10).ilog10()) };
        let size = (self.side * 0.36).clamp(7.5, 14.0);
        for square in (0..=last).step_by(every) {
            // A halo in the square's own colour keeps the number clear of any jump.
            let halo = format!(
                r#"fill="{INK}" stroke="{}" stroke-width="{:.1}" paint-order="stroke""#,
                fill(square),
                size / 4.0
            );
            let at = self.top_left(square).moved(size * 0.25, size * 1.1);
            canvas.styled_text(at, size, Anchor::Start, &halo, &square.to_string());
        }
    }

    fn draw_legend(&self, canvas: &mut Canvas) {
        const SIZE: f64 = 50.0;
        let y = self.legend_y();
        Course { from: point(170.0, y), to: point(215.0, y) }.draw_ladder(canvas, SIZE, "");
        canvas.label(point(223.0, y + 4.0), Anchor::Start, "ladder");
        let y = y + 24.0;
        Course { from: point(172.0, y), to: point(215.0, y) }.draw_snake(canvas, SIZE, "");
        canvas.label(point(223.0, y + 4.0), Anchor::Start, "snake, from its head");
    }
}
