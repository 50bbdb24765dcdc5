//! The sections `race` and `match`.

use super::field::{Field, Number};
use super::length::{Quantile, quantiles};
use super::recorder::{Audience, Recorder};
use crate::error::{Error, Result};
use crate::figure::Figure;
use crate::game::MatchRules;
use crate::planner::routes::Effort;
use crate::race::Race;

pub struct Chance {
    pub number: Field<Number>,
    /// These two restate it for people. A chance that rounds to 0 has no useful odds.
    pub percent: Option<Field<String>>,
    pub one_in: Option<Field<String>>,
}

pub struct RaceChances {
    pub wins: Vec<Chance>,
    pub outright: Vec<Chance>,
    pub tie: Chance,
    pub nobody: Chance,
    /// The mean turns of all players.
    pub turns: Field<Number>,
    pub round_quantiles: Field<Vec<Quantile>>,
    /// It is there only for two players.
    pub advantage: Option<Field<Number>>,
}

pub(super) fn race_chances(recorder: &mut Recorder, race: &Race) -> Result<RaceChances> {
    let players = recorder.request.players;
    // Asked first, the turns make the one pass that serves every other figure.
    let turns = race.turns().mean().and_then(|turns| recorder.number(&turns, Effort::AboutASecond));

    let mut seats = Kindred::new();
    seats.refusal = recorder.charge_for_decimals(2 * players).err();
    let wins = seats.chances(recorder, "race/wins", &race.wins())?;
    let outright = seats.chances(recorder, "race/outright", &race.outright())?;
    let tie = seats.chance(recorder, "race/tie", &race.tie())?;
    let nobody = Kindred::new().chance(recorder, "race/nobody", &race.nobody())?;
    let turns = recorder.field("race/turns", turns)?;
    let mut advantage = None;
    if players == 2 {
        advantage =
            Some(seats.number(recorder, "race/advantage", &race.first_mover_advantage())?);
    }
    let round_quantiles = quantiles(|levels| race.rounds().quantiles(levels));
    let round_quantiles = recorder.field("race/round_quantiles", round_quantiles)?;
    Ok(RaceChances { wins, outright, tie, nobody, turns, round_quantiles, advantage })
}

pub struct MatchChances {
    pub rules: MatchRules,
    /// `None` if a game may never end.
    pub outcomes: Option<MatchOutcomes>,
}

pub struct MatchOutcomes {
    pub wins: Vec<Chance>,
    pub drawn: Chance,
}

pub(super) fn match_chances(
    recorder: &mut Recorder,
    race: &Race,
    rules: MatchRules,
) -> Result<MatchChances> {
    let contest = match race.match_of(rules) {
        Ok(contest) => contest,
        Err(Error::MayNeverEnd { .. }) => return Ok(MatchChances { rules, outcomes: None }),
        Err(error) => return Err(error),
    };
    let wins = Kindred::new().chances(recorder, "match/wins", &contest.wins())?;
    let drawn = Kindred::new().chance(recorder, "match/drawn", &contest.drawn())?;
    Ok(MatchChances { rules, outcomes: Some(MatchOutcomes { wins, drawn }) })
}

/// Figures that share their work. A route that is refused for one is not tried for the next.
struct Kindred {
    effort: Effort,
    refusal: Option<Error>,
}

impl Kindred {
    fn new() -> Self {
        Self { effort: Effort::AboutASecond, refusal: None }
    }

    fn number(
        &mut self,
        recorder: &mut Recorder,
        path: &str,
        figure: &Figure,
    ) -> Result<Field<Number>> {
        if let Some(refusal) = &self.refusal {
            return recorder.field(path, Err(refusal.clone()));
        }
        let number = recorder.number(figure, self.effort);
        match &number {
            Ok(Number { fraction: Some(_), .. }) => {}
            Err(refusal @ Error::TooCostly { .. }) => self.refusal = Some(refusal.clone()),
            _ => self.effort = Effort::Nothing,
        }
        recorder.field(path, number)
    }

    fn chance(&mut self, recorder: &mut Recorder, path: &str, figure: &Figure) -> Result<Chance> {
        const PLACES: usize = 2;
        let mut chance =
            Chance { number: self.number(recorder, path, figure)?, percent: None, one_in: None };
        if let Some(number) = chance.number.value()
            && recorder.audience != Audience::Programs
        {
            chance.percent =
                Some(recorder.field(&format!("{path}/percent"), figure.percent(PLACES))?);
            if !number.rounds_to_zero() {
                chance.one_in =
                    Some(recorder.field(&format!("{path}/one_in"), figure.one_in(PLACES))?);
            }
        }
        Ok(chance)
    }

    fn chances(
        &mut self,
        recorder: &mut Recorder,
        path: &str,
        figures: &[Figure],
    ) -> Result<Vec<Chance>> {
        let mut chances = Vec::new();
        for (index, figure) in figures.iter().enumerate() {
            chances.push(self.chance(recorder, &format!("{path}/{index}"), figure)?);
        }
        Ok(chances)
    }
}
