//! Draws the board and the latest turns. If the output is not a terminal, the board is drawn once and the turns follow.

use std::collections::{BTreeSet, VecDeque};
use std::io::IsTerminal;

use crossterm::style::Stylize;
use crossterm::{cursor, terminal};
use ladderchain::Board;

use crate::common::{Outcome, print};

pub const NAMES: [&str; 2] = ["Red", "Blue"];
/// These sizes let the board and the log, with the heading and the prompt, fit a terminal of 80 by 24.
const WIDTH: usize = 80;
const ROWS: u32 = 12;
const LINES: usize = 7;
const MOST_COLUMNS: usize = 10;

pub struct Screen {
    board: Board,
    heading: String,
    latest: VecDeque<String>,
    on_terminal: bool,
    is_drawn: bool,
}

impl Screen {
    pub fn new(board: &Board, heading: String) -> Self {
        Self {
            board: board.clone(),
            heading,
            latest: VecDeque::new(),
            on_terminal: std::io::stdout().is_terminal(),
            is_drawn: false,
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
            let home = cursor::MoveTo(0, 0);
            let clear = terminal::Clear(terminal::ClearType::FromCursorDown);
            let latest: String = self.latest.iter().map(String::as_str).collect();
            print(&format!("{home}{clear}{page}\n{latest}{prompt}"))?;
        } else if !self.is_drawn {
            print(&page)?;
        }
        self.is_drawn = true;
        Ok(())
    }

    fn digits(&self) -> usize {
        self.board.last().to_string().len()
    }

    /// The width of a cell: the square's number, a jump's symbol and destination, and a space.
    fn cell_width(&self) -> usize {
        2 * self.digits() + 2
    }

    /// The board as text, with its legend. The rows run back and forth from the bottom left.
    fn grid(&self, squares: &[u32]) -> String {
        let columns = (WIDTH / self.cell_width()).min(MOST_COLUMNS) as u32;
        let mut grid = String::new();
        for row in self.shown_rows(squares, columns).into_iter().rev() {
            let mut cells: Vec<String> =
                (1..=columns).map(|along| self.cell(row * columns + along, squares)).collect();
            if row % 2 == 1 {
                cells.reverse();
            }
            grid += cells.concat().trim_end();
            grid += "\n";
        }
        grid += self.cell(0, squares).trim_end();
        grid += "    R Red, B Blue, ^ ladder to, v snake to";
        if self.board.miss_squares().next().is_some() || self.board.again_squares().next().is_some()
        {
            grid += ", m miss, a again";
        }
        if self.board.holds().len() > 0 {
            grid += ", h hold";
        }
        grid + "\n"
    }

    /// The rows to draw. On a tall board, these are only each piece's row, one row behind it and a few ahead.
    fn shown_rows(&self, squares: &[u32], columns: u32) -> BTreeSet<u32> {
        const ROWS_PER_PIECE: u32 = ROWS / 2;
        let rows = self.board.last().div_ceil(columns);
        if rows <= ROWS {
            return (0..rows).collect();
        }
        let mut shown = BTreeSet::new();
        for square in squares {
            let own = square.saturating_sub(1) / columns;
            shown.extend(own.saturating_sub(1)..rows.min(own + ROWS_PER_PIECE - 1));
        }
        shown
    }

    /// The text of one square: its number, followed by its pieces or else by its jump, effect or colour.
    fn cell(&self, square: u32, squares: &[u32]) -> String {
        if square > self.board.last() {
            return " ".repeat(self.cell_width());
        }
        let digits = self.digits();
        let room = self.cell_width() - digits;
        let seats: Vec<usize> =
            (0..squares.len()).filter(|&seat| squares[seat] == square).collect();
        if !seats.is_empty() {
            let pieces: String = seats.iter().map(|&seat| self.piece(seat)).collect();
            return format!("{square:>digits$}{pieces}{}", " ".repeat(room - seats.len()));
        }
        let jump = match self.board.jump(square) {
            Some(to) if to > square => format!("^{to}"),
            Some(to) => format!("v{to}"),
            None if square == self.board.goal() && square < self.board.last() => "*".into(),
            None if self.board.miss_squares().any(|(miss, _)| miss == square) => "m".into(),
            None if self.board.again_squares().any(|again| again == square) => "a".into(),
            None if self.board.holds().any(|(held, _)| held == square) => "h".into(),
            None => self.colour_of(square).chars().take(room - 1).collect(),
        };
        format!("{square:>digits$}{jump:room$}")
    }

    fn colour_of(&self, square: u32) -> String {
        let mut colours =
            self.board.colours().filter(|(_, squares)| squares.binary_search(&square).is_ok());
        colours.next().map_or(String::new(), |(colour, _)| colour.to_string())
    }

    fn piece(&self, seat: usize) -> String {
        let initial = &NAMES[seat][..1];
        if !self.on_terminal {
            return initial.into();
        }
        let coloured = if seat == 0 { initial.on_red() } else { initial.on_blue() };
        coloured.white().bold().to_string()
    }
}
