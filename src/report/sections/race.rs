//! The section `race`: who finishes first, and how long that takes.

use std::cmp::Ordering;

use super::distribution::{Quantiles, by_turn};
use crate::budget::Meter;
use crate::engine::Players;
use crate::error::Result;
use crate::race::Race;
use crate::report::declaration::{Cost, Declaration, Declarations, Pictures, Shown};
use crate::report::pictures::Caption;
use crate::report::pictures::race::{self as pictures, Pairs, Seat};
use crate::report::recorder::{Audience, ONE_SECOND, Recorder};
use crate::report::request::Request;
use crate::report::setting::Setting;
use crate::report::study::{GameStudy, sampled_squares};
use crate::report::table::{Cell, Label, Table};
use crate::report::tree::Node;
use crate::report::value::{Missing, Quote, Said, Value};
use crate::report::words::{counted, named};

/// The settings that a result about several players depends on.
pub const ALL_PLAYERS: &[Setting] =
    &[Setting::Model, Setting::Rules, Setting::Players, Setting::Meet, Setting::Start];

pub static SECTION: Declarations = Declarations {
    game: Some(Declaration {
        cost: Cost::High,
        pictures: &[
            Pictures { names: &["seats"], reads: ALL_PLAYERS, draw: draw_seats },
            Pictures {
                names: &["pairs"],
                reads: &[Setting::Model, Setting::Rules, Setting::Meet],
                draw: draw_pairs,
            },
        ],
        ..Declaration::new(
            &[
                Setting::Model,
                Setting::Rules,
                Setting::Players,
                Setting::Meet,
                Setting::Start,
                Setting::Turns,
            ],
            |study, out| record(study.race()?, out),
        )
    }),
    chain: Some(Declaration {
        cost: Cost::High,
        shown: Shown::IfGiven(Setting::Players),
        ..Declaration::new(
            &[Setting::Model, Setting::Players, Setting::Start, Setting::Turns],
            |study, out| record(&study.chain.race(out.request.player_count())?, out),
        )
    }),
    ..Declarations::NONE
};

const PERCENT_PLACES: usize = 2;

fn record(race: &Race, out: &mut Recorder) -> Result<()> {
    // The mean is computed first, because its pass also yields every other figure.
    let turns = out.figure("race/turns", ONE_SECOND, race.turns().mean())?;
    out.begin_group(ONE_SECOND);
    let wins = out.members("race/wins", &race.wins())?;
    let outright = out.members("race/outright", &race.outright())?;
    let tie = out.member("race/tie", Ok(race.tie()))?;
    let mut others = Table::new("Length and advantage of the race", "figure", ["value"]);
    others.push("mean turns of all players", [turns]);
    if wins.len() == 2 {
        others.push(
            "first-mover advantage",
            [out.member("race/advantage", Ok(race.first_mover_advantage()))?],
        );
    }
    let nobody = out.figure("race/nobody", ONE_SECOND, Ok(race.nobody()))?;

    let players = counted(wins.len(), "player");
    let mut chances = ChanceTable::new(format!("Race of {players}"), out);
    for (seat, chance) in (1..).zip(&wins) {
        chances.push(
            Label::with_key(format!("player {seat} wins"), format!("seat {seat} is first home")),
            chance,
            out,
        )?;
    }
    for (seat, chance) in (1..).zip(&outright) {
        let label = Label::with_key(
            format!("player {seat} wins if the round is played out"),
            format!("seat {seat} wins on equal turns"),
        );
        chances.push(label, chance, out)?;
    }
    chances.push(
        Label::with_key("a draw if the round is played out", "draw on equal turns"),
        &tie,
        out,
    )?;
    chances.push("nobody finishes", &nobody, out)?;
    out.table(chances.0);
    out.table(others);

    // The sentence names the rule for winning if the report also has a match that uses a different rule.
    let names_rule = out.request.best_of.is_some() && out.request.equal_turns;
    let rule = if names_rule { " when the first to finish wins" } else { "" };
    let places = out.request.places;
    if wins.len() > 1 {
        out.say(|| favourites(&wins, places, rule))?;
    }
    out.say(|| match nobody.percent()?.as_str() {
        "0.00%" => Err(Missing::Undefined.into()),
        percent => Ok(format!("With probability {percent}, nobody finishes.")),
    })?;

    let quantiles = Quantiles::of("race/round_quantiles", &race.rounds(), out)?;
    let mut rounds = Table::new("Quantiles of the race", "figure", ["round"]);
    quantiles.push_rows(&mut rounds);
    out.table(rounds);
    out.say(|| quantiles.sentence(&format!("A game of {players} is over"), "round"))?;
    round_pmf(race, out)
}

/// Records the probability that the game ends in each round.
pub fn round_pmf(race: &Race, out: &mut Recorder) -> Result<()> {
    // For more than two players who interact, the pmf takes several times as long as the rest of the section.
    let is_costly = matches!(race.players, Players::Meeting(_)) && race.players.seats() > 2;
    if is_costly && out.request.turns.is_none() {
        out.put("race/pmf", || Node::NULL);
        return Ok(());
    }
    let race = race.clone().with_budget(&out.budget_of_costly_column());
    let pmf = by_turn("race/pmf", out, |last| race.rounds().pmf_through(last))?;
    let title = Label::with_key(
        "Probability that the game ends in each round",
        "Chance that the game ends in each round",
    );
    let mut table = Table::new(title, "round", [Label::with_key("probability", "chance")]);
    for (round, chance) in (1_u64..).zip(pmf.into_iter().flatten()) {
        table.push(round, [chance]);
    }
    out.table(table);
    Ok(())
}

/// A table of probabilities with their percentages. CSV also gives each probability as "1 in N".
pub struct ChanceTable(pub Table);

impl ChanceTable {
    pub fn new(title: String, out: &Recorder) -> Self {
        let mut headings = vec![Label::with_key("probability", "chance"), "percent".into()];
        headings.extend((out.audience == Audience::Spreadsheets).then(|| "1 in".into()));
        Self(Table::new(title, "outcome", headings))
    }

    pub fn push(&mut self, label: impl Into<Label>, chance: &Value, out: &Recorder) -> Result<()> {
        let restated = match out.audience {
            Audience::Programs => return Ok(()),
            Audience::People => out.quote(|| Ok(vec![chance.percent()?]))?,
            Audience::Spreadsheets => out.quote(|| {
                let mut cells = vec![chance.figure()?.percent(PERCENT_PLACES)? + "%"];
                if !chance.clone()?.rounds_to_zero() {
                    cells.push(chance.figure()?.one_in(PERCENT_PLACES)?);
                }
                Ok(cells)
            })?,
        };
        let restated = restated.into_iter().flatten().map(Cell::words);
        self.0.push(label, [chance.clone().into()].into_iter().chain(restated));
        Ok(())
    }
}

/// A sentence that names the players who are most and least likely to win. The probabilities are compared to `places`
/// decimal places, and to at least six.
fn favourites(wins: &[Value], places: usize, rule: &str) -> Said {
    const FEWEST_COMPARED_PLACES: usize = 6;
    let places = places.max(FEWEST_COMPARED_PLACES);
    // The decimals all have one digit before the point and the same length, so they sort correctly as text.
    let decimals =
        wins.iter().map(|chance| chance.rounded(places)).collect::<Said<Vec<String>>>()?;
    let seats = 0..wins.len();
    let best = seats.clone().max_by_key(|&seat| &decimals[seat]).expect("there is a player");
    let worst = seats.clone().min_by_key(|&seat| &decimals[seat]).expect("there is a player");
    // The percentages get as many places as are needed to tell the greatest from the least.
    let mut shown = PERCENT_PLACES;
    while shown + 2 < places
        && decimals[best] != decimals[worst]
        && wins[best].figure()?.percent(shown)? == wins[worst].figure()?.percent(shown)?
    {
        shown += 1;
    }
    let like = |model: usize| -> Said<(Vec<usize>, String)> {
        let percent = wins[model].figure()?.percent_in_words(shown)?;
        let mut numbers = Vec::new();
        for seat in seats.clone().filter(|&seat| decimals[seat] == decimals[model]) {
            if wins[seat].figure()?.percent_in_words(shown)? == percent {
                numbers.push(seat + 1);
            }
        }
        Ok((numbers, percent))
    };
    if wins[best].figure()?.compare(0).is_ok_and(Ordering::is_eq) {
        return Ok("No player can ever win.".into());
    }
    let (favoured, percent) = like(best)?;
    let (unlucky, least_percent) = like(worst)?;
    if favoured == unlucky {
        return Ok(format!(
            "The players' probabilities agree to {places} places{rule}: each wins with probability {percent}."
        ));
    }
    let wins = if favoured.len() == 1 { "wins" } else { "each win" };
    Ok(format!(
        "{} {wins} with probability {percent}{rule}, against {least_percent} for {}.",
        named("Player", &favoured).replace(" Players", " players"),
        named("player", &unlucky)
    ))
}

fn draw_seats(study: &GameStudy, request: &Request, caption: &Caption) -> Result<Vec<String>> {
    const MOST_LABELS: usize = 10;
    const PLACES: usize = 3;
    let wins = study.race()?.wins();
    let meter = Meter::new(&request.budget, "the race");
    let mut seats = Vec::new();
    for chance in &wins {
        let label =
            if wins.len() <= MOST_LABELS { Some(chance.percent_in_words(PLACES)?) } else { None };
        seats.push(Seat { percent: 100.0 * chance.approximation(&meter)?, label });
    }
    Ok(vec![pictures::seats(caption, &seats)])
}

fn draw_pairs(study: &GameStudy, _: &Request, caption: &Caption) -> Result<Vec<String>> {
    const PLACES: usize = 3;
    let (stride, squares) = sampled_squares(study.game());
    let table = study.pair_table(&squares, PLACES)?;
    let float = |digits: &String| digits.parse().expect("a decimal reads as a float");
    let chances = table.iter().map(|row| row.iter().map(float).collect()).collect();
    Ok(vec![pictures::pairs(caption, &Pairs { stride, squares, chances })])
}
