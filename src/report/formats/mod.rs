//! The output formats, one module each. They do not depend on any particular section, and all of them escape text that
//! came from a user.

mod csv;
mod html;
mod json;
mod latex;
mod markdown;
mod text;

pub(super) use self::csv::csv;
pub(super) use html::html;
pub(super) use json::json;
pub(super) use latex::latex;
pub(super) use markdown::markdown;
pub(super) use text::text;
