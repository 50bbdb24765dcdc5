//! Rewrites the library's messages so that they name only what the page has.

use ladderchain::Error;

use crate::controls;

const SMALLER: &str = "try fewer players or a smaller model, or use the ladderchain command, whose limits can be raised";

/// Strips the file name and the line from an error. The page generates its game files, so these would not help a user.
pub fn cause(error: Error) -> Error {
    match error {
        Error::InFile { cause: inner, .. } | Error::OnLine { cause: inner, .. } => cause(*inner),
        error => error,
    }
}

/// Replaces each flag in a note, such as `--horizon`, with the label of its control.
pub fn with_labels(note: &str) -> String {
    let labelled = |word: &str| {
        let control = word.strip_prefix("--").and_then(controls::for_setting);
        control.map_or(word.into(), |control| format!("“{}”", control.label))
    };
    note.split(' ').map(labelled).collect::<Vec<String>>().join(" ")
}

/// The message of an error, with advice that can be followed on the page.
pub fn message(error: &Error) -> String {
    match error {
        Error::InFile { path, cause } if path.as_os_str().is_empty() => message(cause),
        Error::InFile { path, cause } => format!("in “{}”, {}", path.display(), message(cause)),
        Error::OnLine { line, cause } => format!("line {line}: {}", message(cause)),
        Error::Unsettled { cause, when, setting } => match controls::for_setting(setting) {
            Some(control) => format!("{}; {when}, use “{}”", message(cause), control.label),
            None => message(cause),
        },
        Error::SeveralEnds { .. } => format!("{error}; name those under “To”"),
        Error::OvershootBeyondGoal { goal, last } => format!(
            "the board runs on from the goal, {goal}, to square {last}, so choose a rule that needs an exact landing first"
        ),
        Error::TwoJumps { from, first, second } => format!(
            "square {from} cannot have two jumps, to {first} and to {second}; move or remove one of them"
        ),
        Error::MissingFace { .. } | Error::StreakWithoutAgain => error
            .to_string()
            .replace("again_on", "“Roll again on”")
            .replace("enter_on", "“Leave the start on”"),
        Error::NoDesign { mean, nearest, .. } => {
            format!("found no such board whose games last {mean} turns on average; {nearest}")
        }
        Error::TooManyStates { players, .. } => format!(
            "{players} players who can land on each other have too many positions to analyse; choose fewer players or a smaller board, or let pieces share a square. The game can still be played under “Play”"
        ),
        Error::TooCostly { task, .. } => {
            format!("{task} would take too much time or memory for this page; {SMALLER}")
        }
        _ => error.to_string(),
    }
}
