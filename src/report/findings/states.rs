//! Figures for each square of a game or each state of a chain.

use super::field::{Field, Number, sole_greatest};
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
    /// For the headline: the likeliest of several ends, or the state with most of the long run, and its percentage.
    pub likeliest: Option<(String, String)>,
}

pub struct StateRow {
    pub state: String,
    pub value: Field<Number>,
}

pub(super) fn chain_states(recorder: &mut Recorder, chain: &Chain<String>) -> Result<ChainStates> {
    let figures = chain.figures();
    let request = recorder.request;
    let ends = figures.absorption();
    let absorbed = state_rows(recorder, "absorbed", "the absorption chances", ends.clone())?;
    let mut likeliest = if ends.len() > 1 { greatest(recorder, &absorbed, &ends)? } else { None };
    let mut visits = Field::Undefined;
    if request.has_room_for(chain.states().len()) {
        visits = state_rows(recorder, "visits", VISITS, figures.visits())?;
    }
    let mut long_run = None;
    if request.ends.is_empty() && chain.length().has_traps() {
        let shares = figures.long_run();
        let rows = state_rows(recorder, "long_run", "the long run", shares.clone())?;
        if ends.is_empty() {
            likeliest = greatest(recorder, &rows, &shares)?;
        }
        long_run = Some(rows);
    }
    Ok(ChainStates { absorbed, visits, long_run, likeliest })
}

/// The state whose decimal is above all others, and its percentage.
fn greatest(
    recorder: &Recorder,
    rows: &Field<Vec<StateRow>>,
    figures: &[(String, Figure)],
) -> Result<Option<(String, String)>> {
    let numbers = rows.value().into_iter().flatten().map(|row| &row.value);
    let Some(index) = sole_greatest(numbers) else { return Ok(None) };
    let (state, figure) = &figures[index];
    Ok(recorder.brief(rows, || figure.percent(2))?.map(|percent| (state.clone(), percent)))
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
