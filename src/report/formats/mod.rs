//! One file for each output format. None of them knows a section. Text that came from a user stays text in all of them.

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
