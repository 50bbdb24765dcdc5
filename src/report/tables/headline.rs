//! The answer in a few plain sentences. Each is left out if its figures are.

use crate::analysis::Estimate;
use crate::error::{Error, listed};
use crate::report::command;
use crate::report::findings::length::{Quantile, Summary, Traps};
use crate::report::findings::lesson::Lesson;
use crate::report::findings::race::{Chance, MatchChances, RaceChances, Seats, Standing};
use crate::report::findings::simulation::{Simulated, Walked};
use crate::report::findings::states::ChainStates;
use crate::report::findings::story::StoryFigures;
use crate::report::findings::{Field, Finding, Findings, Note};
use crate::report::request::{Request, Subject};

/// Past so many standard errors, a simulation disagrees.
const DOUBTFUL_Z: f64 = 4.0;

pub(super) fn of(request: &Request, findings: &Findings, has_command: bool) -> Vec<String> {
    let has_race = findings.sections.iter().any(|finding| matches!(finding, Finding::Race(_)));
    let (plays, unit) = match request.subject {
        Subject::Game(_) => ("one-player games are over", "turn"),
        Subject::Chain(_) if request.is_return() => ("walks have returned", "step"),
        Subject::Chain(_) => ("walks are over", "step"),
    };
    let mut sentences = Vec::new();
    for finding in &findings.sections {
        match finding {
            Finding::Length(summary) => sentences.extend(length(summary, request)),
            Finding::Distribution(found) if !has_race => {
                sentences.extend(spread(&found.quantiles, plays, unit))
            }
            Finding::Race(race) => sentences.extend(contest(race, request)),
            Finding::Match(chances) => sentences.extend(best_of(chances)),
            Finding::States(states) => sentences.extend(likeliest(states, request)),
            Finding::Simulation(found) => sentences.extend(found.value().and_then(simulation)),
            Finding::Listing(listing) => sentences.extend(listing.sentences.iter().cloned()),
            Finding::OnSquares(found) => sentences.extend(found.sentence.clone()),
            Finding::InStates(found) => sentences.extend(found.sentence.clone()),
            Finding::Formulas(found) => sentences.extend(found.sentences.iter().cloned()),
            Finding::Lesson(found) => sentences.extend(lesson(found, request)),
            Finding::Story(found) => sentences.extend(story(found)),
            Finding::Walks(found) => sentences.extend(found.value().and_then(walks)),
            _ => {}
        }
    }
    sentences.extend(assumptions(request));
    sentences.extend(match &request.remarks[..] {
        [] => None,
        [remark] => Some(format!("In reading the file: {remark}.")),
        [first, rest @ ..] => {
            Some(format!("In reading the file: {first}; {} more below.", rest.len()))
        }
    });
    sentences.extend(past_budget(&findings.notes, request, has_command));
    if findings.notes.iter().any(|note| !matches!(note.reason, Error::TooCostly { .. })) {
        sentences.push("Some figures are missing, and the notes say why.".into());
    }
    sentences
}

/// The defaults that stand in for what nobody gave.
fn assumptions(request: &Request) -> Option<String> {
    let mut assumed = Vec::new();
    match &request.subject {
        Subject::Game(game) => {
            assumed.extend(
                request.is_goal_assumed.then(|| format!("the goal is {}", game.board().goal())),
            );
            assumed.extend(request.is_end_assumed.then(|| "a roll past the goal wins".into()));
        }
        Subject::Chain(chain) => {
            assumed.extend(
                request
                    .origin
                    .is_start_assumed
                    .then(|| format!("the chain starts in its first state, {}", chain.start())),
            );
        }
    }
    (!assumed.is_empty()).then(|| format!("It was assumed that {}.", assumed.join(", and that ")))
}

/// What the budget left out, and the limits that would let it through.
fn past_budget(notes: &[Note], request: &Request, has_command: bool) -> Option<String> {
    let mut sections: Vec<&str> = Vec::new();
    let mut raised = Some(request.budget.clone());
    for note in notes.iter().filter(|note| matches!(note.reason, Error::TooCostly { .. })) {
        sections.extend(note.path.split('/').next().filter(|section| !sections.contains(section)));
        raised = raised.and_then(|budget| budget.raised_for(&note.reason));
    }
    let missing = format!(
        "Figures of {} are past the limits, and are left out",
        named("the section", sections.first().and(Some(&sections))?)
    );
    Some(match raised {
        None => format!("{missing}. No limit would allow them all."),
        Some(raised) if has_command => {
            format!("{missing}. To get them, add {}.", command::limits(&raised, &request.budget))
        }
        Some(raised) => format!(
            "{missing}. To get them, allow {:e} units of work and {:e} bytes.",
            raised.limit(),
            raised.memory_limit()
        ),
    })
}

fn length(summary: &Summary, request: &Request) -> Option<String> {
    let (subject, verb, verbs, blocked, traps) = match &summary.traps {
        Traps::Squares(traps) => {
            let from = request
                .squares
                .first()
                .map_or(String::new(), |square| format!(", from square {square},"));
            (
                format!("One player alone{from}"),
                "finish",
                "finishes",
                "there is no way home",
                named("square", traps),
            )
        }
        Traps::States(traps) if request.is_return() => {
            ("The chain".into(), "return", "returns", "there is no way back", named("state", traps))
        }
        Traps::States(traps) => {
            ("The chain".into(), "end", "ends", "no end can be reached", named("state", traps))
        }
    };
    let avoided = &request.origin.avoided;
    let avoiding = (!avoided.is_empty()).then(|| format!(" without entering {}", listed(avoided)));
    if summary.shortest.value().is_none() {
        let avoiding = avoiding.unwrap_or_default();
        return Some(format!("{subject} can never {verb}{avoiding}."));
    }
    if !summary.traps.is_empty() {
        let chance = summary.finish.value()?.tiny().or(summary.finish_percent.as_ref())?;
        return Some(match avoiding {
            Some(avoiding) => format!("With a chance of {chance}, the chain {verbs}{avoiding}."),
            None => format!(
                "{subject} {verbs} with a chance of {chance}, since {blocked} from {traps}."
            ),
        });
    }
    let mean = summary.brief_mean.as_ref()?;
    Some(match summary.traps {
        Traps::Squares(_) => format!("{subject} needs {mean} turns on average."),
        Traps::States(_) => format!("{subject} {verbs} after {mean} steps on average."),
    })
}

fn named(noun: &str, items: &[impl ToString]) -> String {
    const MOST_NAMED: usize = 8;
    match items {
        [one] => format!("{noun} {}", one.to_string()),
        [first @ .., last] if items.len() <= MOST_NAMED => {
            format!("{noun}s {} and {}", listed(first), last.to_string())
        }
        _ => format!("{} {noun}s", items.len()),
    }
}

fn spread(quantiles: &Field<Vec<Quantile>>, plays: &str, unit: &str) -> Option<String> {
    let at = |level: &str| {
        quantiles.value()?.iter().find(|quantile| quantile.level == level)?.turn.value()
    };
    let half = format!("Half of all {plays} by {unit} {}", at("0.5")?);
    Some(match at("0.9") {
        Some(most) => format!("{half}, and nine in ten by {unit} {most}."),
        None => half + ".",
    })
}

fn percent(chance: &Chance) -> Option<&String> {
    chance.percent.as_ref()?.value()
}

fn contest(race: &RaceChances, request: &Request) -> Vec<String> {
    let games = match race.wins.len() {
        1 => "one-player games are over".into(),
        players => format!("games of {players} players are over"),
    };
    // The rule is named if the match has another.
    let names_rule = request.wanted_match().is_some_and(|rules| rules.equal_turns());
    let rule = if names_rule { " where a game goes to the first player home" } else { "" };
    let standing = race.standing.as_ref().filter(|_| race.wins.len() > 1);
    let sentences = [
        spread(&race.round_quantiles, &games, "round"),
        standing.map(|standing| favourites(standing, rule)),
        nobody(&race.nobody),
    ];
    sentences.into_iter().flatten().collect()
}

fn nobody(chance: &Chance) -> Option<String> {
    percent(chance)
        .filter(|&percent| percent != "0.00%")
        .map(|percent| format!("In {percent} of games nobody finishes."))
}

fn favourites(Standing { best, worst, places }: &Standing, rule: &str) -> String {
    let Seats { numbers, percent } = best;
    if *numbers == worst.numbers {
        return format!(
            "The seats' chances agree to {places} places{rule}: each wins {percent} of games."
        );
    }
    let (is, it) = if numbers.len() == 1 { ("is", "it") } else { ("are", "each") };
    let against = format!("against {} for {}", worst.percent, named("seat", &worst.numbers));
    format!(
        "{} {is} favoured{rule}: {it} wins {percent} of games, {against}.",
        named("Seat", numbers).replace(" Seats", " seats")
    )
}

fn best_of(chances: &MatchChances) -> Option<String> {
    let wins = &chances.outcomes.as_ref()?.wins;
    let rules = chances.rules;
    let rule = if rules.equal_turns() {
        "On equal turns, where a game can be drawn,"
    } else {
        "Where a game goes to the first player home,"
    };
    let starts = if rules.alternate() { "starts alternate" } else { "player 1 starts every game" };
    Some(format!(
        "{rule} player 1 wins {} of matches of {}, and player 2 wins {}, when {starts}.",
        percent(&wins[0])?,
        rules.games(),
        percent(&wins[1])?
    ))
}

fn likeliest(states: &ChainStates, request: &Request) -> Option<String> {
    let (state, percent) = states.likeliest.as_ref()?;
    Some(if request.is_endless() {
        format!("In the long run it is most often in {state}, for {percent} of the time.")
    } else {
        format!("Its likeliest end is {state}, with {percent}.")
    })
}

fn story(story: &StoryFigures) -> Vec<String> {
    let mut sentences = Vec::new();
    if let Some([snakes, ladders]) = &story.brief_jumps {
        sentences.push(format!(
            "Before the game ends, seat 1 takes {snakes} snakes and {ladders} ladders on average."
        ));
    }
    if let Some(lead) = &story.lead {
        sentences.extend(
            lead.brief_changes
                .iter()
                .map(|changes| format!("The lead changes {changes} times on average.")),
        );
        let square = lead.halfway;
        sentences.extend(lead.leader_percent.iter().map(|percent| {
            format!("The first to end a turn on or past square {square} wins {percent} of games.")
        }));
    }
    sentences
}

fn lesson(lesson: &Lesson, request: &Request) -> Vec<String> {
    let unit = request.subject.unit();
    let Some(start) = lesson.start else {
        return vec!["The start is no transient state, so the matrices are empty.".into()];
    };
    let steps = lesson.worked.t[start].rounded(2);
    let mut sentences = vec![format!(
        "The start's row of N sums to {steps}, which is the mean number of {unit}s among the transient states."
    )];
    if request.is_return() {
        sentences.push("The start stands twice: as the transient state that is left, and as the absorbing one that is returned to.".into());
    }
    if lesson.in_loops > 0 {
        sentences.push(format!("The {} states in closed loops are in no matrix.", lesson.in_loops));
    }
    sentences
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
