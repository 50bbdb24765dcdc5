//! Policy iteration with proofs. A policy is changed for as long as some option is proved to be better, and Theorem 11
//! of `docs/mathematics.md` shows that the final policy is optimal.

use std::cmp::Ordering;

use foldhash::HashMap;

use super::arena::Arena;
use super::estimate::{Estimate, Judge};
use super::valuation::Valuation;
use crate::budget::Meter;
use crate::error::Result;

/// How a policy is evaluated.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Arithmetic {
    /// Certified values decide most comparisons, and fractions are found only for the rest. The states must then be all
    /// the open ones.
    Certified,
    Exact,
}

/// What is known of an optimal policy once it has been proved.
pub(super) struct Proof {
    pub values: Estimate,
    /// Marks each index of the ranks whose option ties with its rival, as [`rival`] defines it.
    pub ties: Vec<bool>,
}

/// Makes the policy `ranks` optimal in the given open `states`, from which allowed options lead to no other open state.
/// The seeker's policy must arrive, and there must be at least one state.
pub(super) fn optimize(
    arena: &Arena,
    states: &[usize],
    ranks: &mut [usize],
    arithmetic: Arithmetic,
    meter: &Meter,
) -> Result<Proof> {
    loop {
        if let Some(proof) = meter.scoped(|| improve(arena, states, ranks, arithmetic, meter))? {
            return Ok(proof);
        }
    }
}

/// Runs one round of policy improvement. Returns `None` if the policy was changed.
fn improve(
    arena: &Arena,
    states: &[usize],
    ranks: &mut [usize],
    arithmetic: Arithmetic,
    meter: &Meter,
) -> Result<Option<Proof>> {
    let valuation = Valuation::of(arena, ranks, meter)?;
    let values = match arithmetic {
        Arithmetic::Certified => valuation.certified(states)?,
        Arithmetic::Exact => valuation.exact(states)?,
    };
    let mut review = Review {
        arena,
        judge: Judge::new(&arena.decisions, &arena.goal, &values),
        settled: HashMap::default(),
        ties: vec![false; ranks.len()],
        undecided: Vec::new(),
    };
    // The seeker's policy is changed only once the spoiler's policy is a best response to it.
    for is_seeker in [false, true] {
        loop {
            meter.spend(review.judge.work() / 2)?;
            let mut has_changed = false;
            for &state in states.iter().filter(|&&state| arena.goal.is_seeker(state) == is_seeker) {
                has_changed |= review.improve(state, ranks);
            }
            if has_changed {
                return Ok(None);
            }
            if review.undecided.is_empty() {
                break;
            }
            review.settle(&valuation, &values)?;
        }
    }
    let ties = review.ties;
    Ok(Some(Proof { values, ties }))
}

/// The index of the option with which the option at `place` of the ranks is compared. This *rival* is the option that is
/// played or, where options are drawn, the option that is ranked just above.
fn rival(arena: &Arena, state: usize, place: usize) -> usize {
    match arena.decisions.draws_in(state) {
        Some(_) => place - 1,
        None => arena.decisions.options(state).start,
    }
}

/// The comparisons of options under the values of one policy.
struct Review<'a> {
    arena: &'a Arena,
    judge: Judge<'a>,
    /// The results of comparisons that the judge could not decide, and that `settle` has decided.
    settled: HashMap<[usize; 2], Ordering>,
    ties: Vec<bool>,
    undecided: Vec<[usize; 2]>,
}

impl Review<'_> {
    /// Compares each option of `state` with its rival, and prefers it if it is better. Returns whether any was.
    fn improve(&mut self, state: usize, ranks: &mut [usize]) -> bool {
        let options = self.arena.decisions.options(state);
        let mut has_changed = false;
        for mut place in options.clone().skip(1) {
            while place > options.start && self.arena.is_allowed[ranks[place]] {
                let rival = rival(self.arena, state, place);
                let pair = [ranks[place], ranks[rival]];
                let order = self.judge.compare(pair).or_else(|| self.settled.get(&pair).copied());
                self.ties[place] = order == Some(Ordering::Equal);
                if order.is_none() {
                    self.undecided.push(pair);
                }
                if order != Some(Ordering::Greater) {
                    break;
                }
                ranks.swap(place, rival);
                has_changed = true;
                place = rival;
            }
        }
        has_changed
    }

    /// Decides the undecided comparisons. Most are ties by symmetry, and the others need fractions, for which only the
    /// part of the chain that the options lead to is solved.
    fn settle(&mut self, valuation: &Valuation, values: &Estimate) -> Result<()> {
        let mut others = Vec::new();
        let pairs = std::mem::take(&mut self.undecided);
        for (&pair, is_tie) in pairs.iter().zip(valuation.ties_by_symmetry(&pairs, values)?) {
            if is_tie {
                self.settled.insert(pair, Ordering::Equal);
            } else {
                others.push(pair);
            }
        }
        if others.is_empty() {
            return Ok(());
        }
        let mut states = valuation.states_near(&others);
        if states.is_empty() {
            states.push(self.arena.decisions.owner(others[0][0]));
        }
        let exact = valuation.exact(&states)?;
        let judge = Judge::new(&self.arena.decisions, &self.arena.goal, &exact);
        for pair in others {
            self.settled
                .insert(pair, judge.compare(pair).expect("exact values decide every comparison"));
        }
        Ok(())
    }
}
