//! Polynomials in one variable, `p`, and their roots between 0 and 1.

mod coefficients;
mod modular_gcd;
mod parse;
mod quotient;
pub(crate) mod roots;
mod value;

pub(crate) use coefficients::Coefficients;
pub(crate) use quotient::Quotient;
pub use value::Polynomial;
pub(crate) use value::check_parameter;
