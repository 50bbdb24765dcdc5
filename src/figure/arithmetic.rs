//! Sums, differences, products, quotients, powers and roots of figures, which are figures too.

use std::collections::VecDeque;
use std::iter::{Product, Sum};
use std::ops::{Add, AddAssign, Div, DivAssign, Mul, MulAssign, Neg, Sub, SubAssign};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use dashu_int::ops::SquareRoot;
use num_traits::Zero;

use super::digits::EXTRA_BITS;
use super::source::{Routes, Source};
use super::{Figure, List};
use crate::budget::{Meter, Work, integer_bytes};
use crate::error::{Error, Result};
use crate::number::{Fraction, magnitude_bits};
use crate::proof::Interval;

/// An expression is evaluated by recursion, so its depth has a limit.
const MAX_DEPTH: usize = 200;
/// On the first try, the operands are computed with this many more bits than the result needs.
const GUARD_BITS: usize = 4;

#[derive(Clone, Copy)]
enum Operator {
    Add,
    Sub,
    Mul,
    Div,
    /// The square root of the left operand. The right operand is a copy of the left.
    Root,
}

impl Operator {
    /// Applies the operator to exact operands. The caller must have checked that a divisor is not 0.
    fn exact(self, left: &Fraction, right: &Fraction) -> Result<Fraction> {
        match self {
            Self::Add => Ok(left + right),
            Self::Sub => Ok(left - right),
            Self::Mul => Ok(left * right),
            Self::Div => Ok(left / right),
            Self::Root if left.is_negative() => Err(NO_ROOT),
            Self::Root => {
                let (numer, denom) = left.magnitudes();
                let root = Fraction::reduced(numer.sqrt(), denom.sqrt());
                if root.pow(2) == *left { Ok(root) } else { Err(Error::Irrational) }
            }
        }
    }

    /// Applies the operator to intervals. Returns `None` if the result may be undefined, because a divisor may be 0
    /// or the operand of a root may be negative.
    fn certified(self, left: &Interval, right: &Interval) -> Option<Interval> {
        match self {
            Self::Add => Some(left + right),
            Self::Sub => Some(left - right),
            Self::Mul => Some(left * right),
            Self::Div => left.checked_div(right),
            Self::Root => Interval::integer(0, 0).is_at_most(left).then(|| left.clone().sqrt()),
        }
    }
}

const NO_ROOT: Error = Error::Undefined("a negative figure has no square root");

struct Expression {
    left: Figure,
    operator: Operator,
    right: Figure,
    /// The extra bits of precision for the operands. The number grows after each try whose interval was too wide, and
    /// is kept so that nested expressions do not repeat the failed tries.
    guard_bits: AtomicUsize,
}

impl Routes for Expression {
    fn exact(&self, meter: &Meter) -> Result<Vec<Fraction>> {
        let right = self.right.exact_within(meter)?;
        if matches!(self.operator, Operator::Div) && right.is_zero() {
            return Err(Error::Undefined("a figure is divided by 0"));
        }
        let left = self.left.exact_within(meter)?;
        let bits = left.bits() + right.bits();
        let gcds = Work::gcd(left.bits().min(right.bits()) / 2) * 2;
        meter
            .charge(gcds + Work::product(left.bits(), right.bits()) * 8, integer_bytes(4, bits))?;
        Ok(vec![self.operator.exact(&left, &right)?])
    }

    fn certified(&self, bits: usize, meter: &Meter) -> Result<Vec<Interval>> {
        let mut extra_bits = EXTRA_BITS.into_iter().skip(1);
        loop {
            let working_bits = bits + self.guard_bits.load(Relaxed);
            let left = self.left.interval(working_bits, meter)?.with_bits(working_bits);
            let right = self.right.interval(working_bits, meter)?.with_bits(working_bits);
            let longest =
                magnitude_bits(left.high()).max(magnitude_bits(right.high())).max(working_bits);
            meter.charge(Work::product(longest, longest) * 8, integer_bytes(16, longest))?;
            let more_bits = match self.operator.certified(&left, &right) {
                Some(interval) => match interval.excess_over(bits) {
                    0 => return Ok(vec![interval]),
                    excess => excess + GUARD_BITS,
                },
                None => match extra_bits.next() {
                    Some(extra) => extra,
                    None => return Ok(vec![Interval::of(&self.exact(meter)?[0], bits)]),
                },
            };
            self.guard_bits.store(working_bits + more_bits - bits, Relaxed);
        }
    }
}

/// Replaces an expression that is deeper than [`MAX_DEPTH`]. Evaluating it returns an error.
struct TooDeep;

impl TooDeep {
    fn refusal<T>() -> Result<T> {
        Err(Error::past_limit("the depth of an expression of figures", 0, MAX_DEPTH as u64))
    }
}

impl Routes for TooDeep {
    fn exact(&self, _: &Meter) -> Result<Vec<Fraction>> {
        Self::refusal()
    }

    fn certified(&self, _: usize, _: &Meter) -> Result<Vec<Interval>> {
        Self::refusal()
    }
}

impl Figure {
    /// The figure raised to the power `exponent`.
    #[must_use]
    pub fn pow(&self, exponent: u32) -> Self {
        match exponent {
            0 => 1.into(),
            1 => self.clone(),
            _ if exponent.is_multiple_of(2) => (self * self).pow(exponent / 2),
            _ => self * self.pow(exponent - 1),
        }
    }

    /// The square root of the figure.
    ///
    /// Evaluating the result returns [`Error::Undefined`] if the figure is negative. The result has an
    /// [`exact`](Self::exact) fraction only if the figure is the square of a fraction.
    #[must_use]
    pub fn sqrt(&self) -> Self {
        self.clone().joined(Operator::Root, self.clone())
    }

    /// Builds the expression `self operator right`. It takes the budget of the left operand, or of the right operand
    /// if the left is a plain fraction and so has none.
    fn joined(self, operator: Operator, right: Self) -> Self {
        let budget = self.list.budget.as_ref().or(right.list.budget.as_ref()).cloned();
        let depth = self.list.depth.max(right.list.depth) + 1;
        let source = if depth > MAX_DEPTH {
            Source::new(TooDeep, 1)
        } else {
            Source::new(
                Expression { left: self, operator, right, guard_bits: GUARD_BITS.into() },
                1,
            )
        };
        Self { list: List { source, budget, depth }.into(), index: 0 }
    }

    /// Combines the figures pairwise, as a balanced tree, so that a long sum or product does not become a deep
    /// expression.
    fn joined_in_pairs(figures: impl Iterator<Item = Self>, operator: Operator) -> Option<Self> {
        let mut operands: VecDeque<Self> = figures.collect();
        loop {
            let first = operands.pop_front()?;
            match operands.pop_front() {
                Some(second) => operands.push_back(first.joined(operator, second)),
                None => return Some(first),
            }
        }
    }
}

macro_rules! operator {
    ($Op:ident $op:ident, $Assign:ident $assign:ident) => {
        operator!($Op $op for Figure; i32, Fraction, &Fraction);
        operator!($Op $op for &Figure; i32, Fraction, &Fraction);

        impl<T: Into<Figure>> $Assign<T> for Figure {
            fn $assign(&mut self, right: T) {
                *self = (&*self).$op(right);
            }
        }
    };
    ($Op:ident $op:ident for $Figure:ty; $($Left:ty),*) => {
        impl<T: Into<Figure>> $Op<T> for $Figure {
            type Output = Figure;

            fn $op(self, right: T) -> Figure {
                Figure::from(self).joined(Operator::$Op, right.into())
            }
        }

        $(impl $Op<$Figure> for $Left {
            type Output = Figure;

            fn $op(self, right: $Figure) -> Figure {
                Figure::from(self).$op(right)
            }
        })*
    };
}

operator!(Add add, AddAssign add_assign);
operator!(Sub sub, SubAssign sub_assign);
operator!(Mul mul, MulAssign mul_assign);
operator!(Div div, DivAssign div_assign);

impl Neg for &Figure {
    type Output = Figure;

    fn neg(self) -> Figure {
        0 - self
    }
}

impl Neg for Figure {
    type Output = Self;

    fn neg(self) -> Self {
        -&self
    }
}

impl<T: Into<Figure>> Sum<T> for Figure {
    fn sum<I: Iterator<Item = T>>(terms: I) -> Self {
        Self::joined_in_pairs(terms.map(T::into), Operator::Add).unwrap_or_else(|| 0.into())
    }
}

impl<T: Into<Figure>> Product<T> for Figure {
    fn product<I: Iterator<Item = T>>(factors: I) -> Self {
        Self::joined_in_pairs(factors.map(T::into), Operator::Mul).unwrap_or_else(|| 1.into())
    }
}
