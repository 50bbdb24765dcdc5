//! The command line that reproduces a report, for a POSIX shell.

use super::request::Request;
use crate::budget::Budget;
use crate::flag::Flag;
use crate::game::Board;

/// The command line with the `given` flags, ending in `output`. Returns `None` if the command would need a file and
/// there is none.
pub fn of(request: &Request, given: Vec<(Flag, Vec<String>)>, output: &str) -> Option<String> {
    let mut words = vec!["ladderchain".to_owned()];
    // The flags and values that the board's source already gives.
    let mut implied: Vec<(&str, String)> = Vec::new();
    match request.subject.game().map(|game| (game.board, BoardSource::of(game.board))) {
        None if request.has_own_rewards => return None,
        None => words.extend(["chain".into(), positional(request.source.as_deref()?)]),
        Some((_, BoardSource::Preset(preset))) => {
            words.extend(["report".into(), preset.into()]);
            implied = vec![("name", preset.into()), ("goal", "100".into()), ("start", "0".into())];
        }
        Some((board, BoardSource::Typed)) => {
            words.extend([
                "report".into(),
                flag("board", &typed(board, request.assumed.contains(&"goal"))),
            ]);
            implied = vec![("goal", board.goal().to_string()), ("start", "0".into())];
        }
        // The report's flags may have overridden the file, so the command relies on none of the file's settings.
        Some((board, BoardSource::File)) => {
            words.extend([
                "report".into(),
                positional(request.source.as_deref()?),
                "--no-house-rules".into(),
            ]);
            if !board.has_squares_beyond_goal() {
                words.push(flag("last", &board.last().to_string()));
            }
        }
    }
    for (Flag { name, value_name, .. }, values) in given {
        for value in values {
            // A flag whose default was assumed is omitted, so that the reproduced report states the same assumption.
            if !request.assumed.contains(&name) && !implied.contains(&(name, value.clone())) {
                words.push(if value_name.is_some() {
                    flag(name, &value)
                } else {
                    format!("--{name}")
                });
            }
        }
    }
    words.extend([limits(&request.budget, &Budget::new()), output.into()]);
    words.retain(|word| !word.is_empty());
    Some(words.join(" "))
}

/// The flags that change the limits of the `present` budget to those of the `wanted` one.
pub fn limits(wanted: &Budget, present: &Budget) -> String {
    let limits = [
        ("work-limit", wanted.limit(), present.limit()),
        ("memory-limit", wanted.memory_limit(), present.memory_limit()),
    ];
    let shortest =
        |limit: u64| std::cmp::min_by_key(limit.to_string(), format!("{limit:e}"), String::len);
    let changed = limits.into_iter().filter(|(_, wanted, present)| wanted != present);
    changed.map(|(name, limit, _)| flag(name, &shortest(limit))).collect::<Vec<String>>().join(" ")
}

/// How a command gives its board.
#[derive(Clone, Copy, PartialEq, Eq)]
enum BoardSource {
    Preset(&'static str),
    Typed,
    File,
}

impl BoardSource {
    fn of(board: &Board) -> Self {
        const MOST_TYPED_JUMPS: usize = 60;
        match Board::presets().find(|(_, preset)| preset.jumps().eq(board.jumps())) {
            Some((name, _)) => Self::Preset(name),
            None if board.jumps().len() <= MOST_TYPED_JUMPS => Self::Typed,
            None => Self::File,
        }
    }
}

fn positional(value: &str) -> String {
    let looks_like_a_flag = value.starts_with('-') && value != "-";
    let folder = if looks_like_a_flag { "./" } else { "" };
    quoted(&format!("{folder}{value}"))
}

fn flag(name: &str, value: &str) -> String {
    // A value that begins with a dash would be read as a flag if it were a separate argument.
    let separator = if value.starts_with('-') { '=' } else { ' ' };
    format!("--{name}{separator}{}", quoted(value))
}

fn typed(board: &Board, is_goal_assumed: bool) -> String {
    let mut parts = Vec::new();
    if !is_goal_assumed || board.jumps().len() == 0 {
        parts.push(format!("goal {}", board.goal()));
    }
    parts.extend(board.jumps().map(|(from, to)| format!("{from}:{to}")));
    parts.join(", ")
}

fn quoted(word: &str) -> String {
    let is_safe = |letter: char| letter.is_ascii_alphanumeric() || "_-.,:/".contains(letter);
    if !word.is_empty() && word.chars().all(is_safe) {
        return word.into();
    }
    format!("'{}'", word.replace('\'', r"'\''"))
}
