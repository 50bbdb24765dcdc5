//! The probability of winning more games of a match than the opponent. The exact and certified engines share it.
//!
//! Let `x` mark a loss. The generating function of a match is then `f(x)^m` for a quadratic `f`, times a
//! factor for one more game if the number of games is odd and no game can be drawn. The lower half of the
//! coefficients of `f(x)^m` obey a recurrence with no negative term, so rounding every step in one direction
//! gives a bound.

use dashu_int::UBig;
use dashu_int::ops::BitTest;

use crate::budget::{Meter, Work};
use crate::error::Result;

/// A match between two players. The probabilities of its single games are values of type `T`.
#[derive(Clone, Debug)]
pub struct MatchQuestion<T> {
    pub games: usize,
    pub single_games: SingleGames<T>,
}

#[derive(Clone, Debug)]
pub enum SingleGames<T> {
    /// Every game has the same probabilities, and can be drawn.
    WithDraws(DrawnGame<T>),
    UnlikeWithDraws {
        odd: DrawnGame<T>,
        even: DrawnGame<T>,
    },
    /// No game can be drawn. `odd` has each player's win probability in the odd-numbered games (the first,
    /// third and so on), and `even` has it in the even-numbered games.
    Decisive {
        odd: [T; 2],
        even: [T; 2],
    },
}

/// A game that can be drawn. `wins` has each player's win probability.
#[derive(Clone, Debug)]
pub struct DrawnGame<T> {
    pub wins: [T; 2],
    pub draw: T,
}

impl<T> DrawnGame<T> {
    /// The probabilities of a win, a draw and a loss for `player`.
    fn outcomes(&self, player: usize) -> [&T; 3] {
        [&self.wins[player], &self.draw, &self.wins[1 - player]]
    }
}

#[derive(Clone, Copy, Debug)]
pub enum MatchOutcome {
    WonBy(usize),
    Drawn,
}

impl<T> MatchQuestion<T> {
    pub fn chances(&self) -> Vec<&T> {
        match &self.single_games {
            SingleGames::WithDraws(game) => game.outcomes(0).into(),
            SingleGames::UnlikeWithDraws { odd, even } => {
                [odd.outcomes(0), even.outcomes(0)].concat()
            }
            SingleGames::Decisive { odd, even } => odd.iter().chain(even).collect(),
        }
    }

    pub fn try_map<U>(&self, convert: impl Fn(&T) -> Result<U>) -> Result<MatchQuestion<U>> {
        let both = |[first, second]: &[T; 2]| -> Result<[U; 2]> {
            Ok([convert(first)?, convert(second)?])
        };
        let drawn = |game: &DrawnGame<T>| -> Result<DrawnGame<U>> {
            Ok(DrawnGame { wins: both(&game.wins)?, draw: convert(&game.draw)? })
        };
        let single_games = match &self.single_games {
            SingleGames::WithDraws(game) => SingleGames::WithDraws(drawn(game)?),
            SingleGames::UnlikeWithDraws { odd, even } => {
                SingleGames::UnlikeWithDraws { odd: drawn(odd)?, even: drawn(even)? }
            }
            SingleGames::Decisive { odd, even } => {
                SingleGames::Decisive { odd: both(odd)?, even: both(even)? }
            }
        };
        Ok(MatchQuestion { games: self.games, single_games })
    }

    pub fn map<U>(&self, convert: impl Fn(&T) -> U) -> MatchQuestion<U> {
        self.try_map(|chance| Ok(convert(chance))).expect("no conversion failed")
    }
}

/// The number `mantissa * 2^exponent`.
pub struct Scaled {
    pub mantissa: UBig,
    pub exponent: usize,
}

impl MatchQuestion<UBig> {
    /// The total weight of an outcome: the product of the games' weights, summed over all sequences of
    /// results that give the outcome. `step` is the work for one game.
    ///
    /// A match with an odd number of decisive games cannot be drawn, and the caller must not ask for that outcome.
    pub fn weight_of(
        &self,
        outcome: MatchOutcome,
        rounding: Rounding,
        step: Work,
        meter: &Meter,
    ) -> Result<Scaled> {
        let player = match outcome {
            MatchOutcome::WonBy(player) => player,
            MatchOutcome::Drawn => 0,
        };
        let other = 1 - player;
        let LowHalf { ahead, level, exponent } = match &self.single_games {
            SingleGames::WithDraws(game) => low_half(
                &game.outcomes(player).map(UBig::clone),
                self.games,
                rounding,
                step,
                meter,
            )?,
            SingleGames::UnlikeWithDraws { odd, even } => {
                let quadratics = [odd.outcomes(player), even.outcomes(player)];
                low_half_of_product(quadratics, self.games, rounding, step, meter)?
            }
            SingleGames::Decisive { odd, even } => {
                let wins_both = &odd[player] * &even[player];
                let wins_one = &odd[player] * &even[other] + &odd[other] * &even[player];
                let loses_both = &odd[other] * &even[other];
                low_half(&[wins_both, wins_one, loses_both], self.games / 2, rounding, step, meter)?
            }
        };

        let mantissa = match (outcome, &self.single_games) {
            (MatchOutcome::Drawn, _) => level,
            // With an odd number of games, the last one matters only if the match is tied before it.
            (MatchOutcome::WonBy(_), SingleGames::Decisive { odd, .. }) if self.games % 2 == 1 => {
                ahead * (&odd[player] + &odd[other]) + level * &odd[player]
            }
            (MatchOutcome::WonBy(_), _) => ahead,
        };
        Ok(Scaled { mantissa, exponent })
    }
}

/// How numbers are rounded: not at all, or down or up to the given number of significant bits.
#[derive(Clone, Copy)]
pub enum Rounding {
    Exact,
    Down(usize),
    Up(usize),
}

impl Rounding {
    /// The number of low bits that rounding drops from `n`.
    fn excess(self, n: &UBig) -> usize {
        match self {
            Self::Exact => 0,
            Self::Down(bits) | Self::Up(bits) => n.bit_len().saturating_sub(bits),
        }
    }

    /// `n / 2^bits`, rounded up for `Up` and down otherwise.
    pub fn shift(self, n: &UBig, bits: usize) -> UBig {
        let is_inexact = n.trailing_zeros().is_some_and(|zeros| zeros < bits);
        match self {
            Self::Up(_) if is_inexact => (n >> bits) + 1_u8,
            _ => n >> bits,
        }
    }

    fn divide(self, n: UBig, divisor: &UBig) -> UBig {
        match self {
            Self::Up(_) => (n + divisor - 1_u8) / divisor,
            Self::Exact | Self::Down(_) => n / divisor,
        }
    }

    fn power(self, base: &UBig, power: usize) -> Scaled {
        let mut mantissa = UBig::ONE;
        let mut exponent = 0;
        for bit in (0..power.bit_len()).rev() {
            mantissa = mantissa.sqr();
            if power.bit(bit) {
                mantissa *= base;
            }
            let excess = self.excess(&mantissa);
            mantissa = self.shift(&mantissa, excess);
            exponent = 2 * exponent + excess;
        }
        Scaled { mantissa, exponent }
    }
}

/// The lower coefficients of `f(x)^m`. Each stored value must be multiplied by `2^exponent`.
struct LowHalf {
    /// The sum of the coefficients of the powers below `x^m`.
    ahead: UBig,
    /// The coefficient of `x^m`.
    level: UBig,
    exponent: usize,
}

/// Computes the lower coefficients of `f(x)^m` by J. C. P. Miller's recurrence, which follows from comparing
/// coefficients in `f (f^m)' = m f' f^m`.
fn low_half(
    [f0, f1, f2]: &[UBig; 3],
    m: usize,
    rounding: Rounding,
    step: Work,
    meter: &Meter,
) -> Result<LowHalf> {
    if f0.is_zero() {
        let Scaled { mantissa, exponent } = rounding.power(f1, m);
        return Ok(LowHalf { ahead: UBig::ZERO, level: mantissa, exponent });
    }
    let Scaled { mantissa: mut latest, mut exponent } = rounding.power(f0, m);
    let mut previous = UBig::ZERO;
    let mut ahead = UBig::ZERO;
    for k in 1..=m {
        meter.spend(step)?;
        let from_latest = f1 * (m - k + 1) * &latest;
        let from_previous = f2 * (2 * m - k + 2) * previous;
        let next = rounding.divide(from_latest + from_previous, &(f0 * k));
        ahead += &latest;

        let excess = rounding.excess(&next).max(rounding.excess(&ahead));
        ahead = rounding.shift(&ahead, excess);
        previous = rounding.shift(&latest, excess);
        latest = rounding.shift(&next, excess);
        exponent += excess;
    }
    Ok(LowHalf { ahead, level: latest, exponent })
}

/// Computes the lower coefficients of a product of `m` factors that alternate between two quadratics. The
/// factors are multiplied out one by one.
fn low_half_of_product(
    quadratics: [[&UBig; 3]; 2],
    m: usize,
    rounding: Rounding,
    step: Work,
    meter: &Meter,
) -> Result<LowHalf> {
    meter.expect(step * m * m, 0)?;
    let mut product = vec![UBig::ZERO; m + 1];
    product[0] = UBig::ONE;
    let mut exponent = 0;
    for quadratic in quadratics.iter().cycle().take(m) {
        meter.spend(step * m)?;
        let coefficient =
            |k: usize| product[..=k].iter().rev().zip(quadratic).map(|(a, &b)| a * b).sum();
        let whole: Vec<UBig> = (0..=m).map(coefficient).collect();
        let excess = whole.iter().map(|n| rounding.excess(n)).fold(0, usize::max);
        product = whole.iter().map(|n| rounding.shift(n, excess)).collect();
        exponent += excess;
    }
    Ok(LowHalf { ahead: product[..m].iter().sum(), level: product[m].clone(), exponent })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn coarse_roundings_enclose_the_coefficients_of_the_power() {
        let step = Work::CALL;
        for f in [[3, 5, 7], [90, 1, 2], [1, 0, 77], [0, 11, 4]] {
            let f = f.map(|n: u8| UBig::from(n));
            let mut power = vec![UBig::ONE];
            for m in 1..20 {
                let term = |k: usize, i: usize| Some(power.get(k.checked_sub(i)?)? * &f[i]);
                power = (0..=2 * m).map(|k| (0..3).filter_map(|i| term(k, i)).sum()).collect();
                let truth = [power[..m].iter().sum(), power[m].clone()];
                let found = |rounding: Rounding| {
                    let half = low_half(&f, m, rounding, step, &Meter::unlimited()).unwrap();
                    [half.ahead, half.level].map(|n| n << half.exponent)
                };
                assert_eq!(found(Rounding::Exact), truth);
                for bits in [2, 5, 12] {
                    let low = found(Rounding::Down(bits));
                    let high = found(Rounding::Up(bits));
                    assert!((0..2).all(|i| low[i] <= truth[i] && truth[i] <= high[i]));
                }
            }
        }
    }
}
