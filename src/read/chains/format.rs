//! Detects the format of a chain's file from its name and its first lines.

use std::path::Path;

use super::{drn, explicit, matrix_market, snippet};
use crate::error::Result;
use crate::read::sheet::{SEPARATORS_WITH_SPACE, best_separator};
use crate::read::source::{extension, refuse_packed};
use crate::read::table::roles::Columns;
use crate::read::text::unreadable;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Explicit,
    Drn,
    MatrixMarket,
    Json,
    Yaml,
    Code,
    /// A matrix or a table of transitions.
    Sheet {
        separator: u8,
    },
}

impl Format {
    /// The number of bytes at the start of a file that are used to detect its format.
    pub const HEAD_BYTES: u64 = 1 << 16;

    pub fn of(name: &Path, head: &[u8], columns: &Columns) -> Result<Self> {
        refuse_packed(head)?;
        // An encoding error is reported later, when the file is read.
        let (head, ..) = encoding_rs::UTF_8.decode(head);
        let head = head.replace("\r\n", "\n").replace('\r', "\n");
        let has_module = head.lines().any(|line| line.trim_start().starts_with("module "));
        if has_module && head.contains("->") && head.contains("'=") {
            return Err(unreadable!(
                "this is a model in the PRISM language; have PRISM or Storm export its chain as .tra or .drn"
            ));
        }
        let sheet = || Self::Sheet { separator: separator(&head, columns) };
        Ok(match &extension(name)[..] {
            "mtx" => Self::MatrixMarket,
            "tra" => Self::Explicit,
            "drn" => Self::Drn,
            "json" => Self::Json,
            "yaml" | "yml" => Self::Yaml,
            _ if matrix_market::begins(&head) => Self::MatrixMarket,
            "csv" | "tsv" if !head.trim_start().starts_with("[[") => sheet(),
            _ if drn::begins(&head) => Self::Drn,
            _ if explicit::begins(&head) => Self::Explicit,
            _ if head.lines().any(|line| line.starts_with("states:")) => Self::Yaml,
            _ if snippet::begins(&head) => Self::Code,
            _ => sheet(),
        })
    }
}

/// Detects the separator. The header of a table of transitions is tried first, because such a table may have no numbers
/// to judge by.
fn separator(head: &str, columns: &Columns) -> u8 {
    super::step_table::separator(head, columns)
        .unwrap_or_else(|| best_separator(head, &SEPARATORS_WITH_SPACE))
}
