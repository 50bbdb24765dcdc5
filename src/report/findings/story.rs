//! The section `story`.

use super::field::{Field, Number};
use super::race::{Pmf, round_pmf};
use super::recorder::{ONE_SECOND, Recorder};
use super::study::GameStudy;
use crate::budget::Work;
use crate::error::Result;
use crate::figure::Figure;
use crate::report::request::Section;

pub struct StoryFigures {
    pub snakes: Vec<Field<Number>>,
    pub ladders: Vec<Field<Number>>,
    /// It is there only for two players.
    pub lead: Option<Lead>,
    /// It is there only if no `race` section has it.
    pub round_pmf: Option<Pmf>,
    /// For the headline: the first seat's snakes and ladders.
    pub brief_jumps: Option<[String; 2]>,
}

pub struct Lead {
    pub changes: Field<Number>,
    pub halfway: u32,
    pub leader_wins: Field<Number>,
    /// For the headline.
    pub brief_changes: Option<String>,
    pub leader_percent: Option<String>,
}

pub(super) fn story(recorder: &mut Recorder, study: &GameStudy) -> Result<StoryFigures> {
    /// The fractions take a joint chain, which only a small board repays.
    const WORTH: Work = Work(ONE_SECOND.0 / 10);
    let seats = study.request.seats(study.game());
    let story = study.game().story_from(&seats)?;
    let [snakes, ladders] = [story.snakes(), story.ladders()];
    let mut by_seat = |path: &str, figures: &Result<Vec<Figure>>| -> Result<Vec<Field<Number>>> {
        Ok(
            match recorder.list(
                path,
                WORTH,
                figures.clone().map(|figures| figures.into_iter().map(Some).collect()),
            )? {
                Field::Undefined => vec![Field::Undefined; seats.len()],
                fields => fields.or_refused(seats.len()),
            },
        )
    };
    let mut found = StoryFigures {
        snakes: by_seat("story/snakes", &snakes)?,
        ladders: by_seat("story/ladders", &ladders)?,
        lead: None,
        round_pmf: None,
        brief_jumps: None,
    };
    if found.ladders[0].value().is_some() {
        found.brief_jumps = recorder
            .brief(&found.snakes[0], || Ok([snakes?[0].decimal(1)?, ladders?[0].decimal(1)?]))?;
    }
    if seats.len() == 2 {
        let [changes, wins] = [story.lead_changes(), story.halfway_leader_wins()];
        let changes_field = recorder.single("story/lead_changes", WORTH, changes.clone())?;
        let leader_wins = recorder.single("story/halfway/leader_wins", WORTH, wins.clone())?;
        found.lead = Some(Lead {
            brief_changes: recorder.brief(&changes_field, || changes?.decimal(1))?,
            leader_percent: recorder.brief(&leader_wins, || wins?.percent_in_words(2))?,
            changes: changes_field,
            halfway: story.halfway(),
            leader_wins,
        });
    }
    if !study.request.wants(Section::Race) {
        found.round_pmf = Some(round_pmf(recorder, study.race().cloned())?);
    }
    Ok(found)
}
