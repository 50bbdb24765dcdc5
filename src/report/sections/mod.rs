//! The sections of a report. To add one, write its file, and name it in the two lists below.

mod classes;
mod distribution;
mod duel;
mod formula;
mod jumps;
mod length;
mod matches;
mod matrices;
mod mixing;
mod optimum;
mod passage;
mod power;
mod race;
mod removal;
mod rewards;
mod simulation;
mod squares;
mod starts;
mod story;
mod strategy;
mod subject;
mod trace;
mod what_if;

pub use formula::needs_p;
pub use subject::{idle_holds, title};

use std::fmt;
use std::str::FromStr;
use std::sync::LazyLock;

use super::declaration::{Declarations, Shown};
use super::setting::Setting;
use crate::error::{Error, Result, alternatives};
use crate::number::excerpt;

macro_rules! sections {
    ($($(#[doc = $doc:literal])* $Variant:ident $name:literal $file:ident,)*) => {
        /// A part of a [`Report`](crate::Report). It prints and parses as its name in snake case, such as `what_if`.
        ///
        /// ```
        /// # use ladderchain::*;
        /// // From every square, one face in six wins.
        /// let game = Game::new(Board::new(6, [])?, Rules::new(EndRule::Stay))?;
        /// let text = Report::of_game(&game).only([Section::Race]).render(Format::Text)?;
        /// assert!(text.contains("exact, 6/11") && !text.contains("variance"));
        /// # Ok::<(), Error>(())
        /// ```
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum Section {
            $($(#[doc = $doc])* $Variant,)*
        }

        impl Section {
            /// Every section, in the order in which reports show them.
            pub const ALL: &[Self] = &[$(Self::$Variant),*];

            /// What the section contains, in a sentence or two.
            pub fn description(self) -> &'static str {
                match self { $(Self::$Variant => concat!($($doc),*).trim_start()),* }
            }

            pub(super) fn name(self) -> &'static str {
                match self { $(Self::$Variant => $name),* }
            }

            pub(super) fn declarations(self) -> &'static Declarations {
                match self { $(Self::$Variant => &$file::SECTION),* }
            }
        }
    };
}

sections! {
    /// The description of the game or the chain, which every report has.
    Game "game" subject,
    /// The mean and the absorption probabilities as formulas, where probabilities depend on `p`.
    Formula "formula" formula,
    /// The optimal value of a Markov decision process.
    Optimum "optimum" optimum,
    /// One player's probability of finishing, the mean and variance of the number of turns, and a shortest game.
    Length "length" length,
    /// The optimal choice on each square or in each state, where there are choices.
    Strategy "strategy" strategy,
    /// Figures for each square of a game, or a chain's absorption probabilities, expected visits and long-run
    /// distribution.
    Squares "squares" squares,
    /// The expected total of each of a chain's rewards.
    Rewards "rewards" rewards,
    /// Each player's probability of winning, and the length of the race.
    Race "race" race,
    /// The win probabilities of two players who both play optimally to win. It appears only if it is named.
    Duel "duel" duel,
    /// The snakes and ladders that each player takes, and how the lead changes. It appears only if it is named.
    Story "story" story,
    /// The probability of winning a match of several games.
    Match "match" matches,
    /// The results of a seeded simulation, compared with the exact values.
    Simulation "simulation" simulation,
    /// The distribution of one player's length, with its modes and quantiles.
    Distribution "distribution" distribution,
    /// How often each jump is taken, and the mean without it.
    Jumps "jumps" jumps,
    /// The best die, the worst new ladder, the best new snake and the fairest head start. It appears only if it is named,
    /// or if the report asks for a head start.
    WhatIf "what_if" what_if,
    /// The mean and the absorption probabilities from every state of a chain. It appears only if it is named.
    Starts "starts" starts,
    /// What each state contributes to the probability of reaching a target. It appears only if it is named.
    Removal "removal" removal,
    /// The distribution of a chain after each step. It appears only if it is named.
    Trace "trace" trace,
    /// The matrices `Q`, `R`, `N`, `t` and `B` of the textbook. It appears only if it is named.
    Matrices "matrices" matrices,
    /// The communicating classes of a chain, with their periods and stationary distributions. It appears only if it is named.
    Classes "classes" classes,
    /// The mean first passage times between all states of a chain. It appears only if it is named.
    Passage "passage" passage,
    /// The transition matrix to the power of the horizon. It appears only if it is named.
    Power "power" power,
    /// The mixing time and Kemeny's constant of an irreducible chain. It appears only if it is named.
    Mixing "mixing" mixing,
}

impl Section {
    /// The sections that a report on a game has only if they are named.
    pub fn optional_for_games() -> impl Iterator<Item = Self> {
        Self::optional(|of| of.game.as_ref().map(|declaration| declaration.shown))
    }

    /// The sections that a report on a chain has only if they are named.
    pub fn optional_for_chains() -> impl Iterator<Item = Self> {
        Self::optional(|of| of.chain.as_ref().map(|declaration| declaration.shown))
    }

    fn optional(shown: fn(&Declarations) -> Option<Shown>) -> impl Iterator<Item = Self> {
        let is_optional = move |section: &Self| {
            matches!(
                shown(section.declarations()),
                Some(Shown::IfNamed | Shown::IfGiven(Setting::HeadStart))
            )
        };
        Self::ALL.iter().copied().filter(is_optional)
    }
}

impl fmt::Display for Section {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// Reads the name in any letter case, with `-` or `_` between its words.
impl FromStr for Section {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        static NAMES: LazyLock<String> = LazyLock::new(|| alternatives(Section::ALL));
        let name = text.trim().to_lowercase().replace('-', "_");
        let section = Self::ALL.iter().copied().find(|section| section.name() == name);
        section.ok_or_else(|| Error::Unknown {
            what: "section",
            found: excerpt(text),
            expected: &NAMES,
        })
    }
}
