//! Policy iteration in floating point, one strongly connected component at a time. It proposes values and a policy,
//! and the correctness of no result depends on it.

use std::ops::Range;

use super::arena::{Arena, Standing};
use super::quotient::Quotient;
use crate::algebra::{FloatRows, Proposer};
use crate::budget::{Meter, Work};
use crate::error::Result;
use crate::number::Fraction;
use crate::proof::Scaled;

/// No tolerance is less than this share of the greatest value in its component.
const PRECISION: f64 = 1.0 / (1_u64 << 44) as f64;
/// The most sweeps of improvement between two evaluations of a policy.
const MOST_SWEEPS: usize = 6;
/// The most evaluations of a policy in one component. Policy iteration ends far sooner unless rounding
/// errors make it cycle.
const MOST_EVALUATIONS: usize = 2_000;

/// The moves of a [`Quotient`] in floats, and the latest policy.
///
/// Unless its options are drawn, a move is repeated until it leaves its node, so its row has no self-loop.
pub(super) struct Iteration<'a> {
    arena: &'a Arena,
    quotient: &'a Quotient,
    meter: &'a Meter,
    /// The probability that each move leads to each node.
    steps: FloatRows,
    /// The probability that each move leads to a state that is in no node.
    exits: Vec<f64>,
    /// The weight with which each move leaves its node.
    pub moving: Vec<Scaled>,
    /// For each node, 1 if its chooser maximizes, and otherwise -1.
    pub signs: Vec<f64>,
    /// At the indices of each node's moves, those same moves, with the one that is played first.
    ranks: Vec<u32>,
    /// The probability that the move of each rank is played, if options are drawn anywhere.
    shares: Vec<f64>,
    /// The equations of the latest policy in each component of several nodes, unless that policy has changed.
    systems: Vec<Option<Box<Proposer>>>,
    pub tolerances: Tolerances,
}

/// How much better a move must be to replace another, for each kind of chooser.
#[derive(Clone, Copy, Default)]
pub(super) struct Tolerances {
    pub maximizer: f64,
    pub minimizer: f64,
}

/// Whether a sweep may change the seeker's policy, as well as the spoiler's.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Choosers {
    Spoiler,
    Both,
}

impl<'a> Iteration<'a> {
    /// Begins with the arena's policy that arrives.
    pub fn new(arena: &'a Arena, quotient: &'a Quotient, meter: &'a Meter) -> Result<Self> {
        /// The memory for the quotient, the floats and the vectors of a solve, by move and by transition.
        const MOVE_BYTES: usize = 96;
        const TRANSITION_BYTES: usize = 24;
        let rows = &arena.decisions.rows;
        let moves = quotient.moves.edge_count();
        meter.reserve((MOVE_BYTES * moves + TRANSITION_BYTES * rows.weights.entries()) as u64)?;
        meter.spend(arena.decisions.pass() * 2)?;
        let sign = |&state: &u32| if arena.goal.maximizes[state as usize] { 1.0 } else { -1.0 };
        let mut iteration = Self {
            arena,
            quotient,
            meter,
            steps: FloatRows::with_capacity(moves, rows.weights.entries()),
            exits: Vec::with_capacity(moves),
            moving: Vec::with_capacity(moves),
            signs: quotient.states.iter().map(sign).collect(),
            ranks: (0..moves as u32).collect(),
            shares: if arena.decisions.draws.is_some() { vec![1.0; moves] } else { Vec::new() },
            systems: Vec::new(),
            tolerances: Tolerances::default(),
        };
        let dictionary: Vec<Scaled> = rows.weights.dictionary().iter().map(Scaled::of).collect();
        for node in 0..quotient.states.len() {
            for option in quotient.moves.targets(node) {
                iteration.add_move(node, option, &dictionary);
            }
            iteration.set_shares(node);
        }
        // An end component plays the way out of the member that is nearest to a target, which comes first.
        for option in arena.ways.iter().rev().map(|&option| option as usize) {
            let Some(node) = quotient.node(arena.decisions.owner(option)) else { continue };
            if iteration.is_drawn(node) {
                continue;
            }
            if let Some(place) = quotient.moves.targets(node).position(|own| own == option) {
                let first = quotient.moves.edges(node).start;
                iteration.ranks[first] = (first + place) as u32;
            }
        }
        Ok(iteration)
    }

    fn add_move(&mut self, node: usize, option: usize, dictionary: &[Scaled]) {
        let rows = &self.arena.decisions.rows;
        let is_loop = |to: usize| self.quotient.node(to) == Some(node);
        let has_loop = !self.is_drawn(node) && rows.graph().targets(option).any(is_loop);
        let moving = match has_loop {
            true => Scaled::of(
                &rows
                    .weights
                    .row(option)
                    .filter(|&(to, _)| !is_loop(to))
                    .map(|(_, weight)| weight)
                    .sum(),
            ),
            false => Scaled::of(&rows.totals[option]),
        };
        let mut exit = 0.0;
        for (to, code) in rows.weights.coded_row(option) {
            match self.quotient.node(to) {
                None => exit += dictionary[code].over(moving),
                Some(next) if has_loop && next == node => {}
                Some(next) => self.steps.push((next as u32, dictionary[code].over(moving))),
            }
        }
        self.steps.end_row();
        self.exits.push(exit);
        self.moving.push(moving);
    }

    #[inline]
    fn is_drawn(&self, node: usize) -> bool {
        !self.shares.is_empty() && self.quotient.moves.edges(node).len() > 1
    }

    /// The ranks of the moves that the policy may play in a node.
    #[inline]
    fn played(&self, node: usize) -> Range<usize> {
        let ranks = self.quotient.moves.edges(node);
        if self.is_drawn(node) { ranks } else { ranks.start..ranks.start + 1 }
    }

    /// Finds the probability that each of a node's moves is the best that is drawn.
    fn set_shares(&mut self, node: usize) {
        let Some(draws) = &self.arena.decisions.draws else { return };
        if !self.is_drawn(node) {
            return;
        }
        let ranks = self.quotient.moves.edges(node);
        let total = Scaled::of(&draws.weights.iter().sum());
        let mut no_better: f64 = 0.0;
        for rank in ranks.clone().rev() {
            let all_worse = no_better.powi(draws.count as i32);
            no_better +=
                Scaled::of(&draws.weights[self.ranks[rank] as usize - ranks.start]).over(total);
            self.shares[rank] = no_better.powi(draws.count as i32) - all_worse;
        }
    }

    /// Copies the latest policy into `ranks`, which is a policy of the whole process.
    pub fn copy_policy(&self, ranks: &mut [usize]) {
        let option = |rank: usize| self.quotient.moves.target(self.ranks[rank] as usize);
        for node in 0..self.signs.len() {
            if self.is_drawn(node) {
                self.played(node)
                    .for_each(|rank| ranks[self.quotient.moves.target(rank)] = option(rank));
            } else {
                self.arena.prefer(ranks, option(self.played(node).start));
            }
        }
    }

    /// The reward of each move in the arena's own objective, including the value of a won state that it may lead to.
    pub fn own_rewards(&self) -> Vec<f64> {
        let Arena { decisions, goal, standings, .. } = self.arena;
        let rewards = goal
            .rewards
            .as_ref()
            .map(|rewards| Vec::from_iter(rewards.values.iter().map(Fraction::to_f64)));
        let reward = |(choice, &moving): (usize, &Scaled)| {
            let option = self.quotient.moves.target(choice);
            match &rewards {
                Some(rewards) => {
                    rewards[goal.reward_code(option)]
                        * Scaled::of(&decisions.rows.totals[option]).over(moving)
                }
                None => {
                    let winning = decisions
                        .rows
                        .weights
                        .row(option)
                        .filter(|&(to, _)| standings[to] == Standing::Won);
                    winning.map(|(_, weight)| Scaled::of(weight).over(moving)).sum()
                }
            }
        };
        self.moving.iter().enumerate().map(reward).collect()
    }

    /// Returns the optimal total of the moves' `rewards` from each node, until play leaves the nodes. `will_repeat`
    /// says whether a solve for other rewards is likely to follow.
    pub fn solve(&mut self, rewards: &[f64], will_repeat: bool) -> Result<Vec<f64>> {
        const KEPT_SHARE: u64 = 100;
        self.meter.spend(self.steps.sweep_work())?;
        let mut values = vec![0.0; self.signs.len()];
        let mut index = 0;
        for nodes in &self.quotient.components {
            let nodes = nodes.start as usize..nodes.end as usize;
            if nodes.len() == 1 && !self.is_drawn(nodes.start) {
                self.improve(nodes.start, rewards, &mut values, 0.0);
                continue;
            }
            let solved = match self.systems.get_mut(index).map(Option::take) {
                Some(known) => self.solve_component(nodes, known, rewards, &mut values)?,
                None => {
                    self.systems.push(None);
                    self.solve_afresh(nodes, rewards, &mut values)?
                }
            };
            // Keeping the equations only saves time, so they may take no more than a share of the memory that is left.
            if let Some((equations, bytes)) = solved
                && will_repeat
                && bytes < self.meter.bytes_left() / KEPT_SHARE
            {
                self.meter.reserve(bytes)?;
                self.systems[index] = Some(equations);
            }
            index += 1;
        }
        Ok(values)
    }

    /// Solves a component for the first time. A few sweeps of value iteration give a good first policy. If that turns out
    /// not to arrive, the method begins again from the policy that does.
    fn solve_afresh(
        &mut self,
        nodes: Range<usize>,
        rewards: &[f64],
        values: &mut [f64],
    ) -> Result<Option<(Box<Proposer>, u64)>> {
        let arriving = self.ranks[self.moves_of(&nodes)].to_vec();
        self.sweeps(nodes.clone(), Choosers::Both, rewards, values, 0.0)?;
        if let Some(solved) = self.solve_component(nodes.clone(), None, rewards, values)? {
            return Ok(Some(solved));
        }
        let moves = self.moves_of(&nodes);
        self.ranks[moves].copy_from_slice(&arriving);
        nodes.clone().for_each(|node| self.set_shares(node));
        self.solve_component(nodes, None, rewards, values)
    }

    fn moves_of(&self, nodes: &Range<usize>) -> Range<usize> {
        self.quotient.moves.edges(nodes.start).start..self.quotient.moves.edges(nodes.end - 1).end
    }

    /// Runs the method of Hoffman and Karp: the seeker's policy changes only once the spoiler's is a best response to
    /// it. Takes the equations of the policy if they are known, and returns the final ones with the bytes that they add.
    /// Returns `None` if the iteration breaks down.
    fn solve_component(
        &mut self,
        nodes: Range<usize>,
        mut system: Option<Box<Proposer>>,
        rewards: &[f64],
        values: &mut [f64],
    ) -> Result<Option<(Box<Proposer>, u64)>> {
        let has_spoiler = nodes.clone().any(|node| !self.is_seeker(node));
        for _ in 0..MOST_EVALUATIONS {
            let (equations, bytes) = self.meter.scoped(|| -> Result<_> {
                let bytes_before = self.meter.bytes_left();
                let equations = match system.take() {
                    Some(equations) => equations,
                    None => self.equations(nodes.clone())?.into(),
                };
                self.evaluate(nodes.clone(), &equations, rewards, values)?;
                Ok((equations, bytes_before - self.meter.bytes_left()))
            })?;
            let size =
                values[nodes.clone()].iter().fold(0.0, |size: f64, value| size.max(value.abs()));
            if !values[nodes.clone()].iter().all(|value| value.is_finite()) {
                return Ok(None);
            }
            let mut sweep = |choosers: Choosers| {
                self.sweeps(nodes.clone(), choosers, rewards, values, PRECISION * size)
            };
            let has_changed = (has_spoiler && sweep(Choosers::Spoiler)?) || sweep(Choosers::Both)?;
            if !has_changed {
                return Ok(Some((equations, bytes)));
            }
        }
        Ok(None)
    }

    #[inline]
    fn is_seeker(&self, node: usize) -> bool {
        (self.signs[node] > 0.0) == self.arena.goal.rewards.is_none()
    }

    /// The equations of the policy within a component.
    fn equations(&self, nodes: Range<usize>) -> Result<Proposer> {
        let mut steps = FloatRows::with_capacity(nodes.len(), 2 * nodes.len());
        let mut exits = Vec::with_capacity(nodes.len());
        for node in nodes.clone() {
            let mut exit = 0.0;
            for rank in self.played(node) {
                let share = self.shares.get(rank).unwrap_or(&1.0);
                exit += share * self.exits[self.ranks[rank] as usize];
                for (next, chance) in self.steps.row(self.ranks[rank] as usize) {
                    match next.checked_sub(nodes.start as u32) {
                        Some(place) => steps.push((place, share * chance)),
                        None => exit += share * chance,
                    }
                }
            }
            steps.end_row();
            exits.push(exit);
        }
        Proposer::of_floats(&steps, &exits, self.meter)
    }

    /// Sets the values of a component's nodes to those of the policy.
    fn evaluate(
        &self,
        nodes: Range<usize>,
        equations: &Proposer,
        rewards: &[f64],
        values: &mut [f64],
    ) -> Result<()> {
        values[nodes.clone()].fill(0.0);
        let sides: Vec<f64> = nodes.clone().map(|node| self.value(node, rewards, values)).collect();
        values[nodes].copy_from_slice(&equations.solve(
            &sides,
            f64::MANTISSA_DIGITS as usize,
            self.meter,
        )?);
        Ok(())
    }

    #[inline]
    fn worth(&self, choice: usize, rewards: &[f64], values: &[f64]) -> f64 {
        rewards[choice] + self.steps.dot(choice, values)
    }

    /// The expected worth of the move that the policy plays in a node.
    #[inline]
    fn value(&self, node: usize, rewards: &[f64], values: &[f64]) -> f64 {
        let weighted = |rank: usize| {
            self.shares.get(rank).unwrap_or(&1.0)
                * self.worth(self.ranks[rank] as usize, rewards, values)
        };
        self.played(node).map(weighted).sum()
    }

    /// Sweeps until the policy stops changing, or a few times. Returns whether it changed.
    fn sweeps(
        &mut self,
        nodes: Range<usize>,
        choosers: Choosers,
        rewards: &[f64],
        values: &mut [f64],
        noise: f64,
    ) -> Result<bool> {
        let mut changes = 0;
        while changes < MOST_SWEEPS && self.sweep(nodes.clone(), choosers, rewards, values, noise) {
            changes += 1;
        }
        let moves = self.moves_of(&nodes);
        self.meter.spend(
            Work::words(6 * moves.len() + 2 * self.steps.entries_of(moves)) * (changes + 1),
        )?;
        Ok(changes > 0)
    }

    /// Updates the value and the policy of each node once. Returns whether the policy changed.
    fn sweep(
        &mut self,
        nodes: Range<usize>,
        choosers: Choosers,
        rewards: &[f64],
        values: &mut [f64],
        noise: f64,
    ) -> bool {
        let mut has_changed = false;
        for node in nodes {
            let Tolerances { maximizer, minimizer } = self.tolerances;
            let tolerance = noise.max(if self.signs[node] > 0.0 { maximizer } else { minimizer });
            if choosers == Choosers::Spoiler && self.is_seeker(node) {
                values[node] = self.value(node, rewards, values);
            } else if self.is_drawn(node) {
                has_changed |= self.reorder(node, rewards, values, tolerance);
            } else {
                has_changed |= self.improve(node, rewards, values, tolerance);
            }
        }
        has_changed
    }

    /// Plays a node's best move, if it is better than the present one by the `tolerance`. Returns whether it is.
    #[inline]
    fn improve(
        &mut self,
        node: usize,
        rewards: &[f64],
        values: &mut [f64],
        tolerance: f64,
    ) -> bool {
        let moves = self.quotient.moves.edges(node);
        let sign = self.signs[node];
        let present = self.ranks[moves.start] as usize;
        let mut best = present;
        let mut value = self.worth(present, rewards, values);
        let mut to_beat = sign * value + tolerance;
        for choice in moves.clone().filter(|&choice| choice != present) {
            let worth = self.worth(choice, rewards, values);
            if sign * worth > to_beat {
                best = choice;
                value = worth;
                to_beat = sign * worth;
            }
        }
        self.ranks[moves.start] = best as u32;
        values[node] = value;
        best != present
    }

    /// Sorts the moves of a node whose options are drawn, if they are out of order by the `tolerance`. Returns whether
    /// they are.
    fn reorder(
        &mut self,
        node: usize,
        rewards: &[f64],
        values: &mut [f64],
        tolerance: f64,
    ) -> bool {
        let ranks = self.played(node);
        let score = |&choice: &u32| {
            (self.signs[node] * self.worth(choice as usize, rewards, values), choice)
        };
        let mut scored: Vec<(f64, u32)> = self.ranks[ranks.clone()].iter().map(score).collect();
        let is_disordered = scored.windows(2).any(|pair| pair[1].0 - pair[0].0 > tolerance);
        if is_disordered {
            scored.sort_by(|a, b| b.0.total_cmp(&a.0));
            ranks.zip(scored).for_each(|(rank, (_, choice))| self.ranks[rank] = choice);
            self.set_shares(node);
        }
        values[node] = self.value(node, rewards, values);
        is_disordered
    }
}
