//! The geometry of a board's picture, for programs that show a board themselves.

use std::collections::BTreeMap;

use serde::Serialize;

use super::board::{Layout, check_squares};
use super::canvas::{Canvas, point};
use super::colours::named;
use crate::error::Result;
use crate::game::Board;

/// The positions of a board's squares and the shapes of its jumps, as a [`Report`](crate::Report) draws them.
///
/// Coordinates are measured from the top left corner of the grid, and `y` grows downward.
///
/// ```
/// use ladderchain::{Board, BoardDrawing};
///
/// let drawing = BoardDrawing::of(&Board::family())?;
/// // Square 100 is at the top left, and square 0 has a row of its own under square 1.
/// assert_eq!((drawing.columns, drawing.rows), (10, 11));
/// assert_eq!((drawing.squares[100].column, drawing.squares[100].row), (0, 0));
/// assert!(drawing.jumps[0].svg.starts_with("<polyline"));
/// # Ok::<(), ladderchain::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct BoardDrawing {
    /// The number of columns of the grid.
    pub columns: u32,
    /// The number of rows of the grid.
    pub rows: u32,
    /// The length of a square's side.
    pub side: f64,
    /// Every square, from square 0 to the last.
    pub squares: Vec<DrawnSquare>,
    /// Every snake and ladder, in the order of the squares on which they begin.
    pub jumps: Vec<DrawnJump>,
    /// A pale shade, such as `#f58a80`, for the name of each of the board's colours.
    pub colours: BTreeMap<String, &'static str>,
}

/// The position of one square in a [`BoardDrawing`].
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct DrawnSquare {
    /// The column, counted from 0 at the left.
    pub column: u32,
    /// The row, counted from 0 at the top.
    pub row: u32,
    /// The coordinates `[x, y]` at which jumps and pieces meet the square.
    pub anchor: [f64; 2],
}

/// One snake or ladder in a [`BoardDrawing`].
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct DrawnJump {
    /// The square on which the jump begins.
    pub from: u32,
    /// The square on which the jump ends.
    pub to: u32,
    /// The SVG elements that draw the jump. They contain no text from a user.
    pub svg: String,
}

impl BoardDrawing {
    /// Lays out a board, in time proportional to its size.
    ///
    /// # Errors
    /// Returns [`Error::OutOfRange`](crate::Error::OutOfRange) for a board of more than 50,000 squares.
    pub fn of(board: &Board) -> Result<Self> {
        const SIDE: f64 = 60.0;
        check_squares(board)?;
        let layout = Layout::at(board, point(0.0, 0.0), SIDE);
        let square = |square: u32| {
            let (column, row) = layout.cell(square);
            let anchor = layout.anchor(square);
            DrawnSquare { column, row, anchor: [anchor.x, anchor.y] }
        };
        let jump = |(from, to): (u32, u32)| {
            let mut canvas = Canvas::default();
            layout.draw_jump(&mut canvas, (from, to), "");
            DrawnJump { from, to, svg: canvas.markup() }
        };
        let mut colours = BTreeMap::new();
        for (index, (colour, _)) in board.colours().enumerate() {
            colours.insert(colour.name().to_owned(), named(colour.name(), index));
        }
        Ok(Self {
            columns: board.columns(),
            rows: square(0).row + 1,
            side: SIDE,
            squares: (0..=board.last()).map(square).collect(),
            jumps: board.jumps().map(jump).collect(),
            colours,
        })
    }
}
