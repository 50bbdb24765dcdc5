//! Turns the figures in an answer into their fractions, so that a test can compare it whole.

use ladderchain::{Figure, Fraction, Result};

pub trait Exactly {
    type Fractions;

    fn exactly(self) -> Result<Self::Fractions>;
}

impl Exactly for Figure {
    type Fractions = Fraction;

    fn exactly(self) -> Result<Fraction> {
        self.exact()
    }
}

impl<T: Exactly> Exactly for Result<T> {
    type Fractions = T::Fractions;

    fn exactly(self) -> Result<T::Fractions> {
        self?.exactly()
    }
}

impl<T: Exactly> Exactly for Option<T> {
    type Fractions = Option<T::Fractions>;

    fn exactly(self) -> Result<Self::Fractions> {
        self.map(T::exactly).transpose()
    }
}

impl<T: Exactly> Exactly for Vec<T> {
    type Fractions = Vec<T::Fractions>;

    fn exactly(self) -> Result<Self::Fractions> {
        self.into_iter().map(T::exactly).collect()
    }
}

impl<S, T: Exactly> Exactly for (S, T) {
    type Fractions = (S, T::Fractions);

    fn exactly(self) -> Result<Self::Fractions> {
        Ok((self.0, self.1.exactly()?))
    }
}
