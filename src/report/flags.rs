//! The settings of a report as flags, each described once for the command line and for the reproducing command.

use std::sync::LazyLock;

use super::builder::Report;
use super::plan::{CHAIN_SECTIONS, GAME_SECTIONS};
use super::request::Request;
use crate::error::{Error, Result};
use crate::flag::{self, Described, Flag, Values, as_list, assign, each, if_on, whole};
use crate::game::MatchRules;
use crate::number::excerpt;
use crate::read::READER_FLAGS;

const PLAYERS: &str = "The players";
const QUESTIONS: &str = "The questions";
const SIMULATION: &str = "Simulation";
const REPORT: &str = "The report";

static OF_GAMES: [Described<Report>; 6] = [
    Described {
        flag: Flag::single(PLAYERS, "players", "N", "The number of players [default: 2]"),
        set: set_players,
        get: |Report { request, .. }| {
            if request.squares.is_empty() { each(request.players) } else { Vec::new() }
        },
    },
    Described {
        flag: Flag::repeatable(
            PLAYERS,
            "from",
            "SQUARE,...",
            "Each player's present square; sections about one player use the first",
        ),
        set: |Report { request, .. }, values| {
            request.squares = values.items().map(whole).collect::<Result<_>>()?;
            let seats = request.squares.len();
            match request.players.replace(seats) {
                Some(players) if players != seats => Err(Error::Unreadable(format!(
                    "--from seats {seats} players, but --players says {players}"
                ))),
                _ => Ok(()),
            }
        },
        get: |report| as_list(&report.request.squares),
    },
    Described {
        flag: Flag::single(
            PLAYERS,
            "best-of",
            "N",
            "Add a match of N games, all of which are played",
        ),
        set: |report, values| {
            assign(
                &mut report.request.best_of,
                Some(MatchRules::best_of(whole(values.text())?)?.games()),
            )
        },
        get: |report| each(report.request.best_of),
    },
    Described {
        flag: Flag::switch(
            PLAYERS,
            "equal-turns",
            "In a match, play out the deciding round, so that a game can be drawn",
        ),
        set: |report, _| assign(&mut report.request.equal_turns, true),
        get: |report| if_on(report.request.equal_turns),
    },
    Described {
        flag: Flag::switch(PLAYERS, "alternate", "In a match, the players take turns to start"),
        set: |report, _| assign(&mut report.request.alternate, true),
        get: |report| if_on(report.request.alternate),
    },
    Described {
        flag: Flag::single(
            PLAYERS,
            "head-start",
            "P",
            "Find the head start with which the second of two players wins with a probability near P, such as 60%",
        ),
        set: |report, values| assign(&mut report.request.head_start, Some(values.parsed()?)),
        get: |report| each(&report.request.head_start),
    },
];

static OF_CHAINS: [Described<Report>; 3] = [
    Described {
        flag: Flag::single(
            QUESTIONS,
            "horizon",
            "N",
            "The number of steps for rewards, for the section power, and for absorption probabilities in the section starts",
        ),
        set: |report, values| assign(&mut report.request.horizon, Some(whole(values.text())?)),
        get: |report| each(report.request.horizon),
    },
    Described {
        flag: Flag::single(
            QUESTIONS,
            "discount",
            "RATE",
            "Discount rewards at this rate for each step, such as 3% or 0.03",
        ),
        set: |report, values| assign(&mut report.request.discount, Some(values.parsed()?)),
        get: |report| each(&report.request.discount),
    },
    Described {
        flag: Flag::single(
            QUESTIONS,
            "players",
            "N",
            "Add a race of N players, each on a copy of the chain; the first to be absorbed wins",
        ),
        set: set_players,
        get: |report| each(report.request.players),
    },
];

static OF_BOTH: [Described<Report>; 8] = [
    Described {
        flag: Flag::single(SIMULATION, "games", "G", "Add a simulation of G games"),
        set: |report, values| assign(&mut report.request.games, Some(whole(values.text())?)),
        get: |report| each(report.request.games),
    },
    Described {
        flag: Flag::single(SIMULATION, "seed", "S", "The seed of the simulation [default: 0]"),
        set: |report, values| assign(&mut report.request.seed, whole(values.text())?),
        get: |report| unless_default(report.request.seed, 0),
    },
    Described {
        flag: Flag::single(
            REPORT,
            "turns",
            "T",
            "List the distribution up to this turn or step [default: 100]",
        ),
        set: |report, values| assign(&mut report.request.turns, Some(whole(values.text())?)),
        get: |report| each(report.request.turns),
    },
    Described {
        flag: Flag::single(REPORT, "digits", "D", "The number of decimal places [default: 12]"),
        set: |report, values| assign(&mut report.request.places, whole(values.text())?),
        get: |report| unless_default(report.request.places, Request::DEFAULT_PLACES),
    },
    Described {
        flag: Flag::switch(
            REPORT,
            "exact",
            "Find every fraction, even a slow one, and print it whole",
        ),
        set: |report, _| assign(&mut report.request.exact, true),
        get: |report| if_on(report.request.exact),
    },
    Described {
        flag: Flag::switch(
            REPORT,
            "no-fractions",
            "Give certified decimals, and seek no fractions",
        )
        .conflicting(&["exact"]),
        set: |report, _| assign(&mut report.request.fractions, false),
        get: |report| if_on(!report.request.fractions && !report.request.exact),
    },
    Described {
        flag: Flag::switch(
            REPORT,
            "full",
            "Include the long tables in text, as every other format does",
        ),
        set: |report, _| assign(&mut report.request.full, true),
        get: |report| if_on(report.request.full),
    },
    Described {
        flag: Flag::repeatable(REPORT, "only", "SECTION,...", "Compute only these sections"),
        set: |report, values| {
            let is_game = report.request.subject.game().is_some();
            let expected = if is_game { &GAME_SECTIONS } else { &CHAIN_SECTIONS };
            let section = |name: &str| {
                name.parse().map_err(|_| Error::Unknown {
                    what: "section",
                    found: excerpt(name),
                    expected,
                })
            };
            assign(&mut report.only, Some(values.items().map(section).collect::<Result<_>>()?))
        },
        get: |report| as_list(report.only.iter().flatten()),
    },
];

fn set_players(report: &mut Report, values: Values) -> Result<()> {
    assign(&mut report.request.players, Some(whole(values.text())?))
}

fn unless_default<T: ToString + PartialEq>(value: T, default: T) -> Vec<String> {
    if value == default { Vec::new() } else { each([value]) }
}

/// The flags of one kind of report, with this help for `--only`.
fn listed(own: &[Described<Report>], only_help: &'static str) -> Vec<Flag> {
    let with_help =
        |flag: Flag| if flag.name == "only" { Flag { help: only_help, ..flag } } else { flag };
    own.iter().chain(&OF_BOTH).map(|described| with_help(described.flag)).collect()
}

/// # Settings by name
impl Report {
    /// The settings that [`with_flag`](Self::with_flag) takes in a report on a game, in the order in which to apply them.
    pub fn game_flags() -> Vec<Flag> {
        static HELP: LazyLock<String> =
            LazyLock::new(|| format!("Compute only some of the sections {}", *GAME_SECTIONS));
        listed(&OF_GAMES, &HELP)
    }

    /// The settings that [`with_flag`](Self::with_flag) takes in a report on a chain.
    pub fn chain_flags() -> Vec<Flag> {
        static HELP: LazyLock<String> =
            LazyLock::new(|| format!("Compute only some of the sections {}", *CHAIN_SECTIONS));
        listed(&OF_CHAINS, &HELP)
    }

    /// Applies one of the [`game_flags`](Self::game_flags) or [`chain_flags`](Self::chain_flags), with
    /// its values as they were typed. A switch has no value.
    ///
    /// # Errors
    /// Returns an error if this kind of report has no such flag, or if a value cannot be read.
    pub fn with_flag(mut self, name: &str, values: &[&str]) -> Result<Self> {
        let described = self.own_flags().find(|described| described.flag.name == name);
        let described = described.ok_or_else(|| flag::unknown(name))?;
        (described.set)(&mut self, described.flag.checked(values)?)?;
        Ok(self)
    }

    fn own_flags(&self) -> impl Iterator<Item = &'static Described<Self>> + use<> {
        let own: &[Described<Self>] =
            if self.request.subject.game().is_some() { &OF_GAMES } else { &OF_CHAINS };
        own.iter().chain(&OF_BOTH)
    }

    /// Every flag that is in use, with its values: first the flags of the subject, and then those of the report.
    pub(super) fn given_flags(&self) -> Vec<(Flag, Vec<String>)> {
        let mut given: Vec<(Flag, Vec<String>)> = match self.request.subject.game() {
            Some(game) => game.flags().collect(),
            None => READER_FLAGS
                .iter()
                .map(|described| (described.flag, (described.get)(&self.request.reader)))
                .collect(),
        };
        given.extend(self.own_flags().map(|described| (described.flag, (described.get)(self))));
        given.retain(|(_, values)| !values.is_empty());
        given
    }
}
