//! The checks and error bounds that certified results rest on. `docs/design.md` lists all that must be trusted.
//!
//! `docs/mathematics.md` has the theorems, under the numbers that are used here.
//!
//! | File | Vouches for |
//! |---|---|
//! | `interval` | Every operation on bounds, which rounds outward |
//! | `residual` | The digits of a linear solve, whatever proposed it |
//! | `words` | The same in machine words, on the chain as it is stored |
//! | `float_steps` | A cdf that is stepped in floats |
//! | `tails` | An infinite sum that is cut short |
//! | `mass` | The sweeps of players who meet |
//! | `size_bounds`, `witness` | A fraction that was found modulo primes |

pub mod float_steps;
mod interval;
pub mod mass;
pub mod residual;
pub mod size_bounds;
pub mod tails;
mod witness;
pub mod words;

pub(crate) use interval::Interval;
pub(crate) use witness::Witness;
