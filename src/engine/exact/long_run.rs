//! The long-run distribution from the start: the fraction of time that a chain spends in each recurrent state.
//!
//! A state's fraction is the probability of entering its closed class, times its stationary probability
//! within the class. That stationary probability is the state's share of the expected visits between two
//! returns to any one state of the class.

use num_traits::One;

use super::states::{ByState, entrances, visits};
use crate::budget::{Meter, Work};
use crate::error::Result;
use crate::model::{Process, Recurrence};
use crate::model::{Transitions, excursion};
use crate::number::Fraction;

/// The long-run probability of each reachable recurrent state, in order of state.
pub fn long_run(process: &Process, meter: &Meter) -> Result<ByState> {
    let recurrence = Recurrence::of(process);
    let entering = class_chances(&recurrence, meter)?;
    let mut shares = Vec::new();
    for (class, chance) in recurrence.classes.iter().zip(entering) {
        shares.extend(class_shares(&process.transitions, class, chance, meter)?);
    }
    shares.sort_unstable_by_key(|&(state, _)| state);
    Ok(shares)
}

/// The probability of entering each closed class.
pub fn class_chances(recurrence: &Recurrence, meter: &Meter) -> Result<Vec<Fraction>> {
    if recurrence.classes.len() == 1 {
        return Ok(vec![Fraction::one()]);
    }
    entrances(recurrence.process, &recurrence.sets, meter)
}

/// The stationary distribution of a closed `class`, times the probability `chance` of entering the class.
pub fn class_shares(
    chain: &Transitions,
    class: &[usize],
    chance: Fraction,
    meter: &Meter,
) -> Result<ByState> {
    if let &[state] = class {
        return Ok(vec![(state, chance)]);
    }
    let mut visits = meter.scoped(|| visits(&excursion(chain, class, meter)?, &|_| true, meter))?;
    // The excursion numbers the first member last.
    visits.rotate_right(1);
    let return_time: Fraction = visits.iter().map(|(_, visits)| visits).sum();
    meter.charge(Work::gcd(return_time.bits()) * class.len(), 0)?;
    let scale = chance / return_time;
    Ok(class.iter().zip(visits).map(|(&state, (_, visits))| (state, visits * &scale)).collect())
}
