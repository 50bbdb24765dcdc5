//! The keys of `docs/formats.md`. A field with no value is `null`.

use serde_json::{Map, Value, json};

use crate::number::is_unprintable;
use crate::report::command::VERSION;
use crate::report::findings::changes::{BestChanges, HeadStart, JumpRow, NewDie, NewJump};
use crate::report::findings::length::{Distribution, Quantile, Summary, Traps};
use crate::report::findings::race::{Chance, MatchChances, RaceChances};
use crate::report::findings::simulation::{Simulated, WalkCheck, Walked};
use crate::report::findings::states::{SquareRow, StateRow};
use crate::report::findings::{Field, Finding, Findings, Number};
use crate::report::request::{Request, Subject};

pub fn json(request: &Request, command: Option<&str>, findings: &Findings) -> String {
    let mut report = match &request.subject {
        Subject::Game(game) => object([("game", json!(game))]),
        Subject::Chain(chain) => json!({
            "chain": { "states": request.listed_states(chain), "start": chain.start(), "absorbing": chain.absorbing() },
        }),
    };
    for finding in &findings.sections {
        add_section(&mut report, finding);
    }
    report["notes"] =
        findings.notes.iter().map(|note| (note.path.as_str(), note.reason.to_string())).collect();
    report["remarks"] = json!(request.remarks);
    report["about"] = object([("version", VERSION.into()), ("command", command.into())]);
    escaped(format!("{report:#}\n"))
}

/// JSON allows some characters in a string that a terminal would obey. Only a string can hold them.
fn escaped(json: String) -> String {
    let is_unsafe = |letter: char| letter != '\n' && is_unprintable(letter);
    if !json.contains(is_unsafe) {
        return json;
    }
    let spelt = |letter: char| {
        if is_unsafe(letter) { format!("\\u{:04x}", u32::from(letter)) } else { letter.into() }
    };
    json.chars().map(spelt).collect()
}

fn add_section(report: &mut Value, finding: &Finding) {
    match finding {
        Finding::Length(summary) => report["length"] = length(summary),
        Finding::Distribution(found) => report["distribution"] = distribution(found),
        Finding::Race(chances) => report["race"] = race(chances),
        Finding::Match(chances) => report["match"] = best_of(chances),
        Finding::Simulation(found) => report["simulation"] = or_null(found, simulation),
        Finding::Walks(found) => report["simulation"] = or_null(found, walks),
        Finding::Refused(section) => report[section.to_string()] = Value::Null,
        Finding::Squares(rows) => report["squares"] = rows.iter().map(square).collect(),
        Finding::States(states) => {
            report["absorbed"] = or_null(&states.absorbed, |rows| rows.iter().map(state).collect());
            report["visits"] = or_null(&states.visits, |rows| rows.iter().map(state).collect());
            if let Some(shares) = &states.long_run {
                report["long_run"] = or_null(shares, |rows| rows.iter().map(state).collect());
            }
        }
        Finding::Jumps(rows) => report["jumps"] = rows.iter().map(jump).collect(),
        Finding::WhatIf(changes) => report["what_if"] = what_if(changes),
    }
}

/// Unlike `json!`, this moves its values, which can be long, and does not copy them.
fn object(entries: impl Into<Vec<(&'static str, Value)>>) -> Value {
    let entries = entries.into().into_iter().map(|(key, value)| (key.to_owned(), value));
    Value::Object(Map::from_iter(entries))
}

fn or_null<T>(field: &Field<T>, view: impl FnOnce(&T) -> Value) -> Value {
    field.value().map_or(Value::Null, view)
}

fn number(number: &Number) -> Value {
    object([
        ("decimal", number.decimal.as_str().into()),
        ("exact", number.fraction().map(ToString::to_string).into()),
        ("kind", number.basis().name().into()),
    ])
}

fn figure(field: &Field<Number>) -> Value {
    or_null(field, number)
}

fn count(field: &Field<u64>) -> Value {
    or_null(field, |&count| count.into())
}

fn chance(chance: &Chance) -> Value {
    figure(&chance.number)
}

fn length(summary: &Summary) -> Value {
    let traps = match &summary.traps {
        Traps::Squares(squares) => json!(squares),
        Traps::States(states) => json!(states),
    };
    let mut section = object([
        ("finish", figure(&summary.finish)),
        ("mean", figure(&summary.mean)),
        ("variance", figure(&summary.variance)),
        ("standard_deviation", figure(&summary.standard_deviation)),
        ("shortest", count(&summary.shortest)),
        ("traps", traps),
    ]);
    if let Some(game) = &summary.shortest_game {
        section["shortest_rolls"] = json!(game.rolls);
        section["shortest_squares"] = json!(game.squares);
    }
    if let Some(mean) = &summary.mean_given_finish {
        section["mean_given_finish"] = figure(mean);
    }
    section
}

fn quantiles(found: &Field<Vec<Quantile>>) -> Value {
    let quantile = |quantile: &Quantile| (quantile.level, count(&quantile.turn));
    or_null(found, |quantiles| quantiles.iter().map(quantile).collect())
}

fn distribution(found: &Distribution) -> Value {
    object([
        ("pmf", or_null(&found.pmf, |pmf| pmf.iter().map(figure).collect())),
        ("modes", or_null(&found.modes, |modes| json!(modes))),
        ("quantiles", quantiles(&found.quantiles)),
    ])
}

fn race(race: &RaceChances) -> Value {
    let mut section = object([
        ("wins", race.wins.iter().map(chance).collect()),
        ("outright", race.outright.iter().map(chance).collect()),
        ("tie", chance(&race.tie)),
        ("nobody", chance(&race.nobody)),
        ("turns", figure(&race.turns)),
        ("round_quantiles", quantiles(&race.round_quantiles)),
    ]);
    if let Some(advantage) = &race.advantage {
        section["advantage"] = figure(advantage);
    }
    section
}

fn best_of(contest: &MatchChances) -> Value {
    match &contest.outcomes {
        Some(outcomes) => object([
            ("wins", outcomes.wins.iter().map(chance).collect()),
            ("drawn", chance(&outcomes.drawn)),
        ]),
        None => json!({ "wins": [null, null], "drawn": null }),
    }
}

fn simulation(found: &Simulated) -> Value {
    let tally = &found.tally;
    let turns = match u64::try_from(tally.turns()) {
        Ok(turns) => turns.into(),
        Err(_) => tally.turns().to_string().into(),
    };
    object([
        ("games", found.sample.games.into()),
        ("seed", found.sample.seed.into()),
        ("wins", tally.wins().into()),
        ("ties", tally.ties().into()),
        ("cut_off", tally.cut_off().into()),
        ("turns", turns),
        ("check", json!(found.check.value())),
    ])
}

fn walks(found: &Walked) -> Value {
    let check = |check: &WalkCheck| {
        let absorbed = check.absorbed.iter().map(|(state, share)| (state.as_str(), json!(share)));
        object([("absorbed", absorbed.collect()), ("steps", json!(check.steps))])
    };
    object([
        ("games", found.sample.games.into()),
        ("seed", found.sample.seed.into()),
        ("absorbed", found.walks.ends().into_iter().collect()),
        ("trapped", found.walks.trapped().into()),
        ("check", or_null(&found.check, check)),
    ])
}

fn square(row: &SquareRow) -> (String, Value) {
    let fields = [
        ("mean", figure(&row.mean)),
        ("visits", figure(&row.visits)),
        ("reached", figure(&row.reached)),
    ];
    (row.square.to_string(), object(fields))
}

fn state(row: &StateRow) -> (String, Value) {
    (row.state.clone(), figure(&row.value))
}

fn jump(row: &JumpRow) -> (String, Value) {
    let fields = [
        ("to", row.to.into()),
        ("taken", figure(&row.taken)),
        ("mean_without", figure(&row.mean_without)),
        ("change", figure(&row.change)),
    ];
    (row.from.to_string(), object(fields))
}

fn what_if(changes: &BestChanges) -> Value {
    let die = |die: &NewDie| object([("sides", die.sides.into()), ("mean", number(&die.mean))]);
    let jump = |jump: &NewJump| {
        object([("from", jump.from.into()), ("to", jump.to.into()), ("mean", number(&jump.mean))])
    };
    let start = |start: &HeadStart| {
        object([("square", start.square.into()), ("first_wins", number(&start.first_wins))])
    };
    object([
        ("mean", figure(&changes.mean)),
        ("best_die", or_null(&changes.best_die, die)),
        ("worst_ladder", or_null(&changes.worst_ladder, jump)),
        ("best_snake", or_null(&changes.best_snake, jump)),
        ("head_start", or_null(&changes.head_start, start)),
    ])
}
