//! The crate's error type, and helpers for range checks and error messages.

use crate::number::{Fraction, NumberError, excerpt, printable};

/// A result whose error is this crate's [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// The reason why an input is invalid or a computation has no result.
///
/// Each variant says what caused the error. [`kind`](Self::kind) groups the variants into a few categories that a
/// program can act on. The states of a [`Chain`](crate::Chain) are named by their `Debug` text.
///
/// ```
/// # use ladderchain::*;
/// let error = Board::new(10, [(3, 12)]).unwrap_err();
/// assert_eq!(error, Error::JumpOffBoard { from: 3, to: 12, goal: 10 });
/// assert_eq!(error.to_string(), "the jump 3 -> 12 leaves the board, whose goal is 10");
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's message says what its fields are")]
pub enum Error {
    /// A number could not be parsed, constructed or printed.
    #[error(transparent)]
    Number(#[from] NumberError),
    /// A count or size is outside the range `least..=most` that [the limits](crate::manual::limits) allow. If
    /// counting stopped at the limit, so that the true size is unknown, `found` is `u128::MAX`.
    #[error("{what} {}", out_of_range(*found, *least, *most))]
    OutOfRange { what: &'static str, found: u128, least: u64, most: u64 },
    /// A word, such as the name of a rule, is not one of the accepted values.
    #[error("unknown {what} `{found}`; expected {expected}")]
    Unknown { what: &'static str, found: String, expected: &'static str },

    /// The start square is at or past the goal.
    #[error("the start, {start}, must be short of the goal, {goal}")]
    StartNotBeforeGoal { start: u32, goal: u32 },
    /// A snake or ladder begins or ends beyond the goal.
    #[error("the jump {from} -> {to} leaves the board, whose goal is {goal}")]
    JumpOffBoard { from: u32, to: u32, goal: u32 },
    /// A square is past the last square, on a board that has squares beyond the goal.
    #[error("there is no square {square}, since the last square is {last}")]
    PastLastSquare { square: u32, last: u32 },
    /// The end rule is `Overshoot`, but the board has squares beyond the goal, so a piece can pass the goal without
    /// winning.
    #[error(
        "the board runs on from the goal, {goal}, to square {last}, so its end rule must be `stay` or `bounce`, not `overshoot`"
    )]
    OvershootBeyondGoal { goal: u32, last: u32 },
    /// A snake or ladder begins on the goal.
    #[error("the jump {from} -> {to} begins on the goal, where the game is over")]
    JumpFromGoal { from: u32, to: u32 },
    /// A jump ends where it begins.
    #[error("the jump {square} -> {square} goes nowhere")]
    JumpToItself { square: u32 },
    /// Two different jumps begin on one square.
    #[error("square {from} has two jumps, to {first} and to {second}")]
    TwoJumps { from: u32, first: u32, second: u32 },
    /// A jump was to be removed from a square on which no jump begins.
    #[error("no jump begins on square {square}")]
    NoJump { square: u32 },
    /// Chained jumps form a cycle, so a piece would never come to rest.
    #[error("chained jumps form a cycle through squares {}", listed(squares))]
    JumpCycle { squares: Vec<u32> },
    /// An effect, such as missing a turn, is placed on the goal or beyond it.
    #[error("square {square} can have no effect, since it is not short of the goal, {goal}")]
    EffectNotBeforeGoal { square: u32, goal: u32 },
    /// A jump begins on a square with an effect.
    #[error("square {square} can have no effect, since a jump begins there")]
    EffectOnJump { square: u32 },
    /// A square has two different effects.
    #[error("square {square} has two effects")]
    TwoEffects { square: u32 },
    /// The number of turns to miss on a square is 0, or is greater than the limit.
    #[error("the turns to miss on square {square} must be from 1 to {most}, not {turns}")]
    TurnsToMiss { square: u32, turns: u32, most: u32 },
    /// A player's current square is at or past the goal.
    #[error("a player cannot begin a turn on square {square}, since the goal is {goal}")]
    SquareNotBeforeGoal { square: u32, goal: u32 },

    /// A face of the die names a square or a colour that the board does not have.
    #[error(
        "the die has the face `{face}`, but the board, whose last square is {last}, has no such {what}"
    )]
    NowhereToGo { face: String, what: &'static str, last: u32 },
    /// A colour is given a square beyond the goal.
    #[error("the colour {colour} has the square {square}, past the goal, {goal}")]
    ColourOffBoard { colour: String, square: u32, goal: u32 },
    /// A square holds a piece until a certain face is rolled, but the die has no such face.
    #[error("square {square} holds a piece until the face {face}, which the die lacks")]
    HeldForEver { square: u32, face: String },
    /// A rule refers to doubles, but the die is not the sum of two dice.
    #[error("doubles need a die that is the sum of two dice, such as 2d6")]
    NoDoubles,
    /// A die lists the probability of one face twice.
    #[error("the die gives the probability of face {face} twice")]
    RepeatedFace { face: String },
    /// A face or a transition has a negative probability or weight.
    #[error("{of} has the negative chance {}", with_decimal(chance))]
    NegativeChance { of: String, chance: Box<Fraction> },
    /// The probabilities of a die's faces do not sum to exactly 1.
    #[error("the die's chances sum to {}, not 1", with_decimal(sum))]
    DieSum { sum: Box<Fraction> },
    /// A rule or a throw names a face that the die lacks.
    #[error("{named_by} names the face {face}, which the die lacks")]
    MissingFace { named_by: &'static str, face: String },
    /// There is a streak rule, but no face grants another roll.
    #[error("a streak needs at least one again_on face")]
    StreakWithoutAgain,
    /// A bounce could take a piece behind square 0.
    #[error("a roll of {face} could bounce off the last square, {goal}, and past square 0")]
    BouncePastZero { face: u32, goal: u32 },
    /// A player could be left rolling again for ever.
    #[error(
        "a turn that reaches square {square} never ends: every roll earns another, and none can win"
    )]
    EndlessTurn { square: u32 },

    /// The probabilities out of a state do not sum to 1. `rows` is the number of such states, and `state` is the one
    /// whose `sum` is furthest from 1. `transposed` is set if the columns do sum to 1.
    #[error("the row of state {state} sums to {}, not 1{}{}", with_decimal(sum), worst_of(*rows), hint(*transposed))]
    RowSum { state: String, sum: Box<Fraction>, rows: usize, transposed: bool },
    /// The probabilities of a start distribution do not sum to 1, or its weights are all 0.
    #[error("the start distribution sums to {}, not 1", with_decimal(sum))]
    StartSum { sum: Box<Fraction> },
    /// A question needs a chain in which every state leads to every other, but there is no path `from` one state `to` another.
    #[error(
        "this question needs an irreducible chain, but state {from} does not lead to state {to}"
    )]
    NotIrreducible { from: String, to: String },
    /// A matrix does not have exactly one row and one column for each state.
    #[error("a matrix of {rows} rows and {columns} columns does not fit {states} states")]
    MatrixShape { rows: usize, columns: usize, states: usize },
    /// The same state is listed twice.
    #[error("the state {state} is listed twice")]
    RepeatedState { state: String },
    /// The chain has no such state.
    #[error("the chain has no state {state}")]
    UnknownState { state: String },
    /// A state that must be absorbing for this computation is not absorbing.
    #[error("the state {state} is not absorbing")]
    NotAbsorbing { state: String },

    /// The computation needs to know which absorbing states win, but the chain has several and none were chosen.
    /// `ends` lists the first few. Choose with [`Chain::with_ends`](crate::Chain::with_ends).
    #[error(
        "the chain has several ends (absorbing states), such as {}, and nothing says which of them win",
        listed(ends)
    )]
    SeveralEnds { ends: Vec<String> },
    /// No policy can reach the target. If `surely` is set, no policy reaches it with probability 1.
    #[error("no strategy {} from {from}", if *surely { "surely arrives" } else { "ever arrives" })]
    NoStrategy { from: String, surely: bool },
    /// The least or the greatest expected total is infinite, because play from the state `from` may never reach a target.
    #[error("the {} from state {from}", if *is_greatest {
        "greatest expected total is infinite, since some policy may never reach a target"
    } else {
        "least expected total is infinite, since no policy surely reaches a target"
    })]
    InfiniteOptimum { from: String, is_greatest: bool },
    /// A total reward has no targets, no horizon and no discount, and a state that cannot be left keeps earning.
    #[error(
        "the state {state} cannot be left, and earns a reward at every step for ever; name the targets, where nothing is earned, or give a horizon or a discount"
    )]
    EndlessReward { state: String },
    /// Probabilities that depend on the parameter `p` do not sum to 1 for every `p`.
    #[error("the probabilities of {of} sum to {sum}, which is not 1 for every p")]
    FormulaSum { of: String, sum: String },
    /// A probability that depends on the parameter `p` is negative for some `p` from 0 to 1.
    #[error("{of} has the probability {chance}, which is negative for some p from 0 to 1")]
    NegativeSomewhere { of: String, chance: String },
    /// The values of `p` at which no probability is negative form this number of `intervals`, and not one.
    #[error(
        "the values of p at which no probability is negative form {intervals} intervals, and a formula needs exactly one"
    )]
    NoValidRange { intervals: usize },
    /// A value of the parameter `p` is outside the valid `range`.
    #[error("p must be {range}, not {}", with_decimal(p))]
    Parameter { p: Box<Fraction>, range: &'static str },
    /// A board has too few free squares for the requested number of new jumps.
    #[error("{jumps} new jumps do not fit: the board has free squares for {room}")]
    NoRoom { jumps: u64, room: usize },
    /// The designer found no board whose mean is close enough to the target. `nearest` describes the best board that
    /// it did find.
    #[error("found no such board with a mean within {within} of {mean}; {nearest}")]
    NoDesign { mean: String, within: String, nearest: String },
    /// Two rules cannot be used together.
    #[error("{0} cannot be combined with {1}")]
    Incompatible(&'static str, &'static str),
    /// A discount rate is -100% or less, or is negative when there is no horizon.
    #[error("the discount must be above -100%, and not below 0 unless there is a horizon; it is {}%", excerpt(&(&**rate * 100).to_string()))]
    Discount { rate: Box<Fraction> },
    /// Play may go on for ever, so the expected length is infinite, and the variance and the result of a match are
    /// undefined. `traps` lists the states from which play cannot finish.
    #[error(
        "the mean is infinite, since it is possible to reach {}, from which there is no way to finish",
        listed(traps)
    )]
    MayNeverEnd { traps: Vec<String> },
    /// The requested value is mathematically undefined, for the reason given.
    #[error("{0}")]
    Undefined(&'static str),
    /// The request does not apply to the given game or chain, or is incomplete, for the reason given. An example is a
    /// report section that is requested without a setting that it needs.
    #[error("{0}")]
    Misuse(&'static str),
    /// An exact fraction was requested of a value that involves an irrational root, such as most standard deviations.
    /// Its certified decimal is still available.
    #[error("the value involves a root that is not a fraction; ask for a decimal instead")]
    Irrational,

    /// The level of a quantile is not from 0 to 1.
    #[error("a quantile's level must be from 0 to 1, not {}", with_decimal(level))]
    Level { level: Box<Fraction> },
    /// The computation would exceed the work limit or the memory limit of its [`Budget`](crate::Budget).
    ///
    /// `needed` is an estimate of the work, or `limit + 1` if the amount is unknown.
    /// [`Budget::raised_for`](crate::Budget::raised_for) suggests a budget for another try.
    #[error("{task} would take {}", past_limits([*needed, *limit], [*memory_needed, *memory_limit]))]
    TooCostly { task: &'static str, needed: u64, limit: u64, memory_needed: u64, memory_limit: u64 },
    /// Players who meet have more combinations of positions than can be analysed, whatever the work limit. `states`
    /// is `u128::MAX` if there are too many to count.
    #[error("{players} players who meet have {} states, past the limit of {most}; simulate the game instead", count(*states))]
    TooManyStates { players: usize, states: u128, most: u64 },
    /// A value lies on or too near a rounding boundary to be rounded, and its exact fraction cannot be found within
    /// the budget.
    #[error(
        "the value is between {lower} and {upper}, too near a rounding boundary to decide {places} decimal {}; ask for one place more",
        if *places == 1 { "place" } else { "places" }
    )]
    Undecided { lower: String, upper: String, places: usize },
    /// Two values could not be compared: they agree to `places` decimal places, and their exact fractions cannot be
    /// found within the budget.
    #[error(
        "the two values agree to {places} decimal places, and their exact fractions are past the work limit"
    )]
    TooClose { places: usize },
    /// A result failed the internal check that certifies it. No input should cause this error. It is a bug in this
    /// crate, so please report it.
    #[error("a result failed {check}; please report this fault")]
    CheckFailed { check: &'static str },
    /// The timeout of the [`Budget`](crate::Budget) ran out.
    #[error("the timeout of {timeout:?} ran out")]
    TimedOut { timeout: std::time::Duration },
    /// The progress callback asked to stop.
    #[error("cancelled")]
    Cancelled,
    /// Two simulation tallies cannot be merged, a tally cannot be checked against a race, or a tally's own counts are
    /// inconsistent.
    #[error("{0}")]
    Mismatch(&'static str),

    /// A file could not be opened or read.
    #[error("{message}")]
    Io { kind: std::io::ErrorKind, message: String },
    /// A text or file cannot be parsed, or is ambiguous.
    #[error("{0}")]
    Unreadable(String),
    /// A file or a request cannot be used as it stands, but a `setting`, such as `normalize`, would say how to
    /// interpret it. `when` describes the case in which that setting is the right one.
    #[error("{cause}; {when}, use the setting `{setting}`")]
    Unsettled { cause: Box<Error>, when: &'static str, setting: &'static str },
    /// The error `cause` occurred on the given line of the input. Lines are counted from 1.
    #[error("line {line}: {cause}")]
    OnLine { line: usize, cause: Box<Error> },
    /// The error `cause` occurred in the file at `path`.
    #[error("{}: {cause}", printable(&path.to_string_lossy()))]
    InFile { path: std::path::PathBuf, cause: Box<Error> },
}

/// The broad category of an [`Error`], for programs that handle errors by kind. [`Error::kind`] returns it.
///
/// ```
/// use ladderchain::{Board, Budget, EndRule, ErrorKind, Game, Rules};
///
/// assert_eq!("goal 10, 3:12".parse::<Board>().unwrap_err().kind(), ErrorKind::BadInput);
/// let game = Game::new(Board::family(), Rules::new(EndRule::Stay))?;
/// let hurried = game.length()?.with_budget(&Budget::new().with_limit(10));
/// assert_eq!(hurried.mean()?.decimal(3).unwrap_err().kind(), ErrorKind::TooCostly);
/// # Ok::<(), ladderchain::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A board, a rule, a file or an argument is invalid, or is outside its allowed range.
    BadInput,
    /// The input is valid, but the requested result does not exist. An example is the expected length of a game that
    /// may never end.
    NoAnswer,
    /// The request is valid, but it exceeds a limit on work, memory or size.
    TooCostly,
    /// The progress callback asked to stop, or the timeout ran out.
    Cancelled,
    /// A file could not be opened or read.
    Io,
    /// An internal check failed, which is a bug in this crate.
    Internal,
}

impl Error {
    /// The category of this error. For an error that is located in a file or on a line, this is the category of its
    /// cause.
    pub fn kind(&self) -> ErrorKind {
        match self {
            Self::OnLine { cause, .. } | Self::InFile { cause, .. } => cause.kind(),
            Self::MayNeverEnd { .. }
            | Self::NoStrategy { .. }
            | Self::InfiniteOptimum { .. }
            | Self::EndlessReward { .. }
            | Self::NoDesign { .. }
            | Self::NotIrreducible { .. }
            | Self::Undefined(_)
            | Self::Irrational => ErrorKind::NoAnswer,
            Self::TooCostly { .. }
            | Self::TooManyStates { .. }
            | Self::Undecided { .. }
            | Self::TooClose { .. }
            | Self::OutOfRange { found: UNCOUNTED, .. } => ErrorKind::TooCostly,
            Self::Cancelled | Self::TimedOut { .. } => ErrorKind::Cancelled,
            Self::Io { .. } => ErrorKind::Io,
            Self::CheckFailed { .. } => ErrorKind::Internal,
            _ => ErrorKind::BadInput,
        }
    }

    /// Attaches a line number to this error. An error that already has a line number keeps it.
    pub(crate) fn on_line(self, line: usize) -> Self {
        let is_blamed = matches!(self, Self::OnLine { .. });
        if line == NO_LINE || is_blamed || self.kind() == ErrorKind::Cancelled {
            return self;
        }
        Self::OnLine { line, cause: Box::new(self) }
    }

    /// Adds the advice that the reader's `setting` resolves this error in the case that `when` describes.
    pub(crate) fn settled_by(self, when: &'static str, setting: &'static str) -> Self {
        Self::Unsettled { cause: Box::new(self), when, setting }
    }

    #[cfg(feature = "files")]
    pub(crate) fn in_file(self, path: &std::path::Path) -> Self {
        if self.kind() == ErrorKind::Cancelled {
            return self;
        }
        Self::InFile { path: path.into(), cause: Box::new(self) }
    }

    /// The error for a count that is known only to be more than `most`.
    pub(crate) fn past_limit(what: &'static str, least: u64, most: u64) -> Self {
        Self::OutOfRange { what, found: UNCOUNTED, least, most }
    }

    /// Whether a valid computation failed because of its size or its method, so that another method may still
    /// succeed.
    pub(crate) fn is_refusal(&self) -> bool {
        matches!(
            self,
            Self::TooCostly { .. }
                | Self::OutOfRange { .. }
                | Self::TooManyStates { .. }
                | Self::Undecided { .. }
                | Self::TooClose { .. }
                | Self::Irrational
        )
    }
}

/// The line number of a value that was not read from text.
pub(crate) const NO_LINE: usize = 0;

/// The value of `found` in [`Error::OutOfRange`] when counting stopped at the limit.
const UNCOUNTED: u128 = u128::MAX;

/// Returns [`Error::OutOfRange`] if `found` is outside `least..=most`.
pub(crate) fn in_range(
    what: &'static str,
    found: impl TryInto<u128>,
    least: u64,
    most: u64,
) -> Result<()> {
    let found = found.try_into().unwrap_or(UNCOUNTED);
    if found < least.into() || found > most.into() {
        return Err(Error::OutOfRange { what, found, least, most });
    }
    Ok(())
}

/// Checks a running count against `least..=most`. A count above `most` is reported as unknown, since the final total
/// may be far larger.
#[inline]
pub(crate) fn check_count(what: &'static str, so_far: usize, least: u64, most: u64) -> Result<()> {
    if so_far as u64 > most {
        return Err(Error::past_limit(what, least, most));
    }
    in_range(what, so_far, least, most)
}

fn out_of_range(found: u128, least: u64, most: u64) -> String {
    if found == UNCOUNTED {
        format!("would pass the limit of {most}")
    } else if least == most {
        format!("must be {least}, not {found}")
    } else {
        format!("must be from {least} to {most}, not {found}")
    }
}

fn count(found: u128) -> String {
    if found == UNCOUNTED { "over 10^38".into() } else { found.to_string() }
}

/// Describes the limits that are exceeded. Each argument holds the amount needed and then the limit.
fn past_limits([work, limit]: [u64; 2], [memory, memory_limit]: [u64; 2]) -> String {
    const MEGABYTE: u64 = 1_000_000;
    let mut parts = Vec::new();
    if work == u64::MAX {
        parts.push("more work than any limit allows".into());
    } else if work > limit {
        let amount = if work - limit == 1 {
            "an unknown amount".into()
        } else {
            format!("about {:.1e} units", work as f64)
        };
        parts.push(format!("{amount} of work, past the limit of {:.1e}", limit as f64));
    }
    if memory > memory_limit {
        let megabytes = memory.div_ceil(MEGABYTE);
        let limit = memory_limit as f64 / MEGABYTE as f64;
        parts.push(format!("{megabytes} MB of memory or more, past the limit of {limit} MB"));
    }
    parts.join(", and ")
}

/// A list such as `a, b or c`.
#[cfg(feature = "files")]
pub(crate) fn alternatives(items: &[impl ToString]) -> String {
    match items {
        [others @ .., last] if !others.is_empty() => {
            let others: Vec<String> = others.iter().map(ToString::to_string).collect();
            format!("{} or {}", others.join(", "), last.to_string())
        }
        _ => listed(items),
    }
}

/// The first few items, and how many more there are.
pub(crate) fn listed(items: &[impl ToString]) -> String {
    const SHOWN: usize = 20;
    let names: Vec<String> = items.iter().take(SHOWN).map(ToString::to_string).collect();
    match items.len().saturating_sub(SHOWN) {
        0 => names.join(", "),
        more => format!("{} and {more} more", names.join(", ")),
    }
}

/// Formats a number so that the user who typed it will recognise it. A short fraction is shown with its decimal
/// beside it. A long fraction that equals a terminating decimal is shown only as that decimal.
pub(crate) fn with_decimal(number: &Fraction) -> String {
    const FEW_PLACES: usize = 4;
    const MOST_PLACES: usize = 20;
    const MOST_SHORT_DIGITS: usize = 8;
    let fraction = excerpt(&number.to_string());
    if number.digits() > MOST_SHORT_DIGITS
        && let Some(decimal) = number.terminating_decimal()
    {
        return decimal;
    }
    if number.denominator().is_one() {
        return fraction;
    }
    let decimal = number.rounded(MOST_PLACES);
    if decimal.parse().as_ref() == Ok(number) {
        return format!("{fraction} ({})", decimal.trim_end_matches('0'));
    }
    let short = number.rounded(FEW_PLACES);
    format!("{fraction} (about {})", if short.ends_with("000") { decimal } else { short })
}

fn worst_of(rows: usize) -> String {
    if rows == 1 {
        ", and is the only row that misses".into()
    } else {
        format!(", and is the worst of {rows} rows that miss")
    }
}

fn hint(transposed: bool) -> &'static str {
    if transposed { "; the columns do sum to 1, so the matrix looks transposed" } else { "" }
}
