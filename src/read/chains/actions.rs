//! Builds a Markov decision process from the transitions and the options that a file gives.

use foldhash::HashMap;

use super::options::{Offer, Options};
use super::row_sums;
use super::spellings::likeness;
use super::steps::Steps;
use crate::chain::{Choices, NO_ACTION, Names};
use crate::error::Result;
use crate::graph::RowSource;
use crate::model::Decisions;
use crate::number::excerpt;
use crate::read::text::unreadable;

/// Checks the probabilities of each option, and builds the process. The rewards in `steps`, which are for the options
/// in the order of the file, are put in the order of the process.
pub fn process(states: Names<String>, steps: &mut Steps) -> Result<Choices<String, String>> {
    // Each option is checked as a row of its own, numbered after the states.
    let first_row = states.len();
    let Options { offers, names, .. } = steps.give_options_rows(first_row)?;
    let name = |row: usize| match row.checked_sub(first_row).map(|option| offers[option]) {
        Some(Offer { state, action, .. }) => {
            format!("{} under {}", states.get(state as usize), names[action as usize])
        }
        None => states.get(row),
    };
    // If one action is spelt in two ways, its row sums show that, unless the rows are normalized.
    if steps.settings.normalize {
        let likenesses: Vec<String> = names.iter().map(|name| likeness(name)).collect();
        let mut seen = HashMap::default();
        for &Offer { state, action, line } in &offers {
            if let Some(other) = seen.insert((state, &likenesses[action as usize]), action) {
                let [earlier, later] =
                    [other, action].map(|action| excerpt(&names[action as usize]));
                let fault = unreadable!(
                    "`{earlier}` and `{later}` could be one action; spell them alike, or give them clearly different names"
                );
                return Err(fault.on_line(line));
            }
        }
    }
    let meter = steps.meter.clone();
    let rows = meter.scoped(|| row_sums::transitions(first_row + offers.len(), &name, steps))?;
    if let Some(row) = (first_row..rows.states()).find(|&row| rows.absorbing[row]) {
        return Err(unreadable!(
            "every transition of `{}` has the probability 0",
            excerpt(&name(row))
        ));
    }

    let mut has_action = vec![false; states.len()];
    offers.iter().for_each(|offer| has_action[offer.state as usize] = true);
    let given = offers.iter().enumerate().map(|(option, offer)| (offer.state, Some(option)));
    let staying = (0..)
        .zip(&has_action)
        .filter(|&(_, &has_action)| !has_action)
        .map(|(state, _)| (state, None));
    let mut options: Vec<(u32, Option<usize>)> = given.chain(staying).collect();
    options.sort_by_key(|&(state, _)| state);

    for (_, earnings) in &mut steps.rewards {
        *earnings = earnings.taken_from(options.iter().map(|&(_, option)| option));
    }
    let row = |&(state, option): &(u32, Option<usize>)| match option {
        Some(option) => RowSource::Copy(first_row + option),
        None => RowSource::Unit(state as usize),
    };
    meter.room_for(2 * rows.bytes)?;
    let rows = rows.rearranged(options.iter().map(row), vec![false; options.len()]);
    let owners = options.iter().map(|&(state, _)| state).collect();
    let code = |&(_, option): &(u32, Option<usize>)| {
        option.map_or(NO_ACTION, |option| offers[option].action)
    };
    let codes = options.iter().map(code).collect();
    Ok(Choices::from_parts(
        states,
        names.into_iter().collect(),
        codes,
        Decisions::new(rows, owners),
    ))
}
