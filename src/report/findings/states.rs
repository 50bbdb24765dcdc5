//! Figures for each square of a game or each state of a chain.

use super::field::{Field, Number};
use super::recorder::{Column, ONE_SECOND, Recorder, values_of};
use super::study::{GameStudy, when_ready};

use crate::chain::Chain;
use crate::error::Result;
use crate::figure::{Figure, USUAL_PLACES};

pub struct SquareRow {
    pub square: u32,
    /// The turns still needed from there.
    pub mean: Field<Number>,
    pub visits: Field<Number>,
    /// The chance that some turn begins there.
    pub reached: Field<Number>,
}

pub(super) fn squares(recorder: &mut Recorder, study: &GameStudy) -> Result<Vec<SquareRow>> {
    let chain = study.chain()?;
    let means = study.means()?;
    let count = means.len();
    let squares = means.iter().map(|&(square, _)| square);
    let mut column = |path: &str, figures: Result<Column>| {
        recorder.list(path, ONE_SECOND, figures).map(|list| list.or_refused(count))
    };
    let means = column("squares/mean", Ok(values_of(means)))?;
    let visits = column("squares/visits", study.visits().map(values_of))?;
    let reached = column(
        "squares/reached",
        chain
            .clone()
            .with_budget(&study.request.for_each_row())
            .reach_chances()
            .map(|chances| values_of(&when_ready(chances))),
    )?;

    let mut rows = Vec::with_capacity(count);
    for (((square, mean), visits), reached) in squares.zip(means).zip(visits).zip(reached) {
        rows.push(SquareRow { square, mean, visits, reached });
    }
    Ok(rows)
}

pub struct ChainStates {
    pub absorbed: Field<Vec<StateRow>>,
    pub visits: Field<Vec<StateRow>>,
    /// It is there only if the chain, with its own ends, can enter a closed loop.
    pub long_run: Option<Field<Vec<StateRow>>>,
    /// For the headline: the likeliest of several ends, or the state with most of the long run, and its percentage.
    pub likeliest: Option<(String, String)>,
}

pub struct StateRow {
    pub state: String,
    pub value: Field<Number>,
}

pub(super) fn chain_states(recorder: &mut Recorder, chain: &Chain<String>) -> Result<ChainStates> {
    let request = recorder.request;
    let ends = chain.absorption();
    let absorbed = state_rows(recorder, "absorbed", ends.clone())?;
    let mut likeliest = None;
    let mut long_run = None;
    if request.origin.ends.is_empty()
        && request.origin.avoided.is_empty()
        && !chain.process().until_absorbed().traps.is_empty()
    {
        let shares = chain.long_run();
        let rows = state_rows(recorder, "long_run", shares.clone())?;
        if request.is_endless() {
            likeliest = recorder.brief(&rows, || sole_greatest(shares?))?.flatten();
        }
        long_run = Some(rows);
    }
    if !request.is_endless() && absorbed.value().is_some_and(|ends| ends.len() > 1) {
        likeliest = recorder.brief(&absorbed, || sole_greatest(ends?))?.flatten();
    }

    let mut visits = Field::Undefined;
    if request.has_room_for(chain.names().len()) {
        visits = state_rows(recorder, "visits", chain.visits())?;
    }
    Ok(ChainStates { absorbed, visits, long_run, likeliest })
}

/// The state whose chance is above all others in its first places, and its percentage.
pub(super) fn sole_greatest(chances: Vec<(String, Figure)>) -> Result<Option<(String, String)>> {
    // Chances have one whole digit and the same places, so their texts are in their order.
    let decimals = chances
        .iter()
        .map(|(_, chance)| chance.decimal(USUAL_PLACES))
        .collect::<Result<Vec<String>>>()?;
    let greatest = decimals.iter().max();
    let places: Vec<usize> =
        (0..decimals.len()).filter(|&place| Some(&decimals[place]) == greatest).collect();
    let [sole] = places[..] else { return Ok(None) };
    let (state, chance) = &chances[sole];
    Ok(Some((state.clone(), chance.percent_in_words(2)?)))
}

fn state_rows<V: Clone + Into<Option<Figure>>>(
    recorder: &mut Recorder,
    path: &str,
    list: Result<Vec<(String, V)>>,
) -> Result<Field<Vec<StateRow>>> {
    let figures = list.as_deref().map(values_of).map_err(Clone::clone);
    let rows = |values: Vec<Field<Number>>| {
        list.into_iter()
            .flatten()
            .zip(values)
            .map(|((state, _), value)| StateRow { state, value })
            .collect()
    };
    Ok(recorder.list(path, ONE_SECOND, figures)?.map(rows))
}
