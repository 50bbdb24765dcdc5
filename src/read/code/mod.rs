//! Parses snippets of code in the common programming languages. Nothing is run: only literal data is read.

mod lexer;
mod literal;
mod statement;

pub use lexer::{Class, Lexer};
pub use literal::items_of_line;
pub use statement::{Statement, is_harmless, statement};

#[cfg(feature = "files")]
pub use statement::bare_value;
