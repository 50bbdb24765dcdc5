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
        let head = if head.contains('\r') {
            head.replace("\r\n", "\n").replace('\r', "\n").into()
        } else {
            head
        };
        let has_module = || head.lines().any(|line| line.trim_start().starts_with("module "));
        if head.contains("'=") && head.contains("->") && has_module() {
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
            _ if is_yaml(&head) => Self::Yaml,
            _ if snippet::begins(&head) && !begins_with_header(&head, columns) => Self::Code,
            _ => sheet(),
        })
    }
}

/// Whether the first line is the header of a table of transitions. The names under it may look like code, as `x=(1)` does.
fn begins_with_header(head: &str, columns: &Columns) -> bool {
    let first = head.trim_start().lines().next().unwrap_or_default();
    let is_plain = !snippet::begins(first) && !first.starts_with(['#', '%', '/']);
    is_plain && super::step_table::separator(first, columns).is_some()
}

/// Whether a text is YAML in block style: it lists its states, or begins with a list or with a key that holds a list or
/// a map.
fn is_yaml(head: &str) -> bool {
    let is_content = |line: &&str| !line.is_empty() && *line != "---" && !line.starts_with('#');
    let mut lines = head.lines().map(str::trim).filter(is_content);
    let first = lines.next().unwrap_or_default();
    let second = lines.next().unwrap_or_default();
    let is_item = |line: &str| {
        line.strip_prefix("- ")
            .is_some_and(|item| item.starts_with(['[', '{', '-']) || item.contains(": "))
    };
    let is_key = |key: &str| !key.contains(['{', '[', '(', '=', ',']);
    let is_entry = |line: &str| line.split_once(": ").is_some_and(|(key, _)| is_key(key));
    let is_nested = first.strip_suffix(':').is_some_and(is_key)
        && (is_item(second) || is_entry(second) || second.ends_with(':'));
    let is_inline =
        [": {", ": ["].iter().filter_map(|mark| first.split_once(mark)).any(|(key, _)| is_key(key));
    head.lines().any(|line| line.starts_with("states:")) || is_item(first) || is_nested || is_inline
}

/// Detects the separator. The header of a table of transitions is tried first, because such a table may have no numbers
/// to judge by.
fn separator(head: &str, columns: &Columns) -> u8 {
    super::step_table::separator(head, columns)
        .unwrap_or_else(|| best_separator(head, &SEPARATORS_WITH_SPACE))
}
