//! The section `match`: who wins the most of several games.

use super::race::ChanceTable;
use crate::error::{Error, Result};
use crate::game::check_match_players;
use crate::report::declaration::{Cost, Declaration, Declarations};
use crate::report::recorder::{ONE_SECOND, Recorder};
use crate::report::setting::Setting;
use crate::report::study::GameStudy;
use crate::report::table::Cell;
use crate::report::tree::Node;
use crate::report::value::Quote;
use crate::report::words::counted;

pub static SECTION: Declarations = Declarations {
    game: Some(Declaration {
        needs: Some((Setting::Match, "the match section needs a number of games")),
        cost: Cost::High,
        ..Declaration::new(
            &[
                Setting::Model,
                Setting::Rules,
                Setting::Players,
                Setting::Meet,
                Setting::Start,
                Setting::Match,
            ],
            record,
        )
    }),
    ..Declarations::NONE
};

fn record(study: &GameStudy, out: &mut Recorder) -> Result<()> {
    // The range error would be treated as an exceeded limit, which only leaves the section out. So it is replaced by an
    // error that ends the report.
    check_match_players(study.seats.len())
        .map_err(|_| Error::Misuse("the number of players in a match must be 2"))?;
    let rules = out.request.match_rules()?;
    let starts = if rules.alternate() { "starts alternate" } else { "player 1 starts every game" };
    let equal_turns = if rules.equal_turns() { ", equal turns" } else { "" };
    let mut table =
        ChanceTable::new(format!("Best of {}, {starts}{equal_turns}", rules.games()), out);
    let contest = match study.race()?.match_of(rules) {
        Err(Error::MayNeverEnd { .. }) => {
            out.put("match/wins", || Node::List(vec![Node::NULL, Node::NULL]));
            out.put("match/drawn", || Node::NULL);
            table.0.push("no match", [Cell::words("a game is not certain to end")]);
            out.table(table.0);
            return out
                .say(|| Ok("The match has no result, since a game is not certain to end.".into()));
        }
        contest => contest?,
    };
    out.begin_group(ONE_SECOND);
    let wins = out.members("match/wins", &contest.wins())?;
    let drawn = out.figure("match/drawn", ONE_SECOND, Ok(contest.drawn()))?;
    for (player, chance) in (1..).zip(&wins) {
        table.push(format!("player {player} wins"), chance, out)?;
    }
    table.push("drawn", &drawn, out)?;
    out.table(table.0);

    let rule =
        if rules.equal_turns() { "each round is played out" } else { "the first to finish wins" };
    out.say(|| {
        Ok(format!(
            "In a match of {}, where {rule} and {starts}, player 1 wins with probability {} and player 2 with {}.",
            counted(rules.games(), "game"),
            wins[0].percent()?,
            wins[1].percent()?
        ))
    })
}
