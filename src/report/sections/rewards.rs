//! The section `rewards`: the expected total of each of a chain's rewards.

use num_traits::Zero;

use crate::chain::Rewards;
use crate::error::{Error, Result};
use crate::report::declaration::{Declaration, Declarations};
use crate::report::recorder::{ONE_SECOND, Recorder};
use crate::report::request::Request;
use crate::report::setting::Setting;
use crate::report::study::{ChainStudy, Ending};
use crate::report::tree::{Listing, Node};
use crate::report::value::{Missing, Quote, Said, Value};
use crate::report::words::{counted, percentage};

pub static SECTION: Declarations = Declarations {
    chain: Some(Declaration {
        needs: Some((Setting::Rewards, "the rewards section needs some rewards")),
        refuses: &[(&[Setting::Horizon, Setting::Choices], horizon_with_policy)],
        ..Declaration::new(
            &[
                Setting::Model,
                Setting::Start,
                Setting::Rewards,
                Setting::Horizon,
                Setting::Discount,
            ],
            record,
        )
    }),
    ..Declarations::NONE
};

pub fn horizon_with_policy() -> Error {
    Error::Incompatible("a horizon", "an aim, whose policy is optimal for unlimited time")
}

fn record(study: &ChainStudy, out: &mut Recorder) -> Result<()> {
    const MOST_SENTENCES: usize = 4;
    let request = out.request;
    let mut totals = Vec::new();
    let mut averages = Vec::new();
    for (index, (name, rewards)) in request.rewards.iter().enumerate() {
        let rewards = as_requested(rewards, request)?;
        let figure = rewards.total();
        let never_stops = matches!(figure, Err(Error::Undefined(_)));
        let total = out.figure(["rewards", name, "total"], ONE_SECOND, figure)?;
        let mut average = Err(Missing::Undefined);
        if never_stops {
            average = out.figure(["rewards", name, "per_step"], ONE_SECOND, rewards.per_step())?;
        }
        if index < MOST_SENTENCES {
            out.say(|| {
                Ok(format!(
                    "The expected total of {name} is {}{}.",
                    in_brief(&total)?,
                    terms(&rewards)
                ))
            })?;
            out.say(|| Ok(format!("The reward {name} has no finite total, and in the long run its expected value is {} a step.", in_brief(&average)?)))?;
        }
        totals.push(total);
        averages.push(average);
    }
    let may_miss = matches!(study.ending, Ending::Target | Ending::Return) && !study.surely_ends();
    if may_miss && totals.iter().any(Result::is_ok) {
        out.say(|| Ok(format!("Each total includes the paths that miss {}, and is not conditional on reaching it.", study.target)))?;
    }

    let mut listing = Listing::new(request.rewards.iter().map(|(name, _)| name));
    listing.push(&["total"], "expected total", &totals);
    if averages.iter().any(|average| !matches!(average, Err(Missing::Undefined))) {
        listing.push(&["per_step"], "for each step, in the long run", &averages);
        for (name, _) in listing
            .labels
            .iter()
            .zip(&averages)
            .filter(|(_, average)| matches!(average, Err(Missing::Undefined)))
        {
            out.put(["rewards", name, "per_step"], || Node::NULL);
        }
    }
    out.listing_table(&listing, "Rewards", "reward");
    Ok(())
}

fn as_requested(rewards: &Rewards, request: &Request) -> Result<Rewards> {
    let mut rewards = rewards.clone().with_budget(&request.budget);
    if let Some(steps) = request.horizon {
        rewards = rewards.with_horizon(steps);
    }
    request.discount.iter().try_fold(rewards, Rewards::with_discount)
}

/// A value for a sentence: two decimal places, or three significant digits if two places would show too little.
pub fn in_brief(value: &Value) -> Said {
    let decimal = value.rounded(2)?;
    let is_small = decimal.trim_start_matches('-').starts_with("0.0");
    Ok(if is_small { value.figure()?.significant(3)? } else { decimal })
}

fn terms(rewards: &Rewards) -> String {
    let mut terms = String::new();
    if let Some(steps) = rewards.horizon {
        terms += &format!(" over {}", counted(steps, "step"));
    }
    if !rewards.discount.is_zero() {
        terms += &format!(", discounted at {} a step", percentage(&rewards.discount));
    }
    terms
}
