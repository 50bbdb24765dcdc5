//! Implements serde for [`Chain`], in a form that `ChainReader` can also read as a file.

use std::collections::HashSet;
use std::fmt::Debug;
use std::hash::Hash;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de, ser};

use crate::chain::Chain;
use crate::error::{Error, Result};
use crate::graph::marked;
use crate::number::Fraction;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Saved<S> {
    states: Vec<S>,
    #[serde(skip_serializing_if = "Option::is_none")]
    start: Option<S>,
    /// It stands in place of `start`.
    #[serde(skip_serializing_if = "Option::is_none")]
    start_distribution: Option<Vec<(S, Fraction)>>,
    /// The absorbing states. They are listed because a game may have a square that is never left but is not the goal.
    absorbing: Option<Vec<S>>,
    #[serde(default = "Vec::new")]
    steps: Vec<Step<S>>,
    #[serde(default, skip_serializing)]
    matrix: Vec<Vec<Fraction>>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Step<S> {
    from: S,
    to: S,
    probability: Fraction,
}

impl<S: Clone + Eq + Hash + Debug> Saved<S> {
    fn chain(self) -> Result<Chain<S>> {
        let Self { states, start, start_distribution, absorbing, steps, matrix } = self;
        let size = states.len();
        let columns = matrix.iter().map(Vec::len).find(|&length| length != size).unwrap_or(size);
        if !matrix.is_empty() && (matrix.len() != size || columns != size || !steps.is_empty()) {
            return Err(Error::MatrixShape { rows: matrix.len(), columns, states: size });
        }
        let cells = states.iter().zip(matrix).flat_map(|(from, row)| {
            states.iter().zip(row).map(|(to, chance)| (from.clone(), to.clone(), chance))
        });
        let steps = steps.into_iter().map(|step| (step.from, step.to, step.probability));
        let mut chain = Chain::of_listed_edges(states.clone(), cells.chain(steps))?;
        if let Some(absorbing) = absorbing {
            chain = chain.ending_only_in(&absorbing)?;
        }
        match (start, start_distribution) {
            (Some(_), Some(_)) => Err(Error::Incompatible("a start", "a start distribution")),
            (Some(start), None) => chain.starting_at(&start),
            (None, Some(probabilities)) => chain.with_start_distribution(probabilities),
            (None, None) => Ok(chain),
        }
    }
}

/// Writes the fields `states`, `start`, `absorbing` and `steps`. Each item of `steps` is a transition, with `from`,
/// `to` and `probability`.
impl<S: Clone + Eq + Hash + Debug + Serialize> Serialize for Chain<S> {
    fn serialize<W: Serializer>(&self, serializer: W) -> Result<W::Ok, W::Error> {
        let states = self.states();
        let mut seen = HashSet::new();
        if let Some(state) = states.iter().find(|&state| !seen.insert(state)) {
            return Err(ser::Error::custom(Error::RepeatedState { state: format!("{state:?}") }));
        }
        let transitions = &self.process().transitions;
        let mut steps = Vec::new();
        for (state, from) in states.iter().enumerate() {
            steps.extend(transitions.chances(state).map(|(to, probability)| Step {
                from,
                to: &states[to],
                probability,
            }));
        }
        let absorbing = Some(marked(&transitions.absorbing).map(|state| &states[state]).collect());
        let start = &self.process().start;
        let distribution = || {
            start
                .probabilities()
                .map(|(state, probability)| (&states[state], probability))
                .collect()
        };
        Saved {
            states: states.iter().collect(),
            start: start.state().map(|state| &states[state]),
            start_distribution: start.state().is_none().then(distribution),
            absorbing,
            steps,
            matrix: Vec::new(),
        }
        .serialize(serializer)
    }
}

/// Reads the form that `Serialize` writes, or `states` with a `matrix`, and validates the chain.
impl<'de, S: Clone + Eq + Hash + Debug + Deserialize<'de>> Deserialize<'de> for Chain<S> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Saved::deserialize(deserializer)?.chain().map_err(de::Error::custom)
    }
}
