//! The supply of primes: two just below 2^60, and a segmented sieve of Eratosthenes below 2^29.

use std::sync::LazyLock;

use crate::error::Error;

/// The two largest primes that a [`PrimeField`](super::montgomery::PrimeField) takes.
pub const WORD_PRIMES: [u64; 2] = [(1 << 60) - 93, (1 << 60) - 107];

/// The sieve stops here, because the vector arithmetic supports no larger prime.
const END: u32 = 1 << 29;

/// Where [`Primes::large`] begins. Each prime from here on has over 28.8 bits.
const FIRST_LARGE: u32 = END - (1 << 26);

/// Odd primes in increasing order.
#[derive(Clone)]
pub(crate) struct Primes {
    /// The odd number that the next segment begins with.
    next: u32,
    /// The primes that have been sieved but not yet returned, largest first.
    ready: Vec<u32>,
}

impl Primes {
    /// The large primes are enough for a modulus of this many bits.
    pub const MAX_MODULUS_BITS: usize = 96_000_000;

    /// The 3.3 million primes just below 2^29.
    pub fn large() -> Self {
        // The first segment is sieved once and cached. Most computations need no other.
        static FIRST: LazyLock<Primes> = LazyLock::new(|| {
            let mut primes = Primes::starting_at(FIRST_LARGE);
            primes.sieve_segment();
            primes
        });
        FIRST.clone()
    }

    pub fn starting_at(least: u32) -> Self {
        Self { next: least.max(3) | 1, ready: Vec::new() }
    }

    /// The error for a result that needs more primes than are available.
    pub fn exhausted() -> Error {
        Error::past_limit("the bits of an exact answer", 0, Self::MAX_MODULUS_BITS as u64)
    }

    /// Sieves the next segment into `ready`. Both tables of marks have entries for odd numbers only.
    fn sieve_segment(&mut self) {
        const ODD_NUMBERS: u32 = 6_000;
        let first = self.next;
        let end = (first + 2 * ODD_NUMBERS).min(END);
        let root = end.isqrt();
        let mut is_small_prime = vec![true; root as usize / 2 + 1];
        let mut is_prime = vec![true; (end - first).div_ceil(2) as usize];
        for divisor in (3..=root).step_by(2) {
            if is_small_prime[divisor as usize / 2] {
                let least_odd_cofactor = (first.div_ceil(divisor) | 1).max(divisor);
                strike(&mut is_small_prime, divisor * divisor / 2, divisor);
                strike(&mut is_prime, (least_odd_cofactor * divisor - first) / 2, divisor);
            }
        }
        let places = (0..is_prime.len()).rev().filter(|&place| is_prime[place]);
        self.ready.extend(places.map(|place| first + 2 * place as u32));
        self.next = end;
    }
}

fn strike(marks: &mut [bool], first: u32, step: u32) {
    let mut place = first as usize;
    while let Some(mark) = marks.get_mut(place) {
        *mark = false;
        place += step as usize;
    }
}

impl Iterator for Primes {
    type Item = u32;

    fn next(&mut self) -> Option<u32> {
        while self.ready.is_empty() && self.next < END {
            self.sieve_segment();
        }
        self.ready.pop()
    }
}
