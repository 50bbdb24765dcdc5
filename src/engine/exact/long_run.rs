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
use crate::number::Fraction;

/// The long-run probability of each reachable recurrent state, in order of state.
pub fn long_run(process: &Process, meter: &Meter) -> Result<ByState> {
    let recurrence = Recurrence::of(process);
    let entering = class_chances(&recurrence, meter)?;
    let mut shares = Vec::new();
    for (class, chance) in recurrence.classes.iter().zip(entering) {
        if let &[state] = &class[..] {
            shares.push((state, chance));
            continue;
        }
        let visits =
            meter.scoped(|| visits(&recurrence.excursion(class, meter)?, &|_| true, meter))?;
        let return_time: Fraction = visits.iter().map(|(_, visits)| visits).sum();
        meter.charge(Work::gcd(return_time.bits()) * class.len(), 0)?;
        let scale = chance / return_time;
        shares
            .extend(visits.iter().map(|(place, visits)| (member(class, *place), visits * &scale)));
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

/// Maps the state `place` of a class's excursion back to the chain's state. The last state of the excursion
/// is a copy of the first.
pub fn member(class: &[usize], place: usize) -> usize {
    class[place % class.len()]
}
