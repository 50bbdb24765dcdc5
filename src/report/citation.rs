//! A result as one sentence that can be quoted, with a BibTeX entry for the software.

use std::fmt;

use super::GENERATOR;
use crate::error::Result;
use crate::game::Game;

/// One result with everything needed to reproduce it: the board, the rules, the value and this crate's version.
///
/// It is displayed as the sentence, an empty line and the BibTeX entry.
///
/// ```
/// use ladderchain::{Board, Citation, EndRule, Game, Rules};
///
/// let game = Game::new(Board::new(6, [])?, Rules::new(EndRule::Stay))?;
/// let citation = Citation::of_first_player(&game, 2, 4)?;
/// assert!(citation.sentence().contains("the first of 2 players wins with probability 0.5455"));
/// assert!(citation.bibtex().starts_with("@misc{ladderchain,"));
/// # Ok::<(), ladderchain::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Citation {
    sentence: String,
}

impl Citation {
    /// Cites the probability that the first of several players wins, to this many decimal places.
    ///
    /// # Errors
    /// Returns the errors of [`Game::race`] and [`Figure::decimal`](crate::Figure::decimal).
    pub fn of_first_player(game: &Game, players: usize, places: usize) -> Result<Self> {
        let probability = game.race(players)?.wins()[0].decimal(places)?;
        let who = match players {
            1 => "one player alone finishes".into(),
            _ => format!("the first of {players} players wins"),
        };
        Ok(Self::of(game, &format!("{who} with probability {probability}"), places))
    }

    /// Cites the expected number of turns that one player needs, to this many decimal places. If the game may never
    /// end, that number is infinite, and the probability of finishing is cited in its place.
    ///
    /// # Errors
    /// Returns the errors of [`Game::length`] and [`Figure::decimal`](crate::Figure::decimal).
    pub fn of_mean(game: &Game, places: usize) -> Result<Self> {
        let length = game.length()?;
        if !length.surely_ends()? {
            let finish = length.finish_chance()?.decimal(places)?;
            let result = format!(
                "the mean length is infinite, and one player alone finishes with probability {finish}"
            );
            return Ok(Self::of(game, &result, places));
        }
        let mean = length.mean()?.decimal(places)?;
        Ok(Self::of(game, &format!("one player alone needs {mean} turns on average"), places))
    }

    fn of(game: &Game, result: &str, places: usize) -> Self {
        let board = game.board().to_string().trim_end().replace('\n', "; ");
        let rules = game.rules();
        let rounding = super::words::counted(places, "decimal place");
        let sentence = format!(
            "In Snakes and Ladders on the board ({board}) under the rules ({rules}), {result}, \
             as computed by {GENERATOR} and correctly rounded to {rounding}."
        );
        Self { sentence }
    }

    /// The sentence, as plain text.
    pub fn sentence(&self) -> &str {
        &self.sentence
    }

    /// A BibTeX entry for this version of the software, with the key `ladderchain`.
    pub fn bibtex(&self) -> &'static str {
        concat!(
            "@misc{ladderchain,\n",
            "  author = {{The ladderchain developers}},\n",
            "  title = {{ladderchain}: exact {Markov}-chain analysis of {Snakes and Ladders}},\n",
            "  note = {Software, version ",
            env!("CARGO_PKG_VERSION"),
            "}\n}"
        )
    }
}

impl fmt::Display for Citation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}\n\n{}", self.sentence, self.bibtex())
    }
}
