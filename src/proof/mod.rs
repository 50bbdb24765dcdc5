//! Every check and error bound that a certified result rests on. `docs/mathematics.md` has the
//! theorems, under the numbers that are used here, and `docs/design.md` lists all that must be trusted.
//!
//! | File | Vouches for |
//! |---|---|
//! | `interval` | Every operation on bounds, which rounds outward |
//! | `residual` | The digits of a linear solve, whatever proposed it |
//! | `words` | The same in machine words, on the chain as it is stored |
//! | `float_steps`, `scaled` | A cdf that is stepped in floats |
//! | `fixed_point`, `squaring` | Steps and powers of a matrix in fixed point |
//! | `tails` | An infinite sum that is cut short |
//! | `mass` | The sweeps of players who meet |
//! | `size_bounds`, `witness` | A fraction that was found modulo primes |

pub mod fixed_point;
pub mod float_steps;
mod interval;
pub mod mass;
pub mod residual;
mod scaled;
pub mod size_bounds;
pub mod squaring;
pub mod tails;
mod witness;
pub mod words;

pub(crate) use interval::Interval;
pub(crate) use scaled::Scaled;
pub(crate) use witness::Witness;
