//! Arithmetic modulo one odd prime below 2^60, by Montgomery's method with radix 2^64.

use dashu_int::{IBig, UBig};

/// The integers modulo a prime. A product of large primes serves as well, except that a number which shares a factor
/// with it has no inverse.
///
/// The *Montgomery form* of a residue is that residue times 2^64. If one factor of [`mul`](Self::mul)
/// is in Montgomery form, the product is in the same form as the other factor.
#[derive(Clone, Copy, Debug)]
pub struct PrimeField {
    pub prime: u64,
    /// The inverse of the prime modulo 2^64.
    pub prime_inverse: u64,
    /// 2^64 and its square, modulo the prime.
    radix: u64,
    radix_squared: u64,
}

/// One entry of a sparse vector, in Montgomery form. It is packed, because reading these entries from
/// memory limits the speed of a large solve.
#[derive(Clone, Copy, Debug)]
#[repr(C, packed(4))]
pub struct Entry {
    pub index: u32,
    pub value: u64,
}

impl PrimeField {
    pub fn new(prime: u64) -> Self {
        let radix = (1_u128 << 64) % u128::from(prime);
        let radix_squared = (radix * radix % u128::from(prime)) as u64;
        Self { prime, prime_inverse: word_inverse(prime), radix: radix as u64, radix_squared }
    }

    /// Montgomery's reduction: `wide / 2^64`, for `wide` below the prime times 2^64.
    #[inline(always)]
    fn redc(self, wide: u128) -> u64 {
        let quotient = (wide as u64).wrapping_mul(self.prime_inverse);
        let multiple = u128::from(quotient) * u128::from(self.prime);
        self.sub((wide >> 64) as u64, (multiple >> 64) as u64)
    }

    /// The Montgomery product `word * residue / 2^64`. `word` may be any word, and `residue` must be below the prime.
    #[inline(always)]
    pub fn mul(self, word: u64, residue: u64) -> u64 {
        self.redc(u128::from(word) * u128::from(residue))
    }

    #[inline(always)]
    pub fn add(self, a: u64, b: u64) -> u64 {
        let sum = a + b;
        sum.min(sum.wrapping_sub(self.prime))
    }

    #[inline(always)]
    pub fn sub(self, a: u64, b: u64) -> u64 {
        let difference = a.wrapping_sub(b);
        difference.min(difference.wrapping_add(self.prime))
    }

    #[inline(always)]
    pub fn reduce(self, word: u64) -> u64 {
        self.mul(word, self.radix)
    }

    #[inline]
    pub fn residue(self, n: &UBig) -> u64 {
        match u64::try_from(n) {
            Ok(word) if word < self.prime => word,
            _ => n % self.prime,
        }
    }

    #[inline]
    pub fn signed_residue(self, n: &IBig) -> u64 {
        match n.as_ubig() {
            Some(size) => self.residue(size),
            None => (n % self.prime as i64).rem_euclid(self.prime as i64) as u64,
        }
    }

    #[inline]
    pub fn montgomery_form(self, word: u64) -> u64 {
        self.mul(word, self.radix_squared)
    }

    /// The inverse of `value`, or `None` if it is 0. Both `value` and the result are in Montgomery form.
    pub fn invert(self, value: u64) -> Option<u64> {
        let plain = self.mul(1, value);
        modular_inverse(plain, self.prime).map(|inverse| self.montgomery_form(inverse))
    }

    /// `first` plus the dot product of a sparse and a dense vector. `first` is the product of a
    /// number in Montgomery form and one below 2^63.
    #[inline(always)]
    pub fn dot(self, first: u128, sparse: &[Entry], dense: &[u64]) -> u64 {
        /// The sum of this many products stays below half of `ceiling`, which is the prime times 2^64.
        const UNREDUCED: usize = 8;
        let add_product = |sum: u128, entry: &Entry| {
            sum + u128::from(entry.value) * u128::from(dense[entry.index as usize])
        };
        if sparse.len() <= UNREDUCED {
            // During substitution the first entry is the last to become known, so it is added last.
            return self.redc(sparse.iter().rfold(first, add_product));
        }
        let ceiling = u128::from(self.prime) << 64;
        let mut sum = first;
        for chunk in sparse.chunks(UNREDUCED) {
            sum = chunk.iter().fold(sum, add_product);
            if sum >= ceiling {
                sum -= ceiling;
            }
        }
        self.redc(sum)
    }
}

/// The inverse of an odd number modulo 2^64, by Newton's iteration.
pub fn word_inverse(odd: u64) -> u64 {
    // An odd number is its own inverse to 3 bits, and each step doubles the bits that are right.
    let mut inverse = odd;
    for _ in 0..5 {
        inverse = inverse.wrapping_mul(2_u64.wrapping_sub(odd.wrapping_mul(inverse)));
    }
    inverse
}

/// The inverse of `value` modulo a `modulus` below 2^63, by the extended Euclidean algorithm.
pub fn modular_inverse(value: u64, modulus: u64) -> Option<u64> {
    // Each remainder is congruent to its cofactor times `value`.
    let mut remainders = [modulus, value];
    let mut cofactors = [0_i64, 1];
    while remainders[1] != 0 {
        let quotient = remainders[0] / remainders[1];
        remainders = [remainders[1], remainders[0] % remainders[1]];
        cofactors = [cofactors[1], cofactors[0] - quotient as i64 * cofactors[1]];
    }
    (remainders[0] == 1).then(|| cofactors[0].rem_euclid(modulus as i64) as u64)
}
