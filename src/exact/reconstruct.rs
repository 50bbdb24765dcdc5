//! Rational reconstruction: the one small fraction that has a given residue.

use dashu_int::ops::{BitTest, DivRem, UnsignedAbs};
use dashu_int::{IBig, UBig};

use crate::error::Result;
use crate::number::Fraction;
use crate::threads::try_map;
use crate::work::Meter;

/// Proved sizes of some fractions, written over one common denominator.
#[derive(Clone, Copy, Debug)]
pub(super) struct Bounds {
    pub numer_bits: usize,
    pub denom_bits: usize,
}

impl Bounds {
    /// A modulus of at least 2 to this power determines the fractions.
    pub fn modulus_bits(self) -> usize {
        self.numer_bits.saturating_add(self.denom_bits).saturating_add(3)
    }

    /// The work of finding one fraction in lowest terms.
    pub fn work(self) -> f64 {
        let words = self.modulus_bits() as f64 / 64.0;
        2e3 + 150.0 * words + 0.8 * words * words
    }
}

/// The fraction within `bounds` that is congruent to the `residue` of each item.
pub(super) fn fractions<T: Sync>(
    items: &[T],
    residue: impl Fn(&T) -> UBig + Sync,
    modulus: &UBig,
    bounds: Bounds,
    meter: &Meter,
) -> Result<Vec<Fraction>> {
    let runs: Vec<&[T]> = items.chunks(items.len().div_ceil(8).max(1)).collect();
    let found = try_map(&runs, items.len() as f64 * bounds.work(), |run| {
        // Times the denominators seen so far, a residue is nearly an integer, and Euclid ends at once.
        let mut shared = UBig::ONE;
        let fraction = |item: &T| {
            meter.spend(bounds.work())?;
            let (numer, denom) =
                reconstruct(residue(item) * &shared % modulus, modulus, bounds.numer_bits + 2);
            let lowest = shared.is_one();
            shared *= denom;
            Ok(if lowest {
                Fraction::coprime(numer, shared.clone())
            } else {
                Fraction::reduce(numer, shared.clone())
            })
        };
        run.iter().map(fraction).collect::<Result<Vec<Fraction>>>()
    })?;
    Ok(found.into_iter().flatten().collect())
}

/// The first remainder below `2^stop` in Euclid's algorithm on `modulus` and `residue`, and its cofactor.
fn reconstruct(residue: UBig, modulus: &UBig, stop: usize) -> (IBig, UBig) {
    if residue.bit_len() <= stop {
        return (residue.into(), UBig::ONE);
    }
    let mut pair = [modulus.clone(), residue];
    let [[left, right], _] = reduce(&mut pair, stop);
    (pair[1].as_ibig() - pair[0].as_ibig(), left + right)
}

/// A matrix of determinant 1 with no negative entry; the old pair is this times the new.
type Steps = [[UBig; 2]; 2];

const NO_STEPS: Steps = [[UBig::ONE, UBig::ZERO], [UBig::ZERO, UBig::ONE]];

/// Subtracts each of the pair from the other for as long as both stay at least `2^stop`.
///
/// This is the half-gcd in the form given by Möller (2008). Steps found on the top `2k - 1` bits,
/// stopping at `k`, have entries below `2^(k - 1)`, so they take less than half off the whole
/// numbers. The depth of the recursion is the logarithm of the length.
fn reduce(pair: &mut [UBig; 2], stop: usize) -> Steps {
    let length = |pair: &[UBig; 2]| pair[0].bit_len().max(pair[1].bit_len());
    let mut steps = NO_STEPS;
    if pair.iter().any(|n| n.bit_len() <= stop) {
        return steps;
    }
    let stride = ((length(pair) - stop) / 2 + 2).max(64);
    while apart(pair, stop) {
        let half = stride.min(length(pair) - stop).min(length(pair).div_ceil(2));
        let mut top = pair.each_ref().map(|n| n >> (length(pair) + 1 - 2 * half));
        let mut next = match (u128::try_from(&top[0]), u128::try_from(&top[1])) {
            (Ok(a), Ok(b)) => reduce_words([a, b], half),
            _ => reduce(&mut top, half),
        };
        if next == NO_STEPS {
            let (large, small) = if pair[0] > pair[1] { (0, 1) } else { (1, 0) };
            let (quotient, rest) = (&pair[large] - (UBig::ONE << stop)).div_rem(&pair[small]);
            (next[large][small], pair[large]) = (quotient, rest + (UBig::ONE << stop));
        } else {
            let ([[a, b], [c, d]], [x, y]) = (&next, &*pair);
            *pair = [d * x - b * y, a * y - c * x];
        }
        steps = if steps == NO_STEPS {
            next
        } else {
            steps.map(|[a, b]| [0, 1].map(|j| &a * &next[0][j] + &b * &next[1][j]))
        };
    }
    steps
}

fn apart(pair: &[UBig; 2], stop: usize) -> bool {
    (pair[0].as_ibig() - pair[1].as_ibig()).unsigned_abs().bit_len() > stop
}

/// [`reduce`] on numbers of fewer than `2 stop` bits that fit two words.
fn reduce_words([mut a, mut b]: [u128; 2], stop: usize) -> Steps {
    let floor = 1_u128 << stop;
    let [mut p, mut q, mut r, mut s]: [u64; 4] = [1, 0, 0, 1];
    while a.min(b) >= floor && a.abs_diff(b) >= floor {
        if a > b {
            let times = (a - floor) / b;
            (a, q, s) = (a - times * b, q + times as u64 * p, s + times as u64 * r);
        } else {
            let times = (b - floor) / a;
            (b, p, r) = (b - times * a, p + times as u64 * q, r + times as u64 * s);
        }
    }
    [[p, q], [r, s]].map(|row| row.map(UBig::from))
}
