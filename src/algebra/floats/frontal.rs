//! The multifrontal method of Duff and Reid.
//!
//! Each set of the nested dissection is eliminated in a dense matrix, its *front*. The other states of
//! the front are its *border*. The resulting transitions among the border are passed on to the front
//! that eliminates the first state of that border.

use super::block::{Block, Orientation};
use super::dissection::dissect;
use super::front::{DenseFactors, Front};
use crate::budget::{Meter, Work};
use crate::error::Result;
use crate::graph::Graph;

/// Vector registers perform about this many updates at a time.
const LANES: u64 = 4;

/// The states of one front, identified by their positions in the elimination order.
#[derive(Debug)]
struct Members {
    /// The positions in increasing order: first the pivots, and then the border.
    places: Vec<u32>,
    pivots: usize,
    /// The fronts that pass their borders on to this one.
    children: Vec<usize>,
}

impl Members {
    fn border(&self) -> &[u32] {
        &self.places[self.pivots..]
    }
}

/// The structure of all fronts, which is computed before any of them is factored.
#[derive(Debug)]
pub struct Plan {
    /// `places` gives the position of each state in the elimination order, and `states` gives the state
    /// at each position.
    places: Vec<u32>,
    states: Vec<u32>,
    fronts: Vec<Members>,
    neighbours: Graph,
}

impl Plan {
    /// Returns `None` if factoring the fronts would take more than `most_work`.
    pub fn of(block: &Block, most_work: Work, meter: &Meter) -> Result<Option<Self>> {
        let neighbours = block.steps.graph().symmetric();
        // A front with n pivots takes at least n^3 / 3 updates.
        let most_pivots = (most_work.0 as f64 * 3.0 * LANES as f64).cbrt() as usize;
        let Some(sets) = dissect(&neighbours, most_pivots, meter)? else { return Ok(None) };
        let states = sets.concat();
        let mut places = vec![0; states.len()];
        (0..).zip(&states).for_each(|(place, &state)| places[state as usize] = place);
        let owners: Vec<usize> = sets
            .iter()
            .enumerate()
            .flat_map(|(index, set)| set.iter().map(move |_| index))
            .collect();
        let mut fronts: Vec<Members> = Vec::with_capacity(sets.len());
        let mut children: Vec<Vec<usize>> = vec![Vec::new(); sets.len()];
        let mut listed = 0;
        for (index, set) in sets.iter().enumerate() {
            let first = places[set[0] as usize];
            let near = set
                .iter()
                .flat_map(|&state| neighbours.targets(state as usize))
                .map(|state| places[state]);
            let mut members: Vec<u32> = (first..first + set.len() as u32)
                .chain(near.filter(|&place| place > first))
                .collect();
            children[index].iter().for_each(|&child| members.extend(fronts[child].border()));
            meter.spend(Work::words(members.len()) * 20)?;
            members.sort_unstable();
            members.dedup();
            members.shrink_to_fit();
            listed += members.len();
            meter.room_for((listed * size_of::<u32>()) as u64)?;
            if let Some(&next) = members.get(set.len()) {
                children[owners[next as usize]].push(index);
            }
            fronts.push(Members {
                places: members,
                pivots: set.len(),
                children: std::mem::take(&mut children[index]),
            });
        }
        let plan = Self { places, states, fronts, neighbours };
        Ok((plan.work() <= most_work).then_some(plan))
    }

    fn work(&self) -> Work {
        self.fronts.iter().map(work_of).fold(Work::NONE, |sum, work| sum + work)
    }

    /// The peak memory of the factors together with the fronts that are held at the same time.
    fn bytes(&self) -> u64 {
        let square = |count: usize| (count as u64 + 1).pow(2);
        let mut kept = 0;
        let mut peak = 0;
        for front in &self.fronts {
            peak = peak.max(kept + 2 * square(front.places.len()));
            kept += square(front.places.len()) + front.places.len() as u64;
            kept -= front
                .children
                .iter()
                .map(|&child| square(self.fronts[child].border().len()))
                .sum::<u64>();
        }
        peak.saturating_mul(size_of::<f64>() as u64)
    }

    pub fn factor(self, block: &Block, meter: &Meter) -> Result<FrontalFactors> {
        meter.expect(self.work(), self.bytes())?;
        meter.reserve(self.bytes())?;
        let mut factors = Vec::with_capacity(self.fronts.len());
        let mut handed_on: Vec<Front> = Vec::with_capacity(self.fronts.len());
        let mut positions = vec![0; self.states.len()];
        for members in &self.fronts {
            meter.spend(work_of(members))?;
            (0..)
                .zip(&members.places)
                .for_each(|(position, &place)| positions[place as usize] = position);
            let mut front = self.own_steps(members, block, &positions);
            for &child in &members.children {
                let steps = std::mem::replace(&mut handed_on[child], Front::empty(0));
                let border =
                    self.fronts[child].border().iter().map(|&place| positions[place as usize]);
                let columns: Vec<usize> = border.chain([front.states]).collect();
                for (&position, chances) in
                    columns.iter().zip(steps.entries.chunks_exact(columns.len()))
                {
                    let row = front.row_mut(position);
                    columns.iter().zip(chances).for_each(|(&column, chance)| row[column] += chance);
                }
            }
            let (own, rest) = front.eliminate(members.pivots);
            factors.push(own);
            handed_on.push(rest);
        }
        let states_of = |members: Members| {
            members.places.iter().map(|&place| self.states[place as usize]).collect()
        };
        Ok(FrontalFactors(self.fronts.into_iter().map(states_of).zip(factors).collect()))
    }

    /// Builds a front from the block's transitions to and from its pivots. `positions` maps a position
    /// in the elimination order to an index within this front.
    fn own_steps(&self, members: &Members, block: &Block, positions: &[usize]) -> Front {
        let mut front = Front::empty(members.places.len());
        let exit_column = front.states;
        for (position, &place) in members.places[..members.pivots].iter().enumerate() {
            let state = self.states[place as usize] as usize;
            front.row_mut(position)[exit_column] = block.exits[state];
            for other in self.neighbours.targets(state).filter(|&other| self.places[other] > place)
            {
                let other_position = positions[self.places[other] as usize];
                front.row_mut(position)[other_position] = block.steps.sorted_entry(state, other);
                front.row_mut(other_position)[position] = block.steps.sorted_entry(other, state);
            }
        }
        front
    }
}

fn work_of(front: &Members) -> Work {
    let size = front.places.len();
    let border = front.border().len();
    let mean_square =
        (Work::words(size) * size + Work::words(size) * border + Work::words(border) * border) / 3;
    mean_square * front.pivots / LANES + Work::words(size) * size * 2
}

/// The states of each front, and its factors.
#[derive(Debug, Default)]
pub struct FrontalFactors(Vec<(Vec<u32>, DenseFactors)>);

impl FrontalFactors {
    pub fn entries(&self) -> usize {
        self.0.iter().map(|(_, factors)| factors.entries()).sum()
    }

    /// Replaces `side` by the solution.
    pub fn solve(&self, side: &mut [f64], orientation: Orientation) {
        let mut own = Vec::new();
        let mut apply = |states: &[u32], step: &dyn Fn(&mut [f64])| {
            own.extend(states.iter().map(|&state| side[state as usize]));
            step(&mut own);
            states
                .iter()
                .zip(own.drain(..))
                .for_each(|(&state, value)| side[state as usize] = value);
        };
        for (states, factors) in &self.0 {
            apply(states, &|own| factors.forward(own, orientation));
        }
        for (states, factors) in self.0.iter().rev() {
            apply(states, &|own| factors.backward(own, orientation));
        }
    }
}
