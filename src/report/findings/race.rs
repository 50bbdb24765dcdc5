//! The sections `race` and `match`.

use super::field::{Field, Number};
use super::length::{Quantile, by_turn, quantiles};
use super::recorder::{Audience, ONE_SECOND, Recorder};
use crate::engine::Players;
use crate::error::{Error, Result};
use crate::figure::Figure;
use crate::game::MatchRules;
use crate::race::Race;

const PERCENT_PLACES: usize = 2;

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
    pub pmf: Pmf,
    /// It is there only for two players.
    pub advantage: Option<Field<Number>>,
    /// For the headline.
    pub standing: Option<Standing>,
}

/// The seats with the greatest chance and those with the least. They are the same if all agree.
pub struct Standing {
    pub best: Seats,
    pub worst: Seats,
    /// The decimal places to which the chances were compared.
    pub places: usize,
}

pub struct Seats {
    /// They count from 1.
    pub numbers: Vec<usize>,
    pub percent: String,
}

impl Standing {
    fn of(wins: &[Figure], places: usize) -> Result<Self> {
        // Chances have one whole digit and the same places, so their texts are in their order.
        let decimals =
            wins.iter().map(|chance| chance.decimal(places)).collect::<Result<Vec<String>>>()?;
        let seats = 0..wins.len();
        let best = seats.clone().max_by_key(|&seat| &decimals[seat]).expect("there is a seat");
        let worst = seats.clone().min_by_key(|&seat| &decimals[seat]).expect("there is a seat");
        // The percentages get as many places as tell the two apart.
        let mut shown = PERCENT_PLACES;
        while shown + 2 < places
            && decimals[best] != decimals[worst]
            && wins[best].percent(shown)? == wins[worst].percent(shown)?
        {
            shown += 1;
        }
        let like = |model: usize| -> Result<Seats> {
            let percent = wins[model].percent_in_words(shown)?;
            let mut numbers = Vec::new();
            for seat in seats.clone().filter(|&seat| decimals[seat] == decimals[model]) {
                if wins[seat].percent_in_words(shown)? == percent {
                    numbers.push(seat + 1);
                }
            }
            Ok(Seats { numbers, percent })
        };
        Ok(Self { best: like(best)?, worst: like(worst)?, places })
    }
}

pub(super) fn race_chances(recorder: &mut Recorder, race: &Race) -> Result<RaceChances> {
    const FEWEST_COMPARED_PLACES: usize = 6;
    // Asked first, the turns make the one pass that serves every other figure.
    let turns = recorder.single("race/turns", ONE_SECOND, race.turns().mean())?;

    recorder.begin_group(ONE_SECOND);
    let wins = chances(recorder, "race/wins", &race.wins())?;
    let places = recorder.request.places.max(FEWEST_COMPARED_PLACES);
    let standing =
        recorder.brief(&wins[wins.len() - 1].number, || Standing::of(&race.wins(), places))?;
    let outright = chances(recorder, "race/outright", &race.outright())?;
    let tie = chance(recorder, "race/tie", &race.tie())?;
    let mut advantage = None;
    if wins.len() == 2 {
        let number = recorder.number(&race.first_mover_advantage());
        advantage = Some(recorder.field("race/advantage", number)?);
    }
    recorder.begin_group(ONE_SECOND);
    let nobody = chance(recorder, "race/nobody", &race.nobody())?;

    let round_quantiles = quantiles(|levels| race.rounds().quantiles(levels));
    let round_quantiles = recorder.field("race/round_quantiles", round_quantiles)?;
    let pmf = round_pmf(recorder, Ok(race.clone()))?;
    Ok(RaceChances {
        pmf,
        wins,
        outright,
        tie,
        nobody,
        turns,
        round_quantiles,
        advantage,
        standing,
    })
}

/// The chance that the game ends in each round from 1.
pub type Pmf = Field<Vec<Field<Number>>>;

pub(super) fn round_pmf(recorder: &mut Recorder, race: Result<Race>) -> Result<Pmf> {
    // For more than two who meet, it takes several times as long as all the rest.
    let is_costly =
        |race: &Race| matches!(race.players, Players::Meeting(_)) && race.players.seats() > 2;
    if recorder.request.turns.is_none() && race.as_ref().is_ok_and(is_costly) {
        return Ok(Field::Undefined);
    }
    let budget = recorder.request.for_each_row();
    by_turn(recorder, "race/pmf", |last| race?.with_budget(&budget).rounds().pmf_through(last))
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
    recorder.begin_group(ONE_SECOND);
    let wins = chances(recorder, "match/wins", &contest.wins())?;
    recorder.begin_group(ONE_SECOND);
    let drawn = chance(recorder, "match/drawn", &contest.drawn())?;
    Ok(MatchChances { rules, outcomes: Some(MatchOutcomes { wins, drawn }) })
}

fn chance(recorder: &mut Recorder, path: &str, figure: &Figure) -> Result<Chance> {
    let number = recorder.number(figure);
    let mut chance = Chance { number: recorder.field(path, number)?, percent: None, one_in: None };
    let percent = match (chance.number.value(), recorder.audience) {
        (None, _) | (_, Audience::Programs) => return Ok(chance),
        (_, Audience::People) => figure.percent_in_words(PERCENT_PLACES),
        (_, Audience::Spreadsheets) => figure.percent(PERCENT_PLACES).map(|digits| digits + "%"),
    };
    chance.percent = Some(recorder.field(&format!("{path}/percent"), percent)?);
    if chance.number.value().is_some_and(|number| !number.rounds_to_zero()) {
        chance.one_in =
            Some(recorder.field(&format!("{path}/one_in"), figure.one_in(PERCENT_PLACES))?);
    }
    Ok(chance)
}

fn chances(recorder: &mut Recorder, path: &str, figures: &[Figure]) -> Result<Vec<Chance>> {
    figures
        .iter()
        .enumerate()
        .map(|(index, figure)| chance(recorder, &format!("{path}/{index}"), figure))
        .collect()
}
