//! The section `passage`: the mean first passage times between all states.

use crate::error::Result;
use crate::report::declaration::{Cost, Declaration, Declarations, Shown};
use crate::report::recorder::Recorder;
use crate::report::setting::Setting;
use crate::report::study::ChainStudy;
use crate::report::value::{Missing, Quote, range};
use crate::report::words::counted;

pub static SECTION: Declarations = Declarations {
    chain: Some(Declaration {
        shown: Shown::IfNamed,
        cost: Cost::High,
        ..Declaration::new(&[Setting::Model], record)
    }),
    ..Declarations::NONE
};

fn record(study: &ChainStudy, out: &mut Recorder) -> Result<()> {
    let chain = study.whole()?;
    let states = chain.states();
    out.expect_figures(states.len().saturating_mul(states.len()))?;
    let times = chain.mean_first_passage_times().map(|times| times.iter().cloned().collect());
    let values = out.matrix(
        "passage",
        "Mean first passage times, with return times on the diagonal",
        states,
        times,
    )?;
    out.say(|| {
        let pairs = values.iter().enumerate().filter(|(place, _)| place % (states.len() + 1) != 0);
        let (infinite, finite): (Vec<_>, Vec<_>) = pairs.map(|(_, value)| value.clone()).partition(|value| matches!(value, Err(Missing::Infinite)));
        Ok(match infinite.len() {
            0 => format!("Between two different states, the mean first passage time in steps {}.", range(&finite, |time| time.rounded(1))?),
            count => format!(
                "For {count} of the {} of different states, the chain may never get from the first to the second, so the mean first passage time is infinite.",
                counted(count + finite.len(), "ordered pair")
            ),
        })
    })
}
