//! The share of all time that a chain spends in each recurrent state.
//!
//! It is the chance of entering the state's closed class, times its share of the visits between two
//! returns to any one state of that class.

use num_traits::{One, Zero};

use super::states::{ByState, visits};
use crate::budget::{Meter, Work};
use crate::error::Result;
use crate::model::{Process, Recurrence};
use crate::number::Fraction;

/// For each reachable recurrent state, in order.
pub fn long_run(process: &Process, meter: &Meter) -> Result<ByState> {
    let recurrence = Recurrence::of(process);
    let entering = entering_chances(
        &recurrence,
        &visits(process, &|state| is_entrance(&recurrence, state), meter)?,
    );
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

/// Whether the chances of entering the classes need a state's visits.
pub fn is_entrance(recurrence: &Recurrence, state: usize) -> bool {
    recurrence.classes.len() > 1 && recurrence.borders_a_class(state)
}

fn entering_chances(recurrence: &Recurrence, visits: &ByState) -> Vec<Fraction> {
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

/// The state of a class that has this place in its excursion, where the last is a copy of the first.
pub fn member(class: &[usize], place: usize) -> usize {
    class[place % class.len()]
}
