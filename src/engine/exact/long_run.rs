//! The share of all time that a chain spends in each recurrent state.
//!
//! It is the chance of entering the state's closed class, times its share of the visits between two
//! returns to any one state of that class.

use num_traits::{One, Zero};

use super::states::{ByState, visits};
use crate::algebra::Solver;
use crate::error::Result;
use crate::model::{Process, Recurrence};
use crate::number::Fraction;

/// For each reachable recurrent state, in order.
pub fn long_run(process: &Process, monitor: &dyn Solver) -> Result<ByState> {
    let recurrence = Recurrence::of(process);
    let entering = entering_chances(
        &recurrence,
        &visits(process, &|state| is_entrance(&recurrence, state), monitor)?,
    );
    let mut shares = Vec::new();
    for (class, chance) in recurrence.classes.iter().zip(entering) {
        if let &[state] = &class[..] {
            shares.push((state, chance));
            continue;
        }
        let visits = visits(&recurrence.excursion(class)?, &|_| true, monitor)?;
        shares.extend(class_shares(class, &visits, &(chance / return_time(&visits))));
    }
    shares.sort_unstable_by_key(|&(state, _)| state);
    Ok(shares)
}

/// Whether [`entering_chances`] needs a state's visits.
pub fn is_entrance(recurrence: &Recurrence, state: usize) -> bool {
    recurrence.classes.len() > 1 && recurrence.borders_a_class(state)
}

pub fn entering_chances(recurrence: &Recurrence, visits: &ByState) -> Vec<Fraction> {
    // A start within a class reaches no other.
    if recurrence.classes.len() == 1 {
        return vec![Fraction::one()];
    }
    let mut chances = vec![Fraction::zero(); recurrence.classes.len()];
    for (state, visits) in visits {
        for (to, chance) in recurrence.process.transitions.chances(*state) {
            if let Some(class) = recurrence.class_of[to] {
                chances[class] += chance * visits;
            }
        }
    }
    chances
}

pub fn return_time(excursion_visits: &ByState) -> Fraction {
    excursion_visits.iter().map(|(_, visits)| visits).sum()
}

/// The visits of a class's excursion, times `scale`, under the states of the whole chain.
pub fn class_shares(class: &[usize], excursion_visits: &ByState, scale: &Fraction) -> ByState {
    // The state past the last is the copy of the first.
    excursion_visits
        .iter()
        .map(|(place, visits)| (class[place % class.len()], visits * scale))
        .collect()
}
