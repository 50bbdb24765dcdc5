//! The section `mixing`: the mixing time and Kemeny's constant of an irreducible chain.

use crate::error::Result;
use crate::report::declaration::{Cost, Declaration, Declarations, Shown};
use crate::report::recorder::ONE_SECOND;
use crate::report::recorder::Recorder;
use crate::report::setting::Setting;
use crate::report::study::ChainStudy;
use crate::report::table::Table;
use crate::report::value::{Missing, Quote};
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
    let period = chain.period()?;
    let time = out
        .field("mixing/time", chain.mixing_time())?
        .and_then(|time| time.ok_or(Missing::Infinite));
    out.put("mixing/time", || time.into());
    let kemeny = out.figure("mixing/kemeny", ONE_SECOND, chain.kemeny_constant())?;

    let mut table = Table::new("Mixing, in steps", "figure", ["value"]);
    table.push("mixing time", [time]);
    table.push("Kemeny's constant", [kemeny.clone()]);
    out.table(table);
    out.say(|| {
        Ok(match period {
            1 => format!(
                "The mixing time is {}: from then on, the distribution from any start is within 1/4 of the stationary distribution in total variation.",
                counted(time?, "step")
            ),
            _ => format!("The chain has period {period}, so its distribution never approaches the stationary distribution from a single start."),
        })
    })?;
    out.say(|| {
        Ok(format!(
            "Kemeny's constant is {}, which is the mean number of steps from any start to a state that is drawn from the stationary distribution.",
            kemeny.rounded(2)?
        ))
    })
}
