//! Numbers as people type them: pairs such as `4 -> 16, 21 -> 3`, and plain lists.

use super::listing::no_partner;
use crate::error::Result;
use crate::read::code::{Class, Lexer};
use crate::read::numbers::whole_number;
use crate::read::text::unreadable;

/// The separator between two numbers.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Joint {
    /// An arrow or the word `to`, which points from the first number to the second.
    Arrow,
    /// A colon or a dash.
    Tie,
    Comma,
    Semicolon,
    /// A tab or a bar.
    Wide,
    Space,
}

/// A sequence of numbers, with the separators between them.
pub struct Run {
    pub numbers: Vec<u32>,
    pub joints: Vec<Joint>,
}

impl Run {
    /// Reads a sequence of numbers. Returns `None` if the next token is not a number.
    pub fn read(lexer: &mut Lexer) -> Result<Option<Self>> {
        let Some(first) = lexer.take_class(Class::Number) else { return Ok(None) };
        let mut run = Self { numbers: vec![whole_number(first)?], joints: Vec::new() };
        loop {
            let mut further = lexer.clone();
            let joint = joint(&mut further);
            let Some(number) = joint.and_then(|_| further.take_class(Class::Number)) else {
                if joint.is_some() && further.next.text == "-" {
                    further.advance();
                    if let Some(number) = further.take_class(Class::Number) {
                        return Err(unreadable!(
                            "-{number} is not a square; write where each jump ends, like 21 -> 3"
                        ));
                    }
                }
                return Ok(Some(run));
            };
            run.numbers.push(whole_number(number)?);
            run.joints.extend(joint);
            *lexer = further;
        }
    }

    /// Whether the numbers form a plain list, such as `7, 14, 21`.
    pub fn is_list(&self) -> bool {
        self.joints.iter().all(|joint| !matches!(joint, Joint::Arrow | Joint::Tie))
    }

    /// Groups the numbers into pairs. The separator between two pairs must not be an arrow, a colon or a dash, and must
    /// differ from the separators within those pairs.
    pub fn pairs(&self) -> Result<&[[u32; 2]]> {
        let is_clear = |joints: &[Joint]| {
            let [within, between, next] = [joints[0], joints[1], joints[2]];
            !matches!(between, Joint::Arrow | Joint::Tie) && between != within && between != next
        };
        match self.numbers.as_chunks() {
            ([], &[lone]) => Err(no_partner(lone)),
            (pairs, []) if self.joints.windows(3).step_by(2).all(is_clear) => Ok(pairs),
            _ => Err(unreadable!(
                "cannot tell how these {} numbers pair up; write them like 4 -> 16, 21 -> 3",
                self.numbers.len()
            )),
        }
    }
}

/// Reads the separator before the next number, if there is one. A minus sign, as in `21 -18`, is not a separator.
fn joint(lexer: &mut Lexer) -> Option<Joint> {
    let token = lexer.next;
    if token.class == Class::Number {
        return Some(if token.gap.contains('\t') { Joint::Wide } else { Joint::Space })
            .filter(|_| !token.gap.is_empty());
    }
    if token.ends_line() {
        return None;
    }
    lexer.advance();
    let is_sign = !token.gap.is_empty() && lexer.next.gap.is_empty();
    Some(match token.text {
        "->" | "-->" | "=>" | "→" => Joint::Arrow,
        ":" => Joint::Tie,
        "-" | "–" if !is_sign => Joint::Tie,
        "," => Joint::Comma,
        ";" => Joint::Semicolon,
        "|" => Joint::Wide,
        _ if token.is("to") => Joint::Arrow,
        _ if token.is("and") => Joint::Comma,
        _ => return None,
    })
}
