//! The section `duel`: a game with choices, in which each of two players maximises their probability of winning.

use super::race::ALL_PLAYERS;
use crate::error::{Error, Result};
use crate::report::declaration::{Cost, Declaration, Declarations, Shown};
use crate::report::recorder::{Figures, ONE_SECOND, Recorder, all_finite};
use crate::report::setting::Setting;
use crate::report::study::GameStudy;
use crate::report::tree::{Listing, Node};
use crate::report::value::{Quote, Said, Value};

pub static SECTION: Declarations = Declarations {
    game: Some(Declaration {
        needs: Some((
            Setting::Choices,
            "a duel needs a choice of several dice, or a pick among throws",
        )),
        shown: Shown::IfNamed,
        cost: Cost::High,
        ..Declaration::new(ALL_PLAYERS, record)
    }),
    ..Declarations::NONE
};

fn record(study: &GameStudy, out: &mut Recorder) -> Result<()> {
    let [first, second] = study.seats[..] else {
        return Err(Error::Misuse("a duel needs exactly two players"));
    };
    let duel = study.game().duel().starting_at([first, second])?;
    let mut listing = Listing::new([1, 2]);
    let mut column = |key: &str, heading: &str, chances: Result<Figures>| -> Result<Vec<Value>> {
        let path = format!("duel/{key}");
        let values = out.column(&path, ONE_SECOND, 2, chances)?;
        out.put(path.as_str(), || Node::list(values.clone()));
        listing.push(&[key], heading, &values);
        Ok(values)
    };
    let wins = match duel.wins() {
        Err(endless @ Error::Undefined(_)) => return Err(endless),
        wins => column("wins", "both play to win", wins.map(all_finite))?,
    };
    let fast = column("fast", "both play fast", Ok(all_finite(study.race()?.wins())))?;
    let alone =
        column("against_fast", "only it plays to win", duel.against_fast().map(all_finite))?;
    out.listing_table(&listing, "Playing to win", "player");

    out.say(|| {
        Ok(format!("When both play to win, player 1 wins with probability {}.", wins[0].percent()?))
    })?;
    let gain =
        |seat: usize| -> Said { Ok((alone[seat].figure()? - fast[seat].figure()?).percent(2)?) };
    out.say(|| {
        Ok(format!(
            "Against an opponent who plays fast, playing to win gains {} percentage points for player 1, and {} for player 2.",
            gain(0)?,
            gain(1)?
        ))
    })
}
