//! The sections `race` and `match`.

use serde_json::{Value, json};

use super::fields::{Field, Writer};
use crate::contest::MatchRules;
use crate::error::{Error, Result};
use crate::figure::Figure;
use crate::race::Race;
use crate::report::document::{Cell, Kind, Table};

/// A table of chances that share their work, so that once a route is refused it is not tried again.
struct Chances {
    table: Table,
    try_exact: bool,
    refusal: Option<Error>,
}

impl Chances {
    fn new(title: String) -> Self {
        Self {
            table: Table::new(title, &["outcome", "chance", "percent", "1 in"]),
            try_exact: true,
            refusal: None,
        }
    }

    fn row(
        &mut self,
        writer: &mut Writer,
        path: &str,
        label: &str,
        figure: &Figure,
    ) -> Result<Value> {
        let result =
            self.refusal.clone().map_or_else(|| writer.figure(figure, self.try_exact), Err);
        self.refusal =
            result.as_ref().err().filter(|error| matches!(error, Error::TooCostly { .. })).cloned();
        let Field { cell, json } = writer.field(path, result)?;
        self.try_exact &= cell.kind == Some(Kind::Exact);
        // These restate the chance, so one that cannot be had is left blank. A chance that rounds to 0 has no useful odds.
        let restated = |text: &dyn Fn() -> Result<String>, wanted: bool| {
            Cell::words(if wanted && !writer.for_json {
                text().unwrap_or_default()
            } else {
                String::new()
            })
        };
        let percent =
            restated(&|| figure.percent(2).map(|percent| percent + "%"), cell.kind.is_some());
        let odds = restated(
            &|| figure.one_in(2),
            cell.kind.is_some() && cell.text.contains(|c: char| ('1'..='9').contains(&c)),
        );
        self.table.push(label, [cell, percent, odds]);
        Ok(json)
    }

    fn rows(
        &mut self,
        writer: &mut Writer,
        path: &str,
        label: impl Fn(usize) -> String,
        figures: &[Figure],
    ) -> Result<Vec<Value>> {
        figures
            .iter()
            .enumerate()
            .map(|(index, figure)| {
                self.row(writer, &format!("{path}/{index}"), &label(index + 1), figure)
            })
            .collect()
    }
}

pub(super) fn chances(writer: &mut Writer, race: &Race) -> Result<()> {
    let (players, mut table) = (
        writer.request.players,
        Table::new("Length and advantage of the race", &["figure", "value"]),
    );
    // Asked first, the turns make the one pass that serves every other figure.
    let turns = race.turns().mean().and_then(|turns| writer.figure(&turns, true));
    let mut chances =
        Chances::new(format!("Race of {players} player{}", if players == 1 { "" } else { "s" }));
    chances.refusal = writer.afford_decimals(2 * players).err();
    let mut json = json!({
        "wins": chances.rows(writer, "race/wins", |seat| format!("seat {seat} is first home"), &race.wins())?,
        "outright": chances.rows(writer, "race/outright", |seat| format!("seat {seat} wins on equal turns"), &race.outright())?,
        "tie": chances.row(writer, "race/tie", "draw on equal turns", &race.tie())?,
    });
    let (try_exact, refusal) =
        (std::mem::replace(&mut chances.try_exact, true), chances.refusal.take());
    json["nobody"] = chances.row(writer, "race/nobody", "nobody finishes", &race.nobody())?;
    json["turns"] = writer.field("race/turns", turns)?.row(&mut table, "mean turns of all players");
    if players == 2 {
        let advantage =
            refusal.map_or_else(|| writer.figure(&race.first_mover_advantage(), try_exact), Err);
        json["advantage"] =
            writer.field("race/advantage", advantage)?.row(&mut table, "first-mover advantage");
    }
    writer.section("race", json, [chances.table, table]);
    Ok(())
}

pub(super) fn contest(writer: &mut Writer, race: &Race, rules: MatchRules) -> Result<()> {
    let starts = if rules.alternate() { "starts alternate" } else { "player 1 starts every game" };
    let mut chances = Chances::new(format!(
        "Best of {}, {starts}{}",
        rules.games(),
        if rules.equal_turns() { ", equal turns" } else { "" }
    ));
    let json = match race.match_of(rules) {
        Err(Error::MayNeverEnd { .. }) => {
            chances.table.push("no match", [Cell::words("a game may never end")]);
            json!({ "wins": [null, null], "drawn": null })
        }
        contest => {
            let contest = contest?;
            let wins = chances.rows(
                writer,
                "match/wins",
                |player| format!("player {player} wins"),
                &contest.wins(),
            )?;
            (chances.try_exact, chances.refusal) = (true, None);
            json!({ "wins": wins, "drawn": chances.row(writer, "match/drawn", "drawn", &contest.drawn())? })
        }
    };
    writer.section("match", json, [chances.table]);
    Ok(())
}
