//! The section `removal`: what each state contributes to the probability of reaching a target.

use crate::error::{Error, Result};
use crate::report::declaration::{Cost, Declaration, Declarations, Shown};
use crate::report::recorder::{ONE_SECOND, Recorder, all_finite};
use crate::report::setting::Setting;
use crate::report::study::ChainStudy;
use crate::report::table::Label;
use crate::report::tree::Listing;
use crate::report::value::{Quote, range, sole_greatest};

pub static SECTION: Declarations = Declarations {
    chain: Some(Declaration {
        shown: Shown::IfNamed,
        cost: Cost::High,
        ..Declaration::new(&[Setting::Model, Setting::Start], record)
    }),
    ..Declarations::NONE
};

fn record(study: &ChainStudy, out: &mut Recorder) -> Result<()> {
    let chain = &study.chain;
    let ends = chain.length().unchosen_ends;
    if !ends.is_empty() {
        return Err(Error::SeveralEnds { ends });
    }
    if !chain.process().until_absorbed().can_finish() {
        return Err(Error::Undefined("no target can be reached, so no state has a removal effect"));
    }
    let removals = chain.removals(chain.process().transitions.absorbing.clone())?;
    let rows = removals.len();
    let mut listing = Listing::new(removals.iter().map(|removal| &removal.state));
    let without = all_finite(removals.iter().map(|removal| removal.without.clone()));
    let without = out.column("removal/without", ONE_SECOND, rows, Ok(without))?;
    listing.push(
        &["without"],
        Label::with_key("probability of arriving without it", "chance of arriving without it"),
        &without,
    );
    let effects = all_finite(removals.iter().map(|removal| removal.effect.clone()));
    let effects = out.column("removal/effect", ONE_SECOND, rows, Ok(effects))?;
    listing.push(&["effect"], "share of arrivals through it", &effects);
    out.listing("removal", listing, "Removal effects", "state");

    out.say(|| {
        Ok(match sole_greatest(&effects)? {
            Some(row) => format!(
                "State {} has the greatest removal effect: {} of all arrivals pass through it.",
                removals[row].state,
                effects[row].percent()?
            ),
            None if effects.is_empty() => "No state lies between the start and the targets.".into(),
            None => format!(
                "No one state has the greatest removal effect, which {}.",
                range(&effects, Quote::percent)?
            ),
        })
    })
}
