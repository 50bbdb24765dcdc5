//! Reads a chain from a snippet of code, which has one literal that holds the numbers and may have a list of names.

use super::nested;
use super::steps::Steps;
use crate::error::Result;
use crate::number::excerpt;
use crate::read::code::{Class, Lexer, Statement, bare_value, is_harmless, statement};
use crate::read::numbers::is_number;
use crate::read::prose::{is_among, words, years_of_title};
use crate::read::text::{OnLine, unreadable};
use crate::read::tree::{Node, Value};

/// Whether a text looks like code: some line assigns a list or a call, or begins a list. R's printed indices `[1,]` and
/// `[,1]` do not count as lists.
pub fn begins(head: &str) -> bool {
    let is_code = |line: &str| {
        let line = line.split('#').next().unwrap_or(line).trim();
        let is_r_index =
            line.starts_with("[,") || line.split_once(",]").is_some_and(|(row, _)| row.len() < 9);
        let value = line.split_once("<-").or(line.split_once('=')).map(|(_, value)| value);
        let is_call = line.split_once('(').is_some_and(|(name, rest)| {
            !name.contains([' ', ',', ';', '\t'])
                && (rest.starts_with(['[', '{']) || rest.starts_with("c("))
        });
        (line.starts_with(['[', '{']) && !is_r_index)
            || is_call
            || value.is_some_and(|value| value.contains(['[', '{', '(']))
    };
    head.lines().any(is_code)
}

#[derive(Default)]
struct Snippet<'a> {
    data: Option<Node<'a>>,
    /// The name of the variable that lists the states, and its value.
    states: Option<(&'a str, Node<'a>)>,
    variables: Vec<&'a str>,
}

pub fn read(text: &str, steps: &mut Steps) -> Result<Vec<String>> {
    let mut snippet = Snippet::default();
    let mut lexer = Lexer::new(text, 1);
    while lexer.next.class != Class::End {
        let line = lexer.next.line;
        if lexer.take_class(Class::LineEnd).is_none() {
            snippet.read_statement(&mut lexer, steps).on_line(line)?;
        }
    }
    let mut data = snippet
        .data
        .ok_or_else(|| unreadable!("found no list of rows, such as [[0.5, 0.5], [0, 1]]"))?;
    let Some((name, states)) = snippet.states else { return nested::read(&data, None, steps) };
    // R's `dimnames` may refer to the list by its name.
    if let Value::Map(entries) = &mut data.value {
        for entry in entries.iter_mut().filter(|entry| entry.node.scalar() == Ok(name)) {
            entry.node = states.clone();
        }
    }
    nested::read(&data, Some(&states), steps)
}

impl<'a> Snippet<'a> {
    fn read_statement(&mut self, lexer: &mut Lexer<'a>, steps: &mut Steps) -> Result<()> {
        let mut trial = lexer.clone();
        let mut found = statement(&mut trial);
        // A call on its own is read as a value, because numpy prints a matrix as `array([[…]])`.
        if matches!(found, Ok(Some(Statement::Call { .. }))) {
            trial = lexer.clone();
            found =
                bare_value(&mut trial).map(|value| Some(Statement::Binding { name: "", value }));
        }
        let fault = match found {
            Ok(Some(Statement::Binding { name, value }))
                if value.scalar().is_err() && value.has(|_| true) =>
            {
                *lexer = trial;
                return self.bind(name, value);
            }
            found => found.err(),
        };

        let text = lexer.line_text();
        let line = lexer.next.line;
        let tokens = lexer.rest_of_line();
        let code: Vec<&str> = tokens.iter().map(|token| token.text).collect();
        let has_no_number = years_of_title(text).or(years_of_title(&code.join(" "))).is_some();
        if has_no_number && is_harmless(&tokens, |word| self.variables.contains(&word)) {
            return if text.contains(char::is_alphanumeric) {
                steps.remarks.skip(line, text)
            } else {
                Ok(())
            };
        }
        let mentions_data = code.iter().any(|word| self.variables.contains(word));
        Err(fault.filter(|_| !mentions_data).unwrap_or_else(|| {
            unreadable!(
                "`{}` could change the matrix, and code is never run; keep only the literal, such as P = [[0.5, 0.5], [0, 1]]",
                excerpt(text)
            )
        }))
    }

    fn bind(&mut self, name: &'a str, value: Node<'a>) -> Result<()> {
        const STATES: &str = "state name label";
        let is_flat =
            value.list().is_ok_and(|items| items.iter().all(|item| item.scalar().is_ok()));
        let names_states = words(name).iter().any(|word| is_among(word, STATES));
        let earlier = if is_flat && (names_states || !value.has(is_number)) {
            self.states.replace((name, value)).map(|(_, earlier)| earlier)
        } else {
            self.data.replace(value)
        };
        self.variables.push(name);
        match earlier {
            None => Ok(()),
            Some(earlier) => Err(unreadable!(
                "this is a second list, after that on line {}; keep only the matrix and the names of its states",
                earlier.line
            )),
        }
    }
}
