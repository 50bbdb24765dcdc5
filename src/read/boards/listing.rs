//! The description of a board that a text or a file gives.

use super::names::{End, Kind, Setting};
use crate::error::{Error, Result};
use crate::game::{Board, Colour, Effect, Face};
use crate::read::remark::Remarks;
use crate::read::text::{OnLine, unreadable};
use std::collections::BTreeMap;

/// A board before it is validated. The goal and the start may still be overridden.
#[derive(Clone, Debug, Default)]
pub struct Listing {
    pub goal: Option<u32>,
    pub last: Option<u32>,
    pub start: Option<u32>,
    pub jumps: Vec<ListedJump>,
    pub effects: Vec<ListedEffect>,
    /// The squares of each colour, with the line that lists them.
    pub colours: BTreeMap<Colour, (Vec<u32>, usize)>,
    pub holds: BTreeMap<u32, (Vec<Face>, usize)>,
    /// The conditions that the final board must meet, each with the line that it comes from.
    pub conditions: Vec<(Condition, usize)>,
    pub remarks: Remarks,
}

#[derive(Clone, Copy, Debug)]
pub struct ListedJump {
    pub from: u32,
    pub to: u32,
    pub line: usize,
}

#[derive(Clone, Copy, Debug)]
pub struct ListedEffect {
    pub square: u32,
    pub effect: Effect,
    pub line: usize,
}

/// A condition that the final board must meet, so that a number in the text can safely be ignored.
#[derive(Clone, Copy, Debug)]
pub enum Condition {
    /// The last square must be this number, which comes from a line such as `BOARD_SIZE = 64`.
    Goal(u32),
    /// This number must not be a square. It was taken for a year, as in `Board 3, made in 1987`.
    NoSquare(u32),
}

impl Listing {
    const DEFAULT_GOAL: u32 = 100;
    const DEFAULT_START: u32 = 0;

    pub fn not_empty(self) -> Result<Self> {
        if self.jumps.is_empty()
            && self.effects.is_empty()
            && self.colours.is_empty()
            && self.holds.is_empty()
            && self.goal.is_none()
        {
            return Err(unreadable!(
                "found no pair of squares, such as `4 -> 16`, and no line such as `goal 30`"
            ));
        }
        Ok(self)
    }

    pub fn set(&mut self, setting: Setting, value: u32, line: usize) -> Result<()> {
        match setting {
            Setting::Goal => set_once("goal", &mut self.goal, value),
            Setting::Last => set_once("last square", &mut self.last, value),
            Setting::Start => set_once("start", &mut self.start, value),
            Setting::Size => {
                self.conditions.push((Condition::Goal(value), line));
                Ok(())
            }
        }
    }

    /// Adds a jump by its two named ends. Returns an error if a snake goes up or a ladder goes down.
    pub fn push(&mut self, ends: [(End, u32); 2], kind: Option<Kind>, line: usize) -> Result<()> {
        let (from, to) = match ends.map(|(end, square)| (end.of(kind), square)) {
            [(End::From, from), (End::To, to)] | [(End::To, to), (End::From, from)] => (from, to),
            [(End::Top | End::Bottom, _), _] | [_, (End::Top | End::Bottom, _)] => {
                return Err(kindless_top());
            }
            [(_, first), (_, second)] => {
                return Err(unreadable!(
                    "{first} and {second} are named as the same end of a jump; call them `from` and `to`"
                ));
            }
        };
        match kind {
            Some(Kind::Snake) if from < to => {
                Err(unreadable!("the snake {from} -> {to} climbs; write a snake's head first"))
            }
            Some(Kind::Ladder) if from > to => {
                Err(unreadable!("the ladder {from} -> {to} descends; write a ladder's foot first"))
            }
            _ => {
                self.jumps.push(ListedJump { from, to, line });
                Ok(())
            }
        }
    }

    pub fn add_colour(&mut self, name: &str, squares: Vec<u32>, line: usize) -> Result<()> {
        let colour = name.parse()?;
        match self.colours.insert(colour, (squares, line)) {
            Some(_) => Err(unreadable!("the colour {colour} is given twice; keep one list")),
            None => Ok(()),
        }
    }

    pub fn add_hold(&mut self, square: u32, faces: Vec<Face>, line: usize) -> Result<()> {
        match self.holds.insert(square, (faces, line)) {
            Some(_) => Err(unreadable!("square {square} has two holds; keep one list")),
            None => Ok(()),
        }
    }

    pub fn board(&self) -> Result<Board> {
        let goal = self.goal.unwrap_or(Self::DEFAULT_GOAL);
        let start = self.start.unwrap_or(Self::DEFAULT_START);
        let last = self.last.unwrap_or(goal);
        if self.goal.is_none() && last != goal {
            return Err(unreadable!(
                "the last square is given as {last}, but the goal is not; add a line `goal N` with the square that wins, which is {last} unless the board runs on beyond it"
            ));
        }
        for &(condition, line) in &self.conditions {
            condition.check(last).on_line(line)?;
        }

        let mut board = Board::new(goal, [])?.with_last(last)?.with_start(start)?;
        for jump in &self.jumps {
            board.add(jump.from, jump.to).on_line(jump.line)?;
        }
        for listed in &self.effects {
            board.add_effect(listed.square, listed.effect).on_line(listed.line)?;
        }
        for (&colour, (squares, line)) in &self.colours {
            board.set_colour(colour, squares.iter().copied()).on_line(*line)?;
        }
        for (&square, (faces, line)) in &self.holds {
            board.set_hold(square, faces.clone()).on_line(*line)?;
        }
        Ok(board)
    }
}

fn kindless_top() -> Error {
    unreadable!(
        "top and bottom do not say where a jump begins; say snake or ladder beside them, or call them `from` and `to`"
    )
}

pub fn no_partner(square: u32) -> Error {
    unreadable!("{square} has no partner; write a jump like 21 -> 3")
}

fn set_once(name: &str, slot: &mut Option<u32>, value: u32) -> Result<()> {
    match *slot.get_or_insert(value) {
        earlier if earlier == value => Ok(()),
        earlier => Err(unreadable!("the {name} is given twice, as {earlier} and as {value}")),
    }
}

impl Condition {
    fn check(self, last: u32) -> Result<()> {
        match self {
            Self::Goal(size) if size != last => Err(unreadable!(
                "{size} could be the goal, or a side of the board, but the last square is {last}; set `goal` to the last square, and remove this line unless it agrees"
            )),
            Self::NoSquare(year) if year <= last => Err(unreadable!(
                "{year} could be a year or a square; write a jump like 21 -> 3, or begin the line with `# `"
            )),
            _ => Ok(()),
        }
    }
}
