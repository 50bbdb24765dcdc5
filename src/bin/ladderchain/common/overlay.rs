//! Turns the flags that the library describes into clap arguments, and applies them to a game file, a chain reader or a
//! report.

use std::marker::PhantomData;

use clap::{Arg, ArgAction, ArgMatches, Command};
use ladderchain::{ChainReader, Flag, GameFile, Report};

use super::output::Outcome;

/// A function that applies a flag, given by its name and its values.
type Apply<Target> = fn(Target, &str, &[&str]) -> ladderchain::Result<Target>;

/// One of the library's lists of flags, and the type that those flags apply to.
pub trait Described {
    type Target;
    const FLAGS: fn() -> Vec<Flag>;
    const APPLY: Apply<Self::Target>;
}

macro_rules! described {
    ($($Name:ident: $Target:ty, $flags:expr;)*) => {$(
        pub struct $Name;

        impl Described for $Name {
            type Target = $Target;
            const FLAGS: fn() -> Vec<Flag> = $flags;
            const APPLY: Apply<$Target> = <$Target>::with_flag;
        }
    )*};
}

described! {
    OfGame: GameFile, GameFile::flags;
    OfReader: ChainReader, ChainReader::flags;
    OfGameReport: Report, Report::game_flags;
    OfChainReport: Report, Report::chain_flags;
}

/// The flags of the list `D` that were given on the command line, each with its values.
pub struct Overlay<D> {
    given: Vec<(&'static str, Vec<String>)>,
    list: PhantomData<D>,
}

impl<D: Described> Overlay<D> {
    pub fn apply(&self, mut target: D::Target) -> Outcome<D::Target> {
        for (name, values) in &self.given {
            let values: Vec<&str> = values.iter().map(String::as_str).collect();
            target =
                D::APPLY(target, name, &values).map_err(|error| format!("--{name}: {error}"))?;
        }
        Ok(target)
    }

    /// One copy of the flags for each of the values, separated by commas, that `flag` was given.
    pub fn for_each_value_of(&self, flag: &str) -> Vec<Self> {
        let copy = || Self { given: self.given.clone(), list: PhantomData };
        let Some(place) = self.given.iter().position(|&(name, _)| name == flag) else {
            return vec![copy()];
        };
        let with_value = |value: &str| {
            let mut copy = copy();
            copy.given[place].1 = vec![value.trim().into()];
            copy
        };
        self.given[place].1.iter().flat_map(|values| values.split(',')).map(with_value).collect()
    }

    pub fn has(&self, flag: &str) -> bool {
        self.given.iter().any(|&(name, _)| name == flag)
    }
}

fn argument(flag: Flag) -> Arg {
    let argument = Arg::new(flag.name)
        .long(flag.name)
        .aliases(flag.alias)
        .help(flag.help)
        .help_heading(flag.heading)
        .conflicts_with_all(flag.conflicts_with);
    let Some(value_name) = flag.value_name else { return argument.action(ArgAction::SetTrue) };
    let action = if flag.is_repeatable { ArgAction::Append } else { ArgAction::Set };
    argument.value_name(value_name).allow_hyphen_values(true).action(action)
}

impl<D: Described> clap::Args for Overlay<D> {
    fn augment_args(command: Command) -> Command {
        command.args(D::FLAGS().into_iter().map(argument))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl<D: Described> clap::FromArgMatches for Overlay<D> {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let given = |Flag { name, value_name, .. }| match value_name {
            Some(_) => Some((name, matches.get_many::<String>(name)?.cloned().collect())),
            None => matches.get_flag(name).then(|| (name, Vec::new())),
        };
        Ok(Self { given: D::FLAGS().into_iter().filter_map(given).collect(), list: PhantomData })
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        *self = Self::from_arg_matches(matches)?;
        Ok(())
    }
}
