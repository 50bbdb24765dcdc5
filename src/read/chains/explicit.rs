//! The explicit `.tra` files of PRISM and of Storm, for discrete-time chains.
//!
//! A PRISM file begins with the numbers of states and of transitions, and a Storm file with the word `dtmc`. In both,
//! each further line is `from to probability`, and states are numbered from 0. A PRISM line may add an action, or give
//! a whole row as `from probability:to probability:to`.

use super::steps::Steps;
use crate::chain::Names;
use crate::error::{Error, Result, listed};
use crate::number::excerpt;
use crate::read::numbers::is_number;
use crate::read::source::{Stream, for_each_line};
use crate::read::text::unreadable;

/// The other kinds of model, by the names that both tools give them.
const OTHER_MODELS: [(&str, &str); 9] = [
    ("ctmc", "a continuous-time Markov chain (CTMC)"),
    ("mdp", "a Markov decision process (MDP)"),
    ("ctmdp", "a continuous-time Markov decision process (CTMDP)"),
    ("pomdp", "a partially observable Markov decision process (POMDP)"),
    ("ma", "a Markov automaton (MA)"),
    ("idtmc", "an interval Markov chain (IDTMC)"),
    ("imdp", "an interval Markov decision process (IMDP)"),
    ("smg", "a stochastic game (SMG)"),
    ("lts", "a labelled transition system (LTS)"),
];
const PRISM_TITLE: &str = "# Transitions (";

#[derive(Clone, Copy)]
enum Header {
    Prism { states: usize, transitions: usize, line: usize },
    Storm,
}

/// Whether a text begins as an explicit file does.
pub fn begins(head: &str) -> bool {
    if head.starts_with(PRISM_TITLE) {
        return true;
    }
    let lines = head.lines().map(|line| line.split_whitespace().collect::<Vec<&str>>());
    let mut lines = lines.filter(|fields| !fields.is_empty());
    let (Some(first), Some(second)) = (lines.next(), lines.next()) else { return false };
    let is_first_step = matches!(second[..], ["0", to, _, ..] if index(to).is_ok());
    match first[..] {
        [word] => {
            (word.eq_ignore_ascii_case("dtmc") && is_first_step) || other_model(word).is_some()
        }
        [states, transitions] => {
            let counts = index(states).ok().zip(index(transitions).ok());
            is_first_step
                && counts.is_some_and(|(states, transitions)| (1..=transitions).contains(&states))
        }
        _ => false,
    }
}

pub fn read(stream: Stream, steps: &mut Steps) -> Result<Names<String>> {
    steps.may_be_rates = true;
    steps.has_named_ends = true;
    let mut file = File { header: None, transitions: 0, states: 0, steps };
    for_each_line(stream, |number, line| file.read_line(number, line))?;
    let states = match file.header {
        None => return Err(unreadable!("the file is empty")),
        Some(Header::Prism { transitions, line, .. }) if transitions != file.transitions => {
            let fault = unreadable!(
                "this line promises {transitions} transitions, but the file has {}",
                file.transitions
            );
            return Err(fault.on_line(line));
        }
        Some(Header::Prism { states, .. }) => states,
        Some(Header::Storm) => file.states,
    };
    let names = steps.numbered_states(0, states)?;

    let deadlocks: Vec<usize> =
        (0..states).filter(|&state| steps.row_line(state).is_none()).collect();
    if !deadlocks.is_empty() {
        steps.remarks.assume(
            [],
            format!(
                "treated these states as absorbing, since no transition leaves them: {}",
                listed(&deadlocks)
            ),
        )?;
    }
    Ok(names)
}

struct File<'a> {
    header: Option<Header>,
    transitions: usize,
    /// One more than the highest state so far.
    states: usize,
    steps: &'a mut Steps,
}

impl File<'_> {
    fn read_line(&mut self, number: usize, line: &str) -> Result<()> {
        if let Some(model) = line.strip_prefix(PRISM_TITLE) {
            self.steps.may_be_rates = false;
            return check_model(model.trim_end_matches(')'));
        }
        if line.starts_with('#') {
            return Ok(());
        }
        let Some(header) = self.header else {
            self.header = Some(read_header(number, line)?);
            self.steps.may_be_rates &= !matches!(self.header, Some(Header::Storm));
            return Ok(());
        };

        let mut fields = line.split_ascii_whitespace();
        let is_prism = matches!(header, Header::Prism { .. });
        let is_action = |field: &str| is_prism && !is_number(field);
        let first_fields: [Option<&str>; 5] = std::array::from_fn(|_| fields.next());
        match first_fields {
            [Some(from), Some(entry), ..] if is_prism && entry.contains(':') => {
                for entry in line.split_ascii_whitespace().skip(1) {
                    let (chance, to) = entry.split_once(':').ok_or_else(|| no_transition(line))?;
                    self.push(from, to, chance, number)?;
                }
                Ok(())
            }
            [_, _, Some(chance), ..] if chance.starts_with('[') => check_model("idtmc"),
            [Some(from), Some(to), Some(chance), action, None] if action.is_none_or(is_action) => {
                self.steps.has_action_labels |= action.is_some();
                self.push(from, to, chance, number)
            }
            _ => Err(no_transition(line)),
        }
    }

    fn push(&mut self, from: &str, to: &str, chance: &str, line: usize) -> Result<()> {
        let from = index(from)?;
        let to = index(to)?;
        self.states = self.states.max(from.max(to) + 1);
        if let Some(Header::Prism { states, .. }) = self.header
            && self.states > states
        {
            return Err(unreadable!(
                "state {} is past the {states} states, from 0, that the file declares",
                from.max(to)
            ));
        }
        self.transitions += 1;
        self.steps.push(from, to, chance, line)
    }
}

fn read_header(number: usize, line: &str) -> Result<Header> {
    let fields: Vec<&str> = line.split_ascii_whitespace().take(5).collect();
    let counts: Result<Vec<usize>> = fields.iter().map(|field| index(field)).collect();
    match (&fields[..], counts.as_deref()) {
        (_, Ok(&[states, transitions])) => {
            return Ok(Header::Prism { states, transitions, line: number });
        }
        (_, Ok(&[states, _, _])) if states > 0 => check_model("mdp")?,
        (_, Ok(&[states, _, _, _])) if states > 0 => check_model("pomdp")?,
        ([word], Err(_)) => return check_model(word).map(|()| Header::Storm),
        _ => {}
    }
    Err(unreadable!(
        "expected `dtmc`, or the numbers of states and transitions, not `{}`",
        excerpt(line)
    ))
}

fn other_model(word: &str) -> Option<&'static str> {
    OTHER_MODELS.iter().find(|(name, _)| word.eq_ignore_ascii_case(name)).map(|&(_, model)| model)
}

pub fn check_model(word: &str) -> Result<()> {
    if word.eq_ignore_ascii_case("dtmc") {
        return Ok(());
    }
    Err(match other_model(word) {
        Some(model) if word.eq_ignore_ascii_case("mdp") => {
            unreadable!(
                "this is {model}, which can be read only from a DRN file or from a table of actions"
            )
        }
        Some(model) => {
            unreadable!("this is {model}; only a discrete-time Markov chain (DTMC) can be read")
        }
        None => Error::Unknown { what: "kind of model", found: excerpt(word), expected: "dtmc" },
    })
}

/// Parses the number of a state, or a count.
pub fn index(field: &str) -> Result<usize> {
    match field.parse::<u32>() {
        Ok(index) => Ok(index as usize),
        Err(_) => Err(unreadable!("`{}` is not the number of a state", excerpt(field))),
    }
}

fn no_transition(line: &str) -> Error {
    unreadable!("expected a transition such as `0 1 0.5`, not `{}`", excerpt(line))
}
