//! The random number of steps until a target is reached.

use std::sync::Arc;

use super::transient_part::TransientPart;

/// The number of steps, `T`, from the start of a transient part to its target.
#[derive(Clone, Debug)]
pub(crate) struct HittingTime {
    pub part: Arc<TransientPart>,
    /// Whether every probability is conditional on `T` being finite. This is true only if the part has traps.
    pub is_conditional: bool,
}

impl HittingTime {
    pub fn of(part: Arc<TransientPart>) -> Self {
        Self { part, is_conditional: false }
    }

    /// The hitting time conditional on being finite. The probability that it is finite must be positive.
    pub fn given_finite(&self) -> Self {
        Self { part: Arc::clone(&self.part), is_conditional: !self.part.traps.is_empty() }
    }

    /// The hitting time `T + steps`.
    pub fn delayed(&self, steps: usize) -> Self {
        if steps == 0 {
            return self.clone();
        }
        Self { part: Arc::new(self.part.delayed(steps)), is_conditional: self.is_conditional }
    }

    /// Whether `T` is finite with probability 1.
    pub fn is_finite(&self) -> bool {
        self.is_conditional || self.part.traps.is_empty()
    }

    pub fn same_as(&self, other: &Self) -> bool {
        self.is_conditional == other.is_conditional && self.part.same_as(&other.part)
    }
}
