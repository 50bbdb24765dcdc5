//! What a report is asked for.

use crate::chain::Chain;
use crate::contest::{MatchRules, check_players};
use crate::error::{Error, Result, in_range};
use crate::game::Game;
use crate::named::named;
use crate::number::check_places;
use crate::work::Budget;

/// A part of a [`Report`](super::Report). `docs/formats.md` lists the fields of each.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Section {
    /// The board and rules, which are always there.
    Game,
    /// One player's chance of finishing, mean, spread and shortest game.
    Length,
    /// One player's pmf, modes and quantiles.
    Distribution,
    /// Figures for each square, or for each state of a chain.
    Squares,
    /// Each seat's chance, and the length of the race.
    Race,
    /// The chances in a match.
    Match,
    /// Seeded games beside the exact values.
    Simulation,
    /// How often each jump is taken, and the mean without it.
    Jumps,
    /// The best die, the worst new ladder, the best new snake and the fairest head start. It is there only if named.
    WhatIf,
}

named!(Section, "section", "game, length, distribution, squares, race, match, simulation, jumps or what_if",
    Game "game", Length "length", Distribution "distribution", Squares "squares", Race "race", Match "match", Simulation "simulation", Jumps "jumps", WhatIf "what_if");

#[derive(Clone, Debug)]
pub(super) enum Subject {
    Game(Game),
    Chain(Chain<String>),
}

impl Subject {
    pub fn title(&self) -> String {
        match self {
            Self::Game(game) => game
                .name()
                .map_or("Snakes and Ladders".into(), |name| format!("Snakes and Ladders: {name}")),
            Self::Chain(_) => "An absorbing Markov chain".into(),
        }
    }
}

#[derive(Clone, Debug)]
pub(super) struct Request {
    pub subject: Subject,
    pub players: usize,
    /// Empty if all begin on the start.
    pub squares: Vec<u32>,
    pub contest: Option<MatchRules>,
    /// The number of games, and the seed.
    pub simulation: Option<(u64, u64)>,
    pub turns: u64,
    pub digits: usize,
    pub exact: bool,
    pub only: Option<Vec<Section>>,
    pub source: Option<String>,
    pub budget: Budget,
}

impl Request {
    pub const PLAYERS: usize = 2;
    pub const TURNS: u64 = 100;
    pub const DIGITS: usize = 12;

    pub fn new(subject: Subject) -> Self {
        let (players, turns, digits, budget) =
            (Self::PLAYERS, Self::TURNS, Self::DIGITS, Budget::new());
        Self {
            subject,
            players,
            squares: Vec::new(),
            contest: None,
            simulation: None,
            turns,
            digits,
            exact: false,
            only: None,
            source: None,
            budget,
        }
    }

    pub fn wants(&self, section: Section) -> bool {
        self.only.as_ref().map_or(section != Section::WhatIf, |only| only.contains(&section))
    }

    pub fn check(&self) -> Result<()> {
        check_places(self.digits)?;
        match &self.subject {
            Subject::Game(game) => self.check_game(game),
            Subject::Chain(_) => self.check_chain(),
        }
    }

    fn names(&self, section: Section) -> bool {
        self.only.is_some() && self.wants(section)
    }

    fn check_chain(&self) -> Result<()> {
        use Section::{Jumps, Match, Race, Simulation, WhatIf};
        match [Race, Match, Simulation, Jumps, WhatIf].into_iter().find(|&s| self.names(s)) {
            None => Ok(()),
            Some(section) => Err(Error::Unknown {
                what: "section of a chain",
                found: section.to_string(),
                expected: "length, distribution or squares",
            }),
        }
    }

    fn check_game(&self, game: &Game) -> Result<()> {
        check_players(self.players)?;
        game.check_squares(&self.squares)?;
        if self.names(Section::Match) && self.contest.is_none() {
            return Err(Error::Undefined("the match section needs a number of games (--best-of)"));
        } else if self.names(Section::Simulation) && self.simulation.is_none() {
            return Err(Error::Undefined(
                "the simulation section needs a number of games (--games)",
            ));
        } else if self.wants(Section::Match) && self.contest.is_some() {
            in_range("the number of players in a match", self.players, 2, 2)?;
        }
        self.simulation.map_or(Ok(()), |(games, _)| {
            in_range("the number of simulated games", games, 1, u64::MAX)
        })
    }

    /// Each seat's square.
    pub fn seats(&self, game: &Game) -> Vec<u32> {
        if self.squares.is_empty() {
            vec![game.board().start(); self.players]
        } else {
            self.squares.clone()
        }
    }

    /// The chain of the first seat's player.
    pub fn chain(&self, game: &Game) -> Result<Chain<u32>> {
        Ok(game.chain_from(self.seats(game)[0])?.with_budget(&self.budget))
    }

    /// The value, or `None` with a note under `path` if it is past the work limit, which is an
    /// error if every figure was demanded.
    pub fn afford<T>(
        &self,
        path: &str,
        result: Result<T>,
        notes: &mut Vec<(String, String)>,
    ) -> Result<Option<T>> {
        match result {
            Err(refusal @ (Error::TooCostly { .. } | Error::Undecided { .. })) if !self.exact => {
                notes.push((path.into(), refusal.to_string()));
                Ok(None)
            }
            other => other.map(Some),
        }
    }
}
