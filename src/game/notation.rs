//! Dice notation, such as `2d6`, `d6+d4`, `d6-2`, `max(2d6)` and `min(3d4)`.

use dashu_int::UBig;

use crate::error::{Result, in_range};
use crate::number::convolution;

const MAX_DICE: u64 = 100;
const MAX_SIDES: u64 = 10_000;

/// The number of ways to throw each total: `ways[i]` counts the total `lowest + i`.
pub(super) struct Ways {
    pub lowest: i64,
    pub ways: Vec<UBig>,
}

/// A group of `count` fair dice with `sides` sides each.
#[derive(Clone, Copy)]
struct Dice {
    count: u32,
    sides: u32,
}

#[derive(Clone, Copy)]
enum Term {
    Constant(u32),
    Sum(Dice),
    Greatest(Dice),
    Least(Dice),
}

impl Dice {
    fn parse(text: &str) -> Option<Self> {
        let (count, sides) = text.split_once('d')?;
        Some(Self {
            count: if count.is_empty() { 1 } else { count.parse().ok()? },
            sides: sides.parse().ok()?,
        })
    }

    /// For each number from 1 to `sides`, the number of outcomes in which it is the maximum of the dice.
    fn greatest(self) -> Vec<UBig> {
        let at_most = |side: u32| UBig::from(side).pow(self.count as usize);
        (1..=self.sides).map(|side| at_most(side) - at_most(side - 1)).collect()
    }
}

impl Term {
    fn parse(text: &str) -> Option<Self> {
        let inside = |name: &str| Dice::parse(text.strip_prefix(name)?.strip_suffix(')')?);
        let extreme = inside("max(").map(Self::Greatest).or(inside("min(").map(Self::Least));
        extreme.or(Dice::parse(text).map(Self::Sum)).or(text.parse().ok().map(Self::Constant))
    }

    fn dice(self) -> Option<Dice> {
        match self {
            Self::Constant(_) => None,
            Self::Sum(dice) | Self::Greatest(dice) | Self::Least(dice) => Some(dice),
        }
    }
}

impl Ways {
    pub fn of_sum(count: u32, sides: u32) -> Result<Self> {
        Self::of(&[(false, Term::Sum(Dice { count, sides }))])
    }

    /// Parses dice notation. Returns `None` if the text is not in this notation.
    pub fn parse(text: &str) -> Option<Result<Self>> {
        let text = text.to_lowercase();
        let mut terms = Vec::new();
        for added in text.split('+') {
            for (place, term) in added.split('-').enumerate() {
                let is_one_number = !term.trim().contains(' ') || term.contains(['d', '(']);
                terms.push((
                    place > 0,
                    Term::parse(&term.replace(' ', "")).filter(|_| is_one_number)?,
                ));
            }
        }
        terms.iter().any(|(_, term)| term.dice().is_some()).then(|| Self::of(&terms))
    }

    /// Counts the ways to throw each total of `terms`. A term's flag is `true` if the term is subtracted.
    fn of(terms: &[(bool, Term)]) -> Result<Self> {
        let all_dice = || terms.iter().filter_map(|(_, term)| term.dice());
        for dice in all_dice() {
            in_range("the number of dice in a sum", dice.count, 1, MAX_DICE)?;
            in_range(
                "the number of sides of all dice together",
                u64::from(dice.count) * u64::from(dice.sides),
                1,
                MAX_SIDES,
            )?;
        }
        in_range(
            "the number of dice in a sum",
            all_dice().map(|dice| u64::from(dice.count)).sum::<u64>(),
            1,
            MAX_DICE,
        )?;
        in_range(
            "the number of sides of all dice together",
            all_dice().map(|dice| dice.count * dice.sides).sum::<u32>(),
            1,
            MAX_SIDES,
        )?;
        let mut total = Self { lowest: 0, ways: vec![UBig::ONE] };
        for &(is_subtracted, term) in terms {
            let (lowest, highest) = match term {
                Term::Constant(number) => (number, number),
                Term::Sum(Dice { count, sides }) => {
                    (0..count)
                        .for_each(|_| total.ways = with_one_more_die(&total.ways, sides as usize));
                    (count, count * sides)
                }
                Term::Greatest(dice) | Term::Least(dice) => {
                    let mut ways = dice.greatest();
                    if matches!(term, Term::Least(_)) != is_subtracted {
                        ways.reverse();
                    }
                    total.ways = convolution::<UBig>(&total.ways, &ways);
                    (1, dice.sides)
                }
            };
            total.lowest += if is_subtracted { -i64::from(highest) } else { lowest.into() };
        }
        Ok(total)
    }
}

/// The number of ways to throw each total, lowest first, after adding a die with `sides` sides. This convolution is
/// computed as a sliding-window sum.
fn with_one_more_die(ways: &[UBig], sides: usize) -> Vec<UBig> {
    let mut window = UBig::ZERO;
    let mut sums = Vec::new();
    for total in 0..ways.len() + sides - 1 {
        if total < ways.len() {
            window += &ways[total];
        }
        if total >= sides {
            window -= &ways[total - sides];
        }
        sums.push(window.clone());
    }
    sums
}
