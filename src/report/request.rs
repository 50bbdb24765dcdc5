//! What a report is about, and the values of its settings.

use crate::budget::Budget;
use std::collections::HashSet;
use std::sync::Arc;

use crate::chain::{Chain, Choices, Family, Optimum, Quantity, Rewards, checked_rate};
use crate::error::{Error, Result};
use crate::game::{BiasedGame, Game, MatchRules};
use crate::model::{Earnings, Start};
use crate::number::Fraction;
use crate::read::{ReaderSettings, Remark, Stated};

#[derive(Clone, Debug)]
pub enum Subject {
    Game(Game),
    BiasedGame(BiasedGame),
    Chain(Chain<String>),
    Family(Family<String>),
    /// A decision process whose policy has not been found. The request's `problem` says what to optimize.
    Decisions(Choices<String, String>),
}

impl Subject {
    /// The board and the rules, if the subject is a game.
    pub fn game(&self) -> Option<Stated<'_>> {
        match self {
            Self::Game(game) => Some(Stated::of_game(game)),
            Self::BiasedGame(game) => Some(Stated::of_biased_game(game)),
            Self::Chain(_) | Self::Family(_) | Self::Decisions(_) => None,
        }
    }

    /// The start of a chain or of a decision process.
    fn origin(&self) -> Option<&Start> {
        match self {
            Self::Game(_) | Self::BiasedGame(_) => None,
            Self::Chain(chain) => Some(&chain.process().start),
            Self::Family(family) => Some(&family.chain.start),
            Self::Decisions(process) => Some(&process.start),
        }
    }

    fn name(&self, state: usize) -> String {
        match self {
            Self::Game(_) | Self::BiasedGame(_) => unreachable!("a game has no named states"),
            Self::Chain(chain) => chain.names().get(state),
            Self::Family(family) => family.states()[state].clone(),
            Self::Decisions(process) => process.states.get(state),
        }
    }

    /// The states in which a chain can start, each with its probability. The list is empty for a game.
    pub fn starts(&self) -> Vec<(String, Fraction)> {
        let starts = self.origin().into_iter().flat_map(Start::probabilities);
        starts.map(|(state, probability)| (self.name(state), probability)).collect()
    }

    /// The state in which a chain starts, unless it has a start distribution.
    pub fn start(&self) -> Option<String> {
        Some(self.name(self.origin()?.state()?))
    }

    /// The start of a chain, as the flag `--from` takes it.
    pub fn typed_start(&self) -> String {
        let shares = || {
            self.starts().into_iter().map(|(state, probability)| format!("{state}:{probability}"))
        };
        self.start().unwrap_or_else(|| shares().collect::<Vec<String>>().join(","))
    }

    /// The unit of a length: `turn` for a game, and `step` for a chain.
    pub fn unit(&self) -> &'static str {
        if self.game().is_some() { "turn" } else { "step" }
    }
}

/// What a report on a decision process optimizes.
#[derive(Clone, Debug)]
pub struct DecisionProblem {
    /// The optimum, apart from the report's horizon, discount and budget.
    pub optimum: Optimum<String, String>,
    /// The expected reward of each option, under each name.
    pub rewards: Vec<(String, Arc<Earnings>)>,
    /// Why the report has no policy, although it would usually have one.
    pub missing_policy: Option<Error>,
}

#[derive(Clone, Debug)]
pub struct Request {
    pub subject: Subject,
    pub players: Option<usize>,
    /// Each player's square. The list is empty if all players begin on the start square.
    pub squares: Vec<u32>,
    pub best_of: Option<u32>,
    pub equal_turns: bool,
    pub alternate: bool,
    /// The second player's probability of winning that a head start should aim at.
    pub head_start: Option<Fraction>,
    /// The number of games to simulate.
    pub games: Option<u64>,
    pub seed: u64,
    /// The last turn of the distribution.
    pub turns: Option<u64>,
    pub horizon: Option<u64>,
    pub discount: Option<Fraction>,
    pub rewards: Vec<(String, Rewards)>,
    /// Whether the caller added rewards that come from no file, so that no command could reproduce the report.
    pub has_own_rewards: bool,
    /// Each state's action, if the chain is that of an optimal policy.
    pub policy: Option<Vec<(String, String)>>,
    pub problem: Option<DecisionProblem>,
    /// The states to avoid, which the reader's settings may give by labels or in lists.
    pub avoided: HashSet<String>,
    pub places: usize,
    /// Whether every exact fraction is required, so that exceeding a limit is an error.
    pub exact: bool,
    /// Whether to try to compute exact fractions as well as the cheaper decimals.
    pub fractions: bool,
    /// Whether the reader of the report has no way to raise its limits.
    pub has_fixed_limits: bool,
    /// Whether the text format includes its long tables.
    pub full: bool,
    pub source: Option<String>,
    /// What was skipped, assumed or rescaled when the source file was read.
    pub remarks: Vec<Remark>,
    /// How a chain's file was read.
    pub reader: ReaderSettings,
    /// The flags that were not given, and whose defaults the report states as assumptions.
    pub assumed: Vec<&'static str>,
    pub budget: Budget,
}

impl Request {
    pub const DEFAULT_PLAYERS: usize = 2;
    pub const DEFAULT_TURNS: u64 = 100;
    pub const DEFAULT_PLACES: usize = 12;

    pub fn new(subject: Subject, budget: &Budget) -> Self {
        Self {
            subject,
            players: None,
            squares: Vec::new(),
            best_of: None,
            equal_turns: false,
            alternate: false,
            head_start: None,
            games: None,
            seed: 0,
            turns: None,
            horizon: None,
            discount: None,
            rewards: Vec::new(),
            has_own_rewards: false,
            policy: None,
            problem: None,
            avoided: HashSet::new(),
            places: Self::DEFAULT_PLACES,
            exact: false,
            fractions: true,
            has_fixed_limits: false,
            full: false,
            source: None,
            remarks: Vec::new(),
            reader: ReaderSettings::default(),
            assumed: Vec::new(),
            budget: budget.clone(),
        }
    }

    /// What the policy optimizes, if the report finds that policy itself.
    pub fn quantity(&self) -> Option<&Quantity> {
        Some(&self.problem.as_ref()?.optimum.terms.quantity)
    }

    /// The optimum with the report's horizon, discount and budget. A probability is never discounted.
    pub fn optimum(&self) -> Result<Optimum<String, String>> {
        let problem = self.problem.as_ref().expect("the subject is a decision process");
        let mut optimum = problem.optimum.clone().with_budget(&self.budget);
        optimum.terms.horizon = self.horizon;
        if let Some(rate) = &self.discount
            && !matches!(optimum.terms.quantity, Quantity::Probability)
        {
            optimum.terms.discount = checked_rate(rate.clone())?;
        }
        Ok(optimum)
    }

    pub fn player_count(&self) -> usize {
        self.players.unwrap_or(Self::DEFAULT_PLAYERS)
    }

    /// Each player's square, on a board with this `start`.
    pub fn seats(&self, start: u32) -> Vec<u32> {
        if self.squares.is_empty() {
            vec![start; self.player_count()]
        } else {
            self.squares.clone()
        }
    }

    pub fn match_rules(&self) -> Result<MatchRules> {
        let rules =
            MatchRules::best_of(self.best_of.expect("the section declares that it needs a match"))?;
        Ok(rules.with_equal_turns(self.equal_turns).with_alternate(self.alternate))
    }
}
