//! Euclid's algorithm, stopped part of the way: the half-gcd in the form given by Möller (2008).

use dashu_int::UBig;
use dashu_int::ops::{BitTest, DivRem, UnsignedAbs};

/// A sequence of Euclidean steps, as a matrix with determinant 1 and no negative entry. The pair before
/// the steps equals this matrix times the pair after them.
pub type Steps = [[UBig; 2]; 2];

const IDENTITY: Steps = [[UBig::ONE, UBig::ZERO], [UBig::ZERO, UBig::ONE]];

/// Repeatedly subtracts the smaller number of the pair from the larger, for as long as both stay at
/// least `2^stop`. Returns the steps taken.
///
/// Steps that are found from the top `2k - 1` bits, stopping at `k`, have entries below `2^(k - 1)`.
/// Applied to the full numbers, they therefore leave more than half of what the top bits predict. The
/// depth of the recursion is logarithmic in the length of the numbers.
pub fn half_gcd(pair: &mut [UBig; 2], stop: usize) -> Steps {
    let mut steps = IDENTITY;
    if pair.iter().any(|n| n.bit_len() <= stop) {
        return steps;
    }
    let stride = ((length(pair) - stop) / 2 + 2).max(u64::BITS as usize);
    while can_go_on(pair, stop) {
        let bits_to_gain = stride.min(length(pair) - stop).min(length(pair).div_ceil(2));
        let mut next = steps_on_top_bits(pair, bits_to_gain);
        if next == IDENTITY {
            next = divide_once(pair, stop);
        } else {
            let [[a, b], [c, d]] = &next;
            let [x, y] = &*pair;
            *pair = [d * x - b * y, a * y - c * x];
        }
        steps = if steps == IDENTITY { next } else { product(steps, &next) };
    }
    steps
}

fn length([x, y]: &[UBig; 2]) -> usize {
    x.bit_len().max(y.bit_len())
}

fn can_go_on([x, y]: &[UBig; 2], stop: usize) -> bool {
    (x.as_ibig() - y.as_ibig()).unsigned_abs().bit_len() > stop
}

/// The steps that the top `2 bits - 1` bits of the pair allow.
fn steps_on_top_bits(pair: &[UBig; 2], bits: usize) -> Steps {
    let dropped = length(pair) + 1 - 2 * bits;
    let mut top = pair.each_ref().map(|n| n >> dropped);
    match top.each_ref().map(u128::try_from) {
        [Ok(x), Ok(y)] => half_gcd_of_words(x, y, bits),
        _ => half_gcd(&mut top, bits),
    }
}

/// Subtracts the smaller number from the larger as many times as possible while leaving at least `2^stop`.
fn divide_once(pair: &mut [UBig; 2], stop: usize) -> Steps {
    let larger = usize::from(pair[0] <= pair[1]);
    let smaller = 1 - larger;
    let floor = UBig::ONE << stop;
    let (quotient, remainder) = (&pair[larger] - &floor).div_rem(&pair[smaller]);
    pair[larger] = remainder + floor;
    let mut step = IDENTITY;
    step[larger][smaller] = quotient;
    step
}

fn product(left: Steps, [top, bottom]: &Steps) -> Steps {
    left.map(|[a, b]| [&a * &top[0] + &b * &bottom[0], &a * &top[1] + &b * &bottom[1]])
}

/// [`half_gcd`] on numbers of fewer than `2 stop` bits that fit two words.
fn half_gcd_of_words(mut x: u128, mut y: u128, stop: usize) -> Steps {
    let floor = 1_u128 << stop;
    let mut steps: [[u64; 2]; 2] = [[1, 0], [0, 1]];
    while x.min(y) >= floor && x.abs_diff(y) >= floor {
        if x > y {
            let quotient = (x - floor) / y;
            x -= quotient * y;
            steps[0][1] += quotient as u64 * steps[0][0];
            steps[1][1] += quotient as u64 * steps[1][0];
        } else {
            let quotient = (y - floor) / x;
            y -= quotient * x;
            steps[0][0] += quotient as u64 * steps[0][1];
            steps[1][0] += quotient as u64 * steps[1][1];
        }
    }
    steps.map(|row| row.map(UBig::from))
}
