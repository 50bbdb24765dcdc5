//! The sections `rewards`, `starts`, `removal` and `trace` of a chain.

use num_traits::Zero;

use super::field::Field;
use super::listing::{Listing, span};
use super::recorder::{Column, ONE_SECOND, Recorder, values_of};
use super::states::sole_greatest;
use crate::budget::Work;
use crate::chain::{Chain, Rewards};
use crate::error::{Error, Result};
use crate::figure::Figure;
use crate::graph::marked;
use crate::number::Fraction;
use crate::report::request::{Request, Section};

/// The headline speaks of so many columns or rewards at most.
const MOST_SENTENCES: usize = 4;

pub(super) fn rewards(recorder: &mut Recorder) -> Result<Listing> {
    let request = recorder.request;
    let names = request.rewards.iter().map(|(name, _)| name.clone()).collect();
    let mut listing = Listing::new(Section::Rewards, "Rewards", "reward", names);
    let mut totals = Vec::new();
    let mut averages = Vec::new();
    for (name, rewards) in &request.rewards {
        let rewards = as_requested(rewards, request)?;
        let total = rewards.total();
        let mut average = Field::Undefined;
        let field = recorder.single(&format!("rewards/{name}/total"), Work::ALL, total.clone())?;
        let sentence = if let Err(Error::Undefined(_)) = total {
            let figure = rewards.per_step();
            average =
                recorder.single(&format!("rewards/{name}/per_step"), Work::ALL, figure.clone())?;
            recorder.brief(&average, || Ok(format!("The reward {name} may never stop, and in the long run comes to {} a step on average.", in_brief(&figure?)?)))?
        } else {
            recorder.brief(&field, || {
                Ok(format!(
                    "The expected total of {name} is {}{}.",
                    in_brief(&total?)?,
                    terms(&rewards)
                ))
            })?
        };
        listing.sentences.extend(sentence.filter(|_| totals.len() < MOST_SENTENCES));
        totals.push(field);
        averages.push(average);
    }
    listing.push_fields(&["total"], "expected total", totals);
    if averages.iter().any(|average| !matches!(average, Field::Undefined)) {
        listing.push_fields(&["per_step"], "for each step, in the long run", averages);
    }
    Ok(listing)
}

fn as_requested(rewards: &Rewards, request: &Request) -> Result<Rewards> {
    let mut rewards = rewards.clone().with_budget(&request.budget);
    if let Some(steps) = request.horizon {
        rewards = rewards.with_horizon(steps);
    }
    request.discount.iter().try_fold(rewards, Rewards::with_discount)
}

/// Two places, or three significant digits if those would show too little.
fn in_brief(figure: &Figure) -> Result<String> {
    let decimal = figure.decimal(2)?;
    if decimal.trim_start_matches('-').starts_with("0.0") {
        figure.significant(3)
    } else {
        Ok(decimal)
    }
}

fn terms(rewards: &Rewards) -> String {
    let mut terms =
        rewards.horizon.map_or(String::new(), |steps| format!(" over {}", counted_steps(steps)));
    if !rewards.discount.is_zero() {
        terms +=
            &format!(", discounted at {}% a step", shortest_decimal(&(&rewards.discount * 100)));
    }
    terms
}

fn counted_steps(steps: u64) -> String {
    if steps == 1 { "1 step".into() } else { format!("{steps} steps") }
}

/// The fraction itself, if it has no short decimal.
fn shortest_decimal(number: &Fraction) -> String {
    const MOST_PLACES: usize = 8;
    let mut decimals = (0..=MOST_PLACES).map(|places| number.rounded(places));
    decimals
        .find(|decimal| decimal.parse().as_ref() == Ok(number))
        .unwrap_or_else(|| number.to_string())
}

pub(super) fn starts(recorder: &mut Recorder, chain: &Chain<String>) -> Result<Listing> {
    let absorbing = &chain.process().transitions.absorbing;
    // The copy of a start stands for the state that it was made from.
    let copied = recorder.request.copied_start(chain);
    let open: Vec<usize> = (0..absorbing.len()).filter(|&state| !absorbing[state]).collect();
    let is_listed = |&(&state, _): &(&usize, _)| Some(state) != copied;
    let (starts, means): (Vec<usize>, Vec<Option<Figure>>) =
        open.iter().zip(values_of(&chain.means_from_each()?)).filter(is_listed).unzip();
    let labels = starts.iter().map(|&state| chain.names().get(state)).collect();
    let mut listing = Listing::new(Section::Starts, "From each start", "start", labels);
    listing.push(recorder, &["mean"], "mean steps", Ok(means.clone()))?;
    // The sentences pass over states that are never left, such as the ends that are no targets.
    let weights = &chain.process().transitions.weights;
    let is_left = |state: usize| weights.row(state).any(|(to, _)| to != state);
    let of_true_starts = |column: &[Option<Figure>]| -> Column {
        let kept = starts.iter().zip(column).filter(|&(&state, _)| is_left(state));
        kept.map(|(_, figure)| figure.clone()).collect()
    };
    listing.say(recorder, || {
        let means = of_true_starts(&means);
        let endless = means.iter().filter(|mean| mean.is_none()).count();
        if endless > 0 {
            return Ok(Some(format!(
                "From {endless} of the {} starts the chain may never end.",
                means.len()
            )));
        }
        Ok(span(means.iter().flatten(), |mean| mean.decimal(1))?
            .map(|span| format!("Over all starts, the mean number of steps {span}.")))
    })?;
    let ends: Vec<usize> = marked(absorbing).collect();
    recorder.expect_figures(ends.len().saturating_mul(absorbing.len()))?;
    let horizon = recorder.request.horizon;
    for by in [None].into_iter().chain(horizon.map(Some)) {
        for &end in &ends {
            let name = chain.names().get(end);
            let is_end = (0..absorbing.len()).map(|state| state == end).collect();
            let (key, when, chances) = match by {
                None => ("absorbed", String::new(), chain.chances_from_each(is_end)),
                Some(steps) => (
                    "within",
                    format!(" within {}", counted_steps(steps)),
                    chain.chances_from_each_by(is_end, steps),
                ),
            };
            let chances = chances.map(|all| {
                starts.iter().map(|&state| Some(all[state].clone())).collect::<Vec<_>>()
            });
            listing.push(
                recorder,
                &[key, &name],
                format!("ends in {name}{when}"),
                chances.clone(),
            )?;
            if by == horizon && ends.len() <= MOST_SENTENCES {
                let words = || {
                    span(of_true_starts(&chances?).iter().flatten(), |chance| {
                        chance.percent_in_words(2)
                    })
                };
                listing.say(recorder, || {
                    Ok(words()?.map(|span| format!("The chance of ending in {name}{when} {span}.")))
                })?;
            }
        }
    }
    Ok(listing)
}

pub(super) fn removal(recorder: &mut Recorder, chain: &Chain<String>) -> Result<Listing> {
    let ends = chain.length().unchosen_ends;
    if !ends.is_empty() {
        return Err(Error::SeveralEnds { ends });
    }
    if !chain.process().until_absorbed().can_finish() {
        return Err(Error::Undefined("no target can be reached, so no state has a removal effect"));
    }
    let removals = chain.removals(chain.process().transitions.absorbing.clone())?;
    let labels = removals.iter().map(|removal| removal.state.clone()).collect();
    let mut listing = Listing::new(Section::Removal, "Removal effects", "state", labels);
    let withouts = removals.iter().map(|removal| Some(removal.without.clone())).collect();
    listing.push(recorder, &["without"], "chance of arriving without it", Ok(withouts))?;
    let effects: Vec<(String, Figure)> =
        removals.into_iter().map(|removal| (removal.state, removal.effect)).collect();
    listing.push(recorder, &["effect"], "share of arrivals through it", Ok(values_of(&effects)))?;
    listing.say(recorder, || {
        if let Some((state, percent)) = sole_greatest(effects.clone())? {
            return Ok(Some(format!(
                "Removing {state} would cost most: {percent} of all arrivals pass through it."
            )));
        }
        let span =
            span(effects.iter().map(|(_, effect)| effect), |effect| effect.percent_in_words(2))?;
        Ok(Some(span.map_or("No state lies between the start and the targets.".into(), |span| {
            format!("No one state would cost most to remove: the effect {span}.")
        })))
    })?;
    Ok(listing)
}

/// For each state, its chance after each step. A copy of the start is counted with its state.
pub(super) fn positions(
    chain: &Chain<String>,
    request: &Request,
) -> Result<Vec<(String, Vec<Figure>)>> {
    let mut trace = chain.trace(request.turns.unwrap_or(Request::DEFAULT_TURNS))?;
    if let Some(state) = request.copied_start(chain) {
        for chances in &mut trace {
            let copy = chances.pop().expect("the copy is the last state");
            chances[state] += copy;
        }
    }
    let column = |(state, name): (usize, &String)| {
        (name.clone(), trace.iter().map(|chances| chances[state].clone()).collect())
    };
    Ok(request.listed_states(chain).iter().enumerate().map(column).collect())
}

pub(super) fn trace(recorder: &mut Recorder, chain: &Chain<String>) -> Result<Listing> {
    let positions = positions(chain, recorder.request)?;
    let last = positions[0].1.len() - 1;
    let labels = (0..=last).map(|step| step.to_string()).collect();
    let mut listing = Listing {
        is_numbered: true,
        ..Listing::new(Section::Trace, "Where it is after each step", "step", labels)
    };
    let all = positions.iter().flat_map(|(_, chances)| chances.iter().cloned().map(Some)).collect();
    let fields =
        recorder.list("trace", ONE_SECOND, Ok(all))?.or_refused(positions.len() * (last + 1));
    for ((name, _), fields) in positions.iter().zip(fields.chunks(last + 1)) {
        listing.push_fields(&[name], name, fields.to_vec());
    }
    let request = recorder.request;
    let after = match (&request.origin.ends[..], &request.origin.avoided[..]) {
        ([], []) => "After",
        (_, []) if request.is_return() => "If it stops once it returns to a target, then after",
        (_, []) => "If it stops at a target, then after",
        _ => "If it stops at an end or an avoided state, then after",
    };
    listing.say(recorder, || {
        let likeliest = sole_greatest(
            positions.iter().map(|(name, chances)| (name.clone(), chances[last].clone())).collect(),
        )?;
        let place = likeliest.map_or("no one state is the likeliest".into(), |(state, percent)| {
            format!("it is most likely in {state}, with {percent}")
        });
        Ok(Some(format!("{after} {} {place}.", counted_steps(last as u64))))
    })?;
    Ok(listing)
}
