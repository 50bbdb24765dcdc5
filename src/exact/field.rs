//! Arithmetic modulo one odd prime below 2^60, by Montgomery's method with radix 2^64.

use dashu_int::UBig;

/// A *multiplier* is a residue times 2^64. A product with one multiplier has the form of the other factor.
#[derive(Clone, Copy, Debug)]
pub(super) struct Field {
    pub prime: u64,
    /// The inverse of the prime modulo 2^64.
    pub inverse: u64,
    radix_squared: u64,
}

impl Field {
    pub const LARGEST_PRIME: u64 = (1 << 60) - 93;

    pub fn new(prime: u64) -> Self {
        let radix = (1_u128 << 64) % u128::from(prime);
        Self {
            prime,
            inverse: word_inverse(prime),
            radix_squared: (radix * radix % u128::from(prime)) as u64,
        }
    }

    /// `wide / 2^64` modulo the prime, for `wide` below the prime times 2^64.
    #[inline(always)]
    fn reduce(self, wide: u128) -> u64 {
        let multiple =
            u128::from((wide as u64).wrapping_mul(self.inverse)) * u128::from(self.prime);
        self.sub((wide >> 64) as u64, (multiple >> 64) as u64)
    }

    /// The product of any word and a reduced number.
    #[inline(always)]
    pub fn mul(self, word: u64, reduced: u64) -> u64 {
        self.reduce(u128::from(word) * u128::from(reduced))
    }

    #[inline(always)]
    pub fn add(self, a: u64, b: u64) -> u64 {
        (a + b).min((a + b).wrapping_sub(self.prime))
    }

    #[inline(always)]
    pub fn sub(self, a: u64, b: u64) -> u64 {
        a.wrapping_sub(b).min(a.wrapping_sub(b).wrapping_add(self.prime))
    }

    pub fn residue(self, n: &UBig) -> u64 {
        u64::try_from(n).ok().filter(|&word| word < self.prime).unwrap_or_else(|| n % self.prime)
    }

    pub fn multiplier(self, word: u64) -> u64 {
        self.mul(word, self.radix_squared)
    }

    /// The inverse of a multiplier, as a multiplier.
    pub fn invert(self, multiplier: u64) -> Option<u64> {
        modular_inverse(self.mul(1, multiplier), self.prime).map(|inverse| self.multiplier(inverse))
    }

    /// `first` plus the sum of `multiplier * values[index]` over `terms`. `first` is the product
    /// of a multiplier and a number below 2^63.
    #[inline(always)]
    pub fn dot(self, first: u128, terms: &[(usize, u64)], values: &[u64]) -> u64 {
        let ceiling = u128::from(self.prime) << 64;
        let add = |sum: u128, &(index, multiplier): &(usize, u64)| {
            sum + u128::from(multiplier) * u128::from(values[index])
        };
        // Eight products stay below half the ceiling.
        if terms.len() <= 8 {
            return self.reduce(terms.iter().fold(first, add));
        }
        self.reduce(terms.chunks(8).fold(first, |sum, chunk| {
            let sum = chunk.iter().fold(sum, add);
            if sum >= ceiling { sum - ceiling } else { sum }
        }))
    }
}

/// The inverse of an odd number modulo 2^64. Each Newton step doubles the correct bits, from 3.
pub(super) fn word_inverse(odd: u64) -> u64 {
    (0..5).fold(odd, |x, _| x.wrapping_mul(2_u64.wrapping_sub(odd.wrapping_mul(x))))
}

/// The inverse of `value` modulo a `modulus` below 2^63.
pub(super) fn modular_inverse(value: u64, modulus: u64) -> Option<u64> {
    let (mut a, mut b, mut x, mut y) = (modulus, value, 0_i64, 1_i64);
    while b != 0 {
        (a, b, x, y) = (b, a % b, y, x - (a / b) as i64 * y);
    }
    (a == 1).then(|| x.rem_euclid(modulus as i64) as u64)
}
