//! The section `simulation`: seeded games, compared with the exact values.

use crate::error::{Error, Result};
use crate::number::Fraction;
use crate::report::declaration::{Cost, Declaration, Declarations};
use crate::report::recorder::Recorder;
use crate::report::setting::Setting;
use crate::report::study::Ending;
use crate::report::study::{ChainStudy, GameStudy};
use crate::report::table::{Cell, Label, Table};
use crate::report::tree::Node;
use crate::report::value::{Basis, Missing, Said};
use crate::statistics::{Estimate, normal_interval, sample_mean, wilson_interval};

const NEEDS: Option<(Setting, &str)> =
    Some((Setting::Simulation, "the simulation section needs a number of games"));

pub static SECTION: Declarations = Declarations {
    game: Some(Declaration {
        needs: NEEDS,
        cost: Cost::High,
        ..Declaration::new(
            &[
                Setting::Model,
                Setting::Rules,
                Setting::Players,
                Setting::Meet,
                Setting::Start,
                Setting::Simulation,
            ],
            of_game,
        )
    }),
    chain: Some(Declaration {
        needs: NEEDS,
        cost: Cost::High,
        ..Declaration::new(&[Setting::Model, Setting::Start, Setting::Simulation], of_chain)
    }),
    ..Declarations::NONE
};

/// Records the number of games and the seed, and returns the number.
fn sample(out: &mut Recorder) -> Result<u64> {
    let games = out.request.games.expect("the section declares that it needs them");
    if games == 0 {
        return Err(Error::Misuse("the number of simulated games must be at least 1"));
    }
    out.data("simulation/games", &games);
    out.data("simulation/seed", &out.request.seed);
    Ok(games)
}

fn of_game(study: &GameStudy, out: &mut Recorder) -> Result<()> {
    let games = sample(out)?;
    let seed = out.request.seed;
    let tally = study.simulate(study.seats.len(), games, seed)?;
    let check =
        out.field("simulation/check", study.race().and_then(|race| tally.check_against(race)))?;
    out.data("simulation/wins", &tally.wins());
    out.data("simulation/ties", &tally.ties());
    out.data("simulation/cut_off", &tally.cut_off());
    match u64::try_from(tally.turns()) {
        Ok(turns) => out.data("simulation/turns", &turns),
        Err(_) => out.data("simulation/turns", &tally.turns().to_string()),
    }
    out.data("simulation/check", &check.as_ref().ok());

    let mut counts =
        Table::new(format!("Simulation of {games} games, seed {seed}"), "count", ["value"]);
    for (seat, wins) in (1..).zip(tally.wins()) {
        counts.push(
            Label::with_key(format!("player {seat} wins"), format!("seat {seat} is first home")),
            [simulated(wins)],
        );
    }
    counts.push(
        Label::with_key("draws if the round is played out", "draws on equal turns"),
        [simulated(tally.ties())],
    );
    counts.push("games cut off", [simulated(tally.cut_off())]);
    counts.push("turns of all players", [simulated(tally.turns())]);
    if let Some(fit) = check.as_ref().ok().and_then(|check| check.histogram()) {
        let label = format!("chi-square of rounds, {} degrees of freedom", fit.degrees_of_freedom);
        counts.push(label, [simulated(format!("{:.1}", fit.statistic))]);
        counts.push("its p-value", [simulated(format!("{:.3}", fit.p_value))]);
    }
    out.table(counts);
    out.table(match &check {
        Ok(check) => comparison(check.rows()),
        Err(_) => {
            let wins =
                (1..).zip(tally.wins()).map(|(seat, wins)| (format!("seat {seat} wins"), wins));
            let shares = wins.chain([("tie".into(), tally.ties())]).collect();
            let lengths = if tally.cut_off() == 0 { tally.lengths() } else { Vec::new() };
            estimates(shares, games, "turns in all", &lengths)
        }
    });
    out.say(|| match tally.cut_off() {
        0 => verdict(check?.wins().iter()),
        count => Ok(format!("Of the simulated games, {count} had no winner or were cut off.")),
    })
}

fn of_chain(study: &ChainStudy, out: &mut Recorder) -> Result<()> {
    const STEPS: &str = "steps of a walk that ends";
    let games = sample(out)?;
    let seed = out.request.seed;
    let walks = study.chain.simulate(games, seed)?;
    let check = out.field(
        "simulation/check",
        walks.absorption().and_then(|absorbed| Ok((absorbed, walks.mean()?))),
    )?;
    out.put("simulation/absorbed", || Node::map(walks.ends()));
    out.data("simulation/trapped", &walks.trapped());
    out.put("simulation/check", || {
        let Ok((absorbed, steps)) = &check else { return Node::NULL };
        let absorbed = Node::map(absorbed.iter().map(|(state, share)| (state, Node::data(share))));
        Node::map([("absorbed", absorbed), ("steps", Node::data(steps))])
    });

    let ends_in = |state: &String| format!("ends in {state}");
    let ends: Vec<(String, u64)> =
        walks.ends().iter().map(|(state, count)| (ends_in(state), *count)).collect();
    let mut counts =
        Table::new(format!("Simulation of {games} walks, seed {seed}"), "count", ["value"]);
    ends.iter().for_each(|(label, count)| counts.push(label, [simulated(count)]));
    counts.push(Label::with_key("can never be absorbed", "trapped"), [simulated(walks.trapped())]);
    out.table(counts);
    if study.ending == Ending::Never {
        out.say(|| Ok("The simulation has nothing to count, since the chain has no absorbing state and no target.".into()))?;
    }
    out.table(match &check {
        Ok((absorbed, steps)) => {
            let shares = absorbed.iter().map(|(state, share)| (ends_in(state), share));
            comparison(shares.chain(steps.iter().map(|steps| (STEPS.into(), steps))).collect())
        }
        Err(_) => estimates(ends, games, STEPS, &Vec::from_iter(walks.histogram().clone())),
    });
    out.say(|| verdict(check?.0.iter().map(|(_, share)| share)))
}

/// A sentence on whether the simulated shares agree with the exact probabilities. Means are not judged, since a sample
/// that lacks the rare long games underestimates their standard error.
fn verdict<'a>(shares: impl Iterator<Item = &'a Estimate>) -> Said {
    /// A simulated share disagrees if it is more than this many standard errors from the exact probability.
    const DOUBTFUL_Z: f64 = 4.0;
    let worst = shares.map(|share| share.z().abs()).reduce(f64::max).ok_or(Missing::Undefined)?;
    let verdict =
        if worst <= DOUBTFUL_Z { "agree with" } else { "are over four standard errors from" };
    Ok(format!("The simulated shares {verdict} the exact probabilities."))
}

fn simulated(text: impl ToString) -> Cell {
    Cell::Text(text.to_string(), Some(Basis::Simulated))
}

/// The label of a row. Its CSV key says `seat` where the text for people says `player`.
fn row_label(key: &str) -> Label {
    match key.strip_prefix("seat ") {
        Some(rest) => Label::with_key(format!("player {rest}"), key),
        None => key.into(),
    }
}

/// The table for a simulation with no exact values to compare: each count as a share of the games, and the mean of the
/// `lengths`, with standard errors and 95% intervals.
fn estimates(
    counts: Vec<(String, u64)>,
    games: u64,
    length_label: &str,
    lengths: &[(u64, u64)],
) -> Table {
    let mut table = Table::new(
        "Simulated shares and means",
        "figure",
        ["estimate", "std. error", "95% interval"],
    );
    let mut push = |label: &str, value: Fraction, standard_error: f64, (low, high): (f64, f64)| {
        let error = Cell::words(format!("{standard_error:.6}"));
        table.push(
            row_label(label),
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
    let mut table = Table::new("Simulation against the exact values", "figure", headings);
    for (label, estimate) in estimates {
        let (low, high) = estimate.interval();
        let truth = match estimate.exact_digits() {
            Some(digits) => Cell::Text(digits.into(), Some(Basis::Certified)),
            None => Cell::words("undecided"),
        };
        let cells = [
            simulated(format!("{:.6}", estimate.value())),
            truth,
            Cell::words(format!("{:.6}", estimate.standard_error())),
            Cell::words(format!("{:+.2}", estimate.z())),
            Cell::words(format!("{low:.6} to {high:.6}")),
        ];
        table.push(row_label(&label), cells);
    }
    table
}
