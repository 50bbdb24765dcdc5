//! The public description of a report: its subject and its settings.

use std::fmt::Debug;
use std::hash::Hash;

use std::sync::Arc;

use num_traits::Zero;

use super::request::{DecisionProblem, Request, Subject};
use super::sections::Section;
use crate::budget::Budget;
use crate::chain::{BestPlay, Chain, Family, Optimum, Quantity, Rewards, name_of};
use crate::error::Result;
use crate::game::{BiasedGame, Game, MatchRules};
use crate::graph::marked;
use crate::model::Earnings;
use crate::number::Fraction;
use crate::read::{ChainFile, DecisionFile, GameFile, Remark, Wanted};

/// A write-up of a game or a chain. It opens with the answer in words, and carries what a reader needs to trust it: the board, the
/// rules, the crate's version, the command that reproduces it, and whether each figure is exact,
/// certified or simulated.
/// Nothing is computed until the report is rendered. The whole report has one [`Budget`], which is spent first on the
/// figures of the opening sentences, then on the other decimals, and last on exact fractions. A figure that exceeds the
/// budget is left out, the report says which limit would allow it, and the rest still prints.
///
/// ```
/// use ladderchain::{Board, EndRule, Format, Game, Report, Rules, Section};
///
/// let game = Game::new(Board::family(), Rules::new(EndRule::Bounce))?;
/// let page = Report::of_game(&game).only([Section::Race]).players(4).render(Format::Markdown)?;
/// assert!(page.contains("0.253054335178"));
/// # Ok::<(), ladderchain::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Report {
    pub(super) request: Request,
    pub(super) only: Option<Vec<Section>>,
}

impl Report {
    fn new(subject: Subject, budget: &Budget) -> Self {
        Self { request: Request::new(subject, budget), only: None }
    }

    /// A report on a game. It has two players, 12 decimal places and the distribution to turn 100, until these are changed.
    pub fn of_game(game: &Game) -> Self {
        Self::new(Subject::Game(game.clone()), game.budget())
    }

    /// A report on a game whose die depends on `p`. It gives the mean as a formula.
    pub fn of_biased_game(game: &BiasedGame) -> Self {
        Self::new(Subject::BiasedGame(game.clone()), game.budget())
    }

    /// A report on a game from a file. It states the reader's remarks, and which defaults were assumed.
    ///
    /// # Errors
    /// Returns the errors of [`GameFile::game`].
    pub fn of_game_file(file: &GameFile) -> Result<Self> {
        let mut report = match file.biased_game()? {
            Some(game) => Self::of_biased_game(&game),
            None => Self::of_game(&file.clone().game()?),
        };
        report.request.assumed = file.assumed();
        Ok(report.remarks(&file.remarks()))
    }

    /// A report on a chain, whose states are named by their `Debug` text, with no quotes around a
    /// string. It has a race only if its [`players`](Self::players) are set, and no match.
    #[doc(alias = "of_chain")]
    pub fn of_markov_chain<S: Debug>(chain: &Chain<S>) -> Self {
        let mut report = Self::new(Subject::Chain(chain.renamed(name_of)), chain.budget());
        report.request.reader.start = Some(report.request.subject.typed_start());
        report
    }

    /// A report on a parametric chain. It gives the mean and each absorption probability as a formula in `p`.
    ///
    /// # Errors
    /// This does not fail today. The formulas are computed when the report is rendered.
    pub fn of_family<S: Clone + Eq + Hash + Debug>(family: &Family<S>) -> Result<Self> {
        let states = family.states().iter().map(name_of).collect();
        let named = Family::from_parts(states, (*family.chain).clone(), family.range.clone());
        let mut report = Self::new(Subject::Family(named), family.budget());
        report.request.reader.start = Some(report.request.subject.typed_start());
        Ok(report)
    }

    /// A report on an optimal policy, and on the chain of a player who follows it.
    pub fn of_best_play<S: Debug, A: Debug>(best: &BestPlay<S, A>) -> Self {
        let mut report = Self::of_markov_chain(best.chain());
        let policy = best.choices().map(|(state, action)| (name_of(state), name_of(action)));
        report.request.policy = Some(policy.collect());
        report.request.reader.aim = best.aim.map(Wanted::Aim);
        report
    }

    /// A report on the optimal value of a Markov decision process. Unless there is a horizon, it also has an optimal
    /// policy and the chain of a player who follows it.
    pub fn of_optimum<S: Debug, A: Debug>(optimum: &Optimum<S, A>) -> Self {
        const REWARD: &str = "reward";
        let Optimum { process, terms, maximizes } = optimum;
        let states: Vec<String> = process.states().iter().map(name_of).collect();
        let avoided = marked(&terms.is_avoided).map(|state| states[state].clone()).collect();
        let process = process
            .with_names(Arc::new(states.into()), process.actions().iter().map(name_of).collect());
        let rewards = match &terms.quantity {
            Quantity::Reward(earnings) => vec![(REWARD.into(), Arc::clone(earnings))],
            Quantity::Probability | Quantity::Steps => Vec::new(),
        };
        let mut report = Self::of_problem(
            Optimum { process, terms: terms.clone(), maximizes: *maximizes },
            rewards,
        );
        let request = &mut report.request;
        request.horizon = terms.horizon;
        request.discount = (!terms.discount.is_zero()).then(|| terms.discount.clone());
        request.reader.avoided = avoided;
        // No file has this objective, so no command could reproduce the report.
        request.has_own_rewards = true;
        report
    }

    /// A report on a Markov decision process from a file, for the reader's aim. The report's
    /// [`horizon`](Self::horizon) and [`discount`](Self::discount) are part of what the policy optimizes.
    ///
    /// # Errors
    /// Returns the errors of [`DecisionFile::optimum`].
    pub fn of_decision_file(file: &DecisionFile) -> Result<Self> {
        let mut report = Self::of_problem(file.optimum()?, file.rewards.clone());
        report.request.reader = file.settings.clone();
        report.request.assumed.extend(file.is_start_assumed.then_some("from"));
        Ok(report.remarks(file.remarks()))
    }

    fn of_problem(optimum: Optimum<String, String>, rewards: Vec<(String, Arc<Earnings>)>) -> Self {
        let mut report =
            Self::new(Subject::Decisions(optimum.process.clone()), &optimum.process.budget);
        report.request.avoided = marked(&optimum.terms.is_avoided)
            .map(|state| optimum.process.states.get(state))
            .collect();
        report.request.problem = Some(DecisionProblem { optimum, rewards, missing_policy: None });
        report
    }

    /// A report on a chain from a file. It states the reader's remarks, and its reproducing command includes the
    /// reader's settings.
    pub fn of_chain_file(file: &ChainFile) -> Self {
        let mut report = match file.family() {
            Some(family) => Self::new(Subject::Family(family.clone()), family.budget()),
            None => Self::new(Subject::Chain(file.chain().clone()), file.chain().budget()),
        };
        let request = &mut report.request;
        request.reader = file.settings.clone();
        request.policy = file.settings.aim.as_ref().map(|_| file.choices().to_vec());
        request.rewards = file.rewards().to_vec();
        request.avoided = file.avoided.iter().cloned().collect();
        request.assumed.extend(file.is_start_assumed.then_some("from"));
        report.remarks(file.remarks())
    }

    /// Sets the number of players, who all begin on the start square.
    #[must_use]
    pub fn players(mut self, players: usize) -> Self {
        self.request.players = Some(players);
        self.request.squares.clear();
        self
    }

    /// Puts a player on each of these squares. Sections about one player use the first.
    #[must_use]
    pub fn squares(mut self, squares: &[u32]) -> Self {
        self.request.players = Some(squares.len());
        self.request.squares = squares.to_vec();
        self
    }

    /// Adds the `match` section.
    #[must_use]
    pub fn with_match(mut self, rules: MatchRules) -> Self {
        self.request.best_of = Some(rules.games());
        self.request.equal_turns = rules.equal_turns();
        self.request.alternate = rules.alternate();
        self
    }

    /// Adds the `what_if` section, with the head start that brings the second of two players nearest to this
    /// probability of winning.
    #[must_use]
    pub fn head_start(mut self, probability: Fraction) -> Self {
        self.request.head_start = Some(probability);
        self
    }

    /// Adds the `simulation` section.
    #[must_use]
    pub fn with_simulation(mut self, games: u64, seed: u64) -> Self {
        self.request.games = Some(games);
        self.request.seed = seed;
        self
    }

    /// Lists the distribution up to this turn.
    #[must_use]
    pub fn turns(mut self, turns: u64) -> Self {
        self.request.turns = Some(turns);
        self
    }

    /// Adds a named set of the chain's rewards to the `rewards` section.
    #[must_use]
    pub fn with_rewards(mut self, name: impl Into<String>, rewards: &Rewards) -> Self {
        self.request.rewards.push((name.into(), rewards.clone()));
        self.request.has_own_rewards = true;
        self
    }

    /// Counts every reward over this many steps. The `starts` section then also has the probability of
    /// absorption within them. The optimum of a decision process is over these steps too.
    #[must_use]
    pub fn horizon(mut self, steps: u64) -> Self {
        self.request.horizon = Some(steps);
        self
    }

    /// Discounts every reward at this rate for each step, including the reward or the steps that a policy optimizes.
    #[must_use]
    pub fn discount(mut self, rate: Fraction) -> Self {
        self.request.discount = Some(rate);
        self
    }

    /// Sets the number of decimal places.
    #[must_use]
    pub fn places(mut self, places: usize) -> Self {
        self.request.places = places;
        self
    }

    /// Sets whether every exact fraction is computed and printed in full, even one that takes over a second. A figure
    /// that exceeds the work limit is then an error.
    #[must_use]
    pub fn exact(mut self, exact: bool) -> Self {
        self.request.exact = exact;
        self
    }

    /// Sets whether the report tries to compute exact fractions as well as certified decimals. By default it does.
    #[must_use]
    pub fn fractions(mut self, fractions: bool) -> Self {
        self.request.fractions = fractions;
        self
    }

    /// Sets whether [`Format::Text`](crate::Format::Text) has its long tables, as every other format does. By default it
    /// leaves them out, unless sections are named with [`only`](Self::only).
    #[must_use]
    pub fn full(mut self, full: bool) -> Self {
        self.request.full = full;
        self
    }

    /// Says whether the report's reader is unable to raise its limits, as on a web page. If so, a report that exceeds a
    /// limit does not suggest a higher one.
    #[must_use]
    pub fn fixed_limits(mut self, are_fixed: bool) -> Self {
        self.request.has_fixed_limits = are_fixed;
        self
    }

    /// Limits the report to these sections. The description of the game or the chain is always included.
    #[must_use]
    pub fn only(mut self, sections: impl IntoIterator<Item = Section>) -> Self {
        self.only = Some(sections.into_iter().collect());
        self
    }

    /// Names the file for the reproducing command, which needs one for a chain or a board of over 60 jumps.
    /// With no file, such a report has no command.
    #[must_use]
    pub fn source(mut self, file: impl Into<String>) -> Self {
        self.request.source = Some(file.into());
        self
    }

    /// States in the report what was skipped, assumed or rescaled when its file was read.
    #[must_use]
    pub fn remarks(mut self, remarks: &[Remark]) -> Self {
        self.request.remarks = remarks.to_vec();
        self
    }

    /// Sets the budget of the whole report.
    #[must_use]
    pub fn with_budget(mut self, budget: &Budget) -> Self {
        self.request.budget = budget.clone();
        self
    }
}
