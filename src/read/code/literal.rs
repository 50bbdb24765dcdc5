//! Parses literal data into a tree: numbers, strings, brackets, and the constructors that only hold data.

use std::borrow::Cow;

use super::lexer::{Class, Lexer};
use crate::error::{Error, Result};
use crate::number::excerpt;
use crate::read::prose::{is_among, words};
use crate::read::text::{OnLine, unreadable};
use crate::read::tree::{Entry, Node, Value, check_depth};

/// A constructor is taken to be a plain container if every word of its name is in this list.
const CONTAINERS: &str = "c rbind list dict dictionary tuple array asarray matrix tensor vec vector map \
    hash tree b linked ordered immutable mutable of from as entry entries pair make object freeze \
    np numpy sp sympy torch std int";
/// Names of types. They are accepted only before braces, as in `new double[][] {…}`.
const TYPES: &str = "integer long double float float32 float64 string";
const FRACTIONS: &str = "fraction rational f";
const JUMPS: &str = "snake chute ladder jump";
const KEY_MARKS: [&str; 5] = [":", "=>", "=", "->", "to"];

/// The items between a pair of brackets.
#[derive(Default)]
struct Items<'a> {
    /// The rows that a semicolon or a line break has completed, as in a MATLAB matrix.
    rows: Vec<Node<'a>>,
    values: Vec<Node<'a>>,
    entries: Vec<Entry<'a>>,
}

impl<'a> Items<'a> {
    fn end_row(&mut self) {
        if let Some(line) = self.values.first().map(|first| first.line) {
            self.rows.push(Node { line, value: Value::List(std::mem::take(&mut self.values)) });
        }
    }

    fn into_value(mut self) -> Result<Value<'a>> {
        if !self.rows.is_empty() {
            self.end_row();
            self.values = self.rows;
        }
        match (self.entries.first(), self.values.is_empty()) {
            (None, _) => Ok(Value::List(self.values)),
            (Some(_), true) => Ok(Value::Map(self.entries)),
            (Some(entry), false) => Err(not_literal(&entry.key).on_line(entry.node.line)),
        }
    }

    /// Removes and returns the named argument `name`, if there is one.
    fn named(&mut self, name: &str) -> Option<Node<'a>> {
        let place = self.entries.iter().position(|entry| entry.key == name)?;
        Some(self.entries.remove(place).node)
    }
}

fn not_literal(text: &str) -> Error {
    unreadable!(
        "`{}` is not literal data, and code is never run; write the values out, in lists or maps such as [[1, 2], [3, 4]]",
        excerpt(text)
    )
}

fn unexpected(lexer: &Lexer) -> Error {
    if lexer.next.class == Class::End {
        return unreadable!("the text ends where a value or a closing bracket should follow");
    }
    not_literal(lexer.line_text()).on_line(lexer.next.line)
}

pub(super) fn value<'a>(lexer: &mut Lexer<'a>, depth: usize) -> Result<Node<'a>> {
    let line = lexer.next.line;
    check_depth(depth).on_line(line)?;
    let value = match lexer.next.class {
        Class::Text => Ok(Value::Scalar(lexer.advance().text.into())),
        Class::Word => constructed(lexer, depth),
        _ if lexer.next.is("[") && begins_slice_type(lexer.clone()) => constructed(lexer, depth),
        _ => match closer(lexer) {
            Some(closer) => items(lexer, closer, depth)?.into_value(),
            None => number(lexer).map(Value::Scalar),
        },
    };
    Ok(Node { line, value: value.on_line(line)? })
}

/// Parses the comma-separated values up to the end of the line. Returns a list, unless there is only one value.
pub fn items_of_line<'a>(lexer: &mut Lexer<'a>) -> Result<Node<'a>> {
    let line = lexer.next.line;
    let mut values = vec![value(lexer, 0)?];
    while lexer.take(",") && !lexer.next.ends_line() {
        values.push(value(lexer, 0)?);
    }
    Ok(if values.len() == 1 { values.remove(0) } else { Node { line, value: Value::List(values) } })
}

/// Consumes an opening bracket, if one is next, and returns the matching closing bracket.
fn closer(lexer: &mut Lexer) -> Option<&'static str> {
    [["[", "]"], ["{", "}"], ["(", ")"]]
        .into_iter()
        .find(|[open, _]| lexer.take(open))
        .map(|[_, close]| close)
}

fn number<'a>(lexer: &mut Lexer<'a>) -> Result<Cow<'a, str>> {
    let is_negative = lexer.take("-");
    if lexer.next.class != Class::Number || (is_negative && !lexer.next.gap.is_empty()) {
        return Err(unexpected(lexer));
    }
    let mut number = Cow::from(lexer.advance().text);
    if is_negative {
        number = format!("-{number}").into();
    }
    if lexer.take("/") {
        let denominator = lexer.take_class(Class::Number).ok_or_else(|| unexpected(lexer))?;
        number = format!("{number}/{denominator}").into();
    }
    Ok(number)
}

fn items<'a>(lexer: &mut Lexer<'a>, closer: &str, depth: usize) -> Result<Items<'a>> {
    let mut items = Items::default();
    let mut is_separated = true;
    loop {
        let is_new_line = lexer.skip_line_ends();
        if lexer.take(closer) {
            return Ok(items);
        } else if !is_separated && lexer.take(",") {
            is_separated = true;
            continue;
        } else if closer == "]" && lexer.take(";") {
            items.end_row();
            is_separated = true;
            continue;
        } else if lexer.take("...") {
            is_separated = lexer.skip_line_ends();
            if is_separated {
                continue;
            }
            return Err(not_literal("...").on_line(lexer.next.line));
        }
        // Inside square brackets a space may replace a comma, as in MATLAB and in numpy's output.
        let is_spaced = closer == "]" && (is_new_line || !lexer.next.gap.is_empty());
        if !is_separated && (!is_spaced || lexer.next.class == Class::Word) {
            return Err(unexpected(lexer));
        }
        if !is_separated
            && is_new_line
            && depth == 0
            && lexer.next.class != Class::Text
            && !lexer.next.is("[")
        {
            items.end_row();
        }
        item(lexer, &mut items, depth)?;
        is_separated = false;
    }
}

fn item<'a>(lexer: &mut Lexer<'a>, items: &mut Items<'a>, depth: usize) -> Result<()> {
    let first = value(lexer, depth + 1)?;
    if lexer.next.is(",") || !lexer.take_any(&KEY_MARKS) {
        items.values.push(first);
        return Ok(());
    }
    // Lua, C and C# put a key in square brackets.
    let key = match &first.value {
        Value::List(inner) if inner.len() == 1 => inner[0].scalar()?,
        _ => first.scalar()?,
    };
    lexer.skip_line_ends();
    items.entries.push(Entry { key: key.to_owned().into(), node: value(lexer, depth + 1)? });
    Ok(())
}

/// Whether a Go slice type begins here, as in `[][]int{…}`.
fn begins_slice_type(mut lexer: Lexer) -> bool {
    lexer.take("[") && lexer.take("]") && (lexer.next.is("[") || lexer.next.class == Class::Word)
}

/// Consumes a name such as `new HashMap<Integer, Integer>` or `map[int]int`, and returns the words outside its
/// brackets.
pub(super) fn path(lexer: &mut Lexer) -> String {
    const MOST_TOKENS: usize = 40;
    let mut path = String::new();
    let mut depth = 0_usize;
    let mut wants_word = true;
    lexer.take("new");
    for _ in 0..MOST_TOKENS {
        let token = lexer.next;
        match (token.class, token.text) {
            _ if depth > 0 && opens_reversed_tuple(lexer) => break,
            (Class::Word, _) | (Class::Symbol, "," | "(" | ")") if depth > 0 => {}
            (Class::Word, word) if wants_word && (token.gap.is_empty() || path.is_empty()) => {
                path += word
            }
            (Class::Symbol, "." | "::" | "->") if token.gap.is_empty() && !wants_word => {
                path += "."
            }
            (Class::Symbol, "<" | "[") if token.gap.is_empty() || path.is_empty() => depth += 1,
            (Class::Symbol, ">" | "]") if depth > 0 => {
                depth -= 1;
                path += ".";
            }
            (Class::Symbol, "!") if !wants_word => {
                lexer.advance();
                break;
            }
            _ => break,
        }
        wants_word = token.class != Class::Word;
        lexer.advance();
    }
    if depth > 0 { path + "[" } else { path }
}

/// Whether a C# tuple type begins here whose first element is not the start of a jump, as in `(int To, int From)`.
pub(super) fn opens_reversed_tuple(lexer: &Lexer) -> bool {
    const LATER_ENDS: &str = "to end finish destination target tail top bottom";
    let mut ahead = lexer.clone();
    ahead.take("(")
        && ahead.take_class(Class::Word).is_some()
        && ahead
            .take_class(Class::Word)
            .is_some_and(|name| is_among(&name.to_lowercase(), LATER_ENDS))
}

/// Parses a bare word, or a constructor with its arguments.
fn constructed<'a>(lexer: &mut Lexer<'a>, depth: usize) -> Result<Value<'a>> {
    let is_new = lexer.next.is("new");
    let name = path(lexer);
    if is_new {
        // C# and Java may put the braces of an initializer on the next line.
        lexer.skip_line_ends();
    }
    let has_braces = lexer.next.is("{");
    if !(has_braces || lexer.next.is("(") || lexer.next.is("[")) {
        let is_null = ["null", "none"].contains(&&name.to_lowercase()[..]);
        return if is_null { Ok(Value::Null) } else { Ok(Value::Scalar(name.into())) };
    }
    let words = words(&name);
    let last = words.last().map_or("", String::as_str);
    let is_container =
        |word: &String| is_among(word, CONTAINERS) || (has_braces && is_among(word, TYPES));
    let is_jump = is_among(last, JUMPS) && words.len() == 1;
    let is_fraction = is_among(last, FRACTIONS);
    if name.ends_with('[') || !(is_jump || is_fraction || words.iter().all(is_container)) {
        return Err(not_literal(&name));
    }

    let mut arguments = arguments(lexer, depth)?;
    if is_fraction && arguments.entries.is_empty() && (1..=2).contains(&arguments.values.len()) {
        let parts = arguments.values.iter().map(Node::scalar).collect::<Result<Vec<&str>>>()?;
        return Ok(Value::Scalar(parts.join("/").into()));
    }
    if name == "matrix" {
        return r_matrix(arguments);
    }
    if let Some(dtype) = arguments.named("dtype")
        && !["float", "double", "object"]
            .iter()
            .any(|kind| dtype.scalar().is_ok_and(|text| text.contains(kind)))
    {
        return Err(not_literal("dtype"));
    }
    match (arguments.into_value()?, is_jump) {
        (_, false) if is_fraction => Err(not_literal(&name)),
        (Value::List(mut only), _)
            if only.len() == 1 && only[0].scalar().is_err() && !has_braces =>
        {
            Ok(only.remove(0).value)
        }
        (Value::List(values), _) if name.ends_with("Map.of") => Ok(in_pairs(values)),
        (value, true) => Ok(with_kind(value, last, lexer.next.line)),
        (value, false) => Ok(value),
    }
}

/// Parses the arguments of a constructor. In C#, empty brackets may be followed by the items in braces.
fn arguments<'a>(lexer: &mut Lexer<'a>, depth: usize) -> Result<Items<'a>> {
    let close = closer(lexer).expect("a bracket follows");
    let arguments = items(lexer, close, depth)?;
    let mut further = lexer.clone();
    further.skip_line_ends();
    if arguments.values.is_empty() && arguments.entries.is_empty() && further.take("{") {
        *lexer = further;
        let line = lexer.next.line;
        let value = items(lexer, "}", depth)?.into_value()?;
        return Ok(Items { values: vec![Node { line, value }], ..Items::default() });
    }
    Ok(arguments)
}

/// Groups values into pairs, for Java's `Map.of`, whose arguments alternate between keys and values.
fn in_pairs(values: Vec<Node>) -> Value {
    let pair = |pair: &[_]| Node { value: Value::List(pair.to_vec()), ..Node::clone(&pair[0]) };
    Value::List(values.chunks(2).map(pair).collect())
}

/// Adds the kind of jump to the arguments of a constructor such as `Snake(41, 9)`.
fn with_kind<'a>(mut arguments: Value<'a>, kind: &str, line: usize) -> Value<'a> {
    let node = Node { line, value: Value::Scalar(kind.to_owned().into()) };
    match &mut arguments {
        Value::List(values) => values.push(node),
        Value::Map(entries) => entries.push(Entry { key: "kind".into(), node }),
        Value::Null | Value::Scalar(_) => {}
    }
    arguments
}

/// Converts a call of R's `matrix` into rows. R fills the columns first unless the call has `byrow = TRUE`.
fn r_matrix(mut arguments: Items) -> Result<Value> {
    let by_rows = match arguments.named("byrow") {
        None => false,
        Some(truth) => match truth.scalar()? {
            "TRUE" | "T" => true,
            "FALSE" | "F" => false,
            other => return Err(not_literal(other)),
        },
    };
    let names = arguments.named("dimnames");
    let mut sizes: Vec<Node> =
        ["data", "nrow", "ncol"].iter().filter_map(|name| arguments.named(name)).collect();
    if let Some(other) = arguments.entries.first() {
        return Err(not_literal(&other.key));
    }
    sizes.splice(0..0, arguments.values);
    let misshapen = || {
        unreadable!("write a square matrix like matrix(c(0.5, 0.5, 0, 1), nrow = 2, byrow = TRUE)")
    };
    let (data, sizes) = sizes.split_first().ok_or_else(misshapen)?;
    let cells = data.list()?;
    let size = cells.len().isqrt();
    let fits = |given: &Node| given.whole_number() == Ok(size as u32);
    if size * size != cells.len() || !(1..=2).contains(&sizes.len()) || !sizes.iter().all(fits) {
        return Err(misshapen());
    }

    let row = |row: usize| {
        let cell =
            |column: usize| &cells[if by_rows { row * size + column } else { column * size + row }];
        Node { line: cell(0).line, value: Value::List((0..size).map(cell).cloned().collect()) }
    };
    let rows = Value::List((0..size).map(row).collect());
    let Some(names) = names else { return Ok(rows) };
    let [index, columns] = names.list()? else { return Err(misshapen()) };
    let entries = [
        ("index", index.clone()),
        ("columns", columns.clone()),
        ("data", Node { line: data.line, value: rows }),
    ];
    Ok(Value::Map(entries.map(|(key, node)| Entry { key: key.into(), node }).into()))
}
