//! Arithmetic modulo primes, and the reconstruction of integers and fractions from their residues.

pub mod crt;
pub mod half_gcd;
pub mod lanes;
pub mod montgomery;
pub mod multimodular;
pub mod primes;
pub mod reconstruction;
