//! The printing of results, notes and errors.

use std::io::{self, ErrorKind, Write};
use std::path::Path;
use std::process::ExitCode;

use ladderchain::{Budget, Error, Remark};

/// The file name that stands for standard input.
pub const STANDARD_INPUT: &str = "-";

pub type Outcome<T = ()> = Result<T, Box<dyn std::error::Error>>;

/// Prints any error on standard error, and returns the exit code. A broken pipe counts as success.
pub fn exit(outcome: Outcome) -> ExitCode {
    let Err(error) = outcome else { return ExitCode::SUCCESS };
    let io_kind = error.downcast_ref::<io::Error>().map(io::Error::kind);
    if io_kind == Some(ErrorKind::BrokenPipe) {
        return ExitCode::SUCCESS;
    }
    let message = error
        .downcast_ref()
        .map_or_else(|| error.to_string(), |error| advice(error, &Budget::new()));
    warn(&format!("error: {message}"));
    ExitCode::FAILURE
}

/// Prints a usage error, and returns its exit code. The message is escaped, since it may quote the arguments.
pub fn misuse(error: &clap::Error) -> ExitCode {
    const USAGE: u8 = 2;
    error.render().to_string().lines().for_each(warn);
    ExitCode::from(USAGE)
}

/// Escapes each character that a terminal would hide or treat as a control code.
pub fn printable(line: &str) -> String {
    let escaped = line.escape_debug().to_string();
    escaped.replace(r#"\""#, "\"").replace(r"\'", "'").replace(r"\\", r"\")
}

pub fn print(text: &str) -> Outcome {
    let mut stdout = io::stdout();
    stdout.write_all(text.as_bytes())?;
    Ok(stdout.flush()?)
}

/// Prints what a file's reader skipped, assumed or rescaled. A long list is cut short, since a report has all of it.
pub fn tell(file: &Path, remarks: &[Remark]) {
    const MOST_TOLD: usize = 20;
    for remark in remarks.iter().take(MOST_TOLD) {
        warn(&format!("note: {}: {remark}", file.display()));
    }
    if remarks.len() > MOST_TOLD {
        warn(&format!("note: {}: and {} more", file.display(), remarks.len() - MOST_TOLD));
    }
}

/// Prints an escaped line on standard error. A failure to write is ignored, since it could not be reported anywhere.
pub fn warn(line: &str) {
    writeln!(io::stderr(), "{}", printable(line)).ok();
}

/// The message of an error, followed by the flags that would avoid the error, if there are any.
pub fn advice(error: &Error, budget: &Budget) -> String {
    match error {
        Error::InFile { cause, .. } | Error::OnLine { cause, .. } => {
            error.to_string().replace(&cause.to_string(), &advice(cause, budget))
        }
        Error::OvershootBeyondGoal { .. } => format!("{error}; choose one with --end"),
        Error::JumpOffBoard { .. } => {
            format!("{error}; if the board runs on beyond its goal, use --last")
        }
        Error::NoStrategy { from, surely: true } if from.starts_with("state") => {
            format!("{error}; --aim likeliest finds the policy that is likeliest to arrive")
        }
        Error::SeveralEnds { .. } => format!("{error}; name those with --to"),
        Error::Unsettled { cause, when, setting } => {
            let flag = if *setting == "start" { "from".into() } else { setting.replace('_', "-") };
            format!("{}; {when}, use --{flag}", advice(cause, budget))
        }
        _ => match budget.raised_for(error) {
            Some(raised) => {
                let limits = [
                    ("work", raised.limit(), budget.limit()),
                    ("memory", raised.memory_limit(), budget.memory_limit()),
                ];
                let changed = limits.into_iter().filter(|(_, raised, present)| raised != present);
                let flags: String = changed
                    .map(|(name, raised, _)| format!(" --{name}-limit {raised:e}"))
                    .collect();
                format!("{error}; add{flags}")
            }
            None => error.to_string(),
        },
    }
}
