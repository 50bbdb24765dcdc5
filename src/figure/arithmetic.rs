//! Sums, differences, products and quotients of figures, which are figures too.

use std::iter::Sum;
use std::ops::{Add, Div, Mul, Neg, Sub};

use num_traits::Zero;

use super::{EXTRA_BITS, Enclosure, Figure};
use crate::error::{Error, Result};
use crate::number::{Fraction, Interval};
use crate::planner::Meter;
use crate::planner::routes::TwoRoutes;
use crate::work::{Monitor, Operation};

/// An expression is evaluated by recursion, so its depth has a limit.
const MAX_DEPTH: usize = 200;
/// The operands of a first try have so many bits more than are asked of the result.
const GUARD_BITS: usize = 4;
const BY_ZERO: Error = Error::Undefined("a figure is divided by 0");

#[derive(Clone, Copy)]
enum Operator {
    Add,
    Sub,
    Mul,
    Div,
}

impl Operator {
    fn apply(self, left: &Fraction, right: &Fraction, meter: &Meter) -> Result<Fraction> {
        let length = |value: &Fraction| (value.numer().bits() + value.denom().bits()) as usize;
        let work = Operation::Reduction { bits: (length(left) + length(right)) / 2 }.once();
        meter.announce(&[work])?;
        meter.record(work)?;
        match self {
            Self::Add => Ok(left + right),
            Self::Sub => Ok(left - right),
            Self::Mul => Ok(left * right),
            Self::Div => left.checked_div(right).ok_or(BY_ZERO),
        }
    }
}

struct Expression {
    left: Figure,
    operator: Operator,
    right: Figure,
}

impl Expression {
    /// Each operator is monotone in each operand, so its extremes are at the corners. `None` if the divisor may be 0.
    fn corners(&self, bits: usize, meter: &Meter) -> Result<Option<Vec<Fraction>>> {
        let left = self.left.bounds_within(bits, meter)?;
        let right = self.right.bounds_within(bits, meter)?;
        if matches!(self.operator, Operator::Div) && right.holds_zero() {
            return if right.lower == right.upper { Err(BY_ZERO) } else { Ok(None) };
        }
        let mut corners = Vec::new();
        for left in left.ends() {
            for right in right.ends() {
                corners.push(self.operator.apply(left, right, meter)?);
            }
        }
        Ok(Some(corners))
    }
}

impl TwoRoutes for Expression {
    fn exact(&self, meter: &Meter) -> Result<Fraction> {
        self.operator.apply(
            &self.left.exact_within(meter)?,
            &self.right.exact_within(meter)?,
            meter,
        )
    }

    fn certified(&self, bits: usize, meter: &Meter) -> Result<Interval> {
        let mut working_bits = bits + GUARD_BITS;
        let mut extra_bits = EXTRA_BITS.into_iter().skip(1);
        loop {
            let Some(mut corners) = self.corners(working_bits, meter)? else {
                let Some(extra) = extra_bits.next() else {
                    return Ok(Interval::of(&self.exact(meter)?, bits));
                };
                working_bits += extra;
                continue;
            };
            corners.sort();
            let interval = Interval::between(&corners[0], &corners[corners.len() - 1], bits + 2);
            match interval.width_bits().saturating_sub(3) {
                0 => return Ok(interval),
                excess => working_bits += excess + GUARD_BITS,
            }
        }
    }

    /// Each operand chooses its own route.
    fn certified_forecast(&self, _: usize) -> f64 {
        0.0
    }
}

impl Enclosure {
    pub(super) fn holds_zero(&self) -> bool {
        self.lower <= Fraction::zero() && Fraction::zero() <= self.upper
    }

    fn ends(&self) -> impl Iterator<Item = &Fraction> {
        std::iter::once(&self.lower).chain((self.upper != self.lower).then_some(&self.upper))
    }
}

/// Stands for an expression that is past [`MAX_DEPTH`].
struct TooDeep;

impl TwoRoutes for TooDeep {
    fn exact(&self, _: &Meter) -> Result<Fraction> {
        Err(Error::past_limit("the depth of an expression of figures", 0, MAX_DEPTH as u64))
    }

    fn certified(&self, bits: usize, meter: &Meter) -> Result<Interval> {
        Ok(Interval::of(&self.exact(meter)?, bits))
    }

    fn certified_forecast(&self, _: usize) -> f64 {
        0.0
    }
}

impl Figure {
    /// It has the budget of the left operand, unless that is only a fraction.
    fn joined(self, operator: Operator, right: Self) -> Self {
        let budget = if self.is_constant { right.budget.clone() } else { self.budget.clone() };
        let depth = self.depth.max(right.depth) + 1;
        let is_constant = self.is_constant && right.is_constant;
        let figure = if depth > MAX_DEPTH {
            Self::new(TooDeep, &budget)
        } else {
            Self::new(Expression { left: self, operator, right }, &budget)
        };
        Self { depth, is_constant, ..figure }
    }
}

macro_rules! operators {
    ($($trait:ident $method:ident),*) => {$(
        impl<T: Into<Figure>> $trait<T> for Figure {
            type Output = Figure;
            fn $method(self, other: T) -> Figure {
                self.joined(Operator::$trait, other.into())
            }
        }

        impl<T: Into<Figure>> $trait<T> for &Figure {
            type Output = Figure;
            fn $method(self, other: T) -> Figure {
                self.clone().$method(other) } }

        impl $trait<Figure> for Fraction {
            type Output = Figure;
            fn $method(self, other: Figure) -> Figure {
                Figure::from(self).$method(other)
            }
        }

        impl $trait<&Figure> for Fraction {
            type Output = Figure;
            fn $method(self, other: &Figure) -> Figure {
                Figure::from(self).$method(other)
            }
        }
    )*};
}
operators!(Add add, Sub sub, Mul mul, Div div);

impl Neg for Figure {
    type Output = Self;
    fn neg(self) -> Self {
        self * Fraction::from(-1)
    }
}

/// Adds in pairs, so that a long sum is not a deep one.
impl Sum for Figure {
    fn sum<I: Iterator<Item = Self>>(figures: I) -> Self {
        let mut terms: std::collections::VecDeque<Self> = figures.collect();
        while let Some(first) = terms.pop_front() {
            match terms.pop_front() {
                Some(second) => terms.push_back(first + second),
                None => return first,
            }
        }
        Fraction::zero().into()
    }
}

impl From<&Figure> for Figure {
    fn from(figure: &Figure) -> Self {
        figure.clone()
    }
}

impl From<&Fraction> for Figure {
    fn from(value: &Fraction) -> Self {
        value.clone().into()
    }
}
