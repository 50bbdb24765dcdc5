//! Theorem 9: the error of a vector is at most the sum, over the components, of the greatest residual times the expected
//! number of moves.
//!
//! The equation of a state is `total x[state] = side + sum of weight x[to]`. The states of `order` are
//! the unknowns, and every other entry of `x` is given. All arithmetic is in 128-bit integers.

use dashu_int::UBig;
use dashu_int::ops::BitTest;

use super::interval::Interval;
use super::scaled::Scaled;
use crate::error::Result;
use crate::graph::{Components, Sparse};
use crate::number::nearest_integer;

/// A system in which each row's weights sum to at most its total, and from every unknown there is a way
/// out of the set of unknowns.
#[derive(Clone, Copy)]
pub struct WordSystem<'a> {
    pub weights: &'a Sparse,
    pub totals: &'a [UBig],
    pub order: &'a Components,
    pub words: &'a Words,
}

/// The weights as machine words.
#[derive(Debug)]
pub struct Words {
    dictionary: Vec<u64>,
    /// No sum overflows if each entry, and each right-hand side divided by its total, has at most this
    /// many bits. It is at least 64.
    value_bits: usize,
}

impl Words {
    /// Converts the weights. Returns `None` if a weight or a total is too long.
    pub fn of(weights: &Sparse, totals: &[UBig]) -> Option<Self> {
        /// The bits kept free because a residual is a signed sum of three terms.
        const SPARE_BITS: u32 = 3;
        let word = |weight: &UBig| u64::try_from(weight).ok();
        let all_totals = totals.iter().try_fold(0, |all, total| Some(all | word(total)?))?;
        let dictionary = weights.dictionary().iter().map(word).collect::<Option<_>>()?;
        let value_bits = i128::BITS - SPARE_BITS - (u64::BITS - all_totals.leading_zeros());
        (value_bits >= u64::BITS).then_some(Self { dictionary, value_bits: value_bits as usize })
    }

    pub fn value_bits(&self) -> usize {
        self.value_bits
    }
}

impl WordSystem<'_> {
    #[inline]
    pub fn total(&self, state: usize) -> u64 {
        u64::try_from(&self.totals[state]).expect("the totals fit words")
    }

    /// Returns the sum of `weight x[to]` over the transitions to other states, and the row's *moving weight*, which is
    /// its total minus the weight of its self-loop. The sum wraps around if an entry is too long.
    #[inline(always)]
    fn onward(&self, state: usize, x: &[i128]) -> (i128, u64) {
        let mut sum = 0_i128;
        let mut moving = self.total(state);
        for (to, code) in self.weights.coded_row(state) {
            let weight = self.words.dictionary[code];
            if to == state {
                moving -= weight;
            } else {
                sum = sum.wrapping_add(x[to].wrapping_mul(weight.into()));
            }
        }
        (sum, moving)
    }

    /// A row's residual, and its moving weight.
    #[inline(always)]
    fn residual(&self, state: usize, side: i128, x: &[i128]) -> (i128, u64) {
        let (onward, moving) = self.onward(state, x);
        (side.wrapping_add(onward).wrapping_sub(x[state].wrapping_mul(moving.into())), moving)
    }

    /// Finds a vector and a bound on its error, component by component. `x` has the given entries, and each `side` may
    /// have a rounding error of less than 1. Returns `None` if an entry is too long.
    ///
    /// A state that is a component by itself takes one division. For any other component, `correct` is called repeatedly
    /// with its latest residuals, and either replaces them by corrections and returns `true`, or returns `false` to go on
    /// to the next component. The bound holds whatever it proposes.
    pub fn solve(
        &self,
        mut x: Vec<i128>,
        side: impl Fn(usize) -> i128,
        moves: &Moves,
        mut correct: impl FnMut(&mut Residuals) -> Result<bool>,
    ) -> Result<Option<CheckedWords>> {
        /// The units of residual that a row may have from the rounding of its side, and from one more rounding.
        const ROUNDINGS: u128 = 2;
        /// This factor covers the relative error of a residual in floats.
        const MARGIN: f64 = 1.000_001;
        let mut error = ROUNDINGS * moves.sum();
        let mut side_sizes = 0;
        let mut side = |state: usize| {
            let side = side(state);
            side_sizes |= side.unsigned_abs() >> (self.total(state).ilog2() + 1);
            side
        };
        let mut residuals = Residuals::default();
        for states in self.order.members() {
            if let &[state] = states {
                let (onward, moving) = self.onward(state as usize, &x);
                let sum = onward.wrapping_add(side(state as usize));
                x[state as usize] = if moving == 1 { sum } else { sum / i128::from(moving) };
                continue;
            }
            let largest = loop {
                let largest = self.measure(states, &mut side, &x, &mut residuals.entries);
                residuals.largest = largest;
                if !correct(&mut residuals)? {
                    break largest;
                }
                for (&state, &correction) in states.iter().zip(&residuals.entries) {
                    x[state as usize] = x[state as usize].wrapping_add(nearest_integer(correction));
                }
            };
            let own_moves = u128::from(moves.of_components[residuals.component]);
            error = error.saturating_add(own_moves.saturating_mul((largest * MARGIN) as u128));
            residuals.component += 1;
        }
        let sizes = x.iter().fold(side_sizes, |all, entry| all | entry.unsigned_abs());
        let fits = sizes >> self.words.value_bits == 0 && error < u128::MAX;
        Ok(fits.then(|| CheckedWords { x, error: error.into(), sizes }))
    }

    /// Sets `entries` to the residuals of some `states`, each divided by its moving weight, and returns the largest
    /// absolute value.
    fn measure(
        &self,
        states: &[u32],
        side: &mut impl FnMut(usize) -> i128,
        x: &[i128],
        entries: &mut Vec<f64>,
    ) -> f64 {
        let mut largest = 0.0;
        entries.resize(states.len(), 0.0);
        for (&state, entry) in states.iter().zip(entries) {
            let (residual, moving) = self.residual(state as usize, side(state as usize), x);
            *entry = Scaled::of_short(residual).over(Scaled::of_short(moving.into()));
            if entry.abs() > largest {
                largest = entry.abs();
            }
        }
        largest
    }
}

/// The residuals of a component of several states, in units of the last place. Each is divided by its moving weight.
#[derive(Default)]
pub struct Residuals {
    /// The number of components of several states that came before this one.
    component: usize,
    pub entries: Vec<f64>,
    pub largest: f64,
}

impl Residuals {
    pub fn component(&self) -> usize {
        self.component
    }
}

/// For each component, a bound on the expected number of *moves* within it from any of its states. A move is a transition
/// to a different state, so the bound for a single state is 1.
///
/// Only a [`MovesProof`] that has covered every component can create this value.
#[derive(Debug)]
pub struct Moves {
    /// The bounds of the components that have several states, in solving order.
    of_components: Vec<u64>,
    sum: u128,
}

impl Moves {
    /// The bound for the component of several states that has this index among them.
    pub fn of_component(&self, component: usize) -> u64 {
        self.of_components[component]
    }

    /// The sum of the bounds of all the components.
    pub fn sum(&self) -> u128 {
        self.sum
    }
}

/// Proves a bound on the expected number of moves in each component of several states, in solving order.
pub struct MovesProof<'a> {
    system: WordSystem<'a>,
    moves: Moves,
    /// The components that have no bound yet, with the next one last.
    pending: Vec<&'a [u32]>,
    /// An entry for each state of the chain, which is 0 outside the component that is being checked.
    scratch: Vec<i128>,
}

impl<'a> MovesProof<'a> {
    pub fn new(system: WordSystem<'a>) -> Self {
        let mut pending: Vec<&[u32]> =
            system.order.members().filter(|states| states.len() > 1).collect();
        pending.reverse();
        let singles = system.order.count() - pending.len();
        let states = if pending.is_empty() { 0 } else { system.totals.len() };
        let moves = Moves { of_components: Vec::new(), sum: singles as u128 };
        Self { system, moves, pending, scratch: vec![0; states] }
    }

    /// The states of the component that is to be bounded next.
    pub fn next_component(&self) -> Option<&'a [u32]> {
        self.pending.last().copied()
    }

    /// Tries to prove a bound for the next component from `means`, the proposed expected numbers of moves from its
    /// states. Returns whether it succeeded, in which case the proof advances to the following component.
    pub fn offer(&mut self, means: &[f64]) -> bool {
        const UNIT: f64 = 16.0;
        const MOST: i128 = 1 << 60;
        let Some(states) = self.next_component() else { return false };
        let states = states.iter().map(|&state| state as usize);
        let mut greatest = 0;
        for (state, mean) in states.clone().zip(means) {
            self.scratch[state] = i128::from((mean * UNIT) as i64).clamp(0, MOST);
            greatest = greatest.max(self.scratch[state]);
        }
        // If each move lowers these numbers by at least half a unit on average, then twice the greatest
        // of them bounds the expected number of moves.
        let is_proved = states.clone().all(|state| {
            let (residual, moving) = self.system.residual(state, 0, &self.scratch);
            -residual >= UNIT as i128 / 2 * i128::from(moving)
        });
        states.for_each(|state| self.scratch[state] = 0);
        if is_proved {
            let bound = (2 * greatest as u64).div_ceil(UNIT as u64);
            self.moves.of_components.push(bound);
            self.moves.sum += u128::from(bound);
            self.pending.pop();
        }
        is_proved
    }

    /// Returns the total bound, or `None` if some component has no bound yet.
    pub fn finish(self) -> Option<Moves> {
        self.pending.is_empty().then_some(self.moves)
    }
}

/// A vector with a proved bound on its error.
pub struct CheckedWords {
    x: Vec<i128>,
    /// Every entry is within this many units in the last place of the true solution.
    error: UBig,
    /// An upper bound on the absolute value of every entry.
    sizes: u128,
}

impl CheckedWords {
    pub fn entries(&self) -> &[i128] {
        &self.x
    }

    /// The error is less than 2 to this power, in units of the last place.
    pub fn error_bits(&self) -> usize {
        self.error.bit_len()
    }

    /// An integer bound on the absolute value of every entry of the solution, given that the entries
    /// have `bits` fractional bits.
    pub fn whole_bound(&self, bits: usize) -> UBig {
        ((&self.error + self.sizes) >> bits) + 1_u8
    }

    /// Adds the error that this solution inherits from `earlier`, when its right-hand side was the
    /// totals times `earlier`. `longest_mean` must bound the expected number of steps from every state.
    pub fn after(self, earlier: &Self, longest_mean: &UBig) -> Self {
        Self { error: self.error + &earlier.error * longest_mean, ..self }
    }

    pub fn enclose(&self, state: usize, bits: usize) -> Interval {
        Interval::around(self.x[state].into(), &self.error, bits)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::graph::SparseBuilder;

    /// States 0 and 1 move to each other or to state 2, with equal weights. From each, the expected
    /// number of steps is 2.
    #[test]
    fn only_a_true_bound_passes_and_the_error_of_any_vector_is_covered() {
        let mut weights = SparseBuilder::with_capacity(3, 4);
        for targets in [vec![1, 2], vec![0, 2], vec![]] {
            weights.push_row(&mut targets.into_iter().map(|to| (to, UBig::ONE)).collect());
        }
        let weights = &weights.finish();
        let totals = &[2_u8; 3].map(UBig::from);
        let order = &Components::reached(weights.graph(), 0..1, &[false, false, true]);
        let words = &Words::of(weights, totals).unwrap();
        let system = WordSystem { weights, totals, order, words };
        let error_of = |x: [i128; 3], side: i128, moves: &Moves| {
            let solution = system.solve(x.into(), |_| side, moves, |_| Ok(false)).unwrap()?;
            Some(u64::try_from(solution.error).unwrap())
        };
        assert!(MovesProof::new(system).finish().is_none());
        let mut proof = MovesProof::new(system);
        for means in [&[0.9, 0.9][..], &[f64::NAN, 2.0], &[9.0, 2.0], &[2.0]] {
            assert!(!proof.offer(means));
        }
        assert!(proof.offer(&[2.0, 2.0]));
        assert!(!proof.offer(&[2.0, 2.0]), "a component is bounded only once");
        let moves = proof.finish().unwrap();
        assert!(error_of([2_001, 2_000, 0], 2_000, &moves).unwrap() <= 12);
        for miss in [-2_000, -7, 3, 100, 1 << 60] {
            for x in [[2_000 + miss, 2_000, 0], [2_000 + miss, 2_000 + miss, 0]] {
                assert!(i128::from(error_of(x, 2_000, &moves).unwrap()) >= miss.abs());
            }
        }
        // This residual is 0 only because it wraps.
        assert!(error_of([0, 0, i128::MIN], i128::MIN, &moves).is_none());
    }
}
