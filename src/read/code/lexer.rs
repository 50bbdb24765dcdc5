//! Cuts a text into tokens, and drops its comments.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    /// An unsigned number.
    Number,
    Word,
    /// The text between quotation marks.
    Text,
    Symbol,
    /// The end of a line. If the line has a `#` comment, that comment is the token's text.
    LineEnd,
    End,
}

#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    pub class: Class,
    pub text: &'a str,
    pub line: usize,
    /// The spaces and comments before the token.
    pub gap: &'a str,
}

impl Token<'_> {
    /// Whether the token is this symbol, or this word in any letter case.
    #[inline]
    pub fn is(&self, text: &str) -> bool {
        matches!(self.class, Class::Symbol | Class::Word) && self.text.eq_ignore_ascii_case(text)
    }

    pub fn ends_line(&self) -> bool {
        matches!(self.class, Class::LineEnd | Class::End)
    }
}

const LONG_SYMBOLS: [&str; 7] = ["-->", "...", "->", "=>", "<-", ":=", "::"];
const BLOCK_COMMENTS: [[&str; 2]; 2] = [["/*", "*/"], ["<!--", "-->"]];
const DOCSTRINGS: [[&str; 2]; 2] = [[r#"""""#; 2], ["'''"; 2]];
/// The block comments of MATLAB, Octave, Julia, Ruby, Lua, Haskell and PowerShell. The opening mark must be on a line
/// of its own.
const LINE_BLOCKS: [[&str; 2]; 7] = [
    ["%{", "%}"],
    ["#{", "#}"],
    ["#=", "=#"],
    ["=begin", "=end"],
    ["--[[", "]]"],
    ["{-", "-}"],
    ["<#", "#>"],
];
const LINE_ENDS: [char; 2] = ['\n', '\r'];

/// A position in a text. To backtrack, a parser tries a form on a clone, and keeps the clone only if the form fits.
#[derive(Clone)]
pub struct Lexer<'a> {
    /// The token that [`advance`](Self::advance) will give.
    pub next: Token<'a>,
    /// The text after the `next` token.
    rest: &'a str,
    /// The text from the beginning of the line of the `next` token.
    from_line: &'a str,
    line: usize,
}

impl<'a> Lexer<'a> {
    pub fn new(text: &'a str, line: usize) -> Self {
        let rest = text.trim_start_matches('\u{feff}');
        let next = Token { class: Class::LineEnd, text: "", line, gap: "" };
        let mut lexer = Self { next, rest, from_line: rest, line };
        lexer.advance();
        lexer
    }

    pub fn advance(&mut self) -> Token<'a> {
        let token = self.next;
        if token.class == Class::LineEnd {
            self.from_line = self.rest;
        }
        self.next = self.token_after(token);
        token
    }

    /// Consumes the next token if it is this symbol or word, and returns whether it was.
    #[inline]
    pub fn take(&mut self, text: &str) -> bool {
        let is_next = self.next.is(text);
        if is_next {
            self.advance();
        }
        is_next
    }

    pub fn take_any(&mut self, texts: &[&str]) -> bool {
        texts.iter().any(|text| self.take(text))
    }

    /// Consumes the next token and returns its text, if it has this class.
    pub fn take_class(&mut self, class: Class) -> Option<&'a str> {
        (self.next.class == class).then(|| self.advance().text)
    }

    /// Consumes consecutive line ends, and returns whether there were any.
    pub fn skip_line_ends(&mut self) -> bool {
        let is_line_end = self.next.class == Class::LineEnd;
        while self.take_class(Class::LineEnd).is_some() {}
        is_line_end
    }

    /// Consumes and returns the tokens up to, but not including, the end of the line.
    pub fn rest_of_line(&mut self) -> Vec<Token<'a>> {
        std::iter::from_fn(|| (!self.next.ends_line()).then(|| self.advance())).collect()
    }

    /// The whole line of the next token, for a message.
    pub fn line_text(&self) -> &'a str {
        self.from_line.split(LINE_ENDS).next().unwrap_or("").trim()
    }

    fn token_after(&mut self, previous: Token) -> Token<'a> {
        let before_gap = self.rest;
        let comment = self.skip_gap(previous);
        let gap = &before_gap[..before_gap.len() - self.rest.len()];
        let line = self.line;
        let (class, text) = match self.rest.chars().next() {
            None => (Class::End, comment),
            Some('\n' | '\r') => {
                self.cut(if self.rest.starts_with("\r\n") { 2 } else { 1 });
                self.line += 1;
                (Class::LineEnd, comment)
            }
            Some(first) => self.item(first, gap.is_empty() && [")", "]"].contains(&previous.text)),
        };
        Token { class, text, line, gap }
    }

    /// Skips spaces and comments. Returns the text of a `#` comment if there is one, and otherwise an empty string.
    fn skip_gap(&mut self, previous: Token) -> &'a str {
        let is_first = previous.class == Class::LineEnd;
        loop {
            self.cut_while(|letter| letter.is_whitespace() && !LINE_ENDS.contains(&letter));
            if is_first && let Some(length) = line_block_length(self.rest) {
                self.skip_comment(length);
                continue;
            }
            if !self.rest.starts_with(['#', '/', '%', '-', '<', '"', '\'']) {
                return "";
            }
            // `%` and `--` begin a comment only where they cannot be operators.
            let is_no_operator =
                is_first || [",", ";", "[", "{"].iter().any(|text| previous.is(text));
            let is_line_comment = (self.rest.starts_with("//")
                && !is_floor_division(previous, self.rest))
                || (self.rest.starts_with('#') && !is_directive(self.rest))
                || (is_no_operator && (self.rest.starts_with('%') || self.rest.starts_with("-- ")));
            if is_line_comment {
                let comment = self.cut_while(|letter| !LINE_ENDS.contains(&letter));
                return comment.strip_prefix('#').unwrap_or("");
            }
            let mut marks = BLOCK_COMMENTS.iter().chain(DOCSTRINGS.iter().filter(|_| is_first));
            let Some([open, close]) = marks.find(|[open, _]| self.rest.starts_with(open)) else {
                return "";
            };
            let Some(length) = self.rest[open.len()..].find(close) else { return "" };
            self.skip_comment(open.len() + length + close.len());
        }
    }

    fn skip_comment(&mut self, length: usize) {
        let comment = self.cut(length);
        self.line += comment.matches(LINE_ENDS).count() - comment.matches("\r\n").count();
    }

    /// Reads a number, a word, a string or a symbol. An apostrophe right after a bracket is MATLAB's transpose, and
    /// does not open a string.
    fn item(&mut self, first: char, follows_bracket: bool) -> (Class, &'a str) {
        let is_word = |letter: char| letter.is_alphanumeric() || "_$'’".contains(letter);
        let length = number_length(self.rest.as_bytes());
        if length > 0 {
            // The suffix of a float or a long integer is not part of the number.
            let after =
                self.rest[length..].strip_prefix(['f', 'F', 'L']).unwrap_or(&self.rest[length..]);
            if after.starts_with(is_word) {
                return (Class::Word, self.cut_while(|letter| is_word(letter) || letter == '.'));
            }
            let number = self.cut(length);
            self.rest = after;
            return (Class::Number, number);
        }
        if "\"'".contains(first)
            && !follows_bracket
            && let Some(length) = self.rest[1..].find([first, '\n', '\r'])
            && self.rest[1 + length..].starts_with(first)
        {
            return (Class::Text, &self.cut(length + 2)[1..=length]);
        }
        if first != '\'' && is_word(first) {
            return (Class::Word, self.cut_while(is_word));
        }
        // A comment that is never closed is one symbol, which fits no form.
        if BLOCK_COMMENTS.iter().any(|[open, _]| self.rest.starts_with(open)) {
            return (Class::Symbol, self.cut(self.rest.len()));
        }
        let long = LONG_SYMBOLS.iter().find(|symbol| self.rest.starts_with(**symbol));
        (Class::Symbol, self.cut(long.map_or(first.len_utf8(), |symbol| symbol.len())))
    }

    fn cut(&mut self, length: usize) -> &'a str {
        let (head, rest) = self.rest.split_at(length);
        self.rest = rest;
        head
    }

    fn cut_while(&mut self, belongs: impl Fn(char) -> bool) -> &'a str {
        self.cut(self.rest.find(|letter| !belongs(letter)).unwrap_or(self.rest.len()))
    }
}

/// The length of the block comment at the start of a text, if it is one of the [`LINE_BLOCKS`]. Blocks nest, and one
/// that is never closed runs to the end.
fn line_block_length(text: &str) -> Option<usize> {
    let [open, close] = LINE_BLOCKS.into_iter().find(|[open, _]| text.starts_with(open))?;
    let mut depth = 0;
    let mut length = 0;
    for line in text.split_inclusive(LINE_ENDS) {
        let content = line.trim();
        if content == open {
            depth += 1;
        } else if depth == 0 {
            return None;
        } else if content.trim_start_matches("--") == close {
            depth -= 1;
        }
        if depth == 0 {
            return Some(length + line.trim_end().len());
        }
        length += line.len();
    }
    Some(length)
}

/// Whether the `//` at the head of a text may be Python's operator: it follows a value, and a number follows it.
fn is_floor_division(previous: Token, text: &str) -> bool {
    let follows_value = previous.class == Class::Number || previous.is(")") || previous.is("]");
    let operand = text["//".len()..].trim_start_matches([' ', '(', '-']);
    let length = number_length(operand.as_bytes());
    let is_prose = operand[length..].trim_start_matches(' ').starts_with(char::is_alphabetic);
    follows_value && length > 0 && !is_prose
}

/// Whether a `#` begins a line of the C preprocessor that defines a value or switches code off.
fn is_directive(text: &str) -> bool {
    ["#define", "#if ", "#if(", "#ifdef", "#elif ", "#else\n", "#else\r"]
        .iter()
        .any(|word| text.starts_with(word))
}

/// The length of the decimal number at the start of a text, including any exponent, or 0 if there is none.
fn number_length(text: &[u8]) -> usize {
    let digits_from =
        |start: usize| text[start..].iter().take_while(|byte| byte.is_ascii_digit()).count();
    let mut digits = digits_from(0);
    let mut length = digits;
    if text.get(length) == Some(&b'.') && text.get(length + 1) != Some(&b'.') {
        digits += digits_from(length + 1);
        length = digits + 1;
    }
    if digits == 0 {
        return 0;
    }
    let mark = match text[length..] {
        [b'e' | b'E', b'+' | b'-', ..] => 2,
        [b'e' | b'E', ..] => 1,
        _ => return length,
    };
    match digits_from(length + mark) {
        0 => length,
        exponent => length + mark + exponent,
    }
}
