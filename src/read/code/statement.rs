//! The three kinds of statement that a snippet may contain, and the other lines that may be skipped around them.

use super::lexer::{Class, Lexer, Token};
use super::literal::{items_of_line, opens_reversed_tuple, path, value};
use crate::error::Result;
use crate::number::excerpt;
use crate::read::text::unreadable;
use crate::read::tree::{Node, Value};

pub enum Statement<'a> {
    /// `const name: Type = value`. Data that stands alone has no name.
    Binding { name: &'a str, value: Node<'a> },
    /// `name[key] = value`.
    Assignment { name: &'a str, key: Node<'a>, value: Node<'a> },
    /// `name.add(arguments)`. Several arguments form a list, and a single argument is kept as it is.
    Call { name: String, arguments: Node<'a> },
}

/// Parses a statement. Returns `None` and leaves the lexer unmoved if no statement begins here. Returns an error if one
/// begins but its data is not literal.
pub fn statement<'a>(lexer: &mut Lexer<'a>) -> Result<Option<Statement<'a>>> {
    type Form = for<'a> fn(&mut Lexer<'a>) -> Result<Option<Statement<'a>>>;
    for form in [assignment as Form, binding, call] {
        let mut trial = lexer.clone();
        let Some(statement) = form(&mut trial)? else { continue };
        end_statement(&mut trial)?;
        *lexer = trial;
        return Ok(Some(statement));
    }
    Ok(None)
}

/// Parses a value that is a whole statement, such as `array([…])`, which `statement` would take for a call.
#[cfg(feature = "files")]
pub fn bare_value<'a>(lexer: &mut Lexer<'a>) -> Result<Node<'a>> {
    let value = value(lexer, 0)?;
    end_statement(lexer).map(|()| value)
}

fn end_statement(lexer: &mut Lexer) -> Result<()> {
    if lexer.take_any(&[";", ","]) || lexer.next.ends_line() {
        return Ok(());
    }
    let line = lexer.next.line;
    let rest: String = lexer.rest_of_line().iter().map(|token| token.text).collect();
    let fault = unreadable!(
        "`{}` may change the data before it, and code is never run; write out the values that it gives",
        excerpt(&rest)
    );
    Err(fault.on_line(line))
}

/// Parses the name of a variable. For `this.board` or `$this->board`, the name is `board`.
fn variable<'a>(lexer: &mut Lexer<'a>) -> Option<&'a str> {
    let mut name = lexer.take_class(Class::Word)?;
    while is_own(name) && lexer.take_any(&[".", "->"]) {
        name = lexer.take_class(Class::Word)?;
    }
    Some(name)
}

fn is_own(word: &str) -> bool {
    ["this", "$this", "self"].contains(&word)
}

fn assignment<'a>(lexer: &mut Lexer<'a>) -> Result<Option<Statement<'a>>> {
    let Some(name) = variable(lexer) else { return Ok(None) };
    if !lexer.take("[") || !matches!(lexer.next.class, Class::Number | Class::Text) {
        return Ok(None);
    }
    let key = value(lexer, 0)?;
    if !(lexer.take("]") && lexer.take_any(&["=", "<-"])) {
        return Ok(None);
    }
    Ok(Some(Statement::Assignment { name, key, value: value(lexer, 0)? }))
}

fn binding<'a>(lexer: &mut Lexer<'a>) -> Result<Option<Statement<'a>>> {
    let is_bare = ["[", "{", "("].iter().any(|bracket| lexer.next.is(bracket));
    let name = if is_bare {
        Some("")
    } else if lexer.take("#") && lexer.take("define") {
        lexer.take_class(Class::Word)
    } else {
        declared_name(lexer)
    };
    let Some(name) = name else { return Ok(None) };
    lexer.skip_line_ends();
    let value = if is_bare { items_of_line(lexer)? } else { value(lexer, 0)? };
    Ok(Some(Statement::Binding { name, value }))
}

/// Consumes a declaration up to and including its `=`, and returns the declared name. That is the last word outside
/// brackets and before any colon.
fn declared_name<'a>(lexer: &mut Lexer<'a>) -> Option<&'a str> {
    const MOST_TOKENS: usize = 40;
    const CONTROL: [&str; 6] = ["if", "else", "elif", "for", "while", "case"];
    let mut names: Vec<&str> = Vec::new();
    let mut depth = 0_usize;
    let mut is_type = false;
    let mut is_indexed = false;
    for _ in 0..MOST_TOKENS {
        if depth > 0 && opens_reversed_tuple(lexer) {
            return None;
        }
        let token = lexer.advance();
        match (token.class, token.text) {
            (Class::Word, word) if CONTROL.contains(&word) => return None,
            (Class::Word, word) if depth == 0 && !is_type => {
                names.push(word);
                is_indexed = false;
            }
            // With no type before it, `P[0][1] =` sets an entry.
            (Class::Symbol, "=" | "<-" | ":=" | "=>") if depth == 0 => {
                return names.last().copied().filter(|_| !is_indexed || names.len() > 1);
            }
            (Class::Symbol, "[" | "<") => {
                depth += 1;
                is_indexed |= !is_type;
            }
            (Class::Symbol, "]" | ">") => depth = depth.checked_sub(1)?,
            (Class::Symbol, ":") if depth == 0 => is_type = true,
            (Class::Symbol, "{") if is_type => depth += 1,
            (Class::Symbol, "}") => depth = depth.checked_sub(1)?,
            (Class::Symbol, "." | "->") if names.pop_if(|name| is_own(name)).is_some() => {}
            (Class::Symbol, "::") => {}
            (Class::Word, _) => {}
            (Class::Symbol, "&") if is_type => {}
            (Class::Number | Class::Symbol, _) if depth > 0 => {}
            _ => return None,
        }
    }
    None
}

fn call<'a>(lexer: &mut Lexer<'a>) -> Result<Option<Statement<'a>>> {
    if lexer.next.class != Class::Word {
        return Ok(None);
    }
    let name = path(lexer);
    if !lexer.next.is("(") || !lexer.next.gap.is_empty() {
        return Ok(None);
    }
    let mut arguments = value(lexer, 0)?;
    if let Value::List(only) = &mut arguments.value
        && only.len() == 1
    {
        arguments = only.remove(0);
    }
    Ok(Some(Statement::Call { name, arguments }))
}

/// Whether a line without data can be skipped without changing the meaning of the lines around it. Such a line mentions
/// no variable that holds data, leaves no call or list open, and neither begins nor ends with an operator.
pub fn is_harmless(line: &[Token], is_data: impl Fn(&str) -> bool) -> bool {
    let count = |symbol: &str| line.iter().filter(|token| token.is(symbol)).count();
    let is_among = |token: Option<&Token>, symbols: &str| {
        token.is_some_and(|token| {
            token.class == Class::Symbol && symbols.split(' ').any(|text| token.is(text))
        })
    };
    let has_words = line.iter().any(|token| token.class != Class::Symbol);
    let is_continued = has_words
        && (is_among(line.first(), ". * / + @ ' &") || is_among(line.last(), "= <- \\ + - / @"));
    let switches_code_off =
        line.first().is_some_and(|token| token.is("#")) || (count("if") > 0 && count("false") > 0);
    // A Julia comment ends in `=#`, of which only the first character is a token.
    let ends_comment = matches!(line, [only] if only.is("="));
    count("(") == count(")")
        && !switches_code_off
        && !ends_comment
        && count("[") == count("]")
        && !is_continued
        && !line.iter().any(|token| token.class == Class::Word && is_data(token.text))
}
