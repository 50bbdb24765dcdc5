//! What a report is asked for.

use crate::budget::Budget;
use crate::chain::{Chain, Family, Rewards};
use crate::error::{Error, Result, in_range};
use crate::game::{BiasedGame, Game, MatchRules, check_match_players, check_players};
use crate::graph::marked;
use crate::named::named;
use crate::number::{Fraction, check_places};
use crate::read::{Origin, Remark};

/// A part of a [`Report`](super::Report). `docs/formats.md` lists the fields of each.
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
    /// The best choice on each square or in each state, where there are choices.
    Strategy,
    /// The mean, and each end's chance, where chances depend on `p`. Such a report has no other section.
    Formula,
    /// The total of each of a chain's rewards.
    Rewards,
    /// Where a chain is after each step. It is there only if named, as are all below.
    Trace,
    /// The mean, and the chance of each end, from every state of a chain.
    Starts,
    /// What each state does for the chance of reaching a chain's targets.
    Removal,
    /// The snakes and ladders that each seat takes, and how the lead changes.
    Story,
    /// The chances of two who both play to win.
    Duel,
    /// `Q`, `R`, `N`, `t` and `B`, laid out as a lesson.
    Matrices,
}

impl Section {
    /// Those of a game and of a chain, in the order in which they are shown.
    pub(super) const OF_GAMES: &[Self] = &[
        Self::Formula,
        Self::Length,
        Self::Strategy,
        Self::Race,
        Self::Duel,
        Self::Story,
        Self::Match,
        Self::Simulation,
        Self::Distribution,
        Self::Squares,
        Self::Jumps,
        Self::WhatIf,
        Self::Matrices,
    ];
    pub(super) const OF_CHAINS: &[Self] = &[
        Self::Formula,
        Self::Length,
        Self::Strategy,
        Self::Squares,
        Self::Rewards,
        Self::Race,
        Self::Simulation,
        Self::Distribution,
        Self::Starts,
        Self::Removal,
        Self::Trace,
        Self::Matrices,
    ];

    fn must_be_named(self) -> bool {
        matches!(
            self,
            Self::WhatIf
                | Self::Duel
                | Self::Story
                | Self::Trace
                | Self::Starts
                | Self::Removal
                | Self::Matrices
        )
    }
}

named!(Section, "section", "game, length, distribution, squares, race, match, simulation, jumps, what_if, story, strategy, duel, formula, rewards, trace, starts, removal or matrices",
    Game "game", Length "length", Distribution "distribution", Squares "squares", Race "race", Match "match", Simulation "simulation", Jumps "jumps", WhatIf "what_if", Story "story", Strategy "strategy", Duel "duel", Formula "formula", Rewards "rewards", Trace "trace", Starts "starts", Removal "removal", Matrices "matrices");

#[derive(Clone, Debug)]
pub(super) enum Subject {
    Game(Game),
    Chain(Chain<String>),
}

impl Subject {
    /// What its length is counted in.
    pub fn unit(&self) -> &'static str {
        match self {
            Self::Game(_) => "turn",
            Self::Chain(_) => "step",
        }
    }
}

/// A subject whose chances depend on `p`. The [`Subject`] then shows only its squares or states.
#[derive(Clone, Debug)]
pub(super) enum Biased {
    Game(BiasedGame),
    Chain(Family<String>),
}

/// The games to simulate.
#[derive(Clone, Copy, Debug)]
pub(super) struct Sample {
    pub games: u64,
    pub seed: u64,
}

#[derive(Clone, Debug)]
pub(super) struct Request {
    pub subject: Subject,
    pub biased: Option<Biased>,
    pub players: usize,
    /// Whether the players were asked for. A chain has a race only then.
    pub has_players: bool,
    /// Empty if all begin on the start.
    pub squares: Vec<u32>,
    pub match_rules: Option<MatchRules>,
    pub sample: Option<Sample>,
    /// The last turn of the pmf, if one was asked for.
    pub turns: Option<u64>,
    pub horizon: Option<u64>,
    pub discount: Option<Fraction>,
    pub rewards: Vec<(String, Rewards)>,
    /// Whether some rewards come from no file, so that no command could give them.
    pub has_own_rewards: bool,
    /// Each state's best action, if the chain is that of a best play.
    pub choices: Option<Vec<(String, String)>>,
    pub places: usize,
    /// Whether every fraction is demanded.
    pub exact: bool,
    /// Whether a fraction is sought where digits would cost less.
    pub fractions: bool,
    pub only: Option<Vec<Section>>,
    /// Whether text is to have its long tables.
    pub full: bool,
    /// Whether long tables are being left out.
    pub is_brief: bool,
    pub source: Option<String>,
    /// What the reader of that file said.
    pub remarks: Vec<Remark>,
    /// How a chain was read.
    pub origin: Origin,
    /// Whether a game's goal, and whether its end rule, is a default.
    pub is_goal_assumed: bool,
    pub is_end_assumed: bool,
    pub budget: Budget,
}

impl Request {
    pub const DEFAULT_PLAYERS: usize = 2;
    pub const DEFAULT_TURNS: u64 = 100;
    pub const DEFAULT_PLACES: usize = 12;
    pub const MOST_BRIEF_ROWS: usize = 16;

    pub fn new(subject: Subject, budget: Budget) -> Self {
        Self {
            subject,
            biased: None,
            players: Self::DEFAULT_PLAYERS,
            squares: Vec::new(),
            match_rules: None,
            sample: None,
            turns: None,
            has_players: false,
            horizon: None,
            discount: None,
            rewards: Vec::new(),
            has_own_rewards: false,
            choices: None,
            places: Self::DEFAULT_PLACES,
            exact: false,
            fractions: true,
            only: None,
            full: false,
            is_brief: false,
            source: None,
            remarks: Vec::new(),
            origin: Origin::default(),
            is_goal_assumed: false,
            is_end_assumed: false,
            budget,
        }
    }

    /// The request of one rendering, all of whose figures draw on one budget.
    pub fn pooled(&self, is_brief: bool) -> Self {
        Self {
            is_brief: is_brief && self.biased.is_none(),
            budget: self.budget.about(0).pooled(),
            ..self.clone()
        }
    }

    pub fn title(&self) -> String {
        match &self.subject {
            Subject::Game(game) => match game.name() {
                Some(name) => format!("Snakes and Ladders: {name}"),
                None => "Snakes and Ladders".into(),
            },
            Subject::Chain(_) if self.biased.is_some() => "A Markov chain in p".into(),
            Subject::Chain(_) if self.is_return() => "The time to return in a Markov chain".into(),
            Subject::Chain(_) if !self.origin.ends.is_empty() => {
                "The way to a target in a Markov chain".into()
            }
            Subject::Chain(_) if self.is_endless() => "The long run of a Markov chain".into(),
            Subject::Chain(chain) if chain.process().until_absorbed().traps.is_empty() => {
                "An absorbing Markov chain".into()
            }
            Subject::Chain(_) => "A Markov chain that may never end".into(),
        }
    }

    /// Whether a chain's start was made one of its ends. The piece then sets out from a copy, which is the last state.
    pub fn is_return(&self) -> bool {
        let Subject::Chain(chain) = &self.subject else { return false };
        self.copied_start(chain).is_some_and(|state| chain.process().transitions.absorbing[state])
    }

    /// The state that the start is a copy of, if it was made an end or is avoided.
    pub fn copied_start(&self, chain: &Chain<String>) -> Option<usize> {
        let start = chain.process().start;
        let has_stops = !(self.origin.ends.is_empty() && self.origin.avoided.is_empty());
        if !has_stops || start + 1 < chain.names().len() {
            return None;
        }
        chain.states()[..start].iter().position(|state| state == chain.start())
    }

    /// Whether a chain, as it was given, can reach no end.
    pub fn is_endless(&self) -> bool {
        let Subject::Chain(chain) = &self.subject else { return false };
        let part = chain.process().until_absorbed();
        self.origin.ends.is_empty() && self.origin.avoided.is_empty() && !part.can_finish()
    }

    /// The ends of a chain. One that is absorbing at just some values of `p` is none.
    pub fn ends(&self, chain: &Chain<String>) -> Vec<String> {
        let Some(Biased::Chain(family)) = &self.biased else { return chain.absorbing() };
        marked(&family.chain.is_end).map(|end| family.states()[end].clone()).collect()
    }

    /// The states of a chain, without the copy of its start.
    pub fn listed_states<'a>(&self, chain: &'a Chain<String>) -> &'a [String] {
        &chain.states()[..chain.states().len() - usize::from(self.copied_start(chain).is_some())]
    }

    pub fn wants(&self, section: Section) -> bool {
        match (&self.only, section, &self.subject) {
            (Some(only), ..) => only.contains(&section),
            _ if self.biased.is_some() || section == Section::Formula => {
                self.biased.is_some() && section == Section::Formula
            }
            (_, Section::Squares | Section::Jumps, Subject::Game(_)) => !self.is_brief,
            (_, Section::Race, Subject::Chain(_)) => self.has_players,
            (_, Section::Strategy, _) => self.has_choices(),
            _ => !section.must_be_named(),
        }
    }

    fn has_choices(&self) -> bool {
        match &self.subject {
            Subject::Game(game) => game.rules().has_choices(),
            Subject::Chain(_) => self.choices.is_some(),
        }
    }

    /// The last turn of the pmf, if that is wanted.
    pub fn wanted_turns(&self) -> Option<u64> {
        self.turns.or((!self.is_brief).then_some(Self::DEFAULT_TURNS))
    }

    /// The budget of a long column that costs far more than the rest of its section. Unless its section was named, it gets only part.
    pub fn for_each_row(&self) -> Budget {
        const PARTS: u64 = 4;
        self.budget.part(if self.only.is_some() || self.exact { 1 } else { PARTS })
    }

    /// Whether a table of so many rows is wanted whole.
    pub fn has_room_for(&self, rows: usize) -> bool {
        !self.is_brief || rows <= Self::MOST_BRIEF_ROWS
    }

    pub fn wanted_match(&self) -> Option<MatchRules> {
        if self.wants(Section::Match) { self.match_rules } else { None }
    }

    pub fn wanted_sample(&self) -> Option<Sample> {
        if self.wants(Section::Simulation) { self.sample } else { None }
    }

    /// Whether some section is about more than the first seat's player.
    pub fn wants_every_seat(&self) -> bool {
        self.wants(Section::Race)
            || self.wants(Section::Story)
            || self.wants(Section::Duel)
            || self.wanted_match().is_some()
            || self.wanted_sample().is_some()
    }

    /// Whether the report goes on without a field that met this error.
    pub fn tolerates(&self, error: &Error) -> bool {
        error.is_refusal() && !self.exact
    }

    /// Each seat's square.
    pub fn seats(&self, game: &Game) -> Vec<u32> {
        if self.squares.is_empty() {
            vec![game.board().start(); self.players]
        } else {
            self.squares.clone()
        }
    }

    pub fn check(&self) -> Result<()> {
        check_places(self.places)?;
        self.check_formula()?;
        match &self.subject {
            Subject::Game(game) => self.check_game(game)?,
            Subject::Chain(_) => self.check_chain()?,
        }
        if !self.has_choices() && (self.names(Section::Strategy) || self.names(Section::Duel)) {
            return Err(Error::Misuse(
                "a strategy or a duel needs choices: `choose` once for each of several dice, `pick`, or a chain with an aim",
            ));
        }
        self.check_sample()
    }

    fn check_formula(&self) -> Result<()> {
        if self.biased.is_none() {
            let fault = Error::Misuse(
                "the formula section needs chances that depend on p, and no value of it",
            );
            return if self.names(Section::Formula) { Err(fault) } else { Ok(()) };
        }
        let names_others = self
            .only
            .iter()
            .flatten()
            .any(|section| !matches!(section, Section::Game | Section::Formula));
        let races_a_chain = self.has_players && matches!(self.subject, Subject::Chain(_));
        if names_others
            || races_a_chain
            || self.sample.is_some()
            || self.match_rules.is_some()
            || !self.rewards.is_empty()
        {
            return Err(Self::needs_p());
        }
        Ok(())
    }

    pub fn needs_p() -> Error {
        Error::Misuse("the chances depend on p, so there is only the formula")
            .settled_by("for anything else", "p")
    }

    /// A game's rules in words.
    pub fn rules_of(&self, game: &Game) -> String {
        let Some(Biased::Game(biased)) = &self.biased else { return game.rules().to_string() };
        let mut words = String::new();
        game.rules()
            .write_with(&biased.die.to_string(), &mut words)
            .expect("a string takes any text");
        words
    }

    pub fn names(&self, section: Section) -> bool {
        self.only.is_some() && self.wants(section)
    }

    fn check_chain(&self) -> Result<()> {
        const EXPECTED: &str = "length, distribution, squares, race, simulation, strategy, rewards, trace, starts, removal or matrices";
        self.check_sections(Section::OF_CHAINS, "section of a chain", EXPECTED)?;
        if self.horizon.is_some() && self.choices.is_some() {
            return Err(Error::Incompatible(
                "a horizon",
                "best play, which is found for unlimited time",
            ));
        }
        if self.names(Section::Rewards) && self.rewards.is_empty() {
            return Err(Error::Misuse("the rewards section needs some rewards"));
        }
        Ok(())
    }

    fn check_sections(
        &self,
        known: &[Section],
        what: &'static str,
        expected: &'static str,
    ) -> Result<()> {
        match self
            .only
            .iter()
            .flatten()
            .find(|&section| *section != Section::Game && !known.contains(section))
        {
            Some(section) => Err(Error::Unknown { what, found: section.to_string(), expected }),
            None => Ok(()),
        }
    }

    fn check_game(&self, game: &Game) -> Result<()> {
        const EXPECTED: &str = "length, distribution, squares, race, match, simulation, jumps, what_if, story, strategy, duel or matrices";
        self.check_sections(Section::OF_GAMES, "section of a game", EXPECTED)?;
        check_players(self.players)?;
        game.mechanics().check_squares(&self.squares)?;
        if self.names(Section::Match) && self.match_rules.is_none() {
            return Err(Error::Misuse("the match section needs the rules of a match"));
        }
        if self.wants(Section::Duel) {
            in_range("the number of players in a duel", self.players, 2, 2)?;
        }
        if self.wanted_match().is_some() {
            check_match_players(self.players)?;
        }
        Ok(())
    }

    fn check_sample(&self) -> Result<()> {
        if self.names(Section::Simulation) && self.sample.is_none() {
            return Err(Error::Misuse("the simulation section needs a number of games"));
        }
        if let Some(sample) = self.sample {
            in_range("the number of simulated games", sample.games, 1, u64::MAX)?;
        }
        Ok(())
    }
}
