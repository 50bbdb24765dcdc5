//! The section `optimum`: the least or the greatest value that a policy of a decision process can attain.

use num_traits::Zero;

use super::rewards::in_brief;
use crate::budget::Work;
use crate::chain::{Optimum, Quantity};
use crate::error::{Error, Result, alternatives};
use crate::graph::marked;
use crate::read::Wanted;
use crate::report::declaration::{Declaration, Declarations};
use crate::report::recorder::Recorder;
use crate::report::request::Request;
use crate::report::setting::Setting;
use crate::report::study::names_in;
use crate::report::table::Table;
use crate::report::value::{Missing, Quote};
use crate::report::words::{counted, percentage};

pub static SECTION: Declarations = Declarations {
    chain: Some(declaration()),
    decisions: Some(declaration()),
    ..Declarations::NONE
};

const fn declaration<S>() -> Declaration<S> {
    Declaration {
        needs: Some((
            Setting::Aim,
            "an optimal value needs a Markov decision process, and what to optimize",
        )),
        ..Declaration::new(
            &[Setting::Model, Setting::Aim, Setting::Start, Setting::Horizon],
            |_, out| record(out),
        )
    }
}

fn record(out: &mut Recorder) -> Result<()> {
    let request = out.request;
    let optimum = request.optimum()?;
    let figure = match optimum.value() {
        Err(undefined @ Error::Undefined(_)) => return Err(undefined),
        figure => figure,
    };
    let value = out.figure("optimum/value", Work::ALL, figure)?;
    let is_probability = matches!(optimum.terms.quantity, Quantity::Probability);
    if is_probability && let Ok(number) = &value {
        out.reveal(number)?;
    }
    let mut table = Table::new("The optimal value", "objective", ["value"]);
    table.push(objective(&optimum, request), [value.clone()]);
    out.table(table);

    let subject = format!("The {}{}", objective(&optimum, request), terms(&optimum, request)?);
    out.say(|| {
        Ok(match &value {
            Err(Missing::Infinite) if optimum.maximizes => {
                format!("{subject} is infinite, since some policy may never arrive.")
            }
            Err(Missing::Infinite) => {
                format!("{subject} is infinite, since no policy surely arrives.")
            }
            _ if is_probability => format!("{subject} is {}.", value.percent()?),
            _ => format!("{subject} is {}.", in_brief(&value)?),
        })
    })?;
    match request.problem.as_ref().and_then(|problem| problem.missing_policy.clone()) {
        Some(refusal) if refusal.is_refusal() => out.refuse("strategy", refusal),
        _ => Ok(()),
    }
}

/// The optimum in words, such as `least expected total of cost`.
pub fn objective(optimum: &Optimum<String, String>, request: &Request) -> String {
    let extreme = if optimum.maximizes { "greatest" } else { "least" };
    match (&optimum.terms.quantity, request.reader.aim.as_ref().and_then(Wanted::reward)) {
        (Quantity::Probability, _) => format!("{extreme} probability"),
        (Quantity::Steps, _) => format!("{extreme} expected number of steps"),
        (Quantity::Reward(_), Some(name)) => format!("{extreme} expected total of {name}"),
        (Quantity::Reward(_), None) => format!("{extreme} expected total reward"),
    }
}

/// The words that say where play stops, and how it is counted.
fn terms(optimum: &Optimum<String, String>, request: &Request) -> Result<String> {
    const MOST_NAMED: usize = 4;
    let terms = &optimum.terms;
    let names = |lists: &[String]| {
        Vec::from_iter(lists.iter().flat_map(|list| names_in(list, &optimum.process.states)))
    };
    let mut targets = names(&request.reader.targets);
    if targets.is_empty() {
        let is_target = optimum.targets()?;
        targets.extend(
            marked(&is_target).take(MOST_NAMED + 1).map(|state| optimum.process.states.get(state)),
        );
    }
    let target = if targets.len() > MOST_NAMED || targets.is_empty() {
        "a target".into()
    } else {
        alternatives(&targets)
    };
    let avoided = &names(&request.reader.avoided);
    let avoided =
        if avoided.len() > MOST_NAMED { "a state to avoid".into() } else { alternatives(avoided) };
    let is_probability = matches!(terms.quantity, Quantity::Probability);

    let mut words = String::new();
    if is_probability {
        words += &format!(" of reaching {target}");
    } else if !targets.is_empty() || !terms.is_bounded() {
        words += &format!(" until {target} is reached");
    }
    if !avoided.is_empty() {
        words += &match is_probability || !terms.is_bounded() {
            true => format!(" without entering {avoided}"),
            false => format!(", with nothing counted after {avoided} is entered,"),
        };
    }
    if let Some(steps) = terms.horizon {
        let counting = if is_probability { " within" } else { ", counted over at most" };
        words = format!(
            "{}{counting} {}{}",
            words.trim_end_matches(','),
            counted(steps, "step"),
            if is_probability { "" } else { "," }
        );
    }
    if terms.is_opponent.contains(&true) {
        words += " against an optimal opponent";
    }
    if !terms.discount.is_zero() {
        words = format!(
            "{}, discounted at {} a step,",
            words.trim_end_matches(','),
            percentage(&terms.discount)
        );
    }
    Ok(words)
}
