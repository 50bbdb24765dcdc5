//! The section `power`: the transition matrix to the power of the horizon.

use super::rewards::horizon_with_policy;
use crate::error::Result;
use crate::report::declaration::{Cost, Declaration, Declarations, Shown};
use crate::report::recorder::Recorder;
use crate::report::recorder::all_finite;
use crate::report::setting::Setting;
use crate::report::study::ChainStudy;
use crate::report::value::{Missing, Quote, sole_greatest};
use crate::report::words::counted;

pub static SECTION: Declarations = Declarations {
    chain: Some(Declaration {
        shown: Shown::IfNamed,
        cost: Cost::High,
        needs: Some((Setting::Horizon, "the power section needs a number of steps")),
        refuses: &[(&[Setting::Horizon, Setting::Choices], horizon_with_policy)],
        ..Declaration::new(&[Setting::Model, Setting::Horizon], record)
    }),
    ..Declarations::NONE
};

fn record(study: &ChainStudy, out: &mut Recorder) -> Result<()> {
    let chain = study.whole()?;
    let states = chain.states();
    let horizon = out.request.horizon.expect("the section declares that it needs a horizon");
    let steps = counted(horizon, "step");
    out.expect_figures(states.len().saturating_mul(states.len()))?;
    let power = chain.power(horizon).map(|power| all_finite(power.iter().cloned()));
    let values =
        out.matrix("power", &format!("The transition probabilities of {steps}"), states, power)?;
    out.say(|| {
        let first_row: Vec<_> = values.iter().step_by(states.len()).cloned().collect();
        let outcome = match sole_greatest(&first_row)? {
            _ if first_row.is_empty() => return Err(Missing::Refused.into()),
            Some(state) => format!(
                "the chain is most likely in {}, with probability {}",
                states[state],
                first_row[state].percent()?
            ),
            None => "no one state is the likeliest".into(),
        };
        Ok(format!("After {steps} from the first state, {}, {outcome}.", states[0]))
    })
}
