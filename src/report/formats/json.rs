//! The keys of `docs/formats.md`. A field with no value is `null`.

use super::ordered::{Json, NULL, list, object, plain};
use crate::analysis::Choice;
use crate::chain::{Matrix, Worked};
use crate::number::is_unprintable;
use crate::report::command::VERSION;
use crate::report::findings::changes::{
    BestChanges, EvenStart, HeadStart, JumpRow, NewDie, NewJump,
};
use crate::report::findings::choices::OnSquares;
use crate::report::findings::formulas::{Formulas, Studied};
use crate::report::findings::length::{Distribution, Quantile, Summary, Traps};
use crate::report::findings::listing::{ListedColumn, Listing};
use crate::report::findings::race::{Chance, MatchChances, RaceChances};
use crate::report::findings::simulation::{Simulated, WalkCheck, Walked};
use crate::report::findings::states::{SquareRow, StateRow};
use crate::report::findings::story::StoryFigures;
use crate::report::findings::{Field, Finding, Findings, Number};
use crate::report::request::{Biased, Request, Subject};

pub fn json(request: &Request, command: Option<&str>, findings: &Findings) -> String {
    let mut report = vec![match &request.subject {
        Subject::Game(game) => match &request.biased {
            Some(Biased::Game(game)) => ("game", Json::BiasedGame(Box::new(game.clone()))),
            _ => ("game", Json::Game(Box::new(game.clone()))),
        },
        Subject::Chain(chain) => {
            let states = ("states", plain(request.listed_states(chain)));
            let start = ("start", plain(chain.start().as_str()));
            ("chain", object([states, start, ("absorbing", plain(request.ends(chain)))]))
        }
    }];
    report.extend(findings.sections.iter().flat_map(sections));
    let notes = findings.notes.iter().map(|note| (&note.path, plain(note.reason.to_string())));
    report.push(("notes", object(notes)));
    report.push(("remarks", list(request.remarks.iter().cloned(), Json::Remark)));
    report.push(("about", object([("version", plain(VERSION)), ("command", plain(command))])));
    let text = serde_json::to_string_pretty(&object(report)).expect("every key is a string");
    escaped(text + "\n")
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

/// The keys of the report that one finding fills.
fn sections(finding: &Finding) -> Vec<(&'static str, Json)> {
    let section = match finding {
        Finding::Length(summary) => ("length", length(summary)),
        Finding::Distribution(found) => ("distribution", distribution(found)),
        Finding::Race(chances) => ("race", race(chances)),
        Finding::Match(chances) => ("match", best_of(chances)),
        Finding::Simulation(found) => ("simulation", or_null(found, simulation)),
        Finding::Walks(found) => ("simulation", or_null(found, walks)),
        Finding::Listing(found) => (found.section.name(), listing(found)),
        Finding::OnSquares(found) => ("strategy", strategy(found)),
        Finding::InStates(found) => {
            let choices =
                found.choices.iter().map(|(state, action)| (state, plain(action.as_str())));
            ("strategy", object([("choices", object(choices))]))
        }
        Finding::Formulas(found) => ("formula", formulas(found)),
        Finding::Lesson(found) => ("matrices", matrices(&found.worked)),
        Finding::Story(found) => {
            let pmf = found.round_pmf.iter().map(|pmf| ("race", object([("pmf", figures(pmf))])));
            return pmf.chain([("story", story(found))]).collect();
        }
        Finding::Refused(section) => (section.name(), NULL),
        Finding::Squares(rows) => ("squares", object(rows.iter().map(square))),
        Finding::States(states) => {
            let mut keys = vec![
                ("absorbed", by_state(&states.absorbed)),
                ("visits", by_state(&states.visits)),
            ];
            keys.extend(states.long_run.iter().map(|shares| ("long_run", by_state(shares))));
            return keys;
        }
        Finding::Jumps(rows) => ("jumps", object(rows.iter().map(jump))),
        Finding::WhatIf(changes) => ("what_if", what_if(changes)),
    };
    vec![section]
}

fn or_null<T>(field: &Field<T>, view: impl FnOnce(&T) -> Json) -> Json {
    field.value().map_or(NULL, view)
}

fn number(number: &Number) -> Json {
    object([
        ("decimal", plain(number.decimal.as_str())),
        ("exact", plain(number.fraction().map(ToString::to_string))),
        ("kind", plain(number.basis().name())),
    ])
}

fn figure(field: &Field<Number>) -> Json {
    or_null(field, number)
}

fn figures(fields: &Field<Vec<Field<Number>>>) -> Json {
    or_null(fields, |fields| list(fields, figure))
}

fn count(field: &Field<u64>) -> Json {
    or_null(field, |&count| plain(count))
}

fn chance(chance: &Chance) -> Json {
    figure(&chance.number)
}

fn length(summary: &Summary) -> Json {
    let traps = match &summary.traps {
        Traps::Squares(squares) => plain(squares.as_slice()),
        Traps::States(states) => plain(states.as_slice()),
    };
    let mut section = vec![
        ("finish", figure(&summary.finish)),
        ("mean", figure(&summary.mean)),
        ("variance", figure(&summary.variance)),
        ("standard_deviation", figure(&summary.standard_deviation)),
        ("shortest", count(&summary.shortest)),
        ("traps", traps),
    ];
    if let Some(game) = &summary.shortest_game {
        section.push(("shortest_rolls", plain(serde_json::json!(game.rolls))));
        section.push(("shortest_squares", plain(game.squares.as_slice())));
    }
    if let Some(mean) = &summary.mean_given_finish {
        section.push(("mean_given_finish", figure(mean)));
    }
    object(section)
}

fn quantiles(found: &Field<Vec<Quantile>>) -> Json {
    let quantile = |quantile: &Quantile| (quantile.level, count(&quantile.turn));
    or_null(found, |quantiles| object(quantiles.iter().map(quantile)))
}

fn distribution(found: &Distribution) -> Json {
    object([
        ("pmf", figures(&found.pmf)),
        ("cdf", figures(&found.cdf)),
        ("modes", or_null(&found.modes, |modes| plain(modes.as_slice()))),
        ("quantiles", quantiles(&found.quantiles)),
    ])
}

fn race(race: &RaceChances) -> Json {
    let mut section = vec![
        ("wins", list(&race.wins, chance)),
        ("outright", list(&race.outright, chance)),
        ("tie", chance(&race.tie)),
        ("nobody", chance(&race.nobody)),
        ("turns", figure(&race.turns)),
        ("round_quantiles", quantiles(&race.round_quantiles)),
        ("pmf", figures(&race.pmf)),
    ];
    if let Some(advantage) = &race.advantage {
        section.push(("advantage", figure(advantage)));
    }
    object(section)
}

fn best_of(contest: &MatchChances) -> Json {
    match &contest.outcomes {
        Some(outcomes) => {
            object([("wins", list(&outcomes.wins, chance)), ("drawn", chance(&outcomes.drawn))])
        }
        None => object([("wins", Json::List(vec![NULL, NULL])), ("drawn", NULL)]),
    }
}

fn simulation(found: &Simulated) -> Json {
    let tally = &found.tally;
    let turns = match u64::try_from(tally.turns()) {
        Ok(turns) => plain(turns),
        Err(_) => plain(tally.turns().to_string()),
    };
    object([
        ("games", plain(found.sample.games)),
        ("seed", plain(found.sample.seed)),
        ("wins", plain(tally.wins())),
        ("ties", plain(tally.ties())),
        ("cut_off", plain(tally.cut_off())),
        ("turns", turns),
        ("check", or_null(&found.check, |check| Json::Check(Box::new(check.clone())))),
    ])
}

fn walks(found: &Walked) -> Json {
    let check = |check: &WalkCheck| {
        let absorbed = check
            .absorbed
            .iter()
            .map(|(state, share)| (state.as_str(), Json::Estimate(share.clone())));
        object([
            ("absorbed", object(absorbed)),
            ("steps", check.steps.clone().map_or(NULL, Json::Estimate)),
        ])
    };
    object([
        ("games", plain(found.sample.games)),
        ("seed", plain(found.sample.seed)),
        (
            "absorbed",
            object(found.walks.ends().into_iter().map(|(end, walks)| (end, plain(walks)))),
        ),
        ("trapped", plain(found.walks.trapped())),
        ("check", or_null(&found.check, check)),
    ])
}

fn square(row: &SquareRow) -> (String, Json) {
    let fields = [
        ("mean", figure(&row.mean)),
        ("visits", figure(&row.visits)),
        ("reached", figure(&row.reached)),
    ];
    (row.square.to_string(), object(fields))
}

fn by_state(rows: &Field<Vec<StateRow>>) -> Json {
    or_null(rows, |rows| object(rows.iter().map(|row| (&row.state, figure(&row.value)))))
}

fn jump(row: &JumpRow) -> (String, Json) {
    let fields = [
        ("to", plain(row.to)),
        ("taken", figure(&row.taken)),
        ("mean_without", figure(&row.mean_without)),
        ("change", figure(&row.change)),
    ];
    (row.from.to_string(), object(fields))
}

fn what_if(changes: &BestChanges) -> Json {
    let die = |die: &NewDie| object([("sides", plain(die.sides)), ("mean", number(&die.mean))]);
    let jump = |jump: &NewJump| {
        object([("from", plain(jump.from)), ("to", plain(jump.to)), ("mean", number(&jump.mean))])
    };
    let start = |start: &HeadStart| {
        object([("square", plain(start.square)), ("first_wins", number(&start.first_wins))])
    };
    let even = |start: &EvenStart| {
        object([
            ("squares", plain(start.squares.as_slice())),
            ("wins", list(&start.wins, figure)),
            ("exhaustive", plain(start.is_exhaustive)),
        ])
    };
    object(
        [
            ("mean", figure(&changes.mean)),
            ("best_die", or_null(&changes.best_die, die)),
            ("worst_ladder", or_null(&changes.worst_ladder, jump)),
            ("best_snake", or_null(&changes.best_snake, jump)),
            ("head_start", or_null(&changes.head_start, start)),
        ]
        .into_iter()
        .chain(changes.fair_start.iter().map(|start| ("fair_start", or_null(start, even)))),
    )
}

fn listing(listing: &Listing) -> Json {
    if listing.is_by_columns {
        return object(
            listing.columns.iter().map(|column| (&column.keys[0], list(&column.fields, figure))),
        );
    }
    let row = |row: usize| {
        let entry = |columns: &[ListedColumn]| match &columns[0].keys[..] {
            [outer, _] => (
                outer.clone(),
                object(columns.iter().map(|column| (&column.keys[1], figure(&column.fields[row])))),
            ),
            keys => (keys[0].clone(), figure(&columns[0].fields[row])),
        };
        object(listing.columns.chunk_by(|a, b| a.keys[0] == b.keys[0]).map(entry))
    };
    let rows = 0..listing.labels.len();
    if listing.is_numbered {
        list(rows, row)
    } else {
        object(listing.labels.iter().zip(rows.map(row)))
    }
}

fn matrices(Worked { q, r, n, t, b }: &Worked<String>) -> Json {
    let rows = |matrix: &Matrix<String>| {
        list(matrix.exact().row_iter(), |row| list(row.iter(), |entry| plain(entry.to_string())))
    };
    object([
        ("transient", plain(q.rows())),
        ("absorbing", plain(r.columns())),
        ("Q", rows(q)),
        ("R", rows(r)),
        ("N", rows(n)),
        ("t", list(t, |sum| plain(sum.to_string()))),
        ("B", rows(b)),
    ])
}

fn story(story: &StoryFigures) -> Json {
    let mut section =
        vec![("snakes", list(&story.snakes, figure)), ("ladders", list(&story.ladders, figure))];
    if let Some(lead) = &story.lead {
        section.push(("lead_changes", figure(&lead.changes)));
        section.push((
            "halfway",
            object([("square", plain(lead.halfway)), ("leader_wins", figure(&lead.leader_wins))]),
        ));
    }
    object(section)
}

fn strategy(found: &OnSquares) -> Json {
    let choice = |choice: &Choice| match choice {
        Choice::Die(index) => plain(*index),
        Choice::Faces(faces) => plain(serde_json::json!(faces)),
    };
    object([
        ("choices", object(found.choices.iter().map(|(square, best)| (square, choice(best))))),
        ("dice", plain(found.dice.as_slice())),
        ("mean", figure(&found.mean)),
        ("fixed", list(&found.fixed, figure)),
    ])
}

fn formulas(found: &Formulas) -> Json {
    let studied = |studied: &Studied| {
        let [numerator, denominator] = [studied.formula.numerator(), studied.formula.denominator()]
            .map(|part| list(part, |coefficient| plain(coefficient.to_string())));
        object([
            ("numerator", numerator),
            ("denominator", denominator),
            ("limits", list(&studied.limits, figure)),
            (
                "least",
                object([("p", figure(&studied.least_p)), ("value", figure(&studied.least_value))]),
            ),
        ])
    };
    let ends = found
        .ends
        .iter()
        .map(|ends| ("absorbed", object(ends.iter().map(|(end, chance)| (end, studied(chance))))));
    object([("mean", or_null(&found.mean, studied))].into_iter().chain(ends))
}
