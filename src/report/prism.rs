//! A chain in the PRISM language, which Storm and PRISM both read.

use super::document::GENERATOR;
use super::render::one_line;
use super::request::{Request, Subject};
use crate::error::Result;
use crate::graph::marked;
use crate::number::Fraction;

pub(super) fn export(request: &Request, command: &str) -> Result<String> {
    let (chain, subject) = match &request.subject {
        Subject::Game(game) => (
            request.chain(game)?.renamed(|square| format!("square {square}")),
            format!("{}\nrules: {}", game.board(), game.rules()),
        ),
        Subject::Chain(chain) => {
            (chain.clone(), format!("a chain of {} states", chain.states().len()))
        }
    };
    let (transitions, states) = (chain.transitions(), chain.states());
    let start =
        states.iter().position(|state| std::ptr::eq(state, chain.start())).unwrap_or_default();
    let about = [GENERATOR]
        .into_iter()
        .chain(subject.lines())
        .chain([command, r#"The mean is R{"turns"}=? [F "goal"]."#]);
    let mut lines: Vec<String> = about.map(comment).collect();
    lines.push(format!("dtmc\n\nmodule chain\n  s : [0..{}] init {start};", states.len() - 1));
    for (state, name) in states.iter().enumerate() {
        let updates: Vec<String> = transitions
            .chances(state)
            .map(|(to, chance)| format!("{} : (s'={to})", literal(&chance)))
            .collect();
        lines.push(format!("  [] s={state} -> {}; {}", updates.join(" + "), comment(name)));
    }
    let absorbed: Vec<String> =
        marked(&transitions.absorbing).map(|state| format!("s={state}")).collect();
    let goal = if absorbed.is_empty() { "false".into() } else { absorbed.join(" | ") };
    lines.push(format!(
        "endmodule\n\nlabel \"goal\" = {goal};\n\nrewards \"turns\"\n  !({goal}) : 1;\nendrewards\n"
    ));
    Ok(lines.join("\n"))
}

/// Storm's parser takes only ASCII, even in a comment.
fn comment(text: &str) -> String {
    format!(
        "// {}",
        one_line(text)
            .chars()
            .map(|c| if c.is_ascii() { c.to_string() } else { c.escape_unicode().to_string() })
            .collect::<String>()
    )
}

/// An integer literal must fit PRISM's 32 bits; a decimal one is read exactly at any length.
fn literal(chance: &Fraction) -> String {
    if chance.denom().bits() < 32 {
        chance.to_string()
    } else {
        format!("{}.0/{}.0", chance.numer(), chance.denom())
    }
}
