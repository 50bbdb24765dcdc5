//! Exact fractions and their correctly rounded decimals.

// Rustdoc lists methods in the order of their modules, so the module with `Fraction::new` comes first.
mod fraction;

mod arithmetic;
mod decimal;
mod float;
mod integers;
mod parse;
mod short_decimal;
mod significant;

pub(crate) use decimal::{check_places, common_rounding, pad_number};
pub use float::Number;
pub use fraction::{Fraction, NumberError};
pub(crate) use integers::{
    best_of_draws, convolution, lcm, longest_bits, magnitude_bits, nearest_integer, power_bits,
    product_bits,
};
#[cfg(feature = "files")]
pub(crate) use parse::cell_parts;
#[cfg(feature = "report")]
pub(crate) use parse::is_unprintable;
pub(crate) use parse::{are_digits, excerpt, printable};
#[cfg(feature = "files")]
pub(crate) use short_decimal::{ShortDecimal, power_of_ten};
pub(crate) use significant::{Significant, check_significant};
