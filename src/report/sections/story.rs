//! The section `story`: the snakes and ladders that each player takes, and how the lead changes.

use super::race::{ALL_PLAYERS, round_pmf};
use crate::budget::{Meter, Work};
use crate::error::Result;
use crate::questions::Story;
use crate::report::declaration::{Cost, Declaration, Declarations, Pictures, Shown};
use crate::report::pictures::Caption;
use crate::report::pictures::lines::{self, Labels};
use crate::report::recorder::{ONE_SECOND, Recorder, all_finite};
use crate::report::request::Request;
use crate::report::setting::Setting;
use crate::report::study::GameStudy;
use crate::report::table::{Cell, Label, Table};
use crate::report::tree::{Listing, Node};
use crate::report::value::Quote;

pub static SECTION: Declarations = Declarations {
    game: Some(Declaration {
        shown: Shown::IfNamed,
        cost: Cost::High,
        pictures: &[Pictures { names: &["rounds"], reads: ALL_PLAYERS, draw }],
        ..Declaration::new(
            &[
                Setting::Model,
                Setting::Rules,
                Setting::Players,
                Setting::Meet,
                Setting::Start,
                Setting::Turns,
            ],
            record,
        )
    }),
    ..Declarations::NONE
};

/// The most work to spend on this section's fractions. They need the players' joint chain, which is affordable only on
/// a small board.
const WORTH: Work = Work(ONE_SECOND.0 / 10);

fn record(study: &GameStudy, out: &mut Recorder) -> Result<()> {
    let players = study.seats.len();
    let story = study.game().story_from(&study.seats)?;
    let snakes = out.column("story/snakes", WORTH, players, story.snakes().map(all_finite))?;
    let ladders = out.column("story/ladders", WORTH, players, story.ladders().map(all_finite))?;
    out.put("story/snakes", || Node::list(snakes.clone()));
    out.put("story/ladders", || Node::list(ladders.clone()));
    let mut listing = Listing::new(1..=players);
    listing.push(&["snakes"], "snakes", &snakes);
    listing.push(&["ladders"], "ladders", &ladders);
    out.listing_table(&listing, "Jumps taken before the game ends", "player");
    out.say(|| {
        Ok(format!(
            "Before the game ends, player 1 takes {} snakes and {} ladders on average.",
            snakes[0].rounded(1)?,
            ladders[0].rounded(1)?
        ))
    })?;
    if players == 2 {
        lead(&story, out)?;
    }
    if out.earlier_keys.iter().any(|key| key == "race") {
        return Ok(());
    }
    match out.field("race/pmf", study.race())? {
        Ok(race) => round_pmf(race, out),
        Err(_) => {
            out.put("race/pmf", || Node::NULL);
            Ok(())
        }
    }
}

fn lead(story: &Story, out: &mut Recorder) -> Result<()> {
    let square = story.halfway();
    let changes = out.figure("story/lead_changes", WORTH, story.lead_changes())?;
    out.data("story/halfway/square", &square);
    let leader_wins =
        out.figure("story/halfway/leader_wins", WORTH, story.halfway_leader_wins())?;
    let mut table = Table::new("The lead", "figure", ["value"]);
    table.push("mean changes of the lead", [changes.clone()]);
    table.push("halfway square", [Cell::square(square)]);
    table.push(
        Label::with_key(
            "probability that the first there wins",
            "chance that the first there wins",
        ),
        [leader_wins.clone()],
    );
    out.table(table);
    out.say(|| Ok(format!("The lead changes {} times on average.", changes.rounded(1)?)))?;
    if out.request.squares.iter().any(|&present| present >= square) {
        return Ok(());
    }
    out.say(|| {
        Ok(format!(
            "The first player to end a turn on or past square {square} wins with probability {}.",
            leader_wins.percent()?
        ))
    })
}

fn draw(study: &GameStudy, request: &Request, caption: &Caption) -> Result<Vec<String>> {
    /// The curve stops once all but this share of the games that finish have finished.
    const NEGLIGIBLE: f64 = 0.005;
    let meter = Meter::new(&request.budget, "the rounds of the race");
    let survivals = study.race()?.players.survival_curve(u32::MAX.into(), NEGLIGIBLE, &meter)?;
    let points =
        (1..).map(f64::from).zip(survivals.windows(2).map(|pair| pair[0] - pair[1])).collect();
    let labels = Labels {
        heading: "Probability that the game ends in each round",
        remark: "certified",
        across: "round",
        upward: "probability",
    };
    Ok(vec![lines::by_step(caption, &labels, &[("all players".into(), points)])])
}
