//! Polynomials in one variable, `p`, and their roots between 0 and 1.

mod coefficients;
mod parse;
pub(crate) mod roots;
mod value;

pub(crate) use coefficients::Coefficients;
pub use value::Polynomial;
pub(crate) use value::check_parameter;
