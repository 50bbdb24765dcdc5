//! The section `strategy`: the optimal choice on each square, or the optimal action in each state.

use super::rewards::horizon_with_policy;
use crate::budget::Work;
use crate::chain::{Aim, Choices};
use crate::error::Result;
use crate::game::{Die, joined};
use crate::questions::Choice;
use crate::read::Wanted;
use crate::report::declaration::{Declaration, Declarations, Pictures};
use crate::report::pictures::Caption;
use crate::report::pictures::{board, strategy};
use crate::report::recorder::{ONE_SECOND, Recorder};
use crate::report::request::Request;
use crate::report::setting::Setting;
use crate::report::study::{ChainStudy, GameStudy};
use crate::report::table::{Cell, Label, Table};
use crate::report::tree::Node;
use crate::report::value::{Missing, Quote, Said};
use crate::report::words::{counted, with_commas};

const ONE_PLAYER: &[Setting] = &[Setting::Model, Setting::Rules, Setting::Choices, Setting::Start];

pub static SECTION: Declarations = Declarations {
    game: Some(Declaration {
        needs: Some((
            Setting::Choices,
            "a strategy needs a choice of several dice, or a pick among throws",
        )),
        pictures: &[Pictures { names: &["strategy"], reads: ONE_PLAYER, draw }],
        ..Declaration::new(ONE_PLAYER, of_game)
    }),
    chain: Some(Declaration {
        needs: Some((
            Setting::Choices,
            "a strategy needs a table of actions, and what to play for",
        )),
        refuses: &[(&[Setting::Horizon], horizon_with_policy)],
        ..Declaration::new(&[Setting::Model, Setting::Choices], of_chain)
    }),
    decisions: Some(Declaration {
        needs: Some((Setting::Horizon, "the optimal policy was not found")),
        ..Declaration::new(&[Setting::Model, Setting::Choices, Setting::Horizon], within_horizon)
    }),
    ..Declarations::NONE
};

fn of_game(study: &GameStudy, out: &mut Recorder) -> Result<()> {
    let game = study.game();
    let dice: Vec<String> = game.rules().dice().iter().map(Die::to_string).collect();
    let choices = game.strategy_from(&study.seats);
    let choice_node = |(square, choice): &(u32, Choice)| match choice {
        Choice::Die(index) => (*square, Node::data(index)),
        Choice::Faces(faces) => (*square, Node::data(faces)),
    };
    out.put("strategy/choices", || Node::map(choices.iter().map(choice_node)));
    out.data("strategy/dice", &dice);
    let mut table = if out.is_for_people() && dice.len() > 1 {
        by_die(&choices, &dice)
    } else {
        by_square(&choices, &dice)
    };
    if game.rules().streak().is_some() {
        table = table.with_subtitle("for the first roll of a turn");
    }
    out.table(table);

    let best = out.figure("strategy/mean", Work::ALL, study.length()?.mean())?;
    let fixed = out.column(
        "strategy/fixed",
        ONE_SECOND,
        dice.len(),
        game.fixed_means_from(study.first_square()),
    )?;
    out.put("strategy/fixed", || Node::list(fixed.clone()));
    let mut means = Table::new("What choosing is worth", "play", ["mean turns"]);
    means.push("the fastest strategy", [best.clone()]);
    let way = if dice.len() == 1 { "a single throw of" } else { "always" };
    for (die, mean) in dice.iter().zip(&fixed) {
        means.push(format!("{way} {die}"), [mean.clone()]);
    }
    out.table(means);

    out.say(|| {
        let finite = dice.iter().zip(&fixed).filter(|(_, mean)| !matches!(mean, Err(Missing::Infinite)));
        let ranked = finite.map(|(die, mean)| Ok((mean.rank()?, die, mean))).collect::<Said<Vec<_>>>()?;
        let Some((_, die, least)) = ranked.into_iter().min_by(|(a, ..), (b, ..)| a.cmp(b)) else {
            return Ok("Only a player who chooses is sure to finish.".into());
        };
        let without = if dice.len() > 1 { format!("the best single die, {die}") } else { "a single throw".into() };
        let saved = (least.figure()? - best.figure()?).decimal(1)?;
        Ok(format!("The fastest strategy, which all players follow, saves {saved} turns on average against {without}."))
    })
}

fn by_square(choices: &[(u32, Choice)], dice: &[String]) -> Table {
    let heading = if dice.len() == 1 { "faces, from the best down" } else { "die" };
    let mut table = Table::new("The fastest strategy", "square", [heading]);
    for (square, choice) in choices {
        let words = match choice {
            Choice::Die(index) => dice[*index].clone(),
            Choice::Faces(faces) => joined(faces, ", "),
        };
        table.push(square, [Cell::words(words)]);
    }
    table
}

fn by_die(choices: &[(u32, Choice)], dice: &[String]) -> Table {
    let mut table = Table::new("The fastest strategy", "die", ["squares"]);
    for (index, die) in dice.iter().enumerate() {
        let own = choices.iter().filter(|(_, choice)| *choice == Choice::Die(index));
        let squares: Vec<u32> = own.map(|&(square, _)| square).collect();
        table.push(die, [Cell::words(in_runs(&squares))]);
    }
    table
}

/// Lists squares with consecutive ones as a range, such as `0, 2, 5 to 9`.
fn in_runs(squares: &[u32]) -> String {
    let run = |run: &[u32]| match run {
        [first, _, .., last] => format!("{first} to {last}"),
        _ => with_commas(run),
    };
    match squares {
        [] => "none".into(),
        _ => with_commas(squares.chunk_by(|&square, &next| square + 1 == next).map(run)),
    }
}

fn draw(study: &GameStudy, request: &Request, caption: &Caption) -> Result<Vec<String>> {
    let game = study.game();
    board::check_size(game.board(), &request.budget)?;
    Ok(vec![strategy::draw(caption, game, &game.strategy_from(&study.seats))])
}

fn of_chain(_: &ChainStudy, out: &mut Recorder) -> Result<()> {
    let request = out.request;
    let policy = request.policy.as_ref().expect("the section declares that it needs choices");
    let choices: Vec<(&String, &String)> =
        policy.iter().map(|(state, action)| (state, action)).collect();
    record_actions(&choices, Label::with_key("The optimal policy", "The best strategy"), out);
    let name = match request.reader.aim {
        Some(Wanted::Aim(Aim::Fastest))
            if request.problem.is_none() || request.discount.is_none() =>
        {
            "The fastest policy that surely arrives"
        }
        Some(Wanted::Aim(Aim::Likeliest)) => "The policy that is likeliest to arrive",
        _ => "The optimal policy",
    };
    out.say(|| {
        Ok(format!(
            "{name} {}, and every figure here is for that policy.",
            at_start(&choices, request)?
        ))
    })
}

fn within_horizon(_: &Choices<String, String>, out: &mut Recorder) -> Result<()> {
    let request = out.request;
    let steps = request.horizon.expect("the section declares that it needs a horizon");
    let optimum = request.optimum()?;
    let choices = optimum.choices_with(steps)?;
    record_actions(&choices, "The optimal first action".into(), out);
    out.say(|| {
        let later =
            if steps > 1 { " Its later actions may depend on the steps that remain." } else { "" };
        Ok(format!(
            "With {} to go, the optimal policy {}.{later}",
            counted(steps, "step"),
            at_start(&choices, request)?
        ))
    })
}

fn record_actions(choices: &[(&String, &String)], title: Label, out: &mut Recorder) {
    out.put("strategy/choices", || {
        Node::map(choices.iter().map(|(state, action)| (state, Cell::words(action))))
    });
    let mut table = Table::new(title, "state", ["action"]);
    choices.iter().for_each(|(state, action)| table.push(state, [Cell::words(action)]));
    out.table(table);
}

/// Says what a policy does in the start state.
fn at_start(choices: &[(&String, &String)], request: &Request) -> Said {
    let Some(start) = request.subject.start() else { return Ok("is in the table below".into()) };
    let (state, action) =
        choices.iter().find(|(state, _)| **state == start).ok_or(Missing::Undefined)?;
    Ok(format!("takes the action {action} in state {state}"))
}
