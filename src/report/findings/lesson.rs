//! The section `matrices`.

use super::recorder::{Audience, Recorder};
use crate::chain::{Chain, Worked};
use crate::error::{Result, in_range};
use crate::graph::marked;

pub struct Lesson {
    pub worked: Worked<String>,
    /// The start's row, unless it is no transient state.
    pub start: Option<usize>,
    /// The reachable states that lie in closed loops, and so in no matrix.
    pub in_loops: usize,
    /// The chain, if it is small enough to draw.
    pub diagram: Option<Chain<String>>,
}

pub(super) fn lesson(recorder: &mut Recorder, chain: &Chain<String>) -> Result<Lesson> {
    /// No page has room for more.
    const MOST_FOR_PEOPLE: u64 = 36;
    let process = chain.process();
    let part = process.until_recurrent();
    let reached = marked(&process.transitions.graph().reachable_from([process.start])).count();
    if recorder.audience == Audience::People {
        in_range(
            "outside JSON and CSV, the number of states in the worked matrices",
            reached,
            1,
            MOST_FOR_PEOPLE,
        )?;
    }
    recorder.expect_figures(2 * part.rows().saturating_mul(reached))?;
    let worked = chain.worked()?;
    let in_loops = reached - part.rows() - worked.r.columns().len();
    Ok(Lesson {
        worked,
        start: part.start(),
        in_loops,
        diagram: is_drawable(chain).then(|| chain.clone()),
    })
}

pub(super) fn is_drawable(chain: &Chain<String>) -> bool {
    const MOST_STATES: usize = 12;
    const MOST_TRANSITIONS: usize = 60;
    chain.names().len() <= MOST_STATES
        && chain.process().transitions.weights.entries() <= MOST_TRANSITIONS
}
