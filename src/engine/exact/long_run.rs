//! The share of all time that a chain spends in each recurrent state.

use std::collections::BTreeMap;
use std::sync::Arc;

use num_traits::{One, Zero};

use super::states::{ByState, visits};
use crate::algebra::Solver;
use crate::error::Result;
use crate::model::{Process, Transitions, closed_classes};
use crate::number::Fraction;

/// For each reachable recurrent state, in order: the chance of entering its closed class, times its
/// share of that class's stationary distribution.
pub fn long_run(process: &Process, monitor: &dyn Solver) -> Result<ByState> {
    let chain = &process.transitions;
    let reached = chain.graph().reachable_from([process.start]);
    let mut classes = closed_classes(chain.graph());
    classes.retain(|class| reached[class[0]]);

    let mut shares = Vec::new();
    for (class, chance) in classes.iter().zip(entering_chances(process, &classes, monitor)?) {
        let stationary = stationary(chain, class, monitor)?;
        shares.extend(class.iter().zip(stationary).map(|(&state, share)| (state, share * &chance)));
    }
    shares.sort_unstable_by_key(|&(state, _)| state);
    Ok(shares)
}

fn entering_chances(
    process: &Process,
    classes: &[Vec<usize>],
    monitor: &dyn Solver,
) -> Result<Vec<Fraction>> {
    // A start within a class reaches no other.
    if classes.len() == 1 {
        return Ok(vec![Fraction::one()]);
    }
    let chain = &process.transitions;
    let members = classes
        .iter()
        .enumerate()
        .flat_map(|(place, class)| class.iter().map(move |&state| (state, place)));
    let class_of: BTreeMap<usize, usize> = members.collect();
    let borders_a_class =
        |state: usize| chain.graph().targets(state).any(|to| class_of.contains_key(&to));

    let mut chances = vec![Fraction::zero(); classes.len()];
    for (state, visits) in visits(process, &borders_a_class, monitor)? {
        for (to, chance) in chain.chances(state) {
            if let Some(&class) = class_of.get(&to) {
                chances[class] += chance * &visits;
            }
        }
    }
    Ok(chances)
}

/// The stationary distribution is in proportion to the visits between two returns to any one state.
fn stationary(chain: &Transitions, class: &[usize], monitor: &dyn Solver) -> Result<Vec<Fraction>> {
    if class.len() == 1 {
        return Ok(vec![Fraction::one()]);
    }
    let mut is_end = vec![false; class.len()];
    is_end[0] = true;
    let (until_return, start) = chain.closed_part(class)?.with_ends(&is_end, 0)?;
    let mut visits = visits(&Process::new(Arc::new(until_return), start), &|_| true, monitor)?;
    // The copy of the first state, from which the piece sets out, is the last row.
    visits.rotate_right(1);
    let return_time: Fraction = visits.iter().map(|(_, visits)| visits).sum();
    Ok(visits.into_iter().map(|(_, visits)| visits / &return_time).collect())
}
