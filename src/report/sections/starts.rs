//! The section `starts`: the mean and the absorption probabilities from every state.

use super::rewards::horizon_with_policy;
use crate::error::Result;
use crate::graph::marked;
use crate::report::declaration::{Declaration, Declarations, Shown};
use crate::report::recorder::{Figures, ONE_SECOND, Recorder, all_finite, figures_of};
use crate::report::setting::Setting;
use crate::report::study::{ChainStudy, Ending};
use crate::report::tree::Listing;
use crate::report::value::{Missing, Quote, Said, Value, range};
use crate::report::words::counted;

pub static SECTION: Declarations = Declarations {
    chain: Some(Declaration {
        shown: Shown::IfNamed,
        refuses: &[(&[Setting::Horizon, Setting::Choices], horizon_with_policy)],
        ..Declaration::new(&[Setting::Model, Setting::Horizon], record)
    }),
    ..Declarations::NONE
};

fn record(study: &ChainStudy, out: &mut Recorder) -> Result<()> {
    const MOST_SENTENCES: usize = 4;
    let chain = &study.chain;
    let absorbing = &chain.process().transitions.absorbing;
    let open = (0..absorbing.len()).filter(|&state| !absorbing[state]);
    // A copy of the start takes the place of its original state, which is not listed.
    let listed = open
        .zip(figures_of(&chain.means_from_each()?))
        .filter(|&(state, _)| Some(state) != study.copied_start);
    let (starts, means): (Vec<usize>, Figures) = listed.unzip();
    let mut listing = Listing::new(starts.iter().map(|&state| chain.names().get(state)));
    let means = out.column("starts/mean", ONE_SECOND, starts.len(), Ok(means))?;
    listing.push(&["mean"], "mean steps", &means);
    out.say(|| about_means(study, &means))?;

    let ends: Vec<usize> = marked(absorbing).collect();
    out.expect_figures(ends.len().saturating_mul(absorbing.len()))?;
    let horizon = out.request.horizon;
    for by in [None].into_iter().chain(horizon.map(Some)) {
        for &end in &ends {
            let name = chain.names().get(end);
            let is_end = (0..absorbing.len()).map(|state| state == end).collect();
            let (key, when, chances) = match by {
                None => ("absorbed", String::new(), chain.chances_from_each(is_end)),
                Some(steps) => (
                    "within",
                    format!(" within {}", counted(steps, "step")),
                    chain.chances_from_each_by(is_end, steps),
                ),
            };
            let chances =
                chances.map(|all| all_finite(starts.iter().map(|&state| all[state].clone())));
            let chances =
                out.column(&format!("starts/{key}/{name}"), ONE_SECOND, starts.len(), chances)?;
            listing.push(&[key, &name], format!("ends in {name}{when}"), &chances);
            if by == horizon && ends.len() <= MOST_SENTENCES {
                let over = if starts.len() == 1 { "From that start" } else { "Over these starts" };
                out.say(|| {
                    Ok(format!(
                        "{over}, the probability of ending in {name}{when} {}.",
                        range(&chances, Quote::percent)?
                    ))
                })?;
            }
        }
    }
    out.listing("starts", listing, "From each start", "start");
    Ok(())
}

fn about_means(study: &ChainStudy, means: &[Value]) -> Said {
    let starts = counted(means.len(), "start");
    let over =
        if means.len() == 1 { "From the only start".into() } else { format!("Over the {starts}") };
    let event = match study.ending {
        Ending::Target | Ending::Return => format!("to reach {}", study.target),
        Ending::Absorption | Ending::Never => "to be absorbed".into(),
    };
    Ok(match means.iter().filter(|mean| matches!(mean, Err(Missing::Infinite))).count() {
        0 => format!(
            "{over}, the mean number of steps {event} {}.",
            range(means, |mean| mean.rounded(1))?
        ),
        uncertain if uncertain == means.len() => {
            format!("From every start, the chain is not certain {event}, so the mean is infinite.")
        }
        uncertain => format!(
            "From {uncertain} of the {starts}, the chain is not certain {event}, so the mean is infinite."
        ),
    })
}
