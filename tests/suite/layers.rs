//! Imports point one way, as `docs/design.md` draws them.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

/// The top modules. Each may use those before it, and no other.
const LAYERS: [&str; 25] = [
    "sorting",
    "number",
    "error",
    "named",
    "graph",
    "threads",
    "budget",
    "polynomial",
    "game",
    "proof",
    "algebra",
    "model",
    "engine",
    "figure",
    "length",
    "chain",
    "race",
    "simulate",
    "statistics",
    "questions",
    "design",
    "flag",
    "read",
    "serial",
    "report",
];

/// Layers that must not know of some that lie below them.
const UNKNOWN_TO: [(&str, &[&str]); 8] = [
    ("proof", &["budget", "game", "threads"]),
    ("algebra", &["game"]),
    ("model", &["game"]),
    ("engine", &["game"]),
    ("figure", &["game", "algebra", "model", "engine"]),
    ("length", &["game"]),
    ("chain", &["game"]),
    ("read", &["algebra", "engine", "race", "questions"]),
];

/// Each source file by its path in `src`, without its comments and its own tests.
fn sources() -> BTreeMap<PathBuf, String> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let mut found = BTreeMap::new();
    let mut pending = vec![root.clone()];
    while let Some(path) = pending.pop() {
        if path.ends_with("bin") {
            continue;
        }
        if path.is_dir() {
            pending.extend(fs::read_dir(path).unwrap().map(|entry| entry.unwrap().path()));
        } else if !["tests.rs", "lib.rs", "manual.rs"].iter().any(|name| path.ends_with(name)) {
            let text = fs::read_to_string(&path).unwrap();
            let lines = text.lines().take_while(|line| *line != "mod tests {");
            let code: Vec<&str> =
                lines.filter(|line| !line.trim_start().starts_with("//")).collect();
            found.insert(path.strip_prefix(&root).unwrap().with_extension(""), code.join("\n"));
        }
    }
    found
}

/// The word after each `prefix`.
fn words_after<'a>(code: &'a str, prefix: &str) -> BTreeSet<&'a str> {
    let word = |rest: &'a str| {
        rest.split(|letter: char| !letter.is_alphanumeric() && letter != '_').next()
    };
    code.split(prefix).skip(1).filter_map(word).collect()
}

#[test]
fn each_layer_uses_only_lower_ones() {
    for (path, code) in sources() {
        let own = path.iter().next().unwrap().to_str().unwrap();
        let place = LAYERS.iter().position(|&layer| layer == own).unwrap();
        for used in words_after(&code, "crate::").into_iter().filter(|used| LAYERS.contains(used)) {
            let is_barred =
                UNKNOWN_TO.iter().any(|(layer, barred)| *layer == own && barred.contains(&used));
            assert!(
                LAYERS[..=place].contains(&used) && !is_barred,
                "{} uses {used}",
                path.display()
            );
        }
    }
}

#[test]
fn no_files_of_one_folder_import_each_other_in_a_circle() {
    let sources = sources();
    let siblings_used = |path: &PathBuf| -> Vec<PathBuf> {
        words_after(&sources[path], "super::")
            .into_iter()
            .map(|name| path.with_file_name(name))
            .collect()
    };
    // Take away the files that use none that is left, until only circles could remain.
    let mut left: BTreeSet<&PathBuf> = sources.keys().collect();
    while let Some(&leaf) =
        left.iter().find(|path| siblings_used(path).iter().all(|used| !left.contains(used)))
    {
        left.remove(leaf);
    }
    assert!(left.is_empty(), "{left:?}");
}

#[test]
fn only_the_meter_refuses_work_and_only_one_file_applies_an_end_rule() {
    let files_with = |text: &str| -> Vec<PathBuf> {
        sources()
            .into_iter()
            .filter(|(_, code)| code.contains(text))
            .map(|(path, _)| path)
            .collect()
    };
    assert_eq!(
        files_with("memory_needed"),
        ["budget/meter", "budget/mod", "error"].map(PathBuf::from)
    );
    // The throws are only checked against the rule, and the report only puts the rule into words.
    assert_eq!(
        files_with("EndRule::Bounce"),
        ["game/roll", "game/throws", "report/sections/subject"].map(PathBuf::from)
    );
}
