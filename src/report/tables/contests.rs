//! The tables about several players: a race, a match, and simulated games.

use super::one_player::push_quantiles;
use super::table::{Cell, Table};
use crate::analysis::{Estimate, normal_interval, sample_mean, wilson_interval};
use crate::number::Fraction;
use crate::report::findings::race::{Chance, MatchChances, Pmf, RaceChances};
use crate::report::findings::simulation::{Simulated, Walked};
use crate::report::findings::story::StoryFigures;
use crate::report::findings::{Basis, Field};

fn table_of_chances(title: String) -> Table {
    Table::new(title, "outcome", &["chance", "percent", "1 in"])
}

fn cells(chance: Chance) -> [Cell; 3] {
    let restated = |field: Option<Field<String>>| {
        field.map_or_else(Cell::default, |field| Cell::of(field, Cell::words))
    };
    [Cell::field(chance.number), restated(chance.percent), restated(chance.one_in)]
}

pub(super) fn race(race: RaceChances) -> Vec<Table> {
    let mut chances = table_of_chances(match race.wins.len() {
        1 => "Race of 1 player".into(),
        players => format!("Race of {players} players"),
    });
    for (seat, chance) in (1..).zip(race.wins) {
        chances.push(format!("seat {seat} is first home"), cells(chance));
    }
    for (seat, chance) in (1..).zip(race.outright) {
        chances.push(format!("seat {seat} wins on equal turns"), cells(chance));
    }
    chances.push("draw on equal turns", cells(race.tie));
    chances.push("nobody finishes", cells(race.nobody));

    let mut others = Table::new("Length and advantage of the race", "figure", &["value"]);
    others.push("mean turns of all players", [Cell::moment(race.turns)]);
    if let Some(advantage) = race.advantage {
        others.push("first-mover advantage", [Cell::field(advantage)]);
    }
    let mut rounds = Table::new("Quantiles of the race", "figure", &["round"]);
    push_quantiles(&mut rounds, race.round_quantiles);
    vec![chances, others, rounds, round_pmf(race.pmf)]
}

fn round_pmf(pmf: Pmf) -> Table {
    let mut table = Table::new("Chance that the game ends in each round", "round", &["chance"]);
    if let Field::Value(chances) = pmf {
        (1_u64..).zip(chances).for_each(|(round, chance)| table.push(round, [Cell::field(chance)]));
    }
    table
}

pub(super) fn story(story: StoryFigures) -> Vec<Table> {
    let mut jumps = Table::new("Jumps taken before the game ends", "seat", &["snakes", "ladders"]);
    for (seat, counts) in (1..).zip(story.snakes.into_iter().zip(story.ladders)) {
        jumps.push(seat, <[_; 2]>::from(counts).map(Cell::field));
    }
    let mut lead = Table::new("The lead", "figure", &["value"]);
    if let Some(found) = story.lead {
        lead.push("mean changes of the lead", [Cell::field(found.changes)]);
        lead.push("halfway square", [Cell::words(found.halfway)]);
        lead.push("chance that the first there wins", [Cell::field(found.leader_wins)]);
    }
    [jumps, lead].into_iter().chain(story.round_pmf.map(round_pmf)).collect()
}

pub(super) fn best_of(contest: MatchChances) -> Table {
    let rules = contest.rules;
    let starts = if rules.alternate() { "starts alternate" } else { "player 1 starts every game" };
    let equal_turns = if rules.equal_turns() { ", equal turns" } else { "" };
    let mut table = table_of_chances(format!("Best of {}, {starts}{equal_turns}", rules.games()));
    let Some(outcomes) = contest.outcomes else {
        table.push("no match", [Cell::words("a game may never end")]);
        return table;
    };
    for (player, chance) in (1..).zip(outcomes.wins) {
        table.push(format!("player {player} wins"), cells(chance));
    }
    table.push("drawn", cells(outcomes.drawn));
    table
}

fn simulated(text: impl ToString) -> Cell {
    Cell::figure(Basis::Simulated, text)
}

pub(super) fn simulation(found: &Simulated) -> Vec<Table> {
    let Simulated { sample, tally, check } = found;
    let title = format!("Simulation of {} games, seed {}", sample.games, sample.seed);
    let mut counts = Table::new(title, "count", &["value"]);
    for (seat, wins) in (1..).zip(tally.wins()) {
        counts.push(format!("seat {seat} is first home"), [simulated(wins)]);
    }
    counts.push("draws on equal turns", [simulated(tally.ties())]);
    counts.push("games cut off", [simulated(tally.cut_off())]);
    counts.push("turns of all players", [simulated(tally.turns())]);

    let Some(check) = check.value() else {
        let wins = (1..).zip(tally.wins()).map(|(seat, wins)| (format!("seat {seat} wins"), wins));
        let shares = wins.chain([("tie".into(), tally.ties())]).collect();
        let lengths = if tally.cut_off() == 0 { tally.lengths() } else { Vec::new() };
        return vec![counts, estimates(shares, sample.games, "turns in all", &lengths)];
    };
    if let Some(fit) = check.histogram() {
        let label = format!("chi-square of rounds, {} degrees of freedom", fit.degrees_of_freedom);
        counts.push(label, [simulated(format!("{:.1}", fit.statistic))]);
        counts.push("its p-value", [simulated(format!("{:.3}", fit.p_value))]);
    }
    vec![counts, comparison(check.rows())]
}

pub(super) fn walks(found: &Walked) -> Vec<Table> {
    let Walked { sample, walks, check } = found;
    let title = format!("Simulation of {} walks, seed {}", sample.games, sample.seed);
    let mut counts = Table::new(title, "count", &["value"]);
    for (state, count) in walks.ends() {
        counts.push(format!("ends in {state}"), [simulated(count)]);
    }
    counts.push("trapped", [simulated(walks.trapped())]);

    let Some(check) = check.value() else {
        let shares = walks
            .ends()
            .into_iter()
            .map(|(state, count)| (format!("ends in {state}"), count))
            .collect();
        let lengths: Vec<(u64, u64)> = walks.histogram().clone().into_iter().collect();
        return vec![
            counts,
            estimates(shares, sample.games, "steps of a walk that ends", &lengths),
        ];
    };
    let ends = check.absorbed.iter().map(|(state, share)| (format!("ends in {state}"), share));
    let steps = check.steps.iter().map(|steps| ("steps of a walk that ends".to_owned(), steps));
    vec![counts, comparison(ends.chain(steps).collect())]
}

/// What a simulation shows by itself: the share of each count, and the mean of some lengths.
fn estimates(
    counts: Vec<(String, u64)>,
    games: u64,
    length_label: &str,
    lengths: &[(u64, u64)],
) -> Table {
    let mut table = Table::new(
        "Simulated shares and means",
        "figure",
        &["estimate", "std. error", "95% interval"],
    );
    let mut push = |label: &str, value: Fraction, standard_error: f64, (low, high): (f64, f64)| {
        let error = Cell::words(format!("{standard_error:.6}"));
        table.push(
            label,
            [
                simulated(format!("{value:.6}")),
                error,
                Cell::words(format!("{low:.6} to {high:.6}")),
            ],
        );
    };
    for (label, count) in counts {
        let share = Fraction::from(count) / games;
        let variance = (&share * (1 - &share) / games).to_f64();
        push(&label, share, variance.sqrt(), wilson_interval(count as f64, games as f64));
    }
    if let Some((mean, standard_error)) = sample_mean(lengths) {
        let interval = normal_interval(mean.to_f64(), standard_error);
        push(length_label, mean, standard_error, interval);
    }
    table
}

fn comparison(estimates: Vec<(String, &Estimate)>) -> Table {
    let headings = ["estimate", "true value", "std. error", "z", "95% interval"];
    let mut table = Table::new("Simulation against the exact values", "figure", &headings);
    for (label, estimate) in estimates {
        let (low, high) = estimate.interval();
        let truth = match estimate.exact_digits() {
            Some(digits) => Cell::figure(Basis::Certified, digits),
            None => Cell::words("undecided"),
        };
        let cells = [
            simulated(format!("{:.6}", estimate.value())),
            truth,
            Cell::words(format!("{:.6}", estimate.standard_error())),
            Cell::words(format!("{:+.2}", estimate.z())),
            Cell::words(format!("{low:.6} to {high:.6}")),
        ];
        table.push(label, cells);
    }
    table
}
