//! The answer in a few plain sentences. Each is left out if its figures are.

use crate::analysis::Estimate;
use crate::error::listed;
use crate::report::findings::length::{Quantile, Summary, Traps};
use crate::report::findings::race::{Chance, MatchChances, RaceChances};
use crate::report::findings::simulation::{Simulated, Walked};
use crate::report::findings::states::ChainStates;
use crate::report::findings::{Field, Finding, Findings, sole_greatest};
use crate::report::request::{Request, Subject};

/// Past so many standard errors, a simulation disagrees.
const DOUBTFUL_Z: f64 = 4.0;

pub(super) fn of(request: &Request, findings: &Findings) -> Vec<String> {
    let is_game = matches!(request.subject, Subject::Game(_));
    let has_race = findings.sections.iter().any(|finding| matches!(finding, Finding::Race(_)));
    let mut sentences = Vec::new();
    for finding in &findings.sections {
        match finding {
            Finding::Length(summary) => sentences.extend(length(summary)),
            Finding::Distribution(found) if !is_game => {
                sentences.extend(spread(&found.quantiles, "walks", "step"))
            }
            Finding::Distribution(found) if !has_race => {
                sentences.extend(spread(&found.quantiles, "one-player games", "turn"))
            }
            Finding::Race(race) => sentences.extend(contest(race)),
            Finding::Match(chances) => sentences.extend(best_of(chances)),
            Finding::States(states) => sentences.extend(likeliest(states)),
            Finding::Simulation(found) => sentences.extend(found.value().and_then(simulation)),
            Finding::Walks(found) => sentences.extend(found.value().and_then(walks)),
            _ => {}
        }
    }
    sentences.extend(match &request.remarks[..] {
        [] => None,
        [remark] => Some(format!("The file was not read just as it stands ({remark}).")),
        [first, rest @ ..] => Some(format!(
            "The file was not read just as it stands ({first}; {} more below).",
            rest.len()
        )),
    });
    if !findings.notes.is_empty() {
        sentences.push("Some figures are missing, and the notes say why.".into());
    }
    sentences
}

fn length(summary: &Summary) -> Option<String> {
    let mean = summary.brief_mean.as_ref();
    let finish = summary.finish_percent.as_ref().map(|percent| {
        match summary.finish.value().and_then(|finish| finish.tiny.as_ref()) {
            Some(tiny) => tiny.clone(),
            None => format!("{percent}%"),
        }
    });
    Some(match &summary.traps {
        Traps::Squares(traps) if traps.is_empty() => {
            format!("One player alone needs {} turns on average.", mean?)
        }
        Traps::States(traps) if traps.is_empty() => {
            format!("The chain ends after {} steps on average.", mean?)
        }
        Traps::Squares(_) if summary.shortest.value().is_none() => {
            "One player alone can never finish.".into()
        }
        Traps::States(_) if summary.shortest.value().is_none() => "The chain never ends.".into(),
        Traps::Squares(traps) => format!(
            "One player alone finishes with a chance of {}, since there is no way home from {}.",
            finish?,
            named("square", traps)
        ),
        Traps::States(traps) => format!(
            "The chain ends with a chance of {}, since no end can be reached from {}.",
            finish?,
            named("state", traps)
        ),
    })
}

fn named(noun: &str, items: &[impl ToString]) -> String {
    const MOST_NAMED: usize = 5;
    match items.len() {
        1 => format!("{noun} {}", listed(items)),
        ..=MOST_NAMED => format!("{noun}s {}", listed(items)),
        count => format!("{count} {noun}s"),
    }
}

fn spread(quantiles: &Field<Vec<Quantile>>, plays: &str, unit: &str) -> Option<String> {
    let at = |level: &str| {
        quantiles.value()?.iter().find(|quantile| quantile.level == level)?.turn.value()
    };
    let half = format!("Half of all {plays} are over by {unit} {}", at("0.5")?);
    Some(match at("0.9") {
        Some(most) => format!("{half}, and nine in ten by {unit} {most}."),
        None => half + ".",
    })
}

fn percent(chance: &Chance) -> Option<&String> {
    chance.percent.as_ref()?.value()
}

fn contest(race: &RaceChances) -> Vec<String> {
    let games = match race.wins.len() {
        1 => "one-player games".into(),
        players => format!("games of {players} players"),
    };
    let sentences = [
        spread(&race.round_quantiles, &games, "round"),
        favourite(&race.wins),
        nobody(&race.nobody),
    ];
    sentences.into_iter().flatten().collect()
}

fn nobody(chance: &Chance) -> Option<String> {
    if chance.number.value()?.rounds_to_zero() {
        return None;
    }
    Some(format!("In {}% of games nobody finishes.", percent(chance)?))
}

fn favourite(wins: &[Chance]) -> Option<String> {
    if wins.len() == 1 {
        return None;
    }
    let percents: Vec<&String> = wins.iter().map(percent).collect::<Option<_>>()?;
    let decimal = |seat: usize| wins[seat].number.value().map(|number| &number.decimal);
    let worst = (0..wins.len()).rev().min_by_key(|&seat| decimal(seat))?;
    Some(match sole_greatest(wins.iter().map(|chance| &chance.number)) {
        Some(best) => format!(
            "Seat {} is favoured: it wins {}% of games, against {}% for seat {}.",
            best + 1,
            percents[best],
            percents[worst],
            worst + 1
        ),
        None => "No one seat is favoured, to the places shown.".into(),
    })
}

fn best_of(chances: &MatchChances) -> Option<String> {
    let wins = &chances.outcomes.as_ref()?.wins;
    let games = chances.rules.games();
    Some(format!(
        "Player 1 wins {}% of matches of {games}, and player 2 wins {}%.",
        percent(&wins[0])?,
        percent(&wins[1])?
    ))
}

fn likeliest(states: &ChainStates) -> Option<String> {
    let (state, percent) = states.likeliest.as_ref()?;
    let has_ends = states.absorbed.value().is_some_and(|ends| !ends.is_empty());
    Some(if has_ends {
        format!("Its likeliest end is {state}, with {percent}%.")
    } else {
        format!("In the long run it is most often in {state}, for {percent}% of the time.")
    })
}

/// Only the shares are judged, since rare long games can hide the spread of a mean.
fn verdict<'a>(shares: impl Iterator<Item = &'a Estimate>) -> Option<String> {
    let worst = shares.map(|share| share.z().abs()).reduce(f64::max)?;
    let verdict =
        if worst <= DOUBTFUL_Z { "agree with" } else { "are over four standard errors from" };
    Some(format!("The simulated shares {verdict} the true chances."))
}

fn simulation(found: &Simulated) -> Option<String> {
    match found.tally.cut_off() {
        0 => verdict(found.check.value()?.wins().iter()),
        count => Some(format!("Of the simulated games, {count} had no winner or were cut off.")),
    }
}

fn walks(found: &Walked) -> Option<String> {
    verdict(found.check.value()?.absorbed.iter().map(|(_, share)| share))
}
