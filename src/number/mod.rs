//! Exact fractions and their correctly rounded decimals.

mod arithmetic;
mod big;
mod decimal;
mod fraction;
mod interval;
mod parse;

pub(crate) use big::{lcm, log2, product_bits};
pub(crate) use decimal::check_places;
pub use fraction::{Fraction, NumberError};
pub(crate) use interval::Interval;
pub(crate) use parse::excerpt;
