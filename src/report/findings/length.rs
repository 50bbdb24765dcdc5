//! The sections `length` and `distribution`.

use super::field::{Field, Number};
use super::recorder::{ONE_SECOND, Recorder};
use super::study::GameStudy;
use crate::budget::Work;
use crate::error::Result;
use crate::figure::Figure;
use crate::game::{Face, Mechanics, Turn};
use crate::length::Length;

use crate::number::Fraction;

const LEVELS: [&str; 6] = ["0.025", "0.25", "0.5", "0.75", "0.9", "0.975"];

pub struct Summary {
    pub finish: Field<Number>,
    pub mean: Field<Number>,
    pub variance: Field<Number>,
    pub standard_deviation: Field<Number>,
    pub shortest: Field<u64>,
    pub shortest_game: Option<ShortestGame>,
    pub traps: Traps,
    /// It is there only if there are traps.
    pub mean_given_finish: Option<Field<Number>>,
    /// For the headline.
    pub brief_mean: Option<String>,
    pub finish_percent: Option<String>,
}

/// A game with the fewest turns.
pub struct ShortestGame {
    /// The rolls of each turn.
    pub rolls: Vec<Vec<Face>>,
    /// Where each turn ends.
    pub squares: Vec<u32>,
}

impl ShortestGame {
    fn from(game: &Mechanics, mut square: u32) -> Option<Self> {
        let rolls = game.shortest_game(square)?;
        let mut squares = Vec::new();
        for faces in &rolls {
            square = faces
                .iter()
                .fold(Turn::beginning_on(square), |turn, &face| game.roll(turn, face).next)
                .square;
            squares.push(square);
        }
        Some(Self { rolls, squares })
    }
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
    summary(
        recorder,
        study.length()?,
        Traps::Squares(study.traps()?),
        ShortestGame::from(game, square),
    )
}

pub(super) fn summary(
    recorder: &mut Recorder,
    length: &Length,
    traps: Traps,
    shortest_game: Option<ShortestGame>,
) -> Result<Summary> {
    let places = recorder.request.places;
    let finish_chance = length.finish_chance()?;
    let finish = recorder.single("length/finish", Work::ALL, Ok(finish_chance.clone()))?;
    let shortest = Field::or_undefined(length.minimum()?);
    if let Some(finish) = finish.value()
        && shortest.value().is_some()
    {
        recorder.reveal(finish, &finish_chance)?;
    }

    // The solves for the standard deviation yield the variance and the mean as well. They get only
    // half of the work, since the mean matters more.
    let root = length.standard_deviation();
    if let Ok(root) = &root {
        let meter = recorder.meter("the digits");
        meter.attempt(meter.left() / 2, |meter| root.decimal_within(places, meter))?;
    }
    let mean = recorder.single("length/mean", Work::ALL, length.mean())?;
    let brief_mean = recorder.brief(&mean, || length.mean()?.decimal(1))?;
    let finish_percent = recorder.brief(&finish, || finish_chance.percent_in_words(2))?;
    let variance = recorder.single("length/variance", Work::ALL, length.variance())?;
    let standard_deviation = match variance {
        Field::Refused => {
            let reason = recorder.notes.last().expect("a refusal is noted").reason.clone();
            recorder.field("length/standard_deviation", Err(reason))?
        }
        _ => recorder.field(
            "length/standard_deviation",
            root.and_then(|root| root.decimal(places)).map(Number::certified),
        )?,
    };

    let mut mean_given_finish = None;
    if !traps.is_empty() {
        let mean = length.given_finish().and_then(|length| length.mean());
        mean_given_finish = Some(recorder.single("length/mean_given_finish", Work::ALL, mean)?);
    }
    Ok(Summary {
        finish,
        mean,
        variance,
        standard_deviation,
        shortest,
        shortest_game,
        traps,
        mean_given_finish,
        brief_mean,
        finish_percent,
    })
}

pub struct Distribution {
    pub modes: Field<Vec<u64>>,
    pub quantiles: Field<Vec<Quantile>>,
    /// From turn 1 on.
    pub pmf: Field<Vec<Field<Number>>>,
    pub cdf: Field<Vec<Field<Number>>>,
}

pub struct Quantile {
    pub level: &'static str,
    pub turn: Field<u64>,
}

pub(super) fn distribution(recorder: &mut Recorder, length: &Length) -> Result<Distribution> {
    let quantiles =
        recorder.field("distribution/quantiles", quantiles(|levels| length.quantiles(levels)))?;
    let pmf = by_turn(recorder, "distribution/pmf", |last| length.pmf_through(last))?;
    let cdf = by_turn(recorder, "distribution/cdf", |last| length.cdf_through(last))?;
    let modes = recorder.field("distribution/modes", length.modes())?;
    Ok(Distribution { modes, quantiles, pmf, cdf })
}

/// From turn 1 on.
pub(super) fn by_turn(
    recorder: &mut Recorder,
    path: &str,
    through: impl FnOnce(u64) -> Result<Vec<Figure>>,
) -> Result<Field<Vec<Field<Number>>>> {
    let Some(last) = recorder.request.wanted_turns() else { return Ok(Field::Undefined) };
    let from_turn_1 = through(last).map(|chances| chances.into_iter().skip(1).map(Some).collect());
    recorder.list(path, ONE_SECOND, from_turn_1)
}

pub(super) fn quantiles(
    find: impl FnOnce(&[Fraction]) -> Result<Vec<Option<u64>>>,
) -> Result<Vec<Quantile>> {
    let levels: [Fraction; 6] = LEVELS.map(|level| level.parse().expect("each level is a decimal"));
    let turns = find(&levels)?;
    let quantile = |(level, turn)| Quantile { level, turn: Field::or_undefined(turn) };
    Ok(LEVELS.into_iter().zip(turns).map(quantile).collect())
}
