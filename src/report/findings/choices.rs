//! The sections `strategy` and `duel`.

use super::field::{Field, Number};
use super::listing::Listing;
use super::recorder::{ONE_SECOND, Recorder};
use super::study::GameStudy;
use crate::analysis::Choice;
use crate::budget::Work;
use crate::chain::{Aim, Chain};
use crate::error::{Error, Result};
use crate::figure::Figure;
use crate::game::Die;
use crate::report::request::{Request, Section};

pub struct OnSquares {
    pub choices: Vec<(u32, Choice)>,
    pub dice: Vec<String>,
    pub mean: Field<Number>,
    /// The mean with a single throw of each die.
    pub fixed: Vec<Field<Number>>,
    /// For the headline.
    pub sentence: Option<String>,
}

pub(super) fn on_squares(recorder: &mut Recorder, study: &GameStudy) -> Result<OnSquares> {
    let game = study.game();
    let dice: Vec<String> = game.rules().dice().iter().map(Die::to_string).collect();
    let best = study.length()?.mean()?;
    let mean = recorder.single("strategy/mean", Work::ALL, Ok(best.clone()))?;
    let means = game.fixed_means_from(study.first_square());
    let fixed = recorder.list("strategy/fixed", ONE_SECOND, means.clone())?;
    let sentence = recorder.brief(&fixed, || {
        let mut least: Option<(&String, Figure)> = None;
        for (die, mean) in dice.iter().zip(means?).filter_map(|(die, mean)| Some((die, mean?))) {
            if least.as_ref().map_or(Ok(true), |(_, least)| mean.compare(least).map(|order| order.is_lt()))? {
                least = Some((die, mean));
            }
        }
        let Some((die, least)) = least else {
            return Ok("Only a player who chooses is sure to finish.".into());
        };
        let without = if dice.len() > 1 { format!("the best single die, {die}") } else { "a single throw".into() };
        Ok(format!("The fastest strategy, which all players follow, saves {} turns on average against {without}.", (least - best).decimal(1)?))
    })?;
    Ok(OnSquares {
        choices: game.strategy_from(&study.request.seats(game)),
        fixed: fixed.or_refused(dice.len()),
        dice,
        mean,
        sentence,
    })
}

pub struct InStates {
    pub choices: Vec<(String, String)>,
    /// For the headline.
    pub sentence: Option<String>,
}

pub(super) fn in_states(request: &Request, chain: &Chain<String>) -> InStates {
    let choices = request.choices.clone().unwrap_or_default();
    let play = match request.origin.settings.aim {
        Some(Aim::Fastest) => "The fastest play that surely arrives",
        Some(Aim::Likeliest) => "The play that is likeliest to arrive",
        None => "Best play",
    };
    let first = choices.iter().find(|(state, _)| state == chain.start());
    let sentence = first.map(|(state, action)| {
        format!("{play} takes the action {action} in {state}, and every figure is for that play.")
    });
    InStates { choices, sentence }
}

pub(super) fn duel(recorder: &mut Recorder, study: &GameStudy) -> Result<Listing> {
    let seats = study.request.seats(study.game());
    let duel = study.game().duel().starting_at([seats[0], seats[1]])?;
    let labels = vec!["1".into(), "2".into()];
    let mut listing = Listing {
        is_by_columns: true,
        ..Listing::new(Section::Duel, "Playing to win", "seat", labels)
    };
    let column = |chances: &[Figure]| chances.iter().cloned().map(Some).collect();

    let wins = duel.wins();
    if let Err(endless @ Error::Undefined(_)) = wins {
        return Err(endless);
    }
    listing.push(
        recorder,
        &["wins"],
        "both play to win",
        wins.clone().map(|wins| column(&wins)),
    )?;
    listing.say(recorder, || {
        Ok(Some(format!(
            "When both play to win, seat 1 wins {} of games.",
            wins?[0].percent_in_words(2)?
        )))
    })?;
    let fast = study.race()?.wins();
    listing.push(recorder, &["fast"], "both play fast", Ok(column(&fast)))?;
    let alone = duel.against_fast();
    listing.push(
        recorder,
        &["against_fast"],
        "only it plays to win",
        alone.clone().map(|alone| column(&alone)),
    )?;
    listing.say(recorder, || {
        let alone = alone?;
        let gain = |seat: usize| (&alone[seat] - &fast[seat]).percent(2);
        Ok(Some(format!("Against a player who plays fast, playing to win gains {} percentage points for seat 1, and {} for seat 2.", gain(0)?, gain(1)?)))
    })?;
    Ok(listing)
}
