//! The objectives that can be named in a word.

use crate::named::named;

/// What a policy optimizes, where that needs no reward.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Aim {
    /// Minimize the expected number of steps to a target, among the policies that reach a target with probability 1.
    Fastest,
    /// Maximize the probability of reaching a target.
    Likeliest,
    /// Maximize the expected number of steps to a target. That is infinite if some policy may never reach one.
    Slowest,
    /// Minimize the probability of reaching a target.
    Unlikeliest,
}

named!(Aim, "aim", "fastest, slowest, likeliest or unlikeliest", Fastest "fastest", Likeliest "likeliest", Slowest "slowest", Unlikeliest "unlikeliest");
