//! Every check and error bound that a certified result depends on. The theorem numbers refer to
//! `docs/mathematics.md`, and `docs/design.md` lists all the code that must be trusted.
//!
//! | File | What it certifies |
//! |---|---|
//! | `interval` | Interval arithmetic, which rounds outward |
//! | `residual` | An approximate solution of a linear system, whatever proposed it |
//! | `words` | An approximate solution in machine words, on the chain as it is stored |
//! | `bellman` | Bounds on the optimal values of a decision process |
//! | `float_steps`, `scaled` | A cdf that is computed step by step in floats |
//! | `fixed_point`, `squaring` | Matrix–vector products and matrix powers in fixed point |
//! | `fixed_matrix` | Matrix–vector products in machine words |
//! | `trend` | The extrapolation of a finite horizon |
//! | `inverse` | An approximate inverse in floats |
//! | `tails` | A truncated infinite sum |
//! | `mass` | The sweeps that solve a race in which the players interact |
//! | `size_bounds`, `witness` | A fraction that was found modulo primes |

pub mod bellman;
pub mod fixed_matrix;
pub mod fixed_point;
pub mod float_powers;
pub mod float_steps;
mod interval;
pub mod inverse;
pub mod mass;
pub mod residual;
mod scaled;
pub mod size_bounds;
pub mod squaring;
pub mod tails;
pub mod trend;
mod witness;
pub mod words;

pub(crate) use interval::Interval;
pub(crate) use scaled::Scaled;
pub(crate) use witness::Witness;
