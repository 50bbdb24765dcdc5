//! Applies `U(x)/E(x)` to a sequence, dividing modulo its recurrence by Euclid's algorithm.

use dashu_int::IBig;

use crate::exact::lanes::{Lane, Lanes, Limbs, ZERO};
use crate::exact::reconstruct::Bounds;
use crate::exact::remainder::{Image, Job, Kernel};
use crate::exact::series::Series;

pub(super) struct Divide {
    modulus: Limbs,
    /// Twice as many terms as the recurrence's order.
    terms: Limbs,
    /// The coefficients of `E`, then those of each `U`.
    folded: Limbs,
}

impl Divide {
    pub fn job(order: usize, lists: usize, folded_bits: f64, bounds: Bounds) -> Job {
        let (order, lists) = (order as f64, lists as f64);
        let image_work =
            5.5 * order * order + Limbs::work((lists + 1.0) * order + 4.0, folded_bits) + 2e3;
        Job { bits: bounds.modulus_bits() as f64, image_work, values: lists }
    }

    pub fn new(series: &Series, head: usize, folded: &[IBig]) -> Self {
        let terms = series.terms(head + 2 * series.order());
        Self {
            modulus: Limbs::of(&series.polynomial()),
            terms: Limbs::of(&terms[head..]),
            folded: Limbs::of(folded),
        }
    }
}

impl Kernel for Divide {
    #[inline(always)]
    fn image(&self, lanes: &Lanes) -> Image {
        let (modulus, terms, folded) = (
            lanes.residues(&self.modulus),
            lanes.residues(&self.terms),
            lanes.residues(&self.folded),
        );
        let order = modulus.len() - 1;
        let Some((inverse, constant, usable)) = invert(lanes, folded[..order].to_vec(), modulus)
        else {
            return Image { values: Vec::new(), usable: ZERO };
        };
        let (scale, mut divided, mut values) = (lanes.invert(constant), Vec::new(), Vec::new());
        for t in 0..order {
            divided.push(lanes.dot(&inverse, &terms[t..]));
        }
        for numerator in folded[order..].chunks(order) {
            values.push(lanes.mul(lanes.dot(numerator, &divided), scale));
        }
        Image { values, usable }
    }
}

/// A polynomial whose product with `value` is a constant modulo `modulus`, that constant, and the
/// product of the pivots. `None` if there is no such polynomial for any of the primes.
#[inline(always)]
fn invert(lanes: &Lanes, value: Vec<Lane>, modulus: Vec<Lane>) -> Option<(Vec<Lane>, Lane, Lane)> {
    // Each remainder is its cofactor times `value`.
    let (mut long, mut long_cofactor) = (modulus, Vec::new());
    let (mut short, mut short_cofactor) = (value, vec![lanes.one]);
    let mut pivots = lanes.one;
    loop {
        while lanes.is_zero(*short.last()?) {
            short.pop();
        }
        let lead = short[short.len() - 1];
        pivots = lanes.mul(pivots, lead);
        if short.len() == 1 {
            return Some((short_cofactor, lead, pivots));
        }
        long_cofactor.resize(long.len() - short.len() + short_cofactor.len(), ZERO);
        while long.len() >= short.len() {
            let (shift, top) = (long.len() - short.len(), lanes.neg(long.pop()?));
            lanes.combine_shifted(lead, &mut long, top, &short, shift);
            lanes.combine_shifted(lead, &mut long_cofactor, top, &short_cofactor, shift);
        }
        std::mem::swap(&mut long, &mut short);
        std::mem::swap(&mut long_cofactor, &mut short_cofactor);
    }
}
