//! The section `length`: how long one player, or one path of a chain, takes to finish.

use super::classes::kind_of_chain;
use crate::budget::Work;
use crate::error::{Result, listed};
use crate::game::{Mechanics, Turn, joined};
use crate::length::Length;
use crate::report::declaration::{Declaration, Declarations};
use crate::report::recorder::Recorder;
use crate::report::setting::Setting;
use crate::report::study::{ChainStudy, Ending, GameStudy};
use crate::report::table::{Cell, Label, Table};
use crate::report::value::{Missing, Number, Quote, Said, Value};
use crate::report::words::{named, with_commas};

pub static SECTION: Declarations = Declarations {
    game: Some(Declaration::new(&[Setting::Model, Setting::Rules, Setting::Start], of_game)),
    chain: Some(Declaration::new(&[Setting::Model, Setting::Start], of_chain)),
    ..Declarations::NONE
};

fn of_game(study: &GameStudy, out: &mut Recorder) -> Result<()> {
    let traps = study.traps()?;
    let summary = Summary::of(
        study.length()?,
        Label::with_key("probability of finishing", "chance of finishing"),
        out,
    )?;
    out.data("length/traps", &traps);
    let title = if traps.is_empty() { "A shortest game" } else { "A shortest game, and dead ends" };
    let mut details =
        Table::new(Label::with_key(title, "Shortest game and traps"), "what", ["value"]);
    shortest_game(study.game().mechanics(), study.first_square(), &mut details, out);
    if !traps.is_empty() {
        details.push(
            Label::with_key("squares that cannot reach the goal", "traps"),
            [Cell::words(listed(&traps))],
        );
    }
    out.table(details);

    let player = match out.request.squares.first() {
        Some(square) => format!("One player alone, from square {square},"),
        None => "One player alone".into(),
    };
    out.say(|| {
        Ok(match (summary.can_finish, &traps[..]) {
            (false, _) => format!("{player} can never finish."),
            (true, []) => format!("{player} needs {} turns on average.", summary.mean.rounded(1)?),
            (true, _) => format!(
                "{player} finishes with probability {}, since the goal cannot be reached from {}.",
                summary.finish_in_words()?,
                named("square", &traps)
            ),
        })
    })
}

/// Records the rolls of a game with the fewest turns, and the square after each turn.
fn shortest_game(game: &Mechanics, mut square: u32, table: &mut Table, out: &mut Recorder) {
    let Some(turns) = game.shortest_game(square) else { return };
    let mut squares = Vec::new();
    for faces in &turns {
        square = faces
            .iter()
            .fold(Turn::beginning_on(square), |turn, &face| game.roll(turn, face).next)
            .square;
        squares.push(square);
    }
    out.data("length/shortest_rolls", &turns);
    out.data("length/shortest_squares", &squares);
    let rolls = turns.iter().map(|faces| joined(faces, "+"));
    table.push("rolls of a shortest game", [Cell::words(with_commas(rolls))]);
    table.push("square after each turn", [Cell::words(with_commas(squares))]);
}

fn of_chain(study: &ChainStudy, out: &mut Recorder) -> Result<()> {
    let ChainStudy { chain, ending, target, avoiding, .. } = study;
    let (event, dead_ends) = match ending {
        Ending::Target => ("reaching a target", "states that cannot reach a target"),
        Ending::Return => ("returning", "states that cannot lead back"),
        Ending::Absorption | Ending::Never => ("absorption", "states that cannot be absorbed"),
    };
    let traps = chain.traps();
    let summary = Summary::of(
        &chain.length(),
        Label::with_key(format!("probability of {event}"), "chance of finishing"),
        out,
    )?;
    out.data("length/traps", &traps);
    if !traps.is_empty() {
        let mut details = Table::new(
            Label::with_key("Other outcomes", "Shortest game and traps"),
            "what",
            ["value"],
        );
        details.push(Label::with_key(dead_ends, "traps"), [Cell::words(listed(&traps))]);
        out.table(details);
    }
    if *ending == Ending::Never && out.is_for_people() {
        out.findings.tables.clear();
    }

    let start = chain.start();
    let (outcome, failure) = match ending {
        Ending::Never => {
            out.say(|| Ok("The chain never ends, since it can reach no absorbing state.".into()))?;
            return out.say(|| Ok(kind_of_chain(&chain.communicating_classes())));
        }
        Ending::Target => (
            format!("{} is reached{avoiding}", capitalized(target)),
            format!("{} is never reached", capitalized(target)),
        ),
        Ending::Return if chain.absorbing().len() == 1 => (
            format!("The chain returns to {start}{avoiding}"),
            format!("The chain never returns to {start}"),
        ),
        Ending::Return => (
            format!("The chain next enters {target}{avoiding}"),
            format!("The chain never again enters {target}"),
        ),
        Ending::Absorption => {
            (format!("The chain is absorbed{avoiding}"), "The chain is never absorbed".into())
        }
    };
    out.say(|| {
        Ok(match (summary.can_finish, traps.is_empty()) {
            (false, _) => format!("{failure}{avoiding}."),
            (true, true) => {
                format!("{outcome} after {} steps on average.", summary.mean.rounded(1)?)
            }
            (true, false) => format!("{outcome} with probability {}.", summary.finish_in_words()?),
        })
    })?;
    out.say(|| {
        Ok(format!(
            "When that happens, it takes {} steps on average.",
            summary.mean_given_finish.rounded(1)?
        ))
    })
}

fn capitalized(words: &str) -> String {
    words[..1].to_uppercase() + &words[1..]
}

/// The values that the sentences quote.
struct Summary {
    can_finish: bool,
    finish: Value,
    mean: Value,
    mean_given_finish: Value,
}

impl Summary {
    /// Records the figures of a length, and their table.
    fn of(length: &Length, finish_label: Label, out: &mut Recorder) -> Result<Self> {
        let places = out.request.places;
        let finish = out.figure("length/finish", Work::ALL, length.finish_chance())?;
        let shortest = length.minimum()?.ok_or(Missing::Undefined);
        if let (Ok(finish), Ok(_)) = (&finish, shortest) {
            out.reveal(finish)?;
        }

        // The solves for the standard deviation yield the variance and the mean as well. They get only
        // half of the work, since the mean matters more.
        let root = length.standard_deviation();
        if let Ok(root) = &root {
            let meter = out.meter();
            meter.attempt(meter.left() / 2, |meter| root.decimal_within(places, meter))?;
        }
        let mean = out.figure("length/mean", Work::ALL, length.mean())?;
        let variance = out.figure("length/variance", Work::ALL, length.variance())?;
        let root = match (&variance, out.notes.last()) {
            (Err(Missing::Refused), Some(note)) => Err(note.reason.clone()),
            _ => root.and_then(|root| Ok(Number::new(&root, root.decimal(places)?))),
        };
        let deviation = out.field("length/standard_deviation", root)?;
        out.put("length/standard_deviation", || deviation.clone().into());
        out.put("length/shortest", || shortest.into());

        let unit = out.request.subject.unit();
        let title = Label::with_key(
            format!("Length, in {unit}s"),
            format!("Length, in {unit}s of one piece"),
        );
        let mut table = Table::new(title, "figure", ["value"]);
        table.push(finish_label, [finish.clone()]);
        table.push("mean", [mean.clone()]);
        let surely_ends = length.surely_ends()?;
        if surely_ends || !out.is_for_people() {
            table.push("variance", [variance]);
            table.push("standard deviation", [deviation]);
        }
        table.push("shortest", [shortest]);
        let mut mean_given_finish = Err(Missing::Undefined);
        if !surely_ends {
            let figure = length.given_finish().and_then(|length| length.mean());
            mean_given_finish = out.figure("length/mean_given_finish", Work::ALL, figure)?;
            let label =
                Label::with_key("mean of the paths that finish", "mean, given that it ends");
            table.push(label, [mean_given_finish.clone()]);
        }
        out.table(table);
        Ok(Self { can_finish: shortest.is_ok(), finish, mean, mean_given_finish })
    }

    fn finish_in_words(&self) -> Said {
        match self.finish.clone()?.tiny.get() {
            Some(digits) => Ok(digits.clone()),
            None => self.finish.percent(),
        }
    }
}
