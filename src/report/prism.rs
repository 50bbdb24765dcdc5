//! A chain in the PRISM language, which Storm and PRISM both read.

use super::GENERATOR;
use super::request::Request;
use super::setting::Setting;
use super::study::GameStudy;
use crate::chain::Chain;
use crate::error::Result;
use crate::graph::marked;
use crate::number::{Fraction, printable};

/// The settings that an export depends on, besides the model and the rules.
pub const READS: [Setting; 3] = [Setting::Meet, Setting::Players, Setting::Start];

/// Exports one player's chain or, if the players interact, the joint chain of all players.
pub fn of_game(study: &GameStudy, request: &Request, command: Option<&str>) -> Result<String> {
    let game = study.game();
    let subject = format!("{}\nrules: {}{}", game.board(), game.rules(), remarks(request));
    let Some(joint) = study.joint_chain()? else {
        return Ok(model(
            &study.chain()?.renamed(|place| format!("square {place}")),
            &subject,
            command,
        ));
    };
    let subject = subject + "\nThis is the joint chain of all players, with a step for each turn.";
    let mut text = model(&joint.chain, &subject, command);
    for (seat, state) in (1..).zip(joint.wins) {
        let has_won = state.map_or("false".into(), |state| format!("s={state}"));
        text += &format!("\nlabel \"seat{seat}\" = {has_won};\n");
    }
    Ok(text)
}

pub fn of_chain(chain: &Chain<String>, request: &Request, command: Option<&str>) -> String {
    model(
        chain,
        &format!("a chain of {} states{}", chain.states().len(), remarks(request)),
        command,
    )
}

fn remarks(request: &Request) -> String {
    request.remarks.iter().map(|remark| format!("\n{remark}")).collect()
}

fn model(chain: &Chain<String>, subject: &str, command: Option<&str>) -> String {
    let mut lines = vec![comment(GENERATOR)];
    lines.extend(subject.lines().map(comment));
    lines.extend(command.map(comment));
    lines.push(comment(r#"The mean is R{"turns"}=? [F "goal"]."#));

    lines.push(comment("For the fraction, or if a number here has over 308 digits, run PRISM with -exact or Storm with --exact."));

    let states = chain.states();
    let process = chain.process();
    // PRISM has no start distribution, so an extra state leads to it, and earns no reward.
    let entrance = process.start.state().is_none().then_some(states.len());
    let first = entrance.unwrap_or(process.start.first());
    // PRISM refuses a range of one value.
    let last = entrance.unwrap_or(states.len() - 1).max(1);
    lines.push(format!("dtmc\n\nmodule chain\n  s : [0..{last}] init {first};"));
    let updates = |transitions: &mut dyn Iterator<Item = (usize, Fraction)>| {
        let updates = transitions.map(|(to, chance)| format!("{} : (s'={to})", literal(&chance)));
        updates.collect::<Vec<String>>().join(" + ")
    };
    if let Some(state) = entrance {
        let remark = comment("the start distribution, which adds one step to a bounded property");
        lines.push(format!(
            "  [] s={state} -> {}; {remark}",
            updates(&mut process.start.probabilities())
        ));
    }
    for (state, name) in states.iter().enumerate() {
        let updates = updates(&mut process.transitions.chances(state));
        lines.push(format!("  [] s={state} -> {updates}; {}", comment(name)));
    }
    lines.push("endmodule\n".into());

    let absorbing: Vec<usize> = marked(&process.transitions.absorbing).collect();
    let runs: Vec<&[usize]> = absorbing.chunk_by(|&a, &b| a + 1 == b).collect();
    let goal = any_of(&runs);
    lines.push(format!("label \"goal\" = {goal};\n"));
    let has_entered = entrance.map_or(String::new(), |state| format!(" & s!={state}"));
    lines.push(format!("rewards \"turns\"\n  !({goal}){has_entered} : 1;\nendrewards\n"));
    lines.join("\n")
}

/// The PRISM condition that the state is in one of these runs of consecutive states. It is written as a balanced tree,
/// since PRISM parses a long list by recursion.
fn any_of(runs: &[&[usize]]) -> String {
    match runs {
        [] | [[]] => "false".into(),
        [[state]] => format!("s={state}"),
        [[first, .., last]] => format!("s>={first} & s<={last}"),
        _ => {
            let (earlier, later) = runs.split_at(runs.len() / 2);
            format!("({}) | ({})", any_of(earlier), any_of(later))
        }
    }
}

/// A comment line with every non-ASCII character escaped, since Storm's parser takes only ASCII, even in a comment.
fn comment(text: &str) -> String {
    let mut comment = String::from("// ");
    for letter in printable(text).chars() {
        if letter.is_ascii() {
            comment.push(letter);
        } else {
            comment.extend(letter.escape_unicode());
        }
    }
    comment
}

/// A probability as a PRISM expression. An integer literal must fit in 32 bits, so longer numbers are written as
/// decimal literals, which are read exactly at any length.
fn literal(chance: &Fraction) -> String {
    if chance.denom().bits() < 32 {
        chance.to_string()
    } else {
        format!("{}.0/{}.0", chance.numer(), chance.denom())
    }
}
