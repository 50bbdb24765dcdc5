//! Exact fractions, intervals, and their correctly rounded decimals.

mod arithmetic;
mod decimal;
mod fraction;
mod integers;
mod interval;
mod parse;
mod scaled;
mod significant;

pub(crate) use decimal::check_places;
pub use fraction::{Fraction, NumberError};
pub(crate) use integers::{lcm, log2, longest_bits, magnitude_bits, power_bits, product_bits};
pub(crate) use interval::Interval;
pub(crate) use parse::excerpt;
pub(crate) use scaled::Scaled;
pub(crate) use significant::{Significant, check_significant};
