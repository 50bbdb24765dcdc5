//! Arithmetic modulo primes, and the ways back to integers and fractions.

pub mod crt;
pub mod half_gcd;
pub mod lanes;
pub mod montgomery;
pub mod multimodular;
pub mod primes;
pub mod reconstruction;
