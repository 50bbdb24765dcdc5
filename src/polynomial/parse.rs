//! Parses a polynomial from text.

use std::str::FromStr;

use super::value::Polynomial;
use crate::error::{Error, Result, check_count};
use crate::number::{Fraction, excerpt};

const MAX_LENGTH: u64 = 2_000;
const MAX_DEPTH: u64 = 16;

/// Parses a polynomial in `p`, such as `2*p*(1-p)`.
///
/// # Errors
///
/// Returns [`Error::Unknown`] if the text is not a polynomial in `p`. Returns [`Error::OutOfRange`] if
/// the text is longer than 2,000 bytes, if brackets are nested more than 16 deep, or if a product or a
/// power exceeds degree 100 or coefficients of 4,096 bits.
impl FromStr for Polynomial {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        check_count("the length of a probability in p", text.len(), 0, MAX_LENGTH)?;
        let plain = text
            .to_lowercase()
            .replace("**", "^")
            .replace('−', "-")
            .replace('²', "^2")
            .replace('³', "^3");
        let mut parser = Parser { whole: text, rest: plain.trim(), depth: 0 };
        let sum = parser.sum()?;
        if parser.rest.is_empty() { Ok(sum) } else { Err(parser.fault()) }
    }
}

struct Parser<'a> {
    whole: &'a str,
    rest: &'a str,
    depth: usize,
}

impl Parser<'_> {
    fn fault(&self) -> Error {
        Error::Unknown {
            what: "chance",
            found: excerpt(self.whole),
            expected: "a number, or a polynomial in p such as 2*p*(1-p)",
        }
    }

    fn takes(&mut self, sign: char) -> bool {
        self.rest.strip_prefix(sign).map(|rest| self.rest = rest.trim_start()).is_some()
    }

    fn sum(&mut self) -> Result<Polynomial> {
        let mut sum = if self.rest.starts_with('-') { 0.into() } else { self.product()? };
        loop {
            sum = if self.takes('+') {
                sum + self.product()?
            } else if self.takes('-') {
                sum - self.product()?
            } else {
                return Ok(sum);
            };
        }
    }

    fn product(&mut self) -> Result<Polynomial> {
        let mut product = self.power()?;
        loop {
            product.check_size(1)?;
            product = if self.takes('*') || self.rest.starts_with('(') || self.rest.starts_with('p')
            {
                product * self.power()?
            } else if self.takes('/') {
                let divisor = Some(self.power()?)
                    .filter(|divisor| divisor.degree() == 0 && !divisor.is_zero());
                product * (1 / divisor.ok_or_else(|| self.fault())?.at(&0.into()))
            } else {
                return Ok(product);
            };
        }
    }

    fn power(&mut self) -> Result<Polynomial> {
        let base = self.atom()?;
        if !self.takes('^') {
            return Ok(base);
        }
        let exponent: u16 = self.number().parse().map_err(|_| self.fault())?;
        base.check_size(exponent.into())?;
        Ok(base.pow(exponent.into()))
    }

    fn atom(&mut self) -> Result<Polynomial> {
        if self.takes('p') {
            // A word such as `pp` is not read as a product.
            return if self.rest.starts_with('p') {
                Err(self.fault())
            } else {
                Ok(Polynomial::p())
            };
        }
        if !self.takes('(') {
            return self
                .number()
                .parse::<Fraction>()
                .map(Polynomial::from)
                .map_err(|_| self.fault());
        }
        self.depth += 1;
        check_count("the depth of brackets", self.depth, 0, MAX_DEPTH)?;
        let inner = self.sum()?;
        self.depth -= 1;
        if self.takes(')') { Ok(inner) } else { Err(self.fault()) }
    }

    fn number(&mut self) -> &str {
        let length = self
            .rest
            .find(|letter: char| !letter.is_ascii_digit() && letter != '.')
            .unwrap_or(self.rest.len());
        let (number, rest) = self.rest.split_at(length);
        self.rest = rest.trim_start();
        number
    }
}
