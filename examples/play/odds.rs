//! Each side's true chance from the present position.

use std::collections::HashMap;

use ladderchain::{Budget, Figure, Fraction, Game, Length, Race, Result};

pub struct Odds {
    game: Game,
    equal_turns: bool,
    lengths: HashMap<u32, Length>,
}

impl Odds {
    pub fn new(game: &Game, equal_turns: bool) -> Self {
        Self { game: game.clone(), equal_turns, lengths: HashMap::new() }
    }

    pub fn line(&mut self, squares: &[u32], next: usize) -> String {
        let percents = self.chances([squares[0], squares[1]], next).and_then(|chances| {
            chances.iter().map(|chance| chance.percent(1)).collect::<Result<Vec<String>>>()
        });
        match percents.as_deref() {
            Ok([red, blue, draw]) if self.equal_turns => {
                format!("Red {red:>4}% Blue {blue:>4}% draw {draw}%")
            }
            Ok([red, blue, _]) => format!("Red {red:>4}% Blue {blue:>4}%"),
            _ => "(chances too slow to compute)".into(),
        }
    }

    /// Red's chance, Blue's and a draw's, when seat `next` is about to begin a turn.
    fn chances(&mut self, squares: [u32; 2], next: usize) -> Result<[Figure; 3]> {
        let (no, yes) = (Fraction::from(0), Fraction::from(1));
        let settled = match squares.map(|square| square == self.game.board().goal()) {
            [true, true] => [no.clone(), no, yes],
            [false, true] => [no.clone(), yes, no],
            [true, false] => {
                let draw = if self.equal_turns && next == 1 {
                    self.length(squares[1])?.pmf(1)?
                } else {
                    no.clone()
                };
                [yes - &draw, no, draw]
            }
            [false, false] => {
                // If Blue is next, Red has had its turn of this round, as if it sat this round out.
                let race = Race::new([
                    self.length(squares[0])?.delayed(next as u64)?,
                    self.length(squares[1])?,
                ])?;
                let sides = if self.equal_turns { race.outright() } else { race.wins() };
                return Ok([sides[0].clone(), sides[1].clone(), race.tie()]);
            }
        };
        Ok(settled.map(Figure::from))
    }

    fn length(&mut self, square: u32) -> Result<Length> {
        // On a large board each length is large too, so only the latest few are kept.
        if self.lengths.len() as u64 * u64::from(self.game.board().goal()) > 100_000 {
            self.lengths.clear();
        }
        if !self.lengths.contains_key(&square) {
            self.lengths.insert(
                square,
                self.game
                    .chain_from(square)?
                    .length()
                    .with_budget(&Budget::new().with_limit(500_000_000)),
            );
        }
        Ok(self.lengths[&square].clone())
    }
}
