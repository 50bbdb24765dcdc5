//! The section `simulation`.

use super::field::Field;
use super::recorder::Recorder;
use super::study::GameStudy;
use crate::analysis::{Check, Estimate, Walks};
use crate::chain::Chain;
use crate::error::Result;
use crate::report::request::Sample;
use crate::simulate::Tally;

pub struct Simulated {
    pub sample: Sample,
    pub tally: Tally,
    pub check: Field<Check>,
}

pub(super) fn simulated(
    recorder: &mut Recorder,
    study: &GameStudy,
    sample: Sample,
) -> Result<Field<Simulated>> {
    let tally = study.simulate(study.request.players, sample);
    let Field::Value(tally) = recorder.field("simulation", tally)? else {
        return Ok(Field::Refused);
    };
    let check = study.race().and_then(|race| tally.check_against(race));
    let check = recorder.field("simulation/check", check)?;
    Ok(Field::Value(Simulated { sample, tally, check }))
}

pub struct Walked {
    pub sample: Sample,
    pub walks: Walks<String>,
    pub check: Field<WalkCheck>,
}

pub struct WalkCheck {
    pub absorbed: Vec<(String, Estimate)>,
    /// The mean steps of the walks that were absorbed.
    pub steps: Option<Estimate>,
}

pub(super) fn walked(
    recorder: &mut Recorder,
    chain: &Chain<String>,
    sample: Sample,
) -> Result<Field<Walked>> {
    let walks = chain.simulate(sample.games, sample.seed);
    let Field::Value(walks) = recorder.field("simulation", walks)? else {
        return Ok(Field::Refused);
    };
    let check =
        walks.absorption().and_then(|absorbed| Ok(WalkCheck { absorbed, steps: walks.mean()? }));
    let check = recorder.field("simulation/check", check)?;
    Ok(Field::Value(Walked { sample, walks, check }))
}
