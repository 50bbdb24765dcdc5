//! The board and the latest turns. Into a pipe, the board is drawn once and the turns follow.

use std::collections::{BTreeSet, VecDeque};
use std::io::IsTerminal;

use crossterm::style::Stylize;
use crossterm::{cursor, terminal};
use ladderchain::Board;

use crate::common::{Outcome, print};

pub const NAMES: [&str; 2] = ["Red", "Blue"];
/// With the heading and the prompt, these fit a terminal of 80 by 24.
const WIDTH: usize = 80;
const ROWS: u32 = 12;
const LINES: usize = 7;

pub struct Screen {
    board: Board,
    heading: String,
    latest: VecDeque<String>,
    on_terminal: bool,
    drawn: bool,
}

impl Screen {
    pub fn new(board: &Board, heading: String) -> Self {
        Self {
            board: board.clone(),
            heading,
            latest: VecDeque::new(),
            on_terminal: std::io::stdout().is_terminal(),
            drawn: false,
        }
    }

    pub fn log(&mut self, line: String) -> Outcome {
        print(&format!("{line}\n"))?;
        self.latest.push_back(line + "\n");
        if self.latest.len() > LINES {
            self.latest.pop_front();
        }
        Ok(())
    }

    pub fn draw(&mut self, squares: &[u32], prompt: &str) -> Outcome {
        let page = format!("{}\n{}", self.heading, self.grid(squares));
        if self.on_terminal {
            let latest: String = self.latest.iter().map(String::as_str).collect();
            let prompt = if prompt.is_empty() { String::new() } else { format!("{prompt}\n") };
            print(&format!(
                "{}{}{page}\n{latest}{prompt}",
                cursor::MoveTo(0, 0),
                terminal::Clear(terminal::ClearType::FromCursorDown)
            ))
        } else if std::mem::replace(&mut self.drawn, true) {
            Ok(())
        } else {
            print(&page)
        }
    }

    /// The rows run back and forth from the bottom left. Of a tall board, those near a piece are shown.
    fn grid(&self, squares: &[u32]) -> String {
        let digits = self.board.goal().to_string().len();
        let columns = (WIDTH / (2 * digits + 2)).min(10) as u32;
        let rows = self.board.goal().div_ceil(columns);
        let near = |square: &u32| {
            (square.saturating_sub(1) / columns).saturating_sub(1)
                ..rows.min(square.saturating_sub(1) / columns + ROWS / 2 - 1)
        };
        let shown: BTreeSet<u32> = if rows <= ROWS {
            (0..rows).collect()
        } else {
            squares.iter().flat_map(near).collect()
        };
        let line = |&row: &u32| {
            let square = |column: u32| {
                row * columns + if row % 2 == 0 { column + 1 } else { columns - column }
            };
            (0..columns)
                .map(|column| self.cell(square(column), squares, digits))
                .collect::<String>()
                .trim_end()
                .to_owned()
                + "\n"
        };
        shown.iter().rev().map(line).collect::<String>()
            + self.cell(0, squares, digits).trim_end()
            + "    R Red, B Blue, ^ ladder to, v snake to\n"
    }

    fn cell(&self, square: u32, squares: &[u32], digits: usize) -> String {
        if square > self.board.goal() {
            return " ".repeat(2 * digits + 2);
        }
        let pieces = [("R", "R".white().on_red()), ("B", "B".white().on_blue())]
            .into_iter()
            .zip(squares)
            .filter(|&(_, &on)| on == square);
        let pieces: Vec<String> = pieces
            .map(
                |((plain, coloured), _)| {
                    if self.on_terminal { coloured.bold().to_string() } else { plain.into() }
                },
            )
            .collect();
        let jump = self
            .board
            .jump(square)
            .filter(|_| pieces.is_empty())
            .map(|to| format!("{}{to}", if to > square { '^' } else { 'v' }))
            .unwrap_or_default();
        format!(
            "{square:>digits$}{}{jump}{}",
            pieces.concat(),
            " ".repeat(digits + 2 - pieces.len() - jump.len())
        )
    }
}
