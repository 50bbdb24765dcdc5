//! The settings of a [`ChainReader`](crate::ChainReader), and the flag of each.

use std::collections::BTreeMap;
use std::fmt;
use std::path::PathBuf;
use std::str::FromStr;
use std::sync::Arc;

use crate::chain::Aim;
use crate::error::{Error, Result};
use crate::flag::{Described, Flag, assign, each, if_on};
use crate::number::Fraction;
use crate::number::excerpt;
use crate::read::table::roles::Columns;
use crate::read::text::unreadable;

/// The caller's choices of how to interpret a file.
#[derive(Clone, Debug, Default)]
pub struct Settings {
    pub start: Option<String>,
    /// The states and labels that are made the only absorbing states.
    pub targets: Vec<String>,
    pub avoided: Vec<String>,
    pub aim: Option<Wanted>,
    /// Whether a Markov decision process is wanted, even if there is no aim.
    pub has_actions: bool,
    pub p: Option<Fraction>,
    /// Whether probabilities may depend on `p` though it has no value.
    pub formulas: bool,
    pub sequences: bool,
    pub normalize: bool,
    /// The direction of a matrix, if the caller has stated it.
    pub direction: Option<Direction>,
    /// The column of a table that holds the weights.
    pub weight: Option<String>,
    pub sheet: Option<String>,
    pub reward_files: Vec<PathBuf>,
    /// The contents of those files of rewards that the caller holds in memory.
    pub reward_contents: BTreeMap<PathBuf, Arc<[u8]>>,
    pub rewards_sheet: Option<String>,
    pub columns: Columns,
    /// Whether the observations have a row for each case, and a column for each time.
    pub wide: bool,
    /// The `strftime` pattern of the times in a log.
    pub time_format: Option<String>,
}

/// What the policy of a Markov decision process is to optimize.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Wanted {
    Aim(Aim),
    /// The least expected total of the reward with this name.
    Least(String),
    Greatest(String),
}

impl Wanted {
    /// The name of the reward that is optimized, if one is.
    pub fn reward(&self) -> Option<&str> {
        match self {
            Self::Aim(_) => None,
            Self::Least(name) | Self::Greatest(name) => Some(name),
        }
    }
}

impl fmt::Display for Wanted {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Aim(aim) => aim.fmt(f),
            Self::Least(name) => write!(f, "min:{name}"),
            Self::Greatest(name) => write!(f, "max:{name}"),
        }
    }
}

impl FromStr for Wanted {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let (word, name) = text.split_once(':').unwrap_or((text, ""));
        match (&word.trim().to_lowercase()[..], name.trim()) {
            ("min", name) if !name.is_empty() => Ok(Self::Least(name.into())),
            ("max", name) if !name.is_empty() => Ok(Self::Greatest(name.into())),
            _ => text.parse().map(Self::Aim).map_err(|_| Error::Unknown {
                what: "aim",
                found: excerpt(text),
                expected: "fastest, slowest, likeliest, unlikeliest, min:REWARD or max:REWARD",
            }),
        }
    }
}

/// Whether the rows or the columns of a matrix hold the transitions out of a state.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    Rows,
    Columns,
}

impl Settings {
    pub fn expects_actions(&self) -> bool {
        self.has_actions || self.aim.is_some()
    }

    pub fn is_by_columns(&self) -> bool {
        self.direction == Some(Direction::Columns)
    }
}

const CHAIN: &str = "The chain";
const FILE: &str = "How to read the file";

pub static FLAGS: [Described<Settings>; 16] = [
    Described {
        flag: Flag::single(CHAIN, "from", "STATE", "The state to start in, or a start distribution such as well:900,ill:100 or a:0.5,b:1/2 [default: the state labelled init, or else the first]"),
        set: |settings, values| assign(&mut settings.start, Some(values.text().into())),
        get: |settings| each(&settings.start),
    },
    Described {
        flag: Flag::repeatable(CHAIN, "to", "NAME,...", "The target states or labels, at which the chain stops; if the start is one, the length is the return time"),
        set: |settings, values| assign(&mut settings.targets, values.owned()),
        get: |settings| each(&settings.targets),
    },
    Described {
        flag: Flag::repeatable(CHAIN, "avoid", "NAME,...", "States or labels that count as a failure if the chain enters them"),
        set: |settings, values| assign(&mut settings.avoided, values.owned()),
        get: |settings| each(&settings.avoided),
    },
    Described {
        flag: Flag::single(CHAIN, "aim", "AIM", "What the policy of a Markov decision process optimizes: fastest, slowest, likeliest, unlikeliest, min:REWARD or max:REWARD")
            .conflicting(&["sequences", "by-columns"]),
        set: |settings, values| assign(&mut settings.aim, Some(values.parsed()?)),
        get: |settings| each(&settings.aim),
    },
    Described {
        flag: Flag::single(CHAIN, "p", "VALUE", "The value of p in probabilities such as 1-p; without it, the report gives formulas in p"),
        set: |settings, values| assign(&mut settings.p, Some(values.parsed()?)),
        get: |settings| each(&settings.p),
    },
    Described {
        flag: Flag::repeatable(CHAIN, "rewards", "FILE", "A table with a column of states and a column for each reward, or a .srew or .trew file"),
        set: |settings, values| assign(&mut settings.reward_files, values.owned()),
        get: |settings| each(settings.reward_files.iter().map(|path| path.display())),
    },
    Described {
        flag: Flag::switch(FILE, "sequences", "The file holds observations: a path such as `a > b > c` on each line, or a log under id,time,state")
            .conflicting(&["by-columns", "weight"]),
        set: |settings, _| assign(&mut settings.sequences, true),
        get: |settings| if_on(settings.sequences),
    },
    Described {
        flag: Flag::switch(FILE, "normalize", "Divide each row by its sum, for counts and rounded tables; a row of zeros is then absorbing"),
        set: |settings, _| assign(&mut settings.normalize, true),
        get: |settings| if_on(settings.normalize),
    },
    Described {
        flag: Flag::switch(FILE, "by-columns", "Each column, and not each row, holds the transitions out of a state"),
        set: |settings, _| assign(&mut settings.direction, Some(Direction::Columns)),
        get: |settings| if_on(settings.is_by_columns()),
    },
    Described {
        flag: Flag::switch(FILE, "by-rows", "Each row, or each outer key of a map, holds the transitions out of a state; only a file that could mean either needs this")
            .conflicting(&["by-columns"]),
        set: |settings, _| assign(&mut settings.direction, Some(Direction::Rows)),
        get: |settings| if_on(settings.direction == Some(Direction::Rows)),
    },
    Described {
        flag: Flag::single(FILE, "weight", "COLUMN", "The column of a table of transitions that holds their probabilities or counts"),
        set: |settings, values| assign(&mut settings.weight, Some(values.text().into())),
        get: |settings| each(&settings.weight),
    },
    Described {
        flag: Flag::single(FILE, "sheet", "NAME", "The sheet to read, if the workbook has several"),
        set: |settings, values| assign(&mut settings.sheet, Some(values.text().into())),
        get: |settings| each(&settings.sheet),
    },
    Described {
        flag: Flag::single(FILE, "rewards-sheet", "NAME", "The sheet to read from a workbook of rewards, which may be the chain's own file"),
        set: |settings, values| assign(&mut settings.rewards_sheet, Some(values.text().into())),
        get: |settings| each(&settings.rewards_sheet),
    },
    Described {
        flag: Flag::repeatable(FILE, "columns", "ROLE=HEADER,...", "Assign headers to the roles from, to, action, probability, count, id, time, state, path, conversions, null or skip"),
        set: |settings, values| values.owned::<&str>().into_iter().try_for_each(|list| assign_columns(&mut settings.columns, list)),
        get: |settings| settings.columns.texts(),
    },
    Described {
        flag: Flag::switch(FILE, "wide", "The observations have a row for each case, with its id first and then a column for each time"),
        set: |settings, _| assign(&mut settings.wide, true),
        get: |settings| if_on(settings.wide),
    },
    Described {
        flag: Flag::single(FILE, "time-format", "PATTERN", "The strftime pattern of the times in a log, such as %d/%m/%Y, or the word numbers"),
        set: |settings, values| assign(&mut settings.time_format, Some(values.text().into())),
        get: |settings| each(&settings.time_format),
    },
];

/// Reads a list such as `id=customer,state=page`. A comma that no `ROLE=` follows is part of a header.
fn assign_columns(columns: &mut Columns, list: &str) -> Result<()> {
    let parts: Vec<&str> = list.split(',').collect();
    for assignment in parts.chunk_by(|_, next| !next.contains('=')).map(|parts| parts.join(",")) {
        let (role, header) = assignment.split_once('=').ok_or_else(|| {
            unreadable!(
                "`{}` is not of the form ROLE=HEADER, such as id=customer",
                excerpt(&assignment)
            )
        })?;
        columns.assign(role, header)?;
    }
    Ok(())
}
