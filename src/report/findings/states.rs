//! Figures for each square of a game or each state of a chain.

use super::field::{Field, Number};
use super::recorder::{Column, Recorder, values_of};
use super::study::{GameStudy, when_ready};
use crate::chain::Chain;
use crate::error::Result;
use crate::figure::Figure;

pub(super) const MEANS: &str = "the mean from each state";
pub(super) const VISITS: &str = "the expected visits";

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
    let mut column = |path: &str, task: &'static str, figures: Column<Figure>| {
        recorder.list(path, task, Ok(figures)).map(|list| list.or_refused(count))
    };
    let squares = means.iter().map(|&(square, _)| square);
    let means = column("squares/mean", MEANS, values_of(means))?;
    let visits = column("squares/visits", VISITS, values_of(study.visits()?))?;
    let reach_chances = values_of(&when_ready(chain.figures().reach_chances()));
    let reached = column("squares/reached", "the chance of reaching each state", reach_chances)?;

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
}

pub struct StateRow {
    pub state: String,
    pub value: Field<Number>,
}

pub(super) fn chain_states(recorder: &mut Recorder, chain: &Chain<String>) -> Result<ChainStates> {
    let figures = chain.figures();
    let absorbed =
        state_rows(recorder, "absorbed", "the absorption chances", figures.absorption())?;
    let visits = state_rows(recorder, "visits", VISITS, figures.visits())?;
    let has_loop =
        recorder.request.ends.is_empty() && !chain.process().until_absorbed().traps.is_empty();
    let mut long_run = None;
    if has_loop {
        long_run = Some(state_rows(recorder, "long_run", "the long run", figures.long_run())?);
    }
    Ok(ChainStates { absorbed, visits, long_run })
}

fn state_rows<V: Into<Option<Figure>>>(
    recorder: &mut Recorder,
    path: &str,
    task: &'static str,
    list: Vec<(String, V)>,
) -> Result<Field<Vec<StateRow>>> {
    let (states, figures): (Vec<String>, Column<Figure>) =
        list.into_iter().map(|(state, figure)| (state, figure.into())).unzip();
    let rows = |values: Vec<Field<Number>>| {
        states.into_iter().zip(values).map(|(state, value)| StateRow { state, value }).collect()
    };
    Ok(recorder.list(path, task, Ok(figures))?.map(rows))
}
