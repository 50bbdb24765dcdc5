//! The sections `length` and `distribution`.

use super::field::{Field, Number};
use super::recorder::Recorder;
use super::study::GameStudy;
use crate::chain::Length;
use crate::error::Result;
use crate::figure::Figure;
use crate::number::Fraction;
use crate::planner::routes::Effort;

const LEVELS: [&str; 6] = ["0.025", "0.25", "0.5", "0.75", "0.9", "0.975"];

pub struct Summary {
    pub finish: Field<Number>,
    pub mean: Field<Number>,
    pub variance: Field<Number>,
    pub standard_deviation: Field<Number>,
    pub shortest: Field<u64>,
    /// The rolls of a shortest game, turn by turn.
    pub shortest_rolls: Option<Vec<Vec<u32>>>,
    pub traps: Traps,
    /// It is there only if there are traps.
    pub mean_given_finish: Option<Field<Number>>,
    /// For the headline.
    pub brief_mean: Option<String>,
    pub finish_percent: Option<String>,
}

pub enum Traps {
    Squares(Vec<u32>),
    States(Vec<String>),
}

impl Traps {
    pub fn is_empty(&self) -> bool {
        match self {
            Self::Squares(squares) => squares.is_empty(),
            Self::States(states) => states.is_empty(),
        }
    }
}

pub(super) fn of_game(recorder: &mut Recorder, study: &GameStudy) -> Result<Summary> {
    let game = study.game().mechanics();
    let square = study.first_square();
    summary(recorder, study.length()?, Traps::Squares(study.traps()?), game.shortest_game(square))
}

pub(super) fn summary(
    recorder: &mut Recorder,
    length: &Length,
    traps: Traps,
    shortest_rolls: Option<Vec<Vec<u32>>>,
) -> Result<Summary> {
    let figures = length.figures();
    let finish_chance = figures.finish_chance();
    let number = |recorder: &Recorder, figure: Result<Figure>| {
        recorder.number(&figure?, Effort::UpToTheLimit)
    };
    let finish = recorder.field("length/finish", recorder.small_chance(&finish_chance))?;
    // The variance is asked for first, since its solve yields the mean as well.
    let variance = number(recorder, figures.variance());
    let root = match &variance {
        Ok(_) => figures.standard_deviation(recorder.request.places).map(Number::certified),
        Err(error) => Err(error.clone()),
    };
    let mean = recorder.field("length/mean", number(recorder, figures.mean()))?;
    let variance = recorder.field("length/variance", variance)?;
    let standard_deviation = recorder.field("length/standard_deviation", root)?;

    let mut mean_given_finish = None;
    if !traps.is_empty() {
        let mean = length.given_finish().and_then(|length| length.figures().mean());
        mean_given_finish =
            Some(recorder.field("length/mean_given_finish", number(recorder, mean))?);
    }
    let shortest = Field::or_undefined(length.shortest());
    Ok(Summary {
        brief_mean: recorder.brief(&mean, || figures.mean()?.decimal(1))?,
        finish_percent: recorder.brief(&finish, || finish_chance.percent(2))?,
        finish,
        mean,
        variance,
        standard_deviation,
        shortest,
        shortest_rolls,
        traps,
        mean_given_finish,
    })
}

pub struct Distribution {
    pub modes: Field<Vec<u64>>,
    pub quantiles: Field<Vec<Quantile>>,
    /// From turn 1 on.
    pub pmf: Field<Vec<Field<Number>>>,
}

pub struct Quantile {
    pub level: &'static str,
    pub turn: Field<u64>,
}

pub(super) fn distribution(recorder: &mut Recorder, length: &Length) -> Result<Distribution> {
    let modes = recorder.field("distribution/modes", length.modes())?;
    let quantiles =
        recorder.field("distribution/quantiles", quantiles(|levels| length.quantiles(levels)))?;
    let pmf = pmf(recorder, length)?;
    Ok(Distribution { modes, quantiles, pmf })
}

/// From turn 1 on.
fn pmf(recorder: &mut Recorder, length: &Length) -> Result<Field<Vec<Field<Number>>>> {
    let Some(last) = recorder.request.wanted_turns() else { return Ok(Field::Undefined) };
    let from_turn_0 = length.figures().pmf_through(last);
    let from_turn_1 = from_turn_0.map(|pmf| pmf.into_iter().skip(1).map(Some).collect());
    recorder.list("distribution/pmf", "the distribution", from_turn_1)
}

pub(super) fn quantiles(
    find: impl FnOnce(&[Fraction]) -> Result<Vec<Option<u64>>>,
) -> Result<Vec<Quantile>> {
    let levels: [Fraction; 6] = LEVELS.map(|level| level.parse().expect("each level is a decimal"));
    let turns = find(&levels)?;
    let quantile = |(level, turn)| Quantile { level, turn: Field::or_undefined(turn) };
    Ok(LEVELS.into_iter().zip(turns).map(quantile).collect())
}
