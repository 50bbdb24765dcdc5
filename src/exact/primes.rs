//! A supply of odd primes below 2^29, by a segmented sieve.

use std::sync::LazyLock;

use crate::error::Error;

/// Odd primes in increasing order.
#[derive(Clone)]
pub(crate) struct Primes {
    /// The odd number that the next segment begins with.
    next: u32,
    /// Sieved primes not yet given out, largest first.
    ready: Vec<u32>,
}

impl Primes {
    const END: u32 = 1 << 29;
    /// About how many bits each of the large primes adds to a modulus.
    pub(super) const BITS: f64 = 28.8;

    /// The 3.3 million primes just below 2^29, enough for a modulus of 96 million bits.
    pub fn large() -> Self {
        // The first segment is a constant, and all that most questions need.
        static FIRST: LazyLock<Primes> = LazyLock::new(|| {
            let mut primes = Primes::from(Primes::END - (1 << 26));
            primes.sieve_segment();
            primes
        });
        FIRST.clone()
    }

    pub(super) fn from(least: u32) -> Self {
        Self { next: least.max(3) | 1, ready: Vec::new() }
    }

    pub(super) fn exhausted() -> Error {
        Error::Undefined("the exact answer is too long to compute, whatever the work limit")
    }

    fn sieve_segment(&mut self) {
        const ODD_NUMBERS: u32 = 6_000;
        let (first, end) = (self.next, (self.next + 2 * ODD_NUMBERS).min(Self::END));
        let root = end.isqrt();
        let mut divisors = vec![true; root as usize / 2 + 1];
        let mut prime = vec![true; (end - first).div_ceil(2) as usize];
        for divisor in (3..=root).step_by(2) {
            if divisors[divisor as usize / 2] {
                let multiple = (first.div_ceil(divisor) | 1).max(divisor) * divisor;
                strike(&mut divisors, divisor * divisor / 2, divisor);
                strike(&mut prime, (multiple - first) / 2, divisor);
            }
        }
        self.ready
            .extend((0..prime.len()).rev().filter(|&i| prime[i]).map(|i| first + 2 * i as u32));
        self.next = end;
    }
}

fn strike(marks: &mut [bool], first: u32, step: u32) {
    let mut at = first as usize;
    while let Some(mark) = marks.get_mut(at) {
        *mark = false;
        at += step as usize;
    }
}

impl Iterator for Primes {
    type Item = u32;

    fn next(&mut self) -> Option<u32> {
        while self.ready.is_empty() && self.next < Self::END {
            self.sieve_segment();
        }
        self.ready.pop()
    }
}
